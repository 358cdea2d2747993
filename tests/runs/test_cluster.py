"""Sweeps on a real Dask scheduler and two worker processes, all on loopback."""

import json
import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import pytest
from threadpoolctl import threadpool_info
from typer.testing import CliRunner

from paravec import ClusterDriven, Corpus
from paravec.cli import app
from paravec.data import load_dataset
from paravec.engine import Trainer
from paravec.experiments import Experiment, sweep
from paravec.runs import cluster_parcels
from paravec.storage import checkpoints

dask = pytest.importorskip("dask")
distributed = pytest.importorskip("distributed")

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
NOTEBOOK = ["--only", "table6_small_data"]
TEXTS = [f"w{i % 7} w{i % 5} w{i % 3} w{i % 11}" for i in range(200)]


class Cluster:
    def __init__(self, folder):
        self.folder, self.processes = folder, []
        self.start("scheduler", "--port", "0", "--scheduler-file", "scheduler.json")
        while not (file := folder / "scheduler.json").exists() or "}" not in file.read_text():
            assert self.processes[0].poll() is None
            time.sleep(0.05)
        self.address = json.loads(file.read_text())["address"]

    def start(self, *arguments):
        # The workers ask for two BLAS threads, which the sweep must overrule.
        environment = os.environ | {"OPENBLAS_NUM_THREADS": "2", "OMP_NUM_THREADS": "2"}
        environment["DASK_TEMPORARY_DIRECTORY"] = str(self.folder)
        command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK]
        self.processes.append(subprocess.Popen(command, cwd=self.folder, env=environment))

    def client(self):
        return distributed.Client(self.address, timeout=120)

    def staff(self):
        """Bring the number of live workers up to two, and return their process ids."""
        while len(pids := {p.pid for p in self.processes[1:] if p.poll() is None}) < 2:
            self.start("worker", self.address, "--nthreads", "1", "--no-nanny")
        with self.client() as client:
            client.wait_for_workers(2, timeout=120)
        return pids

    def stop(self):
        for process in self.processes:
            process.kill()
            process.wait()


@pytest.fixture(scope="module")
def shared_cluster(tmp_path_factory):
    cluster = Cluster(tmp_path_factory.mktemp("cluster"))
    yield cluster
    cluster.stop()


@pytest.fixture
def cluster(shared_cluster, monkeypatch):
    shared_cluster.workers = shared_cluster.staff()
    monkeypatch.setenv("PARAVEC_SCHEDULER", shared_cluster.address)
    return shared_cluster


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("PARAVEC_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def paravec_run(*options):
    return CliRunner().invoke(app, ["run", "demo", *map(str, options)], catch_exceptions=False)


def test_a_batch_sends_its_runs_to_the_workers(cluster, tmp_path, monkeypatch):
    for folder in ("notebooks", "params"):
        (tmp_path / folder).mkdir()
    (tmp_path / "notebooks/jupytext.toml").touch()
    (tmp_path / "notebooks/one.py").write_text(
        '# %% tags=["parameters"]\noutput_dir = ""\n'
        "# %%\nimport os\nfrom paravec.experiments import Experiment\n"
        "Experiment('one', globals()).grid(lambda seed: {'process': os.getpid()}, seed=[0, 1])\n"
    )
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PARAVEC_SCHEDULER")
    done = paravec_run("--scheduler", cluster.address)
    assert done.exit_code == 0, done.output
    assert set(pd.read_csv("runs/demo/one/runs.csv")["process"]) <= cluster.workers


def test_workers_map_the_corpus_and_keep_to_one_thread(cluster, tmp_path, cache):
    def run(corpus):
        return {
            "process": os.getpid(),
            "threads": max(pool["num_threads"] for pool in threadpool_info()),
            "file": str(cluster_parcels.mapped_file(corpus)),
            "tokens": np.array(corpus.tokens),
            "split": corpus.tokenizer and corpus.tokenizer("a b"),
        }

    in_memory = Corpus.from_texts(TEXTS, tokenizer=lambda text: text.split()[::-1])
    Corpus.from_texts(TEXTS).save(tmp_path / "saved.corpus")
    corpora = [Corpus.load(tmp_path / "saved.corpus", mmap=True), in_memory]
    results = sweep(run, [{"corpus": corpus} for corpus in corpora])
    assert results[0]["file"] == str(tmp_path / "saved.corpus")
    assert results[1]["file"].startswith(str(cache)) and results[1]["split"] == ["b", "a"]
    for corpus, result in zip(corpora, results, strict=True):
        assert result["process"] in cluster.workers and result["threads"] == 1
        np.testing.assert_array_equal(result["tokens"], corpus.tokens)


def test_a_client_of_ones_own_will_do(cluster, monkeypatch):
    monkeypatch.delenv("PARAVEC_SCHEDULER")
    with cluster.client(), joblib.parallel_config(backend="dask"):
        [result] = sweep(lambda: {"process": os.getpid()}, [{}], jobs=1)
    assert result["process"] in cluster.workers


def test_a_grids_runs_load_their_data_on_the_workers(cluster, tmp_path):
    def run(size):
        yield {"process": os.getpid(), "texts": len(load_dataset("demo_rt", limit=size).texts)}

    experiment = Experiment("one", {"output_dir": str(tmp_path)})
    frame = experiment.grid(run, size=[20, 40]).frame
    assert frame["texts"].tolist() == [20, 40] and set(frame["process"]) <= cluster.workers


def test_a_runs_error_reaches_the_notebook(cluster):
    with pytest.raises(ZeroDivisionError):
        sweep(lambda x: {"y": 1 / x}, [{"x": x} for x in range(5)])


def test_workers_with_other_code_are_refused(cluster, monkeypatch):
    monkeypatch.setitem(cluster_parcels.running(), "paravec", "0.0.1")
    done = paravec_run(*NOTEBOOK)
    assert done.exit_code == 2 and "comes from paravec 0.0.1" in done.output


def test_a_file_that_workers_cannot_see_is_named(cluster, monkeypatch, cache):
    corpus = Corpus.from_texts(TEXTS)
    monkeypatch.setattr(cluster_parcels, "mapped_file", lambda _: cache / "on one machine only")
    with pytest.raises(FileNotFoundError, match="cannot see .* PARAVEC_CACHE"):
        sweep(lambda corpus: {}, [{"corpus": corpus}])


def test_killing_a_worker_in_mid_run_loses_nothing(cluster, tmp_path, cache):
    marker = str(tmp_path / "killed")

    def run(corpus, seed):
        def epoch(*arguments):
            if seed == 1 and len(trained) == 3 and not os.access(marker, os.F_OK):
                Path(marker).touch()
                os.kill(os.getpid(), 9)
            trained.append(1)
            return real(*arguments)

        trained, real = [], Trainer.run
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(Trainer, "run", epoch)
            patch.setattr(checkpoints, "LONG_SECONDS", 0)
            model = ClusterDriven(epochs=5, sample=0, random_state=seed).fit(corpus)
        return {"trained": len(trained), **model.arrays_}

    corpus = Corpus.from_texts(TEXTS)
    results = sweep(run, [{"seed": seed} for seed in range(6)], corpus=corpus)
    assert [result["trained"] for result in results] == [5, 2, 5, 5, 5, 5]
    for seed, result in enumerate(results):
        model = ClusterDriven(epochs=5, sample=0, random_state=seed).fit(corpus)
        assert all(result[name].tobytes() == a.tobytes() for name, a in model.arrays_.items())
    assert not list(cache.glob("checkpoints/*"))


def test_a_lost_scheduler_is_an_error_and_no_endless_wait(cluster):
    """The last test to use the cluster, which it ends."""
    scheduler = cluster.processes[0].pid
    with (
        dask.config.set({"distributed.comm.timeouts.connect": "3s"}),
        pytest.raises(ConnectionError, match="scheduler was lost"),
    ):
        sweep(lambda: os.kill(scheduler, 9) or {}, [{}])


@pytest.fixture
def impatient():
    with dask.config.set({"distributed.comm.timeouts.connect": "0.5s"}):
        yield


def test_an_unreachable_scheduler_is_named_before_any_notebook_runs(impatient, tmp_path):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{reserved.getsockname()[1]}"
        done = paravec_run(*NOTEBOOK, "--scheduler", address, "--out", tmp_path / "out")
    assert done.exit_code == 2 and f"No Dask scheduler answers at {address}" in done.output
    assert not (tmp_path / "out").exists()


def test_a_scheduler_without_workers_is_named(impatient, tmp_path):
    empty = Cluster(tmp_path)
    try:
        with (
            empty.client(),
            joblib.parallel_config(backend="dask"),
            pytest.raises(TimeoutError, match="has no workers"),
        ):
            sweep(lambda: {}, [{}])
    finally:
        empty.stop()


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    done = paravec_run(*NOTEBOOK, "--scheduler", "unused")
    assert done.exit_code == 2 and "pip install distributed" in done.output
