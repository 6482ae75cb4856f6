"""The commands that talk to a site, against a stand-in that misbehaves. tests/end_to_end has the real one."""

import json
import socket
import stat
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from bots_sandbox.uploads import read_path, read_upload
from tablic.client.addresses import is_exposed, site_address
from tablic.client.logins import logins_path
from tablic.client.packing import bot_name, pack
from tablic.client.remembering import remembered
from tablic.rules import CLASSIC
from tests.bots import FIRST_OPTION, scripted

LEAGUE = {"packed_mib": 1, "unpacked_mib": 1, "most_files": 5}
NOTHING = {"next": None, "results": []}


class StandIn(BaseHTTPRequestHandler):
    def do_GET(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.seen.append((self.path, self.headers["Authorization"]))
        route = self.path.removeprefix("/api/v1/")
        answers = self.server.answers
        answer = answers.get(route) or answers.get(route.partition("?")[0]) or answers["*"]
        status, body, headers = answer if isinstance(answer, tuple) else (200, answer, {})
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

    do_POST = do_GET  # noqa: N815

    def log_message(self, *arguments):
        pass


@pytest.fixture
def site(tablic, tmp_path, monkeypatch):
    for name in ("HOME", "XDG_CONFIG_HOME"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    for name in ("TABLIC_SITE", "TABLIC_TOKEN"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("no_proxy", "*")
    Path("bot.py").write_text(FIRST_OPTION)
    with HTTPServer(("127.0.0.1", 0), StandIn) as server:
        server.url, server.seen = f"http://127.0.0.1:{server.server_port}", []
        server.answers = {"me/": {"username": "ana"}}
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        assert tablic("login", server.url, typed="secret\n").exit_code == 0
        yield server
        server.shutdown()


@pytest.mark.parametrize(
    ("typed", "address"),
    [
        (" https://Arena.example.org/leagues/basic/?x=1#y ", "https://arena.example.org"),
        ("arena.example.org", "https://arena.example.org"),
        ("https://ana:pass@arena.example.org:443/api/v1/", "https://arena.example.org"),
        ("localhost:8000/", "http://localhost:8000"),
        ("[::1]:8000", "http://[::1]:8000"),
    ],
)
def test_any_address_of_a_site_names_the_site(typed, address):
    assert site_address(typed) == address
    assert not is_exposed(address)
    assert is_exposed("http://arena.example.org")


@pytest.mark.parametrize("typed", ["", "ftp://x", "http://", "my site", "http://x:99999", "http://x:port"])
def test_what_is_no_address_is_refused_before_any_request(tablic, typed):
    assert "is not a site's address" in tablic("login", typed, typed="secret").output


@pytest.mark.parametrize(
    "pasted",
    [b"new\r\n", "new\r\n".encode("utf-16"), b"\xef\xbb\xbf new", b'"new"', b"Authorization: Token new"],
)
def test_a_token_is_kept_privately_however_it_was_pasted(tablic, site, pasted):
    logins_path().chmod(0o644)
    assert f"Logged in to {site.url} as ana." in tablic("login", site.url, typed=pasted).output
    assert json.loads(logins_path().read_text()) == {site.url: "new"}
    assert [stat.S_IMODE(each.stat().st_mode) for each in (logins_path(), logins_path().parent)] == [
        0o600,
        0o700,
    ]


def test_a_refused_token_leaves_the_earlier_login_and_logout_forgets_it(tablic, site):
    site.answers["me/"] = (401, {"detail": "No."}, {})
    assert tablic("login", site.url, "--token=wrong").exit_code == 1
    assert "That is not a token" in tablic("login", site.url, typed="\n").output
    assert json.loads(logins_path().read_text()) == {site.url: "secret"}
    tablic("logout")
    assert tablic("status").output == "Error: You are not logged in. Run: tablic login URL\n"
    logins_path().write_text("[1")
    assert "is damaged" in tablic("status").output


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ((401, {"detail": "No."}, {}), "it is wrong or was revoked. Make a new one, and run: tablic login"),
        ((429, {"detail": "Slow."}, {"Retry-After": "7"}), "Try again in 7 s."),
        ((429, {"detail": "5 uploads\nan hour.\x1b[2J"}, {}), "rate limit"),
        ((502, "<html>\nBad gateway", {}), "is not working now (HTTP 502)"),
        ((200, "<html>\nWelcome", {}), "doesn't answer like a Tablić Arena"),
        ((301, "", {"Location": "/moved/api/v1/me/"}), "redirects to /moved."),
    ],
)
def test_each_trouble_gets_one_clear_line(tablic, site, answer, message):
    site.answers = {"*": answer}
    for command in (["status"], ["fetch"], ["submit", "bot.py"]):
        result = tablic(*command)
        [line] = result.output.splitlines()
        assert (result.exit_code, message in line, "\x1b" in line) == (1, True, False), line
    assert len(site.seen) == 4


def test_what_is_missing_is_named(tablic, site):
    site.answers |= {"me/bots/": NOTHING, "*": (404, {"detail": "Not found."}, {})}
    assert "has no league nope that" in tablic("submit", "bot.py", "--league=nope").output
    assert "has no tournament 7 that" in tablic("status", "--tournament=7").output
    assert "has no match 9 that" in tablic("fetch", "9").output


def test_status_shows_a_tournaments_standings(tablic, site):
    site.answers["tournaments/7/standings/"] = NOTHING | {
        "results": [{"rank": 1, "name": "š", "points": 2.5}]
    }
    assert tablic("status", "--tournament=7").output == "rank  bot  points\n   1  š       2.5\n"


def test_an_unreachable_site_gets_one_clear_line(tablic, site):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{unheard.getsockname()[1]}"
        result = tablic("login", address, "--token=x")
    assert (result.exit_code, result.output) == (1, f"Error: Can't reach {address}: Connection refused.\n")


def test_a_token_goes_only_to_its_own_site(tablic, site, monkeypatch):
    site.answers = {"*": NOTHING, "me/bots/?page=2": NOTHING}
    site.answers["me/bots/"] = {"next": "http://127.0.0.1:1/api/v1/me/bots/?page=2", "results": []}
    monkeypatch.setenv("TABLIC_TOKEN", "from-ci")
    assert "set TABLIC_SITE" in tablic("status").output
    for own_site, token in ((site.url, "from-ci"), ("http://127.0.0.1:1", "secret")):
        monkeypatch.setenv("TABLIC_SITE", own_site)
        assert "You have no bot here yet" in tablic("status", "--site", site.url).output
        assert site.seen[-3] == ("/api/v1/me/bots/?page=2", f"Token {token}")


@pytest.mark.parametrize(
    ("status", "hidden", "exit_code", "message"),
    [
        ("checking", False, 3, "still waiting"),
        ("ready", True, 0, "hidden"),
        ("ready", False, 0, "no rating yet"),
    ],
)
def test_submit_says_why_it_has_no_rating_to_show(tablic, site, status, hidden, exit_code, message):
    bot = {"id": 5, "name": "bot", "chosen_version": 1, "active_version": 1, "rating": None}
    bot |= {"versions": [{"number": 1, "status": status}], "ratings_hidden": hidden}
    site.answers = {"leagues/basic/": LEAGUE, "me/bots/": NOTHING, "*": bot}
    result = tablic("submit", "bot.py", "--wait=0")
    assert (result.exit_code, message in result.output) == (exit_code, True)


def test_a_broken_download_leaves_the_earlier_file(tablic, site):
    games = "leagues/basic/games/"
    site.answers = {games: (200, "1\n", {"Link": '</x/?before=9>; rel="next"'}), f"{games}?before=9": "2\n"}
    site.answers["leagues/basic/"] = LEAGUE
    assert tablic("fetch", "--games").output.endswith("basic-games.jsonl: 2 games\n")
    site.answers[f"{games}?before=9"] = (503, "", {})
    assert tablic("fetch", "--games").exit_code == 1
    assert [path.read_text() for path in Path("matches").iterdir()] == ["1\n2\n"]


def test_a_folder_is_packed_as_the_same_program_without_its_clutter(tmp_path):
    folder = tmp_path / "moj bot"
    for name in ("bot.py", "lib/šećer.py", ".git/config", ".venv/x.py", "__pycache__/bot.pyc"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(FIRST_OPTION)
    program = read_upload(*pack(folder, LEAGUE))
    assert program == read_path(folder)
    assert sorted(program.files) == ["bot.py", "lib/šećer.py"]
    assert (bot_name(folder), bot_name(Path("v1.2.tar.gz"))) == ("moj bot", "v1.2")


COURSE = LEAGUE | {
    "rules": CLASSIC.changed(name="course").to_json(),
    "players": 4,
    "teams": True,
    "target": 2,
    "move_ms": 70,
    "bank_ms": 900,
    "start_ms": 9000,
    "idle_ms": 4000,
    "memory_mib": 256,
}


def test_a_league_gives_its_rules_seating_and_clock_but_a_flag_still_holds(tablic, site):
    site.answers["leagues/course/"] = COURSE
    tablic("match", "greedy", "bot.py", "--league=course", "--deals=1", "--bank-ms=50", "--record=r.json")
    record = json.loads(Path("r.json").read_text())
    usage = record["games"][0]["usage"][0]
    assert (record["rules"], record["teams"], record["target"]) == (COURSE["rules"], True, 2)
    assert (usage["move_ms"], usage["bank_ms"][0]) == (70, [0, 50])
    assert (
        "course rules, to 2" in tablic("test", "greedy", "bot.py", "--league=course", "--max-games=2").output
    )

    tablic("logout")
    Path("bot.py").write_text(scripted("assert request['rules']['name'] == 'course'", on="start"))
    assert tablic("check", "bot.py", "--league=course", "--site", site.url).exit_code == 0
    assert site.seen[-1] == ("/api/v1/leagues/course/", None)


def test_a_first_upload_goes_to_the_persons_course_and_the_folder_remembers(tablic, site):
    version = {"number": 1, "status": "checking"}
    site.answers |= {
        "me/": {"username": "ana", "leagues": ["course"]},
        "me/bots/": NOTHING,
        "me/bots/1/": {"id": 1, "name": "bot", "chosen_version": 1, "versions": [version]},
        "*": LEAGUE | {"id": 1},
    }
    assert "v1 in course:" in tablic("submit", "bot.py", "--wait=0").output
    site.answers["me/"]["leagues"].append("club")
    assert "v1 in course:" in tablic("submit", "bot.py", "--wait=0").output
    Path("other").mkdir()
    Path("other/bot.py").write_text(FIRST_OPTION)
    assert "--league course or --league club or --league basic" in tablic("submit", "other").output
    tablic("submit", "other", "--league=club", "--name=Munja", "--wait=0")
    assert "v1 in club:" in tablic("submit", "other", "--wait=0").output
    assert remembered(Path("other"), site.url) == {"league": "club", "name": "Munja"}
    assert list(read_path(Path("other")).files) == ["bot.py"]
