"""An error may quote the user's rows. The screen shows it, and no file outside private/ does."""

from pathlib import Path


def test_the_error_of_a_run_on_a_users_file_is_kept_in_private(project):
    project.add("one", "int(pathlib.Path(data['path']).read_text())", parameters="data = None")
    Path("mine.txt").write_text("ann@example.org")
    done = project.paravec("run", "demo", "--report", "--set", "data={path: mine.txt}")
    assert done.exit_code == 1 and "ann@example.org" in done.output
    files = [path for path in Path("runs").rglob("*") if path.is_file()]
    quoting = [path for path in files if b"ann@" in path.read_bytes()]
    assert quoting == [Path("runs/demo/one.failed/private/one.ipynb")]
    assert "private/one.ipynb" in Path("runs/demo/index.html").read_text("utf-8")
