import contextlib
import shutil
import signal
import socket
import stat

import pytest

from bots_sandbox import language_problem
from tablic.starters import STARTERS
from tests.bots import FIRST_OPTION, scripted
from tests.end_to_end.confinement import without_walls
from tests.end_to_end.main_job import upload_and_see_it_ranked
from tests.end_to_end.running import EVERY_LANGUAGE, Site, is_gone, wait_for


@pytest.mark.main_job
def test_the_main_job_then_a_clean_stop_and_a_restart_that_has_lost_nothing(open_folder, new_site):
    open_folder.chmod(0o755)
    site = new_site(environment={"TMPDIR": str(open_folder)} | EVERY_LANGUAGE)
    (site.folder / "random.py").write_text("raise SystemExit('a bot that lies in the current folder')")
    site.up()
    key = site.folder / "arena-data" / "secret-key"
    assert stat.S_IMODE(key.stat().st_mode) == 0o600
    assert f"{site.url}/setup/" in site.output
    token = upload_and_see_it_ranked(site)
    wait_for("house bots in classic", lambda: site.row("greedy", "classic"))

    before, secret = site.row("mine"), key.read_text()
    finished = site.finished_matches(before["bot"])
    late = site.upload(token, FIRST_OPTION, "late").json()["id"]
    family = site.family()
    assert site.stop() == 0
    wait_for("every process to end", lambda: all(map(is_gone, family)), 5)
    assert len(site.output.splitlines()) == 4, site.output
    assert list(open_folder.iterdir()) == []

    site.up()
    assert key.read_text() == secret
    assert site.row("mine")["games"] >= before["games"]
    assert site.finished_matches(before["bot"])[-len(finished) :] == finished
    wait_for("the interrupted upload", lambda: site.api(f"bots/{late}/", headers=token)["active_version"])


@pytest.fixture(scope="class")
def shared_site(set_up_data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("shared")
    shutil.copytree(set_up_data(True), folder / "arena-data")
    with contextlib.closing(Site(folder, environment={"ARENA_LANGUAGES": "python,c"})) as site:
        yield site.up()


class TestOnOneSite:
    def test_bad_bots_are_rejected_and_the_site_carries_on(self, shared_site):
        site, token = shared_site, shared_site.token("ana")
        bad = {
            "computing time": scripted("while True: pass"),
            "MiB of memory": scripted("hoard = bytearray(2**33)"),
            "not in the hand": scripted("answer = {'card': request['table'][0]}"),
            "SyntaxError": "def play(:",
        }
        ids = {words: site.upload(token, source, words).json()["id"] for words, source in bad.items()}
        for words, bot in ids.items():
            assert words in wait_for(
                words, lambda bot=bot: site.api(f"bots/{bot}/", headers=token)["versions"][0]["error"]
            )
        site.upload(token, FIRST_OPTION)
        assert wait_for("a rating", lambda: site.row("mine"))

    def test_a_compiled_bot_plays_and_its_owner_reads_the_compiler(self, shared_site):
        if problem := language_problem("c"):
            pytest.skip(problem)
        site, token = shared_site, shared_site.token("boris")
        broken = site.upload(token, "int main(void) { return undeclared; }", "broken", "bot.c").json()["id"]
        site.upload(token, STARTERS["c"].read_bytes(), "compiled", "bot.c")
        assert "undeclared" in wait_for(
            "the compiler", lambda: site.api(f"bots/{broken}/", headers=token)["versions"][0]["error"]
        )
        assert site.finished_matches(wait_for("a rating", lambda: site.row("compiled"))["bot"])[0][
            "faults"
        ] == [
            0,
            0,
        ]

    def test_a_data_folder_in_use_gets_one_line(self, shared_site):
        assert "Another `arena up`" in one_line(shared_site.run("up", "--port=0"))


def test_a_killed_part_is_started_again_and_a_killed_site_takes_its_parts_along(quiet_site):
    site = quiet_site().up()
    for part in [process for process in site.family() if process.ppid() == site.process.pid]:
        part.kill()
    wait_for("the parts to restart", lambda: site.output.count("is started again") == 3)
    site.upload(site.token("ana"), FIRST_OPTION)
    wait_for("a rating", lambda: site.row("mine"))
    family = site.family()
    site.stop(signal.SIGKILL)
    wait_for("every process to end", lambda: all(map(is_gone, family)), 20)


def test_with_no_sandbox_the_site_says_why_and_takes_no_uploads_until_told_to(quiet_site):
    site = quiet_site(command=without_walls()).wake_ladders().up()
    ana, teacher = site.token("ana"), site.token("teacher", "--organiser")
    refused = site.upload(teacher, FIRST_OPTION)
    assert refused.status_code == 400
    assert all("Landlock" in text for text in (site.output, refused.text, site.http.get("/").text))
    wait_for("the house bots", lambda: site.row("greedy"))
    assert site.run("doctor").returncode == 1
    site.stop(signal.SIGTERM)

    site.up("--unsafe-no-sandbox")
    assert "UNSAFE" in site.output
    assert [site.upload(token, FIRST_OPTION).status_code for token in (ana, teacher)] == [400, 201]
    assert wait_for("a rating", lambda: site.row("mine"))["owner"] == "teacher"


def one_line(result):
    assert result.returncode == 1
    (line,) = (result.stdout + result.stderr).splitlines()
    return line


def test_a_port_in_use_gets_one_line(new_site):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port}: Address already in use" in one_line(new_site().run("up", f"--port={port}"))


@pytest.mark.parametrize("folder", ["a-file", "a-file/data"])
def test_a_data_folder_that_cannot_be_written_gets_one_line(new_site, tmp_path, folder):
    (tmp_path / "a-file").touch()
    assert "Can't write to the data folder" in one_line(
        new_site(environment={"ARENA_DATA": folder}).run("up", "--port=0")
    )


@pytest.mark.parametrize(
    ("name", "url", "words"),
    [
        ("REDIS_URL", "redis://127.0.0.1:{}", "Can't use Redis"),
        ("DATABASE_URL", "postgresql://127.0.0.1:{}/x", "Can't use the database"),
        ("DATABASE_URL", "{}", "must start with"),
    ],
)
def test_a_server_that_is_not_there_gets_one_line(new_site, name, url, words):
    with socket.socket() as closed:  # bound but not listening, so nothing else can be on this port
        closed.bind(("127.0.0.1", 0))
        site = new_site(environment={name: url.format(closed.getsockname()[1])})
        assert words in one_line(site.run("up", "--port=0"))


def test_adduser_works_before_the_first_start_and_refuses_a_name_twice(new_site):
    site = new_site()
    assert len(site.token("ana")["Authorization"]) == len("Token ") + 40
    assert "already exists" in one_line(site.run("adduser", "Ana"))
