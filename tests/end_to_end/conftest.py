import contextlib
import os
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

import pytest
import redis
from playwright.sync_api import expect, sync_playwright

from tests.end_to_end.browsing import PHONE, QUIET
from tests.end_to_end.running import Site, free_port, wait_for

NOBODY = {"user": 65534, "group": 65534, "extra_groups": []} if os.geteuid() == 0 else {}


@pytest.fixture
def new_site(tmp_path):
    with contextlib.ExitStack() as stack:
        yield lambda folder=tmp_path, **options: stack.enter_context(
            contextlib.closing(Site(folder, **options))
        )


@pytest.fixture
def open_folder():
    """A folder that an ordinary user owns and can reach, even when root runs the tests."""
    with tempfile.TemporaryDirectory(prefix="arena-test-") as folder:
        if NOBODY:
            os.chown(folder, NOBODY["user"], NOBODY["group"])
        yield Path(folder)


@contextlib.contextmanager
def serving(command, **options):
    server = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **options)
    try:
        yield
    finally:
        server.send_signal(signal.SIGINT)  # PostgreSQL would wait for its clients after SIGTERM
        server.wait(30)


@pytest.fixture
def postgres_url(open_folder):
    initdb = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if not initdb:
        pytest.skip("PostgreSQL is not installed")
    programs, data, port = Path(initdb).resolve().parent, open_folder / "postgres", str(free_port())
    as_owner = {"cwd": open_folder, **NOBODY}  # PostgreSQL refuses to run as root
    subprocess.run(
        [initdb, data, "--username=arena", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync"],
        check=True,
        capture_output=True,
        **as_owner,
    )
    with serving([programs / "postgres", "-D", data, "-h", "127.0.0.1", "-p", port, "-k", ""], **as_owner):
        wait_for(
            "PostgreSQL",
            lambda: subprocess.call([programs / "pg_isready", "-q", "-h", "127.0.0.1", "-p", port]) == 0,
        )
        yield f"postgresql://arena@127.0.0.1:{port}/postgres"


@pytest.fixture
def redis_url(tmp_path):
    if not shutil.which("redis-server"):
        pytest.skip("Redis is not installed")
    port = free_port()

    def answers():
        with contextlib.suppress(redis.ConnectionError), redis.Redis("127.0.0.1", port) as client:
            return client.ping()

    with serving(["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""], cwd=tmp_path):
        wait_for("Redis", answers)
        yield f"redis://127.0.0.1:{port}/0"


@pytest.fixture
def page():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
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
