"""What the notebooks are made of: cached sweeps, printed numbers, claims, tables and plots."""

from paravec.experiments import claims
from paravec.experiments.corpora import encode
from paravec.experiments.escaping import literal
from paravec.experiments.experiment import Experiment
from paravec.experiments.printed import printed
from paravec.experiments.sweeps import sweep
from paravec.experiments.text_runs import score_texts
from paravec.experiments.word_runs import score_words

__all__ = [
    "Experiment",
    "claims",
    "encode",
    "literal",
    "printed",
    "score_texts",
    "score_words",
    "sweep",
]
