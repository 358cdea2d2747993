"""Count finished runs: a bar in a terminal or in JupyterLab, and data for `paravec run`."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from IPython import get_ipython
from IPython.display import DisplayHandle
from tqdm import tqdm

MIME_TYPE = "application/vnd.paravec.progress+json"
FORECAST = "> **This will take"  # how a notebook starts to say how long it needs

Item = TypeVar("Item")


def track(items: Iterable[Item], total: int, done: int = 0) -> Iterator[Item]:
    """Yield `items`, counting them on from `done` towards `total`. The bar goes when they end."""
    if not hasattr(get_ipython(), "kernel"):
        yield from tqdm(items, "Runs", total, leave=False, initial=done, unit="run", disable=None)
        return
    bar = DisplayHandle()
    bar.display(_counts(done, total), raw=True)
    try:
        for count, item in enumerate(items, done + 1):
            bar.update(_counts(count, total), raw=True)
            yield item
    finally:
        bar.update({MIME_TYPE: {}, "text/plain": ""}, raw=True)


def _counts(done: int, total: int) -> dict[str, object]:
    return {
        MIME_TYPE: {"done": done, "total": total},
        "text/html": f'<progress value="{done}" max="{total}"></progress> {done} of {total} runs',
    }
