# %% [markdown]
# # The rivals of Table 5, measured
#
# *Cluster-Driven Model for Improved Word and Text Embedding* (Zhao et al., 2016), section 5.4.
#
# The paper sets its models beside scores that it quotes from other papers, each with its own tokens
# and folds. Here those rivals run on the paper's splits, and [Table 5](table5_sentiment.ipynb)
# takes their rows. This notebook asks how near they come to their quoted scores, whether they were
# trained for long enough, and what they cost.
#
# The networks need PyTorch, which is optional. Without it they are left out, unless replayed.

# %% tags=["parameters"]
dataset = "demo_imdb"  # paper: "imdb". A name, a path or a mapping
documents = []  # paper: ["rt2k"]. More datasets of documents
sentences = ["demo_rt"]  # paper: ["rts"]. Datasets of sentences
sentences_alone = []  # paper: ["subj"]. More of them, on which the paper quotes only CNN
limit = 400  # ours: how many texts to draw from each dataset; 0 takes them all
n_folds = 3  # paper: 10, for a dataset that comes with no split
rivals = ["DAN-RAND"]  # ours: any of the names in the table below. MiniLM downloads 90 MB
vector_size = 32  # authors' code: 100. This and the next three are for the paper's models
epochs = 10  # authors' code: 20
pairwise_epochs = 10  # authors' code: 30, for PCD
positive = 10  # authors' code: 30 words from the same text for each word, in PCD
seeds = [0]  # ours
replay = False  # True reads finished runs from the published record, in place of training
output_dir = ""  # where tables and plots go; empty means runs/notebook/table5_rivals
jobs = -1  # how many runs go at once; -1 means one for each core

# %%
import pandas as pd
import seaborn as sns
from matplotlib.ticker import MaxNLocator
from sklearn.base import BaseEstimator

from paravec import ClusterDriven, ParagraphVector
from paravec.data import load_dataset, tokenize_reviews
from paravec.experiments import Experiment, printed, score_method
from paravec.studies.table5_rivals import run_rivals

experiment = Experiment("table5_rivals", globals())
kinds = {
    "dataset": experiment.datasets(dataset, limit=limit),
    "documents": experiment.datasets(*documents, limit=limit),
    "sentences": experiment.datasets(*sentences, limit=limit),
    "sentences_alone": experiment.datasets(*sentences_alone, limit=limit),
}

# %% [markdown]
# ## The rivals
#
# Each has a short file in `paravec/rivals/`, and runs where the paper quotes a score for it.
#
# | Name | What it does | Budget |
# |---|---|---|
# | DAN-RAND, DAN | Averages word vectors, then applies three layers (Iyyer et al.) | 25 epochs |
# | CNN-RAND, CNN | Keeps each filter's best match to 3 to 5 words (Kim) | 25 epochs |
# | DCNN | Filters words into sentences, and those into a text (Denil et al.) | 25 epochs |
# | RNN-LM | Asks which class's language model finds a text likelier (Mesnil et al.) | 8 epochs |
# | Ensemble | Weighs RNN-LM, PV-DBOW and NBSVM-tri by validation (Mesnil et al.) | As RNN-LM |
# | MiniLM | `all-MiniLM-L6-v2`, a transformer, under our logistic regression | Frozen |
#
# Each network holds out a tenth of its training texts, and stops once its accuracy on them has
# ceased to rise. One that ends its budget on its best epoch is marked as **under-trained**, and
# supports no verdict. Our copies are weaker than the originals in three known ways:
#
# - DAN and CNN started from vectors trained on billions of words. Ours start from skip-gram vectors
#   trained for five epochs on the dataset's own texts and the first dataset's, without labels. Our
#   CNN's have 100 dimensions, and Kim's had 300. The two RAND networks start from random vectors,
#   so they show what that start is worth. CNN-RAND is quoted from Kim (2014), not from Table 5.
# - No network is fitted again with its held-out tenth, and none is tuned to a dataset.
# - The Ensemble's paragraph vectors are trained without the test texts, which the paper's models
#   see. [unseen_texts](../extensions/unseen_texts.ipynb) measures what that is worth.
#
# MiniLM is not in the paper: it is what a reader would try today. It was trained on about a billion
# pairs of sentences, so it has seen far more text than the others. It reads only the first 256 word
# pieces of a text, which loses the end of many reviews, and most of a typical one in RT-2k.

# %%
runs, remarks = run_rivals(experiment, rivals, kinds, seeds=seeds, n_folds=n_folds, replay=replay)
paper = pd.concat([printed("cluster_driven/table5"), printed("cluster_driven/rivals")])
caption = "Accuracy and macro F1 (%): the mean over seeds, ± its standard deviation."
experiment.scores("rivals", runs, ["dataset", "method"], caption, printed=paper)
if len(remarks := remarks[remarks != ""]):
    experiment.table("remarks", remarks.rename_axis("method").to_frame(), "Notes on those rows.")

cell, quoted = runs.by("method", "dataset"), paper.stack().dropna()
keys = [key for key in cell if key[0] in rivals and key in quoted and experiment.judged]
answers = {", ".join(key): cell[key].estimate() - quoted[key] for key in keys}
note = "DAN and CNN start from vectors trained on far less text than their authors' were."
experiment.finding("How far is each network from the score that is quoted?", answers, note=note)

answers = {}
for name, title in cell:
    if (random := (f"{name}-RAND", title)) in cell:
        theirs = quoted.get((name, title), 0) - quoted.get(random, 0)
        label = f"{name}, {title}" + f" (its authors' gained {theirs:.1f})" * (random in keys)
        answers[label] = cell[name, title] - cell[random]
experiment.finding("What does a network gain by starting from our word vectors?", answers)

# %% [markdown]
# ## Were they trained for long enough?

# %%
folds = runs.frame.explode("curves", ignore_index=True).dropna(subset="curves")
points = folds.explode("curves").astype({"curves": float}).rename_axis("fit").reset_index()
if len(points):
    points["epoch"] = points.groupby("fit").cumcount() + 1
    lines = {"x": "epoch", "y": "curves", "hue": "method", "units": "fit", "estimator": None}
    panels = {"col": "dataset", "height": 3, "facet_kws": {"sharex": False, "sharey": False}}
    plot = sns.relplot(points, kind="line", style="method", linewidth=0.8, **lines, **panels)
    plot.set_titles("{col_name}").set_ylabels("validation accuracy (%)")
    for ax in plot.axes.flat:
        ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    experiment.figure("curves", plot, "Validation accuracy by epoch, for each seed and fold.")

# %% [markdown]
# ## Accuracy against cost
#
# The paper's other argument is that its models are cheap. They are trained here once more, alone
# and untuned. A cost covers all the folds and any pretraining of ours, but not MiniLM's own. It
# measures our code, so it gets no verdict. The published runs were timed on more than one
# processor, so make nothing of a factor of three.


# %%
def run_timed(dataset: list, method: BaseEstimator, seed: int) -> dict:
    loaded = [load_dataset(name) for name in dataset]  # the first is classified
    return score_method(method, *loaded, seed=seed, n_folds=n_folds, tokenizer=tokenize_reviews)


shared = {"vector_size": vector_size, "min_count": 1}
methods = {
    "CCD": ClusterDriven(epochs=epochs, **shared),
    "PCD": ClusterDriven(cluster="pairwise", positive=positive, epochs=pairwise_epochs, **shared),
    "PV-DM": ParagraphVector(architecture="dm", epochs=epochs, **shared),
    "PV-DBOW": ParagraphVector(epochs=epochs, **shared),
}
((first, source),) = kinds["dataset"].items()
texts = {first: [source]} | {title: [name, source] for title, name in kinds["sentences"].items()}
timed = experiment.grid(run_timed, dataset=texts, method=methods, seed=seeds[:1])

# %%
frame = pd.concat([timed.frame, runs.where(dataset=texts).frame])
cost = frame.groupby(["dataset", "method"], sort=False)[["seconds", "accuracy"]].mean()
experiment.table("cost", cost, "CPU seconds on one core, and accuracy (%), for one seed's run.")
family = dict.fromkeys(rivals, "networks") | dict.fromkeys(methods, "paragraph vectors")
family |= dict.fromkeys(["CCD", "PCD"], "cluster-driven")
cost = cost.reset_index().assign(family=lambda rows: rows["method"].map(family).fillna("n-grams"))
panels = {"row": "dataset", "height": 3.5, "aspect": 2.6, "facet_kws": {"sharey": False}}
plot = sns.relplot(cost, x="seconds", y="accuracy", hue="family", style="family", s=50, **panels)
plot.set(xscale="log").set_titles("{row_name}").set_axis_labels("CPU seconds", "accuracy (%)")
sns.move_legend(plot, "lower center", bbox_to_anchor=(0.45, 1), ncols=4, title=None)
beside = {"xytext": (6, 0), "textcoords": "offset points", "va": "center", "size": "small"}
for row in cost.itertuples():
    plot.axes_dict[row.dataset].annotate(row.method, (row.seconds, row.accuracy), **beside)
experiment.figure("cost", plot, "Accuracy against CPU time. The top left is best.")

# %% [markdown]
# ## What to try next
#
# - Add `"MiniLM"` to `rivals`, and lower `limit`. With few labels, does pretraining count for more?
# - The rivals in `paravec.rivals.networks` are scikit-learn estimators: `CNN().fit(texts, labels)`.

# %%
experiment.finish()
