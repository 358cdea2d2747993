# %% [markdown]
# # Table 4: a word's neighbours, by local and by global context
#
# *Cluster-Driven Model for Improved Word and Text Embedding* (Zhao et al., 2016), section 5.2.
#
# *Best* and *worst* fit the same gap in a sentence, so a *local* model, which learns a word from
# the few around it, puts them side by side. They seldom describe the same film, so a *global*
# model, which learns from whole reviews, should part them, and put *worst* beside *0/10*. With
# three words as its illustration, the paper reports that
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
listed_count = 1  # ours: 20 at full size. Rarer words are trained, but too noisy to list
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
from paravec.experiments import Experiment, Runs, claims, encode, printed
from paravec.experiments.estimate_table import in_a_sentence
from paravec.studies.word_neighbours import draw_targets, frequent, is_english, leanings, nearest

experiment = Experiment("table4_neighbours", globals())
datasets = experiment.datasets(dataset, limit=limit)

# %% [markdown]
# ## The method
#
# The paper does not name its two models. We take the two ends of its integrated model (eq. 7). The
# local one is word2vec's CBOW, which predicts a word from its neighbours in the sentence. The
# global one is the centric cluster-driven model (CCD), which pulls all the words of a text towards
# one vector, the text's centroid.
#
# A word's neighbours are ranked by the cosine of their vectors with its own, among the words that
# occur at least `listed_count` times. We also look up where each of the paper's examples ranks.

# %%
paper = printed("cluster_driven/table4")

examples = []  # such as ("worst", "best", "local")
for word in paper.index:
    for side in ["local", "global"]:
        for neighbour in paper.loc[word, side].split(", "):
            examples.append((word, neighbour, side))


def ranked(vectors: WordVectors, word: str) -> list[str]:
    """Every other word, nearest first. A word that is too rare has no neighbours."""
    if word not in vectors:
        return []
    return nearest(vectors, [word], among=vectors, topn=len(vectors))[word]


def ranks_of_examples(vectors: WordVectors) -> dict:
    ranks = {}
    for word, neighbour, side in examples:
        found = ranked(vectors, word)
        # The nearest word has rank 1, and a word that is too rare has none.
        ranks[word, neighbour, side] = found.index(neighbour) + 1 if neighbour in found else np.nan
    return ranks


# %% [markdown]
# Three words cannot test a claim. So we also draw many *targets* at random, and ask what share of
# each one's ten nearest words are of its own kind. There are three ways to sort words into kinds.
#
# - **Part of speech**, such as noun, is the word's commonest one in the lexicon of Brill's tagger.
# - **Valence** is whether people rated the word as positive or negative, for the VADER lexicon.
# - **Leaning** is the label, such as positive or negative, of the texts that use the word most.
#
# The last two are only **proxies** for meaning, with opposite faults. Valence is blind to *0/10*
# and to all else that its lexicon lacks. Leaning covers every word, but it favours the global
# model: although training sees no label, words that share a text also share its label.


# %%
def agreement(vectors: WordVectors, kind_of: dict) -> dict:
    """The percentage of each target's neighbours that are of its kind, and what chance gives."""
    chosen = draw_targets(vectors, among=kind_of, size=targets)
    neighbours = nearest(vectors, chosen, among=kind_of, topn=10)
    words_of_kind = Counter(kind_of[word] for word in vectors if word in kind_of)

    alike = []
    kind_sizes = []
    for target in chosen:
        is_alike = [kind_of[word] == kind_of[target] for word in neighbours[target]]
        alike.append(100 * np.mean(is_alike))
        kind_sizes.append(words_of_kind[kind_of[target]])
    chance = np.mean(kind_sizes) / words_of_kind.total()
    return {"alike": np.array(alike, dtype=np.float16), "chance": 100 * chance}


# %%
def run(dataset: dict, model: BaseEstimator, seed: int) -> dict:
    data = load_dataset(dataset)
    corpus = encode(data, tokenizer=tokenize_reviews, min_count=min_count)
    fitted = clone(model).set_params(random_state=seed).fit(corpus)
    vectors = frequent(fitted.word_vectors_, corpus, listed_count)

    ways_to_sort = {
        "part of speech": load_parts_of_speech().entries,
        "valence": {word: rating > 0 for word, rating in load_valence().entries.items()},
        "leaning": leanings(corpus, data.labels),
    }
    kinds = {}
    for name, kind_of in ways_to_sort.items():
        known = [word for word in vectors if word in kind_of]
        if len(known) > 20:  # not so in another language, or without labels
            kinds[name] = agreement(vectors, kind_of)

    lists = {}
    for word in words:
        lists[word] = ranked(vectors, str(word).lower())[:shown]

    return {
        "lists": lists,
        "ranks": ranks_of_examples(vectors),
        "kinds": kinds,
        "listed": len(vectors),
        "vectors": (vectors.words, vectors.vectors) if explore else None,
    }


# %%
models = {
    "local": Word2Vec(architecture="cbow", vector_size=vector_size, epochs=epochs),
    "global": ClusterDriven(cluster="centric", vector_size=vector_size, epochs=epochs),
}
runs = experiment.grid(run, dataset=datasets, model=models, seed=seeds)
first = runs.where(seed=seeds[0]).frame.set_index("model")  # the first seed's two runs

# %% [markdown]
# ## Table 4


# %%
def as_text(neighbours: list[str]) -> str:
    return ", ".join(neighbours) or "(too rare)"


local_lists = first.loc["local", "lists"]
global_lists = first.loc["global", "lists"]
rows = []
for word in words:
    if experiment.judged and word in paper.index:
        rows.append([word, "printed", paper.loc[word, "local"], paper.loc[word, "global"]])
    rows.append([word, "ours", as_text(local_lists[word]), as_text(global_lists[word])])
table = pd.DataFrame(rows, columns=["target word", "list", "by local model", "by global model"])

experiment.table(
    "table4",
    table.set_index(["target word", "list"]),
    "Each word's neighbours. Ours come nearest first, from among the words that occur "
    f"{max(min_count, listed_count)} times or more.",
    words=["by local model", "by global model"],
    reproduces="Table 4 of Zhao et al. (2016)",
)

# %% [markdown]
# ## The answers
#
# The paper gives no number, so each model is judged against the other, on the same targets and
# with the same seeds. For scale, the table also says how often a random word is of a target's kind.

# %%
tags = load_parts_of_speech()
valence = load_valence()
experiment.uses(tags, valence)

# %% [markdown]
# We make a row for each kind, model and seed, with every target's score in it. `Runs` turns such a
# table into means with 95% intervals.

# %%
rows = []
for result in runs.frame.to_dict("records"):
    for kind, scores in result["kinds"].items():
        rows.append([kind, result["model"], result["seed"], scores["alike"]])
frame = pd.DataFrame(rows, columns=["kind", "model", "seed", "alike"])
alike = Runs(frame, labels=["kind", "model", "seed"], score="alike")

kinds = first.loc["local", "kinds"]
if not is_english(experiment, datasets, tags):
    kinds = {kind: scores for kind, scores in kinds.items() if kind == "leaning"}
if kinds:
    shares = alike.where(kind=kinds).estimates("kind", "model").table(columns="model")
    shares["a random word"] = [scores["chance"] for scores in kinds.values()]
    shares["targets"] = [len(scores["alike"]) for scores in kinds.values()]
    experiment.table("kinds", shares, "Neighbours of the word's own kind (%), with 95% intervals.")

# %% [markdown]
# ### Are local neighbours syntactic?

# %%
if "part of speech" in kinds:
    share = shares.loc["part of speech"]
    local_lead = alike.where(kind="part of speech").difference("model", "local", minus="global")
    experiment.claim(
        "A local model's neighbours are more syntactic than a global model's",
        "§5.2, Table 4",
        claims.gain(local_lead),
        found=(
            f"Of a word's ten nearest, {share['local'].value:.0f}% share its part of speech under "
            f"the local model, and {share['global'].value:.0f}% under the global one."
        ),
        data=[*datasets, tags],
    )

# %% [markdown]
# ### Are global neighbours semantic?
#
# The paper had five people judge this, and did not release their ratings. Our proxies can show a
# tendency, but cannot answer for those people.

# %%
DESCRIBED = {
    "valence": "when judged by a lexicon of sentiment",
    "leaning": "when judged by the labels of the texts that use each word",
}
proxies = [kind for kind in DESCRIBED if kind in kinds]

if proxies:
    by_proxy = alike.where(kind=proxies)
    global_leads = by_proxy.difference("model", "global", minus="local", per="kind")
    phrases = []
    for row in global_leads:
        phrases.append(f"{row.estimate.rounded} points {DESCRIBED[row.labels['kind']]}")

    experiment.claim(
        "A global model's neighbours are more semantic than a local model's",
        "§5.2, Table 4",
        claims.gain(global_leads),
        found=(
            "From the local model to the global one, the share of a word's neighbours that agree "
            f"with it changes by {in_a_sentence(phrases)}."
        ),
        undecided="This needs people's ratings, and we have only proxies for them.",
        data=[*datasets, valence] if "valence" in kinds else datasets,
    )

# %% [markdown]
# Valence has two weaknesses here. Its lexicon may lack the very words that the paper means. And
# many of its words are rare, so their vectors are noisy. The targets are in order of frequency, so
# we can check the second by keeping only the first quarter of them.

# %%
if "valence" in kinds:
    global_examples = [neighbour for _, neighbour, side in examples if side == "global"]
    lacking = [word for word in global_examples if word not in valence.entries]

    count = max(2, len(kinds["valence"]["alike"]) // 4)
    alike.frame["commonest"] = [scores[:count] for scores in alike.frame["alike"]]
    commonest = alike.where(kind="valence").on("commonest")
    lead = commonest.difference("model", "global", minus="local")
    experiment.finding(
        "For common words, does a global model find more neighbours of the same sentiment?",
        lead,
        found=(
            f"For the {count} commonest words that we tested, the share of such neighbours "
            f"{lead.only.said('rises', 'falls')} points from the local model to the global one."
        ),
        note=f"The lexicon lacks {len(lacking)} of the paper's six global neighbours.",
        data=[*datasets, valence],
    )

# %% [markdown]
# ## Where do the paper's examples rank?
#
# The paper picked them to illustrate a tendency, so they need not come first, and decide nothing.

# %%
ranks = pd.DataFrame(examples, columns=["word", "neighbour", "example of"])
for model in models:
    model_runs = runs.where(model=model).frame
    by_seed = pd.DataFrame(list(model_runs["ranks"]))  # a column for each example
    ranks[model] = by_seed[examples].median().to_numpy()

listed = first.loc["local", "listed"]
experiment.table(
    "ranks",
    ranks.set_index(["word", "neighbour"]),
    f"Each example's rank among {listed:,} words, as the median over seeds. A dash marks a word "
    "that is too rare.",
    digits=0,
)

# %%
figure, axes = plt.subplots(2, 1, figsize=(7, 5), sharex=True)
for ax, side in zip(axes, ["local", "global"], strict=True):
    found = ranks[ranks["example of"] == side].dropna()
    names = list(found["word"] + " → " + found["neighbour"])
    ax.hlines(names, found["local"], found["global"], color="lightgrey", zorder=1)
    ax.plot(found["local"], names, "o", label="local model")
    ax.plot(found["global"], names, "s", label="global model")
    ax.axvline(listed / 2, color="grey", linestyle=":", label="a random word")
    ax.set(title=f"The paper's {side} neighbours", xscale="log", xlim=(0.8, 1.2 * listed))
    ax.invert_yaxis()
axes[1].set(xlabel="rank among the word's neighbours (1 is nearest)")
handles, labels = axes[1].get_legend_handles_labels()
figure.legend(handles, labels, loc="outside lower center", ncols=3)
experiment.figure("ranks", figure, "Each example's rank under both models.")

# %% [markdown]
# ## What to try next
#
# - Put a film, an actor or a genre in the cell below, which answers at once if `explore` is on.
# - Give the global model `cluster="pairwise"`, which pulls a text's words towards each other. Does
#   it find the same neighbours?
# - Set both `min_count` and `listed_count` to 1, and see how many rare words crowd in.
# - [Figure 3](figure3_relatedness.ipynb) follows the change from local to global, step by step.

# %%
if explore:
    word = "boring"
    explored = pd.DataFrame(index=first.index)
    for model in models:
        vocabulary, matrix = first.loc[model, "vectors"]
        neighbours = ranked(WordVectors(vocabulary, matrix), word)
        explored.loc[model, "nearest"] = as_text(neighbours[:shown])
    experiment.table("explored", explored, f"The words nearest to “{word}”.", words=["nearest"])

# %%
experiment.finish()
