"""Show what each running notebook is doing: live lines in a terminal, occasional ones in a log."""

import time

from rich.console import Console
from rich.progress import Progress, TaskID, TextColumn, TimeElapsedColumn
from rich.table import Column

LOG_INTERVAL = 15.0  # seconds between a notebook's lines in a log


class Display:
    """Safe to call from the threads that run notebooks."""

    def __init__(self) -> None:
        console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
        status = TextColumn("{task.description}", markup=False, table_column=Column(no_wrap=True))
        self._live = Progress(TimeElapsedColumn(), status, console=console, transient=True)
        self._rows: dict[str, TaskID] = {}
        self._due: dict[str, float] = {}
        self.say = console.print  # a line that stays

    def __enter__(self) -> "Display":
        if self._live.console.is_interactive:
            self._live.start()
        return self

    def __exit__(self, *error: object) -> None:
        self._live.live.stop()

    def update(self, name: str, status: str) -> None:
        """Show where a notebook has got to."""
        if name not in self._rows:
            self._rows[name] = self._live.add_task(name)
        self._live.update(self._rows[name], description=f"{name}: {status}")
        if not self._live.live.is_started and time.monotonic() >= self._due.get(name, 0):
            self._due[name] = time.monotonic() + LOG_INTERVAL
            self.say(f"{name}: {status}")

    def finish(self, name: str, status: str) -> None:
        """Replace a notebook's live line by a lasting one."""
        if name in self._rows:
            self._live.remove_task(self._rows.pop(name))
        self.say(f"{name}: {status}")
