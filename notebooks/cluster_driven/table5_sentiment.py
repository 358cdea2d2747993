# %% [markdown]
# # Table 5: sentiment analysis on four datasets
#
# *Cluster-Driven Model for Improved Word and Text Embedding* (Zhao et al., 2016), section 5.4.
#
# The average of a text's word vectors knows nothing of word order. How far can it go, if the words
# were trained on whole texts? In the paper's table, such text vectors
#
# - **beat paragraph vectors**, which are trained for each text, and
# - **compete** with the best models of their day, which do use word order.
#
# It also compares its own two models, and finds them alike on documents but not on sentences.

# %% tags=["parameters"]
dataset = "demo_imdb"  # paper: "imdb". A name, a path or a mapping
documents = []  # paper: ["rt2k"]. More datasets of documents, each helped by the first one's texts
sentences = ["demo_rt"]  # paper: ["rts"]. Datasets of sentences, helped likewise
sentences_alone = []  # paper: ["subj"]. Datasets of sentences, each trained on its own
unlabelled = ""  # "imdb_unlabelled" for the Ensemble, the one rival whose authors read it
limit = 800  # ours: how many texts to draw from each dataset; 0 takes them all
n_folds = 3  # paper: 10, for a dataset that comes with no split
global_weights = [0.9, 1.0]  # ours: the values of λ that CCD chooses from, on documents
pairwise_weights = [1.0]  # ours: likewise for PCD, which costs far more
local = "cbow"  # authors' code; or "skipgram"
vector_size = 32  # authors' code: 100
epochs = 10  # authors' code: 20
pairwise_epochs = 10  # authors' code: 30, for PCD
positive = 10  # authors' code: 30 words from the same text for each word, in PCD
min_count = 1  # authors' code: 1. The datasets in sentences_alone always keep every word
more_epochs = 15  # ours: the paragraph vectors also try this many epochs
higher_rate = 0.1  # ours: they also try this learning rate, in place of word2vec's usual one
narrow_window = 1  # ours: PV-DM also tries this many words on each side, in place of 5
narrow_sample = 0.0001  # ours: that window's subsampling, in place of 0.001; less skips more words
rivals = []  # ours: the networks to include, such as ["DAN", "CNN"]; see table5_rivals
seeds = [0]  # ours
costly_seeds = [0]  # ours: for PCD and PV-DM, which take longest
rival_seeds = []  # ours: for the networks that decide no claim; empty means `seeds`
replay = False  # True reads finished runs from the published record, in place of training
output_dir = ""  # where tables and plots go; empty means runs/notebook/table5_sentiment
jobs = -1  # how many runs go at once; -1 means one for each core

# %%
from collections.abc import Iterator

import numpy as np
import pandas as pd

from paravec import ClusterDriven, ParagraphVector
from paravec.data import load_dataset, tokenize_reviews
from paravec.evaluation import classify
from paravec.experiments import Estimates, Experiment, Runs, claims, cpu_seconds, encode, plots
from paravec.studies.table5_rivals import STRONGEST_NETWORK, remarks, run_rivals, under_trained

experiment = Experiment("table5_sentiment", globals())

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
# ## The paper's models
#
# Both draw the words of one text together. The *centric* model (CCD) pulls each word towards a
# centroid, a vector that is learned for its text. The *pairwise* model (PCD) pulls each word
# towards other words of its text. Either cost, $G$, can be added to the cost $L$ of CBOW, which
# predicts a word from the few around it (eq. 7):
#
# $$(1 - \lambda) \, L + \lambda \, G$$
#
# A text's vector is then the mean of its words' vectors (VecAvg). The row CON. joins a paragraph
# vector (PV) to that mean: one more vector, trained to predict the text's words. `classify` fits
# logistic regression to the vectors, and scores it. `run` trains CCD, and `run_pairwise` PCD.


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
def run_pairwise(dataset: dict, weight: float, seed: int) -> Iterator[dict]:
    data, *unlabelled = [load_dataset(name) for name in dataset["texts"]]
    model = ClusterDriven(cluster="pairwise", positive=positive, epochs=pairwise_epochs)
    model.set_params(local=local if weight < 1 else None, global_weight=weight)
    model.set_params(vector_size=vector_size, random_state=seed)
    model.fit(encode(data, *unlabelled, tokenizer=tokenize_reviews, min_count=dataset["min_count"]))
    for label, pooling in {"VecAvg": "average", "Concatenation": "concat"}.items():
        vectors = model.set_params(pooling=pooling).transform(data.texts)
        yield {"pooling": label, **classify(vectors, data, n_folds=n_folds)}


# %% [markdown]
# On sentences the paper's models stand alone, so λ is 1. On documents it leaves λ open, so
# `experiment.tune` tries each value, and keeps the one that does best on validation texts, which
# are a tenth of the training texts. `over` gives the values to try, and `where` says that VecAvg's
# score decides.
#
# A dataset with no test set is cut into parts, called folds, which are tested in turn. Each fold
# then chooses for itself, so that no text helps to choose the model that is tested on it.


# %%
def centric_choices(dataset: str) -> list[float]:
    return global_weights if dataset in long else [1.0]


def pairwise_choices(dataset: str) -> list[float]:
    return pairwise_weights if dataset in long else [1.0]


centric = experiment.tune(
    run,
    over={"weight": centric_choices},
    where={"pooling": "VecAvg"},
    dataset=corpora,
    seed=seeds,
)
pairwise = experiment.tune(
    run_pairwise,
    over={"weight": pairwise_choices},
    where={"pooling": "VecAvg"},
    dataset=corpora,
    seed=costly_seeds,
)

# %% [markdown]
# The paper does not say which model CON. is made from. So the validation texts choose that too, on
# each dataset, with the first seed.

# %%
ccd = centric.where(pooling="VecAvg").assign(method="CCD")
pcd = pairwise.where(pooling="VecAvg").assign(method="PCD")

both_models = Runs.concat([centric.assign(made_from="CCD"), pairwise.assign(made_from="PCD")])
joined = both_models.where(pooling="Concatenation").assign(method="CON.")
con = joined.choose("made_from", per="dataset")

# %% [markdown]
# ## The baselines
#
# A paragraph vector is trained to predict its text's words, alone (PV-DBOW) or together with the
# words nearby (PV-DM). A weak baseline would flatter the paper, so both choose their settings on
# validation texts too. Each tries three schedules: the usual one, more epochs, and a higher
# learning rate.


# %%
def run_paragraph(dataset: dict, settings: dict, seed: int) -> dict:
    data, *unlabelled = [load_dataset(name) for name in dataset["texts"]]
    model = ParagraphVector(vector_size=vector_size, random_state=seed, **settings)
    model.fit(encode(data, *unlabelled, tokenizer=tokenize_reviews, min_count=dataset["min_count"]))
    return classify(model.document_vectors_[: len(data.texts)], data, n_folds=n_folds)


# %%
schedules = {
    f"{epochs} epochs": {"epochs": epochs},
    f"{more_epochs} epochs": {"epochs": more_epochs},
    f"{epochs} epochs at rate {higher_rate:g}": {"epochs": epochs, "learning_rate": higher_rate},
}
pv_dbow = experiment.tune(run_paragraph, over={"settings": schedules}, dataset=corpora, seed=seeds)

# %% [markdown]
# PV-DM tries its usual settings once. It then tries all three schedules with a narrower window, and
# with more of the commonest words skipped.

# %%
narrow = {"architecture": "dm", "window": narrow_window, "sample": narrow_sample}
dm_settings = {"usual": {"architecture": "dm", "epochs": epochs}}
for name, schedule in schedules.items():
    dm_settings[f"narrow, {name}"] = narrow | schedule
pv_dm = experiment.tune(
    run_paragraph, over={"settings": dm_settings}, dataset=corpora, seed=costly_seeds
)

# %% [markdown]
# The paper quotes its other rows from earlier work, and we train them on the same splits. SVM is a
# linear classifier of the single words (uni), pairs (bi) or triples (tri) in a text. NBSVM first
# weights each by how well it tells the labels apart. The rest are the neural networks that `rivals`
# names, which [table5_rivals](table5_rivals.ipynb) describes.

# %%
kinds = {
    "dataset": main,
    "documents": more_documents,
    "sentences": helped_sentences,
    "sentences_alone": lone_sentences,
}
others = run_rivals(
    experiment,
    rivals,
    kinds,
    unlabelled=experiment.datasets(unlabelled, limit=limit),
    seeds=seeds,
    other_seeds=rival_seeds,
    n_folds=n_folds,
    replay=replay,
)

# %% [markdown]
# ## Table 5

# %%
paragraph_vectors = [pv_dm.assign(method="PV-DM"), pv_dbow.assign(method="PV-DBOW")]
runs = Runs.concat([pcd, ccd, con, *paragraph_vectors, others])
paper = experiment.printed("cluster_driven/table5")

experiment.paper_table(
    "table5",
    runs.table("method", "dataset"),
    paper,
    reproduces="Table 5 of Zhao et al. (2016)",
    data=long | short,
    caption="Accuracy (%), the mean over seeds. A dash stands for a model that we did not run.",
    why=(
        "The paper credits PV-DM to Mesnil et al., whose script has no PV-DM, so its settings are "
        "unknown. At equal settings, the gensim library's PV-DM scores as low as ours. Our PV-DBOW "
        "is higher on sentences, where validation chose more epochs or a higher learning rate. On "
        "RT-s the authors' script fits the classifier to IMDB, and doing so closes about half of "
        "CCD's gap. Our CNN starts from word vectors of a third of the original's size, trained on "
        "far less text. On RT-2k, CON. depends on the model that each fold chooses. We do not know "
        "why CCD falls short there, nor what causes the gaps of DAN-RAND and RNN-LM, which we "
        "built ourselves and tuned to no dataset."
    ),
)

# %% [markdown]
# We did not run SA-LSTM, which needs days of CPU time, nor the recursive networks (RecNN,
# RecNN-RNN, WNN and BENN), which need a parse of every sentence. The remarks below say if a network
# starts from our word vectors, was left out, or is *under-trained*, which means that it was still
# improving when its training ended.

# %%
network_remarks = remarks(others, rivals)
if len(network_remarks):
    experiment.table("remarks", network_remarks, "Remarks on the networks' rows.")

# %%
plot = plots.dots(runs, "dataset", "method", paper)
experiment.figure("accuracy", plot, "Each method's accuracy, with its 95% interval.")

# %% [markdown]
# ## The answers
#
# Each comparison is paired: both methods label the same test texts, so a text that is hard for
# both does not widen the interval.
#
# A fold has few validation texts, so its choices are partly luck. To see how much they matter, we
# first take each of the paper's models at λ = 1 in every fold. This table decides no claim.

# %%
long_corpora = {title: corpora[title] for title in long}
fixed_ccd = experiment.grid(run, dataset=long_corpora, weight=[1.0], seed=seeds)
fixed_pcd = experiment.grid(run_pairwise, dataset=long_corpora, weight=[1.0], seed=costly_seeds)
fixed = Runs.concat(
    [
        fixed_ccd.where(pooling="VecAvg").assign(method="CCD"),
        fixed_pcd.where(pooling="VecAvg").assign(method="PCD"),
        fixed_ccd.where(pooling="Concatenation").assign(method="CON. from CCD"),
        fixed_pcd.where(pooling="Concatenation").assign(method="CON. from PCD"),
        pv_dbow.assign(method="PV-DBOW"),
    ]
)
from_ccd = fixed.difference("method", "CON. from CCD", minus="PV-DBOW", per="dataset")
from_pcd = fixed.difference("method", "CON. from PCD", minus="PV-DBOW", per="dataset")
fixed_gap = fixed.difference("method", "CCD", minus="PCD", per="dataset")

unchosen = Estimates.concat([from_ccd, from_pcd, fixed_gap]).table(columns="dataset")
experiment.table("fixed_weight", unchosen, "Points of accuracy, with λ = 1 in every fold.")

# %% [markdown]
# ### Does CON. beat the paragraph vectors?
#
# The paper quotes both baselines from earlier work. Ours were tuned on each dataset.

# %%
leads = runs.difference("method", "CON.", minus=["PV-DBOW", "PV-DM"], per="dataset", printed=paper)
over_dbow = leads.where(comparison="CON. − PV-DBOW")
over_dm = leads.where(comparison="CON. − PV-DM")

experiment.claim(
    "The paper's best text vector (CON.) beats both kinds of paragraph vector",
    "Table 5",
    claims.gain(leads),
    found=(
        f"Using CON. changes accuracy by {over_dbow.span()} points compared with one kind "
        f"(PV-DBOW), and by {over_dm.span()} compared with the other (PV-DM)."
    ),
    data=long | short,
    note="Our PV-DM is well below its printed scores, which inflates the leads over it.",
    diagnosis=(
        "On RT-2k the answer turns on how CON. is made, which the paper leaves open and our folds "
        "choose on few texts. With λ = 1 in every fold, its lead over PV-DBOW is "
        f"{from_ccd.listed('on {dataset}')} if it is made from CCD, and "
        f"{from_pcd.listed('on {dataset}')} if from PCD. Our PV-DBOW is also above its printed "
        "score on RT-2k, and the cause of that is unknown."
    ),
)

# %% [markdown]
# ### Do the text vectors compete with the best of their day?
#
# On each dataset we take the rival with the highest printed score, of those that we ran: the
# Ensemble on IMDB, NBSVM-bi on RT-2k, and the CNN on sentences. NBSVM-bi also takes the place of a
# network that was left out or is under-trained. To compete is to be no more than a point behind.


# %%
def strongest_rival(title: str) -> str:
    network = STRONGEST_NETWORK.get(title)
    methods_run = set(others.where(dataset=title).frame["method"])
    if network in methods_run and title not in under_trained(others, network):
        return network
    return "NBSVM-bi"


each_gap = []
for title in corpora:
    on_dataset = runs.where(dataset=title)
    rival = strongest_rival(title)
    gap = on_dataset.difference("method", "CON.", minus=rival, per="dataset", printed=paper)
    each_gap.append(gap)
gaps = Estimates.concat(each_gap)
gaps  # a row for each dataset

# %%
found = (
    "Of the rivals that we ran, we take the one with the best printed score. Using the paper's "
    f"best text vector in its place changes accuracy by {gaps.listed('points on {dataset}')}."
)
brief = f"They score {gaps.span()} against our best rival."

behind = gaps.frame.query("high < 0")  # where the whole interval is below zero
if len(behind) and len(gaps) > 1:
    deficits = f"{-behind['value'].max():.1f} to {-behind['value'].min():.1f}"
    brief = f"On {len(behind)} of {len(gaps)} datasets they trail our best rival, by {deficits}."
    found = f"{found} So it is measurably behind on {len(behind)} of {len(gaps)} datasets."
competing = claims.no_worse(gaps)
if competing.answer == "cannot tell":
    brief = f"{brief} We allow a point, and cannot tell if the true gap is larger."
brief = f"{brief} The paper's own table has them behind too."
if "DCNN" in others.by("method"):
    over_dcnn = runs.difference("method", "CON.", minus="DCNN", per="dataset")
    found = f"{found} Its lead over DCNN, a network that models structure, is {over_dcnn.span()}."

experiment.claim(
    "The text vectors compete with the best models of their day",
    "Abstract, §5.4",
    competing,
    found=found,
    note=(
        "The paper's own table has CON. 1 to 3 points behind these rivals on IMDB, RT-s and Subj, "
        "so its authors may mean a wider margin than ours. Our Ensemble and CNN score below their "
        "printed figures, which favours the paper."
    ),
    diagnosis="The paper's own table has CON. behind on IMDB, RT-s and Subj, by as much or more.",
    headline=True,
    question="Do the paper's text vectors compete with the best models?",
    brief=brief,
    on_own_data="The text vectors compete with NBSVM, a strong classifier of words and pairs",
)

# %% [markdown]
# ### How do the paper's two models compare?

# %%
ccd_less_pcd = runs.difference("method", "CCD", minus="PCD", per="dataset", printed=paper)
on_documents = ccd_less_pcd.where(dataset=long)
on_sentences = ccd_less_pcd.where(dataset=short)
switching = "Going from PCD to CCD"

experiment.claim(
    "The pairwise model (PCD) and the centric one (CCD) score almost the same on documents",
    "§2.2.2, §5.3",
    claims.no_effect(on_documents),
    found=f"{switching} changes accuracy by {on_documents.listed('points on {dataset}')}.",
    data=long,
    note=(
        "This turns on the folds' choices of λ. With λ = 1 in every fold the change is "
        f"{fixed_gap.listed('on {dataset}')}, and on RT-2k its interval allows a loss of a point."
    ),
    diagnosis="CCD falls short of its printed score on RT-2k, and the cause is unknown.",
    on_own_data="The pairwise model (PCD) and the centric one (CCD) score almost the same",
)

# %% [markdown]
# The paper finds CCD weaker on sentences. Its guess is that a centroid learned from a few words is
# too noisy.

# %%
experiment.claim(
    "The centric model (CCD) is weaker than the pairwise one (PCD) on sentences",
    "§2.2.2",
    claims.loss(on_sentences),
    found=f"{switching} changes accuracy by {on_sentences.listed('points on {dataset}')}.",
    data=short,
    diagnosis=(
        "As in the paper, RT-s is trained together with IMDB's documents. Without them our CCD is "
        "far weaker than PCD. Why the paper finds it weaker even with them is unknown."
    ),
)

# %% [markdown]
# The IMDB texts that are added to RT-s are whole documents. So we also train both models on its
# sentences alone, to see what the added texts hide.

# %%
unhelped = {}
for title, data in helped_sentences.items():
    unhelped[f"{title} alone"] = {"texts": [data], "min_count": 1}

if unhelped:
    ccd_alone = experiment.grid(run, dataset=unhelped, weight=[1.0], seed=seeds)
    pcd_alone = experiment.grid(run_pairwise, dataset=unhelped, weight=[1.0], seed=seeds)
    both = Runs.concat([ccd_alone.assign(method="CCD"), pcd_alone.assign(method="PCD")])
    averaged = both.where(pooling="VecAvg")
    alone = averaged.difference("method", "CCD", minus="PCD", per="dataset")
    experiment.table("sentences_alone", alone, "Points of accuracy, with no documents added.")

# %% [markdown]
# ## What the validation texts chose
#
# Each choice was made with the first seed. The paper's caption says that it mixes its models with
# CBOW on documents. Where the validation texts choose λ = 1, ours stand alone there too.
#
# [Figure 4](figure4_global_weight.ipynb) follows CCD over the whole range of λ, and
# [table5_checks](table5_checks.ipynb) looks into the gaps between our table and the printed one.

# %%
candidates = {
    "CCD": centric.trials.assign(candidate=centric.trials["weight"].map("λ = {:g}".format)),
    "PCD": pairwise.trials.assign(candidate=pairwise.trials["weight"].map("λ = {:g}".format)),
    "CON.": con.trials.assign(candidate=con.trials["made_from"]),
    "PV-DBOW": pv_dbow.trials.assign(candidate=pv_dbow.trials["settings"]),
    "PV-DM": pv_dm.trials.assign(candidate=pv_dm.trials["settings"]),
}
tried = pd.concat(candidates, names=["method"])
validation = tried.pivot_table(
    "validation_accuracy", ["method", "candidate"], "dataset", sort=False
)
experiment.table("validation", validation, "Validation accuracy (%), over all the folds.")

# %% [markdown]
# A fold of a small dataset has few validation texts, so the folds do not all choose alike. A
# dataset with a test set of its own counts as one fold.

# %%
tried["folds"] = tried["folds"].map(len)
folds = tried.pivot_table("folds", ["method", "candidate"], "dataset", sort=False)
experiment.table("folds", folds, "How many folds choose each candidate.", digits=0)

# %% [markdown]
# ## Every score
#
# Macro F1 weighs every label equally, however rare. The majority class is what always guessing the
# commonest label scores.

# %%
caption = "Accuracy ± its standard deviation over seeds, and macro F1 (%)."
experiment.scores("scores", runs, ["dataset", "method"], caption)

# %% [markdown]
# ## What to try next
#
# - Lower `positive` or `pairwise_epochs`. How much of PCD's cost does its accuracy need?
# - Leave 1.0 out of `global_weights`, so that CBOW is always mixed in. What does CCD lose?

# %%
experiment.finish()
