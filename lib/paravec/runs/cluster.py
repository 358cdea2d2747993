"""Give a sweep's runs to Dask workers. docs/cluster.md is the manual.

joblib's own Dask backend is not safe for long runs: it scatters arguments, which die with their
worker; it waits for ever on a task that the scheduler has given up; and while the cluster has one
thread, it runs everything at home.
"""

import os
import pickle
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from typing import Any

from joblib.parallel import get_active_backend

from paravec.runs import cluster_parcels
from paravec.storage.files import writing
from paravec.storage.locations import cache_dir

VARIABLE = "PARAVEC_SCHEDULER"


def is_chosen() -> bool:
    """Whether sweeps go to Dask: PARAVEC_SCHEDULER or `parallel_config(backend="dask")` says so."""
    return bool(os.environ.get(VARIABLE)) or _own_client() is not None


def check(address: str) -> None:
    """Raise now what a sweep on this scheduler would: it sends a worker an empty run."""
    list(results([partial(dict)], address))


def results(calls: list[partial[Any]], address: str = "") -> Iterator[Any]:
    """Have the workers make the calls, and yield each result as soon as it exists."""
    with ExitStack() as stack:
        client = _own_client() or stack.enter_context(_connect(address or os.environ[VARIABLE]))
        _wait_for_a_worker(client)
        folder = cache_dir().absolute()
        with writing(folder):
            folder.mkdir(parents=True, exist_ok=True)
            marker = stack.enter_context(tempfile.NamedTemporaryFile(dir=folder, prefix=".sweep-"))
        futures = _submit(client, calls, marker.name)
        for future in futures:
            stack.callback(future.release)  # the scheduler drops a waiting task that nobody wants

        from distributed import as_completed

        yield from map(_result, as_completed(futures, loop=client.loop))


def _submit(client: Any, calls: list[partial[Any]], marker: str) -> list[Any]:
    sent: dict[int, Any] = {}

    def send(value: Any) -> Any:
        """Each value goes once, as a task: scattered data would be lost with its worker."""
        if id(value) not in sent:
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Sending large graph")  # it advises scattering
                sent[id(value)] = client.submit(bytes, cluster_parcels.pack(value), pure=False)
        return sent[id(value)]

    # As bytes, so that the scheduler need not import paravec.
    entry = pickle.dumps(
        partial(cluster_parcels.unpack_and_call, cluster_parcels.running(), marker)
    )
    positional = [[send(value) for value in (call.func, *call.args)] for call in calls]
    keywords = [{name: send(value) for name, value in call.keywords.items()} for call in calls]
    return client.map(
        lambda *parcel: pickle.loads(entry)(*parcel), positional, keywords, pure=False
    )


def _result(future: Any) -> Any:
    from distributed import CancelledError, KilledWorker

    try:
        return future.result()
    except KilledWorker as error:
        raise ConnectionError(
            "Worker after worker died during one run. Give them more memory or time, and "
            "start again: the run resumes from its checkpoint."
        ) from error
    except CancelledError as error:
        raise ConnectionError(
            "The scheduler was lost. Start again: finished runs are cached."
        ) from error
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f"A worker cannot import {error.name}. Start the workers in this environment, "
            "and put your own modules on their PYTHONPATH."
        ) from error


def _own_client() -> Any:
    return getattr(get_active_backend()[0], "client", None)


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            "A scheduler needs Dask, which is an extra: run `pip install distributed` here and "
            f"for the workers, or leave out --scheduler and {VARIABLE}."
        ) from error
    try:
        return Client(address, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ConnectionError(
            f"No Dask scheduler answers at {address} ({error}). "
            "Give the address that `dask scheduler` prints, such as tcp://HOST:8786."
        ) from error


def _wait_for_a_worker(client: Any) -> None:
    import dask

    patience = dask.utils.parse_timedelta(dask.config.get("distributed.comm.timeouts.connect"))
    try:
        client.wait_for_workers(1, timeout=patience)
    except TimeoutError as error:
        address = client.scheduler.address
        raise TimeoutError(
            f"The scheduler at {address} still has no workers after {patience:g} s. "
            f"Start some with `dask worker {address}`, or wait for their jobs to start."
        ) from error
