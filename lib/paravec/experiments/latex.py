"""A table as one LaTeX float that fits an article's page. Long text is wrapped, then all shrunk."""

import re
import textwrap
from collections.abc import Sequence

import pandas as pd

from paravec.experiments.escaping import latex_literal

# What the article class has room for, in characters and in lines.
PAGE_WIDTH, PAGE_LINES = 75, 42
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


def table_float(cells: pd.DataFrame, numeric: Sequence[bool], caption: str, label: str) -> str:
    """`cells` holds text, and `numeric` says which of its columns show numbers."""
    width = max(TEXT_WIDTHS, key=lambda width: _scale(cells, width))
    lines = _wrapped(cells, width)
    sides = ["r" if is_numeric else "l" for is_numeric in numeric]
    body = lines.map(_stacked, side="l", anchor="t")
    body.columns = [
        _stacked(_heading(name, column), side, anchor="b")
        for (name, column), side in zip(lines.items(), sides, strict=True)
    ]
    tabular = body.style.hide().to_latex(column_format="".join(sides), hrules=True)
    return FLOAT % {
        "caption": latex_literal(caption),
        "label": re.sub(r"[^\w:.-]", "-", label, flags=re.ASCII),
        "tabular": tabular.strip(),
    }


def _wrapped(cells: pd.DataFrame, width: int) -> pd.DataFrame:
    """Each cell as a list of lines."""
    return cells.map(lambda text: textwrap.wrap(text, width) or [""])


def _heading(name: str, column: pd.Series) -> list[str]:
    """A heading may take about three lines, rather than widen its column."""
    widest = max((len(line) for cell in column for line in cell), default=0)
    return textwrap.wrap(name, max(widest, len(name) // 3 + 1), break_long_words=False) or [""]


def _scale(cells: pd.DataFrame, width: int) -> float:
    """About how far the table must shrink if its text is wrapped at `width`."""
    lines = _wrapped(cells, width)
    columns = [[_heading(name, column), *column] for name, column in lines.items()]
    across = sum(max(len(line) for cell in c for line in cell) + COLUMN_GAP for c in columns)
    down = sum(max(map(len, row)) for row in zip(*columns, strict=True))
    return min(PAGE_WIDTH / max(across, PAGE_WIDTH), PAGE_LINES / max(down, PAGE_LINES))


def _stacked(lines: list[str], side: str, anchor: str) -> str:
    """One cell. pandas' own escaping would leave `<`, `|` and `λ` to garble or stop pdfLaTeX."""
    text = r" \\ ".join(map(latex_literal, lines))
    if len(lines) == 1:
        return text
    return rf"\begin{{tabular}}[{anchor}]{{@{{}}{side}@{{}}}}{text}\end{{tabular}}"
