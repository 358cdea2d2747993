# %% [markdown]
# # N-grams: how far can a cluster-driven model go?
#
# The second paper's best row, CON., knows nothing of word order, and the paper puts the worth of
# that order at about two points. CCD needs no change to use it: treat `not␣good` as one more word,
# and pull it towards its text's centroid with the rest.
#
# This notebook goes beyond the paper. Its goals were set before any run:
#
# - on IMDB, **at least 93.0**, on the way to **93.68**, the best result of a shallow model that we
#   know (Thongtan and Phienthrakul, 2019, as corrected by Bingyu and Arefyev, 2022);
# - on RT-2k, RT-s and Subj, more than **the paper's best own row**.
#
# Everything is chosen inside IMDB's training set. Test labels are read once for each reported row.

# %% tags=["parameters"]
dataset = "demo_imdb"  # paper: "imdb". All choices are made on its training texts
small_datasets = ["demo_rt"]  # paper: ["rt2k", "rts", "subj"]. They take the same choices
unlabelled = []  # paper: not used for IMDB. Ours: ["imdb_unlabelled"]
limit = 800  # ours: how many texts to draw from each dataset; 0 takes them all
min_count = 2  # ours: rarer n-grams get no vector
start = {"ngrams": 2, "vector_size": 16, "epochs": 10}  # ours: where the search starts
changes = [{"ngrams": 1}, {"vector_size": 32}, {"measure": "cosine"}]  # ours: each is tried alone
final = {"ngrams": 2, "vector_size": 32, "epochs": 10}  # ours: the long training
scales = [0.5, 1.0]  # ours: lengths to try for the vector, beside NB-weighted n-grams of length 1
svm_cs = [0.5, 0.15]  # ours: the SVM's C. The scales are tried at the first
sparse_cs = [0.5, 2.0]  # ours: its C for the n-grams alone
companions = [{"ngrams": 1, "vector_size": 16, "measure": "cosine"}]  # ours: more to join to it
validation_folds = 3  # ours
n_folds = 3  # paper: 10, for a dataset that comes with no split
output_dir = ""  # where tables and plots go; empty means runs/notebook/ngrams
jobs = -1  # how many runs go at once; -1 means one for each core

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from paravec import ClusterDriven, Corpus
from paravec.data import Dataset, load_dataset, tokenize_reviews
from paravec.evaluation.classification import Split, classify, make_splits
from paravec.experiments import Experiment, claims, encode, printed, sweep
from paravec.experiments.halves import block_folds, halves
from paravec.experiments.ngram_runs import embed
from paravec.experiments.text_runs import score_baseline
from paravec.models.baselines import NBSVM, JoinedSVM, join

experiment = Experiment("ngrams", globals())
large = load_dataset(dataset, limit=limit)
small = [load_dataset(name, limit=limit) for name in small_datasets]
extra = [load_dataset(name, limit=limit) for name in unlabelled]
experiment.uses(large, *small, *extra)
large, train, _ = halves(large)

# %% [markdown]
# ## The method
#
# One training of CCD gives a text three vectors.
#
# | Pooling | The text's vector |
# |---|---|
# | average | The mean of its n-grams' vectors $e_g$: the paper's VecAvg |
# | centroid | The centroid that was trained with them |
# | weighted | $\sum_g w_g e_g / \lVert e_g \rVert$ over its distinct n-grams, cut to length 1 |
#
# The weight $w_g = \log \frac{1 + N}{N_g}$, where $N_g$ of the $N$ texts hold $g$, uses no label.
#
# ## Validation
#
# A score here is cross-validated over the whole training set, since a single tenth of it would be
# too noisy to choose by. IMDB's test reviews are of other films than its training reviews, so
# remembering a film does not pay. Its files keep a film's reviews together, and so each fold takes
# an unbroken run of each class, not a random draw.

# %%
folds = block_folds(train.labels, validation_folds)


def train_vectors(settings: list[dict], *sets: Dataset) -> list[dict]:
    """Train on all of `sets`, and keep the vectors of the labelled ones, which come first."""
    grid = []
    for setting in settings:
        model = ClusterDriven(**{key: setting[key] for key in setting if key != "ngrams"})
        n = setting["ngrams"]
        corpus = encode(*sets, tokenizer=tokenize_reviews, ngrams=n, min_count=min_count)
        grid.append({"model": model, "corpus": corpus})
    labelled = sum(len(data.texts) for data in sets if data not in extra)
    return sweep(embed, grid, jobs=jobs, n_texts=labelled)


def described(setting: dict) -> str:
    return ", ".join(f"{key} = {value}" for key, value in setting.items())


def score_dense(vectors: np.ndarray, labels: np.ndarray, splits: list[Split]) -> dict:
    return classify(vectors, labels, splits)


def validate(names: list[str], trainings: list[dict], stage: str) -> pd.DataFrame:
    """Score every pooling of each training, whose first vectors must be those of `train`."""
    rows, grid = [], []
    for name, training in zip(names, trainings, strict=True):
        for pooling, vectors in training["vectors"].items():
            rows.append({"setting": name, "pooling": pooling, "seconds": training["seconds"]})
            grid.append({"vectors": vectors[: len(train.labels)]})
    results = sweep(score_dense, grid, jobs=jobs, labels=train.labels, splits=folds)
    return experiment.runs([r | row for row, r in zip(rows, results, strict=True)], stage)


# %% [markdown]
# ## Stage 1: one change at a time
#
# These short trainings read the training texts alone, and one of them the unlabelled texts too.

# %%
names = ["start", *map(described, changes)]
trainings = train_vectors([start | change for change in [{}, *changes]], train)
if extra:
    names += ["with the unlabelled texts"]
    trainings += train_vectors([start], train, *extra)

# %% [markdown]
# ## Stage 2: a long training
#
# Long trainings are too costly to search, so `final` is set by hand, to take more of what helps
# for its cost. The table shows it on the same folds. As in the paper it reads every text, test
# texts included, and no label. The small datasets' texts are among them, so one model serves all.

# %%
[long] = train_vectors([final], large, *small, *extra)
in_train = {name: rows[np.flatnonzero(~large.is_test)] for name, rows in long["vectors"].items()}
search = validate([*names, "final"], [*trainings, long | {"vectors": in_train}], "vectors")

POOLINGS = list(long["vectors"])
right = search.set_index(["setting", "pooling"])["correct"]
table = search.pivot_table("accuracy", "setting", "pooling", sort=False)
pooling = table.loc["final"].idxmax()
gains = {s: claims.difference(right[s, pooling], right["start", pooling]) for s in table.index[1:]}
table[f"{pooling} less the start's"] = pd.Series(gains).map(str)
experiment.table(
    "search",
    table,
    f"Validation accuracy (%) of each pooling. The start is {described(start)}. The final model is "
    f"{described(final)}, on all texts. One seed; intervals are over texts.",
)

minutes = dict(zip(table.index, [t["train_seconds"] / 60 for t in [*trainings, long]], strict=True))
fig, (left, cost) = plt.subplots(1, 2, figsize=(9, 3.8), sharey=True, width_ratios=[2, 1])
for row, gain in enumerate(gains.values(), 1):
    left.plot([gain.low, gain.high], [row, row], color="C0")
    left.plot(gain.value, row, "o", color="C0")
left.axvline(0, color="black", linewidth=1)
left.set(xlabel="validation accuracy less the start's (points)", ylim=(len(table) - 0.5, -0.5))
left.set_yticks(range(len(table)), table.index)
cost.bar_label(
    cost.barh(range(len(table)), list(minutes.values()), color="C7"), fmt="{:.1f}", padding=3
)
cost.set(xlabel="training (CPU minutes)", xmargin=0.2)
experiment.figure(
    "search", fig, f"What each change buys under {pooling} pooling (95% intervals), and its cost."
)

# %% [markdown]
# ## Stage 3: joining NB-weighted n-grams
#
# A dense vector blurs rare, telling phrases, and a sparse classifier knows only what the labelled
# texts taught it. So one linear SVM gets both, side by side in each text's row:
#
# $$x = \Bigl[\; \frac{r \circ b}{\lVert r \circ b \rVert},\;\; \frac{s}{\sqrt{d}}\, z \;\Bigr]$$
#
# Here $b$ marks the text's words, pairs and triples, $r$ holds their naive Bayes log-count ratios
# (see [Table 5](../cluster_driven/table5_sentiment.ipynb)), and $z$ is the standardised vector, of
# $d$ dimensions. The ratios use labels, so they are fitted inside each fold. The scale $s$ is
# chosen first, and then the SVM's $C$. At $s = 0$ the n-grams stand alone, with a $C$ of their own.
#
# Some other ways were tried on the standard profile's folds, did no better, and are not run here:
# adding two classifiers' scores, pooling by the ratios, taking their square roots, leaving each
# text out of its own ratios, and joining all three poolings.


# %%
def by_dataset(*models: dict) -> dict[str, np.ndarray]:
    """Each dataset's rows of the models' vectors, side by side."""
    rows = np.hstack([model["vectors"][pooling] for model in models])
    ends = np.cumsum([len(data.labels) for data in [large, *small]])
    return dict(
        zip([data.title for data in [large, *small]], np.split(rows, ends[:-1]), strict=True)
    )


def trigrams(data: Dataset) -> Corpus:
    return encode(data, tokenizer=tokenize_reviews, ngrams=3, min_count=2)


def score_joined(
    setting: dict, corpus: Corpus, vectors: np.ndarray, labels: np.ndarray, splits: list[Split]
) -> dict:
    """`corpus` and `vectors` hold the same texts in the same order."""
    classifier = JoinedSVM(vector_size=vectors.shape[1], **setting)
    rows = join(corpus.term_document_counts(), vectors)
    return classify(rows, labels, splits, classifier=classifier)


def validate_joined(settings: list[dict], vectors: dict[str, np.ndarray]) -> list[dict]:
    inputs = {"corpus": trigrams(train), "vectors": vectors[large.title][~large.is_test]}
    grid = [{"setting": setting} | inputs for setting in settings]
    results = sweep(score_joined, grid, jobs=jobs, labels=train.labels, splits=folds)
    return [result | setting for setting, result in zip(settings, results, strict=True)]


def best_of(tried: list[dict]) -> dict:
    best = max(tried, key=lambda run: run["accuracy"])
    return {"scale": best["scale"], "C": best["C"]}


vectors = by_dataset(long)
unjoined = validate_joined([{"scale": 0.0, "C": C} for C in sparse_cs], vectors)
tried = validate_joined([{"scale": scale, "C": svm_cs[0]} for scale in scales], vectors)
tried += validate_joined([best_of(tried) | {"C": C} for C in svm_cs[1:]], vectors)
alone, chosen = best_of(unjoined), best_of(tried)

joined = experiment.runs(unjoined + tried, "joining")
joined["less the vector alone"] = [
    str(claims.difference(correct, right["final", pooling])) for correct in joined["correct"]
]
experiment.table(
    "joining",
    joined[["scale", "C", "accuracy", "less the vector alone"]],
    "Validation accuracy (%) of the joined features.",
    digits={"scale": "g", "C": "g", "accuracy": 2},
)
experiment.say(f"The choices are made: **{pooling}** pooling, and **{described(chosen)}**.")

# %% [markdown]
# ## Stage 4: more than one model
#
# Two trainings do not make the same mistakes, least of all if they differ in $n$ or in their
# measure. So the `companions` are trained on all the texts too, and their vectors are joined to the
# final model's, one after another, under the choices above. The best set is kept if it validates
# higher than the final model alone.
#
# This stage was added after the test scores of the single model had been seen. It chooses on
# validation only, but it is a second attempt on the same test sets, and both are reported.

# %%
members = [long, *train_vectors(companions, large, *small, *extra)]
sets = [by_dataset(*members[:count]) for count in range(1, len(members) + 1)]
rows = [
    validate_joined([chosen], one)[0] | {"models": name, "dimensions": one[large.title].shape[1]}
    for name, one in zip(["final", *(f"and {described(c)}" for c in companions)], sets, strict=True)
]
experiment.runs([{"seconds": member["seconds"]} for member in members[1:]], "training companions")
several = experiment.runs(rows, "companions").set_index("models")
several["less the final model alone"] = [None] + [
    str(claims.difference(row["correct"], rows[0]["correct"])) for row in rows[1:]
]
experiment.table(
    "companions",
    several[["dimensions", "accuracy", "less the final model alone"]],
    "Validation accuracy (%) of the joined features, as each model is added to those above it.",
    digits={"dimensions": 0, "accuracy": 2},
)
kept = int(several["accuracy"].argmax())
experiment.say(f"Companions kept: **{kept}** of {len(companions)}.")

# %% [markdown]
# ## The test
#
# Each row is scored once. The small datasets are cross-validated with the choices above, and have
# none of their own. The first two rows show what the n-grams do alone: Table 5's NBSVM-tri, and the
# joined classifier at a scale of 0.

# %%
DENSE, JOINED = "CCD on n-grams", "CCD + NB n-grams"
BEST = f"{kept + 1} CCDs + NB n-grams" if kept else JOINED
rows = []
for data in [large, *small]:
    task = {"labels": data.labels, "splits": make_splits(data, n_folds=n_folds)}
    sparse, dense = {"corpus": trigrams(data)}, {"vectors": vectors[data.title]}
    methods = {
        "NBSVM-tri": (score_baseline, sparse | {"classifier": NBSVM(logistic=True, beta=1.0)}),
        "NB n-grams": (score_joined, sparse | dense | {"setting": alone}),
        DENSE: (score_dense, dense),
        JOINED: (score_joined, sparse | dense | {"setting": chosen}),
        BEST: (score_joined, sparse | {"vectors": sets[kept][data.title], "setting": chosen}),
    }
    for method, (function, arguments) in methods.items():
        [result] = sweep(function, [arguments | task], jobs=jobs)
        rows.append({"method": method, "task": data.title} | result)
tests = experiment.runs(rows, "test")
correct = tests.set_index(["task", "method"])["correct"]
scores = correct.map(claims.accuracy)

table = scores.map(str).unstack("task", sort=False)
best_printed = printed("cluster_driven/table5").loc[["PCD", "CCD", "CON."]].max()
best_printed = best_printed.reindex(list(vectors)).dropna() if experiment.judged else {}
if len(best_printed):
    table.loc["The paper's best own row (printed)"] = best_printed.map("{:.1f}".format)
experiment.table("accuracy", table, "Test accuracy (%), with 95% intervals over texts. One seed.")

GOAL, RECORD = 93.0, 93.68
fig, axes = plt.subplots(1, len(vectors), figsize=(10, 2.6), sharey=True, squeeze=False)
for ax, title in zip(axes[0], vectors, strict=True):
    for row, (method, score) in enumerate(scores[title].items()):
        colour = "C1" if method in (DENSE, JOINED, BEST) else "C0"
        ax.plot([score.low, score.high], [row, row], color=colour)
        ax.plot(score.value, row, "o", color=colour)
    if title in best_printed:
        ax.axvline(best_printed[title], color="black", linestyle="--", linewidth=1)
        if title == "IMDB":
            ax.axvline(RECORD, color="black", linestyle=":", linewidth=1)
    ax.set(title=title, xlabel="accuracy (%)", ylim=(len(methods) - 0.5, -0.5))
    ax.set_yticks(range(len(methods)), methods)
marks = f" Dashed: the paper's best own row, as printed. Dotted: {RECORD}, as published."
experiment.figure(
    "accuracy", fig, "Test accuracy, with 95% intervals." + marks * bool(len(best_printed))
)

# %% [markdown]
# ## The verdicts
#
# The goals concern the last of our rows, which validation chose. A goal is a figure on a fixed test
# set, so it is met if our figure reaches it. The interval beside it says how far another sample of
# texts could move that figure. A gain needs its whole interval above zero.

# %%
if "IMDB" in best_printed:
    score = scores["IMDB", BEST]
    for statement, goal in {
        "reaches 93.0 on IMDB": GOAL,
        "passes the best shallow result known to us on IMDB": RECORD,
    }.items():
        check = claims.holds(score.value >= goal, str(score), f"at least {goal}")
        note = f"The first attempt, with one model, scored {scores['IMDB', JOINED]}." * bool(kept)
        experiment.claim(
            f"CCD with NB-weighted n-grams {statement}", "our goal", check, data=[large], note=note
        )
if len(best_printed):
    experiment.claim(
        "CCD with NB-weighted n-grams beats the paper's best own row",
        "our goal",
        {title: claims.gain(scores[title, BEST] - best) for title, best in best_printed.items()},
        note="The printed figures are taken as exact. Our vectors read more unlabelled text.",
    )
experiment.claim(
    "Joining the vectors to NB-weighted n-grams beats either alone",
    "ours",
    {
        f"less {other}, {title}": claims.gain(
            claims.difference(correct[title, JOINED], correct[title, other])
        )
        for title in vectors
        for other in (DENSE, "NB n-grams")
    },
)

# %% [markdown]
# ## What to try next
#
# - Give `final` more dimensions and epochs, as the `paper` profile does.
# - These vectors have read the test texts. [Unseen texts](unseen_texts.ipynb) measures what that
#   is worth to models of single words.
# - [Your data](../your_data.ipynb) tries the joined classifier on a file of your own.

# %%
experiment.finish()
