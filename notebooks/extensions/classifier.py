# %% [markdown]
# # When do the papers' vectors pay?
#
# Both papers train their vectors on the test texts too, without the labels. A classifier in use
# cannot do that, since its texts arrive later. The vectors also have a cheap rival in *n-grams*,
# the short runs of words, or of characters, that a text holds.
#
# [`TextClassifier`](../../docs/classifier.md) blends the vectors with n-grams. This notebook keeps
# every test text unseen, and asks three questions of our own:
#
# - **What do the vectors add to n-grams**, from a hundred labels up?
# - Do they add more when they can also read texts that have no label?
# - Does the blend beat each of its parts?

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

# %%
if not sizes:
    raise ValueError("sizes is empty. Give the learning curve a size, such as [100].")
datasets = experiment.datasets(dataset, *more_datasets, limit=limit)

# %% [markdown]
# ## The method
#
# `TextClassifier` fits linear models to four kinds of features:
#
# | Part | A text is |
# |:--|:--|
# | TF-IDF | its words and word pairs, weighted by rarity |
# | NBSVM | its words, pairs and triples, weighted by how far each favours a class |
# | Characters | the runs of one to five characters in its words, weighted in both of those ways |
# | Vectors | the sum of its words' and pairs' vectors |
#
# Characters let a word that was never seen, such as "dullest", count like one that was, such as
# "dull". That matters most in short texts, and in languages that give a word many forms.
#
# The vectors come from the centric model (CCD) of Zhao et al. (2016), which draws the words of one
# text towards a common point. It needs no labels. Alone, the vectors train for as long as
# `epochs="auto"` says. In the blend they train more briefly, to save time.
#
# Each model $m$ gives a text the scores $s_m$, one for each class. The blend adds them up with
# weights $w_m$, and softmax turns the sums into probabilities:
#
# $$p = \mathrm{softmax}\Big(M \sum_m w_m s_m + b\Big), \qquad w_m \ge 0$$
#
# Here $b$ raises or lowers each class. The matrix $M$ lets one class's score count towards another,
# as four stars might towards five. All of $w$, $b$ and $M$ are fitted on training texts that were
# held out from the models. A part that stands alone is tuned in the same way.
#
# Below, "All n-grams" is the blend of the first three parts, with no vectors. A dataset with no
# test set of its own is tested on a fifth of its texts.

# %%
NGRAMS = "All n-grams"
BLEND = "N-grams + vectors"
HELPED = "The same, with unlabelled texts"
ALL = 0  # the size that stands for all the training texts

methods = {
    "TF-IDF": {"features": ["tfidf"]},
    "NBSVM": {"features": ["nb"]},
    "Characters": {"features": ["characters"]},
    "Vectors": {"features": ["vectors"]},
    NGRAMS: {"features": ["tfidf", "nb", "characters"]},
    BLEND: {"features": ["tfidf", "nb", "characters", "vectors"]},  # the default
}


def run(dataset: dict, method: dict, size: int, seed: int) -> dict:
    data = load_dataset(dataset)
    if data.labels is None:
        raise ValueError(f"{data.title} has no labels. Choose labelled texts.")
    texts = np.array(list(data.texts), object)
    labels = data.labels

    # Set the test rows aside, and shuffle the others. The first `size` of those keep their labels,
    # and up to method["extra"] of the rest are read without one.
    rows = np.arange(len(texts))
    [(_, fifth)] = holdout(labels)  # a list of one pair: the training rows and the test rows
    test = fifth if data.is_test is None else rows[data.is_test]
    others = np.random.default_rng(seed).permutation(np.delete(rows, test))
    train = others if size == ALL else others[:size]
    spare = others[len(train) :]
    unlabelled = spare[: method.get("extra", 0)]

    classifier = TextClassifier(features=method["features"], random_state=seed)
    classifier.fit(texts[train], labels[train], unlabelled=texts[unlabelled])
    chances = classifier.predict_proba(texts[test])
    answers = classifier.classes_[chances.argmax(axis=1)]

    scores = score_answers(labels[test], answers, training=labels[train])
    del scores["macro_f1_by_item"]  # large, and no interval here needs it
    for part, share in classifier.shares_.items():
        scores[f"{part} share"] = 100 * share
    scores["labels"] = len(train)
    scores["confidence"] = 100 * chances.max(axis=1).mean()
    return scores


# %% [markdown]
# ## What do the vectors add to n-grams?
#
# Labels cost money, and texts seldom do. N-grams can use only the labelled texts, while the vectors
# can also read the others. A *learning curve* shows accuracy as the labels grow in number.


# %%
def sizes_for(method: str) -> list[int]:
    """With all the labels, no training text is left to be read without one."""
    return sizes if method == HELPED else [*sizes, ALL]


compared = {
    NGRAMS: methods[NGRAMS],
    BLEND: methods[BLEND],
    HELPED: methods[BLEND] | {"extra": most_unlabelled},
}
curve = experiment.grid(run, dataset=datasets, method=compared, size=sizes_for, seed=seeds)

# %%
plot = sns.relplot(
    curve.frame,
    kind="line",
    x="labels",
    y="accuracy",
    hue="method",
    style="method",
    markers=True,
    errorbar="sd",
    col="dataset",
    col_wrap=min(3, len(datasets)),
    facet_kws={"sharey": False},
    height=2.8,
    aspect=1.1,
)
plot.set(xscale="log")
plot.set_titles("{col_name}")
plot.set_axis_labels("labelled texts", "accuracy (%)")
caption = "Test accuracy. A band is one standard deviation over draws of the labelled texts."
experiment.figure("learning_curve", plot, caption)

# %% [markdown]
# Each answer is in points, with a 95% interval over seeds and test texts. "Few labels" is the mean
# over all of `sizes`.

# %%
with_all = curve.where(size=ALL).difference("method", BLEND, minus=NGRAMS, per="dataset")

few = curve.where(size=sizes)
blend_by_size = few.difference("method", BLEND, minus=NGRAMS, per=["dataset", "size"])
helped_by_size = few.difference("method", HELPED, minus=NGRAMS, per=["dataset", "size"])
with_few = blend_by_size.pooled("size")  # the mean over the sizes
helped = helped_by_size.pooled("size")

experiment.finding(
    "Do cluster-driven vectors improve a classifier of words and phrases, on new texts?",
    with_all,
    found=(
        f"With all the labels, adding the vectors changes accuracy by {with_all.span()} points. "
        "With few labels, and unlabelled texts for the vectors to read, it changes accuracy by "
        f"{helped.span()}."
    ),
)

# %%
experiment.finding(
    "With few labels and no other texts, what do the vectors add to n-grams?",
    with_few,
    found=f"Adding them changes accuracy by {with_few.span()} points, depending on the dataset.",
)

# %%
experiment.finding(
    "With few labels, what do the vectors add to n-grams if they also read unlabelled texts?",
    helped,
    found=f"Adding them changes accuracy by {helped.span()} points, depending on the dataset.",
    note=f"They read the training texts that got no label, up to {most_unlabelled:,} of them.",
)

# %%
by_size = few.difference("method", [BLEND, HELPED], minus=NGRAMS, per=["dataset", "size"])
table = by_size.table(columns="comparison")
table.columns = ["vectors", "with unlabelled texts"]
caption = (
    "Points of accuracy that the vectors add to n-grams, with 95% intervals. The size is the "
    "number of labelled texts, and a dataset that has fewer uses them all."
)
experiment.table("gains_by_size", table, caption)

# %% [markdown]
# ## Does the blend beat its parts?
#
# Here every method has all the labels. Macro F1 scores each class by itself and averages those
# scores, so small classes count in full.


# %%
def seeds_for(method: str) -> list[int]:
    """Lone n-grams have no random start, and lone vectors are slow, so a part runs only once."""
    return seeds if method in (NGRAMS, BLEND) else seeds[:1]


full = experiment.grid(run, dataset=datasets, method=methods, size=[ALL], seed=seeds_for)
caption = "Accuracy ± its standard deviation over seeds, and macro F1 (%), on unseen texts."
experiment.scores("accuracy", full, ["dataset", "method"], caption)

# %%
for part in ["TF-IDF", "NBSVM", "Characters"]:
    gains = full.difference("method", BLEND, minus=part, per="dataset")
    experiment.finding(
        f"Is TextClassifier's blend more accurate than {part} alone?",
        gains,
        found=f"Going from {part} to the blend changes accuracy by {gains.span()} points.",
    )

# %% [markdown]
# A part's *share* is how much of the movement in the blend's scores comes from it. *Confidence* is
# the mean probability of the predicted label, which should be close to the accuracy.

# %%
shares = ["tfidf share", "nb share", "characters share", "vectors share"]
columns = [*shares, "confidence", "accuracy"]
blends = full.where(method=BLEND).frame
table = blends.groupby("dataset", sort=False)[columns].mean()
experiment.table("blend", table, "Each part's share of the blend, and how sure the blend is (%).")

# %% [markdown]
# ## What to try next
#
# - Raise `most_unlabelled`. How many texts without a label are worth one that has a label?
# - Give `TextClassifier` other `vectors`, such as `ClusterDriven(local="cbow")` or `SPPMI()`.
# - [Your data](../your_data.ipynb) compares these methods on a file of your own, and saves one.

# %%
experiment.finish()
