# %% [markdown]
# # Behind Table 5: where our numbers differ
#
# *Cluster-Driven Model for Improved Word and Text Embedding* (Zhao et al., 2016), section 5.4.
#
# Some cells of our [Table 5](table5_sentiment.ipynb) differ from the printed ones. This notebook
# tries two explanations. Our training code might be at fault. Or the printed numbers might come
# from the authors' public scripts, which depart from the paper's text, where we follow it.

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

import numpy as np
from sklearn.base import BaseEstimator, clone
from sklearn.linear_model import LogisticRegression

from paravec import ClusterDriven, ParagraphVector
from paravec.data import load_dataset, tokenize_reviews
from paravec.evaluation.classification import classify, make_splits, tested
from paravec.experiments import Experiment, Runs, encode, score_method
from paravec.rivals.gensim_doc2vec import GensimParagraphVector

experiment = Experiment("table5_checks", globals())

# %% [markdown]
# ## The data
#
# In the paper the first dataset is IMDB. RT-2k and RT-s are *helped*: IMDB's texts are added to
# them while the vectors train. Subj is trained alone.

# %%
main = experiment.datasets(dataset, limit=limit)
helped = experiment.datasets(*documents, *sentences, limit=limit)
alone = experiment.datasets(*sentences_alone, limit=limit)

# %% [markdown]
# ## The models
#
# A paragraph vector is trained to predict its text's words, alone (PV-DBOW) or together with the
# words nearby (PV-DM). The paper's centric model (CCD) pulls each word towards a vector that is
# learned for its text, and then averages a text's words. CON. joins a paragraph vector to that
# average. None of them is tuned here.

# %%
shared = {"vector_size": vector_size, "min_count": min_count, "epochs": epochs}
pv_dm = ParagraphVector(architecture="dm", **shared)
pv_dbow = ParagraphVector(**shared)
ccd = ClusterDriven(**shared)
con = ClusterDriven(pooling="concat", **shared)

# %% [markdown]
# ## Is our trainer at fault?
#
# Our PV-DM falls short of the printed one, and so does PV-DBOW on Subj until it is tuned. The
# gensim library has paragraph vectors that share no code with ours. If they score the same at the
# same settings, our trainer is not the cause. gensim reads the texts in the order given, so we
# shuffle them once before it starts.


# %%
def run(dataset: list, method: BaseEstimator, seed: int) -> dict:
    loaded = [load_dataset(name) for name in dataset]  # the first is classified
    return score_method(method, *loaded, seed=seed, n_folds=n_folds, tokenizer=tokenize_reviews)


def run_gensim(dataset: list, method: ParagraphVector, seed: int) -> dict:
    data = load_dataset(dataset[0])
    corpus = encode(data, tokenizer=tokenize_reviews, min_count=1)
    model = GensimParagraphVector(**method.get_params(), reshuffle=False)
    vectors = model.set_params(random_state=seed).fit(corpus).document_vectors_
    # gensim's arithmetic varies with the processor, so a rerun may differ by up to a point.
    return classify(vectors, data, n_folds=n_folds) | {"tolerance": 1.0}


# %% [markdown]
# The first dataset is large, so it gets only PV-DM, and one seed.


# %%
def methods_for(dataset: str) -> dict:
    if dataset in alone:
        return {"PV-DM": pv_dm, "PV-DBOW": pv_dbow}
    return {"PV-DM": pv_dm}


def seeds_for(dataset: str) -> list[int]:
    return seeds if dataset in alone else seeds[:1]


texts = {title: [data] for title, data in (main | alone).items()}
ours = experiment.grid(run, dataset=texts, method=methods_for, seed=seeds_for)
theirs = experiment.grid(run_gensim, dataset=texts, method=methods_for, seed=seeds_for)
both = Runs.concat([ours.assign(trainer="ours"), theirs.assign(trainer="gensim")])

accuracies = both.estimates("dataset", "method", "trainer")
scores = accuracies.table(columns="trainer")
experiment.table("gensim", scores, "Accuracy (%) by trainer, with its 95% interval.")

# %%
gaps = both.difference("trainer", "ours", minus="gensim", per=["method", "dataset"])

experiment.finding(
    "Do our paragraph vectors differ from gensim's?",
    gaps,
    found=(
        "Using our code in place of the gensim library, at the same settings, changes accuracy by "
        f"{gaps.span()} points."
    ),
    data=main | alone,
)

# %% [markdown]
# ## The authors' scripts
#
# The paper speaks of ten-fold cross-validation, in which each tenth of a dataset is tested by a
# classifier that was fitted to the rest. Its authors' scripts for RT-2k and RT-s depart from that
# in two ways:
#
# - They fit the classifier to IMDB's training set, and test it on the whole of the small dataset.
# - They leave the classifier, a logistic regression, untuned. It has no intercept, the vectors are
#   not rescaled, and $C$, which sets how closely it fits its training texts, is left at 1.
#
# We try each departure alone, and both together. We cannot know that the printed numbers came from
# those scripts.


# %%
def try_scripts(dataset: dict, source: dict, method: BaseEstimator, seed: int) -> Iterator[dict]:
    data = load_dataset(dataset)
    other = load_dataset(source)
    corpus = encode(data, other, tokenizer=tokenize_reviews, min_count=min_count)
    model = clone(method).set_params(random_state=seed).fit(corpus)

    # The small dataset's rows come first, and then the other's.
    vectors = model.document_vectors_.astype(float)
    labels = np.concatenate([data.labels, other.labels])

    # A split is a pair: the rows to fit the classifier to, and the rows to test it on.
    folds = make_splits(data, n_folds=n_folds)
    protocols = {"its own folds": folds}
    if set(other.labels) == set(data.labels):  # else the other's classifier could not be right
        train, _ = make_splits(other, n_folds=n_folds)[0]
        protocols["the first dataset"] = [(train + len(data.texts), tested(folds))]

    untuned = LogisticRegression(fit_intercept=False, solver="newton-cg", tol=1e-6)
    classifiers = {"ours": None, "untuned": untuned}  # with None, classify tunes its own
    for fitted_to, splits in protocols.items():
        for name, classifier in classifiers.items():
            scores = classify(vectors, labels, splits, classifier=classifier)
            yield {"fitted to": fitted_to, "classifier": name, **scores}


# %%
methods = {"CCD": ccd, "PV-DBOW": pv_dbow, "CON.": con}
tried = experiment.grid(try_scripts, dataset=helped, source=main, seed=seeds[:1], method=methods)

if helped:
    table = tried.table(["dataset", "method", "fitted to"], "classifier")
    caption = "Accuracy (%) on one seed, by what the classifier is fitted to, and how it is tuned."
    experiment.table("untuned", table, caption)

# %% [markdown]
# Each method has four scores in that table, and we compare two. The paper's way, which our Table 5
# follows, fits our tuned classifier to the dataset's own folds. The scripts' way fits the untuned
# one to the first dataset, so it needs both datasets to have the same labels.

# %%
if helped and "the first dataset" in tried.by("fitted to"):
    ways = tried.by("classifier", "fitted to")  # a dict, with the runs of each of the four
    as_in_paper = ways["ours", "its own folds"].assign(way="as in the paper")
    as_scripted = ways["untuned", "the first dataset"].assign(way="as scripted")

    ccd_runs = Runs.concat([as_in_paper, as_scripted]).where(method="CCD")
    moves = ccd_runs.difference("way", "as scripted", minus="as in the paper", per="dataset")
    experiment.finding(
        "How far does the classifier of the authors' scripts move CCD?",
        moves,
        found=(
            "Classifying as the scripts do, and not as the paper says, changes the centric model's "
            f"accuracy by {moves.listed('points on {dataset}')}."
        ),
        data=helped,
    )

    leads = as_scripted.difference("method", "CON.", minus="PV-DBOW", per="dataset")
    experiment.finding(
        "With the classifier of the authors' scripts, how far does CON. lead PV-DBOW?",
        leads,
        found=(
            "Using the paper's best text vector (CON.) in place of a paragraph vector changes "
            f"accuracy by {leads.listed('points on {dataset}')}."
        ),
        data=helped,
        note="Here CON. is made from CCD. Table 5 lets validation texts choose PCD in its place.",
    )

# %% [markdown]
# In the published runs, our CCD is above its printed score on RT-s, and the scripts' classifier
# closes about half of that gap. On RT-2k ours is below the printed score, and neither departure
# lifts it there. The cause of that gap is unknown.
#
# ## What to try next
#
# - Give `pv_dm` a `window` of 1, as Table 5 does. Does gensim's PV-DM gain as much as ours?

# %%
experiment.finish()
