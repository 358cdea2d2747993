"""What the user has said about a file, in Python or as the words of a command line."""

from dataclasses import dataclass
from typing import Any, Self

from paravec.data.readers.limits import ReadError

_NO = ("false", "no", "none")


@dataclass(frozen=True)
class Choices:
    """None, or an empty name, leaves a matter to the evidence."""

    text: str = ""
    label: str = ""
    wants_labels: bool = False
    header: bool | int | None = None  # whether there is one, or its line
    separator: str | None = None  # "" for none
    quote: str | None = None  # likewise
    expected: str = ""  # a heading that the file may or may not have

    @classmethod
    def given(
        cls, text: Any, label: Any, header: Any, separator: Any, quote: Any, expected: str = ""
    ) -> Self:
        names = ["" if name is None or name is False else str(name) for name in (text, label)]
        marks = _mark("separator", separator), _mark("quote", quote)
        return cls(names[0], names[1], label is not False, _header(header), *marks, expected)

    @property
    def named(self) -> list[str]:
        """The headings that the file must have."""
        return [name for name in (self.text, self.label) if name and not name.isdecimal()]


def _header(given: Any) -> bool | int | None:
    word = str(given).lower()
    if given in (None, ""):
        return None
    if word in ("true", "yes", *_NO):
        return word not in _NO
    if word.isdecimal() and int(word):
        return int(word)
    raise ReadError(f"Give header=True, header=False or its line, counted from 1, not {given!r}.")


def _mark(name: str, given: Any) -> str | None:
    word = str(given).lower()
    if given in (None, ""):
        return None
    if word in _NO:
        return ""
    if word in ("tab", "\\t"):
        return "\t"
    if len(word) == 1 and not word.isalnum() and word not in "\r\n":
        return word
    raise ReadError(f'Give {name}= a single mark, or "none", not {given!r}.')
