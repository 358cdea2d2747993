"""Run the kernel over a corpus in short chunks, so that progress shows and Ctrl-C works."""

import math
import threading
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar

import numpy as np

from .centring import CENTRINGS, centre
from .kernels import train
from .losses import MEASURES, loss_tables
from .objective import Matrix, Objective
from .plan import SEGMENT, Model, Plan, empty_plan, signs_of
from .sampling import keep_table, noise_table
from .sharing import MOST_THREADS, hot_copy
from .update import FREE, FROZEN, L1, L2, PROJECT

CHUNK_SECONDS = 0.05
INFERENCE_BATCH = 50_000  # documents × epochs
FINAL_RATE = 1e-4  # the share of the first rate that the linear decay ends on

_TERM = np.dtype(
    [("source", "i8"), ("target", "i8"), ("measure", "i8"), ("positive", "i8"), ("signs", "i8"),
     ("weight", "f4")],
    align=True,
)  # fmt: skip
_MATRIX = np.dtype(
    [("address", "i8"), ("mode", "i8"), ("strength", "f4"), ("hot", "i8"), ("hot_offset", "i8")],
    align=True,
)
_VISIT = np.dtype(
    [("start", "i8"), ("stop", "i8"), ("document", "i8"), ("seed", "u8"), ("rate", "f4"),
     ("kept", "i4"), ("loss", "f8")],
    align=True,
)  # fmt: skip

_stop: ContextVar[threading.Event | None] = ContextVar("stop", default=None)


@contextmanager
def stop_when(event: threading.Event) -> Iterator[None]:
    """Make training in this thread raise KeyboardInterrupt once `event` is set.

    Python delivers Ctrl-C to the main thread alone; this passes it on to a worker.
    """
    token = _stop.set(event)
    try:
        yield
    finally:
        _stop.reset(token)


def segments(offsets: np.ndarray) -> np.ndarray:
    """One visit for each document, or for each segment of a long one; none for an empty one."""
    parts = -(-np.diff(offsets) // SEGMENT)
    visits = np.zeros(parts.sum(), _VISIT)
    documents = visits["document"] = np.repeat(np.arange(len(parts)), parts)
    part = np.arange(len(visits)) - (np.cumsum(parts) - parts)[documents]
    visits["start"] = offsets[documents] + part * SEGMENT
    visits["stop"] = np.minimum(visits["start"] + SEGMENT, offsets[documents + 1])
    return visits


def training_visits(
    offsets: np.ndarray, rate: float, epoch: int, epochs: int, seed: int
) -> np.ndarray:
    """An epoch's visits, shuffled, at a rate that falls linearly with the tokens seen."""
    random = np.random.RandomState([seed, epoch])  # NumPy promises never to change this stream
    visits = segments(offsets)
    visits = visits[random.permutation(len(visits))]
    visits["seed"] = random.randint(0, 2**64, size=len(visits), dtype=np.uint64)
    lengths = visits["stop"] - visits["start"]
    done = (epoch + (np.cumsum(lengths) - lengths) / lengths.sum()) / epochs
    visits["rate"] = rate * np.maximum(1 - done, FINAL_RATE)
    return visits


def inference_visits(
    offsets: np.ndarray, rate: float, epochs: int, seeds: np.ndarray
) -> Iterator[np.ndarray]:
    """Batches of visits in which nothing depends on a document's companions.

    A document's epochs follow one another, while its words' rows are still in the CPU's cache.
    """
    once, step = segments(offsets), max(INFERENCE_BATCH // epochs, 1)
    ends = np.searchsorted(once["document"], range(step, len(offsets) - 1, step))
    for batch in np.split(once, ends):
        visits, epoch = np.tile(batch, epochs), np.repeat(np.arange(epochs), len(batch))
        within = visits["start"] - offsets[visits["document"]]
        visits["seed"] = seeds[visits["document"]] + (within * epochs + epoch).astype(np.uint64)
        visits["rate"] = rate * (1 - epoch / epochs)
        yield visits[np.argsort(visits["document"], kind="stable")]


class Trainer:
    """Trains `matrices` (from `aligned_rows`, in the order of Matrix) in place."""

    def __init__(
        self,
        objective: Objective,
        counts: np.ndarray,
        matrices: Sequence[np.ndarray],
        frozen: Collection[Matrix] = (),
        threads: int = 1,
    ) -> None:
        signs = [signs_of(term.positive, objective.negative) for term in objective.terms]
        self.alive = [*matrices, *signs]  # the kernels hold only their addresses
        terms = [
            (t.source, t.target, MEASURES.index(t.measure), t.positive, s.ctypes.data, t.weight)
            for t, s in zip(objective.terms, signs, strict=True)
        ]
        width = matrices[0].shape[1]
        model = Model(
            terms=np.array(terms, _TERM),
            matrices=_records(objective, matrices, frozen),
            size=4 * width,
            window=int(objective.window),
            negative=int(objective.negative),
            keep=keep_table(counts, objective.sample),
            noise=noise_table(counts, objective.ns_exponent),
            losses=loss_tables(),
        )
        # An inferred vector depends on its own text alone, so it feels no penalty on the mean.
        centring = objective.penalty == "mean" and not frozen
        pairs = zip(matrices, objective.strengths, strict=True)
        self.centred = [(rows, strength) for rows, strength in pairs if centring and strength]
        contested = {Matrix.WORDS, Matrix.CONTEXTS} - set(frozen)
        self.workers = []
        for _ in range(threads):
            records = model.matrices.copy()
            for matrix in contested if 1 < threads <= MOST_THREADS else ():
                self.alive.append(copy := hot_copy(matrices[matrix]))
                records["hot"][matrix] = len(copy) // 2
                records["hot_offset"][matrix] = copy.ctypes.data - matrices[matrix].ctypes.data
            self.workers.append((model._replace(matrices=records), empty_plan(objective, width)))

    def run(
        self, tokens: np.ndarray, visits: np.ndarray, progress: Callable[[int], object]
    ) -> float:
        """Make the visits, and return the mean loss of a kept token."""
        tokens = np.ascontiguousarray(tokens, np.int32).view()
        tokens.flags.writeable = False  # as a mapped file is, so one compiled kernel serves both
        loss, kept = 0.0, 0
        for part in np.array_split(visits, CENTRINGS if self.centred else 1):
            made = self._share(tokens, part, progress)
            loss, kept = loss + made["loss"].sum(), kept + int(made["kept"].sum(dtype=np.int64))
            for rows, strength in self.centred:
                centre(rows, strength * math.fsum(made["rate"] * made["kept"]))
        return float(loss / max(kept, 1))

    def _share(
        self, tokens: np.ndarray, visits: np.ndarray, progress: Callable[[int], object]
    ) -> np.ndarray:
        """Make the visits on all the threads, and return them with their losses."""
        # A document stays with one thread, which keeps inference repeatable on any number.
        threads = len(self.workers)
        shares = [visits[visits["document"] % threads == k] for k in range(threads)]
        failed = threading.Event()
        stops = [event for event in (failed, _stop.get()) if event]
        with ThreadPoolExecutor(threads) as pool:
            try:
                others = [
                    pool.submit(self._work, *worker, tokens, share, progress, stops)
                    for worker, share in zip(self.workers[1:], shares[1:], strict=True)
                ]
                self._work(*self.workers[0], tokens, shares[0], progress, stops)
                for other in others:
                    other.result()
            finally:
                failed.set()
        return np.concatenate(shares)

    def _work(
        self,
        model: Model,
        plan: Plan,
        tokens: np.ndarray,
        visits: np.ndarray,
        progress: Callable[[int], object],
        stops: list[threading.Event],
    ) -> None:
        """One thread's share. As a method, it keeps the matrices alive while a kernel runs."""
        # Each visit has its own seed and rate, so where the chunks end cannot change a bit.
        seen = np.cumsum(np.append(0, visits["stop"] - visits["start"]))
        first, budget = 0, 2000
        while first < len(visits):
            if any(event.is_set() for event in stops):
                raise KeyboardInterrupt
            last = min(int(np.searchsorted(seen, seen[first] + budget)), len(visits))
            began = time.perf_counter()
            train(model, plan, tokens, visits[first:last])
            done = int(seen[last] - seen[first])
            budget = 1 + int(done * min(CHUNK_SECONDS / (time.perf_counter() - began + 1e-9), 8))
            progress(done)
            first = last


def _records(
    objective: Objective, matrices: Sequence[np.ndarray], frozen: Collection[Matrix]
) -> np.ndarray:
    records = np.zeros(len(Matrix), _MATRIX)
    records["address"] = [rows.ctypes.data for rows in matrices]
    records["strength"] = objective.strengths
    penalised = {"l1": L1, "l2": L2, "mean": FREE}[objective.penalty]
    records["mode"] = np.where(records["strength"] > 0, penalised, FREE)
    records["mode"][list(objective.projected)] = PROJECT
    records["mode"][list(frozen)] = FROZEN
    return records
