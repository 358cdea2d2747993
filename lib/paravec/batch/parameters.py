"""The parameters that a notebook declares, and the error for a misspelt name."""

import ast
import difflib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from nbformat import NotebookNode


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
