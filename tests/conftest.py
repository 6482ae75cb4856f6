import gc
import os
import random

import pytest
from hypothesis import HealthCheck, settings

from arena.translation.catalogs.compiling import compile_catalogs
from tests.reference import MISSING_CASES

# An assertion that fails in a helper then shows its values, as one in a test does.
pytest.register_assert_rewrite(
    "tests.arena", "tests.bots_sandbox", "tests.end_to_end", "tests.learning_platform", "tests.release"
)

settings.register_profile(
    "quick", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def same_luck_every_time(request, monkeypatch):
    """Seeds and tokens that this process draws follow from the test's name, so a failure can be repeated."""
    luck = random.Random(request.node.nodeid)
    monkeypatch.setattr("secrets.token_bytes", lambda nbytes=None: luck.randbytes(nbytes or 32))
    random.seed(request.node.nodeid + " shuffles")


def pytest_sessionstart():
    compile_catalogs()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Every test that starts a whole site is slow. `make test` still runs the one of the main job."""
    for item in items:
        if "end_to_end" in item.path.parts and not item.get_closest_marker("main_job"):
            item.add_marker(pytest.mark.slow)


def pytest_collection_finish():
    """Otherwise a tenth of the time goes to searching the loaded modules for garbage."""
    gc.freeze()
    gc.set_threshold(20_000)


def _fail_skip_in_ci(report):
    """CI installs everything that the tests need, so a skip there would hide an untested part."""
    if os.environ.get("CI") and report.skipped and MISSING_CASES not in str(report.longrepr):
        report.outcome, report.longrepr = "failed", f"Skipped in CI: {report.longrepr}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _fail_skip_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _fail_skip_in_ci((yield))
