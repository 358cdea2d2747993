"""Tables: differences that add up, and LaTeX that a real TeX engine fits on an article's page."""

import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from paravec.experiments import table_formats

ROOT = Path(__file__).resolve().parents[2]
needs_tex = pytest.mark.skipif(
    not shutil.which("pdflatex") or subprocess.run(["kpsewhich", "booktabs.sty"]).returncode != 0,
    reason="needs pdflatex and booktabs, as in Debian's texlive-latex-recommended",
)
PREAMBLE = r"\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}"


def typeset(sources, folder):
    """Fails unless all compile and fit their pages. Returns the labels that they define."""
    pages = "\n\\clearpage\n".join(sources)
    (folder / "all.tex").write_text(PREAMBLE + pages + r"\end{document}", "utf-8")
    command = ["pdflatex", "-draftmode", "-interaction=nonstopmode", "-halt-on-error", "all.tex"]
    done = subprocess.run(command, cwd=folder, capture_output=True, errors="replace", text=True)
    assert done.returncode == 0, done.stdout[-1500:]
    log = (folder / "all.log").read_text("latin-1")
    assert not re.findall(r"(?:Overfull|Float too large|Missing character).*", log)
    return re.findall(r"\\newlabel\{(.*?)\}", (folder / "all.aux").read_text("latin-1"))


@needs_tex
def test_every_published_table_compiles_and_fits(tmp_path):
    sources = [path.read_text("utf-8") for path in sorted(ROOT.glob("figures/*/*.tex"))]
    labels = typeset(sources, tmp_path)
    assert len(set(labels)) == len(labels), "one article can hold them all"


@needs_tex
def test_a_wide_long_or_wordy_table_is_one_float_that_fits(tmp_path):
    numbers = pd.DataFrame(np.random.default_rng(0).normal(80, 5, (90, 25)))
    frames = {
        "wide": numbers.add_prefix("a long heading ").rename(index="method {}".format),
        "long": numbers[[0]],
        "wordy": pd.DataFrame({name: ["some nearest words, " * 9, "x" * 200] for name in "abcdef"}),
        "twins": pd.DataFrame([[1, 2]], columns=["a", "a"]),
        "empty": numbers[:0],
    }
    sources = [
        table_formats.to_latex(frame, "Caption", label=name) for name, frame in frames.items()
    ]
    assert typeset(sources, tmp_path) == [f"tab:{name}" for name in frames]
    assert all(source.count(r"\begin{table}") == 1 for source in sources)
    assert all(f"{value:.1f}" in sources[0] for value in numbers.to_numpy().flat)


@needs_tex
def test_any_character_compiles(tmp_path):
    codes = [*range(1, 0x460), *range(0x2000, 0x2100)]
    labels = ["".join(map(chr, codes[start : start + 8])) for start in range(0, len(codes), 8)]
    labels += ["好评", "👍", "مرحبا", r"\input{x} %", "[1]", "* a", "e\u0301", "--wrap {{ 1 }}"]
    frame = pd.DataFrame({"χ² “test”": labels})
    source = table_formats.to_latex(frame, "χ², 好评 & 50% #1", label="my:50% é}")
    assert typeset([source], tmp_path) == ["tab:my:50----"]


def test_a_difference_agrees_with_the_rounded_figures_beside_it():
    frame = pd.DataFrame({"printed": [89.7, 80.0], "measured": [89.65, 80.04]})
    frame["gap"] = frame["measured"] - frame["printed"]
    frame["change"] = frame["measured"] - frame["measured"][0]  # from the first row
    frame["other gain"] = [0.26, np.nan]
    rows = table_formats.to_markdown(frame, "").splitlines()[-2:]
    assert rows == ["| 89.7 | 89.7 | +0.0 | +0.0 | +0.3 |", "| 80.0 | 80.0 | +0.0 | -9.7 | – |"]
    assert "-0.05" in table_formats.to_csv(frame)


def test_a_change_is_not_taken_between_figures_that_only_happen_to_differ_by_it():
    frame = pd.DataFrame({"baseline": [50.04, 53.06], "change": [-3.02, -1.5]})
    rows = table_formats.to_markdown(frame, "").splitlines()[-2:]
    assert rows == ["| 50.0 | -3.0 |", "| 53.1 | -1.5 |"]
