"""What users stored with an earlier release opens whole, and gives what it gave then.

Each archive in released/ was written by write_stored.py, with the code of the commit that it names.
"""

import json
import pickle
import runpy
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import numpy as np
import pytest
from sklearn.base import clone

import paravec
from paravec.engine import Trainer

RELEASED = Path(__file__).with_name("released")
ARCHIVES = sorted(RELEASED.glob("*.zip"))
EXPECTED = {
    f"{archive.stem}/{name}": seen
    for archive in ARCHIVES
    for name, seen in json.loads(zipfile.Path(archive, "expected.json").read_bytes()).items()
}
# These compute through BLAS or the C library, whose last bits depend on the machine.
INEXACT = {"SPPMI", "LSA", "SIF", "SparseCodes", "AllButTheTop", "NormalizeVariance"}
INEXACT |= {"Pipeline", "TextClassifier", "NgramClassifier"}
COMPUTED = ("transform", "predict_proba", "decision_function")
FITTED_ON_TEXTS = [
    name for name, seen in EXPECTED.items() if "loss_history_" in seen and "/once_" not in name
]

pytestmark = pytest.mark.filterwarnings("ignore:.* texts are empty")


def ending(*suffixes, among=EXPECTED):
    return [name for name in among if name.endswith(suffixes)]


@pytest.fixture(scope="module")
def script():
    return SimpleNamespace(**runpy.run_path(str(RELEASED / "write_stored.py")))


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stored")
    for archive in ARCHIVES:
        shutil.unpack_archive(archive, folder / archive.stem)
    return folder


def assert_as_released(seen, name):
    """Later releases may add settings and attributes, but not change or lose one."""
    for key, value in EXPECTED[name].items():
        if seen["class"] in INEXACT and key.endswith(COMPUTED):
            np.testing.assert_allclose(seen[key], value, rtol=1e-4, atol=1e-5, err_msg=key)
        else:
            assert seen[key] == value, key


@pytest.mark.parametrize("name", ending(".model", ".corpus", ".codes", ".pickle", ".joblib"))
def test_it_opens_and_gives_what_it_gave(name, script, stored):
    thing = script.open_stored(stored / name)
    assert_as_released(script.observe(thing), name)
    assert type(thing).__name__ in repr(thing)


@pytest.mark.parametrize("name", ending(".model", ".corpus", ".codes", ".pickle"))
def test_storing_it_again_changes_nothing(name, script, stored, tmp_path):
    thing, again = script.open_stored(stored / name), tmp_path / Path(name).name
    if name.endswith(".pickle"):
        again.write_bytes(pickle.dumps(thing))
    else:
        thing.save(again)
    assert_as_released(script.observe(script.open_stored(again)), name)


@pytest.mark.parametrize("name", ending(".pickle", among=FITTED_ON_TEXTS))
def test_a_clone_of_a_pickled_model_trains_to_the_same_bits(name, script, stored):
    texts = script.TEXTS
    if name.endswith("from_corpus.pickle"):
        texts = script.open_stored((stored / name).with_name("corpus_reviews.corpus"))
    model = clone(script.open_stored(stored / name)).fit(texts)
    assert_as_released(script.observe(model), name)


@pytest.mark.parametrize("name", ending("ccd_split.model"))
def test_a_model_with_its_own_tokeniser_takes_tokens_or_asks_for_it(name, script, stored):
    model = paravec.load(stored / name, mmap=True)
    vectors = model.transform([text.split() for text in script.PROBES])
    assert vectors.tolist() == EXPECTED[name]["transform"]
    with pytest.raises(ValueError, match="str.split"):
        model.transform(script.PROBES)


@pytest.mark.parametrize("name", ending(".checkpoint"))
def test_a_checkpoint_resumes_to_the_same_bits(name, script, stored):
    model = clone(script.INTERRUPTED[Path(name).stem])
    with patch.object(Trainer, "run", autospec=True, side_effect=Trainer.run) as epoch:
        model.fit(script.TEXTS, checkpoint=stored / name)
    assert epoch.call_count == model.epochs - script.EPOCHS_SAVED, "it must not start again"
    assert_as_released(script.observe(model), name)


@pytest.mark.parametrize("name", ending("/record"))
def test_a_record_is_replayed_with_no_training(name, script, stored, tmp_path, monkeypatch):
    monkeypatch.setenv("PARAVEC_FIGURES", str((stored / name).parent))
    monkeypatch.setenv("PARAVEC_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(Trainer, "run", lambda *_: pytest.fail("it trained"))
    assert script.recorded_grid(tmp_path, replay=True) == EXPECTED[name]


def test_a_pickle_of_a_moved_class_opens_before_paravec_is_imported(stored):
    program = "import pickle, sys; print(type(pickle.load(sys.stdin.buffer)).__name__)"
    pickled = (stored / "b90d784/sppmi.pickle").read_bytes()
    assert (
        subprocess.check_output([sys.executable, "-c", program], input=pickled).strip() == b"SPPMI"
    )
