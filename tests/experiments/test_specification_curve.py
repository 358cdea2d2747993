def test_pv_dm_gets_a_curve_but_decides_no_claim(notebook):
    def run(*models):
        done = notebook("specification_curve", models=list(models), limit=600, classifier_seeds=2)
        assert len(done.table("specifications", 1)) == 10 * len(models)
        return [claim["parts"] for claim in done.claims]

    dm, dbow = ["PV-DM", 8, 10], ["PV-DBOW", 8, 30]
    assert run(dm) == []
    assert run(dm, dbow) == run(dbow) != []


def test_a_model_that_has_learned_nothing_decides_no_claim(notebook, tmp_path):
    path = tmp_path / "same.csv"
    rows = [f"text {n} is one of many such texts,{'yes' if n % 5 else 'no'}" for n in range(300)]
    path.write_text("\n".join(["text,label", *rows]), encoding="utf-8")
    models = [["PV-DBOW", 8, 2]]
    done = notebook("specification_curve", dataset=str(path), models=models, classifier_seeds=2)
    assert len(done.table("specifications", 1)) == 10
    assert done.claims == []
