# %% [markdown]
# # Table 6: counting against embedding
#
# *Cluster-Driven Model for Improved Word and Text Embedding* (Zhao, Liu, Li and Du, 2016),
# sections 3.2 and 5.5.
#
# Four methods see nothing but how often each word occurs in each text. Two of them, PV-DBOW and
# CCD, learn from those counts by gradient descent. The other two, LSA and the paper's SPPMI, weight
# the counts and take an SVD. Is the gradient descent needed? The paper reports that
#
# - on a large dataset, SPPMI is **as accurate** as the embedding models, and far ahead of LSA;
# - on a small one it is **better** than they are, until they are given extra, unlabelled text.

# %% tags=["parameters"]
dataset = "demo_imdb"  # paper: "imdb", the large dataset. The path of your own texts also works
limit = 800  # ours: how many of its texts to draw; 0 takes them all
small_dataset = "demo_rt"  # paper: "rt2k"
small_limit = 1000  # ours
n_folds = 3  # paper: 10, for a dataset that comes with no split
vector_size = 32  # authors' code: 100
epochs = 10  # authors' code: 20
min_count = 1  # authors' code: 1, for all but SPPMI
sppmi_min_count = 1  # authors' code: 100 for IMDB
shift = 2.0  # authors' code: SPPMI's k for IMDB
small_sppmi_min_count = 1  # authors' code: 10 for RT-2k
small_shift = 0.3  # authors' code: SPPMI's k for RT-2k
other_shifts = [1.0, 5.0]  # ours: also tried on the small dataset
other_epochs = [5]  # ours: likewise
other_min_counts = []  # ours: likewise
seeds = [0]  # ours
output_dir = ""  # where tables and plots go; empty means runs/notebook/table6_count_based
jobs = -1  # how many runs go at once; -1 means one for each core

# %%
from collections.abc import Callable

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone
from sklearn.linear_model import LogisticRegression

from paravec import SPPMI, ClusterDriven, Corpus, ParagraphVector
from paravec.data import load_dataset, tokenize_reviews
from paravec.evaluation.classification import classify
from paravec.experiments import Experiment, claims, encode, printed, sweep
from paravec.experiments.gaps import explain_gaps
from paravec.experiments.text_runs import Task, make_tasks, score_rows, score_tasks, transfer
from paravec.models.sppmi import LSA, pmi, word_shares

experiment = Experiment("table6_count_based", globals())
large = load_dataset(dataset, limit=limit)
small = load_dataset(small_dataset, limit=small_limit)
experiment.uses(large, small)

# %% [markdown]
# ## The method
#
# CCD gives each text $t$ a centroid, pulls the vectors of the text's words towards it, and pushes
# $k$ random words away for each one. If every pair of a word and a text could be fitted on its own,
# the best dot product would be their pointwise mutual information, shifted (eq. 12):
#
# $$e_w \cdot c_t = \mathrm{PMI}(w, t) - \log k, \qquad
#   \mathrm{PMI}(w, t) = \log \frac{\mathrm{count}(w, t)}{|t| \, P(w)}$$
#
# So why not write that matrix down, and factorise it directly? Most of its entries are $\log 0$, so
# the paper keeps the positive part (eq. 13):
#
# $$M_{tw} = \max\bigl(\mathrm{PMI}(w, t) - \log k,\; 0\bigr) \approx U S V^\top$$
#
# | Method | A text's vector |
# |---|---|
# | SPPMI | its row of $U$ |
# | LSA | the same, when $M$ holds tf-idf weights in rows of length 1 |
# | PV-DBOW | a vector trained to predict its words: in effect, CCD's centroid |
# | CCD | the average of its words' vectors |
#
# ## The protocol
#
# As in the paper, vectors are learned from all the texts, test texts included, and never see a
# label. Logistic regression is then fitted to the standardised vectors of the training texts, with
# its regularisation chosen on a tenth of them. IMDB has its own test set, and RT-2k its own ten
# folds. In the third column the large dataset, less its labels, joins the small one's texts.
#
# No other setting is tuned here. The authors' code has none for SPPMI in the third column, which
# takes the large dataset's, since most of its text comes from there.

# %%
LARGE, SMALL, BOTH = large.title, small.title, f"{small.title} + unlabelled"
TRANSFER = f"{SMALL}, classifier from {LARGE}"

corpora = {
    LARGE: encode(large, tokenizer=tokenize_reviews, min_count=1),
    SMALL: encode(small, tokenizer=tokenize_reviews, min_count=1),
    BOTH: encode(large, small, tokenizer=tokenize_reviews, min_count=1),
}
joined = make_tasks({LARGE: large, BOTH: small}, n_folds=n_folds)
tasks = {
    LARGE: {LARGE: joined[LARGE]},
    SMALL: make_tasks({SMALL: small}, n_folds=n_folds),
    BOTH: {BOTH: joined[BOTH]},
}
if set(large.labels) == set(small.labels):  # for a check further down
    tasks[BOTH][TRANSFER] = transfer(joined[LARGE], joined[BOTH])


def make_model(method: str, corpus: str, seed: int = 0, **changes: float) -> BaseEstimator:
    shared = {"vector_size": vector_size, "min_count": min_count}
    k, least = (small_shift, small_sppmi_min_count) if corpus == SMALL else (shift, sppmi_min_count)
    models = {
        "SPPMI": SPPMI(vector_size=vector_size, shift=k, min_count=least),
        "LSA": LSA(**shared),
        "PV-DBOW": ParagraphVector(architecture="dbow", epochs=epochs, random_state=seed, **shared),
        "CCD": ClusterDriven(cluster="centric", epochs=epochs, random_state=seed, **shared),
    }
    return models[method].set_params(**changes)


def measure(settings: list[dict], stage: str) -> pd.DataFrame:
    """Train each model on its corpus, and score it on that corpus's tasks."""
    grid = [
        {"model": make_model(**s), "corpus": corpora[s["corpus"]], "tasks": tasks[s["corpus"]]}
        for s in settings
    ]
    return experiment.runs(score_rows(settings, sweep(score_tasks, grid, jobs=jobs)), stage)


corpora

# %% [markdown]
# ## The table

# %%
METHODS = ["SPPMI", "LSA", "PV-DBOW", "CCD"]
EMBEDDINGS = ["PV-DBOW", "CCD"]  # an SVD draws nothing at random, so only these need seeds

runs = measure(
    [
        {"method": method, "corpus": corpus, "seed": seed}
        for method in METHODS
        for corpus in corpora
        for seed in (seeds if method in EMBEDDINGS else seeds[:1])
    ],
    "table",
)
right = runs.groupby(["method", "task"])["correct"].agg(list)  # seeds × test texts
cells = runs[runs["task"] != TRANSFER]

# The printed table, under the names of the datasets in use.
paper = printed("cluster_driven/table6").set_axis([LARGE, SMALL, BOTH], axis="columns")
table = experiment.compare(cells, "method", "accuracy", columns="task", printed=paper)
experiment.table("table6", table, "Accuracy (%). For the embeddings, mean ± s.d. over seeds.")

# %%
fig, axes = plt.subplots(1, 3, figsize=(9, 2.8), sharex=True, sharey=True)
for ax, column in zip(axes, corpora, strict=True):
    for row, method in enumerate(METHODS):
        score = claims.accuracy(right[method, column])
        ax.plot([score.low, score.high], [row, row], color=f"C{int(method in EMBEDDINGS)}")
        ax.plot(score.value, row, "o", color=f"C{int(method in EMBEDDINGS)}")
    if experiment.judged:
        ax.plot(paper.loc[METHODS, column], range(4), "D", color="black", fillstyle="none")
    ax.set(title=column, xlabel="accuracy (%)", ylim=(3.5, -0.5))
    ax.set_yticks(range(4), METHODS)
caption = "Count-based (blue) and embedding (orange) methods, with 95% intervals."
experiment.figure(
    "accuracy", fig, caption + " Diamonds are the printed values." * experiment.judged
)

# %% [markdown]
# ## What the positive part throws away
#
# Section 3.2 argues that little is lost by clipping: a word that occurs in a text at all is seldom
# rarer there than in the corpus, so negative PMI is rare. The paper gives no number. We take "rare"
# to mean under a tenth of the pairs that occur, in the vocabulary that SPPMI uses.

# %%
fig, axes = plt.subplots(1, 2, figsize=(9, 2.8), sharex=True, sharey=True)
negative = {}
for ax, name in zip(axes, (LARGE, SMALL), strict=True):
    model = make_model("SPPMI", name)
    counts = corpora[name].pruned(model.min_count).term_document_counts()
    values = pmi(counts, word_shares(counts)).data
    negative[name] = 100 * np.mean(values < 0)
    heights, edges = np.histogram(values, bins=np.arange(-4, 10.1, 0.25))
    ax.stairs(100 * heights / len(values), edges, fill=True)
    ax.axvline(np.log(model.shift), color="black", linestyle="--")
    ax.set(title=f"{name}: {negative[name]:.1f}% negative", xlabel="PMI of a word and a text")
axes[0].set_ylabel("share of pairs (%)")
experiment.figure(
    "pmi", fig, "PMI of the pairs that occur. SPPMI drops those left of the dashed line, log k."
)

# %% [markdown]
# ## Where the numbers differ
#
# ### The authors' script for RT-2k
#
# The authors' public script for SPPMI on RT-2k (`svd/lr_rt2k.sh`) departs from our protocol twice.
#
# - **Its folds leak.** It cuts them by line number, and in eight of the ten it holds out the first
#   fold's negative reviews, whichever fold is tested. So the negative half of the test set is also
#   trained on.
# - **Its classifier is not tuned.** It has no intercept, $C = 1$, and the vectors as they come.
#
# We cannot know that the printed numbers came from this script, but we can measure what each
# departure is worth, to every method.


# %%
def score_protocols(model: BaseEstimator, corpus: Corpus, task: Task) -> dict:
    """Score one set of vectors with sound and with leaky folds, under both classifiers."""
    n = len(task.labels)
    first_class = np.flatnonzero(task.labels == min(task.labels))
    leaky = list(task.splits)
    for fold, (train, test) in list(enumerate(leaky))[1:-1]:
        kept = np.setdiff1d(train, np.intersect1d(leaky[0][1], first_class))
        leaky[fold] = np.union1d(kept, np.intersect1d(test, first_class)), test

    vectors = clone(model).fit(corpus).document_vectors_.astype(float)
    if isinstance(model, SPPMI | LSA):
        vectors /= np.sqrt(n)  # back to U itself
    # `classify` refuses overlapping folds, so each text enters twice: to train on, and to test.
    vectors, labels = np.tile(vectors, (2, 1)), np.tile(task.labels, 2)
    untuned = LogisticRegression(fit_intercept=False, solver="newton-cg", tol=1e-6)
    scores = [
        {"classifier": name, "folds": kind}
        | classify(vectors, labels, [(a, b + n) for a, b in folds], classifier=classifier)
        for name, classifier in {"ours": None, "the script's": untuned}.items()
        for kind, folds in {"disjoint": task.splits, "leaky": leaky}.items()
    ]
    return {"scores": scores}


settings = [{"method": method, "corpus": SMALL, "seed": seeds[0]} for method in METHODS]
grid = [{"model": make_model(**setting)} for setting in settings]
results = sweep(score_protocols, grid, jobs=jobs, corpus=corpora[SMALL], task=tasks[SMALL][SMALL])
protocols = experiment.runs(score_rows(settings, results), "protocols")

worth = protocols.pivot_table("accuracy", ["method", "classifier"], "folds", sort=False)
hits = protocols.groupby(["method", "classifier", "folds"])["correct"].agg(list)
worth["worth of the leak"] = [
    str(claims.difference(hits[*row, "leaky"], hits[*row, "disjoint"])) for row in worth.index
]
experiment.table(
    "leaky_folds",
    worth,
    f"Accuracy (%) on {SMALL} by classifier and kind of fold, first seed, with 95% intervals.",
)

# %% [markdown]
# Their script for CCD on RT-2k with extra text (`word2vec/rt2k.sh`) has no folds at all. It fits
# the classifier to IMDB's training set, labels included, and tests it on the whole of RT-2k.

# %%
if TRANSFER in tasks[BOTH]:
    sources = {BOTH: "cross-validation", TRANSFER: f"trained on {LARGE}"}
    third = runs[runs["corpus"] == BOTH].replace({"task": sources})
    experiment.table(
        "classifier_source",
        third.pivot_table("accuracy", "method", "task", sort=False),
        f"Accuracy (%) on {BOTH}, by the classifier's training set.",
    )

# %% [markdown]
# ### Settings
#
# Each row below changes one setting, on the first seed. They show how far a cell can move, and none
# of them replaces a cell of the table, since that would be choosing on test scores.

# %%
changes = [
    *(("SPPMI", SMALL, "shift", k) for k in other_shifts),
    *(("LSA", corpus, "vector_size", vector_size // 2) for corpus in (LARGE, SMALL)),
    *((method, SMALL, "epochs", number) for method in EMBEDDINGS for number in other_epochs),
    *((method, SMALL, "min_count", n) for method in EMBEDDINGS for n in other_min_counts),
]
varied = measure(
    [{"method": m, "corpus": c, "seed": seeds[0], key: value} for m, c, key, value in changes],
    "settings",
)
first_seed = cells[cells["seed"] == seeds[0]].set_index(["method", "task"])["accuracy"]
varied = varied.assign(
    setting=[f"{key} = {value:g}" for _, _, key, value in changes],
    change=varied["accuracy"] - [first_seed[m, c] for m, c, _, _ in changes],
)
experiment.table(
    "settings",
    varied.set_index(["method", "corpus", "setting"])[["accuracy", "change"]],
    "Accuracy (%) with one setting changed, and the change from the table's run on the same seed.",
)

# %% [markdown]
# ### What was found
#
# Each cell that is over a point from its printed value is listed below, with the checks that would
# close the gap. Such a check shows that a setting is enough to explain it, not that it was the
# cause. Two things make gaps likely. The paper quotes its LSA row from Maas et al. (2011), who had
# their own settings. And it gives no number of epochs, which matters most on a small corpus.

# %%
scripted = protocols[(protocols["classifier"] != "ours") & (protocols["folds"] == "disjoint")]
checks = pd.concat(
    [
        varied.assign(check=varied["setting"]),
        scripted.assign(task=SMALL, check="the script's classifier"),
    ]
)
if experiment.judged:
    experiment.say(explain_gaps(right, paper, checks))

# %% [markdown]
# ## The verdicts
#
# A printed accuracy is reproduced if ours is within one point. A gain needs its 95% interval, over
# seeds and test texts, to exclude zero, and "no worse" needs the interval to lie above −1.


# %%
def compare(rule: Callable, a: tuple[str, str], b: tuple[str, str]) -> claims.Check:
    """Judge the difference of two cells, each a method and a column, beside the printed one."""
    return rule(claims.difference(right[a], right[b]), printed=paper.loc[a] - paper.loc[b])


for name, methods in {"SPPMI reaches": ["SPPMI"], "PV-DBOW and CCD reach": EMBEDDINGS}.items():
    experiment.claim(
        f"{name} the printed accuracies from term-document counts alone",
        "Table 6",
        {
            f"{method}, {column}": claims.matches(
                claims.accuracy(right[method, column]), paper.loc[method, column]
            )
            for method in methods
            for column in corpora
        },
    )
experiment.claim(
    "SPPMI weighting gives far better text vectors than LSA",
    "§3, Table 6",
    {column: compare(claims.gain, ("SPPMI", column), ("LSA", column)) for column in (LARGE, SMALL)},
    note="The paper quotes LSA from Maas et al. (2011); ours has SPPMI's size and classifier.",
)
experiment.claim(
    "Count-based text vectors are not inferior to embedding models",
    "§1, §5.5, Conclusion",
    {
        f"SPPMI − {method}, {column}": compare(claims.no_worse, ("SPPMI", column), (method, column))
        for method in EMBEDDINGS
        for column in (LARGE, BOTH)
    },
    note="RT-2k has 2,000 texts, too few to confirm so narrow a margin unless SPPMI is ahead.",
)
experiment.claim(
    "On a small dataset SPPMI beats the embedding models",
    "§1, §5.5",
    {f"SPPMI − {m}": compare(claims.gain, ("SPPMI", SMALL), (m, SMALL)) for m in EMBEDDINGS},
    data=small,
)
experiment.claim(
    "Unlabelled text lifts the embedding models on a small dataset",
    "§5.5",
    {method: compare(claims.gain, (method, BOTH), (method, SMALL)) for method in EMBEDDINGS},
)
experiment.claim(
    "Negative PMI is rare among the words that occur in a text",
    "§3.2",
    {
        name: claims.holds(bool(share < 10), f"{share:.2f}%", "under 10% of the pairs")
        for name, share in negative.items()
    },
    note="The paper gives no number. The bound is ours, so a share close to it settles little.",
)

# %% [markdown]
# ## What to try next
#
# - Raise `vector_size`. The SVD of a small corpus soon runs out of signal; do the embeddings?
# - Set `small_limit` to a few hundred, and see which method is the last to fail.
# - Give `dataset` the path of your own labelled texts. Lower `sppmi_min_count` if they are few.
# - [Table 5](table5_sentiment.ipynb) sets these vectors against classifiers that use the counts
#   directly, and [Table 1](table1_distance_measures.ipynb) tests eq. 12 itself.

# %%
experiment.finish()
