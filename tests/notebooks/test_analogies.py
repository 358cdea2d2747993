import pytest

from paravec.rivals.networks.pytorch import is_installed


def test_table_2s_gain_is_the_difference_of_two_accuracies_in_table_3(table):
    table2 = table("table2_analogy_gain/table2", index="model")
    scores = table("table3_analogy_models/table3")["semantic"]
    assert table2.loc["alone", "CBOW semantic"] > 10 and (scores > 3).all()
    for local in ("CBOW", "SG"):
        column = table2[f"{local} semantic"]
        assert column["alone"] == pytest.approx(scores[local])
        assert column["with CCD"] == pytest.approx(scores[f"{local}+CCD"] - scores[local])


def test_the_gain_that_decides_is_the_mean_of_table_2s(table):
    table2 = table("table2_analogy_gain/table2", index="model")
    means = table("table2_analogy_gain/mean_gains", index=[0, 1])["ours"]
    for cost in ("PCD", "CCD"):
        cells = table2.loc[f"with {cost}", ["CBOW semantic", "SG semantic"]]
        assert means[cost, "semantic"] == pytest.approx(cells.mean())


def test_cutting_the_texts_changes_the_gains(table):
    gains = table("table2_analogy_gain/gains")["total"]
    pieces = table("table2_analogy_gain/pieces", index="texts")["total"]
    compared = ["CBOW+PCD − CBOW", "SG+PCD − SG", "CBOW+CCD − CBOW", "SG+CCD − SG"]
    assert list(pieces["whole"]) == list(gains[compared])
    assert list(pieces["pieces of 100"]) != list(pieces["whole"])


def test_the_weights_pass_through_table_3s_models(table):
    weights = table("table3_analogy_models/weights")["total"]
    scores = table("table3_analogy_models/table3")["total"]
    assert (weights["λ = 0"], weights["λ = 0.6"]) == (scores["CBOW"], scores["CBOW+CCD"])
    assert weights["both at full weight"] != weights["λ = 0.5"]


def test_wrong_answers_are_often_near_misses(table):
    mistakes = table("table2_mistakes/mistakes")
    assert (mistakes["near misses (% of errors)"] > 5).all()
    assert (mistakes["near misses (% of questions)"] < mistakes["near misses (% of errors)"]).all()


def test_more_text_covers_and_answers_more_questions(table):
    means = table("analogies_by_corpus_size/accuracy").groupby("tokens")
    less, more = means[["coverage", "semantic"]].mean().to_numpy()
    assert (more > less).all()


def test_the_rivals_are_measured_beside_table_3s_own_row(table):
    scores = table("table3_rivals/rivals")["total"]
    leader = table("table3_analogy_models/table3").loc["CBOW+CCD", "total"]
    assert scores["CBOW+CCD"] == pytest.approx(leader) and scores["GloVe"] > 0.3
    training = table("table3_rivals/training")
    assert ("C&W" in training.index) == ("GCANLM" in training.index) == is_installed()
    assert (training["status"] == "under-trained").all()
