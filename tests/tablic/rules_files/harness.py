"""Seeded rounds for the drivers in this folder, with what the Python engine says that each must print.

A script is three lines for each round: a `start` request, a request from the middle of the round, and
numbers. Those are the hands, the stock card by card, and for each move that is left: its card and take,
whether it follows a challenge, and cards to ask `can_take` about. A set is a number, with a bit a card.
"""

import itertools
import json
from random import Random

from tablic import BASIC, CLASSIC, DECK, Game, Move, Seating, best_move, best_take, can_take, is_short
from tablic.deck import RANKS
from tablic.options import options, replay_options
from tablic.referee import Terms
from tablic.referee.requests import Requests

SEATINGS = (Seating(2), Seating(3), Seating(4), Seating(4, teams=True))


def bits(cards):
    return sum(1 << card.number for card in cards)


def rule_sets(random):
    yield from (BASIC, CLASSIC, BASIC.changed(faces="rank", last_card_sweep=False))
    for number in range(12):
        most = random.choice((6, 12, 20))
        values = {rank: [random.randint(0, most)] for rank in RANKS}
        values["A"] = [random.choice((0, 1, 2)), random.randint(0, most)]
        yield BASIC.changed(
            name=f"odd {number}",
            values=values,
            faces=random.choice(("value", "rank")),
            points={card: random.randint(1, 100) for card in random.sample(DECK, 20)},
            most_cards=random.randint(0, 9),
            sweep=random.randint(0, 9),
            last_card_sweep=random.random() < 0.5,
        )


def script(least_moves):
    """Returns the drivers' input, and the lines that they must print."""
    random, given, expected, moves = Random(1), [], [], 0
    for deal, (rules, seating) in enumerate(itertools.cycle(itertools.product(rule_sets(random), SEATINGS))):
        if moves >= least_moves:
            return "\n".join(given) + "\n", expected
        game = Game(rules, "harness", seating, 1001, deal)
        for _ in range(random.choice((0, 3, 20, 48, 53))):
            _stand(game, best_move(rules, game.round.hands[game.round.mover], game.round.table))
        given += _requests(game, random)
        state = game.round
        expected.append(_seen(game.view()))
        numbers = [*map(bits, state.hands), *(card.number for card in state.stock)]
        state.pending = None  # a sampled round stands before the pending move
        greed = random.choice((0.2, 0.5, 0.9))
        while not state.over:
            told, line = _one_move(state, random, greed)
            numbers += told
            expected.append(line)
            moves += 1
        given.append(" ".join(map(str, numbers)))
    raise AssertionError


def _stand(state, move):
    state.play(move)
    while getattr(state, "round", state).pending:
        state.answer(False)


def _requests(game, random):
    """Writes the two requests, at times for a challenge or for the move after one."""
    state = game.round
    if random.random() < 0.5:
        lay_down = Move(best_move(game.rules, state.hands[state.mover], state.table).card)
        if game.rules.challenges and is_short(game.rules, lay_down, state.table):
            game.play(lay_down)
            if random.random() < 0.5:
                game.answer(True)
    requests = Requests(game, state.seat)
    start = requests.start(Terms(), {"other": 1, "težina": -2.5})
    return [json.dumps(start), json.dumps(requests.challenge(7) if state.pending else requests.play(7))]


def _seen(view):
    """What a driver prints of the view, and of the part of a sample that is the same in every sample."""
    shown = view.pending.card if view.pending else view.replay
    last = view.turns[-1] if view.turns else None
    turns = (len(view.turns), last.seat, last.card.number, bits(last.take)) if last else (0,)
    own = (view.side, view.target, 100, 7, view.scores[-1], -25, bits(view.unseen))
    listed = 0 if view.pending else len(view.options)
    hidden = bits(view.unseen) + bits(view.hand) + (bits([shown]) if view.pending else 0)
    sampled = (*view.hand_sizes, view.stock, bits(view.hand), hidden, 1, 1)
    return " ".join(map(str, (*own, listed, *turns, *sampled)))


def _one_move(state, random, greed):
    rules, table, hand = state.rules, state.table, state.hands[state.mover]
    best = best_move(rules, hand, table)
    if not state.replay and best.take and random.random() < 0.1:
        state.replay = best.card
    playable, again = ([state.replay], 1) if state.replay else (hand, 0)
    listed, more = options(rules, playable, table)
    if more:
        takes = [(card, take) for card in playable if (take := best_take(rules, card, table))]
        listed = sorted(
            [Move(*each) for each in takes] + [Move(card) for card in playable if not again],
            key=lambda move: move.card.number,
        )
    elif again:
        listed = replay_options(rules, state.replay, table).moves
    move = best if not again and random.random() < greed else random.choice(listed)
    probe = [card for card in table if random.random() < 0.6][:8]
    said = [int(more), best.card.number, bits(best.take), int(can_take(rules, move.card, probe))]
    for each in listed:
        said += [each.card.number, bits(each.take), int(is_short(rules, each, table))]
    _stand(state, move)
    said += [bits(state.table), state.mover, bits(state.hands[state.mover]), *state.points()]
    return [move.card.number, bits(move.take), again, bits(probe)], " ".join(map(str, said))
