"""check_estimator skips text transformers, so scikit-learn's tools are tried directly."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

from paravec import SPPMI, ClusterDriven, ParagraphVector, Positivize, Word2Vec, load


@pytest.fixture(
    params=[ParagraphVector(), Word2Vec(), ClusterDriven(pooling="concat"), SPPMI()], ids=repr
)
def model(request):
    plenty = {} if isinstance(request.param, SPPMI) else {"sample": 0}
    return clone(request.param).set_params(vector_size=8, **plenty)


def test_grid_search_over_a_pipeline(model, topics):
    pipeline = make_pipeline(model, Positivize(), LogisticRegression())
    grid = {f"{pipeline.steps[0][0]}__vector_size": np.array([8, 16])}
    search = GridSearchCV(pipeline, grid, cv=2, error_score="raise").fit(*topics)
    assert search.best_score_ > 0.9


@pytest.mark.parametrize(
    "container", [list, tuple, iter, np.array, pd.Series, lambda x: [t.split() for t in x]]
)
def test_fit_transform_equals_fit_then_transform_on_any_container(model, container, topics):
    texts = topics[0]
    expected = clone(model).fit(texts).transform(texts)
    np.testing.assert_array_equal(model.fit_transform(container(texts)), expected)
    np.testing.assert_array_equal(model.transform(container(texts)), expected)


def test_pickle_keeps_the_fit_and_clone_drops_it(model, topics):
    texts = topics[0]
    copy = pickle.loads(pickle.dumps(model.fit(texts)))
    np.testing.assert_array_equal(copy.transform(texts[:5]), model.transform(texts[:5]))
    np.testing.assert_array_equal(copy.document_vectors_, model.document_vectors_)
    assert clone(model).get_params() == model.get_params()
    with pytest.raises(NotFittedError):
        clone(model).transform(texts)


def test_pandas_output_keeps_the_index_and_names_the_columns(model, topics):
    texts = pd.Series(topics[0], index=range(500, 660))
    frame = make_pipeline(model, Positivize()).set_output(transform="pandas").fit_transform(texts)
    assert frame.index.equals(texts.index)
    assert list(frame) == list(model.get_feature_names_out())
    assert frame.columns[0] == f"{type(model).__name__.lower()}0"
    assert model.transform(iter(texts)).shape == frame.shape


def test_parameters_are_keyword_only(model):
    with pytest.raises(TypeError):
        type(model)(100)


@pytest.mark.parametrize("model", [Word2Vec(), SPPMI()], ids=repr)
def test_fit_transform_copies_the_vectors_that_fit_made(model, topics, monkeypatch):
    monkeypatch.setattr(type(model), "_transform", None)
    vectors = model.fit_transform(topics[0])
    np.testing.assert_array_equal(vectors, model.document_vectors_)
    assert not np.shares_memory(vectors, model.document_vectors_)


@pytest.mark.parametrize(
    "model, change",
    [
        (ParagraphVector(architecture="dm"), {"architecture": "dbow"}),
        (Word2Vec(), {"vector_size": 7}),
        (ClusterDriven(), {"measure": "cosine"}),
        (SPPMI(), {"shift": 2}),
    ],
    ids=repr,
)
def test_a_model_that_was_redefined_warns(model, change, topics, tmp_path):
    texts, before = topics[0][::4], model.get_params()
    expected = model.fit_transform(texts)
    model.save(tmp_path / "model")
    for changed in (model.set_params(**change), load(tmp_path / "model").set_params(**change)):
        with pytest.warns(UserWarning, match=f"fitted with {next(iter(change))}="):
            changed.transform(texts)
        with pytest.warns(UserWarning, match="Fit again"):
            changed.save(tmp_path / "other")
        np.testing.assert_array_equal(changed.set_params(**before).transform(texts), expected)
