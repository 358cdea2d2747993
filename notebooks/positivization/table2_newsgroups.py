# %% [markdown]
# # Table II: what positivization costs a classifier
#
# *Effects of Positivization on the Paragraph Vector Model* (Gerek et al., 2019), section IV.
#
# A paragraph vector is a list of numbers that is learned for a text, and about half of them are
# negative. What is lost without those? The paper removes them in two ways, and classifies
# newsgroup posts from what is left. It reports that
#
# - **erasing** the negative entries after training costs about two points of accuracy, and
# - **penalising** them during training costs nothing, whichever matrices are penalised.
#
# It states no dimension, epochs, split, classifier or strength. This notebook asks what happens to
# a well-trained model, and [specification_curve](specification_curve.ipynb) tries many others.

# %% tags=["parameters"]
dataset = "demo_imdb"  # paper: "20news". A name, a path or a mapping
limit = 400  # ours: how many texts to draw; 0 takes them all
# paper: L1 or L2, then a 1 for each of words, contexts and documents that is penalised
schemes = ["L1 001", "L1 100", "L1 110", "L1 111", "L2 001", "L2 100", "L2 110", "L2 111"]
removed = 50.0  # ours: how much (%) of the negative entries' total size a penalty must remove
first_strength = {"L1": 0.01, "L2": 0.1}  # ours: where the search for each strength starts
vector_size = 32  # gensim: 100
window = 1  # gensim: 5
sample = None  # ours: smaller values skip more of the frequent words; None suits it to the data
learning_rate = 0.05  # ours
epochs = 10  # ours
other_epochs = [5]  # ours: other numbers of epochs to try
other_rates = []  # ours: other learning rates to try
tune = False  # ours: True chooses among all those epochs and rates, on validation texts
seeds = [0]  # ours
replay = False  # True reads finished runs from the published record, in place of training
output_dir = ""  # where tables and plots go; empty means runs/notebook/table2_newsgroups
jobs = -1  # how many runs go at once; -1 means one for each core

# %%
import warnings
from collections.abc import Iterator

from paravec import ParagraphVector, Positivize
from paravec.data import load_dataset
from paravec.evaluation.classification import classify, make_splits
from paravec.evaluation.sign_profiles import sign_profile, sign_profiles
from paravec.experiments import Experiment, Runs, claims, encode, plots
from paravec.studies import penalty_schemes as rules
from paravec.studies import scheme_changes as views

experiment = Experiment("table2_newsgroups", globals())
datasets = experiment.datasets(dataset, limit=limit)
title = list(datasets)[0]
data = datasets[title]
settings = experiment.settings(data, {"20news": {"sample": 3e-5}}, sample=sample)  # by validation
warnings.filterwarnings("ignore", ".* texts are empty")  # they are counted once, below

# %% [markdown]
# ## The method
#
# The model is PV-DBOW, which learns a vector for each document (a row of $D$) by using it to
# predict the document's words. With word training on, each word's vector (a row of $W$) predicts
# its neighbours in the same way. Both predict through one matrix of context vectors, $C$. Call the
# cost of this $J$. The *baseline* is that model, left as it is.
#
# **Post** trains as usual, and then keeps $\max(d_{ij}, 0)$. **A penalty** changes the cost to
#
# $$J^* = J + \lambda \, \bigl(\delta_w R(W) + \delta_c R(C) + \delta_d R(D)\bigr), \qquad
#   R_1(E) = \sum_{e_{ij} < 0} |e_{ij}|, \quad R_2(E) = \sum_{e_{ij} < 0} e_{ij}^2$$
#
# The strength $\lambda$ says how much the penalty counts. L1 sums the sizes of the negative
# entries, and L2 their squares. Each $\delta$ is 0 or 1, so the *scheme* "L1 110" is $R_1$ on $W$
# and $C$. The penalty's gradient joins each step, on the rows that the step touches, so a frequent
# word is penalised more than a rare one.
#
# `run` trains one model under one scheme, and yields a row of scores. A model with no penalty
# yields a second row, for Post. `sign_profile` measures a matrix's negative entries and zeros.
#
# As in the paper, training sees the test texts but no label. Logistic regression then classifies
# the vectors, with each dimension scaled to mean 0 and variance 1. The newsgroup posts have their
# headers removed, and the later ones are the test texts.


# %%
def run(dataset: dict, model: ParagraphVector, scheme: str, strength: float, seed: int) -> Iterator:
    data = load_dataset(dataset)
    splits, corpus = make_splits(data, n_folds=5), encode(data)
    # In a large corpus, the first split alone tests enough texts.
    splits = splits[:1] if len(corpus) > 50_000 else splits
    model = rules.with_scheme(model, scheme, seed, strength).fit(corpus)

    versions = {"as trained": model.document_vectors_}
    if model.penalty is None:
        versions["Post"] = Positivize().fit_transform(model.document_vectors_)
    # Offsets mark where each text starts, so two equal ones mean a text with no known word.
    empty = int((corpus.offsets[1:] == corpus.offsets[:-1]).sum())
    facts = sign_profiles(model) | {"epochs": model.epochs, "texts": len(corpus), "empty": empty}

    for version, vectors in versions.items():
        scores = classify(vectors, data, splits)
        del scores["predictions"]  # large, and not needed here
        signs = {f"documents_{key}": share for key, share in sign_profile(vectors).items()}
        yield {"vectors": version} | scores | facts | signs  # one row: | merges dicts


# %% [markdown]
# ## How long to train
#
# A *schedule* is a number of epochs (passes over the texts) with a learning rate. With `tune`, the
# baseline gets the shortest schedule that comes within a point of the best accuracy on validation
# texts, which are held out of the classifier's training texts. The penalties then use it too.

# %%
base = ParagraphVector(train_words=True, vector_size=vector_size, window=window, **settings)
schedules = rules.schedules(base, [epochs, *other_epochs], [learning_rate, *other_rates])
candidates = schedules if tune else rules.schedules(base, [epochs], [learning_rate])
experiment.train_equally_long("scheme", "strength")  # a penalty gets the epochs of its baseline

tuned = experiment.tune(
    run,
    over={"model": candidates},
    where={"vectors": "as trained"},  # Post's rows play no part in the choice
    within=1.0,  # take the first schedule within a point of the best
    dataset=datasets,
    scheme="Baseline",
    strength=0.0,
    seed=seeds[:1],
)

winner = tuned.frame.iloc[0]
schedule = winner["model"]
n_texts = winner["texts"]
model = {schedule: schedules[schedule]}  # a grid takes each model under a name
experiment.say(
    f"The model trains for {schedule}. "
    f"Of {n_texts:,} texts, {winner['empty']} have no known word, so their vectors stay zero."
)

# %% [markdown]
# ## How hard to penalise
#
# The paper gives no strength. A penalty too weak to do anything would match the table and show
# nothing, while the paper itself says that a strong L1 hurts. So each scheme gets the weakest power
# of ten that removes `removed` per cent of the *negative mass*, the summed size of the negative
# entries. This rule looks at no accuracy.


# %%
def train(strengths: dict[str, list[float]], seeds: list[int]) -> Runs:
    """Run the baseline, Post, and the penalties in `strengths`, such as {"L1 001": [0.1, 1]}."""
    strengths = {"Baseline": [0.0]} | strengths
    runs = experiment.grid(
        run,
        dataset=datasets,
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
    return train(strengths, seeds[:1])


search = rules.search_strengths(try_out, schemes, first_strength, removed)
chosen = {scheme: [strength] for scheme, strength in search["chosen"].items()}
search["chosen"].to_frame("λ")

# %% [markdown]
# ## Table II

# %%
runs = train(chosen, seeds)
paper = experiment.printed("positivization/table2")

experiment.paper_table(
    "table2",
    runs.table("scheme"),
    paper,
    reproduces="Table II of Gerek et al. (2019)",
    caption=(
        "Accuracy (%), the mean over seeds. Post erases the negative entries. A penalty's digits "
        "say whether it acts on words, contexts and documents."
    ),
    why=(
        "The paper states no settings, and ours are tuned, so every row is far above the printed "
        "one. Compare each row with its own baseline. In specification_curve, five epochs and a "
        "weaker classifier, such as nearest neighbours, give the printed baseline."
    ),
    data=title,
    digits=2,
)

# %%
gaps = runs.difference("scheme", ["Post", *schemes], minus="Baseline", printed=paper["accuracy"])
plot = plots.differences(gaps, label="change in accuracy (points)")
experiment.figure("changes", plot, "What each scheme does to accuracy, with its 95% interval.")

# %% [markdown]
# ## The answers
#
# Both models of a comparison label the same test texts, and are compared text by text. So a text
# that is hard for both does not widen the interval. A *point* is one percentage point.
#
# ### Does erasing cost accuracy?
#
# This is one model, and the paper does not say which it had. So its claim is judged in
# [specification_curve](specification_curve.ipynb), where fifty plausible settings decide together.

# %%
erasing = gaps.where(comparison="Post − Baseline")
baseline = runs.where(scheme="Baseline").estimate()

experiment.finding(
    f"What does erasing negative entries do to a well-trained model's accuracy on {title}?",
    erasing,
    found=(
        f"Erasing {erasing.only.said()} points of accuracy, from a baseline of {baseline.rounded}%."
    ),
)

# %% [markdown]
# ### Do the penalties leave accuracy unchanged?
#
# The model scores a word against a context by the dot product $w \cdot c$, and a document by $d
# \cdot c$. Pairs that do not occur together need negative scores. A product can be negative as long
# as one of its two sides is free to be, so it should matter which vectors are penalised.
#
# The claim has one part for each choice of them. A part is judged by the mean change of its L1 and
# L2 schemes, and "unchanged" means within a point.
#
# The answer is about our strengths, and the authors' may have been weaker. So L1 111 and L2 111,
# which leave no matrix free to hold negative entries, also run at a tenth of theirs.

# %%
weaker = {}
for scheme, strength in search["chosen"].items():
    if scheme.endswith("111"):
        weaker[scheme] = [strength / 10]
weaker_runs = train(weaker, seeds)

# %%
changes = views.from_baseline(runs, printed=paper["accuracy"])
penalties = views.by_matrices(changes)

experiment.claim(
    f"Penalties set to remove at least {removed:g}% of the negative mass leave accuracy on {title} "
    "unchanged",
    "Table II, §IV",
    claims.no_effect(penalties),
    found=(
        f"A penalty changes accuracy, in points, by {views.on_each(penalties)}. "
        f"{views.at_a_tenth(weaker_runs)}"
    ),
    data=title,
    note=(
        f"The paper gives no strength. Ours is the weakest power of ten that removes {removed:g}% "
        "of the negative entries' total size. Weaker penalties cost less: see penalty_strength."
    ),
    diagnosis=(
        "The loss is largest when both sides of a dot product are penalised, and on Yelp it fades "
        "as the corpus grows. We have not isolated its cause."
    ),
    headline=True,
    question=f"Do penalties leave accuracy unchanged on {title}?",
    brief=f"We chose their strength. Accuracy changes by {views.extremes(penalties)}.",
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
caption = "The change in accuracy from the baseline, in points."
experiment.table("all_changes", views.from_baseline(all_runs), caption)

# %% [markdown]
# ## What each scheme leaves of the negative entries
#
# Two columns say how much is left negative, both in per cent.
#
# - **Mass left** is the negative mass of the penalised matrices, as a share of the baseline's. It
#   also falls if a matrix merely shrinks.
# - **Still negative** is not fooled by shrinking. It is a matrix's negative mass as a share of the
#   summed size of all its entries. We give the highest among the penalised matrices.
#
# *Macro F1* is a score that gives every class the same weight. The row *majority class* is what
# always guessing the commonest label would score.

# %%
caption = "Accuracy ± its standard deviation over seeds, macro F1, and what is left negative (%)."
experiment.table("scores", views.accuracy_table(all_runs), caption, digits={"λ": "g"})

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
# ## How the settings were chosen
#
# Only the validation accuracy chooses a schedule. The test scores beside it show whether the cost
# of erasing depends on that choice.

# %%
tried = experiment.grid(
    run, dataset=datasets, model=schedules, scheme="Baseline", strength=0.0, seed=seeds[:1]
)
table = tried.table("model", "vectors")

baselines = tried.where(vectors="as trained")
table["validation"] = baselines.on("validation_accuracy").table("model")
experiment.table("epochs", table, f"Accuracy (%) on one seed. The other tables use {schedule}.")

# %%
caption = "Negative mass left (% of the baseline's) at each strength tried, and the one chosen."
experiment.table("strengths", search, caption, digits={"chosen": "g"})

# %% [markdown]
# ## What to try next
#
# - Raise `removed` to 90. Which schemes keep their accuracy? Which merely shrink their vectors?
# - [penalty_strength](penalty_strength.ipynb) follows each penalty from too weak to too strong.

# %%
experiment.finish()
