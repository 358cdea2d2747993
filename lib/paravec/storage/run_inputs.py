"""What a run has read. Its key cannot know that in advance, so the readers say so as they go."""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

Listener = Callable[[dict[str, Any]], object]

RECORD_TO = "PARAVEC_RECORD"  # a figures/ folder, whose record each finished run joins at once

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)
_adopters: dict[Listener, set[threading.Thread]] = {}  # each with the threads that came before it
_unpublishable: set[str] = set()  # values of RECORD_TO under which a cell read a user's file


@contextmanager
def noting(listener: Listener = lambda entry: None) -> Iterator[None]:
    """Tell `listener`, and nobody else, what is read in this block."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


@contextmanager
def adopting_threads(listener: Listener) -> Iterator[None]:
    """Tell `listener` what is read by any thread that starts during this block."""
    _adopters[listener] = set(threading.enumerate())
    try:
        yield
    finally:
        del _adopters[listener]


def listeners() -> list[Listener]:
    """Those who are listening to this thread."""
    if own := _listener.get():
        return [own]
    adopters = _adopters.copy().items()
    return [each for each, earlier in adopters if threading.current_thread() not in earlier]


def note(**entry: Any) -> None:
    """Say that something has been read, if anyone is listening."""
    if listening := listeners():
        for listener in listening:
            listener(entry)
    elif os.environ.get(RECORD_TO) and entry.get("role", "user") == "user":
        _unpublishable.add(os.environ[RECORD_TO])


def note_file(path: str | os.PathLike[str]) -> None:
    """Say that a file or folder is about to be read."""
    note(file=os.fspath(path))


def cell_read_own_file() -> bool:
    """Whether a notebook that is being published has read a user's file outside its runs."""
    return os.environ.get(RECORD_TO) in _unpublishable
