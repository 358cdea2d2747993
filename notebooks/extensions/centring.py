# %% [markdown]
# # Centring, alone and before positivization
#
# *Effects of Positivization on the Paragraph Vector Model* (Gerek et al., 2019) cites four ways of
# improving vectors after training, all of which remove something that the vectors share, and
# leaves the study of post-processing to future work. This notebook runs them beside the paper's own
# Post, $\max(x, 0)$, and in front of it.
#
# There is a reason to expect the order to matter. If vectors lie around a mean that is far from
# zero, a dimension can be negative for nearly every text, and Post then erases it whole. Once
# centred, every dimension keeps its upper half. We count such dimensions for averaged word vectors
# (CCD) as well as for the paper's PV-DBOW, since the two need not be alike in this.

# %% tags=["parameters"]
# Each inner list is trained as one corpus. Its first dataset is classified; the rest add text.
datasets = [["demo_imdb"]]  # ours. The path of your own labelled texts also works
limit = 1000  # ours: how many texts to draw from each; 0 takes them all
n_folds = 2  # ours: for a dataset that comes with no split
vector_size = 24  # ours
epochs = 8  # ours
sample = 0.001  # ours: how hard frequent words are subsampled
word_dataset = "demo_imdb"  # ours: English text for the word tasks
word_limit = 3000  # ours
word_vector_size = 32  # as in word_tasks
word_sample = 0.001  # likewise
word_epochs = 2  # likewise
strength = 10.0  # ours: of the soft penalty
other_strengths = [0.1]  # ours: also tried, on the first dataset
removed = 1  # ours: components that all-but-the-top removes, about one for each 100 dimensions
shrunk = 5  # ours: components that variance normalisation shrinks
seeds = [0]  # ours: the first corpus's plain models get them all, and all else the first
output_dir = ""  # where tables and plots go; empty means runs/notebook/centring
jobs = -1  # how many runs go at once; -1 means one for each core

# %%
import warnings

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from sklearn.base import BaseEstimator, clone
from sklearn.pipeline import make_pipeline

from paravec import (
    SIF,
    AllButTheTop,
    Centre,
    ClusterDriven,
    NormalizeVariance,
    ParagraphVector,
    Positivize,
    WordVectors,
)
from paravec.data import load_dataset, tokenize_wikipedia
from paravec.experiments import Experiment, claims, encode, sweep
from paravec.experiments.text_runs import make_tasks, validation
from paravec.experiments.vector_runs import score_vectors, train_vectors
from paravec.experiments.word_runs import analogy_gain, score_word_vectors

experiment = Experiment("centring", globals())
groups = [[load_dataset(name, limit=limit) for name in names] for names in datasets]
word_data = load_dataset(word_dataset, limit=word_limit)
experiment.uses(word_data, *(data for group in groups for data in group))

# %% [markdown]
# ## The methods
#
# Let $\mu$ be the mean vector, and $u_k$ the principal components, with spreads $\sigma_k$.
#
# - **Centre** subtracts $\mu$.
# - **All-but-the-top** (Mu and Viswanath, 2018) centres, and removes the first `removed`
#   components.
# - **Variance normalisation** (Wang et al., 2018) centres, and shrinks each of the first `shrunk`
#   components to the spread of the next one.
# - **SIF** (Arora, Liang and Ma, 2017) averages a text's word vectors with the weights
#   $a / (a + p(w))$, where $a = 0.001$, and removes the averages' first singular direction. It
#   builds text vectors from word vectors, so it applies to CCD alone.
# - **Soft centring** acts during training, as the paper's penalties do. Each token pays
#   `strength` $\times \lVert \mu \rVert^2$, for the matrix that the task reads: PV-DBOW's
#   documents, or the words.
#
# No setting is tuned: the numbers of components and the strength were fixed in advance.

# %%
AFTER = {
    "Plain": None,
    "Centre": Centre(),
    "All-but-the-top": AllButTheTop(n_components=removed),
    "Variance normalisation": NormalizeVariance(n_components=shrunk),
}
METHODS = [*AFTER, "Soft centring", "SIF"]
ENDINGS = ["alone", "then Post"]


def variants(plain: np.ndarray, others: dict[str, np.ndarray]) -> list[tuple[dict, dict]]:
    """Each method alone and before Post: its labels, and the vectors and transformer to score."""
    methods = [(name, plain, step) for name, step in AFTER.items()]
    methods += [(name, vectors, None) for name, vectors in others.items()]
    return [
        ({"method": name, "ending": ending}, {"vectors": vectors, "post": post})
        for name, vectors, step in methods
        for ending, post in zip(ENDINGS, [step, make_pipeline(step, Positivize())], strict=True)
    ]


def soft(matrix: str, weight: float) -> dict:
    return {"penalty": "mean", "penalty_strength": weight, "penalize": [matrix]}


# %% [markdown]
# ## Classification
#
# As in the paper, vectors are trained on all the texts, test texts included, and never see a label.
# Nor does any method. Two classifiers read them. Logistic regression standardises its input, so
# centring alone moves it only within the solver's tolerance, and it can undo variance
# normalisation. The nearest training text by cosine can undo nothing.

# %%
corpora = [encode(*group) for group in groups]
titles = [group[0].title for group in groups]
tasks = [make_tasks({g[0].title: g[0]}, n_folds=n_folds)[g[0].title] for g in groups]
MODELS = {"PV-DBOW": (ParagraphVector, "documents"), "CCD": (ClusterDriven, "words")}
warnings.filterwarnings("ignore", ".* texts are empty")  # they keep a vector of zeros


def make_model(model: str, seed: int, weight: float) -> BaseEstimator:
    kind, matrix = MODELS[model]
    made = kind(
        vector_size=vector_size, epochs=epochs, sample=sample, learning_rate=0.05, random_state=seed
    )
    return made.set_params(**soft(matrix, weight)) if weight else made


keys = [
    (corpus, model, seed, centred)
    for corpus in range(len(corpora))
    for model in MODELS
    for centred in (False, True)
    for seed in (seeds if corpus == 0 and not centred else seeds[:1])
]
grid = [
    {"model": make_model(model, seed, strength * centred), "corpus": corpora[corpus]}
    for corpus, model, seed, centred in keys
]
trained = dict(zip(keys, sweep(train_vectors, grid, jobs=jobs), strict=True))
experiment.runs(
    [
        {"dataset": titles[corpus], "model": model, "seed": seed, "soft": centred} | result
        for (corpus, model, seed, centred), result in trained.items()
    ],
    "training",
)

labels, grid = [], []
for corpus, model, seed, _ in (key for key in keys if not key[-1]):
    plain, others = trained[corpus, model, seed, False], {}
    if seed == seeds[0]:
        others["Soft centring"] = trained[corpus, model, seed, True]["documents"]
    if plain["words"] is not None:
        words = WordVectors(corpora[corpus].words, plain["words"])
        others["SIF"] = SIF(words).fit_transform(corpora[corpus])
    for label, arguments in variants(plain["documents"], others):
        labels.append({"dataset": titles[corpus], "model": model, "seed": seed} | label)
        grid.append(arguments | {"task": tasks[corpus]})
results = sweep(score_vectors, grid, jobs=jobs)
runs = experiment.runs([a | b for a, b in zip(labels, results, strict=True)], "classification")
cells = runs.groupby(["dataset", "model", "method", "ending"])

# %%
ROWS = [(m, method) for m in MODELS for method in METHODS if (m, method) != ("PV-DBOW", "SIF")]


def by_ending(value: str) -> pd.DataFrame:
    means = cells[value].mean()
    return pd.DataFrame({f"{d}, {e}": means[d, :, :, e] for d in titles for e in ENDINGS}).loc[ROWS]


SEEDS = (
    f"Means over {len(seeds)} seeds on {titles[0]}, but for soft centring. All else has one seed."
    if len(seeds) > 1
    else "One seed."
)
experiment.table("logistic", by_ending("accuracy"), f"Logistic regression, accuracy (%). {SEEDS}")
experiment.table(
    "neighbours", by_ending("neighbour_accuracy"), "The nearest text by cosine, accuracy (%)."
)

# %% [markdown]
# How large was the mean, and did each method remove it? Soft centring of CCD's words centres the
# vocabulary, in which every word counts once. A text's average counts frequent words many times, so
# the averages may keep a mean of their own.

# %%
shares, zeros, dead = (by_ending(value) for value in ("mean_share", "zeros", "dead"))
experiment.table(
    "means",
    pd.DataFrame(
        {
            f"{d}: {name}": frame[f"{d}, {ending}"]
            for d in titles
            for name, frame, ending in [
                ("mean", shares, "alone"),
                ("zeros", zeros, "then Post"),
                ("erased", dead, "then Post"),
            ]
        }
    ),
    "The mean vector's share of the text vectors' squared length (%). Then, after Post, exact "
    "zeros (%), and the dimensions that under 1% of the texts still use.",
)

# %% [markdown]
# The rows for soft centring above have one `strength`, high enough to remove PV-DBOW's mean, and
# any loss there belongs to that setting. Here are gentler ones, on the first dataset and seed,
# scored on 30% of its training texts.

# %%
labels = [
    {"model": m, "strength": s} for m in MODELS for s in sorted({0, *other_strengths, strength})
]
models = [make_model(row["model"], seeds[0], row["strength"]) for row in labels]
results = sweep(train_vectors, [{"model": m} for m in models], jobs=jobs, corpus=corpora[0])
experiment.runs([a | b for a, b in zip(labels, results, strict=True)], "strengths, training")
grid = [{"vectors": result["documents"]} for result in results]
results = sweep(score_vectors, grid, jobs=jobs, task=validation(tasks[0]))
curve = experiment.runs([a | b for a, b in zip(labels, results, strict=True)], "strengths")
COLUMNS = {"mean_share": "mean", "accuracy": "logistic", "neighbour_accuracy": "nearest text"}
experiment.table(
    "strengths",
    curve.set_index("model")[["strength", *COLUMNS]].rename(columns=COLUMNS),
    f"Soft centring on {titles[0]}: the mean vector's share (%), and validation accuracy (%).",
    digits={"strength": "g"},
)


# %%
def draw(ax: Axes, scores: pd.DataFrame, title: str, unit: str) -> None:
    """Each method's score alone and before Post, against the lines of no method at all."""
    ax.hlines(scores.index, scores["alone"], scores["then Post"], color="0.8", zorder=1)
    for ending, colour, marker in zip(ENDINGS, ["C0", "C1"], "os", strict=True):
        ax.axvline(scores.loc["Plain", ending], color=colour, linestyle=":", linewidth=1)
        ax.plot(scores[ending], scores.index, marker, color=colour, label=ending)
    ax.set(title=title, xlabel=unit)


def finish_plot(name: str, axes: np.ndarray, caption: str) -> None:
    first = axes.flat[0]
    first.margins(y=0.1)
    first.invert_yaxis()
    first.figure.legend(*first.get_legend_handles_labels(), loc="outside upper center", ncols=2)
    experiment.figure(name, first.figure, f"{caption} Dotted lines mark the scores with no method.")


panels = [(d, m) for d in titles for m in MODELS]
fig, axes = plt.subplots(2, len(panels), figsize=(10, 5.5), sharey=True, squeeze=False)
units = {"accuracy": "Logistic regression (%)", "neighbour_accuracy": "Nearest text (%)"}
for row, (value, unit) in zip(axes, units.items(), strict=True):
    for ax, (d, m) in zip(row, panels, strict=True):
        draw(ax, cells[value].mean()[d, m].unstack().reindex(METHODS), f"{d}, {m}", unit)
finish_plot("classification", axes, "Accuracy under each method.")

# %% [markdown]
# ## The word tasks
#
# The model and the tasks are those of [word_tasks](../positivization/word_tasks.ipynb): PV-DBOW
# with word training, scored by the cosines of its word vectors as they are. The mean and the
# components are taken over the vocabulary, each word counting once.

# %%
text = encode(word_data, tokenizer=tokenize_wikipedia).pruned(20)
word_model = ParagraphVector(
    train_words=True,
    vector_size=word_vector_size,
    window=2,
    sample=word_sample,
    learning_rate=0.05,
    epochs=word_epochs,
    random_state=seeds[0],
)
grid = [{"model": word_model}, {"model": clone(word_model).set_params(**soft("words", strength))}]
plain, centred = sweep(train_vectors, grid, jobs=jobs, corpus=text)
experiment.runs([plain | {"soft": False}, centred | {"soft": True}], "word training")

labels, grid = zip(*variants(plain["words"], {"Soft centring": centred["words"]}), strict=True)
results = sweep(score_word_vectors, grid, jobs=jobs, corpus=text)
word_runs = experiment.runs([a | b for a, b in zip(labels, results, strict=True)], "words")
word_runs = word_runs.set_index(["method", "ending"])

TASKS = {"wordsim353": "WordSim353", "simlex999": "SimLex-999", "total": "analogies"}
scores = {name: word_runs[key].unstack().loc[METHODS[:-1]] for key, name in TASKS.items()}
table = pd.DataFrame({f"{name}, {e}": s[e] for name, s in scores.items() for e in ENDINGS})
experiment.table(
    "words",
    table.assign(mean=word_runs["mean_share"][:, "alone"]),
    "Similarity (Spearman × 100) and analogy accuracy (%); and the mean vector's share of the "
    "word vectors' squared length (%). One seed.",
)

fig, axes = plt.subplots(1, len(scores), figsize=(9, 3), sharey=True)
for ax, (name, frame) in zip(axes, scores.items(), strict=True):
    draw(ax, frame, name, "Accuracy (%)" if name == "analogies" else "Spearman × 100")
finish_plot("word_tasks", axes, "The word tasks under each method.")

# %% [markdown]
# ## Verdicts
#
# These claims are ours, so *reproduced* means only that the claim held. Each difference is paired
# by item, on the seeds that both sides have.


# %%
def change(dataset: str, model: str, method: str, ending: str, key: str) -> claims.Estimate:
    """A method's accuracy less that of no method, with the same ending."""
    ours, none = (
        list(cells.get_group((dataset, model, m, ending))[key]) for m in (method, "Plain")
    )
    return claims.difference(ours, none[: len(ours)])


def word_changes(method: str, ending: str) -> dict[str, claims.Estimate]:
    ours, none = (word_runs.loc[[(m, ending)]] for m in (method, "Plain"))
    return {
        TASKS[key]: claims.spearman_difference(
            none[f"{key}_ratings"].iloc[0], ours[f"{key}_cosines"], none[f"{key}_cosines"]
        )
        for key in ("wordsim353", "simlex999")
    } | {"analogies": analogy_gain(ours, none)}


classified = [group[0] for group in groups]
experiment.claim(
    "Centring first makes Post classify better under logistic regression",
    "Ours",
    {f"{m}, {d}": claims.gain(change(d, m, "Centre", "then Post", "correct")) for d, m in panels},
    data=classified,
)
experiment.claim(
    "Centring improves classification by the nearest text",
    "Ours",
    {
        f"{m}, {d}": claims.gain(change(d, m, "Centre", "alone", "neighbour_correct"))
        for d, m in panels
    },
    data=classified,
)
experiment.claim(
    "No method gains as much as a point under logistic regression, without Post",
    "Ours",
    {
        f"{method}, {m}, {d}": claims.below(change(d, m, method, "alone", "correct"), 1)
        for d in titles
        for m, method in ROWS
        if method not in ("Plain", "Centre")
    },
    data=classified,
)
for ending, statement in {
    "alone": "Centring improves the word tasks",
    "then Post": "Centring first makes Post do better on the word tasks",
}.items():
    checks = {task: claims.gain(e) for task, e in word_changes("Centre", ending).items()}
    experiment.claim(statement, "Ours", checks, data=word_data)

# %% [markdown]
# ## What to try next
#
# - Raise `removed` to 5. The leading components of text vectors may be what the classes differ in.
# - Lower `strength`, to see what gentler soft centring does to the word tasks.
# - [nonnegative](nonnegative.ipynb) looks for non-negative vectors that lose less than Post does.

# %%
experiment.finish()
