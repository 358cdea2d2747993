import html
import json
import re
import shlex
from pathlib import Path
from types import SimpleNamespace

import pytest
from nbformat import v4

from paravec.batch import report
from paravec.batch.book.equations import mathml
from paravec.batch.outcomes import PAGES, Outcome, Results
from paravec.batch.pairs import write_notebook
from paravec.batch.planning import plan
from paravec.batch.report import write_report
from paravec.batch.workspace import Workspace
from paravec.experiments import claims, ledger
from paravec.experiments.escaping import literal
from paravec.storage.files import write_text

AWKWARD = [
    "=1+1 <b> $x$ 50% a|b", "% wrong", "+++", "(label)=", "{math}`x` {{ x }} {% raw %}", "[^1]",
    "```{include} secret", "[a](b.md) <https://example.org>", "'a' -- \"b\" ...", ":::{note}",
]  # fmt: skip


def keep(name, cells=(), files=(), overrides=(), profile="demo"):
    results, outcome = Results(Path("runs")), Outcome(name, profile, dict(overrides), 1.0, "")
    with results.scratch(outcome) as folder:
        for file, text in dict(files).items():
            write_text(folder / file, text)
        results.keep(outcome, v4.new_notebook(cells=list(cells)), folder)
    return results


def said(markdown):
    return v4.new_output("display_data", {"text/markdown": markdown})


def article(path):
    return re.search(r"(?s)<article.*</article>", path.read_text("utf-8"))[0]


def words(markup):
    return html.unescape(re.sub(r"<[^>]*>", "", markup))


@pytest.mark.parametrize(
    ("latex", "expected"),
    [
        (r"\lambda_1 * a_2 * b", "<mi>λ</mi>"),
        ("a < b", "&lt;"),
        (r"\arg\max x", ">arg<"),
        (r"\frac{a}{b}", "<mfrac>"),
        (r"\begin{aligned} a &= b \\ c &= d \end{aligned}", "<mtable"),
        (r"\left( <b>", r"<code>\left( &lt;b&gt;</code>"),
    ],
)
def test_equations_become_mathml_or_stay_readable(latex, expected):
    markup = mathml(latex, display=True)
    assert expected in markup
    assert "&amp;" not in markup


def test_users_text_stays_text_and_the_command_repeats_the_run(project):
    project.add("one", parameters='label = ""\nsizes = [1]')
    outputs = [said(literal(text)) for text in AWKWARD]
    outputs += [said(f"| a |\n|--|\n| {literal(text)} |") for text in AWKWARD]
    outputs.append(v4.new_output("stream", text="\n".join(AWKWARD)))
    cells = [
        v4.new_markdown_cell("# Title\n[there](table.csv), [gone](missing.md), `f[a](b.c)`"),
        v4.new_code_cell("x = '<b>'", outputs=outputs),
    ]
    overrides = {"label": AWKWARD[0], "sizes": [2, 3]}
    results = keep("one", cells, {"table.csv": "a\n1\n"}, overrides)

    page = article(write_report(Workspace.find(), results))

    assert [text for text in AWKWARD if words(page).count(text) < 3] == []
    assert "<b>" not in page and "<math" not in page
    assert "there, gone, f[a](b.c)" in words(page)
    [download] = re.findall(r'href="([^"]*table.csv)"', page)
    assert (results.root / PAGES / "run" / download).read_text() == "a\n1\n"
    *command, label, sizes = shlex.split(re.search(r"paravec run demo .*", words(page))[0])
    assert plan(Workspace.find(), "demo", command[4:5], [label, sizes])[0].overrides == overrides


def test_answers_on_own_data_are_in_the_report_and_not_in_the_published_ledger(project):
    project.add("one")
    check = claims.holds(True, "half the time", "less time")
    data = SimpleNamespace(title="mine.csv", role="user")
    claim = ledger.claim_entry("It is quicker", "§1", check.parts, [data], "")
    noted = {"data": {"mine": {"role": "user"}}}
    files = {"claims.json": json.dumps([claim]), "provenance.json": json.dumps(noted)}
    results = keep("one", files=files, profile="standard")

    page = article(write_report(Workspace.find(), results))

    assert re.search(r"(?s)It is quicker.*<strong>Holds.</strong>", page)
    assert "mine.csv" in article(results.root / PAGES / "your-claims.html")
    assert ledger.read_claims("runs", published=True) == []


def test_a_demo_leads_to_its_published_page_and_a_later_run_shows_its_own_results(project):
    project.add("one")
    write_text("figures/claims.md", "# Claims ledger\n\n## The rules\n")
    write_text("figures/two/two.ipynb", "A notebook that was not run is not built.")
    project.add("two")
    published = v4.new_notebook(cells=[v4.new_markdown_cell("# One\nAs published.")])
    write_notebook(Path("figures/one/one.ipynb"), published)
    for result in ("first result", "second result"):
        results = keep("one", [v4.new_code_cell("x", outputs=[said(result)])])
        page = article(write_report(Workspace.find(), results))
        assert result in page
    [twin] = re.findall(r'href="([^"]*results/one.html)"', page)
    published = article(results.root / PAGES / "run" / twin)
    assert "As published." in published
    assert "own-run" in page and "own-run" not in published
    front = words(article(results.root / PAGES / "index.html"))
    assert all(paper.authors in front for paper in ledger.PAPERS)


def test_a_run_judged_by_earlier_rules_still_has_its_page_and_says_what_to_do(project):
    project.add("one")
    old = json.dumps([{"claim": "It helps", "verdict": "mixed"}])
    results = keep("one", [v4.new_code_cell("x", outputs=[said("kept")])], {"claims.json": old})
    assert "kept" in article(write_report(Workspace.find(), results))
    assert "paravec run" in words(article(results.root / PAGES / "index.html"))


def test_a_report_that_fails_loses_no_result(project, monkeypatch, capsys):
    project.add("one")
    results = keep("one", files={"table.csv": "kept"})
    monkeypatch.setattr(report, "typeset", lambda *_: {}["<odd>"])

    page = write_report(Workspace.find(), results).read_text("utf-8")

    assert "&lt;odd&gt;" in page and "<odd>" in capsys.readouterr().err
    assert Path("runs/one/table.csv").read_text() == "kept"
