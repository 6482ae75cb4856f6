"""What the makers of fixtures share. Importing it sets Django up on an empty data folder.

A maker runs on its release's code, not today's:

git worktree add ../release 71c3fab && make -C ../release install
../release/.venv/bin/python tests/release/makers/release_71c3fab.py
"""

# ruff: noqa: E402
import io
import json
import os
import shutil
import socket
import tarfile
import tempfile
import zipfile
from pathlib import Path

DATA = Path(tempfile.mkdtemp(), "arena-data")
os.environ |= {
    "ARENA_DATA": str(DATA),
    "ARENA_HOSTS": "testserver",
    "DJANGO_SETTINGS_MODULE": "arena.settings",
}
socket.gethostname = lambda: "release"

import django

django.setup()

from django.core.management import call_command
from django.db import connection
from django.test import Client

from arena.accounts.services import add_user, issue_token

PASSWORD = "sedmica-i-trojka"
tokens, browsers = {}, {}


def add_people(*names):
    for name in names:
        user = add_user(name, organiser=name == "teacher")
        user.set_password(PASSWORD + name)
        user.save()
        tokens[name], browsers[name] = issue_token(user, "laptop")[1], Client()
        browsers[name].force_login(user)


def api_of(name):
    return Client(headers={"Authorization": f"Token {tokens[name]}"})


def send(name, method, route, /, **body):
    answer = getattr(api_of(name), method)(f"/api/v1/{route}", body, content_type="application/json")
    assert answer.status_code < 300, (route, answer.text)
    return answer.json() if answer.content else None


def answers_to(name, routes):
    answers = {}
    for route in routes:
        answer = api_of(name).get(f"/api/v1/{route}")
        if answer["Content-Type"] == "application/json":
            content = answer.json()
        else:
            archive = zipfile.ZipFile(io.BytesIO(answer.content))
            content = {name: archive.read(name).decode() for name in archive.namelist()}
        answers[f"{name} {route}"] = [answer.status_code, content]
    return answers


def store(release, **facts):
    """Writes the data folder, a backup of it, and what the tests need to know of it."""
    folder = Path(__file__).parents[1] / "fixtures" / release
    site = {"password": PASSWORD, "tokens": tokens} | facts
    (folder / "site.json").write_text(json.dumps(site, ensure_ascii=False) + "\n")
    (folder / "backup.tar.gz").unlink(missing_ok=True)
    call_command("backup", str(folder / "backup.tar.gz"))
    connection.cursor().execute("VACUUM")
    connection.close()
    with tarfile.open(folder / "arena-data.tar.gz", "w:gz") as archive:
        for name in ("arena.sqlite3", "files", "secret-key"):
            archive.add(DATA / name, f"arena-data/{name}")
    shutil.rmtree(DATA.parent)
