# %% [markdown]
# # Table II: what positivization costs a classifier
#
# *Effects of Positivization on the Paragraph Vector Model* (Gerek et al., 2019), section IV.
#
# A paragraph vector has negative entries as well as positive ones. What is lost without them? The
# paper removes them in two ways, and classifies newsgroup posts from what is left. It reports that
#
# - **erasing** the negative entries after training costs about two points of accuracy, and
# - **penalising** them during training costs nothing, whichever matrices are penalised.
#
# It states no dimension, epochs, split, classifier or strength. This notebook asks what happens to
# a well-trained model, and [specification_curve](specification_curve.ipynb) tries many others.

# %% tags=["parameters"]
dataset = "demo_imdb"  # paper: "20news". A name, a path or a mapping
limit = 400  # ours: how many texts to draw; 0 takes them all
# paper: the norm, then whether words, contexts and documents are penalised (δw δc δd)
schemes = ["L1 001", "L1 100", "L1 110", "L1 111", "L2 001", "L2 100", "L2 110", "L2 111"]
removed = 50.0  # ours: the share of the negative mass (%) that a penalty must remove
first_strength = {"L1": 0.01, "L2": 0.1}  # ours: where the search for each strength starts
vector_size = 32  # gensim: 100
window = 1  # gensim: 5
sample = None  # ours: how hard frequent words are subsampled; None suits it to the data
learning_rate = 0.05  # ours
epochs = 10  # ours
other_epochs = [5]  # ours: the baseline is also trained for these
other_rates = []  # ours: and at these rates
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
from paravec.evaluation.signs import sign_profile, sign_profiles
from paravec.experiments import Experiment, Runs, claims, encode, printed
from paravec.studies import penalty_schemes as rules
from paravec.studies import scheme_changes as views

experiment = Experiment("table2_newsgroups", globals())
[(title, name)] = experiment.datasets(dataset, limit=limit).items()
settings = experiment.settings(name, {"20news": {"sample": 3e-5}}, sample=sample)  # by validation
warnings.filterwarnings("ignore", ".* texts are empty")  # they are counted once, below

# %% [markdown]
# ## The method
#
# PV-DBOW learns a vector for each document (a row of $D$) by using it to predict the document's
# words. With word training on, each word's vector (a row of $W$) predicts its neighbours in the
# same way. Both predict through one matrix of context vectors, $C$. Call the cost of this $J$.
#
# **Post** trains as usual, and then keeps $\max(d_{ij}, 0)$. **A penalty** changes the cost to
#
# $$J^* = J + \lambda \, \bigl(\delta_w R(W) + \delta_c R(C) + \delta_d R(D)\bigr), \qquad
#   R_1(E) = \sum_{e_{ij} < 0} |e_{ij}|, \quad R_2(E) = \sum_{e_{ij} < 0} e_{ij}^2$$
#
# Each $\delta$ is 0 or 1, so "L1 110" is $R_1$ on $W$ and $C$. The penalty's gradient joins each
# step, on the rows that the step touches, so a frequent word is penalised more than a rare one.
#
# As in the paper, training sees the test texts but no label. Logistic regression then classifies
# the standardised vectors. The posts are split by date, and their headers are removed.


# %%
def run(dataset: dict, model: ParagraphVector, scheme: str, strength: float, seed: int) -> Iterator:
    data = load_dataset(dataset)
    splits, corpus = make_splits(data, n_folds=5), encode(data)
    splits = splits[:1] if len(corpus) > 50_000 else splits  # one fold then tests enough texts
    model = rules.with_scheme(model, scheme, seed, strength).fit(corpus)
    versions = {"as trained": model.document_vectors_}
    if model.penalty is None:
        versions["Post"] = Positivize().fit_transform(model.document_vectors_)
    empty = int((corpus.offsets[1:] == corpus.offsets[:-1]).sum())
    facts = sign_profiles(model) | {"epochs": model.epochs, "texts": len(corpus), "empty": empty}
    for version, vectors in versions.items():
        scores = classify(vectors, data, splits)
        del scores["predictions"]
        signs = {f"documents_{key}": share for key, share in sign_profile(vectors).items()}
        yield {"vectors": version} | scores | facts | signs


def train(models: dict, strengths: dict, seeds: list[int]) -> Runs:
    """The baseline and Post, and each scheme in `strengths` at each of its own."""
    strengths = {"Baseline": [0.0]} | strengths
    axes = {"scheme": list(strengths), "strength": lambda scheme: strengths[scheme], "seed": seeds}
    return rules.with_mass_left(experiment.grid(run, dataset={title: name}, model=models, **axes))


# %% [markdown]
# ## How long to train, and how hard to penalise
#
# With `tune`, the baseline gets the fewest epochs that come within a point of the best validation
# accuracy. The penalties then use the same epochs and rate.

# %%
base = ParagraphVector(train_words=True, vector_size=vector_size, window=window, **settings)
models = rules.schedules(base, [epochs, *other_epochs], [learning_rate, *other_rates])
trials = train(models, {}, seeds[:1])
schedule = rules.well_trained(trials) if tune else rules.schedule_name(epochs, learning_rate)
model, first = {schedule: models[schedule]}, trials.frame.iloc[0]
caption = f"Accuracy (%) on one seed. The rest use {schedule}."
experiment.table("epochs", views.schedule_table(trials), caption)
experiment.say(f"{first['empty']} of {first['texts']:,} texts have no known word, and stay zero.")

# %% [markdown]
# A penalty too weak to do anything would reproduce the table emptily. Yet the table cannot be from
# a strong one, since the paper says that those hurt. So each scheme gets the weakest power of ten
# that removes the share `removed` of the *negative mass*, $R_1$. This rule looks at no accuracy.

# %%
search = rules.search_strengths(
    lambda strengths: train(model, strengths, seeds[:1]), schemes, first_strength, removed
)
caption = "Negative mass left (% of the baseline's) at each strength tried, and the one chosen."
experiment.table("strengths", search, caption, digits={"chosen": "g"})

# %% [markdown]
# ## Table II
#
# The model scores a pair by $w \cdot c$ or $d \cdot c$, and needs negative scores for the pairs
# that do not occur. While one side of a product is free, that side can carry the signs. Under 111
# none is, so the penalty works against $J$. Those schemes also run at a tenth of their strength.

# %%
strengths = {s: [x / 10, x] if s.endswith("111") else [x] for s, x in search["chosen"].items()}
runs = train(model, strengths, seeds)
paper = printed("positivization/table2")["accuracy"]
gap, change = paper - paper["Baseline"], views.changes(runs)

table = views.accuracy_table(runs, paper if experiment.judged else None)
experiment.table("table2", table, views.ACCURACY_CAPTION, digits={"printed": 2, "λ": "g"})
plot = views.plot_changes({title: change}, gap if experiment.judged else None)
experiment.figure("changes", plot, f"What each scheme does to accuracy. {views.DIGITS}")
experiment.table("signs", views.sign_table(runs), views.SIGNS_CAPTION, digits={"λ": "g"})

# %% [markdown]
# ## The verdicts
#
# A loss needs its 95% interval to exclude zero, and "no effect" needs it to lie inside ±1. The
# paper leaves λ open, so a claim that holds at some strengths only "depends on settings".

# %%
baseline = runs.where(scheme="Baseline").estimate()
note = "The paper states no settings. specification_curve finds those that give its baseline."
claim = f"PV-DBOW classifies {title} with the printed accuracy"
experiment.claim(claim, "Table II", claims.matches(baseline, paper["Baseline"]), note=note)
claim = f"Erasing negative entries costs a well-trained model about two points on {title}"
experiment.claim(claim, "Table II, §V", claims.loss(change[views.POST], gap["Post"]), note=note)

penalties = {key: estimate for key, estimate in change.items() if key != views.POST}
experiment.claim(
    f"Penalising negative entries leaves accuracy on {title} unchanged",
    "Table II, §IV",
    {rules.in_words(*key): claims.no_effect(e, gap.get(key[0])) for key, e in penalties.items()},
    note=rules.strength_note(removed),
    diagnosis=views.dearest(runs),
    are_settings=True,
    headline="penalties",
)
checks = {rules.in_words(*key): claims.below(estimate, 1) for key, estimate in change.items()}
claim = f"Where positivization has an effect on {title}, it is a loss and not a gain"
note = "The margin is a point. This is for one well-trained model; specification_curve has others."
experiment.claim(claim, "§V", checks, note=note, are_settings=True)

# %% [markdown]
# ## What to try next
#
# - Raise `removed` to 90. Which schemes can pay for that, and which meet it by shrinking?
# - [penalty_strength](penalty_strength.ipynb) follows each penalty from too weak to too strong.

# %%
experiment.finish()
