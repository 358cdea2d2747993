"""How long a study will take, from the size of its corpus."""

from collections.abc import Sized

import numpy as np
from joblib import effective_n_jobs

from paravec.data import Corpus
from paravec.engine import Matrix, Objective, Source, Term
from paravec.experiments.experiment import Experiment
from paravec.models.epochs import auto_epochs
from paravec.runs.progress import FORECAST

# CPU seconds on one core of an AMD EPYC (Zen 3).
PER_TOKEN_AND_EPOCH = {  # of all the models that get that objective's number of epochs
    Objective((Term(Source.DOCUMENT, Matrix.WORDS),)): 2e-6,
    Objective((Term(Source.WORD, Matrix.WORDS),)): 1.4e-6,
}
PER_TOKEN_AND_FOLD = 6e-6  # the classifiers, which take turns
PER_TEXT_CLASS_AND_FOLD = 5e-5  # every logistic regression
ALONE = 30  # starting, drawing and writing the report, which more cores do not shorten
FEW_TEXTS = 2500  # with fewer, most models try more epochs, which takes about twice as long
MOST_CORES = 4  # beyond these, the slowest model decides


def announce(
    experiment: Experiment,
    corpus: Corpus,
    labels: list[str],
    tested_folds: int,
    epochs: int,
    seeds: Sized,
    jobs: int,
) -> None:
    """Count the corpus, and say about how long the rest will take. `epochs` is 0 for "auto"."""
    tokens = len(corpus.tokens)
    training = sum(
        cost * tokens * (epochs or auto_epochs(corpus, objective))
        for objective, cost in PER_TOKEN_AND_EPOCH.items()
    )
    if labels:
        training *= 2 if len(labels) < FEW_TEXTS else 1
        classifiers = PER_TOKEN_AND_FOLD * tokens * (tested_folds + 1)
        scoring = PER_TEXT_CLASS_AND_FOLD * len(labels) * len(set(labels)) * tested_folds
        cores = min(effective_n_jobs(jobs), MOST_CORES)
        seconds = ALONE + len(seeds) * (classifiers + (training + scoring) / cores)
    else:
        seconds = ALONE + training / 25  # CCD alone
    minutes = max(1, round(seconds / 60))
    length = "a minute" if minutes == 1 else f"{minutes} minutes"
    said = f"{FORECAST} about {length}**, or longer if a model needs more training."
    said += f" The {len(corpus):,} texts hold {tokens:,} tokens."
    if empty := np.count_nonzero(np.diff(corpus.offsets) == 0):
        said += f" Texts with no token, whose vectors are zero: {empty:,}."
    experiment.say(said)
