# %% [markdown]
# # Why does global context help with analogies?
#
# *Cluster-Driven Model for Improved Word and Text Embedding* (Zhao et al., 2016), section 4.2.
#
# The paper explains [Table 2's gain](table2_analogy_gain.ipynb) in words, with one example:
#
# - Local models go wrong mainly by **confusing words of similar meaning**. Asked "*son* is to
#   *daughter* as *grandfather* is to what?", they answer *granddaughter*.
# - Whole articles **tell such words apart**, since *aged*, *life* and *maternal* often share one
#   with *grandmother*, and seldom with *granddaughter*.
#
# It gives no numbers, so each statement is set against its natural baseline: chance, the local
# model, or the other word.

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
from collections.abc import Callable, Iterator
from itertools import product

import numpy as np
from sklearn.base import BaseEstimator, clone

from paravec import ClusterDriven, Word2Vec
from paravec.data import load_dataset, tokenize_wikipedia
from paravec.experiments import Experiment, claims, encode
from paravec.experiments.intervals import Estimate
from paravec.studies.analogies import own_questions, score_analogies

experiment = Experiment("table2_mistakes", globals())
datasets = experiment.datasets(dataset, limit=limit)
questions = own_questions(experiment, datasets, min_count, analogy_file)

# %% [markdown]
# ## The mistakes
#
# These are Table 2's models and runs. We call a wrong answer to a semantic question a *near miss*
# if it is among the ten nearest neighbours of the right one. For the paper's example, the *margin*
# is the query's cosine with *grandmother* less that with *granddaughter*, times 100.


# %%
def run(dataset: dict, size: int, model: BaseEstimator, seed: int) -> dict:
    corpus = encode(load_dataset(dataset), tokenizer=tokenize_wikipedia, min_count=min_count)
    fitted = clone(model).set_params(vector_size=size, random_state=seed).fit(corpus)
    return score_analogies(fitted, questions) | {"tokens": len(corpus.tokens)}


# %%
toolkit = {"epochs": epochs, "sample": sample}
pairwise = {"cluster": "pairwise", "global_weight": pairwise_weight}
models = {}
for name, local in {"CBOW": "cbow", "SG": "skipgram"}.items():
    models[name] = Word2Vec(architecture=local, **toolkit)
    models[f"{name}+PCD"] = ClusterDriven(local=local, **pairwise, **toolkit)
    models[f"{name}+CCD"] = ClusterDriven(local=local, global_weight=centric_weight, **toolkit)
runs = experiment.grid(run, dataset=datasets, size=[vector_size], model=models, seed=seeds)

columns = {
    "near misses (% of errors)": ("near_misses", "mean"),
    "near misses (% of questions)": ("near_miss_rate", "mean"),
    "margin": ("grandmother_margin", "mean"),
    "answer, by seed": ("grandmother", lambda words: ", ".join(words.fillna("(not covered)"))),
}
mistakes = runs.frame.groupby("model", sort=False).agg(**columns)
caption = f"Near misses, and the paper's example, at {vector_size} dimensions."
experiment.table("mistakes", mistakes, caption, words=["answer, by seed"])

# %% [markdown]
# ## The company that the two words keep

# %%
RELATIVES, CUES = ["grandmother", "granddaughter"], ["aged", "life", "maternal"]


def find_cues(dataset: dict) -> Iterator[dict]:
    corpus = encode(load_dataset(dataset), tokenizer=tokenize_wikipedia, min_count=min_count)
    has = {word: np.zeros(len(corpus), bool) for word in RELATIVES + CUES}
    for word in has.keys() & corpus.words:
        places = np.flatnonzero(corpus.tokens == corpus.words.index(word))
        has[word][np.searchsorted(corpus.offsets, places, side="right") - 1] = True
    for word in RELATIVES:
        alone = has[word] & (has["grandmother"] != has["granddaughter"])
        yield {"word": word} | {cue: has[cue][alone] for cue in CUES}


cued = experiment.grid(find_cues, dataset=datasets).frame.set_index("word")[CUES]
company = cued.map(lambda texts: 100 * texts.mean() if len(texts) else np.nan)
company.insert(0, "texts", cued["life"].map(len))
caption = "Of the texts with one of these words and not the other, the share (%) with each cue."
experiment.table("company", company, caption)

# %% [markdown]
# ## The verdicts
#
# Whether near misses are the *main* kind of error depends on how near counts as near. So the first
# claim asks only whether they are commoner than chance, and shows their share.

# %%
cell = runs.by("model")


def change(rule: Callable, score: str) -> dict[str, claims.Check]:
    """Judge what each global cost does to a score of each local model."""
    pairs = product(["CBOW", "SG"], ["PCD", "CCD"])
    return {f"{b} added to {a}": rule(cell[f"{a}+{b}"].on(score) - cell[a]) for a, b in pairs}


if runs.frame["near_misses"].notna().all():
    chance = float(f"{100 * 10 / runs.frame['words'].max():.2g}")
    shares = {name: cell[name].on("near_misses").estimate() for name in ["CBOW", "SG"]}
    checks = {name: claims.above(share, chance) for name, share in shares.items()}
    note = "Near misses as a share (%) of wrong semantic answers, against that of a random word."
    experiment.claim("Local models confuse words of similar meaning", "§4.2", checks, note=note)

    claim = "Global information makes confusions of similar words rarer"
    note = "The change in near misses for each 100 semantic questions."
    errors = mistakes["near misses (% of errors)"].map("{:.0f}% for ".format) + mistakes.index
    why = f"Wild errors can turn into near ones. Their share of errors is {', '.join(errors)}."
    experiment.claim(claim, "§4.2", change(claims.loss, "near_miss_rate"), note=note, diagnosis=why)


# %%
def excess(first: np.ndarray, second: np.ndarray) -> Estimate:
    """One share less another, in points, with Agresti and Caffo's interval for small counts."""
    padded = [100 * np.append(texts, [True, False]) for texts in (first, second)]
    middle = padded[0].mean() - padded[1].mean()
    margin = 1.96 * np.sqrt(sum(texts.var() / len(texts) for texts in padded))
    value, count = 100 * (first.mean() - second.mean()), len(first) + len(second)
    return Estimate(value, middle - margin, middle + margin, 1, count, signed=True)


if runs.frame["grandmother_margin"].notna().all() and company["texts"].all():
    checks = {f'texts with "{cue}"': claims.gain(excess(*cued[cue][RELATIVES])) for cue in CUES}
    count = company["texts"].sum()
    why = f"The paper gives one example, from far more text. Here it rests on {count} texts."
    claim = 'The paper\'s cue words go with "grandmother" more often than with "granddaughter"'
    experiment.claim(claim, "§4.2", checks, diagnosis=why)

    claim = 'Global information helps to tell "grandmother" from "granddaughter"'
    note = "The change in how much nearer the query lies to the first, in hundredths of a cosine."
    checks = change(claims.gain, "grandmother_margin")
    experiment.claim(claim, "§4.2", checks, note=note, diagnosis=why)

# %% [markdown]
# ## What to try next
#
# - Look for better `CUES`. In long articles, a word as common as *life* is found nearly everywhere.

# %%
experiment.finish()
