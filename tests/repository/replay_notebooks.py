"""Replay the standard profile of the named notebooks into a folder, in one process and undrawn.

    python replay_notebooks.py OUT NAME...

With a kernel each, a replay spends most of its time on imports and on writing pictures.
"""

import sys
from pathlib import Path

import matplotlib.pyplot as plt
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from paravec.batch.tasks import plan
from paravec.batch.workspace import Workspace
from paravec.experiments import Experiment


def note_figure(self, name, plot, caption):
    (self.folder / f"{name}.png").touch()
    plt.close(plot.figure)


plt.switch_backend("agg")
Experiment.figure = note_figure
shell = InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))
out, *names = sys.argv[1:]
for task in plan(Workspace.find(), "standard", names):
    print("Replaying", task.name)
    shell.reset()
    for cell in task.notebook.cells:
        if cell.cell_type == "code":
            shell.run_cell(cell.source, store_history=True).raise_error()
        if "parameters" in cell.metadata.get("tags", []):
            shell.push(task.settings | {"replay": True, "output_dir": str(Path(out, task.name))})
