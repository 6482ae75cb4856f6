import io
import zipfile

import icalendar
import pytest
from django.test import Client

from arena.evenings.league_acts import replace_deleted_opponents
from arena.evenings.models import BotDeal, DealScore, Evening
from arena.leagues.models import League, Notice
from arena.play.models import GameReview, HumanGame
from arena.play.services import end_by_fault
from arena.privacy.deletion import delete_account, erase_deleted_sources
from arena.privacy.league_deletion import clear_deleted_leagues
from arena.translation.phrases import say
from tablic.records.read import checked_record
from tablic.records.replay import Replay
from tablic.shuffle import bot_seed, seed_hash
from tests.arena.conftest import Person
from tests.arena.evenings.evenings import Night, after, ask_for_evening
from tests.arena.helpers.browsing import on_one_line, press
from tests.arena.helpers.results import made_up_version, tick
from tests.arena.play.tables import play_on, turn_until
from tests.bots import scripted

FORFEIT = -37
"""Under the basic rules: 10 points in cards, 3 for most cards and 24 sweeps."""


def notices_of(person):
    return [say(each.text) for each in Notice.objects.filter(user=person.user, read=False)]


def test_everyone_gets_the_same_cards_once_and_nothing_is_told_until_the_close(teacher, ana, boris, wait):
    night = Night(teacher)
    first, again = night.sit(ana).json(), night.sit(ana).json()
    assert (first["id"], first["seed_hash"]) == (again["id"], night.get()["seed_hash"])
    assert first["request"] == night.sit(boris).json()["request"]
    assert not {"hint", "counter"} & set(ana.browser.get(f"{first['url']}state/?hints&counter").json())
    (table, lead), (second, more) = night.play(ana), night.play(ana)
    assert (table.deal, second.deal, second.people[0].number) == (0, 1, 1)
    assert "played all" in night.sit(ana).json()["detail"]
    assert "once you have played" in boris.browser.get(f"{night.page}deals/1/").text
    _, worse = night.play(boris, well=False)
    assert "is 2 of 2" in boris.browser.get(f"{night.page}deals/1/").text
    own, _ = night.play(teacher)
    assert night.standings() == [(1, "ana", lead + more, 2), (2, "teacher", lead, 1), (3, "boris", worse, 1)]

    seed, score = night.row.seed, DealScore.objects.get(game=own).pk
    secret = [f"/api/v1/tables/{own.pk}/record/", f"{night.page}deals/1/replay/?of={score}"]
    secret += [f"{own.get_absolute_url()}replay/{rest}" for rest in ("", "frames/", "record/", "review/")]
    told = [night.page, f"{night.page}deals/1/", f"/api/v1/{night.route}", f"{own.get_absolute_url()}state/"]
    assert [teacher.browser.get(path).status_code for path in secret] == [404] * len(secret)
    assert not [path for path in told if seed in teacher.browser.get(path).text]
    export = zipfile.ZipFile(io.BytesIO(teacher.browser.post("/accounts/export/").getvalue()))
    assert b'"lead"' in export.read("tables/evenings.dealscore.attendee.json")
    assert not [name for name in export.namelist() if seed.encode() in export.read(name)]

    wait(hours=2, down=True)
    assert seed_hash(night.get()["seed"]) == first["seed_hash"]
    assert [Client().get(path).status_code for path in secret] == [200] * len(secret)
    assert not [path for path in told if seed not in teacher.browser.get(path).text]
    record = checked_record(Client().get(f"/api/v1/tables/{second.pk}/record/").json())
    Replay(record).verify()
    assert (record["bots"], record["games"][0]["deal"]) == (["greedy", "ana"], 1)
    assert notices_of(boris) == ["It has closed, and your place is 3. The games can now be watched."]
    assert Client().get("/people/ana/").text.count("Club night") == 2  # as an evening, and as a trophy


def test_leaving_a_deal_gives_the_worst_lead_and_no_second_try(teacher, ana, boris, wait):
    night = Night(teacher)
    given_up, cut_off = night.sit(ana).json(), night.sit(boris).json()
    ana.send("post", f"tables/{given_up['id']}/leave/")
    assert night.play(ana)[0].deal == 1
    play_on(cut_off["id"], 2)
    request = night.sit(boris).json()["request"]
    wait(hours=2, down=True)
    late = boris.send("post", f"tables/{cut_off['id']}/answers/", id=request["id"], **request["options"][0])
    assert late.status_code == 409
    tick()
    assert Evening.objects.get().status == "closed"
    assert night.standings()[1] == (None, "boris", FORFEIT, 1)
    assert DealScore.objects.get(game=given_up["id"]).lead == FORFEIT
    for table in (given_up, cut_off):
        Replay(checked_record(ana.api.get(f"/api/v1/tables/{table['id']}/record/").json())).verify()
    assert "has closed" in night.sit(teacher).json()["detail"]
    assert "no longer be changed" in night.edit(closes_at=after(hours=1)).json()["detail"]


def test_giving_deals_up_gives_no_better_place_than_not_playing_them(teacher, ana, boris):
    night = Night(teacher, opens_at="2020-01-01T00:00Z")
    _, lead = night.play(ana)
    assert night.play(teacher)[1] == lead
    for person in (teacher, boris, boris):
        person.send("post", f"tables/{night.sit(person).json()['id']}/leave/")
    night.act("close")
    assert night.standings() == [
        (1, "ana", lead, 1),
        (1, "teacher", lead + FORFEIT, 2),
        (None, "boris", 2 * FORFEIT, 2),
    ]


def test_someone_who_finishes_no_deal_gets_no_trophy_and_no_season_points(teacher, ana, boris):
    night = Night(teacher, repeat="weekly")
    night.play(ana)
    boris.send("post", f"tables/{night.sit(boris).json()['id']}/leave/")
    night.sit(boris)
    night.act("close")
    for path in (night.page, f"{night.page}stage/", "/people/boris/"):
        assert "medal second" not in Client().get(path).text, path
    assert "medal first" in Client().get(night.page).text
    season = teacher.send("get", f"series/{night.row.series_id}/table/").json()["results"]
    assert [row["name"] for row in season] == ["ana"]


def test_a_deal_that_lacks_only_the_bots_last_move_at_the_close_is_no_forfeit(teacher, ana, boris):
    night = Night(teacher, deals=1)
    waiting, answered = (
        play_to_the_last_card(night.sit(each).json()["id"], weak_seat=1) for each in (ana, boris)
    )
    assert waiting.awaits == "bot"
    scores = play_on(answered.pk).game().scores
    night.act("close")
    assert night.standings() == [(1, name, scores[0] - scores[1], 1) for name in ("ana", "boris")]
    assert not DealScore.objects.filter(is_forfeit=True).exists()
    Replay(checked_record(ana.api.get(f"/api/v1/tables/{waiting.pk}/record/").json())).verify()


def play_to_the_last_card(table_id, weak_seat):
    while True:
        table = play_on(table_id, 1, weak_seat)
        state = table.game().round
        if not (state.stock or state.hands[table.people[0].number]):
            return table


@pytest.mark.parametrize("mark", ["retired", "disqualified"])
def test_a_house_bot_plays_the_dates_that_open_while_the_opponent_is_out(teacher, ana, league, wait, mark):
    bot = made_up_version(league, ana.user, "hers").bot
    night = Night(teacher, opponent=bot.pk, repeat="daily")
    for is_out in (True, False):
        assert (ana if mark == "retired" else teacher).send(
            "patch", f"bots/{bot.pk}/", **{mark: is_out}
        ).status_code == 200
        wait(days=1, down=True)
        Night(teacher, evening_id=Evening.objects.get(status="scheduled").pk).get()
    opponents = Evening.objects.order_by("starts_at").values_list("version__bot__name", flat=True)
    assert list(opponents) == ["hers", "careful", "hers", "hers"]
    assert notices_of(teacher) == [
        f"hers is retired or disqualified, so careful plays in the evening {night.row}."
    ]


@pytest.mark.parametrize("seating", [{"players": 3}, {"players": 4, "teams": True}])
def test_with_more_players_and_a_hidden_leaderboard_every_listed_game_can_be_watched(
    teacher, ana, worker, seating
):
    league = teacher.new_league(leaderboard_hidden=True, **seating)
    league.bots.exclude(name="greedy").update(retired=True)
    night = Night(teacher, league.slug)
    ana.send("post", f"tables/{night.sit(ana).json()['id']}/leave/")
    played = play_on(night.sit(ana).json()["id"])
    BotDeal.objects.filter(deal=0).delete()
    worker.do_all(BotDeal)
    night.act("close")
    scores = list(DealScore.objects.select_related("game"))
    assert [each.is_forfeit for each in scores] == [True, False, False]
    for score in scores:
        Replay(checked_record(Client().get(f"/api/v1/tables/{score.game_id}/record/").json())).verify()
    bots_game, seat = scores[-1].game, played.people[0].number
    totals = bots_game.game().scores
    assert scores[-1].lead == totals.pop(bots_game.seating.side(seat)) - max(totals)
    ana.browser.post(f"{scores[0].game.get_absolute_url()}replay/review/")
    worker.do_all(GameReview)
    assert GameReview.objects.get().status == "finished"
    bots_game.seats.filter(number=seat).update(version=made_up_version(league, teacher.user, "best"))
    assert Client().get(f"/api/v1/tables/{bots_game.pk}/record/").status_code == 404


def test_the_best_bots_play_peoples_seat_and_two_games_are_reviewed_side_by_side(teacher, ana, worker, house):
    League.objects.get(slug="basic").bots.exclude(name__in=["greedy", "random"]).update(retired=True)
    night = Night(teacher)
    assert not BotDeal.objects.exists()
    night.play(ana), night.play(ana)
    worker.do_all(BotDeal)
    page = on_one_line(ana.browser.get(f"{night.page}deals/2/").text)
    assert ("of 3" in page, "<bdi>random</bdi>" in page) == (True, True)
    night.act("close")
    scores = DealScore.objects.filter(deal=1).exclude(attendee__version__bot=house["greedy"])
    query = "&".join(f"of={score.pk}" for score in scores)
    games = ana.browser.get(f"{night.page}deals/2/replay/?{query}").context["data"]["games"]
    assert [game["names"] for game in games] == [["greedy", "ana"], ["greedy", "random"]]
    first, second = (ana.browser.get(game["url"]).json()["frames"] for game in games)
    assert first[0] == second[0]
    final = second[-1]["scores"]
    assert final[1] - final[0] == scores.last().lead
    assert ana.browser.post(games[0]["review"]).json()["status"] == "queued"
    worker.do_all(GameReview)
    assert {each["seat"] for each in Client().get(games[0]["review"]).json()["mistakes"]} == {1}


def test_the_opponents_author_is_shown_its_fault_only_after_the_close(teacher, ana, worker, dealer):
    night = Night(teacher, opens_at=after(minutes=1))
    source = scripted(
        f"if request['seed'] == {bot_seed(night.row.seed, 0, 1)}: sys.exit('my secret')", on="start"
    )
    night.edit(opponent=worker.ready(ana, source).pk, opens_at=after())
    table = night.sit(ana).json()
    turn_until(dealer, lambda: HumanGame.objects.get().is_over)
    assert night.standings() == [(1, "ana", 13, 1)]
    assert "my secret" not in ana.browser.get(f"{table['url']}state/").text
    night.act("close")
    assert "my secret" in ana.browser.get(f"{table['url']}state/").text


@pytest.mark.parametrize(
    ("seating", "moves", "faulty_seat", "places"),
    [
        pytest.param({"players": 4, "teams": True}, 0, 2, [1, 2], id="the partner"),
        pytest.param({}, 45, 1, [2, 1], id="an opponent that is too far ahead"),
        pytest.param({}, 0, 0, [2, 1], id="the person"),
    ],
)
def test_after_a_fault_the_felt_and_the_replay_show_what_the_evening_counts(
    teacher, ana, seating, moves, faulty_seat, places
):
    night = Night(teacher, teacher.new_league(**seating).slug)
    Evening.objects.update(seed="faults")
    table = play_on(night.sit(ana).json()["id"], moves, weak_seat=0)
    end_by_fault(table.row, {"seat": faulty_seat, "kind": "crash", "message": "", "explained": ""})
    url, lead = table.get_absolute_url(), DealScore.objects.get().lead
    end = ana.browser.get(f"{url}state/").json()["frames"][-1]
    assert (end["places"], end["scores"][0] - end["scores"][1]) == (places, lead)
    night.act("close")
    assert (
        Client().get(f"{url}replay/frames/").json()["frames"][-1].items()
        >= {name: end[name] for name in ("places", "scores")}.items()
    )
    assert Client().get(f"{url}replay/").context["data"]["games"][0]["scores"] == end["scores"]


def test_an_organiser_admits_only_members_and_strikes_a_result_also_after_the_close(
    teacher, ana, boris, league
):
    night = Night(teacher, members_only=True, deals=1)
    assert "league's members" in night.sit(ana).json()["detail"]
    for person in (ana, boris):
        person.join(league)
    night.play(ana), night.play(boris, well=False)
    night.act("close")
    press(teacher.browser, teacher.browser.get(night.page), "Strike it", member="ana", reason="Two phones")
    assert [row[:2] for row in night.standings()] == [(1, "boris")]
    assert notices_of(ana) == ["The organisers have struck your result."]
    assert "Club night" not in Client().get("/people/ana/").text
    assert league.log_lines.first().reason == "Two phones"
    press(teacher.browser, teacher.browser.get(night.page), "Restore the result")
    delete_account(ana.user)
    assert [row[:2] for row in night.standings()] == [(2, "boris")]
    assert [game.people[0].name for game in HumanGame.objects.all()] == ["boris"]


def test_evenings_repeat_at_their_local_hour_and_add_up_to_a_season(teacher, ana, boris, wait):
    times = {"opens_at": "2099-03-26T18:00", "closes_at": "2099-03-26T21:00", "zone": "Europe/Belgrade"}
    night = Night(teacher, repeat="weekly", deals=1, **times)
    series = f"series/{night.get()['series']}/"
    assert teacher.send("post", f"{series}skip/", date=3).status_code == 200
    assert night.edit(name="Thursdays").status_code == 200
    feed = icalendar.Calendar.from_ical(Client().get("/leagues/basic/tournaments.ics").text).events
    hours = sorted((each.start, each.end.hour, each["summary"], each["status"]) for each in feed)
    assert [(each[0].hour, *each[1:]) for each in hours[:3]] == [
        (17, 20, "Thursdays", "CONFIRMED"),
        (16, 19, "Thursdays", "CONFIRMED"),
        (16, 19, "Thursdays", "CANCELLED"),
    ]
    assert "Play opens" in night.sit(ana).json()["detail"]
    for winner, loser in ((ana, boris), (ana, None)):
        wait(night.get()["opens_at"], down=True)
        night.play(winner), loser and night.play(loser, well=False)
        wait(hours=3, down=True)
        assert night.get()["status"] == "closed"
        night = Night(teacher, evening_id=teacher.send("get", series).json()["dates"][0]["evening"] or 0)
    table = teacher.send("get", f"{series}table/").json()["results"]
    assert [(row["name"], row["bot"], row["points"]) for row in table] == [
        ("ana", None, 20),
        ("boris", None, 8),
    ]
    assert "/people/boris/" in Client().get(f"/{series}").text
    assert teacher.send("post", f"{series}end/").json()["dates"] == []


def test_the_form_schedules_one_and_a_tab_from_before_the_opening_cannot_change_its_deals(teacher, wait):
    times = {"opens_at": "2099-01-01T18:00", "closes_at": "2099-01-01T20:00"}
    form = teacher.browser.get("/leagues/basic/evenings/new/")
    page = press(teacher.browser, form, "Schedule it", name="Night", **times).url
    wait("2099-01-01T17:59Z", down=True)
    teacher.browser.force_login(teacher.user)
    stale = teacher.browser.get(f"{page}edit/")
    wait(minutes=2, down=True)
    assert "only its name" in press(teacher.browser, stale, "Save", deals="9").text
    press(teacher.browser, teacher.browser.get(f"{page}edit/"), "Save", closes_at="2099-01-01T21:00")
    evening = Evening.objects.get()
    assert (evening.deals, evening.version.bot.name, evening.closes_at.hour) == (4, "careful", 21)


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"deals": 0}, "deals"),
        ({"opponent": 987654}, "no bot 987654"),
        ({"closes_at": "2020-01-01T00:00Z"}, "has passed"),
        ({"opens_at": "2099-01-01T00:00Z"}, "close after it opens"),
        ({"closes_at": "2099-01-01T00:00Z"}, "31 days"),
        ({"zone": "Mars/Olympus"}, "not a time zone"),
    ],
)
def test_an_evening_that_cannot_be_is_refused_with_the_cause(teacher, given, cause):
    assert cause in ask_for_evening(teacher, **given).json()["detail"]
    assert not Evening.objects.exists()


def test_the_opponents_version_stays_and_outlives_its_author_only_while_it_is_played(
    teacher, ana, boris, worker
):
    bot = worker.ready(ana)
    night = Night(teacher, opponent=bot.pk, repeat="daily")
    made_up_version(bot.league, ana.user, bot.name)
    assert night.edit(opponent=bot.pk).json()["opponent_version"] == 1
    table, _ = night.play(boris)
    assert table.bots[1].number == 1
    BotDeal.objects.all().delete()
    delete_account(ana.user)
    assert night.row.version.source.entry == "bot.py"
    replace_deleted_opponents()
    assert Evening.objects.get(status="scheduled").version.bot.name == "careful"
    night.act("close")
    erase_deleted_sources()
    assert night.row.version.source.entry != "bot.py"
    assert "so careful plays" in notices_of(teacher)[0]
    assert boris.api.get(f"/api/v1/tables/{table.pk}/record/").status_code == 200


def test_a_full_site_makes_a_newcomer_wait_but_keeps_a_place_between_deals(teacher, ana, boris, settings):
    settings.MAX_TABLES, night = 1, Night(teacher)
    night.play(ana)
    refused = night.sit(boris)
    assert (refused.status_code, "Try again" in refused.text, len(night.standings())) == (429, True, 1)
    night.play(ana)
    assert night.sit(boris).status_code == 201


def test_a_league_with_evenings_is_copied_archived_and_deleted(teacher, ana):
    league = teacher.new_league()
    night, here = Night(teacher, league.slug, repeat="weekly"), f"leagues/{league.slug}/"
    night.play(ana), night.sit(ana)
    Person("vera").browser.post(f"/{here}daily/play/")
    copy = teacher.send("post", f"{here}copy/", name="Next").json()["slug"]
    copied = Evening.objects.get(league__slug=copy)
    assert (copied.version.bot.league.slug, copied.repeat, copied.seed != night.row.seed) == (
        copy,
        "weekly",
        True,
    )
    assert "End its series" in teacher.send("post", f"{here}archive/").json()["detail"]
    teacher.send("post", f"series/{night.row.series_id}/end/")
    assert "has not closed" in teacher.send("post", f"{here}archive/").json()["detail"]
    assert night.act("cancel").json()["status"] == "cancelled"
    assert notices_of(ana) == ["The organisers have cancelled it, and its results don't count."]
    assert teacher.send("post", f"{here}archive/").status_code == 204
    assert not HumanGame.objects.exclude(turn=None).exists()
    teacher.browser.post(f"/{here}delete/", {"typed_name": league.name})
    for _ in range(3):
        clear_deleted_leagues()
    assert (Evening.objects.get(), HumanGame.objects.count()) == (copied, 0)


@pytest.mark.parametrize("repeat", ["never", "weekly"])
def test_an_evening_is_copied_with_its_planned_length_though_it_was_closed_early(teacher, repeat):
    league, opens, closes = teacher.new_league(), after(), after(hours=3)
    Night(teacher, league.slug, repeat=repeat, opens_at=opens, closes_at=closes).act("close")
    copy = teacher.send("post", f"leagues/{league.slug}/copy/", name="Next").json()["slug"]
    copied = Evening.objects.get(league__slug=copy)
    assert round((copied.closes_at - copied.starts_at).total_seconds() / 60) == 180
