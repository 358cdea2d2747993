# %% [markdown]
# # Your data: which method should you use?
#
# Give this notebook a file of labelled texts. It compares the papers' vectors with strong simple
# baselines, recommends one method, and saves it as a classifier. With or without labels, it also
# gives vectors, a map and a search. Set `path` and choose Run All, or
# see [the guide](../docs/your-data.md) for the command. Without a path it runs on demo reviews.

# %% tags=["parameters"]
path = ""  # a table, a text file, or a folder for each class; empty for demo data
text = ""  # the column of texts, by heading or position from 1; empty to find it
label = ""  # the column of labels, likewise; False for none
encoding = ""  # of all your files, such as "cp1250"; empty to detect it
test_path = ""  # held-out texts: scored at the end, and never trained on
unlabelled_path = ""  # more texts of the same kind, for the vectors to learn from
metric = "accuracy"  # what to recommend by: accuracy, or macro_f1 if small classes matter as much
folds = 5  # for cross-validation
query = ""  # a phrase, or a list of them, whose nearest texts to find; empty for typical words
groups = 0  # how many groups to make of texts without labels; 0 follows their number
words = ""  # whose neighbours to list, as "a, b" or ["a", "b"]; empty for typical words
nonnegative = False  # True saves vectors that have no negative entry, and many zeros
ngrams = 1  # 2 lets the vectors learn word pairs too, which helps in scripts without spaces
vector_size = 0  # 0, here and in the next three, follows the size of the data
epochs = 0  # passes over the texts
min_count = 0  # rarer words are dropped
repeats = 1  # seeds for each method; the standard profile sets 0
demo_size = 600  # reviews to use when there is no path
replay = False  # True reads the demo data's comparison from the published record
output_dir = ""  # empty for a folder in runs/notebook, which other parameters never replace
jobs = -1  # runs at once; -1 for one on each core

# %%
import warnings
from collections.abc import Iterator

from sklearn.base import BaseEstimator, clone
from sklearn.cluster import KMeans

from paravec import ClusterDriven, Corpus, ParagraphVector, Positivize, SparseCodes, TextClassifier
from paravec.classifier.text_classifier import usual_vectors
from paravec.experiments import Experiment, literal
from paravec.models.count_based import LSA, SPPMI
from paravec.studies.label_scores import score_answers
from paravec.studies.your_data import pictures, reading, report

experiment = Experiment("your_data", globals())
reading.check_parameters(globals())

# %% [markdown]
# ## What was read
#
# Check this first. If a wrong column was taken, name the right one with `text` or `label`.

# %%
files = {"test_path": test_path, "unlabelled_path": unlabelled_path, "encoding": encoding}
columns = {"text": text, "label": label}
own = reading.read_own_data(path, folds=folds, demo_size=demo_size, **columns, **files)
report.show_reading(experiment, own)
documents, labelled = own.documents(), not own.problem
train = documents.query("scored and part == 'main'")
test = documents.query("scored and part == 'held-out'")
learnable = documents.query("part != 'held-out'")["text"].tolist()
known, labels = train["text"].tolist(), train["label"].tolist()
unseen, truth = test["text"].tolist(), test["label"].tolist()
extra = own.extra.texts if own.extra else []

# The settings follow from the amount of text alone, and never from a score.
tokens = len(Corpus.from_texts(learnable, min_count=1).tokens)
rare = min_count or (1 if tokens < 20_000 else 2 if tokens < 500_000 else 5)
size = vector_size or min(max(len(learnable) // 5, 2), 100)
seeds = list(range(repeats or (3 if tokens < 250_000 else 1)))
sized = {"vector_size": size, "min_count": rare, "ngrams": ngrams}
experiment.say(f"For {tokens:,} tokens: {size} dimensions, and a min_count of {rare}.")

# %% [markdown]
# ## Which classifier?
#
# Each method is a [`TextClassifier`](../docs/classifier.md), so whichever wins can be saved. TF-IDF
# weights words and pairs by their rarity, and NBSVM weights them, and triples, by how far they
# favour a class. CCD sums word vectors that were drawn to each text's centroid. The last blends all
# three. A classifier cross-validates itself: no text is scored by vectors or weights that saw it.

# %%
ccd = usual_vectors(tokens).set_params(**sized)
ccd.set_params(epochs=epochs or max(ccd.epochs, min(1_500_000 // tokens, 100)))
settings = {  # from the simplest to the most costly; add your own, with any word vectors
    "TF-IDF": {"features": "tfidf"},
    "NBSVM": {"features": "nb"},
    "CCD": {"features": "vectors", "vectors": ccd},
    "CCD + n-grams": {"vectors": clone(ccd).set_params(ngrams=max(ngrams, 2))},
}
shared = {"folds": folds, "ngrams": max(ngrams, 3), "min_count": min_count or None}
shared["class_weight"] = "balanced" if metric == "macro_f1" else None
methods = {name: TextClassifier(**shared, **given) for name, given in settings.items()}


def run(method: TextClassifier, seed: int) -> Iterator[dict]:
    classifier = clone(method).set_params(random_state=seed).fit(known, labels, unlabelled=extra)
    answers = classifier.held_out()["predicted"]
    yield {"texts": "cross-validated", **score_answers(labels, answers, labels)}
    if unseen:
        yield {"texts": "held-out", **score_answers(truth, classifier.predict(unseen), labels)}


if labelled:
    runs = experiment.grid(run, method=methods, seed=seeds).on(metric)
    report.show_scores(experiment, runs, "comparison", "held_out")

# %% [markdown]
# The recommendation is the simplest method that cross-validation cannot tell from the highest
# scorer, comparing them text by text. Held-out scores play no part in it.

# %%
advice, classifier = [f"The methods were not compared. {own.problem}"], None
if labelled:
    cell = runs.where(texts="cross-validated").by("method")
    best = max(methods, key=lambda name: cell[name].estimate().value)
    choice = next(name for name in methods if (cell[best] - cell[name]).low <= 0)
    advice = report.advice(runs, choice, best)
    classifier = clone(methods[choice]).fit(known, labels, unlabelled=extra)
    classifier.text_column_ = own.text_column
    documents["predicted"] = classifier.predict(documents["text"])
    answers = classifier.held_out()["predicted"].to_numpy()
    documents.loc[train.index, "predicted"] = answers
    plot = pictures.draw_confusion(train["label"].to_numpy(), answers)
    experiment.figure("confusion", plot, f"Where {choice} puts each class's texts (% of the row).")
experiment.say(f"**{literal(advice[0])}** {literal(' '.join(advice[1:]))}")

# %% [markdown]
# ## The papers' models
#
# As in both papers, [each model](../docs/methods.md) learns once from all the texts that are not
# held out, without their labels, and logistic regression then classifies its vectors. They are
# scored as they are; positivized, with negative entries set to zero; and as
# [sparse codes](extensions/nonnegative.ipynb), a non-negative form that is learned so as to lose
# less. These vectors have read the texts that they are cross-validated on, which can flatter them,
# so they play no part in the recommendation.

# %%
# A rare word has a high association with any text that holds it, so SPPMI drops more of them.
frequent = {"min_count": max(rare, min(len(learnable) // 500, 100))}
usual_epochs = "auto" if path else 50  # short texts need many more than the demo's reviews
trained = sized | {"epochs": epochs or usual_epochs}
models = {
    "LSA": LSA(**sized),
    "SPPMI": SPPMI(shift=1, **sized | frequent),
    "PV-DBOW": ParagraphVector(**trained),
    "CCD": ClusterDriven(**trained),
    "PCD": ClusterDriven(cluster="pairwise", positive=10, **trained),
    "CBOW + CCD": ClusterDriven(local="cbow", **trained),
    "CCD on n-grams": ClusterDriven(**trained | {"ngrams": max(ngrams, 3)}),  # beyond the papers
}


# %%
def run_model(method: BaseEstimator, seed: int) -> Iterator[dict]:
    model = clone(method)
    if hasattr(model, "random_state"):
        model.set_params(random_state=seed)
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        plain = model.fit(learnable).transform(known + unseen)  # empty texts are counted below
    codes = SparseCodes(ordered=isinstance(model, LSA | SPPMI)).fit(plain[: len(known)])
    forms = {"plain": plain, "positivized": Positivize().transform(plain)}
    for form, vectors in (forms | {"sparse codes": codes.transform(plain)}).items():
        for scores in reading.classify_vectors(vectors, labels, truth, folds, seed):
            yield {"form": form, **scores}


if labelled:
    model_runs = experiment.grid(run_model, method=models, seed=seeds).on(metric)
    report.show_scores(experiment, model_runs, "models", "models_held_out")

# %% [markdown]
# ## A look at the vectors
#
# These come from the recommended method's model if it has one, and otherwise from CCD. They never
# see a label. Where there are no labels, k-means makes the groups.

# %%
model = clone(settings[choice].get("vectors", ccd) if labelled else ccd).fit(learnable)
shown = train if labelled else documents.query("part == 'main'")
view = report.View(experiment, model, shown["text"])
if not labelled:
    count = min(groups or min(max(len(shown) // 25, 2), 8), len(shown))
    found = KMeans(count, n_init=3, random_state=0).fit_predict(view.directions)
    documents.loc[shown.index, "group"] = [f"group {number + 1}" for number in found]
kinds = documents.loc[shown.index, "label" if labelled else "group"].to_numpy(str)
view.show_map(kinds)
typical = view.show_typical_words(kinds)
view.show_neighbours(words or [found[0] for found in typical][:8])

# %% [markdown]
# ## The texts nearest to a query
#
# TF-IDF finds texts that hold the query's own words, and is often the better for a short query.
# The vectors can also find texts that say the same thing in other words. Compare them on yours.

# %%
queries = query or [" ".join(found[:3]) for found in typical][:2]
view.show_nearest(queries, kinds)

# %% [markdown]
# ## What you keep
#
# Your texts are in the folder `private` and nowhere else, so the rest can be shared. The lines
# below use its files, from any folder.

# %%
codes = None
if nonnegative:
    codes = SparseCodes(ordered=isinstance(model, LSA | SPPMI)).fit(model.transform(learnable))
lines = report.keep(experiment, documents, advice, model, codes, classifier)
experiment.finish()
print(lines)
