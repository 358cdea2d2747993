"""The ledger as Markdown: the headline claims, then every claim, our findings, and the rules."""

import re
from collections import Counter
from pathlib import Path

from paravec.experiments.claims import Answer
from paravec.experiments.escaping import literal
from paravec.experiments.ledger.entries import Claim, address, answer_words, describe, read_claims
from paravec.storage.files import PathLike, nearest_workspace, write_text

# Each paper's folder under notebooks/. A notebook anywhere else is listed apart.
PAPERS = {
    "Effects of Positivization on the Paragraph Vector Model": "positivization",
    "Cluster-Driven Model for Improved Word and Text Embedding": "cluster_driven",
}
README_FINDINGS = re.compile(r"(?s)(?<=<!-- findings -->\n).*(?=<!-- end of findings -->)")

RULES = """\
A claim says one thing, and names the comparison that decides it, or a few named parts. Square
brackets hold a 95% interval. It counts the test set's size and the seeds together, and differences
are paired by item. An item is a test text, a pair of words, or all the analogy questions that share
an answer.

| Answer | The deciding comparison's interval |
|:--|:--|
| holds | Lies on the claimed side. For "no effect" or "no worse", it lies inside the margin |
| does not hold | Lies on the other side, or rules out a gain of even a point. For "no effect" or \
"no worse", it lies outside the margin, or one run collapses |
| holds in part | Named parts fall on both sides |
| cannot tell | Allows both sides; or all that we have is a proxy that the paper did not use |

- The margin is a point, or the largest gap that the paper itself calls no effect.
- Unless a claim's parts all agree, Holm's correction widens their intervals before they are
  answered. One part can then contradict the claim, and it takes half of them to support it.
- A run collapses if it loses over half of its baseline's lead on the majority class, and at least
  five points.
- A comparison should have six seeds, unless its methods are deterministic or its interval clears
  its bound by three half-widths. A claim that has fewer says so.
- A printed accuracy gets no answer of its own. It is shown beside ours, and marked if the two are
  more than a point apart.
- A stand-in for the paper's corpus can support or contradict a direction at its own size, but
  never a printed value. Your own data gets the same four answers, and demo data gets none."""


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


def markdown(claims: list[Claim], root: str = "") -> str:
    """The ledger under second-level headings. `root` is the way to the notebooks' folders."""
    parts = [summary(claims), overview(claims, root)]
    for claim in claims:
        parts += [f"### [{claim['notebook']}]({address(claim, root)})", describe(claim)]
    return "\n\n".join(filter(None, [*parts, "## The rules", RULES])) + "\n"


def overview(claims: list[Claim], root: str = "", picture: str = "") -> str:
    """The headline claims, each with its answer."""
    return "\n".join(
        f"- [{literal(claim['claim'])}]({address(claim, root)}). {answer_words(claim)}"
        for claim in claims
        if claim.get("headline")
    )


def summary(claims: list[Claim]) -> str:
    """How many claims got each answer."""
    counts = Counter(claim["answer"] for claim in claims)
    return "; ".join(f"{answer}: {counts[answer]}" for answer in Answer if counts[answer])


def write_ledger(folder: PathLike, *, published: bool = False) -> None:
    """Write `folder`/claims.md, from the notebooks' results under it.

    The `published` ledger also fills the marked part of the README beside the folder.
    """
    folder = Path(folder)
    own = {folder / "claims.md": _page(read_claims(folder))}
    for path, text in (published_pages(folder) if published else own).items():
        write_text(path, text)


def published_pages(folder: Path) -> dict[Path, str]:
    """What claims.md and the README should hold, given the claims published under `folder`."""
    claims = read_claims(folder, published=True)
    pages = {folder / "claims.md": _page(claims)}
    readme = folder.parent / "README.md"
    if readme.is_file() and README_FINDINGS.search(old := readme.read_text("utf-8")):
        findings = f"\n{overview(claims, f'{folder.name}/')}\n\n"
        pages[readme] = README_FINDINGS.sub(lambda _: findings, old)
    return pages


def _page(claims: list[Claim]) -> str:
    return f"# Claims ledger\n\n{markdown(claims)}"
