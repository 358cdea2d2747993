"""Each call that the manual shows, with the nearest thing that a peer offers, for calls.py."""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

import joblib
import numpy as np
import pandas as pd
from gensim import models as gensim_models
from gensim.models import KeyedVectors
from gensim.models.doc2vec import TaggedDocument
from gensim.test.utils import datapath
from gensim.utils import simple_preprocess
from sklearn.decomposition import NMF, PCA, TruncatedSVD
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, ShuffleSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, MinMaxScaler, StandardScaler
from sklearn.svm import LinearSVC

import paravec
from paravec import Corpus, WordVectors
from paravec.data import Dataset, load_dataset, read_texts, stream_texts, tokenize
from paravec.evaluation import analogies, classify, similarity
from paravec.evaluation.classification import C_GRID, VALIDATION_SIZE, holdout

SIZE = 100  # dimensions
QUERIES = 50  # texts that are given one at a time
INFERENCE_EPOCHS = 10
Work = Callable[[], object]


class Call(NamedTuple):
    name: str
    ours: Work
    peer: str = ""
    theirs: Work | None = None


@dataclass
class Inputs:
    """Labelled texts, and what several groups make of them."""

    data: Dataset
    folder: Path
    fasttext: str

    def __post_init__(self) -> None:
        self.folder.mkdir()
        self.texts = [" ".join(tokenize(text)) or "empty" for text in self.data.texts]
        self.tokens = [text.split() for text in self.texts]

    @cached_property
    def paragraphs(self) -> tuple[Any, Any]:
        """PV-DBOW, by paravec and by gensim."""
        return paravec.ParagraphVector(epochs=1).fit(self.tokens), doc2vec(self.tokens)

    @cached_property
    def table(self) -> pd.DataFrame:
        """The texts as Excel can hold them. It would take one that starts with = for a formula."""
        lines = [text[:30_000].replace("\n", " ") for text in self.data.texts]
        printable = ["".join(filter(str.isprintable, line)).lstrip("=") for line in lines]
        return pd.DataFrame({"text": printable, "label": self.data.labels})

    def words(self, for_each_text: int) -> tuple[WordVectors, KeyedVectors]:
        """The same random vectors for both sides: of the texts' words, then of made-up ones."""
        count = for_each_text * len(self.texts)
        words = Corpus.from_texts(self.tokens, min_count=1).words[:count]
        words += [f"made_up_{number}" for number in range(len(words), count)]
        vectors = np.random.default_rng(0).standard_normal((count, SIZE), np.float32)
        theirs = KeyedVectors(SIZE, count)
        theirs.index_to_key, theirs.vectors = words, vectors
        theirs.key_to_index = {word: row for row, word in enumerate(words)}
        theirs.allocate_vecattrs(["count"], [int])
        return WordVectors(words, vectors), theirs


def doc2vec(tokens: list[list[str]]) -> Any:
    tagged = [TaggedDocument(words, [row]) for row, words in enumerate(tokens)]
    return gensim_models.Doc2Vec(tagged, dm=0, epochs=1, workers=1)


def each(work: Callable[[Any], object], inputs: list[Any]) -> Work:
    return lambda: [work(one) for one in inputs]


def reading(inputs: Inputs) -> Iterator[Call]:
    table = inputs.table
    formats = {
        "csv": (partial(table.to_csv, index=False), pd.read_csv),
        "jsonl": (
            partial(table.to_json, orient="records", lines=True),
            partial(pd.read_json, lines=True),
        ),
        "parquet": (table.to_parquet, lambda path: pd.read_parquet(path)["text"].tolist()),
        "xlsx": (partial(table.to_excel, index=False), pd.read_excel),
    }
    for suffix, (write, read) in formats.items():
        write(path := inputs.folder / f"texts.{suffix}")
        yield Call(
            f"`read_texts`, {suffix}", partial(read_texts, path), "pandas", partial(read, path)
        )
    path = inputs.folder / "texts.jsonl"
    yield Call(
        "`stream_texts`, jsonl",
        lambda: list(stream_texts(path)),
        "pandas, in chunks",
        lambda: list(pd.read_json(path, lines=True, chunksize=1000)),
    )
    yield Call("`load_dataset`", partial(load_dataset, "demo_imdb", limit=len(table)))


def encoding(inputs: Inputs) -> Iterator[Call]:
    texts, path = inputs.data.texts, inputs.folder / "texts.corpus"
    settings: dict[str, tuple[dict[str, Any], dict[str, Any]]] = {
        "": ({}, {}),
        ", `ngrams=2`": ({"ngrams": 2}, {"ngram_range": (1, 2)}),
        ", own tokeniser": ({"tokenizer": str.split}, {"analyzer": str.split}),
    }
    for words, (ours, theirs) in settings.items():
        yield Call(
            f"`Corpus.from_texts`{words}",
            partial(Corpus.from_texts, texts, **ours),
            "CountVectorizer",
            partial(CountVectorizer(min_df=5, **theirs).fit_transform, texts),
        )
    corpus, counter = Corpus.from_texts(texts), CountVectorizer(min_df=5)
    counted = counter.fit_transform(texts), counter
    dump = partial(joblib.dump, counted, inputs.folder / "counts")
    yield Call("`Corpus.save`", partial(corpus.save, path), "joblib", dump)
    load = partial(joblib.load, inputs.folder / "counts")
    yield Call("`Corpus.load`", partial(Corpus.load, path), "joblib", load)


def paragraph_vectors(inputs: Inputs) -> Iterator[Call]:
    ours, theirs = inputs.paragraphs
    yield Call(
        "`ParagraphVector.fit`, one epoch",
        partial(paravec.ParagraphVector(epochs=1).fit, inputs.data.texts),
        "gensim",
        lambda: doc2vec(list(map(simple_preprocess, inputs.data.texts))),
    )
    ours.set_params(epochs=INFERENCE_EPOCHS)
    infer = partial(theirs.infer_vector, epochs=INFERENCE_EPOCHS)
    texts = inputs.tokens[:: max(len(inputs.tokens) // QUERIES, 1)]
    for length, some in (("whole", texts), ("20 words", [text[:20] for text in texts])):
        yield Call(
            f"`transform`, {QUERIES} texts singly, {length}",
            each(lambda text: ours.transform([text]), some),
            "gensim",
            each(infer, some),
        )
    many = inputs.tokens[::20]
    yield Call("`transform`, a batch", partial(ours.transform, many), "gensim", each(infer, many))
    yield Call(
        f"`similar_texts`, {QUERIES} new texts",
        each(ours.similar_texts, texts),
        "gensim",
        each(lambda text: theirs.dv.most_similar([infer(text)]), texts),
    )
    path, their_path = inputs.folder / "model.paravec", str(inputs.folder / "model.gensim")
    yield Call("`save`", partial(ours.save, path), "gensim", partial(theirs.save, their_path))
    yield Call(
        "`load`", partial(paravec.load, path), "gensim", partial(type(theirs).load, their_path)
    )


def other_models(inputs: Inputs) -> Iterator[Call]:
    tokens, texts = inputs.tokens, inputs.data.texts
    ours = paravec.Word2Vec(epochs=1).fit(tokens)
    theirs = gensim_models.Word2Vec(tokens, epochs=1, workers=1)
    more = tokens[::4]

    def train_further() -> None:
        theirs.build_vocab(more, update=True)
        theirs.train(more, total_examples=len(more), epochs=1)

    yield Call("`Word2Vec.partial_fit`", partial(ours.partial_fit, more), "gensim", train_further)
    clusters = paravec.ClusterDriven(epochs=1).fit(tokens)
    mean = partial(theirs.wv.get_mean_vector, pre_normalize=False)
    for words, some in (
        ("whole", tokens[:QUERIES]),
        ("20 words", [t[:20] for t in more[:QUERIES]]),
    ):
        yield Call(
            f"`ClusterDriven.transform`, {QUERIES} texts singly, {words}",
            each(lambda text: clusters.transform([text]), some),
            "gensim's mean",
            each(mean, some),
        )
    batch = partial(clusters.transform, more)
    yield Call("`ClusterDriven.transform`, a batch", batch, "gensim's mean", each(mean, more))

    counting = paravec.SPPMI()
    lsa = make_pipeline(TfidfVectorizer(min_df=5), TruncatedSVD(SIZE, algorithm="arpack"))
    yield Call("`SPPMI.fit`", partial(counting.fit, texts), "LSA", partial(lsa.fit, texts))
    sif = paravec.SIF(clusters.word_vectors_).fit(texts)
    for name, model in (("SPPMI", counting), ("SIF", sif)):
        for amount, some in (("one text", texts[:1]), ("a batch", texts[::4])):
            yield Call(
                f"`{name}.transform`, {amount}",
                partial(model.transform, some),
                "LSA",
                partial(lsa.transform, some),
            )


def neighbours(inputs: Inputs) -> Iterator[Call]:
    for each_text in (5, 40):
        ours, theirs = inputs.words(each_text)
        among = f"up to {len(ours):,} rows"
        a, b, c = ours.words[:3]
        yield Call(
            f"`most_similar`, {among}",
            partial(ours.most_similar, a),
            "gensim",
            partial(theirs.most_similar, a),
        )
        analogy = {"positive": [a, b], "negative": [c]}
        yield Call(
            f"`most_similar` of three words, {among}",
            partial(ours.most_similar, **analogy),
            "gensim",
            partial(theirs.most_similar, **analogy),
        )
        model = paravec.ParagraphVector(epochs=1).fit(inputs.tokens[:QUERIES])
        model.arrays_["documents"] = ours.vectors  # training so many would take minutes
        yield Call(
            f"`similar_texts` of a row, {among}",
            partial(model.similar_texts, 0),
            "gensim",
            partial(theirs.most_similar, a),
        )


def word_vectors(inputs: Inputs) -> Iterator[Call]:
    ours, theirs = inputs.words(3)
    some = ours.words[:100]
    yield Call(
        "100 look-ups", each(ours.__getitem__, some), "gensim", each(theirs.__getitem__, some)
    )
    yield Call(
        "`similarity` of 100 pairs",
        each(partial(ours.similarity, some[0]), some),
        "gensim",
        each(partial(theirs.similarity, some[0]), some),
    )
    for kind, binary in (("text", False), ("binary", True)):
        path = str(inputs.folder / kind)
        for method in ("save_word2vec_format", "load_word2vec_format"):
            yield Call(
                f"`{method}`, {kind}",
                partial(getattr(ours, method), path, binary=binary),
                "gensim",
                partial(getattr(theirs, method), path, binary=binary),
            )
    questions = partial(theirs.evaluate_word_analogies, datapath("questions-words.txt"))
    yield Call("`evaluation.analogies`", partial(analogies, ours), "gensim", questions)
    pairs = partial(theirs.evaluate_word_pairs, datapath("wordsim353.tsv"))
    yield Call("`evaluation.similarity`", partial(similarity, ours), "gensim", pairs)


def post_processing(inputs: Inputs) -> Iterator[Call]:
    vectors = paravec.ClusterDriven(epochs=2).fit(inputs.tokens).document_vectors_
    validated = partial(FunctionTransformer, validate=True)

    def without_top(rows: np.ndarray) -> np.ndarray:
        top = PCA(1)
        return rows - top.inverse_transform(top.fit_transform(rows))

    rivals = {
        paravec.Positivize: validated(partial(np.maximum, 0)),
        paravec.SplitSigns: validated(lambda rows: np.maximum(np.hstack([rows, -rows]), 0)),
        paravec.Shift: MinMaxScaler(clip=True),
        paravec.Centre: StandardScaler(with_std=False),
        paravec.AllButTheTop: FunctionTransformer(without_top),
        paravec.NormalizeVariance: FunctionTransformer(without_top),
        paravec.SparseCodes: make_pipeline(MinMaxScaler(), NMF(SIZE, max_iter=50)),
    }
    for kind, rival in rivals.items():
        yield Call(
            f"`{kind.__name__}`",
            partial(kind().fit_transform, vectors),
            "scikit-learn",
            partial(rival.fit_transform, vectors),
        )
    labels = inputs.data.labels
    [(train, test)] = splits = holdout(labels)
    validation = ShuffleSplit(1, test_size=VALIDATION_SIZE, random_state=0)
    search = GridSearchCV(LogisticRegression(tol=3e-4, max_iter=1000), {"C": C_GRID}, cv=validation)
    searched = make_pipeline(StandardScaler(), search)
    yield Call(
        "`classify`",
        partial(classify, vectors, labels, splits),
        "GridSearchCV",
        lambda: searched.fit(vectors[train], labels[train]).score(vectors[test], labels[test]),
    )


def classifier(inputs: Inputs) -> Iterator[Call]:
    """On a tenth of the texts, since fitting is slow."""
    texts, labels = inputs.data.texts[::10], inputs.data.labels[::10]
    ours = paravec.TextClassifier(n_jobs=1)
    theirs = make_pipeline(TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True), LinearSVC())
    peer = "TF-IDF and an SVM"
    fit, their_fit = (partial(model.fit, texts, labels) for model in (ours, theirs))
    yield Call("`TextClassifier.fit`", fit, peer, their_fit)
    for amount, some in (("one text", texts[:1]), ("a batch", inputs.data.texts[1::10])):
        predict, their_predict = (partial(model.predict, some) for model in (ours, theirs))
        yield Call(f"`predict`, {amount}", predict, peer, their_predict)
    yield Call("`explain`", partial(ours.explain, texts[0]))
    path, their_path = inputs.folder / "classifier.paravec", inputs.folder / "classifier.joblib"
    yield Call(
        "`save`", partial(ours.save, path), "joblib", partial(joblib.dump, theirs, their_path)
    )
    yield Call("`load`", partial(paravec.load, path), "joblib", partial(joblib.load, their_path))


def program(folder: Path, *words: object) -> Work:
    environment = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    command = list(map(str, words))
    return partial(
        subprocess.run, command, cwd=folder, env=environment, check=True, capture_output=True
    )


def commands(inputs: Inputs) -> Iterator[Call]:
    python = partial(program, inputs.folder, sys.executable)
    ours = partial(python, "-m", "paravec.cli")
    yield Call(
        "A new process to its first model",
        python("-c", "from paravec import Word2Vec; Word2Vec(min_count=1).fit([['a', 'b']])"),
        "gensim",
        python("-c", "from gensim.models import Word2Vec; Word2Vec([['a', 'b']], min_count=1)"),
    )
    for words in (["--help"], ["list"], ["data"]):
        yield Call(f"`paravec {words[0]}`", ours(*words))

    table = inputs.table[::10]
    table.to_csv(inputs.folder / "texts.csv", index=False)
    lines = "__label__" + table["label"] + " " + inputs.texts[::10] + "\n"
    (inputs.folder / "texts.txt").write_text("".join(lines), "utf-8")
    train = ours("train", "texts.csv", "--out", "model", "--force", "--jobs", 1)
    predict = ours("predict", "model", "texts.csv", "--out", "labelled.csv", "--force")
    if not (found := shutil.which(inputs.fasttext)):
        yield Call("`paravec train`", train)
        yield Call("`paravec predict`", predict)
        return
    theirs = partial(program, inputs.folder, found)
    settings = ["-epoch", 25, "-lr", 1, "-wordNgrams", 2, "-bucket", 200_000, "-thread", 1]
    supervised = theirs("supervised", "-input", "texts.txt", "-output", "fasttext", *settings)
    yield Call("`paravec train`", train, "fastText", supervised)
    labelling = theirs("predict-prob", "fasttext.bin", "texts.txt")
    yield Call("`paravec predict`", predict, "fastText", labelling)


GROUPS = {
    "Reading files": reading,
    "Encoding texts": encoding,
    "Paragraph vectors": paragraph_vectors,
    "Other models": other_models,
    "Neighbours": neighbours,
    "Word vectors": word_vectors,
    "Post-processing and scoring": post_processing,
    "The classifier": classifier,
    "Commands": commands,
}
