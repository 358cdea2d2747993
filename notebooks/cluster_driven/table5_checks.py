# %% [markdown]
# # Behind Table 5: where our numbers differ
#
# *Cluster-Driven Model for Improved Word and Text Embedding* (Zhao et al., 2016), section 5.4.
#
# [Table 5](table5_sentiment.ipynb) follows the paper's text. This notebook asks whether our
# trainer, or the departures in the authors' public scripts, explain the cells in which we differ
# from the printed table. These are our questions, so they get answers and no verdicts.

# %% tags=["parameters"]
dataset = "demo_imdb"  # paper: "imdb". A name, a path or a mapping
documents = []  # paper: ["rt2k"]. More datasets of documents, each helped by the first one's texts
sentences = ["demo_rt"]  # paper: ["rts"]. Datasets of sentences, helped likewise
sentences_alone = []  # paper: ["subj"]. Datasets of sentences, each trained on its own
limit = 800  # ours: how many texts to draw from each dataset; 0 takes them all
n_folds = 3  # paper: 10, for a dataset that comes with no split
vector_size = 32  # authors' code: 100
epochs = 10  # authors' code: 20
min_count = 1  # authors' code: 1
seeds = [0]  # ours. The costly checks take only the first
replay = False  # True reads finished runs from the published record, in place of training
output_dir = ""  # where tables and plots go; empty means runs/notebook/table5_checks
jobs = -1  # how many runs go at once; -1 means one for each core

# %%
from collections.abc import Iterator
from itertools import product

import numpy as np
from sklearn.base import BaseEstimator, clone
from sklearn.linear_model import LogisticRegression

from paravec import ClusterDriven, ParagraphVector
from paravec.data import load_dataset, tokenize_reviews
from paravec.evaluation.classification import classify, make_splits, tested
from paravec.experiments import Experiment, encode, score_method
from paravec.rivals.gensim_doc2vec import GensimParagraphVector

experiment = Experiment("table5_checks", globals())
long = experiment.datasets(dataset, *documents, limit=limit)
short = experiment.datasets(*sentences, limit=limit)
alone = experiment.datasets(*sentences_alone, limit=limit)
first = list(long)[0]
shared = {"vector_size": vector_size, "min_count": min_count, "epochs": epochs}
models = {"CCD": ClusterDriven(**shared), "PV-DBOW": ParagraphVector(**shared)}

# %% [markdown]
# ## Is our trainer at fault?
#
# Our PV-DM falls short of the printed one, and so does PV-DBOW on sentences until it is tuned.
# gensim is an independent implementation. If it agrees with ours at the same settings, the cause
# lies in the settings. It never shuffles, so we shuffle the texts for it, once.


# %%
def run(dataset: list, method: BaseEstimator, seed: int) -> dict:
    loaded = [load_dataset(name) for name in dataset]  # the first is classified
    return score_method(method, *loaded, seed=seed, n_folds=n_folds, tokenizer=tokenize_reviews)


def run_gensim(dataset: list, method: ParagraphVector, seed: int) -> dict:
    data = load_dataset(dataset[0])
    corpus = encode(data, tokenizer=tokenize_reviews, min_count=1)
    model = GensimParagraphVector(**method.get_params(), reshuffle=False)
    vectors = model.set_params(random_state=seed).fit(corpus).document_vectors_
    # gensim trains through BLAS, so on another processor `paravec verify` must allow a point.
    return classify(vectors, data, n_folds=n_folds) | {"tolerance": 1.0}


paragraphs = {"PV-DM": ParagraphVector(architecture="dm", **shared), "PV-DBOW": models["PV-DBOW"]}
axes = {
    "dataset": {title: [name] for title, name in ({first: long[first]} | alone).items()},
    "method": lambda dataset: paragraphs if dataset in alone else {"PV-DM": paragraphs["PV-DM"]},
    "seed": lambda dataset: seeds if dataset in alone else seeds[:1],
}
ours, theirs = (experiment.grid(f, **axes).by("method", "dataset") for f in (run, run_gensim))
answers = {f"ours − gensim's {m}, {t}": ours[m, t] - theirs[m, t] for m, t in ours}
note = "gensim scores " + "; ".join(f"{theirs[m, t].estimate()} with {m} on {t}" for m, t in ours)
experiment.finding("Do our paragraph vectors differ from gensim's?", answers, note=f"{note}.")

# %% [markdown]
# ## The authors' scripts
#
# The paper speaks of ten-fold cross-validation, but the scripts for RT-2k and RT-s fit the
# classifier to IMDB's training set, and test it on the whole of the small dataset. They also leave
# it untuned: no intercept, $C = 1$, and the vectors as they come. Both are tried here, at λ = 1.


# %%
def try_scripts(dataset: dict, source: dict, method: BaseEstimator, seed: int) -> Iterator[dict]:
    data, other = load_dataset(dataset), load_dataset(source)
    corpus = encode(data, other, tokenizer=tokenize_reviews, min_count=min_count)
    vectors = clone(method).set_params(random_state=seed).fit(corpus).document_vectors_
    splits, size = {"its own folds": make_splits(data, n_folds=n_folds)}, len(data.texts)
    if set(other.labels) == set(data.labels):
        train, _ = make_splits(other, n_folds=n_folds)[0]
        splits["the first dataset"] = [(train + size, tested(splits["its own folds"]))]
    labels = np.concatenate([data.labels, other.labels])
    untuned = LogisticRegression(fit_intercept=False, solver="newton-cg", tol=1e-6)
    for fitted_to, name in product(splits, ["ours", "untuned"]):
        classifier = untuned if name == "untuned" else None
        scores = classify(vectors.astype(float), labels, splits[fitted_to], classifier=classifier)
        yield {"fitted to": fitted_to, "classifier": name, **scores}


# %%
helped = {title: name for title, name in (long | short).items() if title != first}
methods = models | {"CON.": clone(models["CCD"]).set_params(pooling="concat")}
axes = {"dataset": helped, "source": {first: long[first]}, "seed": seeds[:1]}
tried = experiment.grid(try_scripts, **axes, method=methods)
if helped:
    table = tried.frame.pivot_table("accuracy", ["dataset", "method"], ["fitted to", "classifier"])
    experiment.table("untuned", table, "Accuracy (%) by the classifier's training set and kind.")
    changes, leads = {}, {}
    for title, group in tried.by("dataset").items():
        cell = group.by("method", "fitted to", "classifier")
        if ("CCD", "the first dataset", "untuned") in cell:
            scripted = {name: cell[name, "the first dataset", "untuned"] for name in methods}
            changes[f"CCD, {title}"] = scripted["CCD"] - cell["CCD", "its own folds", "ours"]
            leads[f"CON. − PV-DBOW, {title}"] = scripted["CON."] - scripted["PV-DBOW"]
    experiment.finding("How far does the authors' scripts' classifier move CCD?", changes)
    experiment.finding("With that classifier, how far does CON. lead PV-DBOW?", leads)

# %%
experiment.finish()
