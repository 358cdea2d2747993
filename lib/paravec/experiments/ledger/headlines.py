"""The 14 claims that the papers' abstracts and conclusions make, which lead the ledger."""

import textwrap
from collections import Counter
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from paravec.experiments.claims import HOLDING, Verdict, overall
from paravec.experiments.escaping import literal
from paravec.experiments.ledger.entries import Claim, address, evidence
from paravec.experiments.tables import pipe_table

# For each paper's folder: the key that a notebook gives as `headline=`, and the claim.
HEADLINES = {
    "positivization": {
        "post_newsgroups": "Erasing negative entries lowers accuracy a little on 20 Newsgroups",
        "post_yelp": "Erasing them raises accuracy on 6M Yelp reviews (tested on a sample)",
        "penalties": "Penalties on negative entries leave accuracy unchanged",
        "word_tasks": "Word similarity and analogies hardly suffer",
        "sparsity": "The vectors become much sparser",
        "strong_l1": "A strong L1 penalty hurts, and L2 does not",
    },
    "cluster_driven": {
        "factorises_pmi": "The models implicitly factorise a matrix of shifted PMI",
        "analogy_gain": "Global information helps semantic analogies, and spares syntactic ones",
        "analogy_lead": "CBOW + CCD leads the models compared on analogies",
        "neighbours": "Local context gives syntactic neighbours, and global context semantic ones",
        "global_sentiment": "Global information gains nearly 5 points on documents, and little on "
        "sentences",
        "paragraph_vs_average": "A paragraph vector is no better than the average of the words",
        "competes": "The text vectors compete with the best models of their day",
        "counting": "Counting (SPPMI) does as well as embedding",
    },
}
SENTENCES = {key: said for paper in HEADLINES.values() for key, said in paper.items()}
ALT = (
    "The effects behind each headline claim, with their 95% intervals and the printed sizes. "
    "The tables below give the figures."
)
MARKS: dict[str, dict[str, Any]] = {
    "holds": {"marker": "o", "color": "C0", "markersize": 4},
    "cannot tell": {"marker": "o", "color": "0.45", "markerfacecolor": "white", "markersize": 4},
    "contradicted": {"marker": "X", "color": "C3", "markersize": 6},
    "printed": {"marker": "D", "color": "black", "markerfacecolor": "none", "markersize": 4},
}


def among(claims: list[Claim]) -> dict[str, list[Claim]]:
    """The claims that make up each headline, for those that have any."""
    parts = {key: [claim for claim in claims if claim.get("headline") == key] for key in SENTENCES}
    return {key: found for key, found in parts.items() if found}


def verdict(parts: list[Claim]) -> Verdict:
    """A headline's verdict follows from its parts' as a claim's does from its cells'."""
    verdicts = [Verdict(part["verdict"]) for part in parts]
    if Verdict.MIXED in verdicts or {Verdict.DEPENDS, Verdict.NOT_REPRODUCED} <= set(verdicts):
        return Verdict.MIXED
    return Verdict.DEPENDS if Verdict.DEPENDS in verdicts else overall(verdicts)


def table(leading: dict[str, list[Claim]], root: str) -> str:
    """A row for each headline: its verdict, a count of its comparisons, and one or two of them."""
    rows = []
    for key, parts in leading.items():
        counts = Counter(_outcome(cell) for part in parts for cell in part["cells"])
        counted = [f"{outcome}:\xa0{counts[outcome]}" for outcome in MARKS if counts[outcome]]
        judged = "<br>".join([f"**{verdict(parts)}**", *(counted if counts.total() > 1 else [])])
        said = f"[{SENTENCES[key]}]({address(parts[0], root)})"
        rows.append([said, judged, "<br>".join(_examples(parts, root))])
    header = ["Headline claim", "Verdict, and comparisons", "For example [95% interval]"]
    return pipe_table(header, rows)


def _examples(parts: list[Claim], root: str) -> list[str]:
    """The first comparison that holds and the first that is contradicted, so both sides show."""
    firsts: dict[str, str] = {}
    for part in parts:
        name = f"[{literal(part['claim'])}]({address(part, root)}); " if len(parts) > 1 else ""
        for cell in part["cells"]:
            firsts.setdefault(_outcome(cell), name + evidence(cell))
    shown = [side for side in firsts if side != "cannot tell"] or list(firsts)
    return [f"*{side.capitalize()}:* " * (len(shown) > 1) + firsts[side] for side in shown]


def _outcome(cell: Claim) -> str:
    if cell["verdict"] in HOLDING:
        return "holds"
    return "contradicted" if cell["verdict"] == Verdict.NOT_REPRODUCED else "cannot tell"


def picture(leading: dict[str, list[Claim]]) -> Figure:
    """Every cell behind the headlines, as its distance from the value that means no effect."""
    figure = Figure(figsize=(9, 1.2 + 0.52 * len(leading)))
    ax = figure.add_subplot()
    for row, parts in enumerate(leading.values()):
        cells = [
            pair for p in parts for pair in zip(p["cells"], p["drawn"], strict=True) if pair[1]
        ]
        for place, (cell, drawn) in enumerate(cells):
            _draw(ax, row + 0.8 * ((place + 0.5) / len(cells) - 0.5), cell, drawn)
        ax.axhline(row + 0.5, color="0.85", linewidth=0.8)
    ax.axvspan(-1, 1, color="0.93", zorder=0)
    ax.axvline(0, color="0.4", linewidth=0.8)
    ax.set_xscale("symlog", linthresh=2, linscale=0.5)
    ticks = [-50, -10, -5, -2, -1, 0, 1, 2, 5, 10, 50]
    ax.set_xticks(ticks, [f"{tick:+}" if tick else "0" for tick in ticks])
    ax.set(xlim=(-130, 130), ylim=(len(leading) - 0.5, -0.5))
    ax.set_xlabel("difference in points; the scale is compressed beyond ±2, and ±1 is shaded")
    ax.set_yticks(range(len(leading)), [textwrap.fill(SENTENCES[key], 40) for key in leading])
    ax.grid(False, axis="y")
    right = ax.secondary_yaxis("right")
    right.set_yticks(range(len(leading)), list(map(verdict, leading.values())), weight="bold")
    right.tick_params(length=0)
    keys = [Line2D([], [], linestyle="", label=name, **mark) for name, mark in MARKS.items()]
    figure.legend(handles=keys, loc="outside upper center", ncols=len(keys), frameon=False)
    return figure


def _draw(ax: Axes, height: float, cell: Claim, drawn: list[float]) -> None:
    value, low, high, bound = drawn
    mark = MARKS[_outcome(cell)]
    ax.plot([low - bound, high - bound], [height] * 2, color=mark["color"], linewidth=1)
    ax.plot(value - bound, height, **mark)
    if cell["printed"]:
        ax.plot(float(cell["printed"]) - bound, height, **MARKS["printed"])
