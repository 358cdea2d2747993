"""What each positivization scheme changes: the tables and plots that its notebooks share."""

from collections.abc import Mapping

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from paravec.experiments.claims import TOLERANCE
from paravec.experiments.intervals import Estimate
from paravec.experiments.run_table import Runs
from paravec.experiments.tables import FLOOR
from paravec.studies.penalty_schemes import MATRICES, UNPENALISED, in_words, penalised

Changes = dict[tuple[str, float], Estimate]  # by scheme and strength

POST = ("Post", 0.0)
MEASURES = {"negative_mass": "negative", "zeros": "zero", "near_zeros": "near zero"}
DIGITS = "A scheme's digits say whether words, contexts and documents are penalised."
ROUNDED = "A change is taken between the rounded figures; verdicts use unrounded ones."
ACCURACY_CAPTION = (
    "Accuracy (%) ± s.d. over seeds. Mass left is in % of the baseline's negative mass. "
    "Still negative is the negative share (%) of the most negative penalised matrix. "
    f"{DIGITS} {ROUNDED}"
)
SIZES_CAPTION = "The change in accuracy (points), with its 95% interval."
SIGNS_CAPTION = (
    "Per cent of each matrix's magnitude that is negative, of its entries that are exactly "
    "zero, and of its entries below 1% of its root mean square."
)


def changes(runs: Runs) -> Changes:
    """Each scheme less the baseline, paired by seed and by test item."""
    cells = runs.by("scheme", "strength")
    baseline = cells.pop(("Baseline", 0.0))
    return {key: cell - baseline for key, cell in cells.items()}


def means(runs: Runs, columns: Mapping[str, str]) -> pd.DataFrame:
    """These columns under new titles, averaged over seeds: a row for each scheme and strength."""
    table = runs.frame.groupby(["scheme", "strength"], sort=False)[list(columns)].mean()
    table = table.rename(columns=columns).reset_index("strength").rename(columns={"strength": "λ"})
    return table.assign(λ=table["λ"].mask(table.index.isin(UNPENALISED)))


def accuracy_table(runs: Runs, printed: pd.Series | None = None) -> pd.DataFrame:
    """Accuracy beside the negative mass left, with the majority class as its floor."""
    groups = runs.frame.groupby(["scheme", "strength"], sort=False)["accuracy"]
    baseline = runs.where(scheme="Baseline").frame
    measured = {"measured sd": groups.transform("std"), "change": runs.frame["accuracy"]}
    titles = {"accuracy": "measured", **{name: name for name in measured}, "macro_f1": "macro F1"}
    titles |= {name: name for name in ("mass left", "still negative")}
    table = means(Runs(runs.frame.assign(**measured), runs.labels), titles)
    table["change"] -= table.at["Baseline", "change"]
    floor = {"measured": baseline["majority"].mean(), "macro F1": baseline["majority_f1"].mean()}
    table = pd.concat([table, pd.DataFrame(floor, index=[FLOOR])]).rename_axis("scheme")
    if printed is not None:
        table.insert(0, "printed", table.index.map(printed))
    return table


def schedule_table(runs: Runs) -> pd.DataFrame:
    """For each length and rate of training: the baseline, Post, and the validation accuracy."""
    table = runs.frame.pivot_table("accuracy", "model", "scheme", sort=False)
    baselines = runs.where(scheme="Baseline").frame.set_index("model")
    return table.assign(validation=baselines["validation_accuracy"])


def sign_table(runs: Runs) -> pd.DataFrame:
    """How negative and how sparse W, C and D are, in per cent."""
    titles = {
        f"{matrix}_{measure}": f"{letter} {label}"
        for measure, label in MEASURES.items()
        for matrix, letter in MATRICES.items()
    }
    return means(runs, titles)


def size_table(*groups: Runs) -> pd.DataFrame:
    """Each scheme's change from its group's baseline, with a column for each size of corpus."""
    columns: dict[str, dict[str, str]] = {}
    for runs in groups:
        for size, part in runs.by("texts").items():
            found = {_short(*key): str(change) for key, change in changes(part).items()}
            columns.setdefault(f"{size:,} texts", {}).update(found)
    return pd.DataFrame(columns).rename_axis("scheme")


def trend(runs: Runs) -> str:
    """A sentence for a claim's note: the range of the schemes' changes at each size of corpus.

    The last dataset is the whole corpus.
    """
    parts = []
    for size, part in runs.by("texts").items():
        values = sorted(change.value for change in changes(part).values())
        span = " to ".join(dict.fromkeys(f"{value:+z.1f}" for value in (values[0], values[-1])))
        parts.append(f"{span} on {size:,} texts")
    whole = runs.frame["dataset"].iloc[-1]
    return f"On growing parts of {whole}{_if_one_seed(runs)}, the change is {', '.join(parts)}."


def dearest(runs: Runs) -> str:
    """A diagnosis: the penalty that costs most, and what the same scheme does when weaker."""
    found = {key: change for key, change in changes(runs).items() if key != POST}
    if not found:
        return ""
    worst, _ = min(found, key=lambda key: found[key].value)
    left = runs.where(scheme=worst).frame.groupby("strength")["mass left"].mean()
    steps = [
        f"{in_words(worst, strength)}, leaves {mass:.0f}% of the negative mass and changes the "
        f"score by {found[worst, strength]}"
        for strength, mass in left.items()
    ]
    said = f"{'; '.join(steps)}."
    if "contexts" in penalised(worst) and len(penalised(worst)) > 1:
        said += (
            " The model needs negative dot products for the pairs that do not occur, and this "
            "scheme penalises both sides of them."
        )
    return said


def against_gensim(runs: Runs) -> str:
    """A diagnosis: the baseline and Post by our trainer, and by the model that is named gensim."""
    said = [
        f"{'gensim' if model == 'gensim' else 'our trainer'} scores "
        f"{part.where(scheme='Baseline').estimate().value:.1f}, which Post changes by "
        f"{changes(part)[POST]}"
        for model, part in runs.by("model").items()
    ]
    texts = runs.frame["texts"].max()
    return f"On {texts:,} texts at the same settings{_if_one_seed(runs)}, {'; '.join(said)}."


def _if_one_seed(runs: Runs) -> str:
    return " (one seed)" * (runs.frame["seed"].nunique() == 1)


def plot_changes(
    panels: Mapping[str, Changes], printed: pd.Series | None = None, margin: float = TOLERANCE
) -> Figure:
    """Each change with its interval, over the band of "no effect". `printed` is by scheme."""
    size = (4 + 2.5 * len(panels), 1.5 + 0.27 * max(map(len, panels.values())))
    figure, [axes] = plt.subplots(1, len(panels), figsize=size, sharey=True, squeeze=False)
    for ax, (title, found) in zip(axes, panels.items(), strict=True):
        ax.axvspan(-margin, margin, color="0.5", alpha=0.15, lw=0, label=f"within {margin:g}")
        ax.axvline(0, color="0.4", linewidth=0.8)
        for y, ((scheme, _), change) in enumerate(found.items()):
            spread = [[change.value - change.low], [change.high - change.value]]
            ax.errorbar(change.value, y, xerr=spread, fmt="oC0", label="measured, 95% interval")
            if printed is not None and scheme in printed:
                ax.plot(printed[scheme], y, "Dk", fillstyle="none", label="printed")
        ax.set_yticks(range(len(found)), [_short(*key) for key in found])
        ax.set(title=title, ylim=(len(found) - 0.5, -0.5))
        _widen_near_zero(ax)
    figure.supxlabel("change from the baseline (points; logarithmic beyond ±2)", fontsize="medium")
    handles, labels = axes[0].get_legend_handles_labels()
    kinds = dict(zip(labels, handles, strict=True))
    figure.legend(kinds.values(), kinds, loc="outside upper center", ncols=3, frameon=False)
    return figure


def _widen_near_zero(ax: Axes) -> None:
    """A collapse of fifty points and a change of half a point must both be readable."""
    ax.set_xscale("symlog", linthresh=2, linscale=0.8)
    low, high = ax.get_xlim()
    ticks = [t for t in (-60, -20, -5, -2, -1, 0, 1, 2, 5, 20, 60) if low <= t <= high]
    ax.set_xticks(ticks, [f"{tick:+}".replace("-", "−") if tick else "0" for tick in ticks])
    ax.minorticks_off()


def _short(scheme: str, strength: float) -> str:
    return scheme if scheme in UNPENALISED else f"{scheme}, λ = {strength:g}"
