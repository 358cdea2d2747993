# %% [markdown]
# # Table 3's rivals, trained on the same text
#
# *Cluster-Driven Model for Improved Word and Text Embedding* (Zhao et al., 2016), section 4.3.
#
# Table 3 quotes three methods from other papers, which trained them on other corpora: GloVe had up
# to 42 times as much text. This notebook trains them on the text that the paper's own model gets
# here, and checks whether each had time to learn.
# [table3_analogy_models](table3_analogy_models.ipynb) shows the same runs, and gives the verdict.

# %% tags=["parameters"]
dataset = "demo_imdb"  # paper: Wikipedia as of April 2010. A name, a path or a mapping
limit = 1500  # ours: how many texts to take; 0 takes them all
vector_sizes = [50]  # paper: 50, 100 and 300. C&W and GCANLM get the smallest only
rivals = {"GloVe": 10, "C&W": 0.1, "GCANLM": 0.1}  # ours: each one's budget, in epochs
centric_weight = 0.6  # paper: λ for CCD
epochs = 5  # paper: the word2vec toolkit's, for CBOW+CCD
min_count = 5  # paper: the toolkit's
sample = 0.001  # paper: the toolkit's subsampling, 0.001 by default and 0.0001 in its analogy demo
seeds = [0]  # ours
analogy_file = ""  # your own questions, in the format of Google's; empty means Google's
replay = False  # True reads finished runs from the published record, in place of training
output_dir = ""  # where tables and plots go; empty means runs/notebook/table3_rivals
jobs = -1  # how many runs go at once; -1 means one for each core

# %%
import seaborn as sns
from sklearn.base import BaseEstimator, clone

from paravec import ClusterDriven
from paravec.data import load_dataset, tokenize_wikipedia
from paravec.experiments import Experiment, encode, printed
from paravec.studies.analogies import (
    analogy_table,
    covered_kinds,
    own_questions,
    rivals_by_size,
    score_analogies,
)

experiment = Experiment("table3_rivals", globals())
datasets = experiment.datasets(dataset, limit=limit)
questions = own_questions(experiment, datasets, min_count, analogy_file)

# %% [markdown]
# ## The methods
#
# **GloVe** (Pennington, Socher and Manning, 2014) counts how often word $j$ stands near word $i$,
# and fits vectors and biases to the logarithms of those counts. $f$ gives rare pairs less weight:
#
# $$\sum_{X_{ij} > 0} f(X_{ij}) \, (w_i \cdot c_j + b_i + b'_j - \log X_{ij})^2$$
#
# **C&W** (Collobert et al., 2011) scores a window of eleven words with a small neural network $s$.
# A real window should beat the same window with a random word $v$ in its middle:
#
# $$\sum \max(0,\; 1 - s(\text{window}) + s(\text{window with } v))$$
#
# **GCANLM** (Huang et al., 2012) has the same cost, but replaces the last of ten words, and adds a
# second network that compares that word with the mean of the whole text.
#
# The last two need PyTorch. Each file in `paravec/rivals/` says where it departs from its paper.


# %%
def run(dataset: dict, size: int, model: BaseEstimator, seed: int) -> dict:
    corpus = encode(load_dataset(dataset), tokenizer=tokenize_wikipedia, min_count=min_count)
    fitted = clone(model).set_params(vector_size=size, random_state=seed).fit(corpus)
    return score_analogies(fitted, questions) | {"tokens": len(corpus.tokens)}


# %%
ours = ClusterDriven(local="cbow", global_weight=centric_weight, epochs=epochs, sample=sample)
others = rivals_by_size(experiment, rivals, vector_sizes, replay)
runs = experiment.grid(
    run,
    dataset=datasets,
    size=vector_sizes,
    model=lambda size: {"CBOW+CCD": ours, **others[size]},
    seed=seeds,
)

kinds, paper = covered_kinds(runs), printed("cluster_driven/table3")
frame = runs.frame.assign(row=runs.frame["model"] + " " + runs.frame["size"].astype(str))
table = analogy_table(experiment, frame, paper[kinds])
caption = "Analogy accuracy (%), ± s.d. over seeds. The number after a model is its dimension."
experiment.table("rivals", table, caption)

# %% [markdown]
# ## Did they have time to learn?
#
# Each rival holds out one text in a hundred. After each round of training it is shown two contexts
# from those texts, and their two words, and must say which goes with which. Chance is 50%. The best
# round's vectors are kept, and training stops after five rounds with no new best.
#
# A rival is *under-trained* if its budget ran out while that score was still near chance, or still
# gaining a tenth of a point in the last fifth of the rounds. Beating it then proves nothing.

# %%
trained = frame[frame["model"] != "CBOW+CCD"]
if len(trained):
    curves = trained.explode("validation_curve").rename(columns={"validation_curve": "matched (%)"})
    curves["round"] = curves.groupby(["row", "seed"]).cumcount() + 1
    lines = {"x": "round", "y": "matched (%)", "hue": "row", "units": "seed", "estimator": None}
    panels = {"col": "model", "facet_kws": {"sharex": False, "sharey": False}}
    plot = sns.relplot(
        curves.infer_objects(), kind="line", style="row", height=3, **lines, **panels
    )
    plot.set_titles("{col_name}").legend.set_title("")
    experiment.figure("validation", plot, "The score on held-out text, with a line for each seed.")

    training = trained.groupby("row", sort=False).agg(
        budget=("model", lambda names: f"{rivals[names.iloc[0]]:g} epochs"),
        rounds=("validation_curve", lambda curves: curves.map(len).mean()),
        minutes=("seconds", lambda seconds: seconds.mean() / 60),
        status=("under_trained", lambda flags: "under-trained" if flags.any() else "trained"),
    )
    caption = "Each rival's budget, the rounds and CPU minutes that a run took, and how it ended."
    experiment.table("training", training.rename_axis("model"), caption)

# %%
cell, leads = runs.on("total").by("model", "size"), {}
for (name, size), rival in cell.items():
    if name != "CBOW+CCD":
        label = f"{name} at {size} dimensions, {training.loc[f'{name} {size}', 'status']}"
        leads[label] = cell["CBOW+CCD", size] - rival
question = "On the same text, how far is CBOW+CCD ahead of the rivals that Table 3 quotes?"
note = "Points of total analogy accuracy. A lead over an under-trained rival reflects its budget."
experiment.finding(question, leads, note=note)

# %% [markdown]
# ## What to try next
#
# - Raise a budget in `rivals` until the curve is flat. C&W's authors trained for weeks.
# - GCANLM sees whole texts and C&W does not. Does that show on the semantic questions?

# %%
experiment.finish()
