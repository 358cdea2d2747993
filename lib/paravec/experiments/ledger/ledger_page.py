"""The ledger as Markdown: the headline claims, then every claim, our findings, and the rules."""

import re
from collections import Counter
from itertools import groupby
from pathlib import Path

from paravec.experiments.claims import Answer
from paravec.experiments.escaping import literal
from paravec.experiments.ledger.entries import OURS, Claim, anchor, evidence, outdated
from paravec.experiments.ledger.papers import PAPERS

OTHERS = "The papers' claims, on other texts"
ADDED = "Claims that the papers do not make"
FINDINGS = "Our own questions"
OPENINGS = {paper.title: paper.introduced() for paper in PAPERS} | {
    FINDINGS: "These reproduce nothing, so each has its measurements and none of the four answers."
}
HOW_TO_READ = """\
Each claim gets one of four answers, by [the rules](#the-rules), and a sentence that says what we
measured. Differences are in points of accuracy unless they are named otherwise. Square brackets
hold a 95% interval, and *printed* is the paper's own figure."""
RULES = """\
A claim says one thing, and names the comparison that decides it, or a few named parts. Square
brackets hold a 95% interval. It counts the test set's size and the seeds together, and differences
are paired by item. An item is a test text, a pair of words, or all the analogy questions that share
an answer.

| Answer | The deciding comparison's interval |
|:--|:--|
| holds | Lies on the claimed side, for every part. For "no effect" or "no worse", it lies inside \
the margin |
| does not hold | Lies on the other side, or rules out a gain of even a point. For "no effect" or \
"no worse", it lies outside the margin, or one run collapses |
| holds in part | Named parts fall on both sides |
| cannot tell | Allows both sides for some part, and no part fails; or all that we have is a proxy \
that the paper did not use |

- The margin is a point, or the largest gap that the paper itself calls no effect.
- Unless a claim's parts all agree, Holm's correction widens their intervals before they are
  answered. One part can then contradict the claim, and it takes all of them to support it. The
  sentence says which parts hold.
- An interval between zero and a point is on the claimed side, and also rules out a gain of a point.
  It *holds* if the paper claims just a gain. Where the paper calls the gain large or significant,
  the rule is "above 1", and it does not. The same goes for a loss.
- A run collapses if it loses over half of its baseline's lead on the majority class, and at least
  five points. That contradicts "no effect". Otherwise a model near the majority class decides
  nothing.
- A comparison should have six seeds, unless its methods are deterministic or its interval clears
  its bound by three half-widths. A claim that has fewer says so.
- A printed accuracy gets no answer of its own. It is shown beside ours, and marked if the two are
  more than a point apart.
- A stand-in for the paper's corpus can support or contradict a direction at its own size, but
  never a printed value. Your own data gets the same four answers, and demo data gets none."""


def sections(claims: list[Claim]) -> dict[str, list[Claim]]:
    """The claims under their headings, in the papers' order, each with its `anchor` in the page."""
    added = [claim for claim in claims if claim["where"] == OURS and not claim.get("finding")]
    answered = [claim for claim in claims if claim not in added and not claim.get("finding")]
    found = {paper.title: _made_by(paper.notebooks(), answered) for paper in PAPERS}
    theirs = [name for paper in PAPERS for name in paper.notebooks()]
    others = sorted({claim["notebook"] for claim in claims} - set(theirs))
    found[OTHERS] = _made_by(others, answered)
    found[ADDED] = _made_by(others + theirs, added)
    found[FINDINGS] = _made_by(others + theirs, [c for c in claims if c.get("finding")])

    seen: Counter[str] = Counter()
    placed: dict[str, list[Claim]] = {}
    for title, listed in found.items():
        for claim in listed:
            name = anchor(claim)
            numbered = f"{name}-{seen[name]}" if seen[name] else name  # as a repeated heading is
            placed.setdefault(title, []).append(claim | {"anchor": numbered})
            seen[name] += 1
    return placed


def _made_by(notebooks: list[str], claims: list[Claim]) -> list[Claim]:
    return [claim for name in notebooks for claim in claims if claim["notebook"] == name]


def markdown(claims: list[Claim], root: str = "") -> str:
    """The ledger under second-level headings. `root` is the way to the notebooks' folders."""
    placed = sections(claims)
    parts = [HOW_TO_READ, "\n".join(_contents(title, listed) for title, listed in placed.items())]
    for title, listed in placed.items():
        parts += [f"## {title}", OPENINGS.get(title, "")]
        if leading := [claim for claim in listed if claim.get("headline")]:
            parts += ["These are its headline claims.", _headline_list(leading)]
        for notebook, own in groupby(listed, lambda claim: claim["notebook"]):
            parts.append(f"### From {literal(notebook)}")
            parts += [_entry(claim, root) for claim in own]
    return "\n\n".join(filter(None, [*parts, "## The rules", RULES])) + "\n"


def _contents(title: str, claims: list[Claim]) -> str:
    return f"- [{title}](#{anchor({'claim': title})}). {summary(claims)}".strip()


def _entry(claim: Claim, root: str) -> str:
    name = claim["notebook"]
    facts = [] if claim["where"] == OURS else [f"In the paper: {literal(claim['where'])}."]
    if claim["data"]:
        facts.append(f"Measured on: {literal('; '.join(claim['data']))}.")
    facts.append(f"[See it in its notebook]({root}{name}/{name}.ipynb#{anchor(claim)}).")
    return (
        f"#### {literal(claim['claim'])}\n\n{_linked(evidence(claim), root)}\n\n{' '.join(facts)}"
    )


def _linked(text: str, root: str) -> str:
    """Make a link of each notebook that a note names."""
    for name in (name for paper in PAPERS for name in paper.notebooks() if "_" in name):
        text = re.sub(rf"\b{re.escape(name)}\b", f"[{name}]({root}{name}/{name}.ipynb)", text)
    return text


def _headline_list(claims: list[Claim]) -> str:
    """Claims from `sections`, each with its answer and its sentence."""
    return "\n".join(
        f"- [{literal(c['claim'])}](#{c['anchor']}): **{c['answer']}.** {literal(c['found'])}"
        for c in claims
    )


def summary(claims: list[Claim]) -> str:
    """How many claims got each answer."""
    counts = Counter(claim["answer"] for claim in claims)
    tally = ", ".join(f"{answer} ({counts[answer]})" for answer in Answer if counts[answer])
    return f"Answers: {tally}." if tally else ""


def left_out(folder: Path, *, published: bool = False) -> str:
    """A notice of the notebooks under `folder` that other rules judged, if there are any."""
    names = outdated(folder)
    if not names:
        return ""
    command = "paravec run standard --replay --publish" if published else "paravec run"
    return (
        "> **Some claims are left out**, because another version of paravec judged them, by other "
        f"rules. To get their answers, run these notebooks again with `{command}`: "
        f"{literal(', '.join(names))}."
    )
