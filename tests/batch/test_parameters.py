import pytest

from paravec.batch.planning import plan
from paravec.batch.workspace import Workspace
from paravec.runs.parameter_types import from_text

DEFAULTS = 'epochs = 5  # ours\nrate = 0.1\nlabel = "a"\nseeds = [0]'


@pytest.mark.parametrize(
    ("text", "default", "expected"),
    [
        ("1e-3", 0.1, 0.001),
        ("1", 0.1, 1.0),
        ("1e5", 1, 100_000),
        ("100_000", 1, 100_000),
        ("-1", 1, -1),
        ("false", True, False),
        ("No", True, False),
        ("no", "", "no"),
        ("007", "", "007"),
        ("a: [b, #c=", "", "a: [b, #c="),
        ("[1,2]", [0], [1, 2]),
        ("1, 2", (0,), [1, 2]),
        ("3", [0], [3]),
        ("", [0], []),
        ("1e-2,1", [0, 0.5], [0.01, 1.0]),
        ("no,null,001,10/10,'a,b'", ["x"], ["no", "null", "001", "10/10", "a,b"]),
        ("[[l1, '001', 1e-2]]", [["l2", "110", 0.1]], [["l1", "001", 0.01]]),
        ("{a: 1e-1}", {"b": 1.0}, {"a": 0.1}),
        ("null", None, None),
        ("12", None, 12),
        ("1e-3", None, 0.001),
        ("false", None, False),
        ("{path: a.csv, label: 3}", None, {"path": "a.csv", "label": 3}),
        ("reviews #2.csv", None, "reviews #2.csv"),
        ("[a, {b: 1e-1}]", None, ["a", {"b": 0.1}]),
        ("{a: [1], b: x}", {}, {"a": [1], "b": "x"}),
        ("{work}/[a].csv", "imdb", "{work}/[a].csv"),
        ("{path: 2020, text: no, label: 3}", "imdb", {"path": "2020", "text": "no", "label": 3}),
        ("{path: a, tokenizer: b.c:d}", "imdb", {"path": "a", "tokenizer": "b.c:d"}),
        ("imdb,{path: a, label: false}", ["rts"], ["imdb", {"path": "a", "label": False}]),
        ("[no, 10]", "", ["no", "10"]),
        ("{path: yelp, limit: 300}", "imdb", {"path": "yelp", "limit": 300}),
    ],
)
def test_a_value_takes_the_type_of_its_default(text, default, expected):
    assert repr(from_text(text, default)) == repr(expected)


@pytest.mark.parametrize(
    ("text", "default", "message"),
    [
        ("2.5", 1, "a whole number, not '2.5'"),
        ("true", 1, "a whole number"),
        ("", 1, "a whole number"),
        ("fast", 0.1, "a number, not 'fast'"),
        ("nan", 0.1, "a number"),
        ("[1]", 0.1, "not a list"),
        ("1", True, "true or false"),
        ("1,x", [0], "a whole number, not 'x'"),
        ("[1,2", [0], "brackets"),
        ("{pth: a.csv}", "imdb", "without a path"),
        ("[a, b]", "imdb", "not a list"),
    ],
)
def test_an_ill_typed_value_is_refused(text, default, message):
    with pytest.raises(ValueError, match=message):
        from_text(text, default)


@pytest.mark.parametrize(
    ("text", "expected"), [("false", False), ("3", 3), ("'3'", "3"), ("no", "no"), ("007", "007")]
)
def test_a_column_is_a_name_a_number_or_false(project, text, expected):
    project.add("one", parameters='label = ""', standard=f"label: {text}")
    for task in (
        *plan(Workspace.find(), "standard"),
        *plan(Workspace.find(), "demo", [], [f"label={text}"]),
    ):
        assert repr(task.settings["label"]) == repr(expected)


def test_params_beats_the_profile_and_set_beats_both(project):
    project.add("one", parameters=f'{DEFAULTS}\ndata = ["imdb"]', standard="rate: 1\nepochs: 9")
    mine = project.root / "mine.yaml"
    mine.write_text("epochs: 3\nseeds: [1]\ndata:\n- rts\n- path: a.csv\n  text: body\n")
    (task,) = plan(Workspace.find(), "standard", [], ["seeds=2"], mine)
    data = ["rts", {"path": "a.csv", "text": "body"}]
    assert task.settings == {"rate": 1.0, "epochs": 3, "seeds": [2], "data": data}
    assert project.paravec("run", "standard", "--params", "mine.yaml", "--publish").exit_code == 2


def test_set_beats_the_params_file_and_reaches_the_notebooks_that_know_it(project):
    project.add("one", parameters=DEFAULTS, standard="rate: 1e-3\nlabel: no\nepochs: 9")
    project.add("two")
    one, two = plan(Workspace.find(), "standard", [], ["epochs=2"])
    assert one.settings == {"rate": 0.001, "label": "no", "epochs": 2}
    assert two.settings == {}


@pytest.mark.parametrize(
    ("arguments", "standard", "message"),
    [
        ("demo --set rate=1 epocs=3", "", "Did you mean 'epochs'?"),
        ("demo --set=rate=1 epochs=x", "", "In one, epochs takes a whole number"),
        ("demo --set rate=1 --only two --set epochs=3", "", "no parameter 'rate' in two"),
        ("demo --only one twoo", "", "Did you mean 'two'?"),
        ("demo --set epochs", "", "KEY=VALUE"),
        ("demo --set jobs=2", "", "Use --jobs"),
        ("demo --jobs 0", "", "--jobs takes"),
        ("standrad", "", "Did you mean 'standard'?"),
        ("paper", "", "one.yaml is missing"),
        ("standard", "seed: [1]", "Did you mean 'seeds'?"),
        ("standard", "seeds: x", "seeds takes a whole number"),
        ("standard", "epochs: '3'", "not the quoted text"),
        ("standard", "epochs: 1\nepochs: 2", "twice"),
        ("standard", "epochs: [", "not valid YAML"),
        ("standard", "- epochs", "name: value"),
        ("demo --publish", "", "standard profile only"),
        ("standard --publish --set epochs=1", "", "takes no --set"),
        ("standard --publish --out figures", "", "inside figures/"),
        ("standard", "replay: true", "Use --replay"),
        ("demo --params absent.yaml", "", "absent.yaml is missing"),
        ("demo --only two --params params/standard/one.yaml", "rate: 1", "no parameter 'rate'"),
        ("demo --sweep epochs=1,2", "", "--only NAME"),
        ("demo --only one --sweep epocs=1,2", "", "Did you mean 'epochs'?"),
        ("demo --only one --sweep epochs=1,x", "", "epochs takes a whole number"),
        ("demo --only one --sweep epochs=[1", "", "check its brackets"),
        ("demo --only one --sweep epochs=", "", "needs values"),
        ("demo --only one --sweep epochs=1 epochs=2", "", "twice"),
        ("standard --only one --sweep epochs=1,2 --publish", "", "--sweep"),
        ("standard --force", "", "with --publish"),
    ],
)
def test_a_mistake_is_named_before_anything_runs(project, arguments, standard, message):
    project.add("one", parameters=DEFAULTS, standard=standard)
    project.add("two")
    result = project.paravec("run", *arguments.split())
    assert result.exit_code == 2
    assert message in result.stderr
    assert sorted(path.name for path in project.root.iterdir()) == ["notebooks", "params"]


def test_a_value_derived_in_the_parameters_cell_is_refused(project):
    project.add("one", parameters="size = 2\ndouble = size * 2")
    assert "Move `double = size * 2`" in project.paravec("run", "demo").stderr


def test_list_shows_defaults_comments_and_profiles(project):
    project.add("one", parameters=DEFAULTS, standard="epochs: 20")
    listed = project.paravec("list").stdout
    assert "one: About one\n  epochs = 5  # ours\n      standard: 20\n  rate = 0.1\n" in listed
