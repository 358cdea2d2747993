"""The claims ledger: every notebook's claims and findings, gathered into one page."""

from paravec.experiments.ledger.entries import (
    OURS,
    Claim,
    any_judged,
    claim_entry,
    describe,
    finding_entry,
    provenance,
    ran_on_own_data,
    read_claims,
)
from paravec.experiments.ledger.headlines import accuracies, overview
from paravec.experiments.ledger.ledger_page import left_out, markdown, summary
from paravec.experiments.ledger.papers import PAPERS
from paravec.experiments.ledger.writing import published_pages, write_ledger

__all__ = [
    "OURS", "PAPERS", "Claim", "accuracies", "any_judged", "claim_entry", "describe",
    "finding_entry", "left_out", "markdown", "overview", "provenance", "published_pages",
    "ran_on_own_data", "read_claims", "summary", "write_ledger",
]  # fmt: skip
