# %% [markdown]
# # What non-negativity costs, and what it buys
#
# *Effects of Positivization on the Paragraph Vector Model* (Gerek et al., 2019) removes the
# negative entries of text vectors. Its aim is vectors that are sparse, easier to interpret, and fit
# for learners that need non-negative input. It measures what this costs, on PV-DBOW.
#
# Here we measure **both the cost and the benefits**, for the paper's schemes and some others. Two
# more models, CCD and SPPMI, come from the cluster-driven paper (Zhao et al., 2016).

# %% tags=["parameters"]
datasets = [["demo_imdb"]]  # ours. Each inner list is trained as one corpus
dataset = ""  # a name, a path or a mapping, to use in place of datasets
limit = 1000  # ours: how many texts to draw from each; 0 takes them all
n_folds = 2  # ours: for a dataset that comes with no split
vector_size = 24  # Zhao et al.'s code: 100
epochs = 8  # Zhao et al.'s code: 20
pv_epochs = []  # ours: also tried for PV-DBOW; validation texts choose
sample = 0.001  # Zhao et al.'s code: how hard frequent words are subsampled
sppmi_min_counts = []  # ours: one for each corpus. If left out, it is set to suit the corpus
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
from itertools import product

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
from paravec.studies.corpus_groups import grouped, with_best_epochs
from paravec.studies.dimension_coherence import read_dimensions

experiment = Experiment("nonnegative", globals())
corpora = grouped(experiment, [dataset] if dataset else datasets, limit)
first = list(corpora)[0]
warnings.filterwarnings("ignore", ".* texts are empty")  # a few posts are; their vectors are zero

# %% [markdown]
# ## The models
#
# As in both papers, training sees the test texts but no label. PV-DBOW's epochs are chosen on a
# tenth of the training texts, since short texts need many more than long ones.

# %%
common = {"vector_size": vector_size, "epochs": epochs, "sample": sample, "learning_rate": 0.05}
dbow = with_best_epochs(experiment, ParagraphVector(**common), corpora, pv_epochs, n_folds)
TUNED = {"imdb": {"min_count": 100}, "20news": {"min_count": 10}}  # the authors', and ours
models, least = {}, dict(zip(corpora, sppmi_min_counts, strict=False))
for title, names in corpora.items():
    settings = experiment.settings(names[0], TUNED, min_count=least.get(title))
    sppmi = SPPMI(vector_size=vector_size, shift=2.0, **settings)
    models[title] = {"PV-DBOW": dbow[title], "CCD": ClusterDriven(**common), "SPPMI": sppmi}

# %% [markdown]
# ## The schemes
#
# | Scheme | When | What it does |
# |---|---|---|
# | Post | after training | $\max(x, 0)$, as in the paper |
# | Shift | after | Subtracts each dimension's minimum. It loses nothing, but makes no zeros |
# | Split signs | after | $[\max(x, 0), \max(-x, 0)]$. It loses nothing, but is twice as wide |
# | Rotation | after | Learns the rotation that loses least when each dimension is clipped |
# | Sparse codes | after | Lets the entries that remain make up for the clipped ones |
# | L1 penalty, L2 penalty | while PV-DBOW trains | The paper's soft penalties, then Post |
# | Projection | likewise | Ends each step with $\max(x - \text{rate} \times \text{pull}, 0)$ |
#
# **Sparse codes** replace a centred vector $z$ by the code $h \ge 0$ that minimises
# $\tfrac12 \lVert z - hD \rVert^2 + \tfrac{\epsilon}{2} \lVert h \rVert^2 + t \cdot h$. The square
# matrix $D$ is learned so that $z$ can be rebuilt linearly from $h$, which is what a linear
# classifier needs, and the thresholds $t$ give every dimension the same share of zeros. Something
# must be lost, and `decay` says where: the $k$-th principal component counts $k^{-\text{decay}}$.


# %%
def after_training(vectors: np.ndarray, data: Dataset, ordered: bool, seed: int) -> dict:
    """Each scheme's version of the signed vectors. `ordered` says that they come from an SVD."""
    settings = {"zeros": (least_zeros + 2) / 100, "ordered": ordered, "random_state": seed}
    codes = [SparseCodes(decay=decay, **settings).fit_transform(vectors) for decay in decays]
    best = max(codes, key=lambda h: classify(h, data, n_folds=n_folds)["validation_accuracy"])
    return {
        "Signed": vectors,
        "Post": Positivize().fit_transform(vectors),
        "Shift": Shift().fit_transform(vectors),
        "Split signs": SplitSigns().fit_transform(vectors),
        "Rotation": SparseCodes(decay=0.0, orthogonal=True, **settings).fit_transform(vectors),
        "Sparse codes": best,
    }


# %%
def measure(features: np.ndarray, data: Dataset, texts: Corpus) -> Iterator[dict]:
    ratios, words = read_dimensions(features, texts)
    ranked = np.argsort(-ratios, kind="stable")
    shape = {
        "zeros": 100 * np.mean(features == 0),
        "dead": np.count_nonzero(np.mean(features != 0, axis=0) < 0.01),
        "dist_ratio": ratios.mean(),
        "dist_ratio_by_item": ratios.astype(np.float16),
        "top_words": [words[ranked[k * len(ranked) // 4]] for k in (1, 2, 3)],  # the quartiles
    }
    yield {"learner": "logistic", **classify(features, data, n_folds=n_folds), **shape}
    if features.min() >= 0:
        scores = classify(features, data, classifier=MultinomialNB(), n_folds=n_folds)
        yield {"learner": "naive Bayes", **scores}


# %%
IN_TRAINING = {"l1": "L1 penalty", "l2": "L2 penalty", "project": "Projection"}


def run(corpus: list, model: BaseEstimator, penalty: dict, seed: int) -> Iterator[dict]:
    sets, is_svd = [load_dataset(name) for name in corpus], isinstance(model, SPPMI)
    texts = encode(*sets, min_count=model.min_count or 5)
    settings = {} if is_svd else {"random_state": seed, **penalty}
    model = clone(model).set_params(**settings).fit(texts)
    start = 0
    for data in sets:
        rows = slice(start, start + len(data.texts))
        vectors, own, start = model.document_vectors_[rows], texts[rows], rows.stop
        if penalty:
            versions = {IN_TRAINING[model.penalty]: Positivize().fit_transform(vectors)}
        else:
            versions = after_training(vectors, data, is_svd, seed)
        for scheme, features in versions.items():
            for row in measure(features, data, own):
                del row["predictions"]  # nothing reads them, and they would double the record
                yield {"dataset": data.title, "scheme": scheme, **row}


# %%
def penalised(kind: str, strength: float) -> dict:
    return {"penalty": kind, "penalty_strength": strength, "penalize": ["documents"]}


chosen = {"l1": strengths["L1"], "l2": strengths["L2"], "project": 0.0}
penalties = {kind: penalised(kind, strength) for kind, strength in chosen.items()}
runs = experiment.grid(
    run,
    corpus=corpora,
    model=lambda corpus: models[corpus],
    penalty=lambda model: {"none": {}} | (penalties if model == "PV-DBOW" else {}),
    seed=seeds,
)
logistic, bayes = runs.where(learner="logistic"), runs.where(learner="naive Bayes")
caption = "Logistic regression: accuracy and macro F1 (%)."
experiment.scores("logistic", logistic, ["model", "scheme"], caption, columns="dataset")
cell, change = logistic.by("model", "scheme", "dataset"), {}
for model, scheme, title in cell:
    if scheme != "Signed":
        change[model, scheme, title] = cell[model, scheme, title] - cell[model, "Signed", title]

# %%
points = pd.Series({key: estimate.value for key, estimate in change.items()}, name="change")
points = points.rename_axis(["model", "scheme", "dataset"]).reset_index()
axes = {"x": "change", "y": "scheme", "hue": "dataset", "col": "model"}
marks = {"markers": plots.markers(points["dataset"].nunique()), "linestyle": "none"}
plot = sns.catplot(points, kind="point", height=3.5, aspect=0.8, **marks, **axes)
for ax in plot.axes.flat:
    ax.axvspan(-most_loss, most_loss, color="0.88", zorder=0)
plot.set_titles("{col_name}").set_axis_labels("change in accuracy (points)", "")
experiment.figure("cost", plot, f"Each scheme less the signed vectors. The band is ±{most_loss:g}.")

shapes = logistic.frame.groupby(["dataset", "model", "scheme"], sort=False)
caption = "Exact zeros (%), and the dead dimensions, which under 1% of the texts use."
experiment.table("zeros", shapes[["zeros", "dead"]].mean(), caption)

# %% [markdown]
# The projection above has no pull, and leaves few zeros, since every step lifts many entries off
# zero again. A pull that is strong enough to hold them there also acts on the entries that matter.

# %%
axes = {"corpus": {first: corpora[first]}, "model": {"PV-DBOW": dbow[first]}}
if pulled := {f"pull {pull:g}": penalised("project", pull) for pull in pulls}:
    more = experiment.grid(run, **axes, penalty=pulled, seed=seeds[:1])
    table = more.where(dataset=first, learner="logistic").frame.set_index("penalty")
    table = table[["validation_accuracy", "zeros"]].set_axis(["accuracy", "zeros"], axis="columns")
    experiment.table("pulls", table, f"Validation accuracy and zeros (%) on {first}. One seed.")

# %% [markdown]
# ## What it buys
#
# Multinomial naive Bayes is a learner that refuses a negative entry, so it has no "Signed" row.
#
# To read a dimension, we give each of the 5,000 most widespread words the mean vector of the texts
# that hold it, and take the five that score highest. **DistRatio** asks how easily an intruder, a
# word that is low here and high elsewhere, would be spotted among them. It is the intruder's mean
# distance to the five, over theirs to each other. Words that always occur together, as in one
# writer's signature, score well without naming a topic, so read the words as well as the number.

# %%
caption = "Multinomial naive Bayes: accuracy and macro F1 (%)."
experiment.scores("learners", bayes, ["model", "scheme"], caption, columns="dataset")
table = logistic.frame.pivot_table("dist_ratio", ["model", "scheme"], "dataset", sort=False)
experiment.table("dist_ratio", table, "Mean DistRatio. Higher is more coherent.", digits=2)
shown = logistic.where(dataset=first, scheme=["Signed", "Post", "Sparse codes"], seed=seeds[0])
words = shown.frame.set_index(["model", "scheme"])["top_words"].apply(pd.Series)
words = words.map(lambda top: ", ".join(top) or "(an unused dimension)")
words.columns = ["upper quartile", "median", "lower quartile"]
caption = f"Three dimensions on {first}, by their rank in DistRatio."
experiment.table("top_words", words, caption, words=words.columns)

# %% [markdown]
# ## The findings
#
# Each answer is a difference, with a 95% interval over seeds and test texts, or dimensions.

# %%
pairs = list(runs.by("model", "dataset"))
question = "How does accuracy change when sparse non-negative codes replace the signed vectors?"
experiment.finding(question, {f"{m}, {d}": change[m, "Sparse codes", d] for m, d in pairs})
question = "How does PV-DBOW's accuracy change when training itself keeps it non-negative?"
during = {f"{s}, {d}": each for (_, s, d), each in change.items() if s in IN_TRAINING.values()}
experiment.finding(question, during)

read = logistic.where(dataset=first).on("dist_ratio").by("model", "scheme")
cases = product(["Post", "Sparse codes"], models[first])
gains = {f"{s}, {m}": read[m, s] - read[m, "Signed"] for s, m in cases}
question = (
    "How much easier to interpret are non-negative dimensions than signed ones, by DistRatio?"
)
note = "Gerek et al. state this as an aim. Post erases the negative entries."
experiment.finding(question, gains, data=first, note=note)
fed = bayes.by("model", "scheme", "dataset")
gains = {f"{m}, {d}": fed[m, "Sparse codes", d] - fed[m, "Post", d] for m, d in pairs}
question = (
    "How much more accurate is naive Bayes on sparse codes than with negative entries erased?"
)
experiment.finding(question, gains)

# %% [markdown]
# ## What to try next
#
# - Raise `least_zeros` to 70. How fast does the cost grow, and do the top words improve?
# - `SparseCodes` is a scikit-learn transformer: in a pipeline, it recodes unseen texts too.
# - [Centring](centring.ipynb) asks whether Post does better once the vectors are centred.

# %%
experiment.finish()
