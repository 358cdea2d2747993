"""Loading a dataset by name or path. A slow archive is parsed once, then read from the cache."""

import functools
import hashlib
import os
import pkgutil
import re
import sys
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import compress, islice
from numbers import Integral
from pathlib import Path
from typing import Any

import filelock
import numpy as np

from paravec.data.datasets import layouts
from paravec.data.datasets.catalogue import ANALOGIES, DATASETS, WORD_PAIRS, Entry, Role, Source
from paravec.data.datasets.downloads import file_digest
from paravec.data.datasets.layouts import Row
from paravec.data.datasets.stratified_sample import stratified
from paravec.data.readers.archives import blaming
from paravec.data.readers.labels import unified_labels
from paravec.data.readers.limits import ReadError
from paravec.data.readers.reading import Texts, read_texts
from paravec.data.readers.streams import TextStream
from paravec.data.tokenizers import BUILT_IN, Tokenizer
from paravec.storage import run_inputs
from paravec.storage.arrays import (
    FileFormatError,
    PackedStrings,
    pack_strings,
    read_arrays,
    write_arrays,
)
from paravec.storage.errors import existing
from paravec.storage.files import PathLike
from paravec.storage.locations import cache_dir

PARSER_VERSION = 1  # part of a stream's fingerprint: raise it when layouts.py gives other rows
READING = ("text", "label", "encoding", "header", "separator", "quote", "missing")
FILE_OPTIONS = ("test_path", *READING)
KEYS = ("path", *FILE_OPTIONS, "tokenizer", "limit", "seed", "title")

# A name from the catalogue, a path, or a mapping of KEYS.
Named = PathLike | Mapping[str, Any]


@dataclass(frozen=True, eq=False)
class Dataset:
    """Texts, with their labels (strings) and their maker's split where they have them.

    texts: a list of strings. A streamed dataset gives an iterable that reads its file on each pass.
    labels: an array of strings, or None.
    is_test, folds: the fixed split and the fold numbers, or None.
    source: the maker, the file, and the sample if one was drawn. For your own file: the columns
        taken, the rows skipped, and the encoding if it is a guess.
    fingerprint: a SHA-256 of the texts, labels and split, so a repacked archive has the same one.
        A streamed dataset's covers its file's bytes.
    role: "paper" for data that a paper used. A "stand-in" is similar data, or part of the paper's:
        it can support a direction, but never a printed value. "demo" and "user" get no verdicts.
    """

    name: str
    title: str
    source: str
    role: Role
    fingerprint: str
    texts: list[str] | TextStream = field(repr=False)
    labels: np.ndarray | None = field(default=None, repr=False)
    is_test: np.ndarray | None = field(default=None, repr=False)
    folds: np.ndarray | None = field(default=None, repr=False)
    tokenizer: Tokenizer | None = field(default=None, repr=False)


def load_dataset(name_or_path: Named, *, limit: int | None = None, seed: int = 0) -> Dataset:
    """A named dataset, any file or folder that `read_texts` accepts, or a mapping that says more.

    The mapping holds `path`, and any of `test_path` (held-out texts), the arguments of
    `read_texts`, `tokenizer` (a function, or "module:function"), `title`, `limit` and `seed`.

    `limit` (None or 0 for all) draws that many texts, in their order, keeping the shares of the
    labels and splits. With one seed, a smaller sample lies inside a larger one. Of Wikipedia,
    which is streamed, it takes the first articles.
    """
    asked: dict[str, Any] = {"limit": limit, "seed": seed} | as_mapping(name_or_path)
    path, limit = asked["path"], asked["limit"]
    if limit is not None and (not isinstance(limit, Integral) or limit < 0):
        raise ValueError(f"limit must be a number of texts, or 0 for all, not {limit!r}.")
    options = {key: asked[key] for key in FILE_OPTIONS if key in asked}
    sample = int(limit or 0), asked["seed"]
    if not in_catalogue(asked):
        data = _users_own(path, **options)
        data = _sample(data, data.texts, *sample)
    elif options:
        raise ValueError(f"{path} is in the catalogue, so leave out {', '.join(options)}.")
    else:
        data = _sample(*_named(path, DATASETS[path]), *sample)
    data = replace(data, tokenizer=_tokenizer(asked.get("tokenizer")))
    if "title" in asked:
        data = replace(data, name=asked["title"], title=asked["title"])
    # A tokeniser that was given as a function is in the run's key already.
    again = {k: os.fspath(v) if isinstance(v, os.PathLike) else v for k, v in asked.items()}
    again = {key: value for key, value in again.items() if not callable(value)}
    described = {key: getattr(data, key) for key in ("name", "title", "source", "role")}
    size = data.texts.size if isinstance(data.texts, TextStream) else len(data.texts)
    run_inputs.note(dataset=again, **described, fingerprint=data.fingerprint, texts=size)
    return data


def as_mapping(named: Named) -> dict[str, Any]:
    """Any way to name data, as a checked mapping without its blank entries."""
    if not isinstance(named, Mapping | str | os.PathLike):
        raise TypeError(f"Name one dataset by a name, a path or a mapping, not {named!r:.80}.")
    if not isinstance(named, Mapping):
        return {"path": named}
    if "path" not in named or not set(named) <= set(KEYS):
        raise ValueError(
            f"A dataset's mapping needs path, and may have {', '.join(KEYS[1:])}. "
            f"This one has {', '.join(map(str, named)) or 'nothing'}."
        )
    return {key: value for key, value in named.items() if key == "path" or value not in (None, "")}


def in_catalogue(named: Named) -> bool:
    """Whether this names one of paravec's datasets, and not a user's file."""
    path = as_mapping(named)["path"]
    return isinstance(path, str) and path in DATASETS


def load_analogies() -> dict[str, list[tuple[str, str, str, str]]]:
    """Google's analogy questions by section: a is to b as c is to d. Case is as published."""
    source, path = ANALOGIES.fetch()
    return source.read(path)


def load_word_pairs(name: str = "wordsim353") -> list[tuple[str, str, float]]:
    """Word pairs with people's mean similarity scores: "wordsim353" or "simlex999"."""
    if name not in WORD_PAIRS:
        raise ValueError(f"There are no word pairs {name!r}. Choose from {', '.join(WORD_PAIRS)}.")
    source, path = WORD_PAIRS[name].fetch()
    return source.read(path)


def _tokenizer(given: Tokenizer | str | None) -> Tokenizer | None:
    if given is None or callable(given):
        return given
    if "" not in sys.path:  # a batch's kernel does not look in the current folder
        sys.path.append("")
    try:
        found = BUILT_IN.get(given) or pkgutil.resolve_name(given)
    except (ImportError, AttributeError, TypeError, ValueError) as error:
        found = error
    if not callable(found):
        raise ValueError(
            f"The tokenizer {given!r} is not a function that can be imported ({found}). "
            f'Write "module:function", with module.py here, or one of {", ".join(BUILT_IN)}.'
        )
    return found


def _users_own(path: PathLike, test_path: PathLike | None = None, **columns: Any) -> Dataset:
    files = [_existing(each) for each in ([path, test_path] if test_path else [path])]
    parts = [_read(file, _state(file), **columns) for file in files]
    found, name = parts[0], files[0].name
    texts, labels, is_test = list(found.texts), found.labels, found.is_test
    if test_path:
        held = parts[1]
        if labels is None or held.labels is None:
            raise ReadError(f"With test_path, {name} and {files[1].name} both need labels.")
        labels = np.array(unified_labels([*labels.tolist(), *held.labels.tolist()])[0])
        is_test = np.arange(len(labels)) >= len(texts)
        texts += held.texts
    if labels is not None and is_test is not None:
        _require_a_shared_label(files[-1].name, labels, is_test)
    labels, is_test = (None if column is None else column.copy() for column in (labels, is_test))
    fingerprint = _fingerprint(*pack_strings("texts", texts).values(), labels, is_test)
    taken = {"texts": found.text_column, "labels": found.label_column}
    said = [f"{role} from {column!r}" for role, column in taken.items() if column]
    said += [f"tested on {file.name}" for file in files[1:]]
    skipped = sum((Counter(part.skipped) for part in parts), Counter())
    said += [f"{count:,} skipped: {why}" for why, count in skipped.items()]
    said += dict.fromkeys(guess for part in parts for guess in part.guesses)
    source = f"your own data ({'; '.join([name, *said])})"
    return Dataset(name, name, source, "user", fingerprint, texts, labels, is_test)


def _require_a_shared_label(name: str, labels: np.ndarray, is_test: np.ndarray) -> None:
    if not set(labels[is_test]) & set(labels[~is_test]):
        example = labels[is_test].item(0)
        raise ReadError(
            f"The test and training texts share no label: {example!r}, in {name}, never occurs in "
            "training. Give the training file alone, or name another column with label."
        )


def _existing(path: PathLike) -> Path:
    advice = f" Nor is it a dataset's name. The names are {', '.join(DATASETS)}."
    return existing(path, advice).resolve()


def _state(path: Path) -> tuple[Any, ...]:
    stats = [(file, file.stat()) for file in [path, *sorted(path.rglob("*"))] if file.exists()]
    return tuple((file, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns) for file, stat in stats)


@functools.lru_cache(maxsize=4, typed=True)  # header=True is not header=1
def _read(path: Path, state: tuple[Any, ...], **columns: Any) -> Texts:
    """Every run asks for its data again, so a file is read once for each `state` that it is in."""
    try:
        return read_texts(path, **columns)
    except ReadError as error:
        if option := re.search(rf"\b({'|'.join(READING)})=", str(error)):
            key = option[1]
            value = "COLUMN" if key in ("text", "label") else "NAME" if key == "encoding" else "..."
            cure = f'{{"path": "{path.name}", "{key}": "{value}"}}'
            raise ReadError(f"{error} In a dataset's name, that is written {cure}.") from None
        raise


def _named(name: str, entry: Entry) -> tuple[Dataset, PackedStrings | TextStream]:
    """A dataset, and apart from it its texts, so that only those of a sample are decoded."""
    source, path = entry.fetch()
    # A stream is known by its file; anything else by its content, so that copies agree.
    fingerprint = _fingerprint(name, PARSER_VERSION, file_digest(path))
    arrays: dict[str, np.ndarray] = {}
    labels = None
    if entry.labelled or not entry.streams:
        header, arrays = _parsed(fingerprint, entry, source, path)
        fingerprint = fingerprint if entry.streams else header["fingerprint"]
        labels = np.array(header["classes"])[arrays["labels"]] if entry.labelled else None
    texts: PackedStrings | TextStream
    if entry.streams:
        size = None if labels is None else len(labels)
        texts = TextStream(lambda: (row.text for row in _rows(source, path)), size)
    else:
        texts = PackedStrings("texts", arrays)
    splits: dict[str, Any] = {
        key: arrays[key].copy() for key in ("is_test", "folds") if key in arrays
    }
    credit = f"{source.credit}, from {path.name}"
    role = entry.role
    if labels is not None and entry.releases and len(labels) != entry.releases[0]:
        credit += f"; {len(labels):,} texts, where the paper's release had {entry.releases[0]:,}"
        role = role if len(labels) in entry.releases else "stand-in"
    return Dataset(name, entry.title, credit, role, fingerprint, [], labels, **splits), texts


def _parsed(
    key: str, entry: Entry, source: Source, path: Path
) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    key = _fingerprint(key, Path(layouts.__file__).read_bytes())  # an edit there parses again
    cached = cache_dir() / "datasets" / f"{key[:32]}.dataset"
    with filelock.FileLock(cached.with_suffix(".lock")):
        with suppress(FileNotFoundError, FileFormatError):
            return _mapped(cached, _state(cached))
        header, arrays = _parse(entry, source, path)
        write_arrays(cached, "dataset", 1, header, arrays)
        return header, arrays


@functools.lru_cache(maxsize=4)
def _mapped(path: Path, state: tuple[Any, ...]) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    """Every run asks for its data again, so a file is checked once for each `state` it is in."""
    return read_arrays(path, "dataset", 1, mmap=True)[1:]


def _rows(source: Source, path: Path) -> Iterator[Row]:
    """A source's rows. A copy with too few or too many is an error, never a smaller dataset."""
    count = 0
    try:
        with blaming():
            for row in source.read(path):
                count += 1
                yield row
        if not count or source.size not in (None, count):
            raise ValueError(f"It holds {count:,} texts, not {source.size or 'all of them'}.")
    except (KeyError, ValueError) as error:
        raise ReadError(
            f"{path} is not a whole copy of {source.credit}. Replace or delete it. {error}"
        ) from error


def _parse(
    entry: Entry, source: Source, path: Path
) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    labels: Sequence[str | None]
    if entry.streams:  # only the labels are kept
        labels, arrays, splits = [row.label for row in _rows(source, path)], {}, {}
    else:
        texts, labels, is_test, folds = zip(*_rows(source, path), strict=True)
        arrays, splits = pack_strings("texts", texts), {"is_test": is_test, "folds": folds}
    classes = []
    if entry.labelled:
        distinct, arrays["labels"] = np.unique(np.array(labels), return_inverse=True)
        classes = distinct.tolist()
    arrays |= {key: np.array(column) for key, column in splits.items() if column[0] is not None}
    return {"classes": classes, "fingerprint": _fingerprint(classes, *arrays.values())}, arrays


def _fingerprint(*parts: Any) -> str:
    digest = hashlib.sha256()
    for part in parts:
        content = part.data if isinstance(part, np.ndarray) else repr(part).encode()
        digest.update(hashlib.sha256(content).digest())
    return digest.hexdigest()


def _sample(
    dataset: Dataset, whole: list[str] | PackedStrings | TextStream, limit: int, seed: int
) -> Dataset:
    """The dataset with `limit` of the texts in `whole`, or with them all."""
    is_counted = not isinstance(whole, TextStream) or whole.size is not None
    if not limit or (is_counted and limit >= len(whole)):
        return replace(dataset, texts=whole if isinstance(whole, TextStream) else list(whole))
    columns = {
        name: column
        for name in ("labels", "is_test", "folds")
        if (column := getattr(dataset, name)) is not None
    }
    texts: list[str] | TextStream
    if not is_counted:
        texts, described = TextStream(lambda: islice(whole, limit)), f"the first {limit:,} texts"
    else:
        chosen = stratified(columns.values(), len(whole), limit, seed)
        columns = {name: column[chosen] for name, column in columns.items()}
        if isinstance(whole, TextStream):
            texts = TextStream(lambda: compress(whole, chosen), limit)
        else:
            texts = [whole[row] for row in np.flatnonzero(chosen).tolist()]
        described = f"{limit:,} of {len(whole):,} texts, drawn with seed {seed}"
    return replace(
        dataset,
        source=f"{dataset.source}; {described}",
        role="stand-in" if dataset.role == "paper" else dataset.role,
        fingerprint=_fingerprint(dataset.fingerprint, described),
        texts=texts,
        **columns,
    )
