"""Every wait says how long it will take."""

import re
from datetime import timedelta

import pytest
from django.core.cache import caches
from django.utils import timezone

from arena.jobs.models import Host
from arena.leagues.models import League
from arena.matches.batches.progress import progress
from arena.matches.models import Batch, Statistics
from arena.matches.waits import end_of_check, end_of_first_match
from tests.arena.grades.terms import route, set_milestone
from tests.arena.helpers.results import finish, made_up_version, rated_match, refit_stale_ladders


@pytest.fixture(autouse=True)
def four_cores(worker, league):
    Host.objects.update(slots=4)
    League.objects.update(target=21)
    league.refresh_from_db()


def forecast(teacher, query):
    text = teacher.browser.get(f"/leagues/new/forecast/?{query}").text
    return re.findall(r">(\d+ (?:h|min|s))<", text), re.findall(r"We recommend ([^.]*)", text)


def test_a_new_league_is_told_its_times_and_a_clock(teacher):
    assert "We recommend the standard clock" in teacher.browser.get("/leagues/new/").text
    # A game on the standard clock takes 12.5 s: 120 bots play 135 each, two to a game, on four cores.
    times = ["7 h", "44 min", "3 h", "20 min", "3 h", "18 min", "10 h", "65 min"]
    assert forecast(teacher, "people=120") == (times, ["the standard clock"])
    assert forecast(teacher, "people=300")[1] == ["the quick clock"]
    assert forecast(teacher, "people=5000")[1] == ["the quick clock, and more cores for so many people"]
    assert forecast(teacher, "people=120&target=101")[0][0] == "29 h"
    assert [forecast(teacher, each) for each in ("people=1", "people=", "target=x", "base=no")] == [
        ([], [])
    ] * 4


def minutes_until(end):
    return round((end - timezone.now()) / timedelta(minutes=1))


def test_a_check_and_a_first_match_wait_for_those_ahead(ana, league):
    uploads = [ana.upload(name=f"bot {number}").json()["id"] for number in range(16)]
    first, last = (league.bots.get(pk=uploads[at]).versions.get() for at in (0, -1))
    assert [minutes_until(end_of_check(each)) for each in (first, last)] == [0, 2]
    assert "It should take under a minute." in ana.browser.get(first.bot.get_absolute_url()).text
    assert "It should end about" in ana.browser.get(last.bot.get_absolute_url()).text
    ready = [made_up_version(league, ana.user, f"ready {number}") for number in range(11)]
    assert [minutes_until(end_of_first_match(ready[at])) for at in (0, -1)] == [1, 3]
    assert "It should end about" in ana.browser.get(ready[-1].bot.get_absolute_url()).text


def test_a_practice_shows_its_end_and_takes_longer_beside_others(teacher, ana, boris):
    course = teacher.new_league(name="Algorithms", target=21)
    milestone, ends = set_milestone(teacher, course, games=96), []
    Host.objects.update(slots=2)
    for person in (ana, boris):
        person.join(course)
        made_up_version(course, person.user, "mine")
        assert person.send("post", route(milestone, "practice/")).status_code == 200
        ends.append(minutes_until(progress(Batch.objects.first(), side_by_side=2).expected_end))
    assert ends == [10, 20]
    assert "It should end about" in ana.browser.get(milestone.get_absolute_url()).text


def test_operations_shows_the_backlog_and_the_cores_that_would_clear_it(teacher, ana, league, house):
    def shown():
        caches["requests"].clear()
        state = teacher.send("get", "operations/").json()
        return round(state["backlog_hours"], 1), state["more_cores"]

    assert shown() == (0, 0)
    versions = [made_up_version(league, ana.user, f"bot {number}") for number in range(30)]
    assert shown() == (1.8, 4)
    assert "4 more cores would clear it" in teacher.browser.get("/operations/").text
    for version in versions[:15]:
        finish(rated_match(version, house["greedy"].active_version), 300, games=600)
    refit_stale_ladders()
    Statistics.objects.update(cpu_ms=100_000, decisions=1000)
    assert shown() == (0.9, 0)
