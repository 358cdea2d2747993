"""A training's state after an epoch, from which it resumes to the same bits.

Each epoch has its own seed, so the matrices and the losses are all the state there is.
FORMATS.md describes the file.
"""

import hashlib
import json
import shutil
import tempfile
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import asdict, replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numba.core import event

from paravec.data import Corpus
from paravec.engine import ENGINE_VERSION, Loss, Matrix, Objective
from paravec.storage.arrays import FileFormatError, read_arrays, write_arrays
from paravec.storage.files import PathLike, remove

FORMAT_VERSION = 1
LONG_SECONDS = 60.0  # in a sweep, a training that has lasted this long starts to save


class _Place(NamedTuple):
    path: Path
    automatic: bool  # a folder of ours, with a file for each long training; else the user's file


class _Credit(threading.local):
    def __init__(self) -> None:
        self.seconds = 0.0
        self.paused_at: list[float] = []  # one kernel compiles others, so pauses nest


class _PauseWhileCompiling(event.Listener):
    """Whichever model trains first loads or compiles the kernels, and would look the slowest."""

    def on_start(self, _: event.Event) -> None:
        _credit.paused_at.append(cpu_seconds())

    def on_end(self, _: event.Event) -> None:
        if _credit.paused_at:  # a thread may have begun to compile before this module was imported
            _set_clock(_credit.paused_at.pop())


_place: ContextVar[_Place | None] = ContextVar("place", default=None)
_credit = _Credit()
event.register("numba:compiler_lock", _PauseWhileCompiling())


def cpu_seconds() -> float:
    """This thread's CPU clock as if nothing had been interrupted, for timing a training.

    It counts the time that restored epochs first took, and not that of saving, of restoring or of
    compiling.
    """
    return time.thread_time() + _credit.seconds


def _set_clock(seconds: float) -> None:
    _credit.seconds = seconds - time.thread_time()


@contextmanager
def saving_to(path: PathLike) -> Iterator[None]:
    """Have the training in this block save every epoch in one file, until the block succeeds."""
    file = Path(path).expanduser().resolve()
    if file.exists() and not file.is_file():
        raise ValueError(f"checkpoint takes the path of a file, which {path} is not.")
    file.parent.mkdir(parents=True, exist_ok=True)
    tempfile.TemporaryFile(dir=file.parent).close()  # fail now, and not an epoch later
    with _using(_Place(file, automatic=False)):
        yield
    remove(file)


@contextmanager
def saving_long_runs(folder: Path) -> Iterator[None]:
    """Have each long training in this block save its epochs in `folder`, until it succeeds."""
    with _using(_Place(folder, automatic=True)):
        yield
    shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def _using(place: _Place) -> Iterator[None]:
    token = _place.set(place)
    try:
        yield
    finally:
        _place.reset(token)


def describe(
    objective: Objective, corpus: Corpus, size: int, schedule: Any, start: list[Any]
) -> dict[str, Any]:
    """All that decides a training's result. A user's function counts by what it gives."""
    terms = tuple(
        replace(t, measure=_digest(t.measure.tables())) if isinstance(t.measure, Loss) else t
        for t in objective.terms
    )
    if callable(penalty := objective.penalty):
        rows = np.random.RandomState(0).uniform(-2, 2, (len(corpus.words), size)) ** 3
        rates = np.linspace(0, schedule.rate, 9)[1:].tolist()
        penalty = _digest(np.array([_digest(penalty(rows.astype(np.float32), r)) for r in rates]))
    described = asdict(replace(objective, terms=terms, penalty=penalty)) | {
        "engine": ENGINE_VERSION,
        "texts": corpus.fingerprint,
        "counts": _digest(corpus.counts.astype("<i8")),
        "vector_size": size,
        "learning_rate": schedule.rate,
        "epochs": schedule.epochs,
        "random_state": schedule.seed,
        "n_jobs": "one" if schedule.threads == 1 else "several",
        "init": [_digest(array) for _, *pair in start for array in pair] or None,
    }
    return described | ({"shared_negatives": True} if schedule.shared_negatives else {})


def _digest(array: np.ndarray) -> str:
    return hashlib.sha256(np.ascontiguousarray(array).data).hexdigest()


class Checkpoint:
    """Saves and restores one training's matrices, if a surrounding block has asked for that.

    `describe` gives all that determines the training. It reads the whole corpus, so it is called
    only when there is a file to read or write.
    """

    def __init__(self, matrices: list[np.ndarray], describe: Callable[[], dict[str, Any]]) -> None:
        self._arrays = {m.name.lower(): rows for m, rows in zip(Matrix, matrices, strict=True)}
        self._describe, self._place = cache(describe), _place.get()
        self._started = cpu_seconds()
        self._long_at = time.monotonic() + LONG_SECONDS

    def restore(self) -> list[float]:
        """Fill the matrices from the file if there is one, and return its epochs' losses."""
        if self._place is None or not self._place.path.exists():
            return []
        with _off_the_clock():
            path, training = self._identify(self._place)
            try:
                seconds, losses = self._read(path, training)
            except FileNotFoundError:
                return []
            except FileFormatError as error:
                if not self._place.automatic:
                    cure = "To train from the start, delete it or give another checkpoint path."
                    raise FileFormatError(f"Cannot resume: {error} {cure}") from error
                warnings.warn(f"{path} cannot be used, so training starts again.", stacklevel=2)
                return []
        _set_clock(self._started + seconds)
        self._long_at = time.monotonic()
        return losses

    def save(self, losses: list[float]) -> None:
        """Replace the file, atomically, with the state after len(losses) epochs."""
        if self._place is None or (self._place.automatic and time.monotonic() < self._long_at):
            return
        seconds = cpu_seconds() - self._started
        with _off_the_clock():
            path, training = self._identify(self._place)
            header = {"training": training, "seconds": seconds}
            arrays = self._arrays | {"losses": np.array(losses)}
            write_arrays(path, "checkpoint", FORMAT_VERSION, header, arrays)

    def _identify(self, place: _Place) -> tuple[Path, dict[str, Any]]:
        text = json.dumps(self._describe(), sort_keys=True, default=np.generic.item)
        name = f"{hashlib.sha256(text.encode()).hexdigest()[:16]}.checkpoint"
        return place.path / name if place.automatic else place.path, json.loads(text)

    def _read(self, path: Path, training: dict[str, Any]) -> tuple[float, list[float]]:
        _, header, arrays = read_arrays(path, "checkpoint", FORMAT_VERSION, mmap=True)
        stored = header["training"]
        if others := [key for key in training | stored if stored.get(key) != training.get(key)]:
            raise FileFormatError(f"{path} is of a training that differs in {', '.join(others)}.")
        for name, rows in self._arrays.items():
            rows[:] = arrays[name]
        return header["seconds"], arrays["losses"].tolist()


@contextmanager
def _off_the_clock() -> Iterator[None]:
    began = cpu_seconds()
    yield
    _set_clock(began)
