"""The windows of CBOW and PV-DM with shared negatives.

A text's windows come in runs of up to sixteen, with one radius. All their means are taken before
the run's first step, and their gradients are spread after its last. From one window to the next, a
running sum gains one row and loses one, so the cost hardly grows with the radius.
"""

from typing import Any, NamedTuple

import numpy as np

from paravec.machine.compiling import helper, inline
from paravec.machine.simd import (
    LANES,
    LINE,
    Lanes,
    add,
    after,
    load,
    multiply,
    pointer,
    splat,
    store,
    subtract,
)

from .desk import RUN, Desk, blank_of, penalty_of, text_of
from .objective import Matrix, Source
from .shared_update import Sharing, Step, against_noise, draw_below, relax
from .step_plans import Model, prefetch_row
from .update import FREE, ONE, ZERO


class Run(NamedTuple):
    """Places are counted from the first window's centre."""

    windows: int
    radius: int
    words: Any  # pointer to the text's rows of W
    first: int  # the first place that a window reaches
    stop: int  # and one past the last
    own: int  # the text's row of D in PV-DM, and otherwise the blank row
    with_document: bool
    means: int  # address of the first mean. The others follow, and then their gradients


@inline
def window_step(
    model: Model, desk: Desk, sharing: Sharing, step: Step, rounds: int, kind: int, time: int
) -> float:
    """Take the step from the means of the windows around its tokens, and return its loss."""
    means, size = pointer(desk.sources), model.size
    for k in range(LANES):
        lane = desk.lanes[k]
        length = lane["end"] - lane["start"]
        if time >= lane["end"] or (length == 1 and kind != Source.WINDOW_AND_DOCUMENT):
            means[k], step.targets[k] = _means_of(model, desk, k), sharing.blank
            continue
        if time == lane["run_end"]:
            affordable = desk.run_budget / (step.rates[k] * sharing.weight)
            count = np.int64(min(max(affordable, 1), RUN))
            lane["run_start"], lane["run_end"] = time, min(time + count, lane["end"])
            lane["radius"] = min(1 + draw_below(sharing, model.window), length - 1)
            _average(_run_of(model, desk, k, kind), pointer(desk.shares), size)
        means[k] = _means_of(model, desk, k) + (time - lane["run_start"]) * size
        words = text_of(desk, k, Matrix.WORDS.value)
        prefetch_row(words[time - lane["start"] + RUN + lane["radius"]], size)
    from_means = Step(LANES, means, step.targets, step.soon, step.rates, RUN * size)
    loss = against_noise(sharing, from_means, rounds, True)
    for k in range(LANES):
        if time + 1 == desk.lanes[k]["run_end"]:
            _end_run(model, desk, sharing, _run_of(model, desk, k, kind), kind, step.rates[k])
    return loss


@inline
def _means_of(model: Model, desk: Desk, lane: int) -> int:
    return blank_of(desk) + (1 + 2 * RUN * lane) * model.size


@inline
def _run_of(model: Model, desk: Desk, k: int, kind: int) -> Run:
    lane, with_document = desk.lanes[k], kind == Source.WINDOW_AND_DOCUMENT
    centre, count = lane["run_start"] - lane["start"], lane["run_end"] - lane["run_start"]
    return Run(
        windows=count,
        radius=lane["radius"],
        words=after(text_of(desk, k, Matrix.WORDS.value), centre),
        first=-min(lane["radius"], centre),
        stop=min(count + lane["radius"], lane["end"] - lane["run_start"]),
        own=desk.documents[k] if with_document else blank_of(desk),
        with_document=with_document,
        means=_means_of(model, desk, k),
    )


@inline
def _share(run: Run, j: int) -> np.float32:
    """One over the number of rows in the j-th window."""
    words = min(j - run.first, run.radius) + min(run.stop - 1 - j, run.radius)
    return ONE / np.float32(words + run.with_document)


@helper
def _average(run: Run, shares: Any, size: int) -> None:
    words, radius = run.words, run.radius
    for j in range(run.windows):
        shares[j] = _share(run, j)
    for line in range(0, size, LINE):
        total = load(run.own + line)
        for k in range(-radius - 1, radius):
            total = add(total, load(words[k] + line))
        for j in range(run.windows):
            total = _slide(total, words, j, radius, line)
            others = subtract(total, load(words[j] + line))
            store(run.means + j * size + line, multiply(others, splat(shares[j])))


@inline
def _slide(total: Lanes, rows: Any, centre: int, radius: int, line: int) -> Lanes:
    """The sum of the rows within `radius` of `centre`, from the sum around the place before."""
    entering, leaving = rows[centre + radius], rows[centre - radius - 1]
    return add(total, subtract(load(entering + line), load(leaving + line)))


@inline
def _end_run(
    model: Model, desk: Desk, sharing: Sharing, run: Run, kind: int, rate: np.float32
) -> None:
    """As in word2vec, each row gets a mean's whole gradient, unless the window is divided."""
    gradients, size = after(pointer(desk.run), desk.margin), model.size
    for j in range(RUN):
        gradients[j] = run.means + (RUN + j) * size if j < run.windows else sharing.blank
    for j in range(run.windows if kind == Source.DIVIDED_WINDOW else 0):
        for at in range(gradients[j], gradients[j] + size, LINE):
            store(at, multiply(load(at), splat(_share(run, j))))
    _spread(run, gradients, size)
    penalty = penalty_of(model, Matrix.WORDS.value)
    if penalty.mode != FREE:
        for k in range(run.first, run.stop):
            windows = min(k + run.radius + 1, run.windows) - max(k - run.radius, 0)
            is_centre = 0 <= k < run.windows
            relax(sharing, run.words[k], penalty, rate * np.float32(windows - is_centre))
    penalty = penalty_of(model, Matrix.DOCUMENTS.value)
    if run.with_document and penalty.mode != FREE:
        relax(sharing, run.own, penalty, rate * np.float32(run.windows))


@helper
def _spread(run: Run, gradients: Any, size: int) -> None:
    """Add to each row the gradients of the windows that hold it."""
    words, radius = run.words, run.radius
    for line in range(0, size, LINE):
        total = splat(ZERO)
        for j in range(min(run.first + radius, run.windows)):
            total = add(total, load(gradients[j] + line))
        for k in range(run.first, run.stop):
            total = _slide(total, gradients, k, radius, line)
            others = subtract(total, load(gradients[k] + line))
            store(words[k] + line, add(load(words[k] + line), others))
        if run.with_document:
            total = splat(ZERO)
            for j in range(run.windows):
                total = add(total, load(gradients[j] + line))
            store(run.own + line, add(load(run.own + line), total))
