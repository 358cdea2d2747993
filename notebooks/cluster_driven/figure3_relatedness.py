# %% [markdown]
# # Figure 3: from syntax to meaning, as the global weight grows
#
# *Cluster-Driven Model for Improved Word and Text Embedding* (Zhao et al., 2016), section 5.2.
#
# One weight, λ, leads from a *local* model, which learns a word from the few around it, to a
# *global* one, which learns it from whole texts. The paper drew 100 words from IMDB, checked their
# nearest neighbours' parts of speech, and had five people rate how related those neighbours were.
# It reports that as λ grows, a word's neighbours become
#
# - **less bound** to its part of speech;
# - **more related** to it in meaning.
#
# The ratings were not released, so **for meaning we measure a stand-in, or proxy**: whether words
# agree in sentiment. Section 5.2 has that kind of meaning in view (*worst* and *0/10*), but it is
# only one kind.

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
listed_count = 1  # ours: 20 at full size. Rarer words are trained, but too noisy to list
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
from paravec.experiments import Experiment, Runs, claims, encode
from paravec.experiments.table_formats import to_csv
from paravec.storage.files import write_text
from paravec.studies.word_neighbours import draw_targets, frequent, is_english, leanings, nearest

experiment = Experiment("figure3_relatedness", globals())
datasets = experiment.datasets(dataset, limit=limit)

tags = load_parts_of_speech()
meaning = read_ratings(ratings) if ratings else load_valence()
experiment.uses(tags, meaning)

# %% [markdown]
# ## The method
#
# The model is eq. 7. Its local part is word2vec's CBOW, which predicts a word from its neighbours
# in the sentence, and has the weight 1 − λ. Its global part is the centric cluster-driven model
# (CCD), which pulls all the words of a text towards one vector, and has the weight λ. After
# training we draw *targets* at random, and score each one's nearest words by cosine.
#
# **Syntax.** A neighbour is relevant if it has the target's part of speech, which we take to be
# its commonest tag in the lexicon of Brill's tagger. Go down the nearest 30, and at each relevant
# one note what share of those so far are relevant. The mean of these shares is the *average
# precision*, and its mean over the targets is the *mean average precision*, MAP.


# %%
def average_precision(target_tag: str, neighbour_tags: np.ndarray) -> float:
    is_relevant = neighbour_tags == target_tag
    if not is_relevant.any():
        return 0.0
    ranks = np.arange(1, len(is_relevant) + 1)
    share_so_far = np.cumsum(is_relevant) / ranks
    return 100 * share_so_far[is_relevant].mean()


example = average_precision("noun", np.array(["noun", "verb", "verb", "noun"]))
print(f"A noun whose 1st and 4th neighbours are nouns scores the mean of 1/1 and 2/4: {example}%.")

# %% [markdown]
# **Meaning.** With $g_k$ the relatedness of the $k$-th neighbour, the *discounted cumulative gain*
# adds up the first ten, and counts the nearer ones for more:
#
# $$\mathrm{DCG@10} = \sum_{k=1}^{10} \frac{g_k}{\log_2(k + 1)}.$$
#
# Two proxies stand in for the raters' $g$, and they have opposite faults.
#
# - A word's **valence** is people's rating of it, from −4 (very negative) to 4, in the VADER
#   lexicon. Two words with valences $v$ and $v'$ have $g = \max(0,\; 1 - |v - v'| / 4)$. This is
#   blind to *0/10*, and to all else that VADER lacks.
# - A word's **leaning** is the label of the texts that use it most, and $g = 1$ if two words lean
#   the same way. This favours global context, since words that share a text share its label.


# %%
def dcg(relatedness: np.ndarray) -> float:
    first_ten = relatedness[:10]
    ranks = np.arange(1, len(first_ten) + 1)
    return np.sum(first_ten / np.log2(ranks + 1))


def valence_dcg(target_valence: float, neighbour_valences: np.ndarray) -> float:
    distances = abs(neighbour_valences - target_valence)
    return dcg(np.maximum(0, 1 - distances / 4))


def leaning_dcg(target_leaning: str, neighbour_leanings: np.ndarray) -> float:
    return dcg(neighbour_leanings == target_leaning)


print(f"Ten neighbours with g = 1 score {dcg(np.ones(10)):.2f}, the most that a proxy can give.")

# %% [markdown]
# So there are three *judges*: syntax, valence and leaning. Each has `entries`, a dictionary from a
# word to its tag, valence or leaning, and takes both targets and neighbours from the words in it.
# Words that occur fewer than `listed_count` times take part in training, but are never targets or
# neighbours. `run` also keeps some lists of neighbours, for people to rate.


# %%
def score_targets(vectors: WordVectors, entries: dict, score: Callable) -> np.ndarray:
    """Each target's score, from its entry and its 30 nearest words' entries."""
    chosen = draw_targets(vectors, among=entries, size=targets)
    scores = []
    for target, neighbours in nearest(vectors, chosen, among=entries, topn=30).items():
        neighbour_entries = np.array([entries[word] for word in neighbours])
        scores.append(score(entries[target], neighbour_entries))
    return np.array(scores, dtype=np.float16)


rated_words = set(meaning.entries) if ratings else set()


def lists_to_rate(vectors: WordVectors) -> np.ndarray:
    """Each row is a target, and then its ten nearest words."""
    if rated_words:
        chosen = draw_targets(vectors, among=rated_words, size=targets)
    else:
        chosen = draw_targets(vectors, among=vectors, size=targets_to_rate)
    neighbours = nearest(vectors, chosen, among=vectors, topn=10)
    return np.array([[target, *neighbours[target]] for target in chosen])


# %%
def run(dataset: dict, weight: float, seed: int) -> dict:
    data = load_dataset(dataset)
    corpus = encode(data, tokenizer=tokenize_reviews, min_count=min_count)
    model = ClusterDriven(
        local="cbow",
        global_weight=weight,
        vector_size=vector_size,
        epochs=epochs,
        random_state=seed,
    )
    model.fit(corpus)
    vectors = frequent(model.word_vectors_, corpus, listed_count)

    judges = [
        ("syntax", load_parts_of_speech().entries, average_precision),
        ("valence", load_valence().entries, valence_dcg),
        ("leaning", leanings(corpus, data.labels), leaning_dcg),
    ]
    result = {"lists": lists_to_rate(vectors)}
    for name, entries, score in judges:
        known = [word for word in vectors if word in entries]
        if len(known) > 30:  # not so in another language, or without labels
            result[name] = score_targets(vectors, entries, score)
    return result


runs = experiment.grid(run, dataset=datasets, weight=sorted(weights), seed=seeds)

# %% [markdown]
# If you gave your own `ratings`, they take the place of both proxies. A pair with no rating counts
# as unrelated.


# %%
def rated_dcgs(lists: np.ndarray) -> list[float]:
    if len(lists) < 2:
        raise ValueError("Fewer than two rated words are frequent here. Rate pairs_to_rate.csv.")
    scores = []
    for target, *neighbours in lists:
        relatedness = [meaning.entries[target].get(word, 0.0) for word in neighbours]
        scores.append(dcg(np.array(relatedness)))
    return scores


titles = {"syntax": "Syntactic MAP (%)"}
if ratings:
    runs.frame["ratings"] = runs.frame["lists"].map(rated_dcgs)
    titles["ratings"] = "Semantic DCG@10"
else:
    titles["valence"] = "Valence DCG@10 (a proxy)"
    titles["leaning"] = "Leaning DCG@10 (a proxy)"

judges = [judge for judge in titles if judge in runs.frame]
if not is_english(experiment, datasets, tags):
    judges = [judge for judge in judges if judge in ("leaning", "ratings")]
if not judges:
    raise ValueError("Nothing can judge these words. Give English texts, labels or ratings.")

# %% [markdown]
# ## Figure 3

# %%
curves = {}  # for each judge, its mean score at each λ, and the ends of the 95% interval
for judge in judges:
    curves[judge] = runs.on(judge).estimates("weight").frame

figure = plt.figure(figsize=(3.4 * len(judges), 3.2))
for number, judge in enumerate(judges, start=1):
    curve = curves[judge]
    ax = figure.add_subplot(1, len(judges), number)
    ax.plot(curve["weight"], curve["value"], "o-")
    ax.fill_between(curve["weight"], curve["low"], curve["high"], alpha=0.15, linewidth=0)
    ax.set(xlabel="λ, the weight of global information", ylabel=titles[judge])

experiment.figure(
    "relatedness",
    figure,
    "How related a word's neighbours are to it, in part of speech and in meaning. The bands are "
    "95% intervals.",
    reproduces="Figure 3 of Zhao et al. (2016)",
    data=datasets,
)

# %%
values = pd.DataFrame()
for judge in judges:
    values[titles[judge]] = curves[judge].set_index("weight")["value"]
values.index.name = "λ"
experiment.table("figure3", values, "The points of Figure 3, as means over the seeds.", digits=2)

# %% [markdown]
# ## The answers
#
# The paper prints no values for this figure. We compare each λ with the smallest, and the change at
# the largest decides. Both sides have the same targets and seeds, so a change's interval can be
# narrower than the bands above. DCG@10 has no natural unit, so we first turn it into a percentage
# of its value at the smallest λ.

# %%
least = min(weights)
greatest = max(weights)
raised = sorted(set(weights) - {least})

rows = []
for judge in judges:
    start = values.loc[least, titles[judge]]
    for result in runs.frame.to_dict("records"):
        by_target = np.array(result[judge], dtype=float)
        if judge != "syntax" and start > 0:
            by_target = 100 * by_target / start
        rows.append([judge, result["weight"], result["seed"], by_target])
frame = pd.DataFrame(rows, columns=["judge", "λ", "seed", "by_target"])
scores = Runs(frame, labels=["judge", "λ", "seed"], score="by_target")

if raised:
    changes = scores.difference("λ", raised, minus=least, per="judge")
    experiment.table(
        "changes",
        changes.table(columns="judge"),
        "Each change with its 95% interval: syntax in points of MAP, and meaning in per cent.",
    )

# %% [markdown]
# ### Do local neighbours share a word's part of speech?

# %%
whole_change = scores.difference("λ", greatest, minus=least, per="judge")

if raised and "syntax" in judges:
    syntax = values[titles["syntax"]]
    experiment.claim(
        "Local context, more than global, gives a word neighbours of its own part of speech",
        "§5.2, Figure 3",
        claims.loss(whole_change.where(judge="syntax")),
        found=(
            f"Agreement in part of speech, scored out of 100, goes from {syntax[least]:.0f} to "
            f"{syntax[greatest]:.0f} as the weight of global context goes from {least:g} to "
            f"{greatest:g}."
        ),
        data=[*datasets, tags],
        headline=True,
        minor=True,
        question="Does local context capture more grammar?",
        brief=(
            f"A word's neighbours match its part of speech with a score of {syntax[least]:.0f} out "
            f"of 100, against {syntax[greatest]:.0f} with global context."
        ),
    )

# %% [markdown]
# ### Are global neighbours more related in meaning?
#
# Only people's ratings can answer this. The proxies are shown, but whichever way they point, they
# are not what the paper measured.

# %%
DESCRIBED = {
    "valence": "when judged by a lexicon of sentiment",
    "leaning": "when judged by the labels of the texts that use each word",
    "ratings": "when judged by your ratings",
}
in_meaning = whole_change.where(judge=list(DESCRIBED))
phrases = []
for change in in_meaning:
    movement = change.estimate.said("rises", "falls")  # as in "rises 6.2"
    judge = change.labels["judge"]
    phrases.append(f"{movement}% {DESCRIBED[judge]}")

experiment.claim(
    "Global context gives a word neighbours that are more related in meaning",
    "§5.2, Figure 3",
    claims.gain(in_meaning),
    found=(
        f"As the weight of global context goes from {least:g} to {greatest:g}, relatedness "
        f"{', and '.join(phrases)}."
    ),
    undecided="" if ratings else "The paper had people rate it, and we have no such ratings.",
    data=[*datasets, meaning] if ratings or "valence" in judges else datasets,
    headline=True,
    minor=True,
    question="Does global context capture more meaning?",
    brief="We lack the paper's human ratings.",
)

# %% [markdown]
# ## What to try next
#
# - Put `cluster="pairwise"` in `run`, which pulls a text's words towards each other. Does that
#   model make the same trade?
# - Rate the neighbours yourself. The cell below writes `pairs_to_rate.csv`, with every run's lists
#   pooled so that a rater cannot tell which model offered which word. Fill in `rating`, with 0 for
#   unrelated and more for more related, and pass a copy's path as `ratings`. Several ratings of
#   one pair are averaged, and a blank counts as 0. On your own data the sheet is in `private/`.

# %%
pairs = set()
for lists in runs.frame["lists"]:
    for target, *neighbours in lists.tolist():
        for neighbour in neighbours:
            pairs.add((target, neighbour))

rows = []
for target, neighbour in sorted(pairs):
    rating = meaning.entries[target].get(neighbour) if ratings else None
    rows.append([target, neighbour, rating])
sheet = pd.DataFrame(rows, columns=["word", "neighbour", "rating"])

folder = experiment.private if experiment.own else experiment.folder
write_text(folder / "pairs_to_rate.csv", to_csv(sheet))
experiment.say(f"Of {len(sheet):,} pooled pairs, {sheet['rating'].count():,} have a rating.")

# %%
experiment.finish()
