# %% [markdown]
# # Beside Table 5: word order, paragraph vectors and cost
#
# *Cluster-Driven Model for Improved Word and Text Embedding* (Zhao et al., 2016), sections 2.2.2
# and 5.3.
#
# Around [Table 5](table5_sentiment.ipynb), the paper says in words that
#
# - global information is worth **more than word order**;
# - it is what makes a **paragraph vector** good;
# - the centric model (CCD) trains **faster** than the pairwise one (PCD).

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
from paravec.experiments import Experiment, claims, cpu_seconds, encode, printed, score_method
from paravec.experiments.intervals import mean
from paravec.rivals.linear import NBSVM
from paravec.rivals.ngram_classifier import NgramClassifier

experiment = Experiment("table5_claims", globals())
long = experiment.datasets(dataset, *documents, limit=limit)
first, last = list(long)[0], list(long)[-1]
texts = {title: [name, long[first]] for title, name in long.items()} | {first: [long[first]]}

# %% [markdown]
# ## Global information, word order and paragraph vectors
#
# CBOW sees only a window, and CCD only whole texts; both average their words. So CCD less CBOW is
# what global information is worth. NBSVM with pairs of words, less NBSVM with single words, is what
# word order is worth. And if a paragraph vector is good only because it sees the whole text, it
# should beat CBOW, but not CCD. `run` is [Table 6](table6_count_based.ipynb)'s.


# %%
def run(dataset: list, method: BaseEstimator, seed: int) -> dict:
    loaded = [load_dataset(name) for name in dataset]  # the first is classified
    return score_method(method, *loaded, seed=seed, n_folds=n_folds, tokenizer=tokenize_reviews)


shared = {"vector_size": vector_size, "min_count": min_count, "epochs": epochs}
models = {"CCD": ClusterDriven(**shared), "PV-DBOW": ParagraphVector(**shared)}
ngrams = {"NBSVM-uni": NgramClassifier(NBSVM(), 1), "NBSVM-bi": NgramClassifier(NBSVM(), 2)}
runs = experiment.grid(
    run,
    dataset=texts,
    method={"CBOW": Word2Vec(**shared), **models, **ngrams},
    seed=lambda method: seeds[:1] if method in ngrams else seeds,
)
experiment.scores("documents", runs, ["dataset", "method"], "Accuracy and macro F1 (%).")

# %%
two = printed("cluster_driven/text", "gain from word order")
order, beyond, advantage = {}, {}, {}
for title, group in runs.by("dataset").items():
    cell = group.by("method")
    right = {name: 100.0 * np.stack(each.frame["correct"]) for name, each in cell.items()}
    more = (right["CCD"] - right["CBOW"]) - (right["NBSVM-bi"] - right["NBSVM-uni"])
    order[f"gain from bigrams, {title}"] = claims.gain(cell["NBSVM-bi"] - cell["NBSVM-uni"], two)
    beyond[f"global gain − bigram gain, {title}"] = claims.gain(mean(more) - 0)
    advantage[f"PV-DBOW − CBOW, {title}"] = claims.gain(cell["PV-DBOW"] - cell["CBOW"])
    advantage[f"CCD − PV-DBOW, {title}"] = claims.no_worse(cell["CCD"] - cell["PV-DBOW"])
experiment.claim("On documents, word order is worth about 2 points", "§5.3", order, data=long)
claim = "On documents, global information is worth more than word order"
experiment.claim(claim, "§5.3", beyond, data=long)
claim = "A paragraph vector's advantage comes from global information"
experiment.claim(claim, "§1, Conclusion", advantage, data=long)

# %% [markdown]
# ## What the two cluster-driven models cost
#
# Both keep a vector for each word, and CCD one more for each text. Both take time in proportion to
# the number of tokens, so the last dataset of documents, on its own, is enough to compare them.


# %%
def measure(dataset: dict, seed: int) -> dict:
    corpus = encode(load_dataset(dataset), tokenizer=tokenize_reviews, min_count=min_count)
    centric = clone(models["CCD"]).set_params(random_state=seed)
    pairwise = clone(centric).set_params(cluster="pairwise", positive=positive)
    result = {"texts": len(corpus), "words": len(corpus.words)}
    for name, model in {"CCD": centric, "PCD": pairwise.set_params(epochs=pairwise_epochs)}.items():
        started = cpu_seconds()
        model.fit(corpus)
        result[f"{name} seconds"] = cpu_seconds() - started
    return result


cost = experiment.grid(measure, dataset={last: long[last]}, seed=seeds).frame
share = (cost["CCD seconds"] / cost["PCD seconds"]).mean()
check = claims.holds(bool(share < 1), f"{share:.0%} of PCD's time", "less CPU time")
note = "The paper adds that CCD needs much more memory. That depends on the corpus: it needs "
note += f"(1 + texts/words) times PCD's, which is {1 + cost.texts[0] / cost.words[0]:.2f} here."
experiment.claim("CCD trains faster than PCD", "§2.2.2", check, data=last, note=note)

# %% [markdown]
# ## What to try next
#
# - Give NBSVM triples of words. How much more is longer word order worth?

# %%
experiment.finish()
