import signal
import subprocess
import sys

import numba
import numpy as np
import pytest
from numba.extending import overload
from sklearn.base import clone
from sklearn.pipeline import make_pipeline

from paravec import ClusterDriven, Corpus, ParagraphVector, Positivize, Word2Vec
from paravec.engine import Trainer
from paravec.experiments import cpu_seconds, sweep
from paravec.rivals.pdc_hdc import HDC, PDC
from paravec.storage import checkpoints

MODELS = [
    Word2Vec(),
    Word2Vec(architecture="skipgram"),
    ParagraphVector(),
    ParagraphVector(train_words=True),
    ParagraphVector(architecture="dm"),
    ClusterDriven(),
    ClusterDriven(measure="cosine"),
    ClusterDriven(cluster="pairwise"),
    ClusterDriven(local="cbow"),
    ClusterDriven(cluster="pairwise", local="skipgram"),
    PDC(),
    HDC(),
]
SMALL = {"vector_size": 12, "epochs": 4, "sample": 0.05}


@pytest.fixture(scope="module")
def corpus(topics):
    return Corpus.from_texts(topics[0][::4])


@pytest.fixture
def epochs(monkeypatch):
    """Counts the epochs trained in `done`, and presses Ctrl-C when that reaches `limit`."""

    def run(*arguments):
        if run.done == run.limit:
            run.limit = None
            raise KeyboardInterrupt
        run.done += 1
        return real(*arguments)

    real, run.done, run.limit = Trainer.run, 0, None
    monkeypatch.setattr(Trainer, "run", run)
    return run


@pytest.fixture
def interrupted(corpus, epochs, tmp_path):
    epochs.limit = 2
    with pytest.raises(KeyboardInterrupt):
        Word2Vec(**SMALL).fit(corpus, checkpoint=tmp_path / "state")
    return tmp_path / "state"


def bits(model):
    return {name: array.tobytes() for name, array in model.arrays_.items()}


@pytest.mark.filterwarnings("ignore:.*both sides of a dot product")
@pytest.mark.parametrize("penalty", [None, "l1", "l2", "project", "mean"])
@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_a_resumed_fit_gives_the_same_bits(model, penalty, corpus, epochs, tmp_path):
    model = clone(model).set_params(penalty=penalty, **SMALL)
    epochs.limit = 2
    with pytest.raises(KeyboardInterrupt):
        model.fit(corpus, checkpoint=tmp_path / "state")
    resumed = clone(model).fit(corpus, checkpoint=tmp_path / "state")
    assert epochs.done == 4
    assert bits(resumed) == bits(model.fit(corpus))
    assert not list(tmp_path.iterdir())


KILLED_WHILE_SAVING = """
import os, sys
from paravec import ClusterDriven, Corpus

saves = iter([False, False, True])
os.fsync = lambda file: next(saves) and os.kill(os.getpid(), 9)
ClusterDriven(local="cbow", **{settings}).fit(Corpus.load(sys.argv[1]), checkpoint=sys.argv[2])
"""


def test_a_process_killed_while_saving_resumes_from_the_epoch_before(corpus, epochs, tmp_path):
    corpus.save(tmp_path / "corpus")
    script, path = KILLED_WHILE_SAVING.format(settings=SMALL), tmp_path / "new folder/state"
    killed = subprocess.run([sys.executable, "-c", script, tmp_path / "corpus", path])
    assert killed.returncode == -signal.SIGKILL and len(list(path.parent.iterdir())) == 2

    resumed = ClusterDriven(local="cbow", **SMALL).fit(corpus, checkpoint=path)
    assert epochs.done == 2
    assert bits(resumed) == bits(clone(resumed).fit(corpus))
    assert not list(path.parent.iterdir())


def test_a_pipeline_passes_the_checkpoint_on(interrupted, corpus, epochs):
    pipeline = make_pipeline(Word2Vec(**SMALL), Positivize())
    vectors = pipeline.fit_transform(corpus, word2vec__checkpoint=interrupted)
    assert epochs.done == 4
    np.testing.assert_array_equal(vectors, pipeline.fit_transform(corpus))


@pytest.mark.parametrize(
    "change, named",
    [
        ({"architecture": "skipgram"}, "terms"),
        ({"penalty": "l1"}, "strengths"),
        ({"min_count": 30}, "texts"),
        *(({name: 2}, name) for name in ("vector_size", "window", "negative", "epochs", "n_jobs")),
        *(({name: 0.1}, name) for name in ("sample", "ns_exponent", "learning_rate")),
        ({"random_state": 1}, "random_state"),
    ],
)
def test_the_checkpoint_of_another_training_is_refused(interrupted, corpus, change, named):
    before = interrupted.read_bytes()
    with pytest.raises(ValueError, match=f"differs in .*{named}"):
        Word2Vec(**SMALL | change).fit(corpus, checkpoint=interrupted)
    assert interrupted.read_bytes() == before


def test_no_other_file_is_used_or_overwritten(interrupted, corpus):
    good = interrupted.read_bytes()
    Word2Vec(**SMALL).fit(corpus).save(interrupted)
    flipped = good[:-200] + bytes([good[-200] ^ 1]) + good[-199:]
    for content in (interrupted.read_bytes(), b"my thesis", b"", good[:-8], flipped):
        interrupted.write_bytes(content)
        with pytest.raises(ValueError, match="Cannot resume"):
            Word2Vec(**SMALL).fit(corpus, checkpoint=interrupted)
        assert interrupted.read_bytes() == content


def test_a_checkpoint_that_could_not_work_is_refused_before_training(corpus, epochs, tmp_path):
    with pytest.raises(ValueError, match="path of a file"):
        Word2Vec().fit(corpus, checkpoint=tmp_path)
    with pytest.raises(ValueError, match="random_state"):
        Word2Vec(random_state=None).fit(corpus, checkpoint=tmp_path / "state")
    (tmp_path / "file").touch()
    with pytest.raises(OSError):
        Word2Vec().fit(corpus, checkpoint=tmp_path / "file/state")
    assert epochs.done == 0


def two_trainings(corpus):
    return {
        str(seed): Word2Vec(random_state=seed, **SMALL).fit(corpus).document_vectors_.tolist()
        for seed in (0, 1)
    }


@pytest.fixture
def stopped_sweep(corpus, epochs, tmp_path, monkeypatch):
    """Interrupts a sweep halfway through its second training, and gives the checkpoints left."""
    monkeypatch.setenv("PARAVEC_CACHE", str(tmp_path))

    def stop(long_seconds):
        monkeypatch.setattr(checkpoints, "LONG_SECONDS", long_seconds)
        epochs.limit = 6
        with pytest.raises(KeyboardInterrupt):
            sweep(two_trainings, [{}], corpus=corpus, jobs=1)
        return list(tmp_path.glob("checkpoints/*/*"))

    return stop


def test_short_runs_in_a_sweep_write_nothing(stopped_sweep, tmp_path):
    assert not stopped_sweep(long_seconds=np.inf) and not (tmp_path / "checkpoints").exists()


def test_long_runs_in_a_sweep_resume_and_count_their_time_once(
    stopped_sweep, corpus, epochs, tmp_path, monkeypatch
):
    monkeypatch.setattr("time.thread_time", lambda: float(epochs.done))
    assert len(stopped_sweep(long_seconds=0)) == 2
    [result] = sweep(two_trainings, [{}], corpus=corpus, jobs=1)
    assert epochs.done == 8
    assert result.pop("seconds") == pytest.approx(8)
    assert result == two_trainings(corpus)
    assert not list(tmp_path.glob("checkpoints/*"))


def test_the_clock_of_a_training_stops_while_a_kernel_compiles(monkeypatch):
    ticks = []
    monkeypatch.setattr("time.thread_time", lambda: float(len(ticks)))

    def slow_to_compile():
        """Stands for a kernel."""

    @overload(slow_to_compile)
    def compile_it():
        ticks.append("compiling")
        return lambda: 1

    started = cpu_seconds()
    ticks.append("training")
    numba.njit(lambda: slow_to_compile())()
    ticks.append("training")
    assert "compiling" in ticks
    assert cpu_seconds() - started == pytest.approx(2)


def test_a_sweep_replaces_damaged_checkpoints(stopped_sweep, corpus, epochs):
    for path in stopped_sweep(long_seconds=0):
        path.write_bytes(path.read_bytes()[:-8])
    with pytest.warns(UserWarning, match="starts again"):
        [result] = sweep(two_trainings, [{}], corpus=corpus, jobs=1)
    assert epochs.done == 6 + 8 and result["1"] == two_trainings(corpus)["1"]
