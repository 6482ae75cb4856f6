"""A new version starts from the last one, and the ladder spends its time where that teaches most."""

from collections import Counter
from random import Random

import pytest

from arena.bots.models import Bot
from arena.jobs.models import Host
from arena.ladder.models import Rating
from arena.ladder.pairing import Contender, choose_opponents, firm_margin, in_order_of_need
from arena.ladder.scheduling import top_up
from arena.leagues.models import League
from arena.matches.files import record_for
from arena.matches.models import HeadToHead, Match, Statistics
from tablic.ratings import fit_records
from tests.arena.helpers.results import finish, made_up_version, rated_match, refit_stale_ladders
from tests.arena.ladder.test_ladder import play_made_up_matches, waiting
from tests.arena.tournaments.cups import Cup


@pytest.fixture
def champion(ana, boris, league, house):
    """Ana's bot has a firm rating near Boris's, far above greedy."""
    Bot.objects.filter(owner=None).exclude(pk=house["greedy"].pk).update(retired=True)
    first, rival = (made_up_version(league, each.user, each.user.username) for each in (ana, boris))
    finish(rated_match(first, house["greedy"].active_version), 380, 400)
    finish(rated_match(first, rival), 440, 800)
    refit_stale_ladders()
    return first


def row_of(client, name):
    return next(row for row in client.get("/api/v1/leaderboard/").json()["results"] if row["name"] == name)


def test_a_new_version_starts_from_the_last_which_keeps_the_row_until_it_is_firm(
    ana, league, champion, client
):
    before, own = row_of(client, "ana"), []
    for _ in range(3):
        new = made_up_version(league, ana.user, "ana")
        refit_stale_ladders()
        own.append(Rating.objects.filter(version=new).values_list("elo", "low", "games", "provisional").get())
        assert row_of(client, "ana") == pytest.approx(before, abs=2)
    assert (before["rank"], before["provisional"], own[0][2:]) == (1, False, (0, True))
    assert own[0][0] == pytest.approx(before["elo"], abs=10)
    assert 100 < before["low"] - own[0][1] < 260
    assert own[2] == pytest.approx(own[0])
    mine = f"/api/v1/me/bots/{champion.bot_id}/"
    assert ana.api.get(mine).json()["rating"] is None
    assert "version 1 keeps the bot" in ana.browser.get(champion.bot.get_absolute_url()).text
    assert "Waiting for a first result" not in client.get("/leagues/basic/").text
    for games, shown in ((8, before["games"]), (600, 608)):
        finish(rated_match(new, Bot.objects.get(name="boris").active_version), games * 11 // 20, games)
        refit_stale_ladders()
        assert (row_of(client, "ana")["games"], ana.api.get(mine).json()["rating"]["rank"]) == (shown, 1)


def test_a_mended_version_starts_from_the_last_good_one(ana, league, house, champion):
    broken = made_up_version(league, ana.user, "ana")
    for _ in range(3):
        finish(rated_match(broken, house["greedy"].active_version), 0, faulting=0)
    mended = made_up_version(league, ana.user, "ana")
    refit_stale_ladders()
    elos = [Rating.objects.get(version=each).elo for each in (champion, broken, mended)]
    assert elos[1] + 400 < elos[2] == pytest.approx(elos[0], abs=10)


def test_a_new_version_meets_near_opponents_even_before_the_next_fit(
    ana, league, champion, worker, monkeypatch
):
    new, met = made_up_version(league, ana.user, "ana"), Counter()
    for seed in range(12):
        monkeypatch.setattr("arena.ladder.scheduling.Random", lambda seed=seed: Random(seed))
        top_up()
        met.update(lineup[1].bot.name for lineup in waiting() if lineup[0] == new)
        Match.objects.filter(status="queued").delete()
    assert met["boris"] > met["greedy"]


def test_a_much_worse_version_soon_loses_its_predecessors_rating(ana, league, champion, client):
    before = row_of(client, "ana")["elo"]
    finish(
        rated_match(made_up_version(league, ana.user, "ana"), Bot.objects.get(name="boris").active_version),
        6,
        40,
    )
    refit_stale_ladders()
    assert row_of(client, "ana")["elo"] < before - 200


def test_a_version_needs_games_of_its_own_to_be_seeded_or_admitted(
    teacher, ana, league, house, champion, worker
):
    made_up_version(league, ana.user, "ana")
    refit_stale_ladders()
    listed = Cup(teacher, [champion.bot, house["greedy"]])
    assert [entry.name for entry in listed.row.entries.all()] == ["greedy", "ana"]
    top = Cup(teacher, entry="top", top=2).row.entries.all()
    assert [(entry.name, entry.version.number) for entry in top] == [("ana", 1), ("boris", 1)]


def test_the_site_and_the_records_give_the_same_ratings(teacher, ana, league, house):
    League.objects.update(target=21)
    league.refresh_from_db()
    versions = [
        made_up_version(league, ana.user, "mine"),
        *(house[name].active_version for name in ("greedy", "careful")),
    ]
    for first, second, wins in ((0, 1, 6), (2, 0, 5), (1, 2, 0), (1, 0, 3)):
        finish(rated_match(versions[first], versions[second]), wins)
    refit_stale_ladders()
    records = []
    for match in Match.objects.all():
        record = record_for(match, teacher.user)
        games = [game | {"rounds": []} for game in record["games"]]
        records.append(
            record | {"bots": [each.bot.name for each in match.participants.all()], "games": games}
        )
    stored = {each.version.bot.name: (each.elo, each.low, each.high) for each in Rating.objects.all()}
    assert stored == {name: pytest.approx(each) for name, each in fit_records(records, "greedy").items()}
    assert stored["careful"][0] < 1850  # though it has won 8 to 0


def test_stored_results_without_points_still_count(champion, client):
    HeadToHead.objects.update(scored_games=0, scored_wins=0, soft_wins=0, soft_squares=0)
    finish(rated_match(champion, Bot.objects.get(name="boris").active_version), 4)
    refit_stale_ladders()
    assert row_of(client, "ana")["elo"] - row_of(client, "boris")["elo"] == pytest.approx(35, abs=3)


def test_a_slow_bots_owner_gets_fewer_matches_and_no_more_cpu(ana, boris, league, house, worker):
    Bot.objects.exclude(pk=house["greedy"].pk).update(retired=True)
    Host.objects.update(slots=1)
    for person, cpu_ms in ((ana, 5 * 10**9), (boris, 0)):
        for number in range(2):
            version = made_up_version(league, person.user, f"bot {number}")
            Statistics.objects.create(version=version, games=1000, cpu_ms=cpu_ms)
    play_made_up_matches(16)
    made_for = Counter(match.participants.first().bot.owner_name for match in Match.objects.all())
    assert made_for["boris"] > 2 * made_for["ana"] > 0


def test_provisional_and_settled_go_by_the_interval():
    def contender(margin, games=100, **more):
        return Contender(margin, margin, 1500, margin, games, **more)

    assert [each.is_settled for each in (contender(25, 16), contender(26, 1900), contender(90, 2000))] == [
        True,
        False,
        True,
    ]
    assert (firm_margin(1900, 1500), firm_margin(800, 1500)) == (50, 100)
    field = [contender(20), contender(40), contender(60), contender(90, seconds=50), contender(180, 0)]
    assert [each.margin for each in in_order_of_need(field, {})] == [180, 60, 90, 40, 20]


def test_of_two_equal_opponents_the_quicker_comes_up_more():
    first, *others = (
        Contender(number, number, 1500, 80, 50, seconds=each) for number, each in enumerate([1, 1, 9])
    )
    drawn = Counter(choose_opponents(first, others, {}, 2, Random(seed))[1].version for seed in range(300))
    assert drawn[1] > 3 * drawn[2] > 0
