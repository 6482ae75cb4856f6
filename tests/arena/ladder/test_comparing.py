"""The charts, the page of two bots, filters, progress and cheap polls."""

import re
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from arena.ladder import heat_map, views
from arena.ladder.models import PastRating
from arena.leagues.models import League
from arena.matches import playing
from arena.matches.files import games_without_rounds
from arena.matches.models import Match
from tablic import referee
from tests.arena.helpers.results import finish, made_up_version, rated_match, refit_stale_ladders
from tests.arena.pages.test_front_page import played

POLL = {"HX-Target": "live"}


@pytest.fixture
def rivals(ana, boris, league):
    return made_up_version(league, ana.user, "mine"), made_up_version(league, boris.user, "theirs")


@pytest.fixture
def time_stands_still(monkeypatch):
    monkeypatch.setattr(views, "_STALE_SECONDS", 10**12)


def test_the_figure_that_ranks_has_a_column_and_provisional_bots_a_heading(rivals, ana, league, client):
    played(*rivals, 220, games=400)
    played(made_up_version(league, ana.user, "lucky"), rivals[0], 8)
    settled, provisional = client.get("/leagues/basic/").text.split("Provisional: bots whose")
    floors = [int(each) for each in re.findall(r'floor">(\d+)', settled)]
    assert (len(floors), floors) == (2, sorted(floors, reverse=True))
    assert ">lucky<" in provisional


@pytest.mark.usefixtures("time_stands_still")
def test_a_poll_is_empty_until_the_leaderboard_changes_and_readers_share_one_drawing(rivals, ana, boris):
    def poll(person, stamp):
        return person.browser.get("/leagues/basic/", headers=POLL | {"Live-Stamp": stamp})

    played(*rivals, 5)
    stamp = re.search(r'data-stamp="(.+?)"', ana.browser.get("/leagues/basic/").text)[1]
    with CaptureQueriesContext(connection) as queries:
        assert poll(ana, stamp).status_code == 204
    assert not any("ladder_rating" in each["sql"] for each in queries)
    played(*rivals, 5)
    first, second = poll(ana, stamp), poll(boris, "other")
    assert ["ladder/board.html" in [each.name for each in got.templates] for got in (first, second)] == [
        True,
        False,
    ]
    assert [re.findall(r'row-(\d+)" class="own"', got.text) for got in (first, second)] == [
        [str(each.bot_id)] for each in rivals
    ]
    League.objects.update(leaderboard_hidden=True)
    assert "mine" not in poll(boris, "other").text


def test_the_leaders_share_a_chart(rivals, client):
    assert "after a few matches" in client.get("/leagues/basic/over-time/").text
    for wins in (2, 8, 8):
        played(*rivals, wins)
    for hour, rating in enumerate(PastRating.objects.order_by("games", "pk")):
        PastRating.objects.filter(pk=rating.pk).update(at=timezone.now() + timedelta(hours=hour // 2))
    page = client.get("/leagues/basic/over-time/")
    mine, theirs = (
        [float(each.split(",")[1]) for each in line.split()] for line in page.context["chart"]["lines"]
    )
    assert mine[0] > theirs[0], "it began below"
    assert mine[-1] < theirs[-1]


@pytest.mark.parametrize(
    ("cells", "squares"), [(120, ["M22 0h1v1h-1z", "M0 22h1v1h-1z"]), (5, ["M20 0h5v5h-5z"])]
)
def test_the_heat_map_covers_the_whole_league(ana, league, client, monkeypatch, cells, squares):
    monkeypatch.setattr(heat_map, "MAX_CELLS", cells)
    best, *others = (made_up_version(league, ana.user, f"bot {number}") for number in range(23))
    for other in others:
        finish(rated_match(best, other), 8 if other == others[0] else 7)
    refit_stale_ladders()
    paths = dict(client.get("/leagues/basic/crosstable/").context["map"]["paths"])
    assert all(square in paths[heat] for square, heat in zip(squares, (6, 0), strict=False))


def test_two_bots_have_a_record_over_all_versions_from_either_side(rivals, ana, league, client):
    mine, theirs = rivals
    played(mine, theirs, 3)
    played(made_up_version(league, ana.user, "mine"), theirs, 7)
    page = client.get(f"/bots/{mine.bot_id}/versus/{theirs.bot_id}/")
    assert "10 – 6" in page.text
    assert page.context["records"] == [((2, 1), 7, 1), ((1, 1), 3, 5)]
    assert "6 – 10" in client.get(f"/bots/{theirs.bot_id}/versus/{mine.bot_id}/").text
    assert client.get(f"/bots/{mine.bot_id}/versus/{mine.bot_id}/").status_code == 404
    assert [each.name for each in client.get(f"/bots/{mine.bot_id}/versus/?search=bor").context["page"]] == [
        "theirs"
    ]


def test_their_closest_games_come_from_the_records(ana, house, worker, client):
    first, second = house["greedy"], house["careful"]
    ana.match(second, first)
    worker.play_all()
    games = list(games_without_rounds(Match.objects.get()))
    closest = client.get(f"/bots/{first.pk}/versus/{second.pk}/").context["closest"]
    margins = sorted(abs(game["scores"][0] - game["scores"][1]) for game in games)
    assert [abs(each.scores[0] - each.scores[1]) for each in closest] == margins[:5]
    for each in closest:
        game = games[each.number - 1]
        assert each.scores[0] == game["scores"][game["seats"].index(1)]


def test_match_lists_filter_by_result_fault_opponent_and_version(rivals, ana, league, house, client):
    mine, theirs = rivals
    won, drawn = played(mine, theirs, 6), played(theirs, mine, 4, faulting=0)
    lost = played(made_up_version(league, ana.user, "mine"), house["greedy"].active_version, 1, faulting=0)
    running = rated_match(mine, theirs)
    for query, found in {
        "result=won": [won],
        "result=drawn": [drawn],
        "result=lost": [lost],
        "fault=own": [lost],
        "fault=opponent": [drawn],
        "fault=none": [won],
        "opponent=BORIS": [running, drawn, won],
        f"against={house['greedy'].pk}": [lost],
        "version=2": [lost],
        "version=1&result=lost": [],
        "version=x": [],
    }.items():
        for page in (f"/bots/{mine.bot_id}/matches/?", "/leagues/basic/matches/?bot=mine&"):
            assert client.get(page + query).context["page"].rows == found, page + query


def test_a_running_match_shows_how_many_of_its_games_are_done(ana, house, worker, client, monkeypatch):
    match, seen = ana.match(house["greedy"], house["random"]).json()["id"], []
    play_leg = referee.Match.play_leg

    def watched(*arguments):
        seen.append(re.search(r"(\d) of 8 games", client.get(f"/matches/{match}/").text)[1])
        return play_leg(*arguments)

    monkeypatch.setattr(playing, "PROGRESS_SECONDS", 0)
    monkeypatch.setattr(referee.Match, "play_leg", watched)
    worker.play_all()
    assert "".join(seen) == "01234567"
    assert client.get(f"/api/v1/matches/{match}/").json()["games_done"] == 8
