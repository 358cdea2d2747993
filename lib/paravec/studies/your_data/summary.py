"""The few sentences that open a study's report, and that its command prints."""

import textwrap
from pathlib import Path
from typing import NamedTuple

from IPython.display import display

from paravec.experiments.claims import Answer
from paravec.experiments.escaping import literal
from paravec.experiments.estimate_table import Estimates
from paravec.experiments.experiment import LEADS
from paravec.experiments.intervals import Estimate
from paravec.experiments.ledger.entries import claims_of
from paravec.experiments.run_table import Runs
from paravec.storage.files import write_text

FILE = "summary.txt"
METRICS = {"accuracy": "accuracy", "macro_f1": "macro F1"}
WIDTH = 96
MORE_TEXTS = (
    "Where an interval is too wide to tell, the cure is more labelled texts: four times as many "
    "make it half as wide."
)


class Advice(NamedTuple):
    """What to do, in a sentence, and the sentences that back it."""

    headline: str
    details: str


def on_classifier(runs: Runs, choice: str) -> Advice:
    """How good the chosen classifier is, and what a reader should know before trusting it."""
    parts = runs.by("texts")
    validated = parts["cross-validated"]
    chosen = validated.where(method=choice)
    score = chosen.estimate()
    said = [
        f"In cross-validation its {METRICS[runs.score]} is {_percent(score)}, which is what to "
        "expect on new texts that are like these."
    ]
    if "held-out" in parts:
        held_out = parts["held-out"].where(method=choice).estimate()
        said.append(f"On your held-out texts it is {_percent(held_out)}.")

    scores = validated.table("method")[runs.score]
    best, simplest = scores.idxmax(), scores.index[0]
    if choice != best:
        said.append(f"The {best} one scores {scores[best]:.1f}%, but that lead may be chance.")
    elif choice != simplest:
        said.append(f"The simpler {simplest} one scores {scores[simplest]:.1f}%.")

    if runs.score == "accuracy":
        floor = chosen.frame["majority"].max()
        cure = "Label more texts, or set metric to macro_f1 if small classes matter."
    else:
        floor = chosen.frame["majority_f1"].max()
        cure = "Label more texts."
    if score.low <= floor:
        said.append(
            "Beware: it is not clearly better than always answering the largest class, which "
            f"scores {floor:.1f}%. {cure}"
        )
    else:
        said.append(f"Always answering the largest class scores {floor:.1f}%.")
    said.append("The classifier is saved as private/classifier.paravec.")
    return Advice(f"To label new texts, use the {choice} classifier.", " ".join(said))


def on_vectors(runs: Runs) -> Advice:
    """How good the chosen model is. `runs` are that model's alone."""
    name = runs.frame["method"].iloc[0]
    return Advice(
        f"If you need a vector for each text, use {name}, one of the papers' models.",
        f"A classifier that reads only its vectors has an accuracy of {_percent(runs.estimate())}. "
        "The model is saved as private/model.paravec.",
    )


def on_no_labels(problem: str) -> Advice:
    return Advice(
        "Nothing was compared.", f"{problem} You still get CCD's vectors, a map and a search."
    )


def points(change: Estimates) -> str:
    """A difference for a sentence: "loses 2.1 points (95% interval 1.2 to 3.0)"."""
    estimate = change.only
    if estimate.low < 0 < estimate.high:
        ends = f"from a loss of {-estimate.low:.1f} to a gain of {estimate.high:.1f}"
        return f"{estimate.said()} points (95% interval {ends})"
    sign = -1 if estimate.value < 0 else 1  # the verb carries it
    low, high = sorted([sign * estimate.low, sign * estimate.high])
    return f"{estimate.said()} points (95% interval {low:z.1f} to {high:z.1f})"


def lead_with(advice: list[Advice]) -> None:
    """Show the advice, marked as what the report opens with."""
    paragraphs = [f"**{literal(each.headline)}** {literal(each.details)}" for each in advice]
    markdown = "\n\n".join(paragraphs)
    display({"text/markdown": markdown, "text/plain": markdown}, raw=True, metadata=LEADS)


def write(folder: Path, advice: list[Advice]) -> None:
    """The advice and the answers of a finished notebook, as plain text."""
    paragraphs = [textwrap.fill(" ".join(each), WIDTH) for each in advice]
    answered = [claim for claim in claims_of(folder) if claim["answer"]]
    if answered:
        paragraphs.append("The papers' findings, on these texts:")
    for claim in answered:
        evidence = textwrap.fill(f"{claim['found']} {claim['reason']}", WIDTH - 2)
        verdict = f"{claim['claim']}: {claim['answer'].upper()}."
        paragraphs.append(f"- {verdict}\n{textwrap.indent(evidence, '  ')}")
    if any(claim["answer"] == Answer.CANNOT_TELL for claim in answered):
        paragraphs.append(textwrap.fill(MORE_TEXTS, WIDTH))
    write_text(folder / FILE, "\n\n".join(paragraphs) + "\n")


def read(folder: Path) -> str:
    return (folder / FILE).read_text(encoding="utf-8")


def _percent(score: Estimate) -> str:
    return f"{score.value:.1f}% (95% interval {score.low:.1f} to {score.high:.1f})"
