"""The training loop: subsample a segment, then plan and take each term's steps, piece by piece."""

import numpy as np

from .compiling import helper, inline, kernel
from .objective import Matrix, Source
from .plan import BLOCK, PIECE, Model, Plan, places_per_step, plan_negatives, plan_positives
from .sampling import subsample
from .simd import LINE, add, load, multiply, prefetch, splat, store
from .update import FREE, FROZEN, PENALISED, Rule, update, write

_ZERO, _ONE = np.float32(0), np.float32(1)


@inline
def _rule(matrix: np.void, rate: np.float32) -> Rule:
    """A gradient step on l1 · |x| + l2 · x², for negative x."""
    penalised = matrix["l1"] > 0 or matrix["l2"] > 0
    mode = FROZEN if matrix["frozen"] else PENALISED if penalised else FREE
    return Rule(mode, _ONE - (rate + rate) * matrix["l2"], rate * matrix["l1"])


@inline
def _average(rows: np.ndarray, mean: int, gradient: int, size: int) -> None:
    """Write the mean of the rows, and clear its gradient."""
    share = splat(_ONE / np.float32(len(rows)))
    line = 0
    while line < size:
        running = splat(_ZERO)
        for row in rows:
            running = add(running, load(row + line))
        store(mean + line, multiply(running, share))
        store(gradient + line, splat(_ZERO))
        line += LINE


@inline
def _add_row(row: int, gradient: int, size: int, rule: Rule) -> None:
    line = 0
    while line < size:
        write(row + line, add(load(row + line), load(gradient + line)), rule)
        line += LINE


@inline
def _take_steps(
    model: Model, term: np.void, plan: Plan, steps: int, rate: np.float32, target_rule: Rule
) -> float:
    size, table = model.size, model.losses[term["measure"]]
    places = places_per_step(model, term)
    mean = np.int64(plan.rows.ctypes.data) + size
    gradient = mean + size
    free = Rule(FREE, _ONE, _ZERO)
    word_rule = first_rule = _rule(model.matrices[Matrix.WORDS.value], rate)
    if term["source"] == Source.DOCUMENT or term["source"] == Source.WINDOW_AND_DOCUMENT:
        first_rule = _rule(model.matrices[Matrix.DOCUMENTS.value], rate)

    loss = 0.0
    used = at = 0
    for step in range(steps):
        count = plan.source_counts[step]
        source = into = plan.sources[used]
        if count > 1:
            source, into = mean, gradient
            _average(plan.sources[used : used + count], mean, gradient, size)
        end = at + places
        while at < end:
            # A lone source is updated in place, and penalised once, with its last block.
            rule = first_rule if count == 1 and at + BLOCK == end else free
            loss += update(source, into, plan, at, table, rate, size, target_rule, rule)
            at += BLOCK
        if count > 1:
            # As in word2vec, each row of a mean gets the whole gradient, not its share.
            for k in range(count):
                _add_row(plan.sources[used + k], gradient, size, word_rule if k else first_rule)
        used += count
    return loss


@helper
def take_steps(model: Model, term: np.void, plan: Plan, steps: int, rate: np.float32) -> float:
    """Carry out a plan and return its loss. Constant modes give each case a loop of its own."""
    mode, scale, shift = _rule(model.matrices[term["target"]], rate)
    if mode == FREE:
        return _take_steps(model, term, plan, steps, rate, Rule(FREE, scale, shift))
    if mode == PENALISED:
        return _take_steps(model, term, plan, steps, rate, Rule(PENALISED, scale, shift))
    return _take_steps(model, term, plan, steps, rate, Rule(FROZEN, scale, shift))


@kernel
def train(model: Model, plan: Plan, tokens: np.ndarray, visits: np.ndarray) -> None:
    """Train on each visit (a segment, its document, a seed and a rate), and record its loss."""
    for visit in visits:
        segment = tokens[visit["start"] : visit["stop"]]
        length, state = subsample(segment, model.keep, plan.kept, visit["seed"])
        loss = 0.0
        for start in range(0, length, PIECE):
            for term in model.terms:
                steps, state = plan_positives(
                    model, term, plan, visit["document"], start, length, state
                )
                state = plan_negatives(model, term, plan, steps, state)
                rate = visit["rate"] * term["weight"]
                loss += term["weight"] * take_steps(model, term, plan, steps, rate)
        visit["loss"] = loss
        visit["kept"] = length
