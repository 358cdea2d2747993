"""What a notebook shows and leaves behind: tables, plots, claims and findings."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from IPython.display import Image, display

from paravec.experiments import ledger, paper_tables, plots, table_formats, tuning
from paravec.experiments.claims import Answer, Check, Measured, Part
from paravec.experiments.escaping import literal
from paravec.experiments.estimate_table import Estimates, in_a_sentence
from paravec.experiments.experiment_base import ExperimentBase
from paravec.experiments.intervals import Estimate
from paravec.experiments.printed import printed
from paravec.experiments.privacy import HIDDEN
from paravec.experiments.run_table import Runs
from paravec.storage.files import write_text

SCREEN_DPI = 96
UNTRAINED = (
    "A baseline here does no better than the majority class, so the comparison decides nothing. "
    "It may need more texts or more epochs."
)
STILL_RISING = (
    "A model here was still improving when its training stopped, so the comparison decides "
    "nothing. It needs more epochs."
)
LEADS = {"paravec": {"leads": True}}  # an output's metadata, if it heads its page in the book


class Experiment(ExperimentBase):
    """One notebook's results. Each method shows its result and writes it to `folder`.

    Make it right after the parameters cell, as `Experiment("NAME", globals())`: the variables
    of that cell are recorded as the parameters. Running a cell again replaces what it recorded.
    """

    def tune(
        self,
        run: Callable[..., Any],
        /,
        *,
        over: Mapping[str, Any],
        by: str = "validation_accuracy",
        where: Mapping[str, Any] | None = None,
        within: float = 0.0,
        **axes: Any,
    ) -> Runs:
        """`grid`, with the axes in `over` chosen on validation texts.

        For each combination of the other axes, every choice is tried with the first seed, and
        the best is then run with them all. The result's `trials` shows what was tried.

        On cross-validated data, each fold chooses on its own validation texts, and a row's scores
        take each fold from that fold's choice.

        by: the score that chooses. A test score is refused.
        where: the rows that choose, if `run` yields several, such as `{"pooling": "VecAvg"}`.
        within: the first choice that comes this close to the best is taken.
        """
        runs = tuning.tuned(partial(self.grid, run), over, axes, by, where or {}, within)
        self._runs.mark_chosen(pd.DataFrame(runs.trials).drop(columns=[by, "folds"]))
        return runs

    def printed(self, table: str, row: str | None = None, column: str | None = None) -> Any:
        """`paravec.experiments.printed`, but blank (NaN) on demo data and on your own."""
        found = printed(table, row, column)
        if self.judged:
            return found
        return pd.DataFrame(np.nan, found.index, found.columns) if row is None else np.nan

    def paper_table(
        self,
        name: str,
        ours: pd.DataFrame,
        paper: pd.DataFrame,
        reproduces: str,
        caption: str,
        *,
        why: str = "",
        data: Any = None,
        digits: int = 1,
        gains: Iterable[str] = (),
    ) -> None:
        """One of the paper's tables, with its rows and columns, and ours beside printed.

        reproduces: the table's number and paper, such as "Table 5 of Zhao et al. (2016)".
        why: explains the cells that are over a point apart, and is shown if there are any.
        data: the datasets that the caption names, or their titles; by default, all.
        gains: the rows that hold gains, which are shown with their sign.
        """
        ours, paper = paper_tables.aligned(ours, paper if self.judged else paper * np.nan)
        caption = self._titled(reproduces, caption, data)
        if paper.notna().any(axis=None):
            caption += f" {paper_tables.KEY}"
        if is_marked := paper_tables.are_apart(ours, paper, digits).any(axis=None):
            caption += f" {paper_tables.MARKED}"
        shown = paper_tables.cells(ours, paper, digits, list(gains))
        self._write_table(name, shown, paper_tables.numbers(ours, paper), caption, 1, LEADS)
        if is_marked and why:
            self._show(f"{paper_tables.MARK} {literal(why)}", LEADS)

    def scores(
        self,
        name: str,
        runs: Runs,
        rows: str | list[str],
        caption: str,
        *,
        columns: str | None = None,
        printed: pd.DataFrame | None = None,
    ) -> None:
        """A table of accuracy and macro F1, with the majority class as its floor.

        `printed[a][b]` belongs to the row whose two labels are a and b.
        """
        rows = [rows] if isinstance(rows, str) else rows
        runs.table(rows, columns)  # refuses a cell that mixes anything but seeds
        shown = printed.unstack() if printed is not None and self.judged else None
        table = table_formats.score_table(runs.frame, rows, columns, shown, self.on_papers_data)
        self.table(name, table, caption)

    def table(
        self,
        name: str,
        frame: pd.DataFrame | Estimates,
        caption: str,
        *,
        digits: table_formats.Digits = 1,
        words: Iterable[str] = (),
        reproduces: str = "",
        data: Any = None,
    ) -> None:
        """Write NAME.csv, .md and .tex. A cell may hold an estimate, shown with its interval.

        digits: the decimals; or a mapping from columns to decimals or format specs.
        words: the columns that list words from the texts, with commas between them. On your own
            texts they show common words only, and the whole table goes to private/NAME.csv.
        reproduces, data: as for `paper_table`, where the paper's table holds no numbers.
        """
        if isinstance(frame, Estimates):
            frame = (frame if self.judged else frame.beside(np.nan)).table()
        if (columns := list(words)) and (common := self.common_words()):
            write_text(self.private / f"{name}.csv", table_formats.to_csv(frame))
            frame = frame.copy()
            frame[columns] = frame[columns].map(common.mask)
            caption += f" {HIDDEN} hides a rare word of yours; private/{name}.csv has them all."
        caption = self._titled(reproduces, caption, data)
        self._write_table(name, frame, frame, caption, digits, LEADS if reproduces else {})

    def figure(
        self, name: str, figure: Any, caption: str, *, reproduces: str = "", data: Any = None
    ) -> None:
        """Write NAME.png, .svg and .pdf from a matplotlib figure or a seaborn grid, and close it.

        `reproduces` and `data` are as for `paper_table`.
        """
        figure = figure.figure
        caption = self._titled(reproduces, caption, data) + self._mark()
        missing = plots.save(figure, self.folder, name)
        plt.close(figure)
        png = (self.folder / f"{name}.png").read_bytes()
        width = round(figure.get_figwidth() * SCREEN_DPI)
        alt = f"{caption} {plots.describe(figure)}".strip()
        display(Image(png, width=width, metadata={"alt": alt}))  # IPython 7 has no alt=
        if missing:
            caption += (
                f" No installed font has {len(missing)} of the labels' characters, so they show as"
                f" boxes here. {name}.svg holds them as text, for a browser to draw."
            )
        self._show(literal(caption), LEADS if reproduces else {})

    def claim(
        self,
        statement: str,
        where: str,
        check: Check | Mapping[str, Check],
        *,
        found: str = "",
        data: Any = None,
        note: str = "",
        diagnosis: str = "",
        undecided: str = "",
        headline: bool = False,
        minor: bool = False,
        question: str = "",
        brief: str = "",
        on_own_data: str = "",
    ) -> None:
        """Answer a claim, by a rule from `claims` or by several named ones.

        A claim with nothing to compare does not apply to this data, and is left out.

        where: its place in the paper, or "Ours" for a claim that the paper does not make.
        found: the result in a sentence, with figures from the runs. By default they are listed.
        data: the datasets that it rests on, or their titles. By default it is all of them, or
            for a claim of ours, those whose runs it compares.
        note: a limit of the evidence. Like `diagnosis`, it is left out on your own data.
        diagnosis: the likeliest cause, which is shown if any part does not hold.
        undecided: a reason why this evidence cannot tell, whatever its intervals say.
        headline: whether it is one of the claims that lead the ledger and the README.
        minor: whether the README folds this headline away, so that the main ones stand out.
        question, brief: a headline as the README has it. The first is the claim as a short
            question, and the second is a short `found`, with the size and any part that fails.
        on_own_data: the statement for a reader's data, if the paper's would not describe it.
        """
        if not (parts := _parts(check)):
            return
        estimates = [part.row.estimate for part in parts if part.row]
        if data is None and where == ledger.OURS:
            compared = {title for estimate in estimates for title in estimate.datasets}
            data = [each for each in self._chosen(None) if each.title in compared] or None
        if not (datasets := self._chosen(data)):
            raise ValueError("A claim needs data: call experiment.datasets(...) first.")
        if "user" in self._roles(datasets):
            statement = on_own_data or statement
            undecided = _doubt(estimates) or undecided
        entry = ledger.claim_entry(statement, where, parts, datasets, undecided)
        entry["found"] = found or _listed(entry)
        is_the_papers = entry["kind"] == "paper"
        if is_the_papers and headline:
            entry |= {"headline": True, "minor": minor, "question": question, "brief": brief}
        if is_the_papers and diagnosis and Answer.DOES_NOT_HOLD in _answers(entry):
            entry["diagnosis"] = diagnosis
        self._enter(entry, note if is_the_papers else "")

    def finding(
        self, question: str, answers: Measured, *, found: str = "", data: Any = None, note: str = ""
    ) -> None:
        """Answer a question of our own with estimates, and no verdict. The rest is as `claim`."""
        if estimates := Estimates.of(answers):
            entry = ledger.finding_entry(question, estimates, self._chosen(data))
            entry["found"] = found or _listed(entry)
            if entry["kind"] == "user":
                entry["reason"] = _doubt([row.estimate for row in estimates])
            self._enter(entry, note)

    def _enter(self, entry: ledger.Claim, note: str) -> None:
        entry["note"] = (note + self._mark()).strip()
        self._claims[entry["claim"], entry["where"]] = entry
        self.say(ledger.describe(entry))

    def _titled(self, reproduces: str, caption: str, data: Any = None) -> str:
        """A caption that is still honest when it is lifted out: whose table, and on what data."""
        if not reproduces:
            return caption
        sources = in_a_sentence(list(dict.fromkeys(map(_with_size, self._chosen(data)))))
        return f"{reproduces}, {'rerun' if self.judged else 'tried'} on {sources}. {caption}"

    def _write_table(
        self,
        name: str,
        shown: pd.DataFrame,
        numbers: pd.DataFrame,
        caption: str,
        digits: table_formats.Digits,
        metadata: dict[str, Any],
    ) -> None:
        caption += self._mark()
        text = table_formats.to_markdown(shown, caption, digits)
        write_text(self.folder / f"{name}.csv", table_formats.to_csv(numbers))
        write_text(self.folder / f"{name}.md", text)
        latex = table_formats.to_latex(shown, caption, digits, label=f"{self.name}:{name}")
        write_text(self.folder / f"{name}.tex", latex)
        self._show(text, metadata)

    def _show(self, markdown: str, metadata: dict[str, Any]) -> None:
        if metadata:
            shown = {"text/markdown": markdown, "text/plain": markdown}
            display(shown, raw=True, metadata=metadata)
        else:
            self.say(markdown)


def _doubt(estimates: list[Estimate]) -> str:
    """Why these cannot be trusted on a reader's data; empty if they can."""
    if any(estimate.untrained for estimate in estimates):
        return UNTRAINED
    return STILL_RISING if any(estimate.rising for estimate in estimates) else ""


def _parts(check: Check | Mapping[str, Check]) -> list[Part]:
    if isinstance(check, Check):
        return list(check.parts)
    if not (isinstance(check, Mapping) and all(isinstance(c, Check) for c in check.values())):
        raise TypeError("A claim takes a check, such as claims.gain(a - b), or a dict of them.")
    return [_named(part, str(name)) for name, each in check.items() for part in each.parts]


def _named(part: Part, name: str) -> Part:
    row = part.row and replace(part.row, labels={"part": name} | part.row.labels)
    return replace(part, name=", ".join(filter(None, [name, part.name])), row=row)


def _answers(entry: ledger.Claim) -> list[str]:
    return [part["answer"] for part in entry["parts"]]


def _listed(entry: ledger.Claim) -> str:
    """The sentence of a claim that brings none: what each of its parts measured."""
    phrases = [
        f"{part['measured']} for {part['name']}" if part["name"] else part["measured"]
        for part in entry["parts"]
    ]
    return f"We measure {in_a_sentence(phrases)}." if len(phrases) <= 3 else ""


def _with_size(dataset: Any) -> str:
    """Of a dataset that only a run has loaded, `texts` is already their number."""
    texts = getattr(dataset, "texts", None)
    count = len(texts) if isinstance(texts, list) else texts
    facts = [f"{count:,} texts"] if isinstance(count, int) else []
    if dataset.role == "stand-in":
        facts.append("not the paper's corpus")
    return f"{dataset.title} ({', '.join(facts)})" if facts else str(dataset.title)
