import json
from random import Random

import pytest

from tablic import BASIC, CLASSIC, Game, Move, card, cards
from tablic.house import careful_bot, greedy_bot
from tablic.kit import Bot
from tablic.referee import Terms
from tablic.referee.answers import read_move
from tablic.referee.requests import Requests
from tests.tablic.strategies import RULE_SETS, SEATINGS


def over_the_wire(message):
    return json.loads(json.dumps(message))


@pytest.mark.parametrize("seating", SEATINGS, ids=repr)
def test_the_kit_gives_a_bot_the_same_view_as_the_engine(seating):
    game, random, replays = Game(BASIC, "kit", seating), Random(1), []

    def look(view):
        assert vars(view) == vars(game.view()) | {"move_ms": 100, "bank_ms": 77}
        replays.append(view.replay)
        return random.random() < 0.5 if view.pending else random.choice(view.options)

    seats = [(Requests(game, seat), Bot(look, look)) for seat in range(seating.players)]
    for requests, bot in seats:
        assert bot.answer(over_the_wire(requests.start(Terms()))) == {"ready": True}
    while not game.over:
        requests, bot = seats[game.round.seat]
        if game.round.pending:
            game.answer(bot.answer(over_the_wire(requests.challenge(77)))["challenge"])
        else:
            game.play(read_move(over_the_wire(bot.answer(over_the_wire(requests.play(77))))))
    assert any(replays)


def test_an_unknown_request_gets_its_first_option():
    assert Bot(greedy_bot.play).answer({"type": "greet", "options": [{"hello": 1}]}) == {"hello": 1}


def test_greedy_plays_as_it_always_has():
    """The rating scale hangs on these choices. They were checked against the brute-force statement."""
    played = []
    for rules in (BASIC, CLASSIC):
        game = Game(rules, "anchor", target=101)
        while not game.over:
            game.play(greedy_bot.play(game.view()))
        played.append((game.scores, str(Move(*game.round.turns[-2][1:3]))))
    assert played == [([89, 101], "3C is laid down"), ([107, 71], "8S is laid down")]


@pytest.mark.parametrize("rules", [BASIC, CLASSIC], ids=repr)
@pytest.mark.slow
def test_careful_beats_greedy_at_least_65_times_in_100(rules):
    wins = 0
    for deal in range(100):
        seat, game = deal % 2, Game(rules, "careful", deal=deal // 2)
        while not game.over:
            if game.round.pending:
                game.answer(False)
            else:
                game.play((careful_bot if game.round.seat == seat else greedy_bot).play(game.view()))
        wins += game.scores[seat] > game.scores[1 - seat]
    assert wins >= 65


@pytest.mark.parametrize("rules", RULE_SETS, ids=repr)
@pytest.mark.parametrize("seating", SEATINGS, ids=repr)
def test_careful_plays_legally_in_every_variant_and_when_challenged(rules, seating):
    game, random = Game(rules, "variants", seating, target=1), Random(5)
    while not game.over:
        view = game.view()
        if view.pending:
            game.answer(view.seat != 0 or careful_bot.challenge(view))
        else:
            game.play(careful_bot.play(view) if view.seat == 0 else random.choice(view.options))
    assert len(game.rounds[0].turns) == 48


def test_careful_challenges_only_when_that_pays():
    def would_challenge(table, played, own_hand):
        game = Game(BASIC, "doubt")
        game.round.table, game.round.hands = list(cards(table)), [list(cards(played)), list(cards(own_hand))]
        game.play(Move(card(played)))
        return careful_bot.challenge(game.view())

    assert would_challenge("8D TD", "8H", "TC")  # the full take leaves it a sweep
    assert not would_challenge("8D 3C", "8H", "8S")  # it would rather take both eights itself
