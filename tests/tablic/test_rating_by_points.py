"""Ratings from points and wins, the luck of the cards, and `tablic rate`."""

import json
from pathlib import Path
from random import Random

import numpy as np
import pytest

from tablic import BASIC, CLASSIC, Game, Move, Seating, best_move
from tablic.ratings import DealTotals, Link, fit, fit_deals, fit_records
from tablic.ratings.evidence import evidence_of
from tablic.ratings.luck import luck_of_games
from tablic.records.write import game_json, record_head
from tablic.referee import Terms
from tablic.testing.comparison import margin, margins_less_luck


def played(names, slips, deals, rules=BASIC, seating=None, seed="seed"):
    """Makes a real record of greedy bots that lay a card down with their own chances."""
    seating, random, games = seating or Seating(), Random(seed), []
    for deal in range(deals):
        for leg in seating.legs():
            game = Game(rules, seed, seating, 1, deal)
            while not game.over:
                state = game.round
                if state.pending:
                    game.answer(False)
                elif random.random() < slips[leg[state.seat]]:
                    game.play(Move(state.hands[state.seat][0]))
                else:
                    game.play(best_move(rules, state.hands[state.seat], state.table))
            games.append(game_json(game, leg, game.places(), None))
    return record_head(rules, seating, 1, seed, names) | {"games": games}


def made_up(names, leads):
    games = [
        {"deal": number // 2, "seats": [0, 1], "scores": [30 + lead, 30], "rounds": []}
        | {"places": [1, 2] if lead > 0 else [2, 1], "winner": int(lead < 0), "fault": None}
        for number, lead in enumerate(leads)
    ]
    return record_head(BASIC, Seating(), 21, "seed", names) | {"games": games}


@pytest.mark.parametrize(
    ("rules", "seating"), [(BASIC, Seating()), (CLASSIC, Seating(3)), (CLASSIC, Seating(4, True))]
)
def test_luck_has_a_mean_of_zero_for_a_weak_bot_too_and_follows_the_score(rules, seating):
    games = played("abc"[: seating.sides], [0.4, 0, 0], 72 // len(seating.legs()), rules, seating)["games"]
    luck, scores = luck_of_games(rules, seating, games), np.array([game["scores"] for game in games])
    own = np.array([game["seats"].index(0) for game in games])
    lucky, ahead = (
        (each - each.mean(axis=1, keepdims=True))[range(len(games)), own] for each in (luck, scores)
    )
    assert abs(lucky.mean()) < 2.5 * lucky.std() / np.sqrt(len(games)) < -ahead.mean()
    assert np.corrcoef(lucky, ahead)[0, 1] > 0.25


def test_luck_is_taken_out_only_where_the_bots_are_slow():
    games, terms = played("ab", [0, 0], 2)["games"], Terms(BASIC, Seating(), 1)
    quick, slow = ([game | {"usage": [{"cpu_ms": ms}] * 2} for game in games] for ms in (100, 150))
    assert (
        margins_less_luck(quick, terms)
        == [margin(game, 1) for game in games]
        != margins_less_luck(slow, terms)
    )


def test_of_two_unbeaten_bots_the_one_with_the_wider_leads_is_ahead():
    rated = fit_records(
        [made_up([name, "base"], [lead] * 8) for name, lead in (("good", 6), ("best", 18))], "base"
    )
    assert 1500 < rated["good"].elo < rated["best"].elo - 200


def test_with_many_games_padding_and_giving_up_gain_and_lose_nothing():
    def rated(wins, losses, times):
        found = evidence_of(made_up("ab", [wins, losses, losses, wins, wins, wins, losses, losses]))[0, 1]
        return fit_deals([(0, 1, *np.array(DealTotals.of(0, 1, found)[2:]) * times)], anchor=1)[0].elo

    assert rated(25, -1, 1) > 1600 > 1400 > rated(1, -25, 1)
    assert [rated(25, -1, 2000), rated(1, -25, 2000)] == pytest.approx([1500, 1500], abs=5)


def test_a_fault_is_a_whole_loss_whatever_the_score_was():
    record = made_up("ab", [20, 20])
    for game in record["games"]:
        game |= {"places": [2, 1], "winner": 1, "fault": {"seat": 0, "kind": "crash", "message": ""}}
    assert evidence_of(record)[0, 1][1::3] == (0, 0)


def test_a_bot_that_sometimes_faults_reads_as_its_wins_say_and_resigning_gains_nothing():
    def rated(is_fault):
        record = made_up("ab", np.random.default_rng(1).normal(0, 8.8, 200).round().astype(int).tolist())
        for number, game in enumerate(record["games"]):
            if is_fault(number, game["scores"][0] - 30):
                game |= {
                    "places": [2, 1],
                    "scores": [5, 5],
                    "fault": {"seat": 0, "kind": "crash", "message": ""},
                }
        found = evidence_of(record)[0, 1]
        return fit_deals([DealTotals.of(0, 1, found)], 1)[0].elo, fit(
            [(0, 1, found.wins, 200 - found.wins)], 1
        )[0].elo

    by_points, by_wins = rated(lambda number, lead: number % 10 < 3)
    assert by_points == pytest.approx(by_wins, abs=25)
    assert rated(lambda number, lead: lead < -10)[0] < rated(lambda number, lead: False)[0] + 10


def test_throwing_points_in_one_version_does_not_lift_the_next():
    def totals(bot, win, loss, times):
        found = evidence_of(made_up("ab", [win, loss, loss, win, win, win, loss, loss]))[0, 1]
        return (bot, 0, *np.array(DealTotals.of(0, 1, found)[2:]) * times)

    rated = fit_deals([totals(1, 7, -25, 75), totals(2, 7, -7, 20)], 0, links=[Link(2, 1)])
    assert rated[2].elo < 1510


def test_many_barely_played_versions_widen_nobody_elses_interval():
    field = [DealTotals(a, b, 24, 12, 12, 18) for a in range(8) for b in range(a)]
    uploads = [DealTotals(version, version % 7 + 1, 8, 4, 4, 6) for version in range(8, 38)]
    links = [Link(version, version - 1 if version > 8 else 0) for version in range(8, 38)]
    before, after = fit_deals(field)[3], fit_deals(field + uploads, links=links)[3]
    assert after.high - after.low <= before.high - before.low


def test_a_newcomers_interval_holds_in_a_class_whose_other_bots_are_all_the_starter():
    def totals(a, b, leads):
        return DealTotals.of(a, b, evidence_of(made_up("ab", leads))[0, 1])

    copies = [totals(a, b, [5, -5] * 4) for a in range(20) for b in range(a)]
    held = []
    for matches in np.random.default_rng(1).normal(0, 8.8, (200, 3, 8)).tolist():
        newcomer = fit_deals(copies + [totals(20, *match) for match in enumerate(matches)], 0)[20]
        held.append(newcomer.low < 1500 < newcomer.high)
    assert np.mean(held) >= 0.9


def test_a_pairs_evidence_is_the_same_from_either_side():
    record = played("ab", [0.2, 0], 3)
    swapped = record | {
        "games": [game | {"seats": [1 - each for each in game["seats"]]} for game in record["games"]]
    }
    assert evidence_of(swapped)[0, 1] == pytest.approx(evidence_of(record)[0, 1].reversed())


def test_totals_without_points_are_rated_by_their_wins():
    assert fit_deals([DealTotals(0, 1, 400, 300, 200, 520)])[0].elo == pytest.approx(
        fit([(0, 1, 300, 100)])[0].elo
    )


def test_a_link_gives_way_to_the_games():
    def lead(wins):
        totals = [DealTotals(0, 1, 2000, 1000, 1000, 1500), DealTotals(2, 1, 80, wins, 40, 1.5 * wins)]
        rated, alone = (fit_deals(totals, 0, links=links)[2].elo - 1500 for links in ([Link(2, 0)], []))
        return rated / alone

    assert lead(44) < 0.6 < 0.85 < lead(12)


@pytest.mark.parametrize("seating", [Seating(), Seating(3), Seating(4, True)])
def test_the_command_prints_what_the_function_returns(tablic, seating):
    names = ["weak", "strong", "also strong"][: seating.sides]
    records = [played(names, [0.7, 0, 0], 2, seating=seating, seed=seed) for seed in "xy"]
    Path("records/more").mkdir(parents=True)
    Path("records/one.json").write_text(json.dumps(records[0]), "utf-8-sig")
    Path("records/more/two.JSON").write_text(json.dumps(records[1]))
    Path("records/notes.txt").write_text("not a record")
    printed = json.loads(tablic("rate", "records", "--anchor=weak", "--json").output)
    games = 4 * len(seating.legs())
    assert printed == {
        name: pytest.approx({**each._asdict(), "games": games})
        for name, each in fit_records(records, "weak").items()
    }
    assert printed["weak"]["elo"] == 1500 < printed["strong"]["elo"]
    assert tablic("rate", "records").output.splitlines()[-2].split()[1] == "weak"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"target": 2}, "second.json: it has other rules, seating or target"),
        ({"format": 7}, "second.json: format"),
        (
            {"games": [made_up("ab", [1])["games"][0] | {"scores": [1]}]},
            "game 1: its seats, scores or places",
        ),
        ({"games": [made_up("ab", [1])["games"][0] | {"usage": 5}]}, "game 1: its usage"),
    ],
)
def test_a_record_that_does_not_fit_is_named(tablic, change, cause):
    Path("records").mkdir()
    assert "holds no record" in tablic("rate", "records").output
    Path("records/first.json").write_text(json.dumps(made_up("ab", [1, 1])))
    assert "No record has a bot named c" in tablic("rate", "records", "--anchor=c").output
    Path("records/second.json").write_text(json.dumps(made_up("ab", [1, 1]) | change))
    assert cause in tablic("rate", "records").output
