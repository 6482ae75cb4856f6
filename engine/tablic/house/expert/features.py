"""What the main network is shown of a position just after the viewer's move."""

import numpy as np

from tablic import DECK
from tablic.round import HAND_SIZE

from .positions import (
    GRABBING,
    HAND,
    OTHER,
    OUR_CARDS,
    ROUND_MOVES,
    THEIR_CARDS,
    TOOK_LAST,
    UNSEEN,
    Positions,
)
from .table_rows import CARDS, COUNT, POINTS, SWEEPS, Floats

_BY_SORT, _BY_SORT_AND_HAND, _BY_HAND, _SINGLE = 8, 2, 8, 18
_WORTHS = np.array([0, 0.7, 1.2, 1.7], np.float32)[:, None, None]
"""The network is told how likely each hidden hand is to have no take that is worth more than these."""


def feature_count(sorts: int, players: int) -> int:
    hands, deals = players - 1, ROUND_MOVES // (HAND_SIZE * players)
    by_sort = (_BY_SORT + _BY_SORT_AND_HAND * hands) * sorts
    return by_sort + _BY_HAND * hands + _SINGLE + HAND_SIZE + players + deals


def features(positions: Positions) -> Floats:
    rows, state, facts, count = positions.rows, positions.state, positions.facts, len(positions)
    players, hands, holds = positions.viewer.players, positions.viewer.players - 1, positions.holds
    found = np.empty((feature_count(rows.sorts, players), count), np.float32)
    first_by_hand = (_BY_SORT + _BY_SORT_AND_HAND * hands) * rows.sorts
    first_single = first_by_hand + _BY_HAND * hands

    by_sort = found[:first_by_hand].reshape(-1, rows.sorts, count)
    table, held, spare, unseen, can, chances, contested, builds = by_sort[:_BY_SORT]
    worth = facts[POINTS] / 2 + facts[CARDS] / 8
    table[:] = facts[COUNT]
    np.minimum(state[HAND], 1, out=held)
    np.subtract(state[HAND], held, out=spare)
    np.multiply(state[UNSEEN], 0.25, out=unseen)
    np.minimum(facts[CARDS], 1, out=can)
    np.multiply(held, worth, out=chances)
    np.multiply(held, holds[0], out=contested)
    builds[:] = _builds(positions, held)
    by_sort[_BY_SORT : _BY_SORT + hands] = holds
    threats = np.multiply(holds, worth, out=by_sort[_BY_SORT + hands :])

    by_hand = found[first_by_hand:first_single].reshape(_BY_HAND, hands, count)
    misses = np.log(np.float32(1.001) - holds)
    by_hand[:4] = np.exp(np.einsum("wsp,hsp->whp", (worth > _WORTHS).astype(np.float32), misses))
    by_hand[4] = np.exp(np.einsum("sp,hsp->hp", facts[SWEEPS], misses))
    by_hand[5], by_hand[6] = threats.sum(axis=1), threats.max(axis=1)
    answerable = np.maximum(builds, held) * (1 - can)
    by_hand[7] = np.einsum("sp,hsp->hp", answerable, holds) / (holds.sum(axis=1) + 0.01)

    other, points, on_table = state[OTHER], rows.points, table.sum(axis=0)
    lead, open_cards = (
        other[OUR_CARDS] - other[THEIR_CARDS],
        len(DECK) - other[OUR_CARDS] - other[THEIR_CARDS],
    )
    single = found[first_single:]
    single[:_SINGLE] = (
        chances.max(axis=0),
        (chances - chances * holds[0]).max(axis=0),
        np.einsum("sp,sp->p", held, can) / 2,
        np.einsum("sp,sp->p", held, builds) / 2,
        np.einsum("sp,sp->p", held, facts[SWEEPS]),
        contested.sum(axis=0),
        spare.sum(axis=0),
        on_table / 4,
        on_table == 0,
        points @ table / 2,
        points @ state[HAND] / 2,
        points @ unseen / 2,
        lead / 16,
        np.tanh(lead / (2 * np.sqrt(open_cards + 1))),
        np.sign(lead) * (np.abs(lead) > open_cards),
        other[TOOK_LAST] / 2,
        other[TOOK_LAST] * (positions.moves_made >= ROUND_MOVES - 6),
        other[GRABBING],
    )
    deal, move = divmod(positions.moves_made - 1, positions.deal_moves)
    time = single[_SINGLE:]
    time[:] = 0
    time[move // players] = time[HAND_SIZE + move % players] = time[HAND_SIZE + players + deal] = 1
    return found


def _builds(positions: Positions, held: Floats) -> Floats:
    """For each sort: were it laid down, could the viewer take it together with cards from the table?"""
    small, sums = positions.rows.small, positions.rows.sums[positions.table]
    own_values = np.bitwise_or.reduce((held > 0) * small.value_bits[:, None], axis=0)
    larger = sums * small.low_bits[:-1, None] | sums * small.high_bits[:-1, None]
    builds: Floats = larger & own_values > 0
    return builds
