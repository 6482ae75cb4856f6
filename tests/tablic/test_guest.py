"""Bots that keep state, started again in the middle of a game."""

import contextlib

import pytest

from tablic import CLASSIC, Game
from tablic.referee import Fault, Terms
from tablic.referee.decisions import make
from tablic.referee.guest import Guest
from tests.bots import program, scripted

TERMS = Terms(CLASSIC, target=1)
BOTS = {
    "counts its requests": scripted(
        "asked += 1\nassert asked == 24 - len(request['hand']) - request['stock'] // 2 + 1",
        before="asked = 0",
    ),
    "keeps its own hand and plays by chance": scripted(
        """
        hand = hand or set(request["hand"])
        assert hand == set(request["hand"])
        answer = random.choice(request["options"])
        hand.remove(answer["card"])
        """,
        before="import random; hand = set()",
    ),
    "plays by chance and needs every option": scripted(
        """
        told += request["recent"]
        assert len(told) == 48 - sum(request["hand_sizes"]) - request["stock"]
        assert {each["card"] for each in request["options"]} == set(request["hand"])
        answer = random.choice(request["options"])
        """,
        before="import random; told = []",
    ),
}


def play_on(source, game, decisions, until):
    with contextlib.closing(Guest(program(source), 1, TERMS, "guest", sandboxed=True)) as guest:
        guest.join(decisions)
        while len(decisions) < until:
            guest.follow(decisions)
            decisions.append(guest.decide() if game.round.seat == 1 else game.round.options().moves[0])
            make(game, decisions[-1])


@pytest.mark.parametrize("name", BOTS)
def test_a_bot_that_keeps_state_plays_on_after_a_restart(name):
    game, decisions = Game(CLASSIC, "guest", target=1), []
    for until in (17, 30, 48):
        play_on(BOTS[name], game, decisions, until)
    assert len(game.rounds[0].turns) == 48


def test_a_bot_that_cannot_start_has_faulted():
    with pytest.raises(Fault, match="exited"):
        play_on("raise SystemExit(3)", Game(CLASSIC, "guest", target=1), [], 2)
