import csv
import io
import re
from datetime import UTC, datetime

import icalendar
import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from arena.matches.models import Statistics
from arena.tournaments.models import Tournament
from tests.arena.tournaments.cups import Cup, later, made_up_bots

NEW = "/leagues/basic/tournaments/new/"
FORM = {
    "name": "Cup",
    "format": "round_robin",
    "cycles": 1,
    "entry": "sign_up",
    "entries_each": 1,
    "starts_at": "2097-07-01T18:00",
    "zone": "Europe/Belgrade",
    "repeat": "never",
    "round_gap": 0,
    "deals": 4,
    "target": 21,
    "move_ms": 100,
    "bank_ms": 2000,
}
NASTY = '=1+1,<script>;"x"\\n'


def forecast(teacher, **fields):
    page = teacher.browser.post(NEW, FORM | fields | {"estimate": 1}).text
    return " ".join(re.sub("<[^>]+>", " ", page).split())


def test_the_form_schedules_in_the_organisers_zone_and_reads_times_as_people_write_them(teacher):
    times = "\ufeff2.7.2097. 18.00\r\n\r\n 2097-07-03  9:05 \r\n04. 07. 2097, 18:00"
    teacher.browser.post(NEW, FORM | {"round_times": times})
    made = Tournament.objects.get()
    assert made.starts_at == datetime(2097, 7, 1, 16, tzinfo=UTC)
    assert [f"{each:%d %H:%M}" for each in made.later_round_times] == ["02 16:00", "03 07:05", "04 16:00"]
    assert 'value="2097-07-01T18:00"' in teacher.browser.get(f"/tournaments/{made.pk}/edit/").text


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"starts_at": "2097-03-31T02:30"}, "the clocks skip it"),
        ({"starts_at": later(hours=-3)[:16], "zone": "UTC"}, "has passed"),
        ({"round_times": "Tuesday"}, "is no date and time"),
        ({"deals": 9999}, "less than or equal to 200"),
    ],
)
def test_a_refused_form_says_why_and_keeps_what_was_typed(teacher, fields, words):
    page = teacher.browser.post(NEW, FORM | {"name": "Zimski kup"} | fields).text
    assert (words in page, "Zimski kup" in page, Tournament.objects.count()) == (True, True, 0)


def test_editing_keeps_sign_ups_and_a_start_in_a_doubled_hour(teacher, ana, bots):
    cup = Cup(teacher, starts_at="2097-10-27T02:30+01:00", zone="Europe/Belgrade")
    start = cup.row.starts_at
    cup.act("entries", ana, bot=bots(1)[0].pk)
    teacher.browser.post(
        f"/tournaments/{cup.id}/edit/", FORM | {"name": "New", "starts_at": "2097-10-27T02:30"}
    )
    assert (cup.row.name, cup.row.starts_at, cup.row.entries.count()) == ("New", start, 1)


def test_eighty_bots_on_the_whole_clock_take_about_58_hours_and_something_shorter_is_suggested(
    teacher, worker
):
    text = forecast(teacher, expected=80, hours=2)
    assert "Matches 3,160 Played at a time 2" in text
    assert 57 <= int(re.search(r"whole clock (\d+) h", text)[1]) <= 59
    assert re.search(r"Swiss, 10 ms a decision with a bank of 500 ms: \d+ min", text)
    assert "Try one" not in forecast(teacher, expected=80, hours=60)
    assert not Tournament.objects.exists()


def test_the_estimate_goes_by_the_entrants_measured_speed(teacher, bots):
    field = bots(10)

    def seconds(ms_a_decision):
        Statistics.objects.all().delete()
        for bot in field:
            Statistics.objects.create(version=bot.active_version, decisions=1000, cpu_ms=1000 * ms_a_decision)
        text = forecast(teacher, entry="list", bots=[bot.pk for bot in field])
        return int(re.search(r"measured speed (\d+) s", text)[1])

    # 23 turns of 8 games, in which the two bots make 125 decisions.
    assert seconds(3) - seconds(1) == pytest.approx(23 * 8 * 125 * 0.002, abs=2)


@pytest.mark.parametrize(
    ("settings", "matches"),
    [
        ({"format": "swiss"}, 4 * 6),
        ({"format": "single_elimination", "third_place": "on"}, 13),
        ({"format": "double_elimination"}, 24),
        ({"cycles": 2, "playoff": 4}, 159),
    ],
)
def test_the_estimate_counts_each_formats_matches(teacher, worker, settings, matches):
    assert f"Matches {matches} " in forecast(teacher, expected=13, **settings)


def test_names_stay_text_in_pages_spreadsheets_and_calendars(teacher, ana, league, bots):
    field = bots(2)
    league.bots.filter(pk=field[0].pk).update(name=NASTY)
    cup = Cup(teacher, field, name=NASTY, playoff=2)
    cup.play_on()
    pages = [cup.page(page) for page in ("", "rounds/", "crosstable/", "bracket/", "entries/", "log/")]
    pages += [ana.browser.get(path).text for path in ("/tournaments/", field[0].get_absolute_url())]
    assert all("&lt;script&gt;" in page and "<script>;" not in page for page in pages)
    sheet = teacher.api.get(f"/api/v1/tournaments/{cup.id}/standings/csv/").content.decode("utf-8-sig")
    first = next(csv.DictReader(io.StringIO(sheet)))
    assert (first["name"], first["points"], first["sonneborn_berger"]) == (f"'{NASTY}", "1.0", "0.0")
    [event] = icalendar.Calendar.from_ical(Client().get("/leagues/basic/tournaments.ics").content).events
    assert event["summary"] == NASTY


def test_the_calendar_follows_edits_and_cancellations(teacher):
    cup = Cup(teacher, starts_at="2097-07-01T18:00", zone="Europe/Belgrade")

    def event():
        [only] = icalendar.Calendar.from_ical(Client().get("/leagues/basic/tournaments.ics").content).events
        return only["uid"], only.start, only["sequence"], only["status"]

    uid = event()[0]
    assert event() == (uid, datetime(2097, 7, 1, 16, tzinfo=UTC), 0, "CONFIRMED")
    teacher.send("patch", f"tournaments/{cup.id}/", starts_at="2097-07-01T19:00")
    cup.act("cancel")
    assert event() == (uid, datetime(2097, 7, 1, 17, tzinfo=UTC), 2, "CANCELLED")


def test_a_private_leagues_calendar_link_works_only_there_and_only_for_a_member(teacher, ana):
    private, other = teacher.new_league(is_public=False), teacher.new_league(is_public=False, name="Other")
    for league in (private, other):
        ana.join(league)
    link = re.search(r'href="(\S+\.ics\S+)"', ana.browser.get(f"/leagues/{private.slug}/tournaments/").text)[
        1
    ]
    tries = [link, link[:-1], link.replace(private.slug, other.slug)]
    assert [Client().get(each).status_code for each in tries] == [200, 404, 404]
    private.memberships.filter(user=ana.user).delete()
    assert Client().get(link).status_code == 404


def test_the_lists_sort_tournaments_into_live_coming_and_past(teacher, bots):
    field = bots(2)
    Cup(teacher, field, name="Old cup").play_on()
    Cup(teacher, field, name="Next cup", starts_at=later(days=1))
    Cup(teacher, field, name="This cup")
    page = Client().get("/tournaments/").text
    assert re.search("Live.*This cup.*Coming.*Next cup.*2 entries.*Past.*Old cup.*bot 1", page, re.S)
    assert "Next cup" in Client().get("/").text


def test_a_notice_stays_until_it_is_dismissed_or_the_tournament_is_opened(teacher, ana, bots):
    def is_told():
        return "Dismiss" in ana.browser.get("/leagues/").text

    cup = Cup(teacher, bots(2))
    assert [is_told(), is_told()] == [True, True]
    answer = ana.browser.post("/tournaments/notices/dismiss/", {"next": "//elsewhere.example/"})
    assert (answer.url, is_told()) == ("/tournaments/", False)
    cup.play_on()
    assert is_told()
    cup.page(person=ana)
    assert not is_told()


@pytest.mark.slow
def test_the_pages_ask_no_more_queries_for_a_larger_field(teacher, ana, league, worker):
    field = made_up_bots(league, ana, 16)

    def queries(size):
        cup = Cup(teacher, field[:size], format="swiss", rounds=2, playoff=size)
        cup.play_on()
        with CaptureQueriesContext(connection) as asked:
            for page in ("rounds/", "crosstable/", "bracket/", "entries/", ""):
                cup.page(page, ana)
        return len(asked)

    assert queries(4) == queries(16)
