"""What the user has said about a file, in Python or as the words of a command line."""

from typing import Any

from paravec.data.readers.limits import ReadError

_HEADERS = {"": None, "true": True, "yes": True, "false": False, "no": False, "none": False}
_MARKS = {"": None, "tab": "\t", "\\t": "\t", "false": "", "no": "", "none": ""}


class Choices:
    """None, or an empty name, leaves a matter to the evidence. An empty mark means no mark."""

    def __init__(self, text: Any, label: Any, header: Any, separator: Any, quote: Any) -> None:
        self.text = "" if text is None else str(text)
        self.label = "" if label is None or label is False else str(label)
        self.wants_labels = label is not False
        self.named = [name for name in (self.text, self.label) if name and not name.isdecimal()]
        self.expected = ""  # a heading that the file may or may not have
        self.header = _header(header)
        self.separator = _mark("separator", separator)
        self.quote = _mark("quote", quote)


def _header(given: Any) -> bool | int | None:
    word = "" if given is None else str(given).lower()
    if word not in _HEADERS and not word.isdecimal():
        raise ReadError(f"Give header=True, header=False or its line from 1, not {given!r}.")
    return int(word) if word.isdecimal() else _HEADERS[word]


def _mark(name: str, given: Any) -> str | None:
    word = "" if given is None else str(given).lower()
    if word not in _MARKS and (len(word) > 1 or word.isalnum() or word in "\r\n"):
        raise ReadError(f'Give {name}= a single mark, or "none", not {given!r}.')
    return _MARKS.get(word, word)
