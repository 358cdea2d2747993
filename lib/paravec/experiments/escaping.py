"""Keep a label such as `<b>`, `$x$`, `50%` or `a|b` as text, in each output format."""

import re
import unicodedata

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
    "*": "{*}", "–": "--", "—": "---", "‘": "`", "’": "'", "“": "``", "”": "''", "…": r"\dots{}",
    "§": r"\S{}", "ß": r"\ss{}", "æ": r"\ae{}", "Æ": r"\AE{}", "œ": r"\oe{}", "Œ": r"\OE{}",
    "ø": r"\o{}", "Ø": r"\O{}", "ł": r"\l{}", "Ł": r"\L{}", "ı": r"\i{}", "£": r"\pounds{}",
}  # fmt: skip
_GREEK = "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ"
_GREEK_NAMES = (
    "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau "
    "upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"
)
_LATEX_MATH = {
    **{letter: f"\\{name}" for letter, name in zip(_GREEK, _GREEK_NAMES.split(), strict=True)},
    **{character: f"^{digit}" for digit, character in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")},
    **{character: f"_{digit}" for digit, character in enumerate("₀₁₂₃₄₅₆₇₈₉")},
    "±": r"\pm", "×": r"\times", "÷": r"\div", "−": "-", "≤": r"\le", "≥": r"\ge", "≠": r"\ne",
    "≈": r"\approx", "→": r"\to", "←": r"\leftarrow", "↑": r"\uparrow", "↓": r"\downarrow",
    "·": r"\cdot", "√": r"\surd", "∞": r"\infty", "†": r"^\dagger", "°": r"^\circ", "‖": r"\|",
    "⁻": "^-", "ᵀ": r"^\top", "µ": r"\mu", "½": r"\frac12", "¼": r"\frac14", "¾": r"\frac34",
}  # fmt: skip
_LATEX |= {character: f"${command}$" for character, command in _LATEX_MATH.items()}
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)


def literal(text: object) -> str:
    """Markdown that shows `text` as it is, on one line."""
    return _MARKDOWN_SYNTAX.sub(lambda hit: _MARKDOWN.get(hit[0], "\\" + hit[0]), _one_line(text))


def latex_literal(text: object) -> str:
    """LaTeX that shows `text` as it is, on one line."""
    signed = re.sub(r"(?<![^\s(\[])-(?=\d)", "−", _one_line(text))
    return "".join(map(_latex_character, unicodedata.normalize("NFC", signed)))


def _latex_character(character: str) -> str:
    if character in _LATEX or character.isascii():
        return _LATEX.get(character, character)
    parts = unicodedata.normalize("NFD", character)
    if parts[0].isascii() and parts[0].isalpha() and parts[1:] in _ACCENTS:
        return f"\\{_ACCENTS[parts[1:]]}{{{parts[0]}}}"
    # XeLaTeX and LuaLaTeX take any script. pdfLaTeX would stop, so it gets the character's number.
    return rf"\ifdefined\Umathchar {character}\else(U+{ord(character):04X})\fi{{}}"


def _one_line(text: object) -> str:
    return re.sub(r"[\s\x00-\x1f\x7f]+", " ", str(text)).strip()
