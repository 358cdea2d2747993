"""Where the cache lives, and writing a file so that nobody ever sees half of it."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import platformdirs

PathLike = str | os.PathLike[str]


def cache_dir() -> Path:
    """The folder for downloads, encoded corpora and finished runs; PARAVEC_CACHE moves it."""
    chosen = os.environ.get("PARAVEC_CACHE")
    return Path(chosen).expanduser() if chosen else platformdirs.user_cache_path("paravec")


@contextmanager
def atomic_path(path: PathLike) -> Iterator[Path]:
    """Yield a scratch path that replaces `path` only if the block ends without an error."""
    target = Path(path).expanduser().resolve()  # write through a link, and leave it a link
    if target.is_dir():
        raise IsADirectoryError(f"{path} is a folder. Give the path of a file to write.")
    if target.exists() and not target.is_file():
        raise OSError(f"{path} is a device or a pipe. Give the path of a file to write.")
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = target.with_name(f".{uuid.uuid4().hex}.part")
    try:
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        with suppress(OSError):  # a private file stays private; a new one has no mode to keep
            shutil.copymode(target, scratch)
        scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)


def write_text(path: PathLike, text: str) -> None:
    """Write UTF-8 text atomically."""
    with atomic_path(path) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="")
