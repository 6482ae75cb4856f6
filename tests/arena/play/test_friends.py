"""Tables with more than one person, through the API and the pages."""

import json
import re

import pytest
from django.test import Client

from arena.play.models import HumanGame, UnaidedResult
from arena.privacy.deletion import delete_account
from tablic.ratings import fit_records
from tablic.records.read import BadRecord, checked_record
from tablic.records.replay import Replay
from tablic.records.requests import requests_sent
from tests.arena.conftest import Person
from tests.arena.play.tables import play_on, turn_until


class Table:
    def __init__(self, host, *seats, friends=(), **terms):
        made = host.send("post", "tables/", seats=list(seats), **terms)
        assert made.status_code == 201, made.text
        self.id, self.url, self.invitation = (made.json()[name] for name in ("id", "url", "invitation"))
        self.row = HumanGame.objects.filter(pk=self.id)
        for friend in friends:
            assert self.join(friend).status_code == 200

    def join(self, person):
        return person.send("post", "tables/join/", invitation=self.invitation)

    def seen_by(self, person):
        return person.api.get(f"/api/v1/tables/{self.id}/").json()

    def act(self, person, route, **body):
        return person.send("post", f"tables/{self.id}/{route}/", **body)

    def state(self, person, query=""):
        return person.browser.get(f"{self.url}state/?{query}").json()


def test_two_people_play_by_the_protocol_each_sees_one_hand_and_the_record_verifies(ana, boris):
    table = Table(ana, "me", "open")
    assert (table.seen_by(ana)["status"], table.seen_by(ana)["request"]) == ("waiting", None)
    assert table.join(boris).json()["status"] == table.join(boris).json()["status"] == "playing"
    assert "is taken" in table.join(Person("vera")).json()["detail"]
    people, requests = [ana, boris], [[], []]
    while (game := table.row.get().game()).over is False:
        seat = game.round.seat
        request = table.seen_by(people[seat])["request"]
        if len(game.round.turns) % 12 < 2:
            idle = people[1 - seat]
            seen = json.dumps([table.seen_by(idle) | {"rules": None}, table.state(idle, "hints")])
            assert not set(re.findall(r'"(\w\w)"', seen)) & set(game.view(1 - seat).unseen)
            assert table.act(idle, "answers", id=request["id"], **request["options"][0]).status_code == 409
            assert idle.browser.get(f"{table.url}check/?card={game.round.hands[seat][0]}").status_code == 409
            assert ana.api.get(f"/api/v1/tables/{table.id}/record/").status_code == 404
        answer = request["options"][-1 if request["id"] < 6 else 0]
        assert table.act(people[seat], "answers", id=request["id"], **answer).status_code == 200
        requests[seat].append(request)
    assert table.act(people[seat], "answers", id=request["id"], **answer).status_code == 409

    record = checked_record(boris.api.get(f"/api/v1/tables/{table.id}/record/").json())
    Replay(record).verify()
    assert (record["bots"], record["games"][0]["scores"]) == (["ana", "boris"], table.seen_by(ana)["scores"])
    assert any(
        "challenged" in move and move["challenged"] for move in record["games"][0]["rounds"][0]["moves"]
    )
    usage = {"move_ms": 100, "bank_ms": [[0, 2000]]}
    record["games"][0]["usage"] = [usage | {"decision_ms": [0] * len(own)} for own in requests]
    for seat, own in enumerate(requests):
        as_to_a_bot = [json.loads(line) for line in requests_sent(Replay(record), 0, seat)][1 : len(own) + 1]
        assert [each | {"id": 0} for each in own] == [each | {"id": 0} for each in as_to_a_bot]
    with pytest.raises(BadRecord, match="single game"):
        fit_records([record])
    with pytest.raises(BadRecord, match="number of games"):
        Replay(record | {"games": record["games"] * 2}).verify()
    assert not UnaidedResult.objects.exists()


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"seats": ["open", "open"]}, "exactly one"),
        ({"seats": ["me", "me"]}, "exactly one"),
        ({"seats": ["me"]}, "at least 2"),
        ({"seats": ["me", 987654]}, "no bot 987654"),
        ({"seats": ["me", "open"], "teams": True}, "four seats"),
        ({"seats": ["me", "open"], "evening": 1}, "alone"),
    ],
)
def test_a_table_that_cannot_be_is_refused_with_the_cause(ana, body, cause):
    refused = ana.send("post", "tables/", **body)
    assert (refused.status_code, cause in refused.json()["detail"]) == (400, True)


def test_a_wrong_answer_is_explained_and_changes_nothing(ana, boris):
    table = Table(ana, "me", "open", friends=[boris])
    theirs = table.row.get().game().round.hands[1][0]
    for answer, cause in (
        ({"challenge": True}, "card"),
        ({"card": "ZZ"}, "ZZ"),
        ({"card": theirs}, "your hand"),
    ):
        assert cause in table.act(ana, "answers", id=1, **answer).json()["detail"]
    assert table.row.get().step == 0


def test_a_visitor_is_seated_by_the_link_and_keeps_the_seat_on_signing_in(ana, boris, house):
    fields = {
        "seating": "pairs",
        "seat": 1,
        "target": 1,
        "bot1": "open",
        "bot2": "open",
        "bot3": house["greedy"].pk,
    }
    url = ana.browser.post("/play/", fields).url
    link = re.search(r"http://testserver(/play/join/[^<]+)", ana.browser.get(url).text)[1]
    guest = Client()
    assert guest.get(url).status_code == 404
    assert guest.post(link, {"name": "<b>Mira</b>", "seat": 3}).url == guest.get(link).url == url
    assert "&lt;b&gt;Mira&lt;/b&gt; (guest)" in ana.browser.get(url).text
    ana.browser.post(f"{url}act/", {"act": "bot", "seat": 2})
    assert ana.browser.get(url, headers={"HX-Target": "live"})["HX-Refresh"] == "true"
    assert "is taken" in boris.browser.post(link).text
    guest.force_login(boris.user)
    assert [seat.name for seat in HumanGame.objects.get().seated] == ["greedy", "ana", "careful", "boris"]


def test_the_link_of_a_private_leagues_table_seats_only_its_members(teacher, ana):
    league = teacher.new_league(name="Secret club", is_public=False)
    table = Table(teacher, "me", "open", league=league.slug)
    page = ana.browser.get(f"/play/join/{table.invitation}/")
    assert (page.status_code, "Secret club" in page.text, table.join(ana).status_code) == (404, False, 404)
    ana.join(league)
    assert table.join(ana).status_code == 200


def test_a_poll_is_told_nothing_until_the_table_changes(ana, boris):
    table = Table(ana, "me", "open", friends=[boris])
    since = f"after=0&stamp={table.state(boris)['stamp']}"
    assert set(table.state(boris, since)) == {"ask_again_in"}
    play_on(table.id, 1)
    assert [frame["seat"] for frame in table.state(boris, since)["frames"]] == [0]


def test_the_clock_moves_for_a_slow_person_but_not_over_an_outage(ana, boris, wait):
    table = Table(ana, "me", "open", friends=[boris], move_seconds=15)
    assert 29 < table.state(boris)["seconds_left"] <= 30
    wait(minutes=10, down=True)
    assert (table.state(boris)["step"], round(table.state(ana)["seconds_left"])) == (0, 30)
    wait(seconds=31, down=True)
    state = table.state(boris)
    assert (state["step"], state["turn"], state["company"][0]["was_aided"]) == (1, 1, True)
    assert table.act(ana, "answers", id=1, card="2C").status_code == 409


def test_the_seat_of_someone_who_has_gone_is_played_by_a_bot_until_they_are_back(ana, boris, dealer, wait):
    table = Table(ana, "open", "me", friends=[boris])
    assert "who has gone" in table.act(ana, "hand-over", seat=0).json()["detail"]
    wait(seconds=40, down=True)
    assert [each["has_gone"] for each in table.state(ana)["company"]] == [True, False]
    assert (
        table.act(ana, "hand-over", seat=0).status_code
        == table.act(ana, "hand-over", seat=0).status_code
        == 200
    )
    turn_until(dealer, lambda: table.row.get().turn == 1)
    state = table.state(boris)
    assert (state["company"][0]["stand_in"], "asked" in state) == ("careful", False)
    play_on(table.id, 1)
    assert dealer.poll()  # the bot is now thinking, and its move must not count
    request = table.act(boris, "take-back").json()["request"]
    turn_until(dealer, lambda: not dealer.poll())
    assert table.act(boris, "answers", id=request["id"], **request["options"][0]).status_code == 200
    assert table.row.get().step == table.row.get().decisions.count("\n") == 3


def test_friends_play_on_when_one_leaves_or_deletes_their_account_and_the_last_closes_the_table(ana, boris):
    vera = Person("vera")
    table = Table(ana, "me", "open", "open", friends=[boris])
    assert table.act(boris, "leave").status_code == 204
    assert [seat["name"] for seat in table.seen_by(ana)["seats"]] == ["ana", None, None]
    for friend in (boris, vera):
        table.join(friend)
    table.act(ana, "leave")
    delete_account(boris.user)
    assert [seat["name"] for seat in table.seen_by(vera)["seats"]] == ["ana", "careful", "vera"]
    assert (table.row.get().awaits, "no such game" in table.seen_by(ana)["detail"]) == ("bot", True)
    assert "is taken" in table.join(ana).json()["detail"]
    table.act(vera, "leave")
    assert not table.row.exists()


def test_a_rematch_is_one_press_each_and_keeps_the_pairs(ana, boris, house):
    table = Table(ana, "me", house["greedy"].pk, "open", house["random"].pk, friends=[boris], teams=True)
    assert table.act(ana, "rematch").status_code == 400
    play_on(table.id)
    url = boris.browser.post(f"{table.url}act/", {"act": "rematch"}).url
    assert table.state(ana)["is_rematch_open"]
    again, twice = (table.act(ana, "rematch").json() for _ in range(2))
    assert (again["url"], twice["url"], again["status"], again["teams"]) == (url, url, "playing", True)
    assert [seat["name"] for seat in again["seats"]] == ["greedy", "boris", "random", "ana"]
    assert again["seed_hash"] != table.seen_by(ana)["seed_hash"]


def test_play_remembers_the_last_rules_on_any_device(ana):
    def offered(browser):
        return re.search(r'league=(\w+)" aria-current', browser.get("/play/").text)[1]

    assert offered(ana.browser) == "basic"
    url = ana.browser.post(
        "/play/?league=classic", {"seating": 2, "seat": 0, "target": 1, "bot1": "open"}
    ).url
    phone = Client()
    phone.force_login(ana.user)
    assert offered(phone) == "classic"
    assert "link stops working" in ana.browser.post(f"{url}leave/", {"ask_first": "yes"}).text
    ana.browser.post(f"{url}leave/")
    assert offered(ana.browser) == "classic"
