import csv
import io
from importlib import import_module

import pytest
from django.apps import apps
from django.core.cache import caches
from django.db import connection
from django.test.utils import CaptureQueriesContext

from arena.accounts.services import add_user
from arena.bots.models import Bot
from arena.matches.models import HeadToHead, Match
from tests.arena.helpers.browsing import on_one_line
from tests.arena.helpers.results import finish, made_up_version, rated_match, refit_stale_ladders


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
        "points_a_round": pytest.approx((19 * 9 + 5 * 5) / 24),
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
    assert 'title="12 of 16 games">75<' in on_one_line(client.get("/leagues/basic/crosstable/").text)


@pytest.mark.parametrize(
    ("search", "found"),
    [
        ("ШУМАД", "Шумадинац"),
        ("sumadinac", "Шумадинац"),
        ("đORĐE", "Čika"),
        ("djordje", "Čika"),
        ("dorde", "Čika"),
        ("ђорђе", "Čika"),
        ("cika", "Čika"),
        ("%", None),
        ("\0", ""),
    ],
)
def test_search_ignores_case_accents_and_script_and_keeps_the_ranks(ana, league, play, client, search, found):
    play(made_up_version(league, ana.user, "Шумадинац"), 7)
    play(made_up_version(league, add_user("Đorđe"), "Čika"), 1)
    everyone = results(client, "leaderboard/")
    rows = client.get("/api/v1/leaderboard/", {"search": search}).json()["results"]
    assert rows == [row for row in everyone if found in (row["name"], "")]
    assert client.get("/leagues/basic/", {"search": search}).text.count('<tr id="row-') == len(rows)


def test_the_standings_are_drawn_again_only_when_something_in_them_has_changed(ana, league, play, client):
    def is_drawn(page):
        return "ladder/standings.html" in [each.name for each in page.templates]

    version = made_up_version(league, ana.user, "Before")
    play(version, 7)
    assert [is_drawn(client.get("/leagues/basic/")) for _ in range(2)] == [True, False]
    league.bots.filter(pk=version.bot_id).update(name="After")
    assert ">After<" in client.get("/leagues/basic/").text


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


@pytest.mark.slow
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
        for cache in caches.all():  # or the counts would depend on what expires meanwhile
            cache.clear()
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


def test_search_finds_a_bot_that_waits_for_its_first_result_and_none_that_waits_is_left_out(
    ana, league, client
):
    for number in range(21):
        made_up_version(league, ana.user, f"new {number}")
    found = client.get("/leagues/basic/", {"search": "new 20"})
    assert [bot.name for bot in found.context["unrated"]] == ["new 20"]
    assert "No bot or owner" not in found.text
    assert 'href="?waiting=all">Show 5 more' in on_one_line(client.get("/leagues/basic/").text)
    assert "new 20" in client.get("/leagues/basic/?waiting=all").text


def test_names_stored_before_scripts_were_matched_are_found(ana, league, client):
    bot = made_up_version(league, ana.user, "Шумадинац").bot
    Bot.objects.filter(pk=bot.pk).update(search_text="шумадинац ana")
    import_module("arena.bots.migrations.0006_search_across_scripts").respell(
        apps, connection.schema_editor()
    )
    assert [row["id"] for row in results(client, "bots/?search=sumadinac")] == [bot.pk]


def test_every_pair_can_be_reached_from_the_crosstable_and_the_bots_page(ana, league, client):
    best, *others = (made_up_version(league, ana.user, f"bot {number}") for number in range(23))
    for other in others:
        finish(rated_match(best, other), 8 if other == others[0] else 5)
    refit_stale_ladders()
    assert 'href="?page=1&amp;against=2">21–23' in client.get("/leagues/basic/crosstable/").text
    assert 'title="8 of 8 games"' in client.get("/leagues/basic/crosstable/?page=1&against=2").text
    everyone = f"/bots/{best.bot_id}/opponents/"
    assert f'href="{everyone}">See all 22 opponents' in on_one_line(
        client.get(best.bot.get_absolute_url()).text
    )
    assert {result.opponent for result in client.get(everyone).context["results"]} == set(others)


def test_the_owner_stands_beside_every_name(ana, boris, league, client):
    mine, theirs = (made_up_version(league, each.user, "bot") for each in (ana, boris))
    finish(rated_match(mine, theirs), 4)
    refit_stale_ladders()
    for page in ("/leagues/basic/matches/", "/leagues/basic/crosstable/", f"/bots/{mine.bot_id}/opponents/"):
        assert ">boris</bdi>" in client.get(page).text
    assert results(client, f"bots/{mine.bot_id}/opponents/")[0]["owner"] == "boris"


def test_the_figures_agree_after_a_disqualification(ana, boris, teacher, league, play, client):
    mine, cheat = (
        play(made_up_version(league, ana.user, "mine"), 4),
        made_up_version(league, boris.user, "cheat"),
    )
    finish(rated_match(mine, cheat), 0)
    teacher.send("patch", f"bots/{cheat.bot_id}/", disqualified=True)
    refit_stale_ladders()
    page = client.get(mine.bot.get_absolute_url())
    assert sum(result.games for result in page.context["results"]) == page.context["rating"].games == 8
    assert "8 games against disqualified bots are left out" in page.text
    assert ">disqualified<" in client.get("/leagues/basic/matches/").text
    own = boris.browser.get(cheat.bot.get_absolute_url()).text
    assert "A disqualified bot has no rating" in own
    assert "Upload a new version" not in own
    assert 'type="file"' not in boris.browser.get(f"/bots/{cheat.bot_id}/upload/").text


def test_no_list_shows_an_organiser_a_result_that_is_still_hidden(ana, teacher, league, play):
    bot = play(made_up_version(league, ana.user, "mine"), 4).bot
    Match.objects.update(hidden=True)
    link = f'href="{Match.objects.get().get_absolute_url()}"'
    for page in ("/leagues/basic/matches/", f"/bots/{bot.pk}/", f"/bots/{bot.pk}/matches/"):
        assert link not in teacher.browser.get(page).text
