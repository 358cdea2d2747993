"""The parameters that a notebook declares, and the settings that a batch gives them."""

import ast
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml
from nbformat import NotebookNode

from paravec.runs.parameter_types import from_node, from_text, naming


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
        match statement:
            case ast.Assign([ast.Name(key)], value) | ast.AnnAssign(
                ast.Name(key), _, ast.expr() as value
            ):
                rest = lines[(statement.end_lineno or 1) - 1].encode()[statement.end_col_offset :]
                comment = rest.decode().partition("#")[2].strip()
                with suppress(ValueError, TypeError):
                    parameters[key] = Parameter(ast.literal_eval(value), comment)
                    continue
        raise ValueError(
            f"The parameters cell of {name} may hold only `name = literal` lines, since "
            f"overrides come after it. Move `{lines[statement.lineno - 1]}` to the next cell."
        )
    return parameters


def read_params_file(path: Path) -> dict[str, yaml.Node]:
    """The entries of a papermill parameters file, not yet typed."""
    if not path.exists():
        raise FileNotFoundError(f"{path} is missing. Create it; an empty file changes no setting.")
    try:
        root = yaml.compose(path.read_bytes()) or yaml.MappingNode("", [])
    except yaml.YAMLError as error:
        raise ValueError(f"{path} is not valid YAML: {error}") from error
    if not isinstance(root, yaml.MappingNode):
        raise ValueError(f"{path} must hold `name: value` lines.")
    keys = [str(key.value) for key, _ in root.value]
    if twice := [key for key in keys if keys.count(key) > 1]:
        raise ValueError(f"{path} sets {twice[0]} twice. Keep one.")
    return {str(key.value): value for key, value in root.value}


def typed(given: Mapping[str, Any], known: dict[str, Parameter], where: str) -> dict[str, Any]:
    """The values of the known parameters among `given`, which holds texts and YAML nodes."""
    settings = {}
    for key in filter(known.__contains__, given):
        value, default = given[key], known[key].default
        with naming(key, where):
            if isinstance(value, str):
                settings[key] = from_text(value, default, key)
            else:
                settings[key] = from_node(value, [default], key)
    return settings
