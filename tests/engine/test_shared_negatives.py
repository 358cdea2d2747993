"""The kernel with shared negatives, against paravec.reference.

The two draw differently, so a step is the reference's only on average. At a tiny rate, the mean
change over many visits is therefore compared with the change that the reference expects. That is
exact: every outcome of the reference's draws is weighted by its chance.
"""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from paravec import ClusterDriven, Loss, ParagraphVector, Word2Vec, reference
from paravec.engine import Matrix, Objective, SharingTrainer, Source, aligned_rows, training_visits
from paravec.rivals.pdc_hdc import PDC

WORDS, SIZE, WINDOW, NEGATIVE, POSITIVE = 24, 20, 3, 3, 3
NOISE_WORDS = 3  # the rest are too rare to be drawn, so that an average settles quickly
COUNTS = np.array([5 * 10**12, 3 * 10**12, 2 * 10**12] + [1] * (WORDS - NOISE_WORDS))
CHANCES = COUNTS**0.75 / np.sum(COUNTS**0.75)
# No word is repeated in a text, since PCD with shared negatives pairs none with itself.
TEXTS = [[*range(21)], [3], [5, 1], [9, 0, 23, 7, 2]]
# Not symmetric, so that a mix-up of its two tables would show.
OWN = Loss(
    value=lambda score, is_positive: (score - 1) ** 2 / 4 if is_positive else np.exp(score / 2),
    slope=lambda score, is_positive: (score - 1) / 2 if is_positive else np.exp(score / 2) / 2,
)
MODELS = {
    "dbow": ParagraphVector(),
    "dbow with words": ParagraphVector(train_words=True),
    "dm": ParagraphVector(architecture="dm"),
    "cbow": Word2Vec(),
    "skipgram": Word2Vec(architecture="skipgram"),
    "ccd": ClusterDriven(),
    "ccd own": ClusterDriven(measure=OWN),
    "pcd": ClusterDriven(cluster="pairwise", positive=POSITIVE),
    "pcd own": ClusterDriven(cluster="pairwise", positive=POSITIVE, measure=OWN),
    "cbow and ccd": ClusterDriven(local="cbow", global_weight=0.7),
    "pdc": PDC(),
}
STATED = {
    (Source.DOCUMENT, Matrix.CONTEXTS): reference.pv_dbow,
    (Source.DOCUMENT, Matrix.WORDS): reference.ccd,
    (Source.NEIGHBOUR, Matrix.CONTEXTS): reference.skipgram,
    (Source.WINDOW, Matrix.CONTEXTS): reference.cbow,
    (Source.DIVIDED_WINDOW, Matrix.CONTEXTS): reference.cbow,
    (Source.WINDOW_AND_DOCUMENT, Matrix.CONTEXTS): reference.pv_dm,
    (Source.WORD, Matrix.WORDS): reference.pcd,
}


class EveryDraw(reference.Draw):
    """One fixed radius, and each possible partner and noise word once."""

    def neighbours(self, text, i):
        return text[max(i - self.window, 0) : i] + text[i + 1 : i + 1 + self.window]

    def partners(self, text, i):
        return text[:i] + text[i + 1 :]

    def noise(self, but=None):
        return [word for word in range(NOISE_WORDS) if word != but]


def measure_of(term):
    if not isinstance(term.measure, Loss):
        return getattr(reference, term.measure)
    value, slope = np.vectorize(term.measure.value), np.vectorize(term.measure.slope)
    return lambda score, label: (value(score, label), slope(score, label))


def times_drawn(term, step, text):
    """How often each of the step's targets is met, on average."""
    # The one departure: in PCD a noise word that is the source itself is dropped.
    noise = [NEGATIVE * CHANCES[word] * ((m, word) not in step.source) for m, word in step.away]
    each = POSITIVE / (len(text) - 1) if term.source == Source.WORD else 1
    return np.array([each] * len(step.towards) + noise)


def expected_by_reference(objective, start):
    """The change of each matrix, and the loss, in one visit to each text at a rate of 1."""
    change, loss = {name: np.zeros_like(rows) for name, rows in start.items()}, 0.0
    penalty = getattr(reference, objective.penalty)
    strengths = dict(zip("WCD", objective.strengths, strict=True))
    for term, radius, (d, text) in product(objective.terms, range(WINDOW), enumerate(TEXTS)):
        exact, share = measure_of(term), term.weight / WINDOW
        for step in STATED[term.source, term.target](d, text, EveryDraw(None, CHANCES, radius + 1)):
            times = times_drawn(term, step, text)
            vectors = {name: rows.copy() for name, rows in start.items()}
            loss += share * reference.update(
                vectors, step, 1e-6, lambda *pair, t=times, f=exact: np.array(f(*pair)) * t
            )
            for name in change:
                is_divided = term.source == Source.DIVIDED_WINDOW and name == "W"
                moved = (vectors[name] - start[name]) / (len(step.source) if is_divided else 1)
                change[name] += share * moved / 1e-6
            touches = [1] * len(step.source) + [*times]
            for (name, k), n in zip(step.source + step.towards + step.away, touches, strict=True):
                row = start[name][k]
                change[name][k] += share * n * (penalty(row, strengths[name]) - row)
    return change, loss


def mean_by_kernel(objective, start):
    """The same, from many visits. They come in small lots, each from `start`."""
    matrices = [aligned_rows(len(rows), SIZE) for rows in start.values()]
    trainer = SharingTrainer(objective, COUNTS, matrices, size=SIZE)
    tokens, offsets = np.concatenate(TEXTS), np.cumsum([0, *map(len, TEXTS)])
    change, loss, lots, rate = dict.fromkeys(start, 0.0), 0.0, 400, 2e-5
    for lot in range(lots):
        for matrix, rows in zip(matrices, start.values(), strict=True):
            matrix[:, :SIZE] = rows
        visits = np.tile(training_visits(offsets, rate, 0, 1, seed=lot), 10)
        visits["rate"] = rate
        loss += trainer.run(tokens, visits, None) * len(tokens) / lots
        for matrix, name in zip(matrices, start, strict=True):
            assert not matrix[:, SIZE:].any(), "padding must stay zero"
            change[name] += (matrix[:, :SIZE] - start[name]) / (rate * 10 * lots)
    return change, loss


@pytest.mark.parametrize("penalty", [None, "l1", "l2"])
@pytest.mark.parametrize("name", MODELS)
def test_the_expected_step_is_that_of_the_reference(name, penalty):
    objective = Objective(tuple(MODELS[name]._terms()), WINDOW, NEGATIVE, sample=0)
    if penalty:
        objective = replace(objective, penalty=penalty, strengths=(0.3, 0.4, 0.2))
    random, start = np.random.default_rng(0), {}
    for matrix, count in zip("WCD", (WORDS, WORDS, len(TEXTS)), strict=True):
        sizes = random.uniform(0.1, 0.5, (count, SIZE))  # away from zero, where L1 has no gradient
        start[matrix] = (sizes * random.choice([-1, 1], sizes.shape)).astype("f4").astype(float)
    expected, expected_loss = expected_by_reference(objective, start)
    found, loss = mean_by_kernel(objective, start)
    assert loss == pytest.approx(expected_loss, rel=0.01)
    for matrix in start:
        error = np.linalg.norm(found[matrix] - expected[matrix])
        assert error <= 0.025 * np.linalg.norm(expected[matrix])


@pytest.mark.parametrize("name", ["dm", "cbow and ccd", "dbow with words"])
def test_a_projected_matrix_has_no_negative_entry_while_it_trains(name):
    objective = Objective(tuple(MODELS[name]._terms()), sample=0, projected=(Matrix.DOCUMENTS,))
    matrices = [aligned_rows(n, 16) for n in (WORDS, WORDS, len(TEXTS))]
    for matrix in matrices[:2]:
        matrix[:] = np.random.default_rng(0).normal(0, 0.3, matrix.shape)
    visits = training_visits(np.cumsum([0, *map(len, TEXTS)]), 0.05, 0, 1, seed=0)
    SharingTrainer(objective, COUNTS, matrices).run(np.concatenate(TEXTS), visits, None)
    assert matrices[Matrix.DOCUMENTS].min() == 0 < matrices[Matrix.DOCUMENTS].max()


def test_a_text_is_not_disturbed_by_the_lanes_that_stand_empty():
    """With no word repeated and no noise word among them, every window pulls as hard."""
    objective = Objective(tuple(Word2Vec()._terms()), window=1, negative=1, sample=0)
    words, contexts, documents = (aligned_rows(n, 16) for n in (41, 41, 1))
    words[:] = 0.1
    visits = training_visits(np.array([0, 40]), 0.01, 0, 1, seed=0)
    trainer = SharingTrainer(objective, np.array([10**15] + [1] * 40), [words, contexts, documents])
    trainer.run(np.arange(1, 41), visits, None)
    np.testing.assert_allclose(contexts[1:], 0.01 * 0.5 * 0.1, rtol=0.01)
