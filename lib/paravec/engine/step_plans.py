"""Write down the next steps before taking them, so that their rows can be fetched in time.

A step is a source and its target rows. The models differ only in the plans that they make.
A plan's negatives are drawn all at once, and turned into rows a few steps before their use.
"""

from typing import Any, NamedTuple

import numpy as np

from paravec.machine.compiling import helper, inline
from paravec.machine.simd import LANES, LINE, aligned_rows, pointer, prefetch

from .objective import Matrix, Objective, Source
from .sampling import advance, below, noise_word

BLOCK = 6  # targets updated together
AHEAD = 4 * BLOCK  # how many places ahead rows are prefetched
EARLY = AHEAD // BLOCK + 1  # how many steps ahead the negatives' rows are found
PIECE = 128  # tokens in one plan: the terms of an objective take turns this often
SEGMENT = 2**15  # tokens subsampled at once; a longer document is visited in several segments


class Plan(NamedTuple):
    """One thread's working memory. Rows are named by their addresses."""

    kept: np.ndarray  # the segment's tokens after subsampling
    sources: np.ndarray  # each step's source row, or its window's radius
    targets: np.ndarray  # each step's target rows, positives first, in blocks
    window: np.ndarray  # the rows of the current window
    rows: np.ndarray  # a blank row, a window's mean, and the mean's gradient


class Model(NamedTuple):
    """An objective and its matrices, as the kernels see them. trainer.py lists the fields."""

    terms: np.ndarray  # one record for each term
    matrices: np.ndarray  # one record for each matrix, in the order of Matrix
    size: int  # bytes in a row, with its padding
    real: np.ndarray  # a row of ones, with zeros as its padding
    window: int
    negative: int
    keep: np.ndarray
    noise: np.ndarray
    losses: np.ndarray


class Piece(NamedTuple):
    """Up to PIECE tokens of `plan.kept[:length]`, from `start`; `own` is their document's row."""

    own: int
    start: int
    length: int


def empty_plan(objective: Objective, width: int) -> Plan:
    span = min(2 * objective.window, SEGMENT)
    steps = PIECE * (span if any(t.source == Source.NEIGHBOUR for t in objective.terms) else 1)
    places = max(term.positive for term in objective.terms) + objective.negative + BLOCK
    return Plan(
        kept=np.empty(SEGMENT, np.int32),
        sources=np.zeros(steps + 1, np.int64),
        targets=np.zeros((steps + EARLY) * places, np.int64),
        window=np.zeros(span + 2, np.int64),
        rows=aligned_rows(3, width),
    )


def signs_of(positive: int, negative: int) -> np.ndarray:
    """1 for each positive place of a step and −1 after them, with lanes to spare."""
    return np.array([1] * positive + [-1] * (negative + LANES), np.float32)


@inline
def rows_of(model: Model, matrix: int) -> tuple[int, int, int, int]:
    record = model.matrices[matrix]
    return record["address"], record["hot"], record["hot_offset"], record["stride"]


@inline
def row(rows: tuple[int, int, int, int], word: int) -> int:
    """A word's row: in this thread's own copy, if it is among the first `hot` (see hot_rows.py)."""
    address, hot, hot_offset, stride = rows
    return address + word * stride + ((word - hot) >> 63 & hot_offset)


@inline
def prefetch_row(address: int, size: int) -> None:
    line = 0
    while line < size:
        prefetch(address + line)
        line += LINE


@inline
def places_per_step(model: Model, term: np.void) -> int:
    return (term["positive"] + model.negative + BLOCK - 1) // BLOCK * BLOCK


@helper
def plan_positives(
    model: Model, term: np.void, plan: Plan, piece: Piece, state: np.uint64
) -> tuple[int, np.uint64]:
    """Plan the sources and the positive targets, and count the steps."""
    own, start, length = piece
    kept, sources, targets = pointer(plan.kept), pointer(plan.sources), pointer(plan.targets)
    size, kind, places = model.size, term["source"], places_per_step(model, term)
    words, base = rows_of(model, Matrix.WORDS.value), rows_of(model, term["target"])
    stop, steps = min(start + PIECE, length), 0
    if kind == Source.WORD or kind == Source.NEIGHBOUR:
        for i in range(start, stop):  # a rare word's own row is far away, and is needed soon
            prefetch_row(row(words, kept[i]), size)
    if kind == Source.DOCUMENT:
        for i in range(start, stop):
            sources[steps], targets[steps * places] = own, row(base, kept[i])
            steps += 1
    elif kind == Source.WORD:
        for i in range(start, stop if length > 1 else start):
            sources[steps] = row(words, kept[i])
            for k in range(term["positive"]):
                state, bits = advance(state)
                j = below(bits, length - 1)
                targets[steps * places + k] = row(base, kept[j + (j >= i)])
            steps += 1
    else:
        for i in range(start, stop):
            state, bits = advance(state)
            radius, centre = 1 + below(bits, model.window), row(base, kept[i])
            if kind != Source.NEIGHBOUR:
                sources[steps], targets[steps * places] = radius, centre
                steps += 1
                continue
            for j in range(max(i - radius, 0), min(i + radius + 1, length)):
                sources[steps], targets[steps * places] = row(words, kept[j]), centre
                steps += j != i  # the centre's own entry is overwritten, which saves a branch
    return steps, state


class Noise(NamedTuple):
    """What it takes to turn a plan's draws into rows."""

    table: Any  # pointer to the alias table
    address: Any  # of the same
    rows: tuple[int, int, int, int]
    first: int  # a step's draws are in these of its places
    stop: int
    places: int
    steps: int
    blank: Any
    skips: bool


@helper
def plan_negatives(
    model: Model, term: np.void, plan: Plan, steps: int, state: np.uint64
) -> np.uint64:
    """Fill the rest of each step's places with draws, and turn the first few into rows."""
    targets, slots = pointer(plan.targets), np.uint64(len(model.noise))
    noise = noise_of(model, term, plan, steps)
    for k in range(noise.first, noise.stop):  # outermost, to keep the inner loop long
        for step in range(steps):
            state, bits = advance(state)
            targets[step * noise.places + k] = bits * slots
    for k in range(noise.stop, noise.places):
        for step in range(steps):
            targets[step * noise.places + k] = noise.blank
    for step in range(EARLY):
        find_negatives(noise, targets, step)
    return state


@inline
def noise_of(model: Model, term: np.void, plan: Plan, steps: int) -> Noise:
    first = term["positive"]
    return Noise(
        table=pointer(model.noise),
        address=np.int64(model.noise.ctypes.data),
        rows=rows_of(model, term["target"]),
        first=first,
        stop=first + model.negative,
        places=places_per_step(model, term),
        steps=steps,
        blank=np.int64(plan.rows.ctypes.data),
        skips=term["source"] != Source.WORD,
    )


@inline
def find_negatives(noise: Noise, targets: Any, step: int) -> None:
    """Turn a step's draws into rows. One that equals the step's only target is left blank.

    Each draw reads a far place in the table. Done between steps, the waits for those overlap
    with the waits for rows.
    """
    if step < noise.steps:
        at = step * noise.places
        skipped, k = targets[at] if noise.skips else 0, at + noise.first
        while k < at + noise.stop:
            prefetch(noise.address + 8 * (targets[k + EARLY * noise.places] >> 32))
            drawn = row(noise.rows, noise_word(np.uint64(targets[k]), noise.table))
            targets[k] = noise.blank if drawn == skipped else drawn
            k += 1
