# %% [markdown]
# # What non-negativity costs, and what it buys
#
# *Effects of Positivization on the Paragraph Vector Model* (Gerek et al., 2019) removes the
# negative entries of text vectors, in the hope that they become sparse, easier to interpret, and
# fit for learners that need non-negative input. It measures only what this costs, and only on
# PV-DBOW. Here we measure both sides, on that model and on two from *Cluster-Driven Model for
# Improved Word and Text Embedding* (Zhao et al., 2016): CCD and SPPMI.
#
# We also set a goal: **non-negative vectors of the same width, with at least 40% exact zeros,
# within half a point of the signed ones** under logistic regression.

# %% tags=["parameters"]
# Each inner list is trained as one corpus. Settings are chosen within its first dataset.
datasets = [["demo_imdb"]]  # ours. The path of your own labelled texts also works
limit = 1000  # ours: how many texts to draw from each; 0 takes them all
n_folds = 2  # ours: for a dataset that comes with no split
vector_size = 24  # ours
epochs = 8  # ours
sample = 0.001  # ours: how hard frequent words are subsampled
sppmi_min_counts = [5]  # ours: one for each corpus
strengths = {"L1": 0.1, "L2": 1.0}  # as table2_newsgroups finds them for the documents
pulls = [0.0, 0.03]  # ours: the projection's pulls towards zero
decays = [0.0, 0.5]  # ours: the sparse codes' decays to choose from
least_zeros = 40.0  # the goal: per cent of the entries
most_loss = 0.5  # the goal: points of accuracy
seeds = [0]  # ours: the first corpus's signed models get them all, and all else the first
output_dir = ""  # where tables and plots go; empty means runs/notebook/nonnegative
jobs = -1  # how many runs go at once; -1 means one for each core

# %%
import warnings

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
from sklearn.base import BaseEstimator
from sklearn.decomposition import NMF
from sklearn.feature_selection import SelectPercentile, chi2
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from paravec import (
    SPPMI,
    ClusterDriven,
    ParagraphVector,
    Positivize,
    Shift,
    SparseCodes,
    SplitSigns,
)
from paravec.data import load_dataset
from paravec.experiments import Experiment, claims, encode, literal, sweep
from paravec.experiments.text_runs import make_tasks, validation
from paravec.experiments.vector_runs import score_vectors, train_vectors

experiment = Experiment("nonnegative", globals())
groups = [[load_dataset(name, limit=limit) for name in names] for names in datasets]
by_title = {data.title: data for group in groups for data in group}
experiment.uses(*by_title.values())

# %% [markdown]
# ## The schemes
#
# | Scheme | Training | What it does |
# |---|---|---|
# | Post | after | $\max(x, 0)$, as in the paper |
# | L1 penalty, L2 penalty | during | The paper's soft penalties, then Post for what they leave |
# | Projection | during | Each step ends with $\max(x - \text{rate} \times \text{pull}, 0)$ |
# | Shift | after | Subtracts each dimension's minimum. It loses nothing, but makes no zeros |
# | Split signs | after | $[\max(x, 0), \max(-x, 0)]$. It loses nothing, but is twice as wide |
# | Rotation | after | Learns the rotation that loses least when each dimension is clipped |
# | Sparse codes | after | Lets the entries that remain make up for the clipped ones |
#
# Penalties and the projection act on PV-DBOW's document vectors, and on the word vectors that CCD
# averages. SPPMI is an SVD, and has no training steps for them to act on.
#
# **Sparse codes** replace a centred vector $z$ by
#
# $$h = \arg\min_{h \ge 0} \; \tfrac12 \lVert z - hD \rVert^2
#   + \tfrac{\epsilon}{2} \lVert h \rVert^2 + t \cdot h.$$
#
# The square dictionary $D$ is learned so that $z$ can be rebuilt linearly from $h$, which is what a
# linear classifier needs. The thresholds $t$ give every dimension the same share of zeros, a little
# above the goal, so that none is won by leaving a dimension unused. If $D$ is held orthogonal, $h$
# is just $z$ rotated, shifted and clipped: that is **Rotation**. Something must be lost either way,
# and `decay` says where: the $k$-th principal component of $z$ is weighted by $k^{-\text{decay}}$.
#
# ## The protocol
#
# As in both papers, vectors are trained on all the texts, test texts included, and never see a
# label. Nor does any scheme. Logistic regression is fitted to the standardised vectors of the
# training texts, with its regularisation chosen on a tenth of them. It can undo any invertible
# linear map, so we also classify each text by its nearest training text, which cannot.

# %%
corpora = [encode(*group) for group in groups]
tasks = [make_tasks({data.title: data for data in group}, n_folds=n_folds) for group in groups]
leads = [group[0].title for group in groups]
MODELS = ["PV-DBOW", "CCD", "SPPMI"]
PENALIZED = {"PV-DBOW": ["documents"], "CCD": ["words"]}
warnings.filterwarnings("ignore", ".* texts are empty")  # they keep a vector of zeros


def make_model(
    model: str, corpus: int, seed: int, penalty: str | None = None, strength: float = 0.0
) -> BaseEstimator:
    if model == "SPPMI":
        return SPPMI(vector_size=vector_size, shift=2.0, min_count=sppmi_min_counts[corpus])
    made = {"PV-DBOW": ParagraphVector, "CCD": ClusterDriven}[model](
        vector_size=vector_size, epochs=epochs, sample=sample, learning_rate=0.05, random_state=seed
    )
    if penalty:
        made.set_params(penalty=penalty, penalty_strength=strength, penalize=PENALIZED[model])
    return made


def train(settings: list[dict], stage: str) -> list[dict]:
    """Each setting, with the text vectors that it trains."""
    grid = [{"model": make_model(**s), "corpus": corpora[s["corpus"]]} for s in settings]
    rows = [s | r for s, r in zip(settings, sweep(train_vectors, grid, jobs=jobs), strict=True)]
    experiment.runs(rows, stage)
    return rows


def score(cases: list[tuple[dict, dict, dict]], stage: str) -> pd.DataFrame:
    """Each case is a training, the labels of its row, and the arguments of its scoring."""
    grid = [{"vectors": trained["documents"], **arguments} for trained, _, arguments in cases]
    results = sweep(score_vectors, grid, jobs=jobs)
    rows = [{"model": t["model"], "seed": t["seed"], **labels} for t, labels, _ in cases]
    return experiment.runs([row | r for row, r in zip(rows, results, strict=True)], stage)


signed = train(
    [
        {"model": model, "corpus": corpus, "seed": seed}
        for corpus in range(len(corpora))
        for model in MODELS
        for seed in (seeds if corpus == 0 and model != "SPPMI" else seeds[:1])
    ],
    "signed",
)
corpora

# %% [markdown]
# ## Choosing, without the test texts
#
# Both searches hold out 30% of the training texts of a corpus's first dataset, and use the first
# seed. The first asks whether the projection alone can meet the goal. It runs on PV-DBOW, since an
# average of sparse word vectors is not sparse.

# %%
held_out = [validation(tasks[corpus][lead]) for corpus, lead in enumerate(leads)]
base = {"model": "PV-DBOW", "corpus": 0, "seed": seeds[0]}
pulled = train([base | {"penalty": "project", "strength": pull} for pull in pulls], "pulled")
cases = [(signed[0], {"training": "signed"}, {"task": held_out[0]})]
cases += [(t, {"training": f"pull {t['strength']:g}"}, {"task": held_out[0]}) for t in pulled]
experiment.table(
    "pulls",
    score(cases, "pulls").set_index("training")[["accuracy", "zeros", "dead"]],
    f"PV-DBOW on {leads[0]}, projected in training with a pull towards zero: validation accuracy "
    "(%), exact zeros (%), and dimensions that under 1% of the texts use.",
    digits={"dead": 0},
)

# %% [markdown]
# Every step of SGD moves every entry, and so lifts many of them off zero again. A pull that is
# strong enough to hold them there also acts on the entries that matter. The main comparison
# therefore uses the projection with no pull.
#
# The second search chooses the sparse codes' `decay`, for each model and corpus. A corpus's other
# datasets take its first one's choice.


# %%
def codes(model: str, decay: float) -> SparseCodes:
    return SparseCodes(zeros=(least_zeros + 2) / 100, decay=decay, ordered=model == "SPPMI")


cases = [
    (
        t,
        {"dataset": leads[t["corpus"]], "decay": decay},
        {
            "task": held_out[t["corpus"]],
            "post": None if decay is None else codes(t["model"], decay),
        },
    )
    for t in signed
    if t["seed"] == seeds[0]
    for decay in [None, *decays]
]
trials = score(cases, "decays")
search = trials.dropna(subset="decay").pivot_table(
    "accuracy", ["dataset", "model"], "decay", sort=False
)
chosen = search.idxmax(axis=1)
search = search.rename(columns="decay {:g}".format).assign(chosen=chosen)
search.insert(0, "signed", trials[trials["decay"].isna()]["accuracy"].to_numpy())
experiment.table(
    "decays", search, "Validation accuracy (%) of the sparse codes.", digits={"chosen": "g"}
)

# %% [markdown]
# ## What it costs
#
# The same runs also feed the vectors to three learners and find each dimension's top words, for the
# sections below.

# %%
IN_TRAINING = {
    "L1 penalty": {"penalty": "l1", "strength": strengths["L1"]},
    "L2 penalty": {"penalty": "l2", "strength": strengths["L2"]},
    "Projection": {"penalty": "project", "strength": 0.0},
}
SCHEMES = ["Signed", "Post", *IN_TRAINING, "Shift", "Split signs", "Rotation", "Sparse codes"]
logistic = make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000))
factors = NMF(max(vector_size // 5, 1), init="nndsvda", max_iter=100, random_state=0)
LEARNERS = {
    "naive Bayes": MultinomialNB(),
    "χ²": make_pipeline(SelectPercentile(chi2, percentile=20), logistic),
    "NMF": make_pipeline(factors, logistic),
}
warnings.filterwarnings("ignore", "Maximum number of iterations 100")  # NMF's fixed budget


def after_training(model: str, corpus: int) -> dict[str, BaseEstimator | None]:
    return {
        "Signed": None,
        "Post": Positivize(),
        "Shift": Shift(),
        "Split signs": SplitSigns(),
        "Rotation": codes(model, 0.0).set_params(orthogonal=True),
        "Sparse codes": codes(model, float(chosen[leads[corpus], model])),
    }


variants = [
    (t, scheme, post)
    for t in signed
    for scheme, post in after_training(t["model"], t["corpus"]).items()
]
for scheme, penalty in IN_TRAINING.items():
    settings = [
        {"model": model, "corpus": corpus, "seed": seeds[0], **penalty}
        for corpus in range(len(corpora))
        for model in PENALIZED
    ]
    variants += [(t, scheme, Positivize()) for t in train(settings, scheme)]

cases = []
for t, scheme, post in variants:
    for title, task in tasks[t["corpus"]].items():
        first_seed = t["seed"] == seeds[0]
        arguments = {
            "task": task,
            "post": post,
            "learners": LEARNERS if first_seed and title in leads else None,
            "corpus": corpora[0] if first_seed and title == leads[0] else None,
        }
        cases.append((t, {"dataset": title, "scheme": scheme}, arguments))
runs = score(cases, "schemes")

# %%
ROWS = [(m, s) for m in MODELS for s in SCHEMES if m in PENALIZED or s not in IN_TRAINING]
cells = runs.groupby(["model", "scheme", "dataset"])


def by_dataset(value: str) -> pd.DataFrame:
    return cells[value].mean().unstack().loc[ROWS, list(by_title)]


def change(
    model: str, scheme: str, dataset: str, key: str = "correct", against: str = "Signed"
) -> claims.Estimate:
    """A scheme's accuracy less another's, paired by test text, on the seeds that both have."""
    ours, theirs = (
        list(cells.get_group((model, s, dataset))[key].dropna()) for s in (scheme, against)
    )
    return claims.difference(ours[: len(theirs)], theirs[: len(ours)])


def changes(key: str) -> pd.DataFrame:
    """The signed vectors' accuracy, and under it each scheme's change from that."""
    table = by_dataset(key.replace("correct", "accuracy")).map("{:.1f}".format)
    for model, scheme in ROWS:
        for dataset in by_title if scheme != "Signed" else []:
            table.at[(model, scheme), dataset] = (
                f"{change(model, scheme, dataset, key).value:+z.1f}"
            )
    return table


SEEDS = (
    f"On {leads[0]}, PV-DBOW and CCD are averaged over {len(seeds)} seeds for the schemes "
    "applied after training. All else has one seed."
    if len(seeds) > 1
    else "One seed."
)
experiment.table(
    "logistic",
    changes("correct"),
    f"Logistic regression: the signed vectors' accuracy (%), and each scheme's change. {SEEDS}",
)

# %% [markdown]
# A lossless scheme need not keep the cosines: Shift moves the origin. Rotation and sparse codes
# also centre the vectors, and `decay` reweights them, so a gain below need not come from the zeros.
# [centring](centring.ipynb) measures centring alone.

# %%
experiment.table(
    "neighbours",
    changes("neighbour_correct"),
    "The nearest text by cosine: the signed vectors' accuracy (%), and each scheme's change.",
)

# %%
shape = runs.groupby(["model", "scheme"])[["width", "dead"]].max()
experiment.table(
    "zeros",
    by_dataset("zeros").join(shape),
    "Exact zeros (% of the entries); the width; and the most dimensions, on any dataset, that "
    "under 1% of the texts use.",
    digits={"width": 0, "dead": 0},
)

# %%
points = pd.DataFrame(
    {"model": m, "scheme": s, "dataset": d, "change": change(m, s, d).value}
    for m, s in ROWS
    if s != "Signed"
    for d in by_title
)
with plt.rc_context({"figure.constrained_layout.use": False}):  # seaborn lays out its own grids
    grid = sns.catplot(
        points, x="change", y="scheme", hue="dataset", col="model", order=SCHEMES[1:],
        dodge=True, jitter=False, height=4.2, aspect=0.66,
    )  # fmt: skip
for ax in grid.axes.flat:
    ax.axvspan(-most_loss, most_loss, color="0.88", zorder=0)
    for row in range(1, len(SCHEMES) - 1):
        ax.axhline(row - 0.5, color="0.9", linewidth=0.8)
grid.set_titles("{col_name}").set_axis_labels("Change in accuracy (points)", "")
experiment.figure(
    "cost", grid, f"What each scheme costs under logistic regression. The band is ±{most_loss:g}."
)

# %% [markdown]
# ## The goal
#
# A cell meets the goal if its measured change and its zeros do. The interval shows how far that can
# be trusted: a test set of a few thousand texts cannot resolve half a point.

# %%
zeros = by_dataset("zeros")
cost = {(m, d): change(m, "Sparse codes", d) for d in by_title for m in MODELS}
met = {
    (m, d): bool(estimate.value >= -most_loss and zeros.loc[(m, "Sparse codes"), d] >= least_zeros)
    for (m, d), estimate in cost.items()
}
goal = pd.DataFrame(
    {
        "dataset": d,
        "model": m,
        "signed": by_dataset("accuracy").loc[(m, "Signed"), d],
        "Post change": change(m, "Post", d).value,
        "sparse codes [95% interval]": str(cost[m, d]),
        "zeros": zeros.loc[(m, "Sparse codes"), d],
        "goal": "met" if met[m, d] else "missed",
    }
    for m, d in cost
).set_index(["dataset", "model"])
experiment.table("goal", goal, "Logistic regression on sparse codes, against the signed vectors.")
worst = min(cost, key=lambda cell: cost[cell].value)
control = min(change(m, "Split signs", d).value for m, d in cost)
experiment.say(
    f"The goal is met in **{sum(met.values())} of {len(met)}** cells. The worst change is "
    f"{cost[worst].value:+.1f}, for {worst[0]} on {literal(worst[1])}. For scale, the worst under "
    f"Split signs, which loses no information at all, is {control:+.1f}."
)

# %% [markdown]
# ## What it buys: learners that need it
#
# Multinomial naive Bayes, χ² feature selection and NMF all refuse a negative entry. Naive Bayes
# classifies by itself. The other two reduce the vectors to a fifth of their dimensions, for
# logistic regression to classify: χ² keeps the best fifth of whatever width it is given, so it
# keeps twice as many under Split signs. None is tuned, and NMF stops at 100 iterations. That can
# be too few under Shift, whose offset may dwarf the differences between texts: a score near chance
# there is a failed fit, since Shift loses nothing.

# %%
fed = runs[runs["dataset"].isin(leads) & (runs["scheme"] != "Signed")]
fed = fed.pivot_table(list(LEARNERS), ["model", "scheme"], "dataset")
fed = pd.DataFrame({f"{d}: {name}": fed[name, d] for d in leads for name in LEARNERS})
experiment.table(
    "learners",
    fed.loc[[row for row in ROWS if row[1] != "Signed"]],
    "Accuracy (%) with learners that need non-negative input. One seed.",
)

# %% [markdown]
# ## What it buys: dimensions that mean something
#
# To read a dimension of text vectors, we give each of the 5,000 most widespread words the mean
# standardised vector of the texts that hold it, and take the five words that score highest.
#
# **DistRatio** asks how easily an intruder would be spotted among those five. An intruder is a word
# from the bottom half of this dimension and the top tenth of another. The ratio is its mean
# distance to the five, over their mean distance to each other. Distances are taken in each
# scheme's own space, so read the words as well as the number. Words that always occur together,
# such as those of one writer's signature, score well without naming a topic.

# %%
read = runs.dropna(subset="dist_ratio").set_index(["model", "scheme"])
experiment.table(
    "dist_ratio",
    read["dist_ratio"].unstack("model").loc[SCHEMES, MODELS],
    f"DistRatio on {leads[0]}, averaged over the dimensions. Higher is more coherent. One seed.",
    digits=2,
)


# %%
def typical(run: pd.Series) -> dict[str, str]:
    """The top words of the dimensions at three ranks of DistRatio, so that none is hand-picked."""
    order = np.argsort(np.nan_to_num(run["dist_ratios"]))
    ranks = {"upper quartile": 0.75, "median": 0.5, "lower quartile": 0.25}
    return {
        name: ", ".join(run["top_words"][order[int(share * len(order))]])
        for name, share in ranks.items()
    }


shown = read.loc[
    [row for row in ROWS if row[1] in ("Signed", "Post", "Projection", "Sparse codes")]
]
experiment.table(
    "top_words",
    shown.apply(typical, axis=1, result_type="expand"),
    f"The top words of three dimensions on {leads[0]}, taken by their rank in DistRatio.",
)

# %% [markdown]
# ## Verdicts
#
# These claims are ours, or the paper's hopes, so *reproduced* means only that the claim held.

# %%
for group in groups:
    titles = [data.title for data in group]
    experiment.claim(
        f"Sparse codes of the same width, with at least {least_zeros:g}% zeros, come within "
        f"{most_loss:g} points of the signed vectors on {', '.join(titles)}",
        "Our goal",
        {
            f"{m}, {d}": claims.holds(
                met[m, d], str(cost[m, d]), "the measured values meet the goal"
            )
            for m, d in cost
            if d in titles
        },
        data=group,
        note="Judged on the measured change, not on its interval.",
    )
lead_data = [by_title[title] for title in leads]
experiment.claim(
    "Sparse codes classify better than Post",
    "Ours",
    {
        f"{m}, {d}": claims.gain(change(m, "Sparse codes", d, against="Post"))
        for d in leads
        for m in MODELS
    },
    data=lead_data,
)
experiment.claim(
    "Naive Bayes does better on sparse codes than on Post",
    "Ours",
    {
        f"{m}, {d}": claims.gain(change(m, "Sparse codes", d, "naive Bayes_correct", "Post"))
        for d in leads
        for m in MODELS
    },
    data=lead_data,
)
for scheme, where in {"Post": "Gerek et al., §V", "Sparse codes": "Ours"}.items():
    ratios = {m: read.loc[[(m, scheme), (m, "Signed")], "dist_ratio"].to_numpy() for m in MODELS}
    experiment.claim(
        f"Dimensions are easier to interpret under {scheme} than with signs",
        where,
        {
            m: claims.holds(
                bool(after > 1.1 * before),
                f"{before:.2f} to {after:.2f}",
                "DistRatio rises by a tenth",
            )
            for m, (after, before) in ratios.items()
        },
        data=lead_data[0],
    )

# %% [markdown]
# ## What to try next
#
# - Raise `least_zeros` to 70. How fast does the cost grow, and do the top words improve?
# - `SparseCodes` is a scikit-learn transformer: put it between a model and `MultinomialNB` in a
#   pipeline, and it recodes unseen texts too.
# - [centring](centring.ipynb) asks whether Post does better once the vectors are centred.

# %%
experiment.finish()
