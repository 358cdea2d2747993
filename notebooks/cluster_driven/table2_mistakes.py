# %% [markdown]
# # Why does global context help with analogies?
#
# *Cluster-Driven Model for Improved Word and Text Embedding* (Zhao et al., 2016), section 4.2.
#
# A *local* model learns a word from the few around it. The paper adds a *global* cost, which
# learns from whole articles, and explains [Table 2's gain](table2_analogy_gain.ipynb) in words,
# with one example:
#
# - Local models go wrong mainly by **confusing words of similar meaning**. Asked "*son* is to
#   *daughter* as *grandfather* is to what?", they answer *granddaughter*.
# - Whole articles **tell such words apart**, since *aged*, *life* and *maternal* often share one
#   with *grandmother*, and seldom with *granddaughter*.
#
# It gives no numbers, so the measures in this notebook are ours.

# %% tags=["parameters"]
dataset = "demo_imdb"  # paper: Wikipedia as of April 2010. A name, a path or a mapping
limit = 1500  # ours: how many texts to take; 0 takes them all
vector_size = 50  # paper: 50 and 100
pairwise_weight = 0.1  # paper: λ for PCD
centric_weight = 0.6  # paper: λ for CCD
epochs = 5  # paper: the word2vec toolkit's, as are the window, the negatives and the rates
min_count = 5  # paper: the toolkit's
sample = 0.001  # paper: the toolkit's subsampling, 0.001 by default and 0.0001 in its analogy demo
seeds = [0]  # ours
analogy_file = ""  # your own questions, in the format of Google's; empty means Google's
replay = False  # True reads finished runs from the published record, in place of training
output_dir = ""  # where tables and plots go; empty means runs/notebook/table2_mistakes
jobs = -1  # how many runs go at once; -1 means one for each core

# %%
from collections.abc import Iterator

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone

from paravec import ClusterDriven, Word2Vec
from paravec.data import load_dataset, tokenize_wikipedia
from paravec.experiments import Estimates, Experiment, claims, encode
from paravec.experiments.estimate_table import in_a_sentence
from paravec.experiments.intervals import Estimate
from paravec.studies.analogies import own_questions, score_analogies

experiment = Experiment("table2_mistakes", globals())
datasets = experiment.datasets(dataset, limit=limit)
questions = own_questions(experiment, datasets, min_count, analogy_file)

# %% [markdown]
# ## The models
#
# These are Table 2's models and runs. The local ones are word2vec's: CBOW predicts a word from its
# neighbours, and skip-gram (SG) the neighbours from the word. The global costs pull a word towards
# other words of its text (PCD), or towards a vector that is learned for that text (CCD). The
# weight λ says how much the global cost counts.

# %%
LOCAL_MODELS = {"CBOW": "cbow", "SG": "skipgram"}

models = {}
for name, local in LOCAL_MODELS.items():
    models[name] = Word2Vec(architecture=local, epochs=epochs, sample=sample)
    models[f"{name}+PCD"] = ClusterDriven(
        local=local, cluster="pairwise", global_weight=pairwise_weight, epochs=epochs, sample=sample
    )
    models[f"{name}+CCD"] = ClusterDriven(
        local=local, global_weight=centric_weight, epochs=epochs, sample=sample
    )


# %%
def run(dataset: dict, size: int, model: BaseEstimator, seed: int) -> dict:
    corpus = encode(load_dataset(dataset), tokenizer=tokenize_wikipedia, min_count=min_count)
    fitted = clone(model).set_params(vector_size=size, random_state=seed).fit(corpus)
    return score_analogies(fitted, questions) | {"tokens": len(corpus.tokens)}


# %%
runs = experiment.grid(run, dataset=datasets, size=[vector_size], model=models, seed=seeds)

# %% [markdown]
# ## The mistakes
#
# A *semantic* question is one about meaning, such as capitals or relatives, and not about grammar.
# We call a wrong answer to one a *near miss* if it is among the right word's ten nearest
# neighbours.
#
# The paper's example is answered by the word nearest to *daughter* − *son* + *grandfather*, where
# nearness is the cosine between vectors. The *margin* is that query's cosine with *grandmother*
# minus its cosine with *granddaughter*, times 100. It is positive if the right word is the nearer.

# %%
answers = runs.frame["grandmother"].fillna("(not covered)")  # each run's answer to the example
by_model = runs.frame.assign(answer=answers).groupby("model", sort=False)

mistakes = pd.DataFrame(
    {
        "near misses (% of errors)": by_model["near_misses"].mean(),
        "near misses (% of questions)": by_model["near_miss_rate"].mean(),
        "margin": by_model["grandmother_margin"].mean(),
        "answer, by seed": by_model["answer"].agg(", ".join),
    }
)
caption = f"Near misses, and the paper's example, at {vector_size} dimensions."
experiment.table("mistakes", mistakes, caption, words=["answer, by seed"])

# %% [markdown]
# ## The company that the two words keep
#
# `find_cues` takes the texts that have one of the two relatives and not the other, and notes which
# of them have each of the paper's three cue words. A corpus is one long array of word numbers, and
# its `offsets` say where each text starts.

# %%
RELATIVES = ["grandmother", "granddaughter"]
CUES = ["aged", "life", "maternal"]


def find_cues(dataset: dict) -> Iterator[dict]:
    corpus = encode(load_dataset(dataset), tokenizer=tokenize_wikipedia, min_count=min_count)
    # has[word][i] will say whether text i has that word.
    has = {word: np.zeros(len(corpus), bool) for word in RELATIVES + CUES}
    for word in has.keys() & corpus.words:  # those that are in the vocabulary
        places = np.flatnonzero(corpus.tokens == corpus.words.index(word))
        # A place belongs to the last text that starts at or before it.
        has[word][np.searchsorted(corpus.offsets, places, side="right") - 1] = True
    for word in RELATIVES:
        # The texts that have this relative and not the other one.
        alone = has[word] & (has["grandmother"] != has["granddaughter"])
        yield {"word": word} | {cue: has[cue][alone] for cue in CUES}


# %%
cued = experiment.grid(find_cues, dataset=datasets).frame.set_index("word")

rows = {}
for word in RELATIVES:
    has_cue = pd.DataFrame({cue: cued.loc[word, cue] for cue in CUES})  # a row for each text
    rows[word] = {"texts": len(has_cue)}
    for cue in CUES:
        rows[word][cue] = 100 * has_cue[cue].mean()

company = pd.DataFrame.from_dict(rows, orient="index").rename_axis("word")
caption = "Of the texts with one of these words and not the other, the share (%) with each cue."
experiment.table("company", company, caption)

# %% [markdown]
# ## The answers
#
# ### Do local models mainly confuse similar words?
#
# "Mainly" would mean over half of the errors. But the share depends on how near counts as near,
# and the paper does not say. So our count is evidence, and cannot settle the claim.

# %%
OUR_MEASURE = "The paper does not say how near counts as similar, so ten neighbours is our choice."
has_mistakes = runs.frame["near_misses"].notna().all()

if has_mistakes:
    local_runs = runs.where(model=LOCAL_MODELS)
    shares = local_runs.on("near_misses").estimates("model")
    vocabulary_size = runs.frame["words"].max()
    chance = 100 * 10 / vocabulary_size  # that a random word is one of ten, in per cent
    experiment.claim(
        "word2vec gets analogies wrong mainly by confusing words of similar meaning",
        "§4.2",
        claims.above(shares, 50),
        found=(
            f"Of its wrong semantic answers, {shares.span()}% are among the right word's ten "
            f"nearest neighbours, where chance would give {chance:.2g}%."
        ),
        undecided=OUR_MEASURE,
    )

# %% [markdown]
# ### Does a global cost make such confusions rarer?
#
# We count near misses for each 100 questions, and average the change over the two local models.


# %%
def changes_in(score: str, costs: list[str]) -> Estimates:
    """What each of these global costs does to a score of each local model."""
    changes = []
    for local in LOCAL_MODELS:
        integrated = [f"{local}+{cost}" for cost in costs]
        changes.append(runs.on(score).difference("model", integrated, minus=local))
    return Estimates.concat(changes)


if has_mistakes:
    changes = changes_in("near_miss_rate", ["PCD", "CCD"])
    experiment.table("near_misses", changes, "The change in near misses for each 100 questions.")

# %%
if has_mistakes:
    with_pcd = changes_in("near_miss_rate", ["PCD"]).pooled("comparison")
    with_ccd = changes_in("near_miss_rate", ["CCD"]).pooled("comparison")
    experiment.claim(
        "Learning from whole articles makes confusions of similar words rarer",
        "§4.2",
        {"PCD": claims.loss(with_pcd), "CCD": claims.loss(with_ccd)},
        found=(
            "In 100 semantic questions, the number of wrong answers that lie close to the right "
            f"one changes by {with_pcd.span()} with the pairwise cost (PCD), and by "
            f"{with_ccd.span()} with the centric one (CCD)."
        ),
        undecided=OUR_MEASURE,
    )

# %% [markdown]
# ### Do the cue words go with *grandmother*?
#
# For each cue we compare two shares of texts. The counts may be small, so the interval is Agresti
# and Caffo's: add one text with the cue and one without to each side, and then take the usual
# 1.96 standard errors either way.
#
# The paper also says that the cues *seldom* occur with *granddaughter*. So a cue fails, whatever
# its interval, if most of that word's texts have it.


# %%
def excess(first: np.ndarray, second: np.ndarray) -> Estimate:
    """The share of True in `first` minus that in `second`, in points, with its 95% interval."""
    padded_first = 100 * np.append(first, [True, False])
    padded_second = 100 * np.append(second, [True, False])
    middle = padded_first.mean() - padded_second.mean()
    variance = padded_first.var() / len(padded_first) + padded_second.var() / len(padded_second)
    return Estimate(
        value=100 * (first.mean() - second.mean()),
        low=middle - 1.96 * np.sqrt(variance),
        high=middle + 1.96 * np.sqrt(variance),
        seeds=1,
        items=len(first) + len(second),
        signed=True,
    )


# %%
knows_the_words = runs.frame["grandmother_margin"].notna().all()
has_example = knows_the_words and (company["texts"] > 0).all()
ONE_EXAMPLE = "The cause is unknown. The paper gives one example, from far more text."

if has_example:
    checks = {}
    phrases = []
    for cue in CUES:
        with_right = company.loc["grandmother", cue]
        with_wrong = company.loc["granddaughter", cue]
        if with_wrong > 50:
            check = claims.holds(False, f"{with_wrong:.0f}%", 'seldom with "granddaughter"')
        else:
            gap = excess(cued.loc["grandmother", cue], cued.loc["granddaughter", cue])
            check = claims.gain(gap)
        checks[f'"{cue}"'] = check
        phrases.append(f'"{cue}" occurs in {with_right:.0f}% against {with_wrong:.0f}%')

    experiment.claim(
        'The paper\'s cue words go with "grandmother", and seldom with "granddaughter"',
        "§4.2",
        checks,
        found=(
            'Comparing the texts that have "grandmother" with those that have "granddaughter", '
            f"{in_a_sentence(phrases)}."
        ),
        note=(
            'We take "seldom" to mean in under half of the texts. Our articles are far longer than '
            "the paper's, so a common word is in more of them."
        ),
        diagnosis=ONE_EXAMPLE,
    )

# %% [markdown]
# ### Does a global cost tell the two words apart?
#
# If it does, it widens the margin. The mean change over the four integrated models decides. We also
# look at the whole of Google's *family* section, from which the example comes.

# %%
if has_example:
    changes = changes_in("grandmother_margin", ["PCD", "CCD"])
    experiment.table("margins", changes, "The change in the margin, in hundredths of a cosine.")

# %%
if has_example:
    widening = changes.pooled("comparison")
    local_answers = runs.where(model=LOCAL_MODELS).frame["grandmother"]
    confused = (local_answers == "granddaughter").sum()
    found = (
        'In the paper\'s example, the lead of "grandmother" over "granddaughter" changes by '
        f"{widening.span()} hundredths of a cosine. Plain word2vec gives the paper's wrong "
        f"answer in {confused} of {len(local_answers)} runs."
    )

    sections = pd.DataFrame(list(runs.frame["sections"]))  # a column for each section
    if "family" in sections:
        family = sections["family"].groupby(runs.frame["model"]).mean()
        moves = [
            f"from {family[local]:.1f}% to {family[f'{local}+CCD']:.1f}% for {local}"
            for local in LOCAL_MODELS
        ]
        found = f"{found} On all the family questions, CCD takes accuracy {in_a_sentence(moves)}."

    experiment.claim(
        'Learning from whole articles helps to tell "grandmother" from "granddaughter"',
        "§4.2",
        claims.above(widening, 0),
        found=found,
        diagnosis=ONE_EXAMPLE,
    )

# %% [markdown]
# ## What to try next
#
# - Look for better `CUES`. In long articles, a word as common as *life* is found nearly everywhere.

# %%
experiment.finish()
