# %% [markdown]
# # Table 4: a word's neighbours, by local and by global context
#
# Zhao, Liu, Li and Du, *Cluster-Driven Model for Improved Word and Text Embedding* (ECAI 2016),
# section 5.2.
#
# *Best* and *worst* fit the same slots in a sentence, so a model of local windows puts them side by
# side. They seldom describe the same film, so a model of whole reviews should part them, and put
# *worst* beside *0/10*. Table 4 illustrates this with two neighbours for each of three words. This
# notebook prints the full lists, for those words and any that you add, and finds where the paper's
# examples rank.

# %% tags=["parameters"]
dataset = "demo_imdb"  # a name or a path; the paper uses IMDB
limit = 8000  # texts; 0 for all
words = ["amazing", "worst", "worthless"]  # paper; add your own, which needs no new training
shown = 8  # neighbours to list
vector_size = 100  # authors' code
epochs = 5  # ours; the authors' code trains CCD for 20
min_count = 10  # ours: rarer words have vectors that are mostly noise
seeds = [0]  # ours; the lists are the first seed's
output_dir = ""  # empty for runs/notebook/table4_neighbours
jobs = -1  # runs at once; -1 for one on each core

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from paravec import ClusterDriven, Word2Vec
from paravec.data import load_dataset, tokenize_reviews
from paravec.experiments import Experiment, claims, encode, printed, sweep
from paravec.experiments.word_runs import train_word_vectors
from paravec.models.word_vectors import WordVectors

experiment = Experiment("table4_neighbours", globals())
data = load_dataset(dataset, limit=limit)
experiment.uses(data)
corpus = encode(data, tokenizer=tokenize_reviews, min_count=min_count)
corpus

# %% [markdown]
# ## The experiment
#
# The paper does not say which local and which global model it used. We take the two ends of its
# integrated model (eq. 7): CBOW, which is λ = 0, and the centric cluster-driven model (CCD), which
# is λ = 1. Neighbours are ranked by the cosine of their vectors. Texts are split as in the authors'
# code, which keeps a rating such as `10/10` as one token.

# %%
labels, grid = [], []
for seed in seeds:
    shared = {"vector_size": vector_size, "epochs": epochs, "random_state": seed}
    models = {"local": Word2Vec(architecture="cbow", **shared), "global": ClusterDriven(**shared)}
    labels += [{"model": name, "seed": seed} for name in models]
    grid += [{"model": model} for model in models.values()]

results = sweep(train_word_vectors, grid, jobs=jobs, corpus=corpus)
runs = experiment.runs([label | result for label, result in zip(labels, results, strict=True)])
trained = {
    name: [WordVectors(corpus.words, vectors) for vectors in group["vectors"]]
    for name, group in runs.groupby("model", sort=False)
}


# %%
def neighbours(word: str, vectors: WordVectors) -> str:
    if word.lower() not in vectors:
        return f"(seen fewer than {min_count} times)"
    return ", ".join(other for other, _ in vectors.most_similar(word.lower(), topn=shown))


paper = printed("cluster_driven/table4")
table = pd.DataFrame(index=pd.Index(words, name="word"))
for name, by_seed in trained.items():
    if experiment.judged:
        table[f"{name}, printed"] = paper[name]
    table[f"{name}, measured"] = [neighbours(word, by_seed[0]) for word in words]
experiment.table("table4", table, "Nearest neighbours, nearest first.")

# %% [markdown]
# To explore, edit this cell: it answers at once.

# %%
neighbours("boring", trained["local"][0]), neighbours("boring", trained["global"][0])

# %% [markdown]
# ## Where do the paper's examples rank?
#
# The printed neighbours are illustrations, so they need not come first. Each should be near under
# the model that it illustrates, and further off under the other.


# %%
def rank(word: str, other: str, vectors: WordVectors) -> float:
    if word not in vectors or other not in vectors:
        return np.nan
    return 1 + [found for found, _ in vectors.most_similar(word, len(corpus.words))].index(other)


ranks = pd.DataFrame(
    {"word": word, "neighbour": other, "example of": side}
    | {name: np.median([rank(word, other, v) for v in trained[name]]) for name in trained}
    for side in trained
    for word, examples in paper[side].items()
    for other in examples.split(", ")
).set_index(["word", "neighbour"])
experiment.table(
    "ranks",
    ranks,
    f"The rank of each example among {len(corpus.words):,} words under each model, as the median "
    "over seeds. A dash marks a word that is too rare in these texts.",
    digits=0,
)

# %%
NEAR = 30  # the length of the lists that section 5.2 judges
found = ranks.dropna().reset_index()
found["pair"] = found["word"] + " → " + found["neighbour"]

fig, axes = plt.subplots(2, 1, figsize=(7, 5.5), sharex=True)
for ax, side in zip(axes, trained, strict=True):
    pairs = found[found["example of"] == side]
    ax.hlines(pairs["pair"], pairs["local"], pairs["global"], color="lightgrey", zorder=1)
    for name, marker in zip(trained, "os", strict=True):
        ax.scatter(pairs[name], pairs["pair"], marker=marker, label=f"{name} model")
    ax.axvline(NEAR, color="grey", linestyle=":")
    ax.set(title=f"The paper's examples of {side} neighbours", xscale="log")
    ax.margins(y=0.1)
    ax.invert_yaxis()
axes[1].set(xlabel="Rank among the word's neighbours (1 is nearest)")
fig.legend(*axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=2)
experiment.figure(
    "ranks", fig, f"Each example's rank under both models. The line marks rank {NEAR}."
)

# %% [markdown]
# ## Verdicts
#
# An example holds if it is among the 30 nearest words under its own model, and nearer there than
# under the other. A column of the table is reproduced if all six hold, and not reproduced if half
# or fewer do. [figure3_relatedness](figure3_relatedness.ipynb) tests the general claim on a sample
# of words that nobody picked.

# %%
checks, nearer = {}, 0
for side, other in (("local", "global"), ("global", "local")):
    examples = ranks[ranks["example of"] == side]
    held = (examples[side] <= NEAR) & (examples[side] < examples[other])
    nearer += (examples[side] < examples[other]).sum()
    checks[f"{side} model"] = claims.holds(
        True if held.all() else False if held.mean() <= 0.5 else None,
        f"{held.sum()} of {len(held)} examples hold",
        f"each among the nearest {NEAR}, and nearer than under the other model",
    )
experiment.claim(
    "Local and global models give amazing, worst and worthless the printed neighbours",
    "Table 4",
    checks,
    note=f"Leaving the limit of {NEAR} aside, {nearer} of the {len(ranks)} examples are nearer "
    "under their own model. The paper does not name its two models.",
)

# %% [markdown]
# ## What to try next
#
# - Add a film's name, an actor or a genre to `words`. The global model finds what shares a review
#   with it, and the local one what could take its place.
# - Lower `min_count` to 1, as in the authors' code, and see how many rare words crowd in.
# - Replace `ClusterDriven(...)` with `ClusterDriven(cluster="pairwise", ...)`.

# %%
experiment.finish()
