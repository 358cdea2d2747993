"""Running notebooks in batches with papermill: what stands behind the `paravec` command."""
