import json
import re
from pathlib import Path
from types import SimpleNamespace

import pytest

from paravec.experiments import Experiment, claims, ledger
from paravec.experiments.intervals import Estimate
from paravec.storage.files import write_text

FIGURES = Path(__file__).resolve().parents[2] / "figures"


def test_the_published_claims_are_listed_under_their_papers():
    *_, first, second, beyond, _ = ledger.markdown(ledger.read_claims(FIGURES)).split("\n## ")
    assert "[table1_yelp]" in first
    assert second.index("[table2_analogy_gain]") < second.index("[table6_count_based]")
    assert "[centring]" in beyond


def test_the_checks_of_table_6_are_listed_under_its_paper():
    claim = judged(long=(1, 2)) | {"notebook": "table6_checks"}
    assert re.search(r"## (\S+)", ledger.markdown([claim]))[1] == "Cluster-Driven"


def test_a_new_notebook_joins_the_paper_of_its_folder_at_its_section(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for path, text in {
        "params/keep": "",
        "notebooks/jupytext.toml": "",
        "notebooks/cluster_driven/a.py": "# section 5.10. It uses §2.",
        "notebooks/cluster_driven/b.py": "# §5.2",
        "notebooks/mine/c.py": "# §1",
    }.items():
        write_text(path, text)
    claim = judged(long=(1, 2))
    page = ledger.markdown([claim | {"notebook": name} for name in "abc"])
    found = re.findall(r"## Cluster|## Beyond|\[[abc]\]", page)
    assert found == ["## Cluster", "[b]", "[a]", "## Beyond", "[c]"]


def test_a_users_own_data_never_enters_the_published_ledger(tmp_path):
    claim = judged(long=(1, 2))
    for role in ("paper", "user"):
        write_text(tmp_path / role / "claims.json", json.dumps([claim | {"claim": f"On {role}"}]))
        write_text(tmp_path / role / "provenance.json", json.dumps({"data": {"a": {"role": role}}}))
    ledger.write_ledger(tmp_path, published=True)
    assert re.findall(r"\| On (\w+)", (tmp_path / "claims.md").read_text("utf-8")) == ["paper"]


def judged(are_settings=False, extras=None, **intervals):
    checks = {
        name: claims.gain(Estimate((low + high) / 2, low, high, 3, 100, signed=True))
        for name, (low, high) in intervals.items()
    }
    data = SimpleNamespace(title="IMDB", role="paper")
    claim = ledger.record("It helps", "§1", checks, [data], "", are_settings, **extras or {})
    return claim | {"notebook": "a"}


def test_a_verdict_that_is_neither_yes_nor_no_says_why():
    cells = {"long": (1, 2), "tiny": (-3, 3), "short": (-2, -1)}
    assert re.findall("|".join(cells), judged(**cells)["note"]) == ["short"]
    assert re.findall("|".join(cells), judged(True, **cells)["note"]) == ["long"]
    assert "1.5" in judged(tiny=(-3, 3), small=(-1, 2))["note"]


def test_only_claims_that_were_judged_by_earlier_rules_are_marked():
    claim = judged(long=(1, 2))
    assert "†" not in ledger.markdown([claim])
    del claim["rules"]
    assert "**reproduced** †" in ledger.markdown([claim])


def test_a_diagnosis_is_shown_only_where_a_cell_is_contradicted():
    why = {"diagnosis": "Too <few> epochs."}
    assert "epochs" not in ledger.markdown([judged(extras=why, long=(1, 2), tiny=(-1, 1))])
    failed = judged(extras=why, long=(1, 2), short=(-2, -1))
    assert all("Too &lt;few&gt;" in t for t in (ledger.markdown([failed]), ledger.describe(failed)))


def test_a_long_row_keeps_its_exception_in_view():
    cells = {f"fine{number}": (1, 2) for number in range(8)} | {"odd": (-3, -2)}
    assert "odd: -2.5" in ledger.markdown([judged(**cells)])


@pytest.mark.parametrize(
    ("parts", "verdict"),
    [
        ([(1, 2), (-1, 1)], "reproduced"),
        ([(1, 2), (-2, -1)], "mixed"),
        ([(-1, 1), (-2, -1)], "not reproduced"),
    ],
)
def test_the_ledger_opens_with_the_headlines_and_their_picture(parts, verdict, tmp_path):
    made = [judged(extras={"headline": "counting"}, cell=part) for part in parts]
    write_text(tmp_path / "table6_count_based/claims.json", json.dumps(made))
    ledger.write_ledger(tmp_path)
    opening = (tmp_path / "claims.md").read_text("utf-8").split("\n## ")[1]
    assert re.findall(r"(?m)^\| \[Counting.*?\| \*\*(.+?)\*\*", opening) == [verdict]
    assert (tmp_path / re.search(r"!\[.+\]\((.+)\)", opening)[1]).exists()


def test_a_headline_shows_a_figure_from_each_side_however_many_comparisons_it_has():
    intervals = [(-1, 1), (1, 2), (3, 4), (-6, -5), (-8, -7)]
    parts = [judged(extras={"headline": "counting"}, cell=interval) for interval in intervals]
    page = ledger.overview([part | {"notebook": "table6_count_based"} for part in parts])
    assert re.findall(r"([-+]\d\.\d+)\s\[", page) == ["+1.5", "-5.5"]


def test_a_finding_has_an_answer_and_is_not_counted_as_a_claim(tmp_path):
    experiment = Experiment("mine", {"output_dir": str(tmp_path / "mine")})
    experiment.finding("Does it pay?", {"a|b": Estimate(2, 1, 3, 3, 100, signed=True)})
    experiment.finish()
    page = ledger.markdown([*ledger.read_claims(tmp_path), judged(long=(1, 2))])
    assert "Verdicts on 1 claim:" in page and "Another" not in page
    assert re.search(r"Does it pay.*a&#124;b: \+2\.0", page)
