# %% [markdown]
# # Would more text change Tables 2 and 3?
#
# *Cluster-Driven Model for Improved Word and Text Embedding* (Zhao et al., 2016), section 4.
#
# The paper trained on a billion tokens of Wikipedia, and our Tables 2 and 3 on far fewer. A
# difference between two models may grow, shrink or change its sign on the way. This notebook
# repeats their main comparisons on smaller samples still, to show which way each is heading. These
# are our questions and not the paper's, so they get answers and no verdicts.

# %% tags=["parameters"]
dataset = "demo_imdb"  # paper: Wikipedia as of April 2010. A name, a path or a mapping
limits = [700, 1500]  # ours: how many texts each sample has, smallest first; 0 takes them all
vector_size = 50  # paper: 50, 100 and 300
pairwise_weight = 0.1  # paper: λ for PCD
centric_weight = 0.6  # paper: λ for CCD
epochs = 5  # paper: the word2vec toolkit's, as are the window, the negatives and the rates
min_count = 5  # paper: the toolkit's
sample = 0.001  # paper: the toolkit's subsampling, 0.001 by default and 0.0001 in its analogy demo
seeds = [0]  # ours
analogy_file = ""  # your own questions, in the format of Google's; empty means Google's
replay = False  # True reads finished runs from the published record, in place of training
output_dir = ""  # where tables and plots go; empty means runs/notebook/analogies_by_corpus_size
jobs = -1  # how many runs go at once; -1 means one for each core

# %%
from math import ceil

import matplotlib.pyplot as plt
import pandas as pd
from sklearn.base import BaseEstimator, clone

from paravec import ClusterDriven, Word2Vec
from paravec.data import load_dataset, tokenize_wikipedia
from paravec.experiments import Experiment, encode, printed
from paravec.rivals.pdc_hdc import HDC, PDC
from paravec.studies.analogies import covered_kinds, own_questions, score_analogies

experiment = Experiment("analogies_by_corpus_size", globals())
samples = {}
for limit in reversed(limits):  # the largest keeps its usual title, and so shares the tables' runs
    samples |= experiment.datasets(dataset, limit=limit)
questions = own_questions(experiment, samples, min_count, analogy_file)

# %% [markdown]
# ## The runs
#
# [table2_analogy_gain](table2_analogy_gain.ipynb) and
# [table3_analogy_models](table3_analogy_models.ipynb) describe the models, and have the same `run`.
# Each sample lies inside the next. A smaller one knows fewer words, so it is asked fewer questions.


# %%
def run(dataset: dict, size: int, model: BaseEstimator, seed: int) -> dict:
    corpus = encode(load_dataset(dataset), tokenizer=tokenize_wikipedia, min_count=min_count)
    fitted = clone(model).set_params(vector_size=size, random_state=seed).fit(corpus)
    return score_analogies(fitted, questions) | {"tokens": len(corpus.tokens)}


# %%
toolkit = {"epochs": epochs, "sample": sample}
pairwise = {"cluster": "pairwise", "global_weight": pairwise_weight}
models = {
    "CBOW": Word2Vec(architecture="cbow", **toolkit),
    "CBOW+PCD": ClusterDriven(local="cbow", **pairwise, **toolkit),
    "CBOW+CCD": ClusterDriven(local="cbow", global_weight=centric_weight, **toolkit),
    "SG": Word2Vec(architecture="skipgram", **toolkit),
    "PDC": PDC(divide_gradient=True, **toolkit),
    "HDC": HDC(**toolkit),
}
runs = experiment.grid(run, dataset=samples, size=[vector_size], model=models, seed=seeds)
kinds = covered_kinds(runs)
means = runs.frame.groupby(["tokens", "model"])[["coverage", *kinds]].mean()
caption = "The share (%) of the questions that each sample covers, and accuracy (%) on those."
experiment.table("accuracy", means.rename(index="{:,}".format, level="tokens"), caption)

# %% [markdown]
# ## The trends
#
# Each difference is taken within one sample, paired by seed and by question.

# %%
COMPARISONS = [
    ("CBOW+CCD", "CBOW", "semantic"),
    ("CBOW+PCD", "CBOW", "semantic"),
    ("CBOW+CCD", "CBOW", "syntactic"),
    ("CBOW+PCD", "CBOW", "syntactic"),
    ("CBOW+CCD", "CBOW", "total"),
    ("CBOW+CCD", "PDC", "total"),
    ("CBOW+CCD", "HDC", "total"),
    ("CBOW", "SG", "total"),
]
titles = runs.frame.groupby("tokens")["dataset"].first()
cell, trends = runs.by("model", "dataset"), {}
for a, b, kind in COMPARISONS:
    if kind in kinds:
        trends[a, b, kind] = {n: cell[a, t].on(kind) - cell[b, t] for n, t in titles.items()}

table2, table3 = printed("cluster_driven/table2"), printed("cluster_driven/table3")


def as_printed(a: str, b: str, kind: str) -> float:
    """Table 2 prints PCD's gain itself, and Table 3 the accuracies of the other models."""
    scores = (table2 if "PCD" in a else table3)[kind]
    first, second = scores.reindex([f"{a} {vector_size}", f"{b} {vector_size}"])
    return first if "PCD" in a else first - second


# %%
rows = ceil(len(trends) / 4)
figure = plt.figure(figsize=(10, 2.6 * rows))
for place, ((a, b, kind), trend) in enumerate(trends.items(), start=1):
    ax = figure.add_subplot(rows, 4, place, xscale="log")
    points = pd.DataFrame(trend.values(), index=[tokens / 1e6 for tokens in trend])
    ax.errorbar(points.index, points["value"], points["high"] - points["value"], fmt="o-")
    if experiment.judged:
        ax.plot(1000, as_printed(a, b, kind), "D", color="black", fillstyle="none")
    ax.minorticks_off()
    ax.axhline(0, color="grey", linewidth=1)
    ax.set(title=f"{a} − {b}, {kind}", xlabel="tokens (millions)")
figure.supylabel("difference (points)", size="medium")
caption = f"Differences at {vector_size} dimensions, with 95% intervals."
experiment.figure("trends", figure, caption + experiment.judged * " ◇ is printed.")

# %%
for (a, b, kind), trend in trends.items():
    question = f"How does the lead of {a} over {b} in {kind} accuracy change with more text?"
    answers = {f"{tokens / 1e6:.3g}M tokens": lead for tokens, lead in trend.items()}
    experiment.finding(question, answers, note=f"Points on analogies, at {vector_size} dimensions.")

# %% [markdown]
# ## What to try next
#
# - Double `epochs` and halve each of `limits`. Is it more text that matters, or more updates?

# %%
experiment.finish()
