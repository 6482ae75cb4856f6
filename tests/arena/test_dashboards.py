import csv
import io

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from arena.accounts.services import add_user
from arena.ladder.rating import refit_stale_ladders
from arena.matches.models import HeadToHead
from tests.arena.results import finish, made_up_version, rated_match


@pytest.fixture
def play(league, house):
    def against_greedy(version, *wins):
        for each in wins:
            finish(rated_match(version, house["greedy"].active_version), each)
            refit_stale_ladders()
        return version

    return against_greedy


def results(client, route):
    return client.get(f"/api/v1/{route}").json()["results"]


def test_a_bots_history_statistics_and_opponents(ana, league, play, client):
    play(made_up_version(league, ana.user, "mine"), 2, 2)
    bot = play(made_up_version(league, ana.user, "mine"), 4, 8, 7).bot
    history = results(client, f"bots/{bot.pk}/history/")
    assert [(point["version"], point["games"]) for point in history] == [
        (1, 8),
        (1, 16),
        (2, 8),
        (2, 16),
        (2, 24),
    ]
    assert results(client, "leaderboard/?search=mine")[0]["trend"] == round(
        history[4]["elo"] - history[3]["elo"]
    )
    assert results(client, f"bots/{bot.pk}/statistics/")[1] == {
        "version": 2,
        "games": 24,
        "wins": 19,
        "faults": 0,
        "points_a_round": 9,
        "sweeps_a_round": 1,
        "ms_a_decision": 0.5,
        "slowest_ms": 3,
        "peak_memory_mib": 10,
    }
    assert [
        (row["name"], row["games"], row["wins"]) for row in results(client, f"bots/{bot.pk}/opponents/")
    ] == [("greedy", 24, 19)]
    # Greedy, the pair's first, lost 9 deals whole, split 1, and won 2.
    assert HeadToHead.objects.last().outcomes == [9, 0, 1, 0, 2]
    chart = client.get(bot.get_absolute_url()).context["chart"]
    assert [(run["label"], run["x"]) for run in chart["runs"]] == [("v1", "0.0%"), ("v2", "50.0%")]


def test_the_crosstable_reads_from_the_rows_side(ana, league, play, client):
    play(made_up_version(league, ana.user, "mine"), 6, 6)
    rows = results(client, "leaderboard/crosstable/")
    assert [(row["name"], row["against"][0]["name"], row["against"][0]["wins"]) for row in rows] == [
        ("mine", "greedy", 12),
        ("greedy", "mine", 4),
    ]
    assert 'title="12 of 16 games">75<' in client.get("/leagues/basic/crosstable/").text


@pytest.mark.parametrize(
    ("search", "found"), [("ЂОРЂ", "Ђорђев"), ("đORĐE", "Čika"), ("cika", "Čika"), ("%", None), ("\0", "")]
)
def test_search_ignores_case_and_accents_and_keeps_the_ranks(ana, league, play, client, search, found):
    play(made_up_version(league, ana.user, "Ђорђев"), 7)
    play(made_up_version(league, add_user("Đorđe"), "Čika"), 1)
    everyone = results(client, "leaderboard/")
    rows = client.get("/api/v1/leaderboard/", {"search": search}).json()["results"]
    assert rows == [row for row in everyone if found in (row["name"], "")]
    assert len(client.get("/leagues/basic/", {"search": search}).context["rows"]) == len(rows)


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        ('Ђорђе, "први"', 'Ђорђе, "први"'),
        ("=1+1", "'=1+1"),
        ("-2+3", "'-2+3"),
        ("@SUM(A1)", "'@SUM(A1)"),
        ("a;=1+1", "a;'=1+1"),
    ],
)
def test_the_sheet_opens_as_utf_8_and_a_name_is_never_a_formula(ana, league, play, client, name, cell):
    play(made_up_version(league, ana.user, name), 8, 2)
    content = client.get("/api/v1/leaderboard/csv/").content
    assert content.startswith(b"\xef\xbb\xbfrank,")
    row = next(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))
    assert (row["name"], row["games"]) == (cell, "16")
    assert int(row["trend"]) < 0


def test_no_page_makes_more_queries_as_the_league_grows(ana, teacher, league, house, play, worker):
    mine = play(made_up_version(league, ana.user, "mine"), 4, 5).bot
    greedy = house["greedy"].pk
    pages = [
        "/",
        "/bots/",
        "/leagues/",
        "/leagues/basic/",
        "/leagues/basic/crosstable/",
        "/leagues/basic/matches/",
        "/operations/",
        "/leagues/basic/manage/",
        "/leagues/basic/likeness/",
        f"/bots/{mine.pk}/",
        f"/bots/{greedy}/",
        f"/bots/{greedy}/matches/",
        *(
            f"/api/v1/{route}/"
            for route in (
                "bots",
                "matches",
                "leagues",
                "leaderboard",
                "leaderboard/csv",
                "leaderboard/crosstable",
                f"bots/{greedy}/opponents",
            )
        ),
    ]

    def queries(browser, page):
        with CaptureQueriesContext(connection) as made:
            browser.get(page)
        return len(made)

    def counts():
        return {
            (page, person.user): queries(person.browser, page) for page in pages for person in (ana, teacher)
        }

    teacher.new_league()
    ana.join(league)
    before = counts()
    for number in range(6):
        play(made_up_version(league, add_user(f"user{number}"), "theirs"), 3)
        play(made_up_version(league, ana.user, f"mine {number}"), 3)
        ana.join(teacher.new_league())
    assert {page: count for page, count in counts().items() if count > before[page]} == {}
