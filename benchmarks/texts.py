"""The benchmark's corpora: the same tokens for every trainer, and one score for any vectors."""

from itertools import pairwise
from typing import Any

import numpy as np
from peers import Documents

from paravec import Corpus, WordVectors
from paravec.data import Dataset, encode_texts, tokenize_reviews
from paravec.evaluation import analogies
from paravec.evaluation.classification import classify, make_splits
from paravec.models.train_and_infer import average

LONGEST = 10_000  # tokens; gensim ignores the rest of a text


class Texts:
    """A dataset, shuffled once because the peers never shuffle. `passes` multiplies the epochs."""

    def __init__(self, title: str, data: Dataset, min_count: int = 5, passes: float = 1) -> None:
        self.title, self.data, self.min_count, self.passes = title, data, min_count, passes
        texts = list(data.texts)
        self.order = np.random.default_rng(0).permutation(len(texts))
        self.strings = [texts[k] for k in self.order]
        whole = Corpus.from_texts(self.strings, min_count=1, tokenizer=tokenize_reviews)
        ends = whole.offsets
        if data.labels is None:
            ends = np.union1d(ends, range(0, ends[-1], LONGEST))
        tokens = np.array(whole.words, object)[whole.tokens]
        self.documents: Documents = [tokens[a:b].tolist() for a, b in pairwise(ends)]
        self.corpus = Corpus.from_texts(self.documents, min_count=min_count)

    def accuracy_of(self, model: Any) -> float:
        """That of one of paravec's models, fitted to `corpus`."""
        unlabelled = self.data.labels is None
        return self.accuracy(model.word_vectors_ if unlabelled else model.document_vectors_)

    def accuracy(
        self, vectors: np.ndarray | WordVectors, documents: Documents | None = None
    ) -> float:
        """Of classifying the texts, in per cent; with no labels, of answering analogies."""
        if isinstance(vectors, WordVectors):
            if self.data.labels is None:
                common = WordVectors(vectors.words[:30_000], vectors.vectors[:30_000])
                return 100 * analogies(common).accuracy
            encoded = encode_texts(documents or self.corpus, vectors.words)
            vectors = average(vectors.vectors, *encoded)
        splits = make_splits(self.data, n_folds=3)
        return classify(vectors[np.argsort(self.order)], self.data.labels, splits)["accuracy"]
