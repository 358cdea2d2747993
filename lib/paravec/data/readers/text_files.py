"""A file's bytes as lines of text."""

import io
import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from functools import cached_property
from itertools import filterfalse, islice
from typing import IO

import chardet

from paravec.data.readers import limits
from paravec.data.readers.limits import ReadError

_BLOCK = 1 << 20


class NotTextError(ReadError):
    """The bytes are not text in any encoding."""


@dataclass
class File:
    """A file that can be read from its start many times."""

    name: str
    open: Callable[[], AbstractContextManager[IO[bytes]]]
    encoding: str | None = None
    sample: int | None = None  # a large stream is judged by this many rows, other files by all
    guesses: list[str] = field(default_factory=list)

    def read(self, size: int = -1) -> bytes:
        with self.open() as stream:
            return stream.read(size)

    @cached_property
    def charset(self) -> str:
        """The encoding that was given, or else chardet's."""
        if self.encoding:
            return self.encoding
        content = self.read(_BLOCK + 1 if self.sample else -1)
        size = _BLOCK if self.sample else limits.FILE_BYTES
        era = chardet.EncodingEra.MODERN_WEB
        found = chardet.detect(content, encoding_era=era, max_bytes=size, compat_names=False)
        charset = found["encoding"]
        if charset is None:
            raise NotTextError("It is not text. Save it as CSV or xlsx, or give its encoding=.")
        if charset.startswith("utf"):
            return charset
        if charset == "ascii" or _is_partly_utf8(content):
            return "utf-8"  # so `lines` names the first line that is anything else
        self.guesses.append(
            f"Not all is UTF-8, and {charset} is a guess. If letters look wrong, give encoding=."
        )
        return charset

    def lines(self) -> Iterator[str]:
        """The lines, with `\\n` for every kind of line ending."""
        number, longest = 0, limits.RECORD_BYTES + 1 if self.sample else -1
        try:
            with self.open() as raw, io.TextIOWrapper(raw, self.charset, None, self._newline) as f:
                while line := f.readline(longest):
                    number += 1
                    if len(line) == longest:
                        limits.check_record(longest)
                    if "\r" in line:
                        line = line.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", " ")
                    yield line.replace("\ufeff", "").rstrip("\0\x1a")  # marks of start and end
        except UnicodeDecodeError as error:
            before = error.object[: error.start].decode(self.charset, "ignore")
            number += 1 + before.count(self._newline or "\r")
            near = error.object[max(error.start - 30, 0) : error.end + 30]
            raise ReadError(
                f"Line {number} is not {self.charset} near {near!r}. Correct that line or, if the "
                "whole file has another encoding, name it with encoding=."
            ) from error
        except (LookupError, UnicodeError) as error:
            raise ReadError(f"{error}. Try encoding='utf-8', 'utf-16-le' or 'cp1252'.") from error

    @cached_property
    def first_lines(self) -> list[str]:
        """The first lines that hold anything, cut short."""
        filled = filter(str.strip, self.lines())
        return [line[:100_000].rstrip("\n") for line in islice(filled, 200)]

    @cached_property
    def _newline(self) -> str | None:
        """A lone CR ends lines only if it ends the first. Otherwise it is a stray inside a text."""
        start = self.read(_BLOCK).decode(self.charset, "ignore")
        return None if re.match(r"[^\n\r]*\r(?!\r?\n)", start) else "\n"


def _is_partly_utf8(content: bytes) -> bool:
    """Whether more lines are valid UTF-8 than any other encoding makes so by chance."""
    lines = list(filterfalse(bytes.isascii, content.splitlines()))
    valid = sum("\ufffd" not in line.decode("utf-8", "replace") for line in lines)
    return valid > 0 and valid >= len(lines) / 10
