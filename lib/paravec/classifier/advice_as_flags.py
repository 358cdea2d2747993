"""The readers' advice names Python's arguments, where a command has flags."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from paravec.data.readers.limits import ReadError

_ARGUMENT = r"\b(text|label|encoding|header|separator|quote|missing)="
_AS_FLAGS = {
    r" For no labels, pass label=False\.|, or pass label=False": "",
    r"For a folder or archive, use read_texts": "Give one table, unpacked from any archive",
    _ARGUMENT + r"""(?=[\w'"])""": r"--\1 ",
    _ARGUMENT: r"--\1",
}


def flagged(message: str) -> str:
    for advice, instead in _AS_FLAGS.items():
        message = re.sub(advice, instead, message)
    return message


@contextmanager
def in_flags() -> Iterator[None]:
    try:
        yield
    except ReadError as error:
        raise ReadError(flagged(str(error))) from error
