"""Datasets tokenised once, and mapped from the cache after that."""

import itertools
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from paravec.data import Corpus, Dataset
from paravec.data.tokenizers import Tokenizer
from paravec.runs import cache
from paravec.runs.hashing import content_hash, hash_with_files
from paravec.runs.provenance import Input
from paravec.runs.source_hashing import Unhashable, library_digest
from paravec.runs.watching_inputs import is_current, watching
from paravec.storage.files import write_bytes
from paravec.storage.locations import cache_dir
from paravec.storage.private import private_folder
from paravec.storage.run_inputs import listeners, noting


def encode(
    *datasets: Dataset,
    tokenizer: Tokenizer | None = None,
    min_count: int = 5,
    ngrams: int = 1,
) -> Corpus:
    """The datasets' texts, end to end, as one `Corpus`.

    A dataset that was loaded with a tokeniser of its own overrides `tokenizer`.
    """
    if not datasets or not all(isinstance(dataset, Dataset) for dataset in datasets):
        raise TypeError(
            "encode takes datasets from load_dataset. For texts, use Corpus.from_texts."
        )
    tokenizer = next((data.tokenizer for data in datasets if data.tokenizer), tokenizer)

    def build(path: Path | None) -> Corpus:
        texts = itertools.chain.from_iterable(dataset.texts for dataset in datasets)
        return Corpus.from_texts(
            texts, tokenizer=tokenizer, min_count=min_count, ngrams=ngrams, save_to=path
        )

    try:
        identity = library_digest("data/"), datasets, tokenizer, min_count, ngrams
        key = content_hash(identity)[:40]
        named = hash_with_files(tokenizer).files
    except Unhashable:
        return build(None)
    folder = cache_dir().absolute() / "corpora"
    with noting(), cache.locked(folder / key):  # the cache's files are no input of a run
        if any(data.role == "user" for data in datasets):
            folder = private_folder(folder)
        corpus, read = _load_or_build(folder / f"{key}.corpus", build, named)
    for listener, entry in itertools.product(listeners(), read):
        listener(entry)
    return corpus.with_tokenizer(tokenizer)


def _load_or_build(
    path: Path, build: Callable[[Path], Corpus], named: set[str]
) -> tuple[Corpus, list[Input]]:
    """The corpus, and what its tokeniser read, such as a list of stop words."""
    notes = path.with_suffix(".npz")
    if (noted := cache.read_result(notes)) and is_current(noted, named):
        with suppress(FileNotFoundError, ValueError):  # a damaged file is replaced
            return Corpus.load(path, mmap=True), noted["inputs"]
    notes.unlink(missing_ok=True)  # so that they never describe another corpus
    with watching(named, shared=[]) as watch:
        build(path)
    write_bytes(notes, cache.to_bytes(watch.summary()))
    return Corpus.load(path, mmap=True), watch.inputs
