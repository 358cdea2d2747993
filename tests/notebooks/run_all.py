"""Run notebooks' cells with their defaults, as Run All does, but in one process and undrawn.

With a full cache, a notebook spends most of its time on imports and on drawing its plots.
"""

import sys
from pathlib import Path

import matplotlib.pyplot as plt
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from paravec.batch.pairs import read_cells
from paravec.experiments import Experiment


def shape(handle):
    """What a legend's entry shows, apart from its colour."""
    line = handle[0] if isinstance(handle, tuple) else handle
    names = "marker", "linestyle", "hatch", "paths"  # a scatter plot's marker is a path
    parts = [getattr(line, f"get_{name}", str)() for name in names]
    return type(handle), str(parts), getattr(line, "_unscaled_dash_pattern", None)


def figure(self, name, plot, caption):
    """Draw nothing, but hold legends to be readable without colour."""
    drawn = plot.figure
    for legend in filter(None, [*drawn.legends, *(ax.get_legend() for ax in drawn.axes)]):
        shapes = [str(shape(handle)) for handle in legend.legend_handles]
        assert len(set(shapes)) == len(shapes), f"{name} relies on colour: {shapes}"
    plt.close(drawn)


plt.switch_backend("agg")
Experiment.figure = figure
shell = InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))
for path in map(Path, sys.argv[1:]):
    print("Running", path, file=sys.stderr)
    shell.reset()
    for cell in read_cells(path).cells:
        if cell.cell_type == "code":
            shell.run_cell(cell.source, store_history=True).raise_error()
