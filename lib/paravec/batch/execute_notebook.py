"""Execute one notebook with papermill, on a kernel of this very Python.

This drives papermill's client itself. `papermill.execute_notebook` cannot give a kernel its own
environment or report a cell's progress, and it takes `sys.exit(0)` for success.
"""

import os
import re
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient.exceptions import DeadKernelError
from nbformat import NotebookNode
from papermill.clientwrap import PapermillNotebookClient
from papermill.engines import NotebookExecutionManager
from papermill.iorw import load_notebook_node
from papermill.parameterize import parameterize_notebook

from paravec.batch.cell_outputs import plain
from paravec.batch.planning import Task
from paravec.runs.progress import MIME_TYPE
from paravec.storage.files import remove_scratch
from paravec.storage.locations import cache_dir
from paravec.storage.run_inputs import RECORD_TO

THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


class _StoppedEarly(Exception):
    """A cell failed, or asked the kernel to exit."""


class _Client(PapermillNotebookClient):
    """Hands the counts of finished runs to `on_progress`, and keeps them out of the notebook."""

    on_progress: Callable[[dict[str, int]], None]

    def process_message(self, msg: dict[str, Any], cell: NotebookNode, cell_index: int) -> Any:
        if MIME_TYPE in msg["content"].get("data", {}):
            return self.on_progress(msg["content"]["data"][MIME_TYPE])
        return super().process_message(msg, cell, cell_index)


class Execution:
    """One run of a notebook. Afterwards `notebook` holds its outputs, as far as it got."""

    def __init__(
        self, task: Task, folder: Path, jobs: int, scheduler: str, show: Callable[[str], None]
    ) -> None:
        supplied = {"output_dir": str(folder), "jobs": jobs, "replay": task.replay}
        values = task.settings | {k: v for k, v in supplied.items() if k in task.parameters}
        self.notebook = parameterize_notebook(load_notebook_node(task.notebook), values)
        # Or an older ipykernel prints a warning about its debugger, here and in the kernel.
        os.environ.setdefault("PYDEVD_DISABLE_FILE_VALIDATION", "1")
        self._environment = dict.fromkeys(THREAD_LIMITS, str(jobs)) | os.environ | task.environment
        self._environment |= {"PARAVEC_SCHEDULER": scheduler, "TQDM_DISABLE": "1"}
        self._environment.pop("MPLBACKEND", None)  # only the inline one puts plots in the notebook
        # With no folder to search, another `python3` kernel cannot shadow this environment's.
        self._kernel = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
        self._show = show
        self._position, self._source = "start-up", ""

    def run(self) -> str:
        """Run every cell. Returns what went wrong and where, or "" if nothing did."""
        try:
            self.drive(NotebookExecutionManager(self.notebook, progress_bar=False))
        except _StoppedEarly as cause:
            return self._failure(plain(str(cause)))
        except DeadKernelError:
            return self._failure("the kernel died. If memory ran out, try a lower --jobs")
        except RuntimeError as error:
            return self._failure(f"the kernel failed: {error}")
        return ""

    def stop(self) -> None:
        """Kill the kernel, from any thread, and delete what it had half written."""
        if process := getattr(self._kernel.provisioner, "process", None):
            process.kill()
            process.wait()
            for folder in filter(None, [cache_dir(), self._environment.get(RECORD_TO)]):
                remove_scratch(Path(folder), process.pid)

    def drive(self, manager: NotebookExecutionManager) -> None:
        """Start the kernel, and have papermill's client send it the cells."""
        manager.notebook_start()
        # A socket's path may be only about 100 bytes long, so a long TMPDIR will not do.
        parent = "/tmp" if len(tempfile.gettempdir()) > 60 and os.name == "posix" else None
        with tempfile.TemporaryDirectory(prefix="paravec-", dir=parent) as sockets:
            self._kernel.connection_file = str(Path(sockets, "kernel.json"))
            if os.name == "posix":  # kernels that start together race for TCP ports
                self._kernel.transport, self._kernel.ip = "ipc", str(Path(sockets, "k"))
            client = _Client(
                manager,
                km=self._kernel,
                timeout=None,
                startup_timeout=300,
                iopub_timeout=60,
                shutdown_kernel="immediate",
                on_cell_execute=self._begin_cell,
                on_cell_executed=self._end_cell,
            )
            client.on_progress = self._count_runs
            # What cells print reaches the notebook; the process itself only prints a banner.
            client.execute(cleanup_kc=True, env=self._environment, stdout=subprocess.DEVNULL)

    def _begin_cell(self, cell: NotebookNode, cell_index: int) -> None:
        runs = [c.cell_type == "code" and bool(c.source.strip()) for c in self.notebook.cells]
        self._position = f"cell {sum(runs[: cell_index + 1])} of {sum(runs)}"
        self._source = cell.source
        self._show(self._position)

    def _end_cell(self, cell: NotebookNode, cell_index: int, execute_reply: dict[str, Any]) -> None:
        """Go by the kernel's reply: papermill takes exits and a magic's misuse for success."""
        reply = execute_reply["content"]
        if any(request["source"] == "ask_exit" for request in reply.get("payload", [])):
            raise _StoppedEarly("it called exit()")
        errors = [output for output in cell.outputs if output.output_type == "error"]
        errors += [reply] if reply["status"] != "ok" else []
        if errors and "raises-exception" not in cell.metadata.tags:
            raise _StoppedEarly(f"{errors[0].get('ename', 'aborted')}: {errors[0].get('evalue')}")

    def _count_runs(self, counts: dict[str, int]) -> None:
        runs = ", {done} of {total} runs".format(**counts) if counts else ""
        self._show(self._position + runs)

    def _failure(self, cause: str) -> str:
        code = re.search(r"^[^#\s].*", self._source, re.MULTILINE)
        return f"{self._position}{f' (`{code[0][:60]}`)' if code else ''}: {cause}"
