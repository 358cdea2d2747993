"""Run the named notebooks with `replay = True` and no other change, in one process and undrawn.

    python replay_notebooks.py NAME...

With a kernel each, a replay spends most of its time on imports and on writing pictures.
"""

import sys

import matplotlib.pyplot as plt
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from paravec.batch.planning import plan
from paravec.batch.workspace import Workspace
from paravec.experiments import Experiment


def note_figure(self, name, plot, *caption, **options):
    (self.folder / f"{name}.png").touch()
    plt.close(plot.figure)


plt.switch_backend("agg")
Experiment.figure = note_figure
shell = InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))
for task in plan(Workspace.find(), "demo", sys.argv[1:]):
    print("Replaying", task.name)
    shell.reset()
    for cell in task.notebook.cells:
        if "parameters" in cell.metadata.get("tags", []):
            cell.source = cell.source.replace("replay = False", "replay = True")
        if cell.cell_type == "code":
            shell.run_cell(cell.source, store_history=True).raise_error()
