# %% [markdown]
# # What non-negativity costs, and what it buys
#
# *Effects of Positivization on the Paragraph Vector Model* (Gerek et al., 2019) removes the
# negative entries of text vectors. Its aim is vectors that are sparse (many of their entries are
# zero), easier to interpret, and fit for learners that need non-negative input. It measures what
# this costs.
#
# This notebook goes beyond the paper. It measures **both the cost and the benefits**, for the
# paper's schemes and for some others.

# %% tags=["parameters"]
datasets = [["demo_imdb"]]  # ours. Each inner list is trained as one corpus
dataset = ""  # a name, a path or a mapping, to use in place of datasets
limit = 1000  # ours: how many texts to draw from each; 0 takes them all
n_folds = 2  # ours: for a dataset that comes with no split
vector_size = 24  # Zhao et al.'s code: 100
epochs = 8  # Zhao et al.'s code: 20
pv_epochs = []  # ours: also tried for PV-DBOW; validation texts choose
sample = 0.001  # Zhao et al.'s code: how hard frequent words are subsampled
sppmi_min_counts = []  # ours: SPPMI drops rarer words. One for each corpus; empty chooses for you
strengths = {"L1": 0.1, "L2": 1.0}  # ours: λ of each penalty
pulls = [0.0, 0.03]  # ours: pulls towards zero to try with the projection
decays = [0.0, 0.5]  # ours: the sparse codes' decays; validation texts choose
least_zeros = 40.0  # ours: the per cent of exact zeros that the sparse codes should pass
most_loss = 0.5  # ours: the plot shades this many points on either side of no change
seeds = [0]  # ours
replay = False  # True reads finished runs from the published record, in place of training
output_dir = ""  # where tables and plots go; empty means runs/notebook/nonnegative
jobs = -1  # how many runs go at once; -1 means one for each core

# %%
import warnings
from collections.abc import Iterator

import numpy as np
import pandas as pd
import seaborn as sns
from sklearn.base import BaseEstimator, clone
from sklearn.naive_bayes import MultinomialNB

from paravec import SPPMI, ClusterDriven, Corpus, ParagraphVector, SparseCodes
from paravec.data import Dataset, load_dataset
from paravec.evaluation import classify
from paravec.experiments import Experiment, encode, plots
from paravec.models.postprocess import Positivize, Shift, SplitSigns
from paravec.studies.corpus_groups import grouped, try_epochs
from paravec.studies.dimension_coherence import read_dimensions

experiment = Experiment("nonnegative", globals())

# %%
groups = [dataset] if dataset else datasets
corpora = grouped(experiment, groups, limit)  # each corpus's title, and the datasets in it
first = list(corpora)[0]
warnings.filterwarnings("ignore", ".* texts are empty")  # a few posts are; their vectors are zero

# %% [markdown]
# ## The models
#
# The paper's model, PV-DBOW, trains a vector for each text to predict that text's words. Two more
# come from Zhao et al. (2016). CCD draws the words of a text together, and averages them. SPPMI
# weights a table of word counts, and compresses it by a singular value decomposition (SVD).
#
# As in both papers, training sees the test texts but no label. Short texts need more epochs than
# long ones, so `experiment.tune` chooses PV-DBOW's number of epochs. It compares the `candidates`
# on *validation* texts, a tenth of the training texts that the classifier does not learn from.

# %%
common = {"vector_size": vector_size, "epochs": epochs, "sample": sample, "learning_rate": 0.05}

candidates = {}
for count in sorted({epochs, *pv_epochs}):
    candidates[count] = ParagraphVector(**common).set_params(epochs=count)

best_epochs = dict.fromkeys(corpora, epochs)
if pv_epochs:
    tuned = experiment.tune(
        try_epochs, over={"epochs": candidates}, corpus=corpora, n_folds=n_folds
    )
    best_epochs = tuned.frame.set_index("corpus")["epochs"]

# %% [markdown]
# SPPMI leaves out words that occur fewer than `min_count` times. `experiment.settings` takes your
# value if you gave one, or else the one in `TUNED`, or else one that suits the corpus.

# %%
TUNED = {"imdb": {"min_count": 100}, "20news": {"min_count": 10}}  # the authors', and ours
given_counts = dict(zip(corpora, sppmi_min_counts, strict=False))

models = {}  # for each corpus
for title, names in corpora.items():
    settings = experiment.settings(names[0], TUNED, min_count=given_counts.get(title))
    models[title] = {
        "PV-DBOW": candidates[best_epochs[title]],
        "CCD": ClusterDriven(**common),
        "SPPMI": SPPMI(vector_size=vector_size, shift=2.0, **settings),
    }

# %% [markdown]
# ## The schemes
#
# *Signed* vectors are the ordinary ones. Five schemes change them after training:
#
# | Scheme | What it does |
# |---|---|
# | Post | $\max(x, 0)$, as in the paper |
# | Shift | Subtracts each dimension's minimum. It loses nothing, but makes almost no zeros |
# | Split signs | $[\max(x, 0), \max(-x, 0)]$. It loses nothing, but is twice as wide |
# | Rotation | Rotates the vectors so that least is lost when their low entries are set to zero |
# | Sparse codes | Also sets entries to zero, but lets those that remain make up for them |
#
# **Sparse codes** subtract the mean vector, and replace what is left, $z$, by the *code* $h \ge 0$
# that minimises
#
# $$\tfrac12 \lVert z - hD \rVert^2 + \tfrac{\epsilon}{2} \lVert h \rVert^2 + t \cdot h.$$
#
# The first term asks that $z$ can be rebuilt from $h$ by a learned square matrix $D$, so that a
# linear classifier loses little. The second, with a small $\epsilon$, keeps the code from growing.
# The third makes the zeros: its thresholds $t$ give every dimension the same share of them.
#
# Something must be lost, and `decay` says where. Of the directions in which the vectors vary most,
# the $k$-th has the weight $k^{-\text{decay}}$, so at 0 all count alike. Validation texts choose
# the decay.


# %%
def after_training(vectors: np.ndarray, ordered: bool, seed: int) -> dict:
    """Each scheme's version of the signed vectors. `ordered` says that they come from an SVD."""
    aim = (least_zeros + 2) / 100  # the codes land near their aim, and must pass least_zeros
    settings = {"zeros": aim, "ordered": ordered, "random_state": seed}
    versions = {
        "Signed": vectors,
        "Post": Positivize().fit_transform(vectors),
        "Shift": Shift().fit_transform(vectors),
        "Split signs": SplitSigns().fit_transform(vectors),
        "Rotation": SparseCodes(decay=0.0, orthogonal=True, **settings).fit_transform(vectors),
    }
    for decay in decays:
        codes = SparseCodes(decay=decay, **settings)
        versions[f"Sparse codes, decay {decay:g}"] = codes.fit_transform(vectors)
    return versions


# %% [markdown]
# Three more act while PV-DBOW trains:
#
# | Scheme | What it does |
# |---|---|
# | L1 penalty | The paper's: each negative entry costs λ times its size. Post follows |
# | L2 penalty | The same, with λ times its square |
# | Projection | Sets the negative entries to zero after each step of training |
#
# The projection can also *pull* every entry towards zero, and then ends each step with
# $\max(x - \text{learning rate} \times \text{pull}, 0)$. The last section tries that.

# %%
IN_TRAINING = {"l1": "L1 penalty", "l2": "L2 penalty", "project": "Projection"}


def penalised(kind: str, strength: float) -> dict:
    return {"penalty": kind, "penalty_strength": strength, "penalize": ["documents"]}


penalties = {
    "none": {},
    "l1": penalised("l1", strengths["L1"]),
    "l2": penalised("l2", strengths["L2"]),
    "project": penalised("project", 0.0),
}

# %% [markdown]
# ## What is measured
#
# The **cost** is in the accuracy of logistic regression. Each **benefit** has its own measure.
#
# - Sparsity is the share of entries that are exactly zero.
# - Multinomial naive Bayes is a learner that refuses a negative entry.
# - To read a dimension, we give each of the 5,000 most widespread words the mean vector of the
#   texts that hold it, and take the five words that are highest in that dimension. An *intruder* is
#   a word that is low in this dimension and high in another. **DistRatio** is an intruder's mean
#   distance to the five, divided by theirs to each other. It is high if the five belong together.


# %%
def measure(features: np.ndarray, data: Dataset, texts: Corpus) -> Iterator[dict]:
    ratios, words = read_dimensions(features, texts)
    ranked = np.argsort(-ratios, kind="stable")  # the dimensions, the most coherent first
    width = len(ranked)
    quartiles = ranked[[width // 4, width // 2, 3 * width // 4]]
    share_in_use = np.mean(features != 0, axis=0)  # of the texts, for each dimension
    shape = {
        "zeros": 100 * np.mean(features == 0),
        "dead": np.count_nonzero(share_in_use < 0.01),
        "dist_ratio": ratios.mean(),
        "dist_ratio_by_item": ratios.astype(np.float16),
        "top_words": [words[dimension] for dimension in quartiles],
    }
    yield {"learner": "logistic", **classify(features, data, n_folds=n_folds), **shape}
    if features.min() >= 0:
        scores = classify(features, data, classifier=MultinomialNB(), n_folds=n_folds)
        yield {"learner": "naive Bayes", **scores}


# %%
def run(corpus: list, model: BaseEstimator, penalty: dict, seed: int) -> Iterator[dict]:
    sets = [load_dataset(name) for name in corpus]
    texts = encode(*sets, min_count=model.min_count or 5)
    is_svd = isinstance(model, SPPMI)
    model = clone(model)
    if not is_svd:
        model.set_params(random_state=seed, **penalty)
    model.fit(texts)

    start = 0
    for data in sets:  # each has its own rows of the corpus
        end = start + len(data.texts)
        vectors = model.document_vectors_[start:end]
        if penalty:
            versions = {IN_TRAINING[model.penalty]: Positivize().fit_transform(vectors)}
        else:
            versions = after_training(vectors, is_svd, seed)
        for version, features in versions.items():
            scheme = version.split(",")[0]  # the name without any decay
            for row in measure(features, data, texts[start:end]):
                if len(row["fold_accuracies"]) == 1:  # with one split, nothing reads them
                    del row["predictions"]
                yield {"dataset": data.title, "scheme": scheme, "version": version, **row}
        start = end


# %%
def models_for(corpus: str) -> dict:
    return models[corpus]


def penalties_for(model: str) -> dict:
    return penalties if model == "PV-DBOW" else {"none": {}}


experiment.train_equally_long("penalty")  # a penalty gets the epochs of the model without it
tried = experiment.grid(run, corpus=corpora, model=models_for, penalty=penalties_for, seed=seeds)

# %% [markdown]
# The sparse codes have a version for each decay. We keep the one that logistic regression does best
# with on the first seed's validation texts. On cross-validated data, each fold chooses for itself.
# Accuracy then follows each fold's choice, and the other measures follow the commonest one.

# %%
runs = tried.choose("version", per=["dataset", "model", "scheme"], where={"learner": "logistic"})
logistic = runs.where(learner="logistic")
bayes = runs.where(learner="naive Bayes")

# %% [markdown]
# ## What it costs

# %%
accuracies = logistic.table(["model", "dataset"], "scheme")
signed = accuracies.pop("Signed")
changes = accuracies.sub(signed, axis="index")

# Seaborn wants a row for each point.
points = changes.melt(var_name="scheme", value_name="change", ignore_index=False).reset_index()

plot = sns.catplot(
    points,
    kind="point",
    x="change",
    y="scheme",
    hue="dataset",
    col="model",
    markers=plots.markers(points["dataset"].nunique()),
    linestyle="none",
    height=3.5,
    aspect=0.8,
)
for panel in plot.axes.flat:
    panel.axvspan(-most_loss, most_loss, color="0.88", zorder=0)
plot.set_titles("{col_name}")
plot.set_axis_labels("change in accuracy (points)", "")
caption = f"Each scheme's accuracy minus that of the signed vectors. The band is ±{most_loss:g}."
experiment.figure("cost", plot, caption)

# %% [markdown]
# Each answer is a difference, with a 95% interval over seeds and test texts.

# %%
coded = logistic.difference("scheme", "Sparse codes", minus="Signed", per=["model", "dataset"])
erased = logistic.difference("scheme", "Post", minus="Signed", per=["model", "dataset"])
zeros = logistic.where(scheme="Sparse codes").frame["zeros"].mean()

experiment.finding(
    "Can text vectors be made sparse and non-negative without losing accuracy?",
    coded,
    found=(
        f"Learned non-negative codes, in which {zeros:.0f}% of the entries are zero, change "
        f"accuracy by {coded.span()} points. Erasing the negative entries changes it by "
        f"{erased.span()}."
    ),
)

# %%
paragraph = logistic.where(model="PV-DBOW")
during = paragraph.difference("scheme", list(IN_TRAINING.values()), minus="Signed", per="dataset")

experiment.finding(
    "Do paragraph vectors lose accuracy when training itself keeps them non-negative?",
    during,
    found=f"Across three ways of doing so, accuracy changes by {during.span()} points.",
)

# %% [markdown]
# ## What it buys
#
# ### Are the vectors sparse?

# %%
by_scheme = logistic.frame.groupby(["dataset", "model", "scheme"], sort=False)
table = by_scheme[["zeros", "dead"]].mean()
caption = "Exact zeros (%), and the number of dead dimensions, which under 1% of the texts use."
experiment.table("zeros", table, caption)

# %% [markdown]
# ### Are the dimensions easier to read?
#
# Words that always occur together, as in one writer's signature, get a high DistRatio without
# naming a topic. So read the words as well as the number. Here the interval counts dimensions, in
# place of test texts.

# %%
coherence = logistic.on("dist_ratio")
table = coherence.table(["model", "scheme"], "dataset")
experiment.table("dist_ratio", table, "Mean DistRatio. Higher is more coherent.", digits=2)

# %%
shown = logistic.where(dataset=first, scheme=["Signed", "Post", "Sparse codes"], seed=seeds[0])
top_words = shown.frame.set_index(["model", "scheme"])["top_words"]
table = pd.DataFrame(top_words.tolist(), index=top_words.index)
table.columns = ["upper quartile", "median", "lower quartile"]
table = table.map(", ".join).replace("", "(an unused dimension)")
caption = (
    f"The top words of three dimensions on {first}: those a quarter, half and three quarters of "
    "the way down the ranking by DistRatio."
)
experiment.table("top_words", table, caption, words=table.columns)

# %%
on_first = coherence.where(dataset=first)
gains = on_first.difference("scheme", ["Post", "Sparse codes"], minus="Signed", per="model")
by_erasing = gains.where(comparison="Post − Signed")
by_coding = gains.where(comparison="Sparse codes − Signed")

experiment.finding(
    "Are non-negative dimensions easier to interpret than signed ones?",
    gains,
    found=(
        "A score of how well each dimension's top words belong together (DistRatio) changes by "
        f"{by_erasing.span()} when negative entries are erased, and by {by_coding.span()} with "
        "sparse codes."
    ),
    data=first,
    note="Gerek et al. state this as an aim.",
)

# %% [markdown]
# ### Do they suit a learner that needs them?
#
# Naive Bayes cannot read signed vectors, so it has no row for them. Macro F1 scores each class by
# itself and averages those scores, so small classes count in full.

# %%
caption = "Multinomial naive Bayes: accuracy and macro F1 (%)."
experiment.scores("learners", bayes, ["model", "scheme"], caption, columns="dataset")

# %%
gains = bayes.difference("scheme", "Sparse codes", minus="Post", per=["model", "dataset"])
experiment.finding(
    "Is naive Bayes more accurate on sparse codes than on vectors with negative entries erased?",
    gains,
    found=f"The codes change its accuracy by {gains.span()} points, depending on model and data.",
)

# %% [markdown]
# ## Settings, and all the scores
#
# The projection above has no pull, and leaves few zeros, since every step lifts many entries off
# zero again. A pull holds more of them there, but it also shrinks the entries that matter. The
# table shows what each extra zero costs in accuracy.

# %%
if pulls:
    pulled = experiment.grid(
        run,
        corpus={first: corpora[first]},
        model={"PV-DBOW": models[first]["PV-DBOW"]},
        penalty={f"pull {pull:g}": penalised("project", pull) for pull in pulls},
        seed=seeds[:1],
    )
    table = pulled.where(dataset=first, learner="logistic").frame.set_index("penalty")
    table = table[["validation_accuracy", "zeros"]]
    table.columns = ["accuracy", "zeros"]
    experiment.table("pulls", table, f"Validation accuracy and zeros (%) on {first}. One seed.")

# %%
coded_trials = runs.trials.query("scheme == 'Sparse codes'")
table = coded_trials.pivot_table("validation_accuracy", ["dataset", "model"], "version", sort=False)
caption = "Validation accuracy (%) at each decay. The highest is chosen, by each fold for itself."
experiment.table("decays", table, caption)

# %%
if pv_epochs:
    table = tuned.trials.pivot_table(
        values="validation_accuracy", index="epochs", columns="corpus", sort=False
    )
    experiment.table("epochs", table, "PV-DBOW's validation accuracy (%). The highest is chosen.")

# %%
caption = "Logistic regression: accuracy and macro F1 (%)."
experiment.scores("logistic", logistic, ["model", "scheme"], caption, columns="dataset")

# %% [markdown]
# ## What to try next
#
# - Raise `least_zeros` to 70. How fast does the cost grow, and do the top words improve?
# - `SparseCodes` is a scikit-learn transformer: in a pipeline, it recodes unseen texts too.
# - [Centring](centring.ipynb) asks whether Post does better once the vectors are centred.

# %%
experiment.finish()
