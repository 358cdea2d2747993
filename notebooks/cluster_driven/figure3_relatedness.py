# %% [markdown]
# # Figure 3: from syntax to meaning, as the global weight grows
#
# Zhao, Liu, Li and Du, *Cluster-Driven Model for Improved Word and Text Embedding* (ECAI 2016),
# sections 2.3 and 5.2.
#
# The paper claims that as the weight λ of the global term rises, a word's neighbours become more
# related to it in meaning and less bound to its part of speech. It sampled 100 words from IMDB,
# checked their neighbours' part-of-speech tags, and had five people rate their relatedness.
#
# Those ratings were not released. **The semantic side here is therefore a proxy**: agreement in
# *valence*, that is, in how positive or negative two words are. That is the kind of meaning that
# section 5.2 has in view (*worst* and *0/10*), but it is only one kind. The last section shows how
# to use ratings of your own.

# %% tags=["parameters"]
dataset = "demo_imdb"  # a name or a path; the paper uses IMDB
limit = 8000  # texts; 0 for all
weights = [0.0, 0.6, 1.0]  # ours: the values of λ
targets = 100  # paper: the words whose neighbours are judged
ratings = ""  # a CSV file with the columns word, neighbour and rating; empty for the proxy
vector_size = 100  # authors' code
epochs = 5  # ours; the authors' code trains CCD for 20
min_count = 10  # ours: rarer words have vectors that are mostly noise
seeds = [0]  # ours: for the least and the greatest λ; those between use the first seed
output_dir = ""  # empty for runs/notebook/figure3_relatedness
jobs = -1  # runs at once; -1 for one on each core

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.metrics.pairwise import cosine_similarity

from paravec import ClusterDriven, Word2Vec
from paravec.data import load_dataset, tokenize_reviews
from paravec.data.lexicons import load_parts_of_speech, load_valence, read_ratings
from paravec.experiments import Experiment, claims, encode, sweep
from paravec.experiments.intervals import paired
from paravec.experiments.tables import to_csv
from paravec.experiments.word_runs import train_word_vectors
from paravec.files import write_text

experiment = Experiment("figure3_relatedness", globals())
data = load_dataset(dataset, limit=limit)
tags = load_parts_of_speech()
meaning = read_ratings(ratings) if ratings else load_valence()
experiment.uses(data, tags, meaning)
corpus = encode(data, tokenizer=tokenize_reviews, min_count=min_count)
corpus

# %% [markdown]
# ## The two scores
#
# **Syntax.** A neighbour is relevant if it has the target's part-of-speech tag. Over the nearest
# 30, average precision is the mean, at each relevant neighbour, of the share of relevant ones so
# far. MAP is its mean over the targets. The tags are each word's most frequent one in the lexicon
# of Eric Brill's tagger (1992), as the TextBlob package ships it.
#
# **Meaning.** With $g_k$ the relatedness of the $k$-th neighbour,
#
# $$\mathrm{DCG@10} = \sum_{k=1}^{10} \frac{g_k}{\log_2(k + 1)}.$$
#
# For the proxy, $g = \max(0,\; 1 - |v - v'| / 4)$, where $v$ is a word's valence from −4 to 4 in
# the VADER lexicon (Hutto and Gilbert, ICWSM 2014), rated by people. *Worst* and *awful* score
# high, and *worst* and *best* score zero.
#
# A lexicon cannot judge a word that it lacks, so each score ranks only the words that its lexicon
# has. The targets are drawn from words that both have, which makes them words of sentiment.
# The proxy is thus blind to ratings such as *0/10* and to the names of films, and gives a global
# model no credit for finding them.


# %%
def average_precision(relevant: np.ndarray) -> float:
    precision = np.cumsum(relevant) / np.arange(1, len(relevant) + 1)
    return float(precision[relevant].mean()) if relevant.any() else 0.0


def dcg(gains: list[float]) -> float:
    return float(np.sum(gains / np.log2(np.arange(len(gains)) + 2)))


def relatedness(word: str, other: str) -> float:
    if ratings:
        return meaning.entries[word].get(other, 0.0)
    return max(0.0, 1 - abs(meaning.entries[word] - meaning.entries[other]) / 4)


def nearest(vectors: np.ndarray, among: list[int], topn: int) -> list[list[str]]:
    """Each target's neighbours among some rows of the vocabulary."""
    rows = [corpus.words.index(word) for word in chosen]
    cosines = cosine_similarity(vectors[rows], vectors[among])
    cosines[np.equal.outer(rows, among)] = -np.inf
    order = np.argsort(-cosines, axis=1)[:, : min(topn, len(among) - 1)]
    return [[corpus.words[among[i]] for i in found] for found in order]


tagged = [row for row, word in enumerate(corpus.words) if word in tags.entries]
rated = [row for row, word in enumerate(corpus.words) if ratings or word in meaning.entries]
eligible = [word for word in corpus.words if word in tags.entries and word in meaning.entries]
if len(eligible) < 2:
    raise ValueError("These texts have too few words that are both tagged and rated. Use English.")
chosen = np.random.default_rng(0).permutation(eligible)[:targets].tolist()
experiment.say(
    f"Of {len(corpus.words):,} words, {len(tagged):,} have a tag and {len(eligible):,} are also "
    f"rated. We draw {len(chosen)} of those as targets."
)

# %% [markdown]
# ## The experiment
#
# The model is CBOW with the centric term (CCD). Its two ends are plain CBOW and CCD alone, whose
# runs are shared with [table4_neighbours](table4_neighbours.ipynb).


# %%
def integrated(weight: float, seed: int) -> Word2Vec | ClusterDriven:
    shared = {"vector_size": vector_size, "epochs": epochs, "random_state": seed}
    if weight == 0:
        return Word2Vec(architecture="cbow", **shared)
    if weight == 1:
        return ClusterDriven(**shared)
    return ClusterDriven(local="cbow", global_weight=weight, **shared)


ends = min(weights), max(weights)
settings = [(w, seed) for w in sorted(weights) for seed in (seeds if w in ends else seeds[:1])]
grid = [{"model": integrated(*setting)} for setting in settings]
results = sweep(train_word_vectors, grid, jobs=jobs, corpus=corpus)

rows = []
for (weight, seed), result in zip(settings, results, strict=True):
    by_tag, by_meaning = (
        nearest(result["vectors"], tagged, 30),
        nearest(result["vectors"], rated, 10),
    )
    syntax = [
        average_precision(np.array([tags.entries[other] == tags.entries[word] for other in found]))
        for word, found in zip(chosen, by_tag, strict=True)
    ]
    semantics = [
        dcg([relatedness(word, other) for other in found])
        for word, found in zip(chosen, by_meaning, strict=True)
    ]
    rows.append(
        {"λ": weight, "seed": seed, "seconds": result["seconds"]}
        | {"map": 100 * np.mean(syntax), "dcg": np.mean(semantics)}
        | {"syntax": 100 * np.array(syntax), "semantics": np.array(semantics)}
    )
runs = experiment.runs(rows)
scores = {
    side: {weight: np.stack(list(group[side])) for weight, group in runs.groupby("λ")}
    for side in ("syntax", "semantics")
}

# %%
NAMES = {
    "syntax": "Syntactic MAP (%)",
    "semantics": "Semantic DCG@10" if ratings else "Valence DCG@10 (a proxy)",
}
estimates = {side: [claims.mean(x) for x in scores[side].values()] for side in NAMES}
table = pd.DataFrame({"seeds": runs.groupby("λ").size()})
for side, name in NAMES.items():
    table[name] = [estimate.value for estimate in estimates[side]]
experiment.table(
    "figure3",
    table.reset_index(),
    "How related the targets' neighbours are, in part of speech and in meaning.",
    digits={"λ": "g", NAMES["semantics"]: 2},
)

fig, axes = plt.subplots(1, 2, figsize=(9, 3.6))
for ax, side, colour in zip(axes, NAMES, ["C0", "C1"], strict=True):
    value, low, high = np.array([(e.value, e.low, e.high) for e in estimates[side]]).T
    ax.plot(table.index, value, "o-", color=colour)
    ax.fill_between(table.index, low, high, color=colour, alpha=0.15, linewidth=0)
    ax.set(xlabel="λ, the weight of the global term", ylabel=NAMES[side])
experiment.figure("relatedness", fig, "Both scores against λ, with 95% intervals over the targets.")

# %% [markdown]
# ## Verdicts
#
# The greatest λ is compared with the least, target by target and seed by seed. The 95% interval of
# the change must exclude zero. DCG@10 is given here in per cent of the local end's.

# %%
local, overall = ({side: scores[side][weight] for side in NAMES} for weight in ends)
per_cent = 100 / local["semantics"].mean()
experiment.claim(
    "As λ grows, neighbours are less bound to a word's part of speech",
    "Figure 3, §2.3",
    claims.loss(paired(overall["syntax"], local["syntax"])),
    data=[data, tags],
    note="The change in MAP, in points.",
)
experiment.claim(
    "As λ grows, neighbours are more related in meaning",
    "Figure 3, Conclusion",
    claims.gain(paired(per_cent * overall["semantics"], per_cent * local["semantics"])),
    note="The change in DCG@10, in per cent."
    + ("" if ratings else " Agreement in valence is a proxy for the paper's five raters."),
)

# %% [markdown]
# ## Using your own ratings
#
# The cell below writes `pairs_to_rate.csv` to the output folder. It pools every target's ten
# nearest words under every run, in alphabetical order, so a rater cannot tell which model offered
# which. Fill in the `rating` column, with 0 for unrelated and more for more related, save a copy,
# and pass its path as `ratings`. Several raters' rows can share one file, and are averaged. A pair
# left blank counts as unrelated.

# %%
everything = list(range(len(corpus.words)))
pooled = {
    (word, other)
    for result in results
    for word, found in zip(chosen, nearest(result["vectors"], everything, 10), strict=True)
    for other in found
}
sheet = pd.DataFrame(sorted(pooled), columns=["word", "neighbour"])
sheet["rating"] = [
    meaning.entries[word].get(other) if ratings else None for word, other in sheet.values
]
write_text(experiment.folder / "pairs_to_rate.csv", to_csv(sheet))
experiment.say(f"Of {len(sheet):,} pooled pairs, {sheet['rating'].count():,} have a rating.")

# %% [markdown]
# ## What to try next
#
# - Put `cluster="pairwise"` in `integrated`, to see whether PCD makes the same trade.
# - Change `relatedness`, for instance to ask only that two words have the same sign.
# - [figure4_global_weight](figure4_global_weight.ipynb) shows what this trade is worth when the
#   vectors classify reviews.

# %%
experiment.finish()
