"""JSON and JSON Lines to rows."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, count, islice
from typing import Any

from paravec.data.readers import limits
from paravec.data.readers.choices import Choices
from paravec.data.readers.headings import TEXT, ends_with, folded, is_heading, side
from paravec.data.readers.limits import ReadError
from paravec.data.readers.tables import SPLIT, Filler, Grid, Number, Row, Table
from paravec.data.readers.text_files import File

_VALUE_START = re.compile(r"[^\s,\x1e]")


class JsonSyntaxError(ReadError):
    """The text is not JSON, which is no fault in prose that starts with a bracket."""


def read_json(file: File, choices: Choices, *, is_lines: bool) -> Grid | Table:
    """One JSON value, or many in a row. Only those on lines of their own can be streamed."""
    values: Iterator[Any]
    if file.sample and (is_lines or re.search(r"[}\]]\s*$", file.first_lines[0])):
        values = chain.from_iterable(map(_values, file.lines(), count(1)))
    else:
        values = iter(_values("".join(file.lines())))
    first = list(islice(values, 1000))
    if len(first) == 1 and not (is_lines and _has_text(first[0], choices)):
        first = _items(first[0])
    items = chain(first, values)
    filled = [item for item in first if item is not None]
    if filled and all(isinstance(item, list) for item in filled):
        rows = (item if isinstance(item, list) else [item] for item in items)
        if not all(isinstance(inner, dict) for inner in chain(*filled)):
            return Grid(enumerate(rows, 1))
        items = chain.from_iterable(rows)  # pages of records
    header: list[str] = []
    return Table(header, _by_position(items, header))


def _has_text(value: Any, choices: Choices) -> bool:
    pairs = value.items() if isinstance(value, dict) else ()
    names = [key for key, cell in pairs if isinstance(cell, str)]
    return any(ends_with(name, TEXT) or name in (choices.text, choices.expected) for name in names)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record = dict(pairs)
    for key, value in pairs if len(record) < len(pairs) else ():
        if record[key] != value:
            raise ReadError(f"One object has two values for the key {key!r}. Keep one.")
    return record


_DECODER = json.JSONDecoder(
    strict=False, parse_int=Number, parse_float=Number, object_pairs_hook=_without_repeats
)


def _values(text: str, first_line: int = 1) -> list[Any]:
    values, position = [], 0
    try:
        while start := _VALUE_START.search(text, position):
            value, position = _DECODER.raw_decode(text, start.start())
            values.append(value)
        _check_depth(values, limits.JSON_DEPTH)
    except json.JSONDecodeError as error:
        near = text[max(0, error.pos - 20) : error.pos + 20]
        line = first_line + text[: error.pos].rstrip().count("\n")
        problem = f"It is not valid JSON at line {line:,}: {error.msg} (near {near!r})."
        raise JsonSyntaxError(problem) from error
    except RecursionError:
        raise ReadError(f"It is nested over {limits.JSON_DEPTH} deep. Save flat records.") from None
    return values


def _check_depth(values: Iterable[Any], levels_left: int) -> None:
    for value in values:
        if isinstance(value, (dict, list)):
            if not levels_left:
                raise RecursionError
            _check_depth(value.values() if isinstance(value, dict) else value, levels_left - 1)


def _items(document: Any) -> list[Any]:
    """The records of a JSON document, in any of the layouts that pandas and web services write."""
    if not isinstance(document, dict) or isinstance(document.get("text"), str):
        return document if isinstance(document, list) else [document]
    header, data = document.get("columns"), document.get("data")
    if isinstance(header, list) and isinstance(data, list) and all(type(r) is list for r in data):
        return [dict(zip(map(str, header), row, strict=False)) for row in data]
    lists = {key: value for key, value in document.items() if isinstance(value, list) and value}
    inner = {key: value for key, value in document.items() if isinstance(value, dict)}
    nested = [key for key, value in lists.items() if isinstance(value[0], dict | list)]
    parts = [key for key in chain(lists, inner) if side(key) is not None]
    if len(parts) > 1 and set(nested or lists or inner) <= set(parts):
        return _joined({name: _items(document[name]) for name in parts})
    if len(nested) > 1:
        raise ReadError(f"It holds several lists of records ({', '.join(nested)}). Keep one.")
    if nested:
        return lists[nested[0]]
    has_text = any(ends_with(key, TEXT) for key in document)
    if lists and not any(map(is_heading, document.keys() - lists.keys() - {"description", "id"})):
        if not has_text and len(lists) > 1 and all(map(_is_prose, lists.values())):
            return [{"text": text, "label": key} for key, texts in lists.items() for text in texts]
        if len(set(map(len, lists.values()))) > 1:
            raise ReadError(f"Its lists ({', '.join(lists):.200}) differ in length.")
        return [dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True)]
    if len(inner) == 1 and not has_text:
        return _items(*inner.values())
    if not inner or len(inner) < len(document):
        return [document]
    if has_text or all(key.isdigit() for key in next(iter(inner.values()))):
        records: dict[str, dict[str, Any]] = {}
        for name, column in inner.items():  # {column: {row: value}}
            for row, value in column.items():
                records.setdefault(row, {})[name] = value
        return list(records.values())
    return list(inner.values())


def _joined(parts: dict[str, list[Any]]) -> list[dict[str, Any]]:
    """The records of train and test parts. A row that they all start with is their header."""
    starts = [items[:1] for items in parts.values()]
    header = starts[0][0] if starts[0] and starts.count(starts[0]) == len(starts) else None
    records = []
    for name, items in parts.items():
        for item in items[isinstance(header, list) :]:
            if isinstance(item, list):
                names = header or (f"column {i}" for i in count(1))
                item = dict(zip(map(str, names), item, strict=False))
            records.append((item if isinstance(item, dict) else {"text": item}) | {SPLIT: name})
    return records


def _is_prose(values: list[Any]) -> bool:
    return sum(isinstance(value, str) and " " in value for value in values) > len(values) / 2


def _by_position(items: Iterable[Any], header: list[str]) -> Iterator[Row]:
    """Each new key joins `header`. `Label` and `label` are one column, unless a record has both."""
    places: dict[str, int] = {}
    alike: dict[str, int] = {}
    for item in items:
        if item is None:
            yield Filler("empty row", [])
            continue
        row: Row = {}
        for key, value in _flattened(item if isinstance(item, dict) else {"text": item}):
            if key not in places:
                places[key] = alike.setdefault(folded(key), len(header))
            if places[key] in row or places[key] == len(header):
                places[key] = len(header)
                header.append(key.strip())
            row[places[key]] = value
        yield row


def _flattened(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        if isinstance(value, dict) and value:
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
