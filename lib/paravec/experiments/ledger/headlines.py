"""The headline findings, for the README, the book's front page and the tour."""

from pathlib import Path

from paravec.experiments.claims import Answer
from paravec.experiments.escaping import literal
from paravec.experiments.estimate_table import in_a_sentence
from paravec.experiments.ledger import agreement, effects
from paravec.experiments.ledger.entries import Claim, read_claims
from paravec.experiments.ledger.ledger_page import headline_list, link, sections
from paravec.experiments.ledger.papers import PAPERS, Paper


def by_paper(claims: list[Claim]) -> dict[Paper, list[Claim]]:
    """Each paper's headline claims, in the ledger's order and with their anchors there."""
    placed = sections(claims)
    found = {p: [c for c in placed.get(p.title, []) if c.get("headline")] for p in PAPERS}
    return {paper: listed for paper, listed in found.items() if listed}


def overview(claims: list[Claim], root: str = "", *, drawn: bool = False) -> str:
    """What each paper proposes, and its headline claims with their answers and sentences.

    root: the way to the folder of the ledger.
    drawn: whether each paper's picture follows.
    """
    parts = []
    for paper, listed in by_paper(claims).items():
        parts += [f"### {paper.title}", paper.introduced()]
        parts.append(headline_list(listed, f"{root}claims.md"))
        if drawn and any(map(effects.measured, listed)):
            parts.append(f"![{effects.ALT}]({root}effects_{paper.folder}.png)")
    return "\n\n".join(parts)


def accuracies(folder: Path, root: str) -> str:
    """The picture of the accuracies that are published in `folder`, and what it shows."""
    said = agreement.in_words(agreement.read_accuracies(folder))
    return f"![{agreement.ALT}]({root}{agreement.FILE})\n\n{said}" if said else ""


def in_brief(folder: Path, root: str, glossary: str) -> str:
    """The published findings in a screenful: each paper's headline claims, by their answers."""
    parts = [accuracies(folder, root)]
    for paper, listed in by_paper(read_claims(folder, published=True)).items():
        by_answer = sorted(listed, key=lambda claim: list(Answer).index(claim["answer"]))
        lines = [f"- **{c['answer'].capitalize()}:** {_briefly(c, root)}" for c in by_answer]
        parts += [f"{paper.introduced(glossary)} Its claims:", "\n".join(lines)]
    return "\n\n".join(filter(None, parts))


def _briefly(claim: Claim, root: str) -> str:
    """A claim; and, unless all of it holds, which parts do, or what we found instead."""
    stated = link(claim, f"{root}claims.md")
    if claim["answer"] in (Answer.DOES_NOT_HOLD, Answer.CANNOT_TELL):
        return f"{stated}. {literal(claim['found'])}"
    held = [part["name"] for part in claim["parts"] if part["answer"] == Answer.HOLDS]
    unsure = [part["name"] for part in claim["parts"] if part["answer"] == Answer.CANNOT_TELL]
    if claim["answer"] == Answer.IN_PART:
        return f"{stated} (true for {literal(in_a_sentence(held))})."
    return f"{stated} (unsure for {literal(in_a_sentence(unsure))})." if unsure else f"{stated}."
