# %% [markdown]
# # The rivals of Table 5, measured
#
# *Cluster-Driven Model for Improved Word and Text Embedding* (Zhao et al., 2016), section 5.4.
#
# The paper sets its models beside scores that it quotes from other papers, each of which prepared
# the data in its own way. Here we train those rivals on the same data as the paper's models, and
# [Table 5](table5_sentiment.ipynb) takes their rows. This notebook asks how near they come to their
# quoted scores, whether they were trained for long enough, and what they cost.
#
# The networks need PyTorch, which is optional. Without it they are left out, unless replayed.

# %% tags=["parameters"]
dataset = "demo_imdb"  # paper: "imdb". A name, a path or a mapping
documents = []  # paper: ["rt2k"]. More datasets of documents
sentences = ["demo_rt"]  # paper: ["rts"]. Datasets of sentences
sentences_alone = []  # paper: ["subj"]. More of them, on which the only quoted network is CNN
unlabelled = ""  # the Ensemble's authors: "imdb_unlabelled", more texts like the first dataset's
limit = 400  # ours: how many texts to draw from each dataset; 0 takes them all
n_folds = 3  # paper: 10, for a dataset that comes with no split
rivals = ["DAN-RAND"]  # ours: any of the names in the table below. MiniLM downloads 90 MB
vector_size = 32  # authors' code: 100. This and the next three are for the paper's models
epochs = 10  # authors' code: 20
pairwise_epochs = 10  # authors' code: 30, for PCD
positive = 10  # authors' code: 30 words from the same text for each word, in PCD
seeds = [0]  # ours
rival_seeds = []  # ours: for the networks that decide no claim of Table 5; empty means `seeds`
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
from paravec.experiments import Estimates, Experiment, Runs, claims, score_method
from paravec.studies.table5_rivals import remarks, run_rivals

experiment = Experiment("table5_rivals", globals())

# %% [markdown]
# Each network is quoted on only some kinds of dataset, so the kinds are kept apart.

# %%
kinds = {
    "dataset": experiment.datasets(dataset, limit=limit),
    "documents": experiment.datasets(*documents, limit=limit),
    "sentences": experiment.datasets(*sentences, limit=limit),
    "sentences_alone": experiment.datasets(*sentences_alone, limit=limit),
}
more_texts = experiment.datasets(unlabelled, limit=limit)  # for the Ensemble alone

# %% [markdown]
# ## The rivals
#
# Two linear classifiers always run. SVM reads which single words (uni), pairs (bi) or triples (tri)
# a text holds. NBSVM first weights each of those by how well it tells the labels apart.
#
# The rest are neural networks, each with a short file in `paravec/rivals/networks/`. MiniLM runs on
# every dataset, and the others where they have a quoted score. An epoch is one pass over the
# training texts.
#
# | Name | What it does | Budget |
# |---|---|---|
# | DAN-RAND, DAN | Averages word vectors, then applies three layers (Iyyer et al.) | 25 epochs |
# | CNN-RAND, CNN | Looks for learned patterns of 3 to 5 words (Kim) | 25 epochs |
# | DCNN | Finds patterns of words, then patterns of sentences (Denil et al.) | 25 epochs |
# | RNN-LM | Asks which class's language model finds a text likelier (Mesnil et al.) | 8 epochs |
# | Ensemble | Blends RNN-LM, NBSVM-tri and a paragraph vector (Mesnil et al.) | As RNN-LM |
# | MiniLM | Gives the vectors of `all-MiniLM-L6-v2` to logistic regression | Not trained here |
#
# Each network holds out a tenth of its training texts, and stops once its accuracy on them has
# ceased to rise. One that is still improving when its budget ends is marked as **under-trained**,
# and no claim is judged against it. Our copies are weaker than the originals in two known ways:
#
# - DAN and CNN started from vectors trained on billions of words. Ours start from skip-gram vectors
#   trained for five epochs on the dataset's own texts and the first dataset's, without labels. Our
#   CNN's have 100 dimensions, and Kim's had 300. The two RAND networks start from random vectors,
#   so they show what that start is worth. CNN-RAND is quoted from Kim (2014), not from Table 5.
# - No network is fitted again with its held-out tenth, and none is tuned to a dataset.
#
# The Ensemble's paragraph vectors have its authors' settings. They are trained together with word
# vectors, and read the test texts and the `unlabelled` ones, but no label.
#
# MiniLM is not in the paper: it is what a reader would try today. It was trained on about a billion
# pairs of sentences, so it has seen far more text than the others. It reads only the first 256 word
# pieces of a text, which loses the end of many reviews, and most of a typical one in RT-2k.

# %%
runs = run_rivals(
    experiment,
    rivals,
    kinds,
    unlabelled=more_texts,
    seeds=seeds,
    other_seeds=rival_seeds,
    n_folds=n_folds,
    replay=replay,
)

in_table5 = experiment.printed("cluster_driven/table5")
elsewhere = experiment.printed("cluster_driven/rivals")
quoted = pd.concat([in_table5, elsewhere])

caption = (
    "Accuracy ± its standard deviation over seeds, and macro F1, which weighs every label equally "
    "(%)."
)
experiment.scores("rivals", runs, ["dataset", "method"], caption, printed=quoted)

# %%
network_remarks = remarks(runs, rivals)
if len(network_remarks):
    experiment.table("remarks", network_remarks, "Remarks on those rows.")

# %% [markdown]
# ## How near are they to their quoted scores?
#
# Only the paper's own datasets have quoted scores, so other data gets no answer here.

# %%
distances = {}
accuracies = runs.estimates("method", "dataset", printed=quoted)
for row in accuracies.where(method=rivals):
    if pd.notna(row.printed):
        distances[row.name()] = row.estimate - row.printed
distances = Estimates.of(distances)

experiment.finding(
    "How far is each of our networks from the score that is quoted for it?",
    distances,
    found=f"Our networks' accuracies differ from the quoted ones by {distances.span()} points.",
    note="DAN and CNN start from vectors trained on far less text than their authors' were.",
)

# %% [markdown]
# DAN and DAN-RAND differ only in the word vectors that they start from, and so do CNN and CNN-RAND.
# The printed difference is what their authors gained, with vectors trained on far more text.

# %%
methods_run = set(runs.frame["method"])

each_gain = []
for name in ["DAN", "CNN"]:
    from_random = f"{name}-RAND"
    if name in methods_run and from_random in methods_run:
        gain = runs.difference("method", name, minus=from_random, per="dataset", printed=quoted)
        each_gain.append(gain)
gains = Estimates.concat(each_gain)

experiment.finding(
    "What does a network gain by starting from our word vectors?",
    gains,
    found=f"Starting from them, and not at random, changes its accuracy by {gains.span()} points.",
)

# %% [markdown]
# ## Were they trained for long enough?
#
# After each epoch, a network is scored on its held-out tenth. A line that has levelled off or
# turned down was trained for long enough.

# %%
lines = []
for result in runs.frame.itertuples():
    for curve in result.curves:  # one for each fold
        line = pd.DataFrame({"epoch": range(1, len(curve) + 1), "accuracy": curve}, dtype=float)
        line["panel"] = f"{result.method} on {result.dataset}"
        line["number"] = len(lines)
        lines.append(line)

if lines:
    curves = pd.concat(lines, ignore_index=True)
    plot = sns.relplot(
        curves,
        kind="line",
        x="epoch",
        y="accuracy",
        units="number",  # draw each line by itself, and not their mean
        estimator=None,
        linewidth=0.8,
        alpha=0.6,
        col="panel",
        col_wrap=min(3, curves["panel"].nunique()),
        height=2.5,
        aspect=1.2,
        facet_kws={"sharex": False, "sharey": False},
    )
    plot.set_titles("{col_name}")
    plot.set_ylabels("accuracy (%)")
    for panel in plot.axes.flat:
        panel.xaxis.set_major_locator(MaxNLocator(integer=True))
    caption = "Accuracy on the held-out texts by epoch, with a line for each seed and fold."
    experiment.figure("curves", plot, caption)

# %% [markdown]
# ## Accuracy against cost
#
# The paper's other argument is that its models are cheap. So its centric model (CCD) and its
# pairwise one (PCD) are trained here once more, untuned, and so are the two kinds of paragraph
# vector (PV-DM and PV-DBOW). [Table 5](table5_sentiment.ipynb) describes all four.
#
# A method's time covers all its folds, and any word vectors that we train for it. It leaves out the
# training of MiniLM by its makers. These times measure our code, so they can decide no claim. The
# published runs used several processors, so a gap of less than threefold may mean nothing.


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

main = kinds["dataset"]
first = list(main)[0]
texts = {first: [main[first]]}  # for each dataset, what it trains on
for title, data in kinds["sentences"].items():
    texts[title] = [data, main[first]]

timed = experiment.grid(run_timed, dataset=texts, method=methods, seed=seeds[:1])

# %%
every_run = Runs.concat([timed, runs.where(dataset=texts)]).frame
cost = every_run.groupby(["dataset", "method"], sort=False)[["seconds", "accuracy"]].mean()
cost = cost.loc[list(texts)]  # one dataset after the other
experiment.table("cost", cost, "CPU seconds for one run, and accuracy (%): means over any seeds.")

# %% [markdown]
# The paper says that its models need less training time than the other leading ones.

# %%
seconds = cost.loc[first, "seconds"]
rival_seconds = seconds.drop([*methods, "MiniLM"], errors="ignore")  # MiniLM came after the paper
n_slower = (rival_seconds > seconds["CCD"]).sum()

experiment.claim(
    "The paper's models need less training time than the other leading ones",
    "§5.4",
    claims.holds(None, f"{n_slower} of {len(rival_seconds)} rivals are slower", "less CPU time"),
    found=(
        f"On {first}, CCD takes {seconds['CCD']:.0f} CPU seconds and PCD {seconds['PCD']:.0f}. "
        f"NBSVM-bi takes {seconds['NBSVM-bi']:.0f}, and the slowest rival, "
        f"{rival_seconds.idxmax()}, {rival_seconds.max():,.0f}."
    ),
    data=first,
    undecided="These times are those of our code, and the paper gives none.",
)


# %%
def family(method: str) -> str:
    if method in ["CCD", "PCD"]:
        return "cluster-driven"
    if method in ["PV-DM", "PV-DBOW"]:
        return "paragraph vectors"
    if method in rivals:
        return "networks"
    return "linear classifiers"


points = cost.reset_index()
points["family"] = points["method"].map(family)

plot = sns.relplot(
    points,
    x="seconds",
    y="accuracy",
    hue="family",
    style="family",
    s=50,
    row="dataset",
    height=3.5,
    aspect=2.6,
    facet_kws={"sharey": False},
)
plot.set(xscale="log")
plot.set_titles("{row_name}")
plot.set_axis_labels("CPU seconds", "accuracy (%)")
sns.move_legend(plot, "lower center", bbox_to_anchor=(0.45, 1), ncols=4, title=None)

for point in points.itertuples():  # write each method's name beside its mark
    panel = plot.axes_dict[point.dataset]
    place = (point.seconds, point.accuracy)
    panel.annotate(
        point.method, place, xytext=(6, 0), textcoords="offset points", va="center", size="small"
    )
experiment.figure("cost", plot, "Accuracy against CPU time. The top left is best.")

# %% [markdown]
# ## What to try next
#
# - Add `"MiniLM"` to `rivals`, and lower `limit`. With few labels, does pretraining count for more?
# - The rivals in `paravec.rivals.networks` are scikit-learn estimators: `CNN().fit(texts, labels)`.

# %%
experiment.finish()
