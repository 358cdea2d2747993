"""The examples on every page of the manual, offline, in a folder that holds a reviews.csv.

A page's Python blocks run in order, as one script. A shell command runs if it is quick; a longer
one is checked as far as it can be without running it. A block that needs what a test cannot have
follows the line `<!-- not run: REASON -->`.
"""

import functools
import re
import shlex
import shutil
import subprocess
from contextlib import chdir
from pathlib import Path

import pandas as pd
import pytest
import typer
from typer.testing import CliRunner

from paravec.batch.planning import plan
from paravec.batch.workspace import Workspace
from paravec.cli import app
from paravec.data import load_dataset

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
BLOCK = re.compile(r"^(<!-- not run: .+ -->\n)?```(\w*)\n((?s:.*?))^```", re.MULTILINE)
SHELLS = ("sh", "bash", "shell")
FILE_OF_OURS = re.compile(r"(notebooks|params|benchmarks)/[\w/]+\.\w+")


def commands(block):
    lines = block.replace("\\\n", " ").splitlines()
    for words in filter(None, (shlex.split(line, comments=True) for line in lines)):
        while words and re.match(r"\w+=", words[0]):  # a variable for this command
            words = words[1:]
        yield words or [""]


def is_quick(command, *arguments):
    if command != "run":
        return command not in ("data", "verify") or not arguments  # these would need real data
    parser = typer.main.get_command(app).commands["run"]
    given = parser.make_context("run", list(arguments)).params
    tasks = plan(Workspace(ROOT), given["profile"], given["only"], given["assignments"])
    small = given["profile"] == "demo" or tasks[0].settings.get("path") == "reviews.csv"
    return small and len(tasks) == 1 and not given["scheduler"]


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("home")
    data = load_dataset("demo_imdb", limit=120)
    reviews = pd.DataFrame({"text": [text[:400] for text in data.texts], "label": data.labels})
    reviews.to_csv(folder / "reviews.csv", index=False)
    reviews[["text"]].to_csv(folder / "new.csv", index=False)
    (folder / "runs").mkdir()
    return folder


@functools.cache  # several pages give the same command
def paravec(home, *arguments):
    with chdir(home):
        done = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert done.exit_code == 0, done.output


def check_command(home, program, *arguments):
    if Path(program).name == "paravec" and is_quick(*arguments):
        paravec(home, *arguments)
    elif program == "make":
        subprocess.run(["make", "-n", *arguments], cwd=ROOT, check=True, capture_output=True)
    for path in filter(FILE_OF_OURS.fullmatch, arguments):
        assert (ROOT / path).exists(), path


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run(page, home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PARAVEC_DATA", raising=False)
    monkeypatch.setattr("requests.Session.send", lambda *_, **__: pytest.fail("a download"))
    shutil.copy(home / "reviews.csv", tmp_path)
    Path("runs").symlink_to(home / "runs")

    text, names = page.read_text("utf-8"), {"__name__": "__main__"}
    blocks = BLOCK.findall(text)
    assert 2 * len(blocks) == text.count("```"), "a block is indented, or not closed"
    for excused, language, code in blocks:
        if language == "python":
            compiled = compile(code, page.name, "exec")
            if not excused:
                exec(compiled, names)
        elif language in SHELLS and not excused:
            for words in commands(code):
                check_command(home, *words)
    if hasattr(names.get("model"), "document_vectors_"):
        assert names["model"].document_vectors_.any()


def test_no_line_of_an_equation_starts_a_list_on_github():
    notebooks = [
        re.sub(r"(?m)^# ?", "", p.read_text("utf-8")) for p in ROOT.glob("notebooks/**/*.py")
    ]
    texts = [page.read_text("utf-8") for page in PAGES] + notebooks
    equations = [found for text in texts for found in re.findall(r"(?s)\$\$.*?\$\$", text)]
    assert equations
    assert [found for found in equations if re.search(r"\n\s*[-+*>] ", found)] == []
