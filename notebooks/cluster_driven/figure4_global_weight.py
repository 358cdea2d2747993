# %% [markdown]
# # Figure 4: how much global information does sentiment need?
#
# *Cluster-Driven Model for Improved Word and Text Embedding* (Zhao et al., 2016), section 5.3.
#
# *Best* and *worst* fit the same few words around them, so a model that sees only those words puts
# them side by side. They seldom share a review, so a model that sees the whole text pulls them
# apart. The paper calls what the whole text adds *global information*. Its model is the first kind
# when a weight, λ, is 0, and the second kind when λ is 1. The paper reports that
#
# - on documents, raising λ gains **nearly five points** of accuracy, and on sentences little;
# - a vector that is trained for each text is **no better** than the plain average of its words';
# - those two vectors **joined together** beat either.

# %% tags=["parameters"]
dataset = "demo_imdb"  # paper: "imdb". λ is chosen on it. A name, a path or a mapping
documents = []  # paper: ["rt2k"]. More datasets of documents, each helped by the first one's texts
sentences = ["demo_rt"]  # paper: ["rts"]. Datasets of sentences, helped likewise
sentences_alone = []  # paper: ["subj"]. Datasets of sentences, each trained on its own
limit = 800  # ours: how many texts to draw from each dataset; 0 takes them all
n_folds = 3  # paper: 10, for a dataset that comes with no split
global_weights = [0.0, 0.5, 0.9, 1.0]  # ours: the values of λ; the authors' code has 0, 0.5 and 1
local = "cbow"  # authors' code; or "skipgram"
vector_size = 32  # authors' code: 100
epochs = 10  # authors' code: 20
pairwise_epochs = 10  # authors' code: 30, for PCD, which is tried on sentences
positive = 10  # authors' code: 30 words from the same text for each word, in PCD
min_count = 1  # authors' code: 1. The datasets in sentences_alone always keep every word
seeds = [0]  # ours
replay = False  # True reads finished runs from the published record, in place of training
output_dir = ""  # where tables and plots go; empty means runs/notebook/figure4_global_weight
jobs = -1  # how many runs go at once; -1 means one for each core

# %%
from collections.abc import Iterator

import numpy as np
import seaborn as sns

from paravec import ClusterDriven
from paravec.data import load_dataset, tokenize_reviews
from paravec.evaluation import classify
from paravec.experiments import Estimates, Experiment, Runs, claims, cpu_seconds, encode

experiment = Experiment("figure4_global_weight", globals())

# %% [markdown]
# ## The data
#
# IMDB and RT-2k hold whole film reviews, and RT-s and Subj hold single sentences. RT-2k and RT-s
# are small, so the paper adds IMDB's texts to them while it trains the vectors. As in the paper,
# that training sees the test texts, but never a label.
#
# `experiment.datasets` gives a dict from each dataset's title to how it is loaded. `|` merges two
# dicts.

# %%
main = experiment.datasets(dataset, limit=limit)
more_documents = experiment.datasets(*documents, limit=limit)
helped_sentences = experiment.datasets(*sentences, limit=limit)
lone_sentences = experiment.datasets(*sentences_alone, limit=limit)

long = main | more_documents  # the datasets of documents
short = helped_sentences | lone_sentences  # the datasets of sentences
first = list(main)[0]  # the first dataset's title

# For each dataset, what the vectors train on: its own texts, then any added.
corpora = {first: {"texts": [main[first]], "min_count": min_count}}
for title, data in (more_documents | helped_sentences).items():
    corpora[title] = {"texts": [data, main[first]], "min_count": min_count}
for title, data in lone_sentences.items():
    corpora[title] = {"texts": [data], "min_count": 1}

# %% [markdown]
# ## The method
#
# Two costs act on the same word vectors. The local cost $L$ is that of CBOW, which predicts a word
# from the few around it. The global cost $G$ is that of the paper's centric model (CCD), which
# pulls each word towards a centroid, a vector that is learned for its text. Training lowers their
# weighted sum (eq. 7):
#
# $$(1 - \lambda) \, L + \lambda \, G$$
#
# So λ = 0 is plain CBOW, and λ = 1 is CCD alone. The trained words are then *pooled* into one
# vector for each text, in three ways (section 2.4):
#
# - **VecAvg** is the mean of the words' vectors.
# - **PV**, a paragraph vector, is a new vector that is trained to predict the text's words.
# - **Concatenation** joins those two, end to end.
#
# `classify` fits logistic regression to the training texts' vectors, and scores it on the rest.
# `experiment.grid` calls `run` for every dataset, λ and seed, and makes one table of the results.


# %%
def run(dataset: dict, weight: float, seed: int) -> Iterator[dict]:
    data, *unlabelled = [load_dataset(name) for name in dataset["texts"]]
    corpus = encode(data, *unlabelled, tokenizer=tokenize_reviews, min_count=dataset["min_count"])
    model = ClusterDriven(
        local=local if weight < 1 else None,  # at λ = 1 there is no local cost
        global_weight=weight,
        vector_size=vector_size,
        epochs=epochs,
        random_state=seed,
    )
    started = cpu_seconds()
    model.fit(corpus)
    cost = {"train_seconds": cpu_seconds() - started}

    # Only the dataset's own texts are classified, and not the added ones.
    average = model.transform(data.texts)
    paragraph = model.set_params(pooling="paragraph").transform(data.texts)
    pooled = {"VecAvg": average, "PV": paragraph, "Concatenation": np.hstack([average, paragraph])}
    for pooling, vectors in pooled.items():
        yield {"pooling": pooling, **classify(vectors, data, n_folds=n_folds), **cost}


# %%
runs = experiment.grid(run, dataset=corpora, weight=global_weights, seed=seeds)

# %% [markdown]
# ## Figure 4
#
# The paper draws the two datasets of documents, and prints no values for its curves.


# %%
def draw_curves(titles: dict) -> sns.FacetGrid:
    """Accuracy against λ, with a panel for each of these datasets."""
    plot = sns.relplot(
        runs.where(dataset=titles).frame,
        kind="line",
        x="weight",
        y="accuracy",
        hue="pooling",
        style="pooling",
        markers=True,
        errorbar="sd",
        col="dataset",
        col_wrap=min(2, len(titles)),
        height=3.2,
        facet_kws={"sharey": False},
    )
    if not experiment.judged:  # not the paper's data, so show what guessing would score
        plot.map(sns.lineplot, "weight", "majority", color="grey", linestyle=":")
    plot.set_titles("{col_name}")
    plot.set_axis_labels("λ, the weight of global information", "accuracy (%)")
    return plot


caption = "Test accuracy against λ. A band is one standard deviation over the seeds."
if not experiment.judged:
    caption = f"{caption} The grey line is what always guessing the commonest label scores."

# %%
experiment.figure(
    "figure4", draw_curves(long), caption, reproduces="Figure 4 of Zhao et al. (2016)", data=long
)

# %% [markdown]
# The paper draws no curves for the datasets of sentences. Here are ours.

# %%
if short:
    experiment.figure("sentences", draw_curves(short), caption)

# %% [markdown]
# ## The answers
#
# Each comparison is paired: both models label the same test texts, so a text that is hard for both
# does not widen its 95% interval.
#
# ### What does global information gain?
#
# Picking the top of a test curve would flatter the paper. So λ is chosen on validation texts, a
# tenth of the first dataset's training texts, and is compared with the lowest λ. The first seed
# makes the choice.
#
# If that dataset is cross-validated, one fold's validation texts are the other folds' test texts.
# So each fold then chooses its own λ, and the other datasets take the commonest choice.

# %%
weights = sorted(global_weights)
lowest = weights[0]
highest = weights[-1]

raised_weights = weights[1:] or weights  # all but the lowest, unless it is the only one
candidates = runs.where(dataset=first, weight=raised_weights)
on_first = candidates.choose("weight", where={"pooling": "VecAvg"})
chosen = on_first.frame["weight"].iloc[0]

winners = on_first.trials.query("chosen")["weight"]
if len(winners) == 1:
    label = chosen
    raised_to = f"{chosen:g}"
    experiment.say(f"With VecAvg, the validation texts choose **λ = {chosen:g}**.")
else:
    label = "chosen weight"
    raised_to = "the one that validation chose"
    choices = ", ".join(f"{weight:g}" for weight in winners)
    experiment.say(f"Each fold is scored at its own λ ({choices}). The commonest is {chosen:g}.")

# %%
on_others = runs.where(weight=chosen, dataset=list(corpora)[1:])
raised = Runs.concat([on_first, on_others]).assign(weight=label)
compared = Runs.concat([raised, runs.where(weight=lowest)])
gains = compared.difference("weight", label, minus=lowest, per=["dataset", "pooling"])
if gains:
    caption = "Points of accuracy gained by raising λ, for each pooling, with 95% intervals."
    experiment.table("gains", gains.table("pooling"), caption)

# %% [markdown]
# We judge the claim on VecAvg, which is the pooling that the paper goes on to use in Table 5.

# %%
printed_gain = experiment.printed("cluster_driven/text", "gain from global information")
on_documents = gains.where(pooling="VecAvg", dataset=long).beside(printed_gain)
raising = f"Raising the weight given to whole texts from {lowest:g} to {raised_to}"

found = f"{raising} changes accuracy by {on_documents.listed('points on {dataset}')}."
if experiment.judged:
    found = f"{found} The paper reports a gain of nearly {printed_gain:g}."

experiment.claim(
    "Global information raises sentiment accuracy on documents",
    "§5.3, Conclusion",
    claims.gain(on_documents),
    found=found,
    data=long,
    headline=True,
    question="Does global context help to tell the sentiment of a document?",
    brief=f"The gain is {on_documents.span()} points (paper: nearly {printed_gain:g}).",
    on_own_data="Global information raises accuracy",
)

# %% [markdown]
# A window of a few words already covers most of a sentence, so the paper expects little gain there.
# We take "little" to mean less than a point.
#
# The paper calls CCD weak on sentences, so CCD alone would be too easy a test. We also train its
# pairwise model (PCD), which pulls each word towards other words of its text. These are the runs of
# [Table 5](table5_sentiment.ipynb), at λ = 1.


# %%
def run_pairwise(dataset: dict, weight: float, seed: int) -> Iterator[dict]:
    data, *unlabelled = [load_dataset(name) for name in dataset["texts"]]
    model = ClusterDriven(cluster="pairwise", positive=positive, epochs=pairwise_epochs)
    model.set_params(local=local if weight < 1 else None, global_weight=weight)
    model.set_params(vector_size=vector_size, random_state=seed)
    model.fit(encode(data, *unlabelled, tokenizer=tokenize_reviews, min_count=dataset["min_count"]))
    for label, pooling in {"VecAvg": "average", "Concatenation": "concat"}.items():
        vectors = model.set_params(pooling=pooling).transform(data.texts)
        yield {"pooling": label, **classify(vectors, data, n_folds=n_folds)}


# %%
averaged = runs.where(pooling="VecAvg")
on_sentences = {"CCD": gains.where(pooling="VecAvg", dataset=short)}

if short:
    sentence_corpora = {title: corpora[title] for title in short}
    pairwise = experiment.grid(run_pairwise, dataset=sentence_corpora, weight=[1.0], seed=seeds)
    at_lowest = averaged.where(weight=lowest).assign(model=f"λ = {lowest:g}")
    both = Runs.concat([pairwise.where(pooling="VecAvg").assign(model="PCD"), at_lowest])
    on_sentences["PCD"] = both.difference("model", "PCD", minus=f"λ = {lowest:g}", per="dataset")

# %%
middle = 0.5 if 0.5 in weights else weights[len(weights) // 2]
halfway = averaged.difference("weight", middle, minus=lowest, per="dataset").where(dataset=short)

checks = {}
phrases = []
for model, gain in on_sentences.items():
    checks[model] = claims.below(gain, 1)
    phrases.append(f"by {gain.listed('on {dataset}')} with {model}")
every_gain = Estimates.concat(on_sentences.values())

experiment.claim(
    "Global information gains little on sentences",
    "§5.3",
    checks,
    found=f"Learning from whole texts changes accuracy, in points, {', and '.join(phrases)}.",
    data=short,
    note=(
        f"The bound of a point is ours. λ = {chosen:g} decides for CCD, and λ = 1 for PCD. The "
        f"paper may mean a mixture with CBOW: at λ = {middle:g}, CCD's gain is "
        f"{halfway.listed('on {dataset}')}. As in the paper, RT-s is trained together with IMDB's "
        "documents. These figures are for the average of the words. A paragraph vector starts "
        "lower on sentences, and gains more."
    ),
    diagnosis=(
        "The cause is unknown. The paper prints no score for CBOW on sentences, and it does call "
        "its models strong there when they stand alone."
    ),
    headline=True,
    minor=True,
    question="Does global context gain little on single sentences?",
    brief=f'The gain is {every_gain.span()}, and we take "little" to mean under a point.',
)

# %% [markdown]
# ### Is more of it better still?
#
# The paper says that documents prefer *more* global information. If so, the right end of each curve
# should lie above its middle.

# %%
averaged_documents = averaged.where(dataset=long)
further = averaged_documents.difference("weight", highest, minus=middle, per="dataset")

experiment.claim(
    "On documents, more global information is better than some",
    "§5.3, Figure 4",
    claims.gain(further),
    found=(
        f"Raising the weight given to whole texts from {middle:g} to {highest:g} changes accuracy "
        f"by {further.listed('points on {dataset}')}."
    ),
    data=long,
    on_own_data="More global information is better than some",
)

# %% [markdown]
# At λ = 1 there is no local cost to compute, so the paper also expects training to be quicker.

# %%
if middle < 1 and highest == 1:
    timings = averaged.where(dataset=first).frame
    # On your own texts each λ gets the epochs that it needs, so we compare one epoch's time.
    per_run = timings["train_seconds"] / timings.get("epochs", 1)
    seconds = per_run.groupby(timings["weight"]).mean()
    share = seconds[highest] / seconds[middle]
    experiment.claim(
        "CCD trains faster alone than together with CBOW",
        "§5.3",
        claims.holds(share < 1, f"{share:.0%}", "less CPU time"),
        found=(
            f"Learning from whole texts alone takes {share:.0%} of the CPU time of learning from "
            "nearby words as well."
        ),
        data=first,
        undecided=claims.too_brief(timings["train_seconds"].max()),
    )

# %% [markdown]
# ### Which pooling is best?
#
# The paper compares whole curves, so we take each pooling's mean accuracy over all the values of λ.
# PV is "no better" if VecAvg is at most a point behind it.

# %%
curves = runs.where(dataset=long).mean("weight")
over_paragraph = curves.difference("pooling", "VecAvg", minus="PV", per="dataset")

at_highest = runs.where(dataset=long, weight=highest)
at_the_end = at_highest.difference("pooling", "VecAvg", minus="PV", per="dataset")
WHOLE_CURVE = f"These figures are means over {len(weights)} values of λ."

experiment.claim(
    "A paragraph vector is no better than the average of the word vectors",
    "§5.3, Conclusion",
    claims.no_worse(over_paragraph),
    found=(
        "Averaging a text's word vectors, in place of training a vector for it, changes accuracy "
        f"by {over_paragraph.listed('points on {dataset}')}."
    ),
    data=long,
    note=f"{WHOLE_CURVE} At λ = {highest:g} the change is {at_the_end.listed('on {dataset}')}.",
    headline=True,
    minor=True,
    question="Is the average of a text's words as good as a paragraph vector?",
    brief=f"Its lead is {over_paragraph.span()}.",
)

# %%
joined = curves.difference("pooling", "Concatenation", minus=["VecAvg", "PV"], per="dataset")
to_average = joined.where(comparison="Concatenation − VecAvg")
to_paragraph = joined.where(comparison="Concatenation − PV")

experiment.claim(
    "Joining the paragraph vector to the average does better than either",
    "Figure 4",
    claims.gain(joined),
    found=(
        f"Joining the two changes accuracy by {to_average.span()} points compared with the average "
        f"alone, and by {to_paragraph.span()} compared with the paragraph vector alone."
    ),
    data=long,
    note=WHOLE_CURVE,
    diagnosis=(
        "On IMDB our paragraph vector is over a point behind the average, and adds almost nothing "
        "to it: the interval only just includes zero. The paper's Table 5 has it add half a point. "
        "The cause is unknown."
    ),
)

# %% [markdown]
# ## The numbers behind the curves
#
# Macro F1 is a score that weighs every label equally, however rare. The majority class is what
# always guessing the commonest label scores.

# %%
caption = "Accuracy ± its standard deviation over seeds, and macro F1 (%), at each weight λ."
experiment.scores("accuracy", runs, ["dataset", "weight"], caption, columns="pooling")

# %% [markdown]
# ## What to try next
#
# - Set `local = "skipgram"`, which predicts the words around from the one in the middle. Does that
#   stronger local model leave less for λ to add?
# - At λ = 0.5, each cost takes steps of half the usual size. Raise `epochs`. Does the middle of
#   each curve catch up with its right end?

# %%
experiment.finish()
