# %% [markdown]
# # How the strength of the penalty matters
#
# *Effects of Positivization on the Paragraph Vector Model* (Gerek et al., 2019), section IV.
#
# The paper tried several strengths λ, and reports the outcome in words alone: most settings change
# accuracy little, "especially" under L2, while under L1 the larger ones bring "significant
# decreases". This notebook draws the missing curves, from a penalty that does nothing to one that
# leaves no negative entry, and asks how much can be removed for free.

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
more_seeds = []  # ours: for the curves, on which the verdicts rest
replay = False  # True reads finished runs from the published record, in place of training
output_dir = ""  # where tables and plots go; empty means runs/notebook/penalty_strength
jobs = -1  # how many runs go at once; -1 means one for each core

# %%
import warnings
from collections.abc import Iterator
from inspect import getsource
from itertools import product

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
from sklearn.base import clone

from paravec import ParagraphVector, Positivize, reference
from paravec.data import load_dataset
from paravec.evaluation.classification import classify, make_splits
from paravec.evaluation.signs import sign_profile, sign_profiles
from paravec.experiments import Experiment, Runs, claims, encode
from paravec.studies import penalty_schemes as rules
from paravec.studies import scheme_changes as views

experiment = Experiment("penalty_strength", globals())
[(title, name)] = experiment.datasets(dataset, limit=limit).items()
settings = experiment.settings(name, {"20news": {"sample": 3e-5}}, sample=sample)
warnings.filterwarnings("ignore", ".* texts are empty")  # table2_newsgroups counts them

# %% [markdown]
# ## The two penalties
#
# The cost is $J + \lambda\,(\delta_w R(W) + \delta_c R(C) + \delta_d R(D))$. At learning rate
# $\eta$, a step that touches a penalised row moves each of its negative entries $e$:
#
# $$\text{L1:}\quad e \leftarrow e + \eta\lambda
#   \qquad\qquad \text{L2:}\quad e \leftarrow e - 2\eta\lambda\, e$$
#
# L1 pushes equally hard however small the entry is. L2 pushes in proportion, and entries are mostly
# well below one, so at equal λ it is the gentler.
#
# `paravec/reference.py` says the same in code. Each step pulls a document's vector (in $D$) or a
# word's (in $W$) `towards` one context vector (in $C$), and pushes it `away` from a few others.
# That is enough to train a toy: watch what a penalty does to the first text's vector.

# %%
parts = [reference.pv_dbow, reference.pv_dbow_with_words, reference.l1, reference.l2]
experiment.say("```python\n" + "\n\n".join(map(getsource, parts)) + "```")

toy, first_text = [[0, 1, 2, 0, 1, 2], [3, 4, 5, 3, 4, 5]], {}
for label, step in {"Baseline": None, "L1 001": reference.l1, "L2 001": reference.l2}.items():
    penalty = {"penalty": step, "strengths": {"D": 0.3}} if step else {}
    matrices, _ = reference.train(reference.pv_dbow_with_words, toy, window=1, **penalty)
    first_text[label] = matrices["D"][0]
pd.DataFrame(first_text).T.round(2)

# %% [markdown]
# `ParagraphVector` takes the same steps in compiled code. The model, the protocol and `run` are
# those of [table2_newsgroups](table2_newsgroups.ipynb), so the two notebooks share their runs.


# %%
def run(dataset: dict, model: ParagraphVector, scheme: str, strength: float, seed: int) -> Iterator:
    data = load_dataset(dataset)
    splits, corpus = make_splits(data, n_folds=5), encode(data)
    splits = splits[:1] if len(corpus) > 50_000 else splits  # one fold then tests enough texts
    model = rules.with_scheme(model, scheme, seed, strength).fit(corpus)
    versions = {"as trained": model.document_vectors_}
    if model.penalty is None:
        versions["Post"] = Positivize().fit_transform(model.document_vectors_)
    empty = int((corpus.offsets[1:] == corpus.offsets[:-1]).sum())
    facts = sign_profiles(model) | {"epochs": model.epochs, "texts": len(corpus), "empty": empty}
    for version, vectors in versions.items():
        scores = classify(vectors, data, splits)
        del scores["predictions"]
        signs = {f"documents_{key}": share for key, share in sign_profile(vectors).items()}
        yield {"vectors": version} | scores | facts | signs


def train(models: dict, strengths: dict, seeds: list[int]) -> Runs:
    """The baseline and Post, and each scheme in `strengths` at each of its own."""
    strengths = {"Baseline": [0.0]} | strengths
    axes = {"scheme": list(strengths), "strength": lambda scheme: strengths[scheme], "seed": seeds}
    return rules.with_mass_left(experiment.grid(run, dataset={title: name}, model=models, **axes))


# %%
base = ParagraphVector(train_words=True, vector_size=vector_size, window=window, **settings)
models = rules.schedules(base, [epochs, *other_epochs], [learning_rate, *other_rates])
schedule = rules.well_trained(train(models, {}, [seed]))
model = {schedule: models[schedule]}

sweeps = {f"{norm} {deltas}": sorted(strengths[norm]) for deltas, norm in product(swept, strengths)}
runs = train(model, sweeps, [seed, *more_seeds])
signs = views.sign_table(runs).set_index("λ", append=True)[["D zero", "D near zero"]]
table = views.accuracy_table(runs).join(signs, on=["scheme", "λ"])
caption = f"Accuracy (%) ± s.d. over seeds, after {schedule}. Mass left is the summed size of the "
caption += "negative entries, in % of the baseline's. Near zero is below 1% of the root mean "
caption += f"square. {views.ROUNDED}"
experiment.table("strengths", table, caption, digits={"λ": "g"})

# %%
points = runs.where(scheme=sweeps).frame.groupby(["scheme", "strength"], as_index=False)
points = points[["accuracy", "mass left", "documents_near_zeros"]].mean()
lines = {"hue": "scheme", "style": "scheme", "markers": True, "sort": False, "estimator": None}
baseline = runs.where(scheme="Baseline").frame.assign(**{"mass left": 100})
PANELS = {"accuracy": "accuracy (%)", "mass left": "negative mass left (%)"}
PANELS["documents_near_zeros"] = "entries of D near zero (%)"

figure, axes = plt.subplots(1, 3, figsize=(10, 3.4))
for ax, (column, label) in zip(axes, PANELS.items(), strict=True):
    ax.axhline(baseline[column].mean(), color="0.4", linewidth=0.8)
    sns.lineplot(points, x="strength", y=column, legend=ax is axes[-1], ax=ax, **lines)
    ax.set(xscale="log", xlabel="λ", ylabel=label)
    ax.tick_params("x", rotation=45)
sns.move_legend(axes[-1], "center left", bbox_to_anchor=(1, 0.5), frameon=False)
caption = f"Each penalty by its strength. Grey is the baseline. {views.DIGITS}"
experiment.figure("strengths", figure, caption)

figure, ax = plt.subplots()
ax.axhline(baseline["accuracy"].mean(), color="0.4", linewidth=0.8)
sns.lineplot(points, x="mass left", y="accuracy", ax=ax, **lines)
ax.set(xlabel=PANELS["mass left"], ylabel=PANELS["accuracy"])
ax.invert_xaxis()
experiment.figure("price", figure, "The same runs without λ: what each paid for what it removed.")

# %% [markdown]
# ## How much is free?
#
# Say that a strength *hurts* if it costs over a point on the validation texts. For each scheme we
# take the strength that removes the most without hurting, and then look at its test score.

# %%
change = views.changes(runs)
means = runs.frame.groupby(["scheme", "strength"])[["validation_accuracy", "mass left"]].mean()
means["hurts"] = means["validation_accuracy"] < baseline["validation_accuracy"].mean() - 1
harmless = means.loc[list(sweeps)].query("not hurts")["mass left"]
free = {
    f"{rules.in_words(*key)}, removing {100 - harmless[key]:.1f}%": change[key]
    for key in harmless.groupby("scheme").idxmin()
}
question = (
    "How much of the negative mass can a penalty remove for free, and how does accuracy move?"
)
experiment.finding(question, free, note="Validation texts chose each strength.")

# %% [markdown]
# ## All seven combinations
#
# The paper leaves out 010, 011 and 101. Here each norm has one strength, from the first scheme
# swept. The model needs $w \cdot c$ and $d \cdot c$ to be mostly negative. The first four
# combinations constrain one side of these products, and the last three both sides of one or more.
# These cost most. Under a strong L2 they can collapse: all the vectors point one way, and $C$ is
# wholly negative.

# %%
enough = {}
for norm in strengths:
    left = means.loc[f"{norm} {swept[0]}", "mass left"]
    enough[norm] = float(min(left.index[left <= 100 - removed], default=left.index.max()))
pairs = product(strengths, ["001", "100", "101", "010", "011", "110", "111"])
seven = train(model, {f"{norm} {deltas}": [enough[norm]] for norm, deltas in pairs}, [seed])
signs = views.sign_table(seven)[["W negative", "C negative", "D negative"]]
table = views.accuracy_table(seven).drop(columns="still negative").join(signs)
caption = "Accuracy (%) on one seed, and the negative share (%) of each matrix's magnitude."
experiment.table("combinations", table, caption, digits={"λ": "g"})

# %% [markdown]
# ## The verdicts
#
# The paper gives neither its strengths nor the δ that it means. L1 is judged at its largest
# strength, and L2 at each of its own. Then the two are compared wherever L1 hurts.

# %%
l1 = [key for key in change if key[0].startswith("L1")]
largest = [(scheme, x) for scheme, x in l1 if x == max(sweeps[scheme])]
largest.sort(key=lambda key: means.loc[key, "validation_accuracy"])
checks = {rules.in_words(*key): claims.loss(change[key]) for key in largest}
about = {"are_settings": True, "headline": "strong_l1", "diagnosis": views.dearest(runs)}
experiment.claim("A strong L1 penalty lowers accuracy", "§IV", checks, **about)
l2 = {key: estimate for key, estimate in change.items() if key[0].startswith("L2")}
checks = {rules.in_words(*key): claims.no_effect(estimate) for key, estimate in l2.items()}
about["diagnosis"] = views.dearest(runs.where(scheme=["Baseline", *{scheme for scheme, _ in l2}]))
note = "The paper says this of most of its settings, which it does not give. Ours are a wide sweep."
experiment.claim("An L2 penalty leaves accuracy unchanged", "§IV", checks, note=note, **about)

hurt = [key for key in l1 if means.loc[key, "hurts"]] or largest
twins = {(scheme.replace("L1", "L2"), x): (scheme, x) for scheme, x in hurt}
twins = {key: twin for key, twin in twins.items() if key in l2}
cell = runs.by("scheme", "strength")
leads = {rules.in_words(*a).replace("L2", "L2 − L1"): cell[a] - cell[b] for a, b in twins.items()}
checks = {label: claims.gain(lead) for label, lead in leads.items()}
note = "Comparing them at an equal λ is our reading. At the strongest, both may have collapsed."
experiment.claim("Where L1 hurts, L2 does better", "§IV", checks, note=note, are_settings=True)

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


mine = clone(models[schedule]).set_params(penalty=my_penalty, penalize=["documents"])
result = train({"my_penalty": mine}, {}, [seed]).frame.iloc[0]
experiment.say(
    f"With `my_penalty`, accuracy is {result['accuracy']:.1f}%, against the baseline's "
    f"{baseline['accuracy'].mean():.1f}%, and {result['documents_zeros']:.0f}% of D is zero."
)

# %%
experiment.finish()
