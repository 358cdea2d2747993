# %% [markdown]
# # Table I: positivization on Yelp reviews
#
# *Effects of Positivization on the Paragraph Vector Model* (Gerek et al., 2019), section IV.
#
# This table holds the paper's surprise. A review's stars are predicted from its paragraph vector, a
# list of numbers that is learned for the review. The paper reports that
#
# - **erasing** the vector's negative entries (Post) *raises* accuracy by nearly two points, and
# - **penalising** them during training changes nothing.
#
# Post lowered accuracy on a much smaller corpus, so the authors guess that it helps on large ones.
# They had six million reviews, which Yelp does not let anyone pass on. A smaller set can test a
# direction at its own size, so this notebook also follows each effect as the corpus grows.

# %% tags=["parameters"]
dataset = "demo_imdb"  # paper: "yelp_full". A name, a path or a mapping
limit = 400  # ours: how many texts to draw; 0 takes them all
# paper: L1 or L2, then a 1 for each of words, contexts and documents that is penalised
schemes = ["L1 001", "L1 100", "L1 110", "L1 111", "L2 001", "L2 100", "L2 110", "L2 111"]
removed = 50.0  # ours: how much (%) of the negative entries' total size a penalty must remove
first_strength = {"L1": 0.01, "L2": 0.1}  # ours: where the search for each strength starts
search_size = 0  # ours: how many texts the strengths are chosen on; 0 takes them all
sizes = [200]  # ours: smaller corpora on which the table is repeated
with_gensim = False  # ours: True repeats Post with gensim's trainer, on `search_size` texts
vector_size = 32  # gensim: 100
window = 1  # gensim: 5
sample = None  # ours: smaller values skip more of the frequent words; None suits it to the data
learning_rate = 0.05  # ours
epochs = 10  # ours
other_epochs = []  # ours: other numbers of epochs to try
other_rates = []  # ours: other learning rates to try
tune = False  # ours: True chooses among all those epochs and rates, on validation texts
seeds = [0]  # ours
penalty_seeds = 3  # ours: the penalties use only this many of those seeds
replay = False  # True reads finished runs from the published record, in place of training
output_dir = ""  # where tables and plots go; empty means runs/notebook/table1_yelp
jobs = -1  # how many runs go at once; -1 means one for each core

# %%
import warnings
from collections.abc import Iterator

from paravec import ParagraphVector, Positivize
from paravec.data import load_dataset
from paravec.evaluation.classification import classify, make_splits
from paravec.evaluation.sign_profiles import sign_profile, sign_profiles
from paravec.experiments import Experiment, Runs, claims, encode, plots
from paravec.rivals.gensim_doc2vec import GensimParagraphVector
from paravec.studies import penalty_schemes as rules
from paravec.studies import scheme_changes as views

experiment = Experiment("table1_yelp", globals())
datasets = experiment.datasets(dataset, limit=limit)
title = list(datasets)[0]
data = datasets[title]
settings = experiment.settings(data, {"yelp": {"sample": 1e-4}}, sample=sample)
warnings.filterwarnings("ignore", ".* texts are empty")  # they are counted once, below

# %% [markdown]
# ## The method
#
# The model is PV-DBOW, in which a document's vector (a row of $D$) and each word's (in $W$) are
# trained to predict words, through context vectors ($C$). The *baseline* is that model, left as it
# is. **Post** then keeps $\max(d_{ij}, 0)$. **A penalty** adds to the cost of training, $J$:
#
# $$J^* = J + \lambda \, \bigl(\delta_w R(W) + \delta_c R(C) + \delta_d R(D)\bigr)$$
#
# $R$ sums the sizes (L1) or the squares (L2) of the negative entries, and $\lambda$ is the
# penalty's strength. Each $\delta$ is 0 or 1, so the *scheme* "L1 110" is L1 on $W$ and $C$.
#
# `run` is the same as in [table2_newsgroups](table2_newsgroups.ipynb). It trains one model under
# one scheme, and yields a row of scores, and a second for Post if there is no penalty. As in the
# paper, training sees the test reviews but no stars. Logistic regression classifies the vectors.
# `sign_profile` measures how negative a matrix is, and how many zeros it has.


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
# The paper gives no strength. Each scheme gets the weakest power of ten that removes
# `removed` per cent of the *negative mass*, the summed size of the negative entries. This rule
# looks at no accuracy. To save time it is applied to a sample of the texts.


# %%
def sample_of(size: int) -> dict:
    """A named dataset of `size` texts. A size of 0, or one that is too large, takes them all."""
    if 0 < size < n_texts:
        return {f"{size:,} texts": data | {"limit": size}}
    return datasets


def train(strengths: dict[str, list[float]], seeds: list[int], texts: dict = datasets) -> Runs:
    """Run the baseline, Post, and the penalties in `strengths`, such as {"L1 001": [0.1, 1]}."""
    strengths = {"Baseline": [0.0]} | strengths

    def seeds_for(scheme: str) -> list[int]:
        return seeds if scheme == "Baseline" else seeds[:penalty_seeds]

    runs = experiment.grid(
        run,
        dataset=texts,
        model=model,
        scheme=list(strengths),
        strength=lambda scheme: strengths[scheme],  # each scheme has its own list
        seed=seeds_for,
    )
    return rules.with_mass_left(runs)  # adds how much negative mass each run left


# %% [markdown]
# The search trains each scheme on one seed. It divides the strength by ten if that removed enough,
# and multiplies it by ten if not, until it finds the weakest that does.


# %%
def try_out(strengths: dict[str, list[float]]) -> Runs:
    return train(strengths, seeds[:1], sample_of(search_size))


search = rules.search_strengths(try_out, schemes, first_strength, removed)
chosen = {scheme: [strength] for scheme, strength in search["chosen"].items()}
search["chosen"].to_frame("λ")

# %% [markdown]
# ## Table I

# %%
runs = train(chosen, seeds)
paper = experiment.printed("positivization/table1")

experiment.paper_table(
    "table1",
    runs.table("scheme"),
    paper,
    reproduces="Table I of Gerek et al. (2019)",
    caption=(
        "Accuracy (%), the mean over seeds. Post erases the negative entries. A penalty's digits "
        "say whether it acts on words, contexts and documents."
    ),
    why=(
        "The paper states no settings, and ours are tuned. A sample of reviews is also not the "
        "paper's corpus of six million. So compare each row with its own baseline."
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
# ### Does erasing raise accuracy?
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
        f"On {n_texts:,} texts, erasing {erasing.only.said()} points of accuracy, "
        f"from a baseline of {baseline.rounded}%."
    ),
    data=title,
)

# %% [markdown]
# The authors trained with the library gensim. If `with_gensim` is True, gensim repeats the baseline
# and Post at our settings, to show whether the answer comes from our code.

# %%
if with_gensim:
    our_settings = schedules[schedule].get_params()
    trainers = model | {"gensim": GensimParagraphVector(**our_settings)}
    compared = experiment.grid(
        run,
        dataset=sample_of(search_size),
        model=trainers,
        scheme="Baseline",
        strength=0.0,
        seed=seeds[:1],
    )
    table = compared.table("model", "vectors").rename(index={schedule: "ours"})
    effects = compared.difference("vectors", "Post", minus="as trained", per="model")
    table["change"] = [row.estimate for row in effects]
    caption = f"Accuracy (%) by each trainer, on {compared.frame['texts'].max():,} texts. One seed."
    experiment.table("gensim", table, caption)

# %% [markdown]
# ### Do the penalties leave accuracy unchanged?
#
# The claim has one part for each choice of vectors to penalise. A part is judged by the mean change
# of its L1 and L2 schemes, and "unchanged" means within a point.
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
    "Table I, §IV",
    claims.no_effect(penalties),
    found=(
        f"A penalty changes accuracy, in points, by {views.on_each(penalties)}. "
        f"{views.at_a_tenth(weaker_runs)}"
    ),
    data=title,
    note=(
        f"The paper gives no strength. Ours is the weakest power of ten that removes {removed:g}% "
        "of the negative entries' total size. On fewer reviews, a penalty on both word and "
        "context vectors does hurt."
    ),
    diagnosis=(
        "The loss is largest when both sides of a dot product are penalised, and on Yelp it fades "
        "as the corpus grows. We have not isolated its cause."
    ),
    headline=True,
    question="Do penalties leave accuracy unchanged on Yelp?",
    brief=f"The change is {penalties.span()} points.",
)

# %% [markdown]
# ### Does erasing help more as the corpus grows?
#
# Each sample lies inside the next, and has its own vocabulary and vectors.

# %%
samples = {}
for size in [*sorted(sizes), 0]:  # 0 is the whole corpus
    samples.update(sample_of(size))

grown = train({}, seeds, samples)  # no penalties: only the baseline and Post
by_size = grown.difference("scheme", "Post", minus="Baseline", per="texts")
experiment.finding(
    "Does erasing negative entries help a well-trained model more as the corpus grows?",
    by_size,
    found=f"Erasing changes accuracy, in points, by {by_size.listed('on {texts:,} texts')}.",
    data=title,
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
# ## The penalties on fewer texts

# %%
grown = train(both_strengths, seeds[:1], samples)
changes_by_size = views.from_baseline(grown, per="dataset")
table = changes_by_size.where(scheme=schemes).table("dataset")
caption = "The change in accuracy (points) on one seed, with its 95% interval."
experiment.table("sizes", table, caption)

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
# - With the Yelp Open Dataset, `paravec run paper --only table1_yelp` tests the paper's own size.
# - Set `epochs` to 2. Does Post look better when the vectors are poorly trained?

# %%
experiment.finish()
