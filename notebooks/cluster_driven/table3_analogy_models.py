# %% [markdown]
# # Table 3: word embedding models compared on analogies
#
# *Cluster-Driven Model for Improved Word and Text Embedding* (Zhao et al., 2016), section 4.3.
#
# The paper's best model is CBOW+CCD. CBOW, one of word2vec's two models, predicts a word from the
# few around it. CCD, the paper's *centric* cost, also pulls the word towards a centroid, a vector
# that is learned for its whole text. A weight λ says how much CCD counts. The paper sets this model
# beside the best of its day, two of which, PDC and HDC, also learn from whole texts. It finds that
#
# - CBOW+CCD answers **the most analogies** at every dimension;
# - its lead over PDC and HDC comes from **the weight λ**, which those two lack;
# - different kinds of question favour **different weights**.
#
# The paper quotes its rivals' scores from other papers. Here they all train on the same text.
# That is less than the paper's billion tokens, so it can confirm an order, never a printed value.
# The demo's film reviews cannot do even that, since they cover few of the questions.

# %% tags=["parameters"]
dataset = "demo_imdb"  # paper: Wikipedia as of April 2010. A name, a path or a mapping
limit = 1500  # ours: how many texts to take; 0 takes them all
vector_sizes = [50]  # paper: 50, 100 and 300
centric_weight = 0.6  # paper: λ for CCD
other_weights = [0.9]  # ours: more values of λ, tried at the smallest dimension
epochs = 5  # paper: the word2vec toolkit's, as are the window, the negatives and the rates
min_count = 5  # paper: the toolkit's
sample = 0.001  # paper: the toolkit's subsampling, 0.001 by default and 0.0001 in its analogy demo
rivals = {}  # ours: GloVe, C&W and GCANLM, each with its budget in epochs, as in table3_rivals
rival_sizes = [50]  # ours: the dimensions at which they are trained
seeds = [0]  # ours
costly_seeds = []  # ours: for the models in `rivals`, which are slow; empty means `seeds`
analogy_file = ""  # your own questions, in the format of Google's; empty means Google's
replay = False  # True reads finished runs from the published record, in place of training
output_dir = ""  # where tables and plots go; empty means runs/notebook/table3_analogy_models
jobs = -1  # how many runs go at once; -1 means one for each core

# %%
import seaborn as sns
from sklearn.base import BaseEstimator, clone

from paravec import ClusterDriven, Word2Vec
from paravec.data import load_dataset, tokenize_wikipedia
from paravec.experiments import Estimates, Experiment, claims, encode, plots
from paravec.experiments.estimate_table import in_a_sentence
from paravec.rivals.pdc_hdc import HDC, PDC
from paravec.studies.analogies import (
    by_kind,
    covered_kinds,
    in_millions,
    own_questions,
    printed_accuracies,
    printed_rows,
    question_halves,
    rivals_by_size,
    score_analogies,
    why_too_weak,
)

experiment = Experiment("table3_analogy_models", globals())
datasets = experiment.datasets(dataset, limit=limit)
questions = own_questions(experiment, datasets, min_count, analogy_file)

# %% [markdown]
# ## The models
#
# These six differ in what predicts what, and in how their two costs are weighted. Each word has
# two vectors: an *input* one for when it predicts, and an *output* one for when it is predicted.
# A word's *window* is the few words around it.
#
# | Model | Local cost | Global cost | Weights |
# |---|---|---|---|
# | CBOW | the window's mean predicts the word | none | |
# | SG (skip-gram) | each word predicts its neighbours | none | |
# | PDC | as CBOW | the text predicts the word's *output* vector, which PDC keeps | 1 and 1 |
# | HDC | as SG | the text predicts the word's vector | 1 and 1 |
# | CBOW+CCD | as CBOW | the text's centroid attracts the word's *input* vector | 1 − λ and λ |
# | SG+CCD | as SG | the same | 1 − λ and λ |
#
# PDC and HDC are from Sun, Guo, Lan, Xu and Cheng (ACL 2015). Models built on CBOW start at a
# learning rate of 0.05, and those on skip-gram at 0.025. word2vec gives each word of a window the
# whole of the window's gradient. PDC divides it between them, as its authors' code does, and is
# weaker if it does not.

# %%
models = {
    "CBOW+CCD": ClusterDriven(
        local="cbow", global_weight=centric_weight, epochs=epochs, sample=sample
    ),
    "PDC": PDC(divide_gradient=True, epochs=epochs, sample=sample),
    "HDC": HDC(epochs=epochs, sample=sample),
    "CBOW": Word2Vec(architecture="cbow", epochs=epochs, sample=sample),
    "SG": Word2Vec(architecture="skipgram", epochs=epochs, sample=sample),
    "SG+CCD": ClusterDriven(
        local="skipgram", global_weight=centric_weight, epochs=epochs, sample=sample
    ),
}

# %% [markdown]
# The table's other rows are GloVe, C&W and GCANLM, which [table3_rivals](table3_rivals.ipynb)
# describes. We train those that `rivals` names. Like the paper, we leave out skip-gram at 300
# dimensions.

# %%
rivals_at = rivals_by_size(experiment, rivals, rival_sizes, replay)  # {size: {name: model}}


def models_at(size: int) -> dict:
    chosen = models | rivals_at.get(size, {})
    if size > 100:
        del chosen["SG"]
        del chosen["SG+CCD"]
    return chosen


def seeds_of(model: str) -> list[int]:
    if model in rivals and costly_seeds:
        return costly_seeds
    return seeds


# %% [markdown]
# `run` trains one model, and asks it analogies of two kinds: *semantic* (*Athens* is to *Greece* as
# *Oslo* is to what?) and *syntactic* (*walk* is to *walked* as *swim* is to what?).
# [table2_analogy_gain](table2_analogy_gain.ipynb) has the same `run`, and explains the scoring.


# %%
def run(dataset: dict, size: int, model: BaseEstimator, seed: int) -> dict:
    corpus = encode(load_dataset(dataset), tokenizer=tokenize_wikipedia, min_count=min_count)
    fitted = clone(model).set_params(vector_size=size, random_state=seed).fit(corpus)
    return score_analogies(fitted, questions) | {"tokens": len(corpus.tokens)}


# %%
runs = experiment.grid(run, dataset=datasets, size=vector_sizes, model=models_at, seed=seeds_of)
scores = by_kind(runs)  # each run's semantic, syntactic and total accuracy, as three rows

# %% [markdown]
# Each rival has a budget of epochs. If that ran out while it was still learning, it is
# *under-trained*: Table 3 shows its score, but it decides no claim.

# %%
under_trained = []
for name, model_runs in runs.by("model").items():
    frame = model_runs.frame
    if "under_trained" in frame and frame["under_trained"].any():
        under_trained.append(name)

# %% [markdown]
# ## Table 3
#
# The paper's table also says how much text each model had, in billions of tokens. When printed
# scores are shown (`experiment.judged`), that size becomes one more label of each row.

# %%
ours = scores.table(["model", "dimensions"], "kind")
paper = printed_rows(experiment, "table3")
billions = paper.pop("tokens (billions)")

if experiment.judged:
    corpus_sizes = billions.map("{:g}B".format).rename("paper's tokens")
    for_our_rows = corpus_sizes.reindex(ours.index, fill_value="–")
    ours = ours.set_index(for_our_rows, append=True)
    paper = paper.set_index(corpus_sizes, append=True)

# %%
tokens = runs.frame["tokens"].max()
caption = f"All our models train on its {tokens:,} tokens. Accuracy (%), the mean over seeds."
if under_trained:
    caption = f"{caption} Under-trained here: {', '.join(under_trained)}."

experiment.paper_table(
    "table3",
    ours,
    paper,
    reproduces="Table 3 of Zhao et al. (2016)",
    data=datasets,
    caption=caption,
    why=(
        "Accuracy on analogies rises steeply with the amount of text, so on a smaller corpus only "
        "the order of the models can be compared. The printed rows for C&W, GCANLM, GloVe, PDC and "
        "HDC are quoted from other papers."
    ),
)

# %%
plot = sns.catplot(
    scores.frame,
    kind="point",
    x="accuracy",
    y="model",
    hue="dimensions",
    col="kind",
    errorbar="sd",
    markers=plots.markers(len(vector_sizes)),
    linestyle="none",
    palette="dark",
    height=3.2,
    aspect=0.9,
)
plot.set_titles("{col_name}")
plot.set_xlabels("accuracy (%)")
experiment.figure("accuracy", plot, "Accuracy, ± its standard deviation over seeds.")

# %% [markdown]
# ## The answers
#
# Total accuracy decides. Two models are compared with the same seeds, on the same questions.

# %%
too_weak = why_too_weak(scores)  # empty, unless the models answer next to nothing
totals = scores.where(kind="total")
printed_totals = printed_accuracies(experiment)["total"]
printed = printed_totals.unstack("dimensions")  # a row for each model, as `difference` expects


def leads_over(others: list[str]) -> Estimates:
    """CBOW+CCD's total accuracy minus that of each of these models, at each dimension."""
    return totals.difference("model", "CBOW+CCD", minus=others, per="dimensions", printed=printed)


trained = [name for name in totals.by("model") if name not in under_trained]
leads = leads_over(trained).table("dimensions").add_suffix(" dimensions")
experiment.table("leads", leads, "CBOW+CCD's lead in points, with its 95% interval.")

# %% [markdown]
# ### Does CBOW+CCD lead at every dimension?
#
# The paper says that it beats the best earlier models "in all dimension settings". The strongest
# that it quotes from other papers are PDC and HDC, apart from a GloVe that had 42 times as much
# text. A dimension bears the claim out only if CBOW+CCD beats both. So at each one, the less
# certain of the two leads decides: the one whose interval reaches lower.

# %%
over_pdc = leads_over(["PDC"])
over_hdc = leads_over(["HDC"])
over_cbow = leads_over(["CBOW"])
over_both = leads_over(["PDC", "HDC"])

weakest = []
for size in vector_sizes:
    at_size = over_both.where(dimensions=size)
    lowest = at_size.frame.sort_values("low")["comparison"].iloc[0]
    weakest.append(at_size.where(comparison=lowest))
weakest = Estimates.concat(weakest)

experiment.claim(
    "The paper's CBOW+CCD beats the best earlier word vectors, PDC and HDC, on analogies",
    "§4.3, Table 3",
    claims.gain(weakest),
    found=(
        f"With {in_millions(tokens)} tokens of text, and depending on the dimension, its accuracy "
        f"minus PDC's is {over_pdc.span()} points, and minus HDC's {over_hdc.span()}. Its lead "
        f"over word2vec's plain CBOW is {over_cbow.span()}."
    ),
    note=(
        "The paper claims a lead at every dimension. The notebook analogies_by_corpus_size follows "
        "the leads as the corpus grows."
    ),
    diagnosis=(
        "The paper quotes PDC from another paper, and prints it within a point of plain CBOW. "
        "Trained on the same text as CBOW, it is well ahead. Our PDC divides its gradient as its "
        "authors' code does, which we adopted after seeing it trail with word2vec's rule. More "
        "text might change the order."
    ),
    undecided=too_weak,
    headline=True,
    question="Does CBOW with CCD beat its best rivals on analogies?",
    brief=f"Against the closest it scores {weakest.listed('at {dimensions} dimensions')}.",
)

# %% [markdown]
# ### Does it lead the other earlier models?
#
# Here the mean lead over the dimensions decides, for each rival that had time to learn.

# %%
others = ["CBOW", "SG"] + [name for name in rivals if name in trained]
mean_leads = leads_over(others).pooled("dimensions")

phrases = []
for name in others:
    lead = mean_leads.where(comparison=f"CBOW+CCD − {name}")
    phrases.append(f"{lead.span()} points for {name}")

experiment.claim(
    f"The paper's CBOW+CCD answers more analogies than the earlier models {in_a_sentence(others)}",
    "Table 3",
    claims.gain(mean_leads),
    found=f"On average, its accuracy minus the earlier model's is {in_a_sentence(phrases)}.",
    note=f"Left out as under-trained: {', '.join(under_trained) or 'none'}.",
    diagnosis="The cause is unknown.",
    undecided=too_weak,
)

# %% [markdown]
# ### Is CBOW ahead of skip-gram?

# %%
over_skipgram = totals.difference("model", "CBOW", minus="SG", per="dimensions", printed=printed)
over_skipgram = over_skipgram.pooled("dimensions")
over_strongest = totals.difference("model", "CBOW", minus=["PDC", "HDC"], per="dimensions")

found = (
    f"With {in_millions(tokens)} tokens of text, CBOW's accuracy minus skip-gram's is "
    f"{over_skipgram.span()} points on average"
)
if experiment.judged:
    found = f"{found}, where the paper has {over_skipgram.frame['printed'].mean():+.1f}"
found = f"{found}. Its accuracy minus that of PDC or HDC is {over_strongest.span()}."

experiment.finding(
    "Is CBOW ahead of skip-gram on analogies?",
    over_skipgram,
    found=too_weak or found,
    note='The paper calls CBOW a "strong baseline", and prints it about level with PDC.',
)

# %% [markdown]
# ### Is it the weight?
#
# PDC and HDC have no λ, and give both costs their full weight. Since the weights scale the learning
# rate, that is λ = 0.5 at twice the rate. The lead over that model decides. We also try a half
# each, and some other values of λ.

# %%
FULL = "both at full weight"
smallest = min(vector_sizes)

weights = {}
for weight in sorted({0.0, 0.5, centric_weight, *other_weights}):
    weights[f"λ = {weight:g}"] = weight

varied = {}
for label, weight in weights.items():
    varied[label] = clone(models["CBOW+CCD"]).set_params(global_weight=weight)
varied["λ = 0"] = models["CBOW"]  # the same model, and already trained
varied[FULL] = clone(varied["λ = 0.5"]).set_params(learning_rate=0.1)

tried = experiment.grid(run, dataset=datasets, size=[smallest], model=varied, seed=seeds)
by_weight = by_kind(tried)

means = by_weight.table("model", "kind").rename_axis("weights")
experiment.table("weights", means, f"Accuracy (%) of CBOW+CCD at {smallest} dimensions.")

# %%
curve = by_weight.where(model=weights).frame
curve = curve.assign(λ=curve["model"].map(weights))

plot = sns.relplot(
    curve,
    kind="line",
    x="λ",
    y="accuracy",
    hue="kind",
    style="kind",
    errorbar="sd",
    markers=True,
    height=3.2,
    aspect=1.5,
)
plot.set_ylabels("accuracy (%)")
caption = f"CBOW+CCD at {smallest} dimensions, ± its standard deviation over seeds."
experiment.figure("weights", plot, caption)

# %%
chosen = f"λ = {centric_weight:g}"
weighted_totals = by_weight.where(kind="total")
over_full = weighted_totals.where(model=chosen) - weighted_totals.where(model=FULL)
over_halves = weighted_totals.where(model=chosen) - weighted_totals.where(model="λ = 0.5")

experiment.claim(
    "Weighting the two costs by λ answers more analogies than full weights, as in PDC",
    "§4.3",
    claims.gain({"the lead over full weights": over_full}),
    found=(
        f"At {smallest} dimensions, {chosen} changes accuracy by {over_full.rounded} points "
        f"compared with full weight for both costs, and by {over_halves.rounded} compared with "
        "half weight for each."
    ),
    diagnosis=(
        "The weights also scale the learning rate. The paper's λ beats weights of a half each, but "
        "doubling both halves gains as much. No other λ that we tried has a higher total."
    ),
    undecided=too_weak,
)

# %% [markdown]
# ### Do the two kinds of question favour different weights?
#
# We split the questions in two. On the validation half, we find the best λ for semantic questions,
# and the best for syntactic ones. On the test half, each kind must then do better at its own λ than
# at the other kind's.

# %%
halves = question_halves(tried.where(model=weights))

if covered_kinds(halves) == ["semantic", "syntactic", "total"]:
    for_semantic = halves.best("model", by="validation_semantic")
    for_syntactic = halves.best("model", by="validation_syntactic")
    at_semantic_best = halves.where(model=for_semantic)
    at_syntactic_best = halves.where(model=for_syntactic)
    semantic_gain = at_semantic_best.on("semantic") - at_syntactic_best.on("semantic")
    syntactic_gain = at_syntactic_best.on("syntactic") - at_semantic_best.on("syntactic")

    experiment.claim(
        "Semantic and syntactic analogies favour different weights λ for the global cost",
        "§4.3",
        claims.gain({"semantic": semantic_gain, "syntactic": syntactic_gain}),
        found=(
            f"On half of the questions, semantic ones do best at {for_semantic} and syntactic ones "
            f"at {for_syntactic}. On the rest, giving each kind its own λ in place of the other's "
            f"changes semantic accuracy by {semantic_gain.rounded} points, and syntactic accuracy "
            f"by {syntactic_gain.rounded}."
        ),
        diagnosis="The cause is unknown. We tried only a few values of λ.",
        undecided=too_weak,
    )

# %% [markdown]
# ## What to try next
#
# - Section 4.3 says that dimension matters more than corpus size. Halve each in turn, and compare.
# - SG+CCD and HDC have the same two costs, with different weights. Try `centric_weight = 0.5`.

# %%
experiment.finish()
