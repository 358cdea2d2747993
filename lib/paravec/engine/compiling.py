"""How the engine is compiled: no fastmath, no reference counts, no GIL, and a safe disk cache."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from numba import njit

_OPTIONS: dict[str, Any] = {"nogil": True, "_nrt": False, "error_model": "numpy"}
_INNER = {**_OPTIONS, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}

# `inline` melts into its caller; `helper` stays a function, with the registers to itself.
inline = njit(forceinline=True, **_INNER)
helper = njit(**_INNER)

_SOURCES = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile an entry point, and keep its machine code for later processes."""
    # Numba watches only the defining file. It names cache files after the function, so a digest
    # in the name retires them when any engine file changes.
    function.__qualname__ += "_" + hashlib.sha256(_SOURCES).hexdigest()[:12]
    try:
        return njit(cache=True, **_OPTIONS)(function)
    except RuntimeError:  # no writable cache folder: compile in every process
        return njit(**_OPTIONS)(function)
