import contextlib
import functools
import os
import shutil
import tempfile
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.end_to_end.browsing import PHONE, QUIET, find_chromium
from tests.end_to_end.running import PYTHON_ONLY, Site
from tests.end_to_end.servers import NOBODY, NotInstalled, Postgres, Redis

QUICK_MATCHES = "League.objects.update(target=1); Bot.objects.filter(name='expert').update(retired=True)"


@pytest.fixture
def new_site(tmp_path):
    with contextlib.ExitStack() as stack:

        def make(folder=tmp_path, environment=None, **options):
            site = Site(folder, environment=PYTHON_ONLY | (environment or {}), **options)
            return stack.enter_context(contextlib.closing(site))

        yield make


@pytest.fixture(scope="session")
def set_up_data(tmp_path_factory):
    """Data folders that are set up. With `ladder`, an upload wakes it for quick matches."""

    @functools.cache
    def make(ladder):
        site = Site(tmp_path_factory.mktemp("set-up"))
        assert site.run("setup").returncode == 0
        if ladder:
            site.shell(QUICK_MATCHES)
        return site.rest_ladders(until_a_change=ladder).folder / "arena-data"

    return make


@pytest.fixture
def quiet_site(new_site, set_up_data, tmp_path):
    """For a test that is not about the first start: it is spared the migrations and the house bots' games."""

    def make(ladder=True, **options):
        shutil.copytree(set_up_data(ladder), tmp_path / "arena-data")
        return new_site(**options)

    return make


@pytest.fixture
def open_folder():
    """A folder that an ordinary user owns and can reach, even when root runs the tests."""
    with tempfile.TemporaryDirectory(prefix="arena-test-") as folder:
        if NOBODY:
            os.chown(folder, NOBODY["user"], NOBODY["group"])
        yield Path(folder)


@pytest.fixture
def serve():
    """Starts one of servers.py's servers for the length of the test."""
    with contextlib.ExitStack() as stack:

        def start(server):
            try:
                return stack.enter_context(server)
            except NotInstalled as error:
                pytest.skip(str(error))

        yield start


@pytest.fixture
def postgres_url(serve):
    return serve(Postgres(durable=False)).url


@pytest.fixture
def redis_url(serve):
    return serve(Redis()).url


@pytest.fixture
def page():
    chromium = find_chromium()
    if not chromium:
        pytest.skip("Chromium is not installed")
    expect.set_options(timeout=90_000)
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=chromium, args=QUIET) as browser,
    ):
        page, errors = browser.new_page(viewport=PHONE), []
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        page.set_default_timeout(90_000)
        page.on("pageerror", errors.append)
        yield page
    assert errors == []
