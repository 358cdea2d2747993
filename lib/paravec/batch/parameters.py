"""Check settings against a notebook's parameters cell, where each default gives the type.

papermill only warns of an unknown name, and YAML reads `1e-3` as text and `no` as False. So values
stay unresolved YAML nodes until the type that they must have is known.
"""

import ast
import difflib
import math
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml
from nbformat import NotebookNode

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


@dataclass(frozen=True)
class Parameter:
    """One line of a parameters cell."""

    default: Any
    comment: str


def declared(notebook: NotebookNode, name: str) -> dict[str, Parameter]:
    """The parameters of a notebook, in order."""
    cells = [cell for cell in notebook.cells if "parameters" in cell.metadata.get("tags", [])]
    if len(cells) != 1:
        raise ValueError(
            f'{name} needs exactly one cell that starts `# %% tags=["parameters"]`; '
            f"it has {len(cells)}. To leave it out of batches, start its name with _."
        )
    lines = cells[0].source.split("\n")
    try:
        statements = ast.parse(cells[0].source).body
    except SyntaxError as error:
        raise ValueError(f"The parameters cell of {name} is not valid Python: {error}") from error
    parameters = {}
    for statement in statements:
        try:
            key, default = _assignment(statement)
        except (ValueError, TypeError):
            raise ValueError(
                f"The parameters cell of {name} may hold only `name = literal` lines, since "
                f"overrides come after it. Move `{lines[statement.lineno - 1]}` to the next cell."
            ) from None
        rest = lines[(statement.end_lineno or 1) - 1].encode()[statement.end_col_offset :]
        parameters[key] = Parameter(default, rest.decode().partition("#")[2].strip())
    return parameters


def _assignment(statement: ast.stmt) -> tuple[str, Any]:
    match statement:
        case ast.Assign([ast.Name(key)], value) | ast.AnnAssign(
            ast.Name(key), _, ast.expr() as value
        ):
            return key, ast.literal_eval(value)
    raise ValueError


def unknown(kind: str, name: str, known: Iterable[str], where: str = "") -> ValueError:
    """The error for a misspelt name."""
    choices = list(known)
    close = difflib.get_close_matches(name, choices, n=1)
    hint = f" Did you mean {close[0]!r}?" if close else ""
    return ValueError(
        f"There is no {kind} {name!r}{where}.{hint} The choices: {', '.join(choices) or 'none'}."
    )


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
