import csv
import json
import os
import signal
import subprocess
import sys
from datetime import date
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from typer.testing import CliRunner

from paravec import ClusterDriven, load
from paravec.classifier import predict_command
from paravec.cli import app
from paravec.data.readers import streams

KINDS = {"NA": "a cat with fur", "007": "some tea and jam", "=1+1": "the bus is late"}
ROWS = [[f"{KINDS[label]} number {k}", label] for k, label in enumerate([*KINDS] * 12)]


def paravec(*arguments, code=0):
    done = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == code, done.output
    return done.output


def write(path, rows):
    with Path(path).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def read(path="out.csv"):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    unlabelled = [["nobody labelled this one", ""]]
    table = write(folder / "a.csv", [["answer", "label"], *ROWS, *unlabelled])
    said = paravec("train", table, "--out", folder / "model")
    scores = {line[:15].strip(): line.split()[-2:] for line in said.splitlines()}
    assert scores["Majority class"] == ["33.3", "16.7"]
    assert scores["TF-IDF"] == scores["This classifier"] == ["100.0", "100.0"]
    assert "1 texts have no label" in said and "Beware" not in said
    return folder / "model"


@pytest.mark.parametrize("streamed", [False, True])
def test_every_row_and_column_is_kept_and_no_cell_is_a_formula(model, monkeypatch, streamed):
    if streamed:
        monkeypatch.setattr(streams, "SMALL_FILE", 0)
        monkeypatch.setattr(streams, "SAMPLE_ROWS", 2)
        monkeypatch.setattr(predict_command, "BATCH_CHARACTERS", 200)
    header = ["id", "predicted", "Answer"]
    rows = [
        ["01", "@x", 'thé "tea",\nand jam'],
        ["-2", "", ""],
        ["", "", ""],
        ["3", "", "=cat fur"],
    ]
    write("b.csv", [header, *rows, ["4", "NA", "the bus"]])
    paravec("predict", model, "b.csv", "--out", "out.csv")
    assert Path("out.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    assert [row[:-1] for row in read()] == [
        [*header, "predicted 2"],
        ["01", "'@x", 'thé "tea",\nand jam', "007"],
        ["-2", "", "", ""],
        ["", "", "", ""],
        ["3", "", "'=cat fur", "NA"],
        ["4", "NA", "the bus", "'=1+1"],
    ]
    assert float(read()[-1][-1]) == pytest.approx(
        load(model).predict_proba(["the bus"]).max(), 1e-3
    )


def test_other_formats_keep_their_empty_rows_and_late_columns(model):
    records = [{"text": "a cat with fur"}, {"text": ""}, {"text": "tea and jam", "late": "x"}]
    Path("b.jsonl").write_text("\n".join(map(json.dumps, records)))
    pd.DataFrame(records).to_excel("b.xlsx", index=False)
    Path("b.csv").write_text("text\na cat with fur\n\ntea and jam\n\n")
    for name in ("b.csv", "b.xlsx", "b.jsonl"):
        paravec("predict", model, name, "--out", "out.csv", "--force")
        assert [row[-2] for row in read()] == ["predicted", "NA", "", "007"]
    assert [row[1] for row in read()] == ["late", "", "", "x"]


def test_a_missing_text_column_is_not_guessed(model):
    write("b.csv", [["id", "title"], *([k, f"the cat number {k}"] for k in range(5))])
    said = paravec("predict", model, "b.csv", "--out", "out.csv", code=2)
    assert "'answer'" in said and "--text NAME" in said and not Path("out.csv").exists()
    paravec("predict", model, "b.csv", "--out", "out.csv", "--text", "title")
    assert read()[1][2] == "NA"
    write("ids.csv", [["id"], *([k] for k in range(5))])
    assert "--text NAME" in paravec("predict", model, "ids.csv", "--out", "ids_out.csv", code=2)
    write("bare.csv", [["Some tea, and some jam."], ["The bus is late again."]])
    paravec("predict", model, "bare.csv", "--out", "out.csv", "--force")
    assert [row[1] for row in read()[1:]] == ["007", "'=1+1"]


def test_no_file_is_replaced_unasked_or_by_half(model, monkeypatch):
    write("b.csv", [["answer", "label"], *ROWS])
    Path("out.csv").write_text("mine")
    assert "--force" in paravec("predict", model, "b.csv", "--out", "out.csv", code=2)
    assert "--force" in paravec("train", "b.csv", "--out", "out.csv", code=2)
    paravec("predict", model, "b.csv", "--out", "b.csv", "--force", code=2)

    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("paravec.TextClassifier.predict_proba", interrupt)
    paravec("predict", model, "b.csv", "--out", "out.csv", "--force", code=130)
    assert Path("out.csv").read_text() == "mine" and len(list(Path().iterdir())) == 2


def test_a_test_folder_is_scored_and_not_trained_on():
    for part, extra in [("train", []), ("test", [["a zebra with stripes", "NA"]])]:
        Path("data").mkdir(exist_ok=True)
        write(f"data/{part}.csv", [["text", "label"], *ROWS, *extra])
    said = paravec("train", "data", "--out", "m")
    assert "On 1 texts" in said and "36 test texts are not scored" in said
    assert "with stripes" not in load("m").explain("a zebra with stripes", topn=None)


def test_a_classifier_that_learned_nothing_says_so():
    rows = [[f"some words, number {k}", "rare" if k % 6 == 0 else "usual"] for k in range(36)]
    assert "--balanced" in paravec("train", write("a.csv", [["text", "label"], *rows]), "--out=m")


def test_texts_of_unknown_words_are_counted(model):
    write("b.csv", [["answer"], ["zzz qqq"], [""], ["a cat"], ["!!!"]])
    assert "2 of them have no word" in paravec("predict", model, "b.csv", "--out", "out.csv")


def test_unlabelled_texts_come_from_the_column_of_the_labelled_ones():
    write("a.csv", [["answer", "label"], *ROWS])
    both = [["what has the zebra got", "the okapi has stripes"]] * 3
    write("more.csv", [["text", "answer"], *both])
    said = paravec("train", "a.csv", "--unlabelled", "more.csv", "--out", "m")
    assert said.count("'answer'") == 2 and "'text'" not in said
    write("more.csv", [["first", "second"], *both])
    said = paravec("train", "a.csv", "--unlabelled", "more.csv", "--out", "m2", code=2)
    assert "'text'" in said and "--text" not in said


def test_wrong_files_get_their_cure():
    write("one.csv", [["text", "label"], *([text, "same"] for text, _ in ROWS)])
    assert "another class" in paravec("train", "one.csv", "--out", "m", code=2)
    write("none.csv", [["text"], *(row[:1] for row in ROWS)])
    assert "--label NAME" in paravec("train", "none.csv", "--out", "m", code=2)
    ClusterDriven(vector_size=2, epochs=1).fit([text for text, _ in ROWS]).save("m")
    assert "paravec train" in paravec("predict", "m", "none.csv", "--out", "out.csv", code=2)


def test_rows_with_empty_cells_are_not_titles(model):
    rows = [["ticket", "text", "owner", "notes"], ["T1", "a cat with fur", "", ""]]
    rows += [["T2", "the bus is late", "", ""], ["T3", "review", "Ann", "text"]]
    rows += [["T4", "some tea and jam", "Bo", "soon"]]
    paravec("predict", model, write("b.csv", rows), "--out", "out.csv")
    assert [row[:4] for row in read()] == rows
    assert [read()[k][4] for k in (1, 2, 4)] == ["NA", "'=1+1", "007"]
    said = paravec("predict", model, write("c.csv", [["Tickets"], [], *rows]), "--out", "c_out.csv")
    assert "Left out 1 row" in said and read("c_out.csv") == read()


def test_a_short_first_record_is_no_second_header(model):
    rows = [["Ref", "Issue"], ["Q1", "Broken"]]
    rows += [[f"Q{k}", "The bus is late again, and so am I."] for k in range(2, 9)]
    paravec("predict", model, write("b.csv", rows), "--out", "out.csv", "--text", 2)
    assert [row[:2] for row in read()] == rows


def test_totals_and_repeated_headers_are_copied_without_a_label(model):
    rows = [["text", "n"], ["a cat", "1"], ["text", "n"], ["the bus", "2"], ["Total", "3"]]
    paravec("predict", model, write("b.csv", rows), "--out", "out.csv")
    assert [row[:2] for row in read()] == rows
    assert [row[2] for row in read()[1:]] == ["NA", "", "'=1+1", ""]


def test_numbers_stay_as_typed(model):
    numbers = ["-1,50", "-1,234.00", "-1.5E-05", "-1 234,5", "-1.234,50 €", "-$5", "+3%", "-"]
    formulas = ["-1+2", "+44 20 7946", "-A1", "-2e"]
    write("b.csv", [["text", "amount"], *(["a cat", cell] for cell in numbers + formulas)])
    paravec("predict", model, "b.csv", "--out", "out.csv")
    assert [row[1] for row in read()[1:]] == numbers + [f"'{cell}" for cell in formulas]


def test_a_workbook_keeps_its_zeros_and_dates(model):
    book = openpyxl.Workbook()
    book.active.append(["text", "zip", "phone", "price", "exact", "day"])
    book.active.append(["a cat", 501, 123456, 2.2, 2.204, date(2024, 5, 1)])
    for column, form in zip("BCDE", ["00000", "000\\-0000", "0.00", "0.00"], strict=True):
        book.active[f"{column}2"].number_format = form
    book.save("b.xlsx")
    paravec("predict", model, "b.xlsx", "--out", "out.csv")
    assert read()[1][1:6] == ["00501", "012-3456", "2.20", "2.204", "2024-05-01"]
    paravec("predict", model, "b.xlsx", "--out", "out.xlsx")
    row = openpyxl.load_workbook("out.xlsx").active[2]
    assert (row[1].value, row[4].value, row[5].value.date()) == ("00501", 2.204, date(2024, 5, 1))


def test_parquet_keeps_its_zones_lists_and_types(model):
    when = pd.Timestamp("2024-05-01 12:00", tz="Europe/Paris")
    frame = pd.DataFrame({"text": ["a cat"] * 300, "when": when, "n": range(300)})
    frame["vector"] = [[0.5, 1.5]] * 300
    frame.to_parquet("b.parquet")
    paravec("predict", model, "b.parquet", "--out", "out.csv")
    copied = pd.Timestamp(read()[1][1])
    assert (copied, copied.utcoffset(), read()[1][3]) == (when, when.utcoffset(), "[0.5, 1.5]")
    paravec("predict", model, "b.parquet", "--out", "out.parquet")
    labelled = pd.read_parquet("out.parquet")
    pd.testing.assert_frame_equal(labelled[list(frame)], pd.read_parquet("b.parquet"))
    assert set(labelled["predicted"]) == {"NA"}


def test_json_keeps_its_lists_and_digits(model):
    line = '{"text": "a cat", "tags": [{"k": 1}, "x y"], "none": [], "v": 1.10, "ok": true'
    Path("b.jsonl").write_text(line + "}\n")
    paravec("predict", model, "b.jsonl", "--out", "out.csv")
    assert read()[1][1:4] == ['[{"k": 1}, "x y"]', "[]", "1.10"]
    paravec("predict", model, "b.jsonl", "--out", "out.jsonl")
    assert Path("out.jsonl").read_text().startswith(line)


@pytest.mark.parametrize("out", ["out.xlsx", "out.parquet", "out.jsonl"])
def test_other_formats_hold_text_as_text(model, out):
    rows = [["+ve", "=the bus", "007"], ["", "", ""], ["_x0041_ \x1b", "tea and jam", "#N/A"]]
    write("b.csv", [["note", "text", "note"], *rows])
    paravec("predict", model, "b.csv", "--out", out, "--encoding", "utf-8")
    paravec("predict", model, out, "--out", "again.jsonl", "--encoding", "utf-8")
    lines = Path("again.jsonl").read_text().splitlines()
    copied = [[value or "" for value in json.loads(line).values()][:4] for line in lines]
    assert copied == [[*row, label] for row, label in zip(rows, ["=1+1", "", "007"], strict=True)]
    if out.endswith("xlsx"):
        assert {cell.data_type for cell in openpyxl.load_workbook(out).active[2][:4]} == {"s"}


def test_a_text_too_long_for_a_sheet_is_refused_and_not_cut(model):
    write("b.csv", [["text"], ["a cat " * 6000]])
    assert ".csv" in paravec("predict", model, "b.csv", "--out", "out.xlsx", code=2)
    assert [path.name for path in Path().iterdir()] == ["b.csv"]


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
@pytest.mark.parametrize("command", ["train", "predict"])
def test_a_signal_to_end_leaves_nothing_behind(model, monkeypatch, command, name):
    number = getattr(signal, name)
    previous = signal.signal(number, signal.SIG_DFL)
    monkeypatch.setattr(os, "fsync", lambda _: signal.raise_signal(number))  # all but written
    write("b.csv", [["answer", "label"], *ROWS])
    inputs = ["b.csv"] if command == "train" else [model, "b.csv"]
    paravec(command, *inputs, "--out", "out.csv", code=128 + number)
    assert signal.signal(number, previous) == signal.SIG_DFL
    assert [path.name for path in Path().iterdir()] == ["b.csv"]


@pytest.mark.skipif(sys.platform != "linux", reason="needs ulimit -v")
def test_a_small_file_needs_little_memory_and_any_terminal_will_do(model):
    write("b.csv", [["metin_ğ", "n"], ["a cat with fur", "1"]])
    command = ["-m", "paravec.cli", "predict", model, "b.csv", "--out=out.csv", "--text=metin_ğ"]
    limited = ["sh", "-c", 'ulimit -v 2000000 && exec "$@"', "sh", sys.executable, *command]
    settings = {"PYTHONIOENCODING": "cp1252", "OPENBLAS_NUM_THREADS": "1"}
    subprocess.run(limited, env=os.environ | settings, check=True, capture_output=True)
    assert read()[1][2] == "NA"


def test_a_terminal_that_lacks_a_letter_stops_no_command():
    write("a.csv", [["metin_ğ", "label"], *ROWS])
    for arguments in (["list"], ["train", "a.csv", "--out=m"]):
        assert CliRunner(charset="cp1252").invoke(app, arguments).exit_code == 0
