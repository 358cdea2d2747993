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
# paper: the norm, then whether words, contexts and documents are penalised (δw δc δd)
schemes = ["L1 001", "L1 100", "L1 110", "L1 111", "L2 001", "L2 100", "L2 110", "L2 111"]
removed = 50.0  # ours: the share of the negative mass (%) that a penalty must remove
first_strength = {"L1": 0.01, "L2": 0.1}  # ours: where the search for each strength starts
search_size = 0  # ours: how many texts the strengths are chosen on; 0 takes them all
sizes = [200]  # ours: smaller corpora on which the table is repeated
with_gensim = False  # ours: True repeats Post with gensim's trainer, on `search_size` texts
vector_size = 32  # gensim: 100
window = 1  # gensim: 5
sample = None  # ours: how hard frequent words are subsampled; None suits it to the data
learning_rate = 0.05  # ours
epochs = 10  # ours
other_epochs = []  # ours: the baseline is also trained for these
other_rates = []  # ours: and at these rates
tune = False  # ours: True chooses among all those epochs and rates, on validation texts
seeds = [0]  # ours
penalty_seeds = 3  # ours: the most of those seeds that a penalty is run on
replay = False  # True reads finished runs from the published record, in place of training
output_dir = ""  # where tables and plots go; empty means runs/notebook/table1_yelp
jobs = -1  # how many runs go at once; -1 means one for each core

# %%
import warnings
from collections.abc import Iterator

from paravec import ParagraphVector, Positivize
from paravec.data import load_dataset
from paravec.evaluation.classification import classify, make_splits
from paravec.evaluation.signs import sign_profile, sign_profiles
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
# `run` is that of [table2_newsgroups](table2_newsgroups.ipynb). It trains one model under one
# scheme, and yields a row of scores, and a second for Post if there is no penalty. As in the paper,
# training sees the test reviews but no stars. Logistic regression classifies the vectors.


# %%
def run(dataset: dict, model: ParagraphVector, scheme: str, strength: float, seed: int) -> Iterator:
    data = load_dataset(dataset)
    splits, corpus = make_splits(data, n_folds=5), encode(data)
    splits = splits[:1] if len(corpus) > 50_000 else splits  # one fold then tests enough texts
    model = rules.with_scheme(model, scheme, seed, strength).fit(corpus)

    versions = {"as trained": model.document_vectors_}
    if model.penalty is None:
        versions["Post"] = Positivize().fit_transform(model.document_vectors_)
    empty = int((corpus.offsets[1:] == corpus.offsets[:-1]).sum())  # texts with no known word
    facts = sign_profiles(model) | {"epochs": model.epochs, "texts": len(corpus), "empty": empty}

    for version, vectors in versions.items():
        scores = classify(vectors, data, splits)
        del scores["predictions"]  # large, and not needed here
        signs = {f"documents_{key}": share for key, share in sign_profile(vectors).items()}
        yield {"vectors": version} | scores | facts | signs


# %% [markdown]
# ## How long to train
#
# A *schedule* is a number of epochs (passes over the texts) with a learning rate. With `tune`, the
# baseline gets the shortest schedule that comes within a point of the best accuracy on validation
# texts, which are held out of the classifier's training texts. The penalties then use it too.

# %%
base = ParagraphVector(train_words=True, vector_size=vector_size, window=window, **settings)
schedules = rules.schedules(base, [epochs, *other_epochs], [learning_rate, *other_rates])
usual = rules.schedules(base, [epochs], [learning_rate])

tuned = experiment.tune(
    run,
    over={"model": schedules if tune else usual},
    where={"vectors": "as trained"},
    within=1.0,
    dataset=datasets,
    scheme="Baseline",
    strength=0.0,
    seed=seeds[:1],
)
first = tuned.frame.iloc[0]
schedule = first["model"]
model = {schedule: schedules[schedule]}
experiment.say(
    f"The model trains for {schedule}. "
    f"Of {first['texts']:,} texts, {first['empty']} have no known word, and stay zero."
)

# %% [markdown]
# ## How hard to penalise
#
# The paper gives no strength. Each scheme gets the weakest power of ten that removes the share
# `removed` of the *negative mass*, the summed size of the negative entries. This rule looks at no
# accuracy. To save time it is applied to a sample of the texts.


# %%
def sample_of(size: int) -> dict:
    """So many of the texts, under a name. If there are no more than that, or for 0, all of them."""
    if 0 < size < first["texts"]:
        return {f"{size:,} texts": data | {"limit": size}}
    return datasets


def train(strengths: dict[str, list[float]], seeds: list[int], texts: dict = datasets) -> Runs:
    """The baseline and Post, and each scheme in `strengths` at each of the strengths it lists."""
    strengths = {"Baseline": [0.0]} | strengths

    def seeds_for(scheme: str) -> list[int]:
        return seeds if scheme == "Baseline" else seeds[:penalty_seeds]

    runs = experiment.grid(
        run,
        dataset=texts,
        model=model,
        scheme=list(strengths),
        strength=lambda scheme: strengths[scheme],
        seed=seeds_for,
    )
    return rules.with_mass_left(runs)


# %%
def try_out(strengths: dict[str, list[float]]) -> Runs:
    return train(strengths, seeds[:1], sample_of(search_size))


search = rules.search_strengths(try_out, schemes, first_strength, removed)
chosen = {scheme: [strength] for scheme, strength in search["chosen"].items()}
chosen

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
# Each change is paired: both models label the same test texts, so a text that is hard for both does
# not widen the interval.
#
# ### Does erasing raise accuracy?

# %%
erasing = gaps.where(comparison="Post − Baseline")
baseline = runs.where(scheme="Baseline").estimate()

experiment.claim(
    f"Erasing negative entries raises a well-trained model's accuracy on {title}",
    "Abstract, Table I, §V",
    claims.gain(erasing),
    found=(
        f"On {first['texts']:,} texts it {erasing.only.said()} points, "
        f"from a baseline of {baseline.rounded}%."
    ),
    data=title,
    note="The paper ties its gain, tentatively, to having six million reviews.",
    diagnosis=(
        "The cause is unknown. It is not our trainer, since gensim's loses as much, nor our "
        "settings, since nearly all those in specification_curve lose too."
    ),
)

# %% [markdown]
# The authors trained with gensim. With `with_gensim`, its trainer repeats the baseline and Post at
# our settings, to show whether the answer comes from our code.

# %%
if with_gensim:
    trainers = model | {"gensim": GensimParagraphVector(**schedules[schedule].get_params())}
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
# ### Are the penalties free?
#
# Each choice of matrices is one part of the claim, and is the mean of its L1 and L2 rows.
# "Unchanged" means within a point.

# %%
changes = views.from_baseline(runs, printed=paper["accuracy"])
penalties = views.by_matrices(changes)

experiment.claim(
    f"Penalising negative entries leaves accuracy on {title} unchanged",
    "Table I, §IV",
    claims.no_effect(penalties),
    found=(
        "By which vectors are penalised, the change in points is "
        f"{penalties.listed('for {penalised}')}."
    ),
    data=title,
    note=(
        f"The paper gives no strength. Ours is the weakest power of ten that removes {removed:g}% "
        "of the negative mass. On fewer reviews, penalties on words and contexts together do hurt."
    ),
    diagnosis=(
        "The model needs negative dot products for the pairs that do not occur. A penalty on both "
        "words and contexts works against that."
    ),
    headline=True,
)

# %% [markdown]
# ### Does erasing help more as the corpus grows?
#
# Each sample lies inside the next, and has its own vocabulary and vectors.

# %%
samples = {}
for size in [*sorted(sizes), 0]:
    samples.update(sample_of(size))

grown = train({}, seeds, samples)
by_size = grown.difference("scheme", "Post", minus="Baseline", per="texts")
experiment.finding(
    "Does erasing negative entries help a well-trained model more as the corpus grows?",
    by_size,
    found=f"It changes accuracy by {by_size.listed('on {texts:,} texts')}.",
    data=title,
)

# %% [markdown]
# ## Weaker penalties on all three matrices
#
# The schemes 111 leave no matrix free to give negative scores. So they also run at a tenth of the
# strength that they have in Table I.

# %%
both_strengths = dict(chosen)
for scheme, strength in search["chosen"].items():
    if scheme.endswith("111"):
        both_strengths[scheme] = [strength / 10, strength]

all_runs = train(both_strengths, seeds)
caption = "The change in accuracy from the baseline, in points."
experiment.table("all_changes", views.from_baseline(all_runs), caption)

# %% [markdown]
# ## The penalties on fewer texts

# %%
grown = train(both_strengths, seeds[:1], samples)
table = views.from_baseline(grown, per="dataset").where(scheme=schemes).table("dataset")
caption = "The change in accuracy (points) on one seed, with its 95% interval."
experiment.table("sizes", table, caption)

# %% [markdown]
# ## What each scheme leaves of the negative entries
#
# *Mass left* is the negative mass of the penalised matrices, in per cent of the baseline's.
# Shrinking a whole matrix lowers that too. So *still negative* gives the negative entries' share of
# a matrix's magnitude, for the most negative of the penalised ones. Macro F1 is a score that gives
# every class the same weight, and the majority class is always guessing the commonest label.

# %%
caption = "Accuracy ± its standard deviation over seeds, macro F1, and what is left negative (%)."
experiment.table("scores", views.accuracy_table(all_runs), caption, digits={"λ": "g"})

# %%
table = views.matrix_table(all_runs, "negative_mass")
caption = "The negative entries' share (%) of each matrix's magnitude."
experiment.table("signs", table, caption, digits={"λ": "g"})

# %% [markdown]
# Erasing makes exact zeros. A gradient step almost never does, so we also count entries near zero.

# %%
table = views.matrix_table(all_runs, "zeros")
experiment.table("zeros", table, "Entries (%) that are exactly zero.", digits={"λ": "g"})

# %%
table = views.matrix_table(all_runs, "near_zeros")
caption = "Entries (%) that are below 1% of their matrix's root mean square."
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
table["validation"] = tried.where(vectors="as trained").on("validation_accuracy").table("model")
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
