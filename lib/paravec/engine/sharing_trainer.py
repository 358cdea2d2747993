"""The trainer for shared negatives, which has a kernel and a working memory of its own."""

from functools import partial

import numpy as np

from paravec.machine.threads import Job, Progress, run_jobs

from .desk import Desk, empty_desk
from .objective import Source
from .shared_loop import train_shared
from .trainer import Trainer

WINDOWS = (Source.WINDOW, Source.WINDOW_AND_DOCUMENT, Source.DIVIDED_WINDOW)


class SharingTrainer(Trainer):
    """For training alone, and not with the cosine measure."""

    def _memory(self, counts: np.ndarray, width: int) -> Desk:
        if sum(term.source in WINDOWS for term in self.objective.terms) > 1:
            raise ValueError("A model with two terms on windows needs shared_negatives=False.")
        return empty_desk(self.objective, counts, width)

    def _run(self, jobs: list[Job], tokens: np.ndarray, progress: Progress) -> None:
        endings = []
        for worker, job in enumerate(jobs):
            _, desk = self.workers[worker]
            desk.state[0] = job.items["seed"].sum()
            finish = partial(self._finish, worker, tokens)
            endings.append(Job(finish, job.items[-1:], job.sizes[-1:]))
        run_jobs(jobs, progress)
        run_jobs(endings, None)

    def _train(self, worker: int, tokens: np.ndarray, visits: np.ndarray) -> None:
        train_shared(*self.workers[worker], tokens, visits, False)

    def _finish(self, worker: int, tokens: np.ndarray, last_visit: np.ndarray) -> None:
        """Finish the texts that are still under way. Their loss counts as the last visit's."""
        last_visit["loss"] += train_shared(*self.workers[worker], tokens, last_visit[:0], True)
