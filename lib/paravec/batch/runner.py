"""Run a batch of notebooks. One that fails does not stop the others."""

import time
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import replace

from filelock import Timeout

from paravec.batch.cell_outputs import notices, rewrite_outputs, tidy
from paravec.batch.execute_notebook import Execution
from paravec.batch.outcomes import Outcome, Results
from paravec.batch.planning import Task
from paravec.batch.relative_links import move_prose
from paravec.batch.status_lines import Display
from paravec.batch.workspace import LAST
from paravec.experiments.table_formats import duration
from paravec.runs.progress import FORECAST
from paravec.runs.replay_or_train import BY_PROFILE, LACKS, PROFILE


class Batch:
    """Runs tasks into a folder of results, on `jobs` cores and any `scheduler`'s workers."""

    def __init__(self, results: Results, jobs: int, scheduler: str, display: Display) -> None:
        self._results, self._display = results, display
        self._jobs, self._scheduler = jobs, scheduler
        self._executions: list[Execution] = []
        self._stopping = False

    def run(self, tasks: list[Task]) -> list[Outcome]:
        """Run every task, the one that shows the others' claims after them."""
        for task in tasks:
            self._results.check_ours(task.name)
        others = self._run_together([task for task in tasks if task.name != LAST])
        return others + self._run_together([task for task in tasks if task.name == LAST])

    def _run_together(self, tasks: list[Task]) -> list[Outcome]:
        # Brief runs share the cores. A long run fills them.
        side_by_side = len(tasks) > 1 and all(task.is_brief for task in tasks)
        workers, jobs = (self._jobs, 1) if side_by_side else (1, self._jobs)
        futures: list[Future[Outcome]] = []
        with ThreadPoolExecutor(workers) as pool:
            try:
                futures.extend(pool.submit(self._take_turn, task, jobs) for task in tasks)
                return [future.result() for future in futures]
            except BaseException:
                self._stopping = True
                running = [future for future in futures if not future.cancel()]
                while wait(running, timeout=0.1).not_done:  # repeatedly: a kernel may be starting
                    for execution in self._executions:
                        execution.stop()
                raise

    def _take_turn(self, task: Task, jobs: int) -> Outcome:
        while not self._stopping:
            try:
                with self._results.lock(task.name).acquire(timeout=0.5):
                    return self._run_one(task, jobs)
            except Timeout:
                self._display.update(task.name, "waiting for another batch that is running it")
        raise InterruptedError

    def _run_one(self, task: Task, jobs: int) -> Outcome:
        if task.source.suffix == ".ipynb" and task.source.with_suffix(".py").exists():
            self._display.say(f"{task.name}: running the .ipynb, which was edited after the .py")
        self._display.update(task.name, "starting")
        by_profile = " ".join(name for name in task.settings if name not in task.overrides)
        profile = {PROFILE: task.profile, BY_PROFILE: by_profile}
        task = replace(task, environment=task.environment | profile)
        told: list[str] = []

        def show(status: str) -> None:
            """Pass on how long it will take, or what a replay lacks, as its training starts."""
            for notice in notices(execution.notebook, (LACKS, FORECAST))[len(told) :]:
                told.append(notice)
                self._display.say(f"{task.name}: {notice}")
            self._display.update(task.name, status)

        start = time.monotonic()
        outcome = Outcome(task.name, task.profile, task.overrides, 0.0, "")
        with self._results.scratch(outcome) as folder:
            execution = Execution(task, folder, jobs, self._scheduler, show)
            self._executions.append(execution)
            error = execution.run()
            if error and self._stopping:  # it did not fail, so its last results still stand
                raise InterruptedError
            outcome = replace(outcome, seconds=time.monotonic() - start, error=error)
            move_prose(execution.notebook, task.source, self._results.root / task.name)
            notebook = tidy(execution.notebook, task.profile, task.settings)
            rewrite_outputs(notebook, lambda text: text.replace(folder.name, task.name))
            self._results.keep(outcome, notebook, folder, is_private=task.names_a_file)
        status = "FAILED after" if error else "done in"
        self._display.finish(task.name, f"{status} {duration(outcome.seconds)}")
        return outcome
