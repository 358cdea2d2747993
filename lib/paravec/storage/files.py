"""Where the cache and notebooks are, links between files, and writes never seen half done."""

import errno
import os
import shutil
import uuid
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

import platformdirs

PathLike = str | os.PathLike[str]

PACKAGE = Path(__file__).resolve().parents[1]
BUNDLED = PACKAGE / "bundled"  # only in a wheel
# The system's reasons to refuse a write.
CURES = {
    errno.ENOSPC: "Free some space on that disk",
    errno.EDQUOT: "Free some of your disk quota",
    errno.EFBIG: "Raise the limit on a file's size (ulimit -f)",
    errno.EACCES: "Check the permissions of that folder, and that no other program holds the file",
    errno.EPERM: "Check the permissions of that folder",
    errno.EROFS: "Mount that disk for writing",
}


def cache_dir() -> Path:
    """The folder for downloads, encoded corpora and finished runs; PARAVEC_CACHE moves it."""
    chosen = os.environ.get("PARAVEC_CACHE")
    return Path(chosen).expanduser() if chosen else platformdirs.user_cache_path("paravec")


def installed_workspace() -> Path:
    """The folder of the notebooks/ and params/ that came with the library."""
    return BUNDLED if BUNDLED.is_dir() else PACKAGE.parents[1]


def nearest_workspace() -> Path:
    """The first folder with our notebooks at or above the current one, else the installed one."""
    for folder in [Path.cwd(), *Path.cwd().parents]:
        # Many projects have a notebooks/ folder; only ours may be run.
        if (folder / "notebooks/jupytext.toml").is_file() and (folder / "params").is_dir():
            return folder
    return installed_workspace()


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


def relative_address(target: Path, folder: Path) -> str:
    """The link that leads from a page in `folder` to `target`."""
    try:
        return quote(Path(os.path.relpath(target, folder)).as_posix())
    except ValueError:  # on Windows, no relative path leads to another drive
        return target.as_uri()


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


def write_text(path: PathLike, text: str) -> None:
    """Write UTF-8 text atomically."""
    with atomic_path(path) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="")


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
