"""Keep a label such as `=1+1`, `<b>`, `$x$`, `50%` or `a|b` as text, in each output format."""

import re

# MathJax reads the finished page, so no Markdown escape hides a delimiter from it. It does not
# match across elements, though, so `$` and `\` each get one of their own.
_MARKDOWN = {
    "$": "<span>&#36;</span>", "\\": "<span>&#92;</span>", "<": "&lt;", ">": "&gt;", "&": "&amp;",
    "|": "&#124;",
}  # fmt: skip
_MARKDOWN_SYNTAX = re.compile(
    r"[$\\<>&|`*~]"
    r"|(?<![^\W_])_|_(?![^\W_])"  # an underscore inside a word is harmless
    r"|(?<=\])[(:]|:(?=//)|(?<=www)\.|^#"  # links, and a heading
)

_LATEX = {
    **{character: "\\" + character for character in "&%$#_{}"},
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}",
    "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}",
    "*": "{*}", "–": "--", "±": r"$\pm$", "×": r"$\times$", "−": "$-$", "≤": r"$\le$",
    "≥": r"$\ge$", "→": r"$\to$", "≈": r"$\approx$", "λ": r"$\lambda$", "δ": r"$\delta$",
    "ρ": r"$\rho$", "σ": r"$\sigma$", "Δ": r"$\Delta$",
}  # fmt: skip

_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?%?( ± [\d.]+| \[[-+\d., ]+\])?")


def literal(text: object) -> str:
    """Markdown that shows `text` as it is, on one line."""
    return _MARKDOWN_SYNTAX.sub(lambda hit: _MARKDOWN.get(hit[0], "\\" + hit[0]), _one_line(text))


def latex_literal(text: object) -> str:
    """LaTeX that shows `text` as it is, on one line."""
    return "".join(_LATEX.get(character, character) for character in _one_line(text))


def csv_literal(cell: object) -> object:
    """Put an apostrophe before text that a spreadsheet would run as a formula. Numbers stay."""
    risky = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if risky and not _NUMBER.fullmatch(str(cell)) else cell


def _one_line(text: object) -> str:
    return re.sub(r"[\s\x00-\x1f\x7f]+", " ", str(text)).strip()
