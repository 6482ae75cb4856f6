"""A bot's page shows how it plays. What can be changed is in its settings."""

import re

from arena.matches.models import Match
from tests.arena.helpers.results import finish, made_up_version, rated_match, refit_stale_ladders


def test_the_page_has_no_form_and_leads_only_those_with_something_to_set_to_the_settings(
    ana, boris, teacher, league
):
    url = made_up_version(league, ana.user, "mine").bot.get_absolute_url()
    pages = [
        each.browser.get(url).text.partition("</main>")[0].partition("<main")[2]
        for each in (ana, teacher, boris)
    ]
    assert not any("<form" in page for page in pages)
    assert [f"{url}settings/" in page for page in pages] == [True, True, False]
    own, organisers = (each.browser.get(f"{url}settings/").text for each in (ana, teacher))
    assert ["Rename it" in own, "Disqualify it" in own] == [True, False]
    assert ["Rename it" in organisers, "/teams/" in organisers, "Disqualify it" in organisers] == [
        False,
        False,
        True,
    ]


def test_a_change_leads_back_to_the_settings_and_says_whether_it_was_saved(ana, league):
    url = made_up_version(league, ana.user, "mine").bot.get_absolute_url()
    saved, refused = (ana.browser.post(f"{url}change/", {"name": name}, follow=True) for name in ("new", " "))
    assert saved.redirect_chain == refused.redirect_chain == [(f"{url}settings/", 302)]
    assert ["Saved." in saved.text, "Saved." in refused.text] == [True, False]


def test_the_page_plays_its_latest_game_unless_that_is_hidden(ana, league, house, client):
    version = made_up_version(league, ana.user, "mine")
    match = rated_match(version, house["greedy"].active_version)
    finish(match, 5)
    Match.objects.update(record_path="a record")
    url = version.bot.get_absolute_url()
    assert f"/matches/{match.pk}/replay/1/" in client.get(url).text
    assert "table-data" not in client.get(url, headers={"HX-Target": "live"}).text
    Match.objects.update(hidden=True)
    assert "table-data" not in client.get(url).text


def test_a_provisional_bot_gets_no_medal_anywhere(ana, league, house):
    version, greedy = made_up_version(league, ana.user, "mine"), house["greedy"].active_version

    def medals(games):
        finish(rated_match(version, greedy), games * 3 // 4, games)
        refit_stale_ladders()
        pages = (ana.browser.get(path).text for path in ("/", "/leagues/basic/", "/people/ana/"))
        return [len(re.findall("medal (first|second|third)", page)) for page in pages]

    assert medals(8) == [0, 0, 0]
    assert medals(200) == [3, 2, 1]


def test_a_cached_row_of_the_leaderboard_follows_a_new_name_and_the_readers_language(
    ana, league, house, client
):
    version = made_up_version(league, ana.user, "<b>first")
    finish(rated_match(version, house["greedy"].active_version), 5)
    refit_stale_ladders()
    assert ">&lt;b&gt;first<" in client.get("/leagues/basic/").text
    ana.send("patch", f"bots/{version.bot_id}/", name="second")
    assert ">second<" in client.get("/leagues/basic/").text
    assert 'title="house"' not in client.get("/leagues/basic/", headers={"Accept-Language": "sr"}).text
