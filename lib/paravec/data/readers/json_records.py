"""JSON and JSON Lines to rows."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, count, islice
from typing import Any

from paravec.data.readers.header_row import with_header
from paravec.data.readers.limits import JSON_DEPTH, ReadError
from paravec.data.readers.tables import SPLIT, Number, Row, Table
from paravec.data.readers.text_files import File
from paravec.data.readers.users_choices import Choices
from paravec.data.readers.usual_names import TEXT, ends_with, folded, is_heading, side

_VALUE_START = re.compile(r"[^\s,\x1e]")


def read_json(file: File, choices: Choices, *, is_lines: bool) -> Table:
    """One JSON value, or many in a row. Only those on lines of their own can be streamed."""
    is_streamed = file.sample and (is_lines or re.search(r"[}\]]\s*$", file.first_lines[0]))
    texts = file.lines() if is_streamed else ["".join(file.lines())]
    values = chain.from_iterable(map(_values, texts, count(1)))
    first = list(islice(values, 1000))
    keys = first[0] if is_lines and first and isinstance(first[0], dict) else {}
    is_record = any(ends_with(key, TEXT) or key in (choices.text, choices.expected) for key in keys)
    if len(first) == 1 and not is_record:
        first = _items(first[0], choices)
    return _table(first, values, choices)


def _table(first: list[Any], rest: Iterable[Any], choices: Choices) -> Table:
    items = chain(first, rest)
    if any(first) and all(isinstance(item, list | None) for item in first):
        rows = (item if isinstance(item, list) else [item] for item in items)
        if not all(isinstance(inner, dict) for item in first for inner in item or ()):
            return with_header(enumerate(rows, 1), choices)
        items = chain.from_iterable(rows)  # pages of records
    header: list[str] = []
    return Table(header, _by_position(items, header))


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record = dict(pairs)
    if len(record) < len(pairs) and (keys := [key for key, old in pairs if record[key] != old]):
        raise ReadError(f"One object has two values for the key {keys[0]!r}. Keep one.")
    return record


_DECODER = json.JSONDecoder(
    strict=False, parse_int=Number, parse_float=Number, object_pairs_hook=_without_repeats
)


def _values(text: str, first_line: int) -> list[Any]:
    values, position = [], 0
    try:
        while start := _VALUE_START.search(text, position):
            value, position = _DECODER.raw_decode(text, start.start())
            values.append(value)
        _check_depth(values, JSON_DEPTH)
    except json.JSONDecodeError as error:
        near = text[max(0, error.pos - 20) : error.pos + 20]
        line = first_line + text[: error.pos].rstrip().count("\n")
        raise ReadError(f"It is not valid JSON at line {line:,}: {error.msg} ({near!r}).") from None
    except RecursionError:
        raise ReadError(f"It is nested over {JSON_DEPTH} deep. Save flat records.") from None
    return values


def _check_depth(values: Iterable[Any], levels_left: int) -> None:
    if levels_left < 0:
        raise RecursionError
    for value in values:
        if isinstance(value, (dict, list)):
            _check_depth(value.values() if isinstance(value, dict) else value, levels_left - 1)


def _items(document: Any, choices: Choices) -> list[Any]:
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
        return [record for name in parts for record in _part(name, document[name], choices)]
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
        return _items(inner.popitem()[1], choices)
    if not inner or len(inner) < len(document):
        return [document]
    if has_text or all(key.isdigit() for key in next(iter(inner.values()))):  # {column: {row: x}}
        rows = dict.fromkeys(chain(*inner.values()))
        return [{name: column.get(row) for name, column in inner.items()} for row in rows]
    return list(inner.values())


def _part(name: str, value: Any, choices: Choices) -> list[dict[str, Any]]:
    """The records of a train or test part, which is read as a file of its own would be."""
    table = _table(_items(value, choices), (), choices)
    return [{table.header[i]: row[i] for i in row} | {SPLIT: name} for row in table.records()]


def _is_prose(values: list[Any]) -> bool:
    return sum(isinstance(value, str) and " " in value for value in values) > len(values) / 2


def _by_position(items: Iterable[Any], header: list[str]) -> Iterator[Row]:
    """Each new key joins `header`. `Label` and `label` are one column, unless a record has both."""
    places: dict[str, int] = {}
    alike: dict[str, int] = {}
    for item in items:
        row: Row = {}
        record = item if isinstance(item, dict) else {} if item is None else {"text": item}
        for key, value in _flattened(record):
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
