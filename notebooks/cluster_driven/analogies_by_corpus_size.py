# %% [markdown]
# # Would more text change Tables 2 and 3?
#
# *Cluster-Driven Model for Improved Word and Text Embedding* (Zhao et al., 2016), section 4.
#
# The paper trained on a billion tokens of Wikipedia, and our Tables 2 and 3 on far fewer. A
# difference between two models may grow, shrink or change its sign on the way. This notebook
# repeats their main comparisons on smaller samples still, to show which way each is heading. These
# are our questions and not the paper's, so they get answers and no verdicts.

# %% tags=["parameters"]
dataset = "demo_imdb"  # paper: Wikipedia as of April 2010. A name, a path or a mapping
limits = [700, 1500]  # ours: how many texts each sample has, smallest first; 0 takes them all
vector_size = 50  # paper: 50, 100 and 300
pairwise_weight = 0.1  # paper: λ for PCD
centric_weight = 0.6  # paper: λ for CCD
epochs = 5  # paper: the word2vec toolkit's, as are the window, the negatives and the rates
min_count = 5  # paper: the toolkit's
sample = 0.001  # paper: the toolkit's subsampling, 0.001 by default and 0.0001 in its analogy demo
seeds = [0]  # ours
analogy_file = ""  # your own questions, in the format of Google's; empty means Google's
replay = False  # True reads finished runs from the published record, in place of training
output_dir = ""  # where tables and plots go; empty means runs/notebook/analogies_by_corpus_size
jobs = -1  # how many runs go at once; -1 means one for each core

# %%
import matplotlib.pyplot as plt
from sklearn.base import BaseEstimator, clone

from paravec import ClusterDriven, Word2Vec
from paravec.data import load_dataset, tokenize_wikipedia
from paravec.experiments import Experiment, Runs, encode
from paravec.experiments.estimate_table import in_a_sentence
from paravec.rivals.pdc_hdc import HDC, PDC
from paravec.studies.analogies import (
    by_kind,
    covered_kinds,
    in_millions,
    own_questions,
    printed_accuracies,
    score_analogies,
)

experiment = Experiment("analogies_by_corpus_size", globals())

samples = {}
for limit in reversed(limits):  # the largest comes first, and so keeps the corpus's usual title
    samples.update(experiment.datasets(dataset, limit=limit))
questions = own_questions(experiment, samples, min_count, analogy_file)

# %% [markdown]
# ## The models
#
# CBOW and skip-gram (SG) are word2vec's models, which learn a word from the few around it. The
# paper adds a cost that pulls it towards other words of its whole text (PCD), or towards a vector
# that is learned for that text (CCD). PDC and HDC are earlier models that also use whole texts.
# [table2_analogy_gain](table2_analogy_gain.ipynb) and
# [table3_analogy_models](table3_analogy_models.ipynb) say more of each, and have the same `run`.

# %%
models = {
    "CBOW": Word2Vec(architecture="cbow", epochs=epochs, sample=sample),
    "CBOW+PCD": ClusterDriven(
        local="cbow",
        cluster="pairwise",
        global_weight=pairwise_weight,
        epochs=epochs,
        sample=sample,
    ),
    "CBOW+CCD": ClusterDriven(
        local="cbow", global_weight=centric_weight, epochs=epochs, sample=sample
    ),
    "SG": Word2Vec(architecture="skipgram", epochs=epochs, sample=sample),
    "PDC": PDC(divide_gradient=True, epochs=epochs, sample=sample),
    "HDC": HDC(epochs=epochs, sample=sample),
}


# %%
def run(dataset: dict, size: int, model: BaseEstimator, seed: int) -> dict:
    corpus = encode(load_dataset(dataset), tokenizer=tokenize_wikipedia, min_count=min_count)
    fitted = clone(model).set_params(vector_size=size, random_state=seed).fit(corpus)
    return score_analogies(fitted, questions) | {"tokens": len(corpus.tokens)}


# %% [markdown]
# ## The runs
#
# Each model is asked analogies of two kinds: *semantic* (*Athens* is to *Greece* as *Oslo* is to
# what?) and *syntactic* (*walk* is to *walked* as *swim* is to what?). Each sample lies inside the
# next. A smaller one knows fewer words, so its *coverage*, the share of the questions that it can
# be asked, is lower. The samples are therefore scored on somewhat different questions.

# %%
runs = experiment.grid(run, dataset=samples, size=[vector_size], model=models, seed=seeds)
kinds = covered_kinds(runs)

means = runs.frame.groupby(["tokens", "model"], as_index=False)[["coverage", *kinds]].mean()
caption = "The share (%) of the questions that each sample covers, and accuracy (%) on those."
experiment.table("accuracy", means, caption)

# %% [markdown]
# ## The trends
#
# We put the samples in order of size, and label each by its tokens. On a small corpus two limits
# may both take every text, and then one of them is enough.

# %%
titles = runs.frame.groupby("tokens")["dataset"].first()  # one sample's title for each size

ordered = []
for tokens, title in titles.items():
    sample_runs = runs.where(dataset=title)
    ordered.append(sample_runs.assign(corpus=f"{tokens:,} tokens"))

scores = by_kind(Runs.concat(ordered))

# %% [markdown]
# Each comparison names a model, the rival whose accuracy is subtracted from its own, and a kind of
# question. The two are trained on the same sample with the same seeds, and get the same questions.

# %%
COMPARISONS = [
    ("CBOW+CCD", "CBOW", "semantic"),
    ("CBOW+PCD", "CBOW", "semantic"),
    ("CBOW+CCD", "CBOW", "syntactic"),
    ("CBOW+PCD", "CBOW", "syntactic"),
    ("CBOW+CCD", "CBOW", "total"),
    ("CBOW+CCD", "PDC", "total"),
    ("CBOW+CCD", "HDC", "total"),
    ("CBOW", "SG", "total"),
]

trends = {}
for model, rival, kind in COMPARISONS:
    if kind in kinds:
        of_kind = scores.where(kind=kind)
        trends[model, rival, kind] = of_kind.difference("model", model, minus=rival, per="corpus")

# %%
PAPERS_MILLIONS = 1000
millions = titles.index / 1e6
paper = printed_accuracies(experiment)

figure = plt.figure(figsize=(10, 5.2))
for place, (model, rival, kind) in enumerate(trends, start=1):
    ax = figure.add_subplot(2, 4, place, xscale="log")
    trend = trends[model, rival, kind].frame
    half_interval = trend["high"] - trend["value"]
    ax.errorbar(millions, trend["value"], yerr=half_interval, fmt="o-")
    if experiment.judged:
        rows = [(model, vector_size), (rival, vector_size)]
        of_model, of_rival = paper[kind].reindex(rows)  # NaN where the paper has no such row
        ax.plot(PAPERS_MILLIONS, of_model - of_rival, "D", color="black", fillstyle="none")
    ax.axhline(0, color="grey", linewidth=1)
    ax.minorticks_off()
    ax.set(title=f"{model} − {rival}, {kind}", xlabel="tokens (millions)")
figure.supylabel("difference (points)", size="medium")

caption = f"Differences at {vector_size} dimensions, with 95% intervals."
if experiment.judged:
    caption = f"{caption} A diamond is the paper's printed difference."
experiment.figure("trends", figure, caption)

# %% [markdown]
# ## The answers

# %%
for (model, rival, kind), trend in trends.items():
    phrases = []
    for tokens, row in zip(titles.index, trend, strict=True):
        phrases.append(f"{row.estimate.rounded} points with {in_millions(tokens)} tokens")

    experiment.finding(
        f"How does the lead of {model} over {rival} in {kind} accuracy change with more text?",
        trend,
        found=f"On analogies, {model} minus {rival} is {in_a_sentence(phrases)}.",
        note=f"The vectors have {vector_size} dimensions.",
    )

# %% [markdown]
# ## What to try next
#
# - Double `epochs` and halve each of `limits`. Is it more text that matters, or more updates?

# %%
experiment.finish()
