# %% [markdown]
# # Table 6: counting against embedding
#
# *Cluster-Driven Model for Improved Word and Text Embedding* (Zhao et al., 2016), section 5.5.
#
# Four methods make text vectors from nothing but how often each word occurs in each text. Two are
# *embeddings*, which learn by gradient descent: the paragraph vector PV-DBOW, and the paper's
# centric model CCD. Two are *count-based*: latent semantic analysis (LSA), and the paper's SPPMI.
# These weight the counts, and compress them by a singular value decomposition (SVD). Is the
# gradient descent needed? The paper reports that
#
# - on a large dataset, SPPMI is **as accurate** as the embedding models, and far ahead of LSA;
# - on a small one it is **better** than they are, until they are given extra, unlabelled text.
#   [table6_small_data](table6_small_data.ipynb) answers that claim.

# %% tags=["parameters"]
dataset = "demo_imdb"  # paper: "imdb", the large dataset. A name, a path or a mapping
more_datasets = []  # ours: more large datasets
limit = 800  # ours: how many texts to draw from each; 0 takes them all
small_dataset = "demo_rt"  # paper: "rt2k"; "" leaves it out
small_limit = 1000  # ours
n_folds = 3  # paper: 10, for a dataset that comes with no split
vector_size = 32  # authors' code: 100
epochs = 10  # authors' code: 20
more_epochs = 20  # ours: PV-DBOW and CCD also try this many, and validation texts choose
higher_rate = 0.1  # ours: likewise, a learning rate in place of word2vec's usual one
tune_large = False  # ours: False tries those on the small dataset alone, which costs far less
min_count = 1  # authors' code: 1, for all but SPPMI
sppmi_min_count = None  # None takes the authors' value on their data, and else one by size
shift = None  # SPPMI's k; None likewise
small_sppmi_min_count = None  # the same two, for the small dataset
small_shift = None
other_shifts = [0.3, 5.0]  # ours: values to try in the last table
other_epochs = [5]  # ours: likewise
other_min_counts = []  # ours: likewise
seeds = [0]  # ours
replay = False  # True reads finished runs from the published record, in place of training
output_dir = ""  # where tables and plots go; empty means runs/notebook/table6_count_based
jobs = -1  # how many runs go at once; -1 means one for each core

# %%
import pandas as pd
from sklearn.base import BaseEstimator, clone

from paravec import SPPMI, ClusterDriven, ParagraphVector
from paravec.data import load_dataset, tokenize_reviews
from paravec.experiments import Experiment, Runs, claims, plots, score_method
from paravec.models.count_based import LSA

experiment = Experiment("table6_count_based", globals())
large = experiment.datasets(dataset, *more_datasets, limit=limit)
small = experiment.datasets(small_dataset, limit=small_limit)
first = list(large)[0]

# %% [markdown]
# ## The method
#
# The *pointwise mutual information* (PMI) of a word and a text is the log of how many times
# commoner the word is in this text than in all of them.
#
# CCD learns a vector $c_t$ for each text, its centroid. For each word of the text, it pulls that
# word's vector $e_w$ towards the centroid, and pushes $k$ random words away. If every pair of a
# word and a text could be fitted on its own, $e_w \cdot c_t$ would end at their PMI less $\log k$
# (eq. 12).
#
# So why not write that matrix down and factorise it? Most words are missing from most texts, which
# makes their PMI $\log 0$. So the paper sets every negative entry to zero, and calls the result the
# *shifted positive* PMI, or SPPMI (eq. 13):
#
# $$M_{tw} = \max\left(\log \frac{\mathrm{count}(w, t)}{|t| \, P(w)} - \log k,\; 0\right)
#   \approx U S V^\top$$
#
# Here $|t|$ is the text's length, $P(w)$ is the word's share of all the text, and $U S V^\top$ is
# the SVD. A text's vector is its row of $U$. LSA does the same with tf-idf weights in $M$. Those
# are counts, scaled down for the words that occur in many texts.
#
# As in the paper, training sees the test texts but no label; logistic regression then classifies.

# %%
methods = {  # add a scikit-learn pipeline, or the path of word vectors, to get a row of your own
    "LSA": LSA(vector_size=vector_size, min_count=min_count),
    "PV-DBOW": ParagraphVector(vector_size=vector_size, min_count=min_count, epochs=epochs),
    "CCD": ClusterDriven(vector_size=vector_size, min_count=min_count, epochs=epochs),
}
EMBEDDINGS = ["PV-DBOW", "CCD"]

# %% [markdown]
# SPPMI has two settings, which the authors tuned to each dataset: the shift $k$, and how often a
# word must occur to be kept. The table's last column trains on the small dataset together with the
# first large one. Most of that text is the large one's, so SPPMI takes the large one's settings.
#
# `experiment.settings` fills in each setting that is `None`. The whole of IMDB or RT-2k gets the
# authors' value, and any other data gets one that suits its size.

# %%
AUTHORS = {"imdb": {"shift": 2.0, "min_count": 100}, "rt2k": {"shift": 0.3, "min_count": 10}}

texts = {}  # for each column of the table, what it trains on
sppmi = {}  # for each column, SPPMI with its settings
for title, data in large.items():
    settings = experiment.settings(data, AUTHORS, shift=shift, min_count=sppmi_min_count)
    texts[title] = [data]
    sppmi[title] = SPPMI(vector_size=vector_size, **settings)
for title, data in small.items():
    settings = experiment.settings(
        data, AUTHORS, shift=small_shift, min_count=small_sppmi_min_count
    )
    texts[title] = [data]
    sppmi[title] = SPPMI(vector_size=vector_size, **settings)
    texts[f"{title} + unlabelled"] = [data, large[first]]
    sppmi[f"{title} + unlabelled"] = sppmi[first]


# %%
def run(dataset: list, method: BaseEstimator, seed: int) -> dict:
    loaded = [load_dataset(name) for name in dataset]  # the first is classified
    return score_method(method, *loaded, seed=seed, n_folds=n_folds, tokenizer=tokenize_reviews)


# %% [markdown]
# An SVD gives the same result every time, so the count-based methods need one seed.


# %%
def all_but_embeddings(dataset: str) -> dict:
    """SPPMI, LSA, and any method of your own."""
    chosen = {"SPPMI": sppmi[dataset]}
    for name, method in methods.items():
        if name not in EMBEDDINGS:
            chosen[name] = method
    return chosen


def seeds_for(method: str) -> list[int]:
    return seeds[:1] if method in ("SPPMI", "LSA") else seeds


counted = experiment.grid(run, dataset=texts, method=all_but_embeddings, seed=seeds_for)

# %% [markdown]
# The authors tuned SPPMI on validation texts, which are a tenth of the training texts. So the
# embeddings choose there too, between the usual training, more epochs and a higher learning rate.
# A small dataset gives few updates in an epoch, and may need more of them.


# %%
def tuned(name: str) -> Runs:
    """One embedding model, with the schedule that validation texts choose on each dataset."""
    model = methods[name]
    usual = {f"{name}, {epochs} epochs": model}
    longer = {f"{name}, {more_epochs} epochs": clone(model).set_params(epochs=more_epochs)}
    faster = {f"{name}, rate {higher_rate:g}": clone(model).set_params(learning_rate=higher_rate)}

    def choices(dataset: str) -> dict:
        if tune_large or dataset in small:
            return usual | longer | faster  # one dict with all three
        return usual

    return experiment.tune(run, over={"method": choices}, dataset=texts, seed=seeds)


pv_dbow = tuned("PV-DBOW")
ccd = tuned("CCD")
runs = Runs.concat([counted, pv_dbow.assign(method="PV-DBOW"), ccd.assign(method="CCD")])

# %% [markdown]
# ## Table 6

# %%
paper = experiment.printed("cluster_driven/table6")
experiment.paper_table(
    "table6",
    runs.table("method", "dataset"),
    paper,
    reproduces="Table 6 of Zhao et al. (2016)",
    caption="Accuracy (%), the mean over seeds.",
    why=(
        "The paper quotes LSA from Maas et al. (2011), while ours has the same vector size and "
        "classifier as SPPMI. On RT-2k we tune both the embeddings and their classifier. With the "
        "20 epochs and the untuned classifier of the authors' scripts, PV-DBOW comes half way down "
        "to its printed score, and CCD falls below its own."
    ),
)

# %%
plot = plots.dots(runs, "dataset", "method", paper)
experiment.figure("accuracy", plot, "Each method's accuracy, with its 95% interval.")

# %% [markdown]
# ## The answers
#
# ### Does counting do as well as embedding?
#
# We judge this on the large datasets, since the paper makes a stronger claim for the small one. We
# take "as well" to mean no more than a point behind. The paper names two embeddings, and each gets
# a claim of its own.

# %%
gaps = runs.difference("method", "SPPMI", minus=EMBEDDINGS, per="dataset", printed=paper)
experiment.table("gaps", gaps, "SPPMI's accuracy less each embedding's, in points.")

# %%
on_large = gaps.where(dataset=large)
to_paragraphs = on_large.where(comparison="SPPMI − PV-DBOW")
to_ccd = on_large.where(comparison="SPPMI − CCD")

experiment.claim(
    "Counting (SPPMI) does as well as a paragraph vector",
    "§1, §5.5",
    claims.no_worse(to_paragraphs),
    found=(
        "Counting in place of training a paragraph vector changes accuracy by "
        f"{to_paragraphs.listed('points on {dataset}')}. In place of the paper's own model (CCD), "
        f"it changes accuracy by {to_ccd.span()}."
    ),
    data=large,
    diagnosis="The cause is unknown.",
    headline=True,
    question="Is plain counting of words as good as a paragraph vector?",
    brief=f"Counting scores {to_paragraphs.span()} against it, and {to_ccd.span()} against CCD.",
)

# %%
found = f"Counting in place of CCD changes accuracy by {to_ccd.listed('points on {dataset}')}."
if experiment.judged:
    found = f"{found} The paper prints {to_ccd.frame['printed'].mean():+.1f}."

experiment.claim(
    "Counting (SPPMI) comes within a point of the paper's own model (CCD)",
    "§1, §5.5",
    claims.no_worse(to_ccd),
    found=found,
    data=large,
    diagnosis="The paper's own table has SPPMI almost a point behind CCD.",
)

# %% [markdown]
# ### Is SPPMI far better than LSA?
#
# The printed leads are over five points. We take "far" to mean more than one.

# %%
no_added_text = runs.where(dataset=large | small)  # the columns in which the paper prints LSA
leads = no_added_text.difference("method", "SPPMI", minus="LSA", per="dataset", printed=paper)

experiment.claim(
    "SPPMI gives far better text vectors than the older way of counting, LSA",
    "§3, Table 6",
    claims.above(leads, 1),
    found=f"Going from LSA to SPPMI changes accuracy by {leads.listed('points on {dataset}')}.",
    note=(
        "The paper quotes LSA from Maas et al. (2011). Ours has the same vector size and "
        "classifier as SPPMI."
    ),
)

# %% [markdown]
# ## What the validation texts chose

# %%
tried = pd.concat([pv_dbow.trials, ccd.trials])
trials = tried.pivot_table(
    values="validation_accuracy", index="method", columns="dataset", sort=False
)
caption = "Validation accuracy (%). On a cross-validated dataset, each fold chooses by its own."
experiment.table("tuning", trials, caption)

# %% [markdown]
# ## Every score
#
# Macro F1 weighs every label equally, however rare. The majority class is what always guessing the
# commonest label scores.

# %%
caption = "Accuracy ± its standard deviation over seeds, and macro F1 (%)."
experiment.scores("scores", runs, ["dataset", "method"], caption)

# %% [markdown]
# ## How far can a setting move a cell?
#
# Each row changes one of the authors' settings, on the small dataset if there is one. To pick the
# best of these rows would be to choose on test scores, so none of them replaces a cell above.

# %%
last = list(large | small)[-1]

varied = {}
for value in other_shifts:
    varied[f"SPPMI, shift {value:g}"] = clone(sppmi[last]).set_params(shift=value)
for name in EMBEDDINGS:
    for value in other_epochs:
        varied[f"{name}, {value} epochs"] = clone(methods[name]).set_params(epochs=value)
    for value in other_min_counts:
        varied[f"{name}, min_count {value}"] = clone(methods[name]).set_params(min_count=value)

if varied:
    others = experiment.grid(run, dataset={last: texts[last]}, method=varied, seed=seeds[:1])
    experiment.scores("settings", others, ["dataset", "method"], "One setting changed; one seed.")

# %% [markdown]
# ## What to try next
#
# - Raise `vector_size`. Which method is the first to stop gaining on the small dataset?
# - Set `limit` to a few hundred, and see which method is the last to fail.

# %%
experiment.finish()
