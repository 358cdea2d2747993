import textwrap

import pytest
from typer.testing import CliRunner

from paravec.cli import app


class Project:
    """A workspace of tiny notebooks, which is also the current folder."""

    def __init__(self, root):
        self.root = root
        (root / "notebooks").mkdir(parents=True)
        (root / "notebooks/jupytext.toml").touch()
        (root / "params/standard").mkdir(parents=True)

    def add(self, name, *cells, parameters="", standard="", prose=""):
        """Write a notebook whose cells find their results folder in `out`."""
        parts = [
            f"# %% [markdown]\n# # About {name}\n# {prose}",
            f'# %% tags=["parameters"]\n{parameters}\noutput_dir = ""\njobs = -1',
            "# %%\nimport json, os, sys, time, pathlib\nout = pathlib.Path(output_dir)",
            *(f"# %%\n{textwrap.dedent(cell).strip()}" for cell in cells),
        ]
        (self.root / f"notebooks/{name}.py").write_text("\n\n".join(parts) + "\n", encoding="utf-8")
        (self.root / f"params/standard/{name}.yaml").write_text(standard, encoding="utf-8")

    def paravec(self, *arguments):
        return CliRunner().invoke(app, list(arguments), catch_exceptions=False)


@pytest.fixture
def project(tmp_path, monkeypatch):
    # papermill reads braces in a path as a template.
    made = Project(tmp_path / "my {work} é")
    monkeypatch.chdir(made.root)
    return made
