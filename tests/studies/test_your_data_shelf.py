import pytest

from paravec import ClusterDriven
from paravec.studies.your_data.shelf import Shelf

TEXTS = ["a-b c-d", "c-d e-f", "a-b e-f"]


@pytest.mark.parametrize("tokenizer", [None, lambda text: text.split()], ids=["usual", "own"])
def test_a_model_from_the_shelf_reads_texts_as_the_one_that_was_put_there(tokenizer):
    untrained = ClusterDriven(epochs=2, min_count=1, sample=0, tokenizer=tokenizer)
    model = ClusterDriven(**untrained.get_params()).fit(TEXTS)
    shelf = Shelf.of(TEXTS)
    shelf.put(model)
    assert (shelf.fitted(untrained, TEXTS).transform(TEXTS) == model.transform(TEXTS)).all()


def test_a_model_of_other_texts_is_not_taken():
    untrained = ClusterDriven(epochs=2, min_count=1)
    Shelf.of(TEXTS).fitted(untrained, TEXTS)
    assert "x" in Shelf.of(["x y", "y z"]).fitted(untrained, ["x y", "y z"]).vocabulary_
