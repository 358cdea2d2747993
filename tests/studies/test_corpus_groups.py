import pytest

from paravec import ParagraphVector
from paravec.experiments import Experiment
from paravec.studies.corpus_groups import grouped, with_best_epochs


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
    model = ParagraphVector(vector_size=16, epochs=1)
    assert with_best_epochs(notebook, model, corpora, [], 5)["IMDB demo"].epochs == 1
    assert with_best_epochs(notebook, model, corpora, [15], 5)["IMDB demo"].epochs == 15
