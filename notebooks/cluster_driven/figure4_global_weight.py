# %% [markdown]
# # Figure 4: how much global information does sentiment need?
#
# *Cluster-Driven Model for Improved Word and Text Embedding* (Zhao, Liu, Li and Du, 2016),
# section 5.3.
#
# *Best* and *worst* fit the same few words around them, so a model that sees only a window puts
# them side by side. They seldom share a review, so a model that sees the whole text pulls them
# apart. One weight, λ, leads from the first kind of model to the second. The paper reports that
#
# - on documents, raising λ gains **nearly five points** of accuracy, and on sentences nothing much;
# - a paragraph vector (PV) is **no better** than the plain average of the words (VecAvg);
# - the two **joined together** beat either.

# %% tags=["parameters"]
dataset = "demo_imdb"  # paper: "imdb". λ is chosen on it. The path of your own texts also works
documents = []  # paper: ["rt2k"]. More datasets of documents, trained together with the first
sentences = ["demo_rt"]  # paper: ["rts"]. Datasets of sentences, trained together with it too
sentences_alone = []  # paper: ["subj"]. Datasets of sentences, each trained on its own
limit = 800  # ours: how many texts to draw from each dataset; 0 takes them all
n_folds = 3  # paper: 10, for a dataset that comes with no split
global_weights = [0.0, 0.5, 0.9, 1.0]  # ours: the values of λ; the authors' code has 0, 0.5 and 1
local = "cbow"  # authors' code; or "skipgram"
vector_size = 32  # authors' code: 100
epochs = 10  # authors' code: 20
min_count = 1  # authors' code: 1. A dataset trained on its own keeps every word
seeds = [0]  # ours
output_dir = ""  # where tables and plots go; empty means runs/notebook/figure4_global_weight
jobs = -1  # how many runs go at once; -1 means one for each core

# %%
import matplotlib.pyplot as plt
import numpy as np
import seaborn as sns

from paravec import ClusterDriven
from paravec.data import load_dataset
from paravec.experiments import Experiment, claims, literal, printed, sweep
from paravec.experiments.text_runs import score_rows, score_tasks, shared_training

experiment = Experiment("figure4_global_weight", globals())
document_sets = [load_dataset(name, limit=limit) for name in [dataset, *documents]]
sentence_sets = [load_dataset(name, limit=limit) for name in sentences]
lone_sets = [load_dataset(name, limit=limit) for name in sentences_alone]
experiment.uses(*document_sets, *sentence_sets, *lone_sets)

# %% [markdown]
# ## The method
#
# The integrated model adds the cost of a window model, $L$, to that of the centric cluster-driven
# model (CCD), $G$. Both act on the same word vectors (eq. 7):
#
# $$(1 - \lambda) \, L + \lambda \, G$$
#
# So λ = 0 is plain CBOW, and λ = 1 is CCD alone. Once the words are trained, section 2.4 has two
# ways to make a text's vector, and Figure 4 adds a third:
#
# | Pooling | A text's vector |
# |---|---|
# | VecAvg | the mean of its words' vectors |
# | PV | a new vector, trained to predict its words while their vectors stay fixed |
# | Concatenation | both, end to end |
#
# ## The protocol
#
# As in the paper, vectors are trained on all the texts, test texts included, and never see a label.
# Logistic regression is then fitted to the standardised vectors of the training texts, with its
# regularisation chosen on a tenth of them.
#
# The paper adds IMDB's texts to RT-2k and to RT-s, which are small. We train once on all three
# together and score each from that training, so IMDB too has about an eighth more text than in the
# paper. Subj is trained on its own.

# %%
POOLINGS = {"average": "VecAvg", "paragraph": "PV", "concat": "Concatenation"}
DOCUMENTS = [data.title for data in document_sets]
SENTENCES = [data.title for data in sentence_sets + lone_sets]

trainings = {"shared": shared_training(*document_sets, *sentence_sets, n_folds=n_folds)}
trainings |= {data.title: shared_training(data, n_folds=n_folds) for data in lone_sets}


def make_model(corpus: str, weight: float, seed: int) -> ClusterDriven:
    return ClusterDriven(
        cluster="centric",
        local=local if weight < 1 else None,
        global_weight=weight,
        vector_size=vector_size,
        epochs=epochs,
        min_count=min_count if corpus == "shared" else 1,
        random_state=seed,
    )


settings = [
    {"corpus": corpus, "weight": weight, "seed": seed}
    for corpus in trainings
    for weight in global_weights
    for seed in seeds
]
grid = [{"model": make_model(**s), **trainings[s["corpus"]]} for s in settings]
results = sweep(score_tasks, grid, jobs=jobs, poolings=list(POOLINGS))

runs = experiment.runs(score_rows(settings, results))
runs = runs[runs["task"].isin(DOCUMENTS + SENTENCES)].replace({"pooling": POOLINGS})
right = runs.groupby(["task", "pooling", "weight"])["correct"].agg(list)  # seeds × test texts
{name: training["corpus"] for name, training in trainings.items()}

# %% [markdown]
# ## The figure

# %%
panels = DOCUMENTS + SENTENCES
rows = (len(panels) + 1) // 2
fig = plt.figure(figsize=(8, 2.9 * rows))
for number, task in enumerate(panels):
    ax = sns.lineplot(
        runs[runs["task"] == task],
        x="weight",
        y="accuracy",
        hue="pooling",
        style="pooling",
        markers=True,
        dashes=False,
        errorbar="sd",
        legend=number == 0,
        ax=fig.add_subplot(rows, 2, number + 1),
    )
    ax.set(title=task, xlabel="λ, the weight of global information", ylabel="accuracy (%)")
experiment.figure(
    "figure4",
    fig,
    "Test accuracy against λ, each panel on its own scale. The paper prints no values for it.",
)

table = runs.pivot_table("accuracy", ["task", "pooling"], "weight", sort=False)
table = table.loc[panels].rename(columns="λ = {:g}".format)
experiment.table(
    "accuracy",
    table.rename_axis(["dataset", "pooling"]),
    f"Test accuracy (%), from {f'{len(seeds)} seeds' if len(seeds) > 1 else 'one seed'}.",
)

# %% [markdown]
# ## Choosing λ
#
# Picking the top of a test curve would flatter the result. So λ is chosen by VecAvg's accuracy on
# the first dataset's validation split, and that one value then serves for every dataset, here and
# in [Table 5](table5_sentiment.ipynb).

# %%
first = runs[(runs["task"] == DOCUMENTS[0]) & (runs["pooling"] == "VecAvg")]
choice = first.groupby("weight")[["validation_accuracy", "train_seconds"]].mean()
lowest, highest = min(global_weights), max(global_weights)
middle = min(global_weights, key=lambda weight: abs(weight - 0.5))
chosen = choice.loc[choice.index > 0, "validation_accuracy"].idxmax()

experiment.table(
    "validation",
    choice.set_axis(["validation accuracy", "training CPU seconds"], axis=1)
    .rename_axis("λ")
    .reset_index(),
    f"VecAvg on the validation split of {DOCUMENTS[0]} (%), and the cost of the shared training.",
    digits={"λ": "g"},
)
experiment.say(f"The validation split of {literal(DOCUMENTS[0])} chooses **λ = {chosen:g}**.")

# %% [markdown]
# ## The verdicts
#
# A gain needs its 95% interval to exclude zero, and "no worse" needs the interval to lie above −1.
# We read "no significant improvement" as an interval that stays below +1. Poolings are compared on
# their mean over all the values of λ, since the paper speaks of whole curves.


# %%
def rise(task: str, start: float, end: float) -> claims.Estimate:
    """What VecAvg gains from one λ to another."""
    return claims.difference(right[task, "VecAvg", end], right[task, "VecAvg", start])


def lead(task: str, a: str, b: str, weights: list[float] = global_weights) -> claims.Estimate:
    """How far pooling a is ahead of pooling b, on average over these values of λ."""
    a_right, b_right = (np.mean([right[task, p, w] for w in weights], axis=0) for p in (a, b))
    return claims.difference(a_right, b_right)


five = printed("cluster_driven/text", "gain from global information")
experiment.claim(
    "Global information gains nearly 5 points in document-level sentiment analysis",
    "§5.3, Conclusion",
    {
        f"{task}, λ {lowest:g} → {chosen:g}": claims.gain(rise(task, lowest, chosen), printed=five)
        for task in DOCUMENTS
    },
    data=document_sets,
    note="The paper says nearly 5; the rule asks for 4 to 6, before rounding.",
)
experiment.claim(
    "Document-level sentiment analysis prefers more global information",
    "§5.3, Figure 4",
    {
        f"{task}, λ {start:g} → {end:g}": rule(rise(task, start, end))
        for task in DOCUMENTS
        for rule, start, end in [(claims.gain, lowest, middle), (claims.no_worse, middle, highest)]
    },
    data=document_sets,
)
experiment.claim(
    "A paragraph vector is no better than the average of the word vectors",
    "§5.3, Conclusion",
    {
        f"VecAvg − PV, {task}, {name}": claims.no_worse(lead(task, "VecAvg", "PV", weights))
        for task in DOCUMENTS
        for name, weights in {"all λ": global_weights, f"λ = {chosen:g}": [chosen]}.items()
    },
    data=document_sets,
)
experiment.claim(
    "Concatenating PV and VecAvg does better than either",
    "Figure 4",
    {
        f"over {pooling}, {task}": claims.gain(lead(task, "Concatenation", pooling))
        for task in DOCUMENTS
        for pooling in ("VecAvg", "PV")
    },
    data=document_sets,
)
if SENTENCES:
    experiment.claim(
        "On sentences, global information brings no significant improvement",
        "§5.3",
        {
            f"{task}, λ {lowest:g} → {chosen:g}": claims.below(rise(task, lowest, chosen), 1)
            for task in SENTENCES
        },
        note="Significant is read as over a point, so a smaller gain may still exclude zero. "
        "RT-s is trained together with whole reviews, as in the paper; Subj is not.",
    )
share = choice["train_seconds"][highest] / choice["train_seconds"][middle]
experiment.claim(
    "A cluster-driven model alone trains faster than an integrated one",
    "§5.3",
    claims.holds(
        bool(share < 0.9),
        f"λ = {highest:g} takes {share:.0%} of the time of λ = {middle:g}",
        "under 90% of the CPU time",
    ),
    data=document_sets,
)

# %% [markdown]
# ## What to try next
#
# - Set `local = "skipgram"`. Does a stronger window model leave less for λ to add?
# - λ scales the learning rate of each cost, so a middle value also trains each more slowly. Raise
#   `epochs`, and see whether the curve changes shape.
# - [Figure 3](figure3_relatedness.ipynb) shows what the same weight does to a word's neighbours.

# %%
experiment.finish()
