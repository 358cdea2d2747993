# %% [markdown]
# # Positivized word vectors: similarity, analogies and sparsity
#
# *Effects of Positivization on the Paragraph Vector Model* (Gerek et al., 2019), sections III to V.
#
# The paper tests PV-DBOW's word vectors on WordSim353 and on Google's analogies, but prints no
# table for them. It says that positivization "greatly increases the sparsity of the word
# embeddings", and that there is nonetheless "almost no reduction" in their performance.
#
# It does not say which text these vectors were trained on. Reviews and newsgroup posts lack most
# of the capitals and currencies that the analogies ask about, so we use Wikipedia's articles. Post
# is tried on the paper's two classification corpora as well, since those may be what it used.

# %% tags=["parameters"]
dataset = "demo_imdb"  # ours: "wikipedia". A name, a path or a mapping
limit = 2000  # ours: how many texts to take; 0 takes them all
more_datasets = []  # paper, perhaps: ["20news", "yelp_full"]. More corpora, for Post alone
# paper: the norm, then whether words, contexts and documents are penalised (δw δc δd).
# Its 001 penalises no word vector, so it is left out.
schemes = ["L1 100", "L1 110", "L1 111", "L2 100", "L2 110", "L2 111"]
removed = 50.0  # ours: the share of the negative mass (%) that a penalty must remove
first_strength = {"L1": 0.01, "L2": 0.1}  # ours: where the search for each strength starts
search_size = 500  # ours: how many texts the strengths are chosen on; 0 takes them all
sizes = [500]  # ours: smaller corpora on which the table is repeated
with_gensim = False  # ours: True repeats Post with gensim's trainer, on `search_size` texts
min_count = 20  # ours: rarer words are dropped, since a penalty seldom reaches them
vector_size = 32  # gensim: 100
window = 2  # gensim: 5
sample = 0.001  # Mikolov et al. (2013): 0.00001, on a large corpus
learning_rate = 0.05  # gensim: 0.025
epochs = 2  # gensim: 5
seeds = [0]  # ours
analogy_file = ""  # your own questions, in the format of Google's; empty for Google's
pair_files = []  # your own files of rated word pairs; empty for WordSim353 and SimLex-999
replay = False  # True reads finished runs from the published record, in place of training
output_dir = ""  # where tables and plots go; empty means runs/notebook/word_tasks
jobs = -1  # how many runs go at once; -1 means one for each core

# %%
import warnings
from collections.abc import Iterator

import numpy as np
import pandas as pd
from sklearn.base import clone

from paravec import ParagraphVector, Positivize
from paravec.data import Corpus, load_dataset, tokenize_wikipedia
from paravec.evaluation.signs import sign_profiles
from paravec.experiments import Experiment, Runs, claims, encode, printed, score_words
from paravec.experiments.word_scores import own_tests
from paravec.rivals.gensim_doc2vec import GensimParagraphVector
from paravec.studies import penalty_schemes as rules
from paravec.studies import scheme_changes as views

experiment = Experiment("word_tasks", globals())
[(title, name)] = experiment.datasets(dataset, limit=limit).items()
others = experiment.datasets(*more_datasets, limit=limit)
warnings.filterwarnings("ignore", ".* texts are empty")  # only the words are tested

# %% [markdown]
# ## The method and the tasks
#
# The model and the penalties are those of [table2_newsgroups](table2_newsgroups.ipynb), but it is
# now the word vectors $W$ that are tested, and **Post** keeps $\max(w_{ij}, 0)$.
#
# - **Similarity** is Spearman's correlation, times 100, between the cosines of word pairs and
#   people's ratings of them. SimLex-999 is our addition.
# - **An analogy** "*a* is to *b* as *c* is to ?" is answered by the word nearest to $b - a + c$, on
#   unit vectors, leaving out the three words given.
#
# Pairs and questions with an unknown word are dropped. Unlike a classifier, neither task can learn
# to make up for a change in the vectors: both take the cosines as they are.


# %%
def corpus_of(dataset: dict) -> Corpus:
    return encode(load_dataset(dataset), tokenizer=tokenize_wikipedia, min_count=min_count)


tests = {}
if analogy_file or pair_files:
    tests = own_tests(experiment, corpus_of(name), analogy_file, pair_files)


def run(dataset: dict, model: ParagraphVector, scheme: str, strength: float, seed: int) -> Iterator:
    corpus = corpus_of(dataset)
    model = rules.with_scheme(model, scheme, seed, strength).fit(corpus)
    versions = {"as trained": model.word_vectors_}
    if model.penalty is None:
        versions["Post"] = Positivize().fit_transform(model.word_vectors_)
    for version, words in versions.items():
        scores = score_words(words, **tests)
        scores |= {k: v.astype(np.float32) for k, v in scores.items() if k.endswith("_cosines")}
        del scores["sections"], scores["grandmother"]
        yield {"vectors": version, "texts": len(corpus)} | sign_profiles(model) | scores


# %%
def train(models: dict, strengths: dict, seeds: list[int], sizes: tuple = (0,)) -> Runs:
    """The baseline, Post and the schemes in `strengths`, on samples of these sizes; 0 is all."""
    texts = {f"{n:,} texts" if n else title: name | {"limit": n} if n else name for n in sizes}
    strengths = {"Baseline": [0.0]} | strengths
    axes = {"scheme": list(strengths), "strength": lambda scheme: strengths[scheme], "seed": seeds}
    return rules.with_mass_left(experiment.grid(run, dataset=texts, model=models, **axes))


base = ParagraphVector(train_words=True, vector_size=vector_size, window=window, sample=sample)
model = {"ours": base.set_params(epochs=epochs, learning_rate=learning_rate)}
first = train(model, {}, seeds[:1]).frame.iloc[0]

# %% [markdown]
# ## The table that the paper describes
#
# As in Table II, each scheme gets the weakest power of ten that removes the share `removed` of the
# negative mass, a rule that looks at no score. Under 111 a tenth of that strength is run too.

# %%
small = (search_size if search_size < first["texts"] else 0,)
search = rules.search_strengths(
    lambda strengths: train(model, strengths, seeds[:1], small), schemes, first_strength, removed
)
caption = "Negative mass left (% of the baseline's) at each strength tried on a sample."
experiment.table("strengths", search, caption, digits={"chosen": "g"})
strengths = {s: [x / 10, x] if s.endswith("111") else [x] for s, x in search["chosen"].items()}
runs = train(model, strengths, seeds)

rated = {key: key for key in tests.get("pairs", [])}
rated = rated or {"wordsim353": "WordSim353", "simlex999": "SimLex-999"}
tasks = {"total": "analogies"} | rated
columns = tasks | {key: key for key in ("semantic", "syntactic", "mass left", "still negative")}
covered = ", ".join(f"{first[f'{key}_coverage']:.0f}% of {test}" for key, test in rated.items())
caption = "Analogy accuracy (%), similarity (Spearman × 100), negative mass left (% of the "
caption += "baseline's), and the negative share (%) of the most negative penalised matrix. "
caption += f"The vocabulary covers {first['coverage']:.0f}% of the analogies, {covered}."
experiment.table("word_tasks", views.means(runs, columns), caption, digits={"λ": "g"})

# %% [markdown]
# The paper's "almost no reduction" also covers Post's loss in Table II, so that loss is the margin
# here. Dozens of analogies share one answer and fail together, so their interval counts answers.
# Post makes exact zeros. A gradient step almost never does, so entries near zero are counted too.

# %%
margin = -printed("positivization/text", "Post on 20 Newsgroups")
change = {key: views.changes(runs.on(key)) for key in tasks}
plot = views.plot_changes({tasks[key]: found for key, found in change.items()}, margin=margin)
experiment.figure("changes", plot, f"What each scheme does to the word tasks. {views.DIGITS}")
experiment.table("signs", views.sign_table(runs), views.SIGNS_CAPTION, digits={"λ": "g"})

# %%
ladder = (*sorted(size for size in sizes if size < first["texts"]), 0)
growth = train(model, strengths, seeds[:1], ladder)
measures = tasks | {"words_near_zeros": "entries near zero"}
table = {measure: views.size_table(growth.on(key)) for key, measure in measures.items()}
caption = "Each change from the baseline as the corpus grows, on one seed, with its 95% interval."
experiment.table("sizes", pd.concat(table, names=["measure"]), caption)
if with_gensim:
    both = model | {"gensim": GensimParagraphVector(**base.get_params())}
    compared = train(both, {}, seeds[:1], small)

# %% [markdown]
# ## The verdicts
#
# "Almost no reduction" needs the 95% interval to lie above the margin. WordSim353 is so small that
# it can refute this far more easily than confirm it. Sparsity is set against the baseline's.

# %%
judged = ["total", *(tests.get("pairs") or ["wordsim353"])]
corpora = {title: runs}
if others:
    usual = {"gensim's subsampling": clone(base).set_params(sample=1e-3)}
    more = experiment.grid(
        run, dataset=others, model=usual, scheme="Baseline", strength=0.0, seed=seeds
    )
    corpora |= rules.with_mass_left(more).by("dataset")
for key in judged:
    checks = {}
    for corpus, part in corpora.items():
        before, after = (part.where(scheme=scheme).on(key) for scheme in ("Baseline", "Post"))
        label = f"trained on {corpus}, from a baseline of {before.estimate().value:.1f}"
        checks[label] = claims.no_worse(after - before, margin=margin)
    note = "The paper concedes a small loss, with no figures and no corpus. The margin is the loss "
    note += "of accuracy that it calls almost no reduction. "
    note += views.trend(growth.where(scheme=["Baseline", "Post"]).on(key))
    cause = f"Post zeroes {runs.where(scheme='Post').frame['words_zeros'].mean():.0f}% of the "
    cause += "entries, and there is no classifier to make up for it. "
    cause += views.against_gensim(compared.on(key)) if with_gensim else ""
    about = {"note": note, "diagnosis": cause, "are_settings": True, "headline": "word_tasks"}
    claim = f"Erasing negative entries hardly lowers the score on {tasks[key]}"
    experiment.claim(claim, "Abstract, §V", checks, **about)

# %%
about = {"data": title, "are_settings": True, "headline": "word_tasks"}
for key in judged:
    found = {cell: estimate for cell, estimate in change[key].items() if cell != views.POST}
    checks = {rules.in_words(*cell): claims.no_worse(e, margin=margin) for cell, e in found.items()}
    note = f"{rules.strength_note(removed)} Weaker penalties, and those on documents alone, were "
    note += f"not scored. {views.trend(growth.where(scheme=['Baseline', *schemes]).on(key))}"
    claim = (
        f"Penalising negative entries, at our strengths, hardly lowers the score on {tasks[key]}"
    )
    cause = views.dearest(runs.on(key))
    experiment.claim(claim, "Abstract, §V", checks, note=note, diagnosis=cause, **about)

# %%
on_words = ["Baseline", "Post", *(s for s in schemes if "words" in rules.penalised(s))]
sparse = runs.where(scheme=on_words).on("words_near_zeros")
exact = views.changes(runs.on("words_zeros"))[views.POST]
penalties = {cell: e for cell, e in views.changes(sparse).items() if cell != views.POST}
found = {f"near zero, {rules.in_words(*cell)}": e for cell, e in penalties.items()}
most = max((e.value for e in penalties.values()), default=0)
found = {"exact zeros, negative entries erased": exact} | found
checks = {label: claims.gain(estimate) for label, estimate in found.items()}
zeros = runs.where(scheme=schemes).frame["words_zeros"].max()
note = (
    f"Changes are in points of the share of the word vectors' entries. "
    f"The baseline has {first['words_near_zeros']:.1f}% near zero "
    f"(below 1% of the root mean square). Erasing adds {exact.value:.0f} points of exact zeros, "
    f"but no penalty adds over {most:.1f} near zero, or leaves over {zeros:.1f}% exactly zero. "
    f"{views.trend(growth.where(scheme=on_words).on('words_near_zeros'))}"
)
about |= {"note": note, "diagnosis": views.dearest(sparse), "headline": "sparsity"}
claim = "Positivization greatly increases the sparsity of the word vectors"
experiment.claim(claim, "Abstract", checks, **about)

# %% [markdown]
# ## What to try next
#
# - Replace `Positivize()` by `Shift()`, which also leaves no negative entry but erases nothing. How
#   much of Post's effect is lost information, and how much is crowding into one corner?
# - Raise `vector_size`. Post erases half of the entries; do wider vectors have more to spare?

# %%
experiment.finish()
