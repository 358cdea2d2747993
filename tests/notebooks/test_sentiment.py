import pytest

from paravec.rivals.networks import pytorch


def test_global_information_helps_sentiment(table):
    average = table("figure4_global_weight/accuracy", [0, 1]).loc["IMDB demo", "VecAvg accuracy"]
    assert average["1.0"] > average["0.0"] + 3


def test_table5_classifies_well(table):
    scores = table("table5_sentiment/table5")["IMDB demo"]
    assert (scores[["NBSVM-bi", "CCD", "CON."]] > 72).all()


def test_table5_shows_the_paragraph_vectors_that_validation_chose(table):
    validation = table("table5_sentiment/validation", [0, 1])
    runs = table("table5_sentiment/runs", None).groupby(["dataset", "settings"])["accuracy"].first()
    for method in ["PV-DBOW", "PV-DM"]:
        settings = validation.loc[method, "IMDB demo"].idxmax()  # it has one split
        shown = table("table5_sentiment/table5").loc[method, "IMDB demo"]
        assert shown == pytest.approx(runs["IMDB demo", settings])


def test_con_is_made_from_the_model_that_validation_chose(table):
    best = table("table5_sentiment/validation", [0, 1]).loc["CON.", "IMDB demo"].max()
    runs = table("table5_sentiment/runs", None)
    own = runs.query("pooling == 'Concatenation' and dataset == 'IMDB demo'")
    winners = own[(own["validation_accuracy"] - best).abs() < 1e-6]
    shown = table("table5_sentiment/table5").loc["CON.", "IMDB demo"]
    assert (winners["accuracy"] - shown).abs().min() < 1e-6


def test_every_fold_of_table5_chooses_one_candidate_of_each_method(table):
    totals = table("table5_sentiment/folds", [0, 1]).groupby(level=0).sum()
    assert totals.drop_duplicates().to_dict("records") == [{"IMDB demo": 1, "RT demo": 3}]


def test_negative_pmi_is_a_minority_in_both_matrices(table):
    assert table("table6_checks/negative").stack().between(1, 50).all()


def test_table5_and_figure4_agree_on_the_cells_that_they_share(table):
    figure = table("figure4_global_weight/accuracy", [0, 1])["VecAvg accuracy"]
    chosen = table("table5_sentiment/validation", [0, 1]).loc["CCD"].idxmax()
    for dataset, accuracy in table("table5_sentiment/table5").loc["CCD"].dropna().items():
        weight = float(chosen[dataset].removeprefix("λ = "))
        assert accuracy == pytest.approx(figure[dataset, str(weight)])


def test_global_information_is_what_cbow_lacks(table):
    scores = table("table5_claims/documents", [0, 1])["accuracy"]["IMDB demo"]
    assert scores["CCD"] > scores["CBOW"] + 3


def test_table6_counts_as_well_as_it_embeds(table):
    scores = table("table6_count_based/table6")
    assert (scores.loc[["SPPMI", "LSA", "CCD"], "IMDB demo"] > 70).all()
    assert scores.loc["CCD", "RT demo + unlabelled"] > scores.loc["CCD", "RT demo"]


def test_each_rival_has_a_score_and_a_cost_or_says_what_it_needs(table):
    cost = table("table5_rivals/cost", [0, 1]).loc["IMDB demo"]
    assert (cost["seconds"] > 0).all() and cost.loc["NBSVM-bi", "accuracy"] > 65
    if pytorch.is_installed():
        assert cost.loc["DAN-RAND", "accuracy"] > 60
    else:
        assert "rivals extra" in table("table5_rivals/remarks").loc["DAN-RAND", "remark"]


def test_unlabelled_text_lifts_ccd_on_a_small_dataset(table):
    scores = table("table6_small_data/accuracy", [0, 1])["accuracy"]
    helped = scores["RT demo + unlabelled"]
    assert helped["CCD, tuned"] > scores["RT demo", "CCD, as scripted"]
    assert helped["CCD, tuned"] > helped["majority class"] + 5


def test_the_worth_of_the_leak_is_in_the_row_of_its_scores(table):
    scores = table("table6_checks/leaky_folds", [0, 1])
    gain = scores["leaky"] - scores["disjoint"]
    assert scores["worth of the leak"].tolist() == pytest.approx(gain.tolist(), abs=1e-6)
    assert gain.mean() > 0
