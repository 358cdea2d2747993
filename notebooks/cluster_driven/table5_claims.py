# %% [markdown]
# # Beside Table 5: word order, paragraph vectors and cost
#
# *Cluster-Driven Model for Improved Word and Text Embedding* (Zhao et al., 2016), sections 2.2.2
# and 5.3.
#
# A model has *global information* if it learns from whole texts, and not just from the few words
# around each word. Beside [Table 5](table5_sentiment.ipynb), the paper says in words that
#
# - global information is worth **more than word order**;
# - it is what makes a **paragraph vector**, a vector that is trained for each text, good;
# - the paper's centric model (CCD) trains **faster** than its pairwise one (PCD), but needs more
#   memory.

# %% tags=["parameters"]
dataset = "demo_imdb"  # paper: "imdb". A name, a path or a mapping
documents = []  # paper: ["rt2k"]. More datasets of documents, each helped by the first one's texts
limit = 800  # ours: how many texts to draw from each dataset; 0 takes them all
n_folds = 3  # paper: 10, for a dataset that comes with no split
vector_size = 32  # authors' code: 100
epochs = 10  # authors' code: 20
pairwise_epochs = 10  # authors' code: 30, for PCD
positive = 10  # authors' code: 30 words from the same text for each word, in PCD
min_count = 1  # authors' code: 1
seeds = [0]  # ours
replay = False  # True reads finished runs from the published record, in place of training
output_dir = ""  # where tables and plots go; empty means runs/notebook/table5_claims
jobs = -1  # how many runs go at once; -1 means one for each core

# %%
import numpy as np
from sklearn.base import BaseEstimator, clone

from paravec import ClusterDriven, ParagraphVector, Word2Vec
from paravec.data import load_dataset, tokenize_reviews
from paravec.experiments import (
    Estimates,
    Experiment,
    Runs,
    claims,
    cpu_seconds,
    encode,
    intervals,
    score_method,
)
from paravec.studies.table5_rivals import run_rivals

experiment = Experiment("table5_claims", globals())

# %% [markdown]
# ## The data
#
# IMDB and RT-2k hold whole film reviews. RT-2k is small, so the paper adds IMDB's texts to it,
# without their labels, while it trains the vectors.

# %%
main = experiment.datasets(dataset, limit=limit)
more_documents = experiment.datasets(*documents, limit=limit)
long = main | more_documents
first = list(main)[0]

texts = {first: [main[first]]}  # for each dataset, what it trains on
for title, data in more_documents.items():
    texts[title] = [data, main[first]]

# %% [markdown]
# ## The methods
#
# - **CBOW** predicts a word from the few around it, so it has no global information.
# - **CCD** pulls each word towards a vector that is learned for its text, so it has only global
#   information.
# - **PV-DBOW** is a paragraph vector, which is trained to predict its text's words.
#
# With CBOW and CCD, a text's vector is the mean of its words' vectors. `score_method` trains a
# model, and scores logistic regression on its text vectors.


# %%
def run(dataset: list, method: BaseEstimator, seed: int) -> dict:
    loaded = [load_dataset(name) for name in dataset]  # the first is classified
    return score_method(method, *loaded, seed=seed, n_folds=n_folds, tokenizer=tokenize_reviews)


shared = {"vector_size": vector_size, "min_count": min_count, "epochs": epochs}
models = {"CCD": ClusterDriven(**shared), "PV-DBOW": ParagraphVector(**shared)}
methods = {"CBOW": Word2Vec(**shared)} | models
embedded = experiment.grid(run, dataset=texts, method=methods, seed=seeds)

# %% [markdown]
# For word order, the paper cites the two linear classifiers of Wang and Manning (2012), SVM and
# NBSVM. Each reads either single words (uni), or pairs of neighbouring words as well (bi).

# %%
kinds = {"dataset": main, "documents": more_documents}
rivals = run_rivals(
    experiment, networks=[], datasets=kinds, seeds=seeds, n_folds=n_folds, replay=replay
)
linear = rivals.where(method=["SVM-uni", "SVM-bi", "NBSVM-uni", "NBSVM-bi"])

runs = Runs.concat([embedded, linear])
caption = (
    "Accuracy ± its standard deviation over seeds, and macro F1 (%). Macro F1 weighs every label "
    "equally."
)
experiment.scores("documents", runs, ["dataset", "method"], caption)

# %% [markdown]
# ## The answers
#
# ### What is word order worth?
#
# It is worth what pairs of words add to single words. The paper says "about 2" points, and in its
# Table 5 that is the mean gain of the two classifiers on documents. So we take their mean too.

# %%
paper = experiment.printed("cluster_driven/table5")
for_svm = runs.difference("method", "SVM-bi", minus="SVM-uni", per="dataset", printed=paper)
for_nbsvm = runs.difference("method", "NBSVM-bi", minus="NBSVM-uni", per="dataset", printed=paper)
for_each = Estimates.concat([for_svm, for_nbsvm])
experiment.table("word_order", for_each, "Points of accuracy that pairs of words add.")

# %%
from_order = for_each.pooled("comparison")  # the mean of the two classifiers' gains
printed_order_gain = experiment.printed("cluster_driven/text", "gain from word order")

found = (
    "Reading pairs of words as well as single words changes accuracy by "
    f"{from_order.listed('points on {dataset}')}."
)
if experiment.judged:
    found = f"{found} The paper reports a gain of about {printed_order_gain:g}."

experiment.claim(
    "Word order raises sentiment accuracy on documents",
    "§5.3",
    claims.gain(from_order),
    found=found,
    on_own_data="Word order raises accuracy",
)

# %% [markdown]
# ### Is global information worth more?
#
# It is worth what CCD gains over CBOW. We work out that gain and word order's on each test text.
# `intervals.paired` then gives the mean of the first less the second, with its 95% interval.


# %%
def points(title: str, method: str) -> np.ndarray:
    """An array of seeds × test texts: 100 where the method's label is right, and 0 where wrong."""
    correct = runs.where(dataset=title, method=method).frame["correct"]
    return 100.0 * np.stack(correct)


from_global = runs.difference("method", "CCD", minus="CBOW", per="dataset")

excess = {}
for title in long:
    global_gain = points(title, "CCD") - points(title, "CBOW")
    svm_gain = points(title, "SVM-bi") - points(title, "SVM-uni")
    nbsvm_gain = points(title, "NBSVM-bi") - points(title, "NBSVM-uni")
    order_gain = (svm_gain + nbsvm_gain) / 2
    # If a model behind either gain is badly trained, their difference decides nothing either.
    both_gains = [from_global.where(dataset=title).only, from_order.where(dataset=title).only]
    excess[title] = intervals.paired(global_gain, order_gain).resting_on(both_gains)

# %%
beyond_order = Estimates.of(excess)

experiment.claim(
    "On documents, global information is worth more than word order",
    "§5.3",
    claims.gain(beyond_order),
    found=(
        "Learning from whole texts changes accuracy by "
        f"{from_global.listed('points on {dataset}')}. "
        f"Reading pairs of words changes it by {from_order.listed('on {dataset}')}."
    ),
    note=(
        "Word order's gain is the mean of two classifiers'. On IMDB one of them, NBSVM, gains as "
        "much from word order as the vectors do from global information."
    ),
    diagnosis=(
        "Global information gains less than the paper says, and word order more than it prints, "
        "partly because our NBSVM on single words is below its printed score. The rest is unknown."
    ),
    on_own_data="Global information is worth more than word order",
)

# %% [markdown]
# ### Where does a paragraph vector's advantage come from?
#
# If it comes from seeing the whole text, two things follow. PV-DBOW should beat CBOW, which never
# sees a whole text. And CCD, which does, should be at most a point behind PV-DBOW.

# %%
over_local = runs.difference("method", "PV-DBOW", minus="CBOW", per="dataset")
to_paragraph = runs.difference("method", "CCD", minus="PV-DBOW", per="dataset")
checks = {
    "the lead over CBOW": claims.gain(over_local),
    "the match with CCD": claims.no_worse(to_paragraph),
}

experiment.claim(
    "A paragraph vector's advantage comes from global information",
    "§1, Conclusion",
    checks,
    found=(
        "Going from word vectors that saw only nearby words to a paragraph vector changes accuracy "
        f"by {over_local.span()} points. Going on to word vectors that saw whole texts changes it "
        f"by {to_paragraph.span()}."
    ),
)

# %% [markdown]
# ### What do the paper's two models cost?
#
# PCD pulls each word towards several other words of its text, where CCD pulls it towards one
# vector. Both take time in proportion to the amount of text, so one dataset is enough to compare
# them. The published runs train each for as many epochs as the authors' scripts do.


# %%
def measure(dataset: dict, seed: int) -> dict:
    corpus = encode(load_dataset(dataset), tokenizer=tokenize_reviews, min_count=min_count)
    centric = clone(models["CCD"]).set_params(random_state=seed)
    pairwise = clone(centric)
    pairwise.set_params(cluster="pairwise", positive=positive, epochs=pairwise_epochs)

    result = {"texts": len(corpus), "words": len(corpus.words)}
    for name, model in {"CCD": centric, "PCD": pairwise}.items():
        started = cpu_seconds()
        model.fit(corpus)
        result[f"{name} seconds"] = cpu_seconds() - started
    return result


last = list(long)[-1]
timed = experiment.grid(measure, dataset={last: long[last]}, seed=seeds).frame
cost = timed.set_index("seed")[["texts", "words", "CCD seconds", "PCD seconds"]]
caption = "The last dataset's texts and distinct words, and the CPU seconds to train on it alone."
experiment.table("cost", cost, caption)

# %%
share = (cost["CCD seconds"] / cost["PCD seconds"]).mean()

experiment.claim(
    "The centric model (CCD) trains faster than the pairwise one (PCD)",
    "§2.2.2",
    claims.holds(share < 1, f"{share:.0%}", "less CPU time"),
    found=f"Training CCD takes {share:.0%} of the CPU time that training PCD does.",
    data=last,
    note="The paper adds that their results are comparable, which table5_sentiment tests.",
    undecided=claims.too_brief(cost["PCD seconds"].max()),
)

# %% [markdown]
# The paper adds that CCD needs much more memory. Both models keep a vector for each distinct word,
# and CCD also keeps one for each text. So the paper is right only where texts far outnumber words.


# %%
def count(dataset: dict) -> dict:
    corpus = encode(load_dataset(dataset), tokenizer=tokenize_reviews, min_count=min_count)
    return {"texts": len(corpus), "words": len(corpus.words)}


counts = experiment.grid(count, dataset=long).frame.set_index("dataset")[["texts", "words"]]
counts["CCD ÷ PCD"] = (counts["words"] + counts["texts"]) / counts["words"]
caption = "Each dataset's texts and distinct words, and the ratio of the vectors that are kept."
experiment.table("memory", counts, caption, digits={"CCD ÷ PCD": 2})

# %%
checks = {}
phrases = []
for title, ratio in counts["CCD ÷ PCD"].items():
    checks[title] = claims.holds(None, f"{ratio:.2f}", "many times as many vectors")
    phrases.append(f"{ratio:.2f} on {title}")

experiment.claim(
    "The centric model (CCD) needs much more memory than the pairwise one (PCD)",
    "§2.2.2",
    checks,
    found=f"The number of CCD's vectors, divided by that of PCD's, is {' and '.join(phrases)}.",
    undecided="The paper names no corpus, and may mean its two million Wikipedia articles.",
    note="It is not much more on these datasets. We lack the paper's Wikipedia.",
)

# %% [markdown]
# ## What to try next
#
# - `rivals` also holds NBSVM-tri, which reads triples of words. What is longer word order worth?

# %%
experiment.finish()
