"""Fitted models, kept in the cache so that the one that wins need not be trained again."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sklearn.base import clone

from paravec.data.tokenizers import UnsavedTokenizer
from paravec.model_loading import load
from paravec.runs.hashing import content_hash
from paravec.runs.source_hashing import loaded_digest
from paravec.storage.locations import cache_dir
from paravec.storage.private import private_folder
from paravec.storage.run_inputs import noting


@dataclass(frozen=True)
class Shelf:
    """A run returns only scores, so it leaves its model here. Make one with `Shelf.of`."""

    fingerprint: str

    @classmethod
    def of(cls, *data: Any) -> "Shelf":
        """The shelf of the models that learn from this data."""
        return cls(content_hash(data)[:24])

    def put(self, model: Any) -> None:
        """Keep a fitted model."""
        with noting():  # the cache's files are no input of a run
            model.save(self._path(model))

    def fitted(self, model: Any, *data: Any, **more: Any) -> Any:
        """The model with these settings that a run left, or else one that is fitted to `data` now.

        A run leaves none if it was replayed, or trained on another machine. Nor does a file hold a
        tokeniser of the reader's own.
        """
        with noting():
            kept = load(path) if (path := self._path(model)).exists() else None
        if kept is not None and not isinstance(kept.tokenizer_, UnsavedTokenizer):
            return kept
        model = clone(model).fit(*data, **more)
        self.put(model)
        return model

    def keep_only(self, *models: Any) -> None:
        """Delete the others, which can be large."""
        wanted = {self._path(model) for model in models}
        for path in set(self._folder().glob(f"{self.fingerprint}-*.paravec")) - wanted:
            path.unlink(missing_ok=True)

    def _path(self, model: Any) -> Path:
        settings = content_hash((loaded_digest(), clone(model)))[:24]
        return self._folder() / f"{self.fingerprint}-{settings}.paravec"

    def _folder(self) -> Path:
        return private_folder(cache_dir().absolute() / "models")
