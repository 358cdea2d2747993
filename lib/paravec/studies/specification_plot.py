"""The picture of a specification curve: each way of running an experiment, and its result."""

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.figure import Figure


def plot_curve(curve: pd.DataFrame, choices: list[str], title: str, printed: pd.Series) -> Figure:
    """Draw a column for each row of `curve`: its change, its baseline, and what it is made of.

    `choices` lists the models and the classifiers. `printed` has the paper's Baseline and Post.
    """
    figure, axes = plt.subplots(3, sharex=True, figsize=(10, 8), height_ratios=[3, 2, 4])
    top, middle, bottom = axes
    for place, row in enumerate(curve.to_dict("records")):
        colour = "C3" if row["near"] else "C0"
        dot = {
            "color": colour,
            "marker": "D" if row["near"] else "o",
            "markerfacecolor": colour if row["decides"] else "white",
            "markersize": 4,
            "linestyle": "",
        }
        top.errorbar(place, row["value"], row["high"] - row["value"], elinewidth=1, **dot)
        middle.plot(place, row["baseline"], **dot)
        bottom.plot(place, choices.index(row["model"]), **dot)
        bottom.plot(place, choices.index(row["classifier"]), **dot)

    top.axhline(0, color="0.4", linewidth=0.8)
    if printed.notna().all():
        top.axhline(printed["Post"] - printed["Baseline"], color="black", linestyle=":")
        middle.axhline(printed["Baseline"], color="black", linestyle=":")
    top.set(title=title, ylabel="change from erasing (points)")
    middle.set(ylabel="baseline (%)")
    bottom.set(xticks=[], ylim=(len(choices), -1), yticks=range(len(choices)), yticklabels=choices)
    bottom.set(xlabel="settings, in order of their change")
    return figure
