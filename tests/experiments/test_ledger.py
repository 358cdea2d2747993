import json
import re
from types import SimpleNamespace

import pandas as pd
import pytest
from markdown_it import MarkdownIt
from mdit_py_plugins.anchors import anchors_plugin

from paravec.experiments import Experiment, claims, ledger, printed, published_results
from paravec.experiments.intervals import Estimate
from paravec.experiments.ledger import agreement, effects
from paravec.storage.files import write_text


def change(low, high):
    return Estimate((low + high) / 2, low, high, 6, 100, signed=True)


def experiment_in(folder, role="paper"):
    experiment = Experiment(folder.name, {"output_dir": str(folder)})
    data = {"name": role, "title": "IMDB", "role": role, "source": "here", "fingerprint": "0"}
    experiment.uses(SimpleNamespace(**data))
    return experiment


def claim_in(folder, statement, interval=(1, 2), role="paper", **options):
    experiment = experiment_in(folder, role)
    experiment.claim(statement, "§1", claims.gain(change(*interval)), **options)
    experiment.finish()


def page(folder, **options):
    ledger.write_ledger(folder, **options)
    return (folder / "claims.md").read_text("utf-8")


def test_claims_follow_the_papers_then_come_checks_other_notebooks_and_findings(tmp_path):
    order = ["table1_yelp", "specification_curve", "table4_neighbours", "figure3_relatedness"]
    order += ["table6_count_based", "analogies_by_corpus_size", "another"]
    for name in [*order, ".unfinished"]:
        claim_in(tmp_path / name, f"About {name}")
    asking = experiment_in(tmp_path / "table2_newsgroups")
    asking.finding("About a question", change(1, 2))
    asking.finish()

    text = page(tmp_path)

    assert re.findall(r"(?m)^#+ About (.*)", text) == [*order, "a question"]
    assert sum(map(int, re.findall(r"holds \((\d+)\)", text))) == len(order)


def test_a_new_notebook_joins_the_paper_of_its_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for path in ("params/keep", "notebooks/jupytext.toml", "notebooks/positivization/new.py"):
        write_text(path, "")
    for name in ("new", "mine", "table6_count_based"):
        claim_in(tmp_path / "runs" / name, f"About {name}")
    found = re.findall(r"(?m)^#+ About (.*)", page(tmp_path / "runs"))
    assert found == ["new", "table6_count_based", "mine"]


def test_the_readme_links_each_headline_to_its_own_entry_even_if_two_say_the_same(tmp_path):
    figures, statement = tmp_path / "figures", "λ <b> + 50% helps"
    write_text(tmp_path / "README.md", "Mine\n<!-- findings -->\n<!-- end of findings -->\nMine")
    claim_in(figures / "table1_yelp", statement, (1, 2), found="Here it gains.", headline=True)
    claim_in(figures / "word_tasks", statement, (-2, -1), found="Here it loses.", headline=True)
    claim_in(figures / "penalty_strength", "A lesser claim")

    html = MarkdownIt().use(anchors_plugin, max_level=4).render(page(figures, published=True))
    readme = (tmp_path / "README.md").read_text("utf-8")

    links = re.findall(r"figures/claims.md#([^)]*)", readme)
    entries = [html.split(f'id="{link}"')[1].split("<h")[0] for link in links]
    assert [re.search(r"Here it (\w+)", entry)[1] for entry in entries] == ["loses", "gains"]
    assert re.search(r"No\.\W+Here it loses", readme)
    assert "<b>" not in html + readme and "lesser" not in readme
    assert readme.startswith("Mine") and readme.endswith("Mine")


def test_the_readme_says_which_parts_of_a_claim_hold(tmp_path):
    write_text(tmp_path / "README.md", "<!-- findings -->\n<!-- end of findings -->\n")
    experiment = experiment_in(tmp_path / "figures/word_tasks")
    check = claims.gain({"long texts": change(2, 3), "short texts": change(-3, -2)})
    experiment.claim("It helps", "§1", check, headline=True)
    experiment.finish()
    ledger.write_ledger(tmp_path / "figures", published=True)
    readme = (tmp_path / "README.md").read_text("utf-8")
    assert re.search("In part.*holds for long texts.*not hold for short texts", readme)


def test_the_readme_and_the_book_give_each_headline_a_bullet_in_brief(tmp_path):
    write_text(tmp_path / "README.md", "<!-- findings -->\n<!-- end of findings -->\n")
    figures = tmp_path / "figures"
    for name in ("table1_yelp", "penalty_strength", "word_tasks"):
        said = {"found": "At length.", "question": f"Is {name} so?", "brief": "By 1.5."}
        claim_in(figures / name, f"About {name}", headline=True, **said)
    ledger.write_ledger(figures, published=True)

    readme = (tmp_path / "README.md").read_text("utf-8")
    bullets = re.findall(r"(?m)^- .*", readme)
    assert [bullet.count("By 1.5.") for bullet in bullets] == [1, 1, 1]
    assert "word_tasks" in bullets[0].replace("\\", "")  # in the paper's order
    assert "At length" not in readme
    assert "\n".join(bullets) in ledger.overview(ledger.read_claims(figures), "figures/")


def test_the_readme_folds_a_minor_headline_away_and_the_book_does_not(tmp_path):
    write_text(tmp_path / "README.md", "<!-- findings -->\n<!-- end of findings -->\n")
    figures = tmp_path / "figures"
    claim_in(figures / "word_tasks", "Small", headline=True, minor=True)
    claim_in(figures / "table1_yelp", "Large", headline=True)
    ledger.write_ledger(figures, published=True)

    html = MarkdownIt().render((tmp_path / "README.md").read_text("utf-8"))
    shown, folded = html.split("<details>")
    assert re.findall(r">(\w+)\?</a>", shown) == ["Large"]
    assert re.findall(r">(\w+)\?</a>", folded) == ["Small"]
    in_the_book = ledger.overview(ledger.read_claims(figures))
    assert "Small" in in_the_book and "<details>" not in in_the_book


def test_a_notebook_that_a_note_names_is_a_link(tmp_path):
    claim_in(tmp_path / "table5_sentiment", "It helps", note="See table5_checks.")
    assert "(table5_checks/table5_checks.ipynb)" in page(tmp_path)


def test_a_users_own_data_never_enters_the_published_ledger(tmp_path):
    for role in ("paper", "user"):
        claim_in(tmp_path / role, f"On {role}", role=role)
    assert re.findall(r"# On (\w+)", page(tmp_path)) == ["paper", "user"]
    assert re.findall(r"# On (\w+)", page(tmp_path, published=True)) == ["paper"]


def test_claims_from_earlier_rules_are_left_out_with_a_cure(tmp_path):
    claim_in(tmp_path / "recent", "It helps")
    assert "paravec run" not in page(tmp_path)
    write_text(tmp_path / "dated/claims.json", json.dumps([{"claim": "Old", "verdict": "mixed"}]))
    [notice] = [line for line in page(tmp_path).splitlines() if "paravec run" in line]
    assert "dated" in notice and "recent" not in notice


def test_only_the_tables_on_the_papers_data_count_as_agreement(tmp_path):
    def rerun(name, table, ours):
        experiment = experiment_in(tmp_path / name)
        experiment.paper_table(table.partition("/")[2], ours, printed(table), "A table", "")

    sentiment = printed("cluster_driven/table6") + [0.2, 1.04, 3]
    sentiment.loc["LSA"] = pd.NA
    rerun("table6_count_based", "cluster_driven/table6", sentiment)
    rerun("table1_yelp", "positivization/table1", printed("positivization/table1") + 0.1)
    rerun("table2_newsgroups", "positivization/table2", printed("positivization/table2") + 20)
    rerun("table3_analogy_models", "cluster_driven/table3", printed("cluster_driven/table3") - 30)

    ledger.write_ledger(tmp_path, published=True)
    picture, words = ledger.accuracies(tmp_path, "").split("\n\n")

    assert "6 of the 9 " in words and " 1.0." in words
    assert "20 points higher" in words and "30 points lower" in words
    assert (tmp_path / re.search(r"\((.*)\)", picture)[1]).is_file()
    assert agreement.read_accuracies(tmp_path)["printed"].min() > 6, "a corpus size is no accuracy"


@pytest.mark.parametrize(
    "rule",
    [
        claims.gain,
        claims.loss,
        claims.no_effect,
        lambda measured: claims.no_worse(measured, 2.5),
        lambda measured: claims.above(measured, 4),
        lambda measured: claims.below(measured, -2),
    ],
)
def test_the_picture_shades_just_the_values_for_which_a_claim_holds(rule):
    for value in (-5, -2.2, -0.5, 0.5, 2, 5):
        check = rule(change(value - 0.01, value + 0.01))
        low, high = effects.claimed_range(check.parts[0].rule)
        assert (low < value < high) == (check.answer == claims.Answer.HOLDS)


def test_the_tour_shows_the_batchs_answers_else_the_published_ones(tmp_path, monkeypatch):
    def run(folder, role):
        claim_in(tmp_path / folder / "word_tasks", f"From {folder}", role=role, headline=True)
        return str(tmp_path / folder / "start_here")

    demo, standard = run("demo", "demo"), run("standard", "paper")
    run("figures", "paper")
    monkeypatch.setattr(published_results, "published_folder", lambda: tmp_path / "figures")
    assert "[From standard?](../claims.md#" in published_results.best_ledger(standard)
    assert "[From figures?](../../figures/claims.md#" in published_results.best_ledger(demo)
    monkeypatch.setattr(published_results, "published_folder", lambda: None)
    assert "From" not in published_results.best_ledger("")
