"""A fitted model as one file of arrays and JSON. FORMATS.md describes the format."""

import os
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from paravec.data.corpus import LONGEST_NGRAM
from paravec.data.tokenizers import fitted_name, fitted_tokenizer, named_tokenizer, tokenizer_name
from paravec.engine import Loss
from paravec.storage.arrays import (
    FileFormatError,
    pack_strings,
    read_arrays,
    unpack_strings,
    write_arrays,
)
from paravec.storage.files import PathLike
from paravec.storage.run_inputs import note_file

FORMAT_VERSION = 1

_MATRICES = ("words", "contexts", "documents", "average", "paragraph")
_MAY_BE_OWN = ("measure", "penalty", "init", "vectors")  # a file only names a user's own object
_READ_ONLY_BY_FIT = ("init", "vectors")


@dataclass(frozen=True, eq=False)
class Unsaved:
    """Stands in a loaded model for a parameter that its file does not hold."""

    parameter: str
    name: str

    def __call__(self, *arguments: Any) -> Any:
        raise ValueError(self.advice)

    def __eq__(self, other: object) -> bool:
        """So that passing the original again does not count as a change to the model."""
        return _name(other) == self.name

    @property
    def advice(self) -> str:
        return (
            f"This model was trained with {self.parameter}={self.name}, which a file cannot hold. "
            f"Where it is needed, pass it again with model.set_params({self.parameter}=...)."
        )


def require_saved(value: Any) -> Any:
    """A parameter's value, unless that was lost in saving."""
    return value() if isinstance(value, Unsaved) else value


def save_model(model: Any, path: PathLike) -> None:
    """Write a model of word or text vectors."""
    getattr(model, "document_vectors_", None)  # pooled on demand, and a file holds no texts
    arrays = pack_strings("vocabulary", list(model.vocabulary_)) | model.arrays_
    write_model(model, path, {"ngrams": model.ngrams_}, arrays)


def write_model(
    model: Any, path: PathLike, header: dict[str, Any], arrays: dict[str, np.ndarray]
) -> None:
    """Write what any model has learned, beside its class, its parameters and its tokeniser."""
    if not _is_our_model(model):
        name = type(model).__name__
        raise TypeError(f"Only paravec's own models can be saved, not a {name}. Use pickle.")
    header = _described(model) | header | {"tokenizer": fitted_name(model.tokenizer_)}
    write_arrays(path, "model", FORMAT_VERSION, header, arrays)


def read_model(path: PathLike, classes: Mapping[str, type], *, mmap: bool) -> Any:
    """The model in a file, which must name one of `classes`."""
    note_file(path)
    _, header, arrays = read_arrays(path, "model", FORMAT_VERSION, mmap=mmap)
    try:
        model, tokenizer = _built(header, classes), fitted_tokenizer(header["tokenizer"])
        if header["class"] == "TextClassifier":
            is_whole = model._restore(header, tokenizer, arrays)
        else:
            words = unpack_strings("vocabulary", arrays)
            del arrays["vocabulary"], arrays["vocabulary_ends"]
            model._adopt(words, header["ngrams"], tokenizer, arrays)
            is_whole = _fits_together(model, len(words))
    except (KeyError, TypeError, AttributeError, ValueError) as error:
        raise FileFormatError(
            f"{path} describes a model that this release does not know ({error}). Upgrade paravec."
        ) from error
    if not is_whole:
        raise FileFormatError(
            f"{path} is damaged: its arrays do not fit its vocabulary or one another. "
            "Save the model again."
        )
    for value in model.get_params(deep=False).values():
        if isinstance(value, Unsaved) and value.parameter not in _READ_ONLY_BY_FIT:
            warnings.warn(value.advice, stacklevel=3)
    return model


def _is_our_model(value: Any) -> bool:
    """A user's subclass is not: a file holds no code to build it from."""
    return hasattr(value, "get_params") and type(value).__module__.startswith("paravec.")


def _described(model: Any) -> dict[str, Any]:
    parameters = model.get_params(deep=False)
    if "tokenizer" in parameters:
        parameters["tokenizer"] = tokenizer_name(model.tokenizer)
    for key in parameters.keys() & _MAY_BE_OWN:
        if _is_our_model(parameters[key]):
            parameters[key] = _described(parameters[key])
        elif not isinstance(parameters[key], str | os.PathLike | None):
            parameters[key] = {"unsaved": _name(parameters[key])}
    plain = {key: _plain(value) for key, value in parameters.items()}
    return {"class": type(model).__name__, "parameters": plain}


def _built(described: dict[str, Any], classes: Mapping[str, type]) -> Any:
    """The inverse of `_described`: an unfitted model."""
    name, parameters = described["class"], dict(described["parameters"])
    if name == "PDC":
        parameters.setdefault("divide_gradient", False)  # the first release had no choice
    for key, value in parameters.items():
        if isinstance(value, list):
            parameters[key] = tuple(value)
        elif isinstance(value, dict) and "class" in value:
            parameters[key] = _built(value, classes)
        elif isinstance(value, dict):
            parameters[key] = Unsaved(key, value["unsaved"])
    if "tokenizer" in parameters:
        parameters["tokenizer"] = named_tokenizer(parameters["tokenizer"])
    return classes[name](**parameters)


def word_arrays(arrays: dict[str, np.ndarray]) -> list[np.ndarray]:
    """Those of a model's arrays that have a row for each word."""
    return [arrays[name] for name in ("words", "contexts", "counts", "weights") if name in arrays]


def _fits_together(model: Any, words: int) -> bool:
    """Checksums say only that a file is as it was written, and kernels check no bounds."""
    rows = {array.shape[:1] for array in word_arrays(model.arrays_)} | {(len(model.vocabulary_),)}
    widths = {model.arrays_[name].shape[1:] for name in _MATRICES if name in model.arrays_}
    return (
        rows == {(words,)}
        and [len(width) for width in widths] == [1]
        and model.ngrams_ in range(1, LONGEST_NGRAM + 1)
    )


def _name(value: Any) -> str:
    if isinstance(value, Unsaved):
        return value.name
    if isinstance(value, Loss):
        return f"Loss({_name(value.value)}, {_name(value.slope)})"
    return getattr(value, "__name__", type(value).__name__)


def _plain(value: Any) -> Any:
    """A parameter as JSON. A RandomState becomes None; the seed it gave is among the arrays."""
    if isinstance(value, np.random.RandomState):
        return None
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, set | frozenset):
        return sorted(value)
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else value
