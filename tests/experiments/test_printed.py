import numpy as np
import pytest

from paravec.experiments import printed


def test_printed_tables_agree_with_the_papers_own_prose_and_with_each_other():
    for table, data in (("table1", "Yelp"), ("table2", "20 Newsgroups")):
        scores = printed(f"positivization/{table}")["accuracy"]
        said = printed("positivization/text", f"Post on {data}")
        assert scores["Post"] - scores["Baseline"] == pytest.approx(said)
    gains, models = printed("cluster_driven/table2"), printed("cluster_driven/table3")
    for local, size in [("CBOW", 50), ("CBOW", 100), ("SG", 50), ("SG", 100)]:
        total = gains.loc[f"{local} {size}"] + gains.loc[f"{local}+CCD {size}"]
        assert list(total) == pytest.approx(list(models.loc[f"{local}+CCD {size}", total.index]))


def test_printed_cells():
    assert printed("cluster_driven/table5", "CON.", "IMDB") == 91.1
    assert printed("cluster_driven/table4", "worst", "global") == "0/10, zero"
    assert np.isnan(printed("cluster_driven/table6", "LSA", "RT-2k + unlabelled"))
    with pytest.raises(ValueError, match="SPPMI, LSA, PV-DBOW, CCD"):
        printed("cluster_driven/table6", "GloVe", "IMDB")
