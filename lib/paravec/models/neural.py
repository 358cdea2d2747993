"""The settings and fitted attributes that all the trained models share."""

import operator
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any, Self

import numpy as np
from joblib import effective_n_jobs
from sklearn.utils import check_random_state

from paravec.data import Corpus
from paravec.data.counting import with_vocabulary
from paravec.data.tokenizers import Tokenizer
from paravec.data.word_ids import Encoded
from paravec.engine import Matrix, Objective, Penalty, Term
from paravec.storage.checkpoints import saving_to
from paravec.storage.files import PathLike

from . import checks
from .base import TextVectorizer, warn_of_empty
from .epochs import auto_epochs
from .inference import Inference
from .initial_vectors import initial_vectors
from .kept_texts import TrainingTexts
from .train_and_infer import Schedule, Start, average, train
from .word_vectors import WordVectors

NAMES = {matrix: matrix.name.lower() for matrix in Matrix}
PER_TEXT = ("documents", "average", "paragraph")  # the arrays with a row for each training text
MOST_PER_STEP = 1000  # the largest window, and the most positives or negatives


# scikit-learn needs every parameter spelt out in each __init__; a dataclass writes them for us.
@dataclass(eq=False, repr=False, kw_only=True)
class NeuralModel(TextVectorizer):
    """What `ClusterDriven`, `ParagraphVector` and `Word2Vec` share. Parameters go by keyword.

    vector_size: how many numbers a vector has.
    window: the largest distance to a context word, at most 1,000.
    negative: how many noise words each step draws, at most 1,000.
    min_count: rarer words are dropped. None is 5 for texts, and a `Corpus`'s own. A number can
        prune a `Corpus`, but brings no word back.
    sample: the threshold for subsampling frequent words; 0 keeps them all.
    epochs: passes over the texts, in training and in inference. "auto" gives more to a small corpus
        and to short texts, by the rule in docs/api.md. After `fit`, `epochs_` is the number used.
    learning_rate: the first rate, which then falls linearly. "auto" is 0.025 for PV-DBOW and
        anything with skip-gram, else 0.05.
    ns_exponent: noise words are drawn in proportion to their count to this power.
    ngrams: the longest run of words that is treated as one word. A `Corpus` brings its own.
    tokenizer: a function from a string to its tokens. A `Corpus` brings its own.
    penalty: "l1" or "l2" on negative entries, "project" to forbid them, "mean" to draw the mean
        vector towards zero, or a function `(rows, rate) -> rows`.
    penalty_strength: the positivization paper's λ. With "project" it is a pull towards zero:
        start from 0, since 0.01 costs accuracy.
    penalize: any of "words", "contexts" and "documents" (paragraph vectors and centroids). With
        "project", name one side of the dot product only.
    shared_negatives: sixteen steps at a time share their noise words, which is faster, above all
        for PV-DBOW and CCD. It is not the papers' algorithm. `measure="cosine"` shares nothing.
    init: a `WordVectors`, or the path of a word2vec file, to start from.
    random_state: the seed; None draws one.
    n_jobs: threads; -1 is all cores. Training on more than one does not repeat exactly.
    verbose: show a progress bar with the loss.

    A model that needs more than the free memory is refused before training, and one whose entries
    grow past 100 is stopped as diverged. A subclass only translates its paper's vocabulary into
    the terms of an objective.
    """

    vector_size: int = 100
    window: int = 5
    negative: int = 5
    min_count: int | None = None
    sample: float = 1e-3
    epochs: int | str = "auto"
    learning_rate: float | str = "auto"
    ns_exponent: float = 0.75
    ngrams: int = 1
    tokenizer: Tokenizer | None = None
    penalty: str | Penalty | None = None
    penalty_strength: float = 0.01
    penalize: Sequence[str] = ("words", "contexts", "documents")
    shared_negatives: bool = False
    init: WordVectors | PathLike | None = None
    random_state: Any = 0
    n_jobs: int | None = 1
    verbose: bool = False

    _embedding = "words"  # the matrix that serves as the word vectors
    _is_for_words = True  # False where a text's own vector is the product
    _texts = None  # a model from a file or a pickle has no TrainingTexts

    def fit(self, X: Any, y: Any = None, *, checkpoint: PathLike | None = None) -> Self:
        """Learn from the texts. Labels are never used.

        `checkpoint` names a file that is rewritten after each epoch, and deleted at the end. If
        the fit is interrupted, the same call resumes from it, to the same result.
        """
        with self._saving(checkpoint):
            return super().fit(X)

    def fit_transform(
        self, X: Any, y: Any = None, *, checkpoint: PathLike | None = None
    ) -> np.ndarray:
        """The same as `fit(X).transform(X)`, reading X once."""
        with self._saving(checkpoint):
            return super().fit_transform(X)

    def partial_fit(self, X: Any, y: Any = None) -> Self:
        """Train further, on these texts alone. New words and texts get rows after the old ones.

        A word is new if it occurs `min_count` times in these texts; known words' counts add up.
        The words move, so `document_vectors_` is made again for all the texts when it is next
        read. A call that fails or is interrupted leaves the model as it was.
        """
        if not hasattr(self, "arrays_"):
            return self.fit(X)
        self._check()
        checks.unchanged(self, self._fitted_as or {}, but=("min_count", "measure"))
        corpus = self._extended(X)
        old = self.arrays_
        new = self._train(corpus, old)
        arrays = {name: array for name, array in new.items() if name not in PER_TEXT}
        arrays["seed"] = old["seed"]
        arrays["losses"] = np.concatenate([old["losses"], new["losses"]])
        if "found" in old:
            arrays["found"] = old["found"] + new.get("found", 0)
        self._adopt(corpus.words, self.ngrams_, self.tokenizer_, arrays)
        if self._texts is not None:
            self._texts = self._texts.extended(corpus)
        return self

    @property
    def word_vectors_(self) -> WordVectors:
        """The word vectors, in the order of `vocabulary_`."""
        vectors = self._array(
            self._embedding, "PV-DBOW alone trains no word vectors. Fit with train_words=True."
        )
        return WordVectors.sharing(self.vocabulary_, vectors)

    @property
    def context_vectors_(self) -> np.ndarray:
        """The context matrix C, with its rows in the order of `vocabulary_`."""
        return self._array("contexts", 'Only a local model trains contexts. Fit with local="cbow".')

    @property
    def document_vectors_(self) -> np.ndarray:
        """The training texts' vectors, in input order."""
        return self._per_text("documents")

    @property
    def epochs_(self) -> int:
        """How many epochs the latest `fit` or `partial_fit` took."""
        self._require_fitted()
        if "epochs" in self.arrays_:
            return int(self.arrays_["epochs"][0])
        return self.epochs if isinstance(self.epochs, int) else len(self.arrays_["losses"])

    @property
    def loss_history_(self) -> list[float]:
        """Each epoch's mean loss for a token that survived subsampling, without the penalty."""
        return self._array("losses").tolist()

    @property
    def n_init_words_(self) -> int:
        """How many words started from a vector of `init`."""
        return int(self._array("found", "The model was fitted without init.")[0])

    def __getstate__(self) -> dict[str, Any]:
        if self._texts is not None:  # a pickle holds no texts, so their vectors are made now
            getattr(self, "document_vectors_", None)
        state = super().__getstate__()
        state.pop("_inference", None)
        return state

    def _saving(self, checkpoint: PathLike | None) -> AbstractContextManager[None]:
        if checkpoint is not None and self.random_state is None:
            raise ValueError("With random_state=None no fit can be resumed. Set it to a number.")
        return nullcontext() if checkpoint is None else saving_to(checkpoint)

    def _terms(self) -> list[Term]:
        raise NotImplementedError

    def _usual_rate(self) -> float:
        raise NotImplementedError

    def _objective(self, ngrams: int) -> Objective:
        strength = checks.number("penalty_strength", self.penalty_strength)
        if callable(self.penalty):
            strength = 1  # the function has its own
        else:
            checks.one_of("penalty", self.penalty, (None, "l1", "l2", "project", "mean"))
        names = [self.penalize] if isinstance(self.penalize, str) else self.penalize or ()
        chosen = [checks.one_of("Each of penalize", name, NAMES.values()) for name in names]
        strengths = tuple(
            strength * bool(self.penalty and name in chosen) for name in NAMES.values()
        )
        return Objective(
            terms=tuple(term for term in self._terms() if term.weight),
            # N-grams stand among the words, so a wider window spans as much text.
            window=checks.whole("window", self.window, high=MOST_PER_STEP) * ngrams,
            negative=checks.whole("negative", self.negative, high=MOST_PER_STEP),
            sample=checks.number("sample", self.sample, high=1),
            ns_exponent=checks.number("ns_exponent", self.ns_exponent, -5, 5),
            penalty="l1" if self.penalty is None or self.penalty == "project" else self.penalty,
            strengths=strengths,
            projected=tuple(m for m in Matrix if self.penalty == "project" and NAMES[m] in chosen),
        )

    def _schedule(self, seed: int, epochs: Any) -> Schedule:
        rate = self._usual_rate() if self.learning_rate == "auto" else self.learning_rate
        if self.n_jobs is not None and (not isinstance(self.n_jobs, Integral) or not self.n_jobs):
            raise ValueError(f"n_jobs must be a number of threads or -1, not {self.n_jobs!r}.")
        has_cosine = self._objective(ngrams=1).has_cosine
        return Schedule(
            rate=checks.above_zero("learning_rate", rate),
            epochs=checks.whole("epochs", epochs),
            seed=seed,
            threads=effective_n_jobs(self.n_jobs or 1),
            verbose=bool(self.verbose),
            shared_negatives=bool(self.shared_negatives) and not has_cosine,
        )

    def _seed(self) -> int:
        if self.random_state is None or isinstance(self.random_state, np.random.RandomState):
            return int(check_random_state(self.random_state).randint(2**31))
        return checks.whole("random_state", self.random_state, 0, 2**32 - 1)

    def _check(self) -> None:
        checks.whole("vector_size", self.vector_size)
        checks.one_of("shared_negatives", self.shared_negatives, (False, True))
        self._schedule(self._seed(), 1 if self.epochs == "auto" else self.epochs)
        checks.has_effect(self, self._objective(ngrams=1))

    def _epochs_for(self, corpus: Corpus) -> Any:
        if self.epochs != "auto":
            return self.epochs
        return auto_epochs(corpus, self._objective(corpus.ngrams), self._is_for_words)

    def _fit(self, corpus: Corpus) -> dict[str, np.ndarray]:
        arrays = self._train(corpus, old={})
        self._texts = TrainingTexts().extended(corpus)
        return arrays

    def _train(self, corpus: Corpus, old: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
        """Go on from the `old` arrays, if there are any. Each call draws afresh."""
        self.__dict__.pop("_inference", None)  # it would keep the old arrays in memory
        seed = (self._seed() + len(old.get("losses", ()))) % 2**32
        schedule = self._schedule(seed, self._epochs_for(corpus))
        objective = self._objective(corpus.ngrams)
        arrays = {
            "counts": corpus.counts,
            "seed": np.array([seed], np.int64),
            "epochs": np.array([schedule.epochs], np.int64),
        }
        known = len(old.get("counts", ()))
        kept = [matrix for matrix in (Matrix.WORDS, Matrix.CONTEXTS) if NAMES[matrix] in old]
        start: Start = [(matrix, np.arange(known), old[NAMES[matrix]]) for matrix in kept]
        if self.init is not None and corpus.words[known:]:
            matrix = Matrix[self._embedding.upper()]
            if matrix not in objective.matrices:
                raise ValueError("init needs word vectors to start. Set train_words=True.")
            positions, rows = initial_vectors(self.init, corpus.words[known:], self.vector_size)
            if not (known or len(positions)):
                raise ValueError(
                    "init has none of the texts' words. Check their language and their case."
                )
            start.append((matrix, known + positions, rows))
            arrays["found"] = np.array([len(positions)])
        learned, losses = train(objective, corpus, int(self.vector_size), schedule, start)
        arrays["losses"] = np.array(losses)
        return {NAMES[matrix]: rows for matrix, rows in learned.items()} | arrays

    def _extended(self, X: Any) -> Corpus:
        """More texts, in the model's vocabulary followed by their frequent new words."""
        tokenizer = self.tokenizer or self.tokenizer_
        if self.min_count is not None:
            checks.whole("min_count", self.min_count)
        if isinstance(X, Corpus):
            checks.consistent(X)
            checks.same_tokenizer(tokenizer, X)
            checks.one_of("The Corpus's ngrams", X.ngrams, [self.ngrams_])
            min_count = self.min_count or 1
        else:  # a known word counts however rare it is here
            min_count = self.min_count or 5
            X = Corpus.from_texts(X, min_count=1, ngrams=self.ngrams_, tokenizer=tokenizer)
        texts = Encoded(X.tokens, X.offsets, X.words)
        texts, counts = with_vocabulary(texts, self.vocabulary_, self._array("counts"), min_count)
        warn_of_empty(texts.offsets)
        checks.consistent(corpus := Corpus(*texts, counts, ngrams=self.ngrams_))
        return corpus

    def _per_text(self, name: str) -> np.ndarray:
        """The training texts' array of this name, made once from the model as it is now."""
        self._require_fitted()
        if name not in self.arrays_:
            if self._texts is None:
                raise AttributeError(
                    "These vectors must be made from the training texts, which a model does not "
                    "take into a file or a pickle. Call transform on the texts."
                )
            parts = [self._vectors(name, *batch) for batch in self._texts.batches]
            self.arrays_[name] = parts[0] if len(parts) == 1 else np.concatenate(parts)
        return self.arrays_[name]

    def _vectors(self, name: str, tokens: np.ndarray, offsets: np.ndarray) -> np.ndarray:
        """These texts' rows of the array of this name."""
        return self._transform(tokens, offsets)

    def _document_blocks(self) -> list[np.ndarray]:
        return [self._per_text("documents")]

    def _output_size(self) -> int:
        return self._array("words" if "words" in self.arrays_ else "contexts").shape[1]

    def _infer(self, term: Term, tokens: np.ndarray, offsets: np.ndarray) -> np.ndarray:
        """Paragraph vectors for the texts, fitted by one term against the frozen model."""
        # Setting up is slow beside inferring one text, so it is kept until the model changes.
        # It is taken out of the model while in use, so that no two threads share it.
        used_term, used_state, inference = self.__dict__.pop("_inference", (None, [], None))
        state = [*vars(self).values(), *self.arrays_.values()]
        if isinstance(self.penalize, list | set):
            state += self.penalize
        is_same = len(state) == len(used_state) and all(map(operator.is_, state, used_state))
        if not (is_same and term == used_term):
            inference = self._new_inference(term)
        vectors = inference.vectors(tokens, offsets)
        self._inference = term, state, inference
        return vectors

    def _new_inference(self, term: Term) -> Inference:
        objective = replace(self._objective(self.ngrams_), terms=(term,))
        frozen = {m: self._array(NAMES[m]) for m in objective.matrices - {Matrix.DOCUMENTS}}
        epochs = self.epochs_ if self.epochs == "auto" else self.epochs
        schedule = self._schedule(int(self._array("seed")[0]), epochs)
        if callable(penalty := objective.penalty) and objective.strengths[Matrix.DOCUMENTS]:
            # A text's vector depends on that text alone, so a penalty that compares rows is off.
            rows = self._array(NAMES[min(frozen)])[:8]
            alone, together = penalty(rows[:1].copy(), 0.025), penalty(rows.copy(), 0.025)
            if not np.allclose(alone[:1], together[:1], atol=1e-7):
                objective = replace(objective, strengths=(0, 0, 0))
        return Inference(objective, frozen, self._array("counts"), schedule)


class AveragingModel(NeuralModel):
    """A model of words, whose text vectors are the mean of its word vectors."""

    _fit_stores_transform = True

    def _fit(self, corpus: Corpus) -> dict[str, np.ndarray]:
        arrays = super()._fit(corpus)
        arrays["documents"] = average(arrays[self._embedding], corpus.tokens, corpus.offsets)
        return arrays

    def _transform(self, tokens: np.ndarray, offsets: np.ndarray) -> np.ndarray:
        return average(self._array(self._embedding), tokens, offsets)
