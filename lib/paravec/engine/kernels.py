"""The training loop: subsample a segment, then plan and take each term's steps, piece by piece."""

from typing import Any

import numpy as np

from .compiling import helper, inline, kernel
from .cosine import cosine_steps
from .losses import COSINE
from .objective import Matrix, Source
from .plan import (
    EARLY,
    PIECE,
    Model,
    Piece,
    Plan,
    find_negatives,
    noise_of,
    places_per_step,
    plan_negatives,
    plan_positives,
    prefetch_row,
    row,
    rows_of,
)
from .sampling import scramble, subsample
from .sharing import merge, rows_due
from .simd import LINE, add, load, multiply, pointer, splat, store
from .update import FREE, FROZEN, L1, L2, ONE, PROJECT, ZERO, Rule, Steps, add_row, penalise, update


@kernel
def train(model: Model, plan: Plan, tokens: np.ndarray, visits: np.ndarray) -> None:
    """Train on each visit (a segment, its document, a seed and a rate), and record its loss."""
    pieces = 0
    for visit in visits:
        segment = tokens[visit["start"] : visit["stop"]]
        length, state = subsample(segment, model.keep, plan.kept, scramble(visit["seed"]))
        own = model.matrices[Matrix.DOCUMENTS.value]["address"] + visit["document"] * model.size
        loss = 0.0
        for start in range(0, length, PIECE):
            piece = Piece(own, start, length)
            for term in model.terms:
                count, state = plan_positives(model, term, plan, piece, state)
                state = plan_negatives(model, term, plan, count, state)
                rate = visit["rate"] * term["weight"]
                loss += term["weight"] * take_steps(model, term, plan, piece, count, rate)
            pieces += 1
            merge(model.matrices, rows_due(pieces), model.size)
        visit["loss"] = loss
        visit["kept"] = length
    merge(model.matrices, len(model.noise), model.size)


@helper
def take_steps(
    model: Model, term: np.void, plan: Plan, piece: Piece, count: int, rate: np.float32
) -> float:
    """Carry out a plan and return its loss. Constant modes give each case a loop of its own."""
    mode, amount = _rule(model.matrices[term["target"]], rate)
    if mode == FREE:
        return _take_steps(model, term, plan, piece, count, rate, Rule(FREE, amount))
    if mode == L1:
        return _take_steps(model, term, plan, piece, count, rate, Rule(L1, amount))
    if mode == L2:
        return _take_steps(model, term, plan, piece, count, rate, Rule(L2, amount))
    if mode == PROJECT:
        return _take_steps(model, term, plan, piece, count, rate, Rule(PROJECT, amount))
    return _take_steps(model, term, plan, piece, count, rate, Rule(FROZEN, amount))


@inline
def _take_steps(
    model: Model, term: np.void, plan: Plan, piece: Piece, count: int, rate: np.float32, rule: Rule
) -> float:
    table = pointer(model.losses[term["measure"]])
    blank: Any = np.int64(plan.rows.ctypes.data)
    places = places_per_step(model, term)
    steps = Steps(
        pointer(plan.targets),
        places,
        term["signs"],
        blank,
        table,
        rate,
        model.size,
        rule,
        noise_of(model, term, plan, count),
    )
    if term["source"] == Source.WINDOW or term["source"] == Source.WINDOW_AND_DOCUMENT:
        return _window_steps(model, plan, piece, steps, count, term["source"] != Source.WINDOW)
    matrix = Matrix.DOCUMENTS.value if term["source"] == Source.DOCUMENT else Matrix.WORDS.value
    sources, source_rule = pointer(plan.sources), _rule(model.matrices[matrix], rate)
    if term["measure"] == COSINE:
        return cosine_steps(steps, sources, count, source_rule)
    loss = 0.0
    for step in range(count):
        find_negatives(steps.noise, steps.targets, step + EARLY)
        loss += update(steps, step, sources[step], sources[step])
        penalise(steps, sources[step], source_rule)
    return loss


@inline
def _window_steps(
    model: Model, plan: Plan, piece: Piece, steps: Steps, count: int, with_document: bool
) -> float:
    """Steps whose source is a mean. As in word2vec, each of its rows gets the whole gradient."""
    kept, radii, rows = pointer(plan.kept), pointer(plan.sources), pointer(plan.window)
    size, words = model.size, rows_of(model, Matrix.WORDS.value)
    word_rule = _rule(model.matrices[Matrix.WORDS.value], steps.rate)
    own_rule = _rule(model.matrices[Matrix.DOCUMENTS.value], steps.rate)
    mean, gradient = steps.blank + size, steps.blank + 2 * size
    rows[0], first = piece.own, np.int64(with_document)
    loss = 0.0
    for step in range(count):
        find_negatives(steps.noise, steps.targets, step + EARLY)
        i, used = piece.start + step, first
        prefetch_row(row(words, kept[min(i + model.window + EARLY, piece.length - 1)]), size)
        for j in range(max(i - radii[step], 0), min(i + radii[step] + 1, piece.length)):
            rows[used] = row(words, kept[j])
            used += j != i
        if used:
            _average(rows, used, mean, gradient, size)
            loss += update(steps, step, mean, gradient)
            if with_document:
                add_row(piece.own, gradient, size, own_rule)
            for k in range(first, used):
                add_row(rows[k], gradient, size, word_rule)
    return loss


@inline
def _rule(matrix: np.void, rate: np.float32) -> Rule:
    """The gradient of strength · |x| is −strength for negative x, and that of x² is 2x."""
    step = rate * matrix["strength"]
    return Rule(matrix["mode"], ONE - (step + step) if matrix["mode"] == L2 else step)


@inline
def _average(rows: Any, count: int, mean: int, gradient: int, size: int) -> None:
    """Write the mean of the rows, and clear its gradient."""
    share = splat(ONE / np.float32(count))
    first, last = 0, size - LINE
    while first < size:  # four lines at once; at the row's end, some of them are the same one
        lines = (
            first,
            min(first + LINE, last),
            min(first + 2 * LINE, last),
            min(first + 3 * LINE, last),
        )
        a = b = c = d = splat(ZERO)
        for k in range(count):
            a, b = add(a, load(rows[k] + lines[0])), add(b, load(rows[k] + lines[1]))
            c, d = add(c, load(rows[k] + lines[2])), add(d, load(rows[k] + lines[3]))
        for k in range(4):
            store(mean + lines[k], multiply((a, b, c, d)[k], share))
            store(gradient + lines[k], splat(ZERO))
        first += 4 * LINE
