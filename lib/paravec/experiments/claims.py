"""The rules that answer a claim: holds, holds in part, does not hold, or cannot tell.

Each rule takes a table from `Runs.difference` or `Runs.estimates`, whose rows are the claim's
parts; or one estimate; or a dict of estimates.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from paravec.experiments.estimate_table import Estimates, Row
from paravec.experiments.intervals import Estimate

__all__ = ["Answer", "Check", "above", "below", "gain", "holds", "loss", "no_effect", "no_worse"]

TOLERANCE = 1.0  # points
UNJUDGED_ROLES = ("demo", "user")
ENOUGH_SEEDS = 6  # with fewer, a 95% interval covers about 90% where the seeds' noise dominates
CLEAR = 3  # half-widths between an interval and its bound, with which fewer seeds will do

Measured = Estimates | Estimate | Mapping[str, Estimate]


class Answer(StrEnum):
    """What the evidence says of a claim."""

    HOLDS = "holds"
    IN_PART = "holds in part"
    DOES_NOT_HOLD = "does not hold"
    CANNOT_TELL = "cannot tell"


@dataclass(frozen=True)
class Part:
    """One comparison under one rule. Without a row, `measured` is all that there is to show."""

    name: str
    rule: str
    measured: str
    decide: Callable[[float], Answer]  # its answer, if its interval were this many times as wide
    row: Row | None = None
    bound: str = ""  # what its interval is held against, in words

    def answer(self, level: float = 0.95) -> Answer:
        """Its answer at this confidence. A wider interval may withdraw one, but not reverse it."""
        usual = self.decide(1)
        stands = not self.row or self.decide(self.row.estimate.widening(level)) is usual
        return usual if stands else Answer.CANNOT_TELL

    @property
    def needs_seeds(self) -> bool:
        """Whether it is too close to its bound to be left to so few seeds."""
        is_few = self.row is not None and 1 < self.row.estimate.seeds < ENOUGH_SEEDS
        is_clear = self.decide(1 + CLEAR) is self.decide(1) is not Answer.CANNOT_TELL
        return is_few and not is_clear


@dataclass(frozen=True)
class Check:
    """What a rule gives, and `Experiment.claim` takes."""

    parts: tuple[Part, ...]

    @property
    def answer(self) -> Answer:
        return overall(answers(self.parts))


def gain(change: Measured, margin: float = TOLERANCE) -> Check:
    """The claim is that this helps. It fails if the interval rules out a gain of `margin`.

    An interval that is wholly above zero holds, however small the gain. For a claim that the gain
    is large, use `above`.
    """
    return _check(
        "gain",
        f"a gain of even {_points(margin)}",
        change,
        lambda low, high: (low > 0, high < margin),
    )


def loss(change: Measured, margin: float = TOLERANCE) -> Check:
    """The claim is that this hurts. It fails if the interval rules out a loss of `margin`."""
    return _check(
        "loss",
        f"a loss of even {_points(margin)}",
        change,
        lambda low, high: (high < 0, low > -margin),
    )


def no_effect(change: Measured, margin: float = TOLERANCE) -> Check:
    """The claim is that this makes no difference.

    Widen `margin` only to the largest gap that the paper itself calls no effect.
    """

    def test(low: float, high: float) -> tuple[bool, bool]:
        return -margin < low and high < margin, low > margin or high < -margin

    bound = f"a change of {_points(margin)} either way"
    return _check(f"no effect beyond ±{margin:g}", bound, change, test, fails_on_collapse=True)


def no_worse(change: Measured, margin: float = TOLERANCE) -> Check:
    """The claim is that this does not hurt, or that one method competes with another."""

    def test(low: float, high: float) -> tuple[bool, bool]:
        return low > -margin, high < -margin

    bound = f"a loss of {_points(margin)}"
    return _check(f"no worse than -{margin:g}", bound, change, test, fails_on_collapse=True)


def above(measured: Measured, bound: float) -> Check:
    """The claim is that this is large. `bound` comes from the paper, or is a natural baseline."""
    return _check(
        f"above {bound:g}", f"{bound:g}", measured, lambda low, high: (low > bound, high < bound)
    )


def below(measured: Measured, bound: float) -> Check:
    """The claim is that this is small. `bound` is a natural baseline, or the usual margin."""
    return _check(
        f"below {bound:g}", f"{bound:g}", measured, lambda low, high: (high < bound, low > bound)
    )


def holds(outcome: bool | None, measured: str, rule: str) -> Check:
    """A claim that no interval fits, decided by the notebook's own rule. None cannot tell."""
    answer = Answer.CANNOT_TELL if outcome is None else _answer(outcome, not outcome)
    return Check((Part("", rule, measured, lambda _: answer),))


def too_brief(seconds: float) -> str:
    """Why trainings cannot be compared for speed, if the slowest took only `seconds`; else ""."""
    if seconds >= 1:  # one garbage collection can add a tenth of a second to any of them
        return ""
    return "These models train in under a second, which is too brief to time. Use more texts."


def answers(parts: Sequence[Part]) -> list[Answer]:
    """Each part's answer. Unless they all agree, Holm's correction widens their intervals."""
    usual = [part.answer() for part in parts]
    if len(set(usual)) == 1:
        return usual
    found = [Answer.CANNOT_TELL] * len(parts)
    while left := found.count(Answer.CANNOT_TELL):
        found = [part.answer(1 - 0.05 / left) for part in parts]
        if found.count(Answer.CANNOT_TELL) == left:
            break
    return found


def overall(found: Sequence[Answer]) -> Answer:
    """A claim's answer from its parts'. One part can contradict it; all must support it."""
    if Answer.DOES_NOT_HOLD in found:
        return Answer.IN_PART if Answer.HOLDS in found else Answer.DOES_NOT_HOLD
    return Answer.HOLDS if set(found) == {Answer.HOLDS} else Answer.CANNOT_TELL


def _check(
    rule: str,
    bound: str,
    measured: Measured,
    test: Callable[[float, float], tuple[bool, bool]],
    fails_on_collapse: bool = False,
) -> Check:
    """`test` says whether an interval confirms the claim, and whether it refutes it."""

    def part(name: str, row: Row) -> Part:
        def decide(factor: float) -> Answer:
            if fails_on_collapse and row.collapsed:
                return Answer.DOES_NOT_HOLD
            if not row.estimate.has_interval:
                return Answer.CANNOT_TELL
            return _answer(*test(*row.estimate.ends(factor)))

        return Part(name, rule, str(row.estimate), decide, row, bound)

    table = Estimates.of(measured)
    return Check(tuple(map(part, table.names(), table)))


def _points(margin: float) -> str:
    return "a point" if margin == 1 else f"{margin:g} points"


def _answer(confirmed: bool, refuted: bool) -> Answer:
    if confirmed:
        return Answer.HOLDS
    return Answer.DOES_NOT_HOLD if refuted else Answer.CANNOT_TELL
