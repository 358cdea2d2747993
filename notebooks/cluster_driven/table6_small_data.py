# %% [markdown]
# # Table 6 on a small dataset: is counting more robust?
#
# *Cluster-Driven Model for Improved Word and Text Embedding* (Zhao et al., 2016), section 5.5.
#
# [Table 6](table6_count_based.ipynb) compares counting (SPPMI) with two embedding models. On its
# small dataset, which has 2,000 reviews, the paper reports that
#
# - SPPMI is **better** than both embeddings;
# - extra, unlabelled text **lifts** the embeddings to its level.
#
# The paper does not say how long it trained the embeddings, or whether it tuned its classifier. So
# we try them both ways: tuned on validation texts, and as in the authors' public scripts.

# %% tags=["parameters"]
dataset = "demo_rt"  # paper: "rt2k", the small dataset. A name, a path or a mapping
limit = 1000  # ours: how many of its texts to draw; 0 takes them all
unlabelled = "demo_imdb"  # paper: "imdb", whose texts are added; "" leaves that out
unlabelled_limit = 800  # ours
n_folds = 3  # paper: 10, for a dataset that comes with no split
vector_size = 32  # authors' code: 100
epochs = 10  # authors' code: 20
more_epochs = 20  # ours: the embeddings also try this many, and validation texts choose
higher_rate = 0.1  # ours: likewise, a learning rate in place of word2vec's usual one
min_count = 1  # authors' code: 1, for all but SPPMI
seeds = [0]  # ours
replay = False  # True reads finished runs from the published record, in place of training
output_dir = ""  # where tables and plots go; empty means runs/notebook/table6_small_data
jobs = -1  # how many runs go at once; -1 means one for each core

# %%
from itertools import product

import pandas as pd
from sklearn.base import BaseEstimator, clone
from sklearn.linear_model import LogisticRegression

from paravec import SPPMI, ClusterDriven, ParagraphVector
from paravec.data import load_dataset, tokenize_reviews
from paravec.evaluation import classify
from paravec.experiments import Experiment, Runs, claims, encode, plots, printed, score_method

experiment = Experiment("table6_small_data", globals())
[(title, small)] = experiment.datasets(dataset, limit=limit).items()
extra = list(experiment.datasets(unlabelled, limit=unlabelled_limit).values())

# %% [markdown]
# ## Tuned, as in Table 6
#
# A small dataset gives few updates in an epoch, so each embedding chooses its schedule on
# validation texts. The classifier, logistic regression, chooses its regularisation there too.
# Each is trained on the small dataset alone, and then with more text, which has no labels.


# %%
def run(dataset: list, method: BaseEstimator, seed: int) -> dict:
    loaded = [load_dataset(name) for name in dataset]  # the first is classified
    return score_method(method, *loaded, seed=seed, n_folds=n_folds, tokenizer=tokenize_reviews)


# %%
shared = {"vector_size": vector_size, "min_count": min_count, "epochs": epochs}
embeddings = {"PV-DBOW": ParagraphVector(**shared), "CCD": ClusterDriven(**shared)}
schedules = {
    "usual": {},
    "longer": {"epochs": more_epochs},
    "faster": {"learning_rate": higher_rate},
}
alone, cell = {title: [small]}, {}
corpora = {"": alone} | ({", more text": {title: [small, *extra]}} if extra else {})

settings = experiment.settings(
    small, {"rt2k": {"shift": 0.3, "min_count": 10}}, shift=None, min_count=None
)
sppmi = {"SPPMI": SPPMI(vector_size=vector_size, **settings)}
cell["SPPMI"] = experiment.grid(run, dataset=alone, method=sppmi, seed=seeds[:1])
for (name, model), (more, texts) in product(embeddings.items(), corpora.items()):
    tried = {f"{name}, {k}{more}": clone(model).set_params(**v) for k, v in schedules.items()}
    trials = experiment.grid(run, dataset=texts, method=tried, seed=seeds[:1])
    best = {f"{name}, tuned{more}": tried[trials.best("method", by="validation_accuracy")]}
    cell |= experiment.grid(run, dataset=texts, method=best, seed=seeds).by("method")

# %% [markdown]
# ## As in the authors' scripts
#
# Their scripts train for a fixed number of epochs, and leave the classifier untuned: no intercept,
# $C = 1$, and the vectors as they come. [table6_checks](table6_checks.ipynb) measures their other
# departures from the paper.


# %%
def run_as_scripted(dataset: list, method: BaseEstimator, seed: int) -> dict:
    data, *others = [load_dataset(name) for name in dataset]
    corpus = encode(data, *others, tokenizer=tokenize_reviews, min_count=min_count)
    vectors = clone(method).set_params(random_state=seed).fit(corpus).document_vectors_
    untuned = LogisticRegression(fit_intercept=False, solver="newton-cg", tol=1e-6)
    return classify(
        vectors[: len(data.texts)].astype(float), data, classifier=untuned, n_folds=n_folds
    )


for more, texts in corpora.items():
    scripts = {f"{name}, as in the authors' script{more}": m for name, m in embeddings.items()}
    cell |= experiment.grid(run_as_scripted, dataset=texts, method=scripts, seed=seeds).by("method")

# %%
runs = Runs(pd.concat(each.frame for each in cell.values()), ["dataset", "method", "seed"])
caption = "Accuracy and macro F1 (%): the mean over seeds, ± its standard deviation."
experiment.scores("accuracy", runs, ["dataset", "method"], caption)
plot = plots.dots(runs, "dataset", "method", floor=not experiment.judged)
experiment.figure("accuracy", plot, "Each method's accuracy, with its 95% interval.")

# %% [markdown]
# ## The verdicts
#
# A gain needs its 95% interval to exclude zero. The two ways of training are settings that the
# paper leaves open, so a claim that holds under one alone "depends on settings".

# %%
paper = printed("cluster_driven/table6")
before, after = paper["RT-2k"], paper["RT-2k + unlabelled"]
WAYS, why = ["tuned", "as in the authors' script"], ""
for name in embeddings:
    tuned, untuned = (cell[f"{name}, {way}"].estimate().value for way in WAYS)
    why += f"{name} scores {tuned:.1f} when tuned, but {untuned:.1f} with the authors' schedule "
    why += f"and untuned classifier (printed: {before[name]}). "

checks = {}
for name, way in product(embeddings, WAYS[::-1]):
    lead = cell["SPPMI"] - cell[f"{name}, {way}"]
    checks[f"SPPMI − {name} {way}"] = claims.gain(lead, before["SPPMI"] - before[name])
claim = "On a small dataset SPPMI beats the embeddings"
experiment.claim(claim, "§5.5", checks, data=title, are_settings=True, diagnosis=why.strip())

checks = {}
for name, way in product(embeddings, WAYS[::-1]) if extra else []:
    lift = cell[f"{name}, {way}, more text"] - cell[f"{name}, {way}"]
    checks[f"{name} {way}"] = claims.gain(lift, after[name] - before[name])
claim = "Unlabelled text lifts the embeddings on a small dataset"
experiment.claim(
    claim, "§5.5", checks, are_settings=True, diagnosis=f"{why}So tuning leaves less to lift."
)

# %% [markdown]
# ## What to try next
#
# - Lower `limit`. Is there a size at which even the tuned embeddings fall behind SPPMI?

# %%
experiment.finish()
