"""A measure or a penalty of one's own, and shared negatives."""

import pickle
import warnings

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression

from paravec import (
    ClusterDriven,
    Loss,
    ParagraphVector,
    Word2Vec,
    WordVectors,
    load,
    reference,
)
from paravec.engine import Trainer
from paravec.runs.hashing import content_hash

SMALL = {"vector_size": 12, "epochs": 4, "sample": 0}


def value(score, is_positive):
    return reference.logistic(score, is_positive)[0]


def slope(score, is_positive):
    return reference.logistic(score, is_positive)[1]


def shrink(rows, rate):
    return reference.l2(rows, 10 * rate)


def accuracy(vectors, labels):
    classifier = LogisticRegression(C=100).fit(vectors[::2], labels[::2])
    return classifier.score(vectors[1::2], labels[1::2])


@pytest.mark.parametrize("cluster", ["centric", "pairwise"])
def test_a_loss_that_restates_the_logistic_measure_trains_the_same_model(cluster, topics):
    built_in, own = (
        ClusterDriven(cluster=cluster, measure=measure, **SMALL).fit(topics[0])
        for measure in ("logistic", Loss(value, slope))
    )
    np.testing.assert_allclose(own.document_vectors_, built_in.document_vectors_, atol=5e-3)
    np.testing.assert_allclose(own.loss_history_, built_in.loss_history_, rtol=1e-3)


def test_a_slope_that_disagrees_is_refused_at_its_score():
    with pytest.raises(ValueError, match="score=2.5 with is_positive=False"):
        Loss(value, lambda s, p: slope(s, p) + 0.1 * (s == 2.5 and not p))
    with pytest.raises(ValueError, match="score="):
        Loss(value, lambda s, p: -slope(s, p))
    with pytest.raises(ValueError, match="is_positive=True"):  # however steep it is elsewhere
        Loss(lambda s, p: np.exp(s) - p * s, lambda s, p: np.exp(s))
    Loss(lambda s, p: np.exp(s) - p * s, lambda s, p: np.exp(s) - p)
    with pytest.raises(ValueError, match="finite"):
        Loss(lambda s, p: np.nan, slope)


def test_a_loss_may_have_a_corner(topics):
    hinge = Loss(lambda s, p: max(1 - s if p else 1 + s, 0), lambda s, p: -(s < 1) if p else s > -1)
    model = ClusterDriven(measure=hinge, **SMALL).fit(topics[0])
    assert accuracy(model.document_vectors_, topics[1]) > 0.95


def test_a_penalty_function_takes_the_references_step_on_the_chosen_rows(topics):
    """With one text, an epoch is one part: the steps, and then the function."""
    settings = SMALL | {"epochs": 1, "min_count": 1, "train_words": True}
    plain = ParagraphVector(**settings).fit(topics[0][:1])
    own = ParagraphVector(penalty=shrink, penalize=["words"], **settings).fit(topics[0][:1])
    expected = reference.l2(plain.word_vectors_.vectors, 0.25)
    np.testing.assert_allclose(own.word_vectors_.vectors, expected, rtol=1e-6)
    np.testing.assert_array_equal(own.document_vectors_, plain.document_vectors_)


def test_a_penalty_function_also_binds_inference_which_ignores_the_batch(topics):
    def floor(rows, rate):
        return np.maximum(rows, rows.mean(axis=1, keepdims=True) - 0.05)

    model = ParagraphVector(penalty=floor, penalize=["documents"], **SMALL).fit(topics[0])
    together = model.transform(topics[0][::20])
    np.testing.assert_array_equal(model.transform(topics[0][20:21])[0], together[1])
    assert model.set_params(penalty=None).transform(topics[0][::20]).min() < together.min()


@pytest.mark.parametrize("wrong", [lambda r, _: None, lambda r, _: r[0], lambda r, _: r + np.nan])
def test_a_penalty_must_return_rows(wrong, topics):
    with pytest.raises(ValueError, match="shape of rows"):
        Word2Vec(penalty=wrong, **SMALL).fit(topics[0])


def test_a_file_names_functions_and_loading_asks_for_them(topics, tmp_path):
    own = {"measure": Loss(value, lambda s, p: slope(s, p)), "penalty": shrink}
    model = ClusterDriven(pooling="paragraph", **own, **SMALL).fit(topics[0])
    model.save(tmp_path / "model")
    with pytest.warns(UserWarning, match=r"set_params\((measure|penalty)=") as said:
        loaded = load(tmp_path / "model")
        loaded.save(tmp_path / "again")
        loaded = load(tmp_path / "again")
    assert len(said) == 4
    np.testing.assert_array_equal(loaded.document_vectors_, model.document_vectors_)
    with pytest.raises(ValueError, match="penalty=shrink"):
        loaded.transform(topics[0][:2])
    with pytest.raises(ValueError, match=r"measure=Loss\(value"):
        clone(loaded).fit(topics[0])
    with warnings.catch_warnings(action="error"):
        vectors = loaded.set_params(**own).transform(topics[0][:2])
    np.testing.assert_array_equal(vectors, model.transform(topics[0][:2]))


def test_the_cache_keys_on_functions_and_starting_vectors():
    def models(k):
        yield ClusterDriven(measure=Loss(lambda s, p: k * s, lambda s, p: k))
        yield Word2Vec(penalty=lambda rows, rate: rows / k)
        yield Word2Vec(init=WordVectors(["a"], [[k]]))

    first, same, other = ({*map(content_hash, models(k))} for k in (1, 1, 2))
    assert first == same and len(first | other) == 6


def test_a_checkpoint_resumes_only_under_the_same_functions(topics, tmp_path, monkeypatch):
    model = ClusterDriven(measure=Loss(value, slope), penalty=shrink, **SMALL)
    path, epochs = tmp_path / "checkpoint", iter([Trainer.run] * 2)
    with monkeypatch.context() as patch, pytest.raises(StopIteration):
        patch.setattr(Trainer, "run", lambda *arguments: next(epochs)(*arguments))
        model.fit(topics[0], checkpoint=path)
    late = {"penalty": lambda rows, rate: shrink(rows, rate) if rate > 0.02 else rows}
    for change in (
        late,
        {"penalty": reference.l1},
        {"shared_negatives": True},
        {"init": WordVectors(["t0w1"], np.ones((1, 12)))},
    ):
        with pytest.raises(ValueError, match=f"differs in {[*change][0]}"):
            clone(model).set_params(**change).fit(topics[0], checkpoint=path)
    resumed = model.fit(topics[0], checkpoint=path).document_vectors_
    np.testing.assert_array_equal(resumed, model.fit(topics[0]).document_vectors_)


@pytest.mark.parametrize(
    "model",
    [
        Word2Vec(architecture="skipgram"),
        ParagraphVector(train_words=True),
        ClusterDriven(cluster="pairwise", positive=30),
        Word2Vec(),
        ParagraphVector(architecture="dm"),
        ClusterDriven(),
    ],
)
def test_shared_negatives_find_the_topics(model, topics):
    model = clone(model).set_params(shared_negatives=True, **SMALL).fit(topics[0])
    assert accuracy(model.document_vectors_, topics[1]) > 0.95


@pytest.mark.parametrize("size", [1, 16, 21])
@pytest.mark.parametrize("architecture", ["dbow", "dm"])
def test_one_text_is_inferred_from_the_matrices_as_they_are_now(architecture, size, topics):
    """A lone text reads the model's own matrices, and a batch reads aligned copies."""
    model = ParagraphVector(architecture=architecture, vector_size=size, epochs=2).fit(topics[0])
    text, stored = " ".join(model.vocabulary_), pickle.dumps(model)
    first = model.transform([text])
    assert pickle.dumps(model) == stored
    model.context_vectors_[:] *= 0.5
    second = model.transform([text])
    assert (first != second).any()
    np.testing.assert_array_equal(second[0], model.transform([text, *topics[0]])[0])


def test_a_penalty_that_compares_rows_is_left_out_of_inference(topics):
    model = ParagraphVector(penalty=lambda rows, _: rows - rows.mean(0), penalize=["documents"])
    vectors = model.set_params(**SMALL).fit(topics[0]).transform(topics[0][:3])
    assert vectors.any()
    np.testing.assert_array_equal(vectors, model.set_params(penalty=None).transform(topics[0][:3]))
