# %% [markdown]
# # Table 1: two distance measures, and the matrix that both factorise
#
# *Cluster-Driven Model for Improved Word and Text Embedding* (Zhao et al., 2016), sections 2 to 4.
#
# Table 1 defines two ways to measure a distance. Without showing numbers, the paper says that
#
# - with suitable settings, the two measures are **interchangeable**;
# - with measure 2, the centric model (CCD) is **essentially PV-DBOW**;
# - with either, CCD and the pairwise model (PCD) **implicitly factorise** a matrix of shifted
#   pointwise mutual information (PMI).

# %% tags=["parameters"]
dataset = "demo_imdb"  # paper: "imdb". A name, a path or a mapping, with labels
limit = 800  # ours: how many texts to draw; 0 takes them all
n_folds = 3  # paper: 10, for a dataset that comes with no split
vector_size = 32  # authors' code: 100
negative = 5  # authors' code: |NEG|
positive = 5  # paper, section 4: PCD's |POS|. The authors' code has 30 for IMDB
min_count = 5  # authors' code: 1
epochs = 5  # authors' code: 20
pcd_epochs = None  # authors' code: 30. None is the same as epochs
learning_rates = [0.05, 0.15]  # ours: each model and measure takes its best on validation
logistic_rates = []  # ours: more rates for that measure alone
squared_rates = []  # ours: likewise
widenings = 0  # ours: how many times a search whose best rate lies at its edge may go further
seeds = [0]  # ours
theory_texts = 60  # ours: the texts of the small corpus on which eq. 12 is tested
theory_words = 64  # ours: its vocabulary, the commonest words, which bounds the rank
theory_sizes = [2, 16, 64]  # ours: the dimensions at which PMI is compared
theory_epochs = 150  # ours: the theory is about the optimum, so training must converge
theory_rate = 0.05  # ours: for CCD; PCD pulls |POS| times as often, so its rate is divided by that
replay = False  # True reads finished runs from the published record, in place of training
output_dir = ""  # where tables and plots go; empty means runs/notebook/table1_distance_measures
jobs = -1  # how many runs go at once; -1 means one for each core

# %%
from itertools import product

import numpy as np
import pandas as pd
import seaborn as sns
from sklearn.base import BaseEstimator, clone
from sklearn.metrics import r2_score

from paravec import ClusterDriven, Corpus, Loss, ParagraphVector
from paravec.data import load_dataset, tokenize_reviews
from paravec.evaluation import classify
from paravec.experiments import Experiment, Runs, claims, encode
from paravec.experiments.intervals import over_seeds

experiment = Experiment("table1_distance_measures", globals())
datasets = experiment.datasets(dataset, limit=limit)

# %% [markdown]
# ## Are the two measures interchangeable?
#
# With $x$ a dot product, training lowers the distance within a text and raises that between texts.
#
# | | Within a text | Between texts |
# |---|---|---|
# | Measure 1, squared | $(\sigma(x) - 1)^2$ | $-\sigma(x)^2$ |
# | Measure 2, logistic | $-\log \sigma(x)$ | $\log \sigma(-x)$ |
#
# The squared measure pulls more weakly, so each gets its own learning rate, chosen on validation
# texts. As in the paper, training sees the test texts but no label. A text's vector is the average
# of its words' vectors, and logistic regression classifies it.


# %%
def run(dataset: dict, model: BaseEstimator, rate: float, centroids: bool, seed: int) -> dict:
    data = load_dataset(dataset)
    corpus = encode(data, tokenizer=tokenize_reviews, min_count=min_count)
    try:
        fitted = clone(model).set_params(learning_rate=rate, random_state=seed).fit(corpus)
    except ValueError as error:
        if "diverged" not in str(error):
            raise
        return {"validation_accuracy": 0.0, "error": str(error)}
    vectors = fitted.centroids_ if centroids else fitted.document_vectors_
    scores = classify(vectors, data, n_folds=n_folds)
    return {name: score for name, score in scores.items() if name != "predictions"}


# %%
def train(models: dict, rates: dict, seeds: list, searching: bool = False) -> Runs:
    axes = {"rate": lambda model: rates[model], "centroids": lambda model: "centroids" in model}
    runs = experiment.grid(run, dataset=datasets, model=models, **axes, seed=seeds)
    if "error" in runs.frame and not searching:  # a search may well try a rate that is too high
        raise ValueError(runs.frame["error"].dropna().iloc[0])
    return runs


def beyond(scores: pd.Series) -> list[float]:
    """The next rates to try: none, unless the best so far is the lowest or the highest."""
    tried, best = scores.dropna().index, scores.idxmax()
    steps = [(tried.min(), best / 3), (tried.max(), best * 3)]
    return [float(f"{rate:.2g}") for edge, rate in steps if edge == best]


# %%
shared = {"vector_size": vector_size, "negative": negative, "epochs": epochs}
pairwise = {"cluster": "pairwise", "positive": positive, "epochs": pcd_epochs or epochs}
kinds, more = {"PCD": pairwise, "CCD": {}}, {"squared": squared_rates, "logistic": logistic_rates}
models = {
    f"{k}, {m}": ClusterDriven(measure=m, **shared | kinds[k]) for k, m in product(kinds, more)
}
rates = {name: sorted({*learning_rates, *more[model.measure]}) for name, model in models.items()}
trials = []
while any(rates.values()) and len(trials) <= widenings:
    trials.append(train(models, rates, seeds[:1], searching=True).frame)
    search = pd.concat(trials).pivot(index="model", columns="rate", values="validation_accuracy")
    rates = {name: beyond(scores) for name, scores in search.iterrows()}
table = search.rename(columns="{:g}".format).assign(chosen=search.idxmax(axis=1))
caption = "Validation accuracy (%) at each learning rate. A run that diverged scores 0."
experiment.table("rates", table, caption, digits={"chosen": "g"})

# %%
runs = train(models, table["chosen"], seeds)
experiment.scores("table1", runs, ["dataset", "model"], "Accuracy and macro F1 (%) at that rate.")
cell = runs.by("model")
gaps = {kind: cell[f"{kind}, squared"] - cell[f"{kind}, logistic"] for kind in kinds}
checks = {f"{k}, accuracy of measure 1 less measure 2": claims.no_effect(gaps[k]) for k in gaps}
edge = "; ".join(name for name in models if rates[name])
note = f"The chosen rate lies at the edge of those tried for {edge}." if edge else ""
step = search.apply(lambda scores: np.ptp(scores.dropna().nlargest(2)), axis=1).max()
diagnosis = f"The search is coarse: the next best rate costs up to {step:.1f} points on validation."
claim = "The two distance measures are interchangeable, given suitable settings"
experiment.claim(claim, "Table 1, §4.1", checks, note=note, diagnosis=diagnosis)

# %% [markdown]
# ## Is CCD with measure 2 the same as PV-DBOW?
#
# Both score a text's vector against its words and against sampled words, with the logistic loss.
# Only the start differs: CCD has random words and zero centroids, and PV-DBOW the reverse. So at
# one learning rate, the authors' 0.05, their text vectors should classify to within a point.

# %%
twins = {"CCD centroids": ClusterDriven(**shared), "PV-DBOW": ParagraphVector(**shared)}
twin_runs = train(twins, dict.fromkeys(twins, 0.05), seeds)
experiment.scores("pv_dbow", twin_runs, ["dataset", "model"], "Accuracy and macro F1 (%).")
gap = twin_runs.where(model="CCD centroids") - twin_runs.where(model="PV-DBOW")
checks = {"accuracy of CCD's centroids less PV-DBOW's text vectors": claims.no_effect(gap)}
experiment.claim("CCD with measure 2 is similar to PV-DBOW", "§2.2.3", checks)

# %% [markdown]
# ## What is factorised?
#
# Suppose that each dot product could be set freely. A pair that is pulled together $p$ times and
# pushed apart $q$ times has its least loss at $x = \log(p / q)$, under *both* measures. CCD pulls
# word $a$ towards text $b$ at each of its $c(a, b)$ occurrences, which gives eq. 12. PCD's version,
# which the paper leaves to the reader, uses the chance $P(a, a')$ that a draw joins two words:
#
# $$e_a^\top ct^b = \log \frac{c(a, b)}{|t_b|\, P(a)} - \log |NEG|, \qquad
#   e_a^\top e_{a'} = \log \frac{P(a, a')}{P(a)\, P(a')} - \log \frac{|NEG|}{|POS|}.$$
#
# The paper warns that real dot products are far from free. So we take a corpus small enough for the
# dimension to reach the matrix's rank, with the noise power of 1 and no subsampling that eq. 12
# assumes. PCD can only come near: $W W^\top$ has no negative eigenvalues, while a PMI matrix may.


# %%
def pulls_per_push(corpus: Corpus, cluster: str) -> np.ndarray:
    counts = corpus.term_document_counts().toarray().astype(float)
    lengths, unigram = counts.sum(axis=1, keepdims=True), counts.sum(axis=0) / counts.sum()
    if cluster == "centric":
        return counts / (lengths * unigram * negative)
    partners = counts / (lengths - 1)  # a token's partner is any other token of its text
    joint = (counts.T @ partners - np.diag(partners.sum(axis=0))) / counts.sum()
    return joint * positive / (np.outer(unigram, unigram) * negative)


def small_corpus(dataset: dict, seed: int) -> Corpus:
    corpus = encode(load_dataset(dataset), tokenizer=tokenize_reviews, min_count=min_count)
    texts = []
    for row in np.random.default_rng(seed).permutation(len(corpus))[:theory_texts]:
        tokens = corpus.tokens[corpus.offsets[row] : corpus.offsets[row + 1]]
        texts.append([corpus.words[token] for token in tokens if token < theory_words])
    return Corpus.from_texts([text for text in texts if len(text) > 1], min_count=1)


# %%
def factorise(dataset: dict, model: ClusterDriven, size: int, seed: int) -> dict:
    corpus, centric = small_corpus(dataset, seed), model.cluster == "centric"
    exact = {"sample": 0.0, "ns_exponent": 1.0, "vector_size": size, "epochs": theory_epochs}
    rate = theory_rate if centric else theory_rate / positive
    fitted = clone(model).set_params(learning_rate=rate, random_state=seed, **exact).fit(corpus)
    words = fitted.word_vectors_.vectors
    dots = (fitted.centroids_ if centric else words) @ words.T
    ratios = pulls_per_push(corpus, model.cluster)
    seen = ratios > 1e-9  # the PMI of a pair that never occurs is −∞
    pairs = np.column_stack([np.log(ratios[seen]), dots[seen]])
    some = np.random.default_rng(0).permutation(pairs)[:300].astype(np.float16)
    return {"r2": r2_score(*pairs.T), "points": some}


fits = experiment.grid(factorise, dataset=datasets, model=models, size=theory_sizes, seed=seeds)
table = fits.frame.pivot_table("r2", "size", "model", sort=False).rename_axis("dimensions")
caption = "R² of the dot products as they stand, as predictions of shifted PMI: 1 is equality, and "
experiment.table("theory", table, f"{caption}0 is no better than the matrix's mean.", digits=2)

# %%
XY = ["shifted PMI", "learned dot product"]
rows = fits.where(seed=seeds[0]).frame.explode("points", ignore_index=True)
rows[XY] = np.array(list(rows["points"]), float)
rows[["model", "measure"]] = rows["model"].str.split(", ", expand=True)
panels = {"row": "model", "col": "size", "facet_kws": {"sharex": "row", "sharey": "row"}}
marks = {"hue": "measure", "style": "measure", "s": 12, "linewidth": 0}
plot = sns.relplot(rows, x=XY[0], y=XY[1], height=2.5, **marks, **panels)
for ax in plot.set_titles("{row_name}, {col_name} dimensions").axes.flat:
    ax.axline((0, 0), slope=1, color="black", linewidth=1)
experiment.figure("theory", plot, "A sample of the pairs that occur. The line is equality.")

full = fits.where(size=max(theory_sizes)).by("model")
note = f"On the {theory_words} commonest words of {theory_texts} texts, with {max(theory_sizes)} "
note += "dimensions. The baseline, 0, is to predict the matrix's mean; 100 is equality."
for kind, matrix in {"CCD": "term-document", "PCD": "term-term"}.items():
    r2 = {m: over_seeds(100 * full[f"{kind}, {m}"].frame["r2"]) for m in reversed(more)}
    checks = {f"{m} measure, variance explained (%)": claims.above(r2[m], 0) for m in r2}
    claim = f"{kind} implicitly factorises a {matrix} matrix of shifted PMI"
    experiment.claim(claim, "§3.1", checks, note=note, headline="factorises_pmi")

# %% [markdown]
# ## What to try next
#
# - Raise `theory_words` tenfold. As in real training, the vectors then hold only a sketch of PMI.
# - Try your own measure. A `Loss` is a pair's loss and its derivative, each a function of the dot
#   product and of whether the pair comes from one text. This one is the hinge of an SVM.


# %%
def value(score: float, is_positive: bool) -> float:
    sign = 1 if is_positive else -1
    return max(1 - sign * score, 0)


def slope(score: float, is_positive: bool) -> float:
    sign = 1 if is_positive else -1
    return -sign if sign * score < 1 else 0


mine = {"CCD, yours": ClusterDriven(measure=Loss(value, slope), **shared)}
tried = train(mine, {"CCD, yours": 0.015}, seeds[:1])  # each measure wants its own rate
experiment.scores("own_measure", tried, ["dataset", "model"], "Accuracy and macro F1 (%).")
experiment.finish()
