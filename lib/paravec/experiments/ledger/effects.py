"""A picture of the comparisons that decide some claims: a strip for each claim."""

import math
import textwrap
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from paravec.experiments.ledger.entries import Claim

ALT = "The comparisons that decide this paper's headline claims, with their 95% intervals."
OURS: dict[str, Any] = {"marker": "o", "color": "C0", "markersize": 5}
PRINTED: dict[str, Any] = {"marker": "D", "color": "black", "fillstyle": "none", "linestyle": ""}
CLAIMED: dict[str, Any] = {"color": "C2", "alpha": 0.2, "linewidth": 0}


def measured(claim: Claim) -> list[dict[str, Any]]:
    """The parts that have an estimate to draw."""
    return [part for part in claim["parts"] if "numbers" in part]


def picture(claims: list[Claim]) -> Figure:
    """Each strip has its own scale, since the effects run from under a point to dozens."""
    heights = [0.62 + 0.24 * len(measured(claim)) for claim in claims]
    figure = Figure(figsize=(7.5, 0.6 + sum(heights)))
    rows = [len(measured(claim)) for claim in claims]
    axes = figure.subplots(len(claims), squeeze=False, height_ratios=rows)[:, 0]
    for ax, claim in zip(axes, claims, strict=True):
        _strip(ax, claim)
    keys = [
        Line2D([], [], label="ours, with its 95% interval", **OURS),
        Line2D([], [], label="printed", **PRINTED),
        Patch(label="what the claim predicts", **CLAIMED),
    ]
    figure.legend(handles=keys, loc="outside upper center", ncols=len(keys), frameon=False)
    figure.supxlabel(
        "Each strip has its own scale, in the units of its claim's sentence.", fontsize="medium"
    )
    return figure


def _strip(ax: Axes, claim: Claim) -> None:
    parts = measured(claim)
    for row, part in enumerate(parts):
        value, low, high = part["numbers"]
        ax.plot([low, high], [row, row], color=OURS["color"])
        ax.plot(value, row, **OURS)
        if part["printed"]:
            ax.plot(float(part["printed"]), row, **PRINTED)
    ranges = [claimed_range(part["rule"]) for part in parts]
    ax.update_datalim([(end, 0) for ends in ranges for end in ends if math.isfinite(end)])
    ax.margins(x=0.12)
    left, right = ax.get_xlim()
    for row, (low, high) in enumerate(ranges):
        ax.fill_betweenx([row - 0.5, row + 0.5], max(low, left), min(high, right), **CLAIMED)
    ax.set(xlim=(left, right), ylim=(len(parts) - 0.5, -0.5))
    names = [textwrap.shorten(part["name"] or part["comparison"], 48) for part in parts]
    ax.set_yticks(range(len(parts)), names)
    ax.tick_params(labelsize="small", pad=0)
    ax.grid(False, axis="y")
    # The title starts at the figure's edge, above the rows' names.
    title = textwrap.fill(f"{claim['answer'].capitalize()}: {claim['claim']}", 90)
    edge = ("figure fraction", "axes fraction")
    ax.annotate(
        title, (0.01, 1), (0, 4), edge, "offset points", weight="bold", va="bottom", size=9.5
    )


def claimed_range(rule: str) -> tuple[float, float]:
    """The values that bear a claim out, from the words that its rule in `claims` gives it."""
    match rule.replace("±", "").split():
        case ["gain"]:
            return 0, math.inf
        case ["loss"]:
            return -math.inf, 0
        case ["no", "effect", *_, margin]:
            return -float(margin), float(margin)
        case ["below", bound]:
            return -math.inf, float(bound)
        case ["above", bound] | ["no", "worse", "than", bound]:
            return float(bound), math.inf
    raise ValueError(f"No range is known for the rule {rule!r}.")
