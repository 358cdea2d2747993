import pkgutil
from importlib import import_module

import numpy as np
import pytest

import paravec
from paravec import models, rivals
from paravec.models.base import TextVectorizer

TEXTS = ["tea with milk", "a goal for the team", "milk in tea"] * 4


def models_under(base):
    """Every class of paravec's that can be fitted, and so saved."""
    for package in models, rivals:
        for module in pkgutil.iter_modules(package.__path__, f"{package.__name__}."):
            for kind in vars(import_module(module.name)).values():
                is_ours = isinstance(kind, type) and kind.__module__ == module.name
                is_base = is_ours and kind.__name__.endswith(("Model", "Vectorizer"))
                if is_ours and not is_base and issubclass(kind, base):
                    yield kind


@pytest.mark.parametrize("kind", list(models_under(TextVectorizer)))
def test_every_model_that_can_be_saved_can_be_loaded(kind, tmp_path):
    model = kind(vector_size=2, min_count=1).fit(TEXTS)
    model.save(tmp_path / "model")
    loaded = paravec.load(tmp_path / "model")
    assert type(loaded) is kind
    np.testing.assert_array_equal(loaded.transform(TEXTS), model.transform(TEXTS))
