"""The training loop with shared negatives: subsample a segment, and give it to the terms."""

import numpy as np

from paravec.machine.compiling import inline, kernel
from paravec.machine.simd import LANES, pointer

from .desk import Desk, blank_of, end_piece, penalty_of, sharing_of, text_of
from .hot_rows import merge
from .lockstep import finish, is_in_lockstep, lane_for, step_until
from .objective import Matrix, Source
from .sampling import scramble, subsample
from .step_plans import PIECE, Model, prefetch_row, row, rows_of
from .word_groups import Text, pairwise_steps, skipgram_steps


@kernel
def train_shared(
    model: Model, desk: Desk, tokens: np.ndarray, visits: np.ndarray, is_last: bool
) -> float:
    """Train on each visit, and record the loss of the steps that were taken meanwhile.

    The last call also finishes the texts that are under way, and returns the loss of that.
    """
    merge(model.matrices, len(model.noise), model.size)  # other threads may have gone on meanwhile
    for k, visit in enumerate(visits):
        _prefetch_tokens(tokens, visits[min(k + 1, len(visits) - 1)])
        own = model.matrices[Matrix.DOCUMENTS.value]["address"] + visit["document"] * model.size
        prefetch_row(own, model.size)
        segment = tokens[visit["start"] : visit["stop"]]
        length, _ = subsample(segment, model.keep, desk.kept, scramble(visit["seed"]))
        lane = lane_for(model, desk, own)
        loss = step_until(model, desk, desk.lanes[lane]["end"])
        _start_text(model, desk, lane, length)
        desk.documents[lane], desk.rates[lane] = own, visit["rate"]
        for term in model.terms:
            if not is_in_lockstep(term):
                loss += _take_word_steps(model, desk, term, lane, length)
        visit["loss"] = loss
        visit["kept"] = length
    loss = finish(model, desk) if is_last else 0.0
    merge(model.matrices, len(model.noise), model.size)
    return loss


@inline
def _prefetch_tokens(tokens: np.ndarray, visit: np.void) -> None:
    """The start of a visit's segment. The processor sees for itself how a long one goes on."""
    size = tokens.itemsize * min(visit["stop"] - visit["start"], PIECE)
    prefetch_row(np.int64(tokens.ctypes.data) + tokens.itemsize * visit["start"], size)


@inline
def _start_text(model: Model, desk: Desk, lane: int, length: int) -> None:
    kept, record = pointer(desk.kept), desk.lanes[lane]
    record["start"] = record["run_end"] = desk.now[0]
    record["end"] = desk.now[0] + length
    for matrix in (Matrix.WORDS.value, Matrix.CONTEXTS.value):
        text, rows = text_of(desk, lane, matrix), rows_of(model, matrix)
        for i in range(length):
            text[i] = row(rows, kept[i])
        for i in range(length, length + desk.margin):
            text[i] = blank_of(desk)


@inline
def _take_word_steps(model: Model, desk: Desk, term: np.void, lane: int, length: int) -> float:
    for k in range(LANES):
        desk.group_rates[k] = desk.rates[lane]
    text = Text(
        length=length,
        words=text_of(desk, lane, Matrix.WORDS.value),
        targets=text_of(desk, lane, term["target"]),
        rates=pointer(desk.group_rates),
        penalty=penalty_of(model, Matrix.WORDS.value),
    )
    sharing, loss = sharing_of(model, desk, term), 0.0
    for start in range(0, length, PIECE):
        stop = min(start + PIECE, length)
        if term["source"] == Source.NEIGHBOUR:
            loss += skipgram_steps(sharing, text, start, stop, model.window)
        else:
            loss += pairwise_steps(sharing, text, start, stop, term["positive"])
        end_piece(model, desk)
    return loss
