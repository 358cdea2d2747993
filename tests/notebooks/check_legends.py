"""The demo's kernels run this first, so a notebook fails if a legend needs colour to be read."""


def watch_figures():
    from paravec.experiments import Experiment

    write_figure = Experiment.figure

    def shape(handle):
        """What a legend's entry shows, apart from its colour."""
        line = handle[0] if isinstance(handle, tuple) else handle
        names = "marker", "linestyle", "hatch", "paths"  # a scatter plot's marker is a path
        parts = [getattr(line, f"get_{name}", str)() for name in names]
        return str((type(handle), parts, getattr(line, "_unscaled_dash_pattern", None)))

    def figure(self, name, plot, caption, **more):
        drawn = plot.figure
        for legend in filter(None, [*drawn.legends, *(ax.get_legend() for ax in drawn.axes)]):
            shapes = [shape(handle) for handle in legend.legend_handles]
            assert len(set(shapes)) == len(shapes), f"{name} relies on colour: {shapes}"
        (self.folder / f"{name}.checked").touch()
        write_figure(self, name, plot, caption, **more)

    Experiment.figure = figure


watch_figures()
del watch_figures  # this is the notebook's own namespace
