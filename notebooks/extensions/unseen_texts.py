# %% [markdown]
# # Unseen texts: what are the vectors worth in use?
#
# Both papers, Zhao et al.'s and Gerek et al.'s, train their vectors on all the texts, test texts
# included. They use no label for that. But a classifier in use gets its texts after training. They
# hold words that it has never met, and the model must give them vectors without learning any more.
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
sppmi_min_count = None  # None takes the value in TUNED below, or on other data one by size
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
    texts[title] = {"tokenizer": tokenizer} | name  # a tokenizer that the dataset names wins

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
#
# The published runs keep only CCD, PV-DBOW, SPPMI and LSA, and name the rest in `left_out`. `TUNED`
# holds SPPMI's settings: Zhao et al.'s for IMDB, and ours for 20 Newsgroups.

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
# - **control**: as many unlabelled texts as there are test texts. This shows whether the test texts
#   help only because they are more to read.
#
# Logistic regression is then fitted to the training texts' vectors, and scored on the test texts.
# If a dataset has no test set, we test on the first of its own folds, or else on a fifth of it.


# %%
def run(dataset: dict, method: BaseEstimator, protocol: str, seed: int) -> dict:
    data = load_dataset(dataset)
    size = len(data.texts)
    train, test = make_splits(data, n_folds=5)[0]

    # `corpus` holds every text, and `read` holds those that the model may train on.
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
# than a word vector does. `experiment.tune` tries each number in `pv_epochs`, and scores it on a
# tenth of the training texts. The best one then serves every protocol.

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
        for winner in tuned.frame.itertuples():  # a row for each dataset
            models[winner.dataset][method] = candidates[winner.method]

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
plot = plots.differences(lost, panels="dataset", label="change in accuracy (points)")
caption = "Accuracy with the test texts unseen, less that with them seen, and its 95% interval."
experiment.figure("loss", plot, caption)

# %%
mean_lost = lost.pooled("method")
experiment.finding(
    "Both papers train their vectors on the test texts too. What happens without them?",
    lost,
    found=(
        "Keeping the test texts out of training changes accuracy by "
        f"{mean_lost.listed('points on {dataset}')}, on average over the methods."
    ),
    data=datasets,
)

# %% [markdown]
# A model that reads the test texts also reads more text. The control reads just as much, so what
# remains of the gap is owed to the test texts themselves.
#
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
        found=(
            "Reading the test texts in place of the others changes accuracy by "
            f"{gains.listed('points for {method}')}."
        ),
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


# Each rival is a classifier, and the length of the longest run of words that it reads.
RIVALS = {"TF-IDF-uni": (TfidfSVM(), 1), "TF-IDF-bi": (TfidfSVM(), 2), "NBSVM-bi": (NBSVM(), 2)}
rivals = experiment.grid(run_rival, dataset=texts, method=RIVALS, protocol="unseen", seed=seeds[:1])
runs = Runs.concat([rivals, embedded])
unseen = runs.where(protocol="unseen")

# %% [markdown]
# The plot shows the CPU time to train a method and label every test text, once the texts are split
# into words. It depends on the processor and its load, so a gap of less than threefold may mean
# nothing.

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
    found=(
        f"Using vectors in place of weighted counts changes accuracy by {leads.span()} points, "
        "depending on the method and the dataset."
    ),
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
