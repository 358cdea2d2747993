"""The update with shared negatives: sixteen sources take a step at once.

Each source has a positive target of its own, and all of them meet the same noise words, two at a
time. These are weighted so that the expected gradient is that of update.py. A noise word's row is
fetched once for sixteen pairs, and all their scores are taken before any row moves, so that no pair
waits for another.
"""

from typing import Any, NamedTuple

import numpy as np

from paravec.machine.compiling import helper, inline
from paravec.machine.simd import (
    LANES,
    LINE,
    Lanes,
    add,
    choose,
    clamp,
    fma,
    fold,
    load,
    multiply,
    prefetch,
    splat,
    store,
    where_negative,
    whole,
)

from .losses import LAST
from .sampling import advance, below, noise_word
from .step_plans import prefetch_row, row
from .update import FREE, L1, L2, ONE, ZERO, Rule, add_row, entries_of

# A shared row takes sixteen pairs' steps at once. So that it does not overshoot, its weight times
# the rate is at most this. A higher rate draws more noise words.
LONGEST_STEP = np.float32(0.125)
LIGHTEST = np.float32(1 / LANES)  # at which its step is no longer than an unshared one

Two = tuple[int, int]
Three = tuple[Lanes, Lanes, Lanes]  # for the own targets, and for each of two shared ones


class RowPenalty(NamedTuple):
    mode: int
    strength: np.float32


class Sharing(NamedTuple):
    """What all the steps of one term have in common."""

    weight: np.float32  # the term's, which scales its rates and its loss
    rows: tuple[int, int, int, int]  # of the targets' matrix
    penalty: RowPenalty  # on that matrix
    size: int
    blank: int  # address of the blank row
    negative: int
    noise: Any  # pointer to the alias table
    slots: np.uint64  # its length
    state: Any  # pointer to the state of the generator that draws from it
    table: Any  # pointer to the measure's table
    gap: np.float32  # as in update.Steps
    entries: Any  # pointer to each pair's entry in that table
    entries_at: int  # address of the same
    slopes: Any  # pointer to each pair's g


class Step(NamedTuple):
    """Pointers to sixteen rows' addresses or rates. The first `used` of them are in use."""

    used: int
    sources: Any
    targets: Any  # a source whose own target is blank sits the step out
    soon: Any  # rows to prefetch
    rates: Any
    into: int  # bytes from a source to the row for its gradient; 0 moves the source itself


@inline
def rounds_for(sharing: Sharing, draws: int, rate: np.float32, heaviest: np.float32) -> int:
    """How many times to draw two shared words in place of `draws` words for each source."""
    weight = min(max(LONGEST_STEP / (rate * sharing.weight), LIGHTEST), heaviest)
    return int(np.ceil(np.float32(draws) / (weight + weight)))


@inline
def against_noise(sharing: Sharing, step: Step, rounds: int, with_own: bool) -> np.float32:
    """Take the step against `rounds` draws of two noise words, and return its loss."""
    weight, loss = np.float32(sharing.negative) / np.float32(2 * rounds), ZERO
    for k in range(rounds):
        shared = _next_noise(sharing), _next_noise(sharing)
        loss += meet(sharing, step, shared, -weight, with_own and k == 0)
    return loss


@inline
def draw_below(sharing: Sharing, n: int) -> np.int64:
    sharing.state[0], bits = advance(sharing.state[0])
    return below(bits, n)


@inline
def _next_noise(sharing: Sharing) -> int:
    """A noise word's row. That of the draw after next is prefetched.

    The draws must be independent. Evenly spaced ones push the same words together again and again.
    """
    sharing.state[0], bits = advance(sharing.state[0])
    _, later = advance(advance(sharing.state[0])[0])
    prefetch_row(row(sharing.rows, noise_word(later * sharing.slots, sharing.noise)), sharing.size)
    return row(sharing.rows, noise_word(bits * sharing.slots, sharing.noise))


@helper
def meet(
    sharing: Sharing, step: Step, shared: Two, weight: np.float32, with_own: bool
) -> np.float32:
    """Move the sources and two shared rows, which are positives if `weight` is above zero.

    A shared row is not paired with a source whose own target it is. A constant `with_own` gives
    each case loops of its own.
    """
    if with_own:
        return _meet(sharing, step, shared, weight, True)
    return _meet(sharing, step, shared, weight, False)


@inline
def _meet(
    sharing: Sharing, step: Step, shared: Two, weight: np.float32, with_own: bool
) -> np.float32:
    own, first, second = _scores(step, shared, sharing.size, with_own)
    loss = _slopes(sharing, step, first, 1, shared[0], weight)
    loss += _slopes(sharing, step, second, 2, shared[1], weight)
    if with_own:
        loss += _slopes(sharing, step, own, 0, sharing.blank, ONE)
    _move(step, shared, sharing.slopes, sharing.size, with_own)
    if sharing.penalty.mode != FREE:
        _penalise_targets(sharing, step, shared, abs(weight), with_own)
    return loss


@inline
def _scores(step: Step, shared: Two, size: int, with_own: bool) -> Three:
    """The dot products, with the k-th source's in lane k."""
    lower = _eight(step, 0, shared, size, with_own)
    upper = _eight(step, 8, shared, size, with_own) if step.used > 8 else lower
    return _fold(lower, upper)


@inline
def _eight(step: Step, j: int, shared: Two, size: int, with_own: bool) -> Three:
    a, b = _two(step, j, shared, size, with_own), _two(step, j + 2, shared, size, with_own)
    lower = _fold(a, b)
    a, b = _two(step, j + 4, shared, size, with_own), _two(step, j + 6, shared, size, with_own)
    return _fold(lower, _fold(a, b))


@inline
def _two(step: Step, j: int, shared: Two, size: int, with_own: bool) -> Three:
    """Two sources at a time make six sums, which is as many as AVX2's registers hold."""
    a = b = c = d = e = f = splat(ZERO)
    line = 0
    while line < size:
        s, t = load(step.sources[j] + line), load(step.sources[j + 1] + line)
        if with_own:
            a = fma(s, load(step.targets[j] + line), a)
            d = fma(t, load(step.targets[j + 1] + line), d)
        x = load(shared[0] + line)
        b, e = fma(s, x, b), fma(t, x, e)
        x = load(shared[1] + line)
        c, f = fma(s, x, c), fma(t, x, f)
        line += LINE
    return _fold((a, b, c), (d, e, f))


@inline
def _fold(x: Three, y: Three) -> Three:
    return fold(x[0], y[0]), fold(x[1], y[1]), fold(x[2], y[2])


@inline
def _slopes(
    sharing: Sharing, step: Step, scores: Lanes, place: int, skipped: int, weight: np.float32
) -> np.float32:
    """Write g for one target of each source, and return their loss."""
    signs, at = splat(np.copysign(ONE, weight)), place * LANES
    entries = entries_of(sharing.gap, multiply(scores, signs), signs)
    store(sharing.entries_at + 4 * at, whole(entries))
    factor, loss = weight * sharing.weight, ZERO
    for j in range(step.used):
        idle = (step.targets[j] == sharing.blank) | (step.targets[j] == skipped)
        entry = LAST if idle else sharing.entries[at + j]
        sharing.slopes[at + j] = sharing.table[2 * entry] * (step.rates[j] * factor)
        loss += sharing.table[2 * entry + 1]
    return abs(factor) * loss


@inline
def _move(step: Step, shared: Two, g: Any, size: int, with_own: bool) -> None:
    """A line of the shared rows and of their changes stays in registers while the sources pass."""
    line = 0
    while line < size:
        x, y = load(shared[0] + line), load(shared[1] + line)
        x_change = y_change = splat(ZERO)
        for j in range(step.used):
            source, target = step.sources[j] + line, step.targets[j] + line
            s = load(source)
            # A step meets its own targets first, and a gradient's row then starts from zero.
            moved = choose(step.into == 0, s, splat(ZERO)) if with_own else load(source + step.into)
            g_x, g_y = splat(g[LANES + j]), splat(g[2 * LANES + j])
            x_change, y_change = fma(g_x, s, x_change), fma(g_y, s, y_change)
            moved = fma(g_y, y, fma(g_x, x, moved))
            if with_own:
                prefetch(step.soon[j] + line)
                t, g_t = load(target), splat(g[j])
                moved = fma(g_t, t, moved)
                store(target, fma(g_t, s, t))
            store(source + step.into, moved)
        store(shared[0] + line, add(load(shared[0] + line), x_change))
        store(shared[1] + line, add(load(shared[1] + line), y_change))
        line += LINE


@helper
def _penalise_targets(
    sharing: Sharing, step: Step, shared: Two, weight: np.float32, with_own: bool
) -> None:
    first = second = ZERO
    for j in range(step.used):
        if step.targets[j] != sharing.blank:
            first += step.rates[j] * np.float32(step.targets[j] != shared[0])
            second += step.rates[j] * np.float32(step.targets[j] != shared[1])
            if with_own:
                relax(sharing, step.targets[j], sharing.penalty, step.rates[j])
    relax(sharing, shared[0], sharing.penalty, weight * first)
    relax(sharing, shared[1], sharing.penalty, weight * second)


@inline
def penalise_sources(sharing: Sharing, step: Step, penalty: RowPenalty) -> None:
    for j in range(step.used if penalty.mode != FREE else 0):
        if step.targets[j] != sharing.blank:
            relax(sharing, step.sources[j], penalty, step.rates[j])


@helper
def relax(sharing: Sharing, at: int, penalty: RowPenalty, rate: np.float32) -> None:
    """The penalty's steps on a row, whose rates add up to `rate`.

    They are taken as one proximal step, which cannot carry an entry past zero.
    """
    amount = rate * sharing.weight * penalty.strength
    if penalty.mode == L1:
        for line in range(at, at + sharing.size, LINE):
            x = load(line)
            store(line, where_negative(x, clamp(add(x, splat(amount)), x, splat(ZERO))))
    else:
        amount = ONE / (ONE + amount + amount) if penalty.mode == L2 else amount
        add_row(at, sharing.blank, sharing.size, Rule(penalty.mode, amount))
