"""Word TF-IDF, scikit-learn's TF-IDF of words and characters, NBSVM and fastText.

Each is tuned on held-out training texts, and then fitted to them all.
"""

import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_union
from sklearn.svm import LinearSVC

from paravec import TextClassifier
from paravec.classifier.ngram_index import NgramIndex
from paravec.data import tokenize
from paravec.data.counting import count_matrix
from paravec.data.word_ids import encode_all
from paravec.evaluation.classification import holdout
from paravec.rivals.linear import NBSVM

PAIRS = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True, dtype=np.float32)
CHARACTERS = clone(PAIRS).set_params(analyzer="char_wb", ngram_range=(2, 5))
SVM = LinearSVC(dual=True, tol=0.1, random_state=0)  # LIBLINEAR's own, quicker, defaults
SVMS = [clone(SVM).set_params(C=C) for C in (0.1, 0.3, 1, 3)]
NB = [NBSVM(alpha=alpha, beta=beta) for alpha in (1, 0.1) for beta in (0.25, 1)]
FASTTEXT = [(0.1, 5), (0.5, 5), (0.5, 15), (1.0, 25), (2.0, 50)]  # learning rate and epochs

Method = Callable[[list[str], np.ndarray, list[str]], np.ndarray]  # texts, classes, new texts


def tuned(candidates: list[Any], X: Any, y: np.ndarray) -> Any:
    """An unfitted copy of the model that scores best on the held-out fifth."""
    [(fit, held)] = holdout(y)
    scores = [clone(model).fit(X[fit], y[fit]).score(X[held], y[held]) for model in candidates]
    return clone(candidates[np.argmax(scores)])


def word_tfidf(texts: list[str], y: np.ndarray, new: list[str]) -> np.ndarray:
    """The notebook's TF-IDF, whose naive Bayes makes it stronger on topics than an SVM alone."""
    return TextClassifier(features="tfidf").fit(texts, y).predict(new)


def with_characters(texts: list[str], y: np.ndarray, new: list[str]) -> np.ndarray:
    vectorizer = make_union(clone(PAIRS), clone(CHARACTERS))
    X = vectorizer.fit_transform(texts)
    return tuned(SVMS, X, y).fit(X, y).predict(vectorizer.transform(new))


def nbsvm(texts: list[str], y: np.ndarray, new: list[str]) -> np.ndarray:
    known, unseen = encode_all(texts, tokenize), encode_all(new, tokenize)
    index = NgramIndex.learn(known, longest=2, min_count=1, most=len(known.tokens))
    X, X_new = (count_matrix(*index.encode(part), len(index)) for part in (known, unseen))
    return tuned(NB, X, y).fit(X, y).predict(X_new)


def fasttext(program: str) -> Method:
    def method(texts: list[str], y: np.ndarray, new: list[str]) -> np.ndarray:
        lines, unseen = (np.array([" ".join(tokenize(t)) for t in p], object) for p in (texts, new))
        [(fit, held)] = holdout(y)
        scores: list[float] = []
        for setting in FASTTEXT:
            answers = _fasttext(program, lines[fit], y[fit], lines[held], *setting)
            scores.append(np.mean(answers == y[held]))
            if len(scores) > 2 and scores[-1] < scores[-2]:  # past the peak; the rest are slow
                break
        return _fasttext(program, lines, y, unseen, *FASTTEXT[np.argmax(scores)])

    return method


def _fasttext(
    program: str, lines: np.ndarray, y: np.ndarray, new: np.ndarray, rate: float, epochs: int
) -> np.ndarray:
    """Words and pairs, on one thread. The lines are shuffled, since fastText never does that."""
    order = np.random.default_rng(0).permutation(len(y))
    with tempfile.TemporaryDirectory() as folder:
        train, model = Path(folder, "train.txt"), Path(folder, "model")
        train.write_text("".join(f"__label__{y[i]} {lines[i]}\n" for i in order), "utf-8")
        options = {"input": train, "output": model, "lr": rate, "epoch": epochs, "dim": 20}
        options |= {"wordNgrams": 2, "bucket": 1_000_000, "thread": 1, "verbose": 0}
        flags = [part for name, value in options.items() for part in (f"-{name}", str(value))]
        subprocess.run([program, "supervised", *flags], check=True)
        command, given = [program, "predict", f"{model}.bin", "-"], "\n".join(new) + "\n"
        said = subprocess.check_output(command, input=given, encoding="utf-8")
    return np.array([int(line.removeprefix("__label__")) for line in said.splitlines()])
