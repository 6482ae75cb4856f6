from collections import Counter
from datetime import timedelta
from random import Random
from unittest import mock

import pytest
from django.db import connection
from django.utils import timezone

from arena.bots.models import Bot
from arena.jobs.models import Host
from arena.ladder import contenders, pairing, rating, scheduling
from arena.ladder.models import Ladder, Rating
from arena.ladder.pairing import Contender, choose_opponents
from arena.ladder.scheduling import top_up
from arena.leagues.models import League
from arena.matches.models import Match
from tests.arena.helpers.results import (
    claimed,
    finish,
    made_up_version,
    rated_match,
    refit_stale_ladders,
    tick,
)
from tests.arena.jobs.test_jobs import later


def waiting():
    return [
        [each.version for each in match.participants.all()]
        for match in Match.objects.filter(status="queued").order_by("id")
    ]


def play_made_up_matches(most):
    """Until the ladder rests. Returns how many it took."""
    for played in range(most):
        tick()
        match = Match.objects.filter(status="queued").last()
        if match is None:
            return played
        finish(claimed(match), 4)
    return most


def test_house_bots_start_in_both_leagues_within_the_slots(worker):
    top_up()
    top_up()
    assert sorted(Match.objects.values_list("league__slug", flat=True)) == ["basic", "classic"]


def test_a_new_version_meets_greedy_at_once_even_when_the_slots_are_full(ana, league, house, worker):
    top_up()
    version = made_up_version(league, ana.user, "new")
    top_up()
    assert waiting()[2:] == [[version, house["greedy"].active_version]]


def test_an_uploaded_version_holds_one_slot_at_most(ana, league, worker):
    Host.objects.update(slots=12)
    version = made_up_version(league, ana.user, "slow")
    top_up()
    assert len(waiting()) == 12
    assert sum(version in table for table in waiting()) == 1


def test_on_a_single_slot_the_others_play_on_beside_a_slow_match(ana, league, house, worker):
    Host.objects.update(slots=1)
    worker.host.refresh_from_db()
    slow = made_up_version(league, ana.user, "slow")
    rated_match(slow, house["greedy"].active_version)
    Match.objects.update(host=worker.host.name)
    top_up()
    assert waiting() == []
    Match.objects.update(created_at=timezone.now() - timedelta(seconds=20))
    top_up()
    assert [slow in table for table in waiting()] == [False]
    assert worker.do_next()


def test_the_ladder_rests_once_all_have_settled_and_wakes_for_a_new_version(ana, league, worker, monkeypatch):
    monkeypatch.setattr(pairing, "MAX_GAMES", 24)
    assert play_made_up_matches(30) < 20
    assert min(Rating.objects.values_list("games", flat=True)) >= 24
    made_up_version(league, ana.user, "new")
    assert play_made_up_matches(30) == 3
    Ladder.objects.update(rests_until=timezone.now())
    assert play_made_up_matches(30) == 1


def test_a_version_whose_match_failed_waits_and_the_others_play_on(ana, league, house, worker):
    version = made_up_version(league, ana.user, "cursed")
    top_up()
    Match.objects.filter(participants__version=version).update(status="failed", ended_at=timezone.now())
    Host.objects.update(slots=6)
    top_up()
    assert not any(version in table for table in waiting())
    assert any(house["greedy"].active_version in table for table in waiting())


def test_with_no_sandbox_only_house_bots_are_paired(ana, league, worker):
    Host.objects.update(sandbox_problem="no Landlock")
    made_up_version(league, ana.user, "stranger")
    top_up()
    assert {version.bot.owner for table in waiting() for version in table} == {None}


def test_a_result_counts_for_the_version_that_played(ana, league, house, client):
    old = made_up_version(league, ana.user, "mine")
    match = rated_match(old, house["greedy"].active_version)
    new = made_up_version(league, ana.user, "mine")
    finish(match, 8)
    refit_stale_ladders()
    assert [Rating.objects.get(version=each).games for each in (old, new)] == [8, 0]


def test_rank_goes_by_the_low_end_with_provisional_bots_last(ana, league, house, client):
    greedy = house["greedy"].active_version
    for name, wins, games in (
        ("lucky", 8, 8),
        ("sure", 1200, 2000),
        ("unsure", 244, 400),
        ("weak", 120, 600),
    ):
        finish(rated_match(made_up_version(league, ana.user, name), greedy), wins, games)
    refit_stale_ladders()
    rows = client.get("/api/v1/leaderboard/?league=basic").json()["results"]
    assert [row["name"] for row in rows] == ["sure", "unsure", "greedy", "weak", "lucky"]
    assert [(row["rank"], row["provisional"]) for row in rows[-2:]] == [(4, False), (5, True)]
    assert rows[0]["elo"] < rows[1]["elo"]
    assert (rows[2]["elo"], rows[2]["owner"], rows[2]["games"]) == (1500, "house", 3008)
    assert client.get("/api/v1/leaderboard/?page_size=2&page=2").json()["results"][0]["rank"] == 3
    assert client.get("/api/v1/leaderboard/?league=classic").json()["results"] == []
    assert client.get("/api/v1/leaderboard/?league=modern").status_code == 404


def test_a_bot_that_keeps_faulting_is_benched_and_its_owner_is_told(ana, league, house, worker):
    version = made_up_version(league, ana.user, "crasher")
    for faulting in (0, 0, None, 0, 0):
        finish(rated_match(version, house["greedy"].active_version), 0, faulting=faulting)
    assert "benched" not in ana.browser.get("/").text
    finish(rated_match(version, house["greedy"].active_version), 0, faulting=0)
    Host.objects.update(slots=12)
    top_up()
    assert not any(version in table for table in waiting())
    assert "Read why" in ana.browser.get(version.bot.get_absolute_url()).text
    assert "has been benched" in ana.browser.get("/").text
    assert ana.api.get(f"/api/v1/bots/{version.bot_id}/").json()["versions"][0]["benched"]
    ana.send("patch", f"bots/{version.bot_id}/", active_version=1)
    Host.objects.update(slots=30)
    top_up()
    assert any(version in table for table in waiting())


def test_when_a_version_is_benched_the_last_good_one_plays_again(ana, boris, league, house, worker):
    _, good, bad = (made_up_version(league, ana.user, "mine") for _ in range(3))
    for _ in range(3):
        finish(rated_match(bad, house["greedy"].active_version), 0, faulting=0)
    seen = ana.api.get(f"/api/v1/bots/{bad.bot_id}/").json()
    assert (seen["active_version"], seen["versions"][2]["benched"]) == (2, True)
    Host.objects.update(slots=30)
    top_up()
    assert [any(each in table for table in waiting()) for each in (good, bad)] == [True, False]
    assert "so it has been benched. Version 2 plays again." in ana.browser.get("/").text
    assert 'id="fault-3"' in ana.browser.get(bad.bot.get_absolute_url()).text
    assert "has been benched" not in boris.browser.get("/").text
    ana.browser.post(f"/bots/{bad.bot_id}/versions/2/activate/")
    assert "has been benched" not in ana.browser.get("/").text


def test_an_owner_of_many_bots_gets_no_more_matches_than_an_owner_of_one(ana, boris, league, worker):
    League.objects.get(slug="classic").bots.update(retired=True)
    Host.objects.update(slots=1)
    for person, name in [(boris, "only"), *((ana, f"clone {number}") for number in range(8))]:
        made_up_version(league, person.user, name)
    play_made_up_matches(30)
    made_for = Counter(
        match.participants.first().bot.owner_name for match in Match.objects.filter(status="finished")
    )
    assert max(made_for.values()) - min(made_for.values()) <= 1
    assert made_for.keys() == {"ana", "boris", "house"}


def test_a_resting_site_ticks_in_a_few_queries(worker, monkeypatch, django_assert_max_num_queries):
    monkeypatch.setattr(pairing, "MAX_GAMES", 8)
    play_made_up_matches(30)
    with django_assert_max_num_queries(25):
        tick()
    assert waiting() == []


def test_the_tick_refits_after_a_worker_died_between_result_and_fit(house, worker):
    finish(rated_match(house["greedy"].active_version, house["random"].active_version), 7)
    tick()
    assert Rating.objects.count() == 2


def test_a_ladder_pauses_for_ten_times_as_long_as_a_slow_fit_took(league, house, monkeypatch):
    monkeypatch.setattr(rating, "_QUICK_FIT_SECONDS", 1)
    monkeypatch.setattr(rating, "time", mock.Mock(**{"process_time.side_effect": [0, 2]}))
    pair = house["greedy"].active_version, house["random"].active_version
    finish(rated_match(*pair), 7)
    rating.refit(league)
    finish(rated_match(*pair), 7)
    for seconds, is_due in ((19, False), (21, True)):
        with later(seconds=seconds):
            assert rating.stale_ladders().filter(league=league).exists() == is_due


@pytest.mark.parametrize(("players", "teams", "games"), [(3, False, 12), (4, False, 12), (4, True, 8)])
@pytest.mark.slow
def test_the_ladder_works_for_every_seating(teacher, ana, worker, players, teams, games):
    league = teacher.new_league(players=players, teams=teams)
    Bot.objects.exclude(league=league).update(retired=True)
    league.bots.filter(name="expert").update(retired=players < 4 or teams)  # it is slow, so it plays once
    bot = worker.ready(ana, league=league.slug)
    top_up()
    assert worker.do_next()
    refit_stale_ladders()
    assert list(Rating.objects.values_list("games", flat=True)) == [games] * league.seating.sides
    assert ana.browser.get(Match.objects.get(status="finished").get_absolute_url()).status_code == 200
    assert ana.api.get(f"/api/v1/bots/{bot.pk}/statistics/").json()["results"][0]["games"] == games


def test_near_opponents_come_up_most_unless_they_have_been_met_often():
    first, *others = (
        Contender(number, number, elo, 80, 50) for number, elo in enumerate([1600, 900, 1590, 1700])
    )

    def drawn(games_against):
        return Counter(
            choose_opponents(first, others, games_against, 2, Random(n))[1].version for n in range(500)
        )

    assert 0 < 2 * drawn({})[1] < drawn({})[2]
    assert 5 * drawn({2: 400})[2] < drawn({2: 400})[3]


def test_two_bots_of_one_person_never_share_a_table_of_three():
    first, *others = (Contender(number, owner, 1500, 80, 50) for number, owner in enumerate([1, 1, 2, 2]))
    others.append(Contender(8, 3, 1500, 80, 50, teammates=frozenset([1])))
    assert choose_opponents(first, others, {}, 3, Random(0)) is None
    house_bot = Contender(9, None, 900, 80, 50)
    assert [each.owner for each in choose_opponents(first, [*others, house_bot], {}, 3, Random(0))] == [
        1,
        2,
        None,
    ]


def test_opponents_are_chosen_outside_any_transaction_and_an_overtaken_choice_is_dropped(worker, house):
    depths = []

    def overtaken(*arguments, real=scheduling.choose_opponents):
        depths.append(len(connection.atomic_blocks))
        rated_match(house["greedy"].active_version, house["random"].active_version)
        return real(*arguments)

    with mock.patch.object(scheduling, "choose_opponents", overtaken):
        top_up()
    assert (depths, Match.objects.count()) == ([len(connection.atomic_blocks)], 1)


def test_a_large_fit_is_stored_in_batches_and_gives_way_to_a_later_one(ana, league, house, monkeypatch):
    greedy = house["greedy"].active_version
    for _ in range(5):
        finish(rated_match(latest := made_up_version(league, ana.user, "mine"), greedy), 4)
    sizes, real = [], rating._store_batch

    def store_batch(ratings):
        sizes.append(len(ratings))
        real(ratings)
        if len(sizes) == 1:
            finish(rated_match(latest, greedy), 8)
            rating.refit(league)

    monkeypatch.setattr(rating, "_BATCH", 2)
    monkeypatch.setattr(rating, "_store_batch", store_batch)
    rating.refit(league)
    assert sizes == [2, 2, 2, 2]
    assert Rating.objects.filter(version=latest, rank=1, games=16).exists()


def test_a_large_league_plays_its_newest_and_neediest_without_reading_every_bot(
    ana, league, house, worker, monkeypatch
):
    for name, most in {"LARGE_LEAGUE": 10, "_NEEDIEST": 2, "_NEWEST": 1, "_AT_RANDOM": 3}.items():
        monkeypatch.setattr(contenders, name, most)
    Bot.objects.exclude(league=league).update(retired=True)
    forgotten = made_up_version(league, ana.user, "forgotten")
    for number in range(30):
        finish(
            rated_match(made_up_version(league, ana.user, f"bot {number}"), house["greedy"].active_version), 4
        )
    refit_stale_ladders()
    newest = made_up_version(league, ana.user, "newest")

    listed = contenders.shortlist(Ladder.objects.get(league=league), Random(0))
    assert len(house) + 3 <= listed.count() <= len(house) + 2 + 1 + 3
    top_up()
    assert {lineup[0] for lineup in waiting()[:2]} == {forgotten, newest}

    Bot.objects.filter(name__startswith="bot ").update(retired=True)
    rating.refit(league)
    assert Ladder.objects.get(league=league).neediest is None
