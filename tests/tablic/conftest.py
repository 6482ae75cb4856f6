import json

import pytest
from click.testing import CliRunner

from tablic.cli import main


@pytest.fixture
def tablic(tmp_path, monkeypatch):
    """Runs the command in an empty folder."""
    monkeypatch.chdir(tmp_path)
    return lambda *arguments, typed=None: CliRunner().invoke(main, arguments, typed, catch_exceptions=False)


@pytest.fixture(scope="session")
def record_text(tmp_path_factory):
    path = tmp_path_factory.mktemp("records") / "match.json"
    CliRunner().invoke(main, ["match", "random", "random", "--deals=1", "--seed=šećer", f"--record={path}"])
    return json.dumps(json.loads(path.read_text()), indent=1, ensure_ascii=False)
