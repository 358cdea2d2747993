# %% [markdown]
# # N-grams: how far can a cluster-driven model go?
#
# The models of *Cluster-Driven Model for Improved Word and Text Embedding* (Zhao et al., 2016) know
# nothing of word order, whose worth the paper puts at about two points. Its centric model (CCD)
# pulls each word towards a *centroid*, a vector that is learned for the word's text. An *n-gram* is
# a run of n words, and CCD needs no change to use one: treat `not␣good` as one more word.
#
# This notebook goes beyond the paper. It asks how accurate such vectors are, alone and **joined to
# the n-grams themselves**. Settings are compared only on the first dataset's training texts.

# %% tags=["parameters"]
dataset = "demo_imdb"  # paper: "imdb". A name, a path or a mapping
small_datasets = ["demo_rt"]  # paper: ["rt2k", "rts", "subj"]. They take the first one's choices
unlabelled = []  # ours: ["imdb_unlabelled"]
limit = 800  # ours: how many texts to draw from each dataset; 0 takes them all
min_count = 2  # ours: rarer n-grams get no vector
start = {"ngrams": 2, "vector_size": 16, "epochs": 10}  # ours: where the search starts
changes = [{"ngrams": 1}, {"vector_size": 32}, {"measure": "cosine"}]  # ours: each is tried alone
final = {"ngrams": 2, "vector_size": 32, "epochs": 10}  # ours: the long training
scales = [0.5, 1.0]  # ours: values to try for s, the vector's weight beside the n-grams
svm_cs = [0.5, 0.15]  # ours: values to try for the SVM's C
sparse_cs = [0.5, 2.0]  # ours: likewise, for the n-grams alone
companions = [{"ngrams": 1, "vector_size": 16, "measure": "cosine"}]  # ours: more models to join
validation_folds = 3  # ours
n_folds = 3  # paper: 10, for a small dataset that comes with no split
seeds = [0]  # ours
replay = False  # True reads finished runs from the published record, in place of training
output_dir = ""  # where tables and plots go; empty means runs/notebook/ngrams
jobs = -1  # how many runs go at once; -1 means one for each core

# %%
from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.model_selection import StratifiedKFold
from sklearn.preprocessing import normalize

from paravec import ClusterDriven, Corpus
from paravec.data import Dataset, load_dataset, tokenize_reviews
from paravec.evaluation.classification import classify, make_splits
from paravec.experiments import Experiment, encode, plots
from paravec.rivals.linear import JoinedSVM, join

experiment = Experiment("ngrams", globals())

# %%
labelled = experiment.datasets(dataset, *small_datasets, limit=limit)
extra = experiment.datasets(*unlabelled, limit=limit)
first = list(labelled)[0]

# %% [markdown]
# ## The vectors
#
# *Pooling* makes one vector for a text from a trained model. We try three kinds.
#
# - **average** is the mean of its n-grams' vectors $e_g$, as in the paper.
# - **centroid** is the centroid that was trained with them.
# - **weighted** is the sum $\sum_g w_g e_g / \lVert e_g \rVert$ over its distinct n-grams, scaled
#   to length 1. Rare n-grams weigh more: $w_g = \log \frac{1 + N}{N_g}$, where $N_g$ of the $N$
#   texts hold $g$.


# %%
def ngram_corpus(sets: list[Dataset], longest: int, least_count: int) -> Corpus:
    return encode(*sets, tokenizer=tokenize_reviews, ngrams=longest, min_count=least_count)


def pooled(corpus: Corpus, setting: dict, seed: int) -> dict[str, np.ndarray]:
    """Train CCD, and give every text its three vectors."""
    model = ClusterDriven(random_state=seed).set_params(**setting).fit(corpus)
    holds = (corpus.term_document_counts() > 0).astype(np.float32)  # texts × n-grams
    holders = holds.getnnz(axis=0)  # how many texts hold each n-gram
    weights = np.log((1 + len(corpus)) / holders)
    terms = normalize(model.word_vectors_.vectors)  # scales each row to length 1
    terms *= weights[:, None]
    weighted = normalize(holds @ terms)
    return {"average": model.document_vectors_, "centroid": model.centroids_, "weighted": weighted}


# %% [markdown]
# ## Choosing the settings
#
# Settings are compared by cross-validation. The training texts are cut into parts, called folds,
# and each is scored by a classifier that was fitted to the others.
#
# IMDB tests on other films than it trains on, so it does not help to remember a film. The same
# should be true in validation. Its files keep each film's reviews together, so we do not shuffle.


# %%
def one_split(data: Dataset) -> tuple[np.ndarray, np.ndarray]:
    """The training rows and the test rows. With no split of its own, a fifth is for testing."""
    return make_splits(data, n_folds=5)[0]


def validate(features: Any, labels: np.ndarray, classifier: Any = None) -> dict:
    """Cross-validate, with folds that each take consecutive texts from every class."""
    folds = list(StratifiedKFold(validation_folds).split(labels, labels))
    scores = classify(features, labels, folds, classifier=classifier)
    del scores["predictions"]  # nothing reads them, and they would double the record
    return scores | {"validation_accuracy": scores["accuracy"]}


# %% [markdown]
# The search is a set of short trainings, none of which reads a test text. The first has the
# settings in `start`. Each of the others changes one setting, or adds the unlabelled texts. We keep
# the pooling that does best over them all. Their scores are near the end of the notebook.


# %%
def search(setting: dict, dataset: list, seed: int) -> Iterator[dict]:
    data, *more = [load_dataset(name) for name in dataset]
    train, _ = one_split(data)
    corpus = ngram_corpus([data, *more], setting["ngrams"], min_count)
    unlabelled_rows = np.arange(len(data.texts), len(corpus))
    # Leave out the test texts, and then the n-grams that are too rare without them.
    corpus = corpus[np.concatenate([train, unlabelled_rows])].pruned(min_count)
    for pooling, vectors in pooled(corpus, setting, seed).items():
        yield {"pooling": pooling, **validate(vectors[: len(train)], data.labels[train])}


# %%
MORE = "with unlabelled texts"


def described(setting: dict) -> str:
    return ", ".join(f"{key} = {value}" for key, value in setting.items())


def texts_for(setting: str) -> dict:
    if setting == MORE:
        return {first: [labelled[first], *extra.values()]}
    return {first: [labelled[first]]}


settings = {"start": start}
for change in changes:
    settings[described(change)] = start | change  # a copy of start, with that change made
if extra:
    settings[MORE] = start

tried = experiment.grid(search, setting=settings, dataset=texts_for, seed=seeds)
pooling = tried.best("pooling", by="validation_accuracy")
experiment.say(f"Over all these settings, validation chooses **{pooling}** pooling.")

# %% [markdown]
# Long trainings are too costly to search, so we set `final` by hand, guided by the short ones. One
# such model serves all the datasets. As in the paper, it reads the test texts too, but no label.


# %%
def embedded(sets: dict[str, Dataset], setting: dict, pooling: str, seed: int) -> dict:
    """Train one model on all the texts, and give each labelled dataset its rows."""
    more = [load_dataset(name) for name in extra.values()]
    corpus = ngram_corpus([*sets.values(), *more], setting["ngrams"], min_count)
    vectors = pooled(corpus, setting, seed)[pooling]

    parts = {}
    row = 0
    for title, data in sets.items():
        parts[title] = vectors[row : row + len(data.texts)]
        row += len(data.texts)
    return parts


# %% [markdown]
# ## Joining them to the n-grams
#
# A vector blurs rare, telling phrases, and a classifier of n-grams knows only what the labelled
# texts taught it. So one linear classifier, an SVM, gets both, side by side in each text's row:
#
# $$x = \Bigl[\; \frac{r \circ b}{\lVert r \circ b \rVert},\;\; \frac{s}{\sqrt{d}}\, z \;\Bigr]$$
#
# - $b$ has a 1 for each word, pair and triple that the text holds, and is 0 elsewhere.
# - $r$ holds the n-grams' naive Bayes (NB) weights, which say how far each favours a class. They
#   use labels, so they are fitted inside each fold. $\circ$ multiplies entry by entry.
# - $z$ is the text's vector, with each of its $d$ entries scaled to mean 0 and variance 1.
# - $s$ sets how much the vector counts. At $s = 0$ the n-grams stand alone.
#
# Validation chooses $s$, and also the SVM's $C$, which is larger for a closer fit.


# %%
def joined_rows(data: Dataset, vectors: np.ndarray) -> Any:
    counts = ngram_corpus([data], longest=3, least_count=2).term_document_counts()
    return join(counts, vectors)


def try_joinings(data: Dataset, vectors: np.ndarray) -> list[dict]:
    """The validation accuracy of each scale and C, from the best to the worst."""
    choices = [(0.0, svm_c) for svm_c in sparse_cs]
    for scale in scales:
        for svm_c in svm_cs:
            choices.append((scale, svm_c))

    train, _ = one_split(data)
    rows = joined_rows(data, vectors)[train]
    trials = []
    for scale, svm_c in choices:
        svm = JoinedSVM(vector_size=vectors.shape[1], scale=scale, C=svm_c)
        score = validate(rows, data.labels[train], svm)["accuracy"]
        trials.append({"scale": scale, "svm_c": svm_c, "validation_accuracy": score})
    return sorted(trials, key=lambda trial: trial["validation_accuracy"], reverse=True)


def score_joined(data: Dataset, splits: list, vectors: np.ndarray, choice: dict) -> dict:
    svm = JoinedSVM(vector_size=vectors.shape[1], scale=choice["scale"], C=choice["svm_c"])
    return classify(joined_rows(data, vectors), data, splits, classifier=svm)


# %% [markdown]
# `run` trains the final model, and chooses $s$ and $C$ on the first dataset. On every dataset it
# then tests the n-grams alone, the vectors alone, and both together. If `companions` names more
# models, it also tests all their vectors joined to the n-grams.

# %%
SPARSE = "NB n-grams"
DENSE = "CCD on n-grams"
JOINED = "CCD + NB n-grams"
SEVERAL = f"{1 + len(companions)} CCDs + NB n-grams"


def run(pooling: str, seed: int) -> Iterator[dict]:
    sets = {title: load_dataset(name) for title, name in labelled.items()}
    vectors = embedded(sets, final, pooling, seed)
    others = [embedded(sets, setting, pooling, seed) for setting in companions]

    trials = try_joinings(sets[first], vectors[first])
    for trial in trials:
        yield {"part": "tuning", **trial}
    # The trials are sorted, so the first of each kind is its best.
    best_alone = [trial for trial in trials if trial["scale"] == 0][0]
    best_joined = [trial for trial in trials if trial["scale"] in scales][0]

    for title, data in sets.items():
        splits = [one_split(data)] if title == first else make_splits(data, n_folds=n_folds)
        results = {
            SPARSE: score_joined(data, splits, vectors[title], best_alone),
            DENSE: classify(vectors[title], data, splits),
            JOINED: score_joined(data, splits, vectors[title], best_joined),
        }
        if others:
            wide = np.hstack([parts[title] for parts in [vectors, *others]])
            results[SEVERAL] = score_joined(data, splits, wide, best_joined)
        for method, scores in results.items():
            yield {"part": "test", "dataset": title, "method": method, **scores}


# %%
runs = experiment.grid(run, pooling=pooling, seed=seeds)
tests = runs.where(part="test")

# %% [markdown]
# ## How accurate is it?
#
# Macro F1 scores each class by itself and averages those scores, so small classes count in full.

# %%
caption = f"Test accuracy and macro F1 (%). The final model is {described(final)}."
experiment.scores("accuracy", tests, ["dataset", "method"], caption)

# %%
plot = plots.dots(tests, "dataset", "method", floor=False)
experiment.figure("accuracy", plot, "Test accuracy, with its 95% interval.")

# %% [markdown]
# Each answer has a 95% interval over seeds and texts. "Printed" is the best of the paper's own
# three models in its Table 5. For scale, the best result on IMDB that we know of without a deep
# network is 93.68 (Thongtan and Phienthrakul, 2019, as corrected by Bingyu and Arefyev, 2022). It
# too joins n-gram vectors to NB-weighted n-grams.

# %%
table5 = experiment.printed("cluster_driven/table5")
papers_best = table5.loc[["PCD", "CCD", "CON."]].max()
accuracy = tests.where(method=JOINED).estimates("dataset", printed=papers_best)

gains = tests.difference("method", JOINED, minus=[DENSE, SPARSE], per="dataset")
over_vectors = gains.where(comparison=f"{JOINED} − {DENSE}")
over_ngrams = gains.where(comparison=f"{JOINED} − {SPARSE}")

notes = ["As in the paper, the vectors have read the test texts, without their labels."]
if experiment.judged:
    notes.append("Printed is the best of the paper's models, which use single words.")
if experiment.judged and extra:
    notes.append("Ours also read more unlabelled text.")

experiment.finding(
    "How accurate are cluster-driven vectors of phrases, joined to the phrases themselves?",
    accuracy,
    found=(
        f"Their accuracy (%) is {accuracy.listed('on {dataset}')}. Compared with the phrases "
        f"alone, that is a change of {over_ngrams.span()} points."
    ),
    note=" ".join(notes),
)

# %%
experiment.finding(
    "Are the vectors and the n-grams more accurate together than either is alone?",
    gains,
    found=(
        f"Joining them changes accuracy by {over_vectors.span()} points compared with the vectors "
        f"alone, and by {over_ngrams.span()} compared with the n-grams alone."
    ),
)

# %%
if companions:
    gains = tests.difference("method", SEVERAL, minus=JOINED, per="dataset")
    experiment.finding(
        "Does it help to join the vectors of several cluster-driven models, in place of one?",
        gains,
        found=f"Adding the others changes accuracy by {gains.listed('points on {dataset}')}.",
    )

# %% [markdown]
# ## The validation scores
#
# These are the search's short trainings. `ngrams` is the length of the longest n-gram, `negative`
# is how many random n-grams are pushed away for each real one, and `measure` is how the distance
# between two vectors is taken.

# %%
caption = f"Validation accuracy and macro F1 (%). The start is {described(start)}."
experiment.scores("search", tried, "setting", caption, columns="pooling")

# %%
chosen = tried.where(pooling=pooling)
steps = chosen.difference("setting", list(settings), minus="start")

experiment.finding(
    "How much does one change of setting matter to CCD on n-grams?",
    steps,
    found=f"Changing one setting at a time moves validation accuracy by {steps.span()} points.",
    data=[first, *extra],
    note=f"The start is {described(start)}.",
)

# %%
tuning = runs.where(part="tuning").frame
means = tuning.groupby(["scale", "svm_c"])["validation_accuracy"].mean()
table = means.rename_axis(["scale", "C"]).to_frame("accuracy")
caption = "Validation accuracy (%) at each scale s and C, over all seeds. Each chose its own best."
experiment.table("joining", table, caption, digits=2)

# %% [markdown]
# ## What to try next
#
# - Give `final` more dimensions and epochs, or some `companions`, as the `paper` profile does.
# - These vectors have read the test texts. [Unseen texts](unseen_texts.ipynb) measures what that
#   is worth to models of single words.
# - [Your data](../your_data.ipynb) tries the joined classifier on a file of your own.

# %%
experiment.finish()
