"""The default rule for cutting a text into tokens."""

import re
import string
import unicodedata
from functools import cache

import regex

_BREAK_TAG = re.compile(r"<[bB][rR] ?/?>")
# Soft hyphens, direction marks and word joiners are invisible, so they must not split a word.
_INVISIBLE = re.compile("[\u00ad\u200e\u200f\u2060\ufeff]")

# Line_Break=SA is Thai, Lao, Khmer, Burmese and their relatives.
UNSPACED = r"[[\p{Han}\p{Hiragana}\p{Line_Break=SA}]&&[\p{L}\p{Nl}]]"
KATAKANA = r"[\p{Katakana}\u30fc\uff70\uff9e\uff9f]"
_LETTER = rf"[a-z[[\p{{L}}\p{{N}}]--{UNSPACED}--{KATAKANA}]]"
# By Unicode's word rules, these marks of particular scripts lie inside a word or a number.
_INNER_MARKS = rf"""
    | (?<=[\p{{L}}\p{{M}}]) [\u00b7\u055f\u05f4\u2027] (?=(?!\d){_LETTER})     # pel·lícula
    | (?<=[\p{{Hebrew}}\p{{M}}]) " (?=\p{{WB=Hebrew_Letter}})
    | [\p{{WB=ALetter}}&&\p{{P}}]                                           # Armenian, Hebrew
    | (?<=\d) [\u066b\u066c] (?=\d)                                       # Arabic numbers
"""


@cache  # and compiled on first use, which takes a while
def token_pattern(inner_marks: str) -> regex.Pattern[str]:
    return regex.compile(
        rf"""
        {_LETTER} (?: [a-z]++ | {_LETTER} | \p{{M}}
                    | ['_\u200c\u200d] (?={_LETTER})    # don't, and Persian and Indic joiners
                    | (?<=\d) [.,/:] (?=\d)             # 10/10, 3.5, 1,000
                    {inner_marks} )*+
        | {KATAKANA}+
        | {UNSPACED} \p{{M}}*
        | (?=[\p{{Extended_Pictographic}}\p{{Regional_Indicator}}]) \X
        """,
        regex.VERBOSE | regex.VERSION1,
    )


def tokenize(text: str) -> list[str]:
    """Lower-case words, numbers and emoji in any script; punctuation is dropped.

    Scripts written without spaces give one token a character, so use `ngrams=2` with them.
    """
    return tokens_of(text, token_pattern(_INNER_MARKS))


def tokens_of(text: str, pattern: regex.Pattern[str]) -> list[str]:
    text = without_break_tags(text)
    if text.isascii():
        text = text.lower()
        word = text.strip(string.punctuation)
        return [word] if word.isalnum() else pattern.findall(text)
    return pattern.findall(folded(text))


def without_break_tags(text: str) -> str:
    """Turn `<br />`, which scraped reviews are full of, into a space."""
    return _BREAK_TAG.sub(" ", text) if "<" in text else text


def folded(text: str) -> str:
    """Text as the default rule spells it: lower case, with accents joined to their letters."""
    text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
    # Python lowers the Turkish İ to an i with a second dot.
    text = text.lower().replace("i\u0307", "i").replace("\u2019", "'")
    return unicodedata.normalize("NFC", text)
