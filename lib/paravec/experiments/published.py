"""Finding the published results, which a checkout has and an installed package does not."""

import os
from pathlib import Path
from urllib.parse import quote


def published_folder() -> Path | None:
    """The figures/ folder of the checkout that holds the current folder, or this code."""
    for folder in (Path.cwd(), *Path.cwd().parents, *Path(__file__).parents):
        if (folder / "figures" / "claims.md").is_file():
            return folder / "figures"
    return None


def link(target: Path, output_dir: str) -> str:
    """A relative link to `target` from a notebook: a batch saves it in `output_dir`."""
    try:
        return quote(Path(os.path.relpath(target, output_dir or ".")).as_posix())
    except ValueError:  # on Windows, no relative path leads to another drive
        return target.as_uri()
