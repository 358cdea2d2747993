"""The trainer for shared negatives, which has a kernel and a working memory of its own."""

import numpy as np

from paravec.machine.threads import Job, Progress, run_jobs

from .desk import Desk, empty_desk
from .shared_loop import train_shared
from .trainer import Trainer


class SharingTrainer(Trainer):
    """No matrix may be frozen, and no measure may be the cosine."""

    def _memory(self, counts: np.ndarray, width: int) -> Desk:
        return empty_desk(self.objective, counts, width)

    def _run(self, jobs: list[Job], tokens: np.ndarray, progress: Progress) -> None:
        for job, (_, desk) in zip(jobs, self.workers, strict=True):
            desk.state[0] = job.items["seed"].sum()
        run_jobs(jobs, progress)
        for job, worker in zip(jobs, self.workers, strict=True):
            job.items["loss"][-1:] += train_shared(*worker, tokens, job.items[:0], True)

    def _train(self, worker: int, tokens: np.ndarray, visits: np.ndarray) -> None:
        train_shared(*self.workers[worker], tokens, visits, False)
