"""The training loop: subsample a segment, then plan and take each term's steps, piece by piece."""

from typing import Any

import numpy as np

from .compiling import helper, inline, kernel
from .cosine import cosine_steps
from .losses import COSINE
from .objective import Matrix, Source
from .plan import (
    PIECE,
    Model,
    Piece,
    Plan,
    places_per_step,
    plan_negatives,
    plan_positives,
    row,
    rows_of,
)
from .sampling import scramble, subsample
from .sharing import merge, rows_due
from .simd import LINE, add, load, multiply, pointer, splat, store
from .update import FREE, FROZEN, L1, L2, ONE, PROJECT, ZERO, Rule, Steps, update, write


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
        pointer(plan.targets), places, term["signs"], blank, table, rate, model.size, rule
    )
    if term["source"] == Source.WINDOW or term["source"] == Source.WINDOW_AND_DOCUMENT:
        return _window_steps(model, plan, piece, steps, count, term["source"] != Source.WINDOW)
    matrix = Matrix.DOCUMENTS.value if term["source"] == Source.DOCUMENT else Matrix.WORDS.value
    sources, source_rule = pointer(plan.sources), _rule(model.matrices[matrix], rate)
    if term["measure"] == COSINE:
        return cosine_steps(steps, sources, count, source_rule)
    loss = 0.0
    for step in range(count):
        loss += update(steps, step, sources[step], sources[step], source_rule)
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
        i, used = piece.start + step, first
        for j in range(max(i - radii[step], 0), min(i + radii[step] + 1, piece.length)):
            rows[used] = row(words, kept[j])
            used += j != i
        if used:
            _average(rows, used, mean, gradient, size)
            loss += update(steps, step, mean, gradient, Rule(FREE, ZERO))
            _add_to_rows(rows, 0, first, gradient, size, own_rule)
            _add_to_rows(rows, first, used, gradient, size, word_rule)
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
    line = 0
    while line < size:
        running = splat(ZERO)
        for k in range(count):
            running = add(running, load(rows[k] + line))
        store(mean + line, multiply(running, share))
        store(gradient + line, splat(ZERO))
        line += LINE


@inline
def _add_to_rows(rows: Any, first: int, last: int, gradient: int, size: int, rule: Rule) -> None:
    for k in range(first, last):
        address, line = rows[k], 0
        while line < size:
            write(address + line, add(load(address + line), load(gradient + line)), rule)
            line += LINE
