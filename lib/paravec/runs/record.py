"""The published record: a JSON file for each run, in figures/NAME/record/, named by its key.

Unlike the cache's, that key holds neither the library's source nor any version, so the record
outlives both. `paravec verify` checks that it still tells the truth.
"""

import base64
import json
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from paravec.runs.cache import outline, restore
from paravec.storage.files import write_text

FORMAT_VERSION = 1
# On another processor the trainer gives the same bits, but BLAS, under the classifier, does not.
POINTS = 1.0  # how far a score may then move
ITEMS = 0.05  # and the share of the per-item results that may change

Run = dict[str, Any]  # "result", "inputs" and "origin", as a sweep gives them


def read_run(path: Path) -> Run | None:
    """A recorded run, or None if there is none."""
    if not path.is_file():
        return None
    try:
        run = json.loads(path.read_bytes())
        if run["format"] > FORMAT_VERSION:
            raise ValueError("it was written by a later paravec")
        return run | {"result": restore(run["result"], _unpack)}
    except (ValueError, KeyError, TypeError, zlib.error) as error:
        raise ValueError(
            f"The recorded run {path} cannot be read ({error}). Restore it with git, or delete it."
        ) from error


def keep_run(path: Path, run: Run, labels: dict[str, Any]) -> Run:
    """Record a run, and return what the record holds. An equal one, with its times, stays."""
    old = read_run(path)
    if old and datasets(old) == datasets(run) and _are_equal(old, run):
        return old
    read = [entry for entry in run["inputs"] if "dataset" in entry]
    inputs = [{k: v for k, v in entry.items() if k != "stamp"} for entry in read]
    content = {"format": FORMAT_VERSION, "labels": labels, "origin": run["origin"]}
    content |= {"inputs": inputs, "result": outline(run["result"], _pack)}
    write_text(path, _to_json(content))
    return run


def _are_equal(one: Run, other: Run) -> bool:
    return not (differences(one, other, exact=True) or differences(other, one, exact=True))


def relabel(path: Path, asked_as: list[dict[str, Any]]) -> None:
    """File a run under all that its notebook calls it. Where grids differ, a label is a list."""
    labels: dict[str, list[Any]] = {}
    for name, label in (pair for each in asked_as for pair in each.items()):
        if label not in labels.setdefault(name, []):
            labels[name].append(label)
    old = path.read_text(encoding="utf-8")
    content = json.loads(old)
    content["labels"] = {name: each if each[1:] else each[0] for name, each in labels.items()}
    if (new := _to_json(content)) != old:
        write_text(path, new)


def _to_json(content: dict[str, Any]) -> str:
    return json.dumps(content, indent=1, ensure_ascii=False, default=str) + "\n"


def rows_of(run: Run) -> list[dict[str, Any]]:
    """The dicts that a run yielded, or the one that it returned."""
    return run["result"].get("yielded", [run["result"]])


def datasets(run: Run) -> list[str]:
    """The fingerprints of the datasets that a run read."""
    return [entry["fingerprint"] for entry in run["inputs"] if "dataset" in entry]


def is_approximate(run: Run) -> bool:
    """Whether a run states a "tolerance", in points, since not even one machine need repeat it."""
    return any("tolerance" in row for row in rows_of(run))


def contradictions(run: Run) -> Iterator[str]:
    """Each score of a run that the results of its own test items do not give, in words."""
    for row in rows_of(run):
        for name, items in _items(row).items():
            if row.get(name) is None or not len(items):
                continue
            mean = np.mean(items, dtype=float)
            # Items may be stored with few digits.
            precision = float(np.finfo(items.dtype).eps) if items.dtype.kind == "f" else 0
            if not np.isclose(row[name], mean, rtol=max(precision, 1e-6), equal_nan=True):
                yield f"{name} is recorded as {row[name]:g}, but its items give {mean:g}"


def _items(row: dict[str, Any]) -> dict[str, np.ndarray]:
    """For each score that is a mean over test items, the items."""
    arrays = {name: value for name, value in row.items() if isinstance(value, np.ndarray)}
    items = {n.removesuffix("_by_item"): a for n, a in arrays.items() if n.endswith("_by_item")}
    if "correct" not in arrays:
        return items
    points = 100 * arrays["correct"]
    if "is_semantic" not in arrays:
        return items | {"accuracy": points}
    kinds = {kind: points[row[f"is_{kind}"]] for kind in ("semantic", "syntactic")}
    return items | kinds | {"total": points}


def differences(recorded: Run, new: Run, *, exact: bool, rounding: float = 0) -> list[str]:
    """Each result in which two runs disagree, in words.

    Times are not compared, nor a result that the library did not yet give to the recorded run.

    `rounding` is the share by which a number may differ even so.
    """
    return list(_differences("", recorded["result"], new["result"], exact, rounding))


def _differences(name: str, a: Any, b: Any, exact: bool, rounding: float) -> Iterator[str]:
    if name.endswith("seconds") or (name == "C" and not exact):  # near ties decide the best C
        return
    if isinstance(a, dict) and isinstance(b, dict) and a.keys() <= b.keys():
        if "tolerance" in a and not exact:
            yield from _scores_apart(a, b)
        else:
            for key in a:
                yield from _differences(str(key), a[key], b[key], exact, rounding)
    elif isinstance(a, list | tuple) and isinstance(b, list | tuple) and len(a) == len(b):
        if not name.startswith("fold_") or exact:  # a fold is too small for the tolerance
            for pair in zip(a, b, strict=True):
                yield from _differences(name, *pair, exact, rounding)
    elif isinstance(a, np.ndarray) and isinstance(b, np.ndarray) and a.shape == b.shape:
        close = a == b
        if a.dtype.kind == "f":
            close = np.isclose(a, b, rtol=rounding if exact else 0.01, atol=1e-9, equal_nan=True)
        if np.count_nonzero(~close) > (0 if exact else ITEMS * a.size):
            yield f"{name} differs in {np.count_nonzero(~close):,} of {a.size:,} items"
    elif isinstance(a, float) and isinstance(b, float):
        if not np.isclose(a, b, rtol=rounding, atol=1e-9 if exact else POINTS, equal_nan=True):
            yield f"{name} is recorded as {a:g}, and is now {b:g}"
    elif type(a) is not type(b) or isinstance(a, np.ndarray | dict | list | tuple) or a != b:
        yield f"{name or 'the result'} is recorded as {a!r:.60}, and is now {b!r:.60}"


def _scores_apart(a: dict[str, Any], b: dict[str, Any]) -> Iterator[str]:
    """Only scores are compared, since such a run may stop at another epoch or miss other items."""
    for name, score in a.items():
        is_score = isinstance(score, float) and not name.endswith("seconds")
        if is_score and not np.isclose(score, b[name], rtol=0, atol=a["tolerance"], equal_nan=True):
            yield f"{name} is recorded as {score:g} ± {a['tolerance']:g}, and is now {b[name]:g}"


def _pack(array: np.ndarray) -> list[Any]:
    content = np.packbits(array) if array.dtype == bool else array
    text = base64.b64encode(zlib.compress(content.tobytes(), 9)).decode()
    return [array.dtype.str, list(array.shape), text]


def _unpack(packed: list[Any]) -> np.ndarray:
    kind, shape, text = packed
    content = zlib.decompress(base64.b64decode(text))
    if np.dtype(kind) == bool:
        content = np.unpackbits(np.frombuffer(content, np.uint8), count=np.prod(shape)).tobytes()
    return np.frombuffer(content, kind).reshape(shape).copy()
