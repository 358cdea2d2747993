"""From an objective and encoded texts to trained matrices, and to vectors for new texts."""

import hashlib
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np
from tqdm import tqdm

from paravec.data import Corpus
from paravec.data.counting import count_batches
from paravec.engine import (
    Matrix,
    Objective,
    Trainer,
    aligned_rows,
    inference_visits,
    training_visits,
)
from paravec.storage.checkpoints import Checkpoint, describe

from . import checks

LARGEST_ENTRY = 100  # healthy vectors stay below about 10
BLOCK_ROWS = 4096

Start = list[tuple[Matrix, np.ndarray, np.ndarray]]  # some rows' numbers, and their first values


@dataclass(frozen=True)
class Schedule:
    rate: float
    epochs: int
    seed: int
    threads: int
    verbose: bool


def train(
    objective: Objective, corpus: Corpus, size: int, schedule: Schedule, start: Start
) -> tuple[dict[Matrix, np.ndarray], list[float]]:
    """The matrices that the objective uses, and each epoch's loss."""
    used, words = objective.matrices, len(corpus.words)
    heights = [n * (m in used) for m, n in zip(Matrix, (words, words, len(corpus)), strict=True)]
    checks.fits_in_memory(sum(heights), size)
    matrices = [aligned_rows(height, size) for height in heights]

    # One side of each dot product starts random and the other at zero, as in word2vec.
    random = np.random.RandomState(schedule.seed)
    _randomise(matrices[Matrix.WORDS], size, random)
    if any(term.uses_document and term.target == Matrix.CONTEXTS for term in objective.terms):
        _randomise(matrices[Matrix.DOCUMENTS], size, random)
        matrices[Matrix.DOCUMENTS][np.diff(corpus.offsets) == 0] = 0
    for matrix, numbers, rows in start:
        matrices[matrix][numbers, :size] = rows

    checkpoint = Checkpoint(matrices, partial(describe, objective, corpus, size, schedule, start))
    losses = checkpoint.restore()
    trainer = Trainer(objective, corpus.counts, matrices, threads=schedule.threads, size=size)
    with _bar("Training", len(corpus.tokens), schedule, len(losses)) as bar:
        for epoch in range(len(losses), schedule.epochs):
            visits = training_visits(
                corpus.offsets, schedule.rate, epoch, schedule.epochs, schedule.seed
            )
            losses.append(trainer.run(corpus.tokens, visits, bar.update))
            bar.set_postfix_str(f"epoch {epoch + 1}/{schedule.epochs}, loss {losses[-1]:.4f}")
            _require_stable(matrices, objective, schedule)
            checkpoint.save(losses)

    for matrix in objective.projected:  # a row may never be touched, and threads' merges overshoot
        np.maximum(matrices[matrix], 0, out=matrices[matrix])
    del trainer, checkpoint  # they would keep the padded matrices alive
    return {matrix: _unpadded(matrices[matrix], size) for matrix in sorted(used)}, losses


def infer(
    objective: Objective,
    frozen: dict[Matrix, np.ndarray],
    counts: np.ndarray,
    tokens: np.ndarray,
    offsets: np.ndarray,
    schedule: Schedule,
) -> np.ndarray:
    """Fit a vector for each document against matrices that do not move."""
    size = next(iter(frozen.values())).shape[1]
    # Aligned rows are read faster, but for a few texts it takes longer to make them.
    if many := len(tokens) * schedule.epochs + len(offsets) > 10 * len(counts):
        checks.fits_in_memory(sum(map(len, frozen.values())) + len(offsets), size)
    documents = aligned_rows(len(offsets) - 1, size)
    matrices = [documents[:0], documents[:0], documents]
    for matrix, rows in frozen.items():
        if many or objective.terms[0].measure == "cosine":
            matrices[matrix] = aligned_rows(len(rows), size)
            matrices[matrix][:, :size] = rows
        else:
            matrices[matrix] = np.ascontiguousarray(rows, np.float32)

    seeds = _content_seeds(tokens, offsets, schedule.seed)
    trainer = Trainer(objective, counts, matrices, frozen.keys(), schedule.threads, size)
    with _bar("Inferring", len(tokens), schedule) if schedule.verbose else nullcontext() as bar:
        for visits in inference_visits(offsets, schedule.rate, schedule.epochs, seeds):
            trainer.run(tokens, visits, None if bar is None else bar.update)
    _require_stable([documents], objective, schedule)
    return _unpadded(documents, size)


def average(vectors: np.ndarray, tokens: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """VecAvg: the mean of each document's word vectors."""
    sums = np.empty((len(offsets) - 1, vectors.shape[1]), np.result_type(vectors, np.float32))
    vectors = np.ascontiguousarray(vectors)  # or SciPy would copy them for every batch
    for first, last, counts in count_batches(tokens, offsets, len(vectors)):
        sums[first:last] = counts.astype(np.float32) @ vectors
    sums /= np.maximum(np.diff(offsets), 1).astype(np.float32)[:, None]
    return sums


def _randomise(matrix: np.ndarray, size: int, random: np.random.RandomState) -> None:
    """Uniform in ±1/size, a block at a time so that no float64 copy of the whole is made."""
    for first in range(0, len(matrix), BLOCK_ROWS):
        block = matrix[first : first + BLOCK_ROWS, :size]
        block[:] = (2 * random.random_sample(block.shape) - 1) / size


def _unpadded(matrix: np.ndarray, size: int) -> np.ndarray:
    """The first `size` columns, moved together in place. `matrix` is of no use afterwards."""
    packed = matrix.reshape(-1)[: len(matrix) * size].reshape(len(matrix), size)
    for first in range(0, len(matrix), BLOCK_ROWS):
        packed[first : first + BLOCK_ROWS] = matrix[first : first + BLOCK_ROWS, :size]
    return packed


def _content_seeds(tokens: np.ndarray, offsets: np.ndarray, seed: int) -> np.ndarray:
    """Seeding from the text gives it the same vector alone or in any batch."""
    tokens, key = np.ascontiguousarray(tokens, "<i4"), seed.to_bytes(8, "little")
    digests = (
        hashlib.blake2b(tokens[start:stop].data, digest_size=8, key=key).digest()
        for start, stop in pairwise(offsets.tolist())
    )
    return np.frombuffer(b"".join(digests), "<u8")


def _bar(title: str, tokens: int, schedule: Schedule, epochs_done: int = 0) -> tqdm:
    return tqdm(
        desc=title,
        initial=tokens * epochs_done,
        total=tokens * schedule.epochs,
        unit=" tokens",
        unit_scale=True,
        disable=not schedule.verbose,
    )


def _require_stable(matrices: list[np.ndarray], objective: Objective, schedule: Schedule) -> None:
    for matrix in matrices:
        if not -LARGEST_ENTRY < matrix.min(initial=0) <= matrix.max(initial=0) < LARGEST_ENTRY:
            weaker = "a milder penalty" if callable(objective.penalty) else "lower penalty_strength"
            also = f", or {weaker}" if any(objective.strengths) else ""
            raise ValueError(
                f"Training diverged at learning_rate={schedule.rate:g}: the vectors grew past "
                f"{LARGEST_ENTRY}. Use a lower rate (0.025 and 0.05 are usual){also}."
            )
