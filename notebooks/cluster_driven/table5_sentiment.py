# %% [markdown]
# # Table 5: sentiment analysis on four datasets
#
# *Cluster-Driven Model for Improved Word and Text Embedding* (Zhao et al., 2016), section 5.4.
#
# The average of a text's word vectors knows nothing of word order. How far can it go, if the words
# were trained on whole texts? The paper reports that its models **beat paragraph vectors** and
# **compete** with the best of their day, and that the centric one is **weaker on sentences**.

# %% tags=["parameters"]
dataset = "demo_imdb"  # paper: "imdb". A name, a path or a mapping
documents = []  # paper: ["rt2k"]. More datasets of documents, each helped by the first one's texts
sentences = ["demo_rt"]  # paper: ["rts"]. Datasets of sentences, helped likewise
sentences_alone = []  # paper: ["subj"]. Datasets of sentences, each trained on its own
limit = 800  # ours: how many texts to draw from each dataset; 0 takes them all
n_folds = 3  # paper: 10, for a dataset that comes with no split
global_weights = [0.0, 1.0]  # ours: the values of λ to choose from, and 0 for comparison
local = "cbow"  # authors' code; or "skipgram"
vector_size = 32  # authors' code: 100
epochs = 10  # authors' code: 20
pairwise_epochs = 10  # authors' code: 30, for PCD
positive = 10  # authors' code: 30 words from the same text for each word, in PCD
min_count = 1  # authors' code: 1. The datasets in sentences_alone always keep every word
more_epochs = 15  # ours: the paragraph vectors also try this many,
higher_rate = 0.1  # ours: and this learning rate in place of word2vec's usual one
narrow_window = 1  # ours: PV-DM also tries this window, in place of 5,
narrow_sample = 0.0001  # ours: together with this subsampling, in place of 0.001
rivals = []  # ours: the networks to include, such as ["DAN", "CNN"]; see table5_rivals
seeds = [0]  # ours
costly_seeds = [0]  # ours: for PCD and PV-DM, which take longest
replay = False  # True reads finished runs from the published record, in place of training
output_dir = ""  # where tables and plots go; empty means runs/notebook/table5_sentiment
jobs = -1  # how many runs go at once; -1 means one for each core

# %%
from collections.abc import Callable, Iterable, Iterator
from itertools import product

import numpy as np
import pandas as pd

from paravec import ClusterDriven, ParagraphVector
from paravec.data import load_dataset, tokenize_reviews
from paravec.evaluation import classify
from paravec.experiments import Experiment, Runs, claims, cpu_seconds, encode, plots, printed
from paravec.experiments.tables import side_by_side
from paravec.studies.table5_rivals import NGRAMS, run_rivals

experiment = Experiment("table5_sentiment", globals())
long = experiment.datasets(dataset, *documents, limit=limit)
short = experiment.datasets(*sentences, limit=limit)
alone = experiment.datasets(*sentences_alone, limit=limit)
first, corpora = list(long)[0], {}
for title, name in (long | short | alone).items():
    texts = [name] if title == first or title in alone else [name, long[first]]
    corpora[title] = {"texts": texts, "min_count": 1 if title in alone else min_count}

# %% [markdown]
# ## The paper's models
#
# CCD pulls each word towards its text's centroid, and PCD towards other words of its text. A text's
# vector is the mean of its words' (VecAvg), and CON. joins a paragraph vector (PV) to that. The
# paper does not say whose words CON. pools, so we take CCD's on documents and PCD's on sentences.
# Training sees the test texts but no label. `run` is [Figure 4](figure4_global_weight.ipynb)'s.


# %%
def run(dataset: dict, weight: float, seed: int) -> Iterator[dict]:
    data, *unlabelled = [load_dataset(name) for name in dataset["texts"]]
    corpus = encode(data, *unlabelled, tokenizer=tokenize_reviews, min_count=dataset["min_count"])
    model = ClusterDriven(
        local=local if weight < 1 else None,
        global_weight=weight,
        vector_size=vector_size,
        epochs=epochs,
        random_state=seed,
    )
    started = cpu_seconds()
    model.fit(corpus)
    cost = {"train_seconds": cpu_seconds() - started}

    average = model.transform(data.texts)
    paragraph = model.set_params(pooling="paragraph").transform(data.texts)
    pooled = {"VecAvg": average, "PV": paragraph, "Concatenation": np.hstack([average, paragraph])}
    for pooling, vectors in pooled.items():
        yield {"pooling": pooling, **classify(vectors, data, n_folds=n_folds), **cost}


# %%
def run_pairwise(dataset: dict, weight: float, seed: int) -> Iterator[dict]:
    data, *unlabelled = [load_dataset(name) for name in dataset["texts"]]
    model = ClusterDriven(cluster="pairwise", positive=positive, epochs=pairwise_epochs)
    model.set_params(local=local if weight < 1 else None, global_weight=weight)
    model.set_params(vector_size=vector_size, random_state=seed)
    model.fit(encode(data, *unlabelled, tokenizer=tokenize_reviews, min_count=dataset["min_count"]))
    for label, pooling in {"VecAvg": "average", "Concatenation": "concat"}.items():
        vectors = model.set_params(pooling=pooling).transform(data.texts)
        yield {"pooling": label, **classify(vectors, data, n_folds=n_folds)}


# %% [markdown]
# On sentences the models stand alone (λ = 1). On documents they are integrated with CBOW, by the
# weight λ that validation texts choose. PCD costs far more, so it tries only the two highest.

# %%
rows, chosen, tried = {}, {}, {}  # by method and dataset: final runs, best setting, and all trials
raised = sorted(weight for weight in global_weights if weight > 0) or global_weights
models = {"CCD": (run, global_weights, seeds), "PCD": (run_pairwise, raised[-2:], costly_seeds)}
for (method, (train, weights, repeats)), title in product(models.items(), corpora):
    task, weights = {title: corpora[title]}, weights if title in long else [1.0]
    trials = experiment.grid(train, dataset=task, weight=weights, seed=repeats[:1])
    choice = trials.where(pooling="VecAvg", weight=[w for w in weights if w in [*raised, 1.0]])
    best = choice.best("weight", by="validation_accuracy")
    rows[method, title] = experiment.grid(train, dataset=task, weight=[best], seed=repeats)
    chosen[method, title], tried[method, title] = f"λ = {best:g}", trials.frame
table = pd.concat(tried, names=["method", "title"])
table = table.pivot_table("validation_accuracy", ["method", "weight", "pooling"], "dataset")
experiment.table("variants", table, "Validation accuracy (%) by λ and pooling, on the first seed.")
for title in corpora:
    rows["CON.", title] = rows["CCD" if title in long else "PCD", title]
    for method, pooling in {"CON.": "Concatenation", "CCD": "VecAvg", "PCD": "VecAvg"}.items():
        rows[method, title] = rows[method, title].where(pooling=pooling)

# %% [markdown]
# ## The baselines
#
# A weak baseline would flatter the paper, so on each dataset the paragraph vectors choose their
# settings on validation texts too. Short texts need more epochs, or a higher rate.


# %%
def run_paragraph(dataset: dict, settings: dict, seed: int) -> dict:
    data, *unlabelled = [load_dataset(name) for name in dataset["texts"]]
    model = ParagraphVector(vector_size=vector_size, random_state=seed, **settings)
    model.fit(encode(data, *unlabelled, tokenizer=tokenize_reviews, min_count=dataset["min_count"]))
    return classify(model.document_vectors_[: len(data.texts)], data, n_folds=n_folds)


dbow = {f"{n} epochs": {"epochs": n} for n in (epochs, more_epochs)}
dbow[f"{epochs} epochs at rate {higher_rate:g}"] = {"epochs": epochs, "learning_rate": higher_rate}
narrow = {"architecture": "dm", "window": narrow_window, "sample": narrow_sample}
dm = {"usual": {"architecture": "dm", "epochs": epochs}}
dm |= {f"narrow, {label}": narrow | schedule for label, schedule in dbow.items()}
valid = {}
for method, options, repeats in [("PV-DM", dm, costly_seeds), ("PV-DBOW", dbow, seeds)]:
    trials = experiment.grid(run_paragraph, dataset=corpora, settings=options, seed=repeats[:1])
    valid[method] = trials.frame.pivot_table("validation_accuracy", "settings", "dataset")
    for title, group in trials.by("dataset").items():
        best = chosen[method, title] = group.best("settings", by="validation_accuracy")
        winner = {"dataset": {title: corpora[title]}, "settings": {best: options[best]}}
        rows[method, title] = experiment.grid(run_paragraph, **winner, seed=repeats)
table = pd.concat(valid, names=["method"])
experiment.table("paragraph_settings", table, "Validation accuracy (%), on the first seed.")

# %% [markdown]
# ## The table
#
# The paper quotes its other rows from earlier work. We measure the n-gram models and those in
# `rivals` on the same splits, as [table5_rivals](table5_rivals.ipynb) describes.

# %%
kinds = {"dataset": {first: long[first]}, "documents": {t: long[t] for t in long if t != first}}
kinds |= {"sentences": short, "sentences_alone": alone}
others, remarks = run_rivals(experiment, rivals, kinds, seeds=seeds, n_folds=n_folds, replay=replay)
cell = rows | others.by("method", "dataset")
frame = pd.concat([each.frame.assign(method=method) for (method, _), each in cell.items()])
runs = Runs(frame, ["dataset", "method", "seed"])
paper = printed("cluster_driven/table5").reindex(columns=list(corpora))
sides = []
for title, scores in frame.groupby("dataset", sort=False):
    theirs = paper[title] if experiment.judged else None
    side = side_by_side(scores, "method", "accuracy", theirs, with_gap=experiment.on_papers_data)
    sides.append(side.drop(columns="seeds").add_prefix(f"{title} "))
table = pd.concat(sides, axis=1)
table = table.rename(columns=lambda name: name.replace(" measured", "")).join(remarks, how="outer")
table = table.loc[paper.index.union(rivals, sort=False).intersection(table.index, sort=False)]
table = table.dropna(axis=1, how="all").rename_axis("method").replace("", None)
experiment.table("table5", table, "Accuracy (%): the mean over seeds, ± its standard deviation.")
caption = "The settings that validation texts chose. On sentences, λ is fixed."
experiment.table("chosen", pd.Series(chosen).unstack(sort=False).rename_axis("method"), caption)
if experiment.judged:
    quoted = paper.drop(frame["method"], errors="ignore").rename_axis("method")
    caption = "Only quoted. SA-LSTM needs days of CPU time, and recursive networks need parses."
    experiment.table("table5_quoted", quoted, caption)
else:
    experiment.scores("scores", runs, "method", "Accuracy and macro F1 (%).", columns="dataset")
plot = plots.dots(runs, "dataset", "method", paper if experiment.judged else None)
experiment.figure("accuracy", plot, "Each method's accuracy, with its 95% interval.")

# %% [markdown]
# ## The verdicts
#
# A printed accuracy must be within a point of ours, or inside our 95% interval. A gain needs its
# interval to exclude zero. [table5_checks](table5_checks.ipynb) looks into the gaps.

# %%
shown = paper.stack().dropna()
fit = [key for key in cell if not any(cell[key].frame.get("still_rising", []))]


def lead(rule: Callable, a: str, rest: list[str], titles: Iterable[str], **margin: float) -> dict:
    """Judge one method less each of the rest, beside the printed difference."""
    gap = {(b, t): paper.at[a, t] - paper.at[b, t] for b, t in product(rest, titles)}
    change = {(b, t): cell[a, t] - cell[b, t] for b, t in gap if (b, t) in fit}
    return {f"{a} − {b}, {t}": rule(x, gap[b, t], **margin) for (b, t), x in change.items()}


def gaps(*methods: str) -> str:
    """Name these methods' cells that are more than a point from their printed values."""
    apart = {key: cell[key].estimate().value - shown[key] for key in cell if key in shown}
    far = [f"{m} on {t} {x:+.1f}" for (m, t), x in apart.items() if m in methods and abs(x) > 1]
    return f"Our scores differ from the printed ones here: {'; '.join(far)}. " if far else ""


# %%
see = "The authors' scripts fit the classifier for RT-2k and RT-s to IMDB, where the paper and we "
see += "cross-validate. table5_checks measures what that changes."
wide, slim = valid["PV-DM"][first][["usual", f"narrow, {epochs} epochs"]]
window = "The paper credits these rows to Mesnil et al., whose script sets up PV-DBOW alone, so "
window += f"PV-DM's settings are unknown. They matter: on {first}, our narrow window moves its "
window += f"validation accuracy from {wide:.1f} to {slim:.1f}. table5_checks tries gensim too."
lower = experiment.grid(run, dataset={t: corpora[t] for t in long}, weight=raised[-2:], seed=seeds)
at = lower.where(pooling="VecAvg").by("dataset", "weight").items()
other = "; ".join(f"{each.estimate().value:.1f} on {title} at λ = {w:g}" for (title, w), each in at)
other = f"One seed's validation texts chose λ, and CCD scores {other}. "
diagnoses = {("PCD", "CCD", "CON."): gaps("PCD", "CCD", "CON.") + other + see}
diagnoses |= {("PV-DM", "PV-DBOW"): window, tuple(NGRAMS): gaps(*NGRAMS) + see}
for methods, why in diagnoses.items():
    keys = [key for key in product(methods, corpora) if key in shown]
    checks = {", ".join(key): claims.matches(cell[key].estimate(), shown[key]) for key in keys}
    claim = f"{', '.join(methods[:-1])} and {methods[-1]} reach the printed accuracies"
    experiment.claim(claim, "Table 5", checks, diagnosis=why)

checks = lead(claims.gain, "CON.", ["PV-DBOW", "PV-DM"], corpora)
why = "Our paragraph vectors are tuned on each dataset. " + gaps("CON.", "PV-DBOW") + see
experiment.claim("CON. beats both kinds of paragraph vector", "Table 5", checks, diagnosis=why)

best, checks = ["NBSVM-bi", "NBSVM-tri", *(name for name in rivals if name in paper.index)], {}
for title, behind in (paper.max() - paper.loc["CON."]).fillna(1).clip(lower=1).round(1).items():
    checks |= lead(claims.no_worse, "CON.", best, [title], margin=behind)
checks = dict(sorted(checks.items(), key=lambda item: item[1].estimate.value))  # hardest first
note = "The margin is a point, or as far as CON. trails the best printed row. That on IMDB is "
note += "SA-LSTM, which we did not run. "
note += "Our DAN, CNN and Ensemble have handicaps: see table5_rivals."
claim, why = "The text vectors compete with the best models of their day", gaps("CON.", *best) + see
experiment.claim(claim, "Abstract, §5.4", checks, note=note, headline="competes", diagnosis=why)

checks = lead(claims.no_effect, "CCD", ["PCD"], long)
claim = "PCD and CCD perform almost the same on documents"
experiment.claim(claim, "§2.2.2, §5.3", checks, data=long, diagnosis=gaps("CCD", "PCD") + see)

checks, why = lead(claims.loss, "CCD", ["PCD"], short | alone), gaps("CCD", "PCD")
for title, name in short.items():
    axes = {"dataset": {f"{title} alone": {"texts": [name], "min_count": 1}}, "weight": [1.0]}
    ccd, pcd = (experiment.grid(train, **axes, seed=seeds) for train in (run, run_pairwise))
    change = ccd.where(pooling="VecAvg") - pcd.where(pooling="VecAvg")
    why += f"The added texts are documents; without them, CCD − PCD on {title} is {change}. "
experiment.claim("CCD is weaker than PCD on sentences", "§2.2.2", checks, diagnosis=why + see)

# %% [markdown]
# ## What to try next
#
# - Lower `positive` or `pairwise_epochs`. How much of PCD's cost does its accuracy need?

# %%
experiment.finish()
