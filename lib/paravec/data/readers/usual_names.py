"""What people call their columns, classes and totals, and the parts of a split."""

import re
import unicodedata

TEXT = (
    "text|review|comment|body|content|sentence|message|document|tweet|post|abstract|description|"
    "feedback|article|utterance|texte|texto|testo|tekst|metin|yorum|kommentar|commentaire|"
    "comentario|текст|отзыв|文本|评论|内容|本文|テキスト"
)
CERTAIN_LABEL = "label|class|target"
LABEL = CERTAIN_LABEL + (
    "|sentiment|category|star|rating|score|polarity|topic|tag|y|intent|emotion|genre|etiket|"
    "etiqueta|etichetta|étiquette|klasse|classe|clase|kategorie|catégorie|categoría|categoria|"
    "kategori|метка|класс|категория|оценка|标签|类别|ラベル"
)
NEVER_LABEL = "id|index|idx|unnamed|row|date|time|timestamp|url|split|fold"
CLASS = re.compile("pos|neg|positive|negative|neutral|spam|ham|true|false|__label__.+", re.I)
TOTAL = re.compile("(total|grand total|sum|summe|gesamt|toplam|итого|合计)s?:?", re.I)
TEST, TRAIN = {"test", "testing"}, {"train", "training", "dev", "val", "valid", "validation"}


def folded(name: str) -> str:
    """A label or heading without the differences that people do not mean: case and spacing."""
    name = unicodedata.normalize("NFKC", name).casefold().replace("\u200b", "")
    return " ".join(name.replace("i\u0307", "i").replace("ı", "i").split())


def words_of(name: str) -> str:
    """`review text` for `reviewText`, `review_text` or `Review text`."""
    return " ".join(re.findall(r"[^\W_]+", folded(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))))


def is_called(name: str, usual: str) -> bool:
    """Whether a name, or its singular, is one of the usual ones."""
    return bool(re.fullmatch(f"({usual})s?", words_of(name)))


def ends_with(name: str, usual: str) -> bool:
    return is_called(name, f"(.* )?({usual})")


def is_heading(cell: str, expected: str = "") -> bool:
    """Whether a cell is the expected heading or a usual one, such as `Review` or `review_text`."""
    if expected and cell.casefold() == expected.casefold():
        return True
    before = TEXT if " " in cell else ".*"  # `great review` is a text
    is_name = len(cell) < 40 and cell[-1:] not in ".!?"
    return is_name and is_called(cell, f"(({before}) )?({TEXT}|{LABEL}|id)")


def holds(row: list[str], names: list[str]) -> bool:
    """Whether a row has a cell with one of these names."""
    return bool(names) and not set(map(folded, names)).isdisjoint(map(folded, row))


def side(name: str) -> bool | None:
    """True for a name such as `20news-bydate-test`, False for a training part, else None."""
    words = set(words_of(name).split())
    return bool(words & TEST) if bool(words & TEST) != bool(words & TRAIN) else None
