"""Many runs of one function: in parallel, each on one thread, and never computed twice."""

import functools
import inspect
import threading
import traceback
import uuid
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import joblib
from threadpoolctl import threadpool_limits

from paravec import engine
from paravec.runs import cache, cluster
from paravec.runs.cache import Result
from paravec.runs.hashing import Hashed, Unhashable, content_hash, hash_with_files
from paravec.runs.progress import track
from paravec.runs.provenance import Input, are_public, origin
from paravec.runs.record import Run
from paravec.runs.source_hashing import library_digest
from paravec.runs.watching_inputs import is_current, watching
from paravec.storage.checkpoints import cpu_seconds, saving_long_runs
from paravec.storage.files import write_bytes
from paravec.storage.private import PRIVATE, private_folder
from paravec.storage.run_inputs import noting

Call = dict[str, Any]  # a run's arguments


class Key(NamedTuple):
    name: str  # empty for a run that can have none
    files: set[str]  # those that the run's code and arguments name


class _Task(NamedTuple):
    number: int
    path: Path | None  # in the cache
    files: set[str]


class _State(NamedTuple):
    """What the runs of one sweep share within a process."""

    stop: threading.Event
    opened: list[Input]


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
    CPU time that it first took is added as "seconds". A result is reused only if the function, its
    arguments, the files that it reads and the library are unchanged. It is stored as soon as it
    exists, so an interrupted sweep resumes, a long training from its last epoch. `jobs` runs go at
    once (-1: one for each core), on threads unless `joblib.parallel_config` names another backend.
    If PARAVEC_SCHEDULER holds a Dask scheduler's address, its workers take them all.
    """
    calls = {i: _merge(shared, run) for i, run in enumerate(runs)}
    finished = dict(finished_runs(function, calls, jobs, len(calls)))
    return [finished[i]["result"] for i in calls]


def finished_runs(
    function: Callable[..., Any], calls: dict[int, Call], jobs: int, total: int, cached: bool = True
) -> Iterator[tuple[int, Run]]:
    """Each call's number and run as soon as it exists. The progress shown counts to `total`."""
    if isinstance(jobs, bool) or not isinstance(jobs, int) or jobs == 0:
        raise ValueError(f"jobs must be a number of runs at once, or -1 for all cores: {jobs!r}.")
    keys, reasons = call_keys(function, list(calls.values()))
    if reasons:
        warnings.warn(f"These runs are not cached: {reasons}.", stacklevel=3)
    missing = []
    for (i, call), key in zip(calls.items(), keys, strict=True):
        path = cache.run_path(key.name) if key.name and cached else None
        if stored := path and _current(path, key.files):
            yield i, stored
        else:
            missing.append((_Task(i, path, key.files), call))
    if missing:
        with closing(_compute(function, missing, jobs)) as done:
            yield from track(done, total, total - len(missing))


def raised_at(error: BaseException) -> tuple[str, str]:
    """The file and the line of code that raised an error, in a run or outside one."""
    last = traceback.extract_tb(error.__traceback__)[-1]
    return vars(error).get("raised_at", (last.filename, last.line or ""))


def _merge(shared: Call, run: Mapping[str, Any]) -> Call:
    if not isinstance(run, Mapping):
        raise TypeError(f"runs must be a list of dicts of arguments, but it holds {run!r}.")
    if twice := sorted(shared.keys() & run.keys()):
        raise TypeError(f"{', '.join(twice)} is given both for all runs and for one. Keep one.")
    return {**shared, **run}


def call_keys(
    function: Callable[..., Any], calls: list[Call], portable: bool = False
) -> tuple[list[Key], str]:
    """Each call's key in the cache, or in the record if `portable`; and why some have none.

    A misspelt argument fails here, before any run.
    """
    signature = inspect.signature(function)
    defaults = {
        p.name: p.default for p in signature.parameters.values() if p.default is not p.empty
    }
    library = functools.cache(str if portable else library_digest)
    hashes: dict[int, Hashed] = {}  # most arguments are shared, and some are large

    def hashed(value: Any) -> Hashed:
        if id(value) not in hashes:
            hashes[id(value)] = hash_with_files(value, portable=portable)
        return hashes[id(value)]

    keys, reasons = [], set()
    for call in calls:
        signature.bind_partial(**call)  # names a misspelt keyword, before the one that it misses
        signature.bind(**call)
        try:
            code = hashed(function)
            given = {name: hashed(value) for name, value in (defaults | call).items()}
            arguments = sorted((name, each.digest) for name, each in given.items())
            digest = content_hash((library(), code.digest, arguments))
            files = code.files.union(*(each.files for each in given.values()))
            keys.append(Key(digest[:24], files))
        except Unhashable as error:
            keys.append(Key("", set()))
            reasons.add(str(error))
    return keys, "; ".join(sorted(reasons))


def _current(path: Path, named: set[str]) -> Run | None:
    """The stored run, unless a dataset or a file that it read has changed since."""
    for place in (path, path.parent / PRIVATE / path.name):
        if (run := cache.read_result(place)) and is_current(run, named):
            return run
    return None


def _compute(
    function: Callable[..., Result], missing: list[tuple[_Task, Call]], jobs: int
) -> Generator[tuple[int, Run], None, None]:
    """Each missing run's number and result, in the order of finishing."""
    name = uuid.uuid4().hex
    runs = [partial(_run, name, task, function, **call) for task, call in missing]
    if cluster.is_chosen():
        yield from cluster.results(runs)
        return
    stop = _state(name).stop
    parallel = joblib.Parallel(
        jobs, prefer="threads", batch_size=1, return_as="generator_unordered"
    )
    try:
        with threadpool_limits(1):
            yield from parallel(joblib.delayed(run)() for run in runs)
    finally:
        stop.set()  # Ctrl-C and errors reach this thread only; the others must be told


@functools.cache
def _state(sweep: str) -> _State:
    """Runs find their sweep's state by name, so that they can also be sent to other processes."""
    return _State(threading.Event(), [])


def _run(
    sweep: str, task: _Task, function: Callable[..., Result], /, **call: Any
) -> tuple[int, Run]:
    state, path = _state(sweep), task.path
    if path is None:
        return task.number, _timed(function, call, task.files, state)
    checkpoints = saving_long_runs(cache.checkpoint_folder(path))
    # The cache's files are no input of another run, which may take this thread for its own.
    with noting(), cache.locked(path, state.stop), checkpoints:
        if stored := _current(path, task.files):  # someone else computed it while we waited
            return task.number, stored
        run = _timed(function, call, task.files, state)
        content = cache.to_bytes(run)
        # A result may hold words from what the run has read.
        folder = path.parent if are_public(run["inputs"]) else private_folder(path.parent)
        write_bytes(folder / path.name, content)
    return task.number, cache.from_bytes(content)  # so the first answer is exactly the later ones


def _timed(function: Callable[..., Any], call: Call, named: set[str], state: _State) -> Run:
    if state.stop.is_set():
        raise KeyboardInterrupt
    start = cpu_seconds()
    try:
        with engine.stop_when(state.stop), watching(named, state.opened) as watch:
            result = function(**call)
            if inspect.isgenerator(result):
                result = {"yielded": list(result)}
    except Exception as error:
        vars(error)["raised_at"] = raised_at(error)  # joblib drops a worker's traceback
        raise
    for row in result.get("yielded", []) if isinstance(result, dict) else [result]:
        if not isinstance(row, dict):
            raise TypeError(f"A run must return a dict or yield dicts, not a {type(row).__name__}.")
    timed = {"seconds": cpu_seconds() - start} | result
    return {"result": timed, "origin": origin(), **watch.summary()}
