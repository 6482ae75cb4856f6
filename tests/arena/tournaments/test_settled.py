"""What a tournament reports is true, and stays as it was."""

import io
import re
import zipfile
from datetime import datetime
from pathlib import Path

import icalendar
import pytest
from django.core.files.storage import default_storage
from django.db import IntegrityError

from arena.bots.models import Bot, Upload
from arena.leagues.models import Notice
from arena.matches.models import Match
from arena.tournaments.models import Tournament
from arena.tournaments.running import advancing, ending, fixtures, starting
from arena.tournaments.selectors import results
from tests.arena.helpers.results import made_up_version
from tests.arena.helpers.steps import advance_tournaments
from tests.arena.helpers.transactions import calls_in_transactions, rows_written
from tests.arena.tournaments.cups import Cup, ask, later
from tests.bots import FIRST_OPTION


def words(html):
    return " ".join(re.sub("<[^>]+>", " ", html).split())


def feed(person):
    return icalendar.Calendar.from_ical(person.browser.get("/leagues/basic/tournaments.ics").content)


def test_a_playoffs_bracket_shows_the_playoffs_seeding(teacher, bots):
    cup = Cup(teacher, bots(2), format="swiss", playoff=2)
    cup.play(cup.queued[0], upset=True)
    assert "Final 1 bot 2 ana 2 bot 1 ana" in words(cup.page("bracket/"))


def test_two_who_leave_a_semifinal_unplayed_get_no_place_on_the_podium(teacher, bots):
    cup = Cup(teacher, bots(4), format="single_elimination")
    cup.act("pause")
    for bot in (cup.bots[0], cup.bots[3]):
        cup.act(f"entries/{bot.pk}/withdraw")
    cup.act("resume")
    cup.play_on()
    assert sorted(row[:2] for row in cup.table) == [(1, "bot 2"), (2, "bot 3"), (3, "bot 1"), (3, "bot 4")]
    assert [entry.rank for entry in cup.row.entries.all()] == [None, 1, 2, None]
    assert cup.page().count('class="winner"') == 2


def test_standings_keep_the_names_and_owners_of_the_start(teacher, boris, bots):
    cup = Cup(teacher, bots(2))
    cup.play_on()
    before = cup.get("standings/")
    Bot.objects.filter(pk=cup.bots[0].pk).update(name="renamed", owner=boris.user)
    assert cup.get("standings/") == before


@pytest.mark.parametrize("route", ["", "rounds/", "crosstable/", "bracket/", "entries/"])
def test_the_owner_stands_beside_every_bots_name(teacher, ana, boris, league, worker, route):
    field = [made_up_version(league, person.user, "namesake").bot for person in (ana, boris)]
    cup = Cup(teacher, field, playoff=2)
    cup.play_on()
    for page in (cup.page(route), teacher.browser.get("/tournaments/").text):
        assert set(re.findall(r"namesake (?:v1 )?(?:playoff |· )?(\S+)", words(page))) in (
            {"ana", "boris"},
            {"ana"},
        )


def test_an_extension_past_the_start_moves_it_on_pages_and_in_calendars(teacher, bots):
    cup = Cup(teacher, bots(2), starts_at="2097-07-01T18:00Z")
    teacher.send("patch", f"tournaments/{cup.id}/entries/{cup.bots[0].pk}/", deadline="2097-07-03T09:00Z")
    [event] = feed(teacher).walk("VEVENT")
    assert (event["dtstart"].dt, event["sequence"]) == (datetime.fromisoformat("2097-07-03T09:00Z"), 1)
    assert '<dt>Start</dt><dd><time class="zoned" datetime="2097-07-03T09:00' in cup.page()
    assert 'datetime="2097-07-03T09:00' in teacher.browser.get("/tournaments/").text
    assert cup.get("")["expected_start"] == "2097-07-03T09:00:00Z"
    cup.act(f"entries/{cup.bots[0].pk}/withdraw")
    [event] = feed(teacher).walk("VEVENT")
    assert (event["dtstart"].dt.day, event["sequence"]) == (1, 2)


def test_a_calendar_without_tournaments_still_has_a_component(teacher):
    [zone] = feed(teacher).subcomponents
    assert (zone.name, [each.name for each in zone.subcomponents]) == ("VTIMEZONE", ["STANDARD"])


def test_the_upload_that_came_last_plays_though_the_clock_was_set_back(teacher, ana, worker):
    bot = worker.ready(ana)
    worker.ready(ana, f"{FIRST_OPTION}# two\n")
    Upload.objects.filter(version__number=2).update(received_at=later(hours=-1))
    bot.versions.filter(number=2).update(created_at=later(hours=-1))
    cup = Cup(teacher, [bot], starts_at=later(hours=1))
    assert cup.get("entries/")[0]["receipt"]["version"] == 2


def test_a_deadline_long_past_is_refused(teacher):
    refused = ask(teacher, starts_at=later(days=1), deadline=later(days=-365))
    assert (refused.status_code, "has passed" in str(refused.json()["deadline"])) == (400, True)


def test_the_notice_of_a_disqualification_outlasts_the_end(teacher, ana, boris, league, bots):
    cheat = made_up_version(league, boris.user, "cheat").bot
    cup = Cup(teacher, [*bots(2), cheat])
    cup.act(f"entries/{cheat.pk}/disqualify")
    cup.play_on()
    assert "cheat has been disqualified." in boris.browser.get("/leagues/").text


def test_dismissing_the_notices_in_view_shows_the_next(teacher, ana, bots):
    Cup(teacher, bots(3))
    page = ana.browser.get("/leagues/").text
    assert "show the next (1 more)" in page
    ana.browser.post("/tournaments/notices/dismiss/", {"notice": re.findall(r'"notice" value="(\d+)', page)})
    assert "bot 1 plays with" in ana.browser.get("/leagues/").text
    ana.browser.post("/tournaments/notices/dismiss/")
    assert not Notice.objects.filter(read=False).exists()


def test_long_lists_lead_to_their_rest(teacher, bots):
    [bot] = bots(1)
    coming = Cup(teacher, starts_at=later(days=1)).row
    for _ in range(210):
        coming.pk = None
        coming.save()
    assert teacher.browser.get("/tournaments/").text.count('id="tournament-') == 211
    assert "and 210 more" in teacher.browser.get("/").text
    for tournament in Tournament.objects.all()[:30]:
        tournament.entries.create(bot=bot, rank=1)
    assert teacher.browser.get(bot.get_absolute_url()).text.count('id="trophy-') == 30


@pytest.mark.parametrize("damage", [lambda file: file.unlink(), lambda file: file.write_bytes(b"\x1f\x8b")])
def test_an_archive_names_a_damaged_record_and_holds_the_rest(teacher, bots, damage):
    cup = Cup(teacher, bots(3))
    cup.play_on()
    damaged = cup.matches[0]
    damage(Path(default_storage.path(damaged.record_path)))
    packed = zipfile.ZipFile(io.BytesIO(teacher.api.get(f"/api/v1/tournaments/{cup.id}/archive/").getvalue()))
    assert sum(name.startswith("matches/") for name in packed.namelist()) == 2
    assert re.match(f"matches/{damaged.pk}.json: .* missing or damaged", packed.read("MISSING.txt").decode())


def test_a_database_error_in_one_tournament_blocks_only_that_one(teacher, bots, monkeypatch):
    field, real = bots(2), advancing.finish

    def finish(tournament):
        if tournament.pk == broken.id:
            raise IntegrityError
        real(tournament)

    broken, sound = Cup(teacher, field), Cup(teacher, field)
    monkeypatch.setattr(advancing, "finish", finish)
    broken.play_on()
    sound.play_on()
    assert (broken.status, sound.status) == ("running", "finished")


def test_versions_pairings_and_ranks_are_worked_out_with_no_transaction_open(teacher, bots, monkeypatch):
    pairing = calls_in_transactions(monkeypatch, fixtures, "group_round", "qualifiers")
    ranking = calls_in_transactions(monkeypatch, results, "standings")
    choosing = calls_in_transactions(monkeypatch, starting, "receipts")
    cup = Cup(teacher, bots(4), format="swiss", playoff=2, starts_at=later(days=1))
    cup.act("start")
    cup.play_on()
    cup.act(f"entries/{cup.bots[0].pk}/disqualify")
    assert pairing | ranking | choosing == dict.fromkeys(
        ["group_round", "qualifiers", "standings", "receipts"], False
    )


def test_a_pairing_that_a_withdrawal_overtakes_is_not_stored(teacher, bots, monkeypatch):
    cup, real = Cup(teacher, bots(4), format="swiss"), fixtures.group_round

    def overtaken(*arguments):
        monkeypatch.setattr(fixtures, "group_round", real)
        cup.row.entries.get(bot=cup.bots[3]).put_out("withdrawn")
        return real(*arguments)

    monkeypatch.setattr(fixtures, "group_round", overtaken)
    cup.play_on(2)
    advance_tournaments()
    assert [len(each["sides"]) for each in cup.get("rounds/")[1]["pairings"]] == [2, 1]


def test_revealing_opens_a_few_matches_at_a_time_and_outlives_a_crash(teacher, bots, monkeypatch):
    cup = Cup(teacher, bots(6), hidden=True)
    cup.play_on()
    with monkeypatch.context() as patch:
        patch.setattr(advancing, "publish", lambda _: 1 / 0)
        cup.act("reveal", everything=True)
    monkeypatch.setattr(ending, "_REVEALED_AT_A_TIME", 4)
    with rows_written() as counts:
        advance_tournaments()
    assert list(counts.values())[:4] == [4, 4, 4, 3]
    assert (Match.objects.filter(hidden=True).count(), cup.row.entries.filter(rank=None).count()) == (0, 0)
