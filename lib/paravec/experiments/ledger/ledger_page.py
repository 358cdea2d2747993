"""The ledger as Markdown: the headline claims, then every claim, our findings, and the rules."""

import re
from collections import Counter
from pathlib import Path

import matplotlib as mpl

from paravec.experiments import plots
from paravec.experiments.claims import Verdict
from paravec.experiments.escaping import literal
from paravec.experiments.ledger import headlines
from paravec.experiments.ledger.entries import (
    Claim,
    address,
    any_judged,
    diagnosis_words,
    distinct,
    evidence,
    is_earlier,
    read_claims,
    tally,
    verdict_words,
)
from paravec.experiments.tables import BLANK, pipe_table
from paravec.storage.files import PathLike, nearest_workspace, write_text

# Each paper's folder under notebooks/. A notebook anywhere else is listed apart.
PAPERS = {
    "Effects of Positivization on the Paragraph Vector Model": "positivization",
    "Cluster-Driven Model for Improved Word and Text Embedding": "cluster_driven",
}
MOST_CELLS_IN_A_ROW = 4
README_FINDINGS = re.compile(r"(?s)(?<=<!-- findings -->\n).*(?=<!-- end of findings -->)")

RULES = """\
Square brackets hold a 95% interval. It counts the test set's size and the seeds together, and
differences are paired by item. An item is a test text, a pair of words, or all the analogy
questions that share an answer. Intervals are not corrected for the number of claims.

| Rule | Reproduced | Not reproduced |
|:--|:--|:--|
| printed value | It is inside our interval, or within 1 point of our value. If our accuracy is \
higher still, the verdict is *exceeded*, which is no failure of the paper | Ours is lower |
| no effect | The interval lies inside the margin: ±1, or the largest gap that the paper itself \
calls no effect | It lies wholly outside |
| no worse | The interval lies above the lower margin | It lies below |
| gain, loss | The interval excludes zero on the claimed side, and a printed size is inside it or \
within 1 point of ours. With another size, the verdict is *same direction* | It lies on the other \
side; or it includes zero and falls more than 1 point short of the printed size |
| above, below | The interval clears the natural baseline | It lies on the other side |

A cell between these is *inconclusive*. If all of a claim's cells are, so is the claim, which then
gives the smallest effect that its test could show. Otherwise such cells decide nothing. Where some
cells hold and others are contradicted, the claim is *mixed* and names the exceptions; or it
*depends on settings*, if the cells are settings that the paper leaves open. Where none is
contradicted, the claim takes the commonest verdict of those that hold.

A stand-in for the paper's corpus can support or contradict a direction, but never a printed value,
so its best verdict is *same direction*, and falling short of a printed size does not count against
it. Verdicts use unrounded figures. Demo data and your own get no verdict."""
EARLIER_RULES = """\
† marks a claim whose run was judged by an earlier, stricter set of rules: its weakest cell decided,
a value had to be within 1 point of the printed one whether above or below, and some bounds were our
own. Read such a *not reproduced* or *inconclusive* with care, and look at its cells."""
FINDINGS = "These questions are ours. They reproduce nothing, and so have answers but no verdicts."
ANSWERS = """\
A claim that is asked of your own data gets an answer by the same rules, with no printed number:
*holds here*, *does not hold here*, or *cannot tell* where the interval allows both."""


def notebooks_of(folder: str) -> list[str]:
    """A paper's notebooks, in the order of the furthest section that each cites; tables first.

    Those whose names start alike, such as with table5, stay together behind "Table 5: ...".
    """
    home = nearest_workspace() / "notebooks" / folder
    paths = [*home.glob("*.ipynb"), *home.glob("*.py")]
    texts = {path.stem: path.read_text(encoding="utf-8") for path in paths}

    def place(name: str) -> tuple[list[int], bool, str, bool, str]:
        group = name.partition("_")[0]
        text = "".join(texts[other] for other in texts if other.partition("_")[0] == group)
        cited = re.findall(r"(?:§|[Ss]ection )(\d+(?:\.\d+)*)", text)
        furthest = max((list(map(int, section.split("."))) for section in cited), default=[])
        follows = not re.search(r"# Table \w+:", texts[name])
        return furthest, not name.startswith("table"), group, follows, name

    return sorted(texts, key=place)


def markdown(claims: list[Claim], root: str = "", picture: str = "") -> str:
    """The ledger under second-level headings. `root` is the way to the notebooks' folders."""
    findings = [claim for claim in claims if "finding" in claim]
    claims = [claim for claim in claims if "finding" not in claim]
    sections = _by_paper(claims)
    theirs = [claim for listed in sections.values() for claim in listed]
    ours = [claim for claim in claims if claim not in theirs]
    # The count is of what the papers claim, so that other claims neither lift nor lower it.
    parts = [summary(theirs or ours)] if claims or not findings else []
    if headlines.among(claims):
        parts += ["## The headline claims", overview(claims, root, picture)]
    parts += [EARLIER_RULES] if any(map(is_earlier, claims)) else []
    for title, listed in sections.items():
        parts += [f"## {title}", _claims_table(listed, root)]
    if ours or findings:
        parts += ["## Beyond the papers", *([summary(ours)] if theirs and ours else [])]
        parts += [_claims_table(ours, root)] if ours else []
        parts += [FINDINGS, _findings_table(findings, root)] if findings else []
    rules = [RULES, ANSWERS] if any("answer" in claim for claim in claims) else [RULES]
    return "\n\n".join([*parts, "## The rules", *rules]) + "\n"


def overview(claims: list[Claim], root: str = "", picture: str = "") -> str:
    """The picture at the address `picture`, then each paper's tally and headline claims."""
    leading = headlines.among(claims)
    parts = [f"![{headlines.ALT}]({picture})"] if picture and leading else []
    for title, listed in _by_paper([claim for claim in claims if claim["verdict"]]).items():
        counts = tally([claim["verdict"] for claim in listed])
        earlier = sum(map(is_earlier, listed))
        caution = f" Of these, {earlier} still come from earlier, stricter rules." * bool(earlier)
        parts.append(f"### {title}\n\nAll its claims: {counts}.{caution}")
        keys = headlines.HEADLINES[PAPERS[title]]
        if shown := {key: leading[key] for key in keys if key in leading}:
            parts.append(headlines.table(shown, root))
        if missing := len(keys) - len(shown):
            parts.append(f"Headline claims not yet judged here: {missing} of {len(keys)}.")
    return "\n\n".join(parts)


def summary(claims: list[Claim]) -> str:
    """How many claims got each verdict, and each answer."""
    verdicts = [claim["verdict"] for claim in claims if claim["verdict"]]
    answers = Counter(claim["answer"].partition(":")[0] for claim in claims if "answer" in claim)
    if not claims:
        return "No notebook here has measured a claim."
    if not any_judged(claims):
        return "These claims were measured on demo data or your own, so none has a verdict."
    said = []
    if verdicts:
        noun = "claims" if len(verdicts) > 1 else "claim"
        cells = [cell["verdict"] for claim in claims for cell in claim["cells"] if cell["verdict"]]
        said.append(
            f"**Verdicts on {len(verdicts)} {noun}: {tally(verdicts)}.** "
            f"Cell by cell: {tally(cells)}."
        )
    if answers:
        counts = ", ".join(f"{answer} ({count})" for answer, count in answers.most_common())
        said.append(f"**Answers on your own data: {counts}.**")
    if rest := len(claims) - len(verdicts) - answers.total():
        said.append(f"Another {rest} ran on demo data or your own, and have none.")
    return " ".join(said)


def write_ledger(folder: PathLike, *, published: bool = False) -> None:
    """Write `folder`/claims.md and its picture, from the notebooks' results under it.

    The `published` ledger also fills the marked part of the README beside the folder.
    """
    folder = Path(folder)
    claims = read_claims(folder, published=published)
    if leading := headlines.among(claims):
        with mpl.rc_context():  # so that the caller's own style stays
            plots.use_style()
            plots.save(headlines.picture(leading), folder, "headlines")
    pages = published_pages(folder) if published else {folder / "claims.md": _page(claims)}
    for path, text in pages.items():
        write_text(path, text)


def published_pages(folder: Path) -> dict[Path, str]:
    """What claims.md and the README should hold, given the claims published under `folder`."""
    claims = read_claims(folder, published=True)
    pages = {folder / "claims.md": _page(claims)}
    readme = folder.parent / "README.md"
    if readme.is_file() and README_FINDINGS.search(old := readme.read_text("utf-8")):
        findings = readme_findings(claims, f"{folder.name}/")
        pages[readme] = README_FINDINGS.sub(lambda _: findings, old)
    return pages


def _page(claims: list[Claim]) -> str:
    return f"# Claims ledger\n\n{markdown(claims, picture='headlines.png')}"


def readme_findings(claims: list[Claim], root: str) -> str:
    """The headline claims, and the first finding of each notebook that belongs to no paper."""
    theirs = {name for folder in PAPERS.values() for name in notebooks_of(folder)}
    firsts = {
        c["notebook"]: c for c in claims[::-1] if "finding" in c and c["notebook"] not in theirs
    }
    parts = [overview(claims, root, f"{root}headlines.png")]
    if firsts:
        rows = [
            [f"[{literal(found['claim'])}]({address(found, root)})", evidence(found["cells"][0])]
            for _, found in sorted(firsts.items())
        ]
        parts += ["### Beyond the papers", pipe_table(["Our question", "Answer"], rows)]
    return "\n" + "\n\n".join(parts) + "\n\n"


def _by_paper(claims: list[Claim]) -> dict[str, list[Claim]]:
    sections = {
        title: [c for name in notebooks_of(folder) for c in claims if c["notebook"] == name]
        for title, folder in PAPERS.items()
    }
    return {title: listed for title, listed in sections.items() if listed}


def _claims_table(claims: list[Claim], root: str) -> str:
    rows = []
    for claim in claims:
        remarks = f"<br>*{literal(claim['note'])}*" if claim["note"] else ""
        outcome = f"**{claim['answer']}**" if "answer" in claim else verdict_words(claim, "<br>")
        rules = literal("; ".join(distinct(cell["rule"] for cell in claim["cells"])))
        rows.append(
            [
                f"{literal(claim['claim'])} ({literal(claim['where'])}; {_link(claim, root)})"
                + remarks
                + diagnosis_words(claim, "<br>"),
                f"{outcome}<br>*rule: {rules}*" if any_judged([claim]) else BLANK,
                _cells(claim),
            ]
        )
    return pipe_table(["Claim", "Verdict", "Measured [95% interval]"], rows)


def _findings_table(findings: list[Claim], root: str) -> str:
    rows = [
        [
            f"{literal(found['claim'])} ({_link(found, root)})"
            + (f"<br>*{literal(found['note'])}*" if found["note"] else ""),
            _cells(found),
        ]
        for found in findings
    ]
    return pipe_table(["Question", "Answer [95% interval]"], rows)


def _link(claim: Claim, root: str) -> str:
    return f"[{claim['notebook']}]({address(claim, root)})"


def _cells(claim: Claim) -> str:
    """A few cells, the contradicted ones among them, and then what they were measured on."""
    cells = shown = claim["cells"]
    if len(cells) > MOST_CELLS_IN_A_ROW:
        failed = [cell for cell in cells if cell["verdict"] == Verdict.NOT_REPRODUCED]
        kept = [cells[0], *failed[:2], *cells]
        places = distinct([cells.index(cell) for cell in kept])[: MOST_CELLS_IN_A_ROW - 1]
        shown = [cells[place] for place in sorted(places)]
    more = [f"and {len(cells) - len(shown)} more"] if len(shown) < len(cells) else []
    source, bases = "; ".join(claim["data"]), distinct(cell["basis"] for cell in cells)
    if not more or len(bases) == 1:  # otherwise some would belong to cells that are not shown
        source += f": {'; '.join(bases)}"
    return "<br>".join([*map(evidence, shown), *more, f"*{literal(source)}*"])
