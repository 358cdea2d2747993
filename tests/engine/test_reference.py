"""The compiled kernel against paravec.reference, which is fed the kernel's own random draws."""

from collections import deque

import numpy as np
import pytest

from paravec import ClusterDriven, Loss, ParagraphVector, Word2Vec, reference
from paravec.engine import Matrix, Objective, Source, Term, Trainer, aligned_rows, training_visits
from paravec.engine.step_plans import PIECE
from paravec.rivals.pdc_hdc import PDC

W, C, D = Matrix
MASK = 2**64 - 1
# Each model as the reference states it, and as an estimator states it to the kernel.
MODELS = {
    "skipgram": (reference.skipgram, Word2Vec(architecture="skipgram")),
    "cbow": (reference.cbow, Word2Vec(architecture="cbow")),
    "dbow": (reference.pv_dbow, ParagraphVector()),
    "dbow with words": (reference.pv_dbow_with_words, ParagraphVector(train_words=True)),
    "dm": (reference.pv_dm, ParagraphVector(architecture="dm")),
    "ccd": (reference.ccd, ClusterDriven()),
    "ccd squared": (reference.ccd, ClusterDriven(measure="squared")),
    "pcd": (reference.pcd, ClusterDriven(cluster="pairwise", positive=2)),
    "pcd logistic": (
        reference.pcd,
        ClusterDriven(cluster="pairwise", positive=2, measure="logistic"),
    ),
    "cbow and ccd": (
        reference.integrated(reference.cbow, reference.ccd, 0.6),
        ClusterDriven(local="cbow", global_weight=0.6),
    ),
    "skipgram and pcd": (
        reference.integrated(reference.skipgram, reference.pcd, 0.3),
        ClusterDriven(
            local="skipgram", cluster="pairwise", global_weight=0.3, positive=2, measure="logistic"
        ),
    ),
}
TERMS = {name: (model, tuple(estimator._terms())) for name, (model, estimator) in MODELS.items()}
TERMS |= {
    "pcd with many partners": (reference.pcd, (Term(Source.WORD, W, 1, "squared", positive=8),)),
    "ccd cosine": (reference.ccd, (Term(Source.DOCUMENT, W, measure="cosine"),)),
    "pcd cosine": (reference.pcd, (Term(Source.WORD, W, measure="cosine", positive=2),)),
}
# Not symmetric, so that a mix-up of its two tables would show.
OWN = Loss(
    value=lambda score, is_positive: (score - 1) ** 2 / 4 if is_positive else np.exp(score / 2),
    slope=lambda score, is_positive: (score - 1) / 2 if is_positive else np.exp(score / 2) / 2,
)


def pdc(d, text, draw):
    yield from reference.cbow(d, text, draw)
    yield from reference.pv_dbow(d, text, draw)


OTHER_TERMS = {
    "pdc divided": (pdc, tuple(PDC(divide_gradient=True)._terms())),
    "ccd own": (reference.ccd, (Term(Source.DOCUMENT, W, measure=OWN),)),
    "pcd own": (reference.pcd, (Term(Source.WORD, W, measure=OWN, positive=2),)),
}
PENALTIES = {
    "none": {},
    "l1": {"penalty": "l1", "strengths": (0.3, 0.2, 0.1)},
    "l2": {"penalty": "l2", "strengths": (0.3, 0.2, 0.1)},
    "l1 on words": {"penalty": "l1", "strengths": (0.3, 0, 0)},
    "project": {"projected": (W, D), "strengths": (0.1, 0, 0)},
}


class KernelRandom:
    """The kernel's generator."""

    def __init__(self, seed):
        seed = (seed ^ seed >> 30) * 0xBF58476D1CE4E5B9 & MASK
        seed = (seed ^ seed >> 27) * 0x94D049BB133111EB & MASK
        self.state = seed ^ seed >> 31

    def bits(self):
        self.state = (self.state * 6364136223846793005 + 1442695040888963407) & MASK
        return self.state >> 32

    def noise(self, table):
        slot, coin = divmod(self.bits() * len(table), 2**32)
        threshold, alias = divmod(int(table[slot]), 2**32)
        return slot if coin < threshold else alias


class Replay:
    """Stands in for NumPy's generator, with the draws that the kernel makes for one text.

    The kernel goes piece by piece through a text, with every term in each piece, and draws a
    piece's windows or partners before its noise. The reference goes term by term.
    """

    def __init__(self, random, objective, table, length):
        bits, noise = [[] for _ in objective.terms], [[] for _ in objective.terms]
        for start in range(0, length, PIECE):
            for t, term in enumerate(objective.terms):
                uses = []
                for i in range(start, min(start + PIECE, length)):
                    uses += self.plan(random, objective.window, term, i, length, bits[t])
                drawn = [random.noise(table) for _ in range(objective.negative * len(uses))]
                for step, times in enumerate(uses):
                    noise[t] += [(start, drawn[step :: len(uses)])] * times
        self.bits, self.noise = deque(sum(bits, [])), deque(sum(noise, []))
        self.pieces = [start for start, _ in self.noise]  # one for each step

    @staticmethod
    def plan(random, window, term, i, length, bits):
        """Add place i's draws to `bits`, and say how many steps use each draw of noise."""
        if term.source == Source.DOCUMENT:
            return [1]
        if term.source == Source.WORD:
            bits += [random.bits() for _ in range(term.positive if length > 1 else 0)]
            return [1] * (length > 1)
        bits.append(random.bits())
        radius = 1 + (bits[-1] * window >> 32)
        neighbours = min(i, radius) + min(length - 1 - i, radius)
        return {
            Source.NEIGHBOUR: [1] * neighbours,
            Source.WINDOW: [neighbours > 0],
            Source.DIVIDED_WINDOW: [neighbours > 0],
        }.get(term.source, [1])

    def integers(self, n):
        return self.bits.popleft() * n >> 32

    def choice(self, n, size, p):
        return self.noise.popleft()[1]


def reference_steps(model, objective, tables, tokens, visit):
    """The words that subsampling keeps, and the reference's steps, in the kernel's order."""
    random = KernelRandom(int(visit["seed"]))
    keep = np.pad(tables.keep, (0, len(tables.noise)), "edge")
    text = [int(w) for w in tokens[visit["start"] : visit["stop"]] if random.bits() <= keep[w]]
    replay = Replay(random, objective, tables.noise, len(text))
    positive = objective.terms[-1].positive
    draw = reference.Draw(replay, tables.noise, objective.window, positive, objective.negative)
    steps = list(model(visit["document"], text, draw))
    assert not replay.bits and len(steps) == len(replay.pieces), "every draw must be used"
    return text, [steps[k] for k in np.argsort(replay.pieces, kind="stable")]


def kernel_visits(name, lengths, words, size, rate, frozen=(), **settings):
    """Train the kernel from random matrices, a text at a time.

    Yields the objective, the rate, the reference's steps, the matrices before and after, and the
    kernel's loss.
    """
    model, terms = (TERMS | OTHER_TERMS)[name]
    objective, random = Objective(terms, **settings), np.random.default_rng(0)
    offsets = np.cumsum([0, *lengths])
    tokens = (words * random.random(offsets[-1]) ** 2).astype(np.int32)
    matrices = [aligned_rows(n, size) for n in (words, words, len(lengths))]
    for matrix in matrices:  # away from zero, where L1 has no gradient
        shape = len(matrix), size
        matrix[:, :size] = random.uniform(0.1, 0.5, shape) * random.choice([-1, 1], shape)

    def copies():
        return {n: m[:, :size].astype(np.float64) for n, m in zip("WCD", matrices, strict=True)}

    trainer = Trainer(objective, np.bincount(tokens, minlength=words) + 1, matrices, frozen)
    for visit in training_visits(offsets, rate, 0, 1, seed=3).reshape(-1, 1):
        before = copies()
        loss = trainer.run(tokens, visit, lambda done: None)
        assert not any(matrix[:, size:].any() for matrix in matrices), "padding must stay zero"
        text, steps = reference_steps(model, objective, trainer.workers[0][0], tokens, visit[0])
        yield objective, float(visit["rate"][0]), steps, before, copies(), loss * len(text)


def cosine(s, t):
    """The cosine measure, which is in neither paper: a score, and the k, a and b of its gradients.

    They are k·t − a·s in s, and k·s − b·t in t.
    """
    S, T = s @ s + 0.1, t @ t + 0.1
    k = 6 / np.sqrt(S * T)
    return k * s @ t, k, k * s @ t / S, k * s @ t / T


def cosine_update(vectors, step, rate, measure, penalty, strengths):
    def descend(matrix, number, gradient):
        moved = vectors[matrix][number] - rate * gradient
        penalised = matrix in strengths
        vectors[matrix][number] = penalty(moved, rate * strengths[matrix]) if penalised else moved

    [(matrix, number)] = step.source
    source, targets = vectors[matrix][number].copy(), step.towards + step.away
    labels = np.arange(len(targets)) < len(step.towards)
    pairs = [cosine(source, vectors[m][n]) for m, n in targets]
    losses, slopes = measure(np.array([score for score, *_ in pairs]), labels)
    gradient = 0
    for (m, n), slope, (_, k, a, b) in zip(targets, slopes, pairs, strict=True):
        gradient += slope * (k * vectors[m][n] - a * source)
        descend(m, n, slope * (k * source - b * vectors[m][n]))
    descend(matrix, number, gradient)
    return losses.sum()


def divided_update(vectors, step, *rule):
    """The true gradient of a mean: each of its rows moves by its share of word2vec's step."""
    before = vectors["W"].copy()
    loss = reference.update(vectors, step, *rule)
    vectors["W"] = before + (vectors["W"] - before) / len(step.source)
    return loss


def follow(objective, rate, steps, vectors):
    """Take the steps with the reference, in place, and return their loss."""
    name = objective.terms[-1].measure
    exact = reference.squared if name == "squared" else reference.logistic
    update = cosine_update if name == "cosine" else reference.update
    if objective.terms[0].source == Source.DIVIDED_WINDOW:
        update = divided_update
    if isinstance(name, Loss):

        def exact(score, label):
            return np.vectorize(name.value)(score, label), np.vectorize(name.slope)(score, label)

    penalty = getattr(reference, objective.penalty)
    strengths = dict(zip("WCD", objective.strengths, strict=True))
    if objective.projected:
        strengths = {"WCD"[m]: objective.strengths[m] for m in objective.projected}

        def penalty(vector, amount):
            return np.maximum(vector - amount, 0)

    def measure(score, label):  # the kernel reads a table, with 64 entries for each unit
        return exact(np.round(score * 64) / 64, label)

    return sum(update(vectors, step, rate, measure, penalty, strengths) for step in steps)


def assert_kernel_follows_reference(visits, within):
    moved = 0.0
    for objective, rate, steps, vectors, after, loss in visits:
        moved = max(moved, *(abs(after[name] - vectors[name]).max() for name in vectors))
        assert loss == pytest.approx(follow(objective, rate, steps, vectors), rel=10 * within)
        for name in vectors:
            np.testing.assert_allclose(after[name], vectors[name], rtol=0, atol=within)
    assert moved > 50 * within, "the vectors must move far more than they may differ"


@pytest.mark.parametrize("penalty", ["none", "l2", "project"])
@pytest.mark.parametrize("name", [*MODELS, "ccd cosine", "pcd cosine", "ccd own", "pcd own"])
def test_kernel_takes_the_steps_of_the_reference(name, penalty):
    lengths, rate = [PIECE + 42, 1, 0, 2, 30], 0.001 if "cosine" in name else 0.01
    settings = {"window": 3, "negative": 4, "sample": 0.02, **PENALTIES[penalty]}
    assert_kernel_follows_reference(kernel_visits(name, lengths, 40, 37, rate, **settings), 1e-4)


def test_a_divided_window_takes_the_true_gradient_of_its_mean():
    settings = {"window": 3, "negative": 4, "sample": 0.02}
    visits = kernel_visits("pdc divided", [PIECE + 42, 1, 0, 2, 30], 40, 37, 0.01, **settings)
    assert_kernel_follows_reference(visits, 1e-4)


@pytest.mark.parametrize("name", MODELS)
def test_each_short_text_matches_closely_under_l1(name):
    settings = {"negative": 4, "sample": 0, **PENALTIES["l1"]}
    assert_kernel_follows_reference(
        kernel_visits(name, [1, 2, 3, 5], 9, 16, 0.02, **settings), 2e-6
    )


@pytest.mark.parametrize("negative", [1, 5, 12])
@pytest.mark.parametrize("name", ["dbow", "dm", "pcd with many partners"])
def test_any_number_of_targets(name, negative):
    """The kernel scores six targets at a time, which differs from all at once by about rate²."""
    settings = {"negative": negative, "sample": 0, **PENALTIES["l1"]}
    assert_kernel_follows_reference(kernel_visits(name, [20, 9], 30, 16, 0.002, **settings), 5e-5)


class Frozen(np.ndarray):
    def __setitem__(self, index, value):
        """Writes are ignored."""


@pytest.mark.parametrize("name", ["dbow", "dm", "ccd"])
def test_frozen_matrices_keep_every_bit(name):
    visits = kernel_visits(name, [20, 9], 30, 20, 0.01, (W, C), sample=0, **PENALTIES["l1"])
    for objective, rate, steps, before, after, _ in visits:
        follow(objective, rate, steps, before | {m: before[m].view(Frozen) for m in "WC"})
        np.testing.assert_array_equal(after["W"], before["W"])
        np.testing.assert_array_equal(after["C"], before["C"])
        np.testing.assert_allclose(after["D"], before["D"], atol=1e-4)


@pytest.mark.parametrize("penalty", ["none", "l1", "l2", "l1 on words"])
@pytest.mark.parametrize("name", TERMS)
def test_update_is_the_gradient_of_the_papers_objective(name, penalty):
    """The cost is written out from the papers, so a slope wrong in both programs fails here."""
    settings = {"window": 2, "sample": 0, **PENALTIES[penalty]}
    rate = 2e-5 if "cosine" in name else 2e-4
    [(objective, rate, steps, before, after, _)] = kernel_visits(name, [4], 6, 3, rate, **settings)
    measure, power = objective.terms[-1].measure, 1 if objective.penalty == "l1" else 2
    strengths = dict(zip("WCD", objective.strengths, strict=True))

    def cost(vectors, step):
        # Each row of a mean gets the whole gradient, as if the rows' changes were summed.
        source = sum(
            vectors[m][n] - before[m][n] * (1 - 1 / len(step.source)) for m, n in step.source
        )
        targets = np.array([vectors[m][n] for m, n in step.towards + step.away])
        scores = (
            [cosine(source, t)[0] for t in targets] if measure == "cosine" else targets @ source
        )
        signs = np.where(np.arange(len(targets)) < len(step.towards), 1, -1)
        right = 1 / (1 + np.exp(-signs * scores))
        total = np.sum((1 - right) ** 2 if measure == "squared" else -np.log(right))
        for m, n in step.source + step.towards + step.away:
            total += strengths[m] * np.sum(np.maximum(-vectors[m][n], 0) ** power)
        return step.weight * total

    base, steepest = sum(cost(before, step) for step in steps), 0.0
    for m in before:
        for index in np.ndindex(before[m].shape):
            nudged = before | {m: before[m].copy()}
            nudged[m][index] += 1e-6
            slope = (sum(cost(nudged, step) for step in steps) - base) / 1e-6
            taken, slack = (before[m][index] - after[m][index]) / rate, 2e-6 / rate
            assert taken == pytest.approx(slope, rel=0.01, abs=slack)
            steepest = max(steepest, abs(slope))
    assert steepest > 20 * slack


TOY = [[0, 1, 2, 1, 0, 2], [2, 0, 1, 1, 2, 0], [3, 4, 5, 3, 5, 4], [5, 3, 4, 4, 3, 5], [], [0]]


@pytest.mark.parametrize("name", MODELS)
def test_train_finds_the_topics_of_a_toy(name):
    model, estimator = MODELS[name]
    measure = getattr(reference, estimator._terms()[-1].measure)
    vectors, losses = reference.train(model, TOY, measure=measure, window=2, negative=2)
    a, b, c = vectors["D"][[0, 1, 2]] if name == "dbow" else vectors["W"][[0, 1, 3]]
    assert a @ b > 0.1 and a @ b > a @ c + 0.1
    assert np.mean(losses[-5:]) < losses[0]


@pytest.mark.parametrize("penalty", [reference.l1, reference.l2])
def test_train_penalises_the_named_matrix_alone(penalty):
    plain, _ = reference.train(reference.pv_dbow, TOY[:4])
    vectors, _ = reference.train(reference.pv_dbow, TOY[:4], penalty=penalty, strengths={"D": 1})
    assert vectors["D"].clip(max=0).sum() > 0.1 * plain["D"].clip(max=0).sum()
    assert vectors["C"].min() < -0.1
