"""Counts cards, and weighs each move against the reply that it invites.

For every card that it has not seen, it works out what the next player could take with that card, and what
it could take itself afterwards. The chance that a card is the best in the next player's hand follows from
counting. When two play the last hand, the unseen cards are the opponent's, and it searches to the end.
"""

from collections.abc import Sequence
from math import comb
from random import Random

from tablic import Card, Move, Round, View, best_move, is_short, legal_moves, run

MAX_CANDIDATES = 12
CROWDED = 14
SEARCHED_CARDS = 8
KEPT_POINT = 0.5
"""A point still in the hand is partly won already."""
NEXT_TAKE = 0.6
"""A take that is open next turn would partly have come anyway."""


class Judge:
    def __init__(self, view: View) -> None:
        self.view = view
        self.rules = view.rules
        sizes = sorted(map(len, view.captured))
        race_is_open = sizes[-1] - sizes[-2] <= 52 - sum(sizes)
        self.card_worth = self.rules.most_cards / 13 if race_is_open else 0.01
        # Cards of one rank and score are alike, so one stands for all.
        self.alike: dict[tuple[str, int], list[Card]] = {}
        for card in view.unseen:
            self.alike.setdefault((card.rank, self.rules.points[card]), []).append(card)
        self.next_hand = view.hand_sizes[(view.seat + 1) % view.seating.players] or min(6, view.stock)

    def gain(self, move: Move, table: Sequence[Card]) -> float:
        """What a move wins, less the points that it spends from the hand."""
        spent = KEPT_POINT * self.rules.points[move.card]
        if not move.take:
            return -spent
        won = (move.card, *move.take)
        sweep = self.rules.sweep if len(move.take) == len(table) else 0
        return self.rules.points_of(won) + self.card_worth * len(won) + sweep - spent

    def best_gain(self, hand: Sequence[Card], table: Sequence[Card]) -> float:
        return max(0, self.gain(best_move(self.rules, hand, table), table)) if hand else 0

    def worth(self, move: Move) -> float:
        view = self.view
        hand = [card for card in view.hand if card != move.card]
        table = after(move, view.table)
        replies = []
        for cards in self.alike.values():
            reply = best_move(self.rules, cards[:1], table)
            if reply.take:
                replies.append((self.gain(reply, table), len(cards), reply))

        total = self.gain(move, view.table)
        others, chance_of_none = len(view.unseen), 1.0
        hands = comb(others, self.next_hand)
        for loss, copies, reply in sorted(replies, reverse=True):
            others -= copies
            chance = chance_of_none - comb(others, self.next_hand) / hands
            chance_of_none -= chance
            total -= chance * loss
            if chance > 0.02:
                total += chance * NEXT_TAKE * self.best_gain(hand, after(reply, table))
        return total + chance_of_none * NEXT_TAKE * self.best_gain(hand, table)


def after(move: Move, table: Sequence[Card]) -> list[Card]:
    return [card for card in table if card not in move.take] if move.take else [*table, move.card]


def margin(state: Round, side: int, floor: float, ceiling: float) -> float:
    """The side's lead at the end of the round if both play their best, by alpha-beta search."""
    if state.over:
        points = state.points()
        return points[side] - points[1 - side]
    for card in state.hands[state.mover]:
        following = state.copy()
        following.play(best_move(state.rules, [card], state.table))
        lead = margin(following, side, floor, ceiling)
        floor, ceiling = (max(floor, lead), ceiling) if state.mover == side else (floor, min(ceiling, lead))
        if floor >= ceiling:
            break
    return floor if state.mover == side else ceiling


def final_lead(view: View, move: Move) -> float:
    state = view.sample(Random(0))
    state.play(move)
    while state.pending:
        state.answer(False)
    return margin(state, view.side, -1e9, 1e9)


def play(view: View) -> Move:
    hand = [view.replay] if view.replay else view.hand
    if len(view.table) > CROWDED:
        return best_move(view.rules, hand, view.table)
    judge = Judge(view)
    moves = list(legal_moves(view.rules, hand, view.table, short=False))
    moves = sorted(moves, key=lambda move: judge.gain(move, view.table), reverse=True)[:MAX_CANDIDATES]
    if not view.replay:
        moves += [Move(card) for card in hand if is_short(view.rules, Move(card), view.table)]
    if view.seating.players == 2 and not view.stock and sum(view.hand_sizes) <= SEARCHED_CARDS:
        return max(moves, key=lambda move: final_lead(view, move))
    return max(moves, key=judge.worth)


def challenge(view: View) -> bool:
    """Challenges if the mover's full take would cost less than it opens up for this hand."""
    assert view.pending
    if len(view.table) > CROWDED:
        return False
    judge = Judge(view)

    def outcome(move: Move) -> float:
        return judge.best_gain(view.hand, after(move, view.table)) - judge.gain(move, view.table)

    return outcome(best_move(view.rules, [view.pending.card], view.table)) > outcome(view.pending)


if __name__ == "__main__":
    run(play, challenge)
