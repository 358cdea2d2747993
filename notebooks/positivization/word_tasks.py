# %% [markdown]
# # Positivized word vectors: similarity, analogies and sparsity
#
# *Effects of Positivization on the Paragraph Vector Model* (Gerek et al., 2019), sections III to V.
#
# To *positivize* vectors is to rid them of negative entries, either by erasing those after training
# (Post) or by penalising them during it. The paper tests such word vectors on WordSim353 and on
# Google's analogies, but prints no table for them. It says that
#
# - there is **"almost no reduction"** in their performance, although
# - positivization **"greatly increases the sparsity"** of the vectors, their share of zeros.
#
# It does not say which text these vectors were trained on. Reviews and newsgroup posts lack most
# of the capitals and currencies that the analogies ask about, so we use Wikipedia's articles. Post
# is tried on the paper's two classification corpora as well, since those may be what it used.

# %% tags=["parameters"]
dataset = "demo_imdb"  # ours: "wikipedia". A name, a path or a mapping
limit = 2000  # ours: how many texts to take; 0 takes them all
more_datasets = []  # paper, perhaps: ["20news", "yelp_full"]. More corpora, for Post alone
# paper: L1 and L2, each with 001, 100, 110 and 111. The digits say whether words, contexts and
# documents are penalised (δw δc δd)
schemes = ["L1 001", "L1 100", "L1 110", "L1 111", "L2 100", "L2 111"]
removed = 50.0  # ours: how much (%) of the negative entries' total size a penalty must remove
first_strength = {"L1": 0.01, "L2": 0.1}  # ours: where the search for each strength starts
search_size = 500  # ours: how many texts the strengths are chosen on; 0 takes them all
sizes = [500]  # ours: smaller corpora on which the table is repeated
with_gensim = False  # ours: True repeats Post with gensim's trainer, on `search_size` texts
min_count = 20  # ours: rarer words are dropped, since a penalty seldom reaches them
vector_size = 32  # gensim: 100
window = 2  # gensim: 5
sample = 0.001  # Mikolov et al. (2013): 0.00001, on a large corpus
learning_rate = 0.05  # gensim: 0.025
epochs = 2  # gensim: 5
seeds = [0]  # ours
analogy_file = ""  # your own questions, in the format of Google's; empty for Google's
pair_files = []  # your own files of rated word pairs; empty for WordSim353 and SimLex-999
replay = False  # True reads finished runs from the published record, in place of training
output_dir = ""  # where tables and plots go; empty means runs/notebook/word_tasks
jobs = -1  # how many runs go at once; -1 means one for each core

# %%
import warnings
from collections.abc import Iterator

import numpy as np
import pandas as pd
from sklearn.base import clone

from paravec import ParagraphVector, Positivize
from paravec.data import Corpus, load_dataset, tokenize_wikipedia
from paravec.evaluation.sign_profiles import sign_profiles
from paravec.experiments import (
    Estimates,
    Experiment,
    Runs,
    claims,
    encode,
    literal,
    plots,
    printed,
    score_words,
)
from paravec.experiments.word_scores import covered_tasks, own_tests
from paravec.rivals.gensim_doc2vec import GensimParagraphVector
from paravec.studies import penalty_schemes as rules
from paravec.studies import scheme_changes as views

experiment = Experiment("word_tasks", globals())
datasets = experiment.datasets(dataset, limit=limit)
title = list(datasets)[0]
data = datasets[title]
others = experiment.datasets(*more_datasets, limit=limit)
warnings.filterwarnings("ignore", ".* texts are empty")  # only the words are tested

# %% [markdown]
# ## The method and the tasks
#
# The model is PV-DBOW, in which each word's vector (a row of $W$) and each document's (in $D$) are
# trained to predict words, through context vectors ($C$). The *baseline* is that model, left as it
# is. **Post** then keeps $\max(w_{ij}, 0)$. **A penalty** adds to the cost of training, $J$:
#
# $$J^* = J + \lambda \, \bigl(\delta_w R(W) + \delta_c R(C) + \delta_d R(D)\bigr)$$
#
# $R$ sums the sizes (L1) or the squares (L2) of the negative entries, and $\lambda$ is the
# penalty's strength. Each $\delta$ is 0 or 1, so the *scheme* "L1 110" is L1 on $W$ and $C$.
# It is the word vectors that are tested, in two ways.
#
# - **Similarity** is Spearman's correlation, times 100, between the cosines of word pairs and
#   people's ratings of them. SimLex-999 is our addition.
# - **An analogy** "*a* is to *b* as *c* is to ?" is answered by the word nearest to $b - a + c$, on
#   unit vectors, leaving out the three words given.
#
# Pairs and questions with an unknown word are dropped. Unlike a classifier, neither task can learn
# to make up for a change in the vectors: both take the cosines as they are.


# %%
def corpus_of(dataset: dict) -> Corpus:
    return encode(load_dataset(dataset), tokenizer=tokenize_wikipedia, min_count=min_count)


tests = {}  # empty means Google's analogies, WordSim353 and SimLex-999
if analogy_file or pair_files:
    tests = own_tests(experiment, corpus_of(data), analogy_file, pair_files)

# Each score's column, with the title of its task. "total" is the accuracy over all analogies.
# Only the paper's own tasks decide its claims.
papers_tasks = {"total": "analogies", "wordsim353": "WordSim353"}
tasks = papers_tasks | {"simlex999": "SimLex-999"}
if pair_files:
    papers_tasks = {"total": "analogies"} | {name: name for name in tests["pairs"]}
    tasks = papers_tasks

# %% [markdown]
# `run` trains one model under one scheme, and yields a row of scores. A model with no penalty
# yields a second row, for Post. `sign_profiles` measures each matrix's negative entries and zeros.


# %%
def run(dataset: dict, model: ParagraphVector, scheme: str, strength: float, seed: int) -> Iterator:
    corpus = corpus_of(dataset)
    model = rules.with_scheme(model, scheme, seed, strength).fit(corpus)

    versions = {"as trained": model.word_vectors_}
    if model.penalty is None:
        versions["Post"] = Positivize().fit_transform(model.word_vectors_)

    for version, words in versions.items():
        scores = score_words(words, **tests)
        # Keep what is stored small: fewer digits for each pair's cosine, and no unused details.
        scores |= {k: v.astype(np.float32) for k, v in scores.items() if k.endswith("_cosines")}
        del scores["sections"], scores["grandmother"]
        yield {"vectors": version, "texts": len(corpus)} | sign_profiles(model) | scores


# %% [markdown]
# We train the baseline first, to see how much of each task its vocabulary covers.

# %%
base = ParagraphVector(
    train_words=True,
    vector_size=vector_size,
    window=window,
    sample=sample,
    epochs=epochs,
    learning_rate=learning_rate,
)
model = {"ours": base}
experiment.train_equally_long("scheme", "strength")  # a penalty gets the epochs of its baseline

trial = experiment.grid(
    run, dataset=datasets, model=model, scheme="Baseline", strength=0.0, seed=seeds[:1]
)
first = trial.frame.iloc[0]
n_texts = first["texts"]

coverage = {}
for score, task in tasks.items():
    column = "coverage" if score == "total" else f"{score}_coverage"
    coverage[task] = first[column]
coverage = pd.Series(coverage, name="covered").rename_axis("task").to_frame()
experiment.table("coverage", coverage, "Questions and pairs (%) whose words are all known.")

# On your own texts, a task is left out if they lack nearly all of its words.
tasks = covered_tasks(experiment, trial, tasks)
papers_tasks = {score: task for score, task in papers_tasks.items() if score in tasks}

# %% [markdown]
# ## How hard to penalise
#
# The paper gives no strength. As in [Table II](table2_newsgroups.ipynb), each scheme gets the
# weakest power of ten that removes `removed` per cent of the *negative mass*, the summed size of
# the negative entries. This rule looks at no score. To save time it is applied to a sample.


# %%
def sample_of(size: int) -> dict:
    """A named dataset of `size` texts. A size of 0, or one that is too large, takes them all."""
    if 0 < size < n_texts:
        return {f"{size:,} texts": data | {"limit": size}}
    return datasets


def train(strengths: dict[str, list[float]], seeds: list[int], texts: dict = datasets) -> Runs:
    """Run the baseline, Post, and the penalties in `strengths`, such as {"L1 001": [0.1, 1]}."""
    strengths = {"Baseline": [0.0]} | strengths
    runs = experiment.grid(
        run,
        dataset=texts,
        model=model,
        scheme=list(strengths),
        strength=lambda scheme: strengths[scheme],  # each scheme has its own list
        seed=seeds,
    )
    return rules.with_mass_left(runs)  # adds how much negative mass each run left


# %% [markdown]
# The search trains each scheme on one seed. It divides the strength by ten if that removed enough,
# and multiplies it by ten if not, until it finds the weakest that does.


# %%
def try_out(strengths: dict[str, list[float]]) -> Runs:
    return train(strengths, seeds[:1], sample_of(search_size))


search = rules.search_strengths(try_out, schemes, first_strength, removed)
chosen = {scheme: [strength] for scheme, strength in search["chosen"].items()}
search["chosen"].to_frame("λ")

# %% [markdown]
# ## The table that the paper describes

# %%
runs = train(chosen, seeds)
caption = (
    f"Word vectors trained on {title} ({n_texts:,} texts): accuracy on analogies (%), and "
    "similarity (Spearman × 100). Post erases the negative entries. A penalty's digits say whether "
    "it acts on words, contexts and documents."
)
experiment.table("word_tasks", views.means(runs, tasks), caption, digits={"λ": "g"})

# %% [markdown]
# Dozens of analogies share one answer, and tend to fail together. So their interval treats all the
# questions with the same answer as one test item.

# %%
gaps = []
for score, task in tasks.items():
    scored = runs.on(score).assign(task=task)
    gaps.append(scored.difference("scheme", ["Post", *schemes], minus="Baseline", per="task"))

if gaps:
    plot = plots.differences(Estimates.concat(gaps), panels="task", label="change (points)")
    experiment.figure("changes", plot, "What each scheme does to each task, with its 95% interval.")

# %% [markdown]
# ## The answers
#
# The paper says "almost no reduction" of all its tasks, including Table II, where erasing loses
# 2.24 points. So we allow a loss of that size, and call it the *margin*. A task whose baseline
# scores less than the margin could never lose so much, and is left out. WordSim353 has few pairs
# and wide intervals, so it can refute the claim far more easily than confirm it.

# %%
MARGIN = -printed("positivization/text", "Post on 20 Newsgroups")  # the printed change is -2.24

baseline = runs.where(scheme="Baseline").frame
deciding = {}
for score, task in papers_tasks.items():
    if baseline[score].mean() > MARGIN:
        deciding[score] = task
experiment.say(f"The tasks that decide: {literal(', '.join(deciding.values())) or 'none'}.")


# %%
def changes_on(tasks: dict[str, str], runs: Runs, *per: str) -> Estimates:
    """Each scheme's change from the baseline, for each task and each label in `per`."""
    found = []
    for score, task in tasks.items():
        scored = runs.on(score).assign(task=task)
        found.append(views.from_baseline(scored, per=["task", *per]))
    return Estimates.concat(found)


# %% [markdown]
# ### Does erasing leave the word tasks unharmed?
#
# Each task on each corpus is one part of the claim. The other corpora skip frequent words
# at gensim's default rate.

# %%
unpenalised = runs.where(scheme=["Baseline", "Post"])
if others:
    usual = {"gensim's subsampling": clone(base).set_params(sample=1e-3)}
    more = experiment.grid(
        run, dataset=others, model=usual, scheme="Baseline", strength=0.0, seed=seeds
    )
    unpenalised = Runs.concat([unpenalised, rules.with_mass_left(more)])

levels = unpenalised.frame.groupby(["dataset", "scheme"], sort=False)[list(tasks)].mean()
levels = levels.rename(columns=tasks)
experiment.table("erasing", levels, "The scores on each corpus, before and after erasing.")

# %%
moves = []
briefly = []
for task in deciding.values():
    before = levels.loc[(title, "Baseline"), task]
    after = levels.loc[(title, "Post"), task]
    moves.append(f"on {task} from {before:.1f} to {after:.1f}")
    briefly.append(f"On {task} the score goes from {before:.0f} to {after:.0f}.")

erasing = changes_on(deciding, unpenalised, "dataset")
experiment.claim(
    "Erasing negative entries hardly lowers the scores on word analogies and similarity",
    "Abstract, §V",
    claims.no_worse(erasing, margin=MARGIN),
    found=f"With vectors trained on {title}, erasing takes the score {', and '.join(moves)}.",
    note=(
        "The paper concedes a small loss, but gives no figures and names no corpus. "
        f"Our margin is {MARGIN:g} points, a loss that it calls almost no reduction."
    ),
    diagnosis=(
        "Erasing zeroes half of the entries, and there is no classifier to make up for it. "
        "On a smaller sample, vectors trained by gensim lose at least as much as ours."
    ),
    headline=True,
    question="Do word vectors survive erasing?",
    brief="".join(briefly[:1]),  # the first task alone
)

# %% [markdown]
# The authors trained with the library gensim. If `with_gensim` is True, gensim repeats the baseline
# and Post at our settings, to show whether the answer comes from our code.

# %%
if with_gensim and papers_tasks:
    trainers = model | {"gensim": GensimParagraphVector(**base.get_params())}
    compared = experiment.grid(
        run,
        dataset=sample_of(search_size),
        model=trainers,
        scheme="Baseline",
        strength=0.0,
        seed=seeds[:1],
    )
    compared = rules.with_mass_left(compared)
    table = changes_on(papers_tasks, compared, "model").table("model")
    table = table.droplevel("scheme")
    caption = f"The change from erasing, on {compared.frame['texts'].max():,} texts. One seed."
    experiment.table("gensim", table, caption)

# %% [markdown]
# ### Do the penalties leave them unharmed?
#
# This is a claim of its own, because the strengths are ours. It has one part for each task and each
# choice of vectors to penalise. A part is judged by the mean change of its L1 and L2 schemes.
#
# The authors' strengths may have been weaker than ours. So L1 111 and L2 111, which leave no matrix
# free to hold negative entries, also run at a tenth of theirs.

# %%
weaker = {}
for scheme, strength in search["chosen"].items():
    if scheme.endswith("111"):
        weaker[scheme] = [strength / 10]
weaker_runs = train(weaker, seeds)

# %%
penalties = views.by_matrices(changes_on(deciding, runs))

spans = []
for task in deciding.values():
    span = penalties.where(task=task).span()
    spans.append(f"by {span} points on {task}")
found = f"Depending on which vectors are penalised, the score changes {', and '.join(spans)}."

if weaker and deciding:
    at_a_tenth = changes_on(deciding, weaker_runs).where(scheme=list(weaker))
    spans = [f"{at_a_tenth.where(task=task).span()} on {task}" for task in deciding.values()]
    found = f"{found} At a tenth of the strength on all vectors, it is {', and '.join(spans)}."

experiment.claim(
    "Penalties, at our strengths, hardly lower the scores on word analogies and similarity",
    "Abstract, §V",
    claims.no_worse(penalties, margin=MARGIN),
    found=found,
    data=title,
    note=(
        f"The paper gives no strength. Ours is the weakest power of ten that removes {removed:g}% "
        "of the negative entries' total size."
    ),
    diagnosis=(
        "The cause is unknown. On all vectors, a tenth of our strength still costs points on "
        "analogies, and we do not know whether the authors' penalties were weaker than that."
    ),
)

# %% [markdown]
# ### Do the word vectors become much sparser?
#
# A matrix is sparse if many of its entries are zero. We take "greatly" to mean a tenth of the
# entries or more. Erasing is one part of the claim, and the penalties that act on words are the
# other. We also report the entries *near zero*: smaller than 1% of the matrix's root mean square.

# %%
on_words = [scheme for scheme in schemes if "words" in rules.penalised(scheme)]
zeros = views.from_baseline(runs.on("words_zeros"))
near_zeros = views.from_baseline(runs.on("words_near_zeros"))
near_zeros = near_zeros.where(scheme=on_words)
by_erasing = zeros.where(scheme="Post")
by_penalties = zeros.where(scheme=on_words).pooled("scheme", "λ")  # their mean

sentences = [f"Erasing sets {by_erasing.only.value:.0f}% of the word vectors' entries to zero."]
brief = f"Erasing sets {by_erasing.only.value:.0f}% of entries to zero"
if on_words:
    brief = f"{brief}; the penalties set {by_penalties.only.value:z.0f}%"
    sentences.append(
        f"The penalties set {by_penalties.only.value:z.0f}% to zero, "
        f"and change the share near zero by {near_zeros.span()} points."
    )

experiment.claim(
    "Positivization greatly increases the sparsity of the word vectors",
    "Abstract",
    {"erasing": claims.above(by_erasing, 10), "the penalties": claims.above(by_penalties, 10)},
    found=" ".join(sentences),
    data=title,
    note=(
        "The paper does not define sparsity. We count exact zeros, and ask for a tenth of the "
        "entries. The strengths are ours too. On a smaller corpus, L1 leaves many more entries "
        "near zero: see table2_newsgroups."
    ),
    diagnosis=(
        "The paper's own gradient never stops an entry at zero: a step of L1 jumps past it, and a "
        "step of L2 only shrinks the entry."
    ),
    headline=True,
    question="Do the vectors get far more zeros?",
    brief=f"{brief}.",
)

# %% [markdown]
# ## Weaker penalties on all three matrices
#
# Here the schemes L1 111 and L2 111 are shown at both of their strengths.

# %%
both_strengths = dict(chosen)
for scheme in weaker:
    both_strengths[scheme] = weaker[scheme] + chosen[scheme]

all_runs = train(both_strengths, seeds)
caption = "Accuracy on analogies (%), and similarity (Spearman × 100)."
experiment.table("all_scores", views.means(all_runs, tasks), caption, digits={"λ": "g"})

# %% [markdown]
# Analogies are of two kinds: semantic, such as a country and its capital, and syntactic, such as a
# noun and its plural.
#
# Two columns say how much is left negative, both in per cent.
#
# - **Mass left** is the negative mass of the penalised matrices, as a share of the baseline's. It
#   also falls if a matrix merely shrinks.
# - **Still negative** is not fooled by shrinking. It is a matrix's negative mass as a share of the
#   summed size of all its entries. We give the highest among the penalised matrices.

# %%
titles = {name: name for name in ["semantic", "syntactic", "mass left", "still negative"]}
caption = "Accuracy on each kind of analogy, and what is left negative (%)."
experiment.table("analogies", views.means(all_runs, titles), caption, digits={"λ": "g"})

# %% [markdown]
# ## On fewer texts

# %%
samples = {}
for size in [*sorted(sizes), 0]:  # 0 is the whole corpus
    samples.update(sample_of(size))

grown = train(both_strengths, seeds[:1], samples)
measures = tasks | {"words_near_zeros": "entries near zero"}
table = changes_on(measures, grown, "dataset").table("dataset")
caption = "Each change from the baseline, in points, on one seed, with its 95% interval."
experiment.table("sizes", table.reorder_levels(["task", "scheme", "λ"]), caption)

# %% [markdown]
# ## What each scheme leaves of the negative entries

# %%
table = views.matrix_table(all_runs, "negative_mass")
caption = "Each matrix's negative mass, as a share (%) of the summed size of all its entries."
experiment.table("signs", table, caption, digits={"λ": "g"})

# %% [markdown]
# Erasing makes exact zeros. A penalty almost never does, so a second table counts the entries that
# are near zero.

# %%
table = views.matrix_table(all_runs, "zeros")
experiment.table("zeros", table, "Entries (%) that are exactly zero.", digits={"λ": "g"})

# %%
table = views.matrix_table(all_runs, "near_zeros")
caption = "Entries (%) near zero: smaller than 1% of their matrix's root mean square."
experiment.table("near_zeros", table, caption, digits={"λ": "g"})

# %% [markdown]
# ## How the strengths were chosen

# %%
caption = "Negative mass left (% of the baseline's) at each strength tried, and the one chosen."
experiment.table("strengths", search, caption, digits={"chosen": "g"})

# %% [markdown]
# ## What to try next
#
# - Import `Shift` from paravec, and use it in place of `Positivize`. It also leaves no negative
#   entry, but erases nothing. How much of Post's loss remains?
# - Raise `vector_size`. Do longer vectors lose less when half is erased?

# %%
experiment.finish()
