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
# ours: the strengths λ to try for each kind of penalty
strengths = {"L1": [0.001, 0.01, 0.1], "L2": [0.01, 0.1, 1.0]}
removed = 90.0  # ours: a penalty is strong if it removes this much (%) of the negative mass
vector_size = 32  # gensim: 100
window = 1  # gensim: 5
sample = None  # ours: smaller values skip more of the frequent words; None suits it to the data
learning_rate = 0.05  # ours
epochs = 10  # ours
other_epochs = []  # ours: other numbers of epochs to try, on validation texts
other_rates = []  # ours: other learning rates to try
seed = 0  # ours
more_seeds = []  # ours: further seeds for the curves and the answers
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
from paravec.evaluation.sign_profiles import sign_profile, sign_profiles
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
# L1 pushes equally hard however small the entry is. L2 pushes in proportion, so at equal λ it is
# the gentler on any entry smaller than a half.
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
toy = [[0, 1, 2, 0, 1, 2], [3, 4, 5, 3, 4, 5]]  # each number is a word
toy_penalties = {
    "Baseline": {},
    "L1 001": {"penalty": reference.l1, "strengths": {"D": 0.3}},
    "L2 001": {"penalty": reference.l2, "strengths": {"D": 0.3}},
}

first_text = {}
for scheme, options in toy_penalties.items():
    matrices, _ = reference.train(reference.pv_dbow_with_words, toy, window=1, **options)
    first_text[scheme] = matrices["D"][0]
pd.DataFrame(first_text).T.rename_axis(columns="entry").round(2)

# %% [markdown]
# `ParagraphVector` takes the same steps in compiled code. The model, the protocol and `run` are
# those of [table2_newsgroups](table2_newsgroups.ipynb), so the two notebooks share their runs.
# `run` trains one model under one scheme, and yields a row of scores. A model with no penalty, the
# *baseline*, yields a second row for *Post*, which erases its negative entries after training.


# %%
def run(dataset: dict, model: ParagraphVector, scheme: str, strength: float, seed: int) -> Iterator:
    data = load_dataset(dataset)
    splits, corpus = make_splits(data, n_folds=5), encode(data)
    # In a large corpus, the first split alone tests enough texts.
    splits = splits[:1] if len(corpus) > 50_000 else splits
    model = rules.with_scheme(model, scheme, seed, strength).fit(corpus)

    versions = {"as trained": model.document_vectors_}
    if model.penalty is None:
        versions["Post"] = Positivize().fit_transform(model.document_vectors_)
    # Offsets mark where each text starts, so two equal ones mean a text with no known word.
    empty = int((corpus.offsets[1:] == corpus.offsets[:-1]).sum())
    facts = sign_profiles(model) | {"epochs": model.epochs, "texts": len(corpus), "empty": empty}

    for version, vectors in versions.items():
        scores = classify(vectors, data, splits)
        del scores["predictions"]  # large, and not needed here
        signs = {f"documents_{key}": share for key, share in sign_profile(vectors).items()}
        yield {"vectors": version} | scores | facts | signs  # one row: | merges dicts


# %% [markdown]
# The baseline gets the shortest training that comes within a point of the best accuracy on
# validation texts, which are held out of the classifier's training texts. The penalties use it too.

# %%
base = ParagraphVector(train_words=True, vector_size=vector_size, window=window, **settings)
schedules = rules.schedules(base, [epochs, *other_epochs], [learning_rate, *other_rates])
experiment.train_equally_long("scheme", "strength")  # a penalty gets the epochs of its baseline

tuned = experiment.tune(
    run,
    over={"model": schedules},
    where={"vectors": "as trained"},  # Post's rows play no part in the choice
    within=1.0,  # take the first schedule within a point of the best
    dataset=datasets,
    scheme="Baseline",
    strength=0.0,
    seed=[seed],
)
schedule = tuned.frame["model"].iloc[0]
model = {schedule: schedules[schedule]}  # a grid takes each model under a name
experiment.say(f"The model trains for {schedule}.")


# %%
def train(strengths: dict[str, list[float]], seeds: list[int]) -> Runs:
    """Run the baseline, Post, and the penalties in `strengths`, such as {"L1 001": [0.1, 1]}."""
    strengths = {"Baseline": [0.0]} | strengths
    runs = experiment.grid(
        run,
        dataset=datasets,
        model=model,
        scheme=list(strengths),
        strength=lambda scheme: strengths[scheme],  # each scheme has its own list
        seed=seeds,
    )
    return rules.with_mass_left(runs)  # adds how much negative mass each run left


sweeps = {}  # the strengths to try for each scheme
for deltas in swept:
    for norm in strengths:  # "L1" or "L2"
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

penalised_runs = runs.where(scheme=list(sweeps)).frame
groups = penalised_runs.groupby(["scheme", "strength"], as_index=False)
points = groups[averaged].mean()  # the points of the curves, each a mean over seeds

baseline = runs.where(scheme="Baseline").frame[averaged].mean()
baseline["mass left"] = 100

# %%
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
caption = "The same runs: accuracy against the negative mass left. Each line follows a rising λ."
experiment.figure("price", figure, caption)

# %% [markdown]
# ## The answers
#
# The paper gives neither its strengths nor the matrices that it means.
#
# ### Does a strong L1 penalty hurt?
#
# We call a penalty *strong* if it removes `removed` per cent of the negative mass. The strong ones
# decide together, by their mean, and a "significant" decrease is one of over a point.
#
# Always guessing the commonest label (the *majority class*) sets a floor to accuracy. A model
# within three points of that floor has learned next to nothing, and decides nothing.

# %%
changes = views.from_baseline(runs)
floor = runs.frame["majority"].mean()
points["has learned"] = points["validation_accuracy"] > floor + 3


def changes_at(rows: pd.DataFrame) -> Estimates:
    """The change from the baseline at each of these points of the curves."""
    return Estimates.concat(changes.where(scheme=r.scheme, λ=r.strength) for r in rows.itertuples())


is_l1 = points["scheme"].str.startswith("L1")
strong = points[is_l1 & (points["mass left"] <= 100 - removed)]
deciding = strong[strong["has learned"]]
strong_changes = changes_at(strong)
strong_changes

# %%
experiment.claim(
    "A strong L1 penalty lowers accuracy",
    "§IV",
    {"the strong penalties' mean": claims.below(changes_at(deciding).pooled("scheme", "λ"), -1)},
    found=(
        f"A strong L1 penalty changes accuracy, in points, by {views.spans(strong_changes)}. "
        f"The mean leaves out any setting near the majority class: {len(strong) - len(deciding)} "
        f"of {len(strong)} here."
    ),
    note=(
        f"The paper gives no strengths. We call a penalty strong if it removes {removed:g}% of the "
        "negative entries' total size."
    ),
    diagnosis="While one side of each dot product is left free, that side can carry the signs.",
    headline=True,
    minor=True,
    question="Does a strong L1 penalty hurt?",
    brief=f"Accuracy changes by {views.spans(strong_changes)}.",
)

# %% [markdown]
# ### Is an L2 penalty harmless?
#
# The paper says this of "most" of its settings, which we cannot count, since it does not list them.
# So each choice of matrices in `swept` is one part of the claim. A part is judged by its mean
# change over the strengths, and "little" means within a point.
#
# A run *collapses* if it falls over half of the way from the baseline to the floor. One such run
# contradicts its part, however wide the interval is.

# %%
l2 = changes.where(scheme=[f"L2 {deltas}" for deltas in swept])
n_harmless = (l2.frame["value"] > -1).sum()
n_collapsed = sum(row.collapsed for row in l2)

experiment.claim(
    "An L2 penalty changes accuracy little in most settings",
    "§IV",
    claims.no_effect(views.by_matrices(l2)),
    found=(
        f"Depending on its strength, it changes accuracy, in points, by {views.spans(l2)}. "
        f"Of the {len(l2)} settings tried, {n_harmless} lose less than a point, if anything, and "
        f"the model collapses in {n_collapsed}."
    ),
    note="The paper does not give its settings. Ours range widely.",
    diagnosis=(
        "The cause is unknown. At λ = 1 on all vectors, the context vectors end small but wholly "
        "negative, and the others wholly positive. Ten times that strength does less harm."
    ),
    headline=True,
    minor=True,
    question="Is an L2 penalty mostly harmless?",
    brief=(
        f"Of {len(l2)} settings, {len(l2) - n_harmless} lose a point or more, and {n_collapsed} "
        "of those ruin the model."
    ),
)

# %% [markdown]
# ### Is L2 the gentler of the two?
#
# The paper does not set them side by side, so this question is ours. Say that a strength *hurts* if
# it costs over a point on the validation texts. We compare L2 with L1 at the strengths where L1
# hurts but has still learned something, and take the mean. A choice of matrices with no such
# strength is left out.
#
# At an equal λ, L2 also removes less. So we compare each of those L1 penalties once more, with the
# L2 penalty that leaves the most similar negative mass.

# %%
points["hurts"] = points["validation_accuracy"] < baseline["validation_accuracy"] - 1

leads = {}
at_similar_mass = {}
for deltas in swept:
    l1_scheme = f"L1 {deltas}"
    l2_scheme = f"L2 {deltas}"
    harmful = points[points["hurts"] & points["has learned"] & (points["scheme"] == l1_scheme)]
    shared = harmful[harmful["strength"].isin(strengths.get("L2", []))]
    if shared.empty:
        continue
    at_those = runs.where(strength=list(shared["strength"]))
    lead = at_those.difference("scheme", l2_scheme, minus=l1_scheme, per="strength")
    leads[rules.matrices_in_words(l1_scheme)] = lead.pooled("strength").only

    l2_mass = points[points["scheme"] == l2_scheme].set_index("strength")["mass left"]
    for strength, mass in zip(shared["strength"], shared["mass left"], strict=True):
        nearest = (l2_mass - mass).abs().idxmin()
        with_l2 = runs.where(scheme=l2_scheme, strength=nearest)
        with_l1 = runs.where(scheme=l1_scheme, strength=strength)
        name = f"{l2_scheme} at λ = {nearest:g} − {l1_scheme} at λ = {strength:g}"
        at_similar_mass[name] = with_l2 - with_l1

leads = Estimates.of(leads)
at_similar_mass = Estimates.of(at_similar_mass)
at_similar_mass

# %%
experiment.finding(
    "Where an L1 penalty hurts, does L2 do better?",
    leads,
    found=(
        "At the same strengths, L2's accuracy minus L1's, in points, is "
        f"{leads.listed('for {comparison}')}. Where the two leave a similar negative mass, it is "
        f"{at_similar_mass.span()}."
    ),
)

# %% [markdown]
# ### How much is free?
#
# For each scheme we take the strength that removes the most without hurting, and only then look at
# its test score. On a cross-validated file of your own, one fold's validation texts are another's
# test texts, so that score can be a little high. Held-out texts (`test_path`) avoid this.

# %%
harmless = points[~points["hurts"]]

free = {}
for scheme, rows in harmless.groupby("scheme"):
    best = rows.loc[rows["mass left"].idxmin()]
    name = f"{scheme} at λ = {best['strength']:g}, removing {100 - best['mass left']:.1f}%"
    free[name] = changes.where(scheme=scheme, λ=best["strength"]).only
free = Estimates.of(free)
most_removed = 100 - harmless["mass left"].min()

experiment.finding(
    "How much of the negative entries' mass can a penalty remove for free?",
    free,
    found=(
        f"Up to {most_removed:.0f}% of their total size, depending on which vectors are penalised. "
        f"Test accuracy then changes by {free.span()} points."
    ),
    note="Free means that it costs under a point on the validation texts, which chose each λ.",
)

# %% [markdown]
# ## The numbers behind the curves
#
# Two columns say how much is left negative, both in per cent.
#
# - **Mass left** is the negative mass of the penalised matrices, as a share of the baseline's. It
#   also falls if a matrix merely shrinks.
# - **Still negative** is not fooled by shrinking. It is a matrix's negative mass as a share of the
#   summed size of all its entries. We give the highest among the penalised matrices.
#
# *Macro F1* is a score that gives every class the same weight. The row *majority class* is what
# always guessing the commonest label would score.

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
# The paper leaves out 010, 011 and 101. Here L1 and L2 each keep to one strength: the weakest that
# removed `removed` per cent of the negative mass for the first entry of `swept`.
#
# The model needs $w \cdot c$ and $d \cdot c$ to be mostly negative. The combinations 001, 100, 101
# and 010 leave one side of each product free. The other three penalise both sides of a product, and
# cost most. Under a strong L2, 110 and 111 can collapse, with $W$ and $D$ wholly positive and $C$
# wholly negative.

# %%
combinations = {}
for norm in strengths:
    first_swept = points[points["scheme"] == f"{norm} {swept[0]}"]
    mass_left = first_swept.set_index("strength")["mass left"]
    enough = rules.weakest_enough(mass_left, removed)
    for deltas in ["001", "100", "101", "010", "011", "110", "111"]:
        combinations[f"{norm} {deltas}"] = [enough]

seven = train(combinations, [seed])
table = views.accuracy_table(seven).drop(columns="still negative")
caption = "Accuracy and macro F1 on one seed, and the negative mass left (%)."
experiment.table("combinations", table, caption, digits={"λ": "g"})

# %%
table = views.matrix_table(seven, "negative_mass")
caption = "Each matrix's negative mass, as a share (%) of the summed size of all its entries."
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
    f"{baseline['accuracy']:.1f}%. Of the entries of D, {result['documents_zeros']:.0f}% are zero."
)

# %%
experiment.finish()
