# %% [markdown]
# # Your texts: what to use, and which findings hold
#
# This study compares classifiers on your labelled texts, and tests six of the two papers' findings
# on them. It also gives a vector for each text, a map of the texts and a way to search them.

# %% [markdown]
# Set `path` and choose Run All, or give your file to [`paravec study`](../docs/own-texts.md), which
# runs this notebook. Without a path it runs on demo reviews.

# %% tags=["parameters"]
path = ""  # a table, a text file, or a folder for each class; empty for demo data
text = ""  # the column of texts, by heading or position from 1; empty to find it
label = ""  # the column of labels, likewise; False for none
encoding = ""  # of all your files, such as "cp1250"; empty to detect it
header = ""  # only if an error asks for it: the line of the headings, True or False
separator = ""  # only if asked: the mark between cells, or "none"
quote = ""  # only if asked: the mark around a text, or "none"
missing = ""  # only if asked: any labels that mean no label, such as "NA"
test_path = ""  # held-out texts: the classifiers are scored on them, and nothing trains on them
unlabelled_path = ""  # more texts of the same kind, for the vectors to learn from
metric = "accuracy"  # what to recommend by: accuracy, or macro_f1 if small classes matter as much
folds = 0  # how many parts of the texts are tested in turn; 0 suits it to their number
query = ""  # a phrase, or a list of them, whose nearest texts to find; empty for typical words
groups = 0  # how many groups to make of texts without labels; 0 follows their number
words = ""  # whose neighbours to list, as "a, b" or ["a", "b"]; empty for typical words
nonnegative = False  # True saves vectors that have no negative entry, and many zeros
ngrams = 1  # 2 lets the vectors learn word pairs too, which helps in scripts without spaces
vector_size = 0  # entries in a vector; 0, here and in the next two, suits it to the data
epochs = 0  # passes that the papers' models make over the texts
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

from paravec import (
    SPPMI,
    ClusterDriven,
    Corpus,
    ParagraphVector,
    Positivize,
    SparseCodes,
    TextClassifier,
    Word2Vec,
)
from paravec.data import tokenize_reviews
from paravec.evaluation.classification import classify, stratified_folds
from paravec.evaluation.sign_profiles import sign_profile
from paravec.experiments import Experiment, Runs, claims
from paravec.experiments.users_datasets import folds_for, suited, vector_size_for
from paravec.studies.label_scores import score_answers
from paravec.studies.penalty_schemes import weakest_enough
from paravec.studies.your_data import forecast, pictures, reading, report, summary
from paravec.studies.your_data.shelf import Shelf

experiment = Experiment("your_data", globals())
reading.check_parameters(globals())
warnings.filterwarnings("ignore", ".* texts are empty")  # or every model would say so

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
# learns from the held-out texts, so they show how a classifier does on texts that it has never
# seen. `scored` is False for a text that cannot be tested fairly, such as a repeat of another.

# %%
documents = own.documents()
labelled = not own.problem  # whether there are classes to learn

train = documents.query("scored and part == 'main'")
train_rows = train.index.to_numpy()
train_texts = train["text"].tolist()
train_labels = train["label"].tolist()

test = documents.query("scored and part == 'held-out'")
test_texts = test["text"].tolist()
test_labels = test["label"].tolist()

unlabelled = documents.query("part == 'unlabelled'")["text"].tolist()
learnable = documents.query("part != 'held-out'")["text"].tolist()  # what the vectors may read

# %% [markdown]
# Every score comes from *cross-validation*: the texts are split into folds, and each fold is
# labelled by a classifier that learned from the other folds. With very many texts, testing the
# first fold is enough.
#
# The `corpus` is the texts cut into *tokens*, which are words and punctuation marks. The `shelf`
# keeps trained models, so that the recommended ones can be saved without being trained again.

# %%
n_folds = folds or folds_for(len(train))
all_folds = bool(folds) or len(train) <= reading.MOST_TESTED
seeds = list(range(max(repeats, 1)))

corpus = Corpus.from_texts(learnable, min_count=1, ngrams=ngrams, tokenizer=tokenize_reviews)
shelf = Shelf.of(corpus, train_texts, train_labels, unlabelled)

tested_folds = n_folds if all_folds else 1
if path or not replay:
    forecast.announce(experiment, corpus, train_labels, tested_folds, epochs, seeds, jobs)

# %% [markdown]
# ## Which classifier?
#
# Each is a [`TextClassifier`](../docs/classifier.md), so whichever wins can be saved.
#
# - **TF-IDF** weights a text's words and pairs of words by their rarity.
# - **NBSVM** weights them, and triples, by how far they favour a class.
# - The **blended** classifier joins those two with runs of characters, and with word vectors that
#   it learns from your texts. It is the one that `paravec train` makes.

# %%
settings = {  # from the simplest to the most costly; add your own, with any word vectors
    "TF-IDF": {"features": "tfidf"},
    "NBSVM": {"features": "nb"},
    "blended": {},
}

basic = TextClassifier(
    folds=n_folds if all_folds else None,
    ngrams=max(ngrams, 3),
    min_count=min_count or None,
    class_weight="balanced" if metric == "macro_f1" else None,
)

classifiers = {}
for name, given in settings.items():
    classifiers[name] = clone(basic).set_params(**given)  # a copy of `basic`, with these changes

# %% [markdown]
# A `TextClassifier` cross-validates itself while it learns. *Accuracy* is the share of texts
# labelled rightly. *Macro F1* scores each class by itself and averages those scores, so small
# classes count in full.


# %%
def run_classifier(method: TextClassifier, seed: int) -> Iterator[dict]:
    classifier = clone(method).set_params(random_state=seed)
    classifier.fit(train_texts, train_labels, unlabelled=unlabelled)
    shelf.put(classifier)

    tested = classifier.held_out()  # its cross-validated answers
    answers = tested["predicted"].to_numpy(str)
    scores = score_answers(tested["label"], answers, train_labels)
    rows = train_rows[tested.index]  # of `documents`
    yield {"texts": "cross-validated", "rows": rows, "answers": answers} | scores

    if test_texts:
        scores = score_answers(test_labels, classifier.predict(test_texts), train_labels)
        yield {"texts": "held-out"} | scores


if labelled:
    each_one = []
    for name, method in classifiers.items():  # in turn, since on many texts each needs gigabytes
        each_one.append(experiment.grid(run_classifier, method={name: method}, seed=seeds))
    classifier_runs = Runs.concat(each_one).on(metric)
    report.show_classifiers(experiment, classifier_runs)

# %% [markdown]
# We recommend the simplest classifier that is not clearly worse than the highest scorer. The loop
# goes from the simplest up, and stops at the first whose gap could be chance. Held-out scores play
# no part in it.


# %%
def first_good_enough(runs: Runs, names: list[str]) -> str:
    best = runs.where(method=names).table("method")[runs.score].idxmax()
    for name in names:
        lead = runs.where(method=best) - runs.where(method=name)
        if lead.low <= 0:  # the lead's 95% interval reaches zero
            break
    return name


classifier = None
if labelled:
    validated = classifier_runs.where(texts="cross-validated")
    choice = first_good_enough(validated, list(classifiers))
    classifier = shelf.fitted(classifiers[choice], train_texts, train_labels, unlabelled=unlabelled)
    classifier.text_column_ = own.text_column  # so that `paravec predict` reads the same column

# %% [markdown]
# That classifier now labels the texts. A text that it learned from keeps its cross-validated
# answer, so a disagreement with your label is worth a look.

# %%
if labelled:
    unseen = documents.drop(train_rows)
    if len(unseen):
        documents.loc[unseen.index, "predicted"] = classifier.predict(unseen["text"])

    tested = validated.where(method=choice).frame.iloc[0]
    documents.loc[tested["rows"], "predicted"] = tested["answers"]

    truth = documents.loc[tested["rows"], "label"].to_numpy()
    plot = pictures.draw_confusion(truth, tested["answers"])
    caption = f"Where the {choice} classifier puts each class's texts (% of the row)."
    experiment.figure("confusion", plot, caption)

# %% [markdown]
# ## The papers' models
#
# Each of [these models](../docs/methods.md) turns a text into a *vector*, which is a list of
# numbers. As in both papers, it learns from all the texts that are not held out, without their
# labels. Logistic regression then classifies the vectors.
#
# - **PV-DBOW** trains a *paragraph vector* for each text, to predict that text's words.
# - **PV-DBOW + words** also trains a vector for each word, to predict the words beside it. It is
#   the model of Gerek et al. (2019).
# - **CBOW** learns word vectors by predicting each word from the few around it. Here and in the
#   next three, a text's vector is the average of its words' vectors.
# - **CCD**, the centric model of Zhao et al. (2016), draws all the words of a text towards a common
#   point. What the whole text says about a word is called *global information*.
# - **PCD**, their pairwise model, draws the words of a text towards each other.
# - **CBOW + CCD** gives half of its weight to each of those two.
# - **CCD, paragraph vector** trains a vector for each text against CCD's word vectors, in place of
#   averaging them.
# - **SPPMI** is not trained. It counts the words in each text, weights the counts, and compresses
#   the table.
#
# Their settings are those that the papers' notebooks take on your data. They follow from the amount
# of text, and never from a test score.

# %%
usual = suited(len(corpus.tokens))
highest_count = int(corpus.counts.max())  # in a handful of texts, no word may occur five times
dimensions = vector_size or vector_size_for(len(corpus))
trained = {"vector_size": dimensions, "min_count": min_count or 1, "epochs": epochs or "auto"}

with_words = ParagraphVector(train_words=True, window=1, learning_rate=0.05, **trained)
with_words.set_params(sample=usual["sample"], min_count=min_count or min(5, highest_count))

models = {  # the slowest come first, so that no core waits at the end
    "PV-DBOW + words": with_words,
    "CBOW + CCD": ClusterDriven(local="cbow", global_weight=0.5, **trained),
    "CCD": ClusterDriven(**trained),
    "CCD, paragraph vector": ClusterDriven(pooling="paragraph", **trained),
    "PCD": ClusterDriven(cluster="pairwise", positive=10, **trained),
    "CBOW": Word2Vec(**trained),
    "PV-DBOW": ParagraphVector(**trained),
    "SPPMI": SPPMI(vector_size=dimensions, min_count=min_count or usual["min_count"]),
}

# %% [markdown]
# `run_model` trains one model, and yields a row of scores for each version of its vectors.
# PV-DBOW + words has two more versions, each a way to be rid of negative entries.
#
# - **Erased** vectors have their negative entries set to zero after training.
# - **Penalised** vectors pay for their negative entries during training, by an L1 penalty.


# %%
def run_model(method: BaseEstimator, strength: float, seed: int) -> Iterator[dict]:
    model = clone(method)
    if hasattr(model, "random_state"):
        model.set_params(random_state=seed)
    if strength:
        model.set_params(penalty="l1", penalty_strength=strength, penalize=["documents"])
    model.fit(corpus)
    if not isinstance(model, ParagraphVector):  # which is never recommended
        shelf.put(model)

    versions = {", penalised" if strength else "": model.document_vectors_}
    if isinstance(model, ParagraphVector) and model.train_words and not strength:
        versions[", erased"] = Positivize().transform(model.document_vectors_)

    epochs_taken = getattr(model, "epochs_", 0)  # counting takes none
    splits = stratified_folds(train_labels, n_folds)[:tested_folds]
    for version, vectors in versions.items():
        scores = classify(vectors[train_rows], train_labels, splits)
        del scores["predictions"]  # large, and not needed here
        yield {"version": version, "epochs": epochs_taken} | scores | sign_profile(vectors)


# %% [markdown]
# A model that has trained too little would lose unfairly. An *epoch* is one pass over the texts,
# and each model starts with as many as suit your data. It is compared with one that trained half as
# long, on *validation texts*, which are a tenth of each training set. If it has gained over a
# point, its epochs are doubled for as long as that helps. A model that is still rising after three
# doublings decides no question.
#
# A penalised model trains as long as the one without a penalty. We try two strengths.


# %%
def strengths(method: str) -> list[float]:
    return [0.0, 0.001, 0.01] if method == "PV-DBOW + words" else [0.0]


def seeds_for(method: str) -> list[int]:
    return seeds[:1] if method == "SPPMI" else seeds  # counting involves no chance


if labelled:
    experiment.check_training_lengths(corpus)
    experiment.train_equally_long("strength")
    tried = experiment.grid(run_model, method=models, strength=strengths, seed=seeds_for)

# %% [markdown]
# A penalty that is too weak to do anything would show nothing, and a very strong one is known to
# hurt. So as in [Table II](positivization/table2_newsgroups.ipynb), we keep the weakest that
# removes half of the negative entries' total size. That rule looks at no accuracy.

# %%
if labelled:
    by_strength = tried.where(method="PV-DBOW + words", version=["", ", penalised"])
    sizes = by_strength.frame.groupby("strength")["negative_mean"].mean()
    size_left = 100 * sizes / sizes[0.0]  # in per cent of that with no penalty
    penalty = weakest_enough(size_left, removed=50)

    runs = tried.where(strength=[0.0, penalty])
    runs = runs.assign(method=runs.frame["method"] + runs.frame["version"])  # one name for each row
    report.show_models(experiment, runs)

# %% [markdown]
# ## Which findings hold here?
#
# Each question compares two rows of that table, text by text, so a text that is hard for both does
# not widen the 95% interval of their difference. A *point* is one percentage point. The answer is
# *holds*, *holds in part*, *does not hold* or *cannot tell*, by
# [the same rules](../figures/claims.md#the-rules) as on the papers' data.
#
# ### What does erasing the negative entries cost?

# %%
if labelled:
    erasing = runs.difference("method", "PV-DBOW + words, erased", minus="PV-DBOW + words")
    experiment.claim(
        "Erasing the negative entries of text vectors lowers accuracy",
        "Gerek et al., Table II",
        claims.loss(erasing),
        found=f"Erasing them {summary.points(erasing)}.",
    )

# %% [markdown]
# ### What does a penalty on them cost?
#
# "Unchanged" means within a point. Table II also penalises word and context vectors, which can
# cost more.

# %%
if labelled:
    penalising = runs.difference("method", "PV-DBOW + words, penalised", minus="PV-DBOW + words")
    removed = 100 - size_left[penalty]
    experiment.claim(
        "Penalising the negative entries of text vectors leaves accuracy unchanged",
        "Gerek et al., Table II",
        claims.no_effect(penalising),
        found=f"A penalty that shrinks them by {removed:.0f}% {summary.points(penalising)}.",
        undecided="" if removed >= 50 else "The penalty is too weak here to show its cost.",
    )

# %% [markdown]
# ### Does global information help?
#
# Each fold's validation texts choose between half of the weight for it and all of the weight. The
# paper expects a gain on documents, and little on sentences.

# %%
if labelled:
    with_global = runs.where(method=["CCD", "CBOW + CCD"]).choose("method")
    both = Runs.concat([with_global.assign(method="with CCD"), runs.where(method="CBOW")])
    gain = both.difference("method", "with CCD", minus="CBOW")
    winners = with_global.trials.query("chosen")["method"]
    experiment.claim(
        "Learning from whole texts (global information) raises accuracy",
        "Zhao et al., Figure 4",
        claims.gain(gain),
        found=(
            f"Against nearby words alone (CBOW), bringing in CCD {summary.points(gain)}. "
            f"The validation texts chose {' or '.join(winners)}."
        ),
    )

# %% [markdown]
# ### Is a paragraph vector better than the average?
#
# It is "no better" if the average is at most a point behind it.

# %%
if labelled:
    averaging = runs.difference("method", "CCD", minus="CCD, paragraph vector")
    experiment.claim(
        "Training a vector for each text is no better than averaging its words' vectors",
        "Zhao et al., Figure 4",
        claims.no_worse(averaging),
        found=f"Averaging {summary.points(averaging)}.",
    )

# %% [markdown]
# ### CCD or PCD?
#
# The paper finds the two about equal on documents, and CCD weaker on sentences. We take your texts
# for sentences if most have fewer than 50 tokens.

# %%
if labelled:
    switching = runs.difference("method", "CCD", minus="PCD")
    typical_length = np.median([len(tokenize_reviews(each)) for each in train_texts])
    if typical_length < 50:
        statement = "On short texts, the centric model (CCD) is weaker than the pairwise one (PCD)"
        check = claims.loss(switching)
    else:
        statement = "On long texts, the centric model (CCD) and the pairwise one (PCD) score alike"
        check = claims.no_effect(switching)
    found = f"Against PCD, CCD {summary.points(switching)}."
    experiment.claim(statement, "Zhao et al., §2.2.2", check, found=found)

# %% [markdown]
# ### Does counting do as well as embedding?
#
# An *embedding* is a vector that is learned by training. "As well" means at most a point behind.

# %%
if labelled:
    counting = runs.difference("method", "SPPMI", minus=["PV-DBOW", "CCD"])
    to_paragraphs = summary.points(counting.where(comparison="SPPMI − PV-DBOW"))
    to_ccd = summary.points(counting.where(comparison="SPPMI − CCD"))
    experiment.claim(
        "Counting words (SPPMI) does as well as training an embedding",
        "Zhao et al., Table 6",
        claims.no_worse(counting),
        found=f"Against PV-DBOW, counting {to_paragraphs}. Against CCD, it {to_ccd}.",
    )

# %% [markdown]
# ## What to use
#
# For vectors we recommend one of the models that need no training to read a new text, again the
# first that is not clearly worse than the best. Without labels nothing can be compared, and it is
# CCD.

# %%
if labelled:
    vector_choice = first_good_enough(runs, ["CCD", "PCD", "CBOW", "CBOW + CCD", "SPPMI"])
    winner = runs.where(method=vector_choice)
    untrained = clone(models[vector_choice])
    if hasattr(untrained, "epochs"):
        untrained.set_params(epochs=int(winner.frame["epochs"].iloc[0]))
    model = shelf.fitted(untrained, corpus)
    shelf.keep_only(classifiers[choice], untrained)
    advice = [summary.on_classifier(classifier_runs, choice), summary.on_vectors(winner)]
else:
    model = shelf.fitted(models["CCD"], corpus)
    advice = [summary.on_no_labels(own.problem)]

summary.lead_with(advice)

# %% [markdown]
# ## A look at the vectors
#
# These are the recommended vectors, which never saw a label. Where there are no labels, k-means
# sorts the texts into groups of similar vectors.

# %%
if labelled:
    view = report.View(experiment, model, train["text"])
    kinds = train["label"].to_numpy(str)
else:
    main = documents.query("part == 'main'")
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
    codes = SparseCodes(ordered=isinstance(model, SPPMI))  # its dimensions come ranked
    codes.fit(model.transform(learnable))

lines = report.keep(experiment, documents, model, codes, classifier)
experiment.finish()
summary.write(experiment.folder, advice)
print(lines)
