import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def test_a_tiny_trial_prints_the_accuracies_and_their_targets(tmp_path):
    options = ["--only", "accuracy", "--datasets", "demo_rt", "--limit", "200"]
    command = [sys.executable, "-X", "utf8", ROOT / "benchmarks/classifier.py", *options]
    output = subprocess.check_output([*command, "--fasttext", tmp_path / "no"], encoding="utf-8")
    [row] = [line.split(" | ") for line in output.splitlines() if line.startswith("| RT demo")]
    assert all(40 < float(score) < 90 for score in row[2:6])
    assert "fastText is left out" in output and "| Mean lead over each rival" in output
