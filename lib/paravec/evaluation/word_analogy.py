"""Word analogies (Mikolov et al. 2013): a is to b as c is to what?"""

from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from paravec.data.analogies_and_pairs import read_questions
from paravec.evaluation.word_lookup import HasWordVectors, Lookup

# Smaller blocks have tighter bounds, and larger ones less overhead.
_BLOCK = 128
_SEMANTIC = ["capital-common-countries", "capital-world", "currency", "city-in-state", "family"]


@dataclass(frozen=True, eq=False)
class AnalogyScores:
    """One entry for each question, in the order asked.

    Accuracies are fractions of the covered questions, and NaN where none is covered.
    """

    section: NDArray[np.str_]
    covered: NDArray[np.bool_]  # all four words are known
    correct: NDArray[np.bool_]
    answers: list[str | None]

    @property
    def is_semantic(self) -> NDArray[np.bool_]:
        """Google's five semantic sections. A section of your own is of neither kind."""
        return np.isin(self.section, _SEMANTIC)

    @property
    def is_syntactic(self) -> NDArray[np.bool_]:
        """The sections whose names start with "gram", as in Google's set."""
        return np.char.startswith(self.section, "gram")

    @property
    def coverage(self) -> float:
        return float(self.covered.mean())

    @property
    def accuracy(self) -> float:
        return self._accuracy(self.covered)

    @property
    def semantic(self) -> float:
        return self._accuracy(self.is_semantic)

    @property
    def syntactic(self) -> float:
        return self._accuracy(self.is_syntactic)

    @property
    def sections(self) -> dict[str, float]:
        names = dict.fromkeys(self.section.tolist())
        return {name: self._accuracy(self.section == name) for name in names}

    def _accuracy(self, chosen: NDArray[np.bool_]) -> float:
        marks = self.correct[chosen & self.covered]
        return float(marks.mean()) if len(marks) else float("nan")

    def __repr__(self) -> str:
        return (
            f"AnalogyScores(accuracy={self.accuracy:.4f}, semantic={self.semantic:.4f}, "
            f"syntactic={self.syntactic:.4f}, coverage={self.coverage:.4f})"
        )


def analogies(
    word_vectors: HasWordVectors, questions: Any = None, *, encoding: str | None = None
) -> AnalogyScores:
    """Answer each question with the word nearest to b - a + c, on unit vectors.

    `questions` maps section names to lists of (a, b, c, d); the default is Google's 19,544. It may
    also be the path of a file in Google's format, or a DataFrame of four columns and "section".
    The conventions are gensim's: case is ignored, a, b and c cannot be the answer, only the first
    300,000 words take part, and a question with an unknown word lowers coverage, not accuracy.
    """
    sections = read_questions(questions, encoding=encoding)
    quadruples = list(chain.from_iterable(sections.values()))
    lookup = Lookup(word_vectors, chain.from_iterable(quadruples))
    rows = np.array(lookup.rows(list(chain.from_iterable(quadruples)))).reshape(-1, 4)
    covered = np.asarray((rows >= 0).all(axis=1))
    found = np.full(len(rows), -1)
    if covered.any():
        found[covered] = _nearest(lookup, rows[covered, :3])
    answered = found >= 0
    correct = answered.copy()
    correct[answered] = lookup.first_spelling[found[answered]] == rows[answered, 3]
    return AnalogyScores(
        section=np.repeat(list(sections), [len(asked) for asked in sections.values()]),
        covered=covered,
        correct=correct,
        answers=[lookup.words[row] if row >= 0 else None for row in found.tolist()],
    )


def _nearest(lookup: Lookup, abc: NDArray[np.int64]) -> NDArray[np.int64]:
    """For each row (a, b, c), the other word x with the largest (b - a)·x + c·x; -1 if none.

    Questions share their words and their (a, b) pairs, so each term is computed once for a block
    of candidates. The two terms' maxima bound the block's best score, and a question looks inside
    only if that could beat its best so far. The result is that of the full search.
    """
    words, inverse = np.unique(abc, return_inverse=True)
    abc = inverse.reshape(abc.shape)
    pairs, pair_of = np.unique(abc[:, :2], axis=0, return_inverse=True)
    pair_of, c = pair_of.ravel(), abc[:, 2].copy()
    asked = lookup.units(words)
    best = np.full(len(abc), -np.inf, dtype=np.float32)
    found = np.full(len(abc), -1)
    for start in range(0, len(lookup.words), _BLOCK):
        block = slice(start, start + _BLOCK)
        cosines = lookup.units(block) @ asked.T
        opposites = -cosines
        # A word scores minus infinity wherever it is itself a term, so it is never the answer.
        spelling = lookup.first_spelling[block]
        term = np.searchsorted(words, spelling).clip(max=len(words) - 1)
        own = np.flatnonzero(words[term] == spelling)
        cosines[own, term[own]] = opposites[own, term[own]] = -np.inf
        offsets = cosines.take(pairs[:, 1], axis=1) + opposites.take(pairs[:, 0], axis=1)

        hopeful = np.flatnonzero(offsets.max(axis=0)[pair_of] + cosines.max(axis=0)[c] > best)
        scores = offsets.T.copy()[pair_of[hopeful]]
        scores += cosines.T.copy()[c[hopeful]]
        winners = scores.argmax(axis=1)
        tops = scores[np.arange(len(hopeful)), winners]
        better = tops > best[hopeful]
        best[hopeful[better]] = tops[better]
        found[hopeful[better]] = start + winners[better]
    return found
