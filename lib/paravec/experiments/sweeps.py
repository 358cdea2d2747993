"""Many runs of one function: in parallel, each on one thread, and never computed twice."""

import inspect
import threading
import time
import uuid
import warnings
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

import joblib
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from paravec import engine
from paravec.experiments import cache
from paravec.experiments.cache import Result
from paravec.experiments.hashing import Unhashable, content_hash

# Tasks find their sweep's stop signal by name, so that they can also be sent to other processes.
_stop_signals: dict[str, threading.Event] = {}


def sweep(
    function: Callable[..., Result],
    runs: Iterable[Mapping[str, Any]],
    /,
    *,
    jobs: int = -1,
    **shared: Any,
) -> list[Result]:
    """Return `function(**shared, **run)` for each run, in order, from the cache where possible.

    `function` returns a dict of numbers, strings, small arrays, and lists and dicts of them. The
    CPU time that it first took is added as "seconds". A result is reused only if the function and
    all its arguments are unchanged (see `hashing`), and is stored as soon as it exists, so an
    interrupted sweep resumes. `jobs` runs go at once (-1: one for each core), on threads unless
    `joblib.parallel_config` names another backend.
    """
    if isinstance(jobs, bool) or not isinstance(jobs, int) or jobs == 0:
        raise ValueError(f"jobs must be a number of runs at once, or -1 for all cores: {jobs!r}.")
    calls = [_merge(shared, run) for run in runs]
    paths = _paths(function, calls)
    results = {
        i: found for i, path in enumerate(paths) if path and (found := cache.read_result(path))
    }
    missing = {i: (calls[i], paths[i]) for i in range(len(calls)) if i not in results}
    if missing:
        results |= _compute(function, missing, jobs, done=len(results))
    return [results[i] for i in range(len(calls))]


def _merge(shared: dict[str, Any], run: Mapping[str, Any]) -> dict[str, Any]:
    if not isinstance(run, Mapping):
        raise TypeError(f"runs must be a list of dicts of arguments, but it holds {run!r}.")
    if twice := sorted(shared.keys() & run.keys()):
        raise TypeError(f"{', '.join(twice)} is given both for all runs and for one. Keep one.")
    return {**shared, **run}


def _paths(function: Callable[..., Result], calls: list[dict[str, Any]]) -> list[Path | None]:
    """Each call's place in the cache, or None. A misspelt argument fails here, before any run."""
    signature = inspect.signature(function)
    defaults = {
        p.name: p.default for p in signature.parameters.values() if p.default is not p.empty
    }
    hashes: dict[int, str] = {}  # most arguments are shared, and some are large

    def hashed(value: Any) -> str:
        if id(value) not in hashes:
            hashes[id(value)] = content_hash(value)
        return hashes[id(value)]

    paths: list[Path | None] = []
    reasons = set()
    for call in calls:
        signature.bind(**call)
        try:
            arguments = {name: hashed(value) for name, value in (defaults | call).items()}
            paths.append(cache.run_path(hashed(function), arguments))
        except Unhashable as error:
            paths.append(None)
            reasons.add(str(error))
    if reasons:
        warnings.warn(f"These runs are not cached: {'; '.join(sorted(reasons))}.", stacklevel=3)
    return paths


def _compute(
    function: Callable[..., Result],
    missing: dict[int, tuple[dict[str, Any], Path | None]],
    jobs: int,
    done: int,
) -> dict[int, Result]:
    name = uuid.uuid4().hex
    stop = _stop_signals[name] = threading.Event()
    parallel = joblib.Parallel(
        jobs, prefer="threads", batch_size=1, return_as="generator_unordered"
    )
    tasks = (joblib.delayed(_run)(i, function, *task, name) for i, task in missing.items())
    try:
        with threadpool_limits(1):
            finished = parallel(tasks)
            total = done + len(missing)
            return dict(tqdm(finished, "Runs", total, leave=False, initial=done, unit="run"))
    finally:
        stop.set()  # Ctrl-C and errors reach this thread only; the others must be told


def _run(
    index: int, function: Callable[..., Result], call: dict[str, Any], path: Path | None, sweep: str
) -> tuple[int, Result]:
    stop = _stop_signals.get(sweep) or threading.Event()
    if path is None:
        return index, _timed(function, call, stop)
    with cache.locked(path, stop):
        if stored := cache.read_result(path):  # someone else computed it while we waited
            return index, stored
        content = cache.to_bytes(_timed(function, call, stop))
        cache.write_result(path, content)
    return index, cache.from_bytes(content)  # so the first answer is exactly the later ones


def _timed(function: Callable[..., Result], call: dict[str, Any], stop: threading.Event) -> Result:
    if stop.is_set():
        raise KeyboardInterrupt
    start = time.thread_time()
    with engine.stop_when(stop):
        result = function(**call)
    if not isinstance(result, dict):
        raise TypeError(f"A run must return a dict of results, not a {type(result).__name__}.")
    return {"seconds": time.thread_time() - start} | result
