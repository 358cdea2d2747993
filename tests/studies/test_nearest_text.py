import numpy as np
from sklearn.neighbors import KNeighborsClassifier

from paravec.studies.nearest_text import BLOCK, NearestText


def test_it_agrees_with_scikit_learn_over_several_blocks():
    random = np.random.default_rng(0)
    known, labels = random.normal(size=(50, 6)), random.choice(["a", "b", "c"], 50)
    new = random.normal(size=(2 * BLOCK + 1, 6))
    expected = KNeighborsClassifier(1, metric="cosine").fit(known, labels).predict(new)
    assert NearestText().fit(known, labels).predict(new).tolist() == expected.tolist()
