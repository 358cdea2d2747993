def test_pv_dm_gets_a_curve_but_decides_no_claim(notebook):
    small = {"limit": 200, "classifier_seeds": 2}
    alone = notebook("specification_curve", models=[["PV-DM", 8, 2]], **small)
    assert len(alone.table("specifications", 1)) == 10 and not alone.claims
    both = notebook("specification_curve", models=[["PV-DM", 8, 2], ["PV-DBOW", 8, 2]], **small)
    [claim] = both.claims
    assert len(both.table("specifications", 1)) == 20
    assert not any("PV-DM" in cell["cell"] for cell in claim["cells"])
