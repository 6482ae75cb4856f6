from datetime import timedelta

import pytest
from django.utils import timezone

from arena.jobs.models import Host
from arena.ladder import scheduling
from arena.ladder.models import Rating
from arena.ladder.pairing import Contender, fill_table
from arena.ladder.rating import refit_if_stale
from arena.ladder.scheduling import top_up
from arena.leagues.models import League
from arena.matches.models import Match
from arena.operations import work
from tests.arena.results import claimed, finish, made_up_version, rated_match


def waiting():
    return [
        [each.version for each in match.participants.all()]
        for match in Match.objects.filter(status="queued").order_by("id")
    ]


def play_made_up_matches(most):
    """Until the ladder rests. Returns how many it took."""
    for played in range(most):
        work.tick()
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


def test_the_ladder_rests_once_all_have_settled_and_wakes_for_a_new_version(ana, league, worker, monkeypatch):
    monkeypatch.setattr(scheduling, "SETTLED_GAMES", 24)
    assert play_made_up_matches(30) < 20
    assert min(Rating.objects.values_list("games", flat=True)) >= 24
    made_up_version(league, ana.user, "new")
    assert play_made_up_matches(30) == 3
    Match.objects.update(created_at=timezone.now() - timedelta(minutes=6))
    assert play_made_up_matches(30) == 2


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
    made_up_version(league, ana.user, "mine")
    finish(match, 8)
    refit_if_stale(league)
    assert Rating.objects.get(version=old).games == 8
    assert [row["name"] for row in client.get("/api/v1/leaderboard/").json()["results"]] == ["greedy"]


def test_rank_goes_by_the_low_end_with_provisional_bots_last(ana, league, house, client):
    greedy = house["greedy"].active_version
    for name, wins, games in (("lucky", 8, 8), ("sure", 1160, 2000), ("unsure", 118, 200), ("weak", 20, 200)):
        finish(rated_match(made_up_version(league, ana.user, name), greedy), wins, games)
    refit_if_stale(league)
    rows = client.get("/api/v1/leaderboard/?league=basic").json()["results"]
    assert [(row["rank"], row["name"], row["provisional"]) for row in rows] == [
        (1, "sure", False),
        (2, "unsure", False),
        (3, "greedy", False),
        (4, "weak", False),
        (5, "lucky", True),
    ]
    assert rows[0]["elo"] < rows[1]["elo"]
    assert (rows[2]["elo"], rows[2]["owner"], rows[2]["games"]) == (1500, "house", 2408)
    assert client.get("/api/v1/leaderboard/?page_size=2&page=2").json()["results"][0]["rank"] == 3
    assert client.get("/api/v1/leaderboard/?league=classic").json()["results"] == []
    assert client.get("/api/v1/leaderboard/?league=modern").status_code == 404


def test_the_tick_refits_after_a_worker_died_between_result_and_fit(house, worker):
    finish(rated_match(house["greedy"].active_version, house["random"].active_version), 7)
    work.tick()
    assert Rating.objects.count() == 2


def test_a_league_of_three_is_played_and_rated(worker):
    League.objects.update(players=3)
    Host.objects.update(slots=1)
    top_up()
    assert work.do_next_job(worker.host)
    assert list(Rating.objects.values_list("games", flat=True)) == [12] * 3


@pytest.mark.parametrize(("games_against", "opponent"), [({}, 2), ({2: 400}, 3)])
def test_the_opponent_is_a_near_one_that_has_not_been_met_too_often(games_against, opponent):
    first, *others = (
        Contender(number, number, False, elo, 50) for number, elo in enumerate([1600, 900, 1590, 1700])
    )
    assert fill_table(first, others, games_against, 2)[1].version == opponent


def test_two_bots_of_one_owner_never_share_a_table_of_three():
    first, *others = (Contender(number, owner, False, 1500, 50) for number, owner in enumerate([1, 1, 2, 2]))
    assert fill_table(first, others, {}, 3) is None
    house_bot = Contender(9, None, False, 900, 50)
    assert [each.owner for each in fill_table(first, [*others, house_bot], {}, 3)] == [1, 2, None]
