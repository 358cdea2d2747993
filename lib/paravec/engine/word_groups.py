"""Skip-gram and PCD with shared negatives. Sixteen neighbouring words of one text step together.

The sixteen also share the radius of their windows, or in PCD their partners.
"""

from typing import Any, NamedTuple

import numpy as np

from paravec.machine.compiling import helper, inline
from paravec.machine.simd import LANES, after

from .shared_update import (
    RowPenalty,
    Sharing,
    Step,
    against_noise,
    draw_below,
    meet,
    penalise_sources,
    rounds_for,
)
from .step_plans import prefetch_row
from .update import ONE


class Text(NamedTuple):
    length: int
    words: Any  # pointer to the addresses of its tokens' rows of W, as in Desk.texts
    targets: Any  # and of their rows in the targets' matrix
    rates: Any
    penalty: RowPenalty  # on W


@helper
def skipgram_steps(sharing: Sharing, text: Text, start: int, stop: int, window: int) -> float:
    """Each word predicts its neighbour at one distance, then at the next."""
    rounds, loss = rounds_for(sharing, sharing.negative, text.rates[0], ONE), 0.0
    for first in range(start, stop, LANES):
        _prefetch_words(sharing, text, first + LANES)
        radius = min(1 + draw_below(sharing, window), text.length - 1)
        for distance in range(-radius, radius + 1):
            if distance:
                step = _step(text, first, distance)
                loss += against_noise(sharing, step, rounds, True)
                penalise_sources(sharing, step, text.penalty)
    return loss


@helper
def pairwise_steps(sharing: Sharing, text: Text, start: int, stop: int, positive: int) -> float:
    """PCD. A word stands as its own target, which keeps it from being paired with itself."""
    if text.length < 2:
        return 0.0
    rounds, loss = rounds_for(sharing, positive, text.rates[0], ONE), 0.0
    # One draw in `length` is the word's own place, so the others weigh that much more.
    weight = np.float32(positive * text.length / (2 * rounds * (text.length - 1)))
    noise_rounds = rounds_for(sharing, sharing.negative, text.rates[0], ONE)
    for first in range(start, stop, LANES):
        _prefetch_words(sharing, text, first + LANES)
        step = _step(text, first, 0)
        for _ in range(rounds):
            one = text.targets[draw_below(sharing, text.length)]
            another = text.targets[draw_below(sharing, text.length)]
            loss += meet(sharing, step, (one, another), weight, False)
        loss += against_noise(sharing, step, noise_rounds, False)
        penalise_sources(sharing, step, text.penalty)
    return loss


@inline
def _step(text: Text, first: int, distance: int) -> Step:
    """That of the words from `first` on, each with the target at `distance` from it."""
    sources, targets = after(text.words, first), after(text.targets, first + distance)
    soon = after(text.targets, first + LANES)
    return Step(min(LANES, text.length - first), sources, targets, soon, text.rates, 0)


@inline
def _prefetch_words(sharing: Sharing, text: Text, first: int) -> None:
    for i in range(first, min(first + LANES, text.length)):
        prefetch_row(text.words[i], sharing.size)
