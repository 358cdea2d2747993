"""Writing a file so that it is never seen half done, and saying why a write was refused."""

import errno
import os
import shutil
import uuid
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

PathLike = str | os.PathLike[str]

# The system's reasons to refuse a write.
CURES = {
    errno.ENOSPC: "Free some space on that disk",
    errno.EDQUOT: "Free some of your disk quota",
    errno.EFBIG: "Raise the limit on a file's size (ulimit -f)",
    errno.EACCES: "Check the permissions of that folder, and that no other program holds the file",
    errno.EPERM: "Check the permissions of that folder",
    errno.EROFS: "Mount that disk for writing",
}


@contextmanager
def writing(path: PathLike) -> Iterator[None]:
    """If the system refuses a write in this block, name `path` and the cure."""
    try:
        yield
    except OSError as error:
        if error.errno not in CURES or not error.strerror:  # no strerror: it is explained already
            raise
        explained = type(error)(
            f"Cannot write {path}: {error.strerror}. {CURES[error.errno]}, or write elsewhere "
            "(--out moves a batch's results, and PARAVEC_CACHE the cache)."
        )
        explained.errno = error.errno
        raise explained from error


def writable_target(path: PathLike) -> Path:
    """The ordinary file that writing to `path` would replace. Its folder is made if need be."""
    target = Path(path).expanduser().resolve()  # write through a link, and leave it a link
    if target.is_dir():
        raise IsADirectoryError(f"{path} is a folder. Give the path of a file to write.")
    if target.exists() and not target.is_file():
        raise OSError(f"{path} is a device or a pipe. Give the path of a file to write.")
    with writing(path):
        target.parent.mkdir(parents=True, exist_ok=True)
    return target


@contextmanager
def atomic_path(path: PathLike) -> Iterator[Path]:
    """Yield a scratch path that replaces `path` only if the block ends without an error."""
    target = writable_target(path)
    scratch = target.with_name(f"{_scratch_prefix(target)}{uuid.uuid4().hex}-{os.getpid()}.part")
    with writing(path):
        try:
            yield scratch
            with scratch.open("rb+") as written:
                os.fsync(written.fileno())
            with suppress(OSError):  # a private file stays private; a new one has no mode to keep
                shutil.copymode(target, scratch)
            scratch.replace(target)
        finally:
            scratch.unlink(missing_ok=True)


def write_bytes(path: PathLike, content: bytes) -> None:
    """Write a whole file atomically."""
    with atomic_path(path) as scratch:
        scratch.write_bytes(content)


def write_text(path: PathLike, text: str) -> None:
    """Write UTF-8 text atomically."""
    write_bytes(path, text.encode())


def remove(path: Path) -> None:
    """Delete a file, and any scratch copy left by a process that was killed while writing it."""
    for file in [*path.parent.glob(f"{_scratch_prefix(path)}*.part"), path]:
        file.unlink(missing_ok=True)


def remove_scratch(folder: Path, process: int) -> None:
    """Delete whatever a killed process was writing anywhere in a folder."""
    for file in folder.rglob(f".*-{process}.part"):
        file.unlink(missing_ok=True)


def _scratch_prefix(target: Path) -> str:
    return f".{zlib.crc32(os.fsencode(target.name)):08x}-"  # the name itself may be too long
