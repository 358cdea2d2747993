# %% [markdown]
# # Unseen texts: what are the vectors worth in use?
#
# Both papers train their vectors on all the texts, test texts included. No label leaks, but a
# deployed classifier has no such luck: its texts arrive after training, hold words that it has
# never met, and must be given vectors by a model that no longer moves.
#
# This notebook goes beyond the papers, and asks
#
# - how much accuracy each method loses when the test texts are **truly unseen**;
# - whether it is then still better than **TF-IDF**, which only counts a text's words and gives the
#   rare ones more weight.

# %% tags=["parameters"]
dataset = "demo_imdb"  # Zhao et al.: "imdb". A name, a path or a mapping
other_datasets = []  # Gerek et al.: ["20news"]
unlabelled = ""  # ours: "imdb_unlabelled", more texts like the first dataset's, for a control
controlled = ["SPPMI", "CCD"]  # ours: the methods that get that control
left_out = []  # ours: methods to skip, such as "PV-DM"
limit = 800  # ours: how many texts to draw from each dataset; 0 takes them all
vector_size = 32  # Zhao et al.'s code: 100
epochs = 10  # Zhao et al.'s code: 20. For PV-DBOW and CCD
other_epochs = 10  # ours: for the other trained models
pv_epochs = []  # ours: also tried for the paragraph vectors; validation texts choose
min_count = 1  # Zhao et al.'s code: 1
sppmi_min_count = None  # None is that code's on IMDB, ours on 20 Newsgroups, else set by size
shift = None  # SPPMI's k; likewise
penalty_strength = 1.0  # ours: λ of Gerek et al.'s L2 penalty
seeds = [0]  # ours
replay = False  # True reads finished runs from the published record, in place of training
output_dir = ""  # where tables and plots go; empty means runs/notebook/unseen_texts
jobs = -1  # how many runs go at once; -1 means one for each core

# %%
import warnings

import numpy as np
import pandas as pd
import seaborn as sns
from sklearn.base import BaseEstimator, clone

from paravec import SPPMI, ClusterDriven, ParagraphVector
from paravec.data import load_dataset
from paravec.evaluation.classification import classify, make_splits
from paravec.experiments import Experiment, Runs, cpu_seconds, encode, plots
from paravec.models.count_based import LSA
from paravec.rivals.linear import NBSVM, TfidfSVM

experiment = Experiment("unseen_texts", globals())

# %%
datasets = experiment.datasets(dataset, *other_datasets, limit=limit)
extra = experiment.datasets(unlabelled, limit=limit)
first = list(datasets)[0]
warnings.filterwarnings("ignore", ".* texts are empty")  # a few posts are; their vectors are zero

texts = {}  # how to load each dataset. The first is split into words as Zhao et al. split IMDB
for title, name in datasets.items():
    tokenizer = "reviews" if title == first else "default"
    texts[title] = {"tokenizer": tokenizer} | name

# %% [markdown]
# ## The methods
#
# - **CCD** and **PCD** (Zhao et al., 2016) draw the words of one text towards a common point, or
#   towards each other. **CBOW + CCD** also predicts each word from the few around it. A new text's
#   vector is the average of its known words' vectors, which takes one pass.
# - **LSA** and **SPPMI** weight a table of word counts, and compress it by a singular value
#   decomposition (SVD). A new text's counts are projected in the same way, also in one pass.
# - **PV-DBOW** and **PV-DM** are paragraph vectors: each text has its own vector, trained to
#   predict its words, alone or with the words nearby. A new text's vector is fitted against the
#   frozen model, which takes a pass for each epoch. **PV-DBOW, L2** adds Gerek et al.'s penalty on
#   the squares of negative entries.

# %%
TUNED = {"imdb": {"shift": 2.0, "min_count": 100}, "20news": {"shift": 2.0, "min_count": 10}}
common = {"vector_size": vector_size, "min_count": min_count}

models = {}  # each dataset's methods
for title, name in datasets.items():
    sppmi = experiment.settings(name, TUNED, shift=shift, min_count=sppmi_min_count)
    models[title] = {
        "CCD": ClusterDriven(epochs=epochs, **common),
        "PV-DBOW": ParagraphVector(epochs=epochs, **common),
        "SPPMI": SPPMI(vector_size=vector_size, **sppmi),
        "LSA": LSA(**common),
        "PCD": ClusterDriven(cluster="pairwise", epochs=other_epochs, **common),
        "CBOW + CCD": ClusterDriven(local="cbow", epochs=other_epochs, **common),
        "PV-DM": ParagraphVector(architecture="dm", epochs=other_epochs, **common),
        "PV-DBOW, L2": ParagraphVector(
            penalty="l2",
            penalty_strength=penalty_strength,
            penalize=["documents"],
            epochs=other_epochs,
            **common,
        ),
    }

# %%
for method in [*left_out, *controlled]:
    if method not in models[first]:
        raise ValueError(f"There is no method {method!r}. Choose from {list(models[first])}.")

for methods in models.values():
    for method in set(left_out):
        del methods[method]

# %% [markdown]
# ## The protocol
#
# A model always reads the training texts. `protocol` says what else it reads.
#
# - **seen**: the test texts, as in the papers.
# - **unseen**: nothing else, so the training texts also fix the vocabulary. Then `transform` gives
#   every text its vector, as it would in a scikit-learn `Pipeline`.
# - **control**: as many unlabelled texts as there are test texts. This tells the loss of the test
#   texts themselves from that of having less to read.
#
# Logistic regression is then fitted to the training texts' vectors. A dataset with no test set of
# its own gives up a fifth of its texts for one, or the first of its own folds.


# %%
def run(dataset: dict, method: BaseEstimator, protocol: str, seed: int) -> dict:
    data = load_dataset(dataset)
    size = len(data.texts)
    train, test = make_splits(data, n_folds=5)[0]

    if protocol == "seen":
        corpus = encode(data, min_count=1)
        read = corpus
    elif protocol == "unseen":
        corpus = encode(data, min_count=1)
        read = corpus[train]
    else:
        more = [load_dataset(name) for name in extra.values()]
        corpus = encode(data, *more, min_count=1)
        shuffled = np.random.default_rng(0).permutation(np.arange(size, len(corpus)))
        read = corpus[np.concatenate([train, shuffled[: len(test)]])]

    model = clone(method)
    if hasattr(model, "random_state"):
        model.set_params(random_state=seed)
    started = cpu_seconds()
    model.fit(read)
    vectors = model.document_vectors_ if protocol == "seen" else model.transform(corpus[:size])
    scores = classify(vectors, data, [(train, test)])
    del scores["predictions"]  # nothing reads them, and they would double the record
    return scores | {"work_seconds": cpu_seconds() - started}


# %% [markdown]
# A paragraph vector gets one update for each word of its own text, so it can need many more epochs
# than a word vector does. `experiment.tune` chooses them on a tenth of the training texts.

# %%
trials = {}
for method, model in list(models[first].items()):
    if pv_epochs and isinstance(model, ParagraphVector):
        candidates = {}
        for count in sorted({model.epochs, *pv_epochs}):
            candidates[f"{method}, {count} epochs"] = clone(model).set_params(epochs=count)
        tuned = experiment.tune(
            run, over={"method": candidates}, dataset=texts, protocol="unseen", seed=seeds[:1]
        )
        trials[method] = tuned.trials
        for title, winner in tuned.by("dataset", "method"):
            models[title][method] = candidates[winner]

# %%
helped = []  # the methods that get the control
if extra:
    helped = [method for method in controlled if method not in left_out]


def methods_for(dataset: str) -> dict:
    return models[dataset]


def protocols_for(dataset: str, method: str) -> list[str]:
    if dataset == first and method in helped:
        return ["seen", "unseen", "control"]
    return ["seen", "unseen"]


def seeds_for(method: str) -> list[int]:
    """An SVD comes out the same each time, so one run will do."""
    return seeds[:1] if method in ("SPPMI", "LSA") else seeds


embedded = experiment.grid(
    run, dataset=texts, method=methods_for, protocol=protocols_for, seed=seeds_for
)

# %% [markdown]
# ## How much is lost?
#
# Each answer is in points of accuracy, with a 95% interval over seeds and test texts.

# %%
lost = embedded.difference("protocol", "unseen", minus="seen", per=["dataset", "method"])
plot = plots.differences(lost, panels="dataset", label="unseen less seen (points)")
experiment.figure("loss", plot, "The change in accuracy, with its 95% interval.")

# %%
mean_lost = lost.pooled("method")
experiment.finding(
    "Both papers train their vectors on the test texts too. What happens without them?",
    lost,
    found=(
        f"Averaged over the methods, accuracy changes by {mean_lost.listed('points on {dataset}')}."
    ),
    data=datasets,
)

# %% [markdown]
# A model that reads the test texts also reads more text. The control reads just as much, so what
# remains of the gap is owed to the test texts themselves.
# Macro F1 scores each class by itself and averages those scores, so small classes count in full.

# %%
if helped:
    control = embedded.where(dataset=first, method=helped)
    caption = f"Accuracy and macro F1 (%) on {first}. The control reads unlabelled texts."
    experiment.scores("control", control, "method", caption, columns="protocol")

    gains = control.difference("protocol", "seen", minus="control", per="method")
    experiment.finding(
        "Are the test texts worth more to the vectors than as many other unlabelled texts?",
        gains,
        found=f"Reading them instead changes accuracy by {gains.listed('points for {method}')}.",
        data=[first, *extra],
    )

# %% [markdown]
# ## Are the vectors still better than counting words?
#
# The rivals use no vectors. They give a linear classifier (an SVM) each text's words (uni), or its
# words and pairs of words (bi). TF-IDF weights those by their rarity, and NBSVM by how far each
# favours a class. They are not tuned.


# %%
def run_rival(dataset: dict, method: tuple, protocol: str, seed: int) -> dict:
    data = load_dataset(dataset)
    classifier, ngrams = method
    corpus = encode(data, min_count=1, ngrams=ngrams)
    train, test = make_splits(data, n_folds=5)[0]

    started = cpu_seconds()
    counts = corpus.term_document_counts()
    known = counts[train].getnnz(axis=0) > 0  # whether any training text holds each n-gram
    scores = classify(counts[:, known], data, [(train, test)], classifier=classifier)
    del scores["predictions"]
    return scores | {"work_seconds": cpu_seconds() - started}


RIVALS = {"TF-IDF-uni": (TfidfSVM(), 1), "TF-IDF-bi": (TfidfSVM(), 2), "NBSVM-bi": (NBSVM(), 2)}
rivals = experiment.grid(run_rival, dataset=texts, method=RIVALS, protocol="unseen", seed=seeds[:1])
runs = Runs.concat([rivals, embedded])
unseen = runs.where(protocol="unseen")

# %% [markdown]
# The plot's time runs from tokens to a label for every test text. It is CPU time on one thread,
# perhaps taken beside other runs, so read it to a factor of two.

# %%
plot = sns.relplot(
    unseen.frame,
    x="work_seconds",
    y="accuracy",
    hue="method",
    style="method",
    s=70,
    col="dataset",
    facet_kws={"sharey": False},
    height=3.5,
)
plot.set(xscale="log")
plot.set_titles("{col_name}")
plot.set_axis_labels("CPU seconds", "accuracy (%)")
experiment.figure("time", plot, "Accuracy on unseen texts against time, with a mark for each seed.")

# %%
leads = unseen.difference("method", list(models[first]), minus="TF-IDF-bi", per="dataset")
experiment.finding(
    "On unseen texts, are the vectors more accurate than TF-IDF on words and pairs?",
    leads,
    found=f"The vectors less TF-IDF is {leads.span()} points. Below zero, TF-IDF is ahead.",
    data=datasets,
)

# %% [markdown]
# ## Settings, and all the scores

# %%
if trials:
    tried = pd.concat(trials.values())
    table = tried.pivot_table("validation_accuracy", "method", "dataset", sort=False)
    experiment.table("epochs", table, "Validation accuracy (%). Each model's highest is chosen.")

# %%
caption = "Accuracy and macro F1 (%), when training has seen the test texts and when it has not."
compared = runs.where(protocol=["seen", "unseen"])
experiment.scores("accuracy", compared, ["dataset", "method"], caption, columns="protocol")

# %% [markdown]
# ## What to try next
#
# - Lower `limit`. With few labels, do the vectors pull ahead of TF-IDF?
# - [N-grams](ngrams.ipynb) joins the vectors to the n-grams themselves, in place of choosing one.
# - [Your data](../your_data.ipynb) scores a held-out file of your own in this way.

# %%
experiment.finish()
