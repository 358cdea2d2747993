"""Model files, and word2vec's formats against gensim."""

from pathlib import Path

import numpy as np
import pytest
from gensim.models import KeyedVectors
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.base import clone

from paravec import SPPMI, ClusterDriven, ParagraphVector, Positivize, Word2Vec, WordVectors, load
from paravec.evaluation import similarity
from paravec.storage.arrays import read_arrays, write_arrays

VERSION_1 = Path(__file__).with_name("version1.paravec")
quick = settings(max_examples=25, derandomize=True, deadline=None, database=None)


@pytest.mark.parametrize("mmap", [False, True])
@pytest.mark.parametrize(
    "model",
    [
        ParagraphVector(architecture="dm", penalty="l2", penalize=("words",)),
        Word2Vec(ngrams=2, random_state=None, epochs=np.int64(2)),
        ClusterDriven(local="cbow", pooling="concat"),
        SPPMI(),
    ],
    ids=repr,
)
def test_a_loaded_model_is_the_saved_one(model, mmap, topics, tmp_path):
    model = clone(model).set_params(vector_size=8).fit(topics[0])
    model.save(tmp_path / "model")
    loaded = load(tmp_path / "model", mmap=mmap)
    assert loaded.get_params() == model.get_params()
    assert loaded.word_vectors_.words == model.word_vectors_.words
    np.testing.assert_array_equal(loaded.document_vectors_, model.document_vectors_)
    np.testing.assert_array_equal(loaded.transform(topics[0][:5]), model.transform(topics[0][:5]))


@quick
@given(st.lists(st.lists(st.text(min_size=1, max_size=4), min_size=1), min_size=1, max_size=4))
def test_any_tokens_survive_saving(tmp_path_factory, texts):
    path = tmp_path_factory.getbasetemp() / "any.paravec"
    model = ClusterDriven(vector_size=3, min_count=1, epochs=1).fit(texts)
    model.save(path)
    assert load(path).vocabulary_ == model.vocabulary_
    np.testing.assert_array_equal(load(path).transform(texts), model.document_vectors_)


def test_a_version_1_file_still_opens_whole():
    model = load(VERSION_1)
    texts = ["good film good cast", "bad film bad plot", "café good plot"]
    assert (model.local, model.pooling, model.vector_size) == ("cbow", "concat", 4)
    assert model.word_vectors_.words == ["good", "bad", "film", "plot", "café", "cast"]
    assert model.centroids_.shape == (3, 4)
    assert model.context_vectors_.shape == (6, 4)
    assert len(model.loss_history_) == 10
    np.testing.assert_array_equal(model.transform(texts), model.document_vectors_)


@quick
@given(st.data())
def test_a_cut_or_altered_file_is_refused_or_unharmed(tmp_path_factory, data):
    path, content = tmp_path_factory.getbasetemp() / "damaged", bytearray(VERSION_1.read_bytes())
    at = data.draw(st.integers(0, len(content) - 1))
    path.write_bytes(content[:at])
    with pytest.raises(ValueError, match="damaged"):
        load(path)
    content[at] ^= 0x10
    path.write_bytes(content)
    try:
        loaded = load(path)
    except ValueError as error:
        assert "damaged" in str(error)
    else:  # the byte was padding
        for name, array in load(VERSION_1).arrays_.items():
            np.testing.assert_array_equal(loaded.arrays_[name], array)


@pytest.mark.parametrize(("version", "name"), [(2, "ClusterDriven"), (1, "FutureModel")])
def test_a_file_from_a_newer_release_says_to_upgrade(version, name, tmp_path):
    _, header, content = read_arrays(VERSION_1, "model", 1)
    write_arrays(tmp_path / "new", "model", version, header | {"class": name}, content)
    with pytest.raises(ValueError, match="Upgrade paravec"):
        load(tmp_path / "new")


@pytest.mark.parametrize("name", ["words", "contexts", "counts", "vocabulary_ends", "centroids"])
def test_a_file_whose_shapes_disagree_is_refused(name, tmp_path):
    _, header, content = read_arrays(VERSION_1, "model", 1)
    if name == "centroids":
        content["documents"] = content["documents"][:, 1:]
    else:
        content[name] = content[name][:1]
    write_arrays(tmp_path / "odd", "model", 1, header, content)
    with pytest.raises(ValueError, match="do not fit"):
        load(tmp_path / "odd")


def test_a_users_tokenizer_must_be_given_again(topics, tmp_path):
    model = Word2Vec(tokenizer=str.split, epochs=1).fit(topics[0])
    model.save(tmp_path / "model")
    loaded = load(tmp_path / "model")
    with pytest.raises(ValueError, match="your own tokenizer"):
        loaded.transform(topics[0])
    loaded.set_params(tokenizer=str.split)
    np.testing.assert_array_equal(loaded.transform(topics[0]), model.document_vectors_)


def test_a_pooling_that_was_never_computed_points_to_transform(topics, tmp_path):
    ClusterDriven(epochs=1).fit(topics[0]).save(tmp_path / "model")
    with pytest.raises(AttributeError, match="Call transform"):
        _ = load(tmp_path / "model").set_params(pooling="paragraph").document_vectors_


@pytest.mark.parametrize("name", ["vectors", "vectors.gz"])
@pytest.mark.parametrize("binary", [False, True])
def test_word2vec_files_agree_with_gensim_both_ways(binary, name, tmp_path):
    words = ["the", "çağ", "10/10", "not␣good", "no\u00a0break"]
    ours = WordVectors(words, np.random.default_rng(0).normal(size=(5, 7)))
    ours.save_word2vec_format(tmp_path / name, binary=binary)
    theirs = KeyedVectors.load_word2vec_format(str(tmp_path / name), binary=binary)
    assert theirs.index_to_key == words
    np.testing.assert_array_equal(theirs.vectors, ours.vectors)

    theirs.save_word2vec_format(str(tmp_path / name), binary=binary)
    back = WordVectors.load_word2vec_format(tmp_path / name)
    assert back.words == words
    np.testing.assert_array_equal(back.vectors, ours.vectors)
    assert [w for w, _ in back.most_similar("the")] == [w for w, _ in theirs.most_similar("the")]
    pairs = [("the", "çağ", 1.0), ("the", "10/10", 2.0), ("çağ", "10/10", 3.0)]
    assert np.isfinite(similarity(Positivize().transform(back), pairs).spearman)


@quick
@given(
    arrays("f4", (2, 3), elements=st.floats(width=32, allow_nan=False, allow_infinity=False)),
    st.booleans(),
)
def test_either_word2vec_format_is_recognised_and_exact(tmp_path_factory, vectors, binary):
    path = tmp_path_factory.getbasetemp() / "any.vec"
    WordVectors(["a", "b"], vectors).save_word2vec_format(path, binary=binary)
    np.testing.assert_array_equal(WordVectors.load_word2vec_format(path).vectors, vectors)


@pytest.mark.parametrize("content", [b"1 2\nthe\t0.5\t0.25\n", b"1 2\r\n\r\nthe 0.5 0.25\r\n"])
def test_word2vec_text_with_tabs_or_empty_lines(content, tmp_path):
    (tmp_path / "vectors").write_bytes(content)
    assert WordVectors.load_word2vec_format(tmp_path / "vectors")["the"].tolist() == [0.5, 0.25]


@pytest.mark.parametrize("header", ["2 2\n", ""])
@pytest.mark.parametrize("word", [" ", "\t", "\u3000", "new york", ". . ."])
def test_word2vec_text_whose_first_word_is_or_holds_white_space(word, header, tmp_path):
    (tmp_path / "vectors").write_text(f"{header}{word} 0.5 0.25\nthe 1.000 2\n", "utf-8")
    loaded = WordVectors.load_word2vec_format(tmp_path / "vectors")
    assert (loaded.words, loaded.vectors.tolist()) == ([word, "the"], [[0.5, 0.25], [1, 2]])


def test_word2vec_text_that_may_be_cut_in_its_last_number_warns(tmp_path):
    (tmp_path / "vectors").write_bytes(b"1 2\nthe 0.5 0.2")
    with pytest.warns(UserWarning, match="cut short inside its last number, 0.2"):
        WordVectors.load_word2vec_format(tmp_path / "vectors")


def test_a_token_with_a_space_is_refused_and_the_old_file_kept(tmp_path):
    (tmp_path / "vectors").write_text("old")
    with pytest.raises(ValueError, match="'new york'"):
        WordVectors(["new york"], [[1]]).save_word2vec_format(tmp_path / "vectors")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (b"the cat sat\n", "first line"),
        (b"", "first line"),
        (b"the 0.1 0.2\nof 0.3\n", "line 2 has 1 numbers"),
        (b"2 2\nthe 0.1 0.2\n", "ends after 1 of 2"),
        (b"1 2\nthe 0.1 0.2\nof 0.3 0.4\n", "more than the 1"),
        (b"2 2\nthe 0.1 0.2\nof 0.3\n", "line 3 has 1 numbers"),
        (b"1 2\nthe \x00\x00\x80", "cut short"),
        (b"1 2\nthe nan 0.2\n", "NaN"),
        (b"1 2\nthe 0,5 0,25\n", "0,5"),
        ("2 2\n山 0:0.52 2:0.31\n川 0:0.1 1:0.2\n".encode(), "line 2 is not a word and 2"),
        ("1 3\n山 0:0.52 2:0.31\n".encode(), "line 2 has 2 numbers"),
        (b"2 2\rthe 0.1 0.2\rof 0.3 0.4\r", "line 1 has"),
        (b"1 2\nthe 0.1 0.2 0.3\n", "line 2 has 3 numbers"),
    ],
)
def test_a_broken_word2vec_file_is_explained(content, complaint, tmp_path):
    (tmp_path / "vectors").write_bytes(content)
    with pytest.raises(ValueError, match=complaint):
        WordVectors.load_word2vec_format(tmp_path / "vectors")


@pytest.mark.parametrize("binary", [False, True])
def test_repeated_and_cut_words_load_with_one_warning(binary, tmp_path):
    words = [b"a", b"caf\xc3", b"a", b"z", b"a"]
    rows = [np.float32([n, 1]).tobytes() if binary else b"%d 1" % n for n in range(5)]
    body = b"".join(word + b" " + row + b"\n" for word, row in zip(words, rows, strict=True))
    (tmp_path / "vectors").write_bytes(b"5 2\n" + body)
    with pytest.warns(UserWarning, match="2 repeated.* 1 cut") as warned:
        loaded = WordVectors.load_word2vec_format(tmp_path / "vectors")
    assert len(warned) == 1
    assert loaded.words == ["a", "caf\ufffd", "z"]
    assert loaded.vectors[:, 0].tolist() == [0, 1, 3]


@pytest.mark.parametrize("start", [b"", b"\xef\xbb\xbf", b"3 2\n"])
def test_glove_files_and_limit(start, tmp_path):
    path = tmp_path / "vectors.txt"
    path.write_bytes(start + b"1 1 2\n, -3e-1 4\ncaf\xe9 5 6\n")
    whole = WordVectors.load_word2vec_format(path, encoding="latin-1", limit=9)
    assert whole.words == ["1", ",", "café"]
    np.testing.assert_array_equal(whole.vectors, np.float32([[1, 2], [-0.3, 4], [5, 6]]))
    assert WordVectors.load_word2vec_format(path, limit=2).words == ["1", ","]


def test_a_limit_reads_a_file_too_large_for_memory(tmp_path):
    (tmp_path / "vectors").write_bytes(b"3000000000000 2\nthe 1 2\n")
    with pytest.raises(MemoryError, match="limit="):
        WordVectors.load_word2vec_format(tmp_path / "vectors")
    assert WordVectors.load_word2vec_format(tmp_path / "vectors", limit=1).words == ["the"]
