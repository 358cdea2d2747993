"""Texts to integer ids. Only distinct words are kept as Python strings."""

import io
import os
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Set
from functools import cached_property
from itertools import groupby
from operator import length_hint
from typing import IO, TYPE_CHECKING, Any, NamedTuple

import numpy as np

from paravec.data.default_tokenizer import tokenize
from paravec.data.tokenizers import PIECEWISE, Tokenizer

if TYPE_CHECKING:
    from paravec.data.byte_splitting import Pieces

_BATCH_CHARACTERS = 1 << 19
_FEW_CHARACTERS = 1 << 18  # tokenised in less time than the kernels take to load
_REMEMBERED_PIECES = 3 << 20


class Encoded(NamedTuple):
    """Document `i` is `words[t] for t in tokens[offsets[i]:offsets[i + 1]]`."""

    tokens: np.ndarray
    offsets: np.ndarray
    words: list[str]


class _Encoder:
    """Writes the word ids of documents to a file, as int32."""

    def __init__(self, tokenizer: Tokenizer, file: IO[bytes]) -> None:
        self.tokenizer, self.file = tokenizer, file
        self.offsets = array("q", [0])
        self.ids: defaultdict[str, int] = defaultdict()
        self.ids.default_factory = self.ids.__len__  # numbers words in order of first appearance

    def add_tokens(self, tokens: list[str]) -> None:
        self.file.write(array("i", map(self.ids.__getitem__, tokens)))
        self.offsets.append(self.offsets[-1] + len(tokens))

    def add_texts(self, texts: list[str]) -> None:
        if self.tokenizer in PIECEWISE and sum(map(len, texts)) >= _FEW_CHARACTERS:
            ids, ends = self._pieces.encode(texts)
            self.file.write(ids.data)
            self.offsets.extend((self.offsets[-1] + ends).tolist())
        else:
            for text in texts:
                self.add_tokens(_tokens_of(text, self.tokenizer))

    @cached_property
    def _pieces(self) -> "Pieces":
        from paravec.data.byte_splitting import Pieces

        return Pieces(self.tokenizer, self.ids, _REMEMBERED_PIECES)


def encode_all(
    texts: Iterable[Any], tokenizer: Tokenizer | None, file: IO[bytes] | None = None
) -> Encoded:
    """Read strings or token lists once, giving every distinct word an id.

    Given an empty `file`, the tokens are written to it and mapped, not kept in memory.
    """
    memory = io.BytesIO()
    encoder = _Encoder(_rule(tokenizer), file or memory)
    for are_strings, run in groupby(texts, lambda text: isinstance(text, str)):
        if are_strings:
            for batch in _text_batches(run):
                encoder.add_texts(batch)
        else:
            for document in run:
                encoder.add_tokens(_checked(document, f"Text {len(encoder.offsets) - 1}"))
    if file and encoder.offsets[-1]:  # an empty file cannot be mapped
        file.flush()
        tokens = np.asarray(np.memmap(file, np.int32, "r+"))
    else:
        tokens = np.frombuffer(memory.getbuffer(), np.int32)
    encoder.ids.default_factory = None  # a cycle, which would keep the table alive
    return Encoded(tokens, np.array(encoder.offsets, np.int64), list(map(str, encoder.ids)))


def are_few(texts: Any) -> bool:
    """Whether `look_up` is quicker for these texts than `encode_all`."""
    return isinstance(texts, list) and sum(map(length_hint, texts)) < _FEW_CHARACTERS


def look_up(
    texts: Iterable[Any], tokenizer: Tokenizer | None, ids: Mapping[str, int]
) -> tuple[np.ndarray, np.ndarray]:
    """The tokens and offsets of strings or token lists, without the words that `ids` lacks."""
    tokenizer = _rule(tokenizer)
    tokens: list[int] = []
    offsets = [0]
    for number, text in enumerate(texts):
        is_string = isinstance(text, str)
        words = _tokens_of(text, tokenizer) if is_string else _checked(text, f"Text {number}")
        tokens += [found for found in map(ids.get, words) if found is not None]
        offsets.append(len(tokens))
    return np.array(tokens, np.int32), np.array(offsets, np.int64)


def _rule(tokenizer: Tokenizer | None) -> Tokenizer:
    if not (tokenizer is None or callable(tokenizer)):
        raise TypeError(f"tokenizer must be a function from a text to tokens, not {tokenizer!r}.")
    return tokenize if tokenizer is None else tokenizer


def _tokens_of(text: str, tokenizer: Tokenizer) -> list[str]:
    return _checked(tokenizer(text), "The tokenizer's result")


def _checked(tokens: Any, origin: str) -> list[str]:
    if type(tokens) is not list:
        if isinstance(tokens, str | bytes | Mapping | Set) or not isinstance(tokens, Iterable):
            raise TypeError(
                f"{origin} is {tokens!r:.60} ({type(tokens).__name__}). A text must be a string, "
                'and tokens a list of strings. Decode bytes, and replace missing texts with "" '
                '(in pandas, .fillna("")).'
            )
        tokens = list(tokens)
    try:
        "".join(tokens)  # many times as fast as asking each token for its type
    except TypeError:
        token = next(token for token in tokens if not isinstance(token, str))
        raise TypeError(
            f"{origin} must be a list of strings: the token {token!r:.60} is not a string."
        ) from None
    return tokens


def _text_batches(texts: Iterable[str]) -> Iterator[list[str]]:
    batch, characters = [], 0
    for text in texts:
        batch.append(text)
        characters += len(text) + 1
        if characters >= _BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def as_documents(texts: Any) -> Iterable[Any]:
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
