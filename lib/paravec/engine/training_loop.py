"""The training loop: subsample a segment, then plan and take each term's steps, piece by piece."""

import numpy as np

from paravec.machine.compiling import helper, inline, kernel
from paravec.machine.simd import pointer

from .cosine import cosine_steps
from .hot_rows import merge, rows_due
from .losses import COSINE
from .objective import Matrix, Source
from .sampling import scramble, subsample
from .step_plans import (
    EARLY,
    PIECE,
    Model,
    Piece,
    Plan,
    find_negatives,
    noise_of,
    plan_negatives,
    plan_positives,
)
from .update import FREE, FROZEN, L1, L2, PROJECT, Rule, Steps, gap_of, penalise, rule_of, update
from .windows import mean_steps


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
    mode, amount = rule_of(model.matrices[term["target"]], rate)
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
def _steps_of(
    model: Model, term: np.void, plan: Plan, count: int, rate: np.float32, rule: Rule
) -> Steps:
    noise, table = noise_of(model, term, plan, count), pointer(model.losses[term["measure"]])
    gap = gap_of(term["measure"])
    real = int(np.int64(model.real.ctypes.data))
    where = pointer(plan.targets), noise.places, term["signs"], noise.blank
    return Steps(*where, table, gap, rate, model.size, real, rule, noise)


@inline
def _take_steps(
    model: Model, term: np.void, plan: Plan, piece: Piece, count: int, rate: np.float32, rule: Rule
) -> float:
    steps = _steps_of(model, term, plan, count, rate, rule)
    with_document = term["source"] == Source.WINDOW_AND_DOCUMENT
    divided = term["source"] == Source.DIVIDED_WINDOW
    if term["source"] == Source.WINDOW or with_document or divided:
        return mean_steps(model, plan, piece, steps, count, with_document, divided)
    matrix = Matrix.DOCUMENTS.value if term["source"] == Source.DOCUMENT else Matrix.WORDS.value
    sources, source_rule = pointer(plan.sources), rule_of(model.matrices[matrix], rate)
    if term["measure"] == COSINE:
        return cosine_steps(steps, sources, count, source_rule)
    loss = 0.0
    for step in range(count):
        find_negatives(steps.noise, steps.targets, step + EARLY)
        loss += update(steps, step, sources[step], sources[step])
        penalise(steps, sources[step], source_rule)
    return loss
