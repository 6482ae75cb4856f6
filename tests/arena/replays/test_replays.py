import json

import pytest
from django.test import Client

from arena.matches.models import Match
from arena.replays import reviews
from arena.replays.declarations import REVIEWS
from arena.replays.models import Review
from tablic.review import review_game
from tablic.shuffle import bot_seed
from tests.bots import scripted

TALKER = scripted("print('<b>asked', request['id'], request['type'], file=sys.stderr)", on="all")


def played(person, worker, *bots, seed="replay"):
    match_id = person.match(*bots).json()["id"]
    Match.objects.filter(pk=match_id).update(deals=1, seed=seed)
    worker.play_all()
    return f"/matches/{match_id}/replay/"


def asked_in(answer):
    return [each for frame in answer.json()["frames"] for each in frame.get("asked", ())]


def test_only_the_owner_gets_the_time_the_log_and_the_request_of_each_move(ana, boris, worker, house):
    url = played(ana, worker, worker.ready(ana, TALKER), house["random"])
    asked = asked_in(ana.browser.get(f"{url}2/"))
    sent = [json.loads(line) for line in ana.browser.get(f"{url}2/requests/").json()["1"]]
    assert [each["log"] for each in asked] == [f"<b>asked {each['id']} {each['type']}" for each in sent]
    assert len(asked) > 24
    assert all(each["seat"] == 1 and each["ms"] >= 0 for each in asked[1:])
    assert asked_in(boris.browser.get(f"{url}2/")) == asked_in(Client().get(f"{url}2/")) == []
    assert [ana.browser.get(f"{url}{number}/").status_code for number in (0, 3)] == [404, 404]


@pytest.mark.parametrize("request_type", ["play", "challenge"])
def test_a_fault_ends_the_replay_with_the_request_that_caused_it(ana, worker, house, request_type):
    source = scripted("sys.exit('last words ' + line)", on=request_type).replace(
        "    if ", "    seed = request.get('seed') or seed\n    if seed in (SEEDS) and ", 1
    )
    seeds = ", ".join(str(bot_seed("replay", 0, seat)) for seat in (0, 1))
    url = played(ana, worker, worker.ready(ana, source.replace("SEEDS", seeds)), house["random"])
    end = ana.browser.get(f"{url}1/").json()["frames"][-1]
    request = ana.browser.get(f"{url}1/requests/").json()["0"][end["asked"][-1]["request"]]
    assert (end["fault"], json.loads(request)["type"]) == ("crash", request_type)
    assert end["asked"][-1]["log"] == f"last words {request}"
    assert "last words" in end["message"]
    assert "last words" not in Client().get(f"{url}1/").text


def test_a_match_whose_record_was_removed_keeps_its_page_but_has_no_replay(ana, worker, house):
    url = played(ana, worker, house["greedy"], house["random"])
    assert url in Client().get(url.removesuffix("replay/")).text
    Match.objects.update(record_path="")
    page = Client().get(url.removesuffix("replay/")).text
    assert "its record was removed" in page
    assert url not in page
    assert Client().get(url).status_code == 404


def test_a_review_is_made_once_on_a_worker_and_shown_to_everyone(ana, boris, worker, house, monkeypatch):
    monkeypatch.setattr("arena.replays.tasks.review_game", lambda *game: review_game(*game, effort=0.05))
    url = played(ana, worker, house["greedy"], house["random"])
    for person, number in ((ana, 2), (boris, 2), (boris, 1)):
        assert person.browser.post(f"{url}{number}/review/").json()["status"] == "queued"
    assert Review.objects.count() == 2
    assert len(worker.inbox(REVIEWS)) == 1
    worker.do_next(REVIEWS)
    answer = Client().get(f"{url}2/review/").json()
    worst = answer["mistakes"][0]
    frames = Client().get(f"{url}2/").json()["frames"]
    there = [each for each in frames if (each["round"], each["move"]) == (worst["round"], worst["move"] + 1)]
    assert (answer["status"], there[0]["card"]) == ("finished", worst["played"]["card"])


def test_reviews_are_rationed_and_a_failed_one_can_be_asked_for_again(ana, worker, house, monkeypatch):
    url = played(ana, worker, house["greedy"], house["random"])
    monkeypatch.setattr(reviews, "MAX_WAITING", 1)
    assert [ana.browser.post(f"{url}{n}/review/").status_code for n in (1, 1, 2, 3)] == [200, 200, 429, 404]
    Review.objects.update(status="failed")
    assert ana.browser.post(f"{url}1/review/").json()["status"] == "queued"
    Review.objects.update(status="finished")
    monkeypatch.setattr(reviews, "MAX_PER_HOUR", 1)
    assert "an hour" in ana.browser.post(f"{url}2/review/").json()["detail"]


def test_values_go_where_the_log_goes(ana, boris, worker, house):
    source = scripted("answer = answer | {'values': [answer | {'value': request['id'] + 0.25}]}")
    url = played(ana, worker, worker.ready(ana, source), house["greedy"])
    frames = ana.browser.get(f"{url}1/").json()["frames"]
    valued = [(frame, each) for frame in frames for each in frame.get("asked", ()) if "values" in each]
    assert len(valued) >= 24
    for frame, asked in valued:
        assert [(each["card"], each["value"]) for each in asked["values"]] == [
            (frame["card"], asked["request"] + 1.25)
        ]
    logs = f"/api/v1{url.removesuffix('replay/')}logs/"
    [log] = ana.api.get(logs).json()["results"]
    assert log["values"][0] == {"game": 0, "seat": 0, "request": 1, "values": valued[0][1]["values"]}
    assert ": 2.25\n" in log["log"]
    assert "tablic debug" in ana.browser.get(url).text
    assert "tablic debug" not in boris.browser.get(url).text
    assert "2.25" not in boris.browser.get(f"{url}1/").text
