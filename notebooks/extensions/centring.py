# %% [markdown]
# # Centring, alone and before positivization
#
# *Effects of Positivization on the Paragraph Vector Model* (Gerek et al., 2019) cites four ways of
# improving vectors after training, all of which remove something that the vectors share. As future
# work it proposes to centre them softly, by a penalty. This notebook runs all five, alone and in
# front of the paper's own Post, $\max(x, 0)$.
#
# There is a reason to expect the order to matter. If vectors lie around a mean that is far from
# zero, a dimension can be negative for nearly every text, and Post then erases it whole. Once
# centred, every dimension keeps its upper half. We try both the paper's PV-DBOW and the second
# paper's CCD, whose text vectors are averages of word vectors and so share a larger mean.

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
strength = 10.0  # ours: of the soft penalty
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
from itertools import product
from typing import Any

import numpy as np
import seaborn as sns
from sklearn.base import BaseEstimator, clone

from paravec import SIF, ClusterDriven, Corpus, ParagraphVector, WordVectors
from paravec.data import load_dataset, tokenize_wikipedia
from paravec.evaluation import classify
from paravec.evaluation.signs import mean_share
from paravec.experiments import Experiment, encode, score_words
from paravec.experiments.word_scores import own_tests
from paravec.models.recentring import AllButTheTop, Centre, NormalizeVariance
from paravec.studies.corpus_groups import grouped, with_best_epochs
from paravec.studies.nearest_text import NearestText

experiment = Experiment("centring", globals())
corpora = grouped(experiment, [dataset] if dataset else datasets, limit)
first = list(corpora)[0]
word_texts = experiment.datasets(word_dataset, limit=word_limit)
warnings.filterwarnings("ignore", ".* texts are empty")  # a few posts are; their vectors are zero

# %% [markdown]
# ## The methods
#
# - **Centre** subtracts the mean vector, $\mu$.
# - **All-but-the-top** (Mu and Viswanath, 2018) centres, and removes the leading principal
#   components. **Variance normalisation** (Wang et al., 2018) shrinks them to the next one's size.
# - **SIF** (Arora, Liang and Ma, 2017) averages a text's word vectors with less weight on frequent
#   words, and removes the averages' first singular direction. It applies to CCD alone.
# - **Soft centring** acts during training: each token pays `strength` $\times \lVert \mu \rVert^2$.
#   The mean is that of PV-DBOW's text vectors, or of the word vectors that CCD averages.


# %%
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


def train(model: BaseEstimator, texts: Corpus, matrix: str, soft: float, seed: int) -> Any:
    penalty = {"penalty": "mean", "penalty_strength": soft, "penalize": [matrix]} if soft else {}
    return clone(model).set_params(random_state=seed, **penalty).fit(texts)


ENDINGS = {"alone": -np.inf, "then Post": 0}  # the least that an entry may be

# %% [markdown]
# ## Classification
#
# As in the paper, training sees the test texts but no label. PV-DBOW's epochs are chosen on a tenth
# of the training texts. Two classifiers read the vectors. Logistic regression standardises its
# input, so centring alone cannot matter to it. The nearest training text by cosine undoes nothing.

# %%
common = {"vector_size": vector_size, "epochs": epochs, "sample": sample, "learning_rate": 0.05}
dbow = with_best_epochs(experiment, ParagraphVector(**common), corpora, pv_epochs, n_folds)


def models(dataset: str) -> dict:
    return {"CCD": ClusterDriven(**common), "PV-DBOW": dbow[dataset]}


# %%
def run(dataset: list, model: BaseEstimator, soft: float, seed: int) -> Iterator[dict]:
    data, *unlabelled = [load_dataset(name) for name in dataset]
    texts, averages = encode(data, *unlabelled), isinstance(model, ClusterDriven)
    model = train(model, texts, "words" if averages else "documents", soft, seed)
    methods = versions(model.document_vectors_[: len(data.texts)], soft)
    if averages and not soft:
        methods["SIF"] = SIF(model.word_vectors_).fit_transform(texts)[: len(data.texts)]
    for method, ending in product(methods, ENDINGS):
        vectors = np.maximum(methods[method], ENDINGS[ending])
        dead = np.count_nonzero(np.mean(vectors != 0, axis=0) < 0.01)
        row = {"method": method, "ending": ending, "mean": mean_share(vectors), "dead": dead}
        for name, classifier in {"logistic": None, "nearest text": NearestText()}.items():
            scores = classify(vectors, data, classifier=classifier, n_folds=n_folds)
            del scores["predictions"]  # nothing reads them, and they would double the record
            yield {"classifier": name, **row, **scores}


runs = experiment.grid(run, dataset=corpora, model=models, soft=[0, strength], seed=seeds)

# %%
rows = ["dataset", "model", "method"]
for name, classifier in {"logistic": "logistic", "neighbours": "nearest text"}.items():
    caption = f"Accuracy and macro F1 (%) with the {classifier} classifier."
    experiment.scores(name, runs.where(classifier=classifier), rows, caption, columns="ending")

points = runs.frame.assign(panel=runs.frame["dataset"] + ", " + runs.frame["model"])
axes = {"x": "accuracy", "y": "method", "hue": "ending", "row": "panel", "col": "classifier"}
marks = {"kind": "point", "markers": ["o", "^"], "linestyle": "none", "errorbar": "sd"}
plot = sns.catplot(points, sharex=False, height=2.2, aspect=1.7, **marks, **axes)
plot.set_titles("{row_name}: {col_name}").set_axis_labels("accuracy (%)", "")
experiment.figure("classification", plot, "Accuracy under each method, ± s.d. over seeds.")

table = runs.where(ending="alone").frame.groupby(rows, sort=False)[["mean"]].mean()
table["erased"] = runs.where(ending="then Post").frame.groupby(rows)["dead"].mean()
caption = "The mean's share of the vectors' squared length (%), and the dimensions that Post erases"
experiment.table("means", table, f"{caption} for over 99% of the texts.")

# %% [markdown]
# Soft centring has one `strength` above, fixed in advance and meant to remove the mean. Any loss
# there belongs to that setting, so here are gentler ones, scored on validation texts.

# %%
axes = {"dataset": {first: corpora[first]}, "model": models}
more = experiment.grid(run, **axes, soft=sorted({0, *other_strengths, strength}), seed=seeds[:1])
table = more.where(ending="alone", classifier="logistic").frame
table = table[table["method"].isin(["Plain", "Soft centring"])].set_index(["model", "soft"])
table = table[["mean", "validation_accuracy"]].rename(columns={"validation_accuracy": "logistic"})
caption = f"The mean's share (%) and validation accuracy (%) on {first}. One seed."
experiment.table("strengths", table.rename_axis(["model", "strength"]), caption)

# %% [markdown]
# ## The word tasks
#
# The model is the paper's: PV-DBOW with word training. Its word vectors answer analogies, and their
# cosines are compared with people's ratings of word pairs. Each word counts once in the mean.


# %%
def word_corpus(dataset: dict) -> Corpus:
    return encode(load_dataset(dataset), tokenizer=tokenize_wikipedia, min_count=word_min_count)


tests = {}
if analogy_file or pair_files:
    tests = own_tests(experiment, word_corpus(*word_texts.values()), analogy_file, pair_files)
sizes = {"vector_size": word_vector_size, "window": word_window, "epochs": word_epochs}
word_model = ParagraphVector(train_words=True, sample=word_sample, learning_rate=0.05, **sizes)


def run_words(dataset: dict, soft: float, seed: int) -> Iterator[dict]:
    words = train(word_model, word_corpus(dataset), "words", soft, seed).word_vectors_
    methods = versions(words.vectors, soft)
    for method, ending in product(methods, ENDINGS):
        vectors = np.maximum(methods[method], ENDINGS[ending])
        scores = score_words(WordVectors(words.words, vectors), **tests)
        del scores["grandmother"]  # a word, which the grid would take for a row's label
        yield {"method": method, "ending": ending, "mean": mean_share(vectors), **scores}


word_runs = experiment.grid(run_words, dataset=word_texts, soft=[0, strength], seed=seeds)

# %%
similarities = {"wordsim353": "WordSim353", "simlex999": "SimLex-999"}
tasks = {"total": "analogies"} | ({name: name for name in tests.get("pairs", {})} or similarities)
scores = word_runs.frame.rename(columns=tasks)
table = scores.groupby(["method", "ending"], sort=False)[[*tasks.values(), "mean"]].mean()
caption = "Analogy accuracy (%), similarity (rank correlation × 100) and the mean's share (%)."
experiment.table("words", table, caption)

points = scores.melt(["method", "ending"], list(tasks.values()), "task", "score")
axes = {"x": "score", "y": "method", "hue": "ending", "col": "task"}
plot = sns.catplot(points, sharex=False, height=2.4, aspect=1.1, **marks, **axes)
plot.set_titles("{col_name}").set_ylabels("")
experiment.figure("word_tasks", plot, "The word tasks, ± s.d. over seeds.")

# %% [markdown]
# ## The findings
#
# Each answer is in points, with a 95% interval over seeds and test texts, questions or word pairs.


# %%
def centred(classifier: str, ending: str) -> dict:
    cell = runs.where(classifier=classifier, ending=ending).by("method", "model", "dataset")
    pairs = runs.by("model", "dataset")
    return {f"{m}, {d}": cell["Centre", m, d] - cell["Plain", m, d] for m, d in pairs}


question = "When negative entries are erased, how much accuracy is saved by centring first?"
experiment.finding(question, centred("logistic", "then Post"), data=corpora)
question = "How much accuracy does centring add when a text takes the label of its nearest?"
experiment.finding(question, centred("nearest text", "alone"), data=corpora)

word = word_runs.where(ending="alone").by("method")
gains = {task: word["Centre"].on(key) - word["Plain"] for key, task in tasks.items()}
experiment.finding("How much does centring add on the word tasks?", gains, data=word_texts)
if strength:
    gains = {task: word["Soft centring"].on(key) - word["Centre"] for key, task in tasks.items()}
    question = "On the word tasks, how much better is a penalty on the mean than subtracting it?"
    experiment.finding(question, gains, data=word_texts)

# %% [markdown]
# ## What to try next
#
# - Raise `removed` to 5. The leading components of text vectors may be what the classes differ in.
# - Lower `strength`, to see what gentler soft centring does to the word tasks.
# - [nonnegative](nonnegative.ipynb) looks for non-negative vectors that lose less than Post does.

# %%
experiment.finish()
