# %% [markdown]
# # Which settings give the paper's numbers?
#
# *Effects of Positivization on the Paragraph Vector Model* (Gerek et al., 2019), section IV.
#
# The paper reports that erasing negative entries (Post) **costs** two points of accuracy on
# newsgroup posts, and **gains** nearly two on six million Yelp reviews. The authors tie that gain
# to the corpus's size, and say that it needs confirming. They used gensim, but give no dimension,
# epochs or classifier, and their baselines are far below a well-trained model's.
#
# A *specification* is one way to fill in those blanks. This notebook runs the plausible ones, and
# asks: which of them give the printed baselines, and what does Post do there?

# %% tags=["parameters"]
dataset = "demo_imdb"  # paper: "20news", where Post loses. A name, a path or a mapping
limit = 1200  # ours: how many texts to draw; 0 takes them all
reviews = ""  # paper: "yelp_full", where Post gains; "" leaves it out
reviews_limit = 0  # ours
other_limits = []  # ours: the first model is also trained on this many reviews
# ours: each model's architecture, dimension and epochs. gensim's defaults were PV-DM, 100 and 5
models = [["PV-DBOW", 32, 20], ["PV-DM", 32, 10]]
classifier_seeds = 5  # ours: how often a random classifier is fitted again to the same vectors
seeds = [0]  # ours
replay = False  # True reads finished runs from the published record, in place of training
output_dir = ""  # where tables and plots go; empty means runs/notebook/specification_curve
jobs = -1  # how many runs go at once; -1 means one for each core

# %%
import warnings
from collections.abc import Iterator
from itertools import product

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

from paravec import ParagraphVector
from paravec.data import load_dataset
from paravec.evaluation.classification import classify, make_splits
from paravec.experiments import Experiment, Runs, claims, encode, printed
from paravec.experiments.intervals import Estimate
from paravec.studies.specification_plot import JOINER, plot_curve

# %% [markdown]
# ## The specifications
#
# The other settings are the defaults of 2018: gensim's window of 5, rate of 0.025, minimum count
# of 5 and subsampling of 0.001, and scikit-learn's classifiers, untuned. Standardising does not
# matter to a forest or to naive Bayes. The tokeniser and the split are not varied.

# %%
experiment = Experiment("specification_curve", globals())
losing = experiment.datasets(dataset, limit=limit)
gaining = experiment.datasets(reviews, limit=reviews_limit)
warnings.filterwarnings("ignore", ".* texts are empty")  # they stay zero, with or without Post

PAPERS = "PV-DBOW"  # the paper's architecture, with or without words
KINDS = {
    "PV-DBOW": {},
    "PV-DBOW with words": {"train_words": True},
    "PV-DM": {"architecture": "dm"},
}
if unknown := {kind for kind, _, _ in models} - set(KINDS):
    raise ValueError(f"{unknown.pop()!r} is no architecture. Choose from {', '.join(KINDS)}.")
trainers = {
    f"{kind}, {size} dimensions, {n} epochs": ParagraphVector(
        vector_size=size, epochs=n, learning_rate=0.025, **KINDS[kind]
    )
    for kind, size, n in models
}


# %%
def classifiers(seed: int) -> dict:
    plain = {
        "logistic regression": LogisticRegression(max_iter=1000),
        "linear SVM": LinearSVC(random_state=seed),
        "nearest neighbours": KNeighborsClassifier(),
        "five passes of SGD": SGDClassifier(max_iter=5, tol=None, random_state=seed),
    }
    scaled = {f"{k}, standardised": make_pipeline(StandardScaler(), c) for k, c in plain.items()}
    forest = RandomForestClassifier(n_estimators=10, random_state=seed)
    return plain | scaled | {"forest of 10 trees": forest, "naive Bayes": GaussianNB()}


# %% [markdown]
# Picking among many specifications by their test scores would find whatever we looked for. So the
# held-out texts are split in two: one half picks, and the other is reported. Training sees both,
# without their labels. A dataset with no split of its own holds out a third.


# %%
def run(dataset: dict, model: ParagraphVector, fits: list, seed: int) -> Iterator[dict]:
    data = load_dataset(dataset)
    train, held = make_splits(data, n_folds=3)[0]
    labels = np.unique(data.labels, return_inverse=True)[1]
    trained = clone(model).set_params(random_state=seed).fit(encode(data)).document_vectors_
    versions = {"as trained": trained, "Post": np.maximum(trained, 0)}
    for (name, draw), (version, vectors) in product(fits, versions.items()):
        fitted = FrozenEstimator(classifiers(draw)[name].fit(vectors[train], labels[train]))
        validation = classify(vectors, labels, [(train, held[::2])], classifier=fitted)
        test = classify(vectors, labels, [(train, held[1::2])], classifier=fitted)
        kept = {key: test[key] for key in ("accuracy", "macro_f1", "majority", "correct")}
        facts = {"classifier": name, "vectors": version, "draw": draw, "texts": len(labels)}
        yield facts | kept | {"validation": validation["accuracy"]}


def all_fits(seed: int) -> dict:
    """Every classifier, seeded as the model is, so that the intervals count both seeds."""
    return {"all": [(name, seed) for name in classifiers(seed)]}


grid = experiment.grid(run, dataset=losing | gaining, model=trainers, seed=seeds, fits=all_fits)
named = grid.frame.assign(specification=grid.frame["model"] + JOINER + grid.frame["classifier"])
runs = Runs(named, ["dataset", "specification", "vectors", "seed"]).by("dataset")


# %%
def effect(pair: Runs) -> Estimate:
    return pair.where(vectors="Post") - pair.where(vectors="as trained")


def curve(part: Runs, target: float) -> pd.DataFrame:
    """A row for each specification, from Post's greatest loss to its greatest gain."""
    scores = part.frame.groupby(["vectors", "specification"])
    means = scores[["accuracy", "macro_f1", "majority", "validation"]].mean()
    table = means.loc["as trained"].rename(columns={"accuracy": "baseline", "macro_f1": "macro F1"})
    table["validation change"] = means.loc["Post", "validation"] - table["validation"]
    found = {name: effect(pair) for name, pair in part.by("specification").items()}
    ends = {name: {"change": e.value, "from": e.low, "to": e.high} for name, e in found.items()}
    distance = (table["validation"] - target).abs()
    least = distance.groupby(table.index.str.split(",").str[0]).transform("min")
    table["near"] = (distance <= least.clip(lower=1)) & experiment.judged
    return table.join(pd.DataFrame(ends).T).sort_values("change", kind="stable")


paper = dict.fromkeys(losing, printed("positivization/table2")["accuracy"])
paper |= dict.fromkeys(gaining, printed("positivization/table1")["accuracy"])
gap = {title: column["Post"] - column["Baseline"] for title, column in paper.items()}
curves = {title: curve(part, paper[title]["Baseline"]) for title, part in runs.items()}
caption = "Accuracy (%), and the change from Post with its 95% interval. Near means within a point "
caption += "of the printed baseline on validation texts, or closest to it for its architecture."
experiment.table("specifications", pd.concat(curves, names=["dataset"]), caption)

# %%
choices = [*trainers, *classifiers(0)]
for number, (title, table) in enumerate(curves.items(), 1):
    shown = paper[title] if experiment.judged else None
    experiment.figure(f"curve{number}", *plot_curve(table, choices, title, shown, PAPERS))

# %% [markdown]
# ## How much is luck?
#
# The paper prints one run for each cell. Here the first model's vectors stay fixed and only the
# classifier's seed changes. Two runs need not share a seed, so every pair of seeds is compared.

# %%
first = dict([next(iter(trainers.items()))])
random = [name for name in classifiers(0) if "SGD" in name or "forest" in name]
fits = {"random": list(product(random, range(classifier_seeds)))}
refits = experiment.grid(run, dataset=losing | gaining, model=first, seed=seeds[:1], fits=fits)
luck = {}
for key, pair in refits.by("dataset", "classifier").items():
    after, before = (pair.where(vectors=v).frame["accuracy"] for v in ("Post", "as trained"))
    gaps = np.subtract.outer(after.to_numpy(), before.to_numpy())
    luck[key] = {"s.d. of the baseline": before.std(), "mean change": gaps.mean()}
    luck[key] |= {"least change": gaps.min(), "greatest change": gaps.max()}
luck = pd.DataFrame(luck).T.rename_axis(["dataset", "classifier"])
experiment.table("luck", luck, f"Points of accuracy, over {classifier_seeds} classifier seeds.")


# %% [markdown]
# ## The verdicts
#
# The paper's model is PV-DBOW, so PV-DM, which was gensim's default, decides nothing. The others
# that are near the printed baseline are our best guess at the authors' own. They are judged
# together and one by one, beside the most accurate. Without a printed baseline, all count. A gain
# is also sought where validation texts show the greatest, however low the baseline is there.


# %%
def effects(title: str, picks: dict[str, str]) -> dict[str, Estimate]:
    """Post's effect near the printed baseline, and where each column in `picks` is highest."""
    table, cell = stated[title], runs[title].by("specification")
    near = list(table.index[table["near"]])
    together = runs[title].where(specification=near or list(table.index)).mean("specification")
    label = f"mean of settings near the printed baseline ({len(near)})" if near else "mean of all"
    best = pd.Series(picks).groupby(table[list(picks)].idxmax(), sort=False).agg(" and ".join)
    told = {n: f"{n} ({why}, baseline {table.at[n, 'baseline']:.1f})" for n, why in best.items()}
    pooled = {label: effect(together)} if len(near) != 1 else {}
    return pooled | {told.get(name, name): effect(cell[name]) for name in [*near, *told]}


def tally(table: pd.DataFrame) -> str:
    losses, gains = (table["to"] < 0).sum(), (table["from"] > 0).sum()
    return f"Of {len(table)} {PAPERS} settings, {losses} show a loss and {gains} a gain."


# %%
ACCURATE = {"validation": "the most accurate"}
stated = {t: rows for t, table in curves.items() if len(rows := table.filter(like=PAPERS, axis=0))}
for title, table in curves.items():
    cell = runs[title].where(vectors="as trained").by("specification")
    levels = {name: cell[name].estimate() for name in table.index[table["near"]]}
    question = f"Which settings come near the printed baseline of {paper[title]['Baseline']:.2f}?"
    both = [name for name in levels if all(t.loc[name, "near"] for t in curves.values())]
    both = " / ".join(f"{name} (Post: {table.loc[name, 'change']:+.1f})" for name in both) or "none"
    note = f"Of {len(table)} that were tried. Near on every dataset: {both}."
    experiment.finding(question, levels, data=title, note=note)
for title in [title for title in losing if title in stated]:
    checks = {label: claims.loss(e, gap[title]) for label, e in effects(title, ACCURATE).items()}
    low, high = stated[title]["change"].agg(["min", "max"])
    note = f"{tally(stated[title])} The change runs from {low:+.1f} to {high:+.1f}."
    name = luck.loc[title, "s.d. of the baseline"].idxmax()
    low, high = luck.loc[(title, name), ["least change", "greatest change"]]
    why = f"The least steady classifier is {name}: on fixed vectors, its seed alone moves the "
    why += f"change from {low:+.1f} to {high:+.1f}. The paper does not say which it used."
    about = {"data": title, "note": note, "diagnosis": why, "headline": "post_newsgroups"}
    claim = f"Erasing negative entries costs about two points of accuracy on {title}"
    experiment.claim(claim, "Table II, §V", checks, are_settings=True, **about)

# %%
for title in [title for title in gaining if title in stated]:
    sized = {f"{title}, limit {n}": gaining[title] | {"limit": n} for n in other_limits} | gaining
    growth = experiment.grid(run, dataset=sized, model=first, seed=seeds, fits=all_fits)
    parts = sorted(growth.by("dataset").values(), key=lambda part: part.frame["texts"].max())
    trend = {part.frame["texts"].max(): effect(part.mean("classifier")) for part in parts}
    note = "; ".join(f"{change} on {size:,} texts" for size, change in trend.items())
    note = f"With {next(iter(first))}, the mean change over the classifiers is {note}."
    lucky = luck.loc[title, "greatest change"]
    why = f"{tally(stated[title])} The paper prints single runs, and by the luck of its seed one "
    why += f"classifier ({lucky.idxmax()}) shows up to {lucky.max():+.1f} here. A gain that needs "
    why += "six million reviews cannot be ruled out. table1_yelp tries gensim too."
    found = effects(title, ACCURATE | {"validation change": "the most favourable on validation"})
    checks = {label: claims.gain(change, gap[title]) for label, change in found.items()}
    about = {"data": title, "note": note, "diagnosis": why, "headline": "post_yelp"}
    texts = runs[title].frame["texts"].max()
    claim = f"Erasing negative entries raises accuracy on {texts:,} texts of {title}"
    experiment.claim(claim, "Abstract, Table I, §V", checks, are_settings=True, **about)

# %% [markdown]
# ## What to try next
#
# - Add a classifier of your own to `classifiers`. Does one that can bend its boundary mind Post?
# - Add a model of 1,000 dimensions. Post erases half of the entries; has it more to spare?

# %%
experiment.finish()
