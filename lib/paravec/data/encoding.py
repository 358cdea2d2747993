"""Texts to integer ids. Only distinct words are kept as Python strings."""

import os
from array import array
from collections.abc import Iterable, Iterator, Mapping, Set
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from paravec.data.tokenizers import BUILT_IN, Tokenizer, simplified, tokenize

_BATCH_CHARACTERS = 1 << 25
_REMEMBERED_PIECES = 1 << 21
_LONGEST_REMEMBERED_PIECE = 40


class Encoded(NamedTuple):
    """Document `i` is `words[t] for t in tokens[offsets[i]:offsets[i + 1]]`."""

    tokens: np.ndarray
    offsets: np.ndarray
    words: list[str]


class _WordIds(dict[str, int]):
    """Numbers words in order of first appearance."""

    def __missing__(self, word: str) -> int:
        if not isinstance(word, str):
            raise TypeError(f"the token {word!r} is not a string")
        self[str(word)] = number = len(self)
        return number

    def packed(self, tokens: Iterable[str]) -> bytes:
        return array("i", map(self.__getitem__, tokens)).tobytes()


class _PieceIds(dict[bytes, bytes]):
    """The packed ids of each run of characters between spaces: most runs have been seen before."""

    def __init__(self, tokenizer: Tokenizer, ids: _WordIds) -> None:
        self.tokenizer, self.ids = tokenizer, ids

    def __missing__(self, piece: bytes) -> bytes:
        packed = self.ids.packed(self.tokenizer(piece.decode("utf-8", "surrogatepass")))
        if len(piece) <= _LONGEST_REMEMBERED_PIECE:
            self[piece] = packed
        return packed

    def encode(self, texts: list[str]) -> tuple[memoryview, np.ndarray]:
        """The ids of a batch, and where each text ends. Python sees only the distinct pieces."""
        import pyarrow as pa
        import pyarrow.compute as pc

        if len(self) >= _REMEMBERED_PIECES:
            self.clear()
        utf8 = [simplified(text, self.tokenizer) for text in texts]
        split = pc.ascii_split_whitespace(_arrow_array(utf8).view(pa.large_string()))
        pieces = split.values.view(pa.large_binary()).dictionary_encode()
        distinct = _arrow_array(list(map(self.__getitem__, pieces.dictionary.to_pylist())))
        _, bounds, ids = distinct.take(pieces.indices).buffers()
        last_pieces = np.frombuffer(split.buffers()[1], np.int32, len(texts) + 1)[1:]
        ends = np.frombuffer(bounds, np.int64, len(pieces) + 1)[last_pieces]
        return memoryview(ids)[: ends[-1]], ends // 4


def _arrow_array(parts: list[bytes]) -> Any:
    """Like `pyarrow.array`, which would spend half a second importing pandas."""
    import pyarrow as pa

    bounds = np.cumsum([0, *map(len, parts)], dtype=np.int64)
    buffers = [None, pa.py_buffer(bounds), pa.py_buffer(b"".join(parts))]
    return pa.Array.from_buffers(pa.large_binary(), len(parts), buffers)


def encode_all(texts: Any, tokenizer: Tokenizer | None) -> Encoded:
    """Read strings or token lists once, giving every distinct word an id."""
    tokenizer = tokenize if tokenizer is None else tokenizer
    if not callable(tokenizer):
        raise TypeError(f"tokenizer must be a function from a text to tokens, not {tokenizer!r}.")
    ids = _WordIds()
    pieces = _PieceIds(tokenizer, ids) if tokenizer in BUILT_IN.values() else None
    packed, ends = bytearray(), array("q", [0])
    for are_strings, run in groupby(_documents(texts), lambda text: isinstance(text, str)):
        if are_strings and pieces is not None:
            for batch in _text_batches(run):
                batch_ids, batch_ends = pieces.encode(batch)
                ends.extend((batch_ends + ends[-1]).tolist())
                packed += batch_ids
        else:
            for text in run:
                origin = "The tokenizer's result" if are_strings else f"Text {len(ends) - 1}"
                packed += _packed_tokens(tokenizer(text) if are_strings else text, ids, origin)
                ends.append(len(packed) // 4)
    return Encoded(np.frombuffer(packed, np.int32), np.array(ends, np.int64), list(ids))


def _text_batches(texts: Iterable[str]) -> Iterator[list[str]]:
    batch, characters = [], 0
    for text in texts:
        batch.append(text)
        characters += len(text)
        if characters >= _BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def _documents(texts: Any) -> Iterable[Any]:
    """Refuse the containers that would iterate as something other than documents."""
    if isinstance(texts, str | bytes | os.PathLike):
        raise TypeError(
            f"Expected a collection of texts, not a single {type(texts).__name__}. Pass [text] "
            "for one text, or paravec.data.read_texts(path).texts for a file."
        )
    shape: Any = getattr(texts, "shape", ())
    if len(shape) == 2 and shape[1] == 1:
        return np.asarray(texts)[:, 0]
    if len(shape) == 2 and hasattr(texts, "columns"):
        raise TypeError(f"Expected one column of texts. Choose one of {list(texts.columns)}.")
    if isinstance(texts, Mapping | Set) or not isinstance(texts, Iterable):
        raise TypeError(f"Expected a list of texts or of token lists, not {type(texts).__name__}.")
    return texts


def _packed_tokens(tokens: Any, ids: _WordIds, origin: str) -> bytes:
    if isinstance(tokens, str | bytes | Mapping | Set) or not isinstance(tokens, Iterable):
        raise TypeError(
            f"{origin} is {tokens!r:.60} ({type(tokens).__name__}). A text must be a string, and "
            'tokens a list of strings. Decode bytes, and replace missing texts with "" '
            '(in pandas, .fillna("")).'
        )
    try:
        return ids.packed(tokens)
    except TypeError as error:
        raise TypeError(f"{origin} must be a list of strings: {error}.") from error
