"""Steps whose source is the mean of a window's rows."""

from typing import Any

import numpy as np

from paravec.machine.compiling import inline
from paravec.machine.simd import (
    LINE,
    add,
    load,
    multiply,
    pointer,
    splat,
    store,
)

from .objective import Matrix
from .step_plans import (
    EARLY,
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
    Steps,
    add_row,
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
