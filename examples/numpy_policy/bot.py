"""A bot that scores each move with a small network. `train.py` writes its weights."""

from collections import Counter
from itertools import islice
from pathlib import Path

import numpy as np

from tablic import Move, best_move, legal_moves, run

FEATURES = 18
MAX_TAKES_PER_CARD = 4
CROWDED = 14


def candidates(view):
    """Takes that leave nothing behind, and lay-downs."""
    hand = [view.replay] if view.replay else view.hand
    if len(view.table) > CROWDED:
        return [best_move(view.rules, hand, view.table)]
    moves = []
    for card in hand:
        moves += islice(legal_moves(view.rules, [card], view.table, short=False), MAX_TAKES_PER_CARD)
    return moves if view.replay else list(dict.fromkeys([*moves, *map(Move, hand)]))


def gain(rules, move, table):
    """Points, cards and sweeps."""
    if not move.take:
        return 0, 0, 0
    return rules.points_of((move.card, *move.take)), (1 + len(move.take)) / 4, len(move.take) == len(table)


def features(view, moves):
    """A row for each move. It says what happens, and leaves to the network what that is worth."""
    rules, unseen = view.rules, view.unseen
    other_hand = view.hand_sizes[(view.seat + 1) % view.seating.players] or min(6, view.stock)
    example = {card.rank: card for card in unseen}
    held = [
        (example[rank], 1 - (1 - copies / len(unseen)) ** other_hand)
        for rank, copies in Counter(card.rank for card in unseen).items()
    ]
    rows = []
    for move in moves:
        table = (
            [card for card in view.table if card not in move.take] if move.take else [*view.table, move.card]
        )
        hand = [card for card in view.hand if card != move.card]
        points = cards = sweeps = 0
        safe = 1
        for card, chance in held:
            reply = gain(rules, best_move(rules, (card,), table), table)
            if reply[1]:
                points, cards, sweeps = (
                    points + chance * reply[0],
                    cards + chance * reply[1],
                    sweeps + chance * reply[2],
                )
                safe *= 1 - chance
        rows.append(
            [
                *gain(rules, move, view.table),
                *(points, cards, sweeps, safe),
                *(gain(rules, best_move(rules, hand, table), table) if hand else (0, 0, 0)),
                not move.take,
                rules.points[move.card],
                max(rules.values[move.card.rank]) / 10,
                sum(card.rank == move.card.rank for card in hand),
                len(table) / 4,
                rules.points_of(table) / 2,
                len(hand) / 5,
                view.stock == 0,
            ]
        )
    return np.array(rows, dtype=float)


def forward(weights, rows):
    """Each move's score, and the hidden layer."""
    hidden = np.tanh(rows @ weights["first"] + weights["bias"])
    return hidden @ weights["second"] + rows @ weights["direct"], hidden


def choose(weights, view):
    moves = candidates(view)
    return moves[forward(weights, features(view, moves))[0].argmax()] if len(moves) > 1 else moves[0]


if __name__ == "__main__":
    trained = dict(np.load(Path(__file__).with_name("weights.npz")))
    run(lambda view: choose(trained, view))
