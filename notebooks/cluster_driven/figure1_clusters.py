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
samples = 1  # ours: |POS| and |NEG|; the authors use 5 or more, with 100 dimensions
learning_rate = 0.1  # ours
seeds = [0, 1, 2]  # ours; the pictures are the first seed's
replay = False  # True reads finished runs from the published record, in place of training
output_dir = ""  # where tables and plots go; empty means runs/notebook/figure1_clusters
jobs = -1  # how many runs go at once; -1 means one for each core

# %%
from inspect import getsource

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.metrics.pairwise import cosine_similarity

from paravec import ClusterDriven, Corpus, reference
from paravec.data import load_dataset, tokenize_reviews
from paravec.experiments import Experiment, Runs, claims
from paravec.experiments.intervals import over_seeds

experiment = Experiment("figure1_clusters", globals())
datasets = experiment.datasets(dataset, limit=limit)

# %% [markdown]
# ## Two ways to form a cluster
#
# The **pairwise** model (PCD, eqs. 2 to 4) draws $|POS|$ partners from a word's own text $t$, and
# $|NEG|$ from the whole corpus. For each word $w$ it minimises
#
# $$\sum_{w' \sim t} \mathrm{intra}(e_w, e_{w'})
#   \;-\; \sum_{w' \sim P_n} \mathrm{inter}(e_w, e_{w'}).$$
#
# The **centric** model (CCD, eqs. 5 and 6) gives each text a centroid $ct$, and minimises
#
# $$\mathrm{intra}(e_w, ct) \;-\; \sum_{w' \sim P_n} \mathrm{inter}(e_{w'}, ct).$$
#
# `paravec/reference.py` says the same in code. A model lists its steps, and each step pulls one
# vector `towards` some rows and pushes it `away` from others. W holds the words' vectors and D the
# centroids.

# %%
experiment.say(f"```python\n{getsource(reference.pcd)}\n\n{getsource(reference.ccd)}```")

# %% [markdown]
# That is enough to train a toy. Below, *tea* shares a text with *milk* and none with *goal*, so its
# cosine should end up high with the first and low with the second.

# %%
toy = ["tea milk cup tea sugar milk", "goal ball team goal match ball"]
number = {word: n for n, word in enumerate(sorted(set(" ".join(toy).split())))}
numbered = [list(map(number.get, text.split())) for text in toy]

near_tea = {}
for name, model in {"PCD": reference.pcd, "CCD": reference.ccd}.items():
    matrices, losses = reference.train(model, numbered, positive=1, negative=1, epochs=100)
    near_tea[name] = cosine_similarity(matrices["W"])[number["tea"]]
pd.DataFrame(near_tea, index=list(number)).sort_values("CCD", ascending=False).T.round(2)

# %% [markdown]
# `ClusterDriven` takes the same steps in compiled code, on the real texts. Its distances are
# [functions of a dot product](table1_distance_measures.ipynb), so a cluster is a *direction* more
# than a place. So we set the mean cosine of two words of one text against that of words from two.
# Each picture is the end of its own run, and the runs of one seed share their random start.


# %%
def run(dataset: dict, model: ClusterDriven, epochs: int, seed: int) -> dict:
    data = load_dataset(dataset)
    longest = sorted(set(data.texts), key=lambda text: (len(text), text))[-texts:]
    corpus = Corpus.from_texts(longest, tokenizer=data.tokenizer or tokenize_reviews, min_count=2)
    present = corpus.term_document_counts().toarray() > 0
    home = np.where(present.sum(axis=0) == 1, present.argmax(axis=0) + 1, 0)  # 0: several texts
    own = home[home > 0]
    if not 1 < len(set(own)) < len(own):
        raise ValueError("Too few words recur in one text alone. Use two or more long texts.")

    fitted = clone(model).set_params(epochs=epochs, random_state=seed).fit(corpus)
    vectors = fitted.word_vectors_.vectors
    cosines = cosine_similarity(vectors[home > 0])
    same, distinct = own[:, None] == own, ~np.eye(len(own), dtype=bool)
    points = {"points": vectors.astype(np.float16), "home": home} if seed == seeds[0] else {}
    return {"within": cosines[same & distinct].mean(), "between": cosines[~same].mean(), **points}


flat = {"vector_size": 2, "sample": 0.0, "learning_rate": learning_rate}
flat |= {"positive": samples, "negative": samples}
models = {"PCD": ClusterDriven(cluster="pairwise", **flat), "CCD": ClusterDriven(**flat)}
runs = experiment.grid(run, dataset=datasets, model=models, epochs=stages, seed=seeds)


# %%
def draw(runs: Runs, title: str, across: int) -> plt.Figure:
    """A panel for each run of the first seed. `title` is filled in from the run's labels."""
    rows = runs.where(seed=seeds[0]).frame.to_dict("records")
    down = -(-len(rows) // across)
    figure = plt.figure(figsize=(max(2.5 * across, 6), 2.5 * down + 0.5))
    for number, row in enumerate(rows, start=1):
        ax = figure.add_subplot(down, across, number, title=title.format(**row), aspect="equal")
        points, home = row["points"].astype(float), row["home"]
        ax.scatter(*points[home == 0].T, s=6, color="darkgrey", lw=0, label="several texts")
        for text in range(1, home.max() + 1):
            style = {"marker": "vPs^D"[text % 5], "color": f"C{'7012458936'[text % 10]}"}
            ax.scatter(*points[home == text].T, s=9, lw=0, label=f"text {text}", **style)
        reach = 1.1 * np.abs(points).max()
        ax.set(xlim=(-reach, reach), ylim=(-reach, reach))
        ax.locator_params(nbins=4)
    legend = {"loc": "outside lower center", "ncols": 6, "markerscale": 2.5}
    figure.legend(*ax.get_legend_handles_labels(), **legend)
    return figure


# %%
caption = "Word vectors, marked by the text that holds them. Each panel has its own scale."
experiment.figure("clusters", draw(runs, "{model}, epochs: {epochs}", len(stages)), caption)
table = runs.frame.groupby(["model", "epochs"], sort=False)[["within", "between"]].mean()
caption = "Mean cosine of two words within a text and between texts, averaged over seeds."
experiment.table("cosines", table, caption, digits=2)

# %% [markdown]
# ## Figure 2: the integrated model
#
# One table of word vectors serves two objectives. A local model, here CBOW, asks the vectors in a
# window to predict the word at its centre, and has the log-likelihood $L$. The global loss $G$ asks
# the same vectors to cluster by text. Eq. 7 mixes them:
#
# $$(1 - \lambda)\,(-L) + \lambda\, G.$$
#
# In training, each word takes a local step at $1 - \lambda$ times the learning rate and a global
# step at $\lambda$ times. So λ = 0 is word2vec, λ = 1 is the cluster-driven model alone, and a task
# can choose its place between them.

# %%
mixed = {f"λ = {w:g}": ClusterDriven(local="cbow", global_weight=w, **flat) for w in weights}
mixtures = experiment.grid(run, dataset=datasets, model=mixed, epochs=max(stages), seed=seeds[0])
caption = "CBOW with CCD, from purely local to purely global."
experiment.figure("integrated", draw(mixtures, "{model}", len(mixed)), caption)

# %% [markdown]
# ## The verdict
#
# The natural baseline is two words of different texts. After the longest training, two words of
# one text must be closer than that, with the 95% interval of the difference above zero.

# %%
checks = {}
for name, cell in runs.where(epochs=max(stages)).by("model").items():
    gap = over_seeds(100 * (cell.frame["within"] - cell.frame["between"]))
    checks[f"{name}, 100 × (cosine within a text less that between texts)"] = claims.gain(gap)
claim = "Training draws the words of one text into a cluster, apart from those of other texts"
note = f"In two dimensions, on the {texts} longest texts."
experiment.claim(claim, "§1, Figure 1", checks, note=note)

# %% [markdown]
# ## What to try next
#
# - Raise `texts` to 10. The plane runs out of directions, and similar texts must share them. In
#   real models, with far more texts than dimensions, that is where the vectors' meaning comes from.
# - Set `samples = 5`. CCD's words then all drift to one side: it spends one of its two dimensions
#   on the constant $-\log |NEG|$ in the paper's eq. 12.

# %%
experiment.finish()
