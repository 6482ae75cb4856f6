import pytest
from django.urls import reverse

from arena.bots.models import Bot
from tests.arena.helpers.results import finish, made_up_version, rated_match, refit_stale_ladders


@pytest.fixture
def bot(league, ana, house):
    version = made_up_version(league, ana.user, "Čika Pera")
    finish(rated_match(version, house["greedy"].active_version), 4)
    refit_stale_ladders()
    return version.bot


@pytest.mark.parametrize("search", ["ana cika", "pera  ANA", "ana/Čika Pera", "Čika Pera (ana)"])
def test_an_owner_and_a_name_are_found_together(bot, client, house, search):
    found = client.get("/api/v1/leaderboard/", {"search": search}).json()["results"]
    assert [row["bot"] for row in found] == [bot.pk]
    assert bot.name in client.get(reverse("compare", args=[house["greedy"].pk]), {"search": search}).text
    assert len(client.get("/leagues/basic/matches/", {"bot": search}).context["page"].rows) == 1
    assert client.get("/api/v1/leaderboard/", {"search": f"{search} boris"}).json()["results"] == []


def test_a_retired_bot_is_found_but_not_listed_unasked(bot, ana, client):
    ana.send("patch", f"bots/{bot.pk}/", retired=True)
    refit_stale_ladders()
    assert Bot.objects.get(pk=bot.pk).retired
    assert f'id="off-{bot.pk}"' in client.get("/leagues/basic/", {"search": "pera"}).text
    assert bot.name not in client.get("/leagues/basic/").text
