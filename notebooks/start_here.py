# %% [markdown]
# # Start here
#
# paravec is a runnable companion to two papers about turning texts into vectors. Each makes one
# small change to the word2vec family.
#
# - **The cluster-driven paper** (Zhao, Liu, Li and Du, ECAI 2016) learns a word from the whole text
#   around it, and not only from a few neighbouring words.
# - **The positivization paper** (Gerek, Yüney, Erkaya and Ganiz, INISTA 2019) removes the negative
#   numbers from the vectors, and asks how much is lost.
#
# This five-minute tour tries both ideas on some film reviews. It ends with the papers' headline
# claims, and what the full experiments found for each.

# %% tags=["parameters"]
dataset = "demo_imdb"  # a name, a path or a mapping, with labels
limit = 3000  # ours: how many texts to draw; 0 takes them all
words = ["worst", "amazing", "horror"]  # ours: the words whose neighbours are listed
vector_size = 48  # ours, small for speed; the full experiments use 100
epochs = 10  # ours
replay = False  # True reads finished runs from the published record, in place of training
output_dir = ""  # where tables and plots go; empty means runs/notebook/start_here
jobs = -1  # how many runs go at once; -1 means one for each core

# %%
import numpy as np
import pandas as pd
import seaborn as sns
from sklearn.base import BaseEstimator, clone
from sklearn.pipeline import make_pipeline

from paravec import ClusterDriven, ParagraphVector, Positivize, Word2Vec
from paravec.data import load_dataset, tokenize
from paravec.evaluation import classify
from paravec.experiments import Experiment, encode, literal
from paravec.experiments.published import best_ledger

experiment = Experiment("start_here", globals())
datasets = experiment.datasets(dataset, limit=limit)
shared = {"vector_size": vector_size, "epochs": epochs}

# %% [markdown]
# ## One objective
#
# Every neural model here learns in the same way. It pulls a vector towards those that it occurs
# with, and pushes it from a few drawn at random. The models differ in what "occurs with" means, and
# all of them minimise
#
# $$(1-\lambda)\,\text{local} \;+\; \lambda\,\text{global} \;+\;
# \text{strength}\cdot\text{penalty}$$
#
# *Local* asks a word to fit its window of neighbours, as word2vec does. *Global* asks it to fit its
# whole text. The *penalty* is on negative entries.
#
# ## First idea: learn from the whole text
#
# *Best* and *worst* fit the same gap in a sentence, so a local model finds them alike. They seldom
# describe the same film, so a global model does not. The centric cluster-driven model (CCD) gives
# each text a centroid and draws the text's words towards it. Below, a text's vector is simply the
# average of its words' vectors, and a logistic regression reads the label from that.
#
# Every notebook has this shape: a function trains one model and scores it, and `experiment.grid`
# calls it for each combination of settings.


# %%
def run(dataset: dict, model: BaseEstimator) -> dict:
    data = load_dataset(dataset)
    fitted = clone(model).fit(encode(data, min_count=5))
    vectors, nearest = fitted.word_vectors_, {}
    for typed in words:
        match tokenize(str(typed)):  # as the texts were, so "Worst" is "worst"
            case [word] if word in vectors:
                nearest[word] = ", ".join(other for other, _ in vectors.most_similar(word, topn=5))
    return {"nearest": nearest, **classify(fitted.document_vectors_, data, n_folds=5)}


models = {
    "local: CBOW": Word2Vec(architecture="cbow", **shared),
    "both: λ = 0.6": ClusterDriven(local="cbow", global_weight=0.6, **shared),
    "global: CCD": ClusterDriven(**shared),
}
runs = experiment.grid(run, dataset=datasets, model=models)

# %%
rows, cell = runs.frame.set_index("model"), runs.by("model")
table = pd.DataFrame(list(rows["nearest"]), index=rows.index)
for typed in words:
    if " ".join(tokenize(str(typed))) not in table:
        experiment.say(f"“{literal(typed)}” is left out: it is not one word that occurs 5 times.")
table = table.rename(columns="near “{}”".format)
near = list(table)
table["accuracy"] = {model: str(each.estimate()) for model, each in cell.items()}
table["macro F1"] = rows["macro_f1"]
caption = "Nearest words, and scores (%); the brackets hold a 95% interval. Always answering the "
caption += f"commonest label has an accuracy of {rows['majority'].mean():.1f}."
experiment.table("context", table, caption, words=near)
gain = cell["global: CCD"] - cell["local: CBOW"]
experiment.say(f"From local to global context, accuracy changes by **{gain}** points.")

# %% [markdown]
# ## Second idea: no negative numbers
#
# Some learners, such as multinomial naive Bayes and non-negative matrix factorisation, refuse
# negative input, and a vector is easier to read when each entry is an amount of something. The
# positivization paper takes paragraph vectors (PV-DBOW, a vector for each text that predicts the
# text's words) and tries two ways. *Post* sets the negative entries to zero after training. A
# *penalty* on them, here $\sum \max(-x, 0)$, lets training find its own way to the positive side.


# %%
def run_signs(dataset: dict, model: BaseEstimator) -> dict:
    data = load_dataset(dataset)
    vectors = clone(model).fit_transform(encode(data, min_count=5))
    some = np.random.default_rng(0).choice(vectors.ravel(), 5000).astype(np.float16)
    return {"entries": some, **classify(vectors, data, n_folds=5)}


l1 = {"penalty": "l1", "penalty_strength": 0.1, "penalize": ("documents",)}
schemes = {
    "As trained": ParagraphVector(**shared),
    "Post": make_pipeline(ParagraphVector(**shared), Positivize()),
    "L1 penalty": ParagraphVector(**l1, **shared),
}
signs = experiment.grid(run_signs, dataset=datasets, model=schemes)

# %%
entries = signs.frame.explode("entries", ignore_index=True).astype({"entries": float})
reach = entries["entries"].abs().quantile(0.995)
bins = reach * np.arange(-20, 21) / 20
plot = sns.displot(entries, x="entries", col="model", height=2.6, bins=bins, linewidth=0)
scheme = signs.by("model")
for name, ax in plot.axes_dict.items():
    ax.set(title=f"{name}\naccuracy {scheme[name].estimate()}", xlabel="entry")
    ax.axvline(0, color="black", linewidth=0.8)
experiment.figure("entries", plot, "A sample of 5,000 entries of each model's text vectors.")

post, penalty = (scheme[name] - scheme["As trained"] for name in ["Post", "L1 penalty"])
experiment.say(f"Post changes accuracy by **{post}** points, and the penalty by **{penalty}**.")

# %% [markdown]
# ## Where next
#
# - To try the methods on your own texts, open [your_data](your_data.ipynb).
# - To follow the cluster-driven paper, begin with
#   [figure1_clusters](cluster_driven/figure1_clusters.ipynb), then
#   [figure4_global_weight](cluster_driven/figure4_global_weight.ipynb).
# - To follow the positivization paper, begin with
#   [table2_newsgroups](positivization/table2_newsgroups.ipynb), then
#   [penalty_strength](positivization/penalty_strength.ipynb).
#
# A notebook's defaults are a quick demo. `paravec run standard --only NAME` runs it in full, and
# adding `--replay` redoes its analysis in seconds, from the published runs.
#
# ## What the full experiments found
#
# The two small examples above test no claim. Each table and figure of the papers has a notebook
# that measures it in full, and a fixed rule turns each measurement into a verdict.

# %%
experiment.say(best_ledger(output_dir))

# %%
experiment.finish()
