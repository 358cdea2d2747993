"""A parameter takes the type of its default, whether it is set by a command, a file or a cell.

YAML reads `1e-3` as text and `no` as False, so a setting stays an unresolved YAML node until the
type that it must have is known.
"""

import difflib
import math
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import yaml
from pydantic import FiniteFloat, TypeAdapter, ValidationError

KINDS = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    str: "text, or a mapping such as {path: a.csv}",
    list: "a list, such as [a, b]",
    dict: "a mapping, such as {a: b}",
}
WORDS = {"true": True, "false": False} | dict.fromkeys(["", "~", "null", "none"])
COLUMNS = ("text", "label")  # each is a column's name or number, or false
SAMPLING = ("limit", "seed")  # the numbers in a dataset's mapping


class _AsItIs(yaml.Node):
    """A value that only Python can write, such as a function, an array or a path."""


def unknown(kind: str, name: str, known: Iterable[str], where: str = "") -> ValueError:
    """The error for a misspelt name."""
    choices = list(known)
    close = difflib.get_close_matches(name, choices, n=1)
    hint = f" Did you mean {close[0]!r}?" if close else ""
    return ValueError(
        f"There is no {kind} {name!r}{where}.{hint} The choices: {', '.join(choices) or 'none'}."
    )


@contextmanager
def naming(key: str, where: str) -> Iterator[None]:
    """Say which parameter a refusal in this block is about."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"In {where}, {key} {error}.") from None


def from_python(value: Any, default: Any, key: str) -> Any:
    """The value that a cell has assigned. Text is read as `--set` reads it."""
    if isinstance(value, str) and key not in COLUMNS and not is_path(value):
        return from_text(value, default, key)
    if isinstance(value, Iterable) and not isinstance(value, str | list | dict):
        return value  # a range or an array serves for a list
    return from_node(_node(value), [default], key)


def is_path(text: str) -> bool:
    # Unlike Path's, these take any string without an error.
    return os.path.exists(os.path.expanduser(text))  # noqa: PTH110, PTH111


def _node(value: Any) -> yaml.Node:
    if isinstance(value, str):
        return yaml.ScalarNode("", value, style='"')
    if isinstance(value, int | float) and math.isfinite(value):
        return yaml.ScalarNode("", str(value))
    if isinstance(value, list):
        return yaml.SequenceNode("", [_node(item) for item in value])
    if isinstance(value, dict) and "path" not in value:  # load_dataset checks a dataset's mapping
        return yaml.MappingNode("", [(_node(name), _node(item)) for name, item in value.items()])
    return _AsItIs("", value, None, None)


def from_text(text: str, default: Any, key: str = "") -> Any:
    """The value of `--set key=text`. A list may leave out its brackets; text needs no quotes."""
    if key == "dataset" and default and not text:
        raise ValueError(f"needs a dataset's name or a path, such as {default!r}")
    if isinstance(default, list | tuple) and not text.lstrip().startswith("["):
        text = f"[{text}]"
    is_yaml = re.fullmatch(r"\[.*\]|\{.*:.*\}", text.strip())
    if isinstance(default, str) and key not in COLUMNS and not is_yaml:
        return text
    if isinstance(default, dict) or text.lstrip().startswith(tuple("[{'\"")):
        return from_node(parse(text), [default], key)
    return from_node(yaml.ScalarNode("", text), [default], key)


def parse(text: str) -> yaml.Node:
    """A value from the command line, not yet typed."""
    try:
        return yaml.compose(text) or yaml.ScalarNode("", "")
    except yaml.YAMLError as error:
        raise ValueError(f"{text!r} cannot be read: check its brackets and quotes") from error


def from_node(node: yaml.Node, examples: list[Any], key: str = "") -> Any:
    """The node as a value of the examples' type. Where they have no single type, any will do."""
    kinds = {list if isinstance(example, tuple) else type(example) for example in examples}
    if kinds == {int, float}:
        kinds = {float}
    kind = kinds.pop() if len(kinds) == 1 and kinds <= KINDS.keys() else None
    # Inside a list of pairs, a lone value is a slip, and not a list of one.
    if kind is list and (key or all(len(example) <= 1 for example in examples)):
        node = _as_list(node)
    if key == "seeds" and isinstance(node, yaml.SequenceNode) and not node.value:
        raise ValueError("needs at least one seed, such as [0]")
    if isinstance(node, _AsItIs):
        return node.value
    if isinstance(node, yaml.ScalarNode):
        with suppress(ValidationError):
            return _scalar(node, kind, key)
        found = f"the quoted text {node.value!r}" if node.style else repr(node.value)
    elif isinstance(node, yaml.SequenceNode):
        if kind in (list, None) or examples == [""]:  # an empty text may stand for no words
            items = [item for example in examples for item in example] if kind is list else examples
            return [from_node(item, items if kind else []) for item in node.value]
        found = "a list"
    elif kind is str and any(name.value == "path" for name, _ in node.value):  # data, by mapping
        return {
            name.value: from_node(value, [0 if name.value in SAMPLING else ""], name.value)
            for name, value in node.value
        }
    elif kind in (dict, None):
        entries = [entry for example in examples if kind for entry in example.items()]
        keys, values = [name for name, _ in entries], [value for _, value in entries]
        return {from_node(name, keys): from_node(value, values) for name, value in node.value}
    else:
        found = "a mapping without a path" if kind is str else "a mapping"
    raise ValueError(f"takes {KINDS[kind or str]}, not {found}")


def _as_list(node: yaml.Node) -> yaml.Node:
    if isinstance(node, yaml.SequenceNode):
        return node
    is_blank = node.value is None or (isinstance(node, yaml.ScalarNode) and not node.value)
    return yaml.SequenceNode("", [] if is_blank else [node])


def _scalar(node: yaml.ScalarNode, kind: type | None, key: str) -> Any:
    value = node.value if node.style else _unquoted(node.value)
    if kind is None or (key, value) == ("epochs", "auto"):
        return value
    if kind is str:
        is_column = key in COLUMNS and (value is False or re.fullmatch(r"0|[1-9]\d*", node.value))
        return value if is_column else node.value
    # Being strict keeps "3" from being a number, true from being 1, and 1 from being true.
    strict = bool(node.style) or isinstance(value, int if kind is bool else bool)
    adapter: TypeAdapter[Any] = TypeAdapter(FiniteFloat if kind is float else kind)
    return adapter.validate_python(value, strict=strict)


def _unquoted(text: str) -> Any:
    with suppress(ValueError):
        return int(text)
    with suppress(ValidationError):
        return TypeAdapter(FiniteFloat).validate_python(text)
    return WORDS.get(text.lower(), text)
