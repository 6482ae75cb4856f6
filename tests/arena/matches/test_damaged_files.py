"""A stored record, log or program that is missing or cut short."""

import json
from pathlib import Path

import pytest
from django.core.files.storage import default_storage

from arena.matches.damage import damaged_files
from arena.matches.models import Match
from tests.bots import scripted

TALKER = scripted("print('said in a test of damage')")
BLAME = "fault, and no bot"


@pytest.fixture(params=["missing", "cut short", "empty"])
def damage(request):
    """Programs outlive a test, so each file is put back."""
    kept = {}

    def damage(name):
        path = Path(default_storage.path(name))
        kept[path] = content = path.read_bytes()
        if request.param == "missing":
            path.unlink()
        else:
            path.write_bytes(content[: len(content) // 2] if request.param == "cut short" else b"")

    yield damage
    for path, content in kept.items():
        path.write_bytes(content)


def played(person, worker, *bots):
    match_id = person.match(*bots).json()["id"]
    Match.objects.filter(pk=match_id).update(deals=1)
    worker.play_all()
    return Match.objects.get(pk=match_id)


@pytest.mark.slow
def test_a_damaged_record_is_named_and_the_rest_is_served(ana, worker, house, damage):
    broken, whole = (played(ana, worker, house["greedy"], house["random"]) for _ in range(2))
    damage(broken.record_path)
    page = ana.browser.get(broken.get_absolute_url())
    assert (page.status_code, BLAME in page.text, "Games won" in page.text) == (200, True, True)
    replay = f"/matches/{broken.pk}/replay/"
    for answer in (
        ana.browser.get(replay),
        ana.browser.get(f"{replay}1/"),
        ana.browser.post(f"{replay}1/review/"),
        ana.api.get(f"/api/v1/matches/{broken.pk}/record/"),
    ):
        assert (answer.status_code, BLAME in answer.text) == (404, True)
    *games, error = map(json.loads, ana.api.get("/api/v1/leagues/basic/games/").getvalue().splitlines())
    assert [game["match"] for game in games] == [whole.pk] * 2
    assert (error["match"], BLAME in error["error"]) == (broken.pk, True)
    assert list(damaged_files()) == [f"{broken.record_path}: the record of match {broken.pk}"]


@pytest.mark.slow
def test_a_damaged_log_is_named_and_the_replay_plays_without_it(ana, worker, house, damage):
    match = played(ana, worker, worker.ready(ana, TALKER), house["random"])
    damage(path := match.participants.first().log_path)
    assert BLAME in ana.browser.get(f"/matches/{match.pk}/logs/0/").text
    assert BLAME in ana.api.get(f"/api/v1/matches/{match.pk}/logs/").json()["results"][0]["problem"]
    game = ana.browser.get(f"/matches/{match.pk}/replay/1/").json()
    assert (game["frames"][-1]["kind"], BLAME in game["notice"]) == ("end", True)
    assert list(damaged_files()) == [f"{path}: a log of match {match.pk}"]


@pytest.mark.slow
def test_a_damaged_program_loses_no_game_and_its_file_mends_it(ana, worker, house, damage):
    bot = worker.ready(ana, TALKER)
    damage(path := bot.active_version.source.path)
    assert BLAME in ana.browser.get(f"/bots/{bot.pk}/versions/1/source/").text
    assert BLAME in ana.api.get(f"/api/v1/bots/{bot.pk}/versions/1/source/").json()["detail"]
    assert list(damaged_files()) == [f"{path}: the program of mine v1 (bot {bot.pk})"]
    assert BLAME in ana.browser.post("/play/", {"seating": 2, "seat": 0, "target": 1, "bot1": bot.pk}).text
    match = played(ana, worker, bot, house["random"])
    assert (match.status, match.participants.first().faults) == ("queued", 0)
    assert BLAME in match.last_failure

    assert worker.ready(ana, TALKER).versions.count() == 1
    assert list(damaged_files()) == []
    assert played(ana, worker, bot, house["random"]).is_finished
