"""A plan's negatives: drawn all at once, and turned into rows a few steps before their use."""

from typing import Any, NamedTuple

import numpy as np

from .compiling import helper, inline
from .objective import Source
from .plan import EARLY, Model, Plan, places_per_step, row, rows_of
from .sampling import advance, noise_word
from .simd import pointer, prefetch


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
