import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def test_a_tiny_trial_sets_each_call_beside_its_peer():
    options = ["--dataset", "demo_imdb", "--limit", "200", "--only", "Neighbours", "--memory"]
    command = [sys.executable, "-X", "utf8", ROOT / "benchmarks/calls.py", *options]
    output = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout
    heading, _, *rows = [line.split("|") for line in output.splitlines() if line.startswith("|")]
    assert rows and all(len(row) == len(heading) for row in rows)
    assert all(float(row[4].strip(" ×")) > 0 for row in rows)
