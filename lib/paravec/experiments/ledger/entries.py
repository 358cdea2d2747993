"""One claim or finding: its entry in a notebook's claims.json, and how the notebook shows it."""

import json
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from paravec.experiments import claims
from paravec.experiments.claims import Answer, Part
from paravec.experiments.escaping import literal
from paravec.experiments.estimate_table import Estimates, Row, in_a_sentence, printed_estimate
from paravec.experiments.table_formats import BLANK, pipe_table
from paravec.storage.files import PathLike

Claim = dict[str, Any]

RULES_VERSION = 3
OURS = "Ours"  # in place of a section, for what no paper says
FEW_SEEDS = "This rests on fewer than the six seeds that so close a comparison should have."
MOST_NAMED = 2  # of the parts that share the commonest answer
MOST_NAMED_IF_HIDDEN = 5  # of the parts that hold, where the claim's own answer does not show it
OPENINGS = {
    Answer.HOLDS: "It holds for",
    Answer.DOES_NOT_HOLD: "It does not hold for",
    Answer.CANNOT_TELL: "We cannot tell for",
}
HEADINGS = {"name": "", "measured": "ours [95% interval]", "basis": "interval from"}


def claim_entry(
    statement: str, where: str, parts: Sequence[Part], datasets: list[Any], undecided: str
) -> Claim:
    """A claim with its answer. Demo data gets none, and only the papers' gets printed numbers."""
    kind = _kind(datasets)
    found = [Answer.CANNOT_TELL] * len(parts) if undecided else claims.answers(parts)
    entry = _entry(statement, where, datasets)
    for part, answer in zip(parts, found, strict=True):
        measured = _measured(part.row, kind) if part.row else {"measured": part.measured}
        judged: dict[str, Any] = {"rule": part.rule, "answer": None if kind == "demo" else answer}
        if kind != "demo" and not undecided and answer is not part.answer():
            judged["corrected"] = True  # its own interval decides, but Holm's wider one does not
        entry["parts"].append({"name": part.name} | measured | judged)
    if kind != "demo":
        entry["answer"] = claims.overall(found)
        entry["reason"] = undecided or _reason(parts, found)
        entry["needs_seeds"] = not undecided and any(part.needs_seeds for part in parts)
    return entry


def finding_entry(question: str, estimates: Estimates, datasets: list[Any]) -> Claim:
    """A question of our own, which has estimates and no verdict."""
    entry = _entry(question, OURS, datasets)
    entry["finding"] = True
    for name, row in zip(estimates.names(), estimates, strict=True):
        entry["parts"].append({"name": name} | _measured(row, _kind(datasets)))
    return entry


def _entry(statement: str, where: str, datasets: list[Any]) -> Claim:
    titles = distinct(data.title + " (stand-in)" * (data.role == "stand-in") for data in datasets)
    said = {"claim": statement, "where": where, "answer": None, "found": "", "reason": ""}
    return said | {"data": titles, "kind": _kind(datasets), "rules": RULES_VERSION, "parts": []}


def _kind(datasets: list[Any]) -> str:
    """Whose data this is: a user's, the demo's, or else the papers' or a stand-in for it."""
    roles = {data.role for data in datasets}
    return next((role for role in ("user", "demo") if role in roles), "paper")


def _measured(row: Row, kind: str) -> dict[str, Any]:
    printed = printed_estimate(row) if kind == "paper" else None
    return {
        "comparison": row.name(),
        "measured": str(row.estimate) + ", and a run collapses" * row.collapsed,
        "numbers": [round(number, 4) + 0 for number in row.estimate.numbers],
        "printed": str(printed) if printed else "",
        "basis": row.estimate.basis,
    }


def _reason(parts: Sequence[Part], found: list[Answer]) -> str:
    """Which parts fall on which side, and how wide the intervals are that cannot tell."""
    sides: dict[Answer, list[Part]] = {answer: [] for answer in OPENINGS if answer in found}
    for part, answer in zip(parts, found, strict=True):
        sides[answer].append(part)
    least = _least_half_width(sides.get(Answer.CANNOT_TELL, []))
    if len(sides) == 1:
        return _why_undecided(parts, least) if least else _why_refuted(parts, found)

    names = {answer: in_a_sentence([part.name for part in own]) for answer, own in sides.items()}
    most = max(sides, key=lambda answer: len(sides[answer]))
    is_hidden = most is Answer.HOLDS and Answer.DOES_NOT_HOLD not in sides  # by "cannot tell"
    if len(sides[most]) > (MOST_NAMED_IF_HIDDEN if is_hidden else MOST_NAMED):
        del names[most]  # so that it comes last
        names[most] = f"the other {len(sides[most])}"
    if least:
        names[Answer.CANNOT_TELL] += f", where an interval of ±{least:.2g} is too wide"
    return " ".join(f"{OPENINGS[answer]} {named}." for answer, named in names.items())


def _why_undecided(parts: Sequence[Part], half_width: float) -> str:
    if all(part.rule in ("gain", "loss") for part in parts):
        return f"The smallest effect that this test could show is {half_width:.2g}."
    bounds = in_a_sentence(distinct(part.bound for part in parts))
    return (
        f"The claim's bound is {bounds}, and an interval of ±{half_width:.2g} is too wide to say "
        "on which side of it the truth lies."
    )


def _why_refuted(parts: Sequence[Part], found: list[Answer]) -> str:
    """An interval around zero looks undecided, so say what it rules out."""
    part = parts[0]
    if found != [Answer.DOES_NOT_HOLD] or part.rule not in ("gain", "loss"):
        return ""
    is_around_zero = part.row and part.row.estimate.low <= 0 <= part.row.estimate.high
    return f"That rules out {part.bound}." if is_around_zero else ""


def _least_half_width(parts: Sequence[Part]) -> float:
    """Half the width of the narrowest interval, or 0 if there is none."""
    estimates = [part.row.estimate for part in parts if part.row]
    return min(((e.high - e.low) / 2 for e in estimates if e.has_interval), default=0.0)


def describe(claim: Claim) -> str:
    """A claim or a finding as its notebook shows it."""
    label = "Question" if claim.get("finding") else f"Claim ({literal(claim['where'])})"
    return f"**{label}.** {literal(claim['claim'])}\n\n{evidence(claim)}"


def evidence(claim: Claim) -> str:
    """The answer in words, then what decides it."""
    paragraphs = [answer_words(claim)]
    if len(claim["parts"]) > 1 or not claim.get("finding"):
        paragraphs.append(parts_table(claim))
    return "\n\n".join(filter(None, [*paragraphs, *remarks(claim)]))


def answer_words(claim: Claim) -> str:
    """The answer in bold, and its sentence."""
    sentence = literal(f"{claim['found']} {claim['reason']}")
    if claim["answer"]:
        return f"**{claim['answer'].capitalize()}.** {sentence}"
    return sentence if claim.get("finding") else f"*Demo data gives no answer.* {sentence}"


def parts_table(claim: Claim) -> str:
    """The comparisons that decide a claim, or answer a question."""
    rows = [_as_row(part) for part in claim["parts"]]
    keys = ["name", "measured", "printed", "rule", "basis"]
    if len(rows) > 1:
        keys.append("answer")
    keys = [key for key in keys if any(row.get(key) for row in rows)]
    cells = [[literal(row.get(key) or BLANK) for key in keys] for row in rows]
    return pipe_table([HEADINGS.get(key, key) for key in keys], cells)


def _as_row(part: dict[str, Any]) -> dict[str, Any]:
    row = part | {"name": part.get("comparison") or part["name"]}
    if "corrected" in part:
        row["answer"] += ", allowing for the number of parts"
    return row


def remarks(claim: Claim) -> list[str]:
    """The paragraphs that follow the evidence."""
    note = literal(f"{claim.get('note', '')} {FEW_SEEDS * claim.get('needs_seeds', False)}")
    why = f"**Why?** {literal(claim['diagnosis'])}" if "diagnosis" in claim else ""
    return list(filter(None, [why, note]))


def read_claims(folder: PathLike, *, published: bool = False) -> list[Claim]:
    """The claims of every finished notebook under `folder`, each with its notebook's name.

    The `published` ledger leaves out any notebook that ran on a user's own data.
    """
    return [
        {**claim, "notebook": path.parent.name}
        for path in sorted(Path(folder).glob("[!.]*/claims.json"))
        if not (published and ran_on_own_data(provenance(path.parent)))
        for claim in claims_of(path.parent)
    ]


def claims_of(notebook: Path) -> list[Claim]:
    """The claims in one notebook's folder, unless other rules wrote them."""
    return [claim for claim in _stored(notebook) if claim.get("rules") == RULES_VERSION]


def outdated(folder: Path) -> list[str]:
    """The notebooks under `folder` whose claims are left out, since other rules wrote them."""
    notebooks = sorted(path.parent for path in folder.glob("[!.]*/claims.json"))
    return [notebook.name for notebook in notebooks if _stored(notebook) != claims_of(notebook)]


def _stored(notebook: Path) -> list[Claim]:
    path = notebook / "claims.json"
    return json.loads(path.read_text(encoding="utf-8")) if path.exists() else []


def any_judged(listed: list[Claim]) -> bool:
    """Whether any of the claims has an answer."""
    return any(claim["answer"] for claim in listed)


def provenance(folder: Path) -> dict[str, Any]:
    """What a notebook noted about its run; empty if it made no Experiment."""
    path = folder / "provenance.json"
    return json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}


def ran_on_own_data(noted: dict[str, Any]) -> bool:
    """Whether a notebook's provenance shows that it read a user's file."""
    roles = [dataset["role"] for dataset in noted.get("data", {}).values()]
    return "user" in roles or noted.get("read_own_file", False)


def distinct(values: Iterable[Any]) -> list[Any]:
    return list(dict.fromkeys(values))


def anchor(claim: Claim) -> str:
    """The anchor that GitHub and the book give to a heading that states the claim."""
    return re.sub(r"[^\w -]", "", " ".join(claim["claim"].lower().split())).replace(" ", "-")
