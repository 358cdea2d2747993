"""What the networks that learn from labelled texts share: encoding, AdaGrad and early stopping."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
from numpy.random import Generator
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from paravec.data import Corpus, encode_texts, tokenize_reviews
from paravec.data.argument_checks import above_zero, whole
from paravec.data.tokenizers import KeepsItsTokenizer, Tokenizer
from paravec.models.word_vectors import WordVectors
from paravec.rivals.networks.pytorch import require

Tensor = Any  # PyTorch's, which cannot be imported here
Texts = list[np.ndarray]  # each text's word ids


@dataclass(eq=False, repr=False, kw_only=True)
class TextNetwork(KeepsItsTokenizer, ClassifierMixin, BaseEstimator):
    """A subclass gives its first weights, and the scores of a batch of texts for each class.

    A tenth of the training texts is held out. Training ends after `patience` epochs with no better
    accuracy on them, or at `max_epochs`, and the best epoch's weights are kept. If that was the
    last one allowed, `still_rising_` is true: the network is under-trained.

    `init` holds word vectors to start from. Every random draw is NumPy's, since PyTorch's
    generator is shared by the runs that go side by side.
    """

    vector_size: int = 300
    init: WordVectors | None = None
    min_count: int = 1
    learning_rate: float = 0.01
    batch_size: int = 50
    max_epochs: int = 25
    patience: int = 3
    tokenizer: Tokenizer | None = tokenize_reviews
    random_state: int = 0

    _first_squares: ClassVar[float] = 0.0  # where AdaGrad's sums of squared gradients start

    def fit(self, X: Any, y: Any) -> Self:
        torch, rng = require(), np.random.default_rng(self.random_state)
        for name in ("vector_size", "batch_size", "max_epochs", "patience"):
            whole(name, getattr(self, name))
        above_zero("learning_rate", self.learning_rate)
        corpus = Corpus.from_texts(X, min_count=self.min_count, tokenizer=self.tokenizer)
        self.classes_, labels = number_labels(y, len(corpus))
        words = dict.fromkeys([*corpus.words, *(self.init or [])])
        self.vocabulary_ = {word: number for number, word in enumerate(words)}
        texts = np.split(corpus.tokens.astype(np.int64), corpus.offsets[1:-1])
        train, held = hold_out(labels, rng)

        self.weights_ = {
            name: torch.tensor(array, dtype=torch.float32, requires_grad=True)
            for name, array in self._first_weights(corpus, labels, rng).items()
        }
        optimiser = torch.optim.Adagrad(
            self.weights_.values(),
            lr=self.learning_rate,
            initial_accumulator_value=self._first_squares,
        )
        self.curve_: list[float] = []  # validation accuracy after each epoch, in points
        for epoch in range(self.max_epochs):
            for rows in self._batches(rng.permutation(train)):
                optimiser.zero_grad()
                self._loss([texts[row] for row in rows], labels[rows], rng).backward()
                with torch.sparse.check_sparse_tensor_invariants(False):
                    optimiser.step()
            guesses = self._all_scores([texts[row] for row in held]).argmax(axis=1)
            self.curve_.append(100 * float(np.mean(guesses == labels[held])))
            if epoch == np.argmax(self.curve_):
                best = {name: weight.detach().clone() for name, weight in self.weights_.items()}
            elif epoch - np.argmax(self.curve_) >= self.patience:
                break
        self.weights_ = best
        self.still_rising_ = bool(np.argmax(self.curve_) == self.max_epochs - 1)
        return self

    def decision_function(self, X: Any) -> np.ndarray:
        """A score for each class; of two classes, the log odds of the second."""
        check_is_fitted(self, "still_rising_")
        tokens, offsets = encode_texts(X, self.vocabulary_, tokenizer=self.tokenizer)
        scores = self._all_scores(np.split(tokens.astype(np.int64), offsets[1:-1]))
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, X: Any) -> np.ndarray:
        scores = self.decision_function(X)
        return self.classes_[(scores > 0).astype(int) if scores.ndim == 1 else scores.argmax(1)]

    def _first_weights(
        self, corpus: Corpus, labels: np.ndarray, rng: Generator
    ) -> dict[str, np.ndarray]:
        raise NotImplementedError

    def _scores(self, texts: Texts, rng: Generator | None) -> Tensor:
        """Texts × classes. `rng` is given in training only, for dropout."""
        raise NotImplementedError

    def _loss(self, texts: Texts, labels: np.ndarray, rng: Generator) -> Tensor:
        torch = require()
        return torch.nn.functional.cross_entropy(self._scores(texts, rng), torch.tensor(labels))

    def _first_words(self, bound: float, rng: Generator) -> np.ndarray:
        """Vectors from `init` where it has them, and the others uniform within ±bound."""
        vectors = rng.uniform(-bound, bound, (len(self.vocabulary_), self.vector_size))
        if self.init is not None:
            if (size := self.init.vectors.shape[1]) != self.vector_size:
                raise ValueError(f"init's vectors need vector_size={size}, not {self.vector_size}.")
            vectors[[self.vocabulary_[word] for word in self.init]] = self.init.vectors
        return vectors

    def _all_scores(self, texts: Texts) -> np.ndarray:
        with require().no_grad():
            parts = [self._scores(batch, None).numpy() for batch in self._batches(texts)]
        if not np.isfinite(scores := np.concatenate(parts)).all():
            raise ValueError(f"Training diverged. Lower learning_rate from {self.learning_rate:g}.")
        return scores

    def _batches(self, items: Any) -> Iterator[Any]:
        return (items[at : at + self.batch_size] for at in range(0, len(items), self.batch_size))


def number_labels(y: Any, n_texts: int) -> tuple[np.ndarray, np.ndarray]:
    """The classes, and each text's number among them."""
    classes, labels = np.unique(np.asarray(y), return_inverse=True)
    if labels.shape != (n_texts,):
        raise ValueError(f"There are {n_texts} texts but {labels.size} labels. Give one for each.")
    if not 2 <= len(classes) < n_texts:
        raise ValueError("Give texts of two classes or more, and several texts of each.")
    return classes, labels


def hold_out(labels: np.ndarray, rng: Generator) -> tuple[np.ndarray, np.ndarray]:
    """Rows to train on, and a tenth to validate on. Each class keeps a text for training."""
    order = rng.permutation(len(labels))
    spare = np.delete(order, np.unique(labels[order], return_index=True)[1])
    held = spare[: max(1, len(labels) // 10)]
    return np.setdiff1d(order, held), held


def glorot(rng: Generator, *shape: int) -> np.ndarray:
    """Glorot and Bengio's first weights, for a layer of outputs × inputs, or × width as well."""
    bound = np.sqrt(6 / ((shape[0] + shape[1]) * np.prod(shape[2:])))
    return rng.uniform(-bound, bound, shape)


def look_up(table: Tensor, ids: np.ndarray) -> Tensor:
    """Rows of a table, with a gradient that touches no other row."""
    torch = require()
    return torch.nn.functional.embedding(torch.from_numpy(ids), table, sparse=True)


def dropout(values: Tensor, share: float, rng: Generator | None) -> Tensor:
    if rng is None:
        return values
    kept = rng.random(tuple(values.shape), dtype=np.float32) >= share
    return values * require().from_numpy(kept) / (1 - share)


def convolve(rows: Tensor, lengths: np.ndarray, filters: Tensor, k: int) -> Tensor:
    """Slide filters along each sequence, and keep each filter's k highest values, in their order.

    `rows` holds the sequences end to end. The convolution is wide: a filter may overhang either
    end, where it meets zeros. The result is sequences × filters × k.
    """
    torch, gap = require(), filters.shape[-1] - 1
    spans = lengths + gap
    places = np.arange(len(rows)) + gap * np.repeat(np.arange(len(lengths)), lengths)
    stream = rows.new_zeros(spans.sum(), rows.shape[1]).index_copy(0, torch.tensor(places), rows)
    values = torch.nn.functional.conv1d(stream.T[None], filters, padding=gap)[0].T[: spans.sum()]
    pieces = values.detach().split(spans.tolist())
    padded = torch.nn.utils.rnn.pad_sequence(pieces, batch_first=True, padding_value=-np.inf)
    highest = padded.topk(k, dim=1).indices.sort(dim=1).values
    highest += torch.tensor(np.cumsum(spans) - spans)[:, None, None]
    return values.gather(0, highest.flatten(0, 1)).view(highest.shape).transpose(1, 2)
