"""Embedded pages, reads of the API from another origin, badges, and the pictures of links."""

import html
import re
from xml.etree import ElementTree

import pytest

from arena.leagues.models import League
from arena.pages import pictures
from tests.arena.helpers.results import finish, made_up_version, rated_match, refit_stale_ladders
from tests.arena.tournaments.cups import Cup, made_up_bots
from tests.bots import FIRST_OPTION

NAME = '<b>"mine"</b>'


@pytest.fixture
def ranked(ana, league, house):
    version = made_up_version(league, ana.user, NAME)
    for name in ("greedy", "random"):
        finish(rated_match(version, house[name].active_version), 8)
    refit_stale_ladders()
    return version.bot


def may_be_framed(answer):
    policy = re.search("frame-ancestors ([^;]*)", answer["Content-Security-Policy"])[1]
    assert (policy, answer.get("X-Frame-Options")) in {("*", None), ("'none'", "DENY")}
    return policy == "*"


def test_an_embedded_page_is_the_same_for_everyone_and_no_other_page_can_be_framed(
    teacher, ana, league, house, worker, client, ranked
):
    talker = worker.ready(ana, f"print('private log')\n{FIRST_OPTION}", "talker")
    match = ana.match(talker, house["greedy"]).json()["id"]
    worker.play_all()
    cup = Cup(teacher, made_up_bots(league, ana, 2), format="single_elimination", hidden=True, name=NAME)
    cup.play_on()
    for person in (ana, teacher):
        person.browser.cookies.load({"django_language": "sr", "zone": "Asia/Tokyo"})
    pages = [
        "/leagues/basic/",
        f"/tournaments/{cup.id}/",
        f"/tournaments/{cup.id}/bracket/",
        f"/matches/{match}/replay/",
    ]
    for page in pages:
        code = client.get(
            re.search(r'id="embed"[^>]*href="([^"]*)"', client.get(page).text)[1] + "?theme=dark"
        )
        line = html.unescape(re.search('<pre[^>]*id="line"[^>]*>(.*?)</pre>', code.text)[1])
        assert re.fullmatch(
            f'<iframe src="http://testserver{page}embed/[?]theme=dark&amp;lang=en" [^<>]*></iframe>', line
        )
        answers = [each.get(f"{page}embed/?peek=1") for each in (client, ana.browser, teacher.browser)]
        assert {
            (each.status_code, each.text, may_be_framed(each), len(each.cookies)) for each in answers
        } == {(200, answers[0].text, True, 0)}
        assert not re.search("<form|<b>|seat won", answers[0].text)
        assert not may_be_framed(code)
        assert not may_be_framed(client.get(page))
    frames = [ana.browser.get(f"/matches/{match}/replay/{rest}1/").text for rest in ("", "embed/")]
    assert ["private log" in each for each in frames] == [True, False]
    assert "Рејтинг" in client.get("/leagues/basic/embed/?lang=sr").text

    shown = teacher.browser.get("/leagues/basic/embed/?top=1").text
    assert shown.count('id="bot-') == 1
    poll = {"HX-Target": "live", "Live-Stamp": re.search('data-stamp="(.*?)"', shown)[1]}
    assert client.get("/leagues/basic/embed/?top=1", headers=poll).status_code == 204
    League.objects.update(leaderboard_hidden=True)
    answers = [teacher.browser.get("/leagues/basic/embed/?top=1", headers=each) for each in (poll, {})]
    assert [(each.status_code, "not public" in each.text) for each in answers] == [(200, True), (404, True)]


def test_any_origin_may_read_the_api_but_without_credentials(client, ana):
    origin = {"Origin": "https://club.example.test"}
    read = client.get("/api/v1/leaderboard/", headers=origin)
    assert (read["Access-Control-Allow-Origin"], "Access-Control-Allow-Credentials" in read) == ("*", False)
    asked = client.options("/api/v1/bots/", headers=origin | {"Access-Control-Request-Method": "POST"})
    assert "POST" not in asked["Access-Control-Allow-Methods"]
    assert "authorization" not in asked["Access-Control-Allow-Headers"]
    for answer in (ana.api.post("/api/v1/tokens/", headers=origin), client.get("/", headers=origin)):
        assert "Access-Control-Allow-Origin" not in answer


def test_a_badge_has_the_rank_and_the_rating_unless_they_are_hidden(ranked, ana, teacher, client, house):
    def texts(bot):
        svg = ElementTree.fromstring(teacher.browser.get(f"/bots/{bot.pk}/badge.svg").content)
        return [each.text for each in svg.iter("{http://www.w3.org/2000/svg}text")]

    League.objects.update(name=NAME)
    elo = client.get("/api/v1/leaderboard/").json()["results"][0]["elo"]
    assert (texts(ranked), texts(house["expert"])[1]) == ([NAME, f"#1 · {elo:.0f}?"], "not ranked")
    assert ["badge.svg" in each.get(ranked.get_absolute_url()).text for each in (ana.browser, client)] == [
        True,
        False,
    ]
    League.objects.update(leaderboard_hidden=True)
    assert texts(ranked)[1] == "rating hidden"


def test_a_links_picture_holds_the_top_three_that_everyone_can_see(ranked, teacher, ana, league, monkeypatch):
    def drawn(page):
        svg = ElementTree.fromstring(teacher.browser.get(f"{page}picture.png").content)
        return [
            each.text
            for each in svg.iter()
            if each.text in {NAME, "greedy", "random", "bot 1", "bot 3", "bot 4"}
        ]

    cup = Cup(teacher, made_up_bots(league, ana, 4), hidden=True)
    cup.play_on()
    assert teacher.browser.get("/leagues/basic/picture.png").content.startswith(b"\x89PNG")
    monkeypatch.setattr(pictures, "_drawn", str.encode)
    assert (drawn("/leagues/basic/")[0], len(drawn("/leagues/basic/"))) == (NAME, 3)
    League.objects.update(leaderboard_hidden=True)
    assert drawn("/leagues/basic/") == drawn(f"/tournaments/{cup.id}/") == []
    cup.act("reveal", everything=True)
    assert drawn(f"/tournaments/{cup.id}/") == ["bot 1", "bot 3"]
