# %% [markdown]
# # Table 1: two distance measures, and the matrix that both factorise
#
# *Cluster-Driven Model for Improved Word and Text Embedding* (Zhao et al., 2016), sections 2 to 4.
#
# The paper's two models draw the words of one text together. The *pairwise* model (PCD) pulls them
# towards each other. The *centric* model (CCD) pulls them towards a centroid, a vector that is
# learned for their text. Table 1 defines two ways to measure the distance. Without showing
# numbers, the paper says that
#
# - with suitable settings, the two measures are **interchangeable**;
# - with measure 2, CCD is **similar to PV-DBOW**, the paragraph vector that predicts its words;
# - with either, both models **implicitly factorise** a matrix of shifted pointwise mutual
#   information (PMI), which says how much more often two things occur together than by chance.

# %% tags=["parameters"]
dataset = "demo_imdb"  # paper: "imdb". A name, a path or a mapping, with labels
limit = 800  # ours: how many texts to draw; 0 takes them all
n_folds = 3  # paper: 10, for a dataset that comes with no split
vector_size = 32  # authors' code: 100
negative = 5  # authors' code: |NEG|, the words drawn at random to be pushed away
positive = 5  # paper, section 4: |POS|, a word's partners in PCD. The authors' code has 30 for IMDB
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
import numpy as np
import pandas as pd
import seaborn as sns
from sklearn.base import BaseEstimator, clone
from sklearn.metrics import r2_score

from paravec import ClusterDriven, Corpus, Loss, ParagraphVector
from paravec.data import load_dataset, tokenize_reviews
from paravec.evaluation import classify
from paravec.experiments import Experiment, Runs, claims, encode

experiment = Experiment("table1_distance_measures", globals())
datasets = experiment.datasets(dataset, limit=limit)

# %% [markdown]
# ## Table 1
#
# Let $x$ be the dot product of two vectors, and $\sigma(x) = 1 / (1 + e^{-x})$. Training lowers
# the distance within a text, and raises that between texts.
#
# | | Within a text | Between texts |
# |---|---|---|
# | Measure 1, squared | $(\sigma(x) - 1)^2$ | $-\sigma(x)^2$ |
# | Measure 2, logistic | $-\log \sigma(x)$ | $\log \sigma(-x)$ |
#
# Two models with two measures each make four to compare.

# %%
shared = {"vector_size": vector_size, "negative": negative, "epochs": epochs}
pairwise = shared | {"cluster": "pairwise", "positive": positive, "epochs": pcd_epochs or epochs}

models = {
    "PCD, squared": ClusterDriven(measure="squared", **pairwise),
    "PCD, logistic": ClusterDriven(measure="logistic", **pairwise),
    "CCD, squared": ClusterDriven(measure="squared", **shared),
    "CCD, logistic": ClusterDriven(measure="logistic", **shared),
}
kind_of = {name: name.split(", ")[0] for name in models}
measure_of = {name: model.measure for name, model in models.items()}

# %% [markdown]
# ## Are the two measures interchangeable?
#
# `run` trains one model. As in the paper, training sees the test texts but no label. A text's
# vector is the average of its words' vectors, or its centroid if `centroids` is true. `classify`
# then predicts the texts' labels from those vectors, by logistic regression. At too high a learning
# rate the vectors grow without bound: training *diverges*, and the run scores 0.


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
    return classify(vectors, data, n_folds=n_folds)


def stop_if_diverged(runs: Runs) -> None:
    """A search may try a rate that is too high, but a comparison may not rest on one."""
    if "error" in runs.frame:
        raise ValueError(runs.frame["error"].dropna().iloc[0])


# %% [markdown]
# The squared measure pulls more weakly, so each model may need its own learning rate.
# `experiment.tune` chooses it on *validation* texts, which are set aside from the training texts.
# If the best rate is the lowest that was tried, we also try a third of it, and if it is the
# highest, three times it. The search is widened in this way at most `widenings` times.

# %%
more_rates = {"squared": squared_rates, "logistic": logistic_rates}
rates = {}
for name in models:
    rates[name] = sorted(set(learning_rates + more_rates[measure_of[name]]))


def rates_to_try(model: str) -> list[float]:
    return rates[model]


def at_best_rates(seeds: list[int]) -> Runs:
    return experiment.tune(
        run,
        over={"rate": rates_to_try},
        dataset=datasets,
        model=models,
        centroids=False,
        seed=seeds,
    )


def two_digits(rate: float) -> float:
    return float(f"{rate:.2g}")


def rates_beyond_the_edge(best: Runs) -> list[tuple[str, float]]:
    """Each model whose best rate is its lowest or its highest, with the next rate to try."""
    beyond = []
    for name, rate in best.by("model", "rate"):
        if rate == min(rates[name]):
            beyond.append((name, two_digits(rate / 3)))
        if rate == max(rates[name]):
            beyond.append((name, two_digits(rate * 3)))
    return beyond


# %%
for _ in range(widenings):
    best = at_best_rates(seeds[:1])
    beyond = rates_beyond_the_edge(best)
    if not beyond:
        break
    for name, rate in beyond:
        rates[name] = sorted([*rates[name], rate])

runs = at_best_rates(seeds)
stop_if_diverged(runs)
experiment.scores(
    "table1",
    runs,
    ["dataset", "model"],
    "Accuracy and macro F1 (%) at the best rate. Macro F1 gives each label equal weight.",
)

# %% [markdown]
# We call the measures interchangeable if their accuracies are within a point of each other, for
# each kind of model.

# %%
names = runs.frame["model"]
labelled = runs.assign(kind=names.map(kind_of), measure=names.map(measure_of))
gaps = labelled.difference("measure", "squared", minus="logistic", per="kind")

note = ""
at_the_edge = dict(rates_beyond_the_edge(runs))
if at_the_edge:
    note = f"The chosen rate lies at the edge of those tried for {'; '.join(at_the_edge)}."

experiment.claim(
    "The two distance measures are interchangeable, given suitable settings",
    "Table 1, §4.1",
    claims.no_effect(gaps),
    found=(
        "Using the squared measure in place of the logistic one changes accuracy by "
        f"{gaps.listed('points for {kind}')}."
    ),
    note=note,
    diagnosis="The cause is unknown. We tuned only the learning rate, and in coarse steps.",
)

# %%
search = runs.trials.pivot(index="model", columns="rate", values="validation_accuracy")
search.columns = [f"{rate:g}" for rate in search.columns]
search["chosen"] = runs.frame.groupby("model")["rate"].first()
caption = (
    "Validation accuracy (%) at each learning rate. A run that diverged scores 0, and a dash marks "
    "a rate that was not tried. If folds choose different rates, the commonest is shown."
)
experiment.table("rates", search, caption, digits={"chosen": "g"})

# %% [markdown]
# ## Is CCD with measure 2 the same as PV-DBOW?
#
# Both score a text's vector against its words and against sampled words, with the logistic loss.
# Only the start differs: CCD has random words and zero centroids, and PV-DBOW the reverse. So at
# one learning rate, the authors' 0.05, their text vectors should classify to within a point.

# %%
centric = {"CCD centroids": ClusterDriven(**shared)}
paragraph = {"PV-DBOW": ParagraphVector(**shared)}
ccd = experiment.grid(run, dataset=datasets, model=centric, rate=0.05, centroids=True, seed=seeds)
pv_dbow = experiment.grid(
    run, dataset=datasets, model=paragraph, rate=0.05, centroids=False, seed=seeds
)
twins = Runs.concat([ccd, pv_dbow])
stop_if_diverged(twins)
experiment.scores("pv_dbow", twins, ["dataset", "model"], "Accuracy and macro F1 (%).")

# %%
gap = twins.difference("model", "CCD centroids", minus="PV-DBOW")
experiment.claim(
    "CCD with measure 2 is similar to PV-DBOW",
    "§2.2.3",
    claims.no_effect(gap),
    found=f"Compared with PV-DBOW at classifying texts, CCD {gap.only.said()} points of accuracy.",
    diagnosis="The cause is unknown, since the two differ only in how their vectors start.",
)

# %% [markdown]
# ## What is factorised?
#
# To *factorise* a matrix is to find vectors whose dot products equal its entries. Suppose that each
# dot product $x$ could be set freely. A pair that is pulled together $p$ times and pushed apart $q$
# times then has its least loss at $x = \log(p / q)$, under *both* measures.
#
# CCD pulls word $a$ towards text $b$ at each of its $c(a, b)$ occurrences there. For each of the
# text's $|t_b|$ tokens it pushes $|NEG|$ words away, and each is $a$ with the chance $P(a)$. That
# gives eq. 12. The dot product of the word's vector $e_a$ and the text's centroid $ct^b$ is their
# PMI, shifted by a constant:
#
# $$e_a^\top ct^b = \log \frac{c(a, b)}{|t_b|\, P(a)} - \log |NEG|.$$
#
# The paper leaves PCD's version to the reader. A token draws $|POS|$ partners from the other
# tokens of its text. With $P(a, a')$ the chance that one such draw joins two words,
#
# $$e_a^\top e_{a'} = \log \frac{P(a, a')}{P(a)\, P(a')} - \log \frac{|NEG|}{|POS|}.$$


# %%
def pulls_per_push(corpus: Corpus, cluster: str) -> np.ndarray:
    """p / q for each text and word if `cluster` is "centric", and else for each two words."""
    counts = corpus.term_document_counts().toarray().astype(float)  # a row for each text
    lengths = counts.sum(axis=1, keepdims=True)
    word_chance = counts.sum(axis=0) / counts.sum()
    if cluster == "centric":
        return counts / (lengths * word_chance * negative)

    partner_chance = counts / (lengths - 1)
    draws = counts.T @ partner_chance
    draws_of_itself = np.diag(partner_chance.sum(axis=0))  # a token is never its own partner
    pair_chance = (draws - draws_of_itself) / counts.sum()
    return pair_chance * positive / (np.outer(word_chance, word_chance) * negative)


# %% [markdown]
# The paper warns that real dot products are far from free. They are free only at *full rank*, when
# the vectors have as many dimensions as the matrix has words. So we cut the corpus down to a toy,
# of some texts and their commonest words. Even there PCD can only come near: its dot products
# $W W^\top$ have no negative eigenvalues, while a PMI matrix may.
#
# The fit is measured by R², over the pairs that occur. It is 1 if the dot products equal shifted
# PMI, 0 if they are no nearer to it than its own mean is, and negative if they are further away.


# %%
def toy_corpus(dataset: dict, seed: int) -> Corpus:
    corpus = encode(load_dataset(dataset), tokenizer=tokenize_reviews, min_count=min_count)
    shuffled_rows = np.random.default_rng(seed).permutation(len(corpus))
    texts = []
    for row in shuffled_rows[:theory_texts]:
        tokens = corpus.tokens[corpus.offsets[row] : corpus.offsets[row + 1]]
        common = tokens[tokens < theory_words]  # words are numbered from the commonest
        if len(common) > 1:
            texts.append([corpus.words[token] for token in common])
    return Corpus.from_texts(texts, min_count=1)


def factorise(dataset: dict, model: ClusterDriven, size: int, seed: int) -> dict:
    corpus = toy_corpus(dataset, seed)
    is_centric = model.cluster == "centric"
    fitted = clone(model).set_params(
        sample=0.0,  # eq. 12 assumes that no token is skipped,
        ns_exponent=1.0,  # and that words are pushed away in proportion to their counts
        vector_size=size,
        epochs=theory_epochs,
        learning_rate=theory_rate if is_centric else theory_rate / positive,
        random_state=seed,
    )
    fitted.fit(corpus)
    words = fitted.word_vectors_.vectors
    partners = fitted.centroids_ if is_centric else words
    dot_products = partners @ words.T

    ratios = pulls_per_push(corpus, model.cluster)
    occurs = ratios > 1e-9  # the PMI of a pair that never occurs is −∞
    shifted_pmi = np.log(ratios[occurs])
    learned = dot_products[occurs].astype(float)
    points = np.column_stack([shifted_pmi, learned])
    points_to_draw = np.random.default_rng(0).permutation(points)[:300]
    return {"r2": r2_score(shifted_pmi, learned), "points": points_to_draw.astype(np.float16)}


# %%
fits = experiment.grid(factorise, dataset=datasets, model=models, size=theory_sizes, seed=seeds)
fits = fits.on("r2")
experiment.table(
    "theory",
    fits.table("size", "model").rename_axis("dimensions"),
    "R² of the dot products as predictions of shifted PMI: 1 is equality, 0 is no better than the "
    "matrix's mean, and below 0 is worse.",
    digits=2,
)

# %%
samples = []
for result in fits.where(seed=seeds[0]).frame.to_dict("records"):
    sample = pd.DataFrame(result["points"], columns=["shifted PMI", "dot product"], dtype=float)
    sample["kind"] = kind_of[result["model"]]
    sample["measure"] = measure_of[result["model"]]
    sample["size"] = result["size"]
    samples.append(sample)

plot = sns.relplot(
    pd.concat(samples, ignore_index=True),
    x="shifted PMI",
    y="dot product",
    row="kind",
    col="size",
    hue="measure",
    style="measure",
    s=12,
    linewidth=0,
    height=2.5,
    facet_kws={"sharex": "row", "sharey": "row"},
)
plot.set_titles("{row_name}, {col_name} dimensions")
for ax in plot.axes.flat:
    ax.axline((0, 0), slope=1, color="black", linewidth=1)
experiment.figure("theory", plot, "A sample of the pairs that occur. The line is equality.")

# %% [markdown]
# Only the longest vectors decide, since the paper itself calls free dot products unrealistic. So
# the answers are about the toy, and not about vectors of a usual size.
#
# ### Does CCD meet eq. 12?
#
# The claim is an equation, so beating the matrix's mean is not enough. But training by random
# steps never settles exactly, and the paper names no tolerance. We ask for an R² above 0.9, as the
# mean over both measures, and say how much stricter a bound would give the same answer.

# %%
kinds = fits.frame["model"].map(kind_of)
by_kind = fits.assign(kind=kinds).mean("model")  # the mean over each kind's two measures

sizes = sorted(theory_sizes)
full_size = sizes[-1]
at_full_size = by_kind.where(size=full_size).estimates("kind")

toy = "a toy corpus"
if full_size >= theory_words:
    toy = "a toy corpus, given a dimension for every word"


def fit_in_words(kind: str) -> str:
    """The fit of one kind of model with the longest vectors, and then with the next longest."""
    fit = at_full_size.where(kind=kind).only
    said = (
        f"With {theory_words} words and {full_size} dimensions, the fit to the matrix (R², where 1 "
        f"is exact and 0 or less is no fit) is {fit.value:.2f}."
    )
    if len(sizes) == 1:
        return said
    shorter = fits.table("model", "size")[sizes[-2]]
    return (
        f"{said} With {sizes[-2]} dimensions it is {shorter[f'{kind}, logistic']:.2f} under the "
        f"logistic measure and {shorter[f'{kind}, squared']:.2f} under the squared one."
    )


# %%
centric_fit = at_full_size.where(kind="CCD")
strictest = np.floor(100 * centric_fit.only.low) / 100

experiment.claim(
    f"On {toy}, CCD factorises a matrix of word associations (shifted PMI)",
    "§3.1, eq. 12",
    claims.above(centric_fit, 0.9),
    found=fit_in_words("CCD"),
    note=(
        f"The toy has {theory_texts} texts, and the paper's CCD uses the logistic measure. The "
        f"paper gives no tolerance. Ours was set with these results in view, but any up to "
        f"{strictest:.2f} is met."
    ),
    diagnosis="The cause is unknown.",
    headline=True,
    minor=True,
    question="Do CCD's vectors encode a table of word counts?",
    brief=(
        f"The fit (R²) is {centric_fit.only.value:.2f}, but only on a toy corpus, with vectors as "
        "long as the vocabulary."
    ),
)

# %% [markdown]
# ### Does PCD do likewise?
#
# The paper gives PCD one sentence. Its fit cannot be exact, so any answer would come from our own
# choice of a bound.

# %%
experiment.claim(
    f"On {toy}, PCD factorises a matrix of associations between words (shifted PMI)",
    "§3.1",
    claims.above(at_full_size.where(kind="PCD"), 0.9),
    found=fit_in_words("PCD"),
    undecided=(
        "The paper gives no tolerance, and PCD cannot equal every matrix, since it uses one set of "
        "vectors on both sides of a dot product."
    ),
)

# %% [markdown]
# ## What to try next
#
# - Raise `theory_words` tenfold. As in real training, the vectors then hold only a sketch of PMI.
# - Try your own measure in the cell below. A `Loss` is a pair's loss (`value`) and its derivative
#   (`slope`). Each is a function of the dot product (`score`), and of whether the pair comes from
#   one text (`is_positive`). This one is the hinge loss of a support vector machine. Its learning
#   rate is not tuned, so try others before you compare its score with those above.


# %%
def value(score: float, is_positive: bool) -> float:
    sign = 1 if is_positive else -1
    return max(1 - sign * score, 0)


def slope(score: float, is_positive: bool) -> float:
    sign = 1 if is_positive else -1
    return -sign if sign * score < 1 else 0


yours = {"CCD, yours": ClusterDriven(measure=Loss(value, slope), **shared)}
tried = experiment.grid(
    run, dataset=datasets, model=yours, rate=0.015, centroids=False, seed=seeds[0]
)
stop_if_diverged(tried)
experiment.scores("own_measure", tried, ["dataset", "model"], "Accuracy and macro F1 (%).")

# %%
experiment.finish()
