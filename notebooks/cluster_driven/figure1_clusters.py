# %% [markdown]
# # Figures 1 and 2: clusters forming, and the integrated model
#
# *Cluster-Driven Model for Improved Word and Text Embedding* (Zhao et al., 2016), sections 1 and 2.
#
# The paper's idea is that the words of one text should **form a cluster**. Unlike in k-means, the
# membership is known in advance and a word may belong to many clusters; it is the points that move.
# Figure 1 pictures this in two dimensions, and Figure 2 shows how the idea joins word2vec. Here
# both are drawn from real training runs, on a few texts and with vectors of two numbers, so that
# the plots show the vectors themselves and no projection.

# %% tags=["parameters"]
dataset = "demo_imdb"  # a name, a path or a mapping
limit = 2000  # ours: how many texts to choose from; 0 takes them all
texts = 4  # ours: the longest few are used; two dimensions cannot hold many clusters
stages = [1, 30, 80, 300]  # ours: the epochs of each picture
weights = [0.0, 0.6, 0.9, 1.0]  # ours: the values of λ for the integrated model
samples = 1  # ours: words drawn to attract and to repel (|POS|, |NEG|); the authors use 5 or more
learning_rate = 0.1  # ours
seeds = [0, 1, 2]  # ours; the pictures are the first seed's
replay = False  # True reads finished runs from the published record, in place of training
output_dir = ""  # where tables and plots go; empty means runs/notebook/figure1_clusters
jobs = -1  # how many runs go at once; -1 means one for each core

# %%
import math
from inspect import getsource

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.metrics.pairwise import cosine_similarity

from paravec import ClusterDriven, Corpus, reference
from paravec.data import load_dataset, tokenize_reviews
from paravec.experiments import Experiment, Runs, claims, plots

experiment = Experiment("figure1_clusters", globals())
datasets = experiment.datasets(dataset, limit=limit)

# %% [markdown]
# ## Two ways to form a cluster
#
# Each word $w$ has a vector $e_w$. Training lowers a distance within a text, *intra*, and raises a
# distance between texts, *inter*.
#
# The **pairwise** model (PCD, eqs. 2 to 4) draws $|POS|$ partners from a word's own text $t$, and
# $|NEG|$ words from the whole corpus, $P_n$. For each word $w$ it minimises
#
# $$\sum_{w' \sim t} \mathrm{intra}(e_w, e_{w'})
#   \;-\; \sum_{w' \sim P_n} \mathrm{inter}(e_w, e_{w'}).$$
#
# The **centric** model (CCD, eqs. 5 and 6) learns one more vector for each text, its *centroid*
# $ct$, and minimises
#
# $$\mathrm{intra}(e_w, ct) \;-\; \sum_{w' \sim P_n} \mathrm{inter}(e_{w'}, ct).$$
#
# `paravec/reference.py` says the same in code. A model lists its steps, and each step pulls one
# vector `towards` some rows and pushes it `away` from others. The matrix W holds the words' vectors
# and D the centroids, so `("D", d)` is the centroid of text number `d`. `draw.noise` draws the
# words from the whole corpus.

# %%
experiment.say(f"```python\n{getsource(reference.pcd)}\n\n{getsource(reference.ccd)}```")

# %% [markdown]
# That is enough to train a toy of two texts, for 100 *epochs*, or passes over the texts. The table
# gives each word's *cosine* with *tea*, which is 1 if their vectors point the same way, and −1 if
# they point opposite ways. It should be high for the words that share a text with *tea*.

# %%
vocabulary = ["tea", "cup", "milk", "sugar", "ball", "goal", "match", "team"]
toy = []
for text in ["tea milk cup tea sugar milk", "goal ball team goal match ball"]:
    toy.append([vocabulary.index(word) for word in text.split()])

cosines_with_tea = pd.DataFrame(index=vocabulary)
for name, steps in {"PCD": reference.pcd, "CCD": reference.ccd}.items():
    matrices, losses = reference.train(steps, toy, positive=1, negative=1, epochs=100)
    all_cosines = cosine_similarity(matrices["W"])  # a row and a column for each word
    cosines_with_tea[name] = all_cosines[vocabulary.index("tea")]
cosines_with_tea.round(2)

# %% [markdown]
# ## The same on real texts
#
# `ClusterDriven` takes those steps in compiled code. We give it the longest few texts. A word's
# *home* is the number of the one text that holds it, or 0 if several do.


# %%
def longest_texts(dataset: dict) -> Corpus:
    data = load_dataset(dataset)
    distinct = sorted(set(data.texts))
    longest = sorted(distinct, key=len)[-texts:]
    return Corpus.from_texts(longest, tokenizer=data.tokenizer or tokenize_reviews, min_count=2)


def homes_of_words(corpus: Corpus) -> np.ndarray:
    is_in_text = corpus.term_document_counts().toarray() > 0  # a row for each text
    is_in_one_text = is_in_text.sum(axis=0) == 1
    text_numbers = is_in_text.argmax(axis=0) + 1
    return np.where(is_in_one_text, text_numbers, 0)


# %% [markdown]
# The models' distances are [functions of a dot product](table1_distance_measures.ipynb), so a
# cluster is a *direction* more than a place. `run` therefore measures the mean cosine of two words
# with the same home (*within*), and that of two words with different homes (*between*).

# %%
first_seed = seeds[0]


def run(dataset: dict, model: ClusterDriven, epochs: int, seed: int) -> dict:
    corpus = longest_texts(dataset)
    home = homes_of_words(corpus)
    has_home = home > 0
    is_same_text = np.equal.outer(home[has_home], home[has_home])
    is_same_word = np.eye(has_home.sum(), dtype=bool)
    is_within = is_same_text & ~is_same_word
    is_between = ~is_same_text
    if not (is_within.any() and is_between.any()):
        raise ValueError("Too few words recur in one text alone. Use two or more long texts.")

    fitted = clone(model).set_params(epochs=epochs, random_state=seed).fit(corpus)
    vectors = fitted.word_vectors_.vectors
    cosines = cosine_similarity(vectors[has_home])
    result = {"within": cosines[is_within].mean(), "between": cosines[is_between].mean()}
    if seed == first_seed:  # only its runs are drawn
        result["points"] = vectors.astype(np.float16)
        result["home"] = home
    return result


# %%
in_the_plane = {
    "vector_size": 2,
    "sample": 0.0,  # common words are not skipped
    "learning_rate": learning_rate,
    "positive": samples,
    "negative": samples,
}
models = {
    "PCD": ClusterDriven(cluster="pairwise", **in_the_plane),
    "CCD": ClusterDriven(cluster="centric", **in_the_plane),
}
runs = experiment.grid(run, dataset=datasets, model=models, epochs=stages, seed=seeds)

# %% [markdown]
# ## Figure 1
#
# Each panel is the end of its own run. The runs share their random start, so a row shows, from left
# to right, what more training does.


# %%
def draw_words(ax: plt.Axes, points: np.ndarray, home: np.ndarray) -> None:
    shared = points[home == 0]
    ax.scatter(shared[:, 0], shared[:, 1], s=9, marker="+", c="0.7", lw=0.7, label="several texts")
    for text, marker in enumerate(plots.markers(home.max()), start=1):
        own = points[home == text]
        ax.scatter(own[:, 0], own[:, 1], s=9, marker=marker, lw=0, label=f"text {text}")
    reach = 1.1 * np.abs(points).max()
    ax.set(xlim=(-reach, reach), ylim=(-reach, reach), aspect="equal")
    ax.locator_params(nbins=4)


def draw_panels(runs: Runs, title: str, across: int) -> plt.Figure:
    """A panel for each run of the first seed. `title` is filled in from the run's labels."""
    results = runs.where(seed=first_seed).frame.to_dict("records")
    down = math.ceil(len(results) / across)
    figure = plt.figure(figsize=(max(2.5 * across, 6), 2.5 * down + 0.5))
    for number, result in enumerate(results, start=1):
        ax = figure.add_subplot(down, across, number)
        ax.set_title(title.format(model=result["model"], epochs=result["epochs"]))
        draw_words(ax, result["points"].astype(float), result["home"])
    handles, labels = ax.get_legend_handles_labels()
    figure.legend(handles, labels, loc="outside lower center", ncols=6, markerscale=2.5)
    return figure


# %%
experiment.figure(
    "clusters",
    draw_panels(runs, "{model}, epochs: {epochs}", across=len(stages)),
    f"The words of the {texts} longest texts, marked by the text that holds them. Each panel has "
    "its own scale.",
    reproduces="Figure 1 of Zhao et al. (2016)",
)

# %% [markdown]
# ## The answer
#
# Clusters have formed if two words of one text are closer than two words of different texts. The
# longest training decides.

# %%
cosines = runs.frame.groupby(["model", "epochs"], sort=False)[["within", "between"]].mean()
caption = "Mean cosine of two words within a text and between texts, averaged over seeds."
experiment.table("cosines", cosines, caption, digits=2)

# %%
runs.frame["gap"] = runs.frame["within"] - runs.frame["between"]
trained_longest = runs.where(epochs=max(stages))
gaps = trained_longest.on("gap").estimates("model")  # each model's mean gap, with its interval
gap = gaps.frame.set_index("model")["value"]

experiment.claim(
    "Training draws the words of one text into a cluster, apart from those of other texts",
    "§1, Figure 1",
    claims.above(gaps, 0),
    found=(
        "The mean cosine of words from the same text, minus that of words from different texts, "
        f"is {gap['PCD']:+.2f} in the pairwise model (PCD) and {gap['CCD']:+.2f} in the centric "
        "one (CCD)."
    ),
    note=f"In two dimensions, on the {texts} longest texts.",
)

# %% [markdown]
# ## Figure 2: the integrated model
#
# The paper's Figure 2 is a diagram, in which one table of word vectors serves two objectives. A
# local model, here word2vec's CBOW, asks the vectors of a few neighbouring words to predict the
# word in their middle, and has the log-likelihood $L$. The global loss $G$ asks the same vectors
# to cluster by text. Eq. 7 mixes them with a weight λ:
#
# $$(1 - \lambda)\,(-L) + \lambda\, G.$$
#
# In training, each word takes a local step at $1 - \lambda$ times the learning rate and a global
# step at $\lambda$ times. So λ = 0 is word2vec, λ = 1 is the cluster-driven model alone, and a task
# can choose its place between them.

# %%
mixed = {}
for weight in weights:
    mixed[f"λ = {weight:g}"] = ClusterDriven(local="cbow", global_weight=weight, **in_the_plane)

if mixed:
    mixtures = experiment.grid(
        run, dataset=datasets, model=mixed, epochs=max(stages), seed=first_seed
    )
    plot = draw_panels(mixtures, "{model}", across=len(mixed))
    experiment.figure("integrated", plot, "CBOW with CCD, from purely local to purely global.")

# %% [markdown]
# ## What to try next
#
# - Raise `texts` to 10. The plane runs out of directions, and similar texts must share them. In
#   real models, with far more texts than dimensions, that is where the vectors' meaning comes from.
# - Set `samples = 5`, and see CCD's clusters crowd towards one direction. The paper's eq. 12 lowers
#   every dot product with a centroid by $\log |NEG|$, which can use up one of the two dimensions.

# %%
experiment.finish()
