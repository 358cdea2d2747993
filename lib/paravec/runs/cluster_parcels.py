"""How a run travels to a cluster's worker: its values as pickles, and a corpus as its file."""

import functools
import io
import platform
from contextlib import suppress
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

import cloudpickle
import numpy as np
from threadpoolctl import threadpool_limits

from paravec.data import Corpus
from paravec.runs.source_hashing import loaded_digest, software
from paravec.storage.locations import cache_dir
from paravec.storage.private import private_folder

_SHARE = (
    "PARAVEC_CACHE, and any saved corpus, must be on a disk that the workers share, under the "
    "same path."
)


@functools.cache
def running() -> dict[str, str]:
    """What decides a run's result. paravec's version stays the same between edits; its hash not."""
    return {
        "Python": ".".join(platform.python_version_tuple()[:2]),
        **software(),
        "paravec": f"{version('paravec')} (code {loaded_digest()[:8]})",
    }


def pack(value: Any) -> bytes:
    """A pickle of the value, which holds a notebook's functions whole and no corpus's tokens."""
    buffer = io.BytesIO()
    _Pickler(buffer).dump(value)
    return buffer.getvalue()


def unpack_and_call(
    sender: dict[str, str], marker: str, positional: list[bytes], keywords: dict[str, bytes]
) -> Any:
    """On a worker, call the first of `positional` with the rest. `marker` is in the cache."""
    for name, theirs in sender.items():
        if running().get(name) != theirs:
            raise ValueError(
                f"The worker on {platform.node()} runs {name} {running().get(name)}, but the sweep "
                f"comes from {name} {theirs}. Use one environment for both, and restart them after "
                "a change."
            )
    _must_see(Path(marker))
    function, *arguments = map(cloudpickle.loads, positional)
    named = {name: cloudpickle.loads(value) for name, value in keywords.items()}
    threadpool_limits(1)  # never restored: another thread of this worker may be in mid-run
    return function(*arguments, **named)


class _Pickler(cloudpickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        if type(value) is not Corpus:
            return super().reducer_override(value)
        path = mapped_file(value) or _saved(value)
        return _open_corpus, (path, value.fingerprint, value.min_count, value.tokenizer)


def mapped_file(corpus: Corpus) -> Path | None:
    """The file that holds this very corpus, if its tokens are mapped from one."""
    array: Any = corpus.tokens
    while isinstance(array, np.ndarray) and not isinstance(array, np.memmap):
        array = array.base
    if isinstance(array, np.memmap) and array.filename:
        with suppress(OSError, ValueError):
            if Corpus.load(array.filename, mmap=True).fingerprint == corpus.fingerprint:
                return Path(array.filename)
    return None


def _saved(corpus: Corpus) -> Path:
    """A copy in the cache, so that the workers of one machine can map it."""
    path = private_folder(cache_dir().absolute() / "corpora") / f"{corpus.fingerprint}.corpus"
    corpus.save(path)
    return path


def _open_corpus(path: Path, fingerprint: str, min_count: int, tokenizer: Any) -> Corpus:
    _must_see(path)
    stored = Corpus.load(path, mmap=True)
    if stored.fingerprint != fingerprint:
        raise ValueError(f"{path} has changed since the sweep began. Start it again.")
    corpus = replace(stored, min_count=min_count, tokenizer=tokenizer)
    vars(corpus)["fingerprint"] = fingerprint  # saves hashing every token again
    return corpus


def _must_see(path: Path) -> None:
    if not path.exists():
        raise FileNotFoundError(f"The worker on {platform.node()} cannot see {path}. {_SHARE}")
