"""What the paths in a folder or archive say: each file's class, and its side of a split."""

import re
from pathlib import PurePosixPath
from typing import NamedTuple

from paravec.data import names

_UNLABELLED = {"unsup", "unlabelled", "unlabeled"}
_ABOUT = re.compile(r"(.*[._ -])?(readme|licen[cs]e|copying|citation)([._-].*)?", re.IGNORECASE)


class Place(NamedTuple):
    """Where a file stands. Its label is empty if it is in no class folder."""

    label: str = ""
    is_test: bool | None = None


def is_about_the_data(path: PurePosixPath, deepest: int) -> bool:
    """Whether a file is a README or the like, and not a document with such a word in its name."""
    match = _ABOUT.fullmatch(path.name)
    if match is None:
        return False
    return len(path.parts) < deepest or match[2] == "README" or (deepest <= 2 and not match[1])


def reading_order(path: PurePosixPath) -> list[list[str]]:
    """Sorts `2.txt` before `10.txt`, and the same on every system."""
    padded = [re.sub(r"\d+", lambda digits: digits[0].zfill(20), part) for part in path.parts]
    return [padded, list(path.parts)]


def places(paths: list[PurePosixPath]) -> list[Place]:
    """Read `[wrappers/][train or test/]CLASS/...`, or `CLASS/train or test/...`."""
    folders = _unwrapped([path.parts[:-1] for path in paths])
    sides: list[bool | None] = [None] * len(paths)
    for depth in (0, 1):
        level = {folder[depth] for folder in folders if len(folder) > depth}
        side = {name: names.split_of(name) for name in level if name.lower() not in _UNLABELLED}
        if set(side.values()) == {False, True}:
            sides = [side.get(folder[depth]) if len(folder) > depth else None for folder in folders]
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
    return list(map(Place, labels, sides))


def class_files(lines: dict[PurePosixPath, int]) -> dict[PurePosixPath, str]:
    """The labels of a few long files side by side, such as `pos.txt` and `neg.txt`, or nothing."""
    if len(lines) > 10 or len({path.parent for path in lines}) != 1 or min(lines.values()) < 20:
        return {}
    one_stem = len({path.stem for path in lines}) == 1
    return {path: path.suffix[1:] if one_stem else path.stem for path in lines}


def _unwrapped(folders: list[tuple[str, ...]]) -> list[tuple[str, ...]]:
    while len({folder[0] for folder in folders if folder}) == 1:
        folders = [folder[1:] for folder in folders]
    return folders
