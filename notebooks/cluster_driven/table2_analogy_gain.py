# %% [markdown]
# # Table 2: what global context adds to word analogies
#
# *Cluster-Driven Model for Improved Word and Text Embedding* (Zhao et al., 2016), section 4.2.
#
# word2vec learns a word's vector from the few words around it, its *local* context. The paper adds
# a second cost, which draws together all the words of one article, the *global* context. It
# reports that this
#
# - answers more **semantic** analogies (*Athens* is to *Greece* as *Oslo* is to *Norway*);
# - costs no **syntactic** ones (*walk* is to *walked* as *swim* is to *swam*).
#
# The paper trained on a billion tokens, which are words and marks of punctuation. Less text can
# confirm a gain's direction, never its size. The demo's film reviews cannot do even that. Most
# semantic questions are about geography, and the reviews cover little but those about family, on
# which whole texts do not help.

# %% tags=["parameters"]
dataset = "demo_imdb"  # paper: Wikipedia as of April 2010. A name, a path or a mapping
limit = 1500  # ours: how many texts to take; 0 takes them all
vector_sizes = [50]  # paper: 50 and 100
pairwise_weight = 0.1  # paper: λ for PCD
positive = 5  # paper: |POS|, the words that PCD draws from the same text
centric_weight = 0.6  # paper: λ for CCD
epochs = 5  # paper: the word2vec toolkit's, as are the window, the negatives and the rates
min_count = 5  # paper: the toolkit's
sample = 0.001  # paper: the toolkit's subsampling, 0.001 by default and 0.0001 in its analogy demo
other_steps = [8.0]  # ours: multiples of PCD's step size, tried with CBOW at the smallest dimension
other_pairwise_weights = []  # ours: more values of PCD's λ, likewise
other_positives = []  # ours: more values of |POS|, likewise
other_samples = []  # ours: more values of `sample`, likewise, for PCD and CCD
piece_lengths = [100]  # ours: lengths in tokens to which the texts are also cut
seeds = [0]  # ours
skipgram_seeds = []  # ours: skip-gram is slow, so it may have fewer; empty means `seeds`
check_seeds = []  # ours: likewise for the other settings and the pieces, which decide nothing
analogy_file = ""  # your own questions, in the format of Google's; empty means Google's
replay = False  # True reads finished runs from the published record, in place of training
output_dir = ""  # where tables and plots go; empty means runs/notebook/table2_analogy_gain
jobs = -1  # how many runs go at once; -1 means one for each core

# %%
from dataclasses import replace

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone

from paravec import ClusterDriven, Word2Vec
from paravec.data import load_dataset, tokenize_wikipedia
from paravec.experiments import Estimates, Experiment, Runs, claims, encode, plots
from paravec.studies.analogies import (
    by_kind,
    in_millions,
    own_questions,
    printed_accuracies,
    score_analogies,
    why_too_weak,
)

experiment = Experiment("table2_analogy_gain", globals())
datasets = experiment.datasets(dataset, limit=limit)
questions = own_questions(experiment, datasets, min_count, analogy_file)

# %% [markdown]
# ## The method
#
# word2vec has two local models. CBOW predicts a word from the mean of its neighbours' vectors, and
# skip-gram (SG) predicts each neighbour from the word.
#
# The paper has two global costs. The *pairwise* one (PCD) pulls each word towards a few others
# from its text, the *positives*. The *centric* one (CCD) pulls it towards a centroid, a vector that
# is learned for that text. Both push away words drawn at random. An *integrated* model adds a
# global cost $G$ to a local cost $L$, and the weight λ says how much each counts (eq. 7):
#
# $$(1 - \lambda) \, L + \lambda \, G$$

# %%
LOCAL_MODELS = {"CBOW": "cbow", "SG": "skipgram"}

models = {}
for name, local in LOCAL_MODELS.items():
    models[name] = Word2Vec(architecture=local, epochs=epochs, sample=sample)
    models[f"{name}+PCD"] = ClusterDriven(
        local=local,
        cluster="pairwise",
        global_weight=pairwise_weight,
        positive=positive,
        epochs=epochs,
        sample=sample,
    )
    models[f"{name}+CCD"] = ClusterDriven(
        local=local, global_weight=centric_weight, epochs=epochs, sample=sample
    )

list(models)

# %% [markdown]
# Let $e_a$ be the vector of word $a$. "$a$ is to $b$ as $c$ is to what?" is answered by the word,
# other than those three, whose vector is nearest to $e_b - e_a + e_c$. (Section 4.1 writes
# $e_a - e_b + e_c$; we take it to mean this standard form.) A question with an unknown word is left
# out, and the share that remains is the *coverage*.
#
# `run` trains one model and asks it the questions. `by_kind` then gives each run three rows: its
# semantic, syntactic and total accuracy.


# %%
def run(dataset: dict, size: int, model: BaseEstimator, seed: int) -> dict:
    corpus = encode(load_dataset(dataset), tokenizer=tokenize_wikipedia, min_count=min_count)
    fitted = clone(model).set_params(vector_size=size, random_state=seed).fit(corpus)
    return score_analogies(fitted, questions) | {"tokens": len(corpus.tokens)}


# %%
def seeds_of(model: str) -> list[int]:
    if model.startswith("SG") and skipgram_seeds:
        return skipgram_seeds
    return seeds


runs = experiment.grid(run, dataset=datasets, size=vector_sizes, model=models, seed=seeds_of)
scores = by_kind(runs)

accuracies = scores.table(["model", "dimensions"], "kind")
experiment.table("accuracy", accuracies, "Accuracy (%), the mean over seeds.")

# %% [markdown]
# ## Table 2
#
# The paper gives each local model's accuracy, and under it the points that each global cost adds.
# It leaves out the total, which we show only if your own questions are of neither kind.

# %%
kinds = [kind for kind in accuracies.columns if kind != "total"]
if not kinds:
    kinds = ["total"]


def as_table2(accuracies: pd.DataFrame) -> pd.DataFrame:
    """The paper's layout of a table that has a row for each model and dimension."""
    columns = {}
    for local in LOCAL_MODELS:
        for kind in kinds:
            accuracy = accuracies[kind]
            cells = {}
            for size in vector_sizes:
                alone = accuracy[local, size]
                cells[size, "alone"] = alone
                cells[size, "with PCD"] = accuracy[f"{local}+PCD", size] - alone
                cells[size, "with CCD"] = accuracy[f"{local}+CCD", size] - alone
            columns[f"{local} {kind}"] = pd.Series(cells)
    return pd.DataFrame(columns).rename_axis(["dimensions", "model"])


# %%
paper = printed_accuracies(experiment).reindex(accuracies.index)
table2 = as_table2(accuracies)
tokens = runs.frame["tokens"].max()
coverage = runs.frame["coverage"].min()

experiment.paper_table(
    "table2",
    table2,
    as_table2(paper),
    reproduces="Table 2 of Zhao et al. (2016)",
    data=datasets,
    caption=(
        f"The corpus has {tokens:,} tokens, where the paper's has a billion, and covers "
        f"{coverage:.0f}% of the questions. Accuracy (%) of each local model alone, and the points "
        "that it gains with PCD or CCD; means over seeds."
    ),
    why=(
        "Accuracy on analogies rises steeply with the amount of text, so on a smaller corpus only "
        "the direction of a gain can be compared. CCD gains more here than in the paper, but much "
        "of that goes when our long articles are cut short. We do not know why PCD gains less."
    ),
    gains=[(size, model) for size, model in table2.index if model != "alone"],
)

# %% [markdown]
# ## How sure are the gains?
#
# Each integrated model is compared with its local one, seed by seed and question by question.
# Questions that share a right answer tend to fail together, so the 95% intervals treat each such
# group of questions as one test *item*.

# %%
printed = paper.unstack("dimensions")  # a row for each model, as `difference` expects


def gains_of(cost: str, scores: Runs, per: list[str]) -> Estimates:
    """What PCD or CCD adds to each local model, for each value of the labels in `per`."""
    each = []
    for local in LOCAL_MODELS:
        gain = scores.difference("model", f"{local}+{cost}", minus=local, per=per, printed=printed)
        each.append(gain)
    return Estimates.concat(each)


pcd_gains = gains_of("PCD", scores, per=["kind", "dimensions"])
ccd_gains = gains_of("CCD", scores, per=["kind", "dimensions"])
gains = Estimates.concat([pcd_gains, ccd_gains])
experiment.table("gains", gains.table("kind"), "Gains in points, with their 95% intervals.")

# %%
plot = plots.differences(gains.where(kind=kinds), panels="kind", label="gain (points)")
experiment.figure("gains", plot, "What each global cost adds, with its 95% interval.")

# %% [markdown]
# ## Does the length of the texts matter?
#
# The longer a text, the less two of its words have in common. The paper's corpus has 990 million
# words in over two million articles, by its makers' count: under 500 words each. Our Wikipedia
# sample holds the oldest articles, which are far longer. So every model is trained again on the
# same tokens, with each text cut into pieces.
#
# A corpus is one long array of tokens, and its `offsets` say where each text starts. The last one
# marks the end. To cut the texts is to add more offsets: `[0, 250, 400]` describes two texts, and
# `[0, 100, 200, 250, 350, 400]` their pieces of at most 100 tokens.


# %%
def run_on_pieces(dataset: dict, size: int, length: int, model: BaseEstimator, seed: int) -> dict:
    corpus = encode(load_dataset(dataset), tokenizer=tokenize_wikipedia, min_count=min_count)
    # Within text i, a piece starts every `length` tokens from offsets[i] up to offsets[i + 1].
    starts = [np.arange(*corpus.offsets[i : i + 2], length) for i in range(len(corpus))]
    pieces = replace(corpus, offsets=np.concatenate([*starts, corpus.offsets[-1:]]))
    fitted = clone(model).set_params(vector_size=size, random_state=seed).fit(pieces)
    return score_analogies(fitted, questions) | {"mean_length": len(corpus.tokens) / len(corpus)}


# %%
smallest = min(vector_sizes)


def seeds_on_pieces(model: str) -> list[int]:
    return check_seeds or seeds_of(model)


if piece_lengths:
    cut = experiment.grid(
        run_on_pieces,
        dataset=datasets,
        size=[smallest],
        length=piece_lengths,
        model=models,
        seed=seeds_on_pieces,
    )
    whole = scores.where(dimensions=smallest).assign(texts="whole")
    piece_labels = [f"pieces of {length}" for length in cut.frame["length"]]
    pieces = by_kind(cut.assign(texts=piece_labels))
    both = Runs.concat([whole, pieces])
    pcd_by_length = gains_of("PCD", both, per=["kind", "texts"])
    ccd_by_length = gains_of("CCD", both, per=["kind", "texts"])
    experiment.table(
        "pieces",
        Estimates.concat([pcd_by_length, ccd_by_length]).table("kind"),
        f"Gains in points, at {smallest} dimensions. A whole text has "
        f"{cut.frame['mean_length'].mean():,.0f} tokens on average.",
    )

# %% [markdown]
# ## The answers
#
# The paper claims its gains for both local models and both dimensions alike. So the mean of those
# gains decides, and no single one does. The mean is taken seed by seed, so if skip-gram has fewer
# seeds than CBOW, only those that they share count.
#
# The paper calls its gains "significant improvements". So a gain counts only if it is over a point.

# %%
too_weak = why_too_weak(scores)  # empty, unless the models answer next to nothing
# `pooled` averages over the labels that it is given, which leaves one gain for each kind.
pcd = pcd_gains.pooled("comparison", "dimensions")
ccd = ccd_gains.pooled("comparison", "dimensions")

means = pd.concat({"PCD": pcd.table(), "CCD": ccd.table()}, names=["global cost"])
experiment.table("mean_gains", means, "Gains in points, averaged over local models and dimensions.")

# %% [markdown]
# ### Does each global cost help with semantic analogies?


# %%
def in_words(gain: Estimates) -> str:
    """A mean gain in a sentence, with the printed one if there is one."""
    ours = (
        f"With {in_millions(tokens)} tokens of text, it changes accuracy by {gain.span()} points "
        "on average."
    )
    printed_gain = gain.frame["printed"].mean()
    if pd.isna(printed_gain):
        return ours
    return f"{ours} The paper reports {printed_gain:+.1f}, with a billion tokens."


def for_each_model(gain: Estimates) -> str:
    """CCD's gains for a sentence: "+5.0 for CBOW and +2.0 for skip-gram"."""
    on_cbow = gain.where(comparison="CBOW+CCD − CBOW").span()
    on_skipgram = gain.where(comparison="SG+CCD − SG").span()
    return f"{on_cbow} for CBOW and {on_skipgram} for skip-gram"


def in_brief(gain: Estimates) -> str:
    return f"The gain is {gain.span()} (paper: {gain.frame['printed'].mean():+.1f})."


# %%
found = in_words(ccd.where(kind="semantic"))
brief = in_brief(ccd.where(kind="semantic"))
if piece_lengths:
    on_pieces = for_each_model(ccd_by_length.where(kind="semantic", texts=piece_labels))
    found = f"{found} With our texts cut into short pieces, the change is {on_pieces}."
    brief = f"{brief} On texts as short as the paper's, it is {on_pieces}."

experiment.claim(
    "Pulling an article's words towards their centre (CCD) clearly helps word2vec with "
    "semantic analogies",
    "Table 2",
    claims.above(ccd.where(kind="semantic"), 1),
    found=found,
    note=(
        "Our articles are over five times as long as the paper's, and the pieces about as long as "
        "its own. With pieces of only a ninth of our text, CBOW gains next to nothing, and loses "
        "in the authors' own program. The notebook analogies_by_corpus_size follows the gain as "
        "the corpus grows."
    ),
    diagnosis="The cause is unknown.",
    undecided=too_weak,
    headline=True,
    question="Does adding CCD clearly help with analogies of meaning?",
    brief=brief,
)

# %%
WHY_NOT_PCD = (
    "The cause is unknown. PCD may need more text than we have, although its gain does not grow "
    "from our smallest sample to our largest. Neither the other settings that we tried nor shorter "
    "texts come near the printed gain. On a ninth of our text, the authors' own program gains "
    "less from PCD than ours does; the page on methods has that trial."
)
how_much_text = f"We had {in_millions(tokens)} tokens, and the paper a billion."

experiment.claim(
    "Pulling an article's words together in pairs (PCD) clearly helps word2vec with "
    "semantic analogies",
    "Table 2",
    claims.above(pcd.where(kind="semantic"), 1),
    found=in_words(pcd.where(kind="semantic")),
    note=(
        "A clear help is one of over a point, which is our bound. The notebook "
        "analogies_by_corpus_size follows the gain as the corpus grows."
    ),
    diagnosis=WHY_NOT_PCD,
    undecided=too_weak,
    headline=True,
    question="Does adding PCD clearly help with them?",
    brief=f"{in_brief(pcd.where(kind='semantic'))} {how_much_text}",
)

# %% [markdown]
# ### Does it cost syntactic accuracy?
#
# We take "no cost" to mean a loss of less than a point.

# %%
with_pcd = pcd.where(kind="syntactic")
with_ccd = ccd.where(kind="syntactic")

experiment.claim(
    "Learning from whole articles costs no accuracy on syntactic analogies",
    "Table 2",
    {"PCD": claims.no_worse(with_pcd), "CCD": claims.no_worse(with_ccd)},
    found=(
        f"Syntactic accuracy changes by {with_pcd.span()} points with the pairwise cost (PCD), and "
        f"by {with_ccd.span()} with the centric one (CCD)."
    ),
    diagnosis="The cause is unknown.",
    undecided=too_weak,
)

# %% [markdown]
# ### Does the total rise?

# %%
with_pcd = pcd.where(kind="total")
with_ccd = ccd.where(kind="total")

experiment.claim(
    "Learning from whole articles clearly raises total accuracy on analogies",
    "§4.2, Conclusion",
    {"PCD": claims.above(with_pcd, 1), "CCD": claims.above(with_ccd, 1)},
    found=(
        f"Total accuracy changes by {with_pcd.span()} points with the pairwise cost (PCD), and by "
        f"{with_ccd.span()} with the centric one (CCD)."
    ),
    note="On texts as short as the paper's, CCD raises CBOW's total but not skip-gram's.",
    diagnosis=WHY_NOT_PCD,
    undecided=too_weak,
)

# %% [markdown]
# ## Which questions gain?
#
# The questions come in sections, such as capitals and plurals. Syntactic ones start with "gram".

# %%
largest = max(vector_sizes)

sections = {}
for name, model_runs in runs.where(size=largest).by("model").items():
    by_seed = pd.DataFrame(list(model_runs.frame["sections"]))  # a column for each section
    sections[name] = by_seed.mean()

sections = pd.DataFrame(sections).rename_axis("section")
experiment.table("sections", sections, f"Accuracy (%) by section, at {largest} dimensions.")

# %% [markdown]
# ## What does PCD's gain depend on?
#
# PCD takes small steps: its λ is a sixth of CCD's, and the slope of its squared measure is at most
# half that of CCD's logistic one. (The authors' code halves it again.) So we change one setting at
# a time, with CBOW. To pick the best would be to tune on the test questions, so these runs decide
# no claim.
#
# At a learning rate $r$, CBOW's step is $(1 - \lambda) \, r$ and PCD's is $\lambda \, r$. To
# multiply PCD's step by a factor $f$ and leave CBOW's as it is, both λ and $r$ must change. With
# the scale $s = 1 - \lambda + f \lambda$, the new weight is $f \lambda / s$ and the new rate $s r$.

# %%
CBOW_RATE = 0.05
usual = models["CBOW+PCD"]

varied = {"PCD, the paper's settings": usual}
for weight in other_pairwise_weights:
    varied[f"PCD, λ = {weight:g}"] = clone(usual).set_params(global_weight=weight)
for count in other_positives:
    varied[f"PCD, {count} positives"] = clone(usual).set_params(positive=count)
for factor in other_steps:
    scale = 1 - pairwise_weight + factor * pairwise_weight
    varied[f"PCD, step × {factor:g}"] = clone(usual).set_params(
        global_weight=factor * pairwise_weight / scale, learning_rate=CBOW_RATE * scale
    )

list(varied)

# %% [markdown]
# *Subsampling* skips some occurrences of frequent words, and the lower its threshold the more it
# skips. It changes CBOW too, so each threshold gets a CBOW of its own to be compared with.


# %%
def gains_over(baseline: str, changed: dict) -> Estimates:
    """Train these models, and subtract the accuracy of `baseline` from that of each other one."""
    tried = experiment.grid(
        run, dataset=datasets, size=[smallest], model=changed, seed=check_seeds or seeds
    )
    return by_kind(tried).difference("model", list(changed), minus=baseline, per="kind")


with_baseline = {"CBOW": models["CBOW"]} | varied
settings = [gains_over("CBOW", with_baseline)]
for threshold in other_samples:
    baseline = f"CBOW, subsampling {threshold:g}"
    subsampled = {baseline: clone(models["CBOW"]).set_params(sample=threshold)}
    for cost in ["PCD", "CCD"]:
        model = clone(models[f"CBOW+{cost}"]).set_params(sample=threshold)
        subsampled[f"{cost}, subsampling {threshold:g}"] = model
    settings.append(gains_over(baseline, subsampled))

settings = Estimates.concat(settings).table("kind")
experiment.table("settings", settings, f"Gains in points, at {smallest} dimensions.")

# %% [markdown]
# ## What to try next
#
# - Raise `epochs`. If the gains shrink, part of what the global cost brings is faster learning.
# - Most semantic questions ask about cities. Put questions of your own in `analogy_file`.
# - [table2_mistakes](table2_mistakes.ipynb) tests the paper's explanation of the gain.

# %%
experiment.finish()
