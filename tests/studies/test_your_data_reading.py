import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from paravec.studies.your_data import pictures
from paravec.studies.your_data.reading import read_own_data


def save(path, labels, texts=None):
    texts = texts or [f"this is the review {path.stem} number {i}" for i in range(len(labels))]
    path.parent.mkdir(exist_ok=True)
    pd.DataFrame({"text": texts, "label": labels}).to_csv(path, index=False)
    return str(path)


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (["good"] * 30, "Every text has the label “good”"),
        ([i / 7 for i in range(30)] * 5, "30 different numbers"),
        ([f"id{i}" for i in range(30)], "like ids"),
        (["a"] * 9 + ["b"] * 3, "Only 1 of the 2 classes"),
    ],
)
def test_labels_that_cannot_be_classified_are_explained(tmp_path, labels, message):
    own = read_own_data(save(tmp_path / "a.csv", labels), text="text", label="label")
    assert message in own.problem
    assert len(own.scored) == 0
    assert len(own.main.texts) == len(labels)


def test_no_labels(tmp_path):
    (tmp_path / "a.txt").write_text("".join(f"one short text, number {i}\n" for i in range(10)))
    assert "No labels" in read_own_data(str(tmp_path / "a.txt")).problem


def test_repeats_and_rare_classes_get_vectors_but_no_score(tmp_path):
    texts = [f"review number {i}" for i in range(11)] + ["Review  number 0"]
    own = read_own_data(save(tmp_path / "a.csv", ["a", "b"] * 5 + ["rare", "b"], texts))
    assert own.scored.tolist() == list(range(10))
    assert len(own.main.texts) == 12
    assert all(
        part in " ".join(own.notes) for part in ("differ in label: 1.", "texts: 1, such as row")
    )


def test_held_out_texts_are_new_and_their_labels_known(tmp_path):
    main = save(tmp_path / "train/a.csv", ["pos", "neg"] * 5)
    texts = ["this is the review a number 0", "a new review", "one more review", "the last review"]
    test = save(tmp_path / "test/a.csv", ["POS", "NEG", "POS", "other"], texts)
    own = read_own_data(main, test_path=test)
    assert own.test.labels[own.held_out].tolist() == ["neg", "pos"]
    assert len({source.name for source in own.sources}) == 2
    with pytest.raises(ValueError, match="match none"):
        read_own_data(main, test_path=save(tmp_path / "b.csv", [0, 1] * 3))


def test_other_files_are_never_mixed_with_the_demo(tmp_path):
    with pytest.raises(ValueError, match="Give `path` too"):
        read_own_data("", test_path=save(tmp_path / "a.csv", ["a", "b"]))


def test_typical_words_and_the_order_of_classes():
    counts = sparse.csr_matrix([[5, 1, 0, 1], [5, 2, 0, 1], [5, 0, 1, 0], [5, 0, 3, 0]])
    groups = np.array(["10", "10", "2", "2"])
    typical = pictures.typical_words(counts, ["the", "good", "bad", "!"], groups)
    assert list(typical.items()) == [("2", ["bad"]), ("10", ["good"])]


def test_a_folder_named_like_a_dataset_is_the_users_own(tmp_path, monkeypatch):
    save(tmp_path / "imdb/a.csv", ["a", "b"] * 5)
    monkeypatch.chdir(tmp_path)
    own = read_own_data("imdb")
    assert (own.main.role, len(own.main.texts)) == ("user", 10)


def test_held_out_labels_match_in_turkish_capitals(tmp_path):
    main = save(tmp_path / "a.csv", ["iyi", "kötü"] * 5)
    own = read_own_data(main, test_path=save(tmp_path / "b.csv", ["İYİ", "KÖTÜ"]))
    assert own.test.labels[own.held_out].tolist() == ["iyi", "kötü"]


def test_an_unlabelled_test_file_gets_no_guessed_labels(tmp_path):
    texts = [f"a new review with the number {i}" for i in range(20)]
    pd.DataFrame({"text": texts, "category": ["x", "y"] * 10}).to_csv(
        tmp_path / "b.csv", index=False
    )
    own = read_own_data(save(tmp_path / "a.csv", ["a", "b"] * 5), test_path=str(tmp_path / "b.csv"))
    assert own.test.labels is None
    assert "vectors and no score" in own.notes[-1]


def test_a_handful_of_texts_is_refused(tmp_path):
    with pytest.raises(ValueError, match="Only 4 texts"):
        read_own_data(save(tmp_path / "a.csv", ["a", "b"] * 2))


@pytest.mark.parametrize(("label", "first"), [(False, None), ("False", None), (3, "x"), (1, "a")])
def test_a_column_may_be_a_number_or_false(tmp_path, label, first):
    rows = [[f"this is review number {i}", "ab"[i % 2], "xy"[i % 2]] for i in range(20)]
    pd.DataFrame(rows).to_csv(tmp_path / "a.csv", index=False, header=["body", "1", "shop"])
    labels = read_own_data(str(tmp_path / "a.csv"), text="body", label=label).main.labels
    assert (None if labels is None else labels[0]) == first


def test_a_placeholder_for_hidden_labels_is_not_scored(tmp_path):
    test = save(tmp_path / "b.csv", [-1] * 6)
    own = read_own_data(save(tmp_path / "a.csv", [0, 1] * 5), test_path=test)
    assert len(own.held_out) == 0 and len(own.test.texts) == 6
    assert "not scored" in own.notes[-1]
