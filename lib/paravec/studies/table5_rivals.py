"""The rows of Zhao et al.'s Table 5 that are other people's methods.

Table 5 and the notebook of its rivals both get them here, so the two share their runs.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, clone, is_classifier

from paravec.data import load_dataset, tokenize_reviews
from paravec.data.argument_checks import one_of
from paravec.experiments.choices import RISING
from paravec.experiments.experiment import Experiment
from paravec.experiments.run_table import Runs
from paravec.experiments.text_scores import score_method
from paravec.models.local import Word2Vec
from paravec.rivals.linear import NBSVM, BinarySVM
from paravec.rivals.networks import pytorch
from paravec.rivals.networks.cnn import CNN
from paravec.rivals.networks.dan import DAN
from paravec.rivals.networks.dcnn import DCNN
from paravec.rivals.networks.ensemble import Ensemble
from paravec.rivals.networks.frozen_encoder import FrozenEncoder
from paravec.rivals.networks.rnn_lm import RNNLM
from paravec.rivals.ngram_classifier import NgramClassifier
from paravec.runs.corpus_cache import encode

# The notebooks' parameters that name datasets: IMDB, RT-2k, RT-s and Subj, in the paper.
KINDS = ("dataset", "documents", "sentences", "sentences_alone")


class Rival(NamedTuple):
    model: BaseEstimator
    kinds: Sequence[str] = KINDS  # a network runs only where its score is quoted
    needs: str = ""  # a package of the optional extra
    pretrained: bool = False  # its authors started from word vectors, so it starts from ours


NGRAMS = {
    "SVM-uni": Rival(NgramClassifier(BinarySVM(), 1)),
    "NBSVM-uni": Rival(NgramClassifier(NBSVM(), 1)),
    "SVM-bi": Rival(NgramClassifier(BinarySVM(), 2)),
    "NBSVM-bi": Rival(NgramClassifier(NBSVM(), 2)),
    "NBSVM-tri": Rival(NgramClassifier(NBSVM(logistic=True, beta=1.0), 3)),
}
NETWORKS = {
    "DAN-RAND": Rival(DAN(), ["dataset", "sentences"], "torch"),
    "DAN": Rival(DAN(), ["dataset", "sentences"], "torch", pretrained=True),
    "RNN-LM": Rival(RNNLM(), ["dataset"], "torch"),
    "Ensemble": Rival(Ensemble(), ["dataset"], "torch"),
    "CNN-RAND": Rival(CNN(vector_size=100), ["sentences"], "torch"),
    "CNN": Rival(CNN(vector_size=100), ["sentences", "sentences_alone"], "torch", pretrained=True),
    "DCNN": Rival(DCNN(), ["dataset"], "torch"),
    "MiniLM": Rival(FrozenEncoder(), KINDS, "sentence_transformers"),
}
# Of these networks, the one with the highest printed score on each dataset. RT-2k has none.
STRONGEST_NETWORK = {"IMDB": "Ensemble", "RT-s": "CNN", "Subj": "CNN"}


def run_rivals(
    experiment: Experiment,
    networks: Sequence[str],
    datasets: Mapping[str, Mapping[str, dict]],
    *,
    seeds: Sequence[int],
    n_folds: int,
    replay: bool,
    unlabelled: Mapping[str, dict] | None = None,
    other_seeds: Sequence[int] = (),
) -> Runs:
    """The runs of the n-gram classifiers and of these networks.

    `datasets` maps each of `KINDS` to what `experiment.datasets` gave for it, and the Ensemble
    reads `unlabelled` too. The networks that decide no claim get `other_seeds`, if there are any.
    Without the optional extra, the networks are left out, unless they can be replayed.
    """
    rivals = dict(NGRAMS)
    missing = []
    for name in networks:
        rival = NETWORKS[one_of("Each of rivals", name, NETWORKS)]
        if replay or pytorch.is_installed(rival.needs):
            rivals[name] = rival
        else:
            missing.append(name)
    if missing:
        experiment.say(f"> **Not run: {', '.join(missing)}.** {pytorch.HOW_TO_GET}")

    [first] = datasets["dataset"].values()
    tasks = {}
    kinds = {}
    for kind, named in datasets.items():
        for title, data in named.items():
            texts = [data] if data == first else [data, first]
            tasks[title] = {"texts": texts, "n_folds": n_folds}
            kinds[title] = kind

    def methods_for(dataset: str) -> dict[str, dict]:
        methods = {}
        for name, rival in rivals.items():
            if kinds[dataset] in rival.kinds:
                methods[name] = {"model": rival.model, "pretrained": rival.pretrained}
        if "Ensemble" in methods:
            methods["Ensemble"]["unlabelled"] = list((unlabelled or {}).values())
        return methods

    def seeds_for(method: str) -> Sequence[int]:
        if not hasattr(rivals[method].model, "random_state"):
            return seeds[:1]
        return seeds if method in STRONGEST_NETWORK.values() else other_seeds or seeds

    return experiment.grid(score_rival, dataset=tasks, method=methods_for, seed=seeds_for)


def under_trained(runs: Runs, network: str) -> list[str]:
    """The datasets on which any of a network's runs ended its budget on its best epoch."""
    own = runs.frame[runs.frame["method"] == network]
    return own.loc[own[RISING], "dataset"].unique().tolist()


def remarks(runs: Runs, networks: Sequence[str]) -> pd.DataFrame:
    """What a reader must know of these networks' rows. One that needs no remark has no row."""
    rows = {}
    for name in networks:
        if said := _remarks_on(runs, name):
            rows[name] = "; ".join(said)
    return pd.Series(rows, name="remark", dtype=str).rename_axis("method").to_frame()


def _remarks_on(runs: Runs, name: str) -> list[str]:
    rival = NETWORKS[name]
    if name not in runs.by("method"):
        if pytorch.is_installed(rival.needs):
            return ["not run: the paper quotes it on another kind of dataset"]
        return ["not run: install the rivals extra"]
    said = []
    if rival.pretrained:
        said.append("starts from our word vectors")
    if isinstance(rival.model, FrozenEncoder):
        said.append("pretrained on far more text")
    if titles := under_trained(runs, name):
        said.append(f"under-trained on {', '.join(titles)}")
    return said


def score_rival(dataset: dict, method: dict, seed: int) -> dict[str, Any]:
    """`score_method`'s results for the first of the texts, and how each fold's training went."""
    data, *unlabelled = [load_dataset(name) for name in dataset["texts"]]
    model, tokenizer = clone(method["model"]), data.tokenizer or tokenize_reviews
    is_network = not isinstance(model, NgramClassifier)
    if is_network:
        pytorch.require().set_num_threads(1)  # a run has one thread, whose CPU time is its cost
    if method["pretrained"]:
        words = Word2Vec(architecture="skipgram", vector_size=model.vector_size, random_state=seed)
        corpus = encode(data, *unlabelled, tokenizer=tokenizer)
        model.set_params(init=words.set_params(epochs=5, sample=1e-4).fit(corpus).word_vectors_)
    if "unlabelled" in method:
        more = [data, *map(load_dataset, method["unlabelled"])]
        model.set_params(unlabelled=[text for each in more for text in each.texts])

    curves, rising = [], []

    def note(fitted: BaseEstimator) -> None:
        curves.append(np.array(getattr(fitted, "curve_", []), np.float16))
        rising.append(getattr(fitted, "still_rising_", False))

    if is_classifier(model):
        model = _Watched(model.set_params(tokenizer=tokenizer), note)
    scores = score_method(model, data, seed=seed, n_folds=dataset["n_folds"])
    del scores["predictions"]
    scores |= {"curves": [curve for curve in curves if len(curve)], "still_rising": any(rising)}
    return scores | ({"tolerance": pytorch.TOLERANCE} if is_network else {})


@dataclass(eq=False, repr=False)
class _Watched(ClassifierMixin, BaseEstimator):
    """Shows each fold's fitted model to `note`, since `classify` keeps none of them."""

    model: BaseEstimator
    note: Callable[[BaseEstimator], None]

    def fit(self, X: Any, y: Any) -> Self:
        self.note(self.model.fit(X, y))
        return self

    def predict(self, X: Any) -> np.ndarray:
        return self.model.predict(X)
