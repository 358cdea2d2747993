"""What `shared_negatives=True` costs in accuracy, over several seeds. speed.md has the results."""

import argparse
import warnings
from statistics import mean

from sklearn.base import clone
from speed import CORPORA
from tables import heading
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
    usual, shared = (mean_accuracy(texts, model, sharing, seeds) for sharing in (False, True))
    return f"| {texts.title} | {name} | {usual:.2f} | {shared:.2f} | {shared - usual:+.2f} |"


def mean_accuracy(texts: Texts, model: Word2Vec, shared: bool, seeds: int) -> float:
    scores = []
    for seed in range(seeds):
        model = clone(model).set_params(shared_negatives=shared, random_state=seed)
        scores.append(texts.accuracy_of(model.fit(texts.corpus)))
    return mean(scores)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpora", nargs="+", choices=CORPORA, default=list(CORPORA))
    parser.add_argument("--seeds", type=int, default=3, help="how many")
    options = parser.parse_args()
    warnings.filterwarnings("ignore", ".* texts are empty")
    heading("Accuracy with shared negatives", "Texts | Model | Default, % | Shared, % | Change")
    for title in options.corpora:
        dataset, limit, *_ = CORPORA[title]
        texts = Texts(title, load_dataset(dataset, limit=limit))
        for name, model in (FOR_WORDS if texts.data.labels is None else FOR_TEXTS).items():
            with threadpool_limits(1):
                print(compare(texts, name, model, options.seeds), flush=True)


if __name__ == "__main__":
    main()
