import html
import json
import re
from types import SimpleNamespace

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from IPython.display import Image
from markdown_it import MarkdownIt

from paravec.experiments import (
    Experiment,
    Runs,
    literal,
    table_formats,
)

AWKWARD = ["=1+1", "<b>", "$x$", "50%", "a|b", r"\(y\)", "*a* _b_ `c`", "[a](b)", "&lt;", "$x^$"]
RUNS = pd.DataFrame(
    {"model": ["b", "b", "a"], "seed": [0, 1, 0], "accuracy": [90.0, 91.0, 80.0], "set": "IMDB"}
)


def start(folder, role="paper", name="table1_yelp", **parameters):
    experiment = Experiment(name, {"output_dir": str(folder), "jobs": 2, **parameters})
    experiment.uses(SimpleNamespace(name="d", title="D", source="s", fingerprint="f", role=role))
    return experiment


@pytest.mark.parametrize(
    ("role", "expected"),
    [
        ("paper", "| b | 89.6 | 90.5 ± 0.7 | +0.9 | 70.0 |\n| IMDB | a | – | 80.0 | – | 70.0 |"),
        ("stand-in", "| b | 89.6 | 90.5 ± 0.7 | 70.0 |\n| IMDB | a | – | 80.0 | 70.0 |"),
        ("demo", "| b | 90.5 ± 0.7 | 70.0 |\n| IMDB | a | 80.0 | 70.0 |"),
        ("user", "| b | 90.5 ± 0.7 | 70.0 |\n| IMDB | a | 80.0 | 70.0 |"),
    ],
)
def test_printed_numbers_and_gaps_follow_the_role(tmp_path, role, expected):
    frame = RUNS.assign(macro_f1=70.0, majority=50.0, majority_f1=33.3)
    runs, printed = Runs(frame, ["set", "model", "seed"]), pd.DataFrame({"IMDB": {"b": 89.6}})
    start(tmp_path, role).scores("t", runs, ["set", "model"], "C", printed=printed)
    assert expected in (tmp_path / "t.md").read_text(encoding="utf-8").replace("\xa0", " ")
    assert pd.read_csv(tmp_path / "t.csv")["accuracy"].tolist() == [90.5, 80, 50]


def test_settings_in_the_index_are_not_rounded():
    frame = pd.DataFrame({"λ": [0.001], "score": [1.26]}).set_index("λ")
    assert "| 0.001 | 1.3 |" in table_formats.to_markdown(frame, "")


@pytest.mark.parametrize("text", [*AWKWARD, "https://example.org", "# title"])
def test_markdown_keeps_text(text):
    render = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render
    page = render(table_formats.to_markdown(pd.DataFrame({"label": [text]}), text))
    for shown in re.findall(r"<(?:td|p)\b[^>]*>(.*)</(?:td|p)>", page):
        assert html.unescape(re.sub("</?span>", "", shown)) == text
    assert set(re.findall(r"<(\w+)", page)) <= {
        "p",
        "table",
        "thead",
        "tbody",
        "tr",
        "th",
        "td",
        "span",
    }
    assert "$" not in literal(text)


def test_csv_disarms_formulas_and_keeps_negative_numbers():
    frame = pd.DataFrame({"=h": ["=1+1", "@a", "-1", "-1+2"], "x": [-1.5, 2, 3, 4]})
    assert table_formats.to_csv(frame) == "'=h,x\n'=1+1,-1.5\n'@a,2\n-1,3\n'-1+2,4\n"


def test_latex_keeps_text():
    text = table_formats.to_latex(pd.DataFrame({"a_b": ["50% $x$ <b>", "[1]"]}), "R&D", label="t")
    assert r"50\% \$x\$ \textless{}b\textgreater{} \\" in text
    assert all(part in text for part in (r"a\_b", r"\caption{R\&D}", "{[}1{]}", r"\toprule"))


@pytest.mark.filterwarnings("error")
def test_plots_keep_text_and_are_the_same_bytes(tmp_path):
    experiment = start(tmp_path)
    for name in "ab":
        figure, axes = plt.subplots(figsize=(3, 3))
        axes.barh([*AWKWARD, "好评"], np.logspace(-3, 1, 11), log=True)
        experiment.figure(name, figure, "Caption")
    for suffix in ("svg", "png", "pdf"):
        assert (tmp_path / f"a.{suffix}").read_bytes() == (tmp_path / f"b.{suffix}").read_bytes()
    svg = (tmp_path / "a.svg").read_text(encoding="utf-8")
    assert all(f">{text}<" in svg for text in ("$x$", "&lt;b&gt;", "好评", "0.01"))
    assert "mathdefault" not in svg


def test_provenance_counts_each_run_once_even_when_a_cell_is_run_again(tmp_path):
    experiment = start(tmp_path, sizes=[1, 2], np=np, _hidden=1, In=["code"])

    def run(seed):
        return {"seconds": 10.5 + seed, "correct": np.ones(3)}

    for _ in range(2):
        experiment.grid(run, seed=[0, 1])
    experiment.finish()
    provenance = json.loads((tmp_path / "provenance.json").read_text())
    assert provenance["parameters"] == {"sizes": [1, 2]}
    assert [provenance[key] for key in ("seeds", "runs", "run_cpu_seconds")] == [[0, 1], 2, 22]
    assert provenance["data"] == {"d": {"source": "s", "fingerprint": "f", "role": "paper"}}
    assert pd.read_csv(tmp_path / "runs.csv").shape == (2, 2)


def test_the_demo_notice_links_to_the_published_run(tmp_path, monkeypatch, capsys):
    (tmp_path / "figures/x").mkdir(parents=True)
    (tmp_path / "figures/claims.md").touch()
    (tmp_path / "figures/x/x.ipynb").touch()
    monkeypatch.chdir(tmp_path)
    assert not start(tmp_path / "runs/demo/x", "demo", name="x").judged
    assert "(../../../figures/x/x.ipynb)" in capsys.readouterr().out
    (tmp_path / "figures/x/provenance.json").write_text('{"data": {"d": {"role": "demo"}}}')
    start(tmp_path / "runs/demo/x", "demo", name="x")
    assert "x.ipynb" not in capsys.readouterr().out, "that run is a demo too"


def test_a_plots_alt_text_says_what_it_shows(tmp_path, monkeypatch):
    shown = []
    monkeypatch.setattr("paravec.experiments.experiment.display", lambda x, **_: shown.append(x))
    experiment = start(tmp_path)
    figure, axes = plt.subplots(figsize=(2, 2))
    axes.barh(["LSA", "CCD"], [1, 2], label="measured")
    axes.set(xlabel="accuracy", title="IMDB")
    axes.legend()
    experiment.figure("bars", figure, "Two methods.")
    [alt] = [picture.metadata["alt"] for picture in shown if isinstance(picture, Image)]
    assert all(word in alt for word in ("Two methods.", "accuracy", "CCD", "IMDB", "measured"))
