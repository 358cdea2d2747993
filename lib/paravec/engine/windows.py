"""Steps that have a whole window as their source: its mean, or all of its words at once."""

from typing import Any

import numpy as np

from .compiling import helper, inline
from .negatives import find_negatives
from .objective import Matrix
from .plan import AHEAD, BLOCK, EARLY, Model, Piece, Plan, prefetch_row, row, rows_of
from .simd import LINE, Lanes, add, fma, load, multiply, pointer, prefetch, splat, store
from .update import ONE, ZERO, Six, Steps, add_row, block, dots, penalise, rule_of, slopes, update


@inline
def mean_steps(
    model: Model, plan: Plan, piece: Piece, steps: Steps, count: int, with_document: bool
) -> float:
    """CBOW and PV-DM. As in word2vec, each row of the mean gets the whole gradient."""
    rows, size = pointer(plan.window), model.size
    word_rule = rule_of(model.matrices[Matrix.WORDS.value], steps.rate)
    own_rule = rule_of(model.matrices[Matrix.DOCUMENTS.value], steps.rate)
    mean, gradient = steps.blank + size, steps.blank + 2 * size
    rows[0], first = piece.own, np.int64(with_document)
    loss = 0.0
    for step in range(count):
        find_negatives(steps.noise, steps.targets, step + EARLY)
        used = _list_window(model, plan, piece, step, first)
        if used:
            _average(rows, used, mean, gradient, size)
            loss += update(steps, step, mean, gradient)
            if with_document:
                add_row(piece.own, gradient, size, own_rule)
            for k in range(first, used):
                add_row(rows[k], gradient, size, word_rule)
    return loss


@helper
def shared_steps(model: Model, plan: Plan, piece: Piece, steps: Steps, count: int) -> float:
    """Skip-gram whose window shares its negatives, after Ji et al.'s pWord2Vec (2016).

    A step is then three small matrix products, and writes each target once, not once for each word.
    """
    words, g = pointer(plan.window), pointer(plan.slopes)
    scores = np.int64(plan.scores.ctypes.data)
    word_rule = rule_of(model.matrices[Matrix.WORDS.value], steps.rate)
    loss = 0.0
    for step in range(count):
        find_negatives(steps.noise, steps.targets, step + EARLY)
        used = _list_window(model, plan, piece, step, 0)
        for place in range(0, steps.places if used else 0, BLOCK):
            at, signs = step * steps.places + place, load(steps.signs + 4 * place)
            rows = block(steps.targets, at)
            for j in range(used):
                s = words[j]
                z = multiply(dots((s, s, s, s, s, s), rows, steps.size), signs)
                store(scores + j * LINE, z)
            for j in range(used):  # a loop of its own, so that its long chains overlap
                six, their_loss = slopes(steps, load(scores + j * LINE), signs, rows)
                loss += their_loss
                for k in range(BLOCK):
                    g[j * BLOCK + k] = six[k]
            _move_all(words, used, rows, block(steps.targets, at + AHEAD), g, steps.size)
            for k in range(BLOCK):
                penalise(steps, steps.targets[at + k], steps.rule)
        for j in range(used):
            penalise(steps, words[j], word_rule)
    return loss


@inline
def _list_window(model: Model, plan: Plan, piece: Piece, step: int, used: int) -> int:
    """Put the window's rows into `plan.window` from place `used` on, and count all its rows."""
    kept, rows, radius = pointer(plan.kept), pointer(plan.window), pointer(plan.sources)[step]
    words, i = rows_of(model, Matrix.WORDS.value), piece.start + step
    prefetch_row(row(words, kept[min(i + model.window + EARLY, piece.length - 1)]), model.size)
    for j in range(max(i - radius, 0), min(i + radius + 1, piece.length)):
        rows[used] = row(words, kept[j])
        used += j != i
    return used


@inline
def _average(rows: Any, count: int, mean: int, gradient: int, size: int) -> None:
    """Write the mean of the rows, and clear its gradient."""
    share = splat(ONE / np.float32(count))
    at, last = 0, size - LINE
    while at < size:  # four lines at once; at the row's end, some of them are the same one
        lines = at, min(at + LINE, last), min(at + 2 * LINE, last), min(at + 3 * LINE, last)
        a = b = c = d = splat(ZERO)
        for k in range(count):
            a, b = add(a, load(rows[k] + lines[0])), add(b, load(rows[k] + lines[1]))
            c, d = add(c, load(rows[k] + lines[2])), add(d, load(rows[k] + lines[3]))
        for k in range(4):
            store(mean + lines[k], multiply((a, b, c, d)[k], share))
            store(gradient + lines[k], splat(ZERO))
        at += 4 * LINE


@inline
def _move_all(words: Any, count: int, rows: Six, soon: Six, g: Any, size: int) -> None:
    """targets += gᵀ·words and words += g·targets, a line at a time, with targets in registers.

    Both use the values from before the step. With the moved targets, training diverges.
    """
    line = 0
    while line < size:
        a = b = c = d = e = f = splat(ZERO)
        for j in range(count):
            s, at = load(words[j] + line), j * BLOCK
            a, b = fma(splat(g[at]), s, a), fma(splat(g[at + 1]), s, b)
            c, d = fma(splat(g[at + 2]), s, c), fma(splat(g[at + 3]), s, d)
            e, f = fma(splat(g[at + 4]), s, e), fma(splat(g[at + 5]), s, f)
        a, b = _add_to(rows[0] + line, a), _add_to(rows[1] + line, b)
        c, d = _add_to(rows[2] + line, c), _add_to(rows[3] + line, d)
        e, f = _add_to(rows[4] + line, e), _add_to(rows[5] + line, f)
        for k in range(BLOCK):
            prefetch(soon[k] + line)
        for j in range(count):
            s = load(words[j] + line)
            for k in range(BLOCK):
                s = fma(splat(g[j * BLOCK + k]), (a, b, c, d, e, f)[k], s)
            store(words[j] + line, s)
        line += LINE


@inline
def _add_to(address: int, change: Lanes) -> Lanes:
    """Return what was there before."""
    before = load(address)
    store(address, add(before, change))
    return before
