"""Speed against gensim and fastText, with accuracy beside it, as Markdown. Use an idle machine.

All trainers get the same tokens, settings and threads. speed.md has the method.
"""

import argparse
import math
import platform
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import warnings
from itertools import product
from pathlib import Path
from typing import Any

import gensim
import hardware
import matplotlib.pyplot as plt
import peers
import tasks
from llvmlite.binding import get_host_cpu_name
from peers import FastText, Gensim, timed
from sklearn.base import clone
from tables import heading
from tasks import Race
from texts import Texts
from threadpoolctl import threadpool_limits

from paravec import ClusterDriven, Corpus, ParagraphVector, Word2Vec
from paravec.data import load_dataset
from paravec.engine.sampling import keep_table
from paravec.experiments import plots

# Few epochs, since the peers are slow.
MODELS = {
    "PV-DBOW": ParagraphVector(epochs=3, learning_rate=0.05),
    "PV-DM": ParagraphVector(architecture="dm", epochs=2, learning_rate=0.05),
    "CBOW": Word2Vec(epochs=2, learning_rate=0.05),
    "skip-gram": Word2Vec(architecture="skipgram", epochs=1, learning_rate=0.025),
}
# Each one's dataset, how many of its texts, min_count, and what the epochs are multiplied by.
CORPORA = {
    "IMDB": ("imdb", 15_000, 5, 1),
    "Yelp": ("yelp", 15_000, 5, 1),
    "RT-s": ("rts", 0, 5, 4),
    "Wikipedia": ("wikipedia", 3_000, 2, 0.5),
}
PROBE = 200_000  # tokens in the short runs that find gensim's faster mode
RESULTS = "Peer, s | paravec, s | Speed-up | Peer, % | paravec, %"


class Bench:
    def __init__(self, corpora: dict[str, Texts], fasttext: str | None, folder: Path) -> None:
        self.corpora, self.fasttext, self.folder = corpora, fasttext, folder
        self.races: dict[tuple[str, str, str], Race] = {}  # by texts, model and peer, on one thread
        self.trained: dict[tuple[str, str], tuple[Any, Any]] = {}  # ours and gensim's

    def training(self, names: list[str], threads: list[int]) -> None:
        heading("Training", f"Texts | Model | Epochs | Threads | Peer | {RESULTS}")
        for texts in self.corpora.values():
            for name in names:
                if texts.data.labels is not None or isinstance(MODELS[name], Word2Vec):
                    self._train(texts, name, threads=1)
        for name, count in product(names, sorted(set(threads) - {1})):
            self._train(self.corpora["Yelp"], name, count)

    def sharing(self) -> None:
        speeds = "Shared, s | × its default | × gensim"
        heading(
            "Shared negatives", f"Texts | Model | {speeds} | gensim, % | Default, % | Shared, %"
        )
        for (title, name), (usual, _) in self.trained.items():
            texts, race = self.corpora[title], self.races[title, name, "gensim"]
            self._share(texts, name, usual, race)
            if name == "PV-DBOW":  # gensim has no CCD, whose steps are as many as PV-DBOW's
                self._share(texts, "CCD", ClusterDriven(epochs=usual.epochs), race)

    def options(self, all_imdb: Texts) -> None:
        heading("Options and inference", f"Work, on one thread | Peer | {RESULTS}")
        for title in ("IMDB", "Yelp"):
            races = [self.races[title, name, "gensim"] for name in MODELS]
            mean = Race(*map(statistics.geometric_mean, zip(*races, strict=True)))
            print(f"| The four models on {title}, geometric mean | gensim | {mean} |")
            slowest = min(MODELS, key=lambda name: self.races[title, name, "gensim"].speedup)
            race = self.races[title, slowest, "gensim"]
            print(f"| The least of them, {slowest} | gensim | {race} |")
        work = "PCD with 30 positives and shared negatives, all of IMDB"
        print(f"| {work} | its default | {tasks.shared_pcd(all_imdb)} |")
        imdb = self.corpora["IMDB"]
        print(f"| CCD with a logistic `Loss` | the built-in | {tasks.own_loss(imdb)} |")
        for name in ("PV-DBOW", "PV-DM"):
            singly, together = (
                tasks.inference(imdb, *self.trained["IMDB", name], n) for n in (1, tasks.INFERRED)
            )
            print(f"| {name} `transform`, one text at a time | gensim | {singly} |")
            print(f"| {name} `transform`, all at once | gensim | {together} |")
        print(f"| Raw strings to a trained CBOW | gensim | {tasks.raw_strings(imdb)} |")
        race = tasks.analogy_questions(self.trained["IMDB", "CBOW"][1])
        print(f"| Analogy evaluation | gensim | {race} |")

    def limits(self) -> None:
        columns = "Texts | Model | Cycles a step | Arithmetic | Cache traffic | Times the limit"
        heading("The machine's limit", columns)
        hertz, arithmetic = hardware.cycles_per_second(), hardware.multiply_adds_per_second()
        for title in ("IMDB", "Wikipedia"):
            corpus = self.corpora[title].corpus
            traffic = hardware.rows_per_second(corpus, 100)
            for name in [name for name in MODELS if (title, name) in self.trained]:
                ours = self.trained[title, name][0]
                pairs, neighbours = ours.negative + 1, ours.window + 1  # the latter on average
                steps = kept_tokens(corpus, ours.sample) * len(ours.loss_history_)
                steps *= neighbours if name == "skip-gram" else 1
                taken = hertz * self.races[title, name, "gensim"].our_seconds / steps
                passes = 3 * pairs + 2 * neighbours * (name in ("CBOW", "PV-DM"))
                computing = hertz * passes * ours.vector_size / arithmetic
                # Each word of a text is fetched once, as a positive and as a source.
                rows = {"PV-DBOW": pairs, "skip-gram": ours.negative + 2 / neighbours}
                moving = hertz * rows.get(name, pairs + 1) / traffic
                print(
                    f"| {title} | {name} | {taken:.0f} | {computing:.0f} | {moving:.0f} "
                    f"| {taken / max(computing, moving):.1f} |"
                )
        print(f"\nThe clock ran at {hertz / 1e9:.1f} GHz, with {arithmetic / hertz:.0f}", end=" ")
        print("multiply-adds in a cycle.")

    def plot(self, folder: Path) -> None:
        plots.use_style()
        rows = list(dict.fromkeys(key[:2] for key in self.races))
        fig, axes = plt.subplots(1, 2, figsize=(8, 1 + 0.28 * len(rows)), sharex=True, sharey=True)
        for ax, peer in zip(axes, ("gensim", "fastText"), strict=True):
            races = {k: r for k, row in enumerate(rows) if (r := self.races.get((*row, peer)))}
            bars = ax.barh(list(races), [race.speedup for race in races.values()])
            ax.bar_label(bars, fmt="%.1f×", padding=3)
            ax.set(xlabel=f"Times as fast as {peer}, on one thread", xmargin=0.2)
            ax.yaxis.grid(False)
        axes[0].set_yticks(range(len(rows)), [", ".join(row) for row in rows])
        axes[0].invert_yaxis()
        plots.save(fig, folder, "speed")
        print(f"\nThe plot is {folder / 'speed.png'}")

    def _train(self, texts: Texts, name: str, threads: int) -> None:
        epochs = math.ceil(MODELS[name].epochs * texts.passes)
        ours = clone(MODELS[name])
        ours.set_params(epochs=epochs, min_count=texts.min_count, n_jobs=threads)
        mode = self._faster_mode(ours, texts)
        rivals: dict[str, Any] = {"gensim": Gensim(ours, texts.documents, mode, self.folder)}
        if threads == 1 and self.fasttext and isinstance(ours, Word2Vec):
            rivals["fastText"] = FastText(ours, texts.documents, self.fasttext, self.folder)
        before = timed(ours.fit, texts.corpus)
        seconds = {rival: peer.train() for rival, peer in rivals.items()}
        mine, accuracy = (before + timed(ours.fit, texts.corpus)) / 2, texts.accuracy_of(ours)
        for rival, peer in rivals.items():
            race = Race(seconds[rival], mine, texts.accuracy(peer.vectors()), accuracy)
            fed = mode if rival == "gensim" else "file"
            print(f"| {texts.title} | {name} | {epochs} | {threads} | {rival} ({fed}) | {race} |")
            if threads == 1:
                self.races[texts.title, name, rival] = race
                self.trained[texts.title, name] = ours, rivals["gensim"].model

    def _share(self, texts: Texts, name: str, usual: Any, race: Race) -> None:
        """`race` has gensim's figures. The default is timed again, before and after."""
        usual, shared = clone(usual), clone(usual).set_params(shared_negatives=True)
        turns = [timed(model.fit, texts.corpus) for model in (usual, shared, shared, usual)]
        default, ours = (turns[0] + turns[3]) / 2, (turns[1] + turns[2]) / 2
        speeds = f"{default / ours:.1f}× | {race.their_seconds / ours:.1f}×"
        scores = race.their_accuracy, texts.accuracy_of(usual), texts.accuracy_of(shared)
        accuracies = " | ".join(f"{score:.2f}" for score in scores)
        print(f"| {texts.title} | {name} | {ours:.2f} | {speeds} | {accuracies} |")

    def _faster_mode(self, ours: Any, texts: Texts) -> str:
        short = clone(ours).set_params(epochs=1)
        few = texts.documents[: texts.corpus.offsets.searchsorted(PROBE)]
        return min(("list", "file"), key=lambda mode: Gensim(short, few, mode, self.folder).train())


def kept_tokens(corpus: Corpus, sample: float) -> float:
    """How many survive subsampling, on average."""
    chances = keep_table(corpus.counts, sample) / 2**32
    return len(corpus.tokens) - corpus.counts[: len(chances)] @ (1 - chances)


def penalty_cost(texts: Texts) -> None:
    """Short runs in turn, so that the median ratio is free of the machine's drift."""
    corpus = Corpus.from_texts(texts.documents[:1500])
    heading("Extra time with a penalty on every matrix", "Model | L1 | L2")
    for name, model in MODELS.items():
        model = clone(model).set_params(epochs=1, penalty_strength=1e-4)
        rounds = [
            [timed(model.set_params(penalty=p).fit, corpus) for p in ("l1", None, "l2")]
            for _ in range(7)
        ]
        l1, l2 = (statistics.median(row[k] / row[1] for row in rounds) - 1 for k in (0, 2))
        print(f"| {name} | {l1:+.0%} | {l2:+.0%} |")


def second_process() -> None:
    script = """
from paravec import ClusterDriven
from paravec.engine.training_loop import train
ClusterDriven(min_count=1, epochs=1).fit(["a small text"])
print(sum(train.__wrapped__.stats.cache_misses.values()), flush=True)
"""
    began = time.perf_counter()
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as child:
        compiled, seconds = int(child.stdout.readline()), time.perf_counter() - began
    print(f"\nA new process trained its first epoch after {seconds:.1f} s,", end=" ")
    print(f"and compiled {compiled} kernels.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dataset", help="labelled texts, by name or path, to stand for all four")
    parser.add_argument("--limit", type=int, default=0, help="at most this many texts of each")
    parser.add_argument("--models", nargs="+", choices=MODELS, help="time only their training")
    parser.add_argument("--threads", nargs="+", type=int, default=[1, 2], help="on Yelp")
    parser.add_argument("--cpu-time", action="store_true", help="for a machine that is not idle")
    parser.add_argument("--fasttext", default="fasttext", help="fastText's program")
    parser.add_argument("--out", type=Path, default=Path("runs/bench"), help="the plot's folder")
    options = parser.parse_args()
    sys.stdout.reconfigure(line_buffering=True)
    warnings.filterwarnings("ignore", ".* texts are empty")
    if options.cpu_time:
        peers.clock, options.threads = peers.cpu_clock, [1]
    print(f"Python {platform.python_version()}, {get_host_cpu_name()}, gensim {gensim.__version__}")
    if not (fasttext := shutil.which(options.fasttext)):
        print(f"No program {options.fasttext!r}, so fastText is left out. Install fasttext from")
        print("Debian or conda-forge, and name it with --fasttext if it is not on the PATH.")

    def read(title: str, name: str, limit: int, *settings: Any) -> Texts:
        data = load_dataset(options.dataset or name, limit=options.limit or limit)
        return Texts(title, data, *settings)

    heading("Texts", "Name | Texts | Tokens | Words")
    corpora = {title: read(title, *recipe) for title, recipe in CORPORA.items()}
    for title, texts in corpora.items():
        sizes = len(texts.strings), len(texts.corpus.tokens), len(texts.corpus.words)
        print("| {} | {:,} | {:,} | {:,} |".format(title, *sizes))
    for shared in (False, True):
        model = Word2Vec(min_count=1, epochs=1, shared_negatives=shared)
        model.fit(["compile before timing " * 20_000])
    with tempfile.TemporaryDirectory() as folder, threadpool_limits(1):
        bench = Bench(corpora, fasttext, Path(folder))
        bench.training(options.models or list(MODELS), options.threads)
        bench.sharing()
        if not options.models:
            bench.options(read("All of IMDB", "imdb", 0))
            bench.limits()
            penalty_cost(corpora["IMDB"])
            second_process()
    bench.plot(options.out)


if __name__ == "__main__":
    main()
