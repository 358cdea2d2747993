"""word2vec's files: a header `count size`, then each word with text numbers or raw float32.

GloVe's are the text format without the header. gensim's reader would fill a whole vector from a
row cut to one number, ignore rows past the declared count, and add a word None for each repeated
one. Its writer compresses by the file's name, which a scratch file does not have.
"""

import codecs
import re
import warnings
from collections.abc import Iterator, Sequence
from itertools import islice, takewhile
from pathlib import Path
from typing import IO

import numpy as np

from paravec.data.argument_checks import fits_in_memory, whole
from paravec.data.readers.archives import DAMAGE, OPENERS, opened
from paravec.data.readers.limits import ReadError
from paravec.storage.errors import existing
from paravec.storage.files import PathLike, atomic_path
from paravec.storage.run_inputs import note_file

LONGEST_WORD = 2**16  # bytes
LONGEST_LINE = 2**22
_NUMBER = re.compile(rb"[+-]?(nan|inf|[.,]?\d[\d.,]*(e[+-]?\d+)?)", re.IGNORECASE)
_Records = Iterator[tuple[bytes, bytes]]  # each word, and its vector as float32


def write_word2vec(path: PathLike, words: Sequence[str], vectors: np.ndarray, binary: bool) -> None:
    for word in words:
        if word.encode().split() != [word.encode()]:
            raise ValueError(
                f"word2vec's format cannot hold the token {word!r}, which is empty or has white "
                "space. Join its parts in your tokenizer, or use model.save."
            )
    template = " ".join(["%.9g"] * vectors.shape[1])  # nine digits restore a float32 exactly
    opener = OPENERS.get(Path(path).suffix[1:].lower(), open)
    with atomic_path(path) as scratch, opener(scratch, "wb") as file:
        file.write(b"%d %d\n" % vectors.shape)
        for word, row in zip(words, vectors.astype("<f4", copy=False), strict=True):
            numbers = row.tobytes() if binary else (template % tuple(row.tolist())).encode()
            file.write(word.encode() + b" " + numbers + b"\n")


def read_word2vec(
    path: PathLike, binary: bool | None, limit: int | None = None, encoding: str = "utf-8"
) -> tuple[list[str], np.ndarray]:
    limit = whole("limit", limit) if limit else None
    found = existing(path)
    note_file(path)
    words: dict[str, None] = {}
    numbers, repeated = bytearray(), []
    with opened(found) as file:
        try:
            for spelling, vector in islice(_records(file, binary, limit), limit):
                if (word := spelling.decode(encoding, "replace")) in words:
                    repeated.append(word)
                else:
                    words[word] = None
                    numbers += vector
            if not words:
                raise ValueError("it holds no words")
            vectors = np.frombuffer(numbers, "<f4").reshape(len(words), -1)
            if not np.isfinite(vectors).all():
                raise ValueError("it holds NaN or infinity")
        except (ValueError, *DAMAGE) as error:
            raise ReadError(f"{path} is not a whole file of word vectors: {error}.") from error
    odd = {
        "repeated, and the first vector is kept": repeated,
        f"cut or not {encoding} (see encoding=)": [word for word in words if "\ufffd" in word],
    }
    if said := [f"{len(w):,} {why}, such as {w[0]!r:.60}" for why, w in odd.items() if w]:
        warnings.warn(f"{path} has odd words: {'; '.join(said)}.", stacklevel=3)
    return list(words), vectors


def _records(file: IO[bytes], binary: bool | None, limit: int | None) -> _Records:
    start = 3 if file.read(3) == b"\xef\xbb\xbf" else 0
    file.seek(start)
    line = file.readline(LONGEST_LINE)
    first = line.split()
    if len(first) == 2 and all(field.isdigit() for field in first) and int(first[1]):
        count, size = map(int, first)
    elif not binary and (size := _headless_size([line, file.readline(LONGEST_LINE)])):
        file.seek(start)
        yield from _text_records(file, size, first_line=1)
        return
    else:
        raise ValueError(
            "its first line must be the numbers of words and dimensions, or a word and its vector, "
            "with spaces between and a line feed after. Unpack a zip; take fastText's .vec file"
        )
    fits_in_memory(min(count, limit or count), size, "Read the first words only, with limit=.")
    if binary is None:
        start = file.tell()
        binary = _is_binary(file.read(LONGEST_WORD + 32 * size), size)
        file.seek(start)
    records = _binary_records(file, size) if binary else _text_records(file, size, first_line=2)
    for row in range(count):
        if not (record := next(records, None)):
            raise ValueError(f"it ends after {row:,} of {count:,} words. Copy it again")
        yield record
    if next(records, None):
        raise ValueError(f"it holds more than the {count:,} words that its first line declares")


def _is_binary(start: bytes, size: int) -> bool:
    """Raw floats give themselves away by bytes that no text has after its word."""
    lines = [line for line in start.split(b"\n") if line.strip()]
    are_vectors = [_closing_numbers(line) >= size for line in lines[:5]]
    if sum(are_vectors) > len(are_vectors) / 2:  # whatever the encoding of their words
        return False
    numbers = start.partition(b" ")[2][: max(4 * size, 256)]
    text = codecs.getincrementaldecoder("utf-8")("replace").decode(numbers)
    return bool(re.search(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ufffd]", text))


def _closing_numbers(line: bytes) -> int:
    return len(list(takewhile(_NUMBER.fullmatch, reversed(line.split()))))


def _headless_size(lines: list[bytes]) -> int:
    """A word may be a number, or hold spaces, or be one. So the first two lines decide."""
    sizes = [min(_closing_numbers(line), len(line.split()) - 1) for line in lines if line.strip()]
    return max(sizes) if sizes and sizes[0] else 0


def _text_records(file: IO[bytes], size: int, first_line: int) -> _Records:
    for number, line in enumerate(iter(lambda: file.readline(LONGEST_LINE), b""), first_line):
        if not line.strip():
            continue
        word, *numbers = line.rsplit(maxsplit=size)
        if len(numbers) == size - 1 and line[:2].isspace():  # the word is white space
            word, numbers = line[:1], [word, *numbers]
        if len(numbers) != size or any(map(_NUMBER.fullmatch, word.split()[1:])):
            raise ValueError(f"line {number} has {len(line.split()) - 1} numbers instead of {size}")
        try:
            vector = np.array(numbers, "<f4")
        except ValueError as error:
            raise ValueError(f"line {number} is not a word and {size} numbers ({error})") from error
        if not line[-1:].isspace():  # a file typed by hand may end so too
            warnings.warn(
                f"Line {number} has no line break, so the file may be cut short inside its "
                f"last number, {float(numbers[-1])}. Check it, or copy it again.",
                stacklevel=5,
            )
        yield word.strip() or word, vector.tobytes()


def _binary_records(file: IO[bytes], size: int) -> _Records:
    while True:
        word = bytearray()
        while (byte := file.read(1)) not in (b" ", b"") and len(word) < LONGEST_WORD:
            word += byte
        if not byte and not word.strip():
            return
        numbers = file.read(4 * size)
        if byte != b" " or len(numbers) < 4 * size:
            raise ValueError("a record is cut short. Copy it again")
        yield bytes(word).lstrip(b"\n"), numbers
