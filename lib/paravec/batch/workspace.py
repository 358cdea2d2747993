"""Where the notebooks and their params are: a checkout, a folder made by init, or the package."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from paravec.batch.pairs import current_half, notebook_files, scripts, write_pair
from paravec.storage.files import writing
from paravec.storage.locations import installed_workspace, nearest_workspace

LAST = "start_here"  # shows the other notebooks' claims


@dataclass(frozen=True)
class Workspace:
    """A folder that holds notebooks/ and params/."""

    root: Path

    @classmethod
    def installed(cls) -> "Workspace":
        """The notebooks that came with the library."""
        return cls(installed_workspace())

    @classmethod
    def find(cls) -> "Workspace":
        """The nearest workspace at or above the current folder, else the installed one."""
        return cls(nearest_workspace())

    def notebooks(self) -> dict[str, Path]:
        """Either half of each notebook's pair, by name, in the order of running."""
        folder = self.root / "notebooks"
        halves = notebook_files(folder, ".ipynb") + scripts(folder)
        pairs = {path.with_suffix(""): path for path in halves}
        found: dict[str, Path] = {}
        for path in sorted(pairs.values(), key=lambda path: (path.stem == LAST, path)):
            if path.stem in found:
                raise ValueError(f"{found[path.stem]} and {path} share a name. Rename one.")
            found[path.stem] = path
        if not found:
            raise FileNotFoundError(f"There are no notebooks in {folder}.")
        return found

    def params_file(self, profile: str, name: str) -> Path:
        """Where a profile's settings for a notebook belong."""
        return self.root / "params" / profile / f"{name}.yaml"

    def copy_to(self, folder: Path) -> None:
        """Make `folder` a workspace. Nothing there is ever overwritten."""
        for part in ("notebooks", "params"):
            if (folder / part).exists():
                raise FileExistsError(f"{folder / part} already exists. Choose a new folder.")
        leave = shutil.ignore_patterns(".*", "__pycache__", "runs")
        for part in ("notebooks", "params"):
            with writing(folder / part):
                shutil.copytree(self.root / part, folder / part, ignore=leave)
        for script in scripts(folder / "notebooks"):
            if current_half(script) == script:
                write_pair(script)
