# %% [markdown]
# # Table 3's rivals, trained on the same text
#
# *Cluster-Driven Model for Improved Word and Text Embedding* (Zhao et al., 2016), section 4.3.
#
# Table 3 quotes the scores of GloVe, C&W and GCANLM from other papers, where GloVe had up to 42
# times as much text. This notebook trains all three on the same text as the paper's own model, and
# checks whether each had time to learn.
# [table3_analogy_models](table3_analogy_models.ipynb) shows the same runs beside the printed
# scores, and answers the paper's claims.

# %% tags=["parameters"]
dataset = "demo_imdb"  # paper: Wikipedia as of April 2010. A name, a path or a mapping
limit = 1500  # ours: how many texts to take; 0 takes them all
vector_sizes = [50]  # paper: 50, 100 and 300. C&W and GCANLM get the smallest only
rivals = {"GloVe": 10, "C&W": 0.1, "GCANLM": 0.1}  # ours: each one's budget, in epochs
centric_weight = 0.6  # paper: λ for CCD
epochs = 5  # paper: the word2vec toolkit's, for CBOW+CCD
min_count = 5  # paper: the toolkit's
sample = 0.001  # paper: the toolkit's subsampling, 0.001 by default and 0.0001 in its analogy demo
seeds = [0]  # ours
analogy_file = ""  # your own questions, in the format of Google's; empty means Google's
replay = False  # True reads finished runs from the published record, in place of training
output_dir = ""  # where tables and plots go; empty means runs/notebook/table3_rivals
jobs = -1  # how many runs go at once; -1 means one for each core

# %%
import pandas as pd
import seaborn as sns
from sklearn.base import BaseEstimator, clone

from paravec import ClusterDriven
from paravec.data import load_dataset, tokenize_wikipedia
from paravec.experiments import Experiment, encode
from paravec.experiments.estimate_table import in_a_sentence
from paravec.studies.analogies import by_kind, own_questions, rivals_by_size, score_analogies

experiment = Experiment("table3_rivals", globals())
datasets = experiment.datasets(dataset, limit=limit)
questions = own_questions(experiment, datasets, min_count, analogy_file)

# %% [markdown]
# ## The methods
#
# **CBOW+CCD** is the paper's model. It predicts a word from the few around it (CBOW), and also
# pulls it towards a vector that is learned for its whole text (CCD).
#
# **GloVe** (Pennington, Socher and Manning, 2014) counts how often word $j$ stands near word $i$,
# and calls that count $X_{ij}$. It fits vectors $w_i$ and $c_j$, and biases $b_i$ and $b'_j$, to
# the count's logarithm. The function $f$ gives rare pairs less weight:
#
# $$\sum_{X_{ij} > 0} f(X_{ij}) \, (w_i \cdot c_j + b_i + b'_j - \log X_{ij})^2$$
#
# **C&W** (Collobert et al., 2011) scores a window of eleven words with a small neural network $s$.
# A real window should beat the same window with a random word $v$ in its middle:
#
# $$\sum \max(0,\; 1 - s(\text{window}) + s(\text{window with } v))$$
#
# **GCANLM** (Huang et al., 2012) has the same cost, but replaces the last of ten words, and adds a
# second network that compares that word with the mean of the whole text.
#
# The last two need PyTorch. Each file in `paravec/rivals/` says where it departs from its paper.

# %%
cbow_ccd = ClusterDriven(local="cbow", global_weight=centric_weight, epochs=epochs, sample=sample)
rivals_at = rivals_by_size(experiment, rivals, vector_sizes, replay)  # {size: {name: model}}


def models_at(size: int) -> dict:
    return {"CBOW+CCD": cbow_ccd} | rivals_at[size]


# %% [markdown]
# `run` trains one model, and asks it analogies of two kinds: *semantic* (*Athens* is to *Greece* as
# *Oslo* is to what?) and *syntactic* (*walk* is to *walked* as *swim* is to what?).


# %%
def run(dataset: dict, size: int, model: BaseEstimator, seed: int) -> dict:
    corpus = encode(load_dataset(dataset), tokenizer=tokenize_wikipedia, min_count=min_count)
    fitted = clone(model).set_params(vector_size=size, random_state=seed).fit(corpus)
    return score_analogies(fitted, questions) | {"tokens": len(corpus.tokens)}


# %%
runs = experiment.grid(run, dataset=datasets, size=vector_sizes, model=models_at, seed=seeds)
scores = by_kind(runs)  # each run's semantic, syntactic and total accuracy, as three rows

accuracies = scores.estimates("model", "dimensions", "kind").table("kind")
experiment.table("rivals", accuracies, "Accuracy (%) on analogies, with its 95% interval.")

# %% [markdown]
# ## Did they have time to learn?
#
# Training goes in *rounds*. A round is one epoch for GloVe, and a twentieth of the budget for the
# other two. One text in a hundred is held out of training. After each round, the rival is shown two
# words from those texts and their two contexts, and must say which goes with which. Chance is 50%.
# The best round's vectors are kept, and training stops after five rounds with no new best.
#
# Each method has its own kind of context, so look at whether a curve flattens, not at its height.

# %%
rival_runs = runs.frame[runs.frame["model"] != "CBOW+CCD"]

points = []
for row in rival_runs.itertuples():
    for number, matched in enumerate(row.validation_curve, start=1):
        points.append([row.model, row.size, row.seed, number, matched])

curves = pd.DataFrame(points, columns=["model", "dimensions", "seed", "round", "matched (%)"])

if len(curves):
    plot = sns.relplot(
        curves,
        kind="line",
        x="round",
        y="matched (%)",
        col="model",
        hue="dimensions",
        style="dimensions",
        units="seed",
        estimator=None,
        palette="dark",
        height=3,
        facet_kws={"sharex": False, "sharey": False},
    )
    plot.set_titles("{col_name}")
    experiment.figure("validation", plot, "The score on held-out text, with a line for each seed.")

# %% [markdown]
# A rival is *under-trained* if its budget ran out while that score was still near chance, or still
# gaining a tenth of a point in the last fifth of the rounds. Beating it then proves nothing.

# %%
rows = []
for (name, size), frame in rival_runs.groupby(["model", "size"], sort=False):
    rounds = frame["validation_curve"].map(len).mean()
    minutes = frame["seconds"].mean() / 60
    status = "under-trained" if frame["under_trained"].any() else "trained"
    rows.append([name, size, rivals[name], rounds, minutes, status])

columns = ["model", "dimensions", "budget (epochs)", "rounds", "minutes", "status"]
training = pd.DataFrame(rows, columns=columns)

if len(training):
    caption = "Each rival's budget, the rounds and CPU minutes that a run took, and how it ended."
    experiment.table("training", training, caption, digits={"budget (epochs)": "g"})

# %% [markdown]
# ## How far ahead is the paper's model?
#
# The models are compared on total accuracy, with the same seeds and on the same questions.

# %%
names = list(training["model"].unique())
is_under_trained = training["status"] == "under-trained"
under_trained = list(training.loc[is_under_trained, "model"].unique())

totals = scores.where(kind="total")
leads = totals.difference("model", "CBOW+CCD", minus=names, per="dimensions")

phrases = []
for name in names:
    lead = leads.where(comparison=f"CBOW+CCD − {name}")
    phrases.append(f"{lead.span()} points for {name}")

found = f"Its accuracy on analogies minus the rival's is {in_a_sentence(phrases)}."
if under_trained:
    found += (
        f" Our training of {in_a_sentence(under_trained)} stopped too soon for a fair comparison."
    )

experiment.finding(
    "On the same text, how far is CBOW+CCD ahead of the rivals that Table 3 quotes?",
    leads,
    found=found,
)

# %% [markdown]
# ## What to try next
#
# - Raise a budget in `rivals` until the curve is flat. C&W's authors trained for weeks.
# - GCANLM sees whole texts and C&W does not. Does that show on the semantic questions?

# %%
experiment.finish()
