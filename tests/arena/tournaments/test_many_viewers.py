"""Stored standings, and polls that cost what has changed."""

import re
from datetime import datetime, timedelta
from unittest import mock

import pytest
from django.utils import timezone

from arena.matches.models import Match
from tests.arena.tournaments.cups import Cup, later


@pytest.fixture(autouse=True)
def pages_do_not_age(monkeypatch):
    monkeypatch.setattr("arena.web.live.time", mock.Mock(time=lambda: 0))


class OpenPage:
    def __init__(self, browser, path):
        self.browser, self.path, self.stamp = browser, path, ""
        self._keep_stamp(browser.get(path))

    def poll(self):
        """Gives what was sent: nothing, the play alone, or the whole page."""
        self.answer = self.browser.get(self.path, headers={"HX-Target": "live", "Live-Stamp": self.stamp})
        self._keep_stamp(self.answer)
        return "nothing" if self.answer.status_code == 204 else self.answer.get("HX-Retarget", "all")

    def _keep_stamp(self, answer):
        self.stamp = [self.stamp, *re.findall('data-stamp="(.*?)"', answer.text)][-1]


def never_ranking():
    return mock.patch("arena.tournaments.selectors.results.standings", side_effect=AssertionError)


def test_readers_get_the_stored_standings(teacher, ana, bots):
    cup = Cup(teacher, bots(4), hidden=True)
    cup.play_on(4)
    cup.act("reveal")
    with never_ranking():
        assert [points for *_, points in cup.table] == [1, 1, 0, 0]
        assert sum(row["points"] for row in cup.get("standings/?peek=true")) == 4
        assert all("bot 4" in cup.page(page, ana) for page in ("", "crosstable/", "stage/"))


def test_a_poll_brings_only_what_has_changed(teacher, ana, boris, bots):
    cup = Cup(teacher, bots(4))
    pages = [OpenPage(each.browser, f"/tournaments/{cup.id}/") for each in (ana, boris)]
    assert [each.poll() for each in pages] == ["nothing"] * 2
    cup.play_on(1)
    assert [each.poll() for each in pages] == ["#shared"] * 2
    assert [each.answer.text.count('class="own"') for each in pages] == [4, 0]
    assert "1 of 6 matches are decided" in pages[1].answer.text
    assert [each.poll() for each in pages] == ["nothing"] * 2
    cup.play_on()
    assert [pages[0].poll(), "Podium" in pages[0].answer.text] == ["all", True]


def test_a_page_that_waits_for_the_start_follows_the_entries(
    teacher, ana, boris, bots, django_assert_max_num_queries
):
    cup, (bot,) = Cup(teacher, starts_at=later(days=1)), bots(1)
    page = OpenPage(boris.browser, f"/tournaments/{cup.id}/")
    with django_assert_max_num_queries(4):
        assert page.poll() == "nothing"
    cup.act("entries", ana, bot=bot.pk)
    assert [page.poll(), "bot 1" in page.answer.text] == ["all", True]
    for page.stamp in ("", "..", "².x.y", "9" * 5000):
        assert page.poll() == "all"


def test_a_large_tournament_is_ranked_with_pauses_but_at_once_after_an_act(teacher, bots, wait, monkeypatch):
    monkeypatch.setattr("arena.tournaments.models.tournaments._MAX_FIXTURES_RANKED_AT_ONCE", 0)
    monkeypatch.setattr("arena.tournaments.running.ranking._PAUSE_PER_FIXTURE", timedelta(minutes=1))
    cup = Cup(teacher, bots(4))
    cup.play_on(2)
    with never_ranking():
        assert (sum(points for *_, points in cup.table), "a minute behind" in cup.page()) == (0, True)
    wait(minutes=7)
    assert sum(points for *_, points in cup.table) == 2
    cup.play_on()
    assert [points for *_, points in cup.table] == [3, 2, 1, 0]
    assert list(cup.row.entries.values_list("rank", flat=True)) == [1, 2, 3, 4]


def test_every_block_of_a_large_crosstable_can_be_reached(teacher, bots, monkeypatch):
    monkeypatch.setattr("arena.tournaments.views.pages._CROSSTABLE_SIDE", 2)
    cup = Cup(teacher, bots(4))
    cup.play_on()

    def cells(query):
        return re.findall(r'<td class="(self|ahead|behind)"', cup.page(f"crosstable/{query}"))

    assert cells("") == cells("?page=2") == ["self", "ahead", "behind", "self"]
    assert (cells("?columns=2"), cells("?page=2&columns=1")) == (["ahead"] * 4, ["behind"] * 4)


@pytest.mark.parametrize(("gap", "minutes"), [(0, 3), (30, 63)])
def test_the_expected_end_follows_the_pace_and_the_gaps(teacher, bots, gap, minutes):
    cup = Cup(teacher, bots(4), round_gap=gap)
    cup.play_on(1)
    now = timezone.now()
    Match.objects.filter(status="finished").update(started_at=now - timedelta(minutes=1), ended_at=now)
    progress = cup.get("progress/")
    assert (progress["decided"], progress["matches"]) == (1, 6)
    left = datetime.fromisoformat(progress["expected_end"]) - now
    assert left / timedelta(minutes=1) == pytest.approx(minutes, abs=0.5)


@pytest.mark.parametrize("settings", [{"cycles": 2}, {"format": "swiss"}])
def test_a_crosstable_links_each_match_and_keeps_names_as_text(teacher, bots, settings):
    field = bots(2)
    field[0].name = '"><b>{0}'
    field[0].save()
    cup = Cup(teacher, field, **settings)
    cup.play_on()
    links = re.findall(r'<a href="(/matches/[^"]*)" title="(.*?) · ana">(\d)', cup.page("crosstable/"))
    sides = [("&quot;&gt;&lt;b&gt;{0}", "0"), ("bot 2", "1")]
    assert sorted(links) == sorted(
        (match.get_absolute_url(), *side) for match in cup.matches for side in sides
    )
