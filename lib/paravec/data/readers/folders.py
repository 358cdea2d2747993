"""Which files of a folder or archive hold the texts, and what their paths say about them."""

import re
from pathlib import PurePosixPath
from statistics import median
from typing import NamedTuple

from paravec.data.readers.archives import suffix
from paravec.data.readers.formats import TABLE_SUFFIXES
from paravec.data.readers.limits import ReadError
from paravec.data.readers.usual_names import CERTAIN_LABEL, TEST, TRAIN, is_called, side, words_of

_FEW = 10  # so few files are no collection of documents, and so few lines no class
_UNLABELLED = {"unsup", "unsupervised", "unlabelled", "unlabeled"}
_ABOUT = re.compile(r"(.*[._ -])?(readme|licen[cs]e|copying|citation)([._-].*)?", re.IGNORECASE)
# Spark's markers, Hugging Face's descriptions, and editors' backups.
_LEFT_BY_TOOLS = re.compile(r"_(SUCCESS|started_\d+|committed_\d+)|dataset_infos?\.json|.*~")
_SIDES = "|".join(TRAIN | TEST)
_SPLIT_WORD = re.compile(rf"^({_SIDES})([._ -]|$)|[._ -]({_SIDES})(?=[._ -]|$)", re.IGNORECASE)


class Place(NamedTuple):
    """A file's class, which is empty if it has none, and its side of a split."""

    label: str = ""
    is_test: bool | None = None
    labels: PurePosixPath | None = None  # a file with a label for each of this one's lines


Places = dict[PurePosixPath, Place]


def layout(files: dict[PurePosixPath, bytes]) -> tuple[Places, bool]:
    """The files to read, in order, and whether each is one text rather than many."""
    deepest = max((len(path.parts) for path in files), default=0)
    paths = sorted((path for path in files if not _is_about(path, deepest)), key=_reading_order)
    is_table = {p: suffix(p.name) in TABLE_SUFFIXES or b"__label__" in files[p][:15] for p in paths}
    tables = _by_folder([path for path in paths if is_table[path] or len(paths) == 1])
    others = _by_folder([path for path in paths if path not in tables])

    in_class_folders = any(place.label for place in others.values())
    if not tables and len(others) <= 2 * _FEW and (paired := _paired(others, files)):
        return paired, False
    if 1 < len(others) <= 2 * _FEW:  # perhaps a file for each class, with a text on each line
        classes = others if in_class_folders else _by_name(_within_split(others))
        labelled = [place for place in classes.values() if place.label]
        if (
            len(set(labelled)) == len(labelled)
            and len({place.label for place in labelled}) <= _FEW
            and median(len(files[path].splitlines()) for path in classes) >= _FEW
            and sum(len(files[p]) for p in classes) > sum(len(files[p]) for p in tables)
        ):
            return classes, False
    are_notes = len(others) <= _FEW and not in_class_folders
    if not tables or not (are_notes or len(tables) >= len(others)):
        return others, True
    _refuse_copies(tables)
    return _within_split(tables), False


def _paired(places: Places, files: dict[PurePosixPath, bytes]) -> Places:
    """Files such as `train_text.txt`, each with the file that labels it line for line."""
    lines = {path: files[path].rstrip().splitlines() for path in places}
    words = {path: set(words_of(path.name).split()) for path in places}
    named = [p for p in places if any(is_called(w, f"{CERTAIN_LABEL}|y") for w in words[p])]
    repeated = [path for path in places if 1 < len(set(lines[path])) <= len(lines[path]) / 3]
    named = named if len(named) <= len(places) / 2 else []  # class_1.txt and class_2.txt are texts
    paired = {}
    for labels in named or repeated:
        partners = [
            path
            for path in places.keys() - (named or repeated)
            if (path.parent, len(lines[path])) == (labels.parent, len(lines[labels]))
            and words[path] & (TRAIN | TEST) == words[labels] & (TRAIN | TEST)
        ]
        if len(partners) == 1 and len(lines[labels]) > 1:
            paired[partners[0]] = Place("", places[labels].is_test, labels)
        elif len(lines[labels]) > 1 and (partners or named or b" " not in files[labels]):
            raise ReadError(
                f"{labels} seems to hold labels, but {len(partners)} files beside it have its "
                f"{len(lines[labels]):,} lines. Keep one such file of texts, or move it away."
            )
    return _within_split({path: paired[path] for path in places if path in paired})


def _refuse_copies(tables: Places) -> None:
    """`data.csv` beside `data.json` would put every text in twice."""
    copies: dict[str, PurePosixPath] = {}
    for path in (path for path in tables if suffix(path.name) in TABLE_SUFFIXES):
        stem = str(path).lower().rpartition(suffix(path.name))[0]
        if (first := copies.setdefault(stem, path)) != path:
            raise ReadError(f"{first} and {path} look like copies. Give one file's path.")


def _is_about(path: PurePosixPath, deepest: int) -> bool:
    """Whether a file is a README or the like, and not a document with such a word in its name."""
    match = _ABOUT.fullmatch(path.name)
    if match is None:
        return bool(_LEFT_BY_TOOLS.fullmatch(path.name))
    return len(path.parts) < deepest or match[2] == "README" or (deepest <= 2 and not match[1])


def _reading_order(path: PurePosixPath) -> list[list[str]]:
    """Sorts `2.txt` before `10.txt`, and the same on every system."""
    padded = [re.sub(r"\d+", lambda digits: digits[0].zfill(20), part) for part in path.parts]
    return [padded, list(path.parts)]


def _by_folder(paths: list[PurePosixPath]) -> Places:
    """Read `[wrappers/][train or test/]CLASS/...`, or `CLASS/train or test/...`."""
    folders = _unwrapped([path.parts[:-1] for path in paths])
    sides: list[bool | None] = [None] * len(paths)
    for depth in (0, 1):
        level = {folder[depth] for folder in folders if len(folder) > depth}
        sided = {name: side(name) for name in level if name.lower() not in _UNLABELLED}
        if False in sided.values() and None not in sided.values():
            sides = [sided.get(path[depth]) if len(path) > depth else None for path in folders]
            folders = [
                () if is_test is None else folder[:depth] + folder[depth + 1 :]
                for folder, is_test in zip(folders, sides, strict=True)
            ]
            folders = _unwrapped(folders)
            break
    labels = [
        folder[0] if folder and folder[0].lower() not in _UNLABELLED else "" for folder in folders
    ]
    if sum(map(bool, folders)) < len(paths) / 2:
        labels = [""] * len(paths)
    return dict(zip(paths, map(Place, labels, sides), strict=True))


def _unwrapped(folders: list[tuple[str, ...]]) -> list[tuple[str, ...]]:
    while len({folder[0] for folder in folders if folder}) == 1:
        folders = [folder[1:] for folder in folders]
    return folders


def _by_name(places: Places) -> Places:
    """Label files by name: `pos.txt`, `train_pos.txt` or `reviews.pos`."""
    labels = [re.sub(r"(?i)(\.txt)?(\.gz|\.bz2|\.xz)?$", "", path.name) for path in places]
    if all(place.is_test is not None for place in places.values()):
        labels = [_SPLIT_WORD.sub("", label) for label in labels]
    if len({label.rpartition(".")[0] for label in labels}) == 1:
        labels = [label.rpartition(".")[2] for label in labels]
    labels = [label if len(set(labels)) > 1 else "" for label in labels]
    return {path: Place(y, places[path].is_test) for path, y in zip(places, labels, strict=True)}


def _within_split(places: Places) -> Places:
    """Beside `train.csv` and `test.csv`, a few files on neither side are not part of the data."""
    sided = {
        path: place if place.is_test is not None else place._replace(is_test=side(path.name))
        for path, place in places.items()
    }
    kept = {path: place for path, place in sided.items() if place != Place()}
    is_split = {False, True} <= {place.is_test for place in kept.values()}
    return kept if is_split and len(sided) - len(kept) <= _FEW else sided
