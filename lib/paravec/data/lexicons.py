"""Judgements about words, for scoring lists of neighbours.

The two lexicons are data files in installed packages, read without importing those packages.
"""

import hashlib
from dataclasses import dataclass
from importlib.metadata import PackageNotFoundError, distribution
from pathlib import Path
from typing import Generic, TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")


@dataclass(frozen=True)
class Lexicon(Generic[Key, Value]):
    """Entries, and the fields by which a result names its data."""

    name: str
    title: str
    source: str
    fingerprint: str
    role: str
    entries: dict[Key, Value]
