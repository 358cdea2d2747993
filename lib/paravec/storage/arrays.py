"""One versioned file of named arrays and a JSON header: checksummed, mappable, free of pickle.

8 bytes   MAGIC
8 bytes   length of the JSON, little-endian
4 bytes   CRC-32 of the JSON, little-endian
JSON      {"kind", "version", "header", "arrays": {name: {"dtype", "shape", "offset", "crc32"}}}
arrays    C order, little-endian; offsets count from the first multiple of 64 after the JSON
"""

import json
import math
import struct
import sys
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import pairwise, starmap
from pathlib import Path
from typing import Any

import numpy as np
import psutil

from paravec.storage.files import PathLike, atomic_path

MAGIC = b"PARAVEC\n"
ALIGNMENT = 64
_PREFIX = struct.Struct("<8sQI")
_NUMBER_KINDS = "biuf"


class FileFormatError(ValueError):
    """The file is damaged, of another kind, or from a newer release."""


def write_arrays(
    path: PathLike,
    kind: str,
    version: int,
    header: Mapping[str, Any],
    arrays: Mapping[str, np.ndarray],
) -> None:
    """Write numeric arrays and a header of JSON values, atomically."""
    entries, contents, offset = {}, [], 0
    for name, array in arrays.items():
        if array.dtype.kind not in _NUMBER_KINDS:
            raise TypeError(f"Array {name!r} holds {array.dtype}; only numbers can be stored.")
        dtype = array.dtype.newbyteorder("<")
        content = np.ascontiguousarray(array, dtype).reshape(-1).view(np.uint8).data
        entries[name] = {
            "dtype": dtype.str,
            "shape": array.shape,
            "offset": offset,
            "crc32": zlib.crc32(content),
        }
        contents.append(content)
        offset = _aligned(offset + len(content))
    index = json.dumps({"kind": kind, "version": version, "header": header, "arrays": entries})
    with atomic_path(path) as scratch, scratch.open("wb") as file:
        file.write(_PREFIX.pack(MAGIC, len(index), zlib.crc32(index.encode())) + index.encode())
        for content in contents:
            file.write(bytes(-file.tell() % ALIGNMENT))
            file.write(content)


def read_arrays(
    path: PathLike, kind: str, newest_version: int, mmap: bool = False
) -> tuple[int, dict[str, Any], dict[str, np.ndarray]]:
    """Check a file and return its version, header and arrays.

    Mapped arrays are copy-on-write: changing them never changes the file. Windows cannot replace a
    file while it is mapped, so there the arrays are read into memory.
    """
    mmap = mmap and sys.platform != "win32"
    path = Path(path).expanduser()
    with path.open("rb") as file:
        prefix = file.read(_PREFIX.size)
        if len(prefix) < _PREFIX.size or not prefix.startswith(MAGIC):
            raise FileFormatError(f"{path} is not a paravec {kind} file, or its start is damaged.")
        content = np.asarray(np.memmap(file, np.uint8, "c")) if mmap else _read_whole(path)
    try:
        _, length, checksum = _PREFIX.unpack(prefix)
        end = _PREFIX.size + length
        index = json.loads(_checked(content[:end], _PREFIX.size, length, checksum).tobytes())
        if index["kind"] != kind:
            raise FileFormatError(f"{path} holds a paravec {index['kind']}, not a {kind}.")
        if index["version"] > newest_version:
            raise FileFormatError(
                f"{path} has format version {index['version']}, but this release reads up to "
                f"version {newest_version}. Upgrade paravec."
            )
        body = content[_aligned(end) :]
        arrays = {name: _array(body, **entry) for name, entry in index["arrays"].items()}
        return index["version"], index["header"], arrays
    except FileFormatError:
        raise
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        raise FileFormatError(f"{path} is damaged: {error}. Copy or save it again.") from error


def pack_strings(name: str, strings: Sequence[str]) -> dict[str, np.ndarray]:
    """Strings as two arrays: `name` (UTF-8, end to end) and `name_ends` (where each one ends)."""
    parts = [string.encode("utf-8", "surrogatepass") for string in strings]
    ends = np.fromiter(map(len, parts), np.int64, len(parts)).cumsum()
    return {name: np.frombuffer(b"".join(parts), np.uint8), f"{name}_ends": ends}


def unpack_strings(name: str, arrays: Mapping[str, np.ndarray]) -> list[str]:
    """The inverse of `pack_strings`."""
    return list(PackedStrings(name, arrays))


class PackedStrings:
    """What `pack_strings` made, with each string decoded when it is asked for."""

    def __init__(self, name: str, arrays: Mapping[str, np.ndarray]) -> None:
        self._joined, self._bounds = arrays[name].data, [0, *arrays[f"{name}_ends"].tolist()]

    def __len__(self) -> int:
        return len(self._bounds) - 1

    def __getitem__(self, row: int) -> str:
        return self._between(self._bounds[row], self._bounds[row + 1])

    def __iter__(self) -> Iterator[str]:
        return starmap(self._between, pairwise(self._bounds))

    def _between(self, start: int, end: int) -> str:
        return str(self._joined[start:end], "utf-8", "surrogatepass")


def _read_whole(path: Path) -> np.ndarray:
    size = path.stat().st_size
    with suppress(MemoryError):  # a limit on this process, such as `ulimit -v`
        if size <= psutil.virtual_memory().available:
            return np.fromfile(path, np.uint8)
    raise MemoryError(
        f"{path} holds {size / 1e9:,.1f} GB, which is more than the free memory. "
        "Open it with mmap=True, which leaves it on disk."
    )


def _aligned(offset: int) -> int:
    return offset + -offset % ALIGNMENT


def _checked(content: np.ndarray, offset: int, length: int, crc32: int) -> np.ndarray:
    part = content[offset : offset + length]
    if len(part) != length:
        raise ValueError("it is cut short")
    if zlib.crc32(part.data) != crc32:
        raise ValueError("a checksum does not match")
    return part


def _array(body: np.ndarray, dtype: str, shape: list[int], offset: int, crc32: int) -> np.ndarray:
    element = np.dtype(dtype)
    if element.kind not in _NUMBER_KINDS:
        raise ValueError(f"it declares an array of {element}")
    length = math.prod(shape) * element.itemsize
    return _checked(body, offset, length, crc32).view(element).reshape(shape)
