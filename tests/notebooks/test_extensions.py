"""The demo's tables of the notebooks that go beyond the papers."""


def test_sparse_codes_are_sparse_and_lose_less_than_post(table):
    zeros = table("nonnegative/zeros", [0, 1, 2]).xs("Sparse codes", level="scheme")
    assert zeros["zeros"].between(38, 46).all() and not zeros["dead"].any()
    scores = table("nonnegative/logistic", [0, 1])["IMDB demo accuracy"].groupby("scheme").mean()
    assert scores["Signed"] > 70 and abs(scores["Shift"] - scores["Signed"]) < 0.5
    assert scores["Post"] + 1 < scores["Sparse codes"]


def test_centring_removes_the_mean_and_helps_post(table):
    mean = table("centring/means", [0, 1, 2])["mean"]["IMDB demo"]["PV-DBOW"]
    assert mean["Plain"] > 30 and mean["Centre"] < 0.01 and mean["Soft centring"] < 5
    post = table("centring/logistic", [0, 1, 2])["then Post accuracy"]["IMDB demo"]["CCD"]
    assert post["Centre"] > post["Plain"] > 60


def test_ngram_vectors_add_to_the_ngrams_alone(table):
    scores = table("ngrams/accuracy", [0, 1])["accuracy"].drop("majority class", level="method")
    assert (scores["IMDB demo"] > 72).all()
    assert scores["RT demo", "CCD + NB n-grams"] > scores["RT demo", "NB n-grams"] + 1


def test_unseen_texts_are_classified_and_cost_a_little(table):
    scores = table("unseen_texts/accuracy", [0, 1]).loc["IMDB demo"].drop("majority class")
    seen, unseen = scores["seen accuracy"], scores["unseen accuracy"]
    assert (unseen > 60).all() and unseen["TF-IDF-bi"] > 78
    assert -8 < (unseen - seen).mean() < 0
