# %% [markdown]
# # Table 4: a word's neighbours, by local and by global context
#
# *Cluster-Driven Model for Improved Word and Text Embedding* (Zhao et al., 2016), section 5.2.
#
# *Best* and *worst* fit the same gap in a sentence, so a model of local windows puts them side by
# side. They seldom describe the same film, so a model of whole reviews should part them, and put
# *worst* beside *0/10*. With three words as its illustration, the paper reports that
#
# - a local model's neighbours are **syntactic**: they share the word's part of speech;
# - a global model's neighbours are **semantic**: they share, for example, its sentiment.

# %% tags=["parameters"]
dataset = "demo_imdb"  # paper: "imdb". A name, a path or a mapping
limit = 5000  # ours: how many texts to draw; 0 takes them all
words = ["amazing", "worst", "worthless"]  # paper: the words whose neighbours are listed
shown = 8  # ours: how many neighbours to list
targets = 300  # ours: how many words are drawn at random to test the claims
vector_size = 100  # authors' code
epochs = 5  # authors' code: 20
min_count = 10  # authors' code: 1. Rarer words are left out of training
listed_count = 1  # ours: 20. Rarer words are left out of the lists alone, as too noisy
seeds = [0]  # ours; the lists are the first seed's
explore = True  # keeps the vectors for the last section; they are too large to publish
replay = False  # True reads finished runs from the published record, in place of training
output_dir = ""  # where tables and plots go; empty means runs/notebook/table4_neighbours
jobs = -1  # how many runs go at once; -1 means one for each core

# %%
from collections import Counter

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone

from paravec import ClusterDriven, Word2Vec, WordVectors
from paravec.data import load_dataset, tokenize_reviews
from paravec.data.datasets.lexicons import load_parts_of_speech, load_valence
from paravec.experiments import Experiment, claims, encode, printed
from paravec.experiments.intervals import Estimate, mean, paired
from paravec.studies.word_neighbours import draw_targets, frequent, leanings, nearest

experiment = Experiment("table4_neighbours", globals())
datasets = experiment.datasets(dataset, limit=limit)
tags, valence = load_parts_of_speech(), load_valence()
experiment.uses(tags, valence)
paper = printed("cluster_driven/table4")
examples = paper.stack().str.split(", ").explode()
pairs = [(word, other, side) for (word, side), other in examples.items()]

# %% [markdown]
# ## The method
#
# The paper does not name its two models. We take the two ends of its integrated model (eq. 7):
# CBOW, which is λ = 0, and the centric cluster-driven model (CCD), which is λ = 1. Neighbours are
# ranked by cosine, among the words that occur at least `listed_count` times.
#
# Three words cannot test a claim, so we also draw many at random, and ask what share of each one's
# ten nearest words are of its own kind. There are three ways to sort words into kinds.
#
# - **Part of speech** is the word's commonest tag in the lexicon of Brill's tagger.
# - **Valence** is whether people rated the word as positive or negative, for the VADER lexicon.
# - **Leaning** is the label, such as positive or negative, of the texts that use the word most.
#
# The last two are only **proxies** for meaning, with opposite faults. Valence is blind to *0/10*
# and to all else that its lexicon lacks. Leaning covers every word, but it favours the global
# model: although training sees no label, words that share a text also share its label.


# %%
def agreement(vectors: WordVectors, kind: dict) -> dict:
    """For each target, the percentage of its neighbours that are of its kind; and that of all."""
    chosen = draw_targets(vectors, kind, targets)
    found = nearest(vectors, chosen, kind, 10)
    alike = [np.mean([kind[other] == kind[word] for other in found[word]]) for word in chosen]
    sizes = Counter(kind[word] for word in vectors if word in kind)
    chance = np.mean([sizes[kind[word]] for word in chosen]) / sizes.total()
    return {"alike": (100 * np.array(alike)).astype(np.float16), "chance": 100 * chance}


def ranked(vectors: WordVectors, word: str) -> list[str]:
    """Every other word, nearest first. A word that is too rare has no neighbours."""
    return nearest(vectors, [word], vectors, len(vectors))[word] if word in vectors else []


def rank(vectors: WordVectors, word: str, other: str) -> float:
    found = ranked(vectors, word)
    return found.index(other) + 1 if other in found else np.nan


# %%
def run(dataset: dict, model: BaseEstimator, seed: int) -> dict:
    data = load_dataset(dataset)
    corpus = encode(data, tokenizer=tokenize_reviews, min_count=min_count)
    fitted = clone(model).set_params(random_state=seed).fit(corpus)
    vectors = frequent(fitted.word_vectors_, corpus, listed_count)
    kinds = {
        "part of speech": load_parts_of_speech().entries,
        "valence": {word: value > 0 for word, value in load_valence().entries.items()},
        "leaning": leanings(corpus, data.labels),
    }
    usable = [name for name, kind in kinds.items() if len(kind.keys() & vectors.words) > 20]
    return {
        "lists": {word: ranked(vectors, str(word).lower())[:shown] for word in words},
        "ranks": {(word, other, side): rank(vectors, word, other) for word, other, side in pairs},
        "kinds": {name: agreement(vectors, kinds[name]) for name in usable},
        "listed": len(vectors),
        "vectors": (vectors.words, vectors.vectors) if explore else None,
    }


# %%
models = {
    "local": Word2Vec(architecture="cbow", vector_size=vector_size, epochs=epochs),
    "global": ClusterDriven(cluster="centric", vector_size=vector_size, epochs=epochs),
}
runs = experiment.grid(run, dataset=datasets, model=models, seed=seeds)
by_model = {model: cell.frame for model, cell in runs.by("model").items()}
first = runs.where(seed=seeds[0]).frame.set_index("model")

# %%
table = pd.DataFrame(index=pd.Index(words, name="word"))
for model, lists in first["lists"].items():
    if experiment.judged:
        table[f"{model}, printed"] = paper[model]
    table[f"{model}, measured"] = [", ".join(lists[word]) or "(too rare)" for word in words]
least = max(min_count, listed_count)
caption = f"Nearest words, nearest first, among those that occur {least} times or more."
experiment.table("table4", table, caption, words=[f"{model}, measured" for model in models])

# %% [markdown]
# ## Where do the paper's examples rank?
#
# The paper picked them to illustrate a tendency, so they need not come first, and get no verdict.

# %%
medians = {model: pd.DataFrame(list(rows["ranks"])).median() for model, rows in by_model.items()}
ranks = pd.DataFrame({model: dict(median) for model, median in medians.items()})
ranks = ranks.rename_axis(["word", "neighbour", "example of"]).reset_index("example of")
listed = first.loc["local", "listed"]
caption = f"Each example's rank among {listed:,} words, as the median over seeds."
experiment.table("ranks", ranks, f"{caption} A dash marks a word that is too rare.", digits=0)

figure, axes = plt.subplots(2, 1, figsize=(7, 5), sharex=True)
for ax, side in zip(axes, by_model, strict=True):
    own = ranks[ranks["example of"] == side].dropna()
    names = [" → ".join(pair) for pair in own.index]
    ax.hlines(names, own["local"], own["global"], color="lightgrey", zorder=1)
    ax.plot(own["local"], names, "o", label="local model")
    ax.plot(own["global"], names, "s", label="global model")
    ax.axvline(listed / 2, color="grey", linestyle=":", label="a random word")
    ax.set(title=f"The paper's {side} neighbours", xscale="log", xlim=(0.8, 1.2 * listed))
    ax.set_ylim(max(len(names), 1) - 0.5, -0.5)
axes[1].set(xlabel="rank among the word's neighbours (1 is nearest)")
figure.legend(*ax.get_legend_handles_labels(), loc="outside lower center", ncols=3)
experiment.figure("ranks", figure, "Each example's rank under both models.")

# %% [markdown]
# ## The verdicts
#
# The paper gives no number, so each model is judged against the other, with a random word beside
# them for scale. A difference is paired by target and by seed, and its 95% interval must exclude
# zero. A kind is left out if it covers too few words, as in another language or without labels.

# %%
alike, rows = {}, {}  # alike[kind][model] is an array of seeds × targets
for kind, score in first.loc["local", "kinds"].items():
    alike[kind] = {
        model: np.stack([scores[kind]["alike"] for scores in frame["kinds"]])
        for model, frame in by_model.items()
    }
    rows[kind] = {model: str(mean(values)) for model, values in alike[kind].items()}
    rows[kind] |= {"a random word": score["chance"], "targets": len(score["alike"])}
if rows:
    table = pd.DataFrame.from_dict(rows, orient="index").rename_axis("kind")
    experiment.table("kinds", table, "Neighbours of the word's own kind (%), with 95% intervals.")


def lead(kind: str, model: str, other: str, top: int | None = None) -> Estimate:
    """One model's score less the other's, on all the targets or on the `top` commonest."""
    return paired(alike[kind][model][:, :top], alike[kind][other][:, :top])


# %%
if "part of speech" in alike:
    check = claims.gain(lead("part of speech", "local", "global"))
    checks = {"neighbours with the word's part of speech (%), local less global": check}
    claim = "A local model's neighbours are more syntactic than a global model's"
    experiment.claim(claim, "§5.2, Table 4", checks, data=[*datasets, tags], headline="neighbours")

PROXIES = {"valence": "the word's sign of valence", "leaning": "the word's leaning to a label"}
checks, diagnosis = {}, ""
for kind, shared in PROXIES.items():
    if kind in alike:
        label = f"neighbours with {shared} (%), global less local"
        checks[label] = claims.gain(lead(kind, "global", "local"))
if "valence" in alike:
    lacking = [w for _, w, side in pairs if side == "global" and w not in valence.entries]
    top = max(2, rows["valence"]["targets"] // 4)
    diagnosis = (
        f"The valence lexicon lacks {len(lacking)} of the paper's six global neighbours, so it "
        f"misses much of what the paper means. On the {top} commonest targets, whose vectors are "
        f"the least noisy, the difference is {lead('valence', 'global', 'local', top)}."
    )
claim = "A global model's neighbours are more semantic than a local model's"
note = "Both scores are proxies for meaning; the leaning is read from the same texts' labels."
about = {"data": [*datasets, valence], "note": note, "diagnosis": diagnosis}
experiment.claim(claim, "§5.2, Table 4", checks, headline="neighbours", **about)

# %% [markdown]
# ## What to try next
#
# - Put a film, an actor or a genre in the cell below, which answers at once if `explore` is on.
# - Give the global model `cluster="pairwise"`. Does PCD find the same neighbours?
# - Set both `min_count` and `listed_count` to 1, and see how many rare words crowd in.
# - [figure3_relatedness](figure3_relatedness.ipynb) follows the change as λ goes from 0 to 1.

# %%
if explore:
    word = "boring"
    table = pd.DataFrame(index=first.index)
    for model, kept in first["vectors"].items():
        found = ranked(WordVectors(*kept), word)[:shown]
        table.loc[model, "nearest"] = ", ".join(found) or "(too rare)"
    experiment.table("explored", table, f"The words nearest to “{word}”.", words=["nearest"])

# %%
experiment.finish()
