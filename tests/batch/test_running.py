"""Whole batches, on real kernels."""

import errno
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path
from unittest.mock import Mock

import psutil
import pytest

from paravec.batch.pairs import write_pair


def test_a_batch_goes_on_past_failures_and_keeps_only_whole_results(project, monkeypatch):
    shadow = project.root / "jupyter/kernels/python3"
    shadow.mkdir(parents=True)
    spec = {"argv": ["false"], "display_name": "another Python", "language": "python"}
    (shadow / "kernel.json").write_text(json.dumps(spec))
    monkeypatch.setenv("JUPYTER_PATH", str(project.root / "jupyter"))
    monkeypatch.setattr("paravec.batch.status_lines.LOG_INTERVAL", 0)
    Path("input.txt").write_text("mine")
    project.add(
        "good",
        """
        from tqdm import tqdm
        from paravec.runs.progress import track
        assert list(track(tqdm("ab"), 3, 1)) == ["a", "b"]
        print("a real warning", file=sys.stderr)
        print(out)
        (out / "summary.txt").write_text("Use CCD.")
        (out / "seen.json").write_text(json.dumps([open(path).read(), rate, jobs, sys.executable]))
        """,
        parameters='path = ""\nrate = 0.1',
    )
    project.add("bad", '(out / "claims.json").write_text("[")\nraise KeyError("<b>oops</b>")')
    project.add("dead", "os._exit(1)")
    project.add("quits", "sys.exit(0)", "print('never')")
    project.add("start_here", "print([p.parent.name for p in out.parent.glob('*/seen.json')])")
    for name in ("good", "bad"):  # an older run's files
        Path("out", name).mkdir(parents=True)
        Path("out", name, "run.json").write_text("{}")
        Path("out", name, "old.csv").touch()

    result = project.paravec(
        "run", "demo", "--set", "path=input.txt", "rate=1e-3", "--out", "out", "--report"
    )

    assert result.exit_code == 1
    assert "2 of 5 notebooks finished" in result.stdout
    assert "Use CCD." in result.stdout
    assert "good: cell 4 of 4, 3 of 3 runs" in result.stdout
    assert "bad failed at cell 4 of 4" in result.stderr
    assert "KeyError: '<b>oops</b>'" in result.stderr
    assert "dead failed at cell 4 of 4 (`os._exit(1)`): the kernel died" in result.stderr
    assert "quits failed at cell 4 of 5" in result.stderr
    kept = {path.as_posix() for path in Path("out").glob("[bg]*/*")}
    assert "Its last finished results are kept" in result.stderr
    assert kept == {
        "out/bad/old.csv",
        "out/bad/run.json",
        "out/bad.failed/bad.ipynb",
        "out/bad.failed/run.json",
        "out/good/good.ipynb",
        "out/good/run.json",
        "out/good/seen.json",
        "out/good/summary.txt",
    }
    assert json.loads(Path("out/good/seen.json").read_text()) == ["mine", 0.001, 1, sys.executable]
    assert "['good']" in Path("out/start_here/start_here.ipynb").read_text()
    executed = Path("out/good/good.ipynb").read_text(encoding="utf-8")
    assert '"a real warning\\n"' in executed
    assert not [
        trace for trace in ("it/s", "display_data", "papermill", ".running") if trace in executed
    ]
    page = Path("out/index.html").read_text(encoding="utf-8")
    assert "&lt;b&gt;oops" in page
    assert "<b>oops" not in page


def test_a_notebook_that_stops_early_is_never_done(project):
    project.add("magic", "# a comment\n%%time\nx = 1", "open('reached', 'w')")
    project.add("leaves", "exit()", "open('reached', 'w')")
    project.add("expected", "pass")
    with Path("notebooks/expected.py").open("a") as script:
        script.write('\n# %% tags=["raises-exception"]\n1 / 0\n\n# %%\nopen("after", "w")\n')
    result = project.paravec("run", "demo")
    assert result.exit_code == 1
    assert "UsageError" in result.stderr
    folders = {path.name for path in Path("runs/demo").glob("[!.]*/")}
    assert folders == {"magic.failed", "leaves.failed", "expected"}
    assert (Path("reached").exists(), Path("after").exists()) == (False, True)


def test_a_failed_write_names_the_path_and_has_its_own_exit_code(project, monkeypatch):
    project.add("one")
    monkeypatch.setattr(Path, "mkdir", Mock(side_effect=OSError(errno.ENOSPC, "No space left")))
    result = project.paravec("run", "demo", "--out", "full")
    assert result.exit_code == 3
    assert f"{project.root / 'full'}: No space left. Free some space" in result.stderr


@pytest.mark.parametrize("mine", ["reviews/a.txt", "index.html"])
def test_a_file_of_the_users_own_is_never_replaced(project, mine):
    project.add("reviews")
    Path(mine).parent.mkdir(exist_ok=True)
    Path(mine).write_text("mine")
    result = project.paravec("run", "demo", "--out", ".")
    assert result.exit_code == 2
    assert "was not made by `paravec run`" in result.stderr
    assert Path(mine).read_text() == "mine"


def test_plain_papermill_runs_keep_their_tables_apart(project):
    project.add(
        "one",
        """
        from paravec.experiments import Experiment
        (Experiment("one", globals()).folder / "table.csv").write_text(str(epochs))
        """,
        parameters="epochs = 1",
    )
    write_pair(Path("notebooks/one.py"))
    for epochs in ("2", "5"):
        command = ["papermill", "notebooks/one.ipynb", "out.ipynb", "-p", "epochs", epochs]
        subprocess.run([sys.executable, "-m", *command], check=True, capture_output=True)
    assert sorted(path.read_text() for path in Path("runs").rglob("table.csv")) == ["2", "5"]


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)


def running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def stop_when_ready(how, meanwhile=lambda: None):
    """Start a batch, and signal it once its notebook has written its process id to `ready`."""
    command = [sys.executable, "-m", "paravec.cli", "run", "standard", "--jobs", "1", "--report"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as batch:
        try:
            wait_until(lambda: Path("ready").exists() or batch.poll() is not None)
            meanwhile()
            batch.send_signal(how)
            _, said = batch.communicate(timeout=60)
        finally:
            batch.kill()
    kernel = int(Path("ready").read_text())
    wait_until(lambda: not running(kernel))
    return batch.returncode, said.decode()


HANG = """
def hang():
    pathlib.Path("pid").write_text(str(os.getpid()))
    os.rename("pid", "ready")
    time.sleep(600)
"""


@pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")
def test_a_killed_batch_leaves_no_kernel_and_resumes_with_no_finished_run_lost(project):
    project.add(
        "slow",
        HANG,
        """
        from paravec.experiments import sweep

        def square(n):
            with open("computed", "a") as log:
                log.write(str(n))
            return {"square": n * n}

        def run(n):
            if n == 2 and not os.access("ready", os.F_OK):
                hang()
            return square(n)

        if not os.path.exists("ready"):
            (out / "half.csv").touch()
        results = sweep(run, [{"n": n} for n in range(4)], jobs=jobs)
        (out / "squares.json").write_text(json.dumps([r["square"] for r in results]))
        """,
    )
    stop_when_ready(signal.SIGKILL)
    assert Path("computed").read_text() == "01"
    assert not Path("runs/standard/slow").exists()

    assert project.paravec("run", "standard", "--jobs", "1").exit_code == 0
    assert Path("computed").read_text() == "0123"
    assert json.loads(Path("runs/standard/slow/squares.json").read_text()) == [0, 1, 4, 9]
    assert not list(Path("runs").rglob("half.csv"))


@pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")
def test_the_last_results_stay_through_a_second_batch_and_ctrl_c(project):
    def results():
        files = [*Path("runs/standard").glob("[!.]*"), *Path("runs/standard").glob("[!._]*/*")]
        return {file: file.read_bytes() for file in files if file.is_file()}

    def check_while_another_waits():
        command = [sys.executable, "-m", "paravec.cli", "run", "standard", "--only", "slow"]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as second:
            first_line = second.stdout.readline()
            second.kill()
        assert b"waiting" in first_line
        assert results() == finished

    project.add("slow", "(out / 'table.csv').write_text('finished')")
    assert project.paravec("run", "standard", "--report").exit_code == 0
    finished = results()
    assert {"index.html", "claims.md", "table.csv"} <= {file.name for file in finished}
    project.add("slow", HANG, "hang()")
    project.add("waiting", "open('started', 'w').close()")

    code, said = stop_when_ready(signal.SIGINT, check_while_another_waits)

    assert (code, "kept" in said) == (130, True)
    assert results() == finished
    assert not Path("started").exists()


@pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")
def test_a_terminated_batch_leaves_no_half_written_file(project, monkeypatch):
    monkeypatch.setenv("PARAVEC_CACHE", str(Path("cache").resolve()))
    writing = """
        from paravec.storage.files import atomic_path
        from paravec.storage.locations import cache_dir

        with atomic_path(cache_dir() / "corpora/a") as one, atomic_path(out / "b") as two:
            one.write_text("texts"), two.write_text("texts")
            hang()
        """
    project.add("slow", HANG, writing)
    assert stop_when_ready(signal.SIGTERM)[0] == 143
    assert not [*Path().rglob("*.part"), *Path().rglob("*.running")]
