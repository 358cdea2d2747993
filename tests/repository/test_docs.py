"""The manual: its links lead somewhere, and its figures are the published ones."""

import json
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_within_the_project_lead_somewhere(page):
    prose = re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_readmes_findings_are_the_published_ones():
    readme = (ROOT / "README.md").read_text("utf-8")
    findings = readme.partition("## Findings")[2].partition("\n## ")[0]
    assert re.search(r"\*\*.+\*\*", findings)[0] in (ROOT / "figures/claims.md").read_text("utf-8")
    rows = re.findall(r"^\| \[.*\]\((.*)\) \| (.*) \|$", findings, re.MULTILINE)
    assert len(rows) == findings.count("\n|") - 2 * findings.count("\n|---")
    for notebook, shown in rows:
        claims = json.loads((ROOT / notebook).with_name("claims.json").read_text("utf-8"))
        cells = [cell for claim in claims for cell in claim["cells"]]
        whole = [f"{c['printed'] or 'in words'} | {c['measured']} | {c['verdict']}" for c in cells]
        is_ours = (ROOT / "notebooks/extensions" / Path(notebook).name).exists()
        assert shown in ([cell["measured"] for cell in cells] if is_ours else whole)


def test_the_readmes_speed_is_the_benchmarks():
    table = (ROOT / "docs/performance.md").read_text("utf-8")
    ratios = [float(x) for x in re.findall(r"\| 1 \| gensim .* ([\d.]+)×", table)]
    assert f"{min(ratios)} to {max(ratios)} times" in (ROOT / "README.md").read_text("utf-8")
