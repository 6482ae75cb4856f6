"""Opens what a release stored with today's code, and compares today's answers with the release's."""

import io
import json
import re
import tarfile
import zipfile
from pathlib import Path

import httpx
import pytest

from tests.end_to_end.running import free_port, wait_for

# A blockage is today's, and the address of a next page has the host in it.
NOT_STORED = {"blocked_by", "next", "previous"}
HOUSE_AFTER_AN_UPGRADE = {
    ("random", (1,), 1),
    ("greedy", (1,), 1),
    ("careful", (1,), 1),
    ("expert", (1, 2), 2),
}
"""Each release stored one version of each house bot."""


class Release:
    def __init__(self, commit):
        self.folder = Path(__file__).with_name("fixtures") / commit
        self.facts = json.loads((self.folder / "site.json").read_text("utf-8"))
        self.tokens = {name: {"Authorization": f"Token {key}"} for name, key in self.facts["tokens"].items()}

    def upgrade_data_folder(self, site):
        with tarfile.open(self.folder / "arena-data.tar.gz") as archive:
            archive.extractall(site.folder, filter="data")
        return self._serve_after(site, "setup")

    def restore_backup(self, site):
        return self._serve_after(site, "restore", self.folder / "backup.tar.gz")

    def _serve_after(self, site, *command):
        done = site.run(*command)
        assert done.returncode == 0, done.stderr
        port = free_port()
        site.spawn("web", f"--port={port}")
        site.connect(f"http://127.0.0.1:{port}")
        wait_for("the site", site.answers)
        return site

    def changed_answers(self, site):
        """Asks again what the release was asked, and lists the differences."""
        found = []
        for request, old in self.facts["answers"].items():
            name, route = request.split()
            answer = site.http.get(f"/api/v1/{route}", headers=self.tokens[name])
            found += differences(old, [answer.status_code, before_the_new_expert(content(answer))], request)
        return found

    def house_version_numbers(self, site):
        """Lists the numbers of each house bot's versions, and which of them plays."""
        bots = site.api("bots/?page_size=200", headers=self.tokens["teacher"])["results"]
        return {
            (bot["name"], tuple(each["number"] for each in bot["versions"]), bot["active_version"])
            for bot in bots
            if bot["owner"] == "house"
        }

    def signed_in(self, site, name):
        browser = httpx.Client(base_url=site.url, trust_env=False, timeout=60)
        token = re.search(r'csrfmiddlewaretoken" value="(\w+)', browser.get("/accounts/login/").text)[1]
        form = {"login": name, "password": self.facts["password"] + name, "csrfmiddlewaretoken": token}
        assert browser.post("/accounts/login/", data=form).status_code == 302
        assert f">{name}</h1>" in browser.get("/accounts/").text
        return browser


def before_the_new_expert(answer):
    """Takes the version that an upgrade gives `expert` out of a list of bots."""
    for bot in answer.get("results", []) if isinstance(answer, dict) else []:
        if (bot.get("owner"), bot.get("name")) == ("house", "expert") and "versions" in bot:
            bot |= {"versions": bot["versions"][:1], "active_version": 1}
    return answer


def differences(old, new, where):
    """Today's answer may have more fields."""
    if isinstance(old, dict) and isinstance(new, dict):
        for name in sorted(old.keys() - NOT_STORED):
            yield from differences(old[name], new.get(name, "missing"), f"{where} {name}")
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from differences(*pair, f"{where} {index}")
    elif isinstance(old, str) and isinstance(new, str) and old.startswith("http://testserver/"):
        yield from differences(httpx.URL(old).raw_path, httpx.URL(new).raw_path, where)
    elif new != (pytest.approx(old, rel=1e-12) if isinstance(old, float) else old):  # as processors round
        yield f"{where}: was {old!r:.200}, is {new!r:.200}"


def content(answer):
    if answer.headers["Content-Type"] == "application/json":
        return answer.json()
    archive = zipfile.ZipFile(io.BytesIO(answer.content))
    return {name: archive.read(name).decode() for name in archive.namelist()}
