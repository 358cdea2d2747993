"""The accuracies that the papers print, against ours: a picture, and what it shows in words."""

from pathlib import Path

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from paravec.experiments import plots
from paravec.experiments.claims import TOLERANCE
from paravec.experiments.estimate_table import in_a_sentence
from paravec.experiments.paper_tables import are_apart

FILE = "printed_against_ours.png"
ALT = "Each accuracy that the papers print, against ours. A mark on the diagonal agrees."
# The files that `Experiment.paper_table` writes. Table 2 is not here, since it holds gains over
# accuracies that are also in Table 3.
TABLES = {
    "Table 5": "table5_sentiment/table5.csv",
    "Table 6": "table6_count_based/table6.csv",
    "Table 3": "table3_analogy_models/table3.csv",
    "Table I": "table1_yelp/table1.csv",
    "Table II": "table2_newsgroups/table2.csv",
}
ON_THE_PAPERS_DATA = ["Table 5", "Table 6"]
PANELS = {
    "Sentiment (Zhao et al.)\non the paper's data": ON_THE_PAPERS_DATA,
    "Analogies (Zhao et al.)\non a far smaller corpus": ["Table 3"],
    "Positivization (Gerek et al.)\nwith our own settings": ["Table I", "Table II"],
}
CORPORA = {"Table I": "Yelp", "Table II": "20 Newsgroups"}


def read_accuracies(folder: Path) -> pd.DataFrame:
    """A row for each printed accuracy of the tables under `folder`. `ours` is blank if not run."""
    rows = []
    for table, name in TABLES.items():
        frame = pd.read_csv(folder / name) if (folder / name).is_file() else pd.DataFrame()
        for column in frame:
            if f"{column} printed" in frame and "tokens" not in column:  # Table 3 has a corpus size
                pairs = zip(frame[column], frame[f"{column} printed"], strict=True)
                rows += [(table, ours, printed) for ours, printed in pairs if pd.notna(printed)]
    return pd.DataFrame(rows, columns=["table", "ours", "printed"])


def in_words(accuracies: pd.DataFrame) -> str:
    """How many come close where they should, and how far off the others are."""
    sentences = []
    printed = accuracies[accuracies["table"].isin(ON_THE_PAPERS_DATA)]
    rerun = printed.dropna()
    if len(rerun):
        is_apart = are_apart(rerun[["ours"]], rerun["printed"].to_frame("ours"), digits=1)["ours"]
        median = (rerun["ours"] - rerun["printed"]).abs().median()
        sentences.append(
            f"**On Zhao et al.'s own data, {(~is_apart).sum()} of the {len(rerun)} sentiment "
            f"accuracies that we reran come within a point of the paper's.** The median gap "
            f"is {median:.1f}."
        )
    gaps = {}
    for table, cells in accuracies.dropna().groupby("table", sort=False):
        median = (cells["ours"] - cells["printed"]).median()
        gaps[table] = f"{abs(median):.0f} points {'higher' if median > 0 else 'lower'}"
    if "Table 3" in gaps:
        sentences.append(f"Our analogies, from far less text, are {gaps['Table 3']}.")
    if named := [f"{gaps[table]} on {name}" for table, name in CORPORA.items() if table in gaps]:
        sentences.append(
            f"Gerek et al. give no settings, and our tuned models are {in_a_sentence(named)}; "
            "short training and a weak classifier give scores like theirs."
        )
    return " ".join(sentences)


def picture(accuracies: pd.DataFrame) -> Figure:
    """A panel for each kind of table, since only the first can be expected to agree."""
    figure = Figure(figsize=(8.6, 2.5))
    for ax, (title, tables) in zip(figure.subplots(1, len(PANELS)), PANELS.items(), strict=True):
        cells = accuracies[accuracies["table"].isin(tables)].dropna()
        ax.set_visible(not cells.empty)
        ax.set(title=title, xlabel="the paper's accuracy (%)", ylabel="ours (%)")
        if not cells.empty:
            _panel(ax, cells, colour="C0" if tables == ON_THE_PAPERS_DATA else "0.4")
    return figure


def _panel(ax: Axes, cells: pd.DataFrame, colour: str) -> None:
    groups = cells.groupby("table", sort=False)
    for (table, own), marker in zip(groups, plots.markers(len(groups)), strict=True):
        [marks] = ax.plot(own["printed"], own["ours"], marker, color=colour, ms=4, alpha=0.7)
        if table in CORPORA:  # these lie in tight groups, so each is named above its marks
            corner = (own["printed"].min(), own["ours"].max())
            ax.annotate(CORPORA[table], corner, (-2, 5), textcoords="offset points", size="small")
        else:
            marks.set_label(table)
    values = cells[["ours", "printed"]].to_numpy()
    ends = pd.Series([values.min() - 2, values.max() + 4])
    band = (ends - TOLERANCE, ends + TOLERANCE)
    ax.fill_between(ends, *band, color="C2", alpha=0.25, linewidth=0, label="within a point")
    ax.set(xlim=tuple(ends), ylim=tuple(ends))
    ax.legend(frameon=False, fontsize="small", handletextpad=0.4, handlelength=1.2, borderpad=0)
