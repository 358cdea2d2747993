"""On a reader's texts, whether each model has trained for long enough, and if not, more training.

A model is compared with one that trained half as long. While twice the epochs raise its validation
score, it trains on. One that is still rising at the end decides no claim.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from paravec.data import Corpus
from paravec.data.datasets.loading import Named
from paravec.experiments.choices import RISING
from paravec.experiments.claims import TOLERANCE
from paravec.experiments.escaping import literal
from paravec.experiments.estimate_table import spelt
from paravec.experiments.given_epochs import GivenEpochs, reading
from paravec.experiments.word_scores import LEAST_COVERED
from paravec.runs.provenance import are_public
from paravec.runs.record import Run
from paravec.runs.replay_or_train import Cell

MOST_DOUBLINGS = 3
VALIDATION = ("validation_accuracy", "validation")
TRIED = (
    "**How long each model trains.** In brackets is its score (%) at each number of epochs that "
    "was tried. It is measured on validation texts, unless the notebook's test is of analogies."
)
UNCHECKED = (
    "> These runs have no validation score, so nothing has checked that they train for long "
    "enough. Their epochs follow the size of your texts."
)

Function = Callable[..., Any]


def still_rising(shorter: float, longer: float, margin: float = TOLERANCE) -> bool:
    """Whether training twice as long raised a validation score (%) enough to change an answer."""
    return longer - shorter > margin


@dataclass
class Trials:
    """One model's score after each number of epochs that it has tried."""

    given: GivenEpochs
    start: int
    scores: dict[int, float] = field(default_factory=dict)
    may_grow: bool = False
    margin: float = TOLERANCE

    def add(self, epochs: int, run: Run) -> None:
        """Note a run's score, if it has one. Of several rows, the first is the model as trained."""
        rows = _rows(run)
        validation = [row[name] for row in rows for name in VALIDATION if row.get(name) is not None]
        # Analogies are a test, so they may withhold an answer, but never choose the epochs.
        analogies = [row["total"] for row in rows if row.get("coverage", 0) >= LEAST_COVERED]
        if not (validation or analogies):
            return
        score = (validation or analogies)[0]
        if not self.scores:
            self.may_grow = self.given.is_auto and bool(validation)
            # A chance rise costs only time if the model can train on. Here it would cost an answer.
            if not self.may_grow and (items := len(rows[0].get("correct", ()))):
                self.margin = max(TOLERANCE, 1.96 * math.sqrt(score * (100 - score) / items))
        self.scores[epochs] = score

    @property
    def is_rising(self) -> bool:
        scores = [self.scores[epochs] for epochs in sorted(self.scores)]
        return len(scores) > 1 and still_rising(scores[-2], scores[-1], self.margin)

    @property
    def wanted(self) -> int | None:
        """The number of epochs to try next, if any."""
        if len(self.scores) == 1:
            # Half is cheaper, but a reader's number may be so low that half of it is no worse.
            return self.start // 2 if self.given.is_auto else 2 * self.start
        most = self.start * 2 ** (MOST_DOUBLINGS if self.may_grow else 1)
        return 2 * max(self.scores) if self.is_rising and max(self.scores) < most else None

    @property
    def epochs(self) -> int:
        """The last number that raised the score, and no fewer than at the start."""
        if not self.may_grow:
            return self.start
        longest = max(self.scores)
        return longest if self.is_rising else max(longest // 2, self.start)

    def __str__(self) -> str:
        tried = ", ".join(f"{self.scores[n]:.1f} at {n}" for n in sorted(self.scores))
        length = "1 epoch" if self.epochs == 1 else f"{self.epochs} epochs"
        return f"{length} ({tried}){', **still rising**' * self.is_rising}"


class LengthCheck:
    """Gets a grid's runs from `supply`, each trained for as long as its model needs."""

    def __init__(
        self,
        supply: Callable[[Function, list[Cell]], list[Run]],
        dataset: Named | Corpus,
        say: Callable[[str], None],
    ) -> None:
        self.alike = {"seed"}  # runs that differ only in these axes are of one model
        self._supply = supply
        self._dataset = dataset
        self._say = say
        self._said: set[str] = set()

    def runs(self, run: Function, cells: list[Cell]) -> list[Run]:
        """A run for each cell. The rows of one that was checked have `epochs` and `RISING`."""
        given = [GivenEpochs.find(run, cell) for cell in cells]
        models: dict[str, Trials] = {}
        for each in filter(None, given):
            if (name := self._name(each.cell)) not in models:
                models[name] = Trials(each, each.number(self._dataset))
        self._try_out(run, list(models.values()))
        self._report(models)

        calls = [
            each.changed(models[self._name(cell)].epochs) if each else (cell, {})
            for cell, each in zip(cells, given, strict=True)
        ]
        done = self._call(run, calls)
        trials = [models.get(self._name(cell)) for cell in cells]
        return list(map(_marked, done, trials))

    def _try_out(self, run: Function, models: list[Trials]) -> None:
        """All the models take each step together, so that their runs go in parallel."""
        steps = [(model, model.start) for model in models]
        while steps:
            done = self._call(run, [model.given.changed(epochs) for model, epochs in steps])
            following = []
            for (model, epochs), each in zip(steps, done, strict=True):
                # The papers' data keeps the papers' settings.
                if isinstance(self._dataset, Corpus) or not are_public(each["inputs"]):
                    model.add(epochs, each)
                if epochs in model.scores and model.wanted:
                    following.append((model, model.wanted))
            steps = following

    def _call(self, run: Function, calls: list[tuple[Cell, dict[str, Any]]]) -> list[Run]:
        """Each cell's run, with `run` reading the variables beside it."""
        groups: dict[str, list[int]] = {}
        for place, (_, variables) in enumerate(calls):
            groups.setdefault(repr(variables), []).append(place)
        done: dict[int, Run] = {}
        for places in groups.values():
            _, variables = calls[places[0]]
            found = self._supply(reading(run, variables), [calls[place][0] for place in places])
            done.update(zip(places, found, strict=True))
        return [done[place] for place in range(len(calls))]

    def _name(self, cell: Cell) -> str:
        words = []
        for axis, label in cell.labels.items():
            if axis not in self.alike and label is not False:
                words.append(axis if label is True else spelt(axis, label))
        return ", ".join(words) or "The model"

    def _report(self, models: dict[str, Trials]) -> None:
        """Say what was tried, unless an earlier grid has."""
        lines = [f"- {literal(name)}: {model}" for name, model in models.items() if model.scores]
        if new := [line for line in lines if line not in self._said]:
            self._said.update(new)
            self._say("\n".join([TRIED, "", *new]))
        is_unchecked = not lines and any(model.given.is_auto for model in models.values())
        if is_unchecked and UNCHECKED not in self._said:
            self._said.add(UNCHECKED)
            self._say(UNCHECKED)


def _rows(run: Run) -> list[dict[str, Any]]:
    return run["result"].get("yielded", [run["result"]])


def _marked(run: Run, trials: Trials | None) -> Run:
    if trials is None or not trials.scores:
        return run
    rows = [row | {"epochs": trials.epochs, RISING: trials.is_rising} for row in _rows(run)]
    result = run["result"] | ({"yielded": rows} if "yielded" in run["result"] else rows[0])
    return run | {"result": result}
