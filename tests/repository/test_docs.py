"""The manual: its links lead somewhere, and its figures are the published ones."""

import re
from pathlib import Path

import pytest

from paravec.experiments import ledger
from paravec.storage.files import write_text

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("benchmarks/*.md"))]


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


def test_the_readmes_findings_and_the_ledger_are_what_the_published_claims_give(tmp_path):
    for path in [ROOT / "README.md", *ROOT.glob("figures/*/*.json"), *ROOT.glob("figures/*/*.csv")]:
        write_text(tmp_path / path.relative_to(ROOT), path.read_text("utf-8"))
    readme = tmp_path / "README.md"
    write_text(readme, re.sub(r"(?m)^- \*\*.*\n", "", readme.read_text("utf-8")))
    ledger.write_ledger(tmp_path / "figures", published=True)
    for name in ("README.md", "figures/claims.md"):
        assert (tmp_path / name).read_text("utf-8") == (ROOT / name).read_text("utf-8")
