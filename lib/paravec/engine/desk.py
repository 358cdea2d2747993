"""A thread's working memory for shared negatives. Rows are named by their addresses."""

from typing import Any, NamedTuple

import numpy as np

from paravec.machine.compiling import inline
from paravec.machine.simd import LANES, after, aligned_rows, pointer

from .hot_rows import merge, rows_due
from .objective import Objective
from .sampling import keep_chances
from .shared_update import RowPenalty, Sharing
from .step_plans import SEGMENT, Model, rows_of
from .update import gap_of

RUN = 16  # the most windows of one text whose means are taken together
# The commonest word takes the gradients of all the windows under way, each made from its old row.
# This bounds their summed rates, counted for each pair. At four times as much, CBOW diverges.
MOST_UNDER_WAY = 12

# A lane holds one text that is under way. Time is counted in steps.
_LANE = np.dtype(
    [("start", "i8"), ("end", "i8"), ("run_start", "i8"), ("run_end", "i8"), ("radius", "i8")]
)


class Desk(NamedTuple):
    kept: np.ndarray  # the latest segment's tokens after subsampling
    now: np.ndarray  # the time, as one number
    pieces: np.ndarray  # how many pieces' worth of tokens have been trained, likewise
    state: np.ndarray  # of the generator for all that texts share, which runs across visits
    lanes: np.ndarray  # a record for each
    documents: np.ndarray  # each lane's row of D
    rates: np.ndarray  # and its rate
    texts: np.ndarray  # and its tokens' rows of W and of C, with blank rows before and after
    margin: int  # how many of those there are
    rows: np.ndarray  # a blank row, and each lane's run of means and of their gradients
    run_budget: float  # the most that a run's rates may add up to
    run: np.ndarray  # one run's gradients, with a margin
    shares: np.ndarray  # and one over the size of each of its windows
    group_rates: np.ndarray  # the latest segment's rate, sixteen times over
    sources: np.ndarray  # the rest are parts of a `Step` or a `Sharing`
    targets: np.ndarray
    soon: np.ndarray
    entries: np.ndarray
    slopes: np.ndarray


def empty_desk(objective: Objective, counts: np.ndarray, width: int) -> Desk:
    kept = counts * keep_chances(counts, objective.sample)
    commonest = kept.max() / kept.cumsum()[-1]  # cumsum adds in a fixed order
    pairs = LANES * commonest * objective.window * (1 + objective.negative)
    # Spreading a run reads two radii beyond it, and a prefetch reads the next run too.
    margin = 2 * (min(objective.window, SEGMENT) + RUN) + 1
    rows = aligned_rows(1 + 2 * LANES * RUN, width)
    blank = np.int64(rows.ctypes.data)
    texts = np.zeros((LANES, 2, margin + SEGMENT + margin), np.int64)
    texts[:, :, : 2 * margin] = blank  # an empty text between its margins
    return Desk(
        kept=np.empty(SEGMENT, np.int32),
        now=np.zeros(1, np.int64),
        pieces=np.zeros(1, np.int64),
        state=np.zeros(1, np.uint64),
        lanes=np.zeros(LANES, _LANE),
        documents=np.full(LANES, blank),
        rates=np.zeros(LANES, np.float32),
        texts=texts,
        margin=margin,
        rows=rows,
        run_budget=float(MOST_UNDER_WAY / pairs),
        run=np.full(margin + RUN + margin, blank),
        shares=np.zeros(RUN, np.float32),
        group_rates=np.zeros(LANES, np.float32),
        sources=np.zeros(LANES, np.int64),
        targets=np.zeros(LANES, np.int64),
        soon=np.zeros(LANES, np.int64),
        entries=np.zeros(3 * LANES, np.int32),
        slopes=np.zeros(3 * LANES, np.float32),
    )


@inline
def text_of(desk: Desk, lane: int, matrix: int) -> Any:
    """A pointer to the first of a lane's rows in W or C, which are matrices 0 and 1."""
    return after(pointer(desk.texts), (2 * lane + matrix) * desk.texts.shape[2] + desk.margin)


@inline
def end_piece(model: Model, desk: Desk) -> None:
    """With several threads, merge the hot rows that are due."""
    desk.pieces[0] += 1
    merge(model.matrices, rows_due(desk.pieces[0]), model.size)


@inline
def blank_of(desk: Desk) -> int:
    return int(np.int64(desk.rows.ctypes.data))


@inline
def penalty_of(model: Model, matrix: int) -> RowPenalty:
    return RowPenalty(model.matrices[matrix]["mode"], model.matrices[matrix]["strength"])


@inline
def sharing_of(model: Model, desk: Desk, term: np.void) -> Sharing:
    return Sharing(
        weight=term["weight"],
        rows=rows_of(model, term["target"]),
        penalty=penalty_of(model, term["target"]),
        size=model.size,
        blank=blank_of(desk),
        negative=model.negative,
        noise=pointer(model.noise),
        slots=np.uint64(len(model.noise)),
        state=pointer(desk.state),
        table=pointer(model.losses[term["measure"]]),
        gap=gap_of(term["measure"]),
        entries=pointer(desk.entries),
        entries_at=int(np.int64(desk.entries.ctypes.data)),
        slopes=pointer(desk.slopes),
    )
