"""The tokenisers of Zhao et al.'s two experiments, and the names that files know tokenisers by.

Once line-break tags are gone, no rule in `PIECEWISE` looks across white space. The encoder relies
on that to tokenise each distinct piece between spaces only once.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, cast

import regex

from paravec.data.default_tokenizer import (
    KATAKANA,
    UNSPACED,
    token_pattern,
    tokens_of,
    without_break_tags,
)
from paravec.data.default_tokenizer import tokenize as tokenize_words

Tokenizer = Callable[[str], Iterable[str]]

_REVIEW_PUNCTUATION = re.compile(r'([.",()!?;:])')
_NUMBER = re.compile(r"\d+(?:[.,/:]\d+)*")
_UNSPACED_TOKEN = regex.compile(rf"{KATAKANA}+|{UNSPACED}\p{{M}}*", regex.VERSION1)
_WIDE_PUNCTUATION = regex.compile(r"[\p{P}&&[\u3000-\u30ff\uff00-\uff65]]", regex.VERSION1)
# In UTF-8, every character of those scripts starts with a byte that is none of these.
_OTHER_BYTES = bytes(range(0xE0)) + b"\xe2"


def tokenize(text: str) -> list[str]:
    """The earlier default, which cuts a word at a mark such as the dot of `pel·lícula`.

    Stored models know it by this name, so it cannot change: import `tokenize` from `paravec.data`,
    which gives today's default.
    """
    return tokens_of(text, token_pattern(""))


def tokenize_reviews(text: str) -> list[str]:
    """The rule in Zhao et al.'s code: lower case, and `. " , ( ) ! ? ; :` as tokens.

    It makes a Chinese sentence one token. Stored models know it by this name, so it cannot change:
    import `tokenize_reviews` from `paravec.data`, which gives the function below.
    """
    return " ".join(_REVIEW_PUNCTUATION.split(without_break_tags(text).lower())).split()


def tokenize_reviews_in_any_script(text: str) -> list[str]:
    """Lower case, `. " , ( ) ! ? ; :` as tokens, and scripts without spaces cut as by default."""
    return tokenize_reviews(spaced_out(text))


def spaced_out(text: str) -> str:
    """Put spaces round the tokens and punctuation of scripts that are written without them."""
    if text.isascii() or not text.encode(errors="ignore").translate(None, _OTHER_BYTES):
        return text  # a search would take longer than encoding the text does
    spaced, found = _UNSPACED_TOKEN.subn(r" \g<0> ", unicodedata.normalize("NFC", text))
    return _WIDE_PUNCTUATION.sub(r" \g<0> ", spaced) if found else text


def tokenize_wikipedia(text: str) -> list[str]:
    """The rule of `tokenize`, with every number replaced by `0` (Zhao et al., section 4.1)."""
    return [token if token.isalpha() else _NUMBER.sub("0", token) for token in tokenize(text)]


BUILT_IN: dict[str, Tokenizer] = {
    "default": tokenize_words,
    "reviews": tokenize_reviews,
    "wikipedia": tokenize_wikipedia,
}
PIECEWISE = (*BUILT_IN.values(), tokenize)
_NAMED = BUILT_IN | {
    "default": tokenize,
    "default/words": tokenize_words,
    "reviews/any-script": tokenize_reviews_in_any_script,
}
_UNSET = "default/unset"  # `tokenize_words`, because none was given


class KeepsItsTokenizer:
    """In a pickle from before `tokenize_words`, no tokeniser means `tokenize`."""

    def __getstate__(self) -> dict[str, Any]:
        return cast(dict[str, Any], super().__getstate__()) | {"_default_rule": "words"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        is_earlier = state.pop("_default_rule", None) is None
        given = (state.get(name) for name in ("tokenizer", "tokenizer_", "_dataset_tokenizer"))
        if is_earlier and not any(given):
            state["tokenizer_" if "tokenizer_" in state else "tokenizer"] = tokenize
        getattr(super(), "__setstate__", vars(self).update)(state)


@dataclass(frozen=True)
class UnsavedTokenizer:
    """Takes the place of a user's tokeniser after loading, since files hold no code."""

    name: str

    def __call__(self, text: str) -> list[str]:
        raise ValueError(
            f"This was saved with your own tokenizer ({self.name}), and files hold no code. "
            "Pass lists of tokens, or set `tokenizer` to that function again."
        )


def tokenizer_name(tokenizer: Tokenizer | None) -> str | None:
    """What a file records about a tokeniser."""
    if tokenizer is None:
        return None
    if isinstance(tokenizer, UnsavedTokenizer):
        return tokenizer.name
    for name, built_in in _NAMED.items():
        if tokenizer is built_in:
            return name
    return f"custom:{getattr(tokenizer, '__qualname__', type(tokenizer).__qualname__)}"


def named_tokenizer(name: str | None) -> Tokenizer | None:
    """The inverse of `tokenizer_name`."""
    return None if name is None else _NAMED.get(name, UnsavedTokenizer(name))


def fitted_name(tokenizer: Tokenizer | None) -> str:
    """What a file records about the tokeniser that made its words."""
    return tokenizer_name(tokenizer) or _UNSET


def fitted_tokenizer(name: str | None) -> Tokenizer | None:
    """The inverse of `fitted_name`. A file that names none is from before `tokenize_words`."""
    return None if name == _UNSET else named_tokenizer(name or "default")


def same_rule(first: Tokenizer | None, second: Tokenizer | None) -> bool:
    """Whether a Corpus made with one tokeniser suits a model that has the other."""
    return len({(tokenizer_name(t) or "default").split("/")[0] for t in (first, second)}) == 1
