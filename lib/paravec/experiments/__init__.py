"""What the notebooks are made of: grids of runs, printed numbers, claims, tables and plots."""

from paravec.experiments import claims, plots
from paravec.experiments.escaping import literal
from paravec.experiments.estimate_table import Estimates
from paravec.experiments.experiment import Experiment
from paravec.experiments.printed import printed
from paravec.experiments.run_table import Runs
from paravec.experiments.text_scores import score_method
from paravec.experiments.word_scores import score_words
from paravec.runs.corpus_cache import encode
from paravec.runs.parallel_runs import sweep
from paravec.storage.checkpoints import cpu_seconds

__all__ = [
    "Estimates",
    "Experiment",
    "Runs",
    "claims",
    "cpu_seconds",
    "encode",
    "literal",
    "plots",
    "printed",
    "score_method",
    "score_words",
    "sweep",
]
