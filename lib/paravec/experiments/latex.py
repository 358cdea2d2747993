"""A table as one LaTeX float that fits an article's page. Long text is wrapped, then all shrunk."""

import re
import textwrap
from collections.abc import Sequence

import pandas as pd

from paravec.experiments.escaping import latex_literal

# What the article class has room for, in characters and in lines.
PAGE_WIDTH, PAGE_LINES = 84, 42
COLUMN_GAP = 2
TEXT_WIDTHS = (80, 60, 48, 36, 28, 22, 18)  # text is wrapped at the one that shrinks a table least
FLOAT = r"""%% Needs \usepackage{booktabs,graphicx}
\begin{table}[htbp]
\caption{%(caption)s}
\label{tab:%(label)s}
\centering\small\setlength{\tabcolsep}{4pt}\smallskip
\resizebox*{!}{\ifdim\totalheight>.85\textheight .85\textheight\else\totalheight\fi}{%%
\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%%
%(tabular)s}}
\end{table}
"""

Column = list[list[str]]  # the lines of the heading, and then those of each cell


def table_float(cells: pd.DataFrame, numeric: Sequence[bool], caption: str, label: str) -> str:
    """`cells` holds text, and `numeric` says which of its columns show numbers."""
    layouts = [_layout(cells, numeric, width) for width in TEXT_WIDTHS]
    columns = max(layouts, key=_scale)
    sides = ["r" if is_numeric else "l" for is_numeric in numeric]
    headings = [_stacked(column[0], side, "b") for column, side in zip(columns, sides, strict=True)]
    rows = list(zip(*columns, strict=True))[1:]
    texts = [[_stacked(cell, "l", "t") for cell in row] for row in rows]
    body = pd.DataFrame(texts, columns=headings)
    tabular = body.style.hide().to_latex(column_format="".join(sides), hrules=True)
    return FLOAT % {
        "caption": latex_literal(caption),
        "label": re.sub(r"[^\w:.-]", "-", label, flags=re.ASCII),
        "tabular": tabular.strip(),
    }


def _layout(cells: pd.DataFrame, numeric: Sequence[bool], width: int) -> list[Column]:
    """The columns, with text wrapped at `width`. A number stays on one line with its interval."""
    columns = []
    for (name, texts), is_numeric in zip(cells.items(), numeric, strict=True):
        body = [[text] if is_numeric else textwrap.wrap(text, width) or [""] for text in texts]
        widest = max((len(line) for cell in body for line in cell), default=0)
        room = max(widest, len(name) // 3 + 1)  # a heading takes more lines before more width
        heading = textwrap.wrap(name, room, break_long_words=False) or [""]
        columns.append([heading, *body])
    return columns


def _scale(columns: list[Column]) -> float:
    """About how far the table must shrink to fit the page."""
    across = sum(max(len(line) for cell in c for line in cell) + COLUMN_GAP for c in columns)
    down = sum(max(map(len, row)) for row in zip(*columns, strict=True))
    return min(PAGE_WIDTH / max(across, PAGE_WIDTH), PAGE_LINES / max(down, PAGE_LINES))


def _stacked(lines: list[str], side: str, anchor: str) -> str:
    """One cell. pandas' own escaping would leave `<`, `|` and `λ` to garble or stop pdfLaTeX."""
    text = r" \\ ".join(map(latex_literal, lines))
    if len(lines) == 1:
        return text
    gap = r" \\[2pt]" if anchor == "t" else ""  # sets a row of several lines off from the next
    return rf"\begin{{tabular}}[{anchor}]{{@{{}}{side}@{{}}}}{text}{gap}\end{{tabular}}"
