# %% [markdown]
# # Behind Table 6: what SPPMI discards, and the authors' scripts
#
# *Cluster-Driven Model for Improved Word and Text Embedding* (Zhao et al., 2016), section 3.2.
#
# [Table 6](table6_count_based.ipynb) makes text vectors from the pointwise mutual information (PMI)
# of each word and text: the log of how many times commoner the word is in this text than in all of
# them. Its method, SPPMI, subtracts a constant from those values, and then sets the negative ones
# to zero. The paper argues that this loses little, since **negative PMI is rare**. This notebook
# counts how rare.
#
# It also measures what three departures in the authors' public scripts are worth. We cannot know
# that the printed numbers came from those scripts.

# %% tags=["parameters"]
dataset = "demo_imdb"  # paper: "imdb", the large dataset. A name, a path or a mapping
limit = 800  # ours: how many of its texts to draw; 0 takes them all
small_dataset = "demo_rt"  # paper: "rt2k"; "" leaves it out
small_limit = 1000  # ours
n_folds = 3  # paper: 10, for a dataset that comes with no split
vector_size = 32  # authors' code: 100
epochs = 10  # authors' code: 20
min_count = 1  # authors' code: 1, for all but SPPMI
seeds = [0]  # ours
replay = False  # True reads finished runs from the published record, in place of training
output_dir = ""  # where tables and plots go; empty means runs/notebook/table6_checks
jobs = -1  # how many runs go at once; -1 means one for each core

# %%
from collections.abc import Iterator

import matplotlib.pyplot as plt
import numpy as np
from scipy.sparse import csr_matrix
from sklearn.base import BaseEstimator, clone
from sklearn.linear_model import LogisticRegression

from paravec import SPPMI, ClusterDriven, ParagraphVector
from paravec.data import Dataset, load_dataset, tokenize_reviews
from paravec.evaluation.classification import classify, make_splits
from paravec.experiments import Experiment, claims, encode
from paravec.models.count_based import LSA, pmi, word_shares

experiment = Experiment("table6_checks", globals())

# %% [markdown]
# SPPMI has two settings, which the authors tuned to each dataset. It subtracts the log of `shift`
# from every PMI, and keeps the words that occur at least `min_count` times.

# %%
large = experiment.datasets(dataset, limit=limit)
small = experiment.datasets(small_dataset, limit=small_limit)

AUTHORS = {"imdb": {"shift": 2.0, "min_count": 100}, "rt2k": {"shift": 0.3, "min_count": 10}}
sppmi_settings = {}
for title, data in (large | small).items():
    sppmi_settings[title] = experiment.settings(data, AUTHORS, shift=None, min_count=None)

# %% [markdown]
# ## What the positive part throws away
#
# A PMI is negative when a word is rarer in a text than in the whole corpus. We take the PMI of each
# word that SPPMI keeps, in each text that holds it, and draw their histogram.
#
# SPPMI cuts at the log of `shift`, and not at zero. So with a shift above 1, as on IMDB, it also
# drops some positive values. With a shift below 1, as on RT-2k, it keeps some negative ones.

# %%
EDGES = np.arange(-16, 41) / 4  # the edges of the bins: −4 to 10, in steps of a quarter


def count_pairs(dataset: dict, min_count: int) -> dict:
    corpus = encode(load_dataset(dataset), tokenizer=tokenize_reviews, min_count=min_count)
    counts = corpus.term_document_counts()
    values = pmi(counts, word_shares(counts)).data  # one for each pair that occurs
    shares = 100 * np.histogram(values, EDGES)[0] / len(values)
    return {"negative": 100 * np.mean(values < 0), "shares": shares}


def min_count_for(dataset: str) -> int:
    return sppmi_settings[dataset]["min_count"]


pairs = experiment.grid(count_pairs, dataset=large | small, min_count=min_count_for).frame

# %%
figure = plt.figure(figsize=(4.5 * len(pairs), 2.8))
for number, row in enumerate(pairs.itertuples(), start=1):
    panel = figure.add_subplot(1, len(pairs), number)
    panel.stairs(row.shares, EDGES, fill=True)
    shift = sppmi_settings[row.dataset]["shift"]
    panel.axvline(np.log(shift), color="black", linestyle="--")
    panel.set_title(f"{row.dataset}: {row.negative:.1f}% negative")
    panel.set_xlabel("PMI of a word and a text")
    panel.set_ylabel("share of pairs (%)")

caption = "PMI of the pairs that occur. SPPMI drops those left of the dashes."
experiment.figure("pmi", figure, caption)

# %% [markdown]
# The paper gives no number for "rare". It draws a contrast with the PMI of a word and the words
# near it, where it says that dropping the negative values does lose information. So we count those
# too, in the same texts, and ask which matrix has the smaller share of negative values.

# %%
WINDOW = 5  # words on each side, as in the authors' code


def count_neighbours(dataset: dict, min_count: int) -> dict:
    corpus = encode(load_dataset(dataset), tokenizer=tokenize_reviews, min_count=min_count)
    text_of = np.repeat(np.arange(len(corpus)), np.diff(corpus.offsets))  # for each token
    shape = (len(corpus.words), len(corpus.words))

    counts = csr_matrix(shape)
    for distance in range(1, WINDOW + 1):
        in_one_text = text_of[:-distance] == text_of[distance:]
        left = corpus.tokens[:-distance][in_one_text]
        right = corpus.tokens[distance:][in_one_text]
        counts += csr_matrix((np.ones(len(left)), (left, right)), shape)  # repeats are summed
    counts += counts.T  # each word of a pair is the other's neighbour

    values = pmi(counts, word_shares(counts)).data
    return {"negative": 100 * np.mean(values < 0)}


neighbours = experiment.grid(count_neighbours, dataset=large | small, min_count=min_count_for).frame

negative = pairs.set_index("dataset")["negative"].to_frame("word and text")
negative["word and neighbour"] = neighbours.set_index("dataset")["negative"]
experiment.table(
    "negative", negative, "The share (%) of the pairs that occur whose PMI is negative."
)

# %%
checks = {}
phrases = []
for title, (with_texts, with_words) in negative.iterrows():
    shares = f"{with_texts:.0f}% against {with_words:.0f}%"
    checks[title] = claims.holds(with_texts < with_words, shares, "a smaller share")
    phrases.append(f"{shares} on {title}")

experiment.claim(
    "Negative PMI is rarer between a word and a text than between a word and its neighbours",
    "§3.2",
    checks,
    found=f"Of the pairs that occur, the share with negative PMI is {', and '.join(phrases)}.",
    note='The paper says "rare", and gives no number. The comparison with neighbours is ours.',
    diagnosis="The cause is unknown.",
)

# %% [markdown]
# ## The authors' script for SPPMI on the small dataset
#
# In ten-fold cross-validation, each tenth of the texts (a fold) is tested by a classifier that was
# fitted to the rest. The authors' script `svd/lr_rt2k.sh` differs from ours in two ways.
#
# - **Its folds leak.** For eight of the ten folds, it keeps the wrong negative reviews out of
#   training: the first fold's, and not the tested fold's. So it trains on half of its test texts.
#   Folds with no such overlap are *disjoint*.
# - **Its classifier is not tuned.** It has no intercept, the vectors are not rescaled, and $C$,
#   which sets how closely it fits its training texts, is left at 1.
#
# We try both on each of Table 6's methods. SPPMI and LSA weight word counts and factorise them;
# PV-DBOW and CCD are embeddings, which learn by gradient descent.


# %%
def with_leak(folds: list, labels: np.ndarray) -> list:
    """The script's folds. Each is a pair: the rows to train on, and the rows to test on."""
    negatives = np.flatnonzero(labels == min(labels))  # the rows of the negative reviews
    _, first_test = folds[0]
    always_held_out = np.intersect1d(first_test, negatives)

    leaky = list(folds)
    for number in range(1, len(folds) - 1):  # the first fold and the last are sound
        train, test = folds[number]
        kept = np.setdiff1d(train, always_held_out)
        leaked = np.intersect1d(test, negatives)
        leaky[number] = (np.union1d(kept, leaked), test)
    return leaky


def text_vectors(data: Dataset, method: BaseEstimator, seed: int) -> np.ndarray:
    corpus = encode(data, tokenizer=tokenize_reviews, min_count=1)
    if isinstance(method, SPPMI | LSA):
        vectors = clone(method).fit(corpus).document_vectors_
        # paravec scales the SVD's vectors up by this much, and the script does not.
        return vectors.astype(float) / np.sqrt(len(data.texts))
    model = clone(method).set_params(random_state=seed).fit(corpus)
    return model.document_vectors_.astype(float)


# %%
def try_protocols(dataset: dict, method: BaseEstimator, seed: int) -> Iterator[dict]:
    data = load_dataset(dataset)
    disjoint = make_splits(data, n_folds=n_folds)
    protocols = {"disjoint": disjoint, "leaky": with_leak(disjoint, data.labels)}

    # `classify` refuses to test a row that it trained on. So we stack two copies of every text,
    # train on rows of the first copy, and test on rows of the second.
    once = text_vectors(data, method, seed)
    vectors = np.vstack([once, once])
    labels = np.concatenate([data.labels, data.labels])

    untuned = LogisticRegression(fit_intercept=False, solver="newton-cg", tol=1e-6)
    classifiers = {"ours": None, "the script's": untuned}  # with None, classify tunes its own
    for name, classifier in classifiers.items():
        for kind, folds in protocols.items():
            splits = [(train, test + len(once)) for train, test in folds]
            scores = classify(vectors, labels, splits, classifier=classifier)
            yield {"classifier": name, "folds": kind, **scores}


# %%
shared = {"vector_size": vector_size, "min_count": min_count}
embeddings = {
    "PV-DBOW": ParagraphVector(epochs=epochs, **shared),
    "CCD": ClusterDriven(epochs=epochs, **shared),
}


def methods_for(dataset: str) -> dict:
    sppmi = SPPMI(vector_size=vector_size, **sppmi_settings[dataset])
    return {"SPPMI": sppmi, "LSA": LSA(**shared)} | embeddings


def seeds_for(method: str) -> list[int]:
    """Counting gives the same result every time, so it needs one seed."""
    return seeds if method in embeddings else seeds[:1]


# %%
if small:
    runs = experiment.grid(try_protocols, dataset=small, method=methods_for, seed=seeds_for)
    leaks = runs.difference("folds", "leaky", minus="disjoint", per=["method", "classifier"])

    table = runs.table(["method", "classifier"], "folds")
    table["worth of the leak"] = [row.estimate for row in leaks]  # in the table's own order
    caption = "Accuracy (%) on the small dataset, by classifier and kind of fold."
    experiment.table("leaky_folds", table, caption)

    as_scripted = leaks.where(method="SPPMI", classifier="the script's")
    experiment.finding(
        "What is the leak in the folds of the authors' SPPMI script worth?",
        as_scripted,
        found=(
            "Letting test texts into training, as that script does, changes SPPMI's accuracy by "
            f"{as_scripted.span()} points."
        ),
        data=small,
    )

# %% [markdown]
# ## Their script for CCD with extra text
#
# `word2vec/rt2k.sh` has no folds at all. It fits the classifier to the large dataset's training
# set, labels included, and tests it on the whole of the small one. The table sets that beside
# cross-validation on the small dataset, with the same vectors.


# %%
def try_transfer(dataset: dict, source: dict, seed: int) -> Iterator[dict]:
    data = load_dataset(dataset)
    other = load_dataset(source)
    model = clone(embeddings["CCD"]).set_params(random_state=seed)
    model.fit(encode(data, other, tokenizer=tokenize_reviews, min_count=1))
    vectors = model.document_vectors_  # the small dataset's rows come first, and then the other's
    size = len(data.texts)
    yield {"classifier": "cross-validated", **classify(vectors[:size], data, n_folds=n_folds)}

    if other.labels is not None and set(other.labels) == set(data.labels):
        labels = np.concatenate([data.labels, other.labels])
        train, _ = make_splits(other, n_folds=n_folds)[0]
        split = (train + size, np.arange(size))
        yield {"classifier": "from the large dataset", **classify(vectors, labels, [split])}


if small:
    runs = experiment.grid(try_transfer, dataset=small, source=large, seed=seeds[:1])
    caption = (
        "CCD with the large dataset's texts, on one seed: accuracy, and macro F1, which weighs "
        "every label equally (%)."
    )
    experiment.scores("classifier_source", runs, ["dataset", "classifier"], caption)

# %% [markdown]
# ## What to try next
#
# - Give `dataset` a file of much longer or much shorter texts. Is negative PMI still rare?

# %%
experiment.finish()
