"""Write down the next steps before taking them, so that their rows can be fetched in time.

A step is some source rows (their mean is the source) and its signed target rows. The models
differ only in the plans that they make.
"""

from typing import NamedTuple

import numpy as np

from .compiling import helper, inline
from .objective import Matrix, Objective, Source
from .sampling import advance, below, noise_word
from .simd import aligned_rows

BLOCK = 6  # targets updated together
AHEAD = 2 * BLOCK  # how many places ahead rows are prefetched
PIECE = 128  # tokens in one plan: the terms of an objective take turns this often
SEGMENT = 2**15  # tokens subsampled at once; a longer document is visited in several segments


class Plan(NamedTuple):
    """One thread's working memory."""

    kept: np.ndarray  # the segment's tokens after subsampling
    sources: np.ndarray  # row addresses, step after step
    source_counts: np.ndarray  # how many of them each step has
    targets: np.ndarray  # row addresses, a whole number of blocks for each step
    signs: np.ndarray  # 1 for a positive target, −1 for a negative, 0 for a blank place
    rows: np.ndarray  # a blank row, a window's mean, and the mean's gradient


class Model(NamedTuple):
    """An objective and its matrices, as the kernels see them."""

    terms: np.ndarray  # records of source, target, weight, measure and positive
    matrices: np.ndarray  # records of address, frozen, l1 and l2, in the order of Matrix
    size: int  # bytes in a row
    window: int
    negative: int
    keep: np.ndarray
    noise: np.ndarray
    losses: np.ndarray


def empty_plan(objective: Objective, width: int) -> Plan:
    span = min(2 * objective.window, SEGMENT)
    steps = PIECE * (span if any(t.source == Source.NEIGHBOUR for t in objective.terms) else 1)
    places = max(term.positive for term in objective.terms) + objective.negative + BLOCK
    return Plan(
        kept=np.zeros(SEGMENT, np.int32),
        sources=np.zeros(PIECE * (span + 1) + 2, np.int64),
        source_counts=np.zeros(steps, np.int32),
        targets=np.zeros(steps * places + AHEAD, np.int64),
        signs=np.zeros(steps * places, np.float32),
        rows=aligned_rows(3, width),
    )


@inline
def places_per_step(model: Model, term: np.void) -> int:
    return (term["positive"] + model.negative + BLOCK - 1) // BLOCK * BLOCK


@helper
def plan_positives(
    model: Model, term: np.void, plan: Plan, document: int, start: int, length: int,
    state: np.uint64,
) -> tuple[int, np.uint64]:  # fmt: skip
    """Plan the sources and positive targets for a piece of `plan.kept[:length]`; count the steps."""
    kept, size, kind = plan.kept, model.size, term["source"]
    words = model.matrices[Matrix.WORDS.value]["address"]
    targets = model.matrices[term["target"]]["address"]
    own = model.matrices[Matrix.DOCUMENTS.value]["address"] + document * size
    places = places_per_step(model, term)
    steps = used = 0
    for i in range(start, min(start + PIECE, length)):
        first = used
        if kind == Source.DOCUMENT or kind == Source.WINDOW_AND_DOCUMENT:
            plan.sources[used] = own
            used += 1
        if kind == Source.WORD:
            if length > 1:
                plan.sources[used] = words + kept[i] * size
                plan.source_counts[steps] = 1
                for k in range(term["positive"]):
                    state, bits = advance(state)
                    j = np.int64(below(bits, length - 1))
                    plan.targets[steps * places + k] = targets + kept[j + (j >= i)] * size
                used += 1
                steps += 1
            continue
        if kind != Source.DOCUMENT:
            state, bits = advance(state)
            radius = 1 + np.int64(below(bits, model.window))
            for j in range(max(i - radius, 0), min(i + radius, length - 1)):
                plan.sources[used] = words + kept[j + (j >= i)] * size
                used += 1
        each = 1 if kind == Source.NEIGHBOUR else used - first
        while first < used:
            plan.source_counts[steps] = each
            plan.targets[steps * places] = targets + kept[i] * size
            first += each
            steps += 1
    return steps, state


@helper
def plan_negatives(
    model: Model, term: np.void, plan: Plan, steps: int, state: np.uint64
) -> np.uint64:
    """Fill the rest of each step's places. A negative that equals the one target is left blank."""
    size, positive = model.size, term["positive"]
    base = model.matrices[term["target"]]["address"]
    blank = np.int64(plan.rows.ctypes.data)
    places = places_per_step(model, term)
    pairwise = term["source"] == Source.WORD
    for step in range(steps):
        at = np.uint64(step * places)
        target = blank if pairwise else plan.targets[at]
        targets, signs = plan.targets[at:], plan.signs[at:]
        for k in range(np.uint64(positive)):
            signs[k] = 1
        for k in range(np.uint64(positive), np.uint64(positive + model.negative)):
            state, bits = advance(state)
            row = base + np.int64(noise_word(bits, model.noise)) * size
            targets[k] = blank if row == target else row
            signs[k] = 0 if row == target else -1
        for k in range(np.uint64(positive + model.negative), np.uint64(places)):
            targets[k] = blank
            signs[k] = 0
    return state
