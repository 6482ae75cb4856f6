import hashlib
import io
import re
import sys
import zipfile
from email import message_from_bytes

import pytest

import tablic
from arena.workbench.kit import LIBRARIES, packed_kit
from tests.reference import ROOT

OPTIONAL = {"gymnasium", "open_spiel", "pettingzoo", "pyspiel", "scipy"}


@pytest.fixture
def wheel():
    return zipfile.ZipFile(io.BytesIO(packed_kit().content))


def test_the_pages_show_one_line_whose_wheel_has_the_published_hash(client):
    kit = client.get("/api/v1/kit/").json()
    assert hashlib.sha256(client.get(kit["url"]).content).hexdigest() == kit["sha256"]
    for page in ("/learn/", "/learn/first-bot/", "/leagues/basic/workbench/"):
        assert f"pip install {kit['url']}" in client.get(page).text
    outdated = client.get("/kit/tablic_kit-0.0.1-py3-none-any.whl")
    assert (outdated.status_code, "newer kit" in outdated.reason_phrase) == (404, True)


def test_it_holds_every_file_of_the_two_packages_and_nothing_of_the_site(wheel):
    files = {
        path.relative_to(folder.parent).as_posix()
        for folder in (ROOT / "engine/tablic", ROOT / "bots_sandbox")
        for path in folder.rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    assert {name for name in wheel.namelist() if ".dist-info/" not in name} == files


def test_it_asks_for_the_libraries_that_it_imports_and_for_no_package_of_ours(wheel):
    sources = b"\n".join(wheel.read(name) for name in wheel.namelist() if name.endswith(".py")).decode()
    imported = set(re.findall(r"(?m)^ *(?:import|from(?= [\w.]+ import )) (\w+)", sources))
    foreign = imported - sys.stdlib_module_names - OPTIONAL - {"tablic", "bots_sandbox"}
    assert foreign | {"tzdata"} == set(LIBRARIES)
    [name] = (name for name in wheel.namelist() if name.endswith("/METADATA"))
    asked = message_from_bytes(wheel.read(name)).get_all("Requires-Dist")
    assert not re.search("tablic|django|celery|psycopg|scipy", str(asked))
    assert "numpy<3,>=2.2" in asked


def test_its_version_follows_its_contents_and_strays_stay_out(tmp_path, monkeypatch):
    (tmp_path / "tablic").mkdir()
    monkeypatch.setattr(tablic, "__path__", [str(tmp_path / "tablic")])

    def packed_with(name):
        (tmp_path / "tablic" / name).write_text("pass")
        return packed_kit.__wrapped__()

    first = packed_with("game.py")
    assert packed_with("secrets.env") == packed_with(".hidden.py") == first
    assert packed_with("round.py").version != first.version
