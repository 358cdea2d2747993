"""A reader's own analogies and word pairs. The files have the published layouts, with our words."""

import gzip

import pandas as pd
import pytest

from paravec import WordVectors
from paravec.data.analogies_and_pairs import read_pairs, read_questions
from paravec.evaluation import analogies, similarity

PAIRS = [("tea", "café", 7.5), ("null", "nan", 2.0), ("#cup", "mug", 9.0)]
LAYOUTS = {
    "MEN": ("", "{a} {b} {r:f}"),
    "MEN lemmas": ("", "{a}-n {b}-j {r:f}"),
    "RW": ("", "{a}\t{b}\t{r}\t7\t8{more}"),
    "SimLex": ("word1\tword2\tPOS\tSimLex999\tconc(w1)\tconcQ\n", "{a}\t{b}\tA\t{r}\t2.72\t2"),
    "WordSim353": ("Word 1,Word 2,Human (mean),1,2\n", "{a},{b},{r},3,4"),
    "gensim": ("# A title\n# Word 1\tWord 2\tHuman (mean)\n", "{a}\t{b}\t{r}"),
    "pandas": (",first,second,value\n", "{n},{a},{b},{r}"),
    "rating first": ("score,w1,w2\n", "{r},{a},{b}"),
    "decimal commas": ("a;b;c\n;;\n", '"{a}";"{b}";{comma}'),
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_pairs(layout, encoding, tmp_path):
    header, row = LAYOUTS[layout]
    rows = [
        row.format(a=a, b=b, r=r, n=n, more="\t6" * n, comma=str(r).replace(".", ","))
        for n, (a, b, r) in enumerate(PAIRS)
    ]
    (tmp_path / "pairs").write_text(header + "\r\n".join(rows), encoding)
    assert read_pairs(tmp_path / "pairs") == read_pairs(str(tmp_path / "pairs")) == PAIRS


def test_pairs_in_a_frame():
    frame = pd.DataFrame(PAIRS, columns=["word1", "word2", "SimLex999"], index=[5, 5, 1])
    assert read_pairs(frame) == read_pairs(pd.DataFrame(PAIRS)) == PAIRS
    frame.insert(2, "POS", "N")
    assert read_pairs(frame.assign(concQ=1)) == PAIRS
    with pytest.raises(ValueError, match="Row 1"):
        read_pairs(frame.assign(word1=["a", "b", None]))


@pytest.mark.parametrize(
    "content, complaint",
    [
        ("a\tb\t1\t5\nc\td\tn/a\t5\ne\tf\t2\t5\n", "line 2"),
        ("a,b,1\n\nc,,2\ne,f,3\n", "line 3"),
        ("p1,a,b,1\np2,c,d,2\n", "two words and a rating"),
        ("w1,w2,count,score\na,b,100,1\nc,d,200,2\n", "'count' or 'score'"),
        ("w1,w2,n_ratings,mean_rating\na,b,10,1\nc,d,20,2\n", "'n_ratings' or 'mean_rating'"),
        ("a,b,mean(trimmed),r1,r2,r3,mean\na,b,1,1,1,1,1\n", r"trimmed\)' or .*'mean'"),
        ("tea,cup,n/a\na,b,1\nc,d,2\n", "line 1"),
        ("w1,w2,score\na,b,7,5\n", "line 2"),
        ("a b\nc d\n", "two words and a rating"),
        ("", "pairs. It is empty"),
        ("PK\3\4", "archive"),
    ],
)
def test_unclear_pairs_are_refused(content, complaint, tmp_path):
    (tmp_path / "pairs").write_text(content)
    with pytest.raises(ValueError, match=complaint):
        read_pairs(tmp_path / "pairs")


def test_questions_in_a_file_or_a_frame(tmp_path):
    path = tmp_path / "mine.txt"
    path.write_text("a b c d\n: şehir\nİzmir\tb c  d\n\n:x\ne f g h\n: şehir\ni j k l", "utf-8-sig")
    expected = {
        "mine": [("a", "b", "c", "d")],
        "şehir": [("İzmir", "b", "c", "d"), ("i", "j", "k", "l")],
        "x": [("e", "f", "g", "h")],
    }
    assert read_questions(path) == read_questions(str(path)) == expected
    frame = pd.DataFrame(expected["şehir"])
    assert read_questions(frame) == {"all": expected["şehir"]}
    assert read_questions(frame.assign(section="şehir")) == {"şehir": expected["şehir"]}
    with pytest.raises(ValueError, match="four words"):
        read_questions(frame.replace("b", None))
    path.write_text(": s\na b c d\nnew york b c d\n")
    with pytest.raises(ValueError, match="line 3"):
        read_questions(path)


def test_a_compressed_file_in_a_named_encoding(tmp_path):
    words, path = WordVectors(["łódź", "b"], [[3, 4], [1, 0]]), tmp_path / "test"
    path.write_bytes(gzip.compress("Łódź b 1".encode("cp1250")))
    assert similarity(words, path, encoding="cp1250").cosines == pytest.approx([0.6])
    path.write_bytes(gzip.compress("Łódź b b b".encode("cp1250")))
    assert analogies(words, path, encoding="cp1250").coverage == 1


@pytest.mark.parametrize("read", [read_pairs, read_questions, WordVectors.load_word2vec_format])
def test_a_wrong_path_names_the_folder(read, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(FileNotFoundError, match=tmp_path.name):
        read("absent.txt")
