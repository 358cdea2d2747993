"""What is done another way for large data must give the same bits, and hold little in memory."""

import bz2
import gzip
import json
import tracemalloc
from collections import deque
from itertools import pairwise
from unittest import mock

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from paravec import Positivize, Word2Vec
from paravec.data import Corpus, counting, read_texts, stream_texts, word_ids
from paravec.data.readers import streams
from paravec.data.readers.limits import ReadError
from paravec.data.tokenizers import BUILT_IN
from paravec.evaluation import classification
from paravec.evaluation.sign_profiles import sign_profile
from paravec.models.train_and_infer import average
from paravec.storage import scratch

TEXTS = ['Say "hi", then;\nleave', "", "naïve NA", "say hi say"]
parts = st.sampled_from(
    [
        *" \n\t\0\x1c\xa0'./,:_<>-\"1aAΣя中👍\ud800\u0301",
        "<br />",
        "abcdefg",
        "ABCDEFGH",
        "3.5",
        "(!",
    ]
)
texts = st.lists(st.lists(parts, max_size=12).map("".join), max_size=8)


def is_mapped(array):
    return array is not None and (isinstance(array, np.memmap) or is_mapped(array.base))


@pytest.mark.parametrize("tokenizer", BUILT_IN.values())
@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(texts, st.integers(1, 40))
def test_the_kernels_give_the_tokenizers_own_tokens(tokenizer, texts, size):
    texts = [*texts, "end", *texts]
    limits = {"_FEW_CHARACTERS": 0, "_BATCH_CHARACTERS": size, "_REMEMBERED_PIECES": size}
    with mock.patch.multiple(word_ids, **limits):
        tokens, offsets, words = word_ids.encode_all(texts, tokenizer)
    found = [[words[token] for token in tokens[a:b]] for a, b in pairwise(offsets)]
    assert found == list(map(tokenizer, texts))


def test_pieces_that_differ_in_any_one_byte_are_told_apart(monkeypatch):
    monkeypatch.setattr(word_ids, "_FEW_CHARACTERS", 0)
    words = ["a" * i + "b" + "a" * j for i in range(35) for j in range(35)]
    corpus = Corpus.from_texts([" ".join(words)] * 2, min_count=1)
    assert [corpus.words[token] for token in corpus.tokens] == words * 2


@pytest.mark.parametrize("options", [{}, {"ngrams": 2}, {"min_count": 2}, {"tokenizer": str.split}])
def test_a_streamed_corpus_is_the_saved_one(options, tmp_path):
    options = {"min_count": 1} | options
    Corpus.from_texts(TEXTS, **options).save(tmp_path / "saved")
    streamed = Corpus.from_texts(iter(TEXTS), save_to=tmp_path / "new/streamed", **options)
    assert (tmp_path / "saved").read_bytes() == (tmp_path / "new/streamed").read_bytes()
    assert is_mapped(streamed.tokens) or "ngrams" in options  # n-grams are found in memory
    assert streamed.tokenizer is options.get("tokenizer")


@pytest.mark.parametrize("bad", [[], [""], ["a", None]])
def test_a_failed_encoding_leaves_the_old_file_and_no_other(bad, tmp_path):
    (tmp_path / "corpus").write_text("old")
    with pytest.raises((TypeError, ValueError), match="no texts|no words|Text 1"):
        Corpus.from_texts(bad, save_to=tmp_path / "corpus")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_memory_does_not_grow_with_the_tokens(tmp_path, monkeypatch):
    monkeypatch.setattr(scratch, "_LARGE_BYTES", 1 << 20)
    monkeypatch.setattr(word_ids, "_REMEMBERED_PIECES", 100)

    def peak(documents):
        tracemalloc.start()
        stream = ("a b c " * 1000 + f"rare{i % 9}" for i in range(documents))
        corpus = Corpus.from_texts(stream, save_to=tmp_path / str(documents)).pruned(documents)
        average(np.ones((3, 2), np.float32), corpus.tokens, corpus.offsets)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    Corpus.from_texts(["compile the kernels " * 20_000])
    assert peak(3000) < peak(300) + 2e6  # the added tokens take 32 MB


def test_blocks_and_temporary_files_change_no_bit(monkeypatch):
    random = np.random.default_rng(0)
    documents = [[f"w{k}" for k in random.zipf(1.5, 30) % 99] for _ in range(5000)]
    corpus, labels = Corpus.from_texts(documents), [len(set(d)) > 13 for d in documents]
    splits = classification.holdout(labels)

    def results():
        model = Word2Vec(vector_size=9, epochs=1, min_count=200).fit(corpus)
        vectors = Positivize().fit_transform(model.document_vectors_)
        scaled = classification._standardised(vectors, *splits[0])
        scores = classification.classify(vectors, labels, splits)
        return vectors, scaled, scores, sign_profile(model.document_vectors_)

    expected = results()
    monkeypatch.setattr(scratch, "_LARGE_BYTES", 0)
    monkeypatch.setattr(counting, "_BATCH_TOKENS", 1000)
    monkeypatch.setattr(classification, "_BLOCK_ENTRIES", 1)
    found = results()
    np.testing.assert_equal(found, expected)
    assert is_mapped(found[0])
    assert not is_mapped(expected[0])


def test_with_no_room_on_disk_a_scratch_array_is_in_memory(monkeypatch):
    monkeypatch.setattr(scratch, "_LARGE_BYTES", 0)
    monkeypatch.setattr(scratch.os, "posix_fallocate", mock.Mock(side_effect=OSError), False)
    assert scratch.scratch_array((2, 3), np.int32).flags.owndata


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("a.csv", lambda frame, path: frame.to_csv(path, encoding="utf-8-sig", sep=";")),
        ("a.tsv.xz", lambda frame, path: frame.to_csv(path, sep="\t", lineterminator="\r\n")),
        ("a.jsonl.gz", lambda frame, path: frame.to_json(path, orient="records", lines=True)),
        ("a.parquet", lambda frame, path: frame.to_parquet(path)),
    ],
)
def test_columns_stream_in_step(name, write, tmp_path):
    frame = pd.DataFrame({"stars": [5, 1, 2, 3], "Text": [text or None for text in TEXTS]})
    write(frame, tmp_path / name)
    stream = stream_texts(tmp_path / name)
    with pytest.warns(UserWarning, match="1 record.* no 'Text'"):
        assert list(stream) == list(stream) == TEXTS
    assert list(stream_texts(tmp_path / name, "stars")) == ["5", "1", "2", "3"]
    with pytest.raises(ReadError, match=f"Cannot read {name}.*no column 'body'.*'stars'"):
        stream_texts(tmp_path / name, "body")


@pytest.mark.filterwarnings("ignore:.*gave an empty text")
def test_lines_and_ragged_records(tmp_path):
    (tmp_path / "a.bz2").write_bytes(bz2.compress(b"one, two\r\n\r\nthree"))
    assert list(stream_texts(tmp_path / "a.bz2")) == ["one, two", "", "three"]
    (tmp_path / "a.csv").write_text("\ntext,stars\none,1\n  \n,2\n\n")
    assert list(stream_texts(tmp_path / "a.csv")) == ["one", ""]
    records = [{"text": "a"}, {"id": 1}, {"Text": ["b", "c"]}]
    (tmp_path / "a.json").write_text("\n\n".join(map(json.dumps, records)))
    assert list(stream_texts(tmp_path / "a.json")) == ["a", "", "b c"]


def test_a_stream_counts_what_read_texts_counts(tmp_path):
    path = tmp_path / "a.jsonl"
    path.write_text('{"id": 0}\n{"text": "a"}\n{"txet": "b"}\n{"text": null}\n')
    with pytest.warns(UserWarning, match="3 record.* no 'text'"):
        assert list(stream_texts(path)) == ["", "a", "", ""]
    assert read_texts(path).skipped == {"no text": 3}
    path.write_text("")
    with pytest.warns(UserWarning, match="empty"):
        assert list(stream_texts(path)) == []


@pytest.mark.parametrize("name", ["a.txt", "a.csv", "a.jsonl"])
def test_a_stream_holds_only_its_start_in_memory(name, tmp_path, monkeypatch):
    monkeypatch.setattr(streams, "SAMPLE_ROWS", 10)
    monkeypatch.setattr(streams, "SMALL_FILE", 0)
    line = {"a.jsonl": '{"text": "%s"}\n', "a.csv": "%s,a\n"}.get(name, "%s\n")

    def peak(count):
        (tmp_path / name).write_text(line % ("word " * 200) * count + line % "naïve", "utf-8")
        tracemalloc.start()
        assert deque(stream_texts(tmp_path / name), 1).pop() == "naïve"
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(1500) + 2e6 > peak(9000)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", (b"tea " * 300 + b"\n") * 1000 + b"caf\xe9 noir", "not utf-8 near.*encoding="),
        ("a.txt.gz", gzip.compress(b"hello\n" * 9)[:-9], "cut short"),
        ("a.jsonl", b'{"text": "a"}\n{"text": "b', "JSON at line 2"),
        ("a.csv", b"text,stars\nfine,1\nso, so,2\n", "Line 3 has 3 cells"),
        ("a.csv", b'text,stars\n"so, so",1\n"open,1\nfine,2\n', "line 3 has a quote"),
        ("a.csv", b"text,text\na,b\n", "could be in.*column=NAME"),
        ("a.parquet", b"PAR1", "not a whole Parquet file"),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_a_broken_stream_is_explained(name, content, message, tmp_path, monkeypatch):
    monkeypatch.setattr(streams, "SMALL_FILE", 0)
    (tmp_path / name).write_bytes(content)
    with pytest.raises(ReadError, match=message):
        list(stream_texts(tmp_path / name))


def test_wrong_paths_and_columns(tmp_path):
    with pytest.raises(FileNotFoundError, match="no file"):
        stream_texts(tmp_path / "a.txt")
    with pytest.raises(ReadError, match="use read_texts"):
        stream_texts(tmp_path)
    (tmp_path / "a.txt").write_text("text\nhello")
    with pytest.raises(ReadError, match="no column 'label'"):
        stream_texts(tmp_path / "a.txt", "label")


def test_a_stray_quote_does_not_swallow_the_rows_of_a_tab_separated_stream(tmp_path, monkeypatch):
    monkeypatch.setattr(streams, "SMALL_FILE", 0)
    path = tmp_path / "texts.tsv"
    rows = '"Well, no\ta\nfine\tb\nso he said"\tc\nlast\td\n'
    path.write_text("text\tlabel\n" + rows)
    assert list(stream_texts(path)) == ['"Well, no', "fine", 'so he said"', "last"]
    path.write_text("text\tlabel\n" + "so good\ta\n" * 2 * streams.SAMPLE_ROWS + rows)
    with pytest.raises(ValueError, match="swallowed"):
        list(stream_texts(path))
    assert list(stream_texts(path, quote="none"))[-4:] == [
        '"Well, no',
        "fine",
        'so he said"',
        "last",
    ]
