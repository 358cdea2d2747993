# %% [markdown]
# # Your data: which method should you use?
#
# Give this notebook a file of labelled texts. It compares the papers' vectors with strong simple
# baselines, recommends one method, and saves it as a classifier. With or without labels, it also
# gives a vector for each text, a map of the texts and a way to search them.
#
# Set `path` and choose Run All, or see [the guide](../docs/own-texts.md#compare-methods) for the
# command. Without a path it runs on demo reviews.

# %% tags=["parameters"]
path = ""  # a table, a text file, or a folder for each class; empty for demo data
text = ""  # the column of texts, by heading or position from 1; empty to find it
label = ""  # the column of labels, likewise; False for none
encoding = ""  # of all your files, such as "cp1250"; empty to detect it
header = ""  # only if an error asks for it: the line of the headings, True or False
separator = ""  # only if asked: the mark between cells, or "none"
quote = ""  # only if asked: the mark around a text, or "none"
missing = ""  # only if asked: any labels that mean no label, such as "NA"
test_path = ""  # held-out texts: scored at the end, and never trained on
unlabelled_path = ""  # more texts of the same kind, for the vectors to learn from
metric = "accuracy"  # what to recommend by: accuracy, or macro_f1 if small classes matter as much
folds = 5  # how many parts the texts are split into, each to be tested in turn
query = ""  # a phrase, or a list of them, whose nearest texts to find; empty for typical words
groups = 0  # how many groups to make of texts without labels; 0 follows their number
words = ""  # whose neighbours to list, as "a, b" or ["a", "b"]; empty for typical words
nonnegative = False  # True saves vectors that have no negative entry, and many zeros
ngrams = 1  # 2 lets the vectors learn word pairs too, which helps in scripts without spaces
vector_size = 0  # entries in a vector; 0, here and in the next three, suits it to the data
epochs = 0  # passes over the texts
min_count = 0  # words that occur fewer times than this are dropped
repeats = 1  # how many times each method is trained, each with another random seed
demo_size = 600  # reviews to use when there is no path
replay = False  # True reads the demo data's comparison from the published record
output_dir = ""  # empty for a folder in runs/notebook, which other parameters never replace
jobs = -1  # runs at once; -1 for one on each core

# %%
import warnings
from collections.abc import Iterator

import numpy as np
from sklearn.base import BaseEstimator, clone
from sklearn.cluster import KMeans

from paravec import ClusterDriven, Corpus, ParagraphVector, Positivize, SparseCodes, TextClassifier
from paravec.classifier.text_classifier import usual_vectors
from paravec.experiments import Experiment, literal
from paravec.models.count_based import LSA, SPPMI
from paravec.studies.label_scores import score_answers, score_vectors
from paravec.studies.your_data import pictures, reading, report

experiment = Experiment("your_data", globals())
reading.check_parameters(globals())

# %% [markdown]
# ## What was read
#
# Check this first. If a wrong column was taken, name the right one with `text` or `label`.

# %%
own = reading.read_own_data(
    path,
    text=text,
    label=label,
    encoding=encoding,
    header=header,
    separator=separator,
    quote=quote,
    missing=missing,
    test_path=test_path,
    unlabelled_path=unlabelled_path,
    folds=folds,
    demo_size=demo_size,
)
report.show_reading(experiment, own)

# %% [markdown]
# `documents` has a row for each text. Its `part` is "main", "held-out" or "unlabelled". Nothing
# learns from the held-out texts, so they show how a method does on texts that it has never seen.
# `scored` is False for a text that cannot be tested fairly, such as a repeat of another.

# %%
documents = own.documents()
labelled = not own.problem  # whether there are classes to learn

train = documents.query("scored and part == 'main'")
train_texts = train["text"].tolist()
train_labels = train["label"].tolist()

test = documents.query("scored and part == 'held-out'")
test_texts = test["text"].tolist()
test_labels = test["label"].tolist()

unlabelled = documents.query("part == 'unlabelled'")["text"].tolist()
learnable = documents.query("part != 'held-out'")["text"].tolist()  # what the vectors may read

# %% [markdown]
# Settings that you left at 0 follow from the amount of text alone, and never from a score. A
# *token* is one word in the running text.

# %%
tokens = len(Corpus.from_texts(learnable, min_count=1).tokens)

if min_count:
    least_count = min_count
elif tokens < 20_000:
    least_count = 1
elif tokens < 500_000:
    least_count = 2
else:
    least_count = 5

usual_dimensions = int(np.clip(len(learnable) // 5, 2, 100))  # one for every five texts, up to 100
dimensions = vector_size or usual_dimensions
sized = {"vector_size": dimensions, "min_count": least_count, "ngrams": ngrams}

usual_repeats = 3 if tokens < 250_000 else 1
seeds = list(range(repeats or usual_repeats))

experiment.say(f"For {tokens:,} tokens: {dimensions} dimensions, and a min_count of {least_count}.")

# %% [markdown]
# ## Which classifier?
#
# Each method is a [`TextClassifier`](../docs/classifier.md), so whichever wins can be saved.
#
# - **TF-IDF** weights a text's words and pairs of words by their rarity.
# - **NBSVM** weights them, and triples, by how far they favour a class. Such runs of words are
#   called *n-grams*.
# - **CCD**, the centric model of Zhao et al. (2016), learns word vectors by drawing the words of
#   each text towards a common point. A text is the sum of its words' vectors.
# - **CCD + n-grams** blends all three.

# %%
ccd = usual_vectors(tokens).set_params(**sized)  # the classifier's own default model, resized
enough_epochs = min(1_500_000 // tokens, 100)  # a little text needs many passes
ccd_epochs = epochs or max(ccd.epochs, enough_epochs)
ccd.set_params(epochs=ccd_epochs)
ccd_on_pairs = clone(ccd).set_params(ngrams=max(ngrams, 2))

settings = {  # from the simplest to the most costly; add your own, with any word vectors
    "TF-IDF": {"features": "tfidf"},
    "NBSVM": {"features": "nb"},
    "CCD": {"features": "vectors", "vectors": ccd},
    "CCD + n-grams": {"vectors": ccd_on_pairs},
}

basic = TextClassifier(
    folds=folds,
    ngrams=max(ngrams, 3),
    min_count=min_count or None,
    class_weight="balanced" if metric == "macro_f1" else None,
)

methods = {}
for name, given in settings.items():
    methods[name] = clone(basic).set_params(**given)  # a copy of `basic`, with these changes

# %% [markdown]
# A classifier *cross-validates* itself: it splits the texts into `folds` parts, and labels each
# part with vectors and weights that never saw it. Accuracy is the share of texts labelled rightly.
# Macro F1 scores each class by itself and averages those scores, so small classes count in full.


# %%
def run(method: TextClassifier, seed: int) -> Iterator[dict]:
    classifier = clone(method).set_params(random_state=seed)
    classifier.fit(train_texts, train_labels, unlabelled=unlabelled)

    answers = classifier.held_out()["predicted"]  # its cross-validated answers
    yield {"texts": "cross-validated", **score_answers(train_labels, answers, train_labels)}
    if test_texts:
        answers = classifier.predict(test_texts)
        yield {"texts": "held-out", **score_answers(test_labels, answers, train_labels)}


if labelled:
    runs = experiment.grid(run, method=methods, seed=seeds).on(metric)
    report.show_scores(experiment, runs, "comparison", "held_out")

# %% [markdown]
# We recommend the simplest method that is not clearly worse than the highest scorer. The loop goes
# from the simplest up, and stops at the first whose gap in cross-validation could be chance.
# Held-out scores play no part in it.

# %%
if labelled:
    validated = runs.where(texts="cross-validated")
    best = validated.table("method")[metric].idxmax()
    for choice in methods:
        lead = validated.where(method=best) - validated.where(method=choice)
        if lead.low <= 0:  # the lead's 95% interval reaches zero
            break
    advice = report.advice(runs, choice, best)
else:
    advice = [f"The methods were not compared. {own.problem}"]

headline = literal(advice[0])
details = literal(" ".join(advice[1:]))
experiment.say(f"**{headline}** {details}")

# %% [markdown]
# The recommended classifier now labels every text. A text that it learned from keeps its
# cross-validated answer, so a disagreement with your label is worth a look.

# %%
classifier = None
if labelled:
    classifier = clone(methods[choice]).fit(train_texts, train_labels, unlabelled=unlabelled)
    classifier.text_column_ = own.text_column  # so that `paravec predict` reads the same column

    answers = classifier.held_out()["predicted"].to_numpy()
    documents["predicted"] = classifier.predict(documents["text"])
    documents.loc[train.index, "predicted"] = answers

    plot = pictures.draw_confusion(train["label"].to_numpy(), answers)
    experiment.figure("confusion", plot, f"Where {choice} puts each class's texts (% of the row).")

# %% [markdown]
# ## The papers' models
#
# As in both papers, [each model](../docs/methods.md) learns once from all the texts that are not
# held out, without their labels. Logistic regression then classifies its vectors.
#
# - **LSA** and **SPPMI** count the words in each text, weight the counts, and compress the table.
# - **PV-DBOW** trains a vector for each text to predict that text's words.
# - **PCD** is like CCD, but draws the words of a text towards each other.
# - **CBOW + CCD** also predicts each word from the few around it.
# - **CCD on n-grams** is our own variant, which also learns vectors for pairs and triples of words.

# %%
# A rare word has a high association with any text that holds it, so SPPMI drops more of them.
sppmi_count = max(least_count, min(len(learnable) // 500, 100))
usual_epochs = "auto" if path else 50  # short texts need many more than the demo's reviews
trained = sized | {"epochs": epochs or usual_epochs}  # the settings of the models that train

models = {
    "LSA": LSA(**sized),
    "SPPMI": SPPMI(shift=1, **sized).set_params(min_count=sppmi_count),
    "PV-DBOW": ParagraphVector(**trained),
    "CCD": ClusterDriven(**trained),
    "PCD": ClusterDriven(cluster="pairwise", positive=10, **trained),
    "CBOW + CCD": ClusterDriven(local="cbow", **trained),
    "CCD on n-grams": ClusterDriven(**trained).set_params(ngrams=max(ngrams, 3)),
}

# %% [markdown]
# The vectors are scored in three forms.
#
# - **Plain** vectors are as the model gives them.
# - **Positivized** vectors have their negative entries set to zero.
# - [**Sparse codes**](extensions/nonnegative.ipynb) have no negative entry either, but are learned
#   from the plain vectors so as to lose less.
#
# These models have read the texts that they are cross-validated on, which can flatter them. So they
# play no part in the recommendation.


# %%
def run_model(method: BaseEstimator, seed: int) -> Iterator[dict]:
    model = clone(method)
    if hasattr(model, "random_state"):
        model.set_params(random_state=seed)
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        model.fit(learnable)
        plain = model.transform(train_texts + test_texts)  # empty texts are counted below

    # The dimensions of LSA and SPPMI come in order of importance, and the coder is told so.
    coder = SparseCodes(ordered=isinstance(model, LSA | SPPMI))
    coder.fit(plain[: len(train_texts)])
    forms = {
        "plain": plain,
        "positivized": Positivize().transform(plain),
        "sparse codes": coder.transform(plain),
    }
    for form, vectors in forms.items():
        for scores in score_vectors(vectors, train_labels, test_labels, folds, seed):
            yield {"form": form, **scores}


if labelled:
    model_runs = experiment.grid(run_model, method=models, seed=seeds).on(metric)
    report.show_scores(experiment, model_runs, "models", "models_held_out")

# %% [markdown]
# ## A look at the vectors
#
# These come from the recommended method's model if it has one, and otherwise from CCD. They never
# see a label. Where there are no labels, k-means sorts the texts into groups of similar vectors.

# %%
if labelled:
    untrained = settings[choice].get("vectors", ccd)
    model = clone(untrained).fit(learnable)
    view = report.View(experiment, model, train["text"])
    kinds = train["label"].to_numpy(str)
else:
    main = documents.query("part == 'main'")
    model = clone(ccd).fit(learnable)
    view = report.View(experiment, model, main["text"])

    usual_groups = int(np.clip(len(main) // 25, 2, 8))  # one for every 25 texts, up to 8
    count = groups or usual_groups
    kmeans = KMeans(min(count, len(main)), n_init=3, random_state=0)
    numbers = kmeans.fit_predict(view.directions)  # the vectors, centred and of length 1
    kinds = np.array([f"group {number + 1}" for number in numbers])
    documents.loc[main.index, "group"] = kinds.tolist()

view.show_map(kinds)

# %%
typical = view.show_typical_words(kinds)  # a list of words for each group

# %%
most_typical = [group_words[0] for group_words in typical]
view.show_neighbours(words or most_typical[:8])

# %% [markdown]
# ## The texts nearest to a query
#
# TF-IDF finds texts that hold the query's own words, and is often the better for a short query.
# The vectors can also find texts that say the same thing in other words. The *cosine* measures how
# alike two vectors are, and is 1 if they point the same way.

# %%
typical_phrases = [" ".join(group_words[:3]) for group_words in typical]
view.show_nearest(query or typical_phrases[:2], kinds)

# %% [markdown]
# ## What you keep
#
# Your texts are in the folder `private` and nowhere else, so the rest can be shared. The lines
# below use its files, from any folder.

# %%
codes = None
if nonnegative:
    codes = SparseCodes(ordered=isinstance(model, LSA | SPPMI))
    codes.fit(model.transform(learnable))

lines = report.keep(experiment, documents, advice, model, codes, classifier)
experiment.finish()
print(lines)
