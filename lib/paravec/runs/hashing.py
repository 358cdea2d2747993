"""Content hashes of values and code, so that a cached result is reused only for the same call.

Installed code (paravec, the standard library, site-packages) counts by its name and version.
The reader's own code counts by what it does: its instructions, its defaults, and the current value
of every global and closure variable that it reads, followed to any depth. Comments, docstrings,
line numbers and file names do not count. What a function reads from disk cannot be seen from
here: runs/watching_inputs.py sees that while it runs.

A portable hash, for the published record, is also the same in every Python and with every version
of the packages.
"""

import dis
import functools
import hashlib
import inspect
import io
import os
import re
from collections.abc import Iterable, Iterator
from types import CodeType, FunctionType, MappingProxyType, MethodType, ModuleType
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from paravec.data import Corpus, Dataset
from paravec.data.readers.streams import TextStream
from paravec.models.neural import NeuralModel
from paravec.runs.installed_code import installed_name, installed_version, is_installed
from paravec.runs.source_hashing import Unhashable, function_digest

# These reach values that no instruction names.
_OPAQUE_BUILTINS = frozenset({"eval", "exec", "globals", "input", "__import__"})
# These read from C, in another process or with no audit event, so no watcher can follow them.
_UNWATCHED = frozenset({
    "duckdb", "h5py", "polars", "pyarrow", "sqlite3", "read_hdf", "read_parquet", "import_module",
    "multiprocessing", "subprocess", "Parallel", "ProcessPoolExecutor", "popen", "system",
    "environ", "getenv", "exists", "is_file", "is_dir", "isfile", "isdir",
})  # fmt: skip
_LONGEST_PATH = 1024
_IDLE = ("verbose", "_fitted_as", "_inference")  # an estimator's, which change no result
_CHANGED_DEFAULTS = {"epochs": (10, "auto"), "divide_gradient": (False, True)}  # first, and now
_LITERALS = (type(None), type(...), bool, int, float, complex, bytes, range, slice)


class Hashed(NamedTuple):
    digest: str
    files: set[str]  # the strings and paths inside the value that name a file


def content_hash(value: Any, *, portable: bool = False) -> str:
    """A hex digest of `value` that is the same in every process. Raises `Unhashable`."""
    return _hex_digest(value, portable, set())


def hash_with_files(value: Any, *, portable: bool = False) -> Hashed:
    """`content_hash`, and the files that the value names. Their content is not in the digest."""
    strings: set[str] = set()
    digest = _hex_digest(value, portable, strings)
    # Without a dot or a slash it is a word, such as a label, that a file shares by chance.
    paths = (string for string in strings if "." in string or os.sep in string)
    return Hashed(digest, set(filter(os.path.isfile, paths)))


def _hex_digest(value: Any, portable: bool, strings: set[str]) -> str:
    try:
        return _digest(value, (), portable, strings).hex()
    except RecursionError:
        raise Unhashable("a value is nested too deeply") from None


def _digest(value: Any, parents: tuple[int, ...], portable: bool, strings: set[str]) -> bytes:
    if isinstance(value, np.float64 | np.int64 | np.str_ | np.bool_):
        value = value.item()  # a grid from np.logspace names the same runs as one typed out
    if type(value) is str:  # the bulk of a dataset; repr is slower, and varies with Unicode
        if len(value) <= _LONGEST_PATH:
            strings.add(value)
        return hashlib.sha256(b"'" + value.encode("utf-8", "surrogatepass")).digest()
    if type(value) in _LITERALS:
        return hashlib.sha256(repr(value).encode()).digest()
    if id(value) in parents:  # a recursive function, or a value that holds itself
        return _digest(("cycle", parents[::-1].index(id(value))), (), portable, strings)
    parents = (*parents, id(value))
    if type(value) in (set, frozenset):
        kind, digests = "set", sorted(_digest(item, parents, portable, strings) for item in value)
    else:
        kind, parts = (portable and _describe_portably(value)) or _describe(value)
        digests = [_digest(part, parents, portable, strings) for part in parts]
    return hashlib.sha256(b"".join([b"\0", kind.encode(), b"\0", *digests])).digest()


def _describe_portably(value: Any) -> tuple[str, Iterable[Any]] | None:
    """`_describe` for the values that it would tie to this installation."""
    if type(value) is Dataset and value.role == "user":
        raise Unhashable("your own data never enters the record")
    if isinstance(value, BaseEstimator):  # a parameter that a later release adds changes no key
        usual = _first_defaults(value)
        _, (kind, attributes) = _describe(value)
        changed = [(k, v) for k, v in attributes if k not in usual or repr(v) != repr(usual[k])]
        return "estimator", (kind, changed)
    if isinstance(value, ModuleType) and is_installed(value.__name__):
        return "module", (value.__name__,)
    if name := installed_name(value):
        return "installed", (name[0].partition(".")[0], name[1])
    if isinstance(value, FunctionType):
        return "function", (function_digest(value.__code__), *_surroundings(value))
    return None


def _first_defaults(estimator: BaseEstimator) -> dict[str, Any]:
    """Each parameter's default when the first runs were recorded, which their keys leave out."""
    parameters = inspect.signature(type(estimator)).parameters
    defaults = {name: parameter.default for name, parameter in parameters.items()}
    if isinstance(estimator, NeuralModel):
        for name, (first, now) in _CHANGED_DEFAULTS.items():
            if defaults.get(name) == now:
                defaults[name] = first
    return defaults


def _describe(value: Any) -> tuple[str, Iterable[Any]]:
    """The kind of a value, and the simpler values that determine it."""
    kind = type(value)
    if kind in (list, tuple):
        return kind.__name__, value
    if kind in (dict, MappingProxyType):
        return "dict", value.items()
    if kind in (np.ndarray, np.memmap):
        if value.dtype.kind in "OT":
            return "objects", (value.shape, value.ravel().tolist())
        data = hashlib.sha256(np.ascontiguousarray(value).reshape(-1).view(np.uint8).data)
        return "array", (str(value.dtype), value.shape, data.digest())
    if kind is pd.Series:
        return "series", (value.name, str(value.dtype), value.index.to_numpy(), value.to_numpy())
    if kind is pd.DataFrame:
        return "frame", (column for _, column in value.items())
    if kind is Corpus:
        return "corpus", (value.fingerprint, value.min_count, value.ngrams, value.tokenizer)
    if kind is Dataset:
        # Its fingerprint is the file's, and would miss texts that the reader has cleaned since.
        texts = "streamed" if isinstance(value.texts, TextStream) else value.texts
        columns = value.labels, value.is_test, value.folds
        return "dataset", (value.fingerprint, texts, *columns, value.tokenizer)
    if isinstance(value, NeuralModel) and value.random_state is None:
        raise Unhashable("random_state=None gives another result each time; set a seed")
    if isinstance(value, BaseEstimator):
        # Its attributes are its parameters, and whatever it has learned.
        return "estimator", (kind, sorted(p for p in vars(value).items() if p[0] not in _IDLE))
    if isinstance(value, os.PathLike):
        return "path", (os.fspath(value),)
    if isinstance(value, io.IOBase) and value.closed:  # what a `with open` leaves in a module
        return "closed", ()
    if isinstance(value, ModuleType):
        if is_installed(value.__name__):
            return "module", (value.__name__, installed_version(value.__name__))
        return "namespace", _members(value)
    if name := installed_name(value):
        return "installed", name
    return _describe_code(value)


def _describe_code(value: Any) -> tuple[str, Iterable[Any]]:
    if isinstance(value, FunctionType):
        return "function", (value.__code__, *_surroundings(value))
    if isinstance(value, CodeType):
        # Python 3.11's `dis` does not look up the constant that holds a call's keyword names.
        steps = [
            (
                step.opname,
                value.co_consts[step.arg or 0] if step.opname == "KW_NAMES" else step.argval,
            )
            for step in dis.get_instructions(value)
        ]
        arguments = (value.co_argcount, value.co_kwonlyargcount, value.co_varnames)
        return "code", (arguments, steps, value.co_exceptiontable)
    if isinstance(value, type):
        return "class", (value.__name__, value.__bases__, _members(value))
    if isinstance(value, MethodType):
        return "method", (value.__func__, value.__self__)
    if isinstance(value, re.Pattern):
        return "pattern", (value.pattern, value.flags)
    if isinstance(value, property):
        return "property", (value.fget, value.fset)
    if isinstance(value, functools.cached_property):
        return "property", (value.func,)
    if isinstance(value, functools._lru_cache_wrapper):
        value.cache_clear()  # or a run would get what it read from a file earlier, unseen
    if isinstance(value, staticmethod | classmethod | functools._lru_cache_wrapper):
        return type(value).__name__, (value.__wrapped__,)
    # Anything else is what pickle would rebuild it from, with its class hashed as above.
    try:
        recipe = value.__reduce_ex__(4)
    except Exception as error:
        raise Unhashable(f"a {type(value).__name__} has no content to compare") from error
    if isinstance(recipe, str):
        raise Unhashable(f"{recipe} is known only by its name")
    return "object", [list(part) if isinstance(part, Iterator) else part for part in recipe]


def _surroundings(function: FunctionType) -> Iterator[Any]:
    """The values that a function reads besides its arguments."""
    yield function.__defaults__, function.__kwdefaults__, vars(function)
    for cell in function.__closure__ or ():
        try:
            yield cell.cell_contents
        except ValueError:
            yield "unset"
    names = set()
    for step in _instructions(function.__code__):
        name = step.argval
        if step.opname == "IMPORT_NAME" and not is_installed(name):
            raise Unhashable(f"{function.__name__} imports {name}; import it outside the function")
        if step.opname in ("LOAD_ATTR", "LOAD_METHOD", "IMPORT_NAME", "IMPORT_FROM"):
            _refuse_unwatched(function, name)
        if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
            names.add(name)
    for name in sorted(names):
        if name in function.__globals__:
            value = function.__globals__[name]
            if isinstance(value, ModuleType) or installed_name(value):
                _refuse_unwatched(function, value.__name__, getattr(value, "__module__", ""))
            yield name, value
        elif name in _OPAQUE_BUILTINS:
            raise Unhashable(f"{function.__name__} calls {name}()")


def _refuse_unwatched(function: FunctionType, *names: str) -> None:
    if found := _UNWATCHED.intersection(name.partition(".")[0] for name in names):
        raise Unhashable(
            f"{function.__name__} uses {min(found)}, which cannot be watched; use it in a cell"
        )


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    for step in dis.get_instructions(code):
        yield step
        if isinstance(step.argval, CodeType):
            yield from _instructions(step.argval)


def _members(owner: type | ModuleType) -> list[tuple[str, Any]]:
    """What a class or module defines, without the interpreter's bookkeeping."""
    return [
        (name, member)
        for name, member in vars(owner).items()
        if isinstance(member, FunctionType) or not name.startswith(("__", "_abc_"))
    ]
