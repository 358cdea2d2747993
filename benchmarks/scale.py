"""Time and peak memory up to the papers' sizes, on one thread. Use an idle machine.

Each step runs in a fresh process, whose memory this one samples. scale.md has the method.
"""

import argparse
import json
import multiprocessing
import re
import shutil
import tempfile
import time
import warnings
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor, wait
from itertools import cycle, islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import psutil
from tables import heading
from threadpoolctl import threadpool_limits

from paravec import ClusterDriven, Corpus, Positivize
from paravec.data import load_dataset, stream_texts, tokenize_wikipedia
from paravec.evaluation.classification import classify, holdout
from paravec.evaluation.sign_profiles import sign_profile
from paravec.models.train_and_infer import average

SIZE = 100
SETTINGS = {"vector_size": SIZE, "epochs": 1, "sample": 1e-4}
MIN_COUNT = 5  # in each copy, so that the vocabulary stays the same
NEW_WORDS_PER_TEXT = 13  # in each further copy; 20 copies of the sample then hold 4.6M of them
SHORT_WORDS = 20


class Cost(NamedTuple):
    """Seconds and bytes."""

    seconds: float
    cpu_seconds: float
    model: int
    resident: int
    beyond: int  # resident, less the model and any mapped files


def encode(texts: Iterable[str], target: Path, min_count: int) -> int:
    """This and the next four are the steps. Each returns the bytes of its model."""
    Corpus.from_texts(texts, tokenizer=tokenize_wikipedia, min_count=min_count, save_to=target)
    return 0


def encode_dataset(name: str, limit: int, target: Path) -> int:
    return encode(load_dataset(name, limit=limit).texts, target, MIN_COUNT)


def encode_file(source: Path, target: Path, min_count: int) -> int:
    return encode(stream_texts(source), target, min_count)


def train(path: Path, local: str | None) -> int:
    model = ClusterDriven(local=local, **SETTINGS).fit(Corpus.load(path, mmap=True))
    return sum(array.nbytes for array in model.arrays_.values())


def score(path: Path) -> int:
    """What a notebook does after training. Word vectors and labels are random."""
    corpus, random = Corpus.load(path, mmap=True), np.random.default_rng(0)
    words = random.standard_normal((len(corpus.words), SIZE), np.float32)
    vectors = average(words, corpus.tokens, corpus.offsets)
    sign_profile(vectors)
    labels = random.integers(5, size=len(corpus))
    classify(Positivize().fit_transform(vectors), labels, holdout(labels))
    return words.nbytes + vectors.nbytes


def warm_up() -> int:
    """Compile or load the kernels, which is not timed."""
    threadpool_limits(1)
    warnings.filterwarnings("ignore", ".* texts are empty")
    ClusterDriven(local="cbow", epochs=1).fit([f"a {'b' * 30} " * 10_000])
    return psutil.Process().pid


def timed(step: Callable[..., int], *arguments: Any) -> tuple[float, float, int]:
    wall, cpu = time.perf_counter(), time.process_time()
    model = step(*arguments)
    return time.perf_counter() - wall, time.process_time() - cpu, model


def measure(title: str, corpus: Path, step: Callable[..., int], *arguments: Any) -> Cost:
    """Take a step in a new process, and print its row."""
    context = multiprocessing.get_context("forkserver")  # forks a process that has only imported
    context.set_forkserver_preload([ClusterDriven.__module__, classify.__module__])
    with ProcessPoolExecutor(1, context) as pool:
        process = psutil.Process(pool.submit(warm_up).result())
        running, resident, private = pool.submit(timed, step, *arguments), 0, 0
        while not resident or wait([running], timeout=0.01).not_done:
            memory = process.memory_info()  # only Linux says how much of it is mapped files
            resident = max(resident, memory.rss)
            private = max(private, memory.rss - getattr(memory, "shared", 0))
        seconds, cpu_seconds, model = running.result()
    cost = Cost(seconds, cpu_seconds, model, resident, private - model)
    encoded = Corpus.load(corpus, mmap=True)
    counts = len(encoded), len(encoded.tokens), len(encoded.words)
    sizes = cost.resident, corpus.stat().st_size, cost.model, cost.beyond
    row(
        title,
        *(f"{count:,}" for count in counts),
        f"{seconds:.1f}",
        f"{cpu_seconds:.1f}",
        f"{len(encoded.tokens) / seconds / 1e6:.2f}",
        *(f"{size / 1e9:.2f}" for size in sizes),
    )
    return cost


def row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def cost_heading(title: str) -> None:
    counts = "Documents | Tokens | Words | Seconds | CPU seconds | M tokens a second"
    heading(title, f"Step | {counts} | Peak GB | Corpus GB | Model GB | GB beyond")


def append_copy(once: Path, repeated: Path, number: int, texts: int) -> None:
    """Add the texts again, and from the second time on, texts of made-up words seen only once."""
    letters = str.maketrans("0123456789", "abcdefghij")
    with once.open("rb") as source, repeated.open("ab") as file:
        shutil.copyfileobj(source, file, 1 << 22)
        for first in range(0, texts * NEW_WORDS_PER_TEXT if number else 0, 1000):
            words = " ".join(f"zq{number}x{k}" for k in range(first, first + 1000))
            file.write(json.dumps({"text": words.translate(letters)}).encode() + b"\n")


def long_texts(options: argparse.Namespace, folder: Path) -> tuple[list[Cost], np.ndarray]:
    """An epoch's cost at each number of copies, and the words' counts in one copy."""
    once, repeated, corpus = folder / "once.jsonl", folder / "repeated.jsonl", folder / "corpus"
    cost_heading("Wikipedia" if options.dataset == "wikipedia" else options.dataset)
    title = "Encode 1× from the dataset's own file"
    measure(title, corpus, encode_dataset, options.dataset, options.limit, corpus)
    sample = Corpus.load(corpus, mmap=True)
    with once.open("w", encoding="utf-8") as file:
        for text in load_dataset(options.dataset, limit=options.limit).texts:
            file.write(json.dumps({"text": text}) + "\n")
    epochs = []
    for copies in range(1, max(options.copies) + 1):
        append_copy(once, repeated, copies - 1, len(sample))
        if copies in options.copies:
            measure(f"Encode {copies}×", corpus, encode_file, repeated, corpus, MIN_COUNT * copies)
            epochs.append(measure(f"CBOW + CCD epoch, {copies}×", corpus, train, corpus, "cbow"))
    repeated.unlink()
    return epochs, sample.counts.copy()


def short_texts(documents: int, folder: Path) -> list[Cost]:
    """The costs of training and scoring on the same texts, cut short and repeated as needed."""
    source, corpus = folder / "short.txt", folder / "corpus"
    run = re.compile(rf"(?:\S++\s++){{{SHORT_WORDS}}}")
    lines = (line for text in stream_texts(folder / "once.jsonl") for line in run.findall(text))
    with source.open("w", encoding="utf-8", errors="replace") as file:
        file.writelines(line.replace("\n", " ") + "\n" for line in islice(cycle(lines), documents))
    cost_heading(f"Documents of {SHORT_WORDS} words")
    measure("Encode", corpus, encode_file, source, corpus, MIN_COUNT)
    return [
        measure("CCD epoch", corpus, train, corpus, None),
        measure("VecAvg, signs, Post and classification", corpus, score, corpus),
    ]


def main() -> None:
    from projections import Measured, projections  # or every step's process would import it

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dataset", default="wikipedia", help="a name or a path")
    parser.add_argument("--limit", type=int, default=0, help="texts to take from it; 0 for all")
    parser.add_argument("--copies", type=int, nargs="+", default=[1, 10, 20], help="repetitions")
    parser.add_argument("--documents", type=int, default=6_000_000, help="how many short ones")
    options = parser.parse_args()
    if min(options.copies) < 1 or options.documents < 100:
        parser.error("--copies must be at least 1, and --documents at least 100.")

    with tempfile.TemporaryDirectory() as folder:
        epochs, counts = long_texts(options, Path(folder))
        short = short_texts(options.documents, Path(folder))

    growth = max(options.copies) / min(options.copies)
    measured = Measured(
        slowdown=epochs[-1].cpu_seconds / epochs[0].cpu_seconds / growth,
        counts=counts,
        beyond={
            "wikipedia_full": epochs[-1].beyond,
            "yelp_full": max(cost.beyond for cost in short),
            "others": epochs[0].beyond,
        },
    )
    columns = "Standard, measured core-hours | Paper, projected core-hours | Projected GB a run"
    heading("Projections for `paravec run paper`", f"Notebook | {columns}")
    for cells in projections(measured):
        row(*cells)
    print(
        f"\nAt {max(options.copies)}×, an epoch took {measured.slowdown:.2f} times as long for "
        f"each token as at {min(options.copies)}×."
    )


if __name__ == "__main__":
    main()
