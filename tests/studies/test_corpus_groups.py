import pytest

from paravec import ParagraphVector
from paravec.experiments import Experiment
from paravec.studies.corpus_groups import grouped, try_epochs


@pytest.fixture
def notebook(tmp_path):
    return Experiment("groups", {"output_dir": str(tmp_path), "jobs": 1})


def test_a_corpus_is_titled_after_its_first_dataset(notebook):
    corpora = grouped(notebook, [["demo_imdb", "demo_rt"], "demo_rt"], limit=50)
    paths = {title: [name["path"] for name in names] for title, names in corpora.items()}
    assert paths == {"IMDB demo": ["demo_imdb", "demo_rt"], "RT demo": ["demo_rt"]}


@pytest.mark.parametrize("groups", [[], [[]], [["demo_rt"], ["demo_rt", "demo_imdb"]]])
def test_corpora_that_could_not_be_titled_are_refused(notebook, groups):
    with pytest.raises(ValueError, match="datasets"):
        grouped(notebook, groups, limit=50)


def test_an_undertrained_model_gets_more_epochs(notebook):
    corpora = grouped(notebook, ["demo_imdb"], limit=600)
    models = {count: ParagraphVector(vector_size=16, epochs=count) for count in (1, 15)}
    tuned = notebook.tune(try_epochs, over={"epochs": models}, corpus=corpora, n_folds=5)
    assert tuned.frame["epochs"].tolist() == [15]
    assert "accuracy" not in tuned.frame
