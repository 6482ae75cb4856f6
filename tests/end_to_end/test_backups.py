import contextlib
import gzip
import json
import sqlite3
import stat
import subprocess
import tarfile

from tests.bots import FIRST_OPTION
from tests.end_to_end.running import wait_for
from tests.end_to_end.test_up import one_line


def rows_in(backup):
    """Without what a start changes. JSON is compared by value, since PostgreSQL reorders its keys."""
    with tarfile.open(backup) as archive:
        tables = [
            each for each in archive if each.name.startswith("tables/") and "jobs_host" not in each.name
        ]
        return {each.name: list(map(json.loads, archive.extractfile(each))) for each in tables}


def files_in(backup):
    with tarfile.open(backup) as archive:
        return {
            each.name: archive.extractfile(each).read() for each in archive if each.name.startswith("files/")
        }


def test_a_running_sqlite_site_is_backed_up_and_goes_on_in_postgresql(
    new_site, quiet_site, postgres_url, redis_url, tmp_path
):
    old = quiet_site().up()
    token = old.token("Đorđe")
    bot = old.upload(token, f"print('ćao')\n{FIRST_OPTION}").json()["id"]
    wait_for("a rating", lambda: old.row("mine"))
    match = old.finished_matches(bot)[0]["id"]
    paths = [f"matches/{match}/{part}" for part in ("", "record/", "logs/")]
    before = [old.api(path, headers=token) for path in paths]
    backup = tmp_path / "site.tar.gz"
    assert old.run("backup", backup).returncode == 0
    assert "is using the data folder" in one_line(old.run("restore", backup, "--replace"))
    old.stop()
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600

    (tmp_path / "new").mkdir()
    new = new_site(tmp_path / "new", environment={"DATABASE_URL": postgres_url, "REDIS_URL": redis_url})
    with backup.open("rb") as piped:
        subprocess.run(
            [*new.command, "restore", "-"], stdin=piped, cwd=new.folder, env=new.environment, check=True
        )
    again = new.run("backup").stdout.splitlines()[-1]
    assert files_in(again) == files_in(backup)
    ours, theirs = rows_in(again), rows_in(backup)
    differing = {name.split("/")[1] for name in theirs if ours[name] != theirs[name]}
    assert differing <= {"matches_match.jsonl"}, "only a running match may differ: it is queued again"

    new.up()
    assert [new.api(path, headers=token) for path in paths] == before
    later = new.upload(token, FIRST_OPTION, "later").json()["id"]
    assert wait_for("a new match", lambda: new.finished_matches(later))[0]["id"] > match
    assert new.stop() == 0
    assert len(new.output.splitlines()) == 4, new.output


def test_an_older_database_is_backed_up_before_it_is_migrated_and_a_bad_file_changes_nothing(
    new_site, tmp_path
):
    site = new_site()

    def query(sql):
        with contextlib.closing(sqlite3.connect(tmp_path / "arena-data/arena.sqlite3")) as database, database:
            return database.execute(sql).fetchall()

    site.token("ana")
    assert not list(tmp_path.glob("arena-data/backups/*"))
    assert site.run("migrate", "jobs", "0001", "--skip-checks").returncode == 0
    set_up = site.run("setup")  # the first step of `arena up`
    (backup,) = tmp_path.glob("arena-data/backups/before-migrating-*")
    assert str(backup) in set_up.stderr
    assert "tables/jobs_discardedfile.jsonl" not in rows_in(backup)

    query("update accounts_user set username = 'boris'")
    whole = backup.read_bytes()
    spoiled = {
        "cut short": whole[:-2000],
        "damaged": whole[:-8] + bytes(8),
        "not a file that": b"PK\3\4",
        "later version": gzip.compress(gzip.decompress(whole).replace(b'"0001_initial"', b'"9999_initial"')),
        "--replace": whole,
    }
    for words, content in spoiled.items():
        (tmp_path / "given").write_bytes(content)
        assert words in one_line(site.run("restore", "given"))
    assert query("select username from accounts_user") == [("boris",)]
    assert "before-restoring" in site.run("restore", backup, "--replace").stdout
    assert query("select username from accounts_user") == [("ana",)]
    assert query("select * from jobs_discardedfile") == []


MATCHES_BEFORE_TOURNAMENTS = """
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
old = MigrationExecutor(connection).migrate([("matches", "0001_initial")]).apps
league = old.get_model("leagues", "League").objects.create(slug="old", rules_json={}, move_ms=10, bank_ms=500)
matches = old.get_model("matches", "Match").objects
for priority, kind in enumerate(["friendly", "ladder", "closing"]):
    matches.create(league=league, kind=kind, priority=priority, deals=4, target=1)
"""


def test_matches_from_before_tournaments_keep_their_rating_their_urgency_and_their_clock(new_site, tmp_path):
    site = new_site()
    for command in (["shell", "--no-imports", "-c", MATCHES_BEFORE_TOURNAMENTS], ["migrate", "matches"]):
        done = site.run(*command)
        assert done.returncode == 0, done.stderr
    with contextlib.closing(sqlite3.connect(tmp_path / "arena-data/arena.sqlite3")) as database:
        rows = database.execute(
            "select kind, rated, priority, move_ms, bank_ms from matches_match order by id"
        )
        assert list(rows) == [
            ("friendly", 0, 0, 10, 500),
            ("ladder", 1, 2, 10, 500),
            ("closing", 0, 3, 10, 500),
        ]
