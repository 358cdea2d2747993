"""`transform` of one text keeps its set-up between calls, which must never show in a result."""

import copy
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from paravec import SIF, ClusterDriven, ParagraphVector
from paravec.runs.hashing import content_hash

SMALL = {"vector_size": 20, "epochs": 3, "sample": 0}


@pytest.fixture(scope="module")
def texts(topics):
    return topics[0][::10]


@pytest.fixture(
    params=[
        ParagraphVector(**SMALL),
        ParagraphVector(architecture="dm", penalty="l1", penalize=["documents"], **SMALL),
        ClusterDriven(pooling="concat", **SMALL),
        ClusterDriven(pooling="paragraph", measure="cosine", **SMALL),
    ],
    ids=str,
)
def model(request, topics):
    fitted = copy.deepcopy(request.param).fit(topics[0])
    fitted.transform(topics[0][:1])
    return fitted


def assert_as_in_a_batch(model, texts):
    singly = np.vstack([model.transform([text]) for text in texts])
    assert_array_equal(singly, copy.deepcopy(model).transform(np.array(texts)))
    return singly


def test_every_change_to_the_model_is_seen(model, texts):
    def edit_vectors():
        for name in model.arrays_.keys() & {"words", "contexts"}:
            model.arrays_[name] *= 2

    changes = [
        lambda: model.set_params(epochs=2),
        lambda: setattr(model, "learning_rate", 0.01),
        lambda: model.set_params(penalty="l2", penalty_strength=1, penalize=["documents"]),
        lambda: model.penalize.clear(),
        edit_vectors,
        lambda: model.set_params(penalty=None).partial_fit(texts),
        lambda: model.fit(texts),
    ]
    before = assert_as_in_a_batch(model, texts)
    for change in changes:
        change()
        after = assert_as_in_a_batch(model, texts)
        assert not np.array_equal(after, before)
        before = after


def test_threads_can_share_a_model(model, texts):
    with ThreadPoolExecutor(4) as pool:
        vectors = list(pool.map(lambda text: model.transform([text]), texts * 20))
    assert_array_equal(np.vstack(vectors), model.transform(texts * 20))


def test_a_call_changes_neither_the_pickle_nor_the_key(topics):
    model = ParagraphVector(**SMALL).fit(topics[0])
    before = pickle.dumps(model), content_hash(model)
    model.transform(topics[0][:1])
    assert (pickle.dumps(model), content_hash(model)) == before


def test_sif_gives_a_lone_text_its_row_of_a_batch(topics, texts):
    sif = SIF(ClusterDriven(**SMALL).fit(topics[0]).word_vectors_).fit(texts)
    assert sif.transform(texts[3:4])[0] == pytest.approx(sif.transform(texts)[3], abs=1e-6)
