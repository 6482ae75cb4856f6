"""These tests turn the dealer's loop themselves. Its bots run in the real sandbox."""

import contextlib
import json
import re
import resource
from datetime import timedelta

import psutil
import pytest
from django.test import Client
from django.utils import timezone

from arena.bots.models import Bot
from arena.jobs.hosts import announce_host
from arena.jobs.models import Host
from arena.leagues.models import League
from arena.matches.models import Match
from arena.play import clearing
from arena.play.dealer import Dealer
from arena.play.declarations import DEALERS
from arena.play.judging import judge
from arena.play.models import DealerJob, HumanGame
from tablic import BASIC, CLASSIC, DECK, Move, Round, card, cards
from tests.arena.conftest import Person
from tests.arena.helpers.browsing import on_one_line
from tests.arena.play.tables import turn_until
from tests.bots import scripted

LONG_AGO = timezone.now() - timedelta(hours=1)


def ask_for_table(browser, *bots, seating=None, seat=0):
    fields = {f"bot{number}": bot.pk for number, bot in enumerate(bots, 1)}
    return browser.post("/play/", fields | {"seating": seating or len(bots) + 1, "seat": seat, "target": 1})


class Seat:
    def __init__(self, browser, *bots, **options):
        self.browser, self.url = browser, ask_for_table(browser, *bots, **options).url
        self.row = HumanGame.objects.filter(key=self.url.split("/")[2])
        self.row.update(seed="play")

    def state(self, query=""):
        return self.browser.get(f"{self.url}state/?{query}").json()

    def decide(self, **fields):
        return self.browser.post(f"{self.url}decide/", {"step": self.row.get().step} | fields)

    def wait(self, dealer):
        turn_until(dealer, lambda: self.row.get().awaits != "bot")
        return self.state("hints")

    def take_the_hint(self, state):
        if state["asked"] == "challenge":
            return self.decide(challenge="no")
        return self.decide(card=state["hint"]["card"], take=" ".join(state["hint"]["take"]))

    def play(self, dealer, decisions=1000):
        while (state := self.wait(dealer))["awaits"] == "person" and (decisions := decisions - 1) >= 0:
            assert self.take_the_hint(state).status_code == 200
        return state


def bots_running():
    found = []
    for each in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.NoSuchProcess):  # the dealer may be ending it
            found += [each] if each.status() == psutil.STATUS_STOPPED else []
    return found


@pytest.mark.parametrize(("seating", "seat"), [("2", 0), ("3", 2), ("4", 1), ("pairs", 3)])
@pytest.mark.slow
def test_a_visitor_plays_a_whole_game_and_is_never_sent_a_hidden_card(house, dealer, seating, seat):
    bots = [house[name] for name in ("random", "greedy", "random")][
        : 3 if seating == "pairs" else int(seating) - 1
    ]
    person = Seat(Client(), *bots, seating=seating, seat=seat)
    while (state := person.wait(dealer))["awaits"] == "person":
        game = person.row.get().game()
        recent = [frame for frame in state["frames"] if frame["round"] == len(game.rounds) - 1]
        sent = set(re.findall(r'"(\w\w)"', json.dumps(state | {"frames": recent})))
        assert not sent & set(game.view(seat).unseen)
        assert not {"seed", "counter"} & set(state)
        assert state["frames"][-1]["points"] is None
        person.take_the_hint(state)
    game = person.row.get().game()
    assert game.over
    assert game.seating.teams == (seating == "pairs")
    assert (state["frames"][-1]["scores"], state["seed"]) == (game.scores, "play")
    assert all(map(all, person.browser.get(f"{person.url}replay/frames/").json()["frames"][0]["hands"]))
    turn_until(dealer, lambda: not bots_running())
    assert not Match.objects.exists()


def test_the_card_counter_knows_what_has_not_been_seen(house, dealer):
    person = Seat(Client(), house["greedy"])
    person.play(dealer, 4)
    game, counter = person.row.get().game(), person.state("counter")["counter"]
    assert set(counter["unseen"]) == {*game.round.stock, *game.round.hands[1]}
    assert counter["points"] == game.round.points()


def test_a_tactical_lay_down_is_challenged_and_the_same_card_must_then_take(ana, worker, dealer):
    person = Seat(ana.browser, worker.ready(ana, scripted("answer = {'challenge': True}", on="challenge")))
    hint = person.state("hints")["hint"]
    assert person.decide(card=hint["card"]).json()["frames"][0]["kind"] == "short"
    state = person.wait(dealer)
    assert (state["replay"], state["frames"][-1]["by"]) == (hint["card"], 1)
    other = next(each for each in state["frames"][-1]["hands"][0] if each != hint["card"])
    assert "the same card" in person.decide(card=other).json()["detail"]
    assert "must leave nothing" in person.decide(card=hint["card"]).json()["detail"]
    assert person.take_the_hint(state).json()["frames"][0]["kind"] == "move"


def test_the_person_challenges_a_bots_short_move(ana, worker, dealer):
    person = Seat(ana.browser, worker.ready(ana, scripted("answer = request['options'][-1]")))
    while (state := person.wait(dealer))["asked"] == "move":
        person.take_the_hint(state)
    short = state["frames"][-1]
    assert person.decide(card=short["hands"][0][0]).status_code == 409
    after = person.decide(challenge="yes").json()["step"]
    person.wait(dealer)
    again = person.state(f"after={after}")["frames"][0]
    assert (again["card"], bool(again["groups"]), again["short"]) == (short["card"], True, False)


@pytest.mark.parametrize(
    ("rules", "move", "why"),
    [
        (BASIC, "8H 5C", "5 is too little: 8♥ takes groups that add up to 8."),
        (BASIC, "8H 5C 2D KS", "5 + 2 = 7 is too little"),
        (BASIC, "8H 9C", "9♣ is too high"),
        (BASIC, "8H 5C 3S 2D", "don't split into groups that each add up to 8"),
        (BASIC, "8H KS", "only go along"),
        (BASIC, "QH 5C", "Q♥ counts 0"),
        (BASIC.changed(faces="rank"), "QH KS", "its own rank"),
        (CLASSIC, "AH 9C 3S", "add up to 1 or 11"),
        (BASIC, "8H 8D", "only cards from the table"),
        (BASIC, "7H", "a card from your hand"),
    ],
)
def test_a_wrong_take_is_explained(rules, move, why):
    state = Round(rules, DECK)
    state.hands[0], state.table = list(cards("8H QH AH")), list(cards("5C 3S 2D 9C KS"))
    verdict = judge(state, Move(cards(move)[0], cards(move)[1:]))
    assert not verdict["valid"]
    assert why in verdict["why"]


def test_a_valid_take_is_told_with_its_points_and_the_best_one_is_suggested():
    state = Round(BASIC, DECK)
    state.hands[0], state.table = list(cards("8H QH")), list(cards("5C 3S KD"))
    short, full = (judge(state, Move(card("8H"), cards(take))) for take in ("5C 3S", "5C 3S KD"))
    assert (short["short"], short["points"], short["suggested"]) == (True, 0, cards("3S 5C KD"))
    assert (full["short"], full["points"], full["sweep"]) == (False, 1, True)


def test_a_move_that_is_sent_twice_or_garbled_changes_nothing(house):
    person = Seat(Client(), house["greedy"])
    state = person.state("hints")
    for fields in ({}, {"card": "ZZ"}, {"card": "2C", "take": "\0" * 999}, {"challenge": "no", "step": "x"}):
        assert person.decide(**fields).status_code == 400
    assert person.decide(challenge="yes").status_code == 409
    assert person.take_the_hint(state).status_code == 200
    assert person.decide(card=state["hint"]["card"], step=0).status_code == 409
    assert person.row.get().decisions.count("\n") == 1


@pytest.mark.slow
def test_an_abandoned_table_frees_its_bot_which_later_goes_on_with_its_state(ana, worker, dealer):
    counting = "asked += not request['challenged']\nassert (asked - 1) % 6 == 6 - len(request['hand'])"
    person = Seat(ana.browser, worker.ready(ana, scripted(counting, before="asked = 0")))
    person.play(dealer, 4)
    turn_until(dealer, bots_running)
    person.row.update(awake_until=LONG_AGO)
    turn_until(dealer, lambda: not bots_running())
    assert not dealer.poll()
    assert "fault" not in person.play(dealer)["frames"][-1]


def test_another_dealer_takes_over_from_a_frozen_one_whose_late_move_does_not_count(house, new_dealer):
    frozen, fresh = new_dealer(), new_dealer()
    person = Seat(Client(), house["greedy"], seat=1)
    assert frozen.poll()
    assert not fresh.poll()
    DealerJob.objects.filter(pk=person.row.get().dealer_id).update(lease_until=LONG_AGO)
    person.state()
    person.wait(fresh)
    turn_until(frozen, lambda: not frozen.poll())
    assert person.row.get().step == person.row.get().decisions.count("\n") == 1


def test_a_dealer_that_is_told_to_stop_ends_its_bots_and_hands_its_tables_on(house, worker, monkeypatch):
    person, pause = Seat(Client(), house["greedy"], seat=1), Dealer.pause

    def stop_after_a_move(dealer):
        Host.objects.update(stopped=person.row.get().step == 1)
        pause(dealer)

    monkeypatch.setattr(Dealer, "pause", stop_after_a_move)
    assert worker.do_next(DEALERS)
    turn = person.row.get()
    assert (turn.awaits, turn.dealer, DealerJob.objects.get().status) == ("person", None, "finished")
    assert not bots_running()


def test_a_bot_killed_by_the_machine_is_not_blamed(house, dealer, monkeypatch, caplog):
    monkeypatch.setattr("arena.play.dealer.RETRY_DELAY", timedelta())
    person = Seat(Client(), house["greedy"])
    state = person.play(dealer, 2)
    turn_until(dealer, bots_running)
    bots_running()[0].kill()
    person.take_the_hint(state)
    assert person.wait(dealer)["awaits"] == "person"
    assert "must be started again" in caplog.text


def test_a_slow_bot_holds_up_no_other_table(ana, worker, house, dealer):
    sleeper = worker.ready(ana, scripted("if request['players'] == 3: time.sleep(30)", on="start"))
    League.objects.update(start_ms=60_000)
    earlier = set(psutil.Process().children())
    slow = Seat(ana.browser, sleeper, house["greedy"], seat=2)
    assert Seat(Client(), house["greedy"]).play(dealer, 3)["awaits"] == "person"
    assert (slow.row.get().step, slow.row.get().awaits) == (0, "bot")
    for each in set(psutil.Process().children()) - earlier:
        with contextlib.suppress(psutil.NoSuchProcess):
            each.kill()


def test_a_fault_wins_the_game_and_is_explained_to_the_bots_owner_alone(ana, boris, worker, house, dealer):
    bot = worker.ready(ana, scripted("if request['players'] == 3: sys.exit('my secret')", on="start"))
    own, other = (Seat(each.browser, bot, house["greedy"]) for each in (ana, boris))
    turn_until(dealer, lambda: not HumanGame.objects.exclude(awaits="nobody").exists())
    end = own.state()["frames"][-1]
    assert (end["fault"], end["places"], "my secret" in end["message"]) == ("crash", [1, 3, 1], True)
    assert "my secret" not in json.dumps(other.state())


def test_a_machine_with_no_sandbox_runs_nobodys_upload(ana, worker, dealer):
    bot = worker.ready(ana)
    Seat(ana.browser, bot)
    Host.objects.update(sandbox_problem="none here")
    worker.host.refresh_from_db()
    assert not dealer.poll()
    assert not worker.inbox(DEALERS)
    assert ask_for_table(ana.browser, bot).status_code == 400


def test_only_ready_bots_of_the_league_can_be_seated(ana, worker, house):
    rejected, retired = worker.ready(ana, "1 / 0", "rejected"), worker.ready(ana, name="retired")
    Bot.objects.filter(pk=retired.pk).update(retired=True)
    for bot in (rejected, retired, Bot.objects.get(league__slug="classic", name="greedy")):
        assert ask_for_table(ana.browser, bot).status_code == 400
    assert "every other seat" in ask_for_table(ana.browser, house["greedy"], seating="pairs").text
    assert "no such seat" in ask_for_table(ana.browser, house["greedy"], seat=2).text


def test_playing_again_offers_the_same_table(house):
    bots = [house[name] for name in ("random", "expert", "greedy")]
    person = Seat(Client(), *bots, seating="pairs", seat=2)
    again = re.search(r'href="([^"]+)">Another table', on_one_line(person.browser.get(person.url).text))[1]
    page = person.browser.get(again.replace("&amp;", "&")).text
    chosen = re.findall(r'value="(\w+)"[^>]* (?:selected|checked)', page)
    assert chosen == ["pairs", *(str(bot.pk) for bot in bots), "1", "2"]


def test_a_person_has_three_open_tables_and_giving_one_up_makes_room(house):
    visitor = Client()
    first, *_ = (Seat(visitor, house["greedy"]) for _ in range(3))
    assert "You can have 3 open tables" in ask_for_table(visitor, house["greedy"]).text
    visitor.post(f"{first.url}leave/")
    assert ask_for_table(visitor, house["greedy"]).status_code == 302


def test_a_full_site_keeps_places_for_accounts_and_a_sleeping_table_waits_for_one(ana, house, settings):
    settings.MAX_TABLES = 4
    sleeper, *_ = (Seat(Client(), house["greedy"]) for _ in range(3))
    assert "tables are taken" in ask_for_table(Client(), house["greedy"]).text
    own = Seat(ana.browser, house["greedy"])
    assert "tables are taken" in ask_for_table(ana.browser, house["greedy"]).text
    sleeper.row.update(awake_until=LONG_AGO)
    Seat(ana.browser, house["greedy"])
    assert sleeper.state()["full"]
    own.row.delete()
    assert not sleeper.state()["full"]


def test_a_visitor_who_signs_in_keeps_the_table(ana, house):
    person = Seat(Client(), house["greedy"])
    person.browser.force_login(ana.user)
    assert person.state()["awaits"] == "person"


def test_old_tables_and_those_of_an_erased_bot_are_cleared(ana, house):
    ages = [(Client(), 6), (Client(), 8), (ana.browser, 29), (ana.browser, 31)]
    seats = [Seat(browser, house["greedy"]) for browser, _ in ages]
    for seat, (_, days) in zip(seats, ages, strict=True):
        seat.row.update(moved_at=timezone.now() - timedelta(days=days), awake_until=LONG_AGO)
    clearing.clear_old_games()
    assert [seat.row.exists() for seat in seats] == [True, False, True, False]
    Seat(Client(), house["greedy"], house["random"])
    clearing.close_games_with(house["random"].active_version)
    assert HumanGame.objects.count() == 2


def test_a_finished_game_is_listed_with_its_result(ana, house, dealer):
    seat = Seat(ana.browser, house["random"], seat=1)
    seat.play(dealer)
    theirs, mine = seat.row.get().game().scores
    assert mine > theirs
    assert f"A win</strong> {mine} – {theirs}" in on_one_line(ana.browser.get("/play/").text)


def test_giving_up_asks_first_and_the_table_then_says_what_became_of_it(ana, house):
    seat = Seat(ana.browser, house["random"])
    assert "will not be kept" in ana.browser.post(f"{seat.url}leave/", {"ask_first": "yes"}).text
    assert seat.row.exists()
    ana.browser.post(f"{seat.url}leave/")
    page = ana.browser.get(seat.url).text
    assert ("was given up" in page, "private league" in page) == (True, False)
    assert "was given up" in seat.state()["detail"]


@pytest.mark.slow
def test_under_a_low_limit_of_open_files_every_table_is_dealt_and_the_next_is_told_that_all_are_taken(
    house, worker, dealer, caplog
):
    usual, open_now = resource.getrlimit(resource.RLIMIT_NOFILE), psutil.Process().num_fds()
    Host.objects.update(open_files=400)
    bots = [house["greedy"]] * 3
    resource.setrlimit(resource.RLIMIT_NOFILE, (400 + open_now, usual[1]))
    try:
        people = [Seat(Person(f"player{number}").browser, *bots, seat=3) for number in range(6)]
        assert "tables are taken" in ask_for_table(Person("late").browser, *bots).text
        assert [each.wait(dealer)["awaits"] for each in people] == ["person"] * 6
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, usual)
    assert "must be started again" not in caplog.text


def test_a_worker_raises_its_soft_limit_of_open_files():
    usual = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(1024, usual[1]), usual[1]))
    try:
        host = announce_host(1, unsafe=False)
        assert host.open_files == resource.getrlimit(resource.RLIMIT_NOFILE)[0] == min(usual[1], 65_536)
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, usual)
