# %% [markdown]
# # Centring, alone and before positivization
#
# *Effects of Positivization on the Paragraph Vector Model* (Gerek et al., 2019) erases the negative
# entries of a vector, $\max(x, 0)$, and calls that *Post*. It also cites five ways of improving
# vectors after training, of which we try four. The simplest is to *centre* them: to subtract their
# mean. As future work it proposes to centre them by a penalty.
#
# This notebook goes beyond the paper, and asks **whether Post costs less once the vectors are
# centred**. There is a reason to expect so. If vectors lie around a mean that is far from zero, a
# dimension can be negative for nearly every text, and Post then erases it whole. Once centred,
# every dimension keeps its upper half.

# %% tags=["parameters"]
datasets = [["demo_imdb"]]  # ours. Each inner list is one corpus, whose first dataset is classified
dataset = ""  # a name, a path or a mapping, to use in place of datasets
limit = 1000  # ours: how many texts to draw from each; 0 takes them all
n_folds = 2  # ours: for a dataset that comes with no split
vector_size = 24  # Zhao et al.'s code: 100
epochs = 8  # Zhao et al.'s code: 20
pv_epochs = []  # ours: also tried for PV-DBOW; validation texts choose
sample = 0.001  # Zhao et al.'s code: how hard frequent words are subsampled
word_dataset = "demo_imdb"  # paper: Wikipedia. The text for the word tasks
word_limit = 3000  # ours
word_vector_size = 32  # ours, like the next four
word_window = 2
word_min_count = 20
word_sample = 0.001
word_epochs = 2
analogy_file = ""  # your own analogy questions, in place of Google's
pair_files = []  # your own rated word pairs, in place of WordSim353 and SimLex-999
strength = 10.0  # ours: of soft centring's penalty on the mean
other_strengths = [0.1]  # ours: also tried, on the first dataset
removed = 1  # ours: components that all-but-the-top removes, about one for each 100 dimensions
shrunk = 5  # ours: components that variance normalisation shrinks
seeds = [0]  # ours
replay = False  # True reads finished runs from the published record, in place of training
output_dir = ""  # where tables and plots go; empty means runs/notebook/centring
jobs = -1  # how many runs go at once; -1 means one for each core

# %%
import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
import seaborn as sns
from sklearn.base import BaseEstimator, clone

from paravec import SIF, ClusterDriven, Corpus, ParagraphVector, WordVectors
from paravec.data import Dataset, load_dataset, tokenize_wikipedia
from paravec.evaluation import classify
from paravec.evaluation.sign_profiles import mean_share
from paravec.experiments import Estimates, Experiment, encode, score_words
from paravec.experiments.word_scores import covered_tasks, own_tests
from paravec.models.recentring import AllButTheTop, Centre, NormalizeVariance
from paravec.studies.corpus_groups import grouped, try_epochs
from paravec.studies.nearest_text import NearestText

experiment = Experiment("centring", globals())

# %%
groups = [dataset] if dataset else datasets
corpora = grouped(experiment, groups, limit)  # each corpus's title, and the datasets in it
first = list(corpora)[0]
word_texts = experiment.datasets(word_dataset, limit=word_limit)
warnings.filterwarnings("ignore", ".* texts are empty")  # a few posts are; their vectors are zero

# %% [markdown]
# ## The models
#
# The paper's model, PV-DBOW, trains a vector for each text to predict that text's words. We add the
# centric model (CCD) of Zhao et al. (2016), which draws the words of a text together and then
# averages them. Averages share a larger mean, so centring may matter more to them.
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


def models(dataset: str) -> dict:
    return {"CCD": ClusterDriven(**common), "PV-DBOW": candidates[best_epochs[dataset]]}


# %% [markdown]
# ## The methods
#
# - **Centre** subtracts the mean vector, $\mu$.
# - **All-but-the-top** (Mu and Viswanath, 2018) centres, and removes the leading principal
#   components: the directions in which the vectors vary most.
# - **Variance normalisation** (Wang et al., 2018) centres too, but only shrinks the leading
#   components, to the size of the next one.
# - **SIF** (Arora, Liang and Ma, 2017) averages a text's word vectors with less weight on frequent
#   words, and removes the direction that the averages share most. It applies to CCD alone.
# - **Soft centring** acts during training, and adds `strength` $\times \lVert \mu \rVert^2$ to each
#   token's loss. The mean is that of PV-DBOW's text vectors, or of CCD's word vectors.
#
# *Plain* vectors get none of these. Each method is scored with two *endings*: alone, and with Post
# after it.


# %%
def train(model: BaseEstimator, texts: Corpus, matrix: str, soft: float, seed: int) -> Any:
    """A fitted copy of the model, which pays a penalty of strength `soft` on `matrix`'s mean."""
    model = clone(model).set_params(random_state=seed)
    if soft:
        model.set_params(penalty="mean", penalty_strength=soft, penalize=[matrix])
    return model.fit(texts)


def versions(vectors: np.ndarray, soft: float) -> dict[str, np.ndarray]:
    """What each method makes of vectors that were trained with a penalty of strength `soft`."""
    if soft:
        return {"Soft centring": vectors}
    return {
        "Plain": vectors,
        "Centre": Centre().fit_transform(vectors),
        "All-but-the-top": AllButTheTop(n_components=removed).fit_transform(vectors),
        "Variance normalisation": NormalizeVariance(n_components=shrunk).fit_transform(vectors),
    }


def endings(vectors: np.ndarray) -> dict[str, np.ndarray]:
    return {"alone": vectors, "then Post": np.maximum(vectors, 0)}


# %% [markdown]
# Two classifiers read the vectors. Logistic regression centres and scales its input itself, so
# centring alone changes next to nothing for it. The other takes the vectors as they are, and gives
# a text the label of the nearest training text by cosine.
#
# `run` trains one model, and yields a row of scores for each method, ending and classifier.


# %%
def measure(vectors: np.ndarray, data: Dataset) -> dict[str, dict]:
    """Each classifier's scores, with two facts about the vectors themselves."""
    share_in_use = np.mean(vectors != 0, axis=0)  # of the texts, for each dimension
    shape = {"mean": mean_share(vectors), "dead": np.count_nonzero(share_in_use < 0.01)}
    classifiers = {"logistic": None, "nearest text": NearestText()}  # None is classify's own
    results = {}
    for name, classifier in classifiers.items():
        scores = classify(vectors, data, classifier=classifier, n_folds=n_folds)
        del scores["predictions"]  # nothing reads them, and they would double the record
        results[name] = shape | scores
    return results


def run(dataset: list, model: BaseEstimator, soft: float, seed: int) -> Iterator[dict]:
    data, *unlabelled = [load_dataset(name) for name in dataset]
    texts = encode(data, *unlabelled)
    size = len(data.texts)

    is_average = isinstance(model, ClusterDriven)
    model = train(model, texts, "words" if is_average else "documents", soft, seed)
    methods = versions(model.document_vectors_[:size], soft)
    if is_average and not soft:
        methods["SIF"] = SIF(model.word_vectors_).fit_transform(texts)[:size]

    for method, version in methods.items():
        for ending, vectors in endings(version).items():
            for classifier, scores in measure(vectors, data).items():
                yield {"classifier": classifier, "method": method, "ending": ending, **scores}


# %%
experiment.train_equally_long("soft")  # a penalty gets the epochs of the model without it
runs = experiment.grid(run, dataset=corpora, model=models, soft=[0, strength], seed=seeds)
logistic = runs.where(classifier="logistic")
nearest = runs.where(classifier="nearest text")

# %% [markdown]
# ## Does centring save what Post loses?

# %%
compared = logistic.where(method=["Plain", "Centre"])
table = compared.table(["dataset", "model", "method"], "ending")
experiment.table("before_post", table, "Accuracy (%) of logistic regression, the mean over seeds.")

# %% [markdown]
# Each answer below is in points, with a 95% interval over seeds and test texts.

# %%
plain = logistic.where(method="Plain")
cost = plain.difference("ending", "then Post", minus="alone", per=["model", "dataset"])

erased = logistic.where(ending="then Post")
saved = erased.difference("method", "Centre", minus="Plain", per=["model", "dataset"])

experiment.finding(
    "Does erasing a text vector's negative entries cost less if the mean is subtracted first?",
    saved,
    found=(
        f"Erasing the negative entries changes accuracy by {cost.span()} points. If the mean is "
        f"subtracted first, that result changes by {saved.span()} points."
    ),
    data=corpora,
)

# %% [markdown]
# The next table shows where centring has something to save. *Mean* is the mean vector's share of
# the vectors' squared length. *Erased* counts the dimensions that Post sets to zero in over 99% of
# the texts. For CCD, soft centring acts on the mean of the word vectors, so the texts' vectors may
# keep much of theirs.

# %%
rows = ["dataset", "model", "method"]
before_erasing = logistic.where(ending="alone")
table = before_erasing.on("mean").table(rows)
dead_dimensions = erased.on("dead").table(rows)
table["erased"] = dead_dimensions["dead"]
experiment.table("means", table, "The mean's share (%), and the dimensions that Post erases.")

# %% [markdown]
# ## Do the methods help by themselves?

# %%
panels = runs.frame["dataset"] + ", " + runs.frame["model"]
plot = sns.catplot(
    runs.frame.assign(panel=panels),
    kind="point",
    x="accuracy",
    y="method",
    hue="ending",
    row="panel",
    col="classifier",
    markers=["o", "^"],
    linestyle="none",
    errorbar="sd",
    sharex=False,
    height=2.2,
    aspect=1.7,
)
plot.set_titles("{row_name}: {col_name}")
plot.set_axis_labels("accuracy (%)", "")
caption = "Accuracy under each method, ± its standard deviation over seeds."
experiment.figure("classification", plot, caption)

# %%
alone = nearest.where(ending="alone")
gains = alone.difference("method", "Centre", minus="Plain", per=["model", "dataset"])

experiment.finding(
    "Does subtracting the mean vector help when a text takes the label of its nearest neighbour?",
    gains,
    found=f"It changes accuracy by {gains.span()} points, depending on the model and the data.",
    data=corpora,
)

# %% [markdown]
# ## The word tasks
#
# The model is the paper's: PV-DBOW, which here trains word vectors too. They answer analogies
# ("man is to king as woman is to what?"), and their cosines are compared with people's ratings of
# how alike two words are, in the lists WordSim353 and SimLex-999. In the mean vector each word
# counts once, however common it is.


# %%
def word_corpus(dataset: dict) -> Corpus:
    return encode(load_dataset(dataset), tokenizer=tokenize_wikipedia, min_count=word_min_count)


tests = {}  # your own questions and pairs, if you gave any
if analogy_file or pair_files:
    word_data = list(word_texts.values())[0]
    tests = own_tests(experiment, word_corpus(word_data), analogy_file, pair_files)

word_model = ParagraphVector(
    train_words=True,
    vector_size=word_vector_size,
    window=word_window,
    epochs=word_epochs,
    sample=word_sample,
    learning_rate=0.05,
)


def run_words(dataset: dict, soft: float, seed: int) -> Iterator[dict]:
    words = train(word_model, word_corpus(dataset), "words", soft, seed).word_vectors_
    for method, version in versions(words.vectors, soft).items():
        for ending, vectors in endings(version).items():
            scores = score_words(WordVectors(words.words, vectors), **tests)
            del scores["grandmother"]  # a word, which the grid would take for a row's label
            yield {"method": method, "ending": ending, "mean": mean_share(vectors), **scores}


word_runs = experiment.grid(run_words, dataset=word_texts, soft=[0, strength], seed=seeds)

# %%
tasks = {"total": "analogies"}  # each score's name in the runs, and its title
if tests.get("pairs"):
    for name in tests["pairs"]:
        tasks[name] = name
else:
    tasks["wordsim353"] = "WordSim353"
    tasks["simlex999"] = "SimLex-999"

titles = list(tasks.values())
word_scores = word_runs.frame.rename(columns=tasks)
table = word_scores.groupby(["method", "ending"], sort=False)[[*titles, "mean"]].mean()
caption = "Analogy accuracy (%), similarity (rank correlation × 100) and the mean's share (%)."
experiment.table("words", table, caption)

# %%
points = word_scores.melt(
    id_vars=["method", "ending"], value_vars=titles, var_name="task", value_name="score"
)
plot = sns.catplot(
    points,
    kind="point",
    x="score",
    y="method",
    hue="ending",
    col="task",
    markers=["o", "^"],
    linestyle="none",
    errorbar="sd",
    sharex=False,
    height=2.4,
    aspect=1.1,
)
plot.set_titles("{col_name}")
plot.set_ylabels("")
experiment.figure("word_tasks", plot, "The word tasks, ± a standard deviation over seeds.")


# %%
deciding = covered_tasks(experiment, word_runs, tasks)


def word_gains(method: str, minus: str) -> Estimates:
    """One method's score minus another's on each task, without Post."""
    gains = {}
    for score, title in deciding.items():
        scored = word_runs.where(ending="alone").on(score)
        gains[title] = scored.difference("method", method, minus=minus).only
    return Estimates.of(gains)


gains = word_gains("Centre", minus="Plain")
experiment.finding(
    "Does subtracting the mean vector improve word vectors?",
    gains,
    found=f"It changes their score by {gains.listed('on {name}')}.",
    data=word_texts,
)

# %%
if strength:
    gains = word_gains("Soft centring", minus="Centre")
    experiment.finding(
        "For word vectors, is a penalty on the mean better than subtracting it after training?",
        gains,
        found=f"Using the penalty instead changes their score by {gains.listed('on {name}')}.",
        data=word_texts,
    )

# %% [markdown]
# ## Settings, and all the scores
#
# Above, soft centring has one high `strength`, which was fixed in advance. A gentler penalty may
# cost less accuracy, so here are some others, scored on validation texts.

# %%
tried = experiment.grid(
    run,
    dataset={first: corpora[first]},
    model=models,
    soft=sorted({0, *other_strengths, strength}),
    seed=seeds[:1],
)
tried = tried.where(ending="alone", classifier="logistic").frame
tried = tried[tried["method"].isin(["Plain", "Soft centring"])]
tried = tried.rename(columns={"soft": "strength", "validation_accuracy": "logistic"})
table = tried.set_index(["model", "strength"])[["mean", "logistic"]]
caption = f"The mean's share (%) and validation accuracy (%) on {first}. One seed."
experiment.table("strengths", table, caption)

# %%
if pv_epochs:
    table = tuned.trials.pivot_table(
        values="validation_accuracy", index="epochs", columns="corpus", sort=False
    )
    experiment.table("epochs", table, "PV-DBOW's validation accuracy (%). The highest is chosen.")

# %% [markdown]
# Macro F1 scores each class by itself and averages those scores, so small classes count in full.

# %%
caption = "Accuracy and macro F1 (%) of logistic regression."
experiment.scores("logistic", logistic, rows, caption, columns="ending")

# %%
caption = "Accuracy and macro F1 (%) of the nearest text's label."
experiment.scores("neighbours", nearest, rows, caption, columns="ending")

# %% [markdown]
# ## What to try next
#
# - Raise `removed` to 5. The leading components of text vectors may be what the classes differ in.
# - Lower `strength`, to see what gentler soft centring does to the word tasks.
# - [nonnegative](nonnegative.ipynb) looks for non-negative vectors that lose less than Post does.

# %%
experiment.finish()
