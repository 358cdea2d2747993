# %% [markdown]
# # Table 6 on a small dataset: is counting more robust?
#
# *Cluster-Driven Model for Improved Word and Text Embedding* (Zhao et al., 2016), section 5.5.
#
# [Table 6](table6_count_based.ipynb) compares SPPMI, which makes a text's vector from weighted word
# counts, with two embedding models, which learn it by gradient descent. They are the paragraph
# vector PV-DBOW and the paper's centric model CCD. On RT-2k, a small dataset of 2,000 reviews, the
# paper reports that
#
# - SPPMI is **better** than both embeddings;
# - extra, unlabelled text **lifts** the embeddings to its level.
#
# Section 5.1 says that validation texts chose settings such as the learning rate, so we tune the
# embeddings, as the authors tuned SPPMI. We also train them with the untuned settings of the
# authors' public scripts, which may explain the printed scores.

# %% tags=["parameters"]
dataset = "demo_rt"  # paper: "rt2k", the small dataset. A name, a path or a mapping
limit = 1000  # ours: how many of its texts to draw; 0 takes them all
unlabelled = "demo_imdb"  # paper: "imdb", whose texts are added; "" leaves that out
unlabelled_limit = 800  # ours
n_folds = 3  # paper: 10, for a dataset that comes with no split
vector_size = 32  # authors' code: 100
epochs = 10  # authors' code: 20
more_epochs = 20  # ours: the embeddings also try this many, and validation texts choose
higher_rate = 0.1  # ours: likewise, a learning rate in place of word2vec's usual one
min_count = 1  # authors' code: 1, for all but SPPMI
seeds = [0]  # ours
replay = False  # True reads finished runs from the published record, in place of training
output_dir = ""  # where tables and plots go; empty means runs/notebook/table6_small_data
jobs = -1  # how many runs go at once; -1 means one for each core

# %%
from sklearn.base import BaseEstimator, clone
from sklearn.linear_model import LogisticRegression

from paravec import SPPMI, ClusterDriven, ParagraphVector
from paravec.data import load_dataset, tokenize_reviews
from paravec.evaluation import classify
from paravec.experiments import Experiment, Runs, claims, encode, plots, score_method

experiment = Experiment("table6_small_data", globals())

# %% [markdown]
# ## The data
#
# Each embedding is trained on the small dataset alone, and then together with the extra text.
# Training never sees a label. Logistic regression then classifies the small dataset's vectors.

# %%
small = experiment.datasets(dataset, limit=limit)
extra = experiment.datasets(unlabelled, limit=unlabelled_limit)

# The titles of the table's two columns, such as "RT-2k" and "RT-2k + unlabelled".
alone = list(small)[0]
helped = f"{alone} + unlabelled"

texts = {alone: [small[alone]]}  # for each column of the table, what it trains on
if extra:
    texts[helped] = [small[alone], *extra.values()]


# %%
def run(dataset: list, method: BaseEstimator, seed: int) -> dict:
    loaded = [load_dataset(name) for name in dataset]  # the first is classified
    return score_method(method, *loaded, seed=seed, n_folds=n_folds, tokenizer=tokenize_reviews)


# %% [markdown]
# ## Counting
#
# SPPMI has two settings, which [Table 6](table6_count_based.ipynb) explains. On RT-2k it takes the
# authors' values, and on other data values that suit its size. It gives the same result every time,
# so it needs one seed.

# %%
AUTHORS = {"rt2k": {"shift": 0.3, "min_count": 10}}
settings = experiment.settings(small[alone], AUTHORS, shift=None, min_count=None)
sppmi = SPPMI(vector_size=vector_size, **settings)

counted = experiment.grid(
    run, dataset={alone: texts[alone]}, method={"SPPMI": sppmi}, seed=seeds[:1]
)

# %% [markdown]
# ## The embeddings, tuned as in Table 6
#
# A small dataset gives few updates in an epoch. So each embedding chooses between the usual
# training, more epochs and a higher learning rate. It chooses on validation texts, which are a
# tenth of the training texts. The classifier uses them too, to choose $C$, which sets how closely
# it fits its training texts.

# %%
shared = {"vector_size": vector_size, "min_count": min_count, "epochs": epochs}
embeddings = {"PV-DBOW": ParagraphVector(**shared), "CCD": ClusterDriven(**shared)}

each_tuned = []
for name, model in embeddings.items():
    schedules = {
        f"{name}, {epochs} epochs": model,
        f"{name}, {more_epochs} epochs": clone(model).set_params(epochs=more_epochs),
        f"{name}, rate {higher_rate:g}": clone(model).set_params(learning_rate=higher_rate),
    }
    best = experiment.tune(run, over={"method": schedules}, dataset=texts, seed=seeds)
    each_tuned.append(best.assign(method=name))
tuned = Runs.concat(each_tuned)

# %% [markdown]
# ## The embeddings, with the settings of the authors' scripts
#
# Their scripts train for a fixed number of epochs, and leave the classifier untuned. It has no
# intercept, $C$ is left at 1, and the vectors are not rescaled. The authors published no script for
# these cells of the table, so we take those settings from their other scripts for CCD.
# [table6_checks](table6_checks.ipynb) measures the scripts' other departures from the paper.


# %%
def run_as_scripted(dataset: list, method: BaseEstimator, seed: int) -> dict:
    data, *others = [load_dataset(name) for name in dataset]
    corpus = encode(data, *others, tokenizer=tokenize_reviews, min_count=min_count)
    vectors = clone(method).set_params(random_state=seed).fit(corpus).document_vectors_
    untuned = LogisticRegression(fit_intercept=False, solver="newton-cg", tol=1e-6)
    # The small dataset's rows come first, and only they are classified.
    return classify(
        vectors[: len(data.texts)].astype(float), data, classifier=untuned, n_folds=n_folds
    )


scripted = experiment.grid(run_as_scripted, dataset=texts, method=embeddings, seed=seeds)

# %% [markdown]
# ## The scores

# %%
embedded = Runs.concat([tuned.assign(training="tuned"), scripted.assign(training="as scripted")])

row_names = embedded.frame["method"] + ", " + embedded.frame["training"]
shown = Runs.concat([counted, embedded.assign(method=row_names)])

caption = (
    "Accuracy ± its standard deviation over seeds, and macro F1, which weighs every label equally "
    "(%)."
)
experiment.scores("accuracy", shown, ["dataset", "method"], caption)

# %%
show_guessing = not experiment.judged  # off the paper's data, mark what guessing would score
plot = plots.dots(shown, "dataset", "method", floor=show_guessing)
experiment.figure("accuracy", plot, "Each method's accuracy, with its 95% interval.")

# %% [markdown]
# ## The answers
#
# The tuned embeddings decide, since a baseline should get as much tuning as the paper's method. The
# scripts' settings are shown beside them, and decide nothing.
#
# ### Does SPPMI beat the embeddings?

# %%
paper = experiment.printed("cluster_driven/table6")

# SPPMI has only one run. List it under both ways of training, to compare it with each.
counted_twice = [counted.assign(training="tuned"), counted.assign(training="as scripted")]
on_small = Runs.concat([*counted_twice, embedded.where(dataset=alone)])

leads = on_small.difference(
    "method", "SPPMI", minus=list(embeddings), per="training", printed=paper["RT-2k"]
)
experiment.table("leads", leads, "SPPMI's accuracy less each embedding's, in points.")

# %%
over_tuned = leads.where(training="tuned")
over_scripted = leads.where(training="as scripted")

found = (
    f"Counting in place of a tuned embedding changes accuracy by {over_tuned.span()} points. With "
    f"untuned settings, from the authors' scripts for other cells, it is {over_scripted.span()}."
)
if experiment.judged:
    rows = over_tuned.frame
    n_excluded = (~rows["printed"].between(rows["low"], rows["high"])).sum()
    found = (
        f"{found} The paper prints {rows['printed'].min():+.1f} to {rows['printed'].max():+.1f}, "
        f"which {n_excluded} of our {len(rows)} tuned intervals exclude."
    )

experiment.claim(
    "On a small dataset, counting (SPPMI) beats the embeddings",
    "§5.5",
    claims.gain(over_tuned),
    found=found,
    data=small,
    note="CCD's deficit under the scripts comes from their classifier: see table6_checks.",
    diagnosis="Tuning lifts both embeddings above their printed scores.",
    on_own_data="Counting (SPPMI) beats the embeddings",
)

# %% [markdown]
# ### Does extra text lift the embeddings?

# %%
if extra:
    lifts = embedded.difference("dataset", helped, minus=alone, per=["method", "training"])
    experiment.table("lifts", lifts.table("training"), "Points that the extra text adds.")

    printed_lifts = paper["RT-2k + unlabelled"] - paper["RT-2k"]
    tuned_lifts = lifts.where(training="tuned").beside(printed_lifts[list(embeddings)])
    experiment.claim(
        "Unlabelled text lifts the embeddings on a small dataset",
        "§5.5",
        claims.gain(tuned_lifts),
        found=f"Adding the text changes accuracy by {tuned_lifts.listed('points for {method}')}.",
        diagnosis="Our embeddings start above the printed ones, so less is left to lift.",
    )

# %% [markdown]
# ## What to try next
#
# - Lower `limit`. Is there a size at which tuned CCD, too, falls clearly behind SPPMI?

# %%
experiment.finish()
