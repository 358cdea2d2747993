# %% [markdown]
# # When do the papers' vectors pay?
#
# Both papers train their vectors on the test texts too, without the labels. A classifier in use has
# no such luck: tomorrow's texts are not there today. This notebook keeps every test text unseen,
# and asks three questions of our own about [`TextClassifier`](../../docs/classifier.md):
#
# - Does a blend of n-grams and cluster-driven vectors beat each of its parts?
# - What do the vectors add, from a hundred labels up?
# - Do they add more when they can also read texts that have no label?

# %% tags=["parameters"]
dataset = "demo_imdb"  # ours, like all of these. A name, a path or a mapping
more_datasets = []  # more of them
limit = 600  # how many texts to draw from each; 0 takes them all
sizes = [100]  # numbers of labelled texts for the learning curve, which ends with all of them
most_unlabelled = 5000  # of the other training texts, how many the vectors may read
seeds = [0]  # each draws its own labelled texts, and starts its own vectors
replay = False  # True reads finished runs from the published record, in place of training
output_dir = ""  # where tables and plots go; empty means runs/notebook/classifier
jobs = -1  # how many runs go at once; -1 means one for each core

# %%
import numpy as np
import seaborn as sns

from paravec import TextClassifier
from paravec.data import load_dataset
from paravec.evaluation.classification import holdout
from paravec.experiments import Experiment
from paravec.studies.label_scores import score_answers

experiment = Experiment("classifier", globals())
datasets = experiment.datasets(dataset, *more_datasets, limit=limit)

# %% [markdown]
# ## The method
#
# `TextClassifier` fits linear models to three kinds of features:
#
# | Part | A text is |
# |:--|:--|
# | TF-IDF | its words and word pairs, weighted by rarity |
# | NBSVM | its words, pairs and triples, weighted by how far each favours a class |
# | Vectors | the sum of its words' and pairs' vectors, which the centric model (CCD) learns |
#
# Model $m$ gives a text the scores $s_m$, one for each class. The blend's probabilities are
#
# $$p = \mathrm{softmax}\Big(M \sum_m w_m s_m + b\Big), \qquad w_m \ge 0$$
#
# The weights $w$, the shifts $b$ and the matrix $M$, which lets neighbouring classes share
# evidence, are fitted on training texts that were held out from the models. A part that stands
# alone is tuned in just the same way. The test texts are the dataset's own, or else a fifth of it.

# %%
NGRAMS, BLEND, HELPED = "Both n-grams", "N-grams + vectors", "The same, with unlabelled texts"
methods = {
    "TF-IDF": {"features": ["tfidf"]},
    "NBSVM": {"features": ["nb"]},
    "Vectors": {"features": ["vectors"]},
    NGRAMS: {"features": ["tfidf", "nb"]},
    BLEND: {"features": ["tfidf", "nb", "vectors"]},  # the default
}
ALL = 0  # as a number of labels


def run(dataset: dict, method: dict, size: int, seed: int) -> dict:
    data = load_dataset(dataset)
    if data.labels is None:
        raise ValueError(f"{data.title} has no labels. Choose labelled texts.")
    texts, labels = np.array(list(data.texts), object), data.labels
    rows = np.arange(len(texts))
    [(_, fifth)] = holdout(labels)
    test = fifth if data.is_test is None else rows[data.is_test]
    shuffled = np.random.default_rng(seed).permutation(np.delete(rows, test))
    train, rest = np.split(shuffled, [size or len(shuffled)])

    classifier = TextClassifier(features=method["features"], random_state=seed)
    classifier.fit(texts[train], labels[train], unlabelled=texts[rest[: method.get("extra", 0)]])
    chances = classifier.predict_proba(texts[test])
    scores = score_answers(labels[test], classifier.classes_[chances.argmax(axis=1)], labels[train])
    del scores["macro_f1_by_item"]  # large, and no interval here needs it
    shares = {f"{part} share": 100 * share for part, share in classifier.shares_.items()}
    return scores | shares | {"labels": len(train), "confidence": 100 * chances.max(axis=1).mean()}


# %% [markdown]
# ## With all the labels

# %%
full = experiment.grid(
    run,
    dataset=datasets,
    method=methods,
    size=[ALL],
    seed=lambda method: seeds[:1] if method in ("TF-IDF", "NBSVM") else seeds,  # an SVM needs one
)
caption = "Accuracy and macro F1 (%) on unseen texts: the mean over seeds, ± its s.d."
experiment.scores("accuracy", full, ["dataset", "method"], caption)

cell = full.by("dataset", "method")
for part in ["TF-IDF", "NBSVM"]:
    gains = {title: cell[title, BLEND] - cell[title, part] for title in datasets}
    experiment.finding(f"How many points does TextClassifier gain over {part} alone?", gains)
gains = {title: cell[title, BLEND] - cell[title, NGRAMS] for title in datasets}
experiment.finding("With all the labels, how many points do CCD's vectors add to n-grams?", gains)

# %% [markdown]
# A part's *share* is how much of the movement in the blend's scores comes from it. *Confidence* is
# the mean probability of the predicted label, which should be close to the accuracy.

# %%
columns = ["tfidf share", "nb share", "vectors share", "confidence", "accuracy"]
table = full.where(method=BLEND).frame.groupby("dataset", sort=False)[columns].mean()
experiment.table("blend", table, "What the blend chose, and how sure it is (%).")

# %% [markdown]
# ## With fewer labels
#
# Labels cost money, and texts seldom do. N-grams can use only the labelled texts, while the vectors
# can also read the others.

# %%
three = {NGRAMS: methods[NGRAMS], BLEND: methods[BLEND]}
three[HELPED] = methods[BLEND] | {"extra": most_unlabelled}
curve = experiment.grid(
    run,
    dataset=datasets,
    method=three,
    size=lambda method: sizes if method == HELPED else [*sizes, ALL],
    seed=seeds,
)
lines = {"x": "labels", "y": "accuracy", "hue": "method", "style": "method", "markers": True}
panels = {"col": "dataset", "col_wrap": min(3, len(datasets)), "facet_kws": {"sharey": False}}
plot = sns.relplot(
    curve.frame, kind="line", errorbar="sd", height=2.8, aspect=1.1, **lines, **panels
)
plot.set(xscale="log").set_titles("{col_name}").set_axis_labels("labelled texts", "accuracy (%)")
experiment.figure("learning_curve", plot, "Test accuracy, ± s.d. over draws of the labelled texts.")

# %%
cell = curve.by("dataset", "size", "method")
questions = {
    BLEND: "With few labels, how many points do CCD's vectors add to n-grams?",
    HELPED: "How many points do vectors add to n-grams if they also read unlabelled texts?",
}
for method, question in questions.items():
    gains = {}
    for (title, size), runs in curve.where(method=method, size=sizes).by("dataset", "size").items():
        gains[f"{title}, {runs.frame['labels'].max():,} labels"] = runs - cell[title, size, NGRAMS]
    experiment.finding(question, gains)

# %% [markdown]
# ## What to try next
#
# - Raise `most_unlabelled`. How many texts without a label are worth one that has a label?
# - Give `TextClassifier` other `vectors`, such as `ClusterDriven(local="cbow")` or `SPPMI()`.
# - [Your data](../your_data.ipynb) compares these methods on a file of your own, and saves one.

# %%
experiment.finish()
