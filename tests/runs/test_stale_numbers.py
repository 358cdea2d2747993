"""An edit that can change a number trains again. Any other edit does not."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import paravec
from paravec.data import load_dataset, read_texts
from paravec.experiments import Experiment, sweep

NOTEBOOK = '''
# %% [markdown]
# # Some prose

# %%
import os
from paravec import Positivize
from paravec.experiments import Experiment

def run(x):
    """What it does."""
    return {"value": float(Positivize().fit_transform([[x]])[0, 0]) * 2, "stamp": os.getpid()}

runs = Experiment("one", {"output_dir": "out"}).grid(run, x=[-3.0])
colour = "red"
print(*runs.frame.loc[0, ["value", "stamp"]])
'''


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new), "utf-8")


def test_edits_to_a_cell_and_to_the_library_retrain_but_prose_and_plots_do_not(tmp_path):
    library = tmp_path / "paravec"  # beside the script, so it is the one that is imported
    shutil.copytree(Path(paravec.__file__).parent, library)
    script = tmp_path / "one.py"
    script.write_text(NOTEBOOK)

    def result():
        done = subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True)
        assert done.returncode == 0, done.stderr
        return [float(word) for word in done.stdout.splitlines()[-1].split()]

    first = result()
    assert first[0] == 0
    edit(script, "# # Some prose", "# # Other prose,\n# on two lines")
    edit(script, "What it does.", "What it really does.")
    edit(script, "red", "blue")
    edit(library / "experiments/plots.py", "DPI = 130", "DPI = 300")
    edit(library / "models/postprocess.py", "\nclass Positivize", "\n# A note.\nclass Positivize")
    assert result() == first

    edit(library / "models/postprocess.py", "np.maximum(", "np.minimum(")
    assert result()[0] == -6
    edit(script, "* 2", "* 3")
    assert result()[0] == -9


def test_a_run_that_read_a_file_is_repeated_once_the_file_changes(tmp_path):
    def count(path, how):
        texts = (load_dataset if how == "dataset" else read_texts)(path).texts
        return {"texts": len(texts), "stamp": os.urandom(8).hex()}

    def grid():
        experiment = Experiment("one", {"output_dir": str(tmp_path)})
        return experiment.grid(count, path=str(path), how=["dataset", "texts"]).frame

    path = tmp_path / "mine.csv"
    path.write_text("text,label\ngood tea,a\nbad tea,b\n")
    assert grid()["stamp"].tolist() == grid()["stamp"].tolist()
    path.write_text("text,label\ngood tea,a\nbad tea,b\nno tea,b\n")
    assert grid()["texts"].tolist() == [3, 3]


def test_a_file_that_is_saved_anew_during_a_run_is_read_again(tmp_path):
    def count(path):
        size = len(load_dataset(path).texts)
        Path(path).write_text("text\none tea\ntwo teas\nthree teas\n")
        return {"texts": size}

    path = tmp_path / "mine.csv"
    path.write_text("text\none tea\n")
    assert [sweep(count, [{"path": str(path)}])[0]["texts"] for _ in range(2)] == [1, 3]
