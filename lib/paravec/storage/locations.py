"""Where the package, the cache and the notebooks are, and the way from one file to another."""

import os
from pathlib import Path
from urllib.parse import quote

import platformdirs

PACKAGE = Path(__file__).resolve().parents[1]
BUNDLED = PACKAGE / "bundled"  # only in a wheel


def cache_dir() -> Path:
    """The folder for downloads, encoded corpora and finished runs; PARAVEC_CACHE moves it."""
    chosen = os.environ.get("PARAVEC_CACHE")
    return Path(chosen).expanduser() if chosen else platformdirs.user_cache_path("paravec")


def installed_workspace() -> Path:
    """The folder of the notebooks/ and params/ that came with the library."""
    return BUNDLED if BUNDLED.is_dir() else PACKAGE.parents[1]


def nearest_workspace() -> Path:
    """The first folder with our notebooks at or above the current one, else the installed one."""
    for folder in [Path.cwd(), *Path.cwd().parents]:
        # Many projects have a notebooks/ folder; only ours may be run.
        if (folder / "notebooks/jupytext.toml").is_file() and (folder / "params").is_dir():
            return folder
    return installed_workspace()


def relative_address(target: Path, folder: Path) -> str:
    """The link that leads from a page in `folder` to `target`."""
    try:
        return quote(Path(os.path.relpath(target, folder)).as_posix())
    except ValueError:  # on Windows, no relative path leads to another drive
        return target.as_uri()
