"""Finished runs on disk: one checksummed file each, written atomically, with no pickle."""

import io
import json
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import filelock
import numpy as np

from paravec.storage.locations import cache_dir

Result = dict[str, Any]


def run_path(key: str) -> Path:
    """Where the run with this key is kept."""
    return cache_dir().absolute() / "runs" / f"{key}.npz"


def checkpoint_folder(result: Path) -> Path:
    """Where a run keeps its checkpoints until its result is stored."""
    return result.parents[1] / "checkpoints" / result.stem


@contextmanager
def locked(path: Path, stop: threading.Event | None = None) -> Iterator[None]:
    """Be the only one to compute `path`. The system frees the lock of a killed process."""
    lock = filelock.FileLock(path.parent / "locks" / path.stem)
    try:
        while not lock.is_locked:
            if stop is not None and stop.is_set():
                raise KeyboardInterrupt
            with suppress(filelock.Timeout):
                lock.acquire(timeout=0.2)
    except OSError as error:
        raise OSError(
            f"Cannot write to the cache {path.parent} ({error.strerror}). "
            "Set PARAVEC_CACHE to a folder that you can write to."
        ) from error
    try:
        yield
    finally:
        lock.release()


def read_result(path: Path) -> Result | None:
    """The stored result, or None if it is missing or damaged."""
    try:
        return from_bytes(path.read_bytes())
    except Exception:  # zipfile, zlib, NumPy and json each have their own errors for damage
        return None


def to_bytes(result: Result) -> bytes:
    """An .npz archive: the arrays, and a JSON outline of the rest."""
    arrays: list[np.ndarray] = []

    def set_aside(array: np.ndarray) -> str:
        arrays.append(array)
        return f"arr_{len(arrays) - 1}"

    text = json.dumps(outline(result, set_aside)).encode()
    buffer = io.BytesIO()
    np.savez_compressed(buffer, *arrays, outline=np.frombuffer(text, np.uint8))
    return buffer.getvalue()


def from_bytes(content: bytes) -> Result:
    with np.load(io.BytesIO(content)) as archive:
        if archive.zip.testzip() is not None:
            raise ValueError("The stored run fails its checksum.")
        return restore(json.loads(archive["outline"].tobytes()), archive.__getitem__)


def outline(value: Any, pack: Callable[[np.ndarray], Any]) -> Any:
    """A result as JSON can hold it. What JSON lacks becomes {"$kind": content}."""
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, list):
        return [outline(item, pack) for item in value]
    if isinstance(value, tuple):
        return {"$tuple": outline(list(value), pack)}
    if isinstance(value, dict):
        if all(isinstance(key, str) and not key.startswith("$") for key in value):
            return {key: outline(item, pack) for key, item in value.items()}
        return {"$dict": [outline(list(pair), pack) for pair in value.items()]}
    if isinstance(value, np.ndarray) and value.dtype.kind in "OT":
        return {"$objects": outline(value.tolist(), pack)}
    if isinstance(value, np.ndarray):
        return {"$array": pack(value)}
    raise TypeError(
        f"A run returned a {type(value).__name__}, which cannot be stored. "
        "Return numbers, strings, NumPy arrays, and lists and dicts of them."
    )


def restore(node: Any, unpack: Callable[[Any], np.ndarray]) -> Any:
    """The inverse of `outline`."""
    if isinstance(node, list):
        return [restore(item, unpack) for item in node]
    if not isinstance(node, dict):
        return node
    rebuild: dict[str, Callable[[Any], Any]] = {
        "$tuple": tuple,
        "$dict": dict,
        "$objects": lambda items: np.array(items, dtype=object),
        "$array": unpack,
    }
    items = {key: restore(item, unpack) for key, item in node.items()}
    kind = next(iter(items), "")
    return rebuild[kind](items[kind]) if kind in rebuild else items
