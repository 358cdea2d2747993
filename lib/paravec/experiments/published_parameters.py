"""figures/NAME/parameters.yaml: a notebook's defaults, and the values of its published run.

A reader edits the parameters cell in place, so only this file can tell which values were changed.
"""

from pathlib import Path
from typing import Any, NamedTuple

import yaml

from paravec.storage.locations import installed_workspace

FILE = "parameters.yaml"


class PublishedParameters(NamedTuple):
    defaults: dict[str, Any]
    published: dict[str, Any]  # those that the standard profile changes

    def to_yaml(self) -> str:
        return yaml.safe_dump(
            self._asdict(), sort_keys=False, allow_unicode=True, default_flow_style=None
        )


def read(figures: Path, notebook: str) -> PublishedParameters:
    """Those in `figures`, or else those that came with the library. Empty if there are none."""
    for folder in (figures, installed_workspace() / "figures"):
        if (path := folder / notebook / FILE).is_file():
            try:
                return PublishedParameters(**yaml.safe_load(path.read_bytes()))
            except (yaml.YAMLError, TypeError) as error:
                raise ValueError(f"{path} cannot be read. Restore it, or delete it.") from error
    return PublishedParameters({}, {})
