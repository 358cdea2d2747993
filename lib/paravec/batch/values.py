"""Read a setting from a params file or from --set, as the type of the parameter's default.

YAML reads `1e-3` as text and `no` as False, so values stay unresolved YAML nodes until the type
that they must have is known.
"""

import math
from pathlib import Path
from typing import Any

import yaml

BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
NULLS = ("", "~", "null", "none")
KINDS = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    str: "text",
    list: "a list, such as [a, b]",
    dict: "a mapping, such as {a: b}",
}


def read_params_file(path: Path) -> dict[str, yaml.Node]:
    """The entries of a papermill parameters file, not yet typed."""
    try:
        root = yaml.compose(path.read_bytes())
    except yaml.YAMLError as error:
        raise ValueError(f"{path} is not valid YAML: {error}") from error
    if root is None:
        return {}
    if not isinstance(root, yaml.MappingNode):
        raise ValueError(f"{path} must hold `name: value` lines.")
    entries: dict[str, yaml.Node] = {}
    for key, value in root.value:
        if str(key.value) in entries:
            raise ValueError(f"{path} sets {key.value} twice. Keep one.")
        entries[str(key.value)] = value
    return entries


def from_text(text: str, default: Any) -> Any:
    """The value of `--set key=text`. A list may leave out its brackets; text needs no quotes."""
    if isinstance(default, str):
        return text
    if isinstance(default, list | tuple) and not text.lstrip().startswith("["):
        text = f"[{text}]"
    try:
        node = yaml.compose(text)
    except yaml.YAMLError as error:
        raise ValueError(f"cannot be read from {text!r}; check its brackets and quotes") from error
    return from_node(node or yaml.ScalarNode("", ""), [default])


def from_node(node: yaml.Node, examples: list[Any]) -> Any:
    """The node as a value of the examples' type. Where they have no single type, any will do."""
    kinds = {list if isinstance(example, tuple) else type(example) for example in examples}
    if kinds == {int, float}:
        kinds = {float}
    kind = kinds.pop() if len(kinds) == 1 and kinds <= KINDS.keys() else None
    if isinstance(node, yaml.SequenceNode) and kind in (list, None):
        items = [item for example in examples for item in example] if kind else []
        return [from_node(item, items) for item in node.value]
    if isinstance(node, yaml.MappingNode) and kind in (dict, None):
        entries = [entry for example in examples if kind for entry in example.items()]
        keys, values = [key for key, _ in entries], [value for _, value in entries]
        return {from_node(key, keys): from_node(value, values) for key, value in node.value}
    if not isinstance(node, yaml.ScalarNode):
        found = "a list" if isinstance(node, yaml.SequenceNode) else "a mapping"
    else:
        value = node.value if node.style or kind is str else _plain(node.value, kind)
        if kind is None or type(value) is kind:
            return value
        found = f"the quoted text {node.value!r}" if node.style else repr(node.value)
    raise ValueError(f"takes {KINDS[kind or str]}, not {found}")


def _plain(text: str, kind: type | None) -> Any:
    """An unquoted scalar, as `kind` if it can be one."""
    word = text.lower()
    if word in NULLS:
        return None
    if word in ("true", "false") or (kind is bool and word in BOOLEANS):
        return BOOLEANS[word]
    try:
        return float(text) if kind is float and math.isfinite(float(text)) else int(text)
    except ValueError:
        pass
    try:
        number = float(text)
    except ValueError:
        return text
    if not math.isfinite(number):
        return text
    return int(number) if kind is int and number.is_integer() else number
