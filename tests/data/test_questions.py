"""Files that could be misread. Every way of reading gives the right rows, or the same question."""

import csv
import io
import json
import random

import openpyxl
import pandas as pd
import pytest
from typer.testing import CliRunner

from paravec import TextClassifier, load
from paravec.cli import app
from paravec.data import load_dataset, read_texts, stream_texts
from paravec.data.readers.limits import ReadError

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

TEXTS = [f"{['très bon thé', 'the bus is late'][k % 2]} and {k} more words" for k in range(20)]


def rows(*labels, form="{text},{label}"):
    pairs = zip(TEXTS, labels * 20, strict=False)
    return "".join(form.format(text=text, label=label) + "\n" for text, label in pairs)


def records(texts):
    return [{"text": text, "label": "ab"[k % 2]} for k, text in enumerate(texts)]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "model"
    TextClassifier(features="tfidf").fit(TEXTS, ["a", "b"] * 10).save(path)
    return path


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("paravec.TextClassifier._checked_parts", lambda self: ["tfidf"])  # quicker


def paravec(*arguments, code=0, **options):
    flags = [f"--{name}={value}" for name, value in options.items()]
    done = CliRunner().invoke(app, [*map(str, arguments), *flags], catch_exceptions=False)
    assert done.exit_code == code, done.output
    return done.output


def saved(path, content):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def assert_all_read(model, path, texts, labels, **options):
    found = read_texts(path, **options)
    assert (found.texts, found.labels.tolist()) == (texts, labels)
    assert load_dataset({"path": path, **options}).labels.tolist() == labels
    paravec("train", path, out="trained", **options)
    assert load("trained").classes_.tolist() == sorted(set(labels))
    layout = {name: value for name, value in options.items() if name not in ("label", "missing")}
    assert list(stream_texts(path, **layout)) == texts
    paravec("predict", model, path, out="out.jsonl", **layout)
    assert pd.read_json("out.jsonl", lines=True)[found.text_column].tolist() == texts


QUOTED = [f"{text}; really" for text in TEXTS]
READ = {
    "a heading that is a label too": (
        "comments,is_reply,rude\n" + rows("rude", "none", form="{text},0,{label}"),
        ["rude", "none"],
        {"label": "rude"},
    ),
    "the same, unnamed": ("text,spam\n" + rows("spam", "ham"), ["spam", "ham"], {}),
    "a label that is a heading too": (rows("review", "comment"), ["review", "comment"], {}),
    "sections": ("text,label\n" + rows("1.1", "1.10", "2.20"), ["1.1", "1.10", "2.20"], {}),
    "NA as a class": ("text,label\n" + rows("0", "1", "NA"), ["0", "1", "NA"], {"missing": False}),
    "a survey's question": ("What did you think of it?,Mood\n" + rows("a", "b"), ["a", "b"], {}),
    "a title": (
        "My survey\n\nAntwort;Note\n" + rows("1", "2", form="{text};{label}"),
        ["1", "2"],
        {},
    ),
}


@pytest.mark.parametrize("case", READ)
def test_evidence_is_acted_on(case, model, tmp_path):
    content, labels, options = READ[case]
    labels = (labels * 20)[:20]
    assert_all_read(model, saved(tmp_path / "a.csv", content), TEXTS, labels, **options)


@pytest.mark.parametrize("quoted", [range(20), range(2, 20), range(3)])
def test_single_quotes_around_texts(model, tmp_path, quoted):
    texts = [QUOTED[k] if k in quoted else TEXTS[k] for k in range(20)]
    file = io.StringIO()
    csv.writer(file, delimiter=";", quotechar="'").writerows(zip("ab" * 10, texts, strict=True))
    assert_all_read(model, saved(tmp_path / "a.csv", file.getvalue()), texts, ["a", "b"] * 10)


def test_single_quotes_around_only_the_texts_with_an_apostrophe(model, tmp_path):
    texts = [*TEXTS[:-1], "it's 'late' again"]
    file = io.StringIO()
    csv.writer(file, delimiter="|", quotechar="'").writerows(zip("ab" * 10, texts, strict=True))
    assert_all_read(model, saved(tmp_path / "a.csv", file.getvalue()), texts, ["a", "b"] * 10)


@pytest.mark.parametrize("mark", ",;|")
def test_a_txt_file_cut_evenly_is_a_table_unless_it_is_prose(model, tmp_path, mark):
    labels = ["late bus", "good tea"]
    path = saved(tmp_path / "a.txt", rows(*labels, form="{text}" + mark + "{label}"))
    assert_all_read(model, path, TEXTS, labels * 10)
    prose = [f"well{mark} {text}" for text in TEXTS]
    assert read_texts(saved(path, "\n".join(prose))).texts == prose


PARTS = {
    "records": records,
    "rows": lambda texts: [list(record.values()) for record in records(texts)],
    "headed rows": lambda texts: [["text", "label"], *PARTS["rows"](texts)],
    "columns": lambda texts: pd.DataFrame(records(texts)).to_dict("list"),
}


@pytest.mark.parametrize("layout", PARTS)
def test_the_parts_of_a_json_file_are_joined(model, tmp_path, layout):
    parts = {"train": PARTS[layout](TEXTS[:14]), "test": PARTS[layout](TEXTS[14:]), "version": 2}
    path = saved(tmp_path / "a.json", json.dumps(parts, indent=1))
    assert_all_read(model, path, TEXTS, ["a", "b"] * 10)
    assert read_texts(path).is_test.tolist() == [False] * 14 + [True] * 6


ASKED = {
    "a wide row above": ("Made by,Ann\ntext,label\n" + rows("a", "b"), "header", 2),
    "two headers": ("Details,Values\nAntwort,Gefühl\n" + rows("a", "b"), "header", 2),
    "a heading that is a label": ("Antwort,a\n" + rows("a", "b"), "header", True),
    "two separators": (rows("a", "b", form="{text};{label};1,5"), "separator", ";"),
}


@pytest.mark.parametrize(("quote", "mark"), [("~", "~"), ("none", '"')])
def test_a_given_quote_is_obeyed(model, tmp_path, quote, mark):
    content = "text,label\n" + rows("a", "b", form=mark + "{text}" + mark + ",{label}")
    texts = [f'"{text}"' for text in TEXTS] if quote == "none" else TEXTS
    assert_all_read(model, saved(tmp_path / "a.csv", content), texts, ["a", "b"] * 10, quote=quote)


@pytest.mark.parametrize("case", ASKED)
def test_a_question_names_the_argument_that_settles_it(case, model, tmp_path):
    content, name, value = ASKED[case]
    path = saved(tmp_path / "a.csv", content)
    for reader in (read_texts, stream_texts, load_dataset):
        with pytest.raises(ReadError, match=f"(?s){TEXTS[0]}.*{name}="):
            reader(path)
    assert f"--{name} " in paravec("train", path, out="m", code=2)
    assert f"--{name} " in paravec("predict", model, path, out="out.csv", code=2)
    assert_all_read(model, path, TEXTS, ["a", "b"] * 10, **{name: value})


def test_a_named_column_fixes_the_header(tmp_path):
    path = saved(tmp_path / "a.csv", "댓글,욕설\n" + rows("욕설", "없음"))
    assert read_texts(path, label="욕설").texts == list(stream_texts(path, "댓글")) == TEXTS


def test_a_named_column_never_costs_a_full_row(tmp_path):
    path = saved(tmp_path / "a.csv", "Part A,Part B\nAntwort,Gefühl\n" + rows("a", "b"))
    with pytest.raises(ReadError, match="header=2"):
        read_texts(path, text="Antwort")
    found = read_texts(path, text="Antwort", header=2)
    assert (found.texts, found.skipped) == (TEXTS, {"above the header": 1})


def test_single_quotes_with_apostrophes_inside_are_asked_about(tmp_path):
    lines = [f"{'ab'[k % 2]};'it's{'; so' * (k % 3)} {text}'" for k, text in enumerate(TEXTS)]
    with pytest.raises(ReadError, match="quote="):
        read_texts(saved(tmp_path / "a.csv", "\n".join(lines)))


def test_na_among_numbers_is_asked_about(model, tmp_path):
    path = saved(tmp_path / "a.csv", "text,label\n" + rows("0", "1", "0", "1", "NA"))
    with pytest.raises(ReadError, match='missing="NA"'):
        read_texts(path)
    assert '--missing "NA"' in paravec("train", path, out="m", code=2)
    found = read_texts(path, missing="NA")
    assert (set(found.labels), found.unlabelled) == ({"0", "1"}, TEXTS[4::5])
    paravec("train", path, out="m", missing="NA")
    assert load("m").classes_.tolist() == ["0", "1"]
    assert list(stream_texts(path, "label"))[4] == "NA"
    paravec("predict", model, path, out="out.csv")
    assert pd.read_csv("out.csv", dtype=str, keep_default_na=False)["label"][4] == "NA"


@pytest.mark.parametrize("error", ["#DIV/0!", "#NAME?", "inf"])
def test_a_spreadsheets_error_among_numbers_is_asked_about(tmp_path, error):
    with pytest.raises(ReadError, match="missing="):
        read_texts(saved(tmp_path / "a.csv", "text,label\n" + rows("0", "1", error)))


@pytest.mark.parametrize("line", [1, 11, 21])
def test_a_line_in_another_encoding_is_named(model, tmp_path, line):
    lines = rows("a", "b").encode().splitlines(keepends=True)
    lines.insert(line - 1, "déjà vu à la télé,a\n".encode("cp1252"))
    path = saved(tmp_path / "a.csv", b"".join(lines))
    for reader in (read_texts, stream_texts):
        with pytest.raises(ReadError, match=f"Line {line} "):
            reader(path)
    assert f"Line {line} " in paravec("train", path, out="m", code=2)
    assert f"Line {line} " in paravec("predict", model, path, out="out.csv", code=2)


@pytest.mark.parametrize(
    "names",
    [("train_text.txt", "train_labels.txt"), ("X.txt", "y.txt"), ("seq.in", "moods.txt")],
)
def test_a_file_of_labels_is_paired_with_its_texts(model, tmp_path, names):
    (folder := tmp_path / "data").mkdir()
    saved(folder / "mapping.txt", "0\tgood\n1\tbad\n")
    texts = saved(folder / names[0], "\n".join(TEXTS))
    saved(folder / names[1], "0\n1\n" * 10)
    found = read_texts(folder)
    assert (found.texts, found.labels.tolist()) == (TEXTS, ["0", "1"] * 10)
    paravec("train", folder, out="m")
    assert load("m").classes_.tolist() == ["0", "1"]
    assert list(stream_texts(texts)) == TEXTS
    assert "one table" in paravec("predict", model, folder, out="out.csv", code=2)
    saved(folder / names[1], "0\n1\n" * 11)
    with pytest.raises(ReadError, match="22 lines"):
        read_texts(folder)


def test_a_test_label_that_training_lacks_is_not_scored(tmp_path):
    (folder := tmp_path / "data").mkdir()
    saved(folder / "train.csv", "text,label\n" + rows("0", "1"))
    saved(folder / "test.csv", "text,label\n" + rows("-1", form="new {text},{label}"))
    assert any("never occur" in note for note in read_texts(folder).notes)
    said = paravec("train", folder, out="m")
    assert "'-1' never occurs" in said and said.count("This classifier") == 1
    with pytest.raises(ReadError, match="'-1'.*never occurs"):
        load_dataset(folder)


PIECES = ["tea", "so good", "review", "text", "Très bon.", "中文", "1", "2,5", "NA", "it's"]
PIECES += [",", ";", "|", '"', "'", "\\", "=", "\n", "the bus is late again"]
HEADERS = [("text", "label"), ("Review", "Stars"), ("comment", "spam"), ("Antwort", "Gefühl"), ()]
CLASSES = [["pos", "neg"], ["0", "1", "2"], ["spam", "ham"], ["review", "other"], ["1.1", "1.10"]]


def random_table(rng):
    """A header, which may be empty, and rows of a text and a label. Each label comes twice."""
    labels = rng.choice(CLASSES) * rng.randint(2, 8)
    rng.shuffle(labels)
    texts = [" ".join(["we", *rng.choices(PIECES, k=rng.randint(0, 8)), "say"]) for _ in labels]
    return rng.choice(HEADERS), list(zip(texts, labels, strict=True))


def write_in_a_random_form(rng, folder, header, pairs):
    form = rng.choice(["csv"] * 6 + ["xlsx", "json", "jsonl", "parquet"])
    path, order = folder / f"a.{form}", rng.choice([1, -1])
    table = [list(row[::order]) for row in [header, *pairs] if row]
    if rng.random() < 0.3:
        table = [[f"T{k}" if k or not header else "ticket", *row] for k, row in enumerate(table)]
    if form not in ("csv", "xlsx"):
        frame = pd.DataFrame(pairs, columns=header or ["text", "label"])
        if form == "parquet":
            frame.to_parquet(path)
        else:
            frame.to_json(path, orient="records", lines=form == "jsonl")
        return path
    if rng.random() < 0.3:
        table.insert(rng.randint(1, len(table)), [])
    if header and rng.random() < 0.3:
        table = [[rng.choice(["Reviews", "Exported in May"])], [], *table]
    if form == "xlsx":
        book = openpyxl.Workbook()
        for row in table:
            book.active.append(row)
        book.save(path)
        return path
    if header == ("text", "label") and rng.random() < 0.3:
        path = path.with_suffix(".txt")
    with path.open("w", encoding=rng.choice(["utf-8", "utf-8-sig", "utf-16"]), newline="") as file:
        style = rng.choice([{}, {"quoting": csv.QUOTE_ALL}])
        csv.writer(file, delimiter=rng.choice(",;|\t"), **style).writerows(table)
    return path


def test_a_random_table_gives_every_row_or_a_question(tmp_path):
    rng, questions = random.Random(0), 0
    for _ in range(400):
        header, pairs = random_table(rng)
        path = write_in_a_random_form(rng, tmp_path, header, pairs)
        try:
            found = read_texts(path)
        except ReadError as error:
            assert header != ("text", "label"), path.read_bytes()
            assert any(
                f"{name}=" in str(error) for name in ("header", "separator", "text", "label")
            )
            questions += 1
        else:
            assert list(zip(found.texts, found.labels, strict=True)) == pairs, path.read_bytes()
            assert list(stream_texts(path)) == found.texts
    assert questions < 60
