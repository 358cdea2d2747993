"""Ways to look at a collection of texts: typical words, scores, a confusion matrix and a map."""

import itertools
import re
from collections.abc import Callable, Iterable

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure
from scipy import sparse
from sklearn.manifold import TSNE
from sklearn.preprocessing import normalize

from paravec.experiments.estimate_table import Estimates

MOST_CLASSES = 20  # in one plot
MOST_POINTS = 1500
LONGEST_LABEL = 32


def largest_classes(labels: Iterable[str]) -> list[str]:
    """As many classes as a plot can show, in reading order: "2" before "10"."""

    def order(name: str) -> tuple[float, str]:
        return float(name) if re.fullmatch(r"-?\d+(\.\d+)?", name) else np.inf, name.casefold()

    return sorted(pd.Series(labels).value_counts().index[:MOST_CLASSES], key=order)


def typical_words(
    counts: sparse.csr_matrix,
    words: list[str],
    groups: np.ndarray,
    may_show: Callable[[str], bool] = bool,
    topn: int = 6,
) -> dict[str, list[str]]:
    """For each large group, the words whose presence in a text says most for that group."""
    present = counts > 0
    everywhere = np.ravel(present.mean(axis=0))
    typical = {}
    for group in largest_classes(groups):
        inside = np.ravel(present[groups == group].mean(axis=0))
        # The binomial z-score: a word must be both frequent here and rarer elsewhere.
        surprise = (inside - everywhere) / np.sqrt(everywhere * (1 - everywhere) + 0.01)
        ranked = (words[i] for i in np.argsort(-surprise, kind="stable") if surprise[i] > 0)
        spelt = (word for word in ranked if any(map(str.isalpha, word)))
        typical[group] = list(itertools.islice(filter(may_show, spelt), topn))
    return typical


def draw_scores(scores: Estimates, axis_label: str) -> Figure:
    """A row for each `method`, with its score and that score's interval."""
    frame = scores.frame
    heights = range(len(frame))
    figure, axes = plt.subplots(figsize=(7, 1.2 + 0.3 * len(frame)))
    spread = [frame["value"] - frame["low"], frame["high"] - frame["value"]]
    axes.errorbar(frame["value"], heights, xerr=spread, fmt="o", markersize=5)
    axes.axvline(frame["value"].max(), color="grey", ls=":")
    axes.set_yticks(heights, frame["method"])
    axes.set(xlabel=axis_label, ylim=(len(frame) - 0.5, -0.5))
    return figure


def draw_confusion(truth: np.ndarray, predicted: np.ndarray) -> Figure:
    """Each true class's texts, as percentages by predicted class."""
    classes = largest_classes(truth)
    shares = 100 * pd.crosstab(truth, predicted, normalize="index")
    shares = shares.reindex(index=classes, columns=classes, fill_value=0).to_numpy()
    names = [_short(name) for name in classes]
    longest = max(map(len, names))
    side = 2.2 + 0.24 * len(classes) + 0.05 * longest
    figure, axes = plt.subplots(figsize=(side + 0.6, side))
    sns.heatmap(
        shares,
        annot=np.where(shares >= 0.5, np.char.mod("%.0f", shares), ""),
        annot_kws={"size": 9 if len(classes) <= 10 else 7},
        fmt="",
        cmap="Blues",
        vmin=0,
        vmax=100,
        square=True,
        cbar=False,
        linewidths=0.5,
        xticklabels=names,
        yticklabels=names,
        ax=axes,
    )
    axes.set(xlabel="Predicted", ylabel="True")
    axes.tick_params(axis="x", rotation=0 if longest * len(classes) < 30 else 90)
    axes.tick_params(axis="y", rotation=0)
    return figure


def draw_map(vectors: np.ndarray, groups: np.ndarray) -> Figure:
    """A t-SNE map of a sample of the texts, by the cosine of their centred vectors."""
    classes = largest_classes(groups)
    rows = np.flatnonzero(np.isin(groups, classes))
    rows = np.random.default_rng(0).permutation(rows)[:MOST_POINTS]
    directions = normalize(vectors[rows] - vectors[rows].mean(axis=0))
    perplexity = min(30, (len(rows) - 1) / 3)
    points = TSNE(perplexity=perplexity, max_iter=500, random_state=0).fit_transform(directions)

    figure, axes = plt.subplots(figsize=(7.5, 5))
    # Numbers such as stars have an order, which a ramp of colour shows.
    ordered = len(classes) > 2 and all(re.fullmatch(r"-?[\d.]+", name) for name in classes)
    colours = sns.color_palette("plasma" if ordered else "colorblind", len(classes))
    markers = ["o^sDv"[(i + i // 10) % 5] for i in range(len(classes))]
    size = 30 if len(rows) < 500 else 12
    handles = []
    for name, colour, marker in zip(classes, colours, markers, strict=True):
        x, y = points[groups[rows] == name].T
        handles.append(axes.scatter(x, y, size, color=colour, marker=marker, alpha=0.8, lw=0))
    names = [_short(name) for name in classes]
    figure.legend(handles, names, loc="outside right center", frameon=False, markerscale=1.6)
    axes.set_axis_off()
    return figure


def _short(label: str) -> str:
    label = " ".join(label.split())
    half = LONGEST_LABEL // 2  # long names often differ only at the end
    return label if len(label) <= LONGEST_LABEL else f"{label[: half - 1]}…{label[-half:]}"
