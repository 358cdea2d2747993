"""What the notebooks on analogies share: their questions, their rivals and their scores."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from paravec.data import load_dataset, tokenize_wikipedia
from paravec.data.analogies_and_pairs import Questions, read_questions
from paravec.evaluation import analogies
from paravec.experiments.choices import RISING
from paravec.experiments.escaping import literal
from paravec.experiments.run_table import Runs, analogy_shares
from paravec.experiments.word_scores import (
    LEAST_COVERED,
    own_tests,
    score_words,
    too_little_covered,
)
from paravec.models import checks
from paravec.models.word_vectors import WordVectors
from paravec.rivals.glove import GloVe
from paravec.rivals.networks import pytorch
from paravec.rivals.networks.collobert_weston import CollobertWeston
from paravec.rivals.networks.gcanlm import GCANLM
from paravec.runs.corpus_cache import encode

KINDS = ("semantic", "syntactic", "total")
RIVALS: dict[str, Any] = {"GloVe": GloVe, "C&W": CollobertWeston, "GCANLM": GCANLM}
_BY_QUESTION = ("correct", "is_semantic", "is_syntactic", "expected")


def own_questions(experiment: Any, datasets: dict[str, Any], min_count: int, path: str) -> Any:
    """The questions in a reader's file, checked against each vocabulary.

    With no file they are those of Google's that suit a reader's texts, and None on other data.
    """
    if not (path or experiment.own):
        return None
    corpora = [
        encode(load_dataset(dataset), tokenizer=tokenize_wikipedia, min_count=min_count)
        for dataset in datasets.values()
    ]
    if not path:
        return _covered_questions(experiment, max((corpus.words for corpus in corpora), key=len))
    for corpus in corpora:
        questions = own_tests(experiment, corpus, path)["questions"]
    return questions


def _covered_questions(experiment: Any, words: Sequence[str]) -> Questions:
    """Google's questions, less any kind of which these words cover too little."""
    asked = analogies(WordVectors(words, np.zeros((len(words), 1))))
    kinds = {"semantic": asked.is_semantic, "syntactic": asked.is_syntactic}
    shares = {kind: 100 * asked.covered[is_kind].mean() for kind, is_kind in kinds.items()}
    if max(shares.values()) < LEAST_COVERED:
        raise ValueError(
            f"Your words cover only {asked.coverage:.1%} of Google's analogies, which are in "
            "English, and this notebook has no other test. Give questions in your texts' own "
            "words as analogy_file."
        )
    sections: set[str] = set()
    for kind, share in shares.items():
        if share < LEAST_COVERED:
            experiment.say(too_little_covered(share, f"Google's {kind} analogies"))
        else:
            sections.update(asked.section[kinds[kind]])
    return {name: section for name, section in read_questions().items() if name in sections}


def rivals_by_size(
    experiment: Any, budgets: dict[str, float], sizes: list[int], replay: bool
) -> dict[int, dict[str, Any]]:
    """The rivals to train at each dimension, given each one's budget in epochs.

    The neural ones get the smallest dimension only, as in the paper. Without PyTorch they are left
    out, with a note, unless they can be replayed.
    """
    rivals = {}
    for name, epochs in budgets.items():
        kind = RIVALS[checks.one_of("Each of rivals", name, RIVALS)]
        if kind is GloVe or replay or pytorch.is_installed():
            # A parameter file may give a whole number as 50.0, which must name the same runs.
            rivals[name] = kind(epochs=int(epochs) if epochs == int(epochs) else epochs)
        else:
            experiment.say(f"> **{literal(name)} is left out.** {pytorch.HOW_TO_GET}")
    larger = {name: model for name, model in rivals.items() if name == "GloVe"}
    return {size: rivals if size == min(sizes) else larger for size in sizes}


def score_analogies(fitted: Any, questions: Any = None) -> dict[str, Any]:
    """The analogy scores of `score_words` for a fitted model, and a few more.

    words: the size of its vocabulary.
    near_miss_rate: near misses as a share of all the semantic questions, not of the wrong answers.
    grandmother_margin: how much nearer "daughter - son + grandfather" lies to "grandmother" than
        to "granddaughter", in hundredths of a cosine. It is NaN if a word is unknown.

    A rival that stops early gives its `training_` in place of the details of its mistakes.
    """
    vectors = fitted.word_vectors_
    scores = score_words(vectors, questions=questions, pairs={})
    if not scores["coverage"]:
        raise ValueError(
            "The vocabulary covers no analogy question. Add texts, lower min_count, or give "
            "questions in your texts' own words as analogy_file."
        )
    kept = {name: scores[name] for name in (*KINDS, *_BY_QUESTION, "coverage")}
    if hasattr(fitted, "training_"):
        return kept | fitted.training_
    kept |= {name: scores[name] for name in ("sections", "near_misses", "grandmother")}
    kept["near_miss_rate"] = kept["near_misses"] * (1 - kept["semantic"] / 100)
    return kept | {"words": len(vectors), "grandmother_margin": _grandmother_margin(vectors)}


def covered_kinds(runs: Runs) -> list[str]:
    """The kinds of question that every run could be asked. A reader's own may be of neither."""
    return [kind for kind in KINDS if runs.frame[kind].notna().all()]


def by_kind(runs: Runs) -> Runs:
    """Each run's accuracy, with a row for each `kind` of question. Its size is `dimensions`."""
    kinds = covered_kinds(runs)
    rows = []
    for _, run in runs.frame.iterrows():
        labels = run[runs.labels].to_dict()
        for kind in kinds:
            scores = {"accuracy": run[kind], "accuracy_by_item": analogy_shares(run, kind)}
            scores[RISING] = run.get(RISING, False)
            rows.append(labels | {"kind": kind} | scores)
    frame = pd.DataFrame(rows).rename(columns={"size": "dimensions"})
    return Runs(frame, list(frame.columns.drop(["accuracy", "accuracy_by_item", RISING])))


def why_too_weak(scores: Runs) -> str:
    """A claim's `undecided` if no model's accuracy can be told from zero; otherwise empty."""
    totals = scores.where(kind="total").estimates("model", "dimensions")
    if (totals.frame["low"] > 0).any():
        return ""
    return "No model answers enough questions to be compared. Add texts, epochs or questions."


def printed_rows(experiment: Any, table: str) -> pd.DataFrame:
    """The paper's "table2" or "table3", with each row labelled by model and dimensions."""
    printed = experiment.printed(f"cluster_driven/{table}")
    labels = []
    for row in printed.index:
        model, dimensions, *remark = row.split()  # as in "GloVe 300 (42B)"
        labels.append((" ".join([model, *remark]), int(dimensions)))
    return printed.set_axis(pd.MultiIndex.from_tuples(labels, names=["model", "dimensions"]))


def printed_accuracies(experiment: Any) -> pd.DataFrame:
    """The accuracies in Table 3, and those that Table 2's gains imply for PCD."""
    accuracies = printed_rows(experiment, "table3")[list(KINDS)].sort_index()
    table2 = printed_rows(experiment, "table2")
    with_pcd = {}
    for local in ("CBOW", "SG"):
        with_pcd[f"{local}+PCD"] = table2.xs(local) + table2.xs(f"{local}+PCD")
    return pd.concat([accuracies, pd.concat(with_pcd, names=["model"])])


def in_millions(count: int) -> str:
    """A number of tokens for a sentence, such as "50.8 million"."""
    return f"{count / 1e6:,.1f} million" if count >= 1e6 else f"{count:,}"


def question_halves(runs: Runs) -> Runs:
    """The runs on half of the questions, with "validation_semantic" and so on from the others.

    Questions that share a right answer stay together, since they tend to fail together.
    """
    rows = []
    for run in runs.frame.to_dict("records"):
        is_odd = run["expected"] % 2 == 1
        row = run | _on_some_questions(run, is_odd)
        other_half = _on_some_questions(run, ~is_odd)
        for kind in KINDS:
            row[f"validation_{kind}"] = other_half[kind]
        rows.append(row)
    return replace(runs, frame=pd.DataFrame(rows))


def _on_some_questions(run: dict[Any, Any], is_asked: np.ndarray) -> dict[str, Any]:
    scores = {name: run[name][is_asked] for name in _BY_QUESTION}
    correct = scores["correct"]
    scores["semantic"] = _percentage(correct[scores["is_semantic"]])
    scores["syntactic"] = _percentage(correct[scores["is_syntactic"]])
    scores["total"] = _percentage(correct)
    return scores


def _percentage(correct: np.ndarray) -> float:
    return 100 * correct.mean() if len(correct) else np.nan


def _grandmother_margin(vectors: WordVectors) -> float:
    words = ["son", "daughter", "grandfather", "grandmother", "granddaughter"]
    if not all(word in vectors for word in words):
        return float("nan")
    rows = vectors[words]
    son, daughter, grandfather, right, wrong = rows / np.linalg.norm(rows, axis=1, keepdims=True)
    query = daughter - son + grandfather
    return 100 * (vectors.similarity(query, right) - vectors.similarity(query, wrong))
