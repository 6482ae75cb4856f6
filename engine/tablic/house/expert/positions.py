"""Many two-player positions at the same move of a round, each as one seat sees it."""

import numpy as np

from tablic import View

from .history import passed_over, this_deal
from .table_rows import APPEAL, CARDS, COUNT, POINTS, SWEEPS, Floats, Ints, Moves, TableRows

HAND, UNSEEN, PASSED, DECLINED, LAID, OTHER = range(6)
"""What a position holds for each sort. Three are about the opponent's present hand: by how much the sort
would have outdone a move of theirs, whether it could have taken when they laid down, and whether they laid
one down.
"""
MY_CARDS, THEIR_CARDS, TOOK_LAST, GRABBING = range(4)
"""The entries of OTHER. TOOK_LAST is 1 or -1, and GRABBING is as in `Habits`."""
DEAL_MOVES, ROUND_MOVES = 12, 48
_BY_SORT, _SINGLE = 11, 18
_FULL_TABLE = 7
"""In a search no short lay-down is tried on this many cards: larger tables are slow to work out."""


def feature_count(sorts: int) -> int:
    return _BY_SORT * sorts + _SINGLE + DEAL_MOVES + ROUND_MOVES // DEAL_MOVES


class Positions:
    def __init__(self, rows: TableRows, table: Ints, state: Floats, moves_made: int) -> None:
        self.rows = rows
        self.table = table
        self.state = state
        self.moves_made = moves_made

    @classmethod
    def of(cls, rows: TableRows, view: View, *, grabbing: bool) -> "Positions":
        tables, opponent = rows.tables, 1 - view.seat
        state = np.zeros((OTHER + 1, tables.sorts), np.float32)
        hidden = [*view.unseen, view.pending.card] if view.pending else view.unseen
        for part, cards in ((HAND, view.hand), (UNSEEN, hidden)):
            state[part] = np.bincount([tables.sort[card] for card in cards], minlength=tables.sorts)
        state[PASSED] = passed_over(tables, view, opponent)
        for turn, table in this_deal(tables, view, opponent):
            state[LAID, tables.sort[turn.card]] = not turn.take
            if not turn.take:
                state[DECLINED, [sort for sort, take in enumerate(tables.best(table)) if take]] = 1
        took_last = view.seat != view.leader if view.last_capture is None else view.last_capture == view.seat
        other = state[OTHER]
        other[MY_CARDS], other[THEIR_CARDS] = len(view.captured[view.seat]), len(view.captured[opponent])
        other[TOOK_LAST], other[GRABBING] = 1 if took_last else -1, grabbing
        return cls(rows, rows.rows([tables.heap(view.table)]), state[None], len(view.turns))

    def __len__(self) -> int:
        return len(self.table)

    def __getitem__(self, some: Ints) -> "Positions":
        return Positions(self.rows, self.table[some], self.state[some], self.moves_made)

    def __add__(self, more: "Positions") -> "Positions":
        table, state = np.concatenate([self.table, more.table]), np.concatenate([self.state, more.state])
        return Positions(self.rows, table, state, self.moves_made)

    @property
    def over(self) -> bool:
        return self.moves_made == ROUND_MOVES

    def my_actions(self) -> tuple[Ints, Ints]:
        """Each with its position. A short lay-down is left out where it would be challenged."""
        facts = self.rows.facts[self.table]
        held, can, may_hold_back = (
            self.state[:, HAND] > 0,
            facts[:, CARDS] > 0,
            facts[:, COUNT].sum(axis=1) < _FULL_TABLE,
        )
        if self.rows.tables.rules.challenges:
            may_hold_back &= self.state[:, OTHER, GRABBING] > 0
        position, action = np.nonzero(
            np.concatenate([held & can, held & (~can | may_hold_back[:, None])], axis=1)
        )
        return position, action

    def reply_priors(self) -> Floats:
        """For each action, the logarithm of the chance that the opponent is able to make it."""
        holds, can = self._holds(), self.rows.facts[self.table, CARDS] > 0
        must_take = can & (self.rows.tables.rules.challenges | (self.state[:, OTHER, GRABBING, None] > 0))
        priors: Floats = np.log(np.concatenate([holds * can, holds * ~must_take], axis=1) + np.float32(1e-20))
        return priors

    def after_mine(self, moves: Moves) -> "Positions":
        state = self.state[moves.position]
        state[np.arange(len(state)), HAND, moves.sort] -= 1
        state[:, OTHER, MY_CARDS] += moves.cards
        state[moves.cards > 0, OTHER, TOOK_LAST] = 1
        return self._following(moves, state)

    def after_theirs(self, moves: Moves) -> "Positions":
        state, facts = self.state[moves.position], self.rows.facts[self.table[moves.position]]
        each, took = np.arange(len(state)), moves.cards > 0
        chosen = np.where(took, facts[each, APPEAL, moves.sort], self.rows.lay_down_appeal[moves.sort])
        state[:, PASSED] = np.maximum(state[:, PASSED], facts[:, APPEAL] - chosen[:, None])
        state[:, DECLINED] = np.maximum(state[:, DECLINED], (facts[:, CARDS] > 0) & ~took[:, None])
        state[each, LAID, moves.sort] = ~took
        state[each, UNSEEN, moves.sort] -= 1
        state[:, OTHER, THEIR_CARDS] += moves.cards
        state[took, OTHER, TOOK_LAST] = -1
        return self._following(moves, state)

    def leftovers(self) -> Floats:
        """What the end of the round adds to the lead: the table, and the bonus for most cards."""
        table, other = self.rows.facts[self.table, COUNT], self.state[:, OTHER]
        lead = other[:, MY_CARDS] - other[:, THEIR_CARDS] + other[:, TOOK_LAST] * table.sum(axis=1)
        bonus = self.rows.tables.rules.most_cards * np.sign(lead)
        added: Floats = other[:, TOOK_LAST] * (table @ self.rows.points) + bonus
        return added

    def features(self) -> Floats:
        """What the networks are shown, with the opponent to move."""
        count, sorts = len(self), self.rows.sorts
        # With the positions last, every step below runs over contiguous memory.
        state = np.ascontiguousarray(self.state.transpose(1, 2, 0))
        facts = np.ascontiguousarray(self.rows.facts[self.table].transpose(1, 2, 0))
        features = np.zeros((feature_count(sorts), count), np.float32)
        hand, unseen, other = state[HAND], state[UNSEEN] / 4, state[OTHER]
        held, holds, can = np.minimum(hand, 1), self._holds_by_sort(state), np.minimum(facts[CARDS], 1)
        worth = (facts[POINTS] + facts[CARDS] / 4) / 2
        threats, chances = holds * worth, held * worth
        by_sort = [facts[COUNT], held, hand - held, unseen, holds, state[LAID], state[DECLINED] * holds, can]
        np.concatenate([*by_sort, threats, chances, held * unseen], out=features[: _BY_SORT * sorts])

        lead, points = other[MY_CARDS] - other[THEIR_CARDS], self.rows.points
        open_cards, on_table = 52 - other[MY_CARDS] - other[THEIR_CARDS], facts[COUNT].sum(axis=0)
        single = features[_BY_SORT * sorts :]
        single[:_SINGLE] = (
            threats.sum(axis=0),
            threats.max(axis=0),
            (1 - holds * can).prod(axis=0),
            (1 - holds * facts[SWEEPS]).prod(axis=0),
            chances.max(axis=0),
            (held * can).sum(axis=0) / 2,
            (held * facts[SWEEPS]).max(axis=0),
            on_table / 4,
            on_table == 0,
            points @ facts[COUNT] / 2,
            points @ hand / 2,
            points @ unseen / 2,
            lead / 16,
            np.tanh(lead / (2 * np.sqrt(open_cards + 1))),
            np.sign(lead) * (np.abs(lead) > open_cards),
            other[TOOK_LAST] / 2,
            other[TOOK_LAST] * (self.moves_made >= ROUND_MOVES - 6),
            other[GRABBING],
        )
        deal, move = divmod(min(self.moves_made, ROUND_MOVES - 1), DEAL_MOVES)
        single[_SINGLE + move] = single[_SINGLE + DEAL_MOVES + deal] = 1
        return features.T

    def _following(self, moves: Moves, state: Floats) -> "Positions":
        if (self.moves_made + 1) % DEAL_MOVES == 0:
            state[:, PASSED : LAID + 1] = 0
        return Positions(self.rows, moves.table, state, self.moves_made + 1)

    def _holds(self) -> Floats:
        return self._holds_by_sort(self.state.transpose(1, 2, 0)).T

    def _holds_by_sort(self, state: Floats) -> Floats:
        """Roughly, the chance that the opponent holds a card of each sort."""
        unseen: Floats = state[UNSEEN]
        passed = state[PASSED]
        if self.moves_made >= ROUND_MOVES - DEAL_MOVES:
            return (unseen > 0).astype(np.float32)
        odds = (0.25 + 0.75 * np.exp(-2 * passed)) * (1 - 0.6 * state[DECLINED])
        odds[(passed > 1e-3) & (state[OTHER, GRABBING] > 0)] = 0.005
        size = (DEAL_MOVES + 1 - self.moves_made % DEAL_MOVES) // 2
        each = np.minimum(odds * (size / (odds * unseen).sum(axis=0)), 1)
        holds: Floats = np.minimum(each * unseen / (1 + 0.6 * each * (unseen - 1)), 1)
        return holds
