"""What the notebooks on analogies share: their questions, their rivals and their scores."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from paravec.data import load_dataset, tokenize_wikipedia
from paravec.experiments.escaping import literal
from paravec.experiments.run_table import Runs
from paravec.experiments.tables import side_by_side
from paravec.experiments.word_scores import own_tests, score_words
from paravec.models import checks
from paravec.models.word_vectors import WordVectors
from paravec.rivals.glove import GloVe
from paravec.rivals.networks import pytorch
from paravec.rivals.networks.collobert_weston import CollobertWeston
from paravec.rivals.networks.gcanlm import GCANLM
from paravec.runs.corpora import encode

KINDS = ("semantic", "syntactic", "total")
RIVALS: dict[str, Any] = {"GloVe": GloVe, "C&W": CollobertWeston, "GCANLM": GCANLM}
_BY_QUESTION = ("correct", "is_semantic", "is_syntactic", "expected")


def own_questions(experiment: Any, datasets: dict[str, Any], min_count: int, path: str) -> Any:
    """The questions in a reader's file, checked against each vocabulary; None for no file."""
    questions = None
    for dataset in datasets.values() if path else ():
        corpus = encode(load_dataset(dataset), tokenizer=tokenize_wikipedia, min_count=min_count)
        questions = own_tests(experiment, corpus, path)["questions"]
    return questions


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


def analogy_table(experiment: Any, frame: pd.DataFrame, paper: pd.DataFrame) -> pd.DataFrame:
    """The scores of each "row" of `frame`, beside those of `paper`, which has a column a kind."""
    sides = {}
    for kind in paper:
        printed = paper[kind] if experiment.judged else None
        sides[f"{kind},"] = side_by_side(frame, "row", kind, printed, experiment.on_papers_data)
    return pd.concat(sides, axis=1).drop(columns="seeds", level=1).rename_axis("model")


def question_halves(runs: Runs) -> Runs:
    """The runs on half of the questions, with "validation_semantic" and so on from the others.

    Questions that share a right answer stay together, since they tend to fail together.
    """
    rows = []
    for row in runs.frame.to_dict("records"):
        is_odd = row["expected"] % 2 == 1
        tested = {name: row[name][is_odd] for name in _BY_QUESTION}
        others = {name: row[name][~is_odd] for name in _BY_QUESTION}
        validation = {f"validation_{kind}": score for kind, score in _accuracies(others).items()}
        rows.append(row | tested | _accuracies(tested) | validation)
    return replace(runs, frame=pd.DataFrame(rows))


def _accuracies(asked: dict[str, np.ndarray]) -> dict[str, float]:
    correct = asked["correct"]
    marks = correct[asked["is_semantic"]], correct[asked["is_syntactic"]], correct
    return {
        kind: 100 * m.mean() if len(m) else np.nan for kind, m in zip(KINDS, marks, strict=True)
    }


def _grandmother_margin(vectors: WordVectors) -> float:
    words = ["son", "daughter", "grandfather", "grandmother", "granddaughter"]
    if not all(word in vectors for word in words):
        return float("nan")
    rows = vectors[words]
    son, daughter, grandfather, right, wrong = rows / np.linalg.norm(rows, axis=1, keepdims=True)
    query = daughter - son + grandfather
    return 100 * (vectors.similarity(query, right) - vectors.similarity(query, wrong))
