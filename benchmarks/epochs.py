"""How `epochs="auto"` compares with fixed numbers of epochs. epochs.md has the results.

python benchmarks/epochs.py rts subj reviews.csv
"""

import argparse

import pandas as pd
from sklearn.base import BaseEstimator, clone

from paravec import ClusterDriven, Corpus, ParagraphVector, Word2Vec
from paravec.data import Dataset, load_dataset
from paravec.evaluation.classification import classify, stratified_folds
from paravec.experiments.table_formats import to_markdown

MODELS = {
    "PV-DBOW": ParagraphVector(),
    "PV-DM": ParagraphVector(architecture="dm"),
    "CBOW": Word2Vec(),
    "CCD": ClusterDriven(),
    "PCD": ClusterDriven(cluster="pairwise"),
}
FIXED = [10, 20, 40, 80, 160, 320, 640]


def accuracy(fitted: BaseEstimator, data: Dataset, seed: int) -> float:
    halves = stratified_folds(data.labels, 2, seed)
    return classify(fitted.document_vectors_, data.labels, halves)["accuracy"]


def compare(data: Dataset, seed: int) -> pd.DataFrame:
    """A row for each model: its accuracy at each fixed number, and with the rule."""
    corpus = Corpus.from_texts(data.texts)
    rows = {}
    for name, model in MODELS.items():
        model = clone(model).set_params(random_state=seed)
        row = {}
        for epochs in FIXED:
            row[str(epochs)] = accuracy(
                clone(model).set_params(epochs=epochs).fit(corpus), data, seed
            )
        best = max(row.values())
        row["auto"] = accuracy(model.fit(corpus), data, seed)
        rows[name] = row | {"its epochs": model.epochs_, "gap": row["auto"] - best}
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("model")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("datasets", nargs="+", help="names or paths")
    parser.add_argument("--limit", type=int, default=0, help="how many texts to draw from each")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    for name in given.datasets:
        data = load_dataset(name, limit=given.limit)
        print(to_markdown(compare(data, given.seed), f"Accuracy (%) on {data.title}."))


if __name__ == "__main__":
    main()
