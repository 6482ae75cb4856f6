import shutil
import sys

import pytest

from tests.bots_sandbox.canaries import make_canaries


@pytest.fixture(params=["landlock", "bubblewrap", "both"])
def walls(request, monkeypatch):
    """Runs a test behind each wall, and behind both."""
    if sys.platform != "linux":
        pytest.skip("the sandbox needs Linux")
    if request.param != "landlock" and not shutil.which("bwrap"):
        pytest.skip("bubblewrap is not installed")
    monkeypatch.setenv("BOTS_SANDBOX_WALLS", request.param)
    return request.param


@pytest.fixture
def canary(monkeypatch):
    with make_canaries() as canaries:
        monkeypatch.setenv(canaries["variable"], "secret")
        yield canaries
