"""Show what each running notebook is doing: live lines in a terminal, occasional ones in a log."""

import time

from rich.console import Console
from rich.progress import Progress, TaskID, TextColumn, TimeElapsedColumn
from rich.table import Column

LOG_INTERVAL = 15.0  # seconds between a notebook's lines in a log


class Display:
    """Safe to call from the threads that run notebooks."""

    def __init__(self) -> None:
        self._console = Console(markup=False, highlight=False, emoji=False)
        status = Column(no_wrap=True, overflow="ellipsis", ratio=1)
        self._live = Progress(
            TimeElapsedColumn(),
            TextColumn("{task.description}", markup=False, table_column=status),
            console=self._console,
            transient=True,
            expand=True,
            refresh_per_second=4,
        )
        self._rows: dict[str, TaskID] = {}
        self._logged: dict[str, float] = {}

    def __enter__(self) -> "Display":
        if self._console.is_interactive:
            self._live.start()
        return self

    def __exit__(self, *error: object) -> None:
        if self._console.is_interactive:
            self._live.stop()

    def say(self, line: str) -> None:
        """Print a line that stays."""
        self._console.print(line, soft_wrap=True)

    def update(self, name: str, status: str) -> None:
        """Show where a notebook has got to."""
        line, now = f"{name}: {status}", time.monotonic()
        if name not in self._rows:
            self._rows[name] = self._live.add_task(line)
        self._live.update(self._rows[name], description=line)
        due = name not in self._logged or now - self._logged[name] >= LOG_INTERVAL
        if due and not self._console.is_interactive:
            self._logged[name] = now
            self.say(line)

    def finish(self, name: str, status: str) -> None:
        """Replace a notebook's live line by a lasting one."""
        if name in self._rows:
            self._live.remove_task(self._rows.pop(name))
        self.say(f"{name}: {status}")
