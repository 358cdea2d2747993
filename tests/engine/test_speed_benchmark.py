import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def test_a_tiny_trial_prints_every_table_and_draws_the_plot(tmp_path):
    options = ["--dataset", "demo_imdb", "--limit", "60"]
    options += ["--threads", "1", "--fasttext", tmp_path / "absent", "--out", tmp_path]
    command = [sys.executable, "-X", "utf8", ROOT / "benchmarks/speed.py", *options]
    output = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout
    assert "fastText is left out" in output
    for row in ("IMDB | PV-DBOW | 3 | 1 | gensim", "Raw strings", "IMDB | CCD"):
        assert f"\n| {row}" in output
    assert "compiled 0 kernels" in output
    assert (tmp_path / "speed.png").read_bytes().startswith(b"\x89PNG")
