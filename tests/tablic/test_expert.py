import gc
from functools import cache
from math import inf
from random import Random

import pytest
from hypothesis import given, settings

from tablic import BASIC, CLASSIC, DECK, Game, Move, Round, Seating, View, card, cards, is_short, legal_moves
from tablic.house import greedy_bot, house_program
from tablic.house.expert.batches import BatchingExpert
from tablic.house.expert.budget import Budget
from tablic.house.expert.clock import Clocked
from tablic.house.expert.history import Habits, passed_over
from tablic.house.expert.judgement import reply_chances, trained_judgement
from tablic.house.expert.observer import Observer
from tablic.house.expert.player import Expert
from tablic.house.expert.table_rows import TableRows
from tablic.house.expert.tables import Tables
from tablic.referee import Bot, Leg, Match, Terms
from tests.tablic import brute_force
from tests.tablic.strategies import RULE_SETS, SEATINGS, positions


def greedy_until(game, moves):
    while len(game.round.turns) < moves:
        game.play(greedy_bot.play(game.view()))
    return game


def lead_over_greedy(rules, seating, deals, work, kind=Expert):
    """A round, with the expert in one seat, or in both of a pair."""
    total = 0
    for deal in range(deals):
        for side in range(seating.sides):
            game, experts = Game(rules, "lead", seating, 1, deal), [kind(rules) for _ in range(4)]
            state = game.round
            while not state.over:
                view = game.view()
                if view.pending:
                    game.answer(False)
                elif view.side == side:
                    game.play(experts[view.seat].play(view, Budget(work)))
                else:
                    game.play(greedy_bot.play(view))
            points = state.points()
            total += points[side] - (sum(points) - points[side]) / (seating.sides - 1)
    return total / deals / seating.sides


@settings(max_examples=150)
@given(positions(most=6))
def test_its_own_capturing_agrees_with_the_plain_rules(position):
    rules, hand, table = position
    tables = Tables(rules)
    for played in hand:
        sort, legal = tables.sort[played], brute_force.moves(rules, [played], table)
        every = {tables.heap(take) for _, take in legal}
        full = {tables.heap(take) for (_, take), short in legal.items() if not short}
        assert set(tables.takes(tables.heap(table), sort, short=True)) == every
        assert set(tables.takes(tables.heap(table), sort, short=False)) == full
        assert tables.best(tables.heap(table))[sort] in full


def perfect_lead(state):
    """Of seat 0, by trying every move and every challenge on the engine."""

    @cache
    def lead(steps):
        position = state.copy()
        for step in steps:
            position.answer(step) if position.pending else position.play(step)
        if position.over:
            return position.points()[0] - position.points()[1]
        following = (False, True) if position.pending else position.options().moves
        return (min if position.seat else max)(lead((*steps, step)) for step in following)

    return lead


@pytest.mark.parametrize("rules", RULE_SETS, ids=repr)
@pytest.mark.slow
def test_the_last_deal_is_solved_exactly(rules):
    losses = set()
    for deal in range(8):
        game, random = greedy_until(Game(rules, "solved", deal=deal), 42 + deal % 2), Random(deal)
        state, expert = game.round, Expert(rules)
        if len(state.table) > 3:
            continue
        lead, steps = perfect_lead(state.copy()), ()
        while not state.over:
            view, sign = game.view(), -1 if state.seat else 1
            if view.pending:
                gain = sign * (lead((*steps, True)) - lead((*steps, False)))
                assert expert.gain_by_challenge(view, Budget(inf)) == (gain, True)
                step = random.random() < 0.5
                game.answer(step)
            else:
                step = random.choice(view.options)
                _, lost, exact = expert.judge(view, Budget(1e9), step)
                assert (lost, exact) == (sign * (lead(steps) - lead((*steps, step))), True)
                assert lead((*steps, expert.play(view, Budget(1e9)))) == lead(steps)
                losses.add(lost)
                game.play(step)
            steps += (step,)
    assert len(losses) > 2


@pytest.mark.parametrize("rules", [BASIC, CLASSIC], ids=repr)
def test_a_whole_last_deal_is_solved_on_the_default_clock(rules):
    for deal in range(3):
        view = greedy_until(Game(rules, "whole", deal=deal), 36).view()
        view.move_ms, view.bank_ms = Terms.move_ms, Terms.bank_ms
        assert Expert(rules).judge(view, Budget(Clocked(inf).budget(view).left)).exact


def test_a_last_deal_that_is_solved_only_in_part_still_gets_the_best_move_found():
    view = greedy_until(Game(CLASSIC, "whole"), 38).view()
    budget = Budget(1e9)
    assert Expert(CLASSIC).judge(view, budget).exact
    almost = Expert(CLASSIC).judge(view, Budget(1e9 - budget.left - 20))
    assert not almost.exact
    assert Expert(CLASSIC).judge(view, Budget(1e9), almost.best).lost == 0


@pytest.mark.parametrize(
    ("rules", "seating", "deals", "least"),
    [
        (BASIC, Seating(2), 15, 2.5),
        (CLASSIC, Seating(2), 15, 4),
        (BASIC.changed(faces="rank"), Seating(2), 12, 1),
        (CLASSIC, Seating(3), 10, 0.5),
        (BASIC, Seating(4, teams=True), 15, 2),
        (CLASSIC, Seating(4, teams=True), 15, 2),
        (CLASSIC.changed(sweep=2), Seating(4, teams=True), 12, 1),
    ],
    ids=str,
)
@pytest.mark.slow
def test_it_outscores_greedy(rules, seating, deals, least):
    assert lead_over_greedy(rules, seating, deals, 600) > least


@pytest.mark.slow
def test_in_pairs_without_a_network_it_simulates_in_batches_and_outscores_greedy(monkeypatch):
    monkeypatch.delattr("tablic.house.expert.playouts.Playouts.values")
    assert lead_over_greedy(CLASSIC.changed(sweep=2), Seating(4, teams=True), 8, 4000, BatchingExpert) > 2


ODD = BASIC.changed(values={rank: [value % 3] for value, rank in enumerate("23456789TJQK")} | {"A": [0, 2]})


@pytest.mark.parametrize("rules", [*RULE_SETS, ODD], ids=repr)
@pytest.mark.parametrize("seating", SEATINGS, ids=repr)
def test_it_plays_legally_in_every_variant_and_when_challenged(rules, seating):
    game, random, expert = Game(rules, "variants", seating, target=1), Random(5), Expert(rules)
    while not game.over:
        view, budget = game.view(), Budget(random.choice([0, 300, 1500]))
        if view.pending:
            game.answer(view.seat != 0 or expert.challenge(view, budget))
        else:
            game.play(expert.play(view, budget) if view.seat == 0 else random.choice(view.options))
    assert len(game.rounds[0].turns) == 48


@pytest.mark.parametrize("rules", [BASIC, CLASSIC, ODD], ids=repr)
@pytest.mark.parametrize("moves", [10, 13, 24, 40])
def test_it_takes_from_a_table_that_everyone_has_only_added_to(rules, moves):
    game = Game(rules, "crowded")
    for _ in range(moves):
        game.play(Move(game.view().hand[0]))
        if game.round.pending:
            assert Expert(rules).challenge(game.view(), Budget(1500)) in (False, True)
            game.answer(False)
    game.play(move := Expert(rules).play(game.view(), Budget(1500)))
    assert move.take


def deck_that_begins(text):
    return [*cards(text), *(each for each in DECK if each not in cards(text))]


def opening(rules, table, leader, other):
    return Round(rules, deck_that_begins(f"{table} {leader} {other}"))


@pytest.mark.parametrize("rules", [CLASSIC, CLASSIC.changed(sweep=2)], ids=["networks", "playouts"])
def test_it_lays_down_a_king_that_only_it_can_take_rather_than_invite_a_sweep(rules):
    view = View.of(opening(rules, "KC KD 9H 9C", "KH KS 7S 3C 6S 8S", "2S 3S 4S 5H 5S 2H"))
    laid, taken = (
        Expert(rules).judge(view, Budget(10_000), Move(card("KH"), take)) for take in ((), cards("KC KD"))
    )
    assert laid.lost + 0.5 < taken.lost


def test_it_challenges_only_when_that_pays():
    def would_challenge(table, own_hand):
        state = opening(BASIC, table, "8H 9C 9D 9H 9S 7S", own_hand)
        state.play(Move(card("8H")))
        return Expert(BASIC).challenge(View.of(state), Budget(3000))

    assert would_challenge("8D TD 6C 4C", "TC 5C 5D 3C 3D 7C")  # the full take leaves it a sweep
    assert not would_challenge("8D AC 7D KD", "8S 5C 5D 3C 3D 4C")  # it would rather take everything itself


def test_a_card_that_would_have_taken_is_thought_unlikely():
    state, tables = opening(CLASSIC, "TD 9H 9C KC", "2S 3S 4S 5H 5S 2H", "7S 7C 6S 8S 8H 6H"), Tables(CLASSIC)
    state.play(Move(card("2S")))
    passed = passed_over(tables, View.of(state), 0)
    assert passed[tables.sort["TC"]] > passed[tables.sort["9S"]] > passed[tables.sort["7H"]] < 0.01
    rows, judgement = TableRows(tables), trained_judgement(CLASSIC, state.seating, tables.sorts)
    root = Observer(rows, judgement.readers).position(View.of(state), grabbing=False)
    assert root.holds[0, tables.sort["TC"]] < root.holds[0, tables.sort["JC"]] / 2
    after = root.after_mine(rows.moves_on([state.table], [Move(card("8S"))]))
    replies = reply_chances(after, judgement.leads_and_replies(after)[1])[0]
    assert replies[tables.sort["TC"]] < replies[tables.sort["JC"]] / 2


@pytest.mark.parametrize("rules", [BASIC, CLASSIC], ids=repr)
def test_it_tells_a_player_who_always_grabs_from_one_who_does_not(rules):
    def seems_to_grab(opponent):
        game, habits = Game(rules, "habits"), Habits(Tables(rules))
        while len(game.round.turns) < 40:
            game.play(opponent(game.view()) if game.round.seat else greedy_bot.play(game.view()))
            habits.watch(game.view(0))
        return habits.grabbing

    assert seems_to_grab(greedy_bot.play)
    assert not seems_to_grab(lambda view: next(legal_moves(rules, view.hand, view.table, short=False)))


def test_it_expects_challenges_from_one_who_has_made_them():
    def chance_after(answer):
        game, habits = Game(BASIC, "doubts"), Habits(Tables(BASIC))
        while len(game.round.turns) < 30:
            view = game.view()
            tactical = [Move(each) for each in view.hand if is_short(BASIC, Move(each), view.table)]
            if view.pending:
                game.answer(answer)
            else:
                game.play(tactical[0] if tactical and not view.seat and not view.replay else view.options[0])
        habits.watch(game.view(0))
        assert (habits.short_move_risk > 0) == answer
        return habits.challenge_chance

    assert chance_after(False) < 0.2 < 0.8 < chance_after(True)


@pytest.mark.parametrize(
    "terms",
    [
        Terms(target=1, memory_mib=128),
        Terms(CLASSIC, target=1, move_ms=1, bank_ms=500),
        Terms(ODD, Seating(4, teams=True), target=1),
        Terms(CLASSIC, Seating(4, teams=True), target=1, move_ms=10, bank_ms=100),
    ],
    ids=["least memory", "shortest clock", "odd rules", "pairs"],
)
def test_it_plays_in_the_sandbox_without_a_fault(terms):
    bots = [Bot("expert", house_program("expert", thrifty=True)), Bot("random", house_program("random"))]
    report = Match(bots, terms, "walls", 1, sandboxed=True).play_leg(Leg(0, terms.seating.legs()[0]))
    assert report.fault is None
    assert report.game["winner"] == 0


def test_it_plans_less_on_a_site_and_keeps_clear_of_an_empty_bank():
    def work(most_ms, move_ms, bank_ms, moves=0):
        view = greedy_until(Game(BASIC, "clock"), moves).view()
        view.move_ms, view.bank_ms = move_ms, bank_ms
        budget = Clocked(most_ms).budget(view)
        return budget and budget.left

    assert work(4, 100, 2000) == work(250, 4, 2000) == work(250, 100, 2000) / 25
    assert work(250, 100, 2000, moves=36) > 5 * work(250, 100, 2000)
    assert work(250, 100, 0, moves=36) == work(250, 100, 0)
    assert work(250, 5, 0) is None


@pytest.mark.parametrize("rules", [CLASSIC, ODD], ids=["networks", "playouts"])
def test_searches_that_are_cut_off_leave_no_garbage_since_it_never_collects_any(rules):
    views = [greedy_until(Game(rules, "garbage"), moves).view() for moves in (2, 36, 38)]
    expert = Expert(rules)
    gc.collect()
    gc.disable()
    try:
        for view in views * 2:
            expert.play(view, Budget(1500))
        assert gc.collect() == 0
    finally:
        gc.enable()


def test_a_search_stops_at_its_deadline_whatever_work_is_left():
    budget = Budget(1e9, seconds=0.02)
    Expert(CLASSIC).play(Game(CLASSIC, "slow", Seating(3)).view(), budget)
    assert 1e9 - budget.left < 100_000
