import json
from pathlib import Path
from unittest.mock import Mock

import nbformat
import pytest

from paravec.batch.cell_outputs import tidy
from paravec.batch.outcomes import Outcome, Results
from paravec.batch.planning import plan
from paravec.batch.publishing import NotPublished, publish, without_paths
from paravec.batch.workspace import Workspace
from paravec.experiments.ledger.entries import RULES_VERSION
from paravec.storage.files import write_text


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def test_a_published_notebook_has_no_trace_of_the_machine_or_the_day(project):
    project.add("other")
    project.add(
        "one",
        """
        import warnings
        warnings.warn("take care")
        print(out / "table.csv", os.getcwd(), json.__file__, object())
        (out / "table.csv").write_text("size")
        (out / "summary.txt").write_text(os.getcwd(), encoding="utf-8")
        (out / "private").mkdir()
        """,
        parameters="size = 1",
        standard="size: 2",
        prose="See [the other](other.ipynb) and [the manual](../docs/a.md#b).",
    )
    command = ("run", "standard", "--only", "one", "--publish")
    assert project.paravec(*command).exit_code == 0
    first = contents("figures/one")
    assert sorted(first) == ["one.ipynb", "summary.txt", "table.csv"]
    assert first["summary.txt"] == b"."
    assert Path("figures/claims.md").exists()
    text = first["one.ipynb"].decode()
    nbformat.validate(nbformat.reads(text, as_version=4))
    for kept in ("size = 2", "UserWarning: take care", "figures/one/table.csv . python/"):
        assert kept in text
    assert "[the other](../../notebooks/other.ipynb) and [the manual](../../docs/a.md#b)" in text
    assert not [trace for trace in ("{work}", "ipykernel_", "papermill") if trace in text]

    assert project.paravec(*command, "--out", "elsewhere", "--jobs", "1").exit_code == 0
    assert contents("figures/one") == first

    assert project.paravec(*command, "--only", "other").exit_code == 0
    assert b"[the other](../other/other.ipynb)" in contents("figures/one")["one.ipynb"]


@pytest.fixture
def publish_run(project):
    """Publish a run made by hand, with no kernel."""
    project.add("one")
    project.add("start_here")
    workspace, results = Workspace.find(), Results(Path("runs"))

    def publish_run(
        name="one", *, fingerprint="a", role="paper", seconds=1, files=(), force=False, **noted
    ):
        (task,) = plan(workspace, "standard", [name])
        outcome = Outcome(name, "standard", {}, seconds, "")
        data = {"imdb": {"fingerprint": fingerprint, "role": role}}
        with results.scratch(outcome) as folder:
            (folder / "provenance.json").write_text(
                json.dumps({"data": data, "seconds": seconds, **noted})
            )
            for file in files:
                (folder / file).touch()
            results.keep(outcome, tidy(task.notebook, "standard", {}), folder)
        publish(workspace, task, results, force=force)
        return contents(f"figures/{name}")

    return publish_run


def test_changed_data_needs_force_and_old_files_do_not_linger(publish_run):
    first = publish_run(files=["old.csv"])
    with pytest.raises(NotPublished, match="fingerprint of imdb.*--force"):
        publish_run(fingerprint="b")
    assert contents("figures/one") == first
    assert sorted(publish_run(fingerprint="b", force=True)) == ["one.ipynb", "provenance.json"]


def test_a_new_run_time_alone_changes_nothing(publish_run):
    assert publish_run(seconds=100) == publish_run(seconds=2)


def test_results_on_a_users_file_are_never_published(publish_run):
    with pytest.raises(NotPublished, match="never published"):
        publish_run(role="user", force=True)
    assert not Path("figures/one").exists()


def test_a_publish_that_is_stopped_keeps_the_record_and_guards_the_data(publish_run, monkeypatch):
    publish_run()
    write_text("figures/one/record/old.json", "{}")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "write_bytes", Mock(side_effect=KeyboardInterrupt))
        publish_run(fingerprint="b", force=True, record=[])
    assert Path("figures/one/record/old.json").exists()
    with pytest.raises(NotPublished):
        publish_run(fingerprint="b")


def test_publishing_keeps_the_recorded_runs_that_the_notebook_used(publish_run):
    for key in ("used", "stale"):
        write_text(f"figures/one/record/{key}.json", "{}")
    assert sorted(publish_run(record=["used"])) == ["one.ipynb", "provenance.json", "used.json"]


def test_a_replay_says_so_and_is_no_news(project):
    project.add("plain")
    project.add(
        "one",
        """
        from IPython.display import Markdown, display
        assert os.environ["PARAVEC_RECORD"] == os.environ["PARAVEC_FIGURES"]
        assert pathlib.Path(os.environ["PARAVEC_RECORD"]) == pathlib.Path.cwd() / "figures"
        now = 1 if replay else 9
        print("before")
        if replay:
            display(Markdown("> **Replayed.**"))
        print("after")
        display(Markdown(f"**Run time.** {now}"))
        noted = {"seconds": now, "run_cpu_seconds": now} | ({"replayed_runs": 7} if replay else {})
        (out / "provenance.json").write_text(json.dumps(noted))
        (out / "runs.csv").write_text(f"seconds,train_seconds,accuracy\\n{now},{now},90")
        """,
        parameters="replay = False",
    )
    assert "replayed" not in project.paravec("run", "standard", "--publish", "--only", "one").stdout
    first = contents("figures/one")
    result = project.paravec("run", "standard", "--publish", "--replay", "--report")
    assert result.exit_code == 0
    assert "will train: plain." in result.stdout
    assert "one (7)" in result.stdout
    assert "7 runs replayed" in Path("runs/standard/index.html").read_text(encoding="utf-8")
    assert contents("figures/one") == first


def test_the_tour_is_not_published_with_another_ledger(publish_run):
    Path("runs/one").mkdir(parents=True)
    claim = {"claim": "unpublished", "answer": "holds", "rules": RULES_VERSION}
    Path("runs/one/claims.json").write_text(json.dumps([claim]))
    with pytest.raises(NotPublished, match="not those in figures/"):
        publish_run("start_here")
    Path("runs/one/claims.json").unlink()  # alone, it shows the published ledger
    assert "start_here.ipynb" in publish_run("start_here")


def test_only_whole_paths_are_replaced():
    text = "/data/x /database https://example.org/data </data>"
    assert without_paths(text, {Path("/data"): "D"}) == text.replace("/data/x", "D/x")
