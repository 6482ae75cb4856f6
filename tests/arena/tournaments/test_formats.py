from collections import Counter

import pytest

from arena.ladder.models import Rating
from arena.matches.models import HeadToHead, Match, Statistics
from arena.matches.queueing import queue_matches
from tests.arena.helpers.results import claimed, finish
from tests.arena.helpers.steps import advance_tournaments
from tests.arena.tournaments.cups import Cup, ask, made_up_bots
from tests.bots import FIRST_OPTION


def test_a_round_robin_runs_from_its_start_to_its_trophies(teacher, ana, bots):
    cup = Cup(teacher, bots(5))
    assert cup.status == "running"
    cup.play_on()
    assert cup.status == "finished"
    assert cup.table == [(place, f"bot {place}", 5 - place) for place in range(1, 6)]
    listed = teacher.api.get(f"/api/v1/matches/?tournament={cup.id}").json()["results"]
    assert Counter(match["round"] for match in listed) == dict.fromkeys(range(1, 6), 2)
    assert {(match["tournament"], match["kind"], match["rated"]) for match in listed} == {
        (cup.id, "tournament", False)
    }
    assert [entry.rank for entry in cup.row.entries.all()] == [1, 2, 3, 4, 5]
    assert not HeadToHead.objects.exists()


@pytest.mark.parametrize(
    ("settings", "size", "matches", "ranks"),
    [
        ({"cycles": 2}, 3, 6, [1, 2, 3]),
        ({"format": "swiss", "rounds": 7}, 8, 28, [1, 2, 3, 4, 5, 6, 7, 8]),
        ({"format": "swiss", "rounds": 4}, 5, 8, [1, 2, 3, 3, 5]),
        ({"format": "single_elimination"}, 6, 5, [1, 2, 3, 3, 5, 5]),
        ({"format": "single_elimination", "third_place": True}, 6, 6, [1, 2, 3, 4, 5, 5]),
        ({"format": "double_elimination"}, 5, 8, [1, 2, 3, 4, 5]),
        ({"format": "double_elimination"}, 2, 2, [1, 2]),
        ({"playoff": 4, "third_place": True}, 5, 14, [1, 2, 3, 4, 5]),
        ({"format": "swiss", "playoff": 2}, 4, 5, [1, 2, 3, 4]),
    ],
)
@pytest.mark.slow
def test_each_format_ends_with_the_best_bot_first(teacher, bots, settings, size, matches, ranks):
    cup = Cup(teacher, bots(size), **settings)
    cup.play_on()
    assert (cup.status, cup.matches.count()) == ("finished", matches)
    assert [rank for rank, _, _ in cup.table] == ranks
    assert cup.table[0][1] == "bot 1"
    pages = ["", "rounds/", "entries/", "log/", *["crosstable/"] * cup.row.system.has_group]
    for page in pages + ["bracket/"] * cup.row.has_knockout:
        assert "Cup" in cup.page(page)


def test_the_grand_final_is_played_again_if_the_unbeaten_bot_loses_it(teacher, bots):
    cup = Cup(teacher, bots(2), format="double_elimination")
    for upset in (False, True, True):
        assert cup.status == "running"
        cup.play(cup.queued[0], upset)
    assert [round["pairings"][0]["part"] for round in cup.get("rounds/")] == [
        "winners",
        "grand_final",
        "reset",
    ]
    assert (cup.status, cup.table[0][1]) == ("finished", "bot 2")


def test_seeds_go_by_rating_and_the_top_seed_gets_the_bye(teacher, league, bots):
    field = bots(3)
    for bot, low in zip(field[1:], (1400, 1600), strict=True):
        Rating.objects.create(
            version=bot.active_version, league=league, elo=1700, low=low, high=1900, games=500
        )
    cup = Cup(teacher, field, format="single_elimination")
    assert [entry["name"] for entry in cup.get("entries/")] == ["bot 3", "bot 2", "bot 1"]
    bye = cup.get("rounds/")[0]["pairings"][0]
    assert (bye["decided_by"], bye["sides"][0]["bot"], bye["sides"][0]["points"]) == ("bye", field[2].pk, 1)


def test_a_knockout_match_is_queued_as_soon_as_its_two_feeders_end(teacher, bots):
    cup = Cup(teacher, bots(8), format="single_elimination")
    first, second, *others = cup.queued
    cup.play(first)
    cup.play(second)
    assert [match.round for match in cup.queued] == [1, 1, 2]
    assert cup.queued[:2] == others


def test_a_level_match_is_a_half_point_each_in_a_group(teacher, bots):
    cup = Cup(teacher, bots(2))
    finish(claimed(cup.queued[0]), 4)
    advance_tournaments()
    assert cup.table == [(1, "bot 1", 0.5), (1, "bot 2", 0.5)]


@pytest.mark.slow
def test_twins_in_a_knockout_play_three_extra_deals_and_the_higher_seed_goes_on(teacher, ana, worker):
    twins = [worker.ready(ana, FIRST_OPTION, name) for name in ("Castor", "Pollux")]
    cup = Cup(teacher, twins, format="single_elimination", deals=1, move_ms=50)
    cup.play_for_real(worker)
    match = cup.matches.get()
    record = teacher.api.get(f"/api/v1/matches/{match.pk}/record/").json()
    assert [game["deal"] for game in record["games"]] == [0, 0, 1, 1, 2, 2, 3, 3]
    assert (match.extra_deals_played, match.terms.move_ms) == (3, 50)
    assert cup.table == [(1, "Castor", 1), (2, "Pollux", 0)]
    assert "as the higher seed" in cup.page("bracket/")


def test_swiss_rounds_are_refused_for_a_known_field_and_cut_for_a_small_one(teacher, ana, bots, wait):
    field = bots(4)
    refused = ask(teacher, field, format="swiss", rounds=4)
    assert (refused.status_code, refused.json()["rounds"]) == (
        400,
        ["A field of 4 allows no more rounds than 3, as no pair meets twice."],
    )
    cup = Cup(teacher, field, format="swiss", rounds=9, entry="sign_up")
    cup.play_on()
    assert len(cup.get("rounds/")) == 3
    assert "The field is small, so the rounds are cut from 9 to 3." in cup.log


def test_a_rated_tournament_counts_for_ratings_but_not_for_the_ladders_statistics(teacher, bots):
    Cup(teacher, bots(3), rated=True).play_on()
    assert [(pair.games, pair.first_wins) for pair in HeadToHead.objects.all()] == [(8, 6)] * 3
    assert not Statistics.objects.exists()


def test_three_single_players_play_a_round_robin_of_tables_and_nothing_else(teacher, ana, worker):
    league = teacher.new_league(players=3)
    house = list(league.bots.exclude(name="expert"))
    assert ask(teacher, house, league=league.slug, format="swiss").status_code == 400
    assert ask(teacher, house, league=league.slug, playoff=2).status_code == 400
    cup = Cup(teacher, house, league=league.slug, deals=1)
    cup.play_for_real(worker)
    assert (cup.status, sum(points for _, _, points in cup.table)) == ("finished", 3)
    assert "careful" in cup.page("rounds/")


def test_a_table_with_two_bots_of_one_owner_is_not_rated(teacher, ana, worker):
    league = teacher.new_league(players=3)
    field = [*made_up_bots(league, ana, 2), *league.bots.filter(name__in=["greedy", "random"])]
    cup = Cup(teacher, field, league=league.slug, rated=True)
    assert [match.rated for match in cup.matches] == [False, False, True, True]


def test_a_large_round_robin_is_drawn_and_queued_a_little_at_a_time(teacher, bots):
    cup = Cup(teacher, bots(100))
    assert (cup.row.fixtures.count(), len(cup.queued)) == (50, 6)


def test_tournament_matches_go_before_the_ladders(teacher, league, house, bots):
    versions = [house["greedy"].active_version, house["random"].active_version]
    queue_matches(league, [versions], Match.Kind.LADDER, Match.Priority.BACKGROUND)
    Cup(teacher, bots(2))
    assert [match.kind for match in Match.objects.order_by("priority", "id")] == ["tournament", "ladder"]
