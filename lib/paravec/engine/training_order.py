"""The order of training. A visit is one pass over one document, with its own seed and rate."""

from collections.abc import Iterator

import numpy as np

from .step_plans import SEGMENT

INFERENCE_BATCH = 50_000  # documents × epochs
FINAL_RATE = 1e-4  # the share of the first rate that the linear decay ends on

_VISIT = np.dtype(
    [("start", "i8"), ("stop", "i8"), ("document", "i8"), ("seed", "u8"), ("rate", "f4"),
     ("kept", "i4"), ("loss", "f8")],
    align=True,
)  # fmt: skip


def _in_order(offsets: np.ndarray, epochs: int) -> tuple[np.ndarray, np.ndarray]:
    """Each document's visits in turn, and their epochs. A long one has several in each epoch."""
    offsets = offsets.astype(np.int64, copy=False)
    parts = -((offsets[:-1] - offsets[1:]) // SEGMENT)
    documents = np.arange(len(parts)).repeat(parts * epochs)
    places = np.arange(len(documents)) - documents.searchsorted(documents)
    epoch, part = np.divmod(places, parts[documents])
    visits = np.zeros(len(documents), _VISIT)
    visits["document"] = documents
    visits["start"] = starts = offsets[documents] + part * SEGMENT
    visits["stop"] = np.minimum(starts + SEGMENT, offsets[1:][documents])
    visits["seed"] = part * (SEGMENT * epochs) + epoch
    return visits, epoch


def training_visits(
    offsets: np.ndarray, rate: float, epoch: int, epochs: int, seed: int
) -> np.ndarray:
    """An epoch's visits, shuffled, at a rate that falls linearly with the tokens seen."""
    random = np.random.RandomState([seed, epoch])  # NumPy promises never to change this stream
    visits, _ = _in_order(offsets, 1)
    visits = visits[random.permutation(len(visits))]
    visits["seed"] = random.randint(0, 2**64, size=len(visits), dtype=np.uint64)
    lengths = visits["stop"] - visits["start"]
    done = (epoch + (np.cumsum(lengths) - lengths) / lengths.sum()) / epochs
    visits["rate"] = rate * np.maximum(1 - done, FINAL_RATE)
    return visits


def inference_visits(
    offsets: np.ndarray, rate: float, epochs: int, seeds: np.ndarray
) -> Iterator[np.ndarray]:
    """Batches of visits in which nothing depends on a document's companions.

    A document's epochs follow one another, while its words' rows are still in the CPU's cache.
    """
    step = max(INFERENCE_BATCH // epochs, 1)
    for first in range(0, len(seeds), step):
        visits, epoch = _in_order(offsets[first : first + step + 1], epochs)
        visits["document"] += first
        visits["seed"] += seeds[visits["document"]]
        visits["rate"] = rate * (1 - epoch / epochs)
        yield visits
