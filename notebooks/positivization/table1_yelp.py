# %% [markdown]
# # Table I: positivization on Yelp reviews
#
# *Effects of Positivization on the Paragraph Vector Model* (Gerek et al., 2019), section IV.
#
# This table holds the paper's surprise. When a review's stars are predicted from its paragraph
# vector, **erasing** the vector's negative entries (Post) *raises* accuracy by nearly two points,
# and **penalising** them during training changes nothing.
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
from paravec.experiments import Experiment, Runs, claims, encode, printed
from paravec.rivals.gensim_doc2vec import GensimParagraphVector
from paravec.studies import penalty_schemes as rules
from paravec.studies import scheme_changes as views

experiment = Experiment("table1_yelp", globals())
[(title, name)] = experiment.datasets(dataset, limit=limit).items()
settings = experiment.settings(name, {"yelp": {"sample": 1e-4}}, sample=sample)
warnings.filterwarnings("ignore", ".* texts are empty")  # they are counted once, below

# %% [markdown]
# ## The method
#
# [table2_newsgroups](table2_newsgroups.ipynb) has the equations. As in the paper, training sees the
# test reviews but no stars. Logistic regression then classifies the standardised vectors.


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


def train(models: dict, strengths: dict, seeds: list[int], sizes: tuple = (0,)) -> Runs:
    """The baseline, Post and the schemes in `strengths`, on samples of these sizes; 0 is all."""
    texts = {f"{n:,} texts" if n else title: name | {"limit": n} if n else name for n in sizes}
    strengths = {"Baseline": [0.0]} | strengths
    axes = {"scheme": list(strengths), "strength": lambda scheme: strengths[scheme]}
    axes["seed"] = lambda scheme: seeds if scheme == "Baseline" else seeds[:penalty_seeds]
    return rules.with_mass_left(experiment.grid(run, dataset=texts, model=models, **axes))


# %% [markdown]
# ## How long to train, and how hard to penalise
#
# As in Table II, `tune` gives the baseline the fewest epochs that come within a point of the best
# validation accuracy. Each scheme gets the weakest power of ten that removes the share `removed` of
# the *negative mass*, the summed size of the negative entries.

# %%
base = ParagraphVector(train_words=True, vector_size=vector_size, window=window, **settings)
models = rules.schedules(base, [epochs, *other_epochs], [learning_rate, *other_rates])
trials = train(models, {}, seeds[:1])
schedule = rules.well_trained(trials) if tune else rules.schedule_name(epochs, learning_rate)
model, first = {schedule: models[schedule]}, trials.frame.iloc[0]
caption = f"Accuracy (%) on one seed. The rest use {schedule}."
experiment.table("epochs", views.schedule_table(trials), caption)
experiment.say(f"{first['empty']} of {first['texts']:,} texts have no known word, and stay zero.")

small = (search_size if search_size < first["texts"] else 0,)
search = rules.search_strengths(
    lambda strengths: train(model, strengths, seeds[:1], small), schemes, first_strength, removed
)
caption = "Negative mass left (% of the baseline's) at each strength tried, and the one chosen."
experiment.table("strengths", search, caption, digits={"chosen": "g"})

# %% [markdown]
# ## Table I
#
# Under 111 no matrix is left free to give negative scores, so it also runs at a tenth of its λ.

# %%
strengths = {s: [x / 10, x] if s.endswith("111") else [x] for s, x in search["chosen"].items()}
runs = train(model, strengths, seeds)
paper = printed("positivization/table1")["accuracy"]
gap, change = paper - paper["Baseline"], views.changes(runs)

table = views.accuracy_table(runs, paper if experiment.judged else None)
experiment.table("table1", table, views.ACCURACY_CAPTION, digits={"printed": 2, "λ": "g"})
plot = views.plot_changes({title: change}, gap if experiment.judged else None)
experiment.figure("changes", plot, f"What each scheme does to accuracy. {views.DIGITS}")
experiment.table("signs", views.sign_table(runs), views.SIGNS_CAPTION, digits={"λ": "g"})

# %% [markdown]
# ## Does the size of the corpus matter?
#
# Each sample lies inside the next, and has its own vocabulary and vectors. Post keeps all its
# seeds here, and each penalty has the first.

# %%
ladder = (*sorted(size for size in sizes if size < first["texts"]), 0)
post, growth = train(model, {}, seeds, ladder), train(model, strengths, seeds[:1], ladder)
growth = growth.where(scheme=["Baseline", *schemes])
experiment.table("sizes", views.size_table(post, growth), views.SIZES_CAPTION)
by_size = {f"{n:,} texts": views.changes(part)[views.POST] for n, part in post.by("texts").items()}
experiment.finding("Does erasing negative entries help more as the corpus grows?", by_size)

diagnosis = "The paper ties its gain, tentatively, to having six million reviews, which we lack. "
diagnosis += "It states no settings, and specification_curve tries many others."
if with_gensim:
    both = model | {"gensim": GensimParagraphVector(**models[schedule].get_params())}
    diagnosis += f" {views.against_gensim(train(both, {}, seeds[:1], small))}"

# %% [markdown]
# ## The verdicts
#
# A gain needs its 95% interval to exclude zero, and "no effect" needs it to lie inside ±1. The
# paper leaves λ open, so a claim that holds at some strengths only "depends on settings".

# %%
claim = f"Erasing negative entries raises a well-trained model's accuracy on {title}"
check = claims.gain(change[views.POST], gap["Post"])
experiment.claim(claim, "Abstract, Table I, §V", check, note=views.trend(post), diagnosis=diagnosis)
penalties = {key: estimate for key, estimate in change.items() if key != views.POST}
experiment.claim(
    f"Penalising negative entries leaves accuracy on {title} unchanged",
    "Table I, §IV",
    {rules.in_words(*key): claims.no_effect(e, gap.get(key[0])) for key, e in penalties.items()},
    note=f"{rules.strength_note(removed)} {views.trend(growth)}",
    diagnosis=views.dearest(runs),
    are_settings=True,
    headline="penalties",
)

# %% [markdown]
# ## What to try next
#
# - With the Yelp Open Dataset, `paravec run paper --only table1_yelp` tests the paper's own size.
# - Set `epochs` to 2. Does Post look better when the vectors are poorly trained?

# %%
experiment.finish()
