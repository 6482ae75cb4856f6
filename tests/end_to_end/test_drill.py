import subprocess
import sys

import pytest

from tests.reference import ROOT


def test_a_short_drill_loses_nothing():
    """Every kind of fault once. test_up.py kills the parts of `arena up`."""
    command = [sys.executable, "-m", "benchmarks.drill", "--set-up=postgresql", "--rounds=1"]
    drill = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    if "is not installed" in drill.stderr or "needs user namespaces" in drill.stderr:
        pytest.skip(drill.stderr.splitlines()[-1])
    assert drill.returncode == 0, drill.stdout + drill.stderr
    assert "postgresql: 12 faults" in drill.stdout
    assert drill.stdout.count("holds: ") == 8
