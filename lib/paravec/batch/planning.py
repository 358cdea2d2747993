"""Turn a profile and the command line into checked tasks, before anything runs."""

import re
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from paravec.batch.pairs import current_half, read_cells
from paravec.batch.parameters import Parameter, declared, read_params_file, typed
from paravec.batch.workspace import Workspace
from paravec.runs.parameter_types import is_path, unknown

PROFILES = ("demo", "standard", "paper")
SET_BY_RUNNER = {"output_dir": "--out", "jobs": "--jobs", "replay": "--replay"}


@dataclass(frozen=True)
class Task:
    """One notebook, and the values that replace its defaults."""

    name: str
    profile: str
    source: Path
    notebook: NotebookNode
    parameters: dict[str, Parameter]
    settings: dict[str, Any]
    overrides: dict[str, Any]  # the part of `settings` that is not the profile's
    replay: bool = False
    environment: dict[str, str] = field(default_factory=dict)  # added to the kernel's

    @property
    def defaults(self) -> dict[str, Any]:
        """The values in its parameters cell."""
        return {key: parameter.default for key, parameter in self.parameters.items()}

    @property
    def is_brief(self) -> bool:
        """Whether it is a demo or a replay, which are mostly start-up."""
        return self.profile == "demo" or self.replay

    @property
    def names_a_file(self) -> bool:
        """Whether any of its parameters names a file or a folder of the user's."""
        return _names_a_file(self.defaults | self.settings)


def _names_a_file(value: Any) -> bool:
    if isinstance(value, dict | list | tuple):
        return any(map(_names_a_file, value.values() if isinstance(value, dict) else value))
    return isinstance(value, str) and is_path(value)


def plan(
    workspace: Workspace,
    profile: str,
    only: Sequence[str] = (),
    assignments: Sequence[str] = (),
    params: Path | None = None,
) -> list[Task]:
    """The tasks of a batch, in order. Any misspelt or ill-typed setting is a ValueError."""
    if profile not in PROFILES:
        raise unknown("profile", profile, PROFILES)
    given = (read_params_file(params.expanduser()) if params else {}) | split(assignments, "--set")
    tasks = []
    for source in map(current_half, chosen(workspace, only)):
        name, notebook = source.stem, read_cells(source)
        parameters = declared(notebook, name)
        path = workspace.params_file(profile, name)
        own = {} if profile == "demo" else read_params_file(path)
        check_names(own, parameters, f"{name}, but {path} sets it")
        overrides = typed(given, parameters, name)
        settings = typed(own, parameters, str(path)) | overrides
        tasks.append(Task(name, profile, source, notebook, parameters, settings, overrides))
    known = {key: None for task in tasks for key in task.parameters}
    check_names(given, known, tasks[0].name if len(tasks) == 1 else "any chosen notebook")
    return tasks


def named_after_input(task: Task) -> Task:
    """A task that was given a `path` gets a folder of its own, which no other input replaces."""
    if not task.overrides.get("path"):
        return task
    path = Path(task.overrides["path"]).expanduser().resolve()
    which = repr([str(path), *(str(task.settings.get(key, "")) for key in ("text", "label"))])
    stem = re.sub(r"[^a-z0-9]+", "_", path.stem.lower())[:40]
    return replace(task, name=f"{task.name}-{stem}-{zlib.crc32(which.encode()):08x}")


def chosen(workspace: Workspace, only: Sequence[str]) -> list[Path]:
    """The named notebooks, or all. A notebook's path will do for its name."""
    notebooks = workspace.notebooks()
    names = [Path(name).name.removesuffix(".py").removesuffix(".ipynb") for name in only]
    for name in names:
        if name not in notebooks:
            raise unknown("notebook", name, notebooks)
    return [path for name, path in notebooks.items() if name in names or not names]


def split(assignments: Sequence[str], flag: str) -> dict[str, str]:
    """KEY=VALUE arguments, as a mapping."""
    if odd := [text for text in assignments if "=" not in text]:
        raise ValueError(f"{flag} takes KEY=VALUE, not {odd[0]!r}. Quote a value with a space.")
    return dict(text.split("=", 1) for text in assignments)


def check_names(given: Mapping[str, Any], known: Mapping[str, Any], where: str) -> None:
    """Refuse a parameter that is not known, or that only the runner may set."""
    for key in given:
        if key in SET_BY_RUNNER:
            raise ValueError(f"Use {SET_BY_RUNNER[key]}: {key} is the runner's own in {where}.")
        if key not in known:
            choices = [name for name in known if name not in SET_BY_RUNNER]
            raise unknown("parameter", key, choices, f" in {where}")


def describe(workspace: Workspace, names: Sequence[str]) -> str:
    """Each notebook's title and parameters, with the value that each profile gives them."""
    lines = [f"Notebooks in {workspace.root / 'notebooks'}"]
    for task in plan(workspace, "demo", names):
        prose = "\n".join(c.source for c in task.notebook.cells if c.cell_type == "markdown")
        heading = re.search(r"^# (.*)", prose, re.MULTILINE)
        lines += ["", f"{task.name}: {heading[1]}" if heading else task.name]
        profiles = {
            profile: plan(workspace, profile, [task.name])[0].settings
            for profile in PROFILES
            if workspace.params_file(profile, task.name).exists()
        }
        for key, parameter in task.parameters.items():
            if key in SET_BY_RUNNER:
                continue
            comment = f"  # {parameter.comment}" if parameter.comment else ""
            lines.append(f"  {key} = {parameter.default!r}{comment}")
            others = [
                f"{profile}: {settings[key]!r}"
                for profile, settings in profiles.items()
                if settings.get(key, parameter.default) != parameter.default
            ]
            if others:
                lines.append(f"      {'; '.join(others)}")
    return "\n".join(lines)
