import json
from dataclasses import replace
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from arena.leagues.models import League
from arena.matches.models import Match
from arena.workbench import export, quotas, tasks
from arena.workbench.declarations import VERSION_TESTS
from arena.workbench.models import VersionTest
from tablic import best_move
from tablic.cli import main
from tablic.house import house_program
from tablic.rl.games import decisions, read_games
from tests.bots import CHECK_SEEDS, scripted

GREEDY = house_program("greedy").files["bot.py"]
LAYS_DOWN = scripted('answer = request["options"][-1]')


@pytest.fixture
def bot(worker, ana):
    """Version 1 only lays cards down, and version 2 is greedy."""
    worker.ready(ana, LAYS_DOWN)
    return worker.ready(ana, GREEDY)


def start(person, bot, new=2, old=1, **options):
    versions = {"new": {"bot": bot.pk, "version": new}, "old": {"bot": bot.pk, "version": old}}
    return person.send("post", "tests/", **versions | {"elo1": 400} | options)


def take_turn(worker, meanwhile=lambda: None):
    def work(test, host):
        meanwhile()
        tasks.play_turn(test, host)

    return worker.do_next(replace(VERSION_TESTS, work=work))


def shown(person, started):
    return person.api.get(f"/api/v1/tests/{started.json()['id']}/").json()


@pytest.mark.slow
def test_tests_take_turns_and_end_as_they_would_at_home(ana, bot, worker, monkeypatch, tmp_path, capsys):
    monkeypatch.setattr(tasks, "TURN_SECONDS", 1e-6)
    better, worse = start(ana, bot), start(ana, bot, new=1, old=2)
    turns = [test.pk for test in iter(lambda: take_turn(worker), None)]
    assert turns[:4] == [better.json()["id"], worse.json()["id"]] * 2
    better, worse = shown(ana, better), shown(ana, worse)
    assert (better["status"], better["outcome"], worse["outcome"]) == ("finished", "passed", "failed")
    assert not Match.objects.exists()

    (tmp_path / "old.py").write_text(LAYS_DOWN)
    options = ["--to=1", "--elo1=400", "--jobs=1", "--json", f"--seed={better['seed']}"]
    with pytest.raises(SystemExit):
        main(["test", "greedy", str(tmp_path / "old.py"), *options])
    assert better["progress"].items() <= json.loads(capsys.readouterr().out).items()


def test_the_quota_and_the_cap_end_a_test(ana, boris, bot, worker, league):
    capped = start(ana, bot, max_games=4)
    while take_turn(worker):
        pass
    assert (shown(ana, capped)["outcome"], shown(ana, capped)["progress"]["games"]) == ("out_of_games", 4)

    long = start(ana, bot, elo1=1)
    VersionTest.objects.filter(pk=capped.json()["id"]).update(seconds=30 * 60 - 0.001)
    take_turn(worker)
    assert (shown(ana, long)["outcome"], shown(ana, long)["progress"]["games"]) == ("out_of_quota", 2)
    assert start(ana, bot).status_code == 429
    assert quotas.seconds_left(boris.user, league) == 30 * 60
    VersionTest.objects.update(not_before=timezone.now() - timedelta(hours=25))
    assert [start(ana, bot).status_code for _ in range(4)] == [201, 201, 201, 429]


def test_a_stopped_test_plays_no_more_but_pays_for_its_last_turn(ana, bot, worker, monkeypatch):
    monkeypatch.setattr(tasks, "TURN_SECONDS", 1e-6)
    running, waiting = start(ana, bot), start(ana, bot)

    def stop_both():
        assert not worker.inbox(VERSION_TESTS)
        for each in (running, waiting):
            assert ana.send("post", f"tests/{each.json()['id']}/stop/").json()["outcome"] == "stopped"

    take_turn(worker, stop_both)
    assert take_turn(worker) is None
    ends = [shown(ana, each) for each in (running, waiting)]
    assert [(each["status"], each["outcome"], each["seconds"] > 0) for each in ends] == [
        ("finished", "stopped", True),
        ("finished", "stopped", False),
    ]


def test_what_cannot_be_tested_is_refused_with_the_cause(ana, boris, teacher, bot, worker):
    elsewhere = worker.ready(ana, league="classic")
    for response, cause in [
        (start(boris, bot), "a version of yours"),
        (start(ana, bot, new=3), "a version of yours"),
        (start(ana, bot, new=1), "two different versions"),
        (start(ana, bot, elo0=400), "must be above"),
        (start(ana, bot, elo0="nan"), "elo0"),
        (start(ana, bot, alpha=0.5), "alpha"),
        (
            ana.send(
                "post", "tests/", new={"bot": bot.pk, "version": 1}, old={"bot": elsewhere.pk, "version": 1}
            ),
            "one league",
        ),
    ]:
        assert (response.status_code, cause in response.json()["detail"]) == (400, True), response.text
    assert teacher.send("put", "leagues/basic/test-quota/", minutes_a_day=0).status_code == 200
    assert "switched tests off" in start(ana, bot).json()["detail"]


def test_the_page_suggests_the_last_two_versions_and_explains_a_fault(ana, boris, bot, worker):
    assert "needs a version of yours" in boris.browser.get("/leagues/basic/workbench/").text
    last = bot.versions.last()
    fragile = worker.ready(
        ana, scripted('assert request["seed"] in SEEN, "<b>new seed"', "start", f"SEEN = {CHECK_SEEDS}")
    )
    form = ana.browser.get("/leagues/basic/workbench/").context["form"]
    assert (form.initial["new"], form.initial["old"]) == (fragile.active_version, last)
    fields = {field.name: field.value() for field in form}
    page = ana.browser.post("/leagues/basic/workbench/", fields | {"elo1": 400}).url
    assert "Stop the test" in ana.browser.get(page).text
    while take_turn(worker):
        pass
    text = ana.browser.get(page).text
    assert "The new version is weaker." in text
    assert "at most " in text
    assert "mine v3:\nThe bot exited" in text
    assert "&lt;b&gt;new seed" in text


@pytest.mark.slow
def test_any_bot_of_the_league_is_an_opponent_and_keeps_its_faults_to_itself(ana, boris, bot, house, worker):
    fragile = scripted('assert request["seed"] in SEEN, "my secret"', "start", f"SEEN = {CHECK_SEEDS}")
    worker.ready(boris, LAYS_DOWN)
    theirs = worker.ready(boris, fragile)
    form = ana.browser.get(f"/leagues/basic/workbench/?against={theirs.pk}").context["form"]
    assert form.initial["old"] == theirs.active_version
    assert "greedy v1 (house)" in str(form["old"])
    fields = {field.name: field.value() for field in form} | {"max_games": 4}
    page = ana.browser.post("/leagues/basic/workbench/", fields).url
    while take_turn(worker):
        pass
    test = VersionTest.objects.get()
    assert (test.score.faults, test.first_fault) == ([0, 4], "")
    assert "0 – 4" in ana.browser.get(page).text
    assert boris.browser.get(page).status_code == 404

    def against(**old):
        return ana.send("post", "tests/", new={"bot": bot.pk, "version": 2}, old=old)

    assert against(bot=house["careful"].pk).json()["old"] == {"bot": house["careful"].pk, "version": 1}
    assert "the active version" in against(bot=theirs.pk, version=1).json()["detail"]
    boris.send("patch", f"bots/{theirs.pk}/", retired=True)
    assert against(bot=theirs.pk).status_code == 400


def test_the_export_gives_each_public_game_once_ready_for_training(ana, house, worker, monkeypatch, tmp_path):
    monkeypatch.setattr(export, "MAX_MATCHES", 1)
    for name in ("greedy", "random", "random"):
        ana.match(house["greedy"], house[name])
    Match.objects.update(deals=1)
    worker.play_all()
    Match.objects.filter(pk=Match.objects.first().pk).update(record_path="")
    ana.match(house["greedy"], house["random"])

    first = Client().get("/api/v1/leagues/basic/games/")
    second = Client().get(first["Link"].partition(">")[0][1:])
    assert "Link" not in second
    (tmp_path / "games.jsonl").write_bytes(first.getvalue() + second.getvalue())
    games = list(read_games(tmp_path / "games.jsonl"))
    assert [(game["bots"][1], game["game"]) for game in games] == [
        ("random", 1),
        ("random", 2),
        ("greedy", 1),
        ("greedy", 2),
    ]
    moves = [(view, move) for view, move in decisions(games[-1]) if not view.pending]
    assert len(moves) == 48 * len(games[-1]["rounds"])
    assert all(move == best_move(view.rules, view.hand, view.table) for view, move in moves)

    League.objects.update(leaderboard_hidden=True)
    assert ana.api.get("/api/v1/leagues/basic/games/").status_code == 403


@pytest.mark.slow
def test_the_form_opens_with_the_versions_of_the_bot_whose_page_led_there(ana, bot, worker):
    worker.ready(ana, LAYS_DOWN, "later")
    link = f"/leagues/basic/workbench/?bot={bot.pk}"
    assert link in ana.browser.get(bot.get_absolute_url()).text
    initial = ana.browser.get(link).context["form"].initial
    assert [str(initial[name]) for name in ("new", "old")] == ["mine v2", "mine v1"]


def test_stopping_a_test_from_its_page_asks_first(ana, bot):
    page = f"/tests/{start(ana, bot).json()['id']}/"
    assert 'name="ask_first"' in ana.browser.get(page).text
    assert "be resumed" in ana.browser.post(page, {"ask_first": "yes"}).text
    assert VersionTest.objects.get().outcome == ""


def test_a_test_stops_when_its_opponents_author_deletes_their_account(ana, boris, bot, worker):
    other = worker.ready(boris, GREEDY, name="other")
    versions = {"new": {"bot": bot.pk, "version": 1}, "old": {"bot": other.pk, "version": 1}}
    started = ana.send("post", "tests/", **versions)
    assert started.status_code == 201, started.text
    boris.browser.post("/accounts/delete/", {"proof": "boris"})
    assert take_turn(worker) is None
    assert (shown(ana, started)["outcome"], shown(ana, started)["progress"]["games"]) == ("author_gone", 0)
