"""One row of a classification table, whichever kind of method it is."""

import os
from typing import Any

import numpy as np
from sklearn.base import clone, is_classifier

from paravec.data import Dataset, encode_texts
from paravec.data.tokenizers import Tokenizer
from paravec.evaluation.classification import classify
from paravec.models.base import TextVectorizer
from paravec.models.train_and_infer import average
from paravec.models.word_vectors import WordVectors
from paravec.runs.corpus_cache import encode


def score_method(
    method: Any,
    data: Dataset,
    *unlabelled: Dataset,
    seed: int = 0,
    n_folds: int = 10,
    tokenizer: Tokenizer | None = None,
) -> dict[str, Any]:
    """Train a copy of `method`, and return what `classify` makes of it on `data`.

    - One of paravec's models, or a scikit-learn transformer of strings, learns from all the texts,
      `unlabelled` included, and never sees a label.
    - A scikit-learn classifier of strings is fitted to each training set.
    - Word vectors, or the path of a word2vec or GloVe file, are averaged over each text.

    `tokenizer` serves the models and the word vectors, unless they or the data bring their own.
    """
    method = as_word_vectors(method)
    if isinstance(method, WordVectors):
        encoded = encode_texts(data.texts, method.words, tokenizer=data.tokenizer or tokenizer)
        if not len(encoded[0]):
            raise ValueError(f"No word of {data.title} has a vector. Check the file's language.")
        return classify(average(method.vectors, *encoded), data, n_folds=n_folds)
    if not hasattr(method, "fit"):
        raise TypeError(
            f"A method is a scikit-learn estimator, or word vectors or their file: {method!r:.80}."
        )

    seeded = [name for name in method.get_params() if name.endswith("random_state")]
    model = clone(method).set_params(**dict.fromkeys(seeded, seed))
    if isinstance(model, TextVectorizer):
        settings = {"min_count": model.min_count or 5, "ngrams": model.ngrams}
        corpus = encode(data, *unlabelled, tokenizer=model.tokenizer or tokenizer, **settings)
        vectors = model.set_params(tokenizer=None).fit(corpus).document_vectors_  # type: ignore[attr-defined]
        return classify(vectors[: len(data.texts)], data, n_folds=n_folds)
    _adapt(model, data)
    texts = [text for part in (data, *unlabelled) for text in part.texts]
    try:
        if is_classifier(model):
            own = np.array(texts[: len(data.texts)], dtype=object)
            return classify(own, data, classifier=model, n_folds=n_folds)
        return classify(model.fit_transform(texts)[: len(data.texts)], data, n_folds=n_folds)
    except ValueError as error:
        if "could not convert string" not in str(error) and "Expected 2D" not in str(error):
            raise
        raise ValueError(
            f"{method!r} cannot read texts. Put a vectoriser before it, as in "
            "make_pipeline(TfidfVectorizer(), ...)."
        ) from None


def as_word_vectors(method: Any) -> Any:
    """WordVectors in place of a file's path or gensim's KeyedVectors. Anything else is kept."""
    if isinstance(method, str | os.PathLike):
        return WordVectors.load_word2vec_format(method)
    if hasattr(method, "index_to_key"):
        return WordVectors(method.index_to_key, method.vectors)
    return method


def _adapt(model: Any, data: Dataset) -> None:
    """Give a pipeline's steps the data's tokeniser, and the class numbers that `classify` uses."""
    labels = [] if data.labels is None else np.unique(data.labels).tolist()
    numbers = {label: number for number, label in enumerate(labels)}
    for step in [model, *model.get_params().values()]:
        if isinstance(step, TextVectorizer) and data.tokenizer:
            step.set_params(tokenizer=data.tokenizer)
        weights = getattr(step, "class_weight", None)
        if isinstance(weights, dict) and {str(label) for label in weights} <= numbers.keys():
            step.set_params(class_weight={numbers[str(k)]: w for k, w in weights.items()})
