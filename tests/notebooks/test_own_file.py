import numpy as np
import pandas as pd
import pytest

from paravec import load


def test_your_data_saves_what_it_recommends_and_the_model_of_its_vectors(demo_of, table):
    scores = table("your_data/comparison")["accuracy"]
    assert (scores[["TF-IDF", "NBSVM", "blended"]] > 68).all()
    folder = demo_of("your_data") / "your_data"
    documents = pd.read_csv(folder / "private/documents.csv")
    vectors = load(folder / "private/model.paravec").transform(documents["text"][:5])
    np.testing.assert_array_equal(vectors, np.load(folder / "private/vectors.npy")[:5])

    advice = (folder / "summary.txt").read_text("utf-8").partition(".")[0]
    [choice] = [name for name in scores.index if name in advice]
    test = documents.query("scored and part == 'held-out'")
    saved = 100 * load(folder / "private/classifier.paravec").score(test["text"], test["label"])
    assert saved == pytest.approx(table("your_data/held_out")["accuracy"][choice])


def test_your_data_gives_each_of_the_papers_models_one_score(table):
    scores = table("your_data/models")["accuracy"].drop("majority class")
    assert scores.index.is_unique and scores.min() > 55
    assert scores[["SPPMI", "PV-DBOW", "CCD", "PCD"]].min() > 65
    assert not set(scores.index) & set(table("your_data/comparison").index)


def test_the_blend_keeps_up_with_its_parts_and_knows_how_sure_to_be(table):
    scores = table("classifier/accuracy", 1)["accuracy"]
    assert scores["Vectors"] > 65
    assert scores["N-grams + vectors"] > max(scores[["TF-IDF", "NBSVM", "Vectors"]]) - 3
    blend = table("classifier/blend").iloc[0]
    assert blend["confidence"] == pytest.approx(blend["accuracy"], abs=10)
