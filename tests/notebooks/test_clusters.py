"""The demo tables of the notebooks on clusters, measures and neighbours, and of the tour."""

import json
from pathlib import Path

import pandas as pd

ROOT = Path(__file__).resolve().parents[2]


def test_local_neighbours_share_syntax_and_global_ones_sentiment(table):
    worst = table("table4_neighbours/table4").loc["worst"]
    assert "best" in worst["by local model"] and "awful" in worst["by global model"]
    assert worst["list"] == "ours"
    best = table("table4_neighbours/ranks", [0, 1]).loc["worst", "best"]
    assert best["local"] < 10 and best["global"] > 100
    kinds = table("table4_neighbours/kinds")
    lead = kinds["local"] - kinds["global"]
    assert lead["part of speech"] > 10 and lead["leaning"] < -3
    assert kinds.loc[["valence", "leaning"], "a random word"].between(49, 55).all()


def test_global_weight_trades_syntax_for_sentiment(table):
    scores = table("figure3_relatedness/figure3")
    change = scores.loc[1] - scores.loc[0]
    assert change["Syntactic MAP (%)"] < -10 and change["Leaning DCG@10 (a proxy)"] > 0.1


def test_a_filled_in_sheet_replaces_the_proxies(demo_of, python, tmp_path):
    name = "figure3_relatedness"
    sheet = pd.read_csv(demo_of(name) / name / "pairs_to_rate.csv", keep_default_na=False)
    sheet.assign(rating=2).to_csv(tmp_path / "rated.csv", index=False)
    asked = ["--only", name, "--set", f"ratings={tmp_path / 'rated.csv'}", "weights=0.0,1.0"]
    python("-m", "paravec.cli", "run", "demo", "--out", tmp_path / "out", *asked, folder=ROOT)
    scores = pd.read_csv(tmp_path / "out" / name / "figure3.csv")
    assert list(scores["Semantic DCG@10"].round(2)) == [9.09, 9.09]  # ten neighbours, each rated 2
    assert not any("proxy" in column for column in scores)
    _, meaning = json.loads((tmp_path / "out" / name / "claims.json").read_text("utf-8"))
    assert meaning["answer"] == "does not hold"  # people's ratings decide, and these never rise


def test_clusters_form(table):
    last = table("figure1_clusters/cosines").groupby("model").last()
    assert (last["within"] - last["between"] > 0.5).all()


def test_dot_products_approach_shifted_pmi(table):
    fit = table("table1_distance_measures/theory")
    assert fit["CCD, logistic"].is_monotonic_increasing and fit["CCD, logistic"].iloc[-1] > 0.9
    assert (fit.iloc[-1] > 0.4).all()


def test_each_measure_classifies_at_its_best_rate_on_validation(table):
    rates = table("table1_distance_measures/rates")
    assert (rates.drop(columns="chosen").idxmax(axis=1).astype(float) == rates["chosen"]).all()
    assert (table("table1_distance_measures/table1", 1)["accuracy"][rates.index] > 60).all()


def test_the_tour_classifies_reviews(table):
    assert table("start_here/context").loc["global: CCD", "accuracy"] > 80
