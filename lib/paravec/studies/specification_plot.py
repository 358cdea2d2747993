"""The picture of a specification curve: each way of running an experiment, and its result."""

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.figure import Figure

JOINER = " + "  # between the choices in a specification's name


def plot_curve(
    table: pd.DataFrame, choices: list[str], title: str, printed: pd.Series | None, judged: str
) -> tuple[Figure, str]:
    """Draw a column for each row of `table`, and return the figure with its caption.

    `printed` has the paper's Baseline and Post. Only the architecture `judged` decides a verdict.
    """
    figure, (top, middle, bottom) = plt.subplots(
        3, sharex=True, figsize=(10, 8), height_ratios=[3, 2, 4]
    )
    for x, (name, row) in enumerate(table.iterrows()):
        dot = {"color": "C3" if row["near"] else "C0", "marker": "o", "markersize": 4, "ls": ""}
        dot["markerfacecolor"] = dot["color"] if judged in name else "white"
        top.errorbar(x, row["change"], row["to"] - row["change"], elinewidth=1, **dot)
        middle.plot(x, row["baseline"], **dot)
        bottom.plot([x, x], [choices.index(choice) for choice in name.split(JOINER)], **dot)
    top.axhline(0, color="0.4", linewidth=0.8)
    caption = "One column for each specification. The dots below it say which it is, and are "
    caption += f"hollow if the model is not {judged}."
    if printed is not None:
        top.axhline(printed["Post"] - printed["Baseline"], color="black", linestyle=":")
        middle.axhline(printed["Baseline"], color="black", linestyle=":")
        caption += " Dotted lines are the printed values, and orange is near the printed baseline."
    top.set(title=title, ylabel="change from Post (points)")
    middle.set(ylabel="baseline (%)")
    bottom.set(xticks=[], ylim=(len(choices), -1), yticks=range(len(choices)), yticklabels=choices)
    return figure, caption
