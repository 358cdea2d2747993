"""`paravec train`: from a user's labelled texts to a classifier, and a report on it."""

import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import f1_score

from paravec.classifier.advice_as_flags import flagged, in_flags
from paravec.classifier.text_classifier import TextClassifier
from paravec.data.readers.limits import ReadError
from paravec.data.readers.reading import Texts, read_texts
from paravec.data.readers.tables import UNNAMED

FEW_TEXTS = 5

Say = Callable[[str], object]


def train_on_file(
    classifier: TextClassifier, path: Path, unlabelled: Path | None, given: dict[str, Any], say: Say
) -> None:
    """Fit the classifier, and report on what was read and on the held-out texts.

    `given` holds the arguments of `read_texts`.
    """
    with in_flags():
        found = read_texts(path, **given)
        if found.labels is None:
            raise ReadError(
                f"{path.name} has no column that looks like labels, with two or more values that "
                "repeat. Add one, or choose it with label=NAME."
            )
        more = _unlabelled(unlabelled, found.text_column, given) if unlabelled else None
    extra = (more.texts if more else []) + found.unlabelled
    skipped = {why: count for why, count in found.skipped.items() if why != "no label"}
    for note in found.notes + [f"Skipped {n:,} ({why})." for why, n in skipped.items()]:
        say(flagged(note))
    for note in more.notes if more else []:
        say(f"In the unlabelled file: {flagged(note)}")
    if extra:
        say(f"{len(extra):,} texts have no label, so only the vectors learn from them.")

    texts, labels = np.array(found.texts, object), found.labels
    is_test = np.zeros(len(texts), bool) if found.is_test is None else found.is_test
    sizes = Counter(labels[~is_test].tolist())
    say("Training. The first time after installation takes a minute longer, to compile.")
    classifier.fit(texts[~is_test], labels[~is_test], unlabelled=extra)
    classifier.text_column_ = found.text_column
    say(f"Trained on {sizes.total():,} texts in {len(sizes):,} classes.")
    if rare := [repr(name) for name, size in sizes.items() if size < FEW_TEXTS]:
        say(
            f"With under {FEW_TEXTS} texts, these will seldom be predicted: {', '.join(rare):.300}."
        )

    held, majority = classifier.held_out(), max(sizes, key=sizes.__getitem__)
    answers: dict[str, Any] = {"Majority class": [majority] * len(held)}
    answers |= {"TF-IDF": classifier.held_out("tfidf")["predicted"]}
    answers |= {"This classifier": held["predicted"]}
    say(f"\nOn {len(held):,} texts, each held out while it was scored (%):")
    say(_scores(held["label"], answers))
    if classifier.class_weight is None and _at_the_floor(held, majority):
        say(
            "Beware: its accuracy is not clearly above that of always answering the majority "
            "class. Label more texts, or add --balanced if the small classes matter.\n"
        )
    if is_test.any():
        _report_on_test_part(classifier, texts, labels, is_test, majority, say)


def _report_on_test_part(
    classifier: TextClassifier,
    texts: np.ndarray,
    labels: np.ndarray,
    is_test: np.ndarray,
    majority: str,
    say: Say,
) -> None:
    is_known = np.isin(labels, labels[~is_test])
    is_seen = pd.Series(texts).isin(texts[~is_test]).to_numpy()
    if unknown := (is_test & ~is_known).sum():
        names = ", ".join(map(repr, np.unique(labels[~is_known]).tolist()))
        say(f"{unknown:,} test texts are not scored: {names:.300} never occurs in training.")
    if seen := (is_test & is_known & is_seen).sum():
        say(f"{seen:,} test texts are not scored: they are also training texts.")
    if (scored := is_test & is_known & ~is_seen).any():
        answers: dict[str, Any] = {"Majority class": [majority] * scored.sum()}
        answers |= {"This classifier": classifier.predict(texts[scored])}
        say(f"On {scored.sum():,} texts of the data's own test part (%):")
        say(_scores(labels[scored], answers))


def _unlabelled(path: Path, column: str | None, given: dict[str, Any]) -> Texts:
    """Read the column that has the labelled texts' heading, or else the plain choice.

    What was said of the labelled file's layout is used only if this one is unclear without it.
    """
    layout = {name: given[name] for name in ("header", "separator", "quote")}
    read = partial(read_texts, path, label=False, encoding=given["encoding"])
    if column and not UNNAMED.fullmatch(column):
        for arguments in ({}, layout):
            with suppress(ReadError):
                return read(column, **arguments)
    with suppress(ReadError):
        return read()
    try:
        return read(**layout)
    except ReadError as error:  # --text is for the labelled file, so it is no cure here
        message = re.sub("Choose one with text=.*", "Call the texts' column 'text'.", str(error))
        raise ReadError(message) from error


def _at_the_floor(held: pd.DataFrame, majority: str) -> bool:
    """Whether the lead over the majority class, text by text, is within its 95% margin."""
    leads = (held["predicted"] == held["label"]).astype(int) - (held["label"] == majority)
    return bool(leads.mean() <= 1.96 * leads.sem())


def _scores(truth: np.ndarray, answers: dict) -> str:
    f1 = partial(f1_score, truth, labels=np.unique(truth), average="macro")
    rows = {name: [np.mean(np.array(said) == truth), f1(said)] for name, said in answers.items()}
    table = 100 * pd.DataFrame(rows, ["accuracy", "macro F1"]).T
    return table.to_string(float_format="{:.1f}".format) + "\n"
