"""Scoring word vectors on analogies and word pairs: the usual tests, or a reader's own."""

import hashlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
from sklearn.base import clone

from paravec.data import Corpus, Dataset
from paravec.data.analogies_and_pairs import Pairs, Questions, read_pairs, read_questions
from paravec.evaluation import analogies, similarity
from paravec.evaluation.sign_profiles import sign_profile, sign_profiles
from paravec.evaluation.word_analogy import AnalogyScores
from paravec.evaluation.word_lookup import Lookup
from paravec.experiments.escaping import literal
from paravec.experiments.text_scores import as_word_vectors
from paravec.models.word_vectors import WordVectors

# The question that section 4.2 of the cluster-driven paper discusses.
_GRANDMOTHER = ("son", "daughter", "grandfather", "grandmother")
LEAST_COVERED = 5  # per cent of a test
_NEAR = 10
_FEWEST = 4


def own_tests(
    experiment: Any, corpus: Corpus, analogy_file: str, pair_files: Sequence[str] = ()
) -> dict[str, Any]:
    """A reader's test files as arguments of `score_words`; none if there are no files.

    A cached run gets their content, so that an edit to a file is noticed. The experiment counts
    them as the reader's own data, to which no printed number or verdict applies.
    """
    pair_files = [pair_files] if isinstance(pair_files, str) else pair_files
    tests: dict[str, Any] = {"questions": read_questions(analogy_file)} if analogy_file else {}
    for path in filter(None, pair_files):
        pairs = tests.setdefault("pairs", {})
        name = Path(path).name
        pairs[f"{name} ({len(pairs) + 1})" if name in pairs else name] = read_pairs(path)
    blank = WordVectors(corpus.words, np.zeros((len(corpus.words), 1)))
    covered = {name: similarity(blank, p).covered for name, p in tests.get("pairs", {}).items()}
    if analogy_file:
        covered[analogy_file] = analogies(blank, tests["questions"]).covered
    for name, known in covered.items():
        if known.sum() < _FEWEST:
            raise ValueError(
                f"The vocabulary covers {known.sum()} of the {len(known):,} lines of {name}, and "
                f"an interval needs {_FEWEST}. Add lines or texts, or lower min_count."
            )
    if tests:
        files = ", ".join(Path(path).name for path in [analogy_file, *pair_files] if path)
        fingerprint = hashlib.sha256(repr(tests).encode()).hexdigest()
        experiment.uses(Dataset("word tests", "Word tests", files, "user", fingerprint, []))
    return tests


def score_words(
    model: Any,
    corpus: Corpus | None = None,
    post: Any = None,
    *,
    questions: Any = None,
    pairs: Any = None,
) -> dict[str, Any]:
    """Fit a clone of `model`, and score its word vectors. Scores and shares are in per cent.

    `model` may be pretrained instead: WordVectors, gensim's KeyedVectors, or the path of a file.
    `questions` replaces Google's analogies. `pairs` replaces the two similarity tests: it maps
    names to what `similarity` takes, or is one such test, which is then named "similarity".

    semantic, syntactic, total, coverage: the analogies. "sections" has each section's score.
    correct, is_semantic, is_syntactic, expected: by covered question, for the intervals of `Runs`.
        "expected" numbers the right answers, so that questions that share one can be grouped.
    wordsim353, simlex999: Spearman's correlation, each with _coverage, and with _cosines and
        _ratings for the covered pairs.
    near_misses: the share of wrong semantic answers that are among the right one's ten neighbours.
    grandmother: the answer to "son is to daughter as grandfather is to what?".
    grandmother_cosine: that of "grandmother" and "granddaughter".
    words_negative_mass and the like: see `sign_profiles`.

    With `post`, a transformer such as `Positivize()`, the transformed vectors of the same training
    are scored too, under keys that start with "post_".
    """
    questions, pairs = read_questions(questions), _named_pairs(pairs)
    model = as_word_vectors(model)
    is_pretrained = isinstance(model, WordVectors)
    fitted = SimpleNamespace(word_vectors_=model) if is_pretrained else clone(model).fit(corpus)
    plain = fitted.word_vectors_
    asked = analogies(plain, questions)
    scores = _word_tasks(plain, asked, questions, pairs)
    scores |= _mistakes(plain, asked, questions) | sign_profiles(fitted)
    if post is not None:
        changed = WordVectors(plain.words, clone(post).fit_transform(plain.vectors))
        after = _word_tasks(changed, analogies(changed, questions), questions, pairs)
        after |= {f"words_{key}": share for key, share in sign_profile(changed.vectors).items()}
        scores |= {f"post_{key}": value for key, value in after.items()}
    return scores


def covered_tasks(experiment: Any, runs: Any, tasks: dict[str, str]) -> dict[str, str]:
    """The scores and their titles, less any of which a reader's words cover too little."""
    kept = {}
    for score, title in tasks.items():
        share = runs.frame["coverage" if score == "total" else f"{score}_coverage"].min()
        if experiment.own and share < LEAST_COVERED:
            experiment.say(too_little_covered(share, title))
        else:
            kept[score] = title
    return kept


def too_little_covered(share: float, title: str) -> str:
    """The note on a test that is left out."""
    said = f"Your words cover only {share:.1f}% of {literal(title)}"
    return f"> {said}, so that test decides nothing, and is left out below."


def _named_pairs(pairs: Any) -> dict[str, Pairs]:
    if pairs is None:
        pairs = {name: name for name in ("wordsim353", "simlex999")}
    named = pairs if isinstance(pairs, Mapping) else {"similarity": pairs}
    return {name: read_pairs(test) for name, test in named.items()}


def _expected(questions: Questions) -> list[str]:
    return [words[3] for section in questions.values() for words in section]


def _word_tasks(
    vectors: WordVectors, asked: AnalogyScores, questions: Questions, pairs: dict[str, Pairs]
) -> dict[str, Any]:
    answer_numbers = np.unique(_expected(questions), return_inverse=True)[1].astype(np.int32)
    scores: dict[str, Any] = {
        "semantic": 100 * asked.semantic,
        "syntactic": 100 * asked.syntactic,
        "total": 100 * asked.accuracy,
        "coverage": 100 * asked.coverage,
        "correct": asked.correct[asked.covered],
        "is_semantic": asked.is_semantic[asked.covered],
        "is_syntactic": asked.is_syntactic[asked.covered],
        "expected": answer_numbers[asked.covered],
        "sections": {name: 100 * accuracy for name, accuracy in asked.sections.items()},
    }
    for name, test in pairs.items():
        rated = similarity(vectors, test)
        scores[name] = 100 * rated.spearman
        scores[f"{name}_coverage"] = 100 * rated.coverage
        scores[f"{name}_cosines"] = rated.cosines[rated.covered]
        scores[f"{name}_ratings"] = rated.ratings[rated.covered]
    return scores


def _mistakes(vectors: WordVectors, asked: AnalogyScores, questions: Questions) -> dict[str, Any]:
    expected = _expected(questions)
    wrong = np.flatnonzero(asked.covered & asked.is_semantic & ~asked.correct)
    misses = [(expected[i], asked.answers[i] or "") for i in wrong]
    pair = similarity(vectors, [("grandmother", "granddaughter", 0.0)])
    return {
        "near_misses": _share_near(Lookup(vectors), misses),
        "grandmother": analogies(vectors, {"family": [_GRANDMOTHER]}).answers[0],
        "grandmother_cosine": float(pair.cosines[0]),
    }


def _share_near(lookup: Lookup, pairs: list[tuple[str, str]]) -> float:
    """The share of pairs whose second word is among the `_NEAR` neighbours of the first."""
    if not pairs:
        return float("nan")
    rows = [lookup.rows(pair) for pair in pairs]
    units = lookup.units(slice(None))
    firsts = sorted({first for first, _ in rows})
    kept = min(_NEAR + 1, len(units))  # a word is its own nearest
    nearest = {}
    for chunk in np.array_split(firsts, len(firsts) // 64 + 1):
        for first, cosines in zip(chunk, units[chunk] @ units.T, strict=True):
            nearest[first] = set(np.argpartition(cosines, -kept)[-kept:].tolist())
    return float(100 * np.mean([second in nearest[first] for first, second in rows]))
