"""Analogy questions and rated word pairs, from a name, a file, a DataFrame or Python values."""

import csv
import os
import re
import warnings
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from paravec.data import load_analogies, load_word_pairs
from paravec.data.datasets.catalogue import WORD_PAIRS
from paravec.data.readers.archives import blaming, is_collection, opened
from paravec.data.readers.limits import ReadError
from paravec.data.readers.text_files import File
from paravec.storage.errors import existing
from paravec.storage.files import PathLike
from paravec.storage.run_inputs import note_file

Questions = Mapping[str, Sequence[Sequence[str]]]  # each section's (a, b, c, d)
Pairs = list[tuple[str, str, float]]

_COMMENT = re.compile(r"#(\W|$)")  # not a hashtag
_RATING_NAME = re.compile("sim|rel|score|rating|mean|human|gold", re.IGNORECASE)
_SKIPPED = re.compile(r"|id|unnamed: 0|pos", re.IGNORECASE)  # row numbers, SimLex's parts of speech


def read_questions(source: Any = None, *, encoding: str | None = None) -> Questions:
    """Google's questions, or those of a file in their format, a DataFrame or a mapping."""
    if source is None:
        return load_analogies()
    if isinstance(source, str | os.PathLike):
        source = _questions_in_file(source, encoding)
    elif isinstance(source, pd.DataFrame):
        names = source["section"].astype(str) if "section" in source else ["all"] * len(source)
        words = source.drop(columns="section", errors="ignore").to_numpy().tolist()
        source = {}
        for name, question in zip(names, words, strict=True):
            source.setdefault(str(name), []).append(tuple(question))
    example = '{"family": [("man", "woman", "king", "queen")]}'
    if not isinstance(source, Mapping):
        raise TypeError(f"questions must map section names to questions, as in {example}.")
    if not any(len(asked) for asked in source.values()):
        raise ValueError(f"There are no questions. Pass some, as in {example}.")
    for name, asked in source.items():
        for words in asked:
            if isinstance(words, str) or [isinstance(word, str) for word in words] != [True] * 4:
                raise ValueError(
                    f"A question is four words, as in {example}, but {name!r} has {words!r}."
                )
    return source


def read_pairs(source: Any, *, encoding: str | None = None) -> Pairs:
    """The rated pairs of a named set, a file, a DataFrame or a list of (word, word, rating)."""
    is_name = isinstance(source, str) and source.isalnum() and not Path(source).exists()
    if is_name or isinstance(source, str) and source in WORD_PAIRS:
        return load_word_pairs(source)
    if isinstance(source, str | os.PathLike):
        source = _pairs_in_file(source, encoding)
    elif isinstance(source, pd.DataFrame):
        header = [] if source.columns.dtype.kind == "i" else list(map(str, source))
        cells = source.astype("string").fillna("").to_numpy().tolist()
        source = _pairs_in_rows(header, zip(source.index, cells, strict=True), "Row")
    rated = list(source)
    if not rated or any(isinstance(pair, str) or len(pair) != 3 for pair in rated):
        raise ValueError('Give rated pairs, each two words and a rating: [("cup", "mug", 8.5)].')
    if not np.isfinite(np.array([pair[2] for pair in rated], np.float64)).all():
        raise ValueError("Some ratings are NaN or infinite: remove those pairs first.")
    return rated


def _lines(path: PathLike, encoding: str | None) -> dict[int, str]:
    """The lines that hold something, by their numbers."""
    found = existing(path)
    note_file(path)
    file = File(found.name, lambda: opened(found), encoding)
    with blaming(f"Cannot read {found.name}. "):
        if found.is_dir() or file.read(4) == b"PK\3\4" or is_collection(found):
            raise ReadError("It is a folder, an archive or a workbook. Give one plain text file.")
        every = enumerate("".join(file.lines()).splitlines(), 1)
        lines = {n: line for n, line in every if line.strip(" \t,;") and not _COMMENT.match(line)}
        if not lines:
            raise ReadError("It is empty.")
    for doubt in file.guesses:
        warnings.warn(f"{found.name}: {doubt}", stacklevel=4)
    return lines


def _questions_in_file(path: PathLike, encoding: str | None) -> Questions:
    sections: dict[str, list[tuple[str, ...]]] = {}
    name = Path(path).stem
    for number, line in _lines(path, encoding).items():
        if line.lstrip().startswith(":"):
            name = line.lstrip()[1:].strip()
        elif len(words := line.split()) == 4:
            sections.setdefault(name, []).append(tuple(words))
        else:
            raise ReadError(
                f'{path}, line {number}: expected ": section name", or four words with spaces '
                f"between, not {line!r:.80}. For a table, pass a DataFrame."
            )
    return sections


def _pairs_in_file(path: PathLike, encoding: str | None) -> Pairs:
    lines = _lines(path, encoding)
    marks = [m for m in "\t;," if 2 * sum(x.count(m) > 1 for x in lines.values()) > len(lines)]
    rows = [(number, _cells(line, marks)) for number, line in lines.items()]
    first = rows[0][1]
    names = first[:3] if _RATING_NAME.search("".join(first[2:3])) else first  # raters are numbered
    is_header = len(first) > 2 and all(_number(cell) is None for cell in names)
    is_header = is_header and first[2].strip().lower() not in ("", "n/a", "na", "nan", "?", "-")
    return _pairs_in_rows(first if is_header else [], rows[is_header:], f"{path}, line")


def _cells(line: str, marks: list[str]) -> list[str]:
    if not marks:
        return line.split()
    return next(csv.reader([line], delimiter=marks[0], skipinitialspace=True))


def _pairs_in_rows(header: list[str], rows: Iterable[tuple[Any, list[str]]], place: str) -> Pairs:
    """The first three columns. Rows may have more, and differ in length as RW's do."""
    columns = [i for i, name in enumerate(header) if not _SKIPPED.fullmatch(name)]
    rates = [bool(_RATING_NAME.search(header[i])) for i in columns]
    if rates == [True, False, False]:
        columns = [*columns[1:], columns[0]]
    elif len(rates) > 3 and not (rates[2] and _is_only_rating([header[i] for i in columns[2:]])):
        names = " or ".join(repr(header[i]) for i in columns[2:])
        raise ReadError(f"The rating could be {names}. Keep three columns: two words, then it.")
    pairs = []
    for number, row in rows:
        a, b, cell, *_ = [row[i].strip() for i in columns or range(3) if i < len(row)] + [""] * 3
        if not (a and b) or (rating := _number(cell)) is None or header and any(row[len(header) :]):
            raise ReadError(
                f"{place} {number}: expected two words and a rating, in that order, not "
                f"{row!r:.99}. Correct or remove it."
            )
        pairs.append((a, b, rating))
    if all(re.fullmatch(".+-[nvj]", word) for pair in pairs for word in pair[:2]):
        return [(a[:-2], b[:-2], rating) for a, b, rating in pairs]  # MEN's lemmas: sun-n
    return pairs


def _is_only_rating(names: list[str]) -> bool:
    """Whether no later heading could be the rating too. SimLex has its spread, and the like."""
    return names[0] == "SimLex999" or not any(map(_RATING_NAME.search, names[1:]))


def _number(cell: str) -> float | None:
    try:
        return value if np.isfinite(value := float(cell.replace(",", "."))) else None
    except ValueError:
        return None
