# %% [markdown]
# # Figure 3: from syntax to meaning, as the global weight grows
#
# *Cluster-Driven Model for Improved Word and Text Embedding* (Zhao et al., 2016), section 5.2.
#
# One weight, λ, leads from a model of local windows to a model of whole texts. The paper drew 100
# words from IMDB, checked their neighbours' parts of speech, and had five people rate how related
# those neighbours were. It reports that as λ grows, a word's neighbours become
#
# - **less bound** to its part of speech;
# - **more related** to it in meaning.
#
# The ratings were not released, so **the semantic side here is a proxy**: agreement in sentiment.
# Section 5.2 has that kind of meaning in view (*worst* and *0/10*), but it is only one kind.

# %% tags=["parameters"]
dataset = "demo_imdb"  # paper: "imdb". A name, a path or a mapping
limit = 2500  # ours: how many texts to draw; 0 takes them all
weights = [0.0, 0.6, 1.0]  # ours: the values of λ
targets = 300  # paper: 100, the words whose neighbours are judged; more narrow the intervals
ratings = ""  # your own CSV file of word, neighbour and rating, in place of the proxies
targets_to_rate = 100  # paper: how many words' neighbours go on the sheet for raters
vector_size = 100  # authors' code
epochs = 5  # authors' code: 20
min_count = 10  # authors' code: 1. Rarer words are left out of training
listed_count = 1  # ours: 20. Rarer words are left out of the lists alone, as too noisy
seeds = [0]  # ours
replay = False  # True reads finished runs from the published record, in place of training
output_dir = ""  # where tables and plots go; empty means runs/notebook/figure3_relatedness
jobs = -1  # how many runs go at once; -1 means one for each core

# %%
from collections.abc import Callable

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from paravec import ClusterDriven, WordVectors
from paravec.data import load_dataset, tokenize_reviews
from paravec.data.datasets.lexicons import load_parts_of_speech, load_valence, read_ratings
from paravec.experiments import Experiment, claims, encode
from paravec.experiments.intervals import Estimate, paired
from paravec.experiments.tables import to_csv
from paravec.storage.files import write_text
from paravec.studies.word_neighbours import draw_targets, frequent, leanings, nearest

experiment = Experiment("figure3_relatedness", globals())
datasets = experiment.datasets(dataset, limit=limit)
tags, meaning = load_parts_of_speech(), read_ratings(ratings) if ratings else load_valence()
experiment.uses(tags, meaning)
rated = set(meaning.entries) if ratings else set()

# %% [markdown]
# ## The method
#
# **Syntax.** A neighbour is relevant if it has the target's commonest tag in the lexicon of Brill's
# tagger. Over the nearest 30, average precision is the mean, at each relevant neighbour, of the
# share of relevant ones so far. MAP is its mean over the targets.
#
# **Meaning.** With $g_k$ the relatedness of the $k$-th neighbour, the discounted cumulative gain is
#
# $$\mathrm{DCG@10} = \sum_{k=1}^{10} \frac{g_k}{\log_2(k + 1)}.$$
#
# Two proxies stand in for the raters' $g$, and they have opposite faults.
#
# - A word's **valence** $v$ is people's rating of it from −4 to 4, in the VADER lexicon. Here
#   $g = \max(0,\; 1 - |v - v'| / 4)$. This is blind to *0/10*, and to all else that VADER lacks.
# - A word's **leaning** is the label of the texts that use it most, and $g = 1$ if two words lean
#   the same way. This favours global context, since words that share a text share its label.
#
# Each score draws its targets from the words that it can judge, and ranks only those. Words that
# occur fewer than `listed_count` times take part in training, but are never targets or neighbours.


# %%
def average_precision(own: str, others: np.ndarray) -> float:
    relevant = others == own
    precision = np.cumsum(relevant) / np.arange(1, len(relevant) + 1)
    return 100 * precision[relevant].mean() if relevant.any() else 0.0


def dcg(gains: np.ndarray) -> float:
    return np.sum(gains[:10] / np.log2(np.arange(2, len(gains[:10]) + 2)))


def valence_dcg(own: float, others: np.ndarray) -> float:
    return dcg(np.maximum(0, 1 - abs(others - own) / 4))


def leaning_dcg(own: str, others: np.ndarray) -> float:
    return dcg(others == own)


def rated_dcg(words: list[str]) -> float:
    target, *others = words
    return dcg([meaning.entries[target].get(other, 0.0) for other in others])


# %%
def judge(vectors: WordVectors, entries: dict, score: Callable) -> np.ndarray:
    """Each target's score, from its entry and its 30 nearest words' entries."""
    found = nearest(vectors, draw_targets(vectors, entries, targets), entries, 30)
    theirs = {word: np.array([entries[other] for other in found[word]]) for word in found}
    return np.array([score(entries[word], theirs[word]) for word in found], np.float16)


# %%
def run(dataset: dict, weight: float, seed: int) -> dict:
    data = load_dataset(dataset)
    corpus = encode(data, tokenizer=tokenize_reviews, min_count=min_count)
    settings = {"vector_size": vector_size, "epochs": epochs, "random_state": seed}
    model = ClusterDriven(local="cbow", global_weight=weight, **settings).fit(corpus)
    vectors = frequent(model.word_vectors_, corpus, listed_count)
    judges = {
        "syntax": (load_parts_of_speech().entries, average_precision),
        "valence": (load_valence().entries, valence_dcg),
        "leaning": (leanings(corpus, data.labels), leaning_dcg),
    }
    usable = [name for name in judges if len(judges[name][0].keys() & vectors.words) > 30]
    scores = {name: judge(vectors, *judges[name]) for name in usable}
    sheet = draw_targets(vectors, rated or vectors, targets if rated else targets_to_rate)
    lists = [[word, *found] for word, found in nearest(vectors, sheet, vectors, 10).items()]
    return {"lists": np.array(lists), **scores}  # each list is a target, then its neighbours


runs = experiment.grid(run, dataset=datasets, weight=sorted(weights), seed=seeds)

# %%
NAMES = {"syntax": "Syntactic MAP (%)"}
if ratings:
    NAMES |= {"people": "Semantic DCG@10"}
    if len(runs.frame["lists"].iloc[0]) < 2:
        raise ValueError("Fewer than two rated words are frequent here. Rate pairs_to_rate.csv.")
    runs.frame["people"] = runs.frame["lists"].map(lambda lists: list(map(rated_dcg, lists)))
else:
    NAMES |= {"valence": "Valence DCG@10 (a proxy)", "leaning": "Leaning DCG@10 (a proxy)"}
NAMES = {score: name for score, name in NAMES.items() if score in runs.frame}
if not NAMES:
    raise ValueError("Nothing can judge these words. Give English texts, labels or ratings.")

cell = runs.by("weight")
table = pd.DataFrame({"λ": list(cell), "seeds": len(seeds)})
figure, axes = plt.subplots(1, len(NAMES), figsize=(3.4 * len(NAMES), 3.2), squeeze=False)
for ax, (score, name) in zip(axes.flat, NAMES.items(), strict=True):
    points = pd.DataFrame([each.on(score).estimate() for each in cell.values()])
    table[name] = points["value"]
    ax.plot(table["λ"], points["value"], "o-")
    ax.fill_between(table["λ"], points["low"], points["high"], alpha=0.15, linewidth=0)
    ax.set(xlabel="λ, the weight of global information", ylabel=name)
caption = "How related the targets' neighbours are, in part of speech and in meaning."
experiment.table("figure3", table, caption, digits={"λ": "g"} | dict.fromkeys(NAMES.values(), 2))
experiment.figure("relatedness", figure, f"{caption} The bands are 95% intervals.")

# %% [markdown]
# ## The verdicts
#
# The paper prints no values for this figure, so the greatest λ is judged against the least. The
# change is paired by target and by seed, which makes its 95% interval narrower than the bands
# above, and that interval must exclude zero. A change in DCG@10 is in per cent of where it began.

# %%
low, *raised = cell


def change(score: str, weight: float) -> Estimate:
    start, end = (np.array(list(cell[w].frame[score]), float) for w in (low, weight))
    scale = 1 if score == "syntax" else 100 / (start.mean() or 1)
    return paired(scale * end, scale * start)


changes = pd.DataFrame({"λ": raised})
for score, name in NAMES.items():
    changes[name] = [str(change(score, weight)) for weight in raised]
caption = f"The change from λ = {low:g}, with its 95% interval: MAP in points, DCG@10 in per cent."
experiment.table("changes", changes, caption, digits={"λ": "g"})

# %%
high = max(cell)
span, where = f"from λ = {low:g} to {high:g}", "§5.2, Figure 3"
if raised and "syntax" in NAMES:
    check = claims.loss(change("syntax", high))
    checks = {f"part-of-speech precision of the neighbours (MAP, in points), {span}": check}
    claim = "As global information grows, neighbours are less bound to a word's part of speech"
    experiment.claim(claim, where, checks, data=[*datasets, tags], headline="neighbours")

JUDGES = {"valence": "valence", "leaning": "leaning to a label", "people": "your ratings"}
checks, diagnosis = {}, ""
for score in [score for score in JUDGES if raised and score in NAMES]:
    label = f"relatedness by {JUDGES[score]} (DCG@10, change in per cent), {span}"
    checks[label] = claims.gain(change(score, high))
if raised and "valence" in NAMES:
    peak = max(raised, key=lambda weight: change("valence", weight).value)
    diagnosis = (
        "Valence can judge only words of sentiment, so it misses the ratings, such as 0/10, that "
        "the paper gives as global neighbours. Among the weights that were tried, its most "
        f"favourable change is {change('valence', peak)}, at λ = {peak:g}."
    )
claim = "As global information grows, neighbours are more related in meaning"
note = "" if ratings else "Both scores are proxies for the paper's five raters."
about = {"data": [*datasets, meaning], "note": note, "diagnosis": diagnosis}
experiment.claim(claim, where, checks, headline="neighbours", **about)

# %% [markdown]
# ## What to try next
#
# - Put `cluster="pairwise"` in `run`, to see whether PCD makes the same trade.
# - Rate the neighbours yourself. The cell below writes `pairs_to_rate.csv`, with every run's lists
#   pooled so that a rater cannot tell which model offered which word. Fill in `rating`, with 0 for
#   unrelated and more for more related, and pass a copy's path as `ratings`. Several ratings of
#   one pair are averaged, and a blank counts as 0. On your own data the sheet is in `private/`.

# %%
lists = pd.DataFrame(np.vstack(list(runs.frame["lists"]))).rename(columns={0: "word"})
sheet = lists.melt("word", value_name="neighbour")[["word", "neighbour"]].drop_duplicates()
sheet = sheet.sort_values(["word", "neighbour"], ignore_index=True)
sheet["rating"] = [meaning.entries[w].get(other) if ratings else None for w, other in sheet.values]
folder = experiment.private if experiment.own else experiment.folder
write_text(folder / "pairs_to_rate.csv", to_csv(sheet))
experiment.say(f"Of {len(sheet):,} pooled pairs, {sheet['rating'].count():,} have a rating.")
experiment.finish()
