# %% [markdown]
# # Start here
#
# paravec is a runnable companion to two papers about turning words and texts into *vectors*: lists
# of numbers, in which things that are alike get similar numbers. Each paper makes one small change
# to the word2vec family of models.
#
# - **The cluster-driven paper** (Zhao, Liu, Li and Du, ECAI 2016) learns a word from the whole text
#   around it, and not only from a few neighbouring words.
# - **The positivization paper** (Gerek, Yüney, Erkaya and Ganiz, INISTA 2019) removes the negative
#   numbers from the vectors, and asks how much is lost.
#
# This five-minute tour has two parts. First it tries both ideas on some film reviews, in little
# runs that **only illustrate** them. Then it lists the papers' main claims, with answers that come
# from the **full, published experiments**.

# %% tags=["parameters"]
dataset = "demo_imdb"  # a name, a path or a mapping, with labels
limit = 3000  # ours: how many texts to draw; 0 takes them all
words = ["worst", "amazing", "horror"]  # ours: the words whose neighbours are listed
vector_size = 48  # ours, small for speed; the full experiments use 100
epochs = 10  # ours
replay = False  # True reads finished runs from the published record, in place of training
output_dir = ""  # where tables and plots go; empty means runs/notebook/start_here
jobs = -1  # how many runs go at once; -1 means one for each core

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone
from sklearn.pipeline import make_pipeline

from paravec import ClusterDriven, ParagraphVector, Positivize, Word2Vec
from paravec.data import load_dataset, tokenize
from paravec.evaluation import classify
from paravec.experiments import Experiment, encode, literal
from paravec.experiments.published_results import best_ledger

experiment = Experiment("start_here", globals())

notice = (
    "> **The runs on this page are small, and only illustrate.** The answers at its end do not "
    "come from them."
)
experiment.uses(load_dataset(dataset, limit=limit), demo_notice=notice)
datasets = experiment.datasets(dataset, limit=limit)

# %% [markdown]
# ## First idea: learn from the whole text
#
# Every model here learns in the same way. It pulls a word's vector towards those that the word
# occurs with, and pushes it away from a few that are drawn at random. The models differ in what
# "occurs with" means.
#
# - A **local** model looks at a few words on either side. Ours is word2vec's
#   [CBOW](../docs/glossary.md#cbow), or "continuous bag of words", which learns by guessing each
#   word from its neighbours in the sentence.
# - A **global** model looks at the whole text, and draws its words into a cluster. The paper has
#   two. The *pairwise* cluster-driven model, [PCD](../docs/glossary.md#pcd), pulls the words of a
#   text towards each other. The *centric* one, [CCD](../docs/glossary.md#ccd), gives each text a
#   vector of its own, called its [centroid](../docs/glossary.md#centroid), and pulls the text's
#   words towards that. We use CCD here, since it is quicker.
#
# A model can also do some of each. The weight [λ](../docs/glossary.md#lambda) (lambda) is the
# global share, from 0 for purely local to 1 for purely global:
#
# $$\text{cost} = (1-\lambda) \cdot \text{local cost} \;+\; \lambda \cdot \text{global cost}$$

# %%
size = {"vector_size": vector_size, "epochs": epochs}  # an epoch is one pass over the texts
models = {
    "local: CBOW": Word2Vec(architecture="cbow", **size),
    "both: λ = 0.6": ClusterDriven(local="cbow", global_weight=0.6, **size),
    "global: CCD": ClusterDriven(**size),  # with no local model, it is purely global
}

# %% [markdown]
# We will ask each model for the words nearest to a few of our choosing. Those must be spelt as the
# models know them, so "Worst" becomes "worst".

# %%
asked = []
for typed in words:
    asked.append(" ".join(tokenize(str(typed))))
print(asked)

# %% [markdown]
# Every notebook has the same shape. A function, `run`, trains one model and scores it. Then
# `experiment.grid` calls it for each combination of settings, and gathers the results.


# %%
def run(dataset: dict, model: BaseEstimator) -> dict:
    data = load_dataset(dataset)
    corpus = encode(data, min_count=5)  # the texts as numbered words, without the rarest
    fitted = clone(model).fit(corpus)  # clone makes a fresh, untrained copy

    nearest = {}
    for word in asked:
        if word in fitted.word_vectors_:
            similar = fitted.word_vectors_.most_similar(word, topn=5)
            nearest[word] = ", ".join(neighbour for neighbour, cosine in similar)

    scores = classify(fitted.document_vectors_, data, n_folds=5)
    return {"nearest": nearest, **scores}


runs = experiment.grid(run, dataset=datasets, model=models)
results = runs.frame.set_index("model")  # a pandas table, with a row for each model

# %% [markdown]
# ### Which words end up close together?
#
# *Best* and *worst* fit the same gap in a sentence, so a local model finds them alike. They seldom
# describe the same film, so a global model does not.

# %%
neighbours = pd.DataFrame(results["nearest"].to_dict()).rename_axis("word")
for typed, word in zip(words, asked, strict=True):
    if word not in neighbours.index:
        experiment.say(
            f"“{literal(typed)}” is left out: it must be one word, seen 5 times or more."
        )

if not neighbours.empty:
    experiment.table("neighbours", neighbours, "The five nearest words.", words=list(models))

# %% [markdown]
# ### Does that help to label a text?
#
# A text's vector is simply the average of its words' vectors. `classify` trained a logistic
# regression to tell each text's label from its vector, and tested it on other texts.
#
# *Accuracy* is the percentage that it got right. [Macro F1](../docs/glossary.md#macro-f1) scores
# each label separately and takes the average, so that a rare label counts as much as a common one.
# The brackets hold a 95% interval, which shows how far the luck of the test could move a figure.

# %%
context = runs.estimates("model").table()  # each model's accuracy, with its interval
context.columns = ["accuracy"]
context["macro F1"] = results["macro_f1"]
experiment.table(
    "context",
    context,
    "Scores (%). Always answering the commonest label has an accuracy of "
    f"{results['majority'].mean():.1f}.",
)

# %%
difference = runs.difference("model", "global: CCD", minus="local: CBOW")
gain = difference.only  # the one row of that table
experiment.say(f"From local to global context, accuracy changes by **{gain}** percentage points.")

# %% [markdown]
# ## Second idea: no negative numbers
#
# Some learners, such as multinomial naive Bayes, refuse negative input. And a vector is easier to
# read when each of its entries is an amount of something.
#
# The positivization paper starts from [PV-DBOW](../docs/glossary.md#pv-dbow), a kind of "paragraph
# vector": each text gets a vector, which is trained to guess the text's words. It then tries two
# ways to be rid of the negative entries.
#
# - **Post** sets them to zero after training.
# - A **penalty** adds a cost for them during training, so that the model finds its own way to the
#   positive side. The [L1 penalty](../docs/glossary.md#l1-and-l2-penalties) charges for each
#   negative entry by its size, and the L2 penalty by the square of its size. We use L1 here.

# %%
schemes = {
    "As trained": ParagraphVector(**size),
    "Post": make_pipeline(ParagraphVector(**size), Positivize()),
    "L1 penalty": ParagraphVector(
        penalty="l1", penalty_strength=0.1, penalize=("documents",), **size
    ),
}

# %% [markdown]
# `run_signs` is like `run`, but keeps a sample of the vectors' entries for us to plot.


# %%
def run_signs(dataset: dict, model: BaseEstimator) -> dict:
    data = load_dataset(dataset)
    corpus = encode(data, min_count=5)
    vectors = clone(model).fit_transform(corpus)
    some_entries = np.random.default_rng(0).choice(vectors.ravel(), 5000)
    scores = classify(vectors, data, n_folds=5)
    return {"entries": some_entries.astype(np.float16), **scores}


signs = experiment.grid(run_signs, dataset=datasets, model=schemes)

# %% [markdown]
# ### What happens to the numbers?
#
# As trained, about half of the entries are negative. Post piles those up at zero. The penalty moves
# most of them to the positive side, and leaves some just below zero.

# %%
entries = signs.frame.set_index("model")["entries"]
magnitudes = np.abs(entries["As trained"].astype(float))
reach = np.quantile(magnitudes, 0.995)  # the plots leave out the few largest entries
bins = reach * np.arange(-20, 21) / 20  # 40 bins, with an edge at exactly zero

figure, axes = plt.subplots(1, len(schemes), figsize=(7.8, 2.6), sharey=True)
for ax, name in zip(axes, schemes, strict=True):
    accuracy = signs.where(model=name).estimate()
    ax.hist(entries[name].astype(float), bins=bins, linewidth=0)
    ax.axvline(0, color="black", linewidth=0.8)
    ax.set(title=f"{name}\naccuracy {accuracy}", xlabel="entry")
axes[0].set(ylabel="how many")
experiment.figure("entries", figure, "A sample of 5,000 entries of each model's text vectors.")

# %%
post = signs.difference("model", "Post", minus="As trained").only
penalty = signs.difference("model", "L1 penalty", minus="As trained").only
experiment.say(f"Post changes accuracy by **{post}** points, and the penalty by **{penalty}**.")

# %% [markdown]
# ## What the full experiments found
#
# The little runs above test no claim, and nothing below comes from them. Each table and figure of
# the papers has a notebook of its own, which measures it on far more text. A rule then gives each
# claim one of four answers: *holds*, *holds in part*, *does not hold* or *cannot tell*. The
# [glossary](../docs/glossary.md) explains the other terms below.

# %%
experiment.say(best_ledger(output_dir))

# %% [markdown]
# ## Where next
#
# - To try the methods on your own texts, open [your_data](your_data.ipynb).
# - To follow the cluster-driven paper, begin with
#   [figure1_clusters](cluster_driven/figure1_clusters.ipynb), then
#   [figure4_global_weight](cluster_driven/figure4_global_weight.ipynb).
# - To follow the positivization paper, begin with
#   [table2_newsgroups](positivization/table2_newsgroups.ipynb), then
#   [penalty_strength](positivization/penalty_strength.ipynb).
#
# A notebook's defaults are a quick demo. Set `replay = True` in its first cell to redo its
# analysis in seconds, from the published runs. `paravec run standard --only NAME` trains it in
# full.

# %%
experiment.finish()
