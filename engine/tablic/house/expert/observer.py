"""Turns a view into a position for the networks, by going through the moves of the present deal."""

import numpy as np

from tablic import Card, Move, Turn, View
from tablic.round import HAND_SIZE

from .history import with_tables
from .network import Network
from .positions import FIRST_HIDDEN, GRABBING, OTHER, OUR_CARDS, THEIR_CARDS, TOOK_LAST, Positions, Viewer
from .table_rows import Floats, TableRows

_CROWDED = 12


class Observer:
    """It remembers the last position, so that each move of a deal is read only once."""

    def __init__(self, rows: TableRows, readers: list[Network]) -> None:
        self._rows, self._readers = rows, readers
        self._start: object = None
        self._read: list[tuple[Turn, set[Card]]] = []
        self._position: Positions | None = None

    def position(self, view: View, *, grabbing: bool) -> Positions:
        rows, history = self._rows, _telling_moves(view)
        first, known = len(view.turns) - len(history), self._known_before(view, history, grabbing)
        viewer = Viewer(rows, self._readers, (view.seat - view.leader) % view.seating.players)
        first_table = rows.key(history[0][1] if history else view.table)
        start = viewer.place, first, first_table, known.tobytes()
        read = [(turn, set(table)) for turn, table in history]
        position = self._position
        if position is None or start != self._start or read[: len(self._read)] != self._read:
            position, self._read = (
                Positions.without_evidence(viewer, rows.rows([first_table]), known, first),
                [],
            )
        if unread := history[len(self._read) :]:
            tables = [table for _, table in unread]
            made = rows.moves_on(tables, [Move(turn.card, turn.take) for turn, _ in unread])
            for index, (turn, _) in enumerate(unread):
                move = made.only(np.array([index]))
                position = (
                    position.after_mine(move) if turn.seat == view.seat else position.after_theirs(move)
                )
        self._start, self._read, self._position = start, read, position

        other, dealer_side = position.state[OTHER], view.seating.side(view.leader + 1)
        other[OUR_CARDS], other[THEIR_CARDS] = (
            len(view.captured[view.side]),
            len(view.captured[1 - view.side]),
        )
        took_last = dealer_side if view.last_capture is None else view.last_capture
        other[TOOK_LAST] = 1 if took_last == view.side else -1
        return position

    def _known_before(self, view: View, history: list[tuple[Turn, list[Card]]], grabbing: bool) -> Floats:
        """Counts the hand and the unseen cards as they were before these moves."""
        sort, sorts = self._rows.tables.sort, self._rows.sorts
        known = np.zeros((FIRST_HIDDEN, sorts, 1), np.float32)
        hand = [*view.hand, *(turn.card for turn, _ in history if turn.seat == view.seat)]
        unseen = [*view.unseen, *(turn.card for turn, _ in history if turn.seat != view.seat)]
        if view.pending:
            unseen.append(view.pending.card)
        for part, cards in zip(known, (hand, unseen), strict=False):
            part[:, 0] = np.bincount([sort[card] for card in cards], minlength=sorts)
        known[OTHER, GRABBING] = grabbing
        return known


def _telling_moves(view: View) -> list[tuple[Turn, list[Card]]]:
    """Lists the moves that say something about the hidden hands, since the table was last crowded."""
    if view.seating.players == 2 and not view.stock:
        return []
    deal = HAND_SIZE * view.seating.players
    moves = with_tables(view, len(view.turns) // deal * deal)
    crowded = [number for number, (_, table) in enumerate(moves, 1) if len(table) > _CROWDED]
    return moves[max(crowded, default=0) :]
