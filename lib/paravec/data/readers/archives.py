"""Folders, archives and compressed files as streams of bytes. Nothing is ever extracted to disk."""

import bz2
import gzip
import io
import lzma
import os
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath
from typing import IO, Any

from paravec.data.readers.limits import ReadError, check_unpacked

OPENERS: dict[str, Callable[..., Any]] = {"gz": gzip.open, "bz2": bz2.open, "xz": lzma.open}
DAMAGE = (EOFError, OSError, lzma.LZMAError, zlib.error, tarfile.TarError, zipfile.BadZipFile)
_COMPRESSED = re.compile(rb"(?P<gz>\x1f\x8b)|(?P<bz2>BZh[1-9]1AY&SY)|(?P<xz>\xfd7zXZ\0)")
_HIDDEN = re.compile(r"\..*|~\$.*|__macosx|thumbs\.db|desktop\.ini", re.IGNORECASE)

_Members = Iterator[tuple[str, IO[bytes]]]


@contextmanager
def blaming(prefix: str = "") -> Iterator[None]:
    """Turn the decompressors' many errors into a ReadError, and start any such with `prefix`."""
    try:
        yield
    except PermissionError:
        raise
    except ReadError as error:
        error.args = (prefix + str(error),)
        raise
    except DAMAGE as error:
        raise ReadError(f"{prefix}It is damaged or cut short ({error}). Copy it again.") from error


def suffix(name: str) -> str:
    """`.csv` for `Reviews.CSV.gz`."""
    return PurePosixPath(re.sub(r"\.(gz|bz2|xz)$", "", name.lower())).suffix


def _decompressed(stream: Any) -> Any:
    found = _COMPRESSED.match(stream.peek(10))
    return OPENERS[str(found.lastgroup)](stream) if found else stream


@contextmanager
def opened(path: Path) -> Iterator[IO[bytes]]:
    """Open a file with gzip, bzip2 or xz undone, whatever it is called."""
    with path.open("rb") as file, blaming():
        yield _decompressed(file)


def archive_kind(stream: IO[bytes]) -> str | None:
    """Whether a file is a "tar", a "zip" of files, a zipped "workbook", or none of them."""
    start = stream.read(512)
    if start.startswith((b"PK\3\4", b"PK\5\6")):
        names = set(zipfile.ZipFile(stream).namelist())
        return "workbook" if names & {"[Content_Types].xml", "META-INF/manifest.xml"} else "zip"
    return "tar" if start[257:262] == b"ustar" and b"\0" in start[:257] else None


def is_collection(path: Path) -> bool:
    """Whether a path is a folder or an archive, rather than one file."""
    if path.is_dir():
        return True
    with opened(path) as stream:
        return archive_kind(stream) in ("zip", "tar")


def contents(path: Path) -> dict[PurePosixPath, bytes]:
    """Every file of a folder or archive, or else the one file, decompressed."""
    files: dict[PurePosixPath, bytes] = {}
    size, packed = 0, path.stat().st_size
    for name, stream in members(path):
        with blaming("" if str(name) == path.name else f"In {name}: "):
            if name in files:
                raise ReadError("Two members have this name. Pack the archive again.")
            packed += os.fstat(stream.fileno()).st_size if path.is_dir() else 0
            content, stream = io.BytesIO(), _decompressed(stream)
            while added := content.write(stream.read(1 << 20)):
                check_unpacked(size := size + added, packed)
            files[name] = content.getvalue()
    return files


def members(path: Path) -> Iterator[tuple[PurePosixPath, IO[bytes]]]:
    """The visible files of a folder or archive, or else the file. Each is open until the next."""
    if not is_collection(path):
        with opened(path) as file:
            yield PurePosixPath(path.name), file
        return
    walk = _in_folder if path.is_dir() else _in_archive
    for name, stream in walk(path):
        parts = [part for part in re.split(r"[/\\]", name) if part not in ("", ".", "..")]
        if not name.endswith(("/", "\\")) and not any(map(_HIDDEN.fullmatch, parts)):
            yield PurePosixPath(*parts), stream


def _in_folder(folder: Path, prefix: str = "") -> _Members:
    above = {parent.resolve() for parent in (folder, *folder.parents)}  # links may form a loop
    for path in folder.iterdir():
        if path.is_file():
            with path.open("rb") as stream:
                yield prefix + path.name, stream
        elif path.is_dir() and path.resolve() not in above and not _HIDDEN.fullmatch(path.name):
            yield from _in_folder(path, f"{prefix}{path.name}/")


def _in_archive(path: Path) -> _Members:
    with opened(path) as file:
        kind = archive_kind(file)
        file.seek(0)
        yield from _in_zip(file) if kind == "zip" else _in_tar(file)


def _in_zip(file: IO[bytes]) -> _Members:
    archive = zipfile.ZipFile(file)
    for member in archive.infolist():
        name = member.filename
        with suppress(UnicodeError):  # macOS writes UTF-8 without the flag that says so
            name = name if member.flag_bits & 0x800 else name.encode("cp437").decode()
        try:
            yield name, archive.open(member)
        except RuntimeError as error:  # a password, or a method that zipfile lacks
            raise ReadError(f"Unpack it yourself first: {error}.") from error


def _in_tar(file: IO[bytes]) -> _Members:
    with tarfile.open(fileobj=file, mode="r|") as archive:
        for member in archive:
            if member.isfile() and (stream := archive.extractfile(member)):
                yield member.name, stream
        # tarfile stops without a word at a cut between two members.
        if archive.fileobj and archive.fileobj.tell() < archive.offset + tarfile.BLOCKSIZE:
            raise EOFError("its end mark is missing")
    file.seek(0, os.SEEK_END)  # a compressed file's checksum comes last
