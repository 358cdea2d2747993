"""The compiled kernel against a plain NumPy twin, and against its objective's gradient."""

import numpy as np
import pytest

from paravec.engine import Matrix, Objective, Source, Term, Trainer, aligned_rows, training_visits
from paravec.engine.plan import BLOCK, PIECE

W, C, D = Matrix
MASK = 2**64 - 1
TERMS = {
    "dbow": [Term(Source.DOCUMENT, C)],
    "dm": [Term(Source.WINDOW_AND_DOCUMENT, C)],
    "cbow": [Term(Source.WINDOW, C)],
    "skipgram": [Term(Source.NEIGHBOUR, C)],
    "ccd": [Term(Source.DOCUMENT, W)],
    "ccd squared": [Term(Source.DOCUMENT, W, measure="squared")],
    "pcd": [Term(Source.WORD, W, measure="squared", positive=8)],
    "pcd logistic": [Term(Source.WORD, W, positive=2)],
    "ccd cosine": [Term(Source.DOCUMENT, W, 0.1, "cosine")],
    "pcd cosine": [Term(Source.WORD, W, 0.1, "cosine", positive=2)],
    "cbow and ccd": [Term(Source.WINDOW, C, 0.4), Term(Source.DOCUMENT, W, 0.6)],
}
PENALTIES = {
    "none": {},
    "l1": {"penalty": "l1", "strengths": (0.3, 0.2, 0.1)},
    "l2": {"penalty": "l2", "strengths": (0.3, 0.2, 0.1)},
    "l1 on words": {"penalty": "l1", "strengths": (0.3, 0, 0)},
}


class Draws:
    def __init__(self, seed):
        seed = (seed ^ seed >> 30) * 0xBF58476D1CE4E5B9 & MASK
        seed = (seed ^ seed >> 27) * 0x94D049BB133111EB & MASK
        self.state = seed ^ seed >> 31

    def bits(self):
        self.state = (self.state * 6364136223846793005 + 1442695040888963407) & MASK
        return self.state >> 32

    def below(self, n):
        return self.bits() * n >> 32

    def noise(self, table):
        slot, coin = divmod(self.bits() * len(table), 2**32)
        threshold, alias = divmod(int(table[slot]), 2**32)
        return slot if coin < threshold else alias


def twin_steps(objective, tables, tokens, visits):
    """Yield (term, rate, source rows, target rows); a row is (matrix, index), a blank is None."""
    for visit in visits:
        draws, own = Draws(int(visit["seed"])), (D, visit["document"])
        chances = np.pad(tables.keep, (0, len(tables.noise)), "edge")
        kept = [w for w in tokens[visit["start"] : visit["stop"]] if draws.bits() <= chances[w]]
        for start in range(0, len(kept), PIECE):
            for term in objective.terms:
                steps = []
                for i in range(start, min(start + PIECE, len(kept))):
                    steps += twin_positives(objective, term, kept, i, own, draws)
                for _ in range(objective.negative):
                    for _, words in steps:
                        word = draws.noise(tables.noise)
                        skip = term.source != Source.WORD and word == words[0]
                        words.append(None if skip else word)
                for sources, words in steps:
                    targets = [None if word is None else (term.target, word) for word in words]
                    if sources:
                        yield term, float(visit["rate"]) * term.weight, sources, targets


def twin_positives(objective, term, kept, i, own, draws):
    if term.source == Source.DOCUMENT:
        return [([own], [kept[i]])]
    if term.source == Source.WORD:
        others = kept[:i] + kept[i + 1 :]
        if not others:
            return []
        return [([(W, kept[i])], [others[draws.below(len(others))] for _ in range(term.positive)])]
    radius = 1 + draws.below(objective.window)
    window = [(W, word) for word in kept[max(i - radius, 0) : i] + kept[i + 1 : i + radius + 1]]
    if term.source == Source.NEIGHBOUR:
        return [([row], [kept[i]]) for row in window]
    return [([own] * (term.source == Source.WINDOW_AND_DOCUMENT) + window, [kept[i]])]


def pair_loss(measure, z):
    return (1 / (1 + np.exp(z))) ** 2 if measure == "squared" else np.log1p(np.exp(-z))


def score(measure, s, t):
    """z, and the k, a and b that make its gradients: k·t − a·s in s, and k·s − b·t in t."""
    if measure != "cosine":
        return s @ t, 1, 0, 0
    S, T = s @ s + 0.1, t @ t + 0.1
    k = 6 / np.sqrt(S * T)
    return k * s @ t, k, k * (s @ t) / S, k * (s @ t) / T


def twin_train(objective, steps, matrices, frozen=()):
    def move(row, change, rate):
        if row[0] not in frozen:
            x = matrices[row[0]][row[1]] + change
            step, slope = (
                rate * objective.strengths[row[0]],
                -1 if objective.penalty == "l1" else 2 * x,
            )
            projected = rate and row[0] in objective.projected
            matrices[row[0]][row[1]] = (
                (x - step).clip(0) if projected else x - step * slope * (x < 0)
            )

    total = 0.0
    for term, rate, sources, targets in steps:
        source = np.mean([matrices[m][i] for m, i in sources], axis=0)
        alone, gradient = term.source not in (Source.WINDOW, Source.WINDOW_AND_DOCUMENT), 0
        for first in range(0, len(targets), BLOCK):
            if alone:
                source = matrices[sources[0][0]][sources[0][1]].copy()
            block = [
                (row, 1 if k < term.positive else -1)
                for k, row in enumerate(targets[first : first + BLOCK], first)
                if row is not None
            ]
            scores = [score(term.measure, source, matrices[m][i]) for (m, i), _ in block]
            z = np.array([sign * z for (_, sign), (z, *_) in zip(block, scores, strict=True)])
            z = np.floor(z * 64 + 0.5) / 64  # the table's nearest entry
            miss = 1 / (1 + np.exp(z))
            slopes = 2 * miss**2 * (1 - miss) if term.measure == "squared" else miss
            total += term.weight * pair_loss(term.measure, z).sum()
            for (row, sign), slope, (_, k, a, b) in zip(block, slopes, scores, strict=True):
                target = matrices[row[0]][row[1]]
                gradient = gradient + rate * sign * slope * (k * target - a * source)
                move(row, rate * sign * slope * (k * source - b * target), rate)
            if alone and first + BLOCK < len(targets):
                move(sources[0], gradient, rate=0)
                gradient = 0
        for row in sources:
            move(row, gradient, rate)
    return total


def run(objective, lengths, words, size, rate, frozen=()):
    """Train from random matrices; return the steps, the matrices before and after, the loss."""
    random = np.random.default_rng(0)
    offsets = np.cumsum([0, *lengths])
    tokens = (words * random.random(offsets[-1]) ** 2).astype(np.int32)
    matrices = [aligned_rows(n, size) for n in (words, words, len(lengths))]
    for matrix in matrices:  # away from zero, where L1 has no gradient
        shape = len(matrix), size
        matrix[:, :size] = random.uniform(0.1, 0.5, shape) * random.choice([-1, 1], shape)
    before = [matrix[:, :size].astype(np.float64) for matrix in matrices]
    trainer = Trainer(objective, np.bincount(tokens, minlength=words) + 1, matrices, frozen)
    visits = training_visits(offsets, rate, 0, 1, seed=3)
    loss = trainer.run(tokens, visits, lambda done: None)
    assert not any(matrix[:, size:].any() for matrix in matrices), "padding must stay zero"
    steps = list(twin_steps(objective, trainer.workers[0][0], tokens, visits))
    return steps, before, [matrix[:, :size] for matrix in matrices], loss


@pytest.mark.parametrize(
    "penalty", [{}, PENALTIES["l2"], {"projected": (W, D), "strengths": (0.1, 0, 0)}], ids=str
)
@pytest.mark.parametrize("name", TERMS)
def test_kernel_matches_its_twin(name, penalty):
    objective = Objective(tuple(TERMS[name]), window=3, sample=0.02, **penalty)
    steps, expected, actual, _ = run(objective, [170, 1, 0, 2, 30], words=40, size=37, rate=0.01)
    start = [matrix.copy() for matrix in expected]
    twin_train(objective, steps, expected)
    assert max(abs(a - b).max() for a, b in zip(start, actual, strict=True)) > 0.01
    for ours, twin in zip(actual, expected, strict=True):
        np.testing.assert_allclose(ours, twin, atol=1e-4)


@pytest.mark.parametrize("negative", [1, 5, 12])
@pytest.mark.parametrize("name", ["dbow", "dm", "pcd"])
def test_loss_and_any_number_of_negatives_match_the_twin(name, negative):
    objective = Objective(tuple(TERMS[name]), negative=negative, sample=0, **PENALTIES["l1"])
    steps, expected, actual, loss = run(objective, [20, 9], words=30, size=16, rate=0.005)
    assert loss == pytest.approx(twin_train(objective, steps, expected) / 29, rel=1e-4)
    for ours, twin in zip(actual, expected, strict=True):
        np.testing.assert_allclose(ours, twin, atol=1e-4)


@pytest.mark.parametrize("name", ["dbow", "dm", "ccd"])
def test_frozen_matrices_keep_every_bit(name):
    objective = Objective(tuple(TERMS[name]), sample=0, **PENALTIES["l1"])
    steps, expected, actual, _ = run(objective, [20, 9], 30, 20, rate=0.01, frozen=(W, C))
    twin_train(objective, steps, expected, frozen=(W, C))
    np.testing.assert_array_equal(actual[W], expected[W])
    np.testing.assert_array_equal(actual[C], expected[C])
    np.testing.assert_allclose(actual[D], expected[D], atol=1e-4)


@pytest.mark.parametrize("penalty", PENALTIES)
@pytest.mark.parametrize("name", TERMS)
def test_update_is_the_gradient_of_loss_and_penalty(name, penalty):
    objective = Objective(tuple(TERMS[name]), window=2, sample=0, **PENALTIES[penalty])
    rate, power = 2e-4, 1 if objective.penalty == "l1" else 2
    steps, before, after, _ = run(objective, [4], words=6, size=3, rate=rate)

    def cost(matrices):
        total = 0.0
        for term, _, sources, targets in steps:
            # word2vec gives each row of a mean the whole gradient, as if changes were summed.
            source = sum(matrices[m][i] - before[m][i] * (1 - 1 / len(sources)) for m, i in sources)
            for k, row in enumerate(targets):
                if row is not None:
                    z = score(term.measure, source, matrices[row[0]][row[1]])[0]
                    z *= 1 if k < term.positive else -1
                    total += term.weight * pair_loss(term.measure, z)
            for m, i in filter(None, sources + targets):
                negative = np.maximum(-matrices[m][i], 0)
                total += term.weight * objective.strengths[m] * (negative**power).sum()
        return total

    base, steepest = cost(before), 0.0
    for m in Matrix:
        for index in np.ndindex(before[m].shape):
            nudged = [matrix.copy() for matrix in before]
            nudged[m][index] += 1e-6
            slope = (cost(nudged) - base) / 1e-6
            taken = (before[m][index] - after[m][index]) / rate
            assert taken == pytest.approx(slope, rel=0.01, abs=0.01)
            steepest = max(steepest, abs(slope))
    assert steepest > 0.2


def test_the_mean_penalty_moves_rows_together_down_its_gradient():
    terms, rate = tuple(TERMS["ccd"]), 1e-3
    plain = run(Objective(terms, sample=0), [50], words=6, size=3, rate=rate)[2]
    centring = Objective(terms, sample=0, penalty="mean", strengths=(0.3, 0, 0))
    after = run(centring, [50], words=6, size=3, rate=rate)[2]
    gradient = 50 * 0.3 * 2 * plain[W].mean(axis=0) / 6  # each of 50 tokens pays 0.3 · |mean|²
    np.testing.assert_allclose(plain[W] - after[W], np.tile(rate * gradient, (6, 1)), rtol=0.01)
    np.testing.assert_array_equal(plain[D], after[D])


def test_rows_beyond_two_to_the_31_numbers_are_reached():
    try:
        documents = aligned_rows(2**27 + 9, 16)  # pages that nothing touches cost no memory
    except MemoryError:
        pytest.skip("this system does not lend 8 GB of address space")
    contexts = aligned_rows(2, 16)
    contexts[0] = 1
    objective = Objective(tuple(TERMS["dbow"]), sample=0)
    trainer = Trainer(objective, np.array([1, 1]), [aligned_rows(0, 16), contexts, documents])
    visits = training_visits(np.array([0, 1]), 0.1, 0, 1, seed=0)
    visits["document"] = len(documents) - 1
    trainer.run(np.zeros(1, np.int32), visits, lambda done: None)
    assert documents[-1].all()
    assert not documents[:16].any()
