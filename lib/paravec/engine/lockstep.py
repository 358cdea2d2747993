"""PV-DBOW, CCD, CBOW and PV-DM with shared negatives. Sixteen texts each take one token in a step.

Neighbouring tokens of one text would not do. Their sources are much alike, so the same noise words
would push one text's vector sixteen times over, which costs PV-DM several points of accuracy.

A text that ends gives its lane to the next. The lanes outlive a call of the kernel, so the result
does not depend on how the visits are cut into calls.
"""

import numpy as np

from paravec.machine.compiling import helper, inline
from paravec.machine.simd import LANES, pointer

from .desk import Desk, end_piece, penalty_of, sharing_of, text_of
from .objective import Matrix, Source
from .shared_update import Step, against_noise, penalise_sources, rounds_for
from .step_plans import PIECE, Model
from .update import ONE, ZERO
from .window_runs import window_step

# The most that a noise word may weigh against a text's own vector. Against word vectors it weighs
# at most one, since with two noise words for five, they lose about four points on analogies.
HEAVIEST = np.float32(2.5)


@inline
def is_in_lockstep(term: np.void) -> bool:
    return term["source"] != Source.NEIGHBOUR and term["source"] != Source.WORD


@inline
def lane_for(model: Model, desk: Desk, own: int) -> int:
    """The lane that is free first. But segments that train one row of D follow one another."""
    lanes, free = desk.lanes, 0
    for lane in range(LANES):
        if desk.documents[lane] == own and lanes[lane]["end"] > desk.now[0] and _trains_d(model):
            return lane
        free = lane if lanes[lane]["end"] < lanes[free]["end"] else free
    return free


@inline
def _trains_d(model: Model) -> bool:
    found = False
    for term in model.terms:
        found |= term["source"] == Source.DOCUMENT or term["source"] == Source.WINDOW_AND_DOCUMENT
    return found


@inline
def finish(model: Model, desk: Desk) -> float:
    """Take the steps that are left, and return their loss."""
    last = 0
    for lane in desk.lanes:
        last = max(last, lane["end"])
    loss = step_until(model, desk, last)
    for lane in range(LANES):
        desk.lanes[lane]["start"] += last - desk.lanes[lane]["end"]
        desk.lanes[lane]["end"] = last
        desk.rates[lane] = 0
    return loss


@helper
def step_until(model: Model, desk: Desk, stop: int) -> float:
    """Take the steps of the terms that go in lockstep, and return their loss."""
    highest, loss = ZERO, 0.0
    for rate in desk.rates:
        highest = max(highest, rate)
    for time in range(desk.now[0], stop):
        for term in model.terms:
            if not is_in_lockstep(term):
                continue
            sharing, step = sharing_of(model, desk, term), _step_at(desk, term["target"], time)
            if term["source"] == Source.DOCUMENT:
                rounds = rounds_for(sharing, model.negative, highest, HEAVIEST)
                loss += against_noise(sharing, step, rounds, True)
                penalise_sources(sharing, step, penalty_of(model, Matrix.DOCUMENTS.value))
            else:
                rounds = rounds_for(sharing, model.negative, highest, ONE)
                loss += window_step(model, desk, sharing, step, rounds, term["source"], time)
        if (time + 1) % (PIECE // LANES) == 0:
            end_piece(model, desk)
    desk.now[0] = max(desk.now[0], stop)
    return loss


@inline
def _step_at(desk: Desk, matrix: int, time: int) -> Step:
    """Each text's vector against its token. The target of a text that has ended is blank."""
    targets, soon = pointer(desk.targets), pointer(desk.soon)
    for k in range(LANES):
        lane, text = desk.lanes[k], text_of(desk, k, matrix)
        i = min(time, lane["end"]) - lane["start"]
        targets[k], soon[k] = text[i], text[i + 1]
    return Step(LANES, pointer(desk.documents), targets, soon, pointer(desk.rates), 0)
