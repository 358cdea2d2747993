# %% [markdown]
# # Table 3: word embedding models compared on analogies
#
# *Cluster-Driven Model for Improved Word and Text Embedding* (Zhao et al., 2016), section 4.3.
#
# The paper sets CBOW with the centric cluster-driven cost (CCD) beside the best models of its day.
# Two of them, PDC and HDC, also learn from whole documents. It reports that
#
# - CBOW+CCD answers **the most analogies** at every dimension;
# - its lead over PDC and HDC comes from **the weight λ**, which those two lack;
# - different kinds of question favour **different weights**.
#
# The paper quotes its rivals' scores from other papers. Here they all train on the same text.
# That is less than the paper's billion tokens, so it can confirm an order, never a printed value.
# The demo's film reviews cannot do even that, since they cover few of the questions.

# %% tags=["parameters"]
dataset = "demo_imdb"  # paper: Wikipedia as of April 2010. A name, a path or a mapping
limit = 1500  # ours: how many texts to take; 0 takes them all
vector_sizes = [50]  # paper: 50, 100 and 300
centric_weight = 0.6  # paper: λ for CCD
other_weights = [0.9]  # ours: more values of λ, tried at the smallest dimension
epochs = 5  # paper: the word2vec toolkit's, as are the window, the negatives and the rates
min_count = 5  # paper: the toolkit's
sample = 0.001  # paper: the toolkit's subsampling, 0.001 by default and 0.0001 in its analogy demo
rivals = {}  # ours: GloVe, C&W and GCANLM, each with its budget in epochs, as in table3_rivals
rival_sizes = [50]  # ours: the dimensions at which they are trained
seeds = [0]  # ours
costly_seeds = []  # ours: for skip-gram, HDC and over 100 dimensions; empty means `seeds`
analogy_file = ""  # your own questions, in the format of Google's; empty means Google's
replay = False  # True reads finished runs from the published record, in place of training
output_dir = ""  # where tables and plots go; empty means runs/notebook/table3_analogy_models
jobs = -1  # how many runs go at once; -1 means one for each core

# %%
from itertools import permutations, product
from math import nan

import seaborn as sns
from sklearn.base import BaseEstimator, clone

from paravec import ClusterDriven, Word2Vec
from paravec.data import load_dataset, tokenize_wikipedia
from paravec.experiments import Experiment, claims, encode, plots, printed
from paravec.rivals.pdc_hdc import HDC, PDC
from paravec.studies.analogies import (
    analogy_table,
    covered_kinds,
    own_questions,
    question_halves,
    rivals_by_size,
    score_analogies,
)

experiment = Experiment("table3_analogy_models", globals())
datasets = experiment.datasets(dataset, limit=limit)
questions = own_questions(experiment, datasets, min_count, analogy_file)

# %% [markdown]
# ## The models
#
# These six differ in what predicts what, and in how their two costs are weighted.
#
# | Model | Local cost | Global cost | Weights |
# |---|---|---|---|
# | CBOW | the window's mean predicts the word | none | |
# | SG (skip-gram) | each word predicts its neighbours | none | |
# | PDC | as CBOW | the document predicts the word's *output* vector, the embedding | 1 and 1 |
# | HDC | as SG | the document predicts the word's vector | 1 and 1 |
# | CBOW+CCD | as CBOW | the text's centroid attracts the word's *input* vector | 1 − λ and λ |
# | SG+CCD | as SG | the same | 1 − λ and λ |
#
# PDC and HDC are from Sun, Guo, Lan, Xu and Cheng (ACL 2015). Models built on CBOW start at a
# learning rate of 0.05, and those on skip-gram at 0.025. As in its authors' code, PDC divides a
# window's gradient between its words; word2vec's rule would weaken it.
# [table2_analogy_gain](table2_analogy_gain.ipynb) explains the scoring, and has the same `run`.
# So has [table3_rivals](table3_rivals.ipynb), which describes GloVe, C&W and GCANLM.


# %%
def run(dataset: dict, size: int, model: BaseEstimator, seed: int) -> dict:
    corpus = encode(load_dataset(dataset), tokenizer=tokenize_wikipedia, min_count=min_count)
    fitted = clone(model).set_params(vector_size=size, random_state=seed).fit(corpus)
    return score_analogies(fitted, questions) | {"tokens": len(corpus.tokens)}


# %%
toolkit = {"epochs": epochs, "sample": sample}
models = {
    "CBOW+CCD": ClusterDriven(local="cbow", global_weight=centric_weight, **toolkit),
    "PDC": PDC(divide_gradient=True, **toolkit),
    "HDC": HDC(**toolkit),
    "CBOW": Word2Vec(architecture="cbow", **toolkit),
    "SG": Word2Vec(architecture="skipgram", **toolkit),
    "SG+CCD": ClusterDriven(local="skipgram", global_weight=centric_weight, **toolkit),
}
quoted = rivals_by_size(experiment, rivals, rival_sizes, replay)


def models_at(size: int) -> dict:
    """The paper leaves out skip-gram at 300 dimensions."""
    kept = {name: model for name, model in models.items() if size <= 100 or "SG" not in name}
    return kept | quoted.get(size, {})


def seeds_of(size: int, model: str) -> list[int]:
    is_costly = size > 100 or model in ("SG", "HDC", "SG+CCD")
    return costly_seeds if is_costly and costly_seeds else seeds


runs = experiment.grid(run, dataset=datasets, size=vector_sizes, model=models_at, seed=seeds_of)

# %%
kinds, paper = covered_kinds(runs), printed("cluster_driven/table3")
frame = runs.frame.assign(row=runs.frame["model"] + " " + runs.frame["size"].astype(str))
table = analogy_table(experiment, frame, paper[kinds])
caption = "Analogy accuracy (%), ± s.d. over seeds. The number after a model is its dimension."
unfinished = frame["row"][frame.filter(["under_trained"]).any(axis=1)].unique().tolist()
caption += f" Under-trained: {', '.join(unfinished)}." if unfinished else ""
experiment.table("table3", table, caption)
if experiment.judged:
    caption = "The rest of Table 3, as printed. None of these was measured here."
    rest = paper.drop(table.index, errors="ignore")
    experiment.table("quoted", rest, caption, digits={"tokens (billions)": "g"})

# %%
scores = frame.melt(["model", "size"], kinds, "questions", "accuracy (%)")
axes = {"x": "accuracy (%)", "y": "model", "hue": "size", "col": "questions", "errorbar": "sd"}
marks = {"markers": plots.markers(frame["size"].nunique()), "linestyle": "none", "palette": "dark"}
plot = sns.catplot(scores, kind="point", height=3.2, aspect=0.9, **axes, **marks)
plot.set_titles("{col_name}").legend.set_title("dimensions")
experiment.figure("accuracy", plot, "Accuracy, ± s.d. over seeds.")

# %% [markdown]
# ## Is it the weight?
#
# Without λ, the two costs would have equal weights. That can mean a half each, which is λ = 0.5,
# or full weight for both, as in PDC and HDC. Since the weights scale the learning rate, the second
# is λ = 0.5 at twice the rate. These runs replace nothing above, which keeps the paper's λ.

# %%
smallest, FULL = min(vector_sizes), "both at full weight"
weights = {f"λ = {w:g}": w for w in sorted({0.0, 0.5, centric_weight, *other_weights})}
varied = {k: clone(models["CBOW+CCD"]).set_params(global_weight=w) for k, w in weights.items()}
varied |= {"λ = 0": models["CBOW"], FULL: clone(varied["λ = 0.5"]).set_params(learning_rate=0.1)}
tried = experiment.grid(run, dataset=datasets, size=[smallest], model=varied, seed=seeds)
means = tried.frame.groupby("model", sort=False)[kinds].mean().rename_axis("weights")
experiment.table("weights", means, f"Accuracy (%) of CBOW+CCD at {smallest} dimensions.")

curve = tried.where(model=weights)
scores = curve.frame.assign(λ=curve.frame["model"].map(weights))
scores = scores.melt("λ", kinds, "questions", "accuracy (%)")
lines = {"x": "λ", "y": "accuracy (%)", "hue": "questions", "style": "questions", "errorbar": "sd"}
plot = sns.relplot(scores, kind="line", markers=True, height=3.2, aspect=1.5, **lines)
experiment.figure("weights", plot, f"CBOW+CCD at {smallest} dimensions, ± s.d. over seeds.")

# %% [markdown]
# ## The verdicts
#
# A lead needs its 95% interval, paired by seed and by question, to lie above zero.

# %%
cell, weighted = runs.on("total").by("model", "size"), tried.on("total").by("model")
totals = paper["total"].to_dict()


def leads(leader: str, others: list[str]) -> dict[str, claims.Check]:
    """Judge one model's total less each other's, beside the printed difference."""
    checks = {}
    for size, other in product(vector_sizes, others):
        if (other, size) in cell:
            shown = totals.get(f"{leader} {size}", nan) - totals.get(f"{other} {size}", nan)
            lead = cell[leader, size] - cell[other, size]
            if f"{other} {size}" not in unfinished or lead.high < 0:  # beating those proves nothing
                checks[f"{leader} − {other} at {size} dimensions"] = claims.gain(lead, shown)
    return checks


doubled = weighted[FULL] - weighted["λ = 0.5"]
slower = f"λ also lowers the learning rate: at λ = 0.5, twice the rate gains {doubled}."
size = min(vector_sizes, key=lambda n: (cell["CBOW+CCD", n] - cell["PDC", n]).value)
theirs = totals.get(f"PDC {size}", nan) - totals.get(f"CBOW {size}", nan)
why = f"The paper quotes PDC from another paper, and prints it {theirs:+.1f} from plain CBOW at "
why += f"{size} dimensions. On the same text it is {cell['PDC', size] - cell['CBOW', size]}. "
why += "PDC has its authors' gradient here, which we adopted after seeing it trail with "
why += "word2vec's. "
why += f"We have {frame['tokens'].max() / 1e6:.0f}M tokens, where the paper had 1,000M."
note = "The notebook analogies_by_corpus_size shows the trend with the amount of text."
headline = {"note": note, "headline": "analogy_lead"}

# %%
claim = "CBOW+CCD answers more analogies than PDC and HDC, which also use whole documents"
experiment.claim(claim, "Table 3", leads("CBOW+CCD", ["PDC", "HDC"]), diagnosis=why, **headline)
claim = "CBOW+CCD answers more analogies than CBOW and skip-gram"
experiment.claim(claim, "Table 3", leads("CBOW+CCD", ["CBOW", "SG"]), **headline)
trained = {name: checks for name in rivals if (checks := leads("CBOW+CCD", [name]))}
checks = {label: check for each in trained.values() for label, check in each.items()}
claim = f"CBOW+CCD answers more analogies than {' and '.join(trained)}, on the same text"
headline["note"] = f"Left out as under-trained: {', '.join(unfinished) or 'none'}."
experiment.claim(claim, "Table 3", checks, diagnosis=slower, **headline)
claim = "CBOW is a strong baseline, ahead of skip-gram"
why = "Skip-gram makes several updates for each token, which counts for more on little text."
experiment.claim(claim, "§4.3, Table 3", leads("CBOW", ["SG"]), note=note, diagnosis=why)

chosen = f"λ = {centric_weight:g}"
check = {f"{chosen} against {FULL}": claims.gain(weighted[chosen] - weighted[FULL])}
claim = "Choosing λ answers more analogies than giving both costs full weight, as PDC and HDC do"
note = f"At {smallest} dimensions. Over λ = 0.5 it gains {weighted[chosen] - weighted['λ = 0.5']}."
experiment.claim(claim, "§4.3", check, note=note, diagnosis=slower)

# %% [markdown]
# For the last claim, each kind of question picks its best λ on one half of the questions. On the
# other half, it must then do better at its own λ than at the other kind's.

# %%
halves = question_halves(curve)
if {"semantic", "syntactic"} <= set(covered_kinds(halves)):
    best = {k: halves.best("model", by=f"validation_{k}") for k in ("semantic", "syntactic")}
    checks = {}
    for kind, other in permutations(best):
        lead = halves.where(model=best[kind]).on(kind) - halves.where(model=best[other])
        checks[f"{kind} questions, {best[kind]} against {best[other]}"] = claims.gain(lead)
    experiment.claim("Different kinds of analogy favour different λ", "§4.3", checks)

# %% [markdown]
# ## What to try next
#
# - Section 4.3 says that dimension matters more than corpus size. Halve each in turn, and compare.
# - SG+CCD and HDC have the same two costs, with different weights. Try `centric_weight = 0.5`.

# %%
experiment.finish()
