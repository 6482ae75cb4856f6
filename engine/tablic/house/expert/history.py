"""What the moves so far tell about the other hands, and about the players who hold them."""

from tablic import Card, Move, Turn, View, is_short
from tablic.round import HAND_SIZE

from .tables import Heap, Tables

CARD_WORTH = 0.1
"""In points, towards the bonus for most cards."""
LAY_DOWN_STEP = 0.004
_CROWDED = 10
_LET_STAND = 1.5
"""In points. An opponent who picks what to challenge lets those short moves stand that suit its hand."""


def appeal(tables: Tables, table: Heap, sort: int, take: Heap) -> float:
    """How good a move looks at first sight. Of lay-downs the cheapest looks best, by a hair."""
    if not take:
        return -LAY_DOWN_STEP * sort
    points = (take >> tables.points_shift) + tables.points[sort] + tables.rules.sweep * (take == table)
    return points + CARD_WORTH * ((take >> tables.cards_shift & 0xFF) + 1)


def with_tables(view: View, first: int) -> list[tuple[Turn, list[Card]]]:
    """The moves of the round from that one on, each with the table that it was made on."""
    table, moves = list(view.table), []
    for turn in reversed(view.turns[first:]):
        table = [*table, *turn.take] if turn.take else [card for card in table if card != turn.card]
        moves.append((turn, table))
    return moves[::-1]


def passed_over(tables: Tables, view: View, seat: int) -> list[float]:
    """For each sort, by how much it would have outdone a card that the seat played from its present hand."""
    passed = [0.0] * tables.sorts
    for turn, table in this_deal(tables, view, seat):
        chosen = appeal(tables, table, tables.sort[turn.card], tables.heap(turn.take))
        for sort, take in enumerate(tables.best(table)):
            passed[sort] = max(passed[sort], appeal(tables, table, sort, take) - chosen)
    return passed


def this_deal(tables: Tables, view: View, seat: int) -> list[tuple[Turn, Heap]]:
    """The seat's moves from its present hand, but for those on a crowded table."""
    deal = HAND_SIZE * view.seating.players
    moves = with_tables(view, len(view.turns) // deal * deal)
    return [
        (turn, tables.heap(table)) for turn, table in moves if turn.seat == seat and len(table) <= _CROWDED
    ]


class Habits:
    """How the opponents of one seat have played in this game."""

    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self._round = self._seen = 0
        self._offered = self._challenged = 0
        self._grabs = 0
        self._held_back = False
        self._hand: list[tuple[Heap, float]] = []

    @property
    def challenge_chance(self) -> float:
        """That a short move which gains something is challenged."""
        return (self._challenged + (0.05 if self.grabbing else 0.7)) / (self._offered + 1)

    @property
    def short_move_risk(self) -> float:
        """What a short move is expected to lose, once an opponent has shown that it challenges."""
        chance = self.challenge_chance
        return _LET_STAND * chance * (1 - chance) if self._challenged else 0

    @property
    def grabbing(self) -> bool:
        """Whether the one opponent has always made the move that looks best, and never challenged."""
        return self._grabs >= 10 and not self._held_back and not self._challenged

    def watch(self, view: View) -> None:
        if view.round_number != self._round or len(view.turns) < self._seen:
            self._round, self._seen, self._hand = view.round_number, 0, []
        first, self._seen = self._seen, len(view.turns)
        for number, (turn, table) in enumerate(with_tables(view, first), first):
            if number % (2 * HAND_SIZE) == 0:
                self._hand = []
            if turn.seat == view.seat:
                if view.rules.challenges and (
                    turn.challenged or is_short(view.rules, Move(turn.card, turn.take), table)
                ):
                    self._offered += 1
                    self._challenged += bool(turn.challenged)
            elif view.seating.players == 2 and not self._held_back and len(table) <= _CROWDED:
                self._compare(turn, self._tables.heap(table))

    def _compare(self, turn: Turn, table: Heap) -> None:
        """A card that is played now was in the hand at each earlier move of the deal."""
        tables, sort = self._tables, self._tables.sort[turn.card]
        self._hand.append((table, appeal(tables, table, sort, tables.heap(turn.take))))
        for earlier, chosen in self._hand:
            self._grabs += 1
            self._held_back |= appeal(tables, earlier, sort, tables.best(earlier)[sort]) > chosen + 1e-6
