import re
import runpy
import subprocess
from pathlib import Path

import pytest
from django.core.exceptions import ImproperlyConfigured

import arena
from tests.reference import ROOT

MAIL = {"ARENA_URL": "https://a.test", "ARENA_EMAIL_FROM": "arena@a.test"}


@pytest.fixture
def read(monkeypatch):
    def read(**variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        return runpy.run_path(str(Path(arena.__path__[0], "settings.py")))

    return read


@pytest.mark.parametrize(
    ("variables", "words"),
    [
        ({"ARENA_URL": "arena.example.edu"}, "ARENA_URL must start with https://"),
        ({"ARENA_URL": "https://example.edu/arena"}, "no path"),
        ({"ARENA_URL": "https://a.test", "ARENA_PROXIES": "0"}, "from 1 to 9"),
        ({"ARENA_KEEP_DAYS": "30d"}, "ARENA_KEEP_DAYS must be a whole number"),
        ({"ARENA_SIGN_UP": "closed"}, "open or invited or sso"),
        ({"ARENA_SIGN_UP": "sso"}, "needs ARENA_OIDC_URL"),
        ({"ARENA_OIDC_URL": "https://id.test"}, "needs ARENA_OIDC_CLIENT_ID"),
        ({"ARENA_EMAIL_URL": "smtp://mail.test"}, "needs ARENA_URL"),
        ({"ARENA_EMAIL_URL": "smtp://u:hunter/2@mail.test"} | MAIL, "%2F"),
        ({"ARENA_FILES": "s3://bucket"}, "needs ARENA_S3_KEY_ID"),
        ({"ARENA_FILES": "ftp://host"}, "must start with s3://"),
        ({"ARENA_UNSAFE_NO_SANDBOX": "banana"}, "ARENA_UNSAFE_NO_SANDBOX must be 1 or 0"),
        ({"ARENA_UNSAFE_NO_SANDBOX": "2"}, "must be 1 or 0"),
        ({"ARENA_HOSTS": "a.test,https://b.test"}, "no scheme or port, not 'https://b.test'"),
        ({"ARENA_HOSTS": "a.test:8000"}, "no scheme or port"),
        ({"ARENA_URL": "https://my arena"}, "must be a host"),
        ({"ARENA_EMAIL_URL": "smtp://"} | MAIL, "ARENA_EMAIL_URL must name a host"),
        (MAIL | {"ARENA_EMAIL_URL": "smtp://m.test", "ARENA_EMAIL_FROM": "banana"}, "must be an address"),
        ({"REDIS_URL": "redis://:hunter@cache.test/banana"}, "a database's number"),
    ],
)
def test_a_bad_setting_is_named_and_no_password_is_shown(read, variables, words):
    with pytest.raises(ImproperlyConfigured, match=words) as refusal:
        read(**variables)
    assert "hunter" not in str(refusal.value)


def test_settings_are_read_as_people_type_them(read):
    found = read(
        **MAIL | {"ARENA_URL": " https://Arena.Test/\r", "ARENA_EMAIL_URL": "smtp+tls://a%40b:p%2F@m.test"}
    )
    assert (found["SITE_URL"], found["ALLOWED_HOSTS"][-1]) == ("https://arena.test", "arena.test")
    names = ("HOST", "PORT", "HOST_USER", "HOST_PASSWORD", "USE_TLS")
    assert [found[f"EMAIL_{name}"] for name in names] == ["m.test", 587, "a@b", "p/", True]


def test_the_manuals_table_has_every_setting_and_no_other():
    sources = [*Path(arena.__path__[0]).rglob("*.py"), ROOT / "docker-compose.yml"]
    used = {name for path in sources for name in re.findall(r"\bARENA_[A-Z0-9_]+", path.read_text("utf-8"))}
    table = (ROOT / "docs/operators/settings.md").read_text("utf-8")
    assert set(re.findall(r"^\| `(ARENA_\w+)`", table, re.MULTILINE)) == used


@pytest.mark.parametrize(("typed", "meant"), [("On", True), ("1", True), ("FALSE", False), ("", False)])
def test_a_flag_is_read_in_its_usual_spellings(read, typed, meant):
    assert read(ARENA_UNSAFE_NO_SANDBOX=typed)["UNSAFE_NO_SANDBOX"] is meant


def test_the_database_is_private_in_a_data_folder_that_is_open(read, tmp_path):
    tmp_path.chmod(0o755)
    database = read(ARENA_DATA=str(tmp_path), DATABASE_URL="")["DATABASES"]["default"]["NAME"]
    assert database.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(("page", "file"), [("deployment", ".env"), ("data", "site.tar.gz")])
def test_the_manuals_recipes_for_compose_make_private_files(tmp_path, page, file):
    recipes = re.findall(
        r"```sh\n(.*?)```", (ROOT / f"docs/operators/{page}.md").read_text("utf-8"), re.DOTALL
    )
    recipe = next(each for each in recipes if "docker compose" in each)
    subprocess.run(["sh", "-ec", f"umask 022; docker() {{ :; }}\n{recipe}"], cwd=tmp_path, check=True)
    assert (tmp_path / file).stat().st_mode & 0o777 == 0o600
