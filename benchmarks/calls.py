"""The documented calls and commands beside their peers, as Markdown. calls.md has the method."""

import argparse
import gc
import platform
import re
import sys
import tempfile
import tracemalloc
import warnings
from collections.abc import Callable
from pathlib import Path
from statistics import median

import gensim
import pandas as pd
import peers
import sklearn
from documented_calls import GROUPS, Call, Inputs
from llvmlite.binding import get_host_cpu_name
from tables import heading
from threadpoolctl import threadpool_limits

from paravec.data import load_dataset

SECONDS = 0.2  # the two sides of a quick call take turns for this long
SLOW = 2  # seconds
GROWTH = 10  # the large input is this many times the small one


def race(call: Call) -> list[float]:
    """The median seconds of paravec, and of its peer if it has one."""
    sides = [call.ours, call.theirs] if call.theirs else [call.ours]
    gc.collect()
    # A first call may import a module, load a kernel or fill a cache, so only a slow one counts.
    first = [peers.timed(side) for side in sides]
    rounds = [first] if sum(first) > SLOW else []
    while sum(map(sum, rounds)) < SECONDS:
        rounds.append([peers.timed(side) for side in sides])
    return [median(seconds) for seconds in zip(*rounds, strict=True)]


def peak_bytes(work: Callable[[], object]) -> int:
    """The most that Python and NumPy hold at once, beyond what they held before."""
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def duration(seconds: float) -> str:
    if seconds < 0.001:
        return f"{seconds * 1e6:.0f} µs"
    return f"{seconds * 1e3:.3g} ms" if seconds < 0.999 else f"{seconds:.2f} s"


def times(ratio: float) -> str:
    return f"{ratio:.2f}×" if ratio < 1 else f"{ratio:.1f}×"


def row(small: Call, large: Call, memory: bool) -> str:
    cells = [large.name, large.peer]
    races = [race(small), race(large)]
    for ours, *theirs in races:
        cells.append(duration(ours))
        cells.append(times(theirs[0] / ours) if theirs else "")
    cells.append(f"{races[1][0] / races[0][0]:.1f}")
    if memory:
        peaks = [peak_bytes(call.ours) for call in (small, large)]
        cells += [f"{peaks[1] / 1e6:.1f}", f"{peaks[1] / max(peaks[0], 1):.1f}"]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dataset", default="20news", help="labelled texts, by name or path")
    parser.add_argument("--limit", type=int, default=10_000, help="texts in the large input")
    parser.add_argument("--only", default="", help="a pattern for the names of groups")
    parser.add_argument("--memory", action="store_true", help="add each call's peak of memory")
    parser.add_argument("--cpu-time", action="store_true", help="for a machine that is not idle")
    parser.add_argument("--fasttext", default="fasttext", help="fastText's program")
    options, _ = parser.parse_known_args()  # `make bench` also passes those of speed.py
    sys.stdout.reconfigure(line_buffering=True)
    warnings.simplefilter("ignore")
    if options.cpu_time:
        peers.clock = peers.cpu_clock
    print(
        f"Python {platform.python_version()}, {get_host_cpu_name()}, gensim {gensim.__version__}, "
        f"scikit-learn {sklearn.__version__}, pandas {pd.__version__}"
    )
    columns = "Call | Peer | Small | Speed-up | Large | Speed-up | Time grows"
    columns += " | Large, MB | Memory grows" if options.memory else ""
    with tempfile.TemporaryDirectory() as folder, threadpool_limits(1):
        small, large = (
            Inputs(load_dataset(options.dataset, limit=size), Path(folder, name), options.fasttext)
            for name, size in (("small", options.limit // GROWTH), ("large", options.limit))
        )
        for title, group in GROUPS.items():
            if re.search(options.only, title):
                heading(title, columns)
                for first, second in zip(group(small), group(large), strict=True):
                    print(row(first, second, options.memory))


if __name__ == "__main__":
    main()
