"""The one update: pull a source towards its positive targets and push it from its negatives.

With g = ±rate · (−d loss/dz) for each target t, a step is

    source += Σ g · t        t += g · source

and then the penalty's gradient on each of those rows. Rows are byte addresses, and `size` is a
row's length in bytes. Targets go six at a time, which is as many as AVX2's registers hold and
exactly one positive with the usual five negatives; spare places point at a blank row.
"""

from typing import NamedTuple

import numpy as np

from .compiling import inline
from .losses import LAST, Z_LIMIT, Z_STEPS
from .plan import AHEAD, Plan
from .simd import LINE, Lanes, add, fma, load, prefetch, splat, store, total, where_negative

FROZEN, FREE, PENALISED = range(3)

_ZERO, _END = np.float32(0), np.float32(LAST)
_STEPS, _MIDDLE = np.float32(Z_STEPS), np.float32(Z_LIMIT * Z_STEPS + 0.5)


class Rule(NamedTuple):
    """How a matrix may move. When penalised, a negative entry x becomes scale · x + shift."""

    mode: int
    scale: np.float32
    shift: np.float32


@inline
def write(address: int, x: Lanes, rule: Rule) -> None:
    if rule.mode == PENALISED:
        store(address, where_negative(x, fma(x, splat(rule.scale), splat(rule.shift))))
    elif rule.mode == FREE:
        store(address, x)


@inline
def block_at(targets: np.ndarray, at: int) -> tuple[int, ...]:
    t, i = targets, np.int64(np.uint32(at))  # known not to be negative: no wrap-around test
    return t[i], t[i + 1], t[i + 2], t[i + 3], t[i + 4], t[i + 5]


@inline
def dots(source: int, rows: tuple[int, ...], size: int) -> tuple[np.float32, ...]:
    a = b = c = d = e = f = splat(_ZERO)
    at = 0
    while at < size:
        s = load(source + at)
        a = fma(s, load(rows[0] + at), a)
        b = fma(s, load(rows[1] + at), b)
        c = fma(s, load(rows[2] + at), c)
        d = fma(s, load(rows[3] + at), d)
        e = fma(s, load(rows[4] + at), e)
        f = fma(s, load(rows[5] + at), f)
        at += LINE
    return total(a), total(b), total(c), total(d), total(e), total(f)


@inline
def look_up(dot: np.float32, sign: np.float32, table: np.ndarray) -> tuple[np.float32, np.float32]:
    """A pair's signed slope and its loss. The sign is 1, −1, or 0 for a blank place."""
    place = dot * (sign * _STEPS) + _MIDDLE
    place = place if place > _ZERO else _ZERO  # in this order, NaN also lands inside the table
    entry = np.uint32(place if place < _END else _END)
    return table[entry, 0] * sign, table[entry, 1] * abs(sign)


@inline
def _move_target(address: int, g: np.float32, source: Lanes, pull: Lanes, rule: Rule) -> Lanes:
    target = load(address)
    write(address, fma(splat(g), source, target), rule)
    return fma(splat(g), target, pull)


@inline
def update(
    source: int, into: int, plan: Plan, at: int, table: np.ndarray, rate: np.float32,
    size: int, target_rule: Rule, into_rule: Rule,
) -> np.float32:  # fmt: skip
    """Update the six targets at place `at` of the plan, add the source's gradient to the row
    `into`, and return the loss."""
    rows, signs = block_at(plan.targets, at), block_at(plan.signs, at)
    scores = dots(source, rows, size)
    g0, loss0 = look_up(scores[0], signs[0], table)
    g1, loss1 = look_up(scores[1], signs[1], table)
    g2, loss2 = look_up(scores[2], signs[2], table)
    g3, loss3 = look_up(scores[3], signs[3], table)
    g4, loss4 = look_up(scores[4], signs[4], table)
    g5, loss5 = look_up(scores[5], signs[5], table)
    soon = block_at(plan.targets, at + AHEAD)
    line = 0
    while line < size:
        for row in soon:
            prefetch(row + line)
        s = load(source + line)
        pull = _move_target(rows[0] + line, g0 * rate, s, splat(_ZERO), target_rule)
        pull = _move_target(rows[1] + line, g1 * rate, s, pull, target_rule)
        pull = _move_target(rows[2] + line, g2 * rate, s, pull, target_rule)
        pull = _move_target(rows[3] + line, g3 * rate, s, pull, target_rule)
        pull = _move_target(rows[4] + line, g4 * rate, s, pull, target_rule)
        pull = _move_target(rows[5] + line, g5 * rate, s, pull, target_rule)
        write(into + line, add(load(into + line), pull), into_rule)
        line += LINE
    return (loss0 + loss1) + (loss2 + loss3) + (loss4 + loss5)
