"""Steps that have several rows as their source: a window's mean, or rows that share targets."""

from typing import Any

import numpy as np

from paravec.machine.compiling import helper, inline
from paravec.machine.simd import (
    LANES,
    LINE,
    Lanes,
    add,
    fma,
    lane,
    load,
    multiply,
    pointer,
    prefetch,
    splat,
    store,
    whole,
)

from .losses import LAST
from .objective import Matrix
from .step_plans import (
    AHEAD,
    BLOCK,
    EARLY,
    GROUP,
    Model,
    Piece,
    Plan,
    find_negatives,
    prefetch_row,
    row,
    rows_of,
)
from .update import (
    ONE,
    ZERO,
    Six,
    Steps,
    add_row,
    block,
    dots,
    entries_of,
    penalise,
    rule_of,
    update,
)


@inline
def mean_steps(
    model: Model,
    plan: Plan,
    piece: Piece,
    steps: Steps,
    count: int,
    with_document: bool,
    divided: bool,
) -> float:
    """CBOW and PV-DM. As in word2vec, each row gets the mean's whole gradient, unless `divided`."""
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
            _average(rows, used, mean, gradient, size, steps.real)
            loss += update(steps, step, mean, gradient)
            if divided:
                for at in range(gradient, gradient + size, LINE):
                    store(at, multiply(load(at), splat(ONE / np.float32(used))))
            if with_document:
                add_row(piece.own, gradient, size, own_rule)
            for k in range(first, used):
                add_row(rows[k], gradient, size, word_rule)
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
def _average(rows: Any, count: int, mean: int, gradient: int, size: int, real: int) -> None:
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
    store(mean + last, multiply(load(mean + last), load(real + last)))  # see update._pull


@helper
def shared_steps(
    model: Model, plan: Plan, piece: Piece, steps: Steps, count: int, is_group: bool
) -> float:
    """Every row of a window or a group against the same targets, as small matrix products."""
    kept, sources, loss = pointer(plan.kept), pointer(plan.window), 0.0
    words, word_matrix = rows_of(model, Matrix.WORDS.value), model.matrices[Matrix.WORDS.value]
    target_matrix = word_matrix if is_group else model.matrices[Matrix.CONTEXTS.value]
    for step in range(count):
        find_negatives(steps.noise, steps.targets, step + EARLY)
        if is_group:
            first = piece.start + step * GROUP
            used = min(GROUP, piece.length - first)
            for j in range(used):
                sources[j] = row(words, kept[first + j])
        else:
            used = _list_window(model, plan, piece, step, 0)
        if used:
            for place in range(0, steps.places, BLOCK):
                at, signs = step * steps.places + place, load(steps.signs + 4 * place)
                rows, soon = block(steps.targets, at), block(steps.targets, at + AHEAD)
                loss += _score_all(plan, steps, used, rows, signs)
                _move_all(sources, used, rows, soon, pointer(plan.slopes), steps.size)
            rule = rule_of(target_matrix, steps.rate * np.float32(used))  # once for each source
            for at in range(step * steps.places, (step + 1) * steps.places):
                penalise(steps, steps.targets[at], rule)
            for j in range(used):
                penalise(steps, sources[j], rule_of(word_matrix, steps.rate))
    return loss


@inline
def _score_all(plan: Plan, steps: Steps, count: int, rows: Six, signs: Lanes) -> float:
    """Write each pair's g into `plan.slopes`, and return the loss. No row is paired with itself."""
    sources, entries, g = pointer(plan.window), pointer(plan.entries), pointer(plan.slopes)
    for j in range(count):
        s = sources[j]
        z = multiply(dots((s, s, s, s, s, s), rows, steps.size), signs)
        store(np.int64(plan.entries.ctypes.data) + j * LINE, whole(entries_of(steps, z, signs)))
    rates, loss = multiply(signs, splat(steps.rate)), 0.0
    for j in range(count):  # a loop of its own, so that the long chains above overlap
        part = ZERO
        for k in range(BLOCK):
            idle = (rows[k] == steps.blank) | (rows[k] == sources[j])
            entry = LAST if idle else entries[j * LANES + k]
            g[j * LANES + k] = steps.table[2 * entry] * lane(rates, k)
            part += steps.table[2 * entry + 1]
        loss += float(part)
    return loss


@inline
def _move_all(sources: Any, count: int, rows: Six, soon: Six, g: Any, size: int) -> None:
    """targets += gᵀ·sources and sources += g·targets, with a line of the targets in registers.

    Both use the values from before the step. With the moved targets, training diverges.
    """
    line = 0
    while line < size:
        a = b = c = d = e = f = splat(ZERO)
        for j in range(count):
            s, at = load(sources[j] + line), j * LANES
            a, b = fma(splat(g[at]), s, a), fma(splat(g[at + 1]), s, b)
            c, d = fma(splat(g[at + 2]), s, c), fma(splat(g[at + 3]), s, d)
            e, f = fma(splat(g[at + 4]), s, e), fma(splat(g[at + 5]), s, f)
        changes = a, b, c, d, e, f
        a, b, c = load(rows[0] + line), load(rows[1] + line), load(rows[2] + line)
        d, e, f = load(rows[3] + line), load(rows[4] + line), load(rows[5] + line)
        for k in range(BLOCK):
            prefetch(soon[k] + line)
            store(rows[k] + line, add(load(rows[k] + line), changes[k]))
        for j in range(count):
            s = load(sources[j] + line)
            for k in range(BLOCK):
                s = fma(splat(g[j * LANES + k]), (a, b, c, d, e, f)[k], s)
            store(sources[j] + line, s)
        line += LINE
