"""TextClassifier against its targets, as Markdown. The timing part needs an idle machine.

classifier.md has the method.
"""

import argparse
import resource
import shutil
import statistics
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import classifier_rivals as rivals
import numpy as np
from llvmlite.binding import get_host_cpu_name
from tables import heading

from paravec import TextClassifier
from paravec.data import load_dataset
from paravec.evaluation.classification import holdout, stratified_folds
from paravec.experiments.intervals import difference

# How many texts to draw from each; 0 takes them all.
DATASETS = {"rts": 0, "subj": 0, "rt2k": 0, "imdb": 0, "yelp": 30_000, "20news": 0}
OURS = "TextClassifier"
MANY_TEXTS = 20_000  # enough for one split to stand in for cross-validation

Target = tuple[str, str, str, bool]  # what, the target, the measurement, and whether it is met


def table(title: str, *rows: list[str]) -> None:
    heading(title, " | ".join(rows[0]))
    for row in rows[1:]:
        print(f"| {' | '.join(row)} |")


def hits(methods: dict[str, rivals.Method], name: str, limit: int) -> tuple[str, dict]:
    """The dataset's title, and whether each method got each of its test texts right."""
    data = load_dataset(name, limit=limit)
    texts, y = np.array(list(data.texts), object), np.unique(data.labels, return_inverse=True)[1]
    if data.is_test is not None:
        splits = [(~data.is_test, data.is_test)]
    else:
        splits = holdout(y) if len(y) >= MANY_TEXTS else stratified_folds(y, 3)
    found = {}
    for title, method in methods.items():
        folds = [method(texts[a].tolist(), y[a], texts[b].tolist()) == y[b] for a, b in splits]
        found[title] = np.concatenate(folds)
    return data.title, found


def accuracy(datasets: dict[str, int], fasttext: str | None, jobs: int) -> list[Target]:
    others = {
        "Word TF-IDF": rivals.word_tfidf,
        "With characters": rivals.with_characters,
        "NBSVM": rivals.nbsvm,
    }
    others |= {"fastText": rivals.fasttext(fasttext)} if fasttext else {}
    methods = others | {OURS: lambda X, y, new: TextClassifier(n_jobs=jobs).fit(X, y).predict(new)}
    table("Accuracy (%)", ["Dataset", "Test texts", *methods, "Lead over the best [95% interval]"])
    scores, leads = [], {}
    for name, limit in datasets.items():
        title, right = hits(methods, name, limit)
        scores.append({method: 100 * right[method].mean() for method in methods})
        leads[title] = difference(right[OURS], right[max(others, key=scores[-1].__getitem__)])
        cells = " | ".join(f"{score:.1f}" for score in scores[-1].values())
        print(f"| {title} | {len(right[OURS]):,} | {cells} | {leads[title]} |")
    mean = {method: statistics.fmean(row[method] for row in scores) for method in methods}
    print(f"| Mean | | {' | '.join(f'{score:.1f}' for score in mean.values())} | |")

    worst = min(leads, key=lambda title: leads[title].value)
    least, ahead = leads[worst].value, {other: mean[OURS] - mean[other] for other in others}
    said = ", ".join(f"{lead:+.1f} on {other}" for other, lead in ahead.items())
    return [
        ("Least lead over the best rival", "−0.5", f"{least:+.1f} ({worst})", least >= -0.5),
        ("Mean lead over each rival", "Above 0", said, min(ahead.values()) > 0),
    ]


def costs(name: str, size: int, jobs: int) -> dict[str, float]:
    """Train on `size` texts and label others. A process of its own gives this its own peak."""
    new = min(size // 2, 5000)
    data = load_dataset(name, limit=size + new)
    order = np.random.default_rng(0).permutation(len(data.labels))
    texts, labels = np.array(list(data.texts), object)[order].tolist(), data.labels[order]
    TextClassifier().fit([f"{k} " + f"first {k % 2} " * 5000 for k in range(12)], [0, 1] * 6)

    began = time.perf_counter()
    classifier = TextClassifier(n_jobs=jobs).fit(texts[new:], labels[new:])
    trained = time.perf_counter()
    classifier.predict(texts[:new])
    rate, singles = new / (time.perf_counter() - trained), []
    for text in texts[: min(new, 300)]:
        start = time.perf_counter()
        classifier.predict([text])
        singles.append(1000 * (time.perf_counter() - start))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    peak *= 1e-9 if sys.platform == "darwin" else 1024e-9
    return {"s": trained - began, "GB": peak, "rate": rate, "ms": statistics.median(singles)}


def timing(names: list[str], size: int, jobs: int) -> list[Target]:
    """Each dataset at `size` texts, and the last at ten times as many."""
    headings = ["Training, s", "Peak memory, GB", "Texts labelled a second", "One text, ms"]
    table(f"Cost with n_jobs={jobs}", ["Reviews", "Training texts", *headings])
    rows = []
    for name, texts in [*((name, size) for name in names), (names[-1], 10 * size)]:
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            rows.append(pool.submit(costs, name, texts, jobs).result())
        print(
            f"| {name} | {texts:,} |",
            "{s:.1f} | {GB:.2f} | {rate:,.0f} | {ms:.1f} |".format(**rows[-1]),
        )
    *small, large = rows
    seconds, memory, single = (max(row[key] for row in small) for key in ("s", "GB", "ms"))
    rate = min(row["rate"] for row in small)
    longer, larger = (large[key] / small[-1][key] for key in ("s", "GB"))
    growth = f"{longer:.1f} times the time, {larger:.1f} times the memory"
    return [
        (f"Training on {size:,} reviews", "30 s", f"{seconds:.1f} s", seconds <= 30),
        ("Its peak memory", "2 GB", f"{memory:.2f} GB", memory <= 2),
        ("Ten times the texts", "12 times the cost", growth, max(longer, larger) <= 12),
        ("Reviews labelled a second", "2,000", f"{rate:,.0f}", rate >= 2000),
        ("Labelling one text", "5 ms", f"{single:.1f} ms", single <= 5),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["accuracy", "timing"], help="run one part")
    parser.add_argument("--datasets", nargs="+", help="labelled texts, by name or path")
    parser.add_argument("--limit", type=int, default=0, help="at most this many texts of each")
    parser.add_argument("--jobs", type=int, default=2, help="TextClassifier's threads")
    parser.add_argument("--fasttext", default="fasttext", help="fastText's program")
    options = parser.parse_args()
    sys.stdout.reconfigure(line_buffering=True)
    print(f"Python {sys.version.split()[0]}, {get_host_cpu_name()}")
    targets = []
    if options.only != "timing":
        if not (fasttext := shutil.which(options.fasttext)):
            print(f"No program {options.fasttext!r}, so fastText is left out.")
        sizes = {n: options.limit or DATASETS.get(n, 0) for n in options.datasets or DATASETS}
        targets += accuracy(sizes, fasttext, options.jobs)
    if options.only != "accuracy":
        names = options.datasets or ["imdb", "yelp"]
        targets += timing(names, options.limit or 10_000, options.jobs)
    rows = [[*cells, "yes" if met else "no"] for *cells, met in targets]
    table("Against the targets", ["", "Target", "Measured", "Met"], *rows)


if __name__ == "__main__":
    main()
