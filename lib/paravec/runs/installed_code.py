"""Tell installed code, which a cache key names, from the reader's own, which it must read."""

import functools
import site
import sys
import sysconfig
from pathlib import Path
from typing import Any


def installed_name(value: Any) -> tuple[str, str, str] | None:
    """Module, name and version, if an installed module offers this very object under its name."""
    module, name = getattr(value, "__module__", None), getattr(value, "__qualname__", None)
    if not (isinstance(module, str) and isinstance(name, str) and is_installed(module)):
        return None
    found = sys.modules.get(module)
    for part in name.split("."):
        found = getattr(found, part, None)
    return (module, name, installed_version(module)) if found is value else None


def is_installed(module: str) -> bool:
    package = module.partition(".")[0]
    if package == "paravec" or package in sys.builtin_module_names:
        return True
    # A kernel's __main__ is the notebook, although its launcher is installed.
    file = None if package == "__main__" else getattr(sys.modules.get(package), "__file__", None)
    return file is not None and is_library_file(file)


@functools.cache
def is_library_file(file: str) -> bool:
    roots = [sysconfig.get_path("stdlib"), site.getusersitepackages(), *site.getsitepackages()]
    return any(Path(file).resolve().is_relative_to(Path(root).resolve()) for root in roots)


def installed_version(module: str) -> str:
    """paravec has none here, since the cache keys on its source."""
    package = module.partition(".")[0]
    return "" if package == "paravec" else str(getattr(sys.modules[package], "__version__", ""))
