import pytest

from paravec.experiments import printed


@pytest.mark.parametrize(
    ("notebook", "name"), [("table1_yelp", "table1"), ("table2_newsgroups", "table2")]
)
def test_positivization_tables_have_the_papers_rows(table, notebook, name):
    accuracy = table(f"{notebook}/{name}")["accuracy"]
    assert list(accuracy.index) == list(printed(f"positivization/{name}").index)
    assert accuracy[["Baseline", "Post", "L1 001", "L2 001"]].between(62, 90).all()

    scores = table(f"{notebook}/scores")
    assert scores.loc["majority class", "accuracy"] == 50
    assert scores.loc["Post", "mass left"] == 0
    assert (scores.loc[["L1 001", "L1 100", "L2 001", "L2 100"], "mass left"] <= 50).all()
    weaker, chosen = scores.loc["L1 111", "λ"]
    assert weaker == pytest.approx(chosen / 10)
    assert accuracy["L1 111"] == scores.loc["L1 111", "accuracy"].iloc[1]


def test_a_stronger_penalty_leaves_less_negative_mass(table):
    for scheme in ("L1 001", "L2 001"):
        left = table("penalty_strength/strengths").loc[scheme, "mass left"]
        assert left.is_monotonic_decreasing
        assert left.iloc[0] > 60 and left.iloc[-1] < 5


def test_a_strong_penalty_is_cheap_on_one_side_and_ruinous_on_both(table):
    scores = table("penalty_strength/combinations")["accuracy"]
    assert scores["L1 101"] > 62 and scores["L1 111"] < 58


def test_the_specification_curve_crosses_models_with_classifiers(table):
    curve = table("specification_curve/specifications", 1)
    assert len(curve) == 20 and curve["change"].is_monotonic_increasing
    assert curve["baseline"].max() > 70
    assert curve["change"].between(curve["change low"], curve["change high"], "neither").all()
    assert (table("specification_curve/luck")["s.d. of the baseline"] > 0).all()


def test_the_word_vectors_of_pv_dbow_answer_analogies_and_post_makes_them_sparse(table):
    assert table("word_tasks/analogies").loc["Baseline", "semantic"] > 10
    zeros = table("word_tasks/zeros")["words (W)"]
    assert zeros["Post"] > 30 and zeros.drop("Post").max() < 1
