import pytest
from sklearn.metrics import f1_score

from paravec.studies.label_scores import score_answers


def test_the_scores_and_their_floor_are_scikit_learns():
    truth, answers = list("aabbbc"), list("abbbxc")
    scores = score_answers(truth, answers, training=list("aaabx"))
    assert scores["correct"].tolist() == [True, False, True, True, False, True]
    for key, said in {"macro_f1": answers, "majority_f1": ["a"] * 6}.items():
        theirs = f1_score(truth, said, labels=list("abc"), average="macro")
        assert scores[key] == pytest.approx(100 * theirs)
    assert (scores["accuracy"], scores["majority"]) == pytest.approx((400 / 6, 200 / 6))
