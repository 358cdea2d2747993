from types import SimpleNamespace

import numpy as np

from paravec.evaluation.sign_profiles import mean_share, sign_profile, sign_profiles


def test_known_shares():
    profile = sign_profile([[-2, 0], [0.0078125, 5.9921875]])
    assert profile == {"negative_mass": 25, "negative_mean": 0.5, "zeros": 25, "near_zeros": 50}


def test_a_zero_matrix_has_no_negative_mass():
    assert sign_profile(np.zeros((2, 3))) == {
        "negative_mass": 0,
        "negative_mean": 0,
        "zeros": 100,
        "near_zeros": 100,
    }


def test_only_the_matrices_that_a_model_has_are_described():
    model = SimpleNamespace(
        word_vectors_=SimpleNamespace(vectors=-np.ones((2, 2))), document_vectors_=np.eye(2)
    )
    shares = sign_profiles(model)
    assert (shares["words_negative_mass"], shares["documents_zeros"]) == (100, 50)
    assert not any(key.startswith("contexts") for key in shares)


def test_mean_share():
    assert mean_share(np.array([[1.0, 1], [1, -1]])) == 50
    assert mean_share(np.zeros((2, 2))) == 0
