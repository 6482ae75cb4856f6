"""The arrays that expert's networks see and learn from must agree with the real engine."""

import os
import re
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tablic import BASIC, CLASSIC, DECK, Move, Round, Seating, View, best_take, legal_moves
from tablic.house import house_program
from tablic.house.expert.features import features
from tablic.house.expert.judgement import trained_judgement, weights_file
from tablic.house.expert.network import Network
from tablic.house.expert.observer import Observer
from tablic.house.expert.table_rows import CARDS, POINTS, TableRows
from tablic.house.expert.tables import Tables
from tablic.house.train_expert import NETWORKS, SHIPPED_ROUNDS
from tablic.house.training.optimizer import Pass
from tablic.house.training.self_play import Rounds, best_of_each


@settings(max_examples=60)
@given(st.sampled_from([BASIC, CLASSIC]), st.permutations(DECK))
def test_a_small_tables_best_takes_are_the_engines(rules, deck):
    rows, tables = TableRows(Tables(rules)), [deck[:size] for size in range(8)]
    for table, row in zip(tables, rows.rows([rows.key(table) for table in tables]), strict=True):
        for card in deck[8:16]:
            take = best_take(rules, card, table)
            points = rules.points_of([card, *take]) + rules.sweep * (len(take) == len(table))
            found = rows.facts[row, [POINTS, CARDS], rows.tables.sort[card]].tolist()
            assert found == ([points, len(take) + 1] if take else [0, 0])


def engines_move(rows, state, sort, table_after):
    """Fails unless the engine has a move that is like the one made in the arrays."""
    card = next(each for each in state.hands[state.mover] if rows.tables.sort[each] == sort)
    for move in legal_moves(state.rules, [card], state.table):
        left = set(state.table) - set(move.take) if move.take else [*state.table, card]
        if rows.rows([rows.key(left)])[0] == table_after:
            return move
    raise AssertionError(f"{card} can't leave that of {state.table}")


@pytest.mark.parametrize("name", SHIPPED_ROUNDS)
def test_rounds_of_training_go_as_on_the_engine_and_show_what_a_view_does(name):
    (rules, seating), random = NETWORKS[name], np.random.default_rng(1)
    rows = TableRows(Tables(rules))
    judgement = trained_judgement(rules, seating, rows.sorts)
    decks = [[DECK[index] for index in random.permutation(len(DECK))] for _ in range(3)]
    states = [Round(rules, deck, seating) for deck in decks]
    sorts = np.array([[rows.tables.sort[card] for card in deck] for deck in decks])
    rounds, leads = Rounds(rows, judgement, sorts, [0, 0]), np.zeros(len(decks))
    observers = [[Observer(rows, judgement.readers) for _ in range(seating.players)] for _ in decks]
    for number in range(48):
        moves = rows.moves(rounds.mover.table, *rounds.mover.my_actions())
        made = moves.only(best_of_each(moves.position, random.random(len(moves.position))))
        trained_on = features(rounds.mover.after_mine(made))
        for index, state in enumerate(states):
            move = engines_move(rows, state, made.sort[index], made.table[index])
            seen = observers[index][state.mover].position(View.of(state), grabbing=False)
            shown = features(seen.after_mine(rows.moves_on([state.table], [move])))
            np.testing.assert_allclose(shown[:, 0], trained_on[:, index], atol=1e-3)
            state.play(move)
            while state.pending:
                state.answer(False)
        rounds.play(made)
        leads += made.points * (-1) ** number
    leads += rounds.seats[0].leftovers()
    assert leads.tolist() == [state.points()[0] - state.points()[1] for state in states]


def test_an_observer_that_is_shown_another_game_forgets_the_first():
    rows = TableRows(Tables(CLASSIC))
    readers = trained_judgement(CLASSIC, Seating(2), rows.sorts).readers
    observer, views = Observer(rows, readers), []
    for choice in (0, -1):
        state = Round(CLASSIC, DECK[::2] + DECK[1::2])
        state.play(Move(state.hands[0][choice]))
        views.append(View.of(state))
    first, second = (observer.position(view, grabbing=False).state for view in views)
    np.testing.assert_array_equal(second, Observer(rows, readers).position(views[1], grabbing=False).state)
    assert not np.array_equal(first, second)


def test_training_sees_the_outputs_that_play_does_and_their_true_slopes():
    network, random = Network(3, 5, 1), np.random.default_rng(0)
    hidden, last = network.layers = [random.normal(size=layer.shape) for layer in network.layers]
    inputs = random.normal(size=(3, 7))
    forward = Pass(network, inputs)
    np.testing.assert_allclose(forward.outputs, network(inputs))
    hidden[2, -1] += 1e-6
    moved = (network(inputs) - forward.outputs)[0] / 1e-6
    np.testing.assert_allclose(moved, last[0, 2] * forward.slopes[0][2], atol=1e-4)


def test_the_weights_take_less_than_2_mib():
    files = house_program("expert").files
    weights = {path: len(content) for path, content in files.items() if path.endswith(".weights")}
    assert set(weights) == {f"expert/{name}.weights" for name in SHIPPED_ROUNDS}
    assert sum(weights.values()) < 2 * 1024**2


@pytest.mark.slow
def test_a_little_training_beats_greedy_and_resumes_where_it_stopped(tmp_path):
    def train(rounds):
        command = [sys.executable, "-m", "tablic.house.train_expert", "basic", f"--rounds={rounds}"]
        command += [f"--out={tmp_path}", f"--checkpoints={tmp_path}"]
        told = subprocess.check_output(command, env=os.environ | {"OPENBLAS_NUM_THREADS": "1"}, text=True)
        return [float(lead) for lead in re.findall(r"lead over greedy (\S+),", told)]

    (at_first,), (resumed,) = train(3072), train(3584)
    assert at_first < 0.5 < resumed
    assert train(3584) == []
    assert (tmp_path / "basic.weights").stat().st_size == weights_file(BASIC, Seating(2)).stat().st_size
