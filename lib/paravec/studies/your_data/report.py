"""What the your_data notebook shows and keeps."""

from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize

from paravec.data import tokenize
from paravec.data.counting import NGRAM_JOINER
from paravec.experiments.escaping import literal
from paravec.experiments.experiment import Experiment
from paravec.experiments.run_table import Runs
from paravec.experiments.table_formats import to_csv
from paravec.storage.files import atomic_path, write_text
from paravec.studies.your_data import pictures
from paravec.studies.your_data.reading import OwnData
from paravec.studies.your_data.summary import METRICS

COMMON_WORDS = 3000
_BOM = "\ufeff"  # tells Excel that a CSV file is UTF-8


def show_reading(experiment: Experiment, own: OwnData) -> None:
    """Say how the files were read, and count their texts and classes."""
    notice = "> **This run is on demo data.** Set `path` for yours."
    experiment.uses(*own.sources, demo_notice=notice)
    experiment.say("\n".join(f"- {literal(note)}" for note in [*own.notes, own.problem] if note))
    documents = own.documents()
    sizes = documents.groupby("part", sort=False)["scored"].agg(texts="size", scored="sum")
    caption = "The texts. Repeats and tiny classes are not scored."
    experiment.table("texts", sizes, caption, digits=0)
    if not own.problem:
        labels = documents["label"][own.scored]
        classes = labels.value_counts()[pictures.largest_classes(labels)].to_frame("texts")
        experiment.table("classes", classes, "The classes, up to twenty.", digits=0)


def show_classifiers(experiment: Experiment, runs: Runs) -> None:
    """A table and a plot of the cross-validated scores, and a table of any held-out ones."""
    parts = runs.by("texts")
    caption = "The classifiers' accuracy and macro F1 (%) in cross-validation."
    _show_scores(experiment, "comparison", parts["cross-validated"], caption)
    if "held-out" in parts:
        caption = "The classifiers' accuracy and macro F1 (%) on the held-out texts."
        experiment.scores("held_out", parts["held-out"], "method", caption)


def show_models(experiment: Experiment, runs: Runs) -> None:
    """A table and a plot of the papers' models."""
    caption = "Accuracy and macro F1 (%) of each model's vectors, in cross-validation."
    _show_scores(experiment, "models", runs, caption)


def _show_scores(experiment: Experiment, name: str, runs: Runs, caption: str) -> None:
    experiment.scores(name, runs, "method", caption)
    axis_label = f"cross-validated {METRICS[runs.score]} (%)"
    plot = pictures.draw_scores(runs.estimates("method"), axis_label)
    experiment.figure(name, plot, "Scores with 95% intervals. The line is the highest.")


class View:
    """Some texts, as a fitted model and as TF-IDF see them. `groups` has a name for each text."""

    def __init__(self, experiment: Experiment, model: Any, texts: pd.Series) -> None:
        self.experiment = experiment
        self.model = model
        self.texts = texts
        self.tokenize = model.tokenizer_ or tokenize
        vectors = model.transform(texts)
        self.centre = vectors.mean(axis=0)  # all texts share this, so it would blur their cosines
        self.directions = normalize(vectors - self.centre)
        self.tfidf = TfidfVectorizer(analyzer=tokenize, sublinear_tf=True)
        self.weights = self.tfidf.fit_transform(texts)
        self.common = experiment.common_words()

    def show_map(self, groups: np.ndarray) -> None:
        caption = "A t-SNE map of the texts. Near points are alike; long distances mean little."
        self.experiment.figure("map", pictures.draw_map(self.directions, groups), caption)

    def show_typical_words(self, groups: np.ndarray) -> list[list[str]]:
        """Also returns them, for each group that has any."""
        words = self.tfidf.get_feature_names_out()
        typical = pictures.typical_words(self.weights, words, groups, self._may_show)
        table = pd.Series(typical).map(", ".join).rename_axis("group").to_frame("typical words")
        self.experiment.table("typical_words", table, "The words that set each group apart.")
        return [words for words in typical.values() if words]

    def show_neighbours(self, words: Any) -> None:
        """`words` is a list, or a string with commas between them."""
        listed = words if isinstance(words, list | tuple) else str(words).split(",")
        stripped = [str(word).strip() for word in listed]
        # A rare word's vector is mostly noise.
        frequent = set(self.model.word_vectors_.words[:COMMON_WORDS])
        nearest = {word: self._neighbours(word, frequent) for word in stripped if word}
        table = pd.Series(nearest).rename_axis("word").to_frame("nearest words")
        caption = f"Neighbours by cosine, among the {len(frequent):,} commonest words."
        self.experiment.table("neighbours", table, caption)

    def show_nearest(self, queries: Any, groups: np.ndarray) -> None:
        """`queries` is a phrase or a list of them. Only private/ gets the texts themselves."""
        phrases = queries if isinstance(queries, list | tuple) else [queries]
        hits = []
        for phrase in map(str, phrases):
            for method, cosines in self._cosines(phrase).items():
                nearest = np.argsort(-cosines)[:5]
                for row in nearest[cosines[nearest] > 0]:
                    hits.append((phrase, method, self.texts.index[row], groups[row], cosines[row]))
        table = pd.DataFrame(hits, columns=["query", "found by", "row", "group", "cosine"])
        caption = "Up to five texts from each method. A query of unknown words finds none."
        # Further digits of a cosine depend on the processor.
        table = table.astype({"cosine": float}).round(2).set_index(["query", "found by"])
        if self.experiment.own:
            quoted = table.assign(text=self.texts.loc[table["row"]].to_numpy())
            write_text(self.experiment.private / "nearest_texts.csv", _BOM + to_csv(quoted))
            caption += " The texts themselves are in private/nearest_texts.csv."
        self.experiment.table("nearest_texts", table, caption, digits=2)

    def _neighbours(self, word: str, among: set[str]) -> str:
        vectors = self.model.word_vectors_
        token = word if word in vectors else NGRAM_JOINER.join(self.tokenize(word))
        if token not in vectors:
            return "(not in the vocabulary)"
        similar = vectors.most_similar(token, topn=len(vectors))
        others = (other for other, _ in similar if other in among and self._may_show(other))
        return ", ".join(islice(others, 8)).replace(NGRAM_JOINER, " ")

    def _may_show(self, word: str) -> bool:
        is_spelt = any(map(str.isalpha, word))
        return is_spelt and (self.common is None or word in self.common)

    def _cosines(self, phrase: str) -> dict[str, np.ndarray]:
        found = {"TF-IDF": self.weights @ self.tfidf.transform([phrase]).toarray()[0]}
        if any(word in self.model.vocabulary_ for word in self.tokenize(phrase)):
            direction = normalize(self.model.transform([phrase]) - self.centre)[0]
            found["vectors"] = self.directions @ direction
        return found


def keep(
    experiment: Experiment,
    documents: pd.DataFrame,
    model: Any,
    codes: Any,
    classifier: Any,
) -> str:
    """Write the folder `private`, and return the lines of Python that use it.

    The `codes` and the `classifier` may each be None.
    """
    private = experiment.private.resolve()
    lines = ["import paravec", 'texts = ["a new text", "and another"]']
    for name, fitted, loader, use in [
        ("model", model, "load", "vectors = model.transform(texts)"),
        ("codes", codes, "SparseCodes.load", "vectors = codes.transform(vectors)"),
        ("classifier", classifier, "load", "labels = classifier.predict(texts)"),
    ]:
        if fitted is not None:
            path = private / f"{name}.paravec"
            fitted.save(path)
            lines += [f"{name} = paravec.{loader}({str(path)!r})", use]

    model.word_vectors_.save_word2vec_format(private / "word_vectors.txt")
    vectors = model.transform(documents["text"])
    with atomic_path(private / "vectors.npy") as scratch, scratch.open("wb") as file:
        np.save(file, vectors if codes is None else codes.transform(vectors))
    write_text(private / "documents.csv", _BOM + to_csv(documents.rename_axis("row")))
    return "\n".join(lines)
