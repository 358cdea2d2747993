"""The one update: pull a source towards its positive targets and push it from its negatives.

With g = ±rate · (−d loss/dz) for each target t, a step is

    source += Σ g · t        t += g · source

and then the penalty's gradient on each of those rows. Rows are byte addresses, and `size` is a
row's length in bytes. Targets go six at a time, which is as many as AVX2's registers hold and
exactly one positive with the usual five negatives; spare places point at a blank row.
"""

from typing import Any, NamedTuple

import numpy as np

from paravec.machine.compiling import inline
from paravec.machine.simd import (
    LINE,
    Lanes,
    add,
    choose,
    clamp,
    fma,
    lane,
    load,
    multiply,
    prefetch,
    splat,
    store,
    totals,
    where_negative,
    whole_lane,
)

from .losses import COSINE, LAST, Z_LIMIT, Z_STEPS
from .step_plans import AHEAD, BLOCK, Noise

FROZEN, FREE, L1, L2, PROJECT = range(5)

Six = tuple[Any, ...]  # an address or a number for each place of a block

ZERO, ONE = np.float32(0), np.float32(1)
_STEPS, _MIDDLE, _END = np.float32(Z_STEPS), np.float32(Z_LIMIT * Z_STEPS + 0.5), np.float32(LAST)


class Rule(NamedTuple):
    """How a matrix may move.

    L1 adds `amount` to a negative entry, and L2 multiplies it by `amount`. PROJECT takes `amount`
    from every entry, and stops at zero.
    """

    mode: int
    amount: np.float32


class Steps(NamedTuple):
    """What the steps of one plan have in common."""

    targets: Any  # pointer to the planned rows
    places: int  # how many of them each step has
    signs: int  # address of the places' signs
    blank: int  # address of the blank row
    table: Any  # pointer to the measure's table
    gap: np.float32  # entries from there to the table for negative pairs; 0 if it is the same
    rate: np.float32
    size: int
    real: int  # address of Model.real
    rule: Rule  # for the targets
    noise: Noise


@inline
def rule_of(matrix: np.void, rate: np.float32) -> Rule:
    """The gradient of strength · |x| is −strength for negative x, and that of x² is 2x."""
    step = rate * matrix["strength"]
    return Rule(matrix["mode"], ONE - (step + step) if matrix["mode"] == L2 else step)


@inline
def penalised(x: Lanes, rule: Rule) -> Lanes:
    """x after a step on the penalty.

    A constant mode leaves one case. With branches here, LLVM would first reorder the callers'
    arithmetic around them, and run out of registers.
    """
    amount = splat(rule.amount)
    x = choose(rule.mode == L1, where_negative(x, add(x, amount)), x)
    x = choose(rule.mode == L2, where_negative(x, multiply(x, amount)), x)
    return choose(rule.mode == PROJECT, where_negative(add(x, splat(-rule.amount)), splat(ZERO)), x)


@inline
def add_row(row: int, change: int, size: int, rule: Rule) -> None:
    """Add one row to another. Constant modes give each case a loop with no test in it."""
    if rule.mode == FREE:
        _add_row(row, change, size, Rule(FREE, ZERO))
    elif rule.mode == L1:
        _add_row(row, change, size, Rule(L1, rule.amount))
    elif rule.mode == L2:
        _add_row(row, change, size, Rule(L2, rule.amount))
    elif rule.mode == PROJECT:
        _add_row(row, change, size, Rule(PROJECT, rule.amount))


@inline
def _add_row(row: int, change: int, size: int, rule: Rule) -> None:
    line = 0
    while line < size:
        store(row + line, penalised(add(load(row + line), load(change + line)), rule))
        line += LINE


@inline
def penalise(steps: Steps, row: int, rule: Rule) -> None:
    """The penalty's step on a row that has just moved."""
    if rule.mode != FREE:
        add_row(row, steps.blank, steps.size, rule)


@inline
def update(steps: Steps, step: int, source: int, into: int) -> np.float32:
    """Move the step's targets, add the source's gradient to the row `into`, return the loss."""
    loss, place = ZERO, 0
    while place < steps.places:
        signs = load(steps.signs + 4 * place)
        loss += _update_block(steps, step * steps.places + place, signs, source, into)
        place += BLOCK
    return loss


@inline
def _update_block(steps: Steps, at: int, signs: Lanes, source: int, into: int) -> np.float32:
    rows, soon = block(steps.targets, at), block(steps.targets, at + AHEAD)
    z = multiply(dots((source, source, source, source, source, source), rows, steps.size), signs)
    g, loss = slopes(steps, entries_of(steps.gap, z, signs), signs, rows)
    if steps.rule.mode == FROZEN:
        _pull(rows, soon, g, into, steps.size, steps.real)
    else:
        _pull_and_push(rows, soon, g, source, into, steps.size, steps.rule)
    return loss


@inline
def _pull_and_push(
    rows: Six, soon: Six, g: Six, source: int, into: int, size: int, rule: Rule
) -> None:
    line = 0
    while line < size:
        s, pull = load(source + line), splat(ZERO)
        for k in range(BLOCK):
            prefetch(soon[k] + line)
            t = load(rows[k] + line)
            pull = fma(splat(g[k]), t, pull)
            store(rows[k] + line, penalised(fma(splat(g[k]), s, t), rule))
        store(into + line, add(load(into + line), pull))
        line += LINE


@inline
def _pull(rows: Six, soon: Six, g: Six, into: int, size: int, real: int) -> None:
    """A frozen row may have the next one's numbers in place of padding, which `real` drops."""
    line = 0
    while line < size:
        pull = splat(ZERO)
        for k in range(BLOCK):
            prefetch(soon[k] + line)
            pull = fma(splat(g[k]), load(rows[k] + line), pull)
        store(into + line, fma(pull, load(real + line), load(into + line)))
        line += LINE
    for k in range(BLOCK):  # nor need it start on a cache line
        prefetch(soon[k] + size - 1)


@inline
def block(rows: Any, at: int) -> Six:
    return rows[at], rows[at + 1], rows[at + 2], rows[at + 3], rows[at + 4], rows[at + 5]


@inline
def dots(sources: Six, rows: Six, size: int) -> Lanes:
    """Six dot products, in the first six lanes."""
    a = b = c = d = e = f = splat(ZERO)
    line = 0
    while line < size:
        a = fma(load(sources[0] + line), load(rows[0] + line), a)
        b = fma(load(sources[1] + line), load(rows[1] + line), b)
        c = fma(load(sources[2] + line), load(rows[2] + line), c)
        d = fma(load(sources[3] + line), load(rows[3] + line), d)
        e = fma(load(sources[4] + line), load(rows[4] + line), e)
        f = fma(load(sources[5] + line), load(rows[5] + line), f)
        line += LINE
    return totals((a, b, c, d, e, f))


@inline
def gap_of(measure: int) -> np.float32:
    """A `Loss` has a table for negative pairs after the one for positive pairs."""
    return np.float32((LAST + 1) * (measure > COSINE))


@inline
def entries_of(gap: np.float32, z: Lanes, signs: Lanes) -> Lanes:
    """Each pair's entry in the measure's table, before it is rounded down."""
    first = multiply(add(signs, splat(-ONE)), splat(gap / -(ONE + ONE)))
    entries = fma(z, splat(_STEPS), add(first, splat(_MIDDLE)))
    return clamp(entries, first, add(first, splat(_END)))


@inline
def slopes(steps: Steps, entries: Lanes, factors: Lanes, rows: Six) -> tuple[Six, np.float32]:
    """Each pair's factor · rate · (−d loss/dz), and the loss of all six."""
    rates = multiply(factors, splat(steps.rate))
    g0, loss0 = _look_up(steps, entries, rates, rows, 0)
    g1, loss1 = _look_up(steps, entries, rates, rows, 1)
    g2, loss2 = _look_up(steps, entries, rates, rows, 2)
    g3, loss3 = _look_up(steps, entries, rates, rows, 3)
    g4, loss4 = _look_up(steps, entries, rates, rows, 4)
    g5, loss5 = _look_up(steps, entries, rates, rows, 5)
    return (g0, g1, g2, g3, g4, g5), (loss0 + loss1) + (loss2 + loss3) + (loss4 + loss5)


@inline
def _look_up(
    steps: Steps, entries: Lanes, rates: Lanes, rows: Six, k: int
) -> tuple[np.float32, np.float32]:
    """The k-th pair's g and loss. A blank place reads the table's last entry, which is zero."""
    entry = LAST if rows[k] == steps.blank else whole_lane(entries, k)
    return steps.table[2 * entry] * lane(rates, k), steps.table[2 * entry + 1]
