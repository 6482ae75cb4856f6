"""Plays many rounds at once, and collects what the networks can learn from them."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tablic.deck import DECK
from tablic.house.expert.features import features
from tablic.house.expert.judgement import Judgement
from tablic.house.expert.positions import (
    FIRST_HIDDEN,
    GRABBING,
    HAND,
    OTHER,
    ROUND_MOVES,
    TOOK_LAST,
    UNSEEN,
    Positions,
    Viewer,
)
from tablic.house.expert.small_tables import Array
from tablic.house.expert.table_rows import CARDS, Floats, Ints, Moves, TableRows
from tablic.round import FIRST_TABLE, HAND_SIZE

_GRABBERS = 1 / 32
"""The share of each side's rounds in which it plays as `greedy` does. A lone opponent is told so."""
_NOISE = 0.001, 0.012
"""The least and most that a seat misjudges its moves by, for each point of a round."""
_EAGER, _MAX_EAGERNESS = 0.2, 0.6
"""The share of seats that overrate points won at once, and by how much at most."""
_LAMBDA = 0.45


class Rounds:
    """Rounds that are played in step, from decks of sorts. Seats are numbered from the leader."""

    def __init__(self, rows: TableRows, judgement: Judgement, decks: Ints, told: Sequence[Array]) -> None:
        """`told` says for each side, and each round, whether it knows that its opponent grabs."""
        self._rows, self._decks = rows, decks
        self.moves_made = 0
        self.seats = []
        table = rows.rows(rows.small.unit_keys[decks[:, :FIRST_TABLE]].sum(axis=1).tolist())
        for place in range(len(judgement.readers) + 1):
            known = np.zeros((FIRST_HIDDEN, rows.sorts, len(decks)), np.float32)
            known[UNSEEN] = self._counted(decks[:, FIRST_TABLE:])
            known[OTHER, TOOK_LAST] = 1 if place % 2 else -1
            known[OTHER, GRABBING] = told[place % 2]
            self.seats.append(Positions(Viewer(rows, judgement.readers, place), table, known, 0))
        self._deal()

    @property
    def mover(self) -> Positions:
        return self.seats[self.moves_made % len(self.seats)]

    def play(self, moves: Moves) -> None:
        mover = self.mover
        self.seats = [
            seat.after_mine(moves) if seat is mover else seat.after_theirs(moves) for seat in self.seats
        ]
        self.moves_made += 1
        if self.moves_made % mover.deal_moves == 0 and self.moves_made < ROUND_MOVES:
            self._deal()

    def _deal(self) -> None:
        for place, seat in enumerate(self.seats):
            first = FIRST_TABLE + self.moves_made + place * HAND_SIZE
            known = seat.state[:FIRST_HIDDEN]
            known[HAND] = self._counted(self._decks[:, first : first + HAND_SIZE])
            known[UNSEEN] -= known[HAND]
            self.seats[place] = Positions.without_evidence(seat.viewer, seat.table, known, self.moves_made)

    def _counted(self, cards: Ints) -> Floats:
        counts: Floats = np.eye(self._rows.sorts, dtype=np.float32)[cards].sum(axis=1).T
        return counts


class Outcomes(NamedTuple):
    """Positions just after a move, with what came of them. Each array has a row for each position."""

    features: Floats
    leads: Floats
    reply_priors: Floats
    replies: Ints
    """The next player's action."""


class Readings(NamedTuple):
    """Moves of another seat, with the hands that were then hidden. Each array has a row for each move."""

    clues: Floats
    prior_odds: Floats
    held: Array


class Lesson(NamedTuple):
    outcomes: Outcomes
    readings: list[Readings]
    """For each reader."""
    lead_over_grabbers: float


class _Step(NamedTuple):
    """A move in each round."""

    features: Floats
    reply_priors: Floats
    action: Ints
    points: Floats
    judged: Floats
    """The lead that was expected after the move."""
    best: Floats
    """The points and lead of the move that was judged best, which the seat may not have made."""


def shuffled_decks(rows: TableRows, count: int, random: np.random.Generator) -> Ints:
    return random.permuted(np.tile([rows.tables.sort[card] for card in DECK], (count, 1)), axis=1)


def self_play(rows: TableRows, judgement: Judgement, count: int, random: np.random.Generator) -> Lesson:
    """Plays rounds between seats of unlike styles, so that the networks rely on no single way to play."""
    players, rules = len(judgement.readers) + 1, rows.tables.rules
    grabs = [np.arange(count) // int(_GRABBERS * count) == side for side in (0, 1)]
    told = [grabs[1 - side] & (players == 2) for side in (0, 1)]
    rounds = Rounds(rows, judgement, shuffled_decks(rows, count, random), told)
    noise = random.uniform(*_NOISE, (players, count)) * (rules.points_of(DECK) + rules.most_cards)
    eagerness = random.uniform(0, _MAX_EAGERNESS, noise.shape) * (random.random(noise.shape) < _EAGER)
    steps: list[_Step] = []
    readings: list[list[Readings]] = [[] for _ in judgement.readers]
    for number in range(ROUND_MOVES):
        seat, mover = number % players, rounds.mover
        position, action = _actions(mover, grabs[seat % 2])
        moves = rows.moves(mover.table, position, action)
        after = mover.after_mine(moves)
        shown = features(after)
        leads = judgement.leads(after, shown)
        worth = moves.points + leads
        whim = eagerness[seat, position] * moves.points + noise[seat, position] * random.normal(
            size=len(worth)
        )
        chosen = best_of_each(position, worth + whim)
        rounds.play(moves.only(chosen))
        steps.append(
            _Step(
                shown.T[chosen],
                after[chosen].reply_priors().T,
                action[chosen],
                moves.points[chosen],
                leads[chosen],
                worth[best_of_each(position, worth)],
            )
        )
        for others_before, found in enumerate(readings):
            viewer = rounds.seats[(seat - others_before - 1) % players]
            if viewer.clues is not None:
                found.append(_readings(rounds, viewer, viewer.clues))

    lead = sum(step.points * (-1) ** (number + 1) for number, step in enumerate(steps)) + steps[-1].judged
    return Lesson(
        _outcomes(steps, players, grabs),
        [Readings(*map(np.concatenate, zip(*found, strict=True))) for found in readings],
        float(lead[grabs[0]].mean() - lead[grabs[1]].mean()) / 2,
    )


def best_of_each(position: Ints, worth: Array) -> Ints:
    """Finds each position's move with the highest worth. The moves are in the order of their positions."""
    starts = np.flatnonzero(np.diff(position, prepend=-1))
    tops = np.flatnonzero(worth == np.maximum.reduceat(worth, starts)[position])
    return tops[np.searchsorted(tops, starts)]


def _actions(mover: Positions, grabs: Array) -> tuple[Ints, Ints]:
    """Lists the actions of each position. A grabber has only one."""
    sort = np.where(mover.state[HAND] > 0, mover.rows.appeals(mover.facts), -np.inf).argmax(axis=0)
    grab = sort + mover.rows.sorts * (mover.facts[CARDS, sort, np.arange(len(sort))] == 0)
    position, action = mover.my_actions()
    kept = ~grabs[position] | (action == grab[position])
    return position[kept], action[kept]


def _readings(rounds: Rounds, viewer: Positions, clues: Floats) -> Readings:
    place, seats = viewer.viewer.place, rounds.seats
    held = np.concatenate([seat.state[HAND] > 0 for seat in seats[place + 1 :] + seats[:place]])
    return Readings(clues.T, viewer.prior_odds().reshape(held.shape).T, held.T)


def _outcomes(steps: list[_Step], players: int, grabs: list[Array]) -> Outcomes:
    """Leads are TD(λ) returns, as if each seat made its best move from then on."""
    returns = [step.judged for step in steps]
    for number in reversed(range(ROUND_MOVES - 1)):
        between = steps[number + 1 : number + players]
        lead = sum(step.points * (-1) ** later for later, step in enumerate(between, 1))
        if (own := number + players) < ROUND_MOVES:
            returns[number] = lead + steps[own].best + _LAMBDA * (returns[own] - steps[own].judged)
        else:
            returns[number] = lead + steps[-1].judged * (-1) ** len(between)
    parts = [
        [
            each[~grabs[number % 2]]
            for each in (step.features, returns[number], step.reply_priors, reply.action)
        ]
        for number, (step, reply) in enumerate(pairwise(steps))
    ]
    return Outcomes(*map(np.concatenate, zip(*parts, strict=True)))
