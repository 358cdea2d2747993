"""The claims ledger: every notebook's claims and findings, gathered into one page."""

from paravec.experiments.ledger.entries import (
    Claim,
    any_judged,
    claim_entry,
    describe,
    finding_entry,
    provenance,
    ran_on_own_data,
    read_claims,
)
from paravec.experiments.ledger.ledger_page import (
    PAPERS,
    markdown,
    notebooks_of,
    overview,
    published_pages,
    summary,
    write_ledger,
)

__all__ = [
    "PAPERS", "Claim", "any_judged", "claim_entry", "describe", "finding_entry", "markdown",
    "notebooks_of", "overview", "provenance", "published_pages", "ran_on_own_data", "read_claims",
    "summary", "write_ledger",
]  # fmt: skip
