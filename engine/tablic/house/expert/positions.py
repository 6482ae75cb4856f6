"""Many positions at the same move of a round between two sides, each as one seat sees it.

Arrays have a row for each sort and a column for each position, so that each step reads contiguous memory.
"""

from functools import cache, cached_property
from math import comb, log

import numpy as np

from tablic.light_typing import NamedTuple
from tablic.round import HAND_SIZE

from .history import CARD_WORTH
from .network import Network, sigmoid
from .table_rows import CARDS, COUNT, POINTS, Floats, Ints, Moves, TableRows

HAND, UNSEEN, OTHER, FIRST_HIDDEN = range(4)
"""The parts of a position's state. After them come `evidence` and `holds`."""
OUR_CARDS, THEIR_CARDS, TOOK_LAST, GRABBING = range(4)
"""The rows of OTHER. TOOK_LAST is 1 or -1, and GRABBING is as in `Habits`."""
ROUND_MOVES = 48
_FULL_TABLE = 6
"""In a search no short lay-down is tried on this many cards: larger tables are slow to work out."""
_CERTAIN, _MAX_EVIDENCE = 20, 7
"""As logarithms of odds."""
_MAX_OF_A_SORT = 12


class Viewer(NamedTuple):
    """The seat that sees the positions."""

    rows: TableRows
    readers: list[Network]
    """For each other seat, in turn order after this one: what its move says about the hidden hands."""
    place: int
    """0 for the leader of the round."""

    @property
    def players(self) -> int:
        return len(self.readers) + 1


def clue_count(sorts: int, players: int) -> int:
    return (9 + 2 * (players - 1)) * sorts + 5 + HAND_SIZE


class Positions:
    def __init__(self, viewer: Viewer, table: Ints, state: Floats, moves_made: int) -> None:
        self.viewer = viewer
        self.rows = viewer.rows
        self.table = table
        self.state = state
        self.moves_made = moves_made
        self.clues: Floats | None = None
        """What a reader was shown of the move that led here."""

    @classmethod
    def without_evidence(cls, viewer: Viewer, table: Ints, known: Floats, moves_made: int) -> "Positions":
        """`known` holds the parts before `FIRST_HIDDEN`."""
        hidden = np.zeros((2 * len(viewer.readers), *known.shape[1:]), np.float32)
        positions = cls(viewer, table, np.concatenate([known, hidden]), moves_made)
        positions.holds[:] = sigmoid(positions.prior_odds())
        return positions

    def __len__(self) -> int:
        return len(self.table)

    def __getitem__(self, some: Ints) -> "Positions":
        return Positions(self.viewer, self.table[some], self.state.take(some, axis=2), self.moves_made)

    def __add__(self, more: "Positions") -> "Positions":
        table, state = np.concatenate([self.table, more.table]), np.concatenate([self.state, more.state], 2)
        return Positions(self.viewer, table, state, self.moves_made)

    @property
    def over(self) -> bool:
        return self.moves_made == ROUND_MOVES

    @property
    def deal_moves(self) -> int:
        return HAND_SIZE * self.viewer.players

    @property
    def evidence(self) -> Floats:
        """For each other seat: what the moves of this deal add to `prior_odds`."""
        return self.state[FIRST_HIDDEN : FIRST_HIDDEN + len(self.viewer.readers)]

    @property
    def holds(self) -> Floats:
        """For each other seat: the chance that it holds a card of each sort."""
        return self.state[FIRST_HIDDEN + len(self.viewer.readers) :]

    @cached_property
    def facts(self) -> Floats:
        return self.rows.facts.take(self.table, axis=0).transpose(1, 2, 0).astype(np.float32, order="C")

    def prior_odds(self) -> Floats:
        """For each other seat: the logarithm of the odds that it holds each sort, by counting alone."""
        unseen, players = self.state[UNSEEN].astype(np.intp), self.viewer.players
        laps, into_lap = divmod(self.moves_made % self.deal_moves, players)
        places = [(self.viewer.place + step) % players for step in range(1, players)]
        sizes = tuple([HAND_SIZE - laps - (place < into_lap) for place in places])
        odds: Floats = _prior_odds(int(unseen[:, 0].sum()), sizes).take(unseen, axis=1)
        return odds

    def my_actions(self) -> tuple[Ints, Ints]:
        """Lists the actions, each with its position. No short lay-down is listed that would be challenged."""
        held, can = self.state[HAND] > 0, self.facts[CARDS] > 0
        may_hold_back = self.facts[COUNT].sum(axis=0) < _FULL_TABLE
        if self.rows.tables.rules.challenges:
            may_hold_back &= self.state[OTHER, GRABBING] > 0
        position, action = np.nonzero(np.concatenate([held & can, held & (~can | may_hold_back)]).T)
        return position, action

    def reply_priors(self) -> Floats:
        """For each action, the logarithm of the chance that the next player is able to make it."""
        holds, can = self.holds[0] * (self.state[UNSEEN] > 0), self.facts[CARDS] > 0
        must_take = can & (self.rows.tables.rules.challenges | (self.state[OTHER, GRABBING] > 0))
        priors: Floats = np.log(np.concatenate([holds * can, holds * ~must_take]) + np.float32(1e-20))
        return priors

    def after_mine(self, moves: Moves) -> "Positions":
        return self._after(moves, HAND, ours=True)

    def after_theirs(self, moves: Moves) -> "Positions":
        """Makes the moves of another seat, which may be the partner's, and reads them for evidence."""
        others_before = (self.moves_made - self.viewer.place - 1) % self.viewer.players
        after = self._after(moves, UNSEEN, ours=others_before == 1)
        if not after.moves_made % self.deal_moves:
            return after
        odds = after.prior_odds()
        if (np.abs(odds) < _CERTAIN).any():
            after.evidence[others_before, moves.sort, np.arange(len(after))] = 0
            after.clues = after._clues(self.facts.take(moves.position, axis=2), moves)
            found = after.evidence + self.viewer.readers[others_before](after.clues).reshape(odds.shape)
            after.evidence[:] = found.clip(-_MAX_EVIDENCE, _MAX_EVIDENCE) * (np.abs(odds) < _CERTAIN)
        else:
            after.evidence[:] = 0
        after.holds[:] = sigmoid(odds + after.evidence)
        return after

    def leftovers(self) -> Floats:
        """What the end of the round adds to the lead: the table, and the bonus for most cards."""
        table, other = self.facts[COUNT], self.state[OTHER]
        lead = other[OUR_CARDS] - other[THEIR_CARDS] + other[TOOK_LAST] * table.sum(axis=0)
        bonus = self.rows.tables.rules.most_cards * np.sign(lead)
        added: Floats = other[TOOK_LAST] * (self.rows.points @ table) + bonus
        return added

    def _after(self, moves: Moves, source: int, *, ours: bool) -> "Positions":
        state = self.state.take(moves.position, axis=2)
        state[source, moves.sort, np.arange(len(moves.sort))] -= 1
        state[OTHER, OUR_CARDS if ours else THEIR_CARDS] += moves.cards
        state[OTHER, TOOK_LAST, moves.cards > 0] = 1 if ours else -1
        if (self.moves_made + 1) % self.deal_moves:
            return Positions(self.viewer, moves.table, state, self.moves_made + 1)
        return Positions.without_evidence(self.viewer, moves.table, state[:FIRST_HIDDEN], self.moves_made + 1)

    def _clues(self, facts_before: Floats, moves: Moves) -> Floats:
        """What a reader is shown: what each sort could have done instead, and what it could do next."""
        count, state, took = len(self), self.state, moves.cards > 0
        played = np.arange(self.rows.sorts)[:, None] == moves.sort
        chosen, could = moves.points + CARD_WORTH * moves.cards, np.minimum(facts_before[CARDS], 1)
        outdone = (facts_before[POINTS] + CARD_WORTH * facts_before[CARDS] - chosen).clip(0, 3)
        single = np.zeros((5 + HAND_SIZE, count), np.float32)
        single[0], single[1], single[2] = moves.points / 2, moves.cards / 4, took
        single[3], single[4] = state[OTHER, GRABBING], self.moves_made // self.deal_moves / 2
        single[5 + (self.moves_made - 1) % self.deal_moves // self.viewer.players] = 1
        by_sort = [
            self.evidence.reshape(-1, count) / 2,
            self.holds.reshape(-1, count),
            state[UNSEEN] / 4,
            state[HAND] / 2,
            self.facts[COUNT],
            could,
            outdone / 2,
            np.minimum(self.facts[CARDS], 1),
            (self.facts[POINTS] + CARD_WORTH * self.facts[CARDS]) / 2,
            played & took,
            played & ~took,
        ]
        return np.concatenate([*by_sort, single])


@cache
def _prior_odds(unseen: int, hand_sizes: tuple[int, ...]) -> Floats:
    """Has a row for each hand, and a column for each number of unseen cards of one sort."""

    def odds(size: int, count: int) -> float:
        without = comb(max(0, unseen - count), size)
        holding = comb(unseen, size) - without
        return log(holding / without) if holding and without else _CERTAIN if holding else -_CERTAIN

    counts = range(_MAX_OF_A_SORT + 1)
    return np.array([[odds(size, count) for count in counts] for size in hand_sizes], np.float32)
