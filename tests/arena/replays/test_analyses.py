import functools
import re
from html import unescape

import pytest
from django.core.files.storage import default_storage

from arena.matches.models import Match
from arena.replays.analyses import services, turns
from arena.replays.declarations import ANALYSES
from arena.replays.models import Analysis
from tests.bots import scripted

LAYS_DOWN = scripted('answer = request["options"][-1]')


@pytest.fixture(autouse=True)
def quick_reviews(monkeypatch):
    monkeypatch.setattr(turns, "GAMES_REVIEWED", 2)
    monkeypatch.setattr(turns, "mistakes_of", functools.partial(turns.mistakes_of, effort=0.02))


@pytest.fixture
def bot(ana, worker):
    return worker.ready(ana, LAYS_DOWN)


@pytest.fixture
def play(ana, bot, worker):
    def play(opponent, **fields):
        match = ana.send("post", "matches/", bots=[opponent.pk, bot.pk], deals=1).json()["id"]
        worker.play_all()
        Match.objects.filter(pk=match).update(**fields)
        return Match.objects.get(pk=match)

    return play


def analysed(person, bot, worker):
    route = f"bots/{bot.pk}/versions/1/analysis/"
    assert person.send("post", route).status_code == 202
    worker.do_all(Analysis)
    return person.api.get(f"/api/v1/{route}").json()


@pytest.mark.slow
def test_the_page_sets_points_against_each_opponents_and_links_to_the_moves(ana, bot, house, worker, play):
    page = f"/bots/{bot.pk}/versions/1/analysis/"
    assert page in ana.browser.get(bot.get_absolute_url()).text
    assert "no finished match" in ana.browser.post(page, follow=True).text
    matches = {name: play(house[name]) for name in ("greedy", "random")}
    assert "being added up" in ana.browser.post(page, follow=True).text
    worker.do_next(ANALYSES)
    assert "being reviewed" in ana.browser.get(page).text

    found = analysed(ana, bot, worker)
    assert (Analysis.objects.count(), found["games"], found["reviewed"]) == (1, 4, 2)
    assert {
        each["bot"]: [each["theirs"]["points"], each["own"]["points"]] for each in found["opponents"]
    } == {
        house[name].pk: [each.points for each in match.participants.all()] for name, match in matches.items()
    }
    text, worst = ana.browser.get(f"{page}?against={house['greedy'].pk}").text, found["mistakes"][0]
    assert "Only against this bot" in text
    link = unescape(re.search(r'id="mistake-1" href="([^"]+)"', text)[1])
    game, move = worst["game"] + 1, worst["move"] + 1
    assert link.startswith(f"/matches/{worst['match']}/replay/#game={game}&round=1&move={move}&")
    played = ana.api.get(f"/api/v1/matches/{worst['match']}/record/").json()["games"][game - 1]
    assert played["seats"][worst["seat"]] == 1
    assert played["rounds"][0]["moves"][move - 1]["card"] == worst["played"]["card"]


@pytest.mark.slow
def test_hidden_graded_known_and_unreadable_games_stay_out(ana, bot, house, worker, play, monkeypatch):
    for fields in ({"hidden": True}, {"kind": "milestone"}, {"known_cards": True}, {"record_path": ""}):
        play(house["greedy"], **fields)
    default_storage.delete(play(house["greedy"]).record_path)
    play(bot)
    assert analysed(ana, bot, worker)["games"] == 0

    play(house["greedy"])
    newest = play(house["random"])
    monkeypatch.setattr(turns, "MAX_ROUNDS", 1)
    ana.send("post", f"bots/{bot.pk}/versions/1/analysis/")
    worker.do_next(ANALYSES)
    Match.objects.filter(pk=newest.pk).update(record_path="")
    found = analysed(ana, bot, worker)
    assert (found["status"], found["games"], found["mistakes"]) == ("finished", 2, [])
    assert [each["bot"] for each in found["opponents"]] == [house["random"].pk]

    monkeypatch.setattr(services, "MAX_PER_HOUR", 2)
    play(house["greedy"])
    assert ana.send("post", f"bots/{bot.pk}/versions/1/analysis/").status_code == 429
