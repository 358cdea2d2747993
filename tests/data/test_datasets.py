import bz2
import hashlib
import io
import json
import lzma
import os
import tarfile
import threading
import zipfile
from collections import Counter
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest

from paravec.data import load_analogies, load_dataset, load_word_pairs
from paravec.data.datasets import layouts
from paravec.data.datasets.catalogue import DATASETS, dataset_status, fetch_dataset
from paravec.data.datasets.downloads import DatasetNotFoundError
from paravec.data.readers.limits import ReadError

REAL_DATA = os.environ.get("PARAVEC_DATA")
IMDB = {
    "aclImdb/test/pos/0_9.txt": b"d",
    "aclImdb/train/pos/0_8.txt": b"b<br />",
    "aclImdb/train/unsup/0_0.txt": b"u",
    "aclImdb/train/urls_pos.txt": b"not a review",
    "aclImdb/test/neg/0_1.txt": b"c",
    "aclImdb/train/neg/0_2.txt": "é".encode(),
}


def write_tar(path, files):
    with tarfile.open(path, "w:" + path.suffix[1:].replace("tgz", "gz")) as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))


def change_sources(monkeypatch, name, change):
    sources = tuple(map(change, DATASETS[name].sources))
    monkeypatch.setitem(DATASETS, name, replace(DATASETS[name], sources=sources))


@pytest.fixture(autouse=True)
def data(tmp_path, monkeypatch):
    """An empty data folder and cache, and a catalogue that takes tiny copies, offline."""
    (tmp_path / "data").mkdir()
    monkeypatch.setenv("PARAVEC_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("PARAVEC_CACHE", str(tmp_path / "cache"))
    for name in DATASETS:
        change_sources(
            monkeypatch, name, lambda s: replace(s, size=None, file=replace(s.file, sha256=None))
        )
    return tmp_path / "data"


@pytest.fixture
def server(tmp_path, monkeypatch):
    """Serves a tiny IMDB on loopback, and points the catalogue at it."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr("pooch.core.time", Mock())  # no waiting between tries
    write_tar(tmp_path / "served.tar.gz", IMDB)
    digest = hashlib.sha256((tmp_path / "served.tar.gz").read_bytes()).hexdigest()
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as http:
        threading.Thread(target=http.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{http.server_port}/served.tar.gz"
        change_sources(
            monkeypatch, "imdb", lambda s: replace(s, file=replace(s.file, url=url, sha256=digest))
        )
        yield http
        http.shutdown()


def test_a_download_happens_once(server, tmp_path):
    assert dataset_status()[0].state == "downloadable"
    assert fetch_dataset("imdb") == tmp_path / "cache/downloads/aclImdb_v1.tar.gz"
    (tmp_path / "served.tar.gz").unlink()
    assert dataset_status()[0].state == "ready"
    assert len(load_dataset("imdb").texts) == 4


def test_a_download_is_tried_again_when_the_server_is_busy(server, monkeypatch):
    serve, refusals = SimpleHTTPRequestHandler.do_GET, [503, 503]

    def answer(handler):
        return handler.send_error(refusals.pop()) if refusals else serve(handler)

    monkeypatch.setattr(SimpleHTTPRequestHandler, "do_GET", answer)
    assert len(load_dataset("imdb").texts) == 4
    assert not refusals


def test_a_download_with_the_wrong_checksum_is_not_kept(server, tmp_path):
    (tmp_path / "served.tar.gz").write_text("Please log in")
    with pytest.raises(DatasetNotFoundError, match="checksum"):
        load_dataset("imdb")
    assert not list((tmp_path / "cache/downloads").glob("[!.]*"))


def test_a_file_that_has_moved(server, tmp_path):
    (tmp_path / "served.tar.gz").unlink()
    with pytest.raises(DatasetNotFoundError, match="404"):
        load_dataset("imdb")


def test_with_no_network_the_error_says_what_to_do(server, data):
    server.shutdown()
    server.server_close()
    with pytest.raises(DatasetNotFoundError) as error:
        load_dataset("imdb")
    for part in ["aclImdb_v1.tar.gz", "http://127.0.0.1", str(data), "downloads", "run demo"]:
        assert part in str(error.value)


def test_a_file_with_no_checksum_is_left_to_the_user():
    with pytest.raises(DatasetNotFoundError, match="Yelp-JSON.zip.*not downloaded automatically"):
        load_dataset("yelp_full")


def test_a_repacked_copy_gives_the_same_dataset(data):
    write_tar(data / "aclImdb_v1.tar.bz2", dict(reversed(IMDB.items())))
    copy = load_dataset("imdb")
    write_tar(data / "aclImdb_v1.tar.gz", IMDB)
    original = load_dataset("imdb")
    assert original.source != copy.source
    assert original.fingerprint == copy.fingerprint
    assert original.texts == copy.texts == ["é", "b<br />", "c", "d"]
    assert original.labels.tolist() == ["neg", "pos", "neg", "pos"]
    assert original.is_test.tolist() == [False, False, True, True]
    unlabelled = load_dataset("imdb_unlabelled")
    assert (unlabelled.texts, unlabelled.labels) == (["u"], None)


def test_the_cache_is_used_but_never_trusted_when_stale_or_damaged(data, tmp_path, monkeypatch):
    write_tar(data / "aclImdb_v1.tar.gz", IMDB)
    texts = load_dataset("imdb").texts
    with monkeypatch.context() as patch:
        change_sources(patch, "imdb", lambda source: replace(source, read=None))
        assert load_dataset("imdb").texts == texts
    [cached] = (tmp_path / "cache").rglob("*.dataset")
    cached.write_bytes(cached.read_bytes()[:-5])
    assert load_dataset("imdb").texts == texts
    write_tar(data / "aclImdb_v1.tar.gz", IMDB | {"aclImdb/test/pos/1_7.txt": b"new"})
    assert load_dataset("imdb").texts == [*texts, "new"]


def test_an_incomplete_copy_is_refused(data, monkeypatch):
    write_tar(data / "aclImdb_v1.tar.gz", IMDB)
    change_sources(monkeypatch, "imdb", lambda source: replace(source, size=50_000))
    with pytest.raises(ReadError, match="Replace or delete it. It holds 4 texts"):
        load_dataset("imdb")


@pytest.mark.parametrize("name", ["20news-bydate.tar.gz", "20newsbydate.tar.gz"])
def test_newsgroups_lose_their_headers(data, name):
    post = b"From: x\r\nSubject: y\r\n\r\nCaf\xe9\r\n\r\nEnd"
    write_tar(data / name, {"20news-bydate-train/sci.med/1": post})
    assert load_dataset("20news").texts == ["Café\n\nEnd"]


def test_pang_and_lees_layouts(data):
    write_tar(data / "review_polarity.tar.gz", {"txt_sentoken/pos/cv712_1.txt": b"a"})
    write_tar(data / "rt-polaritydata.tar.gz", {"d/rt-polarity.pos": b"so\x85 good \nfine\n"})
    write_tar(data / "rotten_imdb.tar.gz", {"quote.tok.gt9.5000": b"a", "plot.tok.gt9.5000": b"b"})
    assert load_dataset("rt2k").folds.tolist() == [7]
    assert load_dataset("rts").texts == ["so… good", "fine"]
    assert load_dataset("subj").labels.tolist() == ["objective", "subjective"]


def test_yelp_falls_back_aloud(data):
    train = b'"5","Say \\""hi\\""\\nagain"\n"1","No"\n'
    write_tar(data / "yelp_review_full_csv.tgz", {"yelp_review_full_csv/train.csv": train})
    with pytest.warns(UserWarning, match="Results will differ"):
        public = load_dataset("yelp")
    assert public.texts == ["No", 'Say "hi"\nagain']
    assert "Yelp Review Full" in public.source
    (data / "yelp_reviews_sample.json.xz").write_bytes(lzma.compress(b'{"stars":4,"text":"a"}\n'))
    assert load_dataset("yelp").labels.tolist() == ["4"]


def test_full_yelp_streams(data, monkeypatch):
    reviews = (json.dumps({"stars": 1.0 + i % 2, "text": str(i)}) for i in range(20))
    (data / "yelp_academic_dataset_review.json").write_text("\n".join(reviews))
    assert load_dataset("yelp_full").role == "stand-in"  # no release has this size
    later = replace(DATASETS["yelp_full"], releases=(15, 20))
    monkeypatch.setitem(DATASETS, "yelp_full", later)
    whole = load_dataset("yelp_full")
    assert whole.role == "paper" and "20 texts" in whole.source and "15" in whole.source
    sample = load_dataset("yelp_full", limit=6)
    assert not isinstance(sample.texts, list)
    assert [str(1 + int(text) % 2) for text in sample.texts] == sample.labels.tolist()
    assert len(sample.texts) == 6


@pytest.mark.parametrize("name", ["Yelp-JSON.zip", "yelp_dataset.tar"])
def test_yelp_is_read_as_it_is_downloaded(data, tmp_path, name):
    write_tar(
        tmp_path / "packed.tar.gz",  # Yelp's tar is compressed, whatever its name says
        {
            "Dataset_User_Agreement.pdf": b"%PDF",
            "yelp_academic_dataset_review.json": b'{"stars":5,"text":"a"}\n{"stars":1,"text":"b"}',
            "yelp_academic_dataset_tip.json": b'{"text":"a tip"}\n',
        },
    )
    content = (tmp_path / "packed.tar.gz").read_bytes()
    if name.endswith(".zip"):
        with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("Yelp JSON/Documentation.pdf", b"%PDF")
            archive.writestr("__MACOSX/Yelp JSON/._yelp_dataset.tar", b"junk")
            archive.writestr("Yelp JSON/yelp_dataset.tar", content)
        content = packed.getvalue()
    (data / name).write_bytes(content)
    reviews = load_dataset("yelp_full")
    assert (list(reviews.texts), reviews.labels.tolist()) == (["a", "b"], ["5", "1"])
    (data / name).write_bytes(content[:-40])
    with pytest.raises(ReadError, match="not a whole copy"):
        load_dataset("yelp_full")


def test_wikipedia_streams_and_is_not_read_until_asked(data):
    path = data / "WestburyLab.wikicorp.201004.txt.bz2"
    content = bz2.compress(b"A.\nOne\n---END.OF.DOCUMENT---\n\nB.\nTwo\n---END.OF.DOCUMENT---\n")
    path.write_bytes(content)
    texts = load_dataset("wikipedia_full").texts
    assert list(texts) == list(texts) == ["A.\nOne", "B.\nTwo"]
    assert list(load_dataset("wikipedia_full", limit=1).texts) == ["A.\nOne"]
    path.write_bytes(content[:-9])
    damaged = load_dataset("wikipedia_full")
    with pytest.raises(ReadError, match="cut short"):
        list(damaged.texts)


def test_wikimedias_shard_is_cut_to_the_samples_size(data, monkeypatch):
    monkeypatch.setattr(layouts, "WIKIPEDIA_SAMPLE_WORDS", 200)
    articles = ["a stub", "a " * 100, "b " * 100, "c " * 100]
    pd.DataFrame({"text": articles}).to_parquet(data / "train-00000-of-00041.parquet")
    with pytest.warns(UserWarning, match="November 2023"):
        assert list(load_dataset("wikipedia").texts) == articles[1:3]


def test_the_makers_word_pair_archives(tmp_path):
    with zipfile.ZipFile(tmp_path / "pairs.zip", "w") as archive:
        archive.writestr("combined.csv", "Word 1,Word 2,Human (mean)\r\ntiger,cat,7.35\r\n")
        archive.writestr("d/SimLex-999.txt", "word1\tword2\tPOS\tSimLex999\nold\tnew\tA\t1.58\n")
    assert layouts.wordsim_zip(tmp_path / "pairs.zip") == [("tiger", "cat", 7.35)]
    assert layouts.simlex_zip(tmp_path / "pairs.zip") == [("old", "new", 1.58)]


def test_word_tests_come_with_gensim():
    questions = load_analogies()
    assert (len(questions), sum(map(len, questions.values()))) == (14, 19_544)
    assert questions["capital-common-countries"][0] == ("Athens", "Greece", "Baghdad", "Iraq")
    assert [len(load_word_pairs(name)) for name in ("wordsim353", "simlex999")] == [353, 999]


def test_samples_are_stratified_seeded_and_nested():
    small, large = (load_dataset("demo_imdb", limit=limit) for limit in (200, 400))
    assert set(Counter(zip(small.labels, small.is_test, strict=True)).values()) == {50}
    assert set(small.texts) < set(large.texts)
    assert load_dataset("demo_imdb", limit=200).texts == small.texts
    other = load_dataset("demo_imdb", limit=200, seed=1)
    assert other.texts != small.texts
    assert len({small.fingerprint, large.fingerprint, other.fingerprint}) == 3
    assert len(load_dataset("demo_rt", limit=0).texts) == 8530


def test_a_sample_of_the_papers_data_is_a_stand_in(data):
    write_tar(data / "aclImdb_v1.tar.gz", IMDB)
    assert [load_dataset("imdb", limit=n).role for n in (2, 4, 9)] == ["stand-in", "paper", "paper"]


def test_bad_names_and_limits():
    with pytest.raises(FileNotFoundError, match="'imbd' in .*names are imdb"):
        load_dataset("imbd")
    with pytest.raises(ValueError, match="limit"):
        load_dataset("imdb", limit=-1)
    with pytest.raises(ValueError, match="wordsim353"):
        load_word_pairs("men")


@pytest.mark.skipif(not REAL_DATA, reason="needs PARAVEC_DATA")
@pytest.mark.parametrize(("name", "per_class"), [("rt2k", 1000), ("rts", 5331), ("subj", 5000)])
def test_real_copies(monkeypatch, name, per_class):
    monkeypatch.setenv("PARAVEC_DATA", REAL_DATA)
    if not DATASETS[name].find():
        pytest.skip(f"{name} is not in PARAVEC_DATA")
    assert np.unique(load_dataset(name).labels, return_counts=True)[1].tolist() == [per_class] * 2
