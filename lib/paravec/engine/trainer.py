"""Describe an objective and its matrices to the kernel, and have it make visits."""

from collections.abc import Collection, Sequence
from functools import partial
from typing import Any

import numpy as np

from paravec.machine.simd import LANES
from paravec.machine.threads import Job, Progress, run_jobs

from .hot_rows import MOST_THREADS, hot_copy
from .losses import MEASURES, Loss, loss_tables
from .objective import Matrix, Objective
from .penalties import centre, checked_step, parts
from .sampling import sampling_tables
from .step_plans import Model, empty_plan, signs_of
from .training_loop import train
from .update import FREE, FROZEN, L1, L2, PROJECT

_TERM = np.dtype(
    [("source", "i8"), ("target", "i8"), ("measure", "i8"), ("positive", "i8"), ("signs", "i8"),
     ("weight", "f4")],
    align=True,
)  # fmt: skip
_MATRIX = np.dtype(
    [("address", "i8"), ("stride", "i8"), ("mode", "i8"), ("strength", "f4"), ("hot", "i8"),
     ("hot_offset", "i8")],
    align=True,
)  # fmt: skip


class Trainer:
    """Trains the first `size` columns of `matrices` (in the order of Matrix) in place.

    They come from `aligned_rows`. But except with the cosine measure, a frozen one may be any
    C-ordered float32 matrix of `size` columns.
    """

    def __init__(
        self,
        objective: Objective,
        counts: np.ndarray,
        matrices: Sequence[np.ndarray],
        frozen: Collection[Matrix] = (),
        threads: int = 1,
        size: int | None = None,
    ) -> None:
        width = matrices[Matrix.DOCUMENTS].shape[1]
        self.alive = [*matrices]  # the kernels hold only their addresses
        self.tails: list[tuple[np.ndarray, np.ndarray]] = []  # frozen rows, and their copy's place
        self.objective, self.frozen, self.size = objective, frozen, size or width
        terms, tables = [], loss_tables()
        for t in objective.terms:
            measure = len(tables) if isinstance(t.measure, Loss) else MEASURES.index(t.measure)
            if isinstance(t.measure, Loss):
                tables = np.concatenate([tables, t.measure.tables()])
            self.alive.append(signs := signs_of(t.positive, objective.negative))
            terms.append((t.source, t.target, measure, t.positive, signs.ctypes.data, t.weight))
        keep, noise = sampling_tables(counts, objective.sample, objective.ns_exponent)
        model = Model(
            terms=np.array(terms, _TERM),
            matrices=self._records(matrices),
            size=4 * width,
            real=(np.arange(width) < self.size).astype(np.float32),
            window=int(objective.window),
            negative=int(objective.negative),
            keep=keep,
            noise=noise,
            losses=tables,
        )
        moving = objective.matrices - set(frozen)
        self.penalised = {m: matrices[m] for m in sorted(moving) if objective.strengths[m]}
        contested = {Matrix.WORDS, Matrix.CONTEXTS} - set(frozen)
        self.workers = []
        for _ in range(threads):
            records = model.matrices.copy() if threads > 1 else model.matrices
            for matrix in contested if 1 < threads <= MOST_THREADS else ():
                self.alive.append(copy := hot_copy(matrices[matrix]))
                records["hot"][matrix] = len(copy) // 2
                records["hot_offset"][matrix] = copy.ctypes.data - matrices[matrix].ctypes.data
            self.workers.append((model._replace(matrices=records), self._memory(counts, width)))

    def run(self, tokens: np.ndarray, visits: np.ndarray, progress: Progress) -> float:
        """Make the visits, and return the mean loss of a kept token."""
        tokens = np.ascontiguousarray(tokens, np.int32).view()
        tokens.flags.writeable = False  # as a mapped file is, so one compiled kernel serves both
        for rows, copy in self.tails:  # on each run, since they may have been edited
            copy[:] = rows
        loss, kept, threads = 0.0, 0, len(self.workers)
        for part in parts(self.objective, visits, inferring=bool(self.frozen)):
            # A document stays with one thread, which keeps inference repeatable on any number.
            shares = [part]
            if threads > 1:
                shares = [part[part["document"] % threads == k] for k in range(threads)]
            jobs = [
                Job(partial(self._train, k, tokens), share, share["stop"] - share["start"])
                for k, share in enumerate(shares)
            ]
            self._run(jobs, tokens, progress)
            made = np.concatenate(shares) if threads > 1 else part
            loss, kept = loss + made["loss"].sum(), kept + int(made["kept"].sum(dtype=np.int64))
            for matrix, rows in self.penalised.items():
                self._penalise(matrix, rows, made)
        return float(loss / max(kept, 1))

    def _memory(self, counts: np.ndarray, width: int) -> Any:
        """What one thread's kernel works in."""
        return empty_plan(self.objective, width)

    def _run(self, jobs: list[Job], tokens: np.ndarray, progress: Progress) -> None:
        run_jobs(jobs, progress)

    def _train(self, worker: int, tokens: np.ndarray, visits: np.ndarray) -> None:
        """As a method, this keeps the matrices alive while the kernel runs."""
        train(*self.workers[worker], tokens, visits)

    def _penalise(self, matrix: Matrix, rows: np.ndarray, made: np.ndarray) -> None:
        """An inferred vector depends on its own text alone: no mean, and one row at a time."""
        penalty = self.objective.penalty
        if penalty == "mean" and not self.frozen:
            centre(rows, self.objective.strengths[matrix], made)
        elif callable(penalty):
            rows = rows[:, : self.size]
            due: Any = np.unique(made["document"]) if matrix == Matrix.DOCUMENTS else slice(None)
            for some in np.reshape(due, (-1, 1)) if self.frozen else [due]:
                rows[some] = checked_step(penalty, rows[some], made)

    def _records(self, matrices: Sequence[np.ndarray]) -> np.ndarray:
        records, penalty, projected = [], self.objective.penalty, self.objective.projected
        penalised = L1 if penalty == "l1" else L2 if penalty == "l2" else FREE
        for matrix, rows, strength in zip(Matrix, matrices, self.objective.strengths, strict=True):
            address, stride, hot, offset = rows.ctypes.data, 4 * rows.shape[1], 0, 0
            mode = PROJECT if matrix in projected else penalised if strength else FREE
            if matrix in self.frozen:
                # A row is read to the end of its lanes, so the last few come from a longer copy.
                mode, hot = FROZEN, max(len(rows) - LANES, 0)
                tail = np.zeros((2 * LANES, rows.shape[1]), np.float32)
                self.tails.append((rows[hot:], tail[: len(rows) - hot]))
                moved = tail.ctypes.data - hot * stride
                address, offset = moved, address - moved
            records.append((address, stride, mode, strength, hot, offset))
        return np.array(records, _MATRIX)
