"""The paragraph vector as gensim trains it, to tell a fault in our trainer from a real effect."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from paravec.data import Corpus
from paravec.models.local import ParagraphVector


@dataclass(eq=False, repr=False, kw_only=True)
class GensimParagraphVector(ParagraphVector):
    """`ParagraphVector`, with gensim's Doc2Vec in place of our kernel for `fit`, on one thread.

    reshuffle: give the texts a new order at each epoch, as our trainer does. False shuffles once.

    gensim reads no more than 10,000 tokens of a text, after subsampling, and reports no loss.
    """

    reshuffle: bool = True

    def _check(self) -> None:
        if self.penalty or self.shared_negatives or self.init is not None:
            raise ValueError(
                "gensim has no penalty, shared_negatives or init. Use ParagraphVector."
            )
        super()._check()

    def _train(self, corpus: Corpus, old: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
        from gensim.models import Doc2Vec

        if old:
            raise ValueError("gensim cannot train further here. Call fit, or use ParagraphVector.")
        schedule = self._schedule(self._seed(), self._epochs_for(corpus))
        texts = _Shuffled(corpus, schedule.seed)
        model = Doc2Vec(
            texts if self.reshuffle else list(texts),
            dm=int(self.architecture == "dm"),
            dbow_words=int(self.train_words),
            vector_size=self.vector_size,
            window=self.window * corpus.ngrams,
            negative=self.negative,
            ns_exponent=self.ns_exponent,
            sample=self.sample,
            alpha=schedule.rate,
            epochs=schedule.epochs,
            seed=schedule.seed,
            min_count=1,  # the corpus is pruned already
            workers=1,
        )
        rows = [model.wv.key_to_index[word] for word in corpus.words]
        arrays = {"counts": corpus.counts, "seed": np.array([schedule.seed]), "losses": np.zeros(0)}
        arrays["epochs"] = np.array([schedule.epochs])
        arrays |= {"documents": model.dv.vectors, "contexts": model.syn1neg[rows]}
        has_words = self.train_words or self.architecture == "dm"
        return arrays | ({"words": model.wv.vectors[rows]} if has_words else {})


class _Shuffled:
    """The texts in a new order at each pass, since gensim never shuffles."""

    def __init__(self, corpus: Corpus, seed: int) -> None:
        self._corpus, self._random = corpus, np.random.default_rng(seed)

    def __iter__(self) -> Iterator[Any]:
        from gensim.models.doc2vec import TaggedDocument

        corpus = self._corpus
        for number in self._random.permutation(len(corpus)).tolist():
            tokens = corpus.tokens[corpus.offsets[number] : corpus.offsets[number + 1]]
            yield TaggedDocument([corpus.words[token] for token in tokens.tolist()], [number])
