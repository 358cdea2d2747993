import csv
import io
import json
import re
import tracemalloc
import zipfile

import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pyarrow import parquet

from paravec.data import load_dataset, read_texts, stream_texts
from paravec.data.readers.limits import ReadError
from paravec.storage import run_inputs

TEXTS = [
    'A fine café, truly "great" food.',
    "Awful; we will never go again",
    "Naïve plot\nbut lovely acting",
    "It costs 5 € and isn’t worth it",
    "NA",
    "=1+1",
]
LABELS = ["pos", "neg", "pos", "neg", "None", "None"]
FRAME = pd.DataFrame({"id": range(6), "text": TEXTS, "label": LABELS})
CSV = FRAME.to_csv(index=False, lineterminator="\n")
seeded = settings(derandomize=True, max_examples=100, deadline=None, database=None)


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")

    def read(content, name="data.csv", **options):
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_texts(folder / name, **options)

    return read


def contents(found):
    return found.texts, None if found.labels is None else found.labels.tolist()


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


ROWS = [list(FRAME), *FRAME.to_numpy().tolist()]
PREFIXED = FRAME.assign(label="__label__" + FRAME["label"])
SAVED = {
    "clean.csv": CSV,
    "crlf.csv": CSV.replace("\n", "\r\n"),
    "cr.csv": CSV.replace("\n", "\r"),
    **{f"{e}.csv": CSV.encode(e) for e in ["utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"]},
    **{f"sep{ord(sep)}.csv": FRAME.to_csv(sep=sep, index=False) for sep in ";|\t"},
    "declared.csv": "sep=:\n" + FRAME.to_csv(sep=":", index=False),
    "excel-unicode.txt": FRAME.to_csv(sep="\t", index=False).encode("utf-16"),
    "no-extension": CSV,
    "index.csv": FRAME.to_csv(),
    "backslashes.csv": FRAME.to_csv(index=False, doublequote=False, escapechar="\\", quoting=1),
    "title.csv": "Reviews\nExported in May, 2024\n\n" + CSV,
    "padded-title.csv": "Reviews,,\n,,\n" + CSV + ",,\n",
    "shouting.csv": CSV.replace("id,text,label", " ID , TEXT ,Label "),
    "other-names.csv": CSV.replace("id,text,label", "nr,Antwort,Gefühl"),
    "no-header.csv": FRAME.to_csv(index=False, header=False),
    **{
        f"fasttext{number}.csv": PREFIXED[columns].to_csv(index=False, header=False, **options)
        for number, (columns, options) in enumerate(
            [
                (["label", "text"], {}),
                (["label", "text"], {"sep": ";"}),
                (["label", "text"], {"sep": "\t"}),
                (["label", "text"], {"quoting": csv.QUOTE_ALL}),
                (["id", "text", "label"], {}),
            ]
        )
    },
    "fasttext.train": PREFIXED[["label", "text"]].to_csv(index=False, header=False),
    "joined.csv": CSV.replace("3,It", "id,text,label\n3,It"),
    "total.csv": CSV + "Total,6,6\n",
    "spellings.csv": CSV.replace('acting",pos', 'acting",POS '),
    "lines.jsonl": FRAME.to_json(orient="records", lines=True),
    "lines.json": FRAME.to_json(orient="records", lines=True),
    **{
        f"{orient}.json": FRAME.to_json(orient=orient)
        for orient in ["records", "columns", "index", "split", "table", "values"]
    },
    "lists.json": json.dumps(FRAME.to_dict("list")),
    "wrapped.json": json.dumps({"count": 6, "result": {"items": FRAME.to_dict("records")}}),
    "nested.json": json.dumps([{"post": {"text": t}, "label": [y]} for _, t, y in ROWS[1:]]),
    "table.parquet": FRAME.astype({"label": "category"}).to_parquet(),
    "book.xlsx": workbook(Notes=[["Collected in May"]], Data=[["Reviews"], [], *ROWS]),
}


@pytest.mark.parametrize("name", SAVED)
def test_however_it_was_saved_the_result_is_the_same(read, name):
    assert contents(read(SAVED[name], name)) == (TEXTS, LABELS)


@pytest.mark.filterwarnings("ignore:.*(Skipped|guess|Only the sheet)")
@pytest.mark.parametrize("name", SAVED)
def test_a_stream_gives_the_same_texts(tmp_path, name):
    content = SAVED[name]
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    assert list(stream_texts(tmp_path / name)) == TEXTS


def test_it_says_what_it_took_and_skipped(read):
    found = read("Survey\n\nReview Text,Stars\ngood,1\n\n,2\nbad,\nfine,1.0\n".encode("cp1252"))
    assert contents(found) == (["good", "fine"], ["1", "1"])
    assert (found.text_column, found.label_column) == ("Review Text", "Stars")
    assert found.skipped == {"above the header": 1, "empty row": 1, "no text": 1, "no label": 1}
    assert "read as one, '1'" in found.notes[-1]


@pytest.mark.parametrize(
    ("spellings", "label"),
    [
        (["1", "1.0", "+1", "1,0", "1.00E+00"], "1"),
        (["pos", "POS ", "Pos", "pos."], "pos"),
        (["iyi", "İYİ"], "iyi"),
        (["é", "e\u0301"], "é"),
        *(([label], label) for label in ["007", "10", "null", "<b>", "$x$", "50%", "a|b"]),
    ],
)
def test_label_spellings(read, spellings, label):
    found = read("text;label\n" + "".join(f"a text;{s}\n" for s in [spellings[0], *spellings]))
    assert set(found.labels) == {label}


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Очень хороший фильм, всем советую посмотреть", "cp1251"),
        ("Oyunculuk harikaydı ama kapı kırıktı, teşekkürler", "cp1254"),
        ("Przesyłka dotarła późno i była uszkodzona", "cp1250"),
        ("Příliš žluťoučký kůň úpěl ďábelské ódy", "cp1250"),
        ("Þetta er þýðing á nýjum þætti í dag", "cp1252"),
        ("Très déçu, el niño está aquí", "cp1252"),
        ("この映画はとても面白かったので、もう一度見たいです", "cp932"),
        ("这部电影非常好看，我们都很喜欢里面的故事", "gb18030"),
    ],
)
def test_windows_code_pages(read, text, encoding):
    found = read(f"text;label\n{text};a\n{text};b\n".encode(encoding))
    assert found.texts == [text, text]
    assert "is a guess" in found.notes[-1]


def test_a_given_encoding_is_used_and_a_wrong_one_is_named(read, tmp_path):
    content = "text\nnaïve\n".encode("mac_roman")
    assert read(content, encoding="mac_roman").texts == ["naïve"]
    (tmp_path / "a.csv").write_bytes(content)
    assert list(stream_texts(tmp_path / "a.csv", encoding="mac_roman")) == ["naïve"]
    with pytest.raises(ReadError, match=r"not utf-8 near.*na\\x95ve"):
        read(content, encoding="utf-8")
    with pytest.raises(ReadError, match="unknown encoding: ansl"):
        read(content, encoding="ansl")


def test_a_dataset_takes_an_encoding_and_owns_up_to_a_guess(tmp_path):
    (path := tmp_path / "a.csv").write_bytes("text\nun café naïve\n".encode("mac_roman"))
    given = load_dataset({"path": path, "encoding": "mac_roman"})
    assert given.texts == ["un café naïve"] and "guess" not in given.source
    assert "guess" in load_dataset(path).source
    with pytest.raises(ReadError, match='"encoding": "NAME"'):
        load_dataset({"path": path, "encoding": "utf-8"})


def test_a_given_encoding_reads_what_looks_binary(read):
    content = "text\nso \x1b[1mgood\x1b[0m\n\x1a"
    assert read(content, encoding="utf-8").texts == ["so \x1b[1mgood\x1b[0m"]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_first_accent_may_come_late(read, encoding):
    content = ("plain words " * 99 + "\n") * 300 + "a naïve café"
    assert read(content.encode(encoding), "a.txt").texts[-1] == "a naïve café"


@pytest.mark.parametrize(
    ("name", "content", "texts", "labels"),
    [
        ("a.txt", 'Yes, sure\n\n"No", he said\n', ["Yes, sure", '"No", he said'], None),
        ("a.txt", "[1] a note\n[2] more\n", ["[1] a note", "[2] more"], None),
        ("a.csv", 'text\nYes, sure\n"No, no"\n', ["Yes, sure", "No, no"], None),
        ("a.csv", "good film,pos\nbad film,neg\n", ["good film", "bad film"], ["pos", "neg"]),
        ("a.csv", 'text,label\n"Top" film,a\nbad,b\n', ['"Top" film', "bad"], ["a", "b"]),
        ("a.tsv", 'label\ttext\na\t"Up\nb\tdown"\n', ['"Up', 'down"'], ["a", "b"]),
        ("a.txt", "__label__a good, yes\nbad __label__b\n", ["good, yes", "bad"], ["a", "b"]),
        (
            "a.csv",
            "__label__a,good tea here\n__label__b,bad\n",
            ["good tea here", "bad"],
            ["a", "b"],
        ),
        ("a.csv", "__label__a,so, so\n__label__b,bad\n", ["so, so", "bad"], ["a", "b"]),
        ("a.csv", "__label__a, so, so\n__label__b, no, no\n", ["so, so", "no, no"], ["a", "b"]),
        ("a.csv", "__label__a,so, so\n__label__b,no, no\n", ["so, so", "no, no"], ["a", "b"]),
        ("a.csv", '"__label__a so, ""so"""\n__label__b no\n', ['so, "so"', "no"], ["a", "b"]),
        ("a.txt", "__label__a;good tea\n__label__b;bad\n", ["good tea", "bad"], ["a", "b"]),
        ("a.txt", "__label__a|b good tea\n__label__c bad\n", ["good tea", "bad"], ["a|b", "c"]),
        (
            "a.tsv",
            "__label__so so\tweak tea\n__label__no\tbad\n",
            ["weak tea", "bad"],
            ["so so", "no"],
        ),
        (
            "a.csv",
            "__label__a hot,sweet\n__label__b cold,no\n",
            ["hot,sweet", "cold,no"],
            ["a", "b"],
        ),
        ("a.jsonl", '{"text": "one record", "spans": [[0, 3], [4, 9]]}', ["one record"], None),
        ("a.csv", "text,label\ntext,a\nsome more,b\n", ["text", "some more"], ["a", "b"]),
        ("a.csv", "shop,review\nThe Old Mill,so good\n", ["so good"], None),
        ("a.csv", "label,text\na,one\rtwo\n", ["one two"], ["a"]),
        ("a.json", '["one", "two"]', ["one", "two"], None),
        ("a.json", '{"a": ["so good"], "b": ["so bad"]}', ["so good", "so bad"], ["a", "b"]),
        ("a.jsonl", '{"text": ["so", "good"], "label": 1.0}', ["so good"], ["1"]),
        ("a.jsonl", '{"text": "cut \\ud83d"}', ["cut \ufffd"], None),
        ("a.csv", "text,label\nto predict,\n", ["to predict"], None),
    ],
)
def test_other_layouts(read, name, content, texts, labels):
    assert contents(read(content, name)) == (texts, labels)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "__label__tea __label__milk how long to brew\n"),
        ("a.csv", "__label__tea,__label__milk,how long to brew\n"),
        ("a.jsonl", '{"text": "how long to brew", "label": ["tea", "milk"]}\n'),
    ],
)
def test_several_labels_do_not_matter_to_the_texts_alone(read, tmp_path, name, content):
    assert contents(read(content, name, label=False)) == (["how long to brew"], None)
    (tmp_path / name).write_text(content)
    assert list(stream_texts(tmp_path / name)) == ["how long to brew"]
    with pytest.raises(ReadError, match="label=False"):
        read(content, name)


@pytest.mark.parametrize("header", ["v1,v2,,,", "v1,v2,Unnamed: 2,Unnamed: 3,", "v1,v2,a,b,c"])
def test_a_nearly_empty_column_is_not_the_text(read, header):
    texts = [f"see you at gate {i}" for i in range(40)]
    spilt = {3: "and bring the tickets", 20: "or call me before that"}
    rows = [f"{'ham' if i % 3 else 'spam'},{t},{spilt.get(i, '')},," for i, t in enumerate(texts)]
    found = read("\n".join([header, *rows]))
    assert (found.texts, found.label_column) == (texts, "v1")
    assert ("2 text(s) may go on" in found.notes[0]) == ("a,b" not in header)


def test_a_new_key_on_each_row_costs_no_cell_on_the_others(read):
    lines = (json.dumps({"text": f"text {i}", f"key {i}": "x"}) for i in range(2000))
    content = "\n".join(lines)
    read(content[: content.index("\n")], "a.jsonl")  # so that imports are not counted
    tracemalloc.start()
    found = read(content, "a.jsonl")
    most = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found.texts == [f"text {i}" for i in range(2000)]
    assert most < 10e6  # a full table of 2,000 columns takes 32 MB


def test_an_unquoted_line_break_is_pointed_out(read):
    found = read("text,label\nfine,a\nfirst half\nsecond half,b\n")
    assert "too few cells, first on line 3" in found.notes[0]


def test_a_text_that_excel_took_for_a_formula(read):
    rows = [["text"], ["=-great film"], ["#NAME?"]]
    before, after = zipfile.ZipFile(io.BytesIO(workbook(Data=rows))), io.BytesIO()
    with zipfile.ZipFile(after, "w") as archive:
        for name in before.namelist():
            xml = before.read(name).replace(b'<c r="A2">', b'<c r="A2" t="e">')
            archive.writestr(name, re.sub(rb"<v ?/>|<v></v>", b"<v>#NAME?</v>", xml))
    assert openpyxl.load_workbook(after, data_only=True)["Data"]["A2"].value == "#NAME?"
    assert read(after.getvalue(), "a.xlsx").texts == ["=-great film", "#NAME?"]


def test_typed_parquet_columns(read):
    columns = {
        "post": [{"text": "so good"}, None, {"text": "so bad"}],
        "Label": ["x", "y", "x"],
        "label": pa.array([0.1, 0.2, 0.3], pa.float32()),
        "time": pa.array([2**62] * 3, pa.timestamp("ms", "Europe/Paris")),
        "embedding": [[0.5, 1.5]] * 3,
    }
    parquet.write_table(pa.table(columns), file := io.BytesIO())
    found = read(file.getvalue(), "a.parquet", label="label")
    assert contents(found) == (["so good", "so bad"], ["0.1", "0.3"])


def test_a_very_long_cell(read):
    text = "word " * 100_000 + "end"
    assert read(f'text,label\n"{text}",a\nshort,b\n').texts == [text, "short"]


def test_choosing_columns(read):
    table = "Question,Answer,stars,sentiment\nhow are you,very well thanks,5,pos\n"
    with pytest.raises(ReadError, match="'Question' or 'Answer'.*'stars'.*text=NAME"):
        read(table)
    with pytest.raises(ReadError, match="'stars' or 'sentiment'.*label=NAME"):
        read(table, text="answer")
    with pytest.raises(ReadError, match="no column 'anwser'.*'Answer'"):
        read(table, text="anwser")
    assert contents(read(table, text=" answer", label=3)) == (["very well thanks"], ["5"])
    assert read(table, text="1", label=False).labels is None


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "", "empty"),
        ("a.csv", "text,label\n", "no rows"),
        ("a.csv", "text,label\nfine,a\nwell, no,b\nok,a\n", "Line 3 has 3 cells"),
        ("a.csv", 'text,label\n"fine, yes",a\n"open,b\nok,a\n', "line 3 has a quote"),
        ("a.csv", "text,label,note\nfine,a,\nwell, no,b,\nok,a,\n", "Line 3 has 4 cells"),
        ("a.csv", f"item_description,Q1\na red hat,{'so good ' * 9}\n", "could be in"),
        ("a.csv", "<!DOCTYPE html>\n<title>Sign in</title>\n", "download it again"),
        ("a.parquet", "version https://git-lfs.github.com/spec/v1\nsize 9\n", "git-lfs"),
        ("a.jsonl", '{"text": "a", "Label": "x", "label": "y"}', "'Label' or 'label'"),
        ("a.jsonl", f'{{"text": "a", "label": {"9" * 5000}}}', "too long for a label"),
        ("a.xml", "<rows>\n<text>good tea</text>\n</rows>\n", "Save it as CSV"),
        ("a.jsonl", '{"turns": [{"said": "hello there"}]}\n' * 2, "No column looks like texts"),
        ("a.csv", "id,text,label\n1,,a\n2,,b\n", "'text' the right column"),
        ("a.csv", "id,label\n1,a\n2,b\n", "No column looks like texts"),
        ("a.csv", "text,text\na b,c d\n", "could be in"),
        ("a.csv", bytes(range(256)) * 4, "not text"),
        ("a.xls", b"\xd0\xcf\x11\xe0" + bytes(99), "Save it as xlsx"),
        ("a.xlsx", SAVED["book.xlsx"][:900], "damaged"),
        ("a.parquet", SAVED["table.parquet"][:900], "not a whole Parquet"),
        ("a.jsonl", '{"text": "a"}\n{"text": \n', "not valid JSON at line"),
        ("a.jsonl", '{"text": "a", "label": ["x", "y"]}', "several labels"),
        ("a.jsonl", '{"text": "a", "text": "b"}', "two values"),
        ("a.txt", "__label__a __label__b text\n", "several labels"),
        ("a.json", "[" * 101 + "]" * 101, "nested over 100"),
        ("a.json", "[" * 100_000, "nested over 100"),
    ],
    ids=lambda value: repr(value)[:20] if isinstance(value, str) else "bytes",  # a zip holds a time
)
def test_refusals_name_the_cause(read, name, content, message):
    with pytest.raises(ReadError, match=f"Cannot read {name}.*{message}"):
        read(content, name)


@pytest.mark.parametrize("reader", [read_texts, stream_texts, load_dataset])
def test_a_wrong_path_or_file_is_one_line_in_jupyter(reader, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "page.csv").write_text("<!DOCTYPE html>")
    with pytest.raises(FileNotFoundError) as missing:
        reader("data/nothing.csv")
    with pytest.raises(ReadError) as wrong:
        reader("page.csv")
    # IPython shows these lines in place of the traceback.
    [path], [page] = missing.value._render_traceback_(), wrong.value._render_traceback_()
    assert "nothing.csv" in path and str(tmp_path / "data") in path
    assert "page.csv" in page and "\n" not in path + page


@pytest.mark.parametrize("reader", [read_texts, stream_texts])
def test_a_run_is_told_which_file_was_read(reader, tmp_path):
    (path := tmp_path / "a.csv").write_text(CSV, "utf-8")
    noted = []
    with run_inputs.noting(noted.append):
        reader(path)
    assert {entry["file"] for entry in noted} == {str(path)}


cells = st.text(st.sampled_from(" ,;|\t\n\"'\\{[=é中я1ab"), max_size=12).map(str.strip).filter(bool)
records = st.lists(st.tuples(cells, st.sampled_from(["a", "b c", "NA", "1"])), min_size=1)


@seeded
@given(
    records,
    st.sampled_from(",;|\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_any_table_survives_csv(read, rows, separator, quoting, encoding):
    file = io.StringIO()
    csv.writer(file, delimiter=separator, quoting=quoting).writerows([("text", "label"), *rows])
    texts, labels = contents(read(file.getvalue().encode(encoding)))
    assert list(zip(texts, labels, strict=True)) == rows


@seeded
@given(records, st.booleans())
def test_any_table_survives_json(read, rows, lines):
    objects = [{"text": text, "label": label} for text, label in rows]
    content = "\n".join(map(json.dumps, objects)) if lines else json.dumps(objects, indent=1)
    assert list(zip(*contents(read(content, "a.json")), strict=True)) == rows


@settings(seeded, max_examples=300)
@given(st.sampled_from(list(SAVED)), st.floats(0, 1), st.integers(0, 30), st.binary(max_size=4))
def test_a_damaged_file_is_read_or_refused_but_never_crashes(read, name, where, cut, junk):
    content = SAVED[name].encode() if isinstance(SAVED[name], str) else SAVED[name]
    place = int(where * len(content))
    try:
        found = read(content[:place] + junk + content[place + cut :], name)
    except ReadError as error:
        assert name in str(error)
    else:
        assert all(found.texts)
        assert found.labels is None or len(found.labels) == len(found.texts)


def test_a_lone_json_line_is_a_record_whatever_lists_it_holds(read):
    line = json.dumps({"review": "good tea", "replies": [{"text": "so it is"}, {"text": "no"}]})
    assert read(line, "a.jsonl").texts == ["good tea"]


def test_an_empty_label_column_is_blamed_and_not_the_texts(read):
    with pytest.raises(ReadError, match="'mood'"):
        read("text,mood\ngood tea,\nbad tea,\n", "a.csv", label="mood")
