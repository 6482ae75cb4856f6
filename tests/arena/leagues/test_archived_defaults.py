"""A course's or a club's site, whose operator has archived the two default leagues."""

from types import SimpleNamespace

import click
import pytest
from django.core.management import CommandError, call_command

from arena.bots.models import Bot
from arena.leagues.managing.archiving import archive
from arena.leagues.models import League
from arena.matches.models import Match
from arena.matches.queueing import queue_matches
from arena.operations.management.commands import archive as command
from arena.operations.setup import fill_site
from tablic.cli.online import default_league
from tests.arena.conftest import Person
from tests.arena.helpers.browsing import press

ENTRANCES = ["/play/", "/bots/upload/", "/editor/"]


@pytest.fixture
def archived(league):
    for each in League.objects.filter(is_default=True):
        archive(None, each)


def archived_slugs():
    return list(League.objects.exclude(archived_at=None).values_list("slug", flat=True))


def test_the_command_archives_all_or_none_and_a_restart_leaves_them_archived(league, teacher, monkeypatch):
    monkeypatch.setattr(command, "set_up_site", fill_site)
    with pytest.raises(CommandError, match="no league 'clasic'"):
        call_command("archive", "basic", "clasic")
    teacher.send(
        "post",
        "tournaments/",
        league="classic",
        name="Cup",
        format="round_robin",
        starts_at="2099-01-01T12:00Z",
    )
    with pytest.raises(CommandError, match="classic: The tournament Cup has not ended"):
        call_command("archive", "basic", "classic")
    assert archived_slugs() == []
    League.objects.get(slug="classic").tournaments.update(status="cancelled")
    call_command("archive", "basic", "classic")
    fill_site()
    assert archived_slugs() == ["basic", "classic"]
    call_command("archive", "basic", undo=True)
    assert archived_slugs() == ["classic"]


def test_a_sites_organiser_archives_one_and_brings_it_back_but_cannot_delete_it(league, teacher):
    page = "/leagues/basic/years/"
    press(teacher.browser, teacher.browser.get(page), "Archive it")
    assert archived_slugs() == ["basic"]
    assert "/leagues/basic/" in teacher.browser.get("/leagues/").text
    teacher.browser.post("/leagues/basic/delete/", {"typed_name": "Basic"})
    press(teacher.browser, teacher.browser.get(page), "Bring it back")
    assert archived_slugs() == []


def test_with_no_open_league_every_entrance_says_what_to_do(archived, ana, teacher, client):
    for path in ENTRANCES:
        assert "Ask an organiser for an invitation link" in ana.browser.get(path, follow=True).text
        assert "Create one, or bring one back" in teacher.browser.get(path, follow=True).text
    assert "This site has no public league." in client.get("/play/", follow=True).text
    assert client.get("/").status_code == 200
    for answer in (ana.upload(), ana.send("get", "leaderboard/")):
        assert answer.status_code == 400
        assert "No league is open to you" in answer.text


def test_the_sites_own_league_takes_their_place(house, league, teacher, ana, client):
    versions = [bot.active_version for bot in league.bots.all()[:2]]
    queue_matches(league, [versions], Match.Kind.FRIENDLY, Match.Priority.BACKGROUND)
    Match.objects.update(status=Match.Status.RUNNING)
    assert "/leagues/basic/" in client.get("/").text
    assert "Being played" in client.get("/").text
    for each in League.objects.all():
        archive(None, each)
    club = teacher.new_league(name="Club", is_public=True)
    assert "Being played" not in client.get("/").text
    for path in ["/", "/leagues/", "/learn/", *ENTRANCES]:
        page = ana.browser.get(path, follow=True).text
        assert club.get_absolute_url() in page
        assert "/leagues/basic/" not in page
        assert 'value="basic"' not in page
    assert ana.upload().json()["league"] == club.slug
    assert client.get("/api/v1/leaderboard/").status_code == 200
    cup = teacher.send(
        "post", "tournaments/", name="Cup", format="round_robin", starts_at="2099-01-01T12:00Z"
    )
    assert cup.json()["league"] == club.slug


def test_among_several_leagues_the_api_takes_ones_own_and_never_guesses(archived, teacher, ana):
    first, second = (teacher.new_league(name=name, is_public=True) for name in ("First", "Second"))
    ana.join(second)
    assert ana.upload().json()["league"] == second.slug
    refused = Person("newcomer").upload()
    assert refused.status_code == 400
    assert f"{first.slug}, {second.slug}" in refused.text


def test_a_stale_link_to_upload_into_an_archived_league_sends_nothing_elsewhere(archived, teacher, ana):
    teacher.new_league(name="Club", is_public=True)
    assert 'value="basic" selected' in ana.browser.get("/bots/upload/?league=basic").text
    answer = ana.browser.post("/bots/upload/", {"league": "basic", "name": "mine", "text": "pass"})
    assert "This league is archived" in answer.text
    assert not Bot.objects.exclude(owner=None).exists()


def test_the_terminal_falls_back_on_basic_only_while_it_is_open(league, teacher, ana):
    def get(route):
        return ana.send("get", route).json()

    site = SimpleNamespace(get=get, rows=lambda route: get(route)["results"])
    club = teacher.new_league(name="Club", is_public=True)
    assert default_league(site) == "basic"
    archive(None, league)
    with pytest.raises(click.ClickException, match=f"--league classic or --league {club.slug}"):
        default_league(site)
    archive(None, League.objects.get(slug="classic"))
    assert default_league(site) == club.slug
