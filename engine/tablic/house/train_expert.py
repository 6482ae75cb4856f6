"""Trains `expert`'s networks by self-play: `python -m tablic.house.train_expert basic`."""

import time
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np

from tablic.deck import DECK
from tablic.house.expert.network import POINTS_PER_OUTPUT, Judgement, Network, softmax, weights_file
from tablic.house.expert.positions import (
    DEAL_MOVES,
    GRABBING,
    HAND,
    OTHER,
    ROUND_MOVES,
    TOOK_LAST,
    UNSEEN,
    Positions,
)
from tablic.house.expert.table_rows import APPEAL, CARDS, Floats, Ints, TableRows
from tablic.house.expert.tables import Tables
from tablic.round import FIRST_TABLE, HAND_SIZE
from tablic.rules import RULE_SETS, Rules

ROUNDS_AT_ONCE = 512
_GRABBERS = 3 / 16
"""The share of each seat's rounds in which it plays as `greedy` does, and the other seat knows that."""
_LAMBDA = 0.6
_RATE = 2e-3
_BATCH = 512
_MAX_TABLES = 1_000_000


class Lesson(NamedTuple):
    """Positions just after a move, with what came of them."""

    features: Floats
    leads: Floats
    reply_priors: Floats
    replies: Ints
    """The opponent's action, or -1 if the round was over or it made a short move."""
    lead_over_grabbers: float


class Adam:
    def __init__(self, network: Network) -> None:
        self._network = network
        self._gradient, self._mean, self._square = np.zeros((3, len(network.weights)), np.float32)
        self._steps = 0

    def step(self, activations: list[Floats], error: Floats, rate: float) -> None:
        """`error` is the gradient of the loss by the outputs."""
        network = self._network
        for depth, (matrix, bias) in reversed(list(enumerate(network.as_layers(self._gradient)))):
            matrix[:], bias[:] = activations[depth].T @ error, error.sum(axis=0)
            if depth:
                error = error @ network.layers[depth][0].T * (activations[depth] > 0)
        self._steps += 1
        self._mean += 0.1 * (self._gradient - self._mean)
        # The constants keep the moments of unused weights from becoming subnormal, which is very slow.
        self._mean += 1e-12
        self._square += 0.002 * (self._gradient**2 + 1e-12 - self._square)
        rate *= min(1, self._steps / 200) * (1 - 0.998**self._steps) ** 0.5
        network.weights -= rate * (self._mean / np.sqrt(self._square) + 0.01 * network.weights)


def self_play(rows: TableRows, judgement: Judgement, noise: float, random: np.random.Generator) -> Lesson:
    """Both seats make the move that is judged best, give or take some noise. Leads are TD(λ) returns."""
    tables, rounds = rows.tables, np.arange(ROUNDS_AT_ONCE)
    decks = random.permuted(np.tile([tables.sort[card] for card in DECK], (len(rounds), 1)), axis=1)
    share = int(_GRABBERS * len(rounds))
    grabs = [rounds // share == seat for seat in (0, 1)]
    seats = [_first_positions(rows, decks, seat, grabs[1 - seat]) for seat in (0, 1)]
    features, judged, won, actions, priors = [], [], [], [], []
    for number in range(ROUND_MOVES):
        seat = number % 2
        if number % DEAL_MOVES == 0:
            for index, positions in enumerate(seats):
                hand = _counted(rows, decks[:, FIRST_TABLE + number + index * HAND_SIZE :][:, :HAND_SIZE])
                positions.state[:, HAND] += hand
                positions.state[:, UNSEEN] -= hand
        mover = seats[seat]
        position, action = _actions(mover, grabs[seat])
        moves = rows.moves(mover.table, position, action)
        after = mover.after_mine(moves)
        shown = after.features()
        leads = judgement.leads(after, shown)
        worth = moves.points + leads + noise * random.standard_normal(len(leads))
        chosen = np.lexsort((-worth, position))[np.searchsorted(position, rounds)]
        made = rows.moves(mover.table, rounds, action[chosen])
        seats[seat], seats[1 - seat] = after[chosen], seats[1 - seat].after_theirs(made)
        features.append(shown[chosen])
        judged.append(leads[chosen])
        won.append(made.points)
        actions.append(action[chosen])
        priors.append(seats[seat].reply_priors())

    last = seats[1].leftovers()
    returns = [last] * (ROUND_MOVES - 2) + [-last - won[-1], last]
    for number in reversed(range(ROUND_MOVES - 2)):
        later = (1 - _LAMBDA) * judged[number + 2] + _LAMBDA * returns[number + 2]
        returns[number] = won[number + 2] - won[number + 1] + later
    lead = np.sum(won[1::2], axis=0) - np.sum(won[::2], axis=0) + last
    learns = np.concatenate([~grabs[number % 2] for number in range(ROUND_MOVES - 1)])
    reply_priors, replies = np.concatenate(priors[:-1])[learns], np.concatenate(actions[1:])[learns]
    replies[reply_priors[np.arange(len(replies)), replies] < -30] = -1
    return Lesson(
        np.concatenate(features[:-1])[learns],
        np.concatenate(returns[:-1])[learns],
        reply_priors,
        replies,
        float(lead[grabs[0]].mean() - lead[grabs[1]].mean()) / 2,
    )


def _counted(rows: TableRows, cards: Ints) -> Floats:
    counts: Floats = np.eye(rows.sorts, dtype=np.float32)[cards].sum(axis=1)
    return counts


def _first_positions(rows: TableRows, decks: Ints, seat: int, facing_grabber: np.ndarray) -> Positions:
    state = np.zeros((len(decks), OTHER + 1, rows.sorts), np.float32)
    state[:, UNSEEN] = _counted(rows, decks[:, FIRST_TABLE:])
    state[:, OTHER, TOOK_LAST] = 1 if seat else -1
    state[:, OTHER, GRABBING] = facing_grabber
    heaps = [sum(rows.tables.unit[sort] for sort in table) for table in decks[:, :FIRST_TABLE].tolist()]
    return Positions(rows, rows.rows(heaps), state, 0)


def _actions(mover: Positions, grabs: np.ndarray) -> tuple[Ints, Ints]:
    """A grabber has only one."""
    facts = mover.rows.facts[mover.table]
    sort = np.where(mover.state[:, HAND] > 0, facts[:, APPEAL], -np.inf).argmax(axis=1)
    grab = sort + mover.rows.sorts * (facts[np.arange(len(sort)), CARDS, sort] == 0)
    position, action = mover.my_actions()
    kept = ~grabs[position] | (action == grab[position])
    return position[kept], action[kept]


def train(rules: Rules, rounds: int, seed: int) -> Judgement:
    random, rows = np.random.default_rng(seed), TableRows(Tables(rules))
    judgement = Judgement.blank(rows.sorts)
    for network in judgement:
        for matrix, _ in network.layers:
            scale = 0.1 if matrix is network.layers[-1][0] else 1.4
            matrix[:] = random.standard_normal(matrix.shape) * scale / len(matrix) ** 0.5
    lead_trainer, reply_trainer = Adam(judgement.lead), Adam(judgement.reply)
    lessons, recent = max(1, rounds // ROUNDS_AT_ONCE), []
    for number in range(lessons):
        to_go = 1 - number / lessons
        rows = rows if len(rows) < _MAX_TABLES else TableRows(Tables(rules))
        rows.tables.forget_beyond(_MAX_TABLES / 10)
        lesson = self_play(rows, judgement, 0.06 + 0.1 * to_go, random)
        order = random.permutation(len(lesson.leads))
        for index, batch in enumerate(np.array_split(order, len(order) // _BATCH)):
            activations = judgement.lead.activations(lesson.features[batch])
            error: Floats = activations[-1] - lesson.leads[batch, None] / np.float32(POINTS_PER_OUTPUT)
            lead_trainer.step(activations, error, _RATE * to_go)
            if index % 2 == 0:
                known = batch[lesson.replies[batch] >= 0]
                activations = judgement.reply.activations(lesson.features[known])
                error = softmax(activations[-1] + lesson.reply_priors[known])
                error[np.arange(len(known)), lesson.replies[known]] -= 1
                reply_trainer.step(activations, error, 2 * _RATE * to_go)
        recent.append(lesson.lead_over_grabbers)
        if len(recent) >= lessons / 20:
            played, seconds = (number + 1) * ROUNDS_AT_ONCE, time.process_time()
            click.echo(f"{played:9,} rounds, {seconds:4.0f} s: {np.mean(recent):+.2f} a round against greedy")
            recent = []
    return judgement


@click.command(help=__doc__)
@click.argument("rules", type=click.Choice(list(RULE_SETS)))
@click.option("--rounds", type=click.IntRange(1), default=500_000, show_default=True)
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), help="[default: the shipped file]")
def main(rules: str, rounds: int, seed: int, out: Path | None) -> None:
    out = out or weights_file(RULE_SETS[rules])
    assert out
    out.write_bytes(train(RULE_SETS[rules], rounds, seed).to_bytes())


if __name__ == "__main__":
    main()
