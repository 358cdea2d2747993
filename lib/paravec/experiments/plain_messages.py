"""In a notebook, paravec's refusals and all warnings take one line each, with no file's path."""

import warnings
from pathlib import Path
from types import TracebackType
from typing import Any

from IPython import get_ipython

from paravec.runs.parallel_runs import raised_at
from paravec.storage.locations import PACKAGE

REFUSALS = (ValueError, TypeError, OSError, ModuleNotFoundError, MemoryError)


def install() -> None:
    """Change how this kernel shows them. A script is left as it is."""
    if shell := get_ipython():
        warnings.formatwarning = _one_line  # type: ignore[assignment]
        if not shell.custom_exceptions:  # there is room for one handler, and it may be a reader's
            shell.set_custom_exc(REFUSALS, _show)


def _one_line(message: Warning | str, category: type[Warning], *place: Any, **_: Any) -> str:
    kind = "Note" if category is UserWarning else category.__name__
    return f"{kind}: {' '.join(str(message).split())}\n"


def _show(shell: Any, kind: type, error: Any, trace: TracebackType, tb_offset: Any = None) -> None:
    if hasattr(error, "_render_traceback_") or not _is_refusal(error):  # some are short already
        shell.showtraceback((kind, error, trace), tb_offset=tb_offset, running_compiled_code=True)
        return
    error._render_traceback_ = lambda: [f"{kind.__name__}: {error} (%tb shows the traceback.)"]
    shell.showtraceback((kind, error, trace))
    del error._render_traceback_  # so that %tb shows it all


def _is_refusal(error: Exception) -> bool:
    """Whether paravec raised the error on purpose. A bug's comes from some other statement."""
    file, line = raised_at(error)
    return Path(file).resolve().is_relative_to(PACKAGE) and line.startswith("raise ")
