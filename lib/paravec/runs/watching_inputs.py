"""Watch what a run reads, so that its result is reused only while all of that is unchanged.

paravec's readers say what they load. Python's audit events show the rest: each file that is opened,
each folder that is listed and each connection, on the run's thread and on those that it starts.
"""

import functools
import os
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from paravec.runs.installed_code import is_library_file
from paravec.runs.provenance import Input, stamp
from paravec.runs.source_hashing import LIBRARY
from paravec.storage import run_inputs

# What these modules open is code, a cache, or a dataset that has its own fingerprint.
_HOUSEKEEPERS = (
    "importlib._bootstrap", "importlib.metadata", "linecache", "numba.",
    "paravec.data.datasets.", "paravec.storage.checkpoints",
)  # fmt: skip
_WATCHERS = (
    "paravec.runs.parallel_runs",
    "paravec.runs.corpus_cache",
)  # where a watched block starts
_NOT_DATA = (LIBRARY, Path("/proc"), Path("/sys"))
_STARTS_EMPTY = os.O_TRUNC | os.O_EXCL


class Watch:
    """The inputs of one block of code, each stamped as it was when the block first read it."""

    def __init__(self, named: set[str], shared: list[Input]) -> None:
        self._named, self._shared = named, shared
        self._suspects = [{"file": file, "stamp": stamp({"file": file})} for file in sorted(named)]
        self._read: dict[str, Input] = {}
        self._written: set[Path] = set()
        self._made: set[Path] = set()  # files and folders that hold the block's own work alone

    @property
    def inputs(self) -> list[Input]:
        return list(self._read.values())

    def summary(self) -> dict[str, Any]:
        """What `is_current` needs later."""
        known = self._written | {Path(file).resolve() for file in self._named}
        return {"inputs": self.inputs, "known": sorted(map(str, known))}

    def note(self, entry: Input) -> None:
        if "written" not in entry:
            self._note_reading(entry)
            return
        self._written.add(path := Path(entry["written"]).resolve())
        if entry.get("is_new") or self._is_own_work(entry.get("moved_from")):
            self._made.add(path)

    def finish(self) -> None:
        unwritten = [e for e in self._suspects if Path(e["file"]).resolve() not in self._written]
        for entry in [*unwritten, *self._shared]:
            self._note_reading(entry)

    def _note_reading(self, entry: Input) -> None:
        key = repr({name: value for name, value in entry.items() if name != "stamp"})
        if key in self._read or self._is_own_work(entry.get("file") or entry.get("folder")):
            return
        if "stamp" not in entry:
            entry = entry | {"stamp": stamp(entry)}
        self._read[key] = entry
        is_named = "dataset" in entry or entry.get("file") in self._named
        if not is_named and entry not in self._shared:
            self._shared.append(entry)

    def _is_own_work(self, name: str | None) -> bool:
        if name is None:
            return False
        path = Path(name).resolve()
        return not self._made.isdisjoint([path, *path.parents])


@contextmanager
def watching(named: set[str], shared: list[Input]) -> Iterator[Watch]:
    """Watch a block. The files that its code has `named` count too, unless it writes them.

    A library that opens a file from C raises no audit event, so only the name gives that away.
    Blocks with one `shared` list also count the unnamed files that the others opened, since a
    helper of theirs may read a file once and remember it.
    """
    _add_hook()
    watch = Watch(named, shared)
    with run_inputs.noting(watch.note), run_inputs.adopting_threads(watch.note):
        yield watch
    watch.finish()


def is_current(summary: dict[str, Any], named: set[str]) -> bool:
    """Whether a watched block would read the same again. Its code now names the files `named`."""
    if any(str(Path(file).resolve()) not in summary["known"] for file in named):
        return False  # that file did not exist then
    return all(entry["stamp"] and entry["stamp"] == stamp(entry) for entry in summary["inputs"])


@functools.cache
def _add_hook() -> None:
    sys.addaudithook(_on_event)  # which can never be removed


def _on_event(event: str, arguments: tuple[Any, ...]) -> None:
    if event in _HANDLERS and run_inputs.listeners():
        _HANDLERS[event](*arguments)


def _on_open(path: Any, mode: Any, flags: int) -> None:
    if isinstance(path, int):  # a file that is open already
        return
    name = os.fsdecode(path)
    if Path(name).exists() and not Path(name).is_file():  # a folder, a device or a pipe
        return
    if flags & (os.O_WRONLY | os.O_RDWR):
        run_inputs.note(written=name, is_new=bool(flags & _STARTS_EMPTY))
    if not flags & os.O_WRONLY and _is_data(name):
        run_inputs.note(file=name)


def _on_listing(path: Any) -> None:
    if not isinstance(path, int) and _is_data(name := os.fsdecode(path or ".")):
        run_inputs.note(folder=name)


def _on_move(old: Any, new: Any, *folders: Any) -> None:
    run_inputs.note(written=os.fsdecode(new), moved_from=os.fsdecode(old))


def _on_temporary_folder(path: Any) -> None:
    run_inputs.note(written=os.fsdecode(path), is_new=True)


def _on_connection(connection: Any, address: Any) -> None:
    if not _is_housekeeping():
        run_inputs.note(address=str(address))


_HANDLERS: dict[str, Any] = {
    "open": _on_open,
    "os.listdir": _on_listing,
    "os.scandir": _on_listing,
    "os.rename": _on_move,
    "tempfile.mkdtemp": _on_temporary_folder,
    "socket.connect": _on_connection,
}


def _is_data(name: str) -> bool:
    path = Path(name).absolute()
    is_system = any(map(path.is_relative_to, _NOT_DATA))
    return not (is_system or is_library_file(str(path)) or _is_housekeeping())


def _is_housekeeping() -> bool:
    for frame, _ in traceback.walk_stack(sys._getframe()):
        module = frame.f_globals.get("__name__") or ""
        if module in _WATCHERS:
            break
        if module.startswith(_HOUSEKEEPERS):
            return True
    return False
