"""What a notebook shows and leaves behind: tables, plots, claims and findings."""

from collections.abc import Iterable, Mapping
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd
from IPython.display import Image, display

from paravec.experiments import ledger, plots, tables, users_datasets
from paravec.experiments.claims import MATCHES, Check
from paravec.experiments.escaping import literal
from paravec.experiments.intervals import Estimate
from paravec.experiments.ledger import findings, headlines
from paravec.experiments.notebook_run import NotebookRun
from paravec.experiments.privacy import HIDDEN
from paravec.experiments.run_table import Runs
from paravec.storage.files import write_text

SCREEN_DPI = 96


class Experiment(NotebookRun):
    """One notebook's results. Each method shows its result and writes it to `folder`.

    Make it right after the parameters cell, as `Experiment("NAME", globals())`: the variables
    of that cell are recorded as the parameters. Running a cell again replaces what it recorded.
    """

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
        for cell in runs.by(*rows, *([columns] if columns else [])).values():
            cell.estimate()  # refuses a cell that mixes anything but seeds
        shown = printed.unstack() if printed is not None and self.judged else None
        table = tables.score_table(runs.frame, rows, columns, shown, self.on_papers_data)
        self.table(name, table, caption)

    def table(
        self,
        name: str,
        frame: pd.DataFrame,
        caption: str,
        *,
        digits: tables.Digits = 1,
        words: Iterable[str] = (),
    ) -> None:
        """Write NAME.csv, .md and .tex. `digits` may map columns to decimals or format specs.

        `words` names the columns that list words from the texts, with commas between them. On your
        own texts they show common words only, and the whole table goes to private/NAME.csv.
        """
        if (columns := list(words)) and (common := self.common_words()):
            write_text(self.private / f"{name}.csv", tables.to_csv(frame))
            frame = frame.copy()
            frame[columns] = frame[columns].map(common.mask)
            caption += f" {HIDDEN} hides a rare word of yours; private/{name}.csv has them all."
        caption += self._mark()
        text = tables.to_markdown(frame, caption, digits)
        write_text(self.folder / f"{name}.csv", tables.to_csv(frame))
        write_text(self.folder / f"{name}.md", text)
        latex = tables.to_latex(frame, caption, digits, label=f"{self.name}:{name}")
        write_text(self.folder / f"{name}.tex", latex)
        self.say(text)

    def figure(self, name: str, figure: Any, caption: str) -> None:
        """Write NAME.svg and .png from a matplotlib figure or a seaborn grid, and close it."""
        figure = figure.figure
        if mark := self._mark():
            figure.text(1, 0, mark, ha="right", va="top", size="small", color="0.35")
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
        self.say(literal(caption))

    def claim(
        self,
        statement: str,
        where: str,
        checks: Check | Mapping[str, Check],
        *,
        data: Any = None,
        note: str = "",
        are_settings: bool = False,
        headline: str = "",
        diagnosis: str = "",
    ) -> None:
        """Judge one of the paper's claims, by one check or by several named ones.

        `where` is its place in the paper. `data` holds the datasets that it rests on, or their
        titles; by default, all. A claim with no checks does not apply to this data, and is left
        out. `are_settings` says that the checks differ in a setting that the paper leaves open.
        `headline` names the headline claim that this one is part of. `diagnosis` gives the
        likeliest cause with its evidence, and is shown only if a check is contradicted.
        """
        if headline and headline not in headlines.SENTENCES:
            keys = ", ".join(headlines.SENTENCES)
            raise ValueError(f"headline must be one of {keys}, not {headline!r}.")
        cells = {"": checks} if isinstance(checks, Check) else checks
        if not (isinstance(cells, Mapping) and all(isinstance(c, Check) for c in cells.values())):
            raise TypeError("A claim takes a check, such as claims.gain(a - b), or a dict of them.")
        if self.own:  # a printed value says nothing of other data
            cells = {label: check for label, check in cells.items() if check.rule != MATCHES}
        if not cells:
            return
        if not (datasets := self._chosen(data)):
            raise ValueError("A claim needs data: call experiment.datasets(...) first.")
        if self.own:
            titles = [dataset.title for dataset in datasets]
            claim = users_datasets.answer(statement, where, cells, titles, self._mark().strip())
        else:
            note = (note + self._mark()).strip()
            extras = {"headline": headline, "diagnosis": diagnosis}
            claim = ledger.record(statement, where, cells, datasets, note, are_settings, **extras)
        self._claims[statement, where] = claim
        self.say((users_datasets if self.own else ledger).describe(claim))

    def finding(
        self,
        question: str,
        answers: Estimate | Mapping[str, Estimate],
        *,
        data: Any = None,
        note: str = "",
    ) -> None:
        """Answer a question of our own by one estimate, or by several named ones. No verdict."""
        cells = {"": answers} if isinstance(answers, Estimate) else answers
        if not (
            isinstance(cells, Mapping) and all(isinstance(c, Estimate) for c in cells.values())
        ):
            raise TypeError("A finding takes an estimate, such as a - b, or a dict of them.")
        if cells:
            titles = list(dict.fromkeys(dataset.title for dataset in self._chosen(data)))
            found = findings.record(question, cells, titles, (note + self._mark()).strip())
            self._claims[question, found["where"]] = found
            self.say(findings.describe(found))
