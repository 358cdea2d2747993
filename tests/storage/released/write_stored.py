"""Write COMMIT.zip: the files and pickles of a release, and what that release made of them.

    PYTHONPATH=CHECKOUT_OF_COMMIT/lib python tests/storage/released/write_stored.py COMMIT

Run it with that release's code only, or the tests would compare today's code with itself. An
archive is never written again; b90d784.zip comes from an earlier, shorter form of this script.
The tests call `open_stored`, `observe` and `recorded_grid` too. The texts are made up.
"""

import json
import os
import pickle
import random
import sys
import tempfile
import zipfile
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch

import joblib
import numpy as np
from sklearn.base import clone, is_classifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline

import paravec
from paravec import (
    SPPMI,
    ClusterDriven,
    Corpus,
    ParagraphVector,
    TextClassifier,
    Word2Vec,
    WordVectors,
)
from paravec.data import Dataset, load_dataset, tokenize, tokenize_reviews, tokenize_wikipedia
from paravec.engine import Trainer
from paravec.experiments import Experiment, score_method
from paravec.models.count_based import LSA
from paravec.rivals.gensim_doc2vec import GensimParagraphVector
from paravec.rivals.glove import GloVe
from paravec.rivals.linear import NBSVM, BinarySVM, JoinedSVM, TfidfSVM, join
from paravec.rivals.ngram_classifier import NgramClassifier
from paravec.rivals.pdc_hdc import HDC, PDC

TOPICS = {
    "tea": ["Tea", "milk,", "cup", "café", "don't", "10/10", "我喜欢喝茶", "茶", "the"],
    "sport": ["goal!", "ball", "(team)", "İzmir", "3.5", "他们踢足球。", "球", "the"],
}
LABELS = np.array([*TOPICS] * 10)
TEXTS = [" ".join(random.Random(n).choices(TOPICS[label], k=9)) for n, label in enumerate(LABELS)]
PROBES = [
    "Tea with milk, the cup<br />café: 10/10, don't",
    "goal! The (team) of İzmir, 3.5 or 42",
    "我喜欢喝茶",
    "他们踢足球。",
    "我喜欢踢球，他们喝茶。",  # known characters in an unknown sentence
    "tea 茶 ball球",
    "unknown",
    "",
]
# A mark inside a word is where two tokenisers are likeliest to disagree.
MARKED = {"café": "pel·lícula", "cup": "col·lecció", "ball": "צה״ל", "goal!": "п’ять well-known"}
MARKED_TEXTS = [" ".join(MARKED.get(word, word) for word in text.split()) for text in TEXTS]
MARKED_PROBES = ["the Pel·lícula", "pel lícula", "col·lecció, milk", "צה״ל п’ять well-known"]
SMALL = {"vector_size": 4, "min_count": 1}
QUICK = SMALL | {"epochs": 3, "sample": 0.05, "window": 2, "random_state": 7}
INTERRUPTED = {
    "integrated": ClusterDriven(local="cbow", penalty="l1", **QUICK),
    "dbow": ParagraphVector(train_words=True, tokenizer=tokenize_wikipedia, **QUICK),
}
EPOCHS_SAVED = 2

# Inputs for what takes matrices. Whole numbers, and sixteenths, are the same on every machine.
COUNTS = Corpus.from_texts(TEXTS, min_count=1).term_document_counts()
MATRIX = (np.arange(80, dtype=np.float32).reshape(20, 4) ** 2 % 23 - 11) / 16


def models():
    found = {
        "cbow": Word2Vec(**QUICK),
        "skipgram_bigrams": Word2Vec(architecture="skipgram", ngrams=2, **QUICK),
        "dbow": ParagraphVector(penalty="l1", penalize=["documents"], **QUICK),
        "dbow_words": ParagraphVector(train_words=True, penalty="l2", **QUICK),
        "dm": ParagraphVector(architecture="dm", penalty="mean", **QUICK),
        "ccd_cosine": ClusterDriven(measure="cosine", pooling="paragraph", **QUICK),
        "ccd_projected": ClusterDriven(penalty="project", penalize=["words"], **QUICK),
        "pcd": ClusterDriven(cluster="pairwise", local="skipgram", **QUICK),
        "pdc": PDC(**QUICK),
        "hdc": HDC(**QUICK),
        "sppmi": SPPMI(**SMALL),
        "sppmi_reviews": SPPMI(tokenizer=tokenize_reviews, **SMALL),
        "lsa": LSA(**SMALL),
    }
    for tokenizer in (tokenize, tokenize_reviews, tokenize_wikipedia, str.split):
        model = ClusterDriven(pooling="concat", tokenizer=tokenizer, **QUICK)
        found[f"ccd_{tokenizer.__name__}"] = model
    found |= {
        "default_pdc": PDC(),
        "default_dbow": ParagraphVector(),
        "default_dm": ParagraphVector(architecture="dm", **SMALL),
        "default_cbow": Word2Vec(**SMALL),
        "default_ccd": ClusterDriven(**SMALL),
        "default_ccd_paragraph": ClusterDriven(pooling="paragraph", **SMALL),
        "default_hdc": HDC(**SMALL),
        "pdc_divided": PDC(divide_gradient=True, **QUICK),
    }
    found = {name: model.fit(TEXTS) for name, model in found.items()}
    return found | {"dbow_from_corpus": ParagraphVector(**QUICK).fit(corpora()["corpus_reviews"])}


def models_with_a_history():
    """Models that one more `fit` on TEXTS would not give again. Their names start with "once"."""
    start = Word2Vec(**QUICK).fit(TEXTS[:4]).word_vectors_
    kinds = {
        "cbow": Word2Vec(**SMALL),
        "dbow": ParagraphVector(train_words=True, **SMALL),
        "ccd": ClusterDriven(pooling="concat", **SMALL),
        "pdc": PDC(**SMALL),
    }
    found = {}
    for name, model in kinds.items():
        found[f"marked_{name}"] = clone(model).fit(MARKED_TEXTS)
        found[f"partial_{name}"] = clone(model).fit(TEXTS).partial_fit(MARKED_TEXTS[:8])
        found[f"init_{name}"] = clone(model).set_params(init=start).fit(TEXTS)
    others = {
        "bigrams": Word2Vec(ngrams=2, **QUICK),
        "named_tokenize": Word2Vec(tokenizer=tokenize, **QUICK),
        "wikipedia": Word2Vec(tokenizer=tokenize_wikipedia, **QUICK),
        "reviews": Word2Vec(tokenizer=tokenize_reviews, **QUICK),
        "sppmi": SPPMI(**SMALL),
        "lsa": LSA(**SMALL),
    }
    found |= {f"marked_{name}": model.fit(MARKED_TEXTS) for name, model in others.items()}
    found["marked_from_corpus"] = ParagraphVector(**SMALL).fit(corpora()["corpus_marked"])
    return {f"once_{name}": model for name, model in found.items()}


def classifiers():
    found = {
        "classifier_default": TextClassifier(),
        "classifier_vectors": TextClassifier(features=["vectors"], vectors=ClusterDriven(**SMALL)),
        "classifier_reviews": TextClassifier(features=["nb"], tokenizer=tokenize_reviews),
    }
    return {name: classifier.fit(MARKED_TEXTS, LABELS) for name, classifier in found.items()}


def corpora():
    return {
        "corpus_bigrams": Corpus.from_texts(TEXTS, min_count=2, ngrams=2),
        "corpus_reviews": Corpus.from_texts(TEXTS, min_count=1, tokenizer=tokenize_reviews),
        "corpus_marked": Corpus.from_texts(MARKED_TEXTS, min_count=1),
    }


def others(folder):
    """What has no file format of its own, and can only be pickled."""
    rows = (json.dumps({"text": t, "label": y}) for t, y in zip(TEXTS, LABELS, strict=True))
    (folder / "own.jsonl").write_text("\n".join(rows), encoding="utf-8")
    words = Word2Vec(tokenizer=tokenize_reviews, **QUICK).fit(TEXTS).word_vectors_
    first = ClusterDriven(tokenizer=tokenize_reviews, **QUICK)
    post = ["Positivize", "Shift", "SplitSigns", "Centre", "AllButTheTop", "NormalizeVariance"]
    pipeline = make_pipeline(first, paravec.Centre(), paravec.SplitSigns(), LogisticRegression())
    marked_words = Word2Vec(**QUICK).fit(MARKED_TEXTS).word_vectors_
    marked_pipeline = make_pipeline(ClusterDriven(**SMALL), LogisticRegression())
    return {
        **{name.lower(): getattr(paravec, name)().fit(MATRIX) for name in post},
        **{c.__name__.lower(): c().fit(COUNTS, LABELS) for c in (TfidfSVM, BinarySVM, NBSVM)},
        "joinedsvm": JoinedSVM(vector_size=4).fit(join(COUNTS, MATRIX), LABELS),
        "sif": paravec.SIF(words, tokenizer=tokenize_reviews).fit(TEXTS),
        "pipeline": pipeline.fit(TEXTS, LABELS),
        "sif_marked": paravec.SIF(marked_words).fit(MARKED_TEXTS),
        "pipeline_marked": marked_pipeline.fit(MARKED_TEXTS, LABELS),
        "ngram_classifier": NgramClassifier(NBSVM(), ngrams=2).fit(TEXTS, LABELS),
        "ngram_classifier_marked": NgramClassifier(NBSVM(), 1, None).fit(MARKED_TEXTS, LABELS),
        "once_gensim": GensimParagraphVector(**SMALL).fit(TEXTS),
        "glove": GloVe(vector_size=4, epochs=2).fit(TEXTS),
        "word_vectors": WordVectors(["茶", "not␣good", "Tea"], MATRIX[:3]),
        "word_vectors_of_model": words,
        "dataset": load_dataset(folder / "own.jsonl"),
    }


def open_stored(path):
    if path.suffix == ".model":
        model = paravec.load(path)
        return model.set_params(tokenizer=str.split) if path.stem == "ccd_split" else model
    return {
        ".corpus": Corpus.load,
        ".codes": paravec.SparseCodes.load,
        ".pickle": lambda path: pickle.loads(path.read_bytes()),
        ".joblib": joblib.load,
    }[path.suffix](path)


def observe(thing):
    """All that a user can get out of a stored thing, by name, as JSON's types."""
    seen = {name: getattr(thing, name) for name in attributes(thing) if hasattr(thing, name)}
    if hasattr(thing, "word_vectors_"):
        seen["word_vectors_"] = thing.word_vectors_.vectors
    if isinstance(thing, Corpus):
        model = Word2Vec(**QUICK).fit(thing)
        seen["vectors of a model"] = model.transform(PROBES)
        seen["marked vectors of a model"] = model.transform(MARKED_PROBES)
    elif isinstance(thing, WordVectors):
        seen["nearest"] = [word for word, _ in thing.most_similar("茶", topn=2)]
    elif isinstance(thing, Pipeline | TextClassifier):
        seen["predict_proba"] = thing.predict_proba(PROBES)
        seen["marked predict_proba"] = thing.predict_proba(MARKED_PROBES)
    elif isinstance(thing, NgramClassifier):
        seen["decision_function"] = thing.decision_function(PROBES + MARKED_PROBES)
    elif not isinstance(thing, Dataset | GloVe):
        seen |= outputs(thing)
    seen["class"] = type(thing).__name__
    return json.loads(json.dumps(seen, default=lambda array: array.tolist()))


def attributes(thing):
    if isinstance(thing, Corpus):
        return ["tokens", "offsets", "words", "counts", "min_count", "ngrams", "fingerprint"]
    if isinstance(thing, Dataset):
        return ["name", "title", "source", "role", "fingerprint", "texts", "labels", "is_test"]
    if isinstance(thing, WordVectors):
        return ["words", "vectors"]
    learned = ["vocabulary_", "document_vectors_", "context_vectors_", "centroids_"]
    return [*learned, "loss_history_", "n_init_words_", "classes_", "shares_"]


def outputs(estimator):
    settings = estimator.get_params(deep=False)
    objects = ["tokenizer", "word_vectors"] + (["init"] if settings.get("init") else [])
    seen = {name: settings[name] for name in settings if name not in objects}
    if is_classifier(estimator):
        mixed = COUNTS[:-1] + COUNTS[1:]  # texts of both topics, so that the weights decide
        rows = join(mixed, MATRIX[1:]) if isinstance(estimator, JoinedSVM) else mixed
        return seen | {"predict": estimator.predict(rows)}
    inputs = PROBES if hasattr(estimator, "tokenizer") else MATRIX[:5] * 2
    if hasattr(estimator, "tokenizer"):
        seen["marked transform"] = estimator.transform(MARKED_PROBES)
    names = estimator.get_feature_names_out()
    return seen | {"transform": estimator.transform(inputs), "feature names": names}


def interrupt(model, path):
    """Press Ctrl-C as the epoch after EPOCHS_SAVED starts."""
    real = Trainer.run

    def run(*arguments):
        if epoch.call_count > EPOCHS_SAVED:
            raise KeyboardInterrupt
        return real(*arguments)

    with patch.object(Trainer, "run", autospec=True, side_effect=run) as epoch:
        model.fit(TEXTS, checkpoint=path)


def run(dataset, seed):
    model = ClusterDriven(vector_size=4, epochs=1, min_count=1)
    return score_method(model, load_dataset(dataset), seed=seed, n_folds=2)


def recorded_grid(out, *, replay):
    """The scores of two runs, which PARAVEC_RECORD keeps and PARAVEC_FIGURES replays."""
    experiment = Experiment("mine", {"output_dir": str(out), "replay": replay, "jobs": 1})
    datasets = experiment.datasets("demo_rt", limit=60)
    runs = experiment.grid(run, dataset=datasets, seed=[0, 1]).frame
    return {name: np.stack(runs[name]).tolist() for name in ("accuracy", "correct", "seconds")}


def write(folder):
    saved = {".model": models() | models_with_a_history() | classifiers(), ".corpus": corpora()}
    saved[".codes"] = {"sparse_codes": paravec.SparseCodes().fit(MATRIX)}
    things = others(folder)
    (folder / "own.jsonl").unlink()
    for group in saved.values():
        things |= group
    for name, thing in things.items():  # before `save`, which makes a model pool its texts
        (folder / f"{name}.pickle").write_bytes(pickle.dumps(thing))
    for name in "pipeline", "default_dbow", "classifier_default":
        joblib.dump(things[name], folder / f"{name}.joblib")
    for suffix, group in saved.items():
        for name, thing in group.items():
            thing.save(folder / f"{name}{suffix}")
    expected = {path.name: observe(open_stored(path)) for path in sorted(folder.iterdir())}
    for name, model in INTERRUPTED.items():
        with suppress(KeyboardInterrupt):
            interrupt(model, folder / f"{name}.checkpoint")
        expected[f"{name}.checkpoint"] = observe(model.fit(TEXTS))
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(PARAVEC_RECORD=str(folder), PARAVEC_CACHE=scratch)
        expected["record"] = recorded_grid(scratch, replay=False)
    (folder / "expected.json").write_text(json.dumps(expected), encoding="utf-8")


if __name__ == "__main__":
    target = Path(__file__).with_name(f"{sys.argv[1]}.zip")
    with tempfile.TemporaryDirectory() as folder, zipfile.ZipFile(target, "x") as archive:
        write(Path(folder))
        for path in sorted(Path(folder).rglob("*.*")):
            entry = zipfile.ZipInfo(path.relative_to(folder).as_posix())
            archive.writestr(entry, path.read_bytes(), zipfile.ZIP_DEFLATED)
