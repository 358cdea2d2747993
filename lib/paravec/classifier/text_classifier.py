"""A classifier of raw strings that blends n-grams with cluster-driven vectors."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, product
from typing import Any, Self

import numpy as np
import pandas as pd
import scipy.sparse as sp
from joblib import Parallel, delayed
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted
from tqdm import tqdm

from paravec.classifier.blending import spread
from paravec.classifier.class_labels import numbered
from paravec.classifier.feature_models import PARTS, Training, scores
from paravec.classifier.ngram_index import NgramIndex
from paravec.classifier.validation import Validation, held_out_rows
from paravec.classifier.weighting import rarity, weighted
from paravec.data.argument_checks import one_of, whole
from paravec.data.corpus import LONGEST_NGRAM, encode_new, texts_and_tokenizer
from paravec.data.counting import count_matrix
from paravec.data.tokenizers import Tokenizer
from paravec.data.word_ids import Encoded, as_documents
from paravec.models.base import TakesTexts, TextVectorizer
from paravec.models.cluster_driven import ClusterDriven
from paravec.storage.arrays import pack_strings, unpack_strings
from paravec.storage.files import PathLike
from paravec.storage.model_files import require_saved, write_model

MOST_NGRAMS = 1_000_000  # of each length
MOST_WEIGHTS = 20_000_000  # n-grams × classes


@dataclass(eq=False, repr=False, kw_only=True)
class TextClassifier(TakesTexts, ClassifierMixin, BaseEstimator):
    """Fits a linear model to each kind of feature, and weighs them on held-out texts.

    features: any of "tfidf" (words and pairs, weighted by rarity), "nb" (n-grams, weighted by
        naive Bayes) and "vectors" (word vectors, summed with TF-IDF weights).
    vectors: the unfitted model that learns those vectors. None is CCD on words and pairs.
    ngrams: the longest run of words that counts as a feature.
    min_count: rarer n-grams are dropped. None is 1 up to 500,000 words of text, and then 2.
    folds: hold out each of this many folds in turn. None holds out fifths until 4,000 texts have
        had their turn.
    class_weight: "balanced" decides as if all classes were equally common.
    tokenizer: a function from a string to its tokens.
    n_jobs: threads, which never change the result.

    After `fit`, `shares_` says how much of the movement in the scores comes from each of the
    features. docs/classifier.md shows how to use it.
    """

    features: Sequence[str] = ("tfidf", "nb", "vectors")
    vectors: TextVectorizer | None = None
    ngrams: int = 3
    min_count: int | None = None
    folds: int | None = None
    class_weight: str | None = None
    tokenizer: Tokenizer | None = None
    random_state: Any = 0
    n_jobs: int | None = 1
    verbose: bool = False

    def fit(self, X: Any, y: Any, *, unlabelled: Any = ()) -> Self:
        """Learn from texts and their labels. The vectors learn from `unlabelled` texts too."""
        parts = self._checked_parts()
        seed = int(check_random_state(self.random_state).randint(2**31))
        classes, y = numbered(y)
        X, tokenizer = texts_and_tokenizer(X, self.tokenizer)
        labelled = list(as_documents(X))
        if len(labelled) != len(y):
            raise ValueError(f"There are {len(labelled):,} texts but {len(y):,} labels.")
        extra = as_documents(texts_and_tokenizer(unlabelled, None)[0])
        texts = encode_new(chain(labelled, extra if "vectors" in parts else ()), tokenizer)
        data = self._training(texts, y, seed)
        validation = self._validate(data, parts, held_out_rows(texts, y, self.folds, seed))

        blend = validation.blend(parts)
        ends = np.cumsum([validation.scores[part].shape[2] for part in parts])
        weights = dict(zip(parts, np.split(blend.weights, ends[:-1]), strict=True))
        # The final model learns from every text, and needs only the parts that have a say.
        chosen = [part for part in parts if weights[part].any()]
        if not chosen:
            said = "No feature predicted the held-out labels, so every text gets the same answer."
            warnings.warn(f"{said} Check the labels, or label more texts.", stacklevel=2)

        def weighed(part: str) -> np.ndarray:
            models = PARTS[part](data, np.arange(len(y)))
            return np.tensordot(weights[part].astype(np.float32), models, 1)

        model = np.zeros((len(data.index) + 1, len(classes)), np.float32)
        model = sum(self._each("Training", [delayed(weighed)(part) for part in chosen]), model)
        model = model @ blend.mixing.astype(np.float32)
        model[-1] += blend.shifts

        moves = {part: float(spread(validation.scores[part] @ weights[part])) for part in parts}
        self.shares_ = {part: moves[part] / (sum(moves.values()) or 1) for part in parts}
        self.classes_, self.tokenizer_ = classes, tokenizer
        self.text_column_: str | None = None  # where `paravec predict` looks first
        self._validation: Validation | None = validation
        self._index, self._model = data.index, model
        self._word_idf = data.idf[: len(data.index.words)]
        return self

    def predict(self, X: Any) -> np.ndarray:
        """The likeliest label of each text."""
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]

    def predict_proba(self, X: Any) -> np.ndarray:
        """A row for each text, with the probabilities of `classes_`."""
        return softmax(scores(self._rows(X), self._model).astype(float), axis=1)

    def explain(self, text: str, topn: int | None = 10) -> pd.Series:
        """The words and phrases that moved the decision most, or all of them for `topn=None`.

        Each number is what the phrase adds to the log odds of the predicted label against the
        runner-up. A negative one speaks for the runner-up.
        """
        if not isinstance(text, str):
            raise TypeError(f"explain takes one text as a string, not {text!r:.60}.")
        row = self._rows([text])
        first, second = np.argsort(-scores(row, self._model)[0], kind="stable")[:2]
        pushes = row.data * (self._model[row.indices, first] - self._model[row.indices, second])
        order = np.argsort(-np.abs(pushes), kind="stable")[: np.count_nonzero(pushes)][:topn]
        phrases = [self._index.name(column) for column in row.indices[order]]
        name = f"{self.classes_[first]} against {self.classes_[second]}"
        return pd.Series(pushes[order], phrases, float, name)

    def held_out(self, features: Sequence[str] | str | None = None) -> pd.DataFrame:
        """The `label`, `predicted` label and its `probability` for each text that `fit` held out.

        The index is the text's position. Nothing that predicted a text had seen it. `features`
        gives the answers of only some of the classifier's features, such as "tfidf".
        """
        check_is_fitted(self)
        if (validation := self._validation) is None:
            raise ValueError("A saved classifier keeps nothing of its held-out texts. Fit again.")
        parts = _as_list(features) or list(validation.scores)
        for part in parts:
            one_of("Each of features", part, validation.scores)
        chances = softmax(validation.log_odds(parts), axis=1)
        answers = {"predicted": self.classes_[chances.argmax(1)], "probability": chances.max(1)}
        labels = {"label": self.classes_[validation.y]}
        return pd.DataFrame(labels | answers, validation.rows).sort_index()

    def save(self, path: PathLike) -> None:
        """Write one file, atomically, that `paravec.load` opens."""
        check_is_fitted(self)
        header = {"classes": self.classes_.tolist(), "shares": self.shares_}
        header |= {"ngrams": self._index.longest, "text_column": self.text_column_}
        arrays = {"keys": self._index.keys, "idf": self._word_idf, "weights": self._model}
        write_model(self, path, header, pack_strings("vocabulary", self._index.words) | arrays)

    def _restore(
        self, header: dict[str, Any], tokenizer: Tokenizer | None, arrays: dict[str, np.ndarray]
    ) -> bool:
        """Become fitted from a file, and say whether its arrays fit together."""
        words, keys = unpack_strings("vocabulary", arrays), arrays["keys"]
        self.classes_, self.shares_ = np.array(header["classes"]), header["shares"]
        self.tokenizer_, self.text_column_ = tokenizer, header["text_column"]
        self._validation = None
        self._index = NgramIndex(words, keys, whole("ngrams", header["ngrams"], 1, LONGEST_NGRAM))
        self._model, self._word_idf = arrays["weights"], arrays["idf"]
        shapes = (len(self._index) + 1, len(self.classes_)), (len(words),)
        return (self._model.shape, self._word_idf.shape) == shapes and bool(
            np.all(np.diff(keys) > 0)
        )

    def _checked_parts(self) -> list[str]:
        parts = [one_of("Each of features", part, PARTS) for part in _as_list(self.features)]
        if not parts:
            raise ValueError(f"features is empty. Choose from {', '.join(PARTS)}.")
        whole("ngrams", self.ngrams, high=LONGEST_NGRAM)
        one_of("class_weight", self.class_weight, (None, "balanced"))
        for name, low in (("min_count", 1), ("folds", 2)):
            if getattr(self, name) is not None:
                whole(name, getattr(self, name), low)
        if not isinstance(require_saved(self.vectors), TextVectorizer | None):
            raise TypeError(f"vectors takes a model such as ClusterDriven(), not {self.vectors!r}.")
        return [part for part in reversed(PARTS) if part in parts]  # the slowest starts first

    def _training(self, texts: Encoded, y: np.ndarray, seed: int) -> Training:
        lengths = np.diff(texts.offsets)[: len(y)]
        min_count = self.min_count or (1 if lengths.sum() <= 500_000 else 2)
        most = min(MOST_NGRAMS, MOST_WEIGHTS // (self.ngrams * (int(y.max()) + 1)))
        index = NgramIndex.learn(texts, self.ngrams, min_count, most)
        if not (index.words and lengths.any()):
            cure = "Lower min_count." if lengths.any() else "Check that these are the texts."
            raise ValueError(f"No word occurs {min_count} or more times in the texts. {cure}")
        columns, offsets = index.encode(texts)
        counts = count_matrix(columns, offsets[: len(y) + 1], len(index))
        idf = rarity(counts)
        X = weighted(counts, lengths, idf[: len(index.words)])

        vectors = usual_vectors(len(texts.tokens)) if self.vectors is None else clone(self.vectors)
        vectors.set_params(ngrams=min(vectors.ngrams, self.ngrams))
        if hasattr(vectors, "random_state"):
            vectors.set_params(random_state=seed)
        return Training(index, columns, offsets, X, y, idf, min_count, vectors)

    def _validate(self, data: Training, parts: list[str], folds: list[np.ndarray]) -> Validation:
        def scored(part: str, held: np.ndarray) -> np.ndarray:
            models = PARTS[part](data, np.delete(np.arange(len(data.y)), held))
            return np.dstack([scores(data.X[held], model) for model in models])

        done = self._each("Validating", [delayed(scored)(*task) for task in product(parts, folds)])
        results = iter(list(done))
        by_part = {part: np.concatenate([next(results) for _ in folds]) for part in parts}
        learnable = np.concatenate([np.isin(data.y[f], np.delete(data.y, f)) for f in folds])
        rows, balanced = np.concatenate(folds), self.class_weight == "balanced"
        return Validation(rows, data.y[rows], by_part, learnable, balanced)

    def _each(self, title: str, tasks: list[Any]) -> Iterator[Any]:
        done = Parallel(self.n_jobs, require="sharedmem", return_as="generator")(tasks)
        return iter(tqdm(done, title, len(tasks), unit=" models", disable=not self.verbose))

    def _rows(self, X: Any) -> sp.csr_matrix:
        if not hasattr(self, "_model"):  # scikit-learn's test is slow beside labelling one text
            check_is_fitted(self)
        texts = encode_new(*texts_and_tokenizer(X, self.tokenizer or self.tokenizer_))
        counts = count_matrix(*self._index.encode(texts), len(self._index))
        return weighted(counts, np.diff(texts.offsets), self._word_idf)


def usual_vectors(tokens: int) -> ClusterDriven:
    """The default model of vectors for this many words of text, as chosen on validation texts."""
    epochs = int(np.clip(12_000_000 // max(tokens, 1), 5, 20))
    settings = {"vector_size": 128, "negative": 2, "sample": 1e-4, "learning_rate": 0.1}
    return ClusterDriven(ngrams=2, epochs=epochs, **settings)  # type: ignore[arg-type]


def _as_list(features: Sequence[str] | str | None) -> list[str]:
    return [features] if isinstance(features, str) else list(features or ())
