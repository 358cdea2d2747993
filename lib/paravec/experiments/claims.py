"""The rules that turn an estimate into a verdict on one of the papers' claims."""

import math
import statistics
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from paravec.experiments.intervals import Estimate

__all__ = [
    "Check", "Verdict", "above", "below", "gain", "holds", "loss", "matches", "no_effect",
    "no_worse",
]  # fmt: skip

TOLERANCE = 1.0  # points
UNJUDGED_ROLES = ("demo", "user")


class Verdict(StrEnum):
    """From the strongest support to the weakest."""

    REPRODUCED = "reproduced"
    EXCEEDED = "exceeded"
    SAME_DIRECTION = "same direction"
    DEPENDS = "depends on settings"
    MIXED = "mixed"
    INCONCLUSIVE = "inconclusive"
    NOT_REPRODUCED = "not reproduced"


HOLDING = (Verdict.REPRODUCED, Verdict.EXCEEDED, Verdict.SAME_DIRECTION)
ANSWERS = {Verdict.INCONCLUSIVE: "cannot tell", Verdict.NOT_REPRODUCED: "does not hold here"}
MATCHES = "printed value"


@dataclass(frozen=True)
class Check:
    """One measurement under one rule, judged both ways, since a rule does not know the data."""

    rule: str
    printed: str
    measured: str
    basis: str
    on_paper_data: Verdict
    on_stand_in: Verdict
    on_own_data: Verdict | None = None  # where it differs from that on a stand-in
    smallest: str = ""  # the least effect that an interval of this width could show
    estimate: Estimate | None = None
    bound: float = 0.0  # what the estimate is set against

    @property
    def here(self) -> str:
        """The answer when the claim is asked of a reader's own data."""
        return ANSWERS.get(self.on_own_data or self.on_stand_in, "holds here")

    def verdict(self, roles: Iterable[str]) -> Verdict | None:
        """The verdict for datasets in these roles. Demo data and a user's own get none."""
        present = set(roles)
        if present.intersection(UNJUDGED_ROLES):
            return None
        return self.on_paper_data if present == {"paper"} else self.on_stand_in


def overall(verdicts: Sequence[Verdict], are_settings: bool = False) -> Verdict:
    """A claim's verdict from its cells'. Inconclusive cells decide nothing, unless all are so."""
    held = [verdict for verdict in verdicts if verdict in HOLDING]
    if Verdict.NOT_REPRODUCED in verdicts:
        split = Verdict.DEPENDS if are_settings else Verdict.MIXED
        return split if held else Verdict.NOT_REPRODUCED
    return weakest(statistics.multimode(held)) if held else Verdict.INCONCLUSIVE


def weakest(verdicts: Iterable[Verdict]) -> Verdict:
    return max(verdicts, key=list(Verdict).index)


def near(value: float, printed: float) -> bool:
    """Whether a value is within the tolerance of a printed one, rounding error aside."""
    return round(abs(value - printed), 9) <= TOLERANCE


def matches(estimate: Estimate, printed: float) -> Check:
    """The paper prints this value."""
    if math.isnan(printed):
        raise ValueError("The paper prints nothing for this cell, so there is nothing to match.")
    verdict = Verdict.REPRODUCED
    if not _agrees(estimate, printed):
        beaten = estimate.value > printed and not estimate.signed
        verdict = Verdict.EXCEEDED if beaten else Verdict.NOT_REPRODUCED
    shown = MATCHES, str(printed), str(estimate), estimate.basis
    return Check(*shown, verdict, Verdict.INCONCLUSIVE, estimate=estimate, bound=printed)


def no_effect(change: Estimate, printed: float | None = None, margin: float = TOLERANCE) -> Check:
    """The paper says that this makes no difference.

    Widen `margin` only to the largest gap that the paper itself calls no effect.
    """
    inside = change.low > -margin and change.high < margin
    outside = change.low > margin or change.high < -margin
    return _check(f"no effect{_beyond(margin)}", change, printed, _decide(inside, outside))


def no_worse(change: Estimate, printed: float | None = None, margin: float = TOLERANCE) -> Check:
    """The paper says that this does not hurt, or that one method competes with another."""
    verdict = _decide(change.low > -margin, change.high < -margin)
    return _check(f"no worse{_beyond(margin)}", change, printed, verdict)


def gain(change: Estimate, printed: float | None = None) -> Check:
    """The paper says that this helps, by `printed` points if it gives a size."""
    return _directed("gain", 1, change, printed)


def loss(change: Estimate, printed: float | None = None) -> Check:
    """The paper says that this hurts. `printed` is signed, so it is negative."""
    return _directed("loss", -1, change, printed)


def above(estimate: Estimate, bound: float) -> Check:
    """The paper says "large", and `bound` is the natural baseline, such as chance."""
    verdict = _decide(estimate.low > bound, estimate.high < bound)
    return replace(_check(f"above {bound:g}", estimate, None, verdict), bound=bound)


def below(estimate: Estimate, bound: float) -> Check:
    """The paper says "small", and `bound` is the natural baseline, or the usual margin."""
    verdict = _decide(estimate.high < bound, estimate.low > bound)
    return replace(_check(f"below {bound:g}", estimate, None, verdict), bound=bound)


def holds(outcome: bool | None, measured: str, rule: str) -> Check:
    """A claim that no interval fits, decided by the notebook's own rule. None is inconclusive."""
    verdict = Verdict.INCONCLUSIVE if outcome is None else _decide(outcome, not outcome)
    return Check(rule, "", measured, "no interval", verdict, _direction_only(verdict))


def _directed(rule: str, sign: int, change: Estimate, printed: float | None) -> Check:
    low, high = sorted((sign * change.low, sign * change.high))
    direction = verdict = _decide(low > 0, high < 0)
    if printed is not None and not math.isnan(printed):
        if direction is Verdict.REPRODUCED and not _agrees(change, printed):
            verdict = Verdict.SAME_DIRECTION
        if direction is Verdict.INCONCLUSIVE and high < sign * printed - TOLERANCE:
            verdict = Verdict.NOT_REPRODUCED
    # Other data owes the paper no size, but an interval from zero to under a point is no effect.
    own = _decide(low > 0, high < TOLERANCE)
    shown = rule, _signed(printed), str(change), change.basis
    return Check(*shown, verdict, _direction_only(direction), own, _smallest(change), change)


def _check(rule: str, estimate: Estimate, printed: float | None, verdict: Verdict) -> Check:
    shown = rule, _signed(printed), str(estimate), estimate.basis
    return Check(*shown, verdict, _direction_only(verdict), None, _smallest(estimate), estimate)


def _agrees(estimate: Estimate, printed: float) -> bool:
    return near(estimate.value, printed) or estimate.low <= printed <= estimate.high


def _smallest(estimate: Estimate) -> str:
    return estimate.format((estimate.high - estimate.low) / 2).removeprefix("+")


def _beyond(margin: float) -> str:
    return "" if margin == TOLERANCE else f" beyond {margin:g}"


def _decide(confirmed: bool, refuted: bool) -> Verdict:
    if confirmed:
        return Verdict.REPRODUCED
    return Verdict.NOT_REPRODUCED if refuted else Verdict.INCONCLUSIVE


def _direction_only(verdict: Verdict) -> Verdict:
    return Verdict.SAME_DIRECTION if verdict is Verdict.REPRODUCED else verdict


def _signed(printed: float | None) -> str:
    # Rounded, because a printed difference is often the subtraction of two printed cells.
    return "" if printed is None or math.isnan(printed) else f"{round(float(printed), 2):+z}"
