# %% [markdown]
# # Which settings give the paper's numbers?
#
# *Effects of Positivization on the Paragraph Vector Model* (Gerek et al., 2019), section IV.
#
# A paragraph vector is a list of numbers that is learned for a text. The paper sets its negative
# entries to zero, which it calls *Post*, and reports that erasing them
#
# - **costs little**, about two points of accuracy, on newsgroup posts, and
# - **gains** nearly two points on six million Yelp reviews. The authors tie that gain to the
#   corpus's size, and say that it needs confirming.
#
# They used the library gensim, but give no dimension, epochs or classifier, and their baselines are
# far below a well-trained model's. A *specification*, or setting, is one way to fill in those
# blanks. This notebook runs the plausible ones, and asks what erasing does in each.

# %% tags=["parameters"]
dataset = "demo_imdb"  # paper: "20news", where Post loses. A name, a path or a mapping
limit = 1200  # ours: how many texts to draw; 0 takes them all
reviews = ""  # paper: "yelp_full", where Post gains; "" leaves it out
reviews_limit = 0  # ours
other_limits = []  # ours: the first model is also trained on this many reviews
# ours: each model's architecture, dimension and epochs. gensim's defaults were PV-DM, 100 and 5
models = [["PV-DBOW", 32, 20], ["PV-DM", 32, 10]]
classifier_seeds = 5  # ours: how many seeds each classifier gets in "How much is luck?"
seeds = [0]  # ours
replay = False  # True reads finished runs from the published record, in place of training
output_dir = ""  # where tables and plots go; empty means runs/notebook/specification_curve
jobs = -1  # how many runs go at once; -1 means one for each core

# %%
import warnings
from collections.abc import Iterator
from itertools import product

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

from paravec import ParagraphVector
from paravec.data import load_dataset
from paravec.evaluation.classification import classify, make_splits
from paravec.experiments import Estimates, Experiment, claims, encode, printed
from paravec.studies.specification_plot import plot_curve

experiment = Experiment("specification_curve", globals())
posts = experiment.datasets(dataset, limit=limit)
review_sets = experiment.datasets(reviews, limit=reviews_limit)
datasets = posts | review_sets
warnings.filterwarnings("ignore", ".* texts are empty")  # they stay zero, with or without Post

# %% [markdown]
# ## The settings
#
# A setting is a model with a classifier. The paper's model is PV-DBOW, in which a text's vector is
# trained to predict the text's words. It can train word vectors at the same time ("with words").
# In PV-DM, gensim's default, the words nearby help with each prediction.
#
# The other settings are gensim's defaults of 2018: a window of 5 words, a learning rate of 0.025,
# words that occur at least 5 times, and a threshold of 0.001 for skipping frequent words.

# %%
ARCHITECTURES = {
    "PV-DBOW": ParagraphVector(),
    "PV-DBOW with words": ParagraphVector(train_words=True),
    "PV-DM": ParagraphVector(architecture="dm"),
}

trainers = {}
architecture_of = {}
for architecture, size, epochs in models:
    if architecture not in ARCHITECTURES:
        raise ValueError(f"{architecture!r} is not one of {', '.join(ARCHITECTURES)}.")
    name = f"{architecture}, {size} dimensions, {epochs} epochs"
    trainer = clone(ARCHITECTURES[architecture])
    trainers[name] = trainer.set_params(vector_size=size, epochs=epochs, learning_rate=0.025)
    architecture_of[name] = architecture

list(trainers)

# %% [markdown]
# The classifiers are scikit-learn's of that year, untuned. Four of them are also tried on
# standardised vectors, in which each dimension has mean 0 and variance 1. That does not matter to a
# forest or to naive Bayes. SGD is a linear classifier trained by stochastic gradient descent.


# %%
def classifiers(seed: int) -> dict:
    plain = {
        "logistic regression": LogisticRegression(max_iter=1000),
        "linear SVM": LinearSVC(random_state=seed),
        "nearest neighbours": KNeighborsClassifier(),
        "five passes of SGD": SGDClassifier(max_iter=5, tol=None, random_state=seed),
    }
    scaled = {f"{k}, standardised": make_pipeline(StandardScaler(), c) for k, c in plain.items()}
    forest = RandomForestClassifier(n_estimators=10, random_state=seed)
    return plain | scaled | {"forest of 10 trees": forest, "naive Bayes": GaussianNB()}


# %% [markdown]
# `run` trains one model, and fits each classifier twice: to the vectors as trained, and to
# $\max(d_{ij}, 0)$. `fits` lists pairs of a classifier's name and its seed, called `draw`.
#
# Picking among many settings by their test scores would find whatever we looked for. So the
# held-out texts are split in two: the validation half picks, and the test half is reported.
# Training sees both, without their labels. A dataset with no split of its own holds out a third.


# %%
def run(dataset: dict, model: ParagraphVector, fits: list, seed: int) -> Iterator[dict]:
    data = load_dataset(dataset)
    train, held = make_splits(data, n_folds=3)[0]
    labels = np.unique(data.labels, return_inverse=True)[1]  # as numbers from 0

    trained = clone(model).set_params(random_state=seed).fit(encode(data)).document_vectors_
    versions = {"as trained": trained, "Post": np.maximum(trained, 0)}

    # Every classifier meets both versions of the vectors.
    for (name, draw), (version, vectors) in product(fits, versions.items()):
        # Fit once. Frozen, the classifier is not fitted again when `classify` scores it.
        fitted = FrozenEstimator(classifiers(draw)[name].fit(vectors[train], labels[train]))
        # The held-out texts go alternately to validation and to the test.
        validation = classify(vectors, labels, [(train, held[::2])], classifier=fitted)
        test = classify(vectors, labels, [(train, held[1::2])], classifier=fitted)
        kept = {key: test[key] for key in ("accuracy", "macro_f1", "majority", "correct")}
        facts = {"classifier": name, "vectors": version, "draw": draw, "texts": len(labels)}
        yield facts | kept | {"validation": validation["accuracy"]}


# %%
def all_fits(seed: int) -> dict:
    """Give every classifier the model's seed, so that the intervals cover the luck of both."""
    return {"all": [(name, seed) for name in classifiers(seed)]}


runs = experiment.grid(run, dataset=datasets, model=trainers, seed=seeds, fits=all_fits)
runs = runs.assign(setting=runs.frame["model"] + " + " + runs.frame["classifier"])
changes = runs.difference("vectors", "Post", minus="as trained", per=["dataset", "setting"])

# %% [markdown]
# ## The curve
#
# First we make one table, with a row for each setting on each dataset. It holds the *baseline*,
# which is the accuracy before anything is erased, and the change that erasing makes.

# %%
as_trained = runs.where(vectors="as trained")
groups = as_trained.frame.groupby(["dataset", "setting", "model", "classifier"], sort=False)
curves = groups[["accuracy", "macro_f1", "majority", "validation"]].mean().reset_index()
curves = curves.rename(columns={"accuracy": "baseline", "macro_f1": "macro F1"})
curves["architecture"] = curves["model"].map(architecture_of)

effects = changes.frame  # value, low and high are the change and the ends of its 95% interval
effects["change"] = [row.estimate for row in changes]
curves = curves.merge(effects, on=["dataset", "setting"])
curves = curves.sort_values(["dataset", "value"], kind="stable")

# %% [markdown]
# Two more columns mark the rows.
#
# - A setting is *plausible*, and **decides** the answers, if it uses PV-DBOW as the paper does, and
#   beats always guessing the commonest label (the *majority class*) by over three points.
# - A setting is **near** the paper's if its validation accuracy is within a point of the printed
#   baseline, or is the closest of its architecture. Demo data and your own have no printed
#   baseline, so nothing is near there.

# %%
paper = {}
for title in posts:
    paper[title] = experiment.printed("positivization/table2")["accuracy"]
for title in review_sets:
    paper[title] = experiment.printed("positivization/table1")["accuracy"]
paper = pd.DataFrame(paper)  # the printed accuracies, with a column for each dataset

has_learned = curves["validation"] > curves["majority"] + 3
curves["decides"] = has_learned & (curves["architecture"] != "PV-DM")

printed_baseline = curves["dataset"].map(paper.loc["Baseline"])
curves["distance"] = (curves["validation"] - printed_baseline).abs()
closest = curves.groupby(["dataset", "architecture"])["distance"].transform("min")
curves["near"] = (curves["distance"] <= 1) | (curves["distance"] == closest)

# %%
choices = [*trainers, *classifiers(0)]
caption = (
    "Each column is one setting: what erasing changes (top), the accuracy before it (middle), and "
    "its model and classifier (bottom). Hollow marks play no part in the answers."
)
if experiment.judged:  # False on demo data and on your own
    caption = f"{caption} Dotted lines are printed values; diamonds are near the printed baseline."

for number, title in enumerate(datasets, start=1):
    plot = plot_curve(curves[curves["dataset"] == title], choices, title, paper[title])
    experiment.figure(f"curve{number}", plot, caption)

# %% [markdown]
# ## The answers
#
# We do not know which setting the authors had, so the plausible ones decide together, by their mean
# change. A single setting counts as losing, or gaining, if its whole 95% interval is below zero,
# or above it.

# %%
deciding = curves[curves["decides"]]


def mean_change(title: str, rows: pd.DataFrame) -> Estimates:
    """The mean change over the settings in these rows, beside the printed one."""
    chosen = changes.where(dataset=title, setting=list(rows["setting"]))
    printed_change = paper.loc["Post", title] - paper.loc["Baseline", title]
    return chosen.pooled("setting").beside(printed_change)


def tally(rows: pd.DataFrame) -> str:
    losses = (rows["high"] < 0).sum()
    gains = (rows["low"] > 0).sum()
    return f"lowers accuracy in {losses} of {len(rows)} plausible settings and raises it in {gains}"


# %% [markdown]
# ### Does erasing cost accuracy on the posts, and is the cost small?
#
# The paper concludes that where erasing has an effect, it lowers accuracy. It calls its own loss of
# 2.24 points "slight", so a loss no larger counts as small. The settings near its printed baseline
# are reported too, but do not decide alone, since very different models reach that score.

# %%
SLIGHT = -printed("positivization/text", "Post on 20 Newsgroups")  # the printed change is -2.24

on_posts = deciding[deciding["dataset"].isin(posts)]
for title, rows in on_posts.groupby("dataset"):
    overall = mean_change(title, rows)
    experiment.claim(
        f"On the whole, erasing negative entries lowers accuracy on {title}",
        "Table II, §V",
        claims.loss(overall),
        found=(
            f"Erasing {tally(rows)}. On average it {overall.only.said()} points, and the changes "
            f"run from {rows['value'].min():+.1f} to {rows['value'].max():+.1f}."
        ),
        data=title,
    )

# %%
for title, rows in on_posts.groupby("dataset"):
    overall = mean_change(title, rows)
    n_costly = (rows["value"] < -SLIGHT).sum()
    most_accurate = rows.loc[rows["validation"].idxmax()]
    sentences = [
        f"On average erasing {overall.only.said()} points, and {n_costly} of {len(rows)} plausible "
        f"settings lose more than the paper's {SLIGHT:g}.",
        f"In the most accurate setting it {most_accurate['change'].said()}.",
    ]
    brief = f"It {overall.only.said()} points on average (paper: {SLIGHT:.1f})."
    if rows["near"].any():
        near_printed = mean_change(title, rows[rows["near"]])
        sentences.append(
            f"In the {rows['near'].sum()} near the printed baseline it {near_printed.only.said()}."
        )
        brief = f"{brief} A model as weak as the paper's {near_printed.only.said()}."

    experiment.claim(
        f"Erasing negative entries costs little accuracy on {title}",
        "Abstract, §V",
        claims.no_worse(overall, margin=SLIGHT),
        found=" ".join(sentences),
        data=title,
        note=(
            f"A small cost is at most {SLIGHT:g} points, the loss that the paper calls slight. "
            f"The settings are our list: {rows['model'].nunique()} PV-DBOW models, with "
            f"{rows['classifier'].nunique()} classifiers. Naive Bayes loses most."
        ),
        diagnosis=(
            "The paper's baseline is over 20 points below a well-trained model's, and the more "
            "accurate settings tend to lose more."
        ),
        headline=True,
        question=f"Does erasing cost little accuracy on {title}?",
        brief=brief,
    )

# %% [markdown]
# ### Does erasing raise accuracy on the reviews?

# %%
on_reviews = deciding[deciding["dataset"].isin(review_sets)]
for title, rows in on_reviews.groupby("dataset"):
    overall = mean_change(title, rows)
    n_texts = runs.where(dataset=title).frame["texts"].max()
    experiment.claim(
        f"Erasing negative entries raises accuracy on {title}",
        "Abstract, Table I, §V",
        claims.gain(overall),
        found=(
            f"On {n_texts:,} texts, erasing {tally(rows)}. "
            f"On average it {overall.only.said()} points."
        ),
        data=title,
        note=(
            'The paper had six million reviews, and says that its gain "needs to be confirmed". '
            "A gain that needs so many cannot be ruled out."
        ),
        diagnosis="The cause is unknown. gensim's own trainer loses as ours does in table1_yelp.",
        headline=True,
        question="Does erasing raise accuracy on Yelp?",
        brief=f"It {overall.only.said()} on {n_texts:,} reviews. The paper had six million.",
    )

# %% [markdown]
# ### Does it help more as the corpus grows?
#
# The first model is trained again on other numbers of reviews. Each change is the mean over the
# classifiers.

# %%
first_name = list(trainers)[0]
first_model = {first_name: trainers[first_name]}

for title, data in review_sets.items():
    samples = {}
    for size in sorted(other_limits):
        samples[f"{title}, limit {size}"] = data | {"limit": size}
    samples[title] = data

    grown = experiment.grid(run, dataset=samples, model=first_model, seed=seeds, fits=all_fits)
    labels = ["texts", "dataset", "classifier"]
    by_size = grown.difference("vectors", "Post", minus="as trained", per=labels)
    by_size = by_size.pooled("dataset", "classifier")
    experiment.finding(
        "Over many classifiers, does erasing negative entries help more as the corpus grows?",
        by_size,
        found=f"Erasing changes accuracy, in points, by {by_size.listed('on {texts:,} texts')}.",
        data=title,
        note=f"The model is {first_name}.",
    )

# %% [markdown]
# ### Which settings come near the printed baselines?

# %%
near = curves[curves["near"]]

for title, rows in near.groupby("dataset"):
    near_runs = as_trained.where(dataset=title, setting=list(rows["setting"]))
    baselines = near_runs.estimates("setting")
    n_tried = (curves["dataset"] == title).sum()
    experiment.finding(
        f"Which settings come near the printed baseline of {paper.loc['Baseline', title]:.2f}%?",
        baselines,
        found=(
            f"On {title}, {len(rows)} of {n_tried} settings do. Erasing changes their accuracy by "
            f"{rows['value'].min():+.1f} to {rows['value'].max():+.1f} points."
        ),
        data=title,
        note="Near means within a point on validation texts, or the closest of its architecture.",
    )

# %%
on_both = near[near.duplicated("setting", keep=False)]  # listed twice, once for each dataset
if len(on_both):
    table = on_both.set_index(["dataset", "setting"])[["baseline", "change"]]
    caption = "The settings that are near both printed baselines, and the change from erasing."
    experiment.table("near_both", table, caption)

# %% [markdown]
# ## How much is luck?
#
# The paper prints one figure for each cell. Here the first model's vectors stay fixed, and only the
# classifier's seed changes. The baseline and Post need not share a seed, so the luckiest change is
# Post's best accuracy less the baseline's worst.

# %%
RANDOM = ["five passes of SGD", "five passes of SGD, standardised", "forest of 10 trees"]

fits = {"random": list(product(RANDOM, range(classifier_seeds)))}
refits = experiment.grid(run, dataset=datasets, model=first_model, seed=seeds[:1], fits=fits)

luck = []
for (title, classifier), pair in refits.by("dataset", "classifier").items():
    before = pair.where(vectors="as trained").frame["accuracy"]
    after = pair.where(vectors="Post").frame["accuracy"]
    row = {
        "dataset": title,
        "classifier": classifier,
        "s.d. of the baseline": before.std(),
        "mean change": after.mean() - before.mean(),
        "least change": after.min() - before.max(),
        "greatest change": after.max() - before.min(),
    }
    luck.append(row)

luck = pd.DataFrame(luck).set_index(["dataset", "classifier"])
experiment.table("luck", luck, f"Points of accuracy, over {classifier_seeds} classifier seeds.")

# %% [markdown]
# ## Every setting
#
# These are the numbers behind the curves, from the greatest loss to the greatest gain. Macro F1 is
# a score that gives every class the same weight, however small the class is.

# %%
table = curves.set_index(["dataset", "setting"])[["baseline", "macro F1", "validation", "change"]]
caption = "Scores (%) before erasing, and the change in accuracy with its 95% interval."
experiment.table("specifications", table, caption)

# %% [markdown]
# ## What to try next
#
# - Add a classifier of your own to `classifiers`. Does a non-linear one lose less to erasing?
# - Add a model of 1,000 dimensions. Do longer vectors lose less when half is erased?

# %%
experiment.finish()
