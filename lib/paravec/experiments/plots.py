"""One plot style, and files that are the same bytes on every run."""

import math
import warnings
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import matplotlib as mpl
import matplotlib.pyplot as plt
import pandas as pd
import seaborn as sns
from matplotlib import font_manager, ticker
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text

from paravec.experiments.estimate_table import Estimates
from paravec.experiments.intervals import Estimate
from paravec.experiments.run_table import Runs
from paravec.experiments.table_formats import FLOOR
from paravec.storage.files import atomic_path

DPI = 130
FONT = "DejaVu Sans"  # ships with matplotlib, so that every machine draws the same
NO_METADATA = {
    "png": {"Software": None},
    "svg": {"Date": None, "Creator": None},
    "pdf": {"CreationDate": None, "Creator": None, "Producer": None},
}
MOST_VECTOR_POINTS = 1000
MOST_NAMED = 8  # of each kind of label, in a plot's description


def use_style() -> None:
    sns.set_theme(
        context="notebook",
        style="whitegrid",
        palette="colorblind",
        font_scale=0.85,
        rc={
            "figure.figsize": (7, 4),
            "figure.constrained_layout.use": True,
            "font.sans-serif": [FONT],
            "axes.spines.top": False,
            "axes.spines.right": False,
            "axes.axisbelow": True,
            "grid.color": "0.92",
            "text.parse_math": False,  # a label such as $x$ is text
            "svg.fonttype": "none",  # the viewer's fonts draw the text, whatever its script
            "pdf.fonttype": 42,  # TrueType, which publishers accept
            "svg.hashsalt": "paravec",
        },
    )
    # matplotlib warns for each character at each draw. `save` reports them once instead.
    warnings.filterwarnings("ignore", r"Glyph \d+ .*missing from font")
    warnings.filterwarnings("ignore", "The figure layout has changed to tight")  # seaborn's grids


def markers(count: int) -> list[str]:
    """A shape for each series, so that a reader need not tell colours apart."""
    return list(islice(cycle("o^sDvP*<>X"), count))


def dots(
    runs: Runs, panels: str, rows: str, printed: pd.DataFrame | None = None, *, floor: bool = True
) -> Figure:
    """Each cell's accuracy and 95% interval, beside `printed[panel][row]` or else the floor.

    The floor is the commonest label's accuracy. Without it, each panel has its own scale.
    """
    printed = pd.DataFrame() if printed is None else printed.dropna(how="all")
    floor = floor and printed.empty  # beside printed values, it would only squeeze the scale
    names, groups = list(runs.by(rows)), runs.by(panels)
    down = -(-len(groups) // 3)
    across = -(-len(groups) // down)
    labels_width = max(1.5, 0.08 * max(len(str(name)) for name in names))
    figure = plt.figure(figsize=(labels_width + 2.5 * across, (1.1 + 0.3 * len(names)) * down))
    for number, (title, group) in enumerate(groups.items()):
        # Without a floor no scale is shared: gaps between datasets would hide the rest.
        first = figure.axes[0] if number and floor else None
        ax = figure.add_subplot(down, across, number + 1, sharex=first)
        for name, cell in group.by(rows).items():
            _dot(ax, names.index(name), cell.estimate(), printed.get(title, {}).get(name, math.nan))
        if floor:
            ax.axvline(group.frame["majority"].mean(), color="0.5", linestyle=":", label=FLOOR)
        ax.set(title=title, xlabel="accuracy (%)", ylim=(len(names) - 0.5, -0.5))
        ax.set_yticks(range(len(names)), names if number % across == 0 else [""] * len(names))
    _legend(figure)
    return figure


def differences(
    changes: Estimates, panels: str | None = None, label: str = "difference (points)"
) -> Figure:
    """Each difference and its 95% interval, beside the printed one. `panels` names a label."""
    titles = changes.frame[panels].unique().tolist() if panels else [""]
    groups = {t: changes.where(**{panels: t}) if panels else changes for t in titles}
    naming = [name for name in changes.labels if name != panels]
    naming = [name for name in naming if changes.frame[name].nunique() > 1] or naming
    names = list(dict.fromkeys(row.name(naming) for row in changes))
    width = max(1.5, 0.08 * max(map(len, names))) + max(4, 2.5 * len(titles))
    size = (width, 1.4 + 0.3 * len(names))
    figure, [axes] = plt.subplots(1, len(titles), figsize=size, sharey=True, squeeze=False)
    for ax, (title, group) in zip(axes, groups.items(), strict=True):
        ax.axvline(0, color="0.4", linewidth=0.8)
        for row in group:
            _dot(ax, names.index(row.name(naming)), row.estimate, row.printed)
        ax.set(title=title, xlabel=label, ylim=(len(names) - 0.5, -0.5))
        ax.set_yticks(range(len(names)), names)
    _legend(figure)
    return figure


def _dot(ax: Axes, height: float, ours: Estimate, printed: float) -> None:
    spread = [[ours.value - ours.low], [ours.high - ours.value]]
    ax.errorbar(ours.value, height, xerr=spread, fmt="o", color="C0", label="ours, 95% interval")
    if pd.notna(printed):
        ax.plot(printed, height, "D", color="black", fillstyle="none", label="printed")


def _legend(figure: Figure) -> None:
    kinds: dict[str, Any] = {}
    for ax in figure.axes:
        handles, labels = ax.get_legend_handles_labels()
        kinds |= dict(zip(labels, handles, strict=True))
    if len(kinds) > 1:
        place: Any = "outside lower center"
        figure.legend(kinds.values(), kinds, loc=place, ncols=2, frameon=False)


def describe(figure: Figure) -> str:
    """A plot's axes, panels and legend in words, for a reader who cannot see it."""
    axes = [ax for ax in figure.axes if ax.get_label() != "<colorbar>"]
    legends = [*figure.legends, *filter(None, (ax.get_legend() for ax in axes))]
    parts = {
        "Horizontal axis": [label for ax in axes for label in _axis_words(ax.xaxis)]
        + [figure.get_supxlabel()],
        "Vertical axis": [label for ax in axes for label in _axis_words(ax.yaxis)]
        + [figure.get_supylabel()],
        "Panels": [ax.get_title(side) for ax in axes for side in ("left", "center")],
        "Legend": [text.get_text() for legend in legends for text in legend.get_texts()],
    }
    sentences = []
    for part, labels in parts.items():
        if words := list(dict.fromkeys(" ".join(label.split()) for label in labels if label)):
            more = f" and {len(words) - MOST_NAMED} more" if words[MOST_NAMED:] else ""
            sentences.append(f"{part}: {'; '.join(words[:MOST_NAMED])}{more}.")
    return " ".join(sentences)


def _axis_words(axis: mpl.axis.Axis) -> list[str]:
    """An axis's label, or else the names along it."""
    names = [tick.get_text() for tick in axis.get_ticklabels()]
    return (
        [label]
        if (label := axis.get_label_text())
        else [n for n in names if any(map(str.isalpha, n))]
    )


def save(figure: Figure, folder: Path, name: str) -> set[str]:
    """Write NAME.png, .svg and .pdf. Return the characters that no installed font could draw."""
    for axes in figure.axes:
        for axis in (axes.xaxis, axes.yaxis):
            _plain_log_labels(axis)
        for points in axes.collections:
            if len(points.get_offsets()) > MOST_VECTOR_POINTS / len(axes.collections):  # type: ignore[arg-type]
                points.set_rasterized(True)
    missing = _borrow_fonts(figure.findobj(Text))
    for suffix, metadata in NO_METADATA.items():
        with atomic_path(folder / f"{name}.{suffix}") as scratch:
            figure.savefig(scratch, format=suffix, dpi=DPI, metadata=metadata, bbox_inches="tight")
    return missing


def _plain_log_labels(axis: mpl.axis.Axis) -> None:
    """A log axis writes its labels in mathtext, which the style turns off."""
    plain = ticker.FuncFormatter(lambda x, _: f"{x:,.0f}" if abs(x) >= 1000 else f"{x:g}")
    if isinstance(axis.get_major_formatter(), ticker.LogFormatterMathtext):
        axis.set_major_formatter(plain)
    if isinstance(axis.get_minor_formatter(), ticker.LogFormatterMathtext):
        low, high = sorted(axis.get_view_interval())
        decades = sum(low <= tick <= high for tick in axis.get_majorticklocs())
        axis.set_minor_formatter(
            plain if decades < 2 and high < 10 * low else ticker.NullFormatter()
        )


def _borrow_fonts(texts: list[Text]) -> set[str]:
    """Fall back on installed fonts for other scripts. Return the characters still missing."""
    missing = {c for text in texts for c in text.get_text() if not c.isspace()}
    missing -= _drawable(font_manager.findfont(FONT), missing)
    families = [FONT]
    for font in sorted(font_manager.fontManager.ttflist, key=lambda font: font.fname):
        if not missing:
            break
        # "Last Resort" has a placeholder for every character.
        if font.weight == 400 and font.style == "normal" and "Last Resort" not in font.name:
            found = _drawable(font.fname, missing)
            families += [font.name] if found else []
            missing -= found
    if len(families) > 1:
        for text in texts:
            text.set_fontfamily([*families, "sans-serif"])
    return missing


def _drawable(font_path: str, characters: set[str]) -> set[str]:
    font = font_manager.get_font(font_path)
    return {character for character in characters if font.get_char_index(ord(character))}
