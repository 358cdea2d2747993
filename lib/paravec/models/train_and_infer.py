"""From an objective and encoded texts to trained matrices, and from words to their mean."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from tqdm import tqdm

from paravec.data import Corpus
from paravec.data.counting import sorted_batches
from paravec.engine import (
    Matrix,
    Objective,
    SharingTrainer,
    Trainer,
    aligned_rows,
    training_visits,
)
from paravec.machine.compiling import kernel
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
    shared_negatives: bool  # in training; inference never shares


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
    kind = SharingTrainer if schedule.shared_negatives else Trainer
    trainer = kind(objective, corpus.counts, matrices, threads=schedule.threads, size=size)
    with progress_bar("Training", len(corpus.tokens), schedule, len(losses)) as bar:
        for epoch in range(len(losses), schedule.epochs):
            visits = training_visits(
                corpus.offsets, schedule.rate, epoch, schedule.epochs, schedule.seed
            )
            losses.append(trainer.run(corpus.tokens, visits, bar.update))
            bar.set_postfix_str(f"epoch {epoch + 1}/{schedule.epochs}, loss {losses[-1]:.4f}")
            require_stable(matrices, objective, schedule)
            checkpoint.save(losses)

    for matrix in objective.projected:  # a row may never be touched, and threads' merges overshoot
        np.maximum(matrices[matrix], 0, out=matrices[matrix])
    del trainer, checkpoint  # they would keep the padded matrices alive
    return {matrix: unpadded(matrices[matrix], size) for matrix in sorted(used)}, losses


def average(vectors: np.ndarray, tokens: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """VecAvg: the mean of each document's word vectors."""
    vectors = np.ascontiguousarray(vectors, np.result_type(vectors, np.float32))
    means = np.zeros((len(offsets) - 1, vectors.shape[1]), vectors.dtype)
    for first, last, words, starts in sorted_batches(tokens, offsets, len(vectors)):
        _average(vectors, words, starts, means[first:last])
    return means


@kernel
def _average(vectors: np.ndarray, words: np.ndarray, starts: np.ndarray, means: np.ndarray) -> None:
    """A document's `words` are sorted, so each is added once, times its count."""
    for document in range(len(means)):
        mean, start, stop = means[document], starts[document], starts[document + 1]
        count = 0
        for place in range(start, stop):
            count += 1
            if place + 1 == stop or words[place + 1] != words[place]:
                vector = vectors[words[place]]
                for k in range(len(mean)):
                    mean[k] += np.float32(count) * vector[k]
                count = 0
        for k in range(len(mean)):
            mean[k] /= np.float32(max(stop - start, 1))


def _randomise(matrix: np.ndarray, size: int, random: np.random.RandomState) -> None:
    """Uniform in ±1/size, a block at a time so that no float64 copy of the whole is made."""
    for first in range(0, len(matrix), BLOCK_ROWS):
        block = matrix[first : first + BLOCK_ROWS, :size]
        block[:] = (2 * random.random_sample(block.shape) - 1) / size


def unpadded(matrix: np.ndarray, size: int) -> np.ndarray:
    """The first `size` columns, moved together in place. `matrix` is of no use afterwards."""
    packed = matrix.reshape(-1)[: len(matrix) * size].reshape(len(matrix), size)
    for first in range(0, len(matrix), BLOCK_ROWS):
        packed[first : first + BLOCK_ROWS] = matrix[first : first + BLOCK_ROWS, :size]
    return packed


def progress_bar(title: str, tokens: int, schedule: Schedule, epochs_done: int = 0) -> tqdm:
    return tqdm(
        desc=title,
        initial=tokens * epochs_done,
        total=tokens * schedule.epochs,
        unit=" tokens",
        unit_scale=True,
        disable=not schedule.verbose,
    )


def require_stable(matrices: list[np.ndarray], objective: Objective, schedule: Schedule) -> None:
    for matrix in matrices:
        if not -LARGEST_ENTRY < matrix.min(initial=0) <= matrix.max(initial=0) < LARGEST_ENTRY:
            weaker = "a milder penalty" if callable(objective.penalty) else "lower penalty_strength"
            also = f", or {weaker}" if any(objective.strengths) else ""
            raise ValueError(
                f"Training diverged at learning_rate={schedule.rate:g}: the vectors grew past "
                f"{LARGEST_ENTRY}. Use a lower rate (0.025 and 0.05 are usual){also}."
            )
