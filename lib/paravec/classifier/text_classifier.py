"""A classifier of raw strings that blends n-grams with cluster-driven vectors."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise, product
from typing import Any, Self, cast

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
from paravec.classifier.character_index import MOST_BITS, CharacterIndex
from paravec.classifier.class_labels import numbered
from paravec.classifier.feature_models import PARTS, Training, scores
from paravec.classifier.ngram_index import NgramIndex
from paravec.classifier.validation import Validation, held_out_rows
from paravec.classifier.weighting import rarity, weighted
from paravec.data.argument_checks import one_of, whole
from paravec.data.corpus import LONGEST_NGRAM, encode_new, texts_and_tokenizer
from paravec.data.counting import count_matrix
from paravec.data.default_tokenizer import tokenize
from paravec.data.tokenizers import Tokenizer
from paravec.data.word_ids import Encoded, as_documents
from paravec.models.base import TakesTexts, TextVectorizer
from paravec.models.cluster_driven import ClusterDriven
from paravec.storage.arrays import pack_strings, unpack_strings
from paravec.storage.files import PathLike
from paravec.storage.model_files import require_saved, write_model

MOST_NGRAMS = 1_000_000  # of each length
MOST_WEIGHTS = 20_000_000  # n-grams × classes
MOST_CHARACTERS = 20_000_000  # that training reads
MOST_CHARACTER_WORK = 160_000_000  # those × classes


@dataclass(eq=False, repr=False, kw_only=True)
class TextClassifier(TakesTexts, ClassifierMixin, BaseEstimator):
    """Fits a linear model to each kind of feature, and weighs them on held-out texts.

    features: any of "tfidf" (words and pairs, weighted by rarity), "nb" (n-grams, weighted by
        naive Bayes), "characters" (runs of one to five of them, within words) and "vectors" (word
        vectors, summed with TF-IDF weights).
    vectors: the unfitted model that learns those vectors. None is CCD on words and pairs.
    ngrams: the longest run of words that counts as a feature.
    min_count: rarer n-grams are dropped. None is 1 up to 500,000 words of text, and then 2;
        for runs of characters it is always 2.
    folds: hold out each of this many folds in turn. None holds out fifths until 4,000 texts have
        had their turn.
    class_weight: "balanced" decides as if all classes were equally common.
    tokenizer: a function from a string to its tokens.
    n_jobs: threads, which never change the result.

    After `fit`, `shares_` says how much of the movement in the scores comes from each of the
    features. docs/classifier.md shows how to use it.
    """

    features: Sequence[str] = ("tfidf", "nb", "characters", "vectors")
    vectors: TextVectorizer | None = None
    ngrams: int = 3
    min_count: int | None = None
    folds: int | None = None
    class_weight: str | None = None
    tokenizer: Tokenizer | None = None
    random_state: Any = 0
    n_jobs: int | None = 1
    verbose: bool = False

    # Their index and their model, if the blend gave characters a say.
    _characters = cast("tuple[CharacterIndex, np.ndarray] | None", None)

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
        strings = _strings(labelled, texts, tokenizer) if "characters" in parts else []
        data = self._training(texts, strings, y, seed)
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
        mixing, of_characters = blend.mixing.astype(np.float32), None
        trained = self._each("Training", [delayed(weighed)(part) for part in chosen])
        for part, matrix in zip(chosen, trained, strict=True):
            if part == "characters":
                of_characters = data.character_index, matrix @ mixing
            else:
                model += matrix
        model = model @ mixing
        model[-1] += blend.shifts

        moves = {part: float(spread(validation.scores[part] @ weights[part])) for part in parts}
        self.shares_ = {part: moves[part] / (sum(moves.values()) or 1) for part in parts}
        self.classes_, self.tokenizer_ = classes, tokenizer
        self.text_column_: str | None = None  # where `paravec predict` looks first
        self._validation: Validation | None = validation
        self._index, self._model, self._characters = data.index, model, of_characters
        self._word_idf = data.idf[: len(data.index.words)]
        return self

    def predict(self, X: Any) -> np.ndarray:
        """The likeliest label of each text."""
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]

    def predict_proba(self, X: Any) -> np.ndarray:
        """A row for each text, with the probabilities of `classes_`."""
        return softmax(self._scores(*self._read(X)).astype(float), axis=1)

    def explain(self, text: str, topn: int | None = 10) -> pd.Series:
        """The words and phrases that moved the decision most, or all of them for `topn=None`.

        Each number is what the phrase adds to the log odds of the predicted label against the
        runner-up. A negative one speaks for the runner-up. A word's number includes what its
        runs of characters add.
        """
        if not isinstance(text, str):
            raise TypeError(f"explain takes one text as a string, not {text!r:.60}.")
        row, strings = self._read([text])
        first, second = np.argsort(-self._scores(row, strings)[0], kind="stable")[:2]
        leads = self._model[row.indices, first] - self._model[row.indices, second]
        pushes = pd.Series(row.data * leads, [self._index.name(c) for c in row.indices], float)
        if self._characters:
            index, model = self._characters
            spellings = index.by_word(strings[0], model[:, first] - model[:, second])
            pushes = pushes.add(spellings.groupby(level=0).sum(), fill_value=0)
        pushes = pushes[pushes != 0].sort_values(key=abs, ascending=False, kind="stable")
        return pushes.iloc[:topn].rename(f"{self.classes_[first]} against {self.classes_[second]}")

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
        if self._characters:
            index, model = self._characters
            header |= {"characters": {"bits": index.bits, "reach": index.reach}}
            arrays |= {"buckets": index.buckets, "character_idf": index.idf}
            # Without "weights", a release that would ignore the characters asks for an upgrade.
            arrays |= {"word_weights": arrays.pop("weights"), "character_weights": model}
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
        self._model = arrays["word_weights" if "characters" in header else "weights"]
        self._word_idf = arrays["idf"]
        return (
            self._model.shape == (len(self._index) + 1, len(self.classes_))
            and self._word_idf.shape == (len(words),)
            and bool(np.all(np.diff(keys) > 0))
            and ("characters" not in header or self._restore_characters(header, arrays))
        )

    def _restore_characters(self, header: dict[str, Any], arrays: dict[str, np.ndarray]) -> bool:
        bits = whole("bits", header["characters"]["bits"], 1, MOST_BITS)
        reach = whole("reach", header["characters"]["reach"])
        buckets, model = arrays["buckets"], arrays["character_weights"]
        idf = np.array(arrays["character_idf"])  # a mapped array would compile the kernel again
        self._characters = CharacterIndex(buckets, idf, bits, reach), model
        return (
            model.shape == (len(buckets) + 1, len(self.classes_))
            and idf.shape == buckets.shape == (len(buckets),)
            and bool(np.all((buckets >= 0) & (buckets < 1 << bits)))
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

    def _training(self, texts: Encoded, strings: list[str], y: np.ndarray, seed: int) -> Training:
        lengths = np.diff(texts.offsets)[: len(y)]
        min_count = self.min_count or (1 if lengths.sum() <= 500_000 else 2)
        classes = int(y.max()) + 1
        most = min(MOST_NGRAMS, MOST_WEIGHTS // (self.ngrams * classes))
        index = NgramIndex.learn(texts, self.ngrams, min_count, most)
        if not (index.words and lengths.any()):
            cure = "Lower min_count." if lengths.any() else "Check that these are the texts."
            raise ValueError(f"No word occurs {min_count} or more times in the texts. {cure}")
        columns, offsets = index.encode(texts)
        counts = count_matrix(columns, offsets[: len(y) + 1], len(index))
        idf = rarity(counts)
        X = weighted(counts, lengths, idf[: len(index.words)])

        character_min_count = self.min_count or 2
        most = min(MOST_NGRAMS, MOST_WEIGHTS // classes)
        budget = min(MOST_CHARACTERS, MOST_CHARACTER_WORK // classes)
        character_index = CharacterIndex.learn(strings, character_min_count, most, budget)
        no_rows = sp.csr_matrix((0, len(character_index)), dtype=np.float32)
        character_X = sp.vstack([no_rows, *character_index.row_batches(strings)], "csr")

        of_words = index, columns, offsets, X, y, idf, min_count, self._vectors(texts, seed)
        return Training(*of_words, character_index, character_X, character_min_count)

    def _vectors(self, texts: Encoded, seed: int) -> TextVectorizer:
        if self.vectors is not None:
            vectors = clone(self.vectors)
        elif set(_as_list(self.features)) == {"vectors"}:
            vectors = usual_vectors()
        else:
            vectors = usual_vectors(len(texts.tokens))
        vectors.set_params(ngrams=min(vectors.ngrams, self.ngrams))
        if hasattr(vectors, "random_state"):
            vectors.set_params(random_state=seed)
        return vectors

    def _validate(self, data: Training, parts: list[str], folds: list[np.ndarray]) -> Validation:
        def scored(part: str, held: np.ndarray) -> np.ndarray:
            models = PARTS[part](data, np.delete(np.arange(len(data.y)), held))
            X = data.matrix(part)[held]
            return np.dstack([scores(X, model) for model in models])

        done = self._each("Validating", [delayed(scored)(*task) for task in product(parts, folds)])
        results = iter(list(done))
        by_part = {part: np.concatenate([next(results) for _ in folds]) for part in parts}
        learnable = np.concatenate([np.isin(data.y[f], np.delete(data.y, f)) for f in folds])
        rows, balanced = np.concatenate(folds), self.class_weight == "balanced"
        return Validation(rows, data.y[rows], by_part, learnable, balanced)

    def _each(self, title: str, tasks: list[Any]) -> Iterator[Any]:
        done = Parallel(self.n_jobs, require="sharedmem", return_as="generator")(tasks)
        return iter(tqdm(done, title, len(tasks), unit=" models", disable=not self.verbose))

    def _read(self, X: Any) -> tuple[sp.csr_matrix, list[str]]:
        """The texts' rows of words, and the strings whose characters count."""
        if not hasattr(self, "_model"):  # scikit-learn's test is slow beside labelling one text
            check_is_fitted(self)
        X, tokenizer = texts_and_tokenizer(X, self.tokenizer or self.tokenizer_)
        documents = list(as_documents(X))
        texts = encode_new(documents, tokenizer)
        counts = count_matrix(*self._index.encode(texts), len(self._index))
        rows = weighted(counts, np.diff(texts.offsets), self._word_idf)
        return rows, _strings(documents, texts, tokenizer) if self._characters else []

    def _scores(self, rows: sp.csr_matrix, strings: list[str]) -> np.ndarray:
        total = scores(rows, self._model)
        if self._characters and strings:
            index, model = self._characters
            total += np.vstack([scores(batch, model) for batch in index.row_batches(strings)])
        return total


def usual_vectors(blended_tokens: int | None = None) -> ClusterDriven:
    """The default model of vectors, as chosen on validation texts.

    Vectors that join a blend, for this many words of text, train only briefly. More epochs would
    multiply its time, and gain little or nothing (see benchmarks/classifier.md).
    """
    model = ClusterDriven(
        ngrams=2, vector_size=128, negative=2, sample=1e-4, learning_rate=0.1, shared_negatives=True
    )
    if blended_tokens is not None:
        model.set_params(epochs=int(np.clip(12_000_000 // max(blended_tokens, 1), 5, 20)))
    return model


def _strings(documents: list[Any], texts: Encoded, tokenizer: Tokenizer | None) -> list[str]:
    """Each text as it was typed, with the punctuation that the default tokeniser drops.

    What any other tokeniser drops is meant to go unread, so there a text is its tokens.
    """
    as_typed = tokenizer is None or tokenizer is tokenize
    strings = []
    for document, (start, end) in zip(documents, pairwise(texts.offsets), strict=False):
        if as_typed and isinstance(document, str):
            strings.append(document)
        else:
            strings.append(" ".join([texts.words[t] for t in texts.tokens[start:end].tolist()]))
    return strings


def _as_list(features: Sequence[str] | str | None) -> list[str]:
    return [features] if isinstance(features, str) else list(features or ())
