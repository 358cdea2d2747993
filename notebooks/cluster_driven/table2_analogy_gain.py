# %% [markdown]
# # Table 2: what global context adds to word analogies
#
# *Cluster-Driven Model for Improved Word and Text Embedding* (Zhao et al., 2016), section 4.2.
#
# word2vec learns a word from the few words around it. The paper adds a second cost, which draws
# together all the words of one article. It reports that this
#
# - answers more **semantic** analogies (*Athens* is to *Greece* as *Oslo* is to *Norway*);
# - costs no **syntactic** ones (*walk* is to *walked* as *swim* is to *swam*).
#
# The paper trained on a billion tokens. Less text can confirm a gain's direction, never its size.
# The demo's film reviews cannot do even that. They cover almost none of the geography that makes up
# most of the semantic questions, only the family words, on which whole texts do not help.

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
other_steps = [8.0]  # ours: factors for PCD's step, tried with CBOW at the smallest dimension
other_pairwise_weights = []  # ours: more values of PCD's λ, likewise
other_positives = []  # ours: more values of |POS|, likewise
other_samples = []  # ours: more thresholds, likewise, for PCD and CCD
piece_lengths = [100]  # ours: lengths in tokens to which the texts are also cut, to test PCD
seeds = [0]  # ours
skipgram_seeds = []  # ours: skip-gram is slow, so it may have fewer; empty means `seeds`
analogy_file = ""  # your own questions, in the format of Google's; empty means Google's
replay = False  # True reads finished runs from the published record, in place of training
output_dir = ""  # where tables and plots go; empty means runs/notebook/table2_analogy_gain
jobs = -1  # how many runs go at once; -1 means one for each core

# %%
from dataclasses import replace
from itertools import product

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone

from paravec import ClusterDriven, Word2Vec
from paravec.data import load_dataset, tokenize_wikipedia
from paravec.experiments import Experiment, claims, encode, printed
from paravec.experiments.intervals import Estimate
from paravec.studies.analogies import covered_kinds, own_questions, score_analogies

experiment = Experiment("table2_analogy_gain", globals())
datasets = experiment.datasets(dataset, limit=limit)
questions = own_questions(experiment, datasets, min_count, analogy_file)

# %% [markdown]
# ## The method
#
# The integrated model adds the cost $L$ of a local model, CBOW or skip-gram (SG), to a global cost
# $G$ on the same word vectors (eq. 7):
#
# $$(1 - \lambda) \, L + \lambda \, G$$
#
# The pairwise cost (PCD) pulls each word towards others drawn from its text, and the centric cost
# (CCD) towards a centroid that is learned for that text. Both push away words drawn at random.
#
# "$a$ is to $b$ as $c$ is to what?" is answered by the other word whose vector is nearest to
# $e_b - e_a + e_c$. (Section 4.1 writes $e_a - e_b + e_c$; we take it to mean this standard form.)
# A question with an unknown word is left out, and the share that remains is the *coverage*.


# %%
def run(dataset: dict, size: int, model: BaseEstimator, seed: int) -> dict:
    corpus = encode(load_dataset(dataset), tokenizer=tokenize_wikipedia, min_count=min_count)
    fitted = clone(model).set_params(vector_size=size, random_state=seed).fit(corpus)
    return score_analogies(fitted, questions) | {"tokens": len(corpus.tokens)}


# %%
toolkit = {"epochs": epochs, "sample": sample}
pairwise = {"cluster": "pairwise", "global_weight": pairwise_weight, "positive": positive}
models = {}
for name, local in {"CBOW": "cbow", "SG": "skipgram"}.items():
    models[name] = Word2Vec(architecture=local, **toolkit)
    models[f"{name}+PCD"] = ClusterDriven(local=local, **pairwise, **toolkit)
    models[f"{name}+CCD"] = ClusterDriven(local=local, global_weight=centric_weight, **toolkit)


def seeds_of(model: str) -> list[int]:
    return (skipgram_seeds or seeds) if model.startswith("SG") else seeds


runs = experiment.grid(run, dataset=datasets, size=vector_sizes, model=models, seed=seeds_of)

# %% [markdown]
# Each integrated model is compared with its local one, seed by seed and question by question.
# Questions that share a right answer tend to fail together, so the intervals count answers.

# %%
cell = {f"{model} {size}": group for (model, size), group in runs.by("model", "size").items()}
baseline = {}
for size, name, term in product(sorted(vector_sizes)[::-1], ["CBOW", "SG"], ["PCD", "CCD"]):
    baseline[f"{name}+{term} {size}"] = f"{name} {size}"
kinds, paper = covered_kinds(runs), printed("cluster_driven/table2").reindex(list(cell))


def gain(name: str, kind: str) -> Estimate:
    return cell[name].on(kind) - cell[baseline[name]]


# %%
table = pd.DataFrame({"seeds": {name: len(group) for name, group in cell.items()}})
for kind in kinds:
    if experiment.judged and kind in paper:
        gains = paper[kind][list(baseline)].dropna().map("{:+.1f}".format)
        table[f"{kind}, printed"] = paper[kind].to_dict() | gains.to_dict()
    means = {name: f"{group.frame[kind].mean():.1f}" for name, group in cell.items()}
    table[f"{kind}, measured"] = means | {name: str(gain(name, kind)) for name in baseline}
coverage = runs.frame["coverage"].min()
caption = "Each local model's accuracy (%), and the points that PCD or CCD adds, with their 95% "
caption += f"interval. The number is the dimension. Coverage is {coverage:.0f}%."
experiment.table("table2", table.rename_axis("model"), caption)

sections = {name: pd.DataFrame(list(cell[name].frame["sections"])).mean() for name in cell}
sections = pd.DataFrame(sections).filter(regex=f" {max(vector_sizes)}$").rename_axis("section")
experiment.table("sections", sections, "Accuracy (%) by section. Syntactic ones start with gram.")

# %%
shape = {"figsize": (9, 1.6 + 0.35 * len(baseline)), "sharex": True, "sharey": True}
figure, [axes] = plt.subplots(1, len(kinds), squeeze=False, **shape)
for ax, kind in zip(axes, kinds, strict=True):
    for name in baseline:
        change = gain(name, kind)
        ax.errorbar(change.value, name, xerr=change.high - change.value, fmt="o", color="C0")
        if experiment.judged and kind in paper:
            ax.plot(paper.loc[name, kind], name, "D", color="black", fillstyle="none")
    ax.axvline(0, color="grey", linewidth=1)
    ax.set(title=kind, xlabel="gain (points)", ylim=(len(baseline) - 0.5, -0.5))
caption = "What the global cost adds, with 95% intervals." + experiment.judged * " ◇ is printed."
experiment.figure("gains", figure, caption)

# %% [markdown]
# ## What does PCD's gain depend on?
#
# PCD takes small steps: its λ is a sixth of CCD's, and the slope of its squared measure is at most
# half that of CCD's logistic one. (The authors' code halves it again.) Each row changes one
# setting. The rows are scored on the test questions, so they explain a verdict and never give one.

# %%
changes = {f"λ = {weight:g}": {"global_weight": weight} for weight in other_pairwise_weights}
changes |= {f"{count} positives": {"positive": count} for count in other_positives}
for factor in other_steps:  # this λ and rate leave CBOW's own step, (1 − λ) × rate, as it was
    scale = 1 - pairwise_weight + factor * pairwise_weight
    step = {"global_weight": factor * pairwise_weight / scale, "learning_rate": 0.05 * scale}
    changes[f"step × {factor:g}"] = step
varied = {"CBOW": models["CBOW"], "PCD, the paper's settings": models["CBOW+PCD"]}
for label, change in changes.items():
    varied[f"PCD, {label}"] = clone(models["CBOW+PCD"]).set_params(**change)
against = {label: "CBOW" for label in varied if label != "CBOW"}
for threshold, name in product(other_samples, ["CBOW", "CBOW+PCD", "CBOW+CCD"]):
    label = f"{name.removeprefix('CBOW+')}, subsampling {threshold:g}"
    varied[label] = clone(models[name]).set_params(sample=threshold)
    against |= {label: f"CBOW, subsampling {threshold:g}"} if "+" in name else {}

# %%
smallest = min(vector_sizes)
more = experiment.grid(run, dataset=datasets, size=[smallest], model=varied, seed=seeds)
tried = more.by("model")
settings = pd.DataFrame(index=pd.Index(against, name="added to CBOW"))
for kind in kinds:
    settings[kind] = {new: str(tried[new].on(kind) - tried[old]) for new, old in against.items()}
experiment.table("settings", settings, f"Gains in points, at {smallest} dimensions.")

# %% [markdown]
# ## Are our texts too long for PCD?
#
# PCD pairs words from anywhere in a text, and the longer the text, the less two of its words have
# in common. The paper's corpus has 990 million words in over two million articles, by its makers'
# count: under 500 words each. Our Wikipedia sample holds the oldest articles, which are far longer.
# So the models are trained again on the same tokens, with each text cut into pieces.


# %%
def run_on_pieces(dataset: dict, size: int, length: int, model: BaseEstimator, seed: int) -> dict:
    corpus = encode(load_dataset(dataset), tokenizer=tokenize_wikipedia, min_count=min_count)
    starts = [np.arange(*corpus.offsets[i : i + 2], length) for i in range(len(corpus))]
    pieces = replace(corpus, offsets=np.concatenate([*starts, corpus.offsets[-1:]]))
    fitted = clone(model).set_params(vector_size=size, random_state=seed).fit(pieces)
    return score_analogies(fitted, questions) | {"mean_length": len(corpus.tokens) / len(corpus)}


# %%
on_pieces = ""
if piece_lengths:
    chosen = {name: model for name, model in models.items() if "CCD" not in name}
    axes = {"size": [smallest], "length": piece_lengths, "model": chosen, "seed": seeds_of}
    cut = experiment.grid(run_on_pieces, dataset=datasets, **axes)
    rows, by = {}, cut.by("model", "length")
    for name, n in product(["CBOW", "SG"], piece_lengths):
        changed = {kind: str(by[f"{name}+PCD", n].on(kind) - by[name, n]) for kind in kinds}
        rows[f"{name}+PCD, whole texts"] = {
            k: str(gain(f"{name}+PCD {smallest}", k)) for k in kinds
        }
        rows[f"{name}+PCD, pieces of {n}"] = changed
    length = f"A whole text has {cut.frame['mean_length'].iloc[0]:,.0f} tokens on average"
    pieces = pd.DataFrame(rows).T.rename_axis("model")
    experiment.table(
        "pieces", pieces, f"PCD's gains in points, at {smallest} dimensions. {length}."
    )
    evidence = "; ".join(f"{change} for {label}" for label, change in pieces[kinds[0]].items())
    on_pieces = f" {length}, and the paper's under 500. The {kinds[0]} gains are {evidence}."

# %% [markdown]
# ## The verdicts
#
# A gain needs its 95% interval to exclude zero, and "no worse" needs it to lie above −1.

# %%
spelt = {name: "{} at {} dimensions".format(*name.split()) for name in cell}
note = "The notebook analogies_by_corpus_size shows the trend with the amount of text."
changed = {
    new: tried[new].on(kinds[0]) - tried[old] for new, old in against.items() if "PCD" in new
}
best = max(changed, key=lambda label: changed[label].value)
why = "Unit tests check our PCD against paravec.reference. Of the settings tried with "
why += f"CBOW, the best gains {changed[best]} ({best}).{on_pieces}"
headline = {"note": note, "headline": "analogy_gain"}
for term, diagnosis in {"CCD": "", "PCD": why}.items() if "semantic" in kinds else ():
    names = [name for name in baseline if term in name]
    checks = {spelt[n]: claims.gain(gain(n, "semantic"), paper["semantic"][n]) for n in names}
    claim = f"Adding {term} to a local model answers more semantic analogies"
    experiment.claim(claim, "Table 2", checks, diagnosis=diagnosis, **headline)
if "syntactic" in kinds:
    shown = paper["syntactic"]
    checks = {spelt[n]: claims.no_worse(gain(n, "syntactic"), shown[n]) for n in baseline}
    claim = "Global information costs no syntactic accuracy"
    experiment.claim(claim, "Table 2", checks, **headline)
checks = {spelt[name]: claims.gain(gain(name, "total")) for name in baseline}
claim = "Global information raises total analogy accuracy"
experiment.claim(claim, "§4.2, Conclusion", checks, note=note, diagnosis=why)

# %% [markdown]
# ## What to try next
#
# - Raise `epochs`. If the gains shrink, part of what the global cost brings is faster learning.
# - Most semantic questions ask about cities. Put questions of your own in `analogy_file`.
# - [table2_mistakes](table2_mistakes.ipynb) tests the paper's explanation of the gain.

# %%
experiment.finish()
