"""The front page, a person's page, and shared links."""

import io
import re
from datetime import timedelta

import pytest
from django.utils import timezone
from PIL import Image

from arena.leagues.models import League
from arena.matches.models import Match
from arena.tournaments.models import Entry, Tournament
from tests.arena.helpers.results import finish, made_up_version, rated_match, refit_stale_ladders
from tests.arena.jobs.test_jobs import later


def played(first, second, wins, **options):
    match = rated_match(first, second)
    finish(match, wins, **options)
    refit_stale_ladders()
    return match


def tournament(league, name, days, **fields):
    start = timezone.now() + timedelta(days=days)
    terms = {"format": "swiss", "deals": 1, "target": 1, "move_ms": 100, "bank_ms": 0}
    return Tournament.objects.create(
        league=league, name=name, starts_at=start, deadline=start, **terms | fields
    )


def test_the_table_plays_a_recent_match_of_the_best_bots_and_never_a_hidden_or_faulty_one(
    ana, league, client
):
    assert client.get("/").context["top_match"] is None
    best, second, weak = (made_up_version(league, ana.user, name) for name in ("best", "second", "weak"))
    for better in (best, second):
        played(better, weak, 8)
    top = played(best, second, 5)
    played(second, weak, 8)
    played(best, second, 5, faulting=1)
    Match.objects.filter(pk=played(best, second, 5).pk).update(hidden=True)
    page = client.get("/")
    assert page.context["top_match"] == top
    assert [game["names"] for game in page.context["table"]["games"]] == [
        ["best", "second"],
        ["second", "best"],
    ]
    League.objects.update(leaderboard_hidden=True)
    assert client.get("/").context["top_match"] is None


def test_it_says_what_changed_since_the_last_visit_and_a_reload_keeps_that(ana, boris, league):
    mine, theirs = made_up_version(league, ana.user, "mine"), made_up_version(league, boris.user, "theirs")
    played(mine, theirs, 3)
    assert "Since your last visit" not in ana.browser.get("/").text
    with later(minutes=40):
        played(mine, theirs, 8)
    for minutes in (60, 65):
        with later(minutes=minutes):
            news = [each.text for each in ana.browser.get("/").context["news"]]
        assert news == ["mine rose from rank 2 to 1.", "Your bots played 1 match."]
    with later(minutes=200):
        assert "Nothing has changed" in ana.browser.get("/").text


def test_the_news_tells_nothing_of_a_leaderboard_that_has_since_been_hidden(ana, boris, league):
    mine, theirs = made_up_version(league, ana.user, "mine"), made_up_version(league, boris.user, "theirs")
    played(mine, theirs, 3)
    ana.browser.get("/")
    League.objects.update(leaderboard_hidden=True)
    played(mine, theirs, 8)
    with later(minutes=60):
        assert not any("rank" in each.text for each in ana.browser.get("/").context["news"])


def test_the_next_deadline_is_the_nearest_that_concerns_the_reader(ana, league, client):
    bot = made_up_version(league, ana.user, "mine").bot
    ana.join(league)
    tournament(league, "By invitation", 1, entry="list")
    entered, still_open = tournament(league, "Entered", 2), tournament(league, "Open", 3)
    entry = Entry.objects.create(tournament=entered, bot=bot)
    assert ana.browser.get("/").context["deadline"].name == "Entered"
    Entry.objects.filter(pk=entry.pk).update(extended_to=still_open.deadline + timedelta(days=1))
    page = ana.browser.get("/")
    assert (page.context["deadline"].name, "You have no entry yet" in page.text) == ("Open", True)
    assert client.get("/").context["tournament"].name == "By invitation"


def test_a_persons_page_has_their_bots_and_trophies_but_none_from_a_private_league(
    ana, teacher, league, client
):
    private = teacher.new_league(is_public=False)
    for where, name in ((league, "Open"), (private, "Secret")):
        bot = made_up_version(where, ana.user, f"{name} bot").bot
        Entry.objects.create(tournament=tournament(where, f"{name} cup", -1), bot=bot, rank=1)
    public, inside = client.get("/people/ana/").text, teacher.browser.get("/people/ana/").text
    assert all(name in public for name in ("Open bot", "Open cup"))
    assert "Secret" not in public
    assert all(name in inside for name in ("Secret bot", "Secret cup"))
    assert [client.get(f"/people/{name}/").status_code for name in ("nobody", "%00")] == [404, 404]


def test_an_author_describes_a_bot_and_only_they_can(ana, boris, league, client):
    bot = made_up_version(league, ana.user, "mine").bot
    ana.browser.post(f"/bots/{bot.pk}/change/", {"description": "It **counts** <b>cards</b>.\0"})
    assert (
        "It <strong>counts</strong> &lt;b&gt;cards&lt;/b&gt;.</p>" in client.get(bot.get_absolute_url()).text
    )
    assert boris.send("patch", f"bots/{bot.pk}/", description="Mine now").status_code == 403
    assert "maximum is 1000" in ana.send("patch", f"bots/{bot.pk}/", description="x" * 1001).text


@pytest.mark.parametrize("page", ["/", "/leagues/basic/", "/bots/{bot}/", "/matches/{match}/"])
def test_a_shared_link_has_a_title_and_a_picture(ana, league, house, client, page):
    mine = made_up_version(league, ana.user, 'Ђорђе <&> "први"')
    match = played(mine, house["greedy"].active_version, 4)
    html = client.get(page.format(bot=mine.bot_id, match=match.pk)).text
    tags = dict(re.findall(r'property="og:(\w+)" content="([^"]+)"', html))
    assert re.match("Write a bot|Basic|Ђорђе &lt;&amp;&gt;", tags["title"])
    assert tags["image"].startswith("http://testserver/")
    picture = Image.open(io.BytesIO(client.get(tags["image"]).content)).convert("RGB")
    assert picture.size == (1200, 630)
    title_area = picture.crop((70, 220, 640, 400))
    assert (248, 245, 236) in {colour for _, colour in title_area.getcolors(1 << 20)}
