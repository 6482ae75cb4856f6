import contextlib
import hashlib
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest
from django.db import connection

from arena.bots.services import set_retired
from arena.ladder.models import Rating
from arena.leagues.models import Notice
from arena.matches.models import Match
from arena.tournaments.models import Tournament
from arena.translation.phrases import say
from tests.arena.conftest import Person
from tests.arena.helpers.steps import advance_tournaments
from tests.arena.tournaments.cups import Cup, ask, later
from tests.bots import FIRST_OPTION

BELGRADE = {"zone": "Europe/Belgrade"}


def version(number):
    return f"# version {number}\n{FIRST_OPTION}"


def played_version(cup, bot):
    return next(row["version"] for row in cup.get("standings/") if row["bot"] == bot.pk)


def coming():
    return Tournament.objects.get(status="scheduled")


def test_it_starts_at_its_time_and_not_before(teacher, bots, wait):
    cup = Cup(teacher, bots(2), starts_at=later(minutes=10))
    wait(minutes=9)
    assert (cup.status, cup.get("standings/")) == ("scheduled", [])
    wait(minutes=1)
    assert cup.status == "running"


@pytest.mark.django_db(transaction=True)
def test_ticks_at_once_make_one_set_of_pairings_and_one_next_tournament(teacher, bots, wait, caplog):
    cup = Cup(teacher, bots(4), format="swiss", starts_at=later(minutes=1), repeat="daily")
    wait(minutes=1, down=True)
    together = threading.Barrier(4)

    def tick(_):
        with contextlib.closing(connection):
            together.wait(30)
            advance_tournaments()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(tick, range(4)))
    assert (cup.row.fixtures.count(), Match.objects.count(), Tournament.objects.count()) == (2, 2, 2)
    assert (cup.log.count("Started, with a field of 4."), caplog.text) == (1, "")


def test_one_instant_is_shown_to_each_reader_in_their_own_zone(teacher, ana, bots):
    cup = Cup(teacher, bots(2), starts_at="2097-07-01T18:00", **BELGRADE)
    assert cup.get("")["starts_at"] == "2097-07-01T16:00:00Z"
    for zone, shown in (
        ("Asia/Kolkata", "21:30 (Asia/Kolkata)"),
        ("America%2FNew_York", "12:00 (America/New_York)"),
    ):
        ana.browser.cookies["zone"] = zone
        assert shown in cup.page(person=ana)
    ana.browser.cookies["zone"] = "../../etc/passwd"
    assert "16:00 (UTC)" in cup.page(person=ana)


@pytest.mark.parametrize(
    ("settings", "field", "words"),
    [
        ({"starts_at": "2097-03-31T02:30", **BELGRADE}, "starts_at", "doesn't exist in Europe/Belgrade"),
        ({"starts_at": "2097-10-27T02:30", **BELGRADE}, "starts_at", "comes twice in Europe/Belgrade"),
        ({"starts_at": "2020-01-01T00:00Z"}, "starts_at", "has passed"),
        ({"starts_at": "9999-12-31T23:59-12:00"}, "starts_at", "year 9999"),
        ({"starts_at": "2097-02-30T10:00"}, "starts_at", "Give a time like"),
        ({"starts_at": "soon"}, "starts_at", "Give a time like"),
        ({"zone": "Mars/Olympus"}, "zone", "not a time zone"),
        ({"deadline": "2097-01-01T00:00Z"}, "deadline", "after the start"),
        ({"round_times": ["2097-01-02T00:00", "2097-01-01T00:00"]}, "round_times", "after the one before"),
        ({"format": "ladder"}, "format", "not a valid choice"),
        ({"name": "a\u202eb"}, "name", "visible characters"),
        ({"deals": 0}, "deals", "greater than or equal to 1"),
        ({"entry": "top"}, "top", "how many"),
        ({"top": 4, "playoff": 8}, "playoff", "larger than the field"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_stored(teacher, settings, field, words):
    answer = ask(teacher, **settings)
    assert answer.status_code == 400
    assert words in answer.json()[field][0]
    assert not Tournament.objects.exists()


def test_a_bot_of_another_league_is_refused(teacher, league):
    other = league.bots.model.objects.exclude(league=league).first()
    assert "another league" in ask(teacher, [other]).json()["bots"][0]


def test_an_offset_says_which_of_a_doubled_hour_is_meant(teacher):
    cup = Cup(teacher, starts_at="2097-10-27T02:30+01:00", **BELGRADE)
    assert cup.row.starts_at == datetime(2097, 10, 27, 1, 30, tzinfo=UTC)


@pytest.mark.parametrize(
    ("repeat", "first", "expected"),
    [
        ("weekly", "2097-03-20T18:00", ["03-20T17:00", "03-27T17:00", "04-03T16:00"]),
        ("daily", "2097-03-30T02:30", ["03-30T01:30", "03-31T01:30", "04-01T00:30"]),
        ("daily", "2097-10-26T02:30", ["10-26T00:30", "10-27T00:30", "10-28T01:30"]),
        ("monthly", "2097-01-31T18:00", ["01-31T17:00", "02-28T17:00", "03-31T16:00"]),
    ],
)
@pytest.mark.slow
def test_a_series_keeps_its_local_hour(teacher, bots, wait, repeat, first, expected):
    Cup(teacher, bots(2), starts_at=first, repeat=repeat, **BELGRADE)
    for start in expected:
        assert f"{coming().starts_at:%m-%dT%H:%M}" == start
        assert (coming().deadline, coming().entries.count()) == (coming().starts_at, 2)
        wait(coming().starts_at.isoformat())
    assert Tournament.objects.filter(status="running").count() == 3


def test_a_series_skips_the_dates_on_which_the_site_was_down(teacher, bots, wait):
    Cup(teacher, bots(2), starts_at="2097-05-01T18:00", deadline="2097-04-30T12:00", repeat="daily")
    wait("2097-05-09T19:00Z")
    assert Tournament.objects.count() == 2
    assert f"{coming().deadline:%d %H} {coming().starts_at:%d %H}" == "09 12 10 18"


def test_a_series_outlives_a_cancelled_or_early_date_until_it_is_ended(teacher, bots):
    Cup(teacher, bots(2), starts_at="2097-05-01T18:00", repeat="weekly")
    for act, day in (("cancel", 8), ("start", 15)):
        teacher.send("post", f"tournaments/{coming().pk}/{act}/")
        assert (coming().starts_at.day, coming().starts_at.hour) == (day, 18)
    teacher.send("post", f"tournaments/{coming().pk}/cancel/", series=True)
    assert not Tournament.objects.filter(status="scheduled").exists()


def test_rounds_wait_for_their_gap(teacher, bots, wait):
    cup = Cup(teacher, bots(4), round_gap=5)
    cup.play_on(1)
    wait(minutes=30)
    cup.play_on()
    wait(minutes=4)
    assert (cup.matches.count(), "Round 2 starts" in cup.page()) == (2, True)
    wait(minutes=1)
    assert [match.round for match in cup.queued] == [2, 2]


def test_rounds_wait_for_their_times(teacher, bots, wait):
    cup = Cup(teacher, bots(8), format="single_elimination", round_times=[later(hours=1)])
    cup.play_on()
    assert (cup.status, cup.matches.count()) == ("running", 4)
    wait(hours=1)
    cup.play_on()
    assert cup.status == "finished"


def test_too_few_entrants_cancel_it_with_the_reason(teacher, ana, bots):
    cup = Cup(teacher, bots(1))
    assert (cup.status, cup.get("")["why_cancelled"]) == (
        "cancelled",
        "Too few bots could play: 1 of the 2 needed.",
    )
    for person in (ana, teacher):
        assert "Too few bots" in person.browser.get("/leagues/").text


def test_an_upload_just_before_the_deadline_counts_though_it_is_still_being_checked(
    teacher, ana, worker, house, wait
):
    bot = worker.ready(ana, version(1))
    cup = Cup(teacher, [bot, house["greedy"]], starts_at=later(minutes=1))
    ana.upload(version(2))
    wait(minutes=1)
    assert (cup.status, "waits for the checks" in cup.page()) == ("scheduled", True)
    worker.check_all()
    advance_tournaments()
    assert played_version(cup, bot) == 2
    assert hashlib.sha256(version(2).encode()).hexdigest() in ana.browser.get("/leagues/").text


def test_after_downtime_it_starts_with_the_versions_as_they_stood_at_the_deadline(
    teacher, ana, worker, house, wait
):
    bot = worker.ready(ana, version(1))
    cup = Cup(teacher, [bot, house["greedy"]], starts_at=later(minutes=1))
    for source in (version(2), version(1), "import broken"):
        ana.upload(source)
    wait(hours=3, down=True)
    for source in (version(2), version(4)):
        ana.upload(source)
    worker.check_all()
    advance_tournaments()
    assert (cup.status, played_version(cup, bot)) == ("running", 1)


def test_an_owner_pins_a_version_until_the_deadline(teacher, ana, worker, house, wait):
    bot = worker.ready(ana, version(1))
    worker.ready(ana, version(2))
    cup = Cup(teacher, [bot, house["greedy"]], starts_at=later(minutes=2), deadline=later(minutes=1))

    def pin(number):
        return ana.send("patch", f"tournaments/{cup.id}/entries/{bot.pk}/", pinned_version=number).json()

    assert "no version 7" in pin(7)["detail"]
    assert [pin(number)["receipt"]["version"] for number in (1, None, 1)] == [1, 2, 1]
    wait(minutes=1)
    assert "deadline has passed" in pin(2)["detail"]
    wait(minutes=1)
    assert played_version(cup, bot) == 1


def test_an_extension_is_for_one_entrant_and_the_start_waits_for_it(teacher, ana, boris, worker, wait):
    field = [worker.ready(person, version(1)) for person in (ana, boris)]
    cup = Cup(teacher, field, starts_at=later(minutes=1))
    teacher.send("patch", f"tournaments/{cup.id}/entries/{field[0].pk}/", deadline=later(minutes=30))
    wait(minutes=20)
    for person in (ana, boris):
        worker.ready(person, version(2))
    assert (cup.status, "extended deadline" in cup.page()) == ("scheduled", True)
    wait(minutes=10)
    assert [played_version(cup, bot) for bot in field] == [2, 1]


def test_a_bot_with_nothing_to_play_is_left_out_and_its_owner_told(teacher, ana, worker, bots):
    field = [*bots(3), worker.ready(ana, "import broken", "broken")]
    cup = Cup(teacher, field, starts_at=later(hours=1))
    set_retired(field[0], True)
    cup.act("start")
    assert [name for _, name, _ in cup.table] == ["bot 2", "bot 3"]
    assert "broken is left out: no version from before the deadline passed its check." in cup.log
    assert sum("left out" in say(notice.text) for notice in Notice.objects.filter(user=ana.user)) == 2


def test_owners_sign_up_one_bot_each_until_the_deadline(teacher, ana, boris, bots, wait):
    first, second = bots(2)
    cup = Cup(teacher, starts_at=later(minutes=2), deadline=later(minutes=1))
    assert cup.post("entries", boris, bot=first.pk).status_code == 403
    assert cup.post("entries", ana, bot=first.pk).status_code == 201
    assert "entered already" in cup.post("entries", ana, bot=first.pk).text
    assert "limited to 1" in cup.post("entries", ana, bot=second.pk).text
    cup.act(f"entries/{first.pk}/withdraw", ana)
    cup.act("entries", ana, bot=second.pk)
    wait(minutes=1)
    assert "deadline has passed" in cup.post("entries", ana, bot=first.pk).text
    cup.act("entries", bot=first.pk)
    wait(minutes=1)
    assert cup.row.size == 2


def test_a_listed_tournament_takes_no_sign_ups(teacher, ana, bots):
    *listed, other = bots(3)
    assert (
        "no sign-ups"
        in Cup(teacher, listed, starts_at=later(hours=1)).post("entries", ana, bot=other.pk).text
    )


@pytest.mark.parametrize(
    ("house_bots", "expected"), [(True, ["greedy", "bot 3"]), (False, ["bot 3", "bot 2"])]
)
def test_the_top_of_the_leaderboard_is_read_at_the_deadline(
    teacher, league, house, bots, wait, house_bots, expected
):
    field = bots(3)
    cup = Cup(teacher, starts_at=later(minutes=2), deadline=later(minutes=1), top=2, house_bots=house_bots)
    for rank, bot in enumerate([house["greedy"], *field[::-1]], 1):
        Rating.objects.create(
            version=bot.active_version, league=league, rank=rank, elo=0, low=0, high=0, games=9
        )
    wait(minutes=1)
    Rating.objects.all().delete()
    wait(minutes=1)
    assert [entry["name"] for entry in cup.get("entries/")] == expected


def test_an_edit_moves_the_deadline_with_the_start_and_tells_the_team(teacher, ana, bots):
    field, mate = bots(3), Person("mate")
    field[0].teammates.add(mate.user)
    cup = Cup(teacher, field[:2], starts_at="2097-05-01T18:00")

    def edit(**changes):
        return teacher.send("patch", f"tournaments/{cup.id}/", **changes)

    changed = edit(starts_at="2097-05-02T18:00", format="swiss", bots=[field[0].pk, field[2].pk]).json()
    assert (changed["deadline"], changed["format"]) == ("2097-05-02T18:00:00Z", "swiss")
    assert [entry["name"] for entry in cup.get("entries/")] == ["bot 1", "bot 3"]
    assert "The start is now" in mate.browser.get("/leagues/").text
    cup.act("start")
    assert "only before" in edit(name="Late").text
