"""A site that the release stored opens whole, and goes on. `make_fixtures.py` says what is in it."""

import io
import json
import re
import tarfile
import zipfile
from pathlib import Path

import httpx
import pytest

from tablic.records.read import checked_record
from tablic.records.replay import Replay
from tests.end_to_end.conftest import new_site, postgres_url, serve  # noqa: F401
from tests.end_to_end.running import free_port, wait_for

FIXTURES = Path(__file__).with_name("fixtures")
SITE = json.loads((FIXTURES / "site.json").read_text("utf-8"))
TOKENS = {name: {"Authorization": f"Token {secret}"} for name, secret in SITE["tokens"].items()}
# A blockage is today's, and the address of a next page has the host in it.
NOT_STORED = {"blocked_by", "next", "previous"}
# The release said "no bot" of a member whose only upload was rejected.
CORRECTED = ["teacher leagues/class/closing-runs/1/grades/ 1 results 4 bot: was None, is 15"]
# The release had no assistants for its refusals to name.
CORRECTED += [
    f'teammate leagues/class/{route}/ 1 detail: was "Only this league\'s organisers can do that.", '
    'is "Only this league\'s organisers and assistants can do that."'
    for route in ("members", "closing-runs/1", "closing-runs/1/grades")
]


def differences(old, new, where):
    """Today's answer may have more fields."""
    if isinstance(old, dict) and isinstance(new, dict):
        for name in old.keys() - NOT_STORED:
            yield from differences(old[name], new.get(name, "missing"), f"{where} {name}")
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from differences(*pair, f"{where} {index}")
    elif new != (pytest.approx(old, rel=1e-12) if isinstance(old, float) else old):  # as processors round
        yield f"{where}: was {old!r:.200}, is {new!r:.200}"


def content(answer):
    if answer.headers["Content-Type"] == "application/json":
        return answer.json()
    archive = zipfile.ZipFile(io.BytesIO(answer.content))
    return {name: archive.read(name).decode() for name in archive.namelist()}


def signed_in(site, name):
    browser = httpx.Client(base_url=site.url, trust_env=False, timeout=60)
    token = re.search(r'csrfmiddlewaretoken" value="(\w+)', browser.get("/accounts/login/").text)[1]
    form = {"login": name, "password": SITE["password"] + name, "csrfmiddlewaretoken": token}
    assert browser.post("/accounts/login/", data=form).status_code == 302
    assert f">{name}</h1>" in browser.get("/accounts/").text
    return browser


def finds_everything_as_it_was_and_goes_on(site):
    port = free_port()
    site.spawn("web", f"--port={port}")
    site.connect(f"http://127.0.0.1:{port}")
    wait_for("the site", site.answers)
    found = []
    for request, old in SITE["answers"].items():
        name, route = request.split()
        answer = site.http.get(f"/api/v1/{route}", headers=TOKENS[name])
        found += differences(old, [answer.status_code, content(answer)], request)
    assert found == CORRECTED
    for name in ("Đorđe", "đorđe"):
        signed_in(site, name).close()
    author = signed_in(site, "author")
    review = author.get(f"/matches/{SITE['reviewed']}/replay/1/review/").json()
    assert list(differences(SITE["review"], review, "the review")) == []
    state = f"/play/{SITE['table']}/state/"
    assert author.get(state).json()["step"] == 1

    site.spawn("worker", "--workers=1")
    site.spawn("scheduler")
    wait_for("the bot's reply at the open table", lambda: author.get(state).json()["step"] > 1)
    author.close()
    winter = SITE["tournaments"]["mid_round"]
    teacher = {"headers": TOKENS["teacher"]}
    wait_for("the Swiss", lambda: site.api(f"tournaments/{winter}/", **teacher)["status"] == "finished")
    matches = site.api(f"matches/?tournament={winter}", **teacher)["results"]
    assert [match["faults"] for match in matches] == [[0, 0]] * 4
    for match in matches:
        Replay(checked_record(site.api(f"matches/{match['id']}/record/", **teacher))).verify()
    assert "Traceback" not in site.output


@pytest.mark.slow
def test_the_releases_data_folder_opens_on_sqlite(new_site, tmp_path):  # noqa: F811
    with tarfile.open(FIXTURES / "arena-data.tar.gz") as archive:
        archive.extractall(tmp_path, filter="data")
    site = new_site()
    upgraded = site.run("setup")
    assert upgraded.returncode == 0, upgraded.stderr
    finds_everything_as_it_was_and_goes_on(site)


@pytest.mark.slow
def test_the_releases_backup_restores_into_postgresql(new_site, postgres_url):  # noqa: F811
    site = new_site(environment={"DATABASE_URL": postgres_url})
    restored = site.run("restore", FIXTURES / "backup.tar.gz")
    assert restored.returncode == 0, restored.stderr
    finds_everything_as_it_was_and_goes_on(site)
