# %% [markdown]
# # How the strength of the penalty matters
#
# *Effects of Positivization on the Paragraph Vector Model* (Gerek et al., 2019), section IV.
#
# The paper penalises the negative entries of its vectors during training, by their sizes (L1) or by
# their squares (L2). It tried several strengths λ, and reports the outcome in words alone:
#
# - under **L1** the larger strengths bring "significant decreases" in accuracy, while
# - most settings change it little, "especially" under **L2**.
#
# This notebook draws the missing curves, from a penalty that does nothing to one that leaves no
# negative entry, and asks how much can be removed for free.

# %% tags=["parameters"]
dataset = "demo_imdb"  # paper: "20news". A name, a path or a mapping
limit = 400  # ours: how many texts to draw; 0 takes them all
swept = ["001", "111"]  # paper: whether words, contexts and documents are penalised (δw δc δd)
# ours: the strengths λ to try for each norm
strengths = {"L1": [0.001, 0.01, 0.1], "L2": [0.01, 0.1, 1.0]}
removed = 90.0  # ours: the seven combinations use the weakest λ that removes this much (%)
vector_size = 32  # gensim: 100
window = 1  # gensim: 5
sample = None  # ours: how hard frequent words are subsampled; None suits it to the data
learning_rate = 0.05  # ours
epochs = 10  # ours
other_epochs = []  # ours: validation texts choose among `epochs` and these
other_rates = []  # ours: and among `learning_rate` and these
seed = 0  # ours
more_seeds = []  # ours: for the curves, on which the answers rest
replay = False  # True reads finished runs from the published record, in place of training
output_dir = ""  # where tables and plots go; empty means runs/notebook/penalty_strength
jobs = -1  # how many runs go at once; -1 means one for each core

# %%
import warnings
from collections.abc import Iterator
from inspect import getsource

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
from sklearn.base import clone

from paravec import ParagraphVector, Positivize, reference
from paravec.data import load_dataset
from paravec.evaluation.classification import classify, make_splits
from paravec.evaluation.signs import sign_profile, sign_profiles
from paravec.experiments import Estimates, Experiment, Runs, claims, encode
from paravec.studies import penalty_schemes as rules
from paravec.studies import scheme_changes as views

experiment = Experiment("penalty_strength", globals())
datasets = experiment.datasets(dataset, limit=limit)
title = list(datasets)[0]
data = datasets[title]
settings = experiment.settings(data, {"20news": {"sample": 3e-5}}, sample=sample)
warnings.filterwarnings("ignore", ".* texts are empty")  # table2_newsgroups counts them

# %% [markdown]
# ## The two penalties
#
# The model is PV-DBOW, in which a document's vector (a row of $D$) and each word's (in $W$) are
# trained to predict words, through context vectors ($C$). With a penalty $R$, its cost $J$ becomes
#
# $$J + \lambda \, \bigl(\delta_w R(W) + \delta_c R(C) + \delta_d R(D)\bigr)$$
#
# Each $\delta$ is 0 or 1, so the *scheme* "L1 001" is L1 on $D$ alone. At learning rate $\eta$, a
# step that touches a penalised row moves each of its negative entries $e$:
#
# $$\text{L1:}\quad e \leftarrow e + \eta\lambda
#   \qquad\qquad \text{L2:}\quad e \leftarrow e - 2\eta\lambda\, e$$
#
# L1 pushes equally hard however small the entry is. L2 pushes in proportion, and entries are mostly
# well below one, so at equal λ it is the gentler.
#
# `paravec/reference.py` says the same in code. Each step pulls a document's vector (in $D$) or a
# word's (in $W$) `towards` one context vector (in $C$), and pushes it `away` from a few others.

# %%
parts = [reference.pv_dbow, reference.pv_dbow_with_words, reference.l1, reference.l2]
source = "\n\n".join(getsource(part) for part in parts)
experiment.say(f"```python\n{source}```")

# %% [markdown]
# That is enough to train a toy of two texts. Watch what a penalty does to the first one's vector.

# %%
toy = [[0, 1, 2, 0, 1, 2], [3, 4, 5, 3, 4, 5]]
toy_penalties = {
    "Baseline": {},
    "L1 001": {"penalty": reference.l1, "strengths": {"D": 0.3}},
    "L2 001": {"penalty": reference.l2, "strengths": {"D": 0.3}},
}

first_text = {}
for scheme, options in toy_penalties.items():
    matrices, _ = reference.train(reference.pv_dbow_with_words, toy, window=1, **options)
    first_text[scheme] = matrices["D"][0]
pd.DataFrame(first_text).T.round(2)

# %% [markdown]
# `ParagraphVector` takes the same steps in compiled code. The model, the protocol and `run` are
# those of [table2_newsgroups](table2_newsgroups.ipynb), so the two notebooks share their runs.
# `run` trains one model under one scheme, and yields a row of scores. A model with no penalty, the
# *baseline*, yields a second row for *Post*, which erases its negative entries after training.


# %%
def run(dataset: dict, model: ParagraphVector, scheme: str, strength: float, seed: int) -> Iterator:
    data = load_dataset(dataset)
    splits, corpus = make_splits(data, n_folds=5), encode(data)
    splits = splits[:1] if len(corpus) > 50_000 else splits  # one fold then tests enough texts
    model = rules.with_scheme(model, scheme, seed, strength).fit(corpus)

    versions = {"as trained": model.document_vectors_}
    if model.penalty is None:
        versions["Post"] = Positivize().fit_transform(model.document_vectors_)
    empty = int((corpus.offsets[1:] == corpus.offsets[:-1]).sum())  # texts with no known word
    facts = sign_profiles(model) | {"epochs": model.epochs, "texts": len(corpus), "empty": empty}

    for version, vectors in versions.items():
        scores = classify(vectors, data, splits)
        del scores["predictions"]  # large, and not needed here
        signs = {f"documents_{key}": share for key, share in sign_profile(vectors).items()}
        yield {"vectors": version} | scores | facts | signs


# %% [markdown]
# The baseline gets the shortest training that comes within a point of the best accuracy on
# validation texts, which are held out of the classifier's training texts. The penalties use it too.

# %%
base = ParagraphVector(train_words=True, vector_size=vector_size, window=window, **settings)
schedules = rules.schedules(base, [epochs, *other_epochs], [learning_rate, *other_rates])

tuned = experiment.tune(
    run,
    over={"model": schedules},
    where={"vectors": "as trained"},
    within=1.0,
    dataset=datasets,
    scheme="Baseline",
    strength=0.0,
    seed=[seed],
)
schedule = tuned.frame["model"].iloc[0]
model = {schedule: schedules[schedule]}
experiment.say(f"The model trains for {schedule}.")


# %%
def train(strengths: dict[str, list[float]], seeds: list[int]) -> Runs:
    """The baseline and Post, and each scheme in `strengths` at each of the strengths it lists."""
    strengths = {"Baseline": [0.0]} | strengths
    runs = experiment.grid(
        run,
        dataset=datasets,
        model=model,
        scheme=list(strengths),
        strength=lambda scheme: strengths[scheme],
        seed=seeds,
    )
    return rules.with_mass_left(runs)


sweeps = {}
for deltas in swept:
    for norm in strengths:
        sweeps[f"{norm} {deltas}"] = sorted(strengths[norm])

runs = train(sweeps, [seed, *more_seeds])

# %% [markdown]
# ## The missing curves
#
# The *negative mass* is the summed size of the penalised matrices' negative entries, and we give
# what is left of it in per cent of the baseline's. An entry is *near zero* if it is below 1% of its
# matrix's root mean square.

# %%
MEASURES = {
    "accuracy": "accuracy (%)",
    "mass left": "negative mass left (%)",
    "documents_near_zeros": "entries of D near zero (%)",
}
averaged = [*MEASURES, "validation_accuracy"]

groups = runs.where(scheme=sweeps).frame.groupby(["scheme", "strength"], as_index=False)
points = groups[averaged].mean()
baseline = runs.where(scheme="Baseline").frame[averaged].mean()
baseline["mass left"] = 100

figure, axes = plt.subplots(1, 3, figsize=(10, 3.4))
for ax, measure in zip(axes, MEASURES, strict=True):
    ax.axhline(baseline[measure], color="0.4", linewidth=0.8)
    sns.lineplot(points, x="strength", y=measure, hue="scheme", style="scheme", markers=True, ax=ax)
    ax.set(xscale="log", xlabel="λ", ylabel=MEASURES[measure])
    ax.tick_params("x", rotation=45)
axes[0].get_legend().remove()
axes[1].get_legend().remove()
sns.move_legend(axes[2], "center left", bbox_to_anchor=(1, 0.5), frameon=False)

caption = (
    "Each penalty by its strength. Grey is the baseline. A scheme's digits say whether words, "
    "contexts and documents are penalised."
)
experiment.figure("strengths", figure, caption)

# %%
figure, ax = plt.subplots()
ax.axhline(baseline["accuracy"], color="0.4", linewidth=0.8)
sns.lineplot(
    points,
    x="mass left",
    y="accuracy",
    hue="scheme",
    style="scheme",
    markers=True,
    sort=False,  # join the points in order of strength
    estimator=None,
    ax=ax,
)
ax.set(xlabel=MEASURES["mass left"], ylabel=MEASURES["accuracy"])
ax.invert_xaxis()
experiment.figure("price", figure, "The same runs without λ: what each paid for what it removed.")

# %% [markdown]
# ## The answers
#
# The paper gives neither its strengths nor the matrices that it means. So each choice of matrices
# in `swept` is one part of each claim.
#
# ### Does a strong L1 penalty hurt?
#
# The largest strength decides.

# %%
changes = views.from_baseline(runs)
l1 = changes.where(scheme=[f"L1 {deltas}" for deltas in swept])
strongest = views.by_matrices(l1.where(λ=max(strengths.get("L1", [0]))))

experiment.claim(
    "A strong L1 penalty lowers accuracy",
    "§IV",
    claims.loss(strongest),
    found=(
        "By which vectors are penalised, the change in points at our strongest is "
        f"{strongest.listed('for {penalised}')}."
    ),
    note="The paper gives no strengths. Our strongest leaves almost no negative entry.",
    diagnosis="While one side of each dot product is left free, that side can carry the signs.",
    headline=True,
)

# %% [markdown]
# ### Is an L2 penalty harmless?
#
# All its strengths decide together, by their mean, and "unchanged" means within a point. A run that
# *collapses*, by losing over half of the baseline's lead on always guessing the commonest label,
# contradicts the claim however wide the interval is.

# %%
l2 = changes.where(scheme=[f"L2 {deltas}" for deltas in swept])
on_average = views.by_matrices(l2)
n_harmless = (l2.frame["value"] > -1).sum()

experiment.claim(
    "An L2 penalty leaves accuracy unchanged",
    "§IV",
    claims.no_effect(on_average),
    found=(
        f"It costs under a point in {n_harmless} of {len(l2)} settings, which range over "
        f"{l2.span()} points. By which vectors are penalised, the mean change is "
        f"{on_average.listed('for {penalised}')}."
    ),
    note="The paper says this of most of its settings, which it does not give. Ours range widely.",
    diagnosis=(
        "The model needs negative dot products for the pairs that do not occur. A strong penalty "
        "on all three matrices forbids them, under L2 as under L1."
    ),
    headline=True,
)

# %% [markdown]
# ### Is L2 the gentler of the two?
#
# Say that a strength *hurts* if it costs over a point on the validation texts. We compare the two
# norms at the strengths where L1 hurts. Matrices on which it never does are left out.

# %%
points["hurts"] = points["validation_accuracy"] < baseline["validation_accuracy"] - 1

leads = {}
for deltas in swept:
    harmful = points[points["hurts"] & (points["scheme"] == f"L1 {deltas}")]
    shared = [value for value in harmful["strength"] if value in strengths.get("L2", [])]
    if shared:
        at_those = runs.where(strength=shared)
        lead = at_those.difference("scheme", f"L2 {deltas}", minus=f"L1 {deltas}", per="strength")
        leads[rules.matrices_in_words(f"L1 {deltas}")] = lead.pooled("strength").only
leads = Estimates.of(leads)

experiment.claim(
    "Where an L1 penalty hurts, L2 does better",
    "§IV",
    claims.gain(leads),
    found=f"At equal strengths, L2's lead in points is {leads.listed('on {comparison}')}.",
    note="Comparing them at an equal λ is our reading. At the strongest, both can collapse.",
)

# %% [markdown]
# ### How much is free?
#
# For each scheme we take the strength that removes the most without hurting, and only then look at
# its test score.

# %%
free = {}
for scheme, rows in points[~points["hurts"]].groupby("scheme"):
    best = rows.loc[rows["mass left"].idxmin()]
    name = f"{scheme} at λ = {best['strength']:g}, removing {100 - best['mass left']:.1f}%"
    free[name] = changes.where(scheme=scheme, λ=best["strength"]).only
free = Estimates.of(free)
most_removed = 100 - points.loc[~points["hurts"], "mass left"].min()

experiment.finding(
    "How much of the negative entries' mass can a penalty remove for free?",
    free,
    found=f"Up to {most_removed:.0f}%, while accuracy changes by {free.span()} points.",
    note="Free means that it costs under a point on the validation texts, which chose each λ.",
)

# %% [markdown]
# ## The numbers behind the curves
#
# Macro F1 is a score that gives every class the same weight. Shrinking a whole matrix lowers its
# negative mass too, so *still negative* gives the negative entries' share of a matrix's magnitude,
# for the most negative of the penalised ones.

# %%
caption = "Accuracy ± its standard deviation over seeds, macro F1, and what is left negative (%)."
experiment.table("strengths", views.accuracy_table(runs), caption, digits={"λ": "g"})

# %%
experiment.table("changes", changes, "The change in accuracy from the baseline, in points.")

# %%
table = views.means(runs, {"documents_zeros": "zero", "documents_near_zeros": "near zero"})
caption = "Entries (%) of the documents' vectors that are exactly zero, and near zero."
experiment.table("zeros", table, caption, digits={"λ": "g"})

# %% [markdown]
# ## All seven combinations
#
# The paper leaves out 010, 011 and 101. Here each norm has one strength: the weakest that removes
# the share `removed` of the negative mass in the first scheme swept.
#
# The model needs $w \cdot c$ and $d \cdot c$ to be mostly negative. The first four combinations
# constrain one side of these products, and the last three both sides of one or more. Those three
# cost most. Under a strong L2 they can collapse, with $W$ and $D$ wholly positive and $C$ wholly
# negative.

# %%
combinations = {}
for norm in strengths:
    first_swept = points[points["scheme"] == f"{norm} {swept[0]}"]
    enough = rules.weakest_enough(first_swept.set_index("strength")["mass left"], removed)
    for deltas in ["001", "100", "101", "010", "011", "110", "111"]:
        combinations[f"{norm} {deltas}"] = [enough]

seven = train(combinations, [seed])
table = views.accuracy_table(seven).drop(columns="still negative")
caption = "Accuracy and macro F1 on one seed, and the negative mass left (%)."
experiment.table("combinations", table, caption, digits={"λ": "g"})

# %%
table = views.matrix_table(seven, "negative_mass")
caption = "The negative entries' share (%) of each matrix's magnitude."
experiment.table("signs", table, caption, digits={"λ": "g"})

# %% [markdown]
# ## What to try next
#
# - Add `"010"` to `swept`. Can $C$ alone be made non-negative at any strength?
# - Halve `learning_rate`. An L1 step is $\eta\lambda$, so how much of its harm is overshooting?
#
# ## Try your own penalty
#
# `penalty` also takes a function, which is given some rows and the learning rate and returns the
# rows after its step. This one is an L1 that stops at zero. A built-in penalty acts at every step
# of training, but a function acts on a text's vector once in an epoch, so its step must be larger.


# %%
def my_penalty(rows: np.ndarray, rate: float) -> np.ndarray:
    return np.where(rows < 0, np.minimum(rows + 20 * rate, 0), rows)


mine = clone(schedules[schedule]).set_params(penalty=my_penalty, penalize=["documents"])

# The scheme "Baseline" adds no penalty to the model's own.
my_runs = experiment.grid(
    run, dataset=datasets, model={"my_penalty": mine}, scheme="Baseline", strength=0.0, seed=[seed]
)
result = my_runs.frame.iloc[0]
experiment.say(
    f"With `my_penalty`, accuracy is {result['accuracy']:.1f}%, against the baseline's "
    f"{baseline['accuracy']:.1f}%, and {result['documents_zeros']:.0f}% of D is zero."
)

# %%
experiment.finish()
