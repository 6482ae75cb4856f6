import csv
import io
import zipfile
from collections import Counter
from datetime import datetime, timedelta
from unittest.mock import ANY

import pytest
from django.db.models import F
from django.utils import timezone

from arena.accounts.services import add_user
from arena.grades.closing_runs.running import closing_lineups
from arena.jobs.models import Host
from arena.ladder.models import Rating
from arena.matches.batches.planner import usual_queue_length
from arena.matches.models import Match, Participant
from arena.similarity.models import Fingerprint, SimilarityReport
from tablic.house import HOUSE_BOTS
from tablic.starters import STARTERS
from tests.arena.conftest import Person
from tests.arena.helpers.browsing import press
from tests.arena.helpers.results import claimed, finish, made_up_version, tick
from tests.arena.helpers.steps import advance_closing_runs
from tests.arena.helpers.transactions import rows_written
from tests.bots import FIRST_OPTION

RUNS = "leagues/basic/closing-runs/"


def sheet(teacher, run):
    return list(
        csv.DictReader(io.StringIO(teacher.api.get(f"/api/v1/{RUNS}{run}/csv/").content.decode("utf-8-sig")))
    )


def freeze(teacher, slug="basic"):
    teacher.send("patch", f"leagues/{slug}/", uploads_frozen=True)


@pytest.mark.parametrize("sides", [2, 3, 4])
def test_every_entrant_gets_the_same_tables_and_meets_no_peer_twice(sides):
    for size in range(1, 45):
        tables = closing_lineups(range(size), "rgc", 2, sides)
        peers = [frozenset(table) for table in tables if isinstance(table[1], int)]
        played = Counter(seat for table in tables for seat in table if isinstance(seat, int))
        assert set(played.values()) == {6 + (min(size - 1, 20) if sides == 2 else 0)}
        assert len(set(peers)) == len(peers)
        assert {len(table) for table in tables} == {sides}


def test_a_closing_run_needs_a_frozen_league_with_its_checks_done(teacher, ana, worker):
    ana.upload()
    assert "Freeze uploads first" in teacher.send("post", RUNS).json()["detail"]
    freeze(teacher)
    assert "still being checked" in teacher.send("post", RUNS).json()["detail"]
    worker.check_all()
    run = teacher.send("post", RUNS).json()
    assert run["games_each"] == 416
    assert run["progress"] == {"status": "running", "played": 0, "matches": 52, "expected_end": ANY}
    assert len(set(Match.objects.values_list("seed", flat=True))) == usual_queue_length() == 6
    assert "already" in teacher.send("post", RUNS).json()["detail"]
    assert teacher.send("post", f"{RUNS}{run['id']}/cancel/").json()["progress"]["status"] == "cancelled"
    assert not Match.objects.exists()


def test_the_sheet_says_who_has_beaten_which_house_bot_beyond_doubt(teacher, ana, boris, league):
    made_up_version(league, ana.user, "strong").bot.teammates.add(add_user("-partner"))
    made_up_version(league, boris.user, "=weak")
    Person("absent").join(league)
    freeze(teacher)
    run = teacher.send("post", RUNS, games=40).json()["id"]
    wins = {
        "strong": {"random": 8, "greedy": 7, "careful": 5},
        "=weak": {"random": 7, "greedy": 4, "careful": 1},
    }
    while match := Match.objects.filter(status="queued").first():
        first, second = (each.bot.name for each in match.participants.all())
        finish(claimed(match), wins[first].get(second, 4))
        advance_closing_runs()

    rows = sheet(teacher, run)
    assert [
        [
            row[column]
            for column in ("member", "bot", "games", "beat random", "beat greedy", "beat careful", "note")
        ]
        for row in rows
    ] == [
        ["'-partner", "strong", "168", "yes", "yes", "no", ""],
        ["ana", "strong", "168", "yes", "yes", "no", ""],
        ["boris", "'=weak", "168", "yes", "no", "no", ""],
        ["absent", "", "0", "no", "no", "no", "no bot"],
    ]
    assert int(rows[1]["low"]) > 1500
    assert teacher.api.get(f"/api/v1/{RUNS}{run}/grades/").json()["results"][2]["beaten"] == ["random"]
    assert "random, greedy" in teacher.browser.get(f"/{RUNS}{run}/").text
    tick()
    assert not Rating.objects.exists()


@pytest.mark.slow
def test_a_closing_run_at_tables_of_three_is_really_played(teacher, ana, worker):
    league = teacher.new_league(players=3)
    league.bots.filter(name="expert").update(retired=True)  # it would take most of the time
    worker.ready(ana, STARTERS["python"].read_text(), league=league.slug)
    freeze(teacher, league.slug)
    page = teacher.browser.post(f"/leagues/{league.slug}/closing-runs/", {"games": 1}).url
    worker.play_all()
    advance_closing_runs()
    (grade,) = teacher.browser.get(page).context["grades"]
    assert (grade.member, grade.games) == (ana.user, 36)
    assert grade.low < grade.elo


def test_an_unfinished_run_says_so_on_its_sheet(teacher, ana, league):
    made_up_version(league, ana.user, "mine")
    freeze(teacher)
    run = teacher.send("post", RUNS, games=1).json()["id"]
    for _ in range(2):
        Match.objects.update(status="failed")
        advance_closing_runs()
    assert sheet(teacher, run)[0]["note"] == "the run is incomplete"


def test_all_sources_come_in_safe_folders(teacher, ana, worker):
    worker.ready(ana, name="../../Ђорђе")
    bot = worker.ready(ana, "broken(", name="../../Ђорђе")

    def files(query):
        archive = zipfile.ZipFile(
            io.BytesIO(teacher.api.get(f"/api/v1/leagues/basic/sources/{query}").getvalue())
        )
        return {name: archive.read(name).decode() for name in archive.namelist()}

    assert files("") == {f"ana/{bot.pk}-ђорђе-v1/bot.py": FIRST_OPTION, "index.csv": ANY}
    assert len(files("?versions=all")) == 3


def start(teacher, games=1):
    freeze(teacher)
    return teacher.send("post", RUNS, games=games).json()["id"]


def play_all():
    while match := Match.objects.filter(status="queued", kind="closing").first():
        finish(claimed(match), 8)
        advance_closing_runs()


def sources(teacher, query=""):
    archive = zipfile.ZipFile(
        io.BytesIO(teacher.api.get(f"/api/v1/leagues/basic/sources/{query}").getvalue())
    )
    index = csv.reader(io.StringIO(archive.read("index.csv").decode("utf-8-sig")))
    return archive, list(index)[1:]


def test_a_finished_runs_sheet_stays_the_same_for_good(teacher, ana, boris, league, house):
    bot, leaver, joiner = made_up_version(league, ana.user, "ours").bot, Person("leaver"), Person("joiner")
    other = made_up_version(league, boris.user, "other").bot
    for person in (leaver, joiner):
        person.join(league)
    bot.teammates.add(leaver.user)
    run = start(teacher)
    play_all()
    before = sheet(teacher, run)
    bot.teammates.set([joiner.user])
    Person("latecomer").join(league)
    teacher.send("patch", f"bots/{other.pk}/", disqualified=True)
    league.bots.filter(pk=bot.pk).update(name="renamed")
    made_up_version(league, None, "greedy")
    assert sheet(teacher, run) == before
    assert {row["member"]: row["bot"] for row in before} == {
        "ana": "ours",
        "leaver": "ours",
        "boris": "other",
        "joiner": "",
    }
    assert "disqualified after the run" in teacher.browser.get(f"/{RUNS}{run}/").text


def test_the_sheet_says_why_a_member_has_no_result(teacher, ana, boris, league, worker):
    made_up_version(league, add_user("fine"), "fine")
    teacher.send("patch", f"bots/{worker.ready(ana).pk}/", disqualified=True)
    worker.ready(boris, "broken(")
    tired = Person("tired")
    tired.send("patch", f"bots/{worker.ready(tired).pk}/", retired=True)
    late = made_up_version(league, add_user("late"), "late").bot
    run = start(teacher)
    teacher.send("patch", f"bots/{late.pk}/", disqualified=True)
    play_all()
    assert {row["member"]: (row["note"], bool(row["elo"])) for row in sheet(teacher, run)} == {
        "fine": ("", True),
        "ana": ("disqualified", False),
        "boris": ("rejected", False),
        "tired": ("retired", False),
        "late": ("disqualified", False),
    }


def test_a_house_bot_that_has_not_been_played_yet_has_an_empty_cell(teacher, ana, league):
    made_up_version(league, ana.user, "mine")
    run = start(teacher)

    def cells():
        return [value for name, value in sheet(teacher, run)[0].items() if name.startswith("beat ")]

    assert cells() == ["", "", "", ""]
    match = Match.objects.first()
    finish(claimed(match), 0)
    assert cells() == ["no" if name == match.participants.last().bot.name else "" for name in HOUSE_BOTS]


def test_sources_have_a_folder_for_each_owner_and_an_index_that_agrees_with_the_sheet(
    teacher, ana, league, worker
):
    dotted, plain = Person("m.jovanovic"), Person("mjovanovic")
    ours, theirs = worker.ready(dotted, name="bot"), worker.ready(plain, name="bot")
    ana.send("post", "bots/join/", invitation=ours.team_invitation)
    Person("absent").join(league)
    teacher.send("patch", f"bots/{theirs.pk}/", disqualified=True)
    folders = [f"mjovanovic.{bot.owner_id}/{bot.pk}-bot-v1" for bot in (ours, theirs)]
    archive, index = sources(teacher)
    assert archive.namelist() == [f"{folders[0]}/bot.py", f"{folders[1]}/bot.py", "index.csv"]
    assert index == [
        ["m.jovanovic", "bot", "1", folders[0], ""],
        ["ana", "bot", "1", folders[0], ""],
        ["mjovanovic", "bot", "1", folders[1], "disqualified"],
        ["absent", "", "", "", "no bot"],
    ]
    run = start(teacher)
    play_all()
    columns = [[row[name] for name in ("member", "bot", "version", "note")] for row in sheet(teacher, run)]
    assert sorted(columns) == sorted([*row[:3], row[4]] for row in index)
    ours.teammates.clear()
    assert sources(teacher, f"?closing_run={run}")[1] == index


def test_a_damaged_source_is_named_and_the_rest_are_served(teacher, ana, boris, worker, league):
    made_up_version(league, ana.user, "lost")  # it has no stored file
    worker.ready(boris)
    archive, index = sources(teacher)
    assert [name.rpartition("/")[2] for name in archive.namelist()] == ["MISSING.txt", "bot.py", "index.csv"]
    assert [row[4] for row in index] == ["the stored source is missing or damaged", ""]
    Fingerprint.objects.all().delete()
    teacher.browser.post("/leagues/basic/likeness/")
    worker.do_all(SimilarityReport)
    assert "Not compared" in teacher.browser.get("/leagues/basic/likeness/").text


def test_a_large_run_is_queued_and_cancelled_in_short_transactions(teacher, ana, league, worker):
    for name in "abc":
        made_up_version(league, ana.user, name)
    with rows_written() as counts:
        Host.objects.update(slots=30)
        run = start(teacher, games=240)
        for _ in range(5):
            Match.objects.filter(status="queued").update(status="failed")
            advance_closing_runs()
    assert (
        teacher.api.get(f"/api/v1/{RUNS}{run}/").json()["progress"]["matches"] == Match.objects.count() == 363
    )
    played = Counter(Participant.objects.exclude(bot__owner=None).values_list("bot", flat=True))
    assert list(played.values()) == [122] * 3
    with rows_written() as cancelling:
        question = press(teacher.browser, teacher.browser.get(f"/{RUNS}{run}/"), "Cancel it")
        assert Match.objects.exists()
        press(teacher.browser, question, "Cancel it")
    assert not Match.objects.exists()
    assert max(*counts.values(), *cancelling.values()) <= 3 * 250 + 5


def test_a_run_keeps_the_clock_of_its_start_and_ends_at_the_pace_of_its_matches(teacher, ana, league):
    made_up_version(league, ana.user, "mine")
    run = start(teacher, games=16)
    teacher.send("patch", "leagues/basic/", move_ms=7)
    match = Match.objects.first()
    finish(claimed(match), 8)
    Match.objects.filter(pk=match.pk).update(started_at=F("ended_at") - timedelta(hours=1))
    end = teacher.send("get", f"{RUNS}{run}/").json()["progress"]["expected_end"]
    assert round((datetime.fromisoformat(end) - timezone.now()) / timedelta(hours=1)) == 7
    advance_closing_runs()
    play_all()
    assert list(Match.objects.values_list("move_ms", flat=True)) == [100] * 8
