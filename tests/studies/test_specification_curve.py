def test_pv_dm_gets_a_curve_but_decides_no_claim(notebook):
    def run(*kinds):
        models = [[kind, 8, 2] for kind in kinds]
        done = notebook("specification_curve", models=models, limit=200, classifier_seeds=2)
        assert len(done.table("specifications", 1)) == 10 * len(kinds)
        return [claim["cells"] for claim in done.claims]

    assert run("PV-DM") == []
    assert run("PV-DM", "PV-DBOW") == run("PV-DBOW") != []
