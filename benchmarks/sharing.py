"""What `shared_negatives=True` costs in accuracy, over several seeds. speed.md has the results."""

import argparse
import warnings
from statistics import mean

import peers
from sklearn.base import clone
from speed import CORPORA, heading
from texts import Texts
from threadpoolctl import threadpool_limits

from paravec import ClusterDriven, ParagraphVector, Word2Vec
from paravec.data import load_dataset

FOR_TEXTS = {
    "PV-DBOW": ParagraphVector(),
    "CCD": ClusterDriven(),
    "CBOW": Word2Vec(),
    "PV-DM": ParagraphVector(architecture="dm"),
    "PCD": ClusterDriven(cluster="pairwise"),
}
FOR_WORDS = {
    "CBOW": Word2Vec(epochs=5, sample=1e-4),
    "CBOW + CCD": ClusterDriven(local="cbow", epochs=5, sample=1e-4),
    "skip-gram": Word2Vec(architecture="skipgram", epochs=5, sample=1e-4),
}


def compare(texts: Texts, name: str, model: Word2Vec, seeds: int) -> str:
    """A row of the table."""
    seconds, scores = {False: [], True: []}, {False: [], True: []}
    for seed in range(seeds):
        for shared in (False, True):
            model = clone(model).set_params(shared_negatives=shared, random_state=seed)
            seconds[shared].append(peers.timed(model.fit, texts.corpus))
            scores[shared].append(texts.accuracy_of(model))
    speedup = sum(seconds[False]) / sum(seconds[True])
    usual, sharing = mean(scores[False]), mean(scores[True])
    accuracies = f"{usual:.2f} | {sharing:.2f} | {sharing - usual:+.2f}"
    return f"| {texts.title} | {name} | {model.epochs_} | {speedup:.1f}× | {accuracies} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpora", nargs="+", choices=CORPORA, default=list(CORPORA))
    parser.add_argument("--seeds", type=int, default=3, help="how many")
    options = parser.parse_args()
    warnings.filterwarnings("ignore", ".* texts are empty")
    peers.clock = peers.cpu_clock
    for shared in (False, True):
        Word2Vec(min_count=1, epochs=1, shared_negatives=shared).fit(["compile before timing"])
    columns = "Texts | Model | Epochs | Speed-up | Default, % | Shared, % | Change"
    heading("Accuracy with shared negatives", columns)
    for title in options.corpora:
        dataset, limit, *_ = CORPORA[title]
        texts = Texts(title, load_dataset(dataset, limit=limit))
        for name, model in (FOR_WORDS if texts.data.labels is None else FOR_TEXTS).items():
            with threadpool_limits(1):
                print(compare(texts, name, model, options.seeds), flush=True)


if __name__ == "__main__":
    main()
