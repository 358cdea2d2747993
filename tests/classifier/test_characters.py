import pickle
import tracemalloc

import numpy as np
import pytest
import scipy.sparse as sp
from sklearn.feature_extraction.text import TfidfVectorizer

from paravec import TextClassifier, load
from paravec.classifier import character_index
from paravec.classifier.character_index import CharacterIndex
from paravec.storage.arrays import FileFormatError, read_arrays, write_arrays

STEMS = {"pos": ["재밌", "wunderbar"], "neg": ["지루", "langweilig"]}
ENDINGS = [a + b for a in "다고네요지만" for b in "어서는데군나"]


def inflected(endings):
    """No word occurs twice, so only a part of a word can tell its class."""
    pairs = [(stem + end, label) for end in endings for label in STEMS for stem in STEMS[label]]
    return [text for text, _ in pairs], [label for _, label in pairs]


def rows_of(index, texts):
    return sp.vstack(list(index.row_batches(texts)))


@pytest.fixture(scope="module")
def classifier():
    return TextClassifier().fit(*inflected(ENDINGS[:24]))


def test_it_labels_forms_of_words_that_it_never_saw(classifier):
    assert classifier.score(*inflected(ENDINGS[24:])) == 1
    assert classifier.shares_["characters"] > 0.9
    assert classifier.predict(["WUNDERBAAR!", "längweilig"]).tolist() == ["pos", "neg"]


def test_it_tells_many_classes_apart():
    stems = ["apple", "brick", "cloud", "dough", "ember", "frost", "glyph"]
    texts = [stem + end for end in ENDINGS[:10] for stem in stems]
    fitted = TextClassifier(features="characters").fit(texts, stems * 10)
    assert fitted.predict([stem + "s" for stem in stems]).tolist() == stems


def test_an_explanation_names_whole_words_and_adds_up(classifier):
    text = "Der Film: «langweiliger», 지루함 langweiliger"
    pushes = classifier.explain(text, topn=None)
    odds, before = -np.diff(np.log(classifier.predict_proba([text, ""]))).ravel()
    assert pushes.index[:2].tolist() == ["langweiliger", "지루함"]
    assert pushes.sum() == pytest.approx(odds - before, abs=1e-4)


def test_punctuation_counts_unless_a_tokeniser_of_ones_own_drops_it():
    texts = [f"w{k} {face}" for k in range(30) for face in (":-)", ":-(")]
    new = ["w1 :-)", "w1 :-("]
    assert TextClassifier().fit(texts, [1, 0] * 30).predict(new).tolist() == [1, 0]

    texts, labels = inflected(ENDINGS)
    first_word = TextClassifier(features="characters", tokenizer=lambda text: text.split()[:1])
    chances = first_word.fit(texts, labels).predict_proba(
        ["재밌어 langweilig", "재밌어", ["재밌어"]]
    )
    assert np.ptp(chances, axis=0).max() == 0


def test_the_rows_are_scikit_learns_tf_idf():
    texts = ["The cat sat, and the cats sit", "", "banana bandana!", "that hat ", "x"]
    padded = [[f" {word} " for word in text.lower().split()] for text in texts]

    def runs(words):
        spans = [(word, n, k) for word in words for n in range(1, 6) for k in range(len(word))]
        return [w[k : k + n] for w, n, k in spans if k + n <= len(w) and w[k : k + n] != " "]

    theirs = TfidfVectorizer(analyzer=runs, sublinear_tf=True).fit_transform(padded)
    # The spaces make room for every run to have a bucket of its own.
    index = CharacterIndex.learn([*texts[:-1], "x" + " " * 5000], 1, 1000, 10_000)
    ours = rows_of(index, texts).multiply(index.idf)
    assert ours.shape == theirs.shape
    np.testing.assert_allclose((ours @ ours.T).toarray(), (theirs @ theirs.T).toarray(), atol=1e-6)


def test_the_hash_is_the_one_that_the_format_states():
    def bucket(run, bits):
        key = 0
        for character in run:
            key = (key + ord(character) + 1) * 0x9E3779B97F4A7C15 % 2**64
            key ^= key >> 32
        return key >> (64 - bits)

    index = CharacterIndex.learn(["É"], 1, 100, 1000)
    runs = ["e", "\u0301", " e", "e\u0301", "\u0301 ", " e\u0301", "e\u0301 ", " e\u0301 "]
    assert set(index.buckets.tolist()) == {bucket(run, index.bits) for run in runs}


def test_batches_change_nothing(classifier, monkeypatch):
    texts = ["", "재밌다 \ud800", *inflected(ENDINGS)[0], " "]
    together = classifier.predict_proba(iter(texts))
    monkeypatch.setattr(character_index, "_BATCH_CHARACTERS", 20)
    np.testing.assert_array_equal(classifier.predict_proba(texts), together)


def test_only_the_start_of_long_texts_is_read():
    texts = ["ab " * 100 + "yz " * 1_000_000] * 3
    rows_of(CharacterIndex.learn(["ab"], 1, 100, 1000), ["ab"])  # compiling takes memory too
    tracemalloc.start()
    index = CharacterIndex.learn(texts, 1, 100, budget=1000)
    rows = rows_of(index, [texts[0], "yz"])
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert rows.getnnz(axis=1).tolist() == [8, 0]
    assert peak < 1_000_000


def test_stored_characters_give_the_same_answers(classifier, tmp_path):
    texts, _ = inflected(ENDINGS[24:])
    classifier.save(tmp_path / "m")
    pickled = pickle.dumps(classifier)
    for other in (load(tmp_path / "m"), load(tmp_path / "m", mmap=True), pickle.loads(pickled)):
        np.testing.assert_array_equal(other.predict_proba(texts), classifier.predict_proba(texts))


@pytest.mark.parametrize("name", ["buckets", "character_idf", "character_weights"])
def test_a_file_whose_characters_do_not_fit_is_refused(classifier, name, tmp_path):
    classifier.save(tmp_path / "m")
    version, header, arrays = read_arrays(tmp_path / "m", "model", 1)
    write_arrays(tmp_path / "cut", "model", version, header, arrays | {name: arrays[name][1:]})
    with pytest.raises(FileFormatError, match="damaged"):
        load(tmp_path / "cut")
