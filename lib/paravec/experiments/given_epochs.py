"""The epochs that a notebook gives to its `run`, and the same call with another number of them.

`run` cannot take the number as an argument, since that would change its published keys. So it is
found where the notebooks put it: in a model, in a dict of settings, or in a parameter.
"""

import inspect
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from types import FunctionType
from typing import Any

from sklearn.base import BaseEstimator, clone

from paravec.data import Corpus, load_dataset, tokenize_reviews
from paravec.data.datasets.loading import Named
from paravec.models import checks
from paravec.models.cluster_driven import ClusterDriven
from paravec.models.neural import NeuralModel
from paravec.runs.corpus_cache import encode
from paravec.runs.replay_or_train import Cell

PARAMETERS = ("epochs", "pairwise_epochs")


@dataclass(frozen=True)
class GivenEpochs:
    """`name` is the argument of `run`, or the variable that it reads, whose `value` holds them."""

    cell: Cell
    name: str
    value: Any
    model: NeuralModel  # the one that is trained, or one that "auto" treats alike

    @classmethod
    def find(cls, run: Callable[..., Any], cell: Cell) -> "GivenEpochs | None":
        """None if the call has no epochs, or if they are an axis of its grid."""
        if "epochs" in cell.labels:
            return None
        for name, value in [*cell.arguments.items(), *_variables(run).items()]:
            if (model := _model(name, value, cell)) is not None:
                return cls(cell, name, value, model)
        return None

    @property
    def is_auto(self) -> bool:
        return self.model.epochs == "auto"

    def number(self, usual: Named | Corpus) -> int:
        """How many they are. "auto" goes by the call's datasets, or if it names none by `usual`."""
        if not self.is_auto:
            return checks.whole("epochs", self.model.epochs)
        return self.model._epochs_for(self._corpus(usual))

    def changed(self, epochs: int) -> tuple[Cell, dict[str, Any]]:
        """The cell with this many epochs, and the variables that `run` must then read."""
        change = {self.name: _with_epochs(self.value, epochs)}
        if self.name in self.cell.arguments:
            return Cell(self.cell.labels, self.cell.arguments | change), {}
        return self.cell, change

    def _corpus(self, usual: Named | Corpus) -> Corpus:
        if isinstance(usual, Corpus):
            return usual.pruned(self.model.min_count or 1)
        datasets = map(load_dataset, list(_datasets(self.cell.arguments)) or [usual])
        min_count, ngrams = self.model.min_count or 5, self.model.ngrams
        return encode(*datasets, tokenizer=tokenize_reviews, min_count=min_count, ngrams=ngrams)


def reading(run: Any, variables: Mapping[str, Any]) -> Callable[..., Any]:
    """A copy of `run` that reads these variables in place of the notebook's."""
    if not variables:
        return run
    scope = {**run.__globals__, **variables}
    copy = FunctionType(run.__code__, scope, run.__name__, run.__defaults__, run.__closure__)
    copy.__kwdefaults__ = run.__kwdefaults__
    return copy


def _variables(run: Callable[..., Any]) -> dict[str, Any]:
    if not inspect.isfunction(run):
        return {}
    return dict(inspect.getclosurevars(run).globals)


def _model(name: str, value: Any, cell: Cell) -> NeuralModel | None:
    if isinstance(value, BaseEstimator):
        return next(iter(_trained_parts(value)), None)
    if isinstance(value, dict) and isinstance(value.get("epochs"), int | str):
        deciding = {key: value[key] for key in ("epochs", "ngrams", "sample") if key in value}
        return ClusterDriven(min_count=1, **deciding)
    if name not in PARAMETERS or not isinstance(value, int | str):
        return None
    # Such a `run` makes the paper's model itself, with the weight that it is given.
    weight = cell.arguments.get("weight", 1.0)
    return ClusterDriven(
        cluster="centric" if name == "epochs" else "pairwise",
        local="cbow" if weight < 1 else None,
        global_weight=weight,
        min_count=1,
        epochs=value,
    )


def _with_epochs(value: Any, epochs: int) -> Any:
    if isinstance(value, BaseEstimator):
        copy = clone(value)
        _trained_parts(copy)[0].set_params(epochs=epochs)
        return copy
    return value | {"epochs": epochs} if isinstance(value, dict) else epochs


def _trained_parts(estimator: BaseEstimator) -> list[NeuralModel]:
    """Itself or a pipeline's steps, where they are trained in epochs."""
    parts = [estimator, *(step for _, step in getattr(estimator, "steps", []))]
    return [part for part in parts if isinstance(part, NeuralModel)]


def _datasets(value: Any) -> Iterator[Named]:
    """What `Experiment.datasets` gave, in lists and dicts of any depth."""
    if isinstance(value, dict) and "path" in value:
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _datasets(item)
