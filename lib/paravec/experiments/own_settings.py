"""What a notebook's parameters become when a reader names a dataset of their own.

The demo's values and a profile's were chosen for other data. The notebooks share their parameters'
names, so this one table serves them all. It follows from the corpus's size, never from a score.
"""

from collections.abc import Mapping
from typing import Any

from paravec.data import Corpus, load_dataset, tokenize_reviews
from paravec.data.datasets.loading import Named, in_catalogue
from paravec.engine import Matrix, Objective, Source, Term
from paravec.experiments.users_datasets import folds_for, suited, vector_size_for
from paravec.models.epochs import auto_epochs
from paravec.runs.corpus_cache import encode

COMPANIONS = (
    "documents", "sentences", "sentences_alone", "more_datasets", "other_datasets",
    "small_dataset", "small_datasets", "unlabelled", "reviews",
)  # fmt: skip
LIMITS = {
    "limit": "dataset",
    "small_limit": "small_dataset",
    "unlabelled_limit": "unlabelled",
    "reviews_limit": "reviews",
    "word_limit": "word_dataset",
}
# Lists of trials that decide no claim, and that would each take another long training.
EXTRAS = (
    "other_shifts", "other_min_counts", "other_rates", "other_steps", "other_pairwise_weights",
    "other_positives", "other_samples", "other_limits", "piece_lengths",
)  # fmt: skip
EPOCHS = ("epochs", "pairwise_epochs", "pcd_epochs", "word_epochs", "other_epochs", "pv_epochs")
WITH_TEXT_VECTORS = Objective((Term(Source.DOCUMENT, Matrix.WORDS),))


def own_dataset(values: Mapping[str, Any]) -> Named | None:
    """The first dataset among a notebook's parameters that is a reader's own."""
    names = ["dataset", "datasets", "word_dataset", *COMPANIONS]
    named = _each([values.get(name) for name in names])
    return next((each for each in named if not in_catalogue(each)), None)


def for_own_data(values: Mapping[str, Any], free: list[str], own: Named) -> dict[str, Any]:
    """New values for the parameters in `free`, which are those that the reader has not set."""
    corpus = encode(load_dataset(own), tokenizer=tokenize_reviews, min_count=1)
    size = vector_size_for(len(corpus))
    sample = suited(len(corpus.tokens))["sample"]

    new: dict[str, Any] = {name: type(values[name])() for name in COMPANIONS if name in free}
    new["word_dataset"] = own
    kept = {**values, **{name: new[name] for name in new if name in free}}
    new |= {limit: 0 for limit, data in LIMITS.items() if limit == "limit" or kept.get(data)}
    new |= {"limits": [len(corpus) // 4, len(corpus) // 2, 0]}
    new |= {name: [] for name in EXTRAS}
    new |= dict.fromkeys(["vector_size", "word_vector_size"], size)
    new |= {name: [size] for name in ("vector_sizes", "rival_sizes")}
    new |= {name: sample for name in ("sample", "word_sample") if values.get(name) is not None}
    new |= {"n_folds": folds_for(len(corpus))}
    new |= _schedules(values, free, corpus)
    new |= _whole_models(values, size)
    return {name: new[name] for name in free if name in new}


def _schedules(values: Mapping[str, Any], free: list[str], corpus: Corpus) -> dict[str, Any]:
    """Each model finds its own epochs in `Experiment.grid`, so no other numbers need trying."""
    names = [name for name in EPOCHS if name in values]
    lists = [name for name in names if isinstance(values[name], list)]
    new: dict[str, Any] = {name: [] if name in lists else "auto" for name in names}
    if any(values[name] for name in lists if name not in free):  # the reader compares numbers
        new["epochs"] = auto_epochs(corpus, WITH_TEXT_VECTORS)
    new["more_epochs"] = new["epochs"] if "epochs" in free else values.get("epochs")
    return new


def _whole_models(values: Mapping[str, Any], size: int) -> dict[str, Any]:
    """The parameters of specification_curve and ngrams, which each hold a model's settings."""
    sized = {"vector_size": size, "epochs": "auto"}
    architectures = dict.fromkeys(model[0] for model in values.get("models", []))
    return {
        "models": [[architecture, size, "auto"] for architecture in architectures],
        "start": values.get("start", {}) | sized,
        "final": values.get("final", {}) | sized,
        "changes": [each for each in values.get("changes", []) if not each.keys() & sized.keys()],
        "companions": [],
    }


def _each(named: Any) -> list[Any]:
    """The datasets in lists of any depth, without the blanks."""
    if isinstance(named, list | tuple):
        return [each for item in named for each in _each(item)]
    return [named] if named else []
