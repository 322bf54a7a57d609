import json
import subprocess
import sys

import pytest

from tests.support.databases import ROOT


@pytest.mark.slow
def test_the_load_benchmark_runs_and_loses_no_move():
    """The benchmark's exit code is not checked, because that depends on the machine's speed."""
    options = ["--embedded", "--tables=3", "--rate=40", "--seconds=1", "--scatter=30"]
    run = subprocess.run([sys.executable, ROOT / "benchmarks/live.py", *options], capture_output=True, text=True)
    assert not run.stderr
    assert "none lost or refused: met" in run.stdout
    figures = json.loads(run.stdout.splitlines()[-1])
    assert (figures.pop("sockets"), figures.pop("lost")) == (12, 0)
    assert set(figures) == {"moves_per_s", "p50_ms", "p99_ms", "web_cpu_ms", "floor_cpu_ms", "mb_per_1000_sockets"}
    assert 0 < figures["p50_ms"] <= figures["p99_ms"]
