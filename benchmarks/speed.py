"""Training speed on IMDB against gensim, with accuracy beside each speed. Use an idle machine.

Both trainers get the same tokens, settings and threads. Only training is timed: gensim's `train`
after `build_vocab`, and paravec's `fit` on a Corpus, which also allocates and pools its vectors.
"""

import argparse
import platform
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import gensim
import numpy as np
from gensim.models.doc2vec import TaggedDocument
from sklearn.base import clone

from paravec import Corpus, ParagraphVector, Word2Vec
from paravec.data import load_dataset, tokenize_reviews
from paravec.evaluation.classification import classify, make_splits

SHARED = {"vector_size": 100, "window": 5, "negative": 5, "min_count": 5, "sample": 1e-3}
# Few epochs, since gensim needs minutes for each skip-gram one.
MODELS = {
    "PV-DBOW": ParagraphVector(epochs=3, learning_rate=0.05, **SHARED),
    "PV-DM": ParagraphVector(architecture="dm", epochs=2, learning_rate=0.05, **SHARED),
    "CBOW": Word2Vec(epochs=2, learning_rate=0.05, **SHARED),
    "skip-gram": Word2Vec(architecture="skipgram", epochs=1, learning_rate=0.025, **SHARED),
}
PROBE = 2500  # reviews in the short runs that find gensim's faster mode and the penalties' cost


def timed(work: Callable[..., object], *arguments: object) -> float:
    began = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - began


class Gensim:
    """gensim's counterpart of a paravec model, fed from a list or from a file."""

    def __init__(self, ours: Any, documents: list[list[str]], mode: str, folder: Path) -> None:
        settings = SHARED | {"epochs": ours.epochs, "alpha": ours.learning_rate}
        self.documents, self.paragraphs = documents, isinstance(ours, ParagraphVector)
        if self.paragraphs:
            dm = int(ours.architecture == "dm")
            self.model = gensim.models.Doc2Vec(dm=dm, dm_mean=1, workers=ours.n_jobs, **settings)
        else:
            sg = int(ours.architecture == "skipgram")
            self.model = gensim.models.Word2Vec(sg=sg, workers=ours.n_jobs, **settings)
        if mode == "file":
            path = folder / "corpus.txt"
            path.write_text("".join(" ".join(words) + "\n" for words in documents), "utf-8")
            self.input = {"corpus_file": str(path)}
        elif self.paragraphs:
            tagged = [TaggedDocument(words, [k]) for k, words in enumerate(documents)]
            self.input = {"corpus_iterable": tagged}
        else:
            self.input = {"corpus_iterable": documents}
        self.model.build_vocab(**self.input)

    def train(self) -> None:
        model = self.model
        sizes = {"total_examples": model.corpus_count, "total_words": model.corpus_total_words}
        model.train(**self.input, **sizes, epochs=model.epochs)

    def document_vectors(self) -> np.ndarray:
        if self.paragraphs:
            return self.model.dv.vectors
        rows, vectors = self.model.wv.key_to_index, self.model.wv.vectors
        known = ([rows[word] for word in words if word in rows] for words in self.documents)
        return np.array([vectors[ids].mean(axis=0) for ids in known])


def faster_mode(ours: Any, documents: list[list[str]], folder: Path) -> str:
    short = clone(ours).set_params(epochs=1)
    return min(
        ("list", "file"),
        key=lambda mode: timed(Gensim(short, documents[:PROBE], mode, folder).train),
    )


def compare_with_gensim(names: list[str], threads: list[int], folder: Path) -> None:
    imdb = load_dataset("imdb")
    order = np.random.default_rng(0).permutation(len(imdb.texts))  # gensim never shuffles
    documents = [list(map(sys.intern, tokenize_reviews(imdb.texts[k]))) for k in order]
    corpus = Corpus.from_texts(documents, min_count=SHARED["min_count"])

    def accuracy(vectors: np.ndarray) -> float:
        return classify(vectors[np.argsort(order)], imdb.labels, make_splits(imdb))["accuracy"]

    print(f"\n{corpus}\n")
    print(
        "| Model | Epochs | Threads | gensim's input | gensim, s | paravec, s | Speed-up |", end=""
    )
    print(" gensim, % | paravec, % |\n" + "|---" * 9 + "|")
    for name in names:
        for count in threads:
            ours = clone(MODELS[name]).set_params(n_jobs=count)
            mode = faster_mode(ours, documents, folder)
            peer = Gensim(ours, documents, mode, folder)
            # Before and after gensim, so that a drift in the machine's speed favours neither.
            before = timed(ours.fit, corpus)
            theirs = timed(peer.train)
            mine = (before + timed(ours.fit, corpus)) / 2
            print(
                f"| {name} | {ours.epochs} | {count} | {mode} | {theirs:.1f} | {mine:.1f} "
                f"| {theirs / mine:.1f}× | {accuracy(peer.document_vectors()):.2f} "
                f"| {accuracy(ours.document_vectors_):.2f} |",
                flush=True,
            )


def penalty_cost(names: list[str]) -> None:
    """Short runs in turn, so that the median ratio is free of the machine's drift."""
    texts = load_dataset("imdb", limit=PROBE).texts
    corpus = Corpus.from_texts(texts, tokenizer=tokenize_reviews)
    print("\nExtra time with a penalty on every matrix\n\n| Model | L1 | L2 |\n|---|---|---|")
    for name in names:
        model = clone(MODELS[name]).set_params(epochs=1, penalty_strength=1e-4)
        rounds = [
            [timed(model.set_params(penalty=p).fit, corpus) for p in ("l1", None, "l2")]
            for _ in range(7)
        ]
        l1, l2 = (statistics.median(row[k] / row[1] for row in rounds) - 1 for k in (0, 2))
        print(f"| {name} | {l1:+.0%} | {l2:+.0%} |", flush=True)


def second_process() -> None:
    script = """
from paravec import ClusterDriven
from paravec.engine.kernels import train
ClusterDriven(min_count=1, epochs=1).fit(["a small text"])
print(sum(train.stats.cache_misses.values()), flush=True)
"""
    seconds, compiled = [], 0
    for _ in range(3):
        began = time.perf_counter()
        with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as child:
            compiled += int(child.stdout.readline())
            seconds.append(time.perf_counter() - began)
    print(
        f"\nA new process has trained its first epoch after {statistics.median(seconds):.1f} s "
        f"(median of 3), and compiled {compiled} kernels."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", nargs="+", choices=MODELS, default=list(MODELS))
    parser.add_argument("--threads", nargs="+", type=int, default=[1, 2])
    options = parser.parse_args()
    print(f"Python {platform.python_version()}, {platform.machine()}, gensim {gensim.__version__}")
    Word2Vec(min_count=1, epochs=1).fit(["compile before timing"])
    with tempfile.TemporaryDirectory() as folder:
        compare_with_gensim(options.models, options.threads, Path(folder))
    penalty_cost(options.models)
    second_process()


if __name__ == "__main__":
    main()
