"""Vectors for new texts, each fitted against matrices that do not move."""

import hashlib
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from paravec.engine import Matrix, Objective, Trainer, aligned_rows, inference_visits
from paravec.engine.step_plans import SEGMENT

from . import checks
from .train_and_infer import Schedule, progress_bar, require_stable, unpadded


@dataclass(eq=False)
class Inference:
    """Can be used again, by one thread at a time, and sees any change to the `frozen` matrices."""

    objective: Objective
    frozen: dict[Matrix, np.ndarray]
    counts: np.ndarray
    schedule: Schedule

    def __post_init__(self) -> None:
        self.size = next(iter(self.frozen.values())).shape[1]
        self.reads_in_place = not self.objective.has_cosine and all(
            rows.dtype == np.float32 and rows.flags.c_contiguous for rows in self.frozen.values()
        )

    def vectors(self, tokens: np.ndarray, offsets: np.ndarray) -> np.ndarray:
        schedule = self.schedule
        seeds = _content_seeds(tokens, offsets, schedule.seed)
        # Aligned rows are read faster, but for a few texts it takes longer to make them.
        many = len(tokens) * schedule.epochs + len(offsets) > 10 * len(self.counts)
        in_place = self.reads_in_place and not many
        is_lone = len(seeds) == 1 and 0 < offsets[1] - offsets[0] <= SEGMENT
        if in_place and is_lone and not schedule.verbose:
            return self._lone_vector(tokens[offsets[0] : offsets[1]], seeds)
        if many:
            checks.fits_in_memory(sum(map(len, self.frozen.values())) + len(offsets), self.size)
        documents = aligned_rows(len(seeds), self.size)
        trainer = self._trainer(documents, in_place, schedule.threads)
        bar = progress_bar("Inferring", len(tokens), schedule) if schedule.verbose else None
        with nullcontext() if bar is None else bar:
            for visits in inference_visits(offsets, schedule.rate, schedule.epochs, seeds):
                trainer.run(tokens, visits, None if bar is None else bar.update)
        require_stable([documents], self.objective, schedule)
        return unpadded(documents, self.size)

    def _lone_vector(self, tokens: np.ndarray, seeds: np.ndarray) -> np.ndarray:
        """Setting up takes longer than fitting one text, so it is done once for all calls."""
        trainer, document, usual_visits = self._for_lone_texts
        document.fill(0)
        visits = usual_visits.copy()
        visits["stop"] = len(tokens)
        visits["seed"] += seeds
        trainer.run(tokens, visits, None)
        require_stable([document], self.objective, self.schedule)
        return document[:, : self.size].copy()

    @cached_property
    def _for_lone_texts(self) -> tuple[Trainer, np.ndarray, np.ndarray]:
        """A trainer, the row that it fits, and the visits to a text of one token with seed 0."""
        document, schedule = aligned_rows(1, self.size), self.schedule
        offsets, seeds = np.array([0, 1]), np.zeros(1, np.uint64)
        [visits] = inference_visits(offsets, schedule.rate, schedule.epochs, seeds)
        return self._trainer(document, in_place=True, threads=1), document, visits

    def _trainer(self, documents: np.ndarray, in_place: bool, threads: int) -> Trainer:
        matrices = [documents[:0], documents[:0], documents]
        for matrix, rows in self.frozen.items():
            if in_place:
                matrices[matrix] = rows
            else:
                matrices[matrix] = aligned_rows(len(rows), self.size)
                matrices[matrix][:, : self.size] = rows
        return Trainer(
            self.objective, self.counts, matrices, self.frozen.keys(), threads, self.size
        )


def _content_seeds(tokens: np.ndarray, offsets: np.ndarray, seed: int) -> np.ndarray:
    """Seeding from the text gives it the same vector alone or in any batch."""
    tokens, key = np.ascontiguousarray(tokens, "<i4"), seed.to_bytes(8, "little")
    digests = (
        hashlib.blake2b(tokens[start:stop].data, digest_size=8, key=key).digest()
        for start, stop in pairwise(offsets.tolist())
    )
    return np.frombuffer(b"".join(digests), "<u8")
