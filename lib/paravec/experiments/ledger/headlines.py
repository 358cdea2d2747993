"""The headline findings, for the README, the book's front page and the tour."""

from pathlib import Path

from paravec.experiments.claims import Answer
from paravec.experiments.escaping import literal
from paravec.experiments.ledger import agreement, effects
from paravec.experiments.ledger.entries import Claim, read_claims
from paravec.experiments.ledger.ledger_page import sections
from paravec.experiments.ledger.papers import PAPERS, Paper

WHOSE_REPLIES = "The paper says yes to each question below. The answers are ours."
REPLIES = {
    Answer.HOLDS: "Yes",
    Answer.IN_PART: "In part",
    Answer.DOES_NOT_HOLD: "No",
    Answer.CANNOT_TELL: "Cannot tell",
}


def by_paper(claims: list[Claim]) -> dict[Paper, list[Claim]]:
    """Each paper's headline claims, in the ledger's order and with their anchors there."""
    placed = sections(claims)
    found = {p: [c for c in placed.get(p.title, []) if c.get("headline")] for p in PAPERS}
    return {paper: listed for paper, listed in found.items() if listed}


def overview(claims: list[Claim], root: str = "", *, drawn: bool = False) -> str:
    """What each paper proposes, and its headline claims with their answers in brief.

    root: the way to the folder of the ledger.
    drawn: whether each paper's picture follows.
    """
    parts = []
    for paper, listed in by_paper(claims).items():
        parts += [f"### {paper.title}", _opening(paper), _bullets(paper, listed, root)]
        if drawn and any(map(effects.measured, listed)):
            parts.append(f"![{effects.ALT}]({root}effects_{paper.folder}.png)")
    return "\n\n".join(parts)


def accuracies(folder: Path, root: str) -> str:
    """The picture of the accuracies that are published in `folder`, and what it shows."""
    said = agreement.in_words(agreement.read_accuracies(folder))
    return f"![{agreement.ALT}]({root}{agreement.FILE})\n\n{said}" if said else ""


def in_brief(folder: Path, root: str, glossary: str) -> str:
    """The published accuracies, then each paper's headline claims, with the minor ones folded."""
    parts = [accuracies(folder, root)]
    for paper, listed in by_paper(read_claims(folder, published=True)).items():
        main = [claim for claim in listed if not claim.get("minor")]
        minor = [claim for claim in listed if claim.get("minor")]
        parts += [_opening(paper, glossary), _bullets(paper, main, root)]
        if minor:
            summary = f"<details><summary>Lesser claims ({len(minor)})</summary>"
            parts += [summary, _bullets(paper, minor, root), "</details>"]
    return "\n\n".join(filter(None, parts))


def _opening(paper: Paper, glossary: str = "") -> str:
    return f"{paper.introduced(glossary)} {WHOSE_REPLIES}"


def _bullets(paper: Paper, claims: list[Claim], root: str) -> str:
    places = {name: place for place, name in enumerate(paper.headlines)}
    in_order = sorted(claims, key=lambda claim: places.get(claim["notebook"], len(places)))
    return "\n".join(f"- {_briefly(claim, root)}" for claim in in_order)


def _briefly(claim: Claim, root: str) -> str:
    """A claim as a question that links to its entry, then the reply and its figure."""
    question = claim.get("question") or f"{claim['claim']}?"
    brief = claim.get("brief") or f"{claim['found']} {claim['reason']}".strip()
    link = f"[{literal(question)}]({root}claims.md#{claim['anchor']})"
    return f"{link} **{REPLIES[claim['answer']]}.** {literal(brief)}"
