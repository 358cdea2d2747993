"""Judgements about words, for scoring lists of neighbours.

The two lexicons are data files in installed packages, which are read and never imported.
"""

import unicodedata
import warnings
from dataclasses import dataclass, field
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

import pandas as pd

from paravec.data.datasets.catalogue import Role
from paravec.data.datasets.downloads import file_digest
from paravec.data.readers.streams import stream_texts
from paravec.storage.csv_cells import ADDED_APOSTROPHE
from paravec.storage.files import PathLike

_COLUMNS = ["word", "neighbour", "rating"]


@dataclass(frozen=True)
class Lexicon:
    """An entry for each word, and the fields by which a result names its data."""

    name: str
    title: str
    source: str
    role: Role
    fingerprint: str
    entries: dict[str, Any] = field(repr=False)


def load_parts_of_speech() -> Lexicon:
    """Each word's most frequent Penn Treebank tag."""
    path = Path(str(distribution("textblob").locate_file("textblob/en/en-lexicon.txt")))
    lines = path.read_text(encoding="utf-8").splitlines()
    tags = dict(line.split() for line in lines if line and not line.startswith(";;;"))
    source = "Brill (1992) and Gimpel et al. (2011), from the textblob package"
    return Lexicon("brill", "Part-of-speech lexicon", source, "stand-in", file_digest(path), tags)


def load_valence() -> Lexicon:
    """Each word's valence from -4 to 4: the mean of ten people's ratings."""
    package = distribution("vaderSentiment")
    path = Path(str(package.locate_file("vaderSentiment/vader_lexicon.txt")))
    rows = (line.split("\t") for line in path.read_text(encoding="utf-8").splitlines() if line)
    valence = {word: float(mean) for word, mean, *_ in rows}
    source = "Hutto and Gilbert (ICWSM 2014), from the vaderSentiment package"
    return Lexicon("vader", "VADER valence lexicon", source, "stand-in", file_digest(path), valence)


def read_ratings(path: PathLike) -> Lexicon:
    """A CSV file of word, neighbour and rating, as `entries[word][neighbour]`.

    Several ratings of one pair are averaged, and rows with no rating are left out.
    """
    path = Path(path).expanduser()
    cure = f"{path.name} should be a CSV file with the columns {', '.join(_COLUMNS)}"
    try:
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # about empty cells
            rows = pd.DataFrame({name: [*stream_texts(path, name)] for name in _COLUMNS}, dtype=str)
        rows = rows[rows["rating"] != ""]
        ratings = rows["rating"].str.replace(",", ".").astype(float)
    except ValueError as error:
        raise ValueError(f"{cure}: {error}") from error
    if ratings.empty or not ratings.between(0, float("inf"), inclusive="left").all():
        raise ValueError(f"{cure}, and with some ratings, all of them 0 or more.")
    entries: dict[str, dict[str, float]] = {}
    pairs = [rows[column].map(_plain_word) for column in _COLUMNS[:2]]
    for (word, neighbour), rating in ratings.groupby(pairs).mean().items():
        entries.setdefault(word, {})[neighbour] = rating
    source = f"your own ratings ({path.name})"
    return Lexicon(path.name, path.name, source, "user", file_digest(path), entries)


def _plain_word(cell: str) -> str:
    """Lower case in NFC, less the apostrophe that keeps a spreadsheet from running a cell."""
    return ADDED_APOSTROPHE.sub("", unicodedata.normalize("NFC", cell.lower()))
