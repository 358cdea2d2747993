"""Source code as part of a run's key. Comments, docstrings and layout never count."""

import ast
import functools
import hashlib
import json
import linecache
import sys
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from types import CodeType
from typing import Any

from paravec.storage.files import write_text
from paravec.storage.locations import cache_dir
from paravec.storage.run_inputs import noting

LIBRARY = Path(__file__).parents[1]
# These run notebooks and show results. Any other module may decide a number.
_ONLY_SHOWING = (
    "batch/", "cli.py", "runs/progress.py", "experiments/plots.py", "experiments/table_formats.py",
    "experiments/escaping.py", "experiments/ledger/", "experiments/published_results.py",
    "experiments/experiment.py", "experiments/latex.py", "experiments/experiment_base.py",
    "experiments/claims.py", "experiments/estimate_table.py", "experiments/paper_tables.py",
)  # fmt: skip
_NOT_BEHAVIOUR = {"annotation", "returns", "type_comment", "kind", "ctx"}


class Unhashable(TypeError):
    """Nothing would tell this value from a changed one, so results that use it are not cached."""


def _read_library() -> dict[str, bytes]:
    names = sorted(path.relative_to(LIBRARY).as_posix() for path in LIBRARY.rglob("*.py"))
    return {
        name: (LIBRARY / name).read_bytes()
        for name in names
        if not name.startswith((*_ONLY_SHOWING, "bundled/")) and "/." not in f"/{name}"
    }


_LOADED = _read_library()  # on import, since a process goes on running the code that it loaded


def library_digest(part: str = "") -> str:
    """`loaded_digest`, provided that the files on disk still hold that code."""
    with noting():  # the library is no input of a run
        now = _read_library()
    for name in now.keys() | _LOADED.keys():
        before, after = _LOADED.get(name, b""), now.get(name, b"")
        if before != after and _module_digest(before) != _module_digest(after):
            raise Unhashable(f"paravec/{name} was edited after it was loaded; restart the kernel")
    return loaded_digest(part)


def loaded_digest(part: str = "") -> str:
    """A hash of the library's modules that produce results, or of those in the folder `part`."""
    modules = [(name, digest) for name, digest in _loaded_digests() if name.startswith(part)]
    return _digest([modules, software()])


@functools.cache
def _loaded_digests() -> list[tuple[str, str]]:
    """Each module's hash. Parsing is slow, so the cache keeps these for later processes."""
    exact = _digest([(name, hashlib.sha256(code).digest()) for name, code in _LOADED.items()])
    memo = cache_dir() / "library" / f"{exact[:32]}-{sys.implementation.cache_tag}.json"
    with noting():
        with suppress(OSError, ValueError):
            return list(zip(_LOADED, json.loads(memo.read_bytes()), strict=True))
        digests = list(map(_module_digest, _LOADED.values()))
        with suppress(OSError):  # a replay needs no cache that it can write to
            write_text(memo, json.dumps(digests))
    return list(zip(_LOADED, digests, strict=True))


@functools.cache
def software() -> dict[str, str]:
    """The versions of the packages that do the arithmetic outside the trainer."""
    return {name: version(name) for name in ("numpy", "scipy", "scikit-learn")}


def function_digest(code: CodeType) -> str:
    """A hash of a function's source, which unlike its bytecode is the same in every Python."""
    return _digest(_outline(function_tree(code)))


def function_tree(code: CodeType) -> ast.AST:
    """A function's source, parsed."""
    try:
        tree = ast.parse("".join(linecache.getlines(code.co_filename)))
    except SyntaxError:
        tree = ast.Module([], [])
    found = [node for node in ast.walk(tree) if _defines(node, code)]
    if not found:
        raise Unhashable(f"the source of {code.co_name} cannot be found")
    return found[-1]  # of nested lambdas, the innermost


def _defines(node: ast.AST, code: CodeType) -> bool:
    if isinstance(node, ast.FunctionDef):
        first = min([node.lineno, *(decorator.lineno for decorator in node.decorator_list)])
        return (node.name, first) == (code.co_name, code.co_firstlineno)
    if not isinstance(node, ast.Lambda) or node.lineno != code.co_firstlineno:
        return False
    # A line may hold several lambdas: this one's instructions all lie within its body.
    start = node.body.lineno, node.body.col_offset
    end = node.body.end_lineno or 0, node.body.end_col_offset or 0
    places = [(line or 0, at or 0) for line, _, at, stop in code.co_positions() if stop]
    return code.co_name == "<lambda>" and all(start <= place <= end for place in places)


@functools.cache
def _module_digest(source: bytes) -> str:
    try:
        return _digest(_outline(ast.parse(source)))
    except SyntaxError:
        return _digest(source)


def _outline(node: Any) -> Any:
    if isinstance(node, list):
        return [_outline(item) for item in node if not _is_docstring(item)]
    if not isinstance(node, ast.AST):
        return node
    fields = [(name, value) for name, value in ast.iter_fields(node) if name not in _NOT_BEHAVIOUR]
    # Empty fields are left out, since each Python adds new ones.
    return type(node).__name__, [(n, _outline(v)) for n, v in fields if v not in (None, [])]


def _is_docstring(node: Any) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _digest(value: Any) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()
