"""The error rates of `tablic test` in a seeded simulation, and the games that duplicate deals save.

python benchmarks/sprt.py [errors] [saving] [points] [--runs 4000] [--deals 1000]
"""

import argparse
import functools
import math
import random

from tablic import BASIC, CLASSIC, Game, Move, Seating, best_move
from tablic.house import careful_bot, greedy_bot
from tablic.referee import Terms
from tablic.testing.comparison import Margins, Score
from tablic.testing.sprt import Sprt, Verdict, expected_share


def simulate(sprt, elo, level, runs, seed):
    """The share of tests that pass, and their mean games. `level` is the share of deals that are split."""
    won = expected_share(elo) - level / 2
    dice, passed, games = random.Random(seed), 0, 0

    @functools.cache
    def verdict(lost, split, won):
        return sprt.weigh({0.0: lost, 0.5: split, 1.0: won}).verdict

    for _ in range(runs):
        deals = [0, 0, 0]
        while (found := verdict(*deals)) == Verdict.UNDECIDED:
            throw = dice.random()
            deals[2 if throw < won else 1 if throw < won + level else 0] += 1
        passed, games = passed + (found == Verdict.PASSED), games + 2 * sum(deals)
    return passed / runs, games / runs


def errors(runs):
    print("elo0 elo1 level deals | asked: false passes | asked: false failures | games")
    for sprt, level in (
        (Sprt(), 0.6),
        (Sprt(), 0.85),
        (Sprt(0, 50), 0.6),
        (Sprt(-30, 30, alpha=0.01, beta=0.1), 0.6),
    ):
        passes, games0 = simulate(sprt, sprt.elo0, level, runs, "elo0")
        rightly, games1 = simulate(sprt, sprt.elo1, level, runs, "elo1")
        rates = (
            f"{asked:.0%} ± {1.96 * math.sqrt(asked * (1 - asked) / runs):.2%}: {found:.2%}"
            for asked, found in ((sprt.alpha, passes), (sprt.beta, 1 - rightly))
        )
        print(sprt.elo0, sprt.elo1, f"{level:.0%}", *rates, f"{(games0 + games1) / 2:.0f}", sep=" | ")


def keeps_low_cards(view):
    """`greedy`, but it lays down the highest of its cheapest cards."""
    move = best_move(view.rules, view.hand, view.table)
    if move.take:
        return move
    return Move(min(view.hand, key=lambda card: (view.rules.points[card], -card.number)))


def forgetful(view):
    """`greedy`, but it overlooks the take when the table holds exactly seven cards."""
    return Move(view.hand[0]) if len(view.table) == 7 else greedy_bot.play(view)


def play(rules, policies, deal, seats):
    game = Game(rules, "saving", deal=deal)
    while not game.over:
        if game.round.pending:
            game.answer(False)
        else:
            game.play(policies[seats[game.round.seat]](game.view()))
    return {"seats": seats, "places": game.places(), "scores": game.scores, "fault": None}


def saving(deals):
    print("against greedy | rules | games | score | level deals | games on fresh cards | saved")
    for name, policy, count in (
        ("a rare change", forgetful, deals),
        ("another lay-down", keeps_low_cards, deals),
        ("careful", careful_bot.play, deals // 4),
    ):
        for rules in (BASIC, CLASSIC):
            score = Score()
            for deal in range(count):
                score.add_deal(
                    [play(rules, (policy, greedy_bot.play), deal, seats) for seats in ([0, 1], [1, 0])]
                )
            fresh = score.games_without_duplicates()
            shares = f"{score.share:.1%} | {score.deal_shares[0.5] / count:.0%}"
            print(name, rules.name, score.games, shares, fresh, f"{1 - score.games / fresh:.0%}", sep=" | ")


def sloppy(view):
    """`greedy`, but it lays down its first card in one position of fifty."""
    return Move(view.hand[0]) if random.random() < 0.02 else greedy_bot.play(view)


def resampled_test(pool, keep, dice):
    """Runs both kinds of test on one stream of real deals, whose bots swap names unless `keep` says so.

    Both are weighed every ten deals. Returns each one's verdict and games.
    """
    sprt, score, margins, found = Sprt(), Score(), Margins(Terms(BASIC, Seating())), {}
    while len(found) < 2:
        for _ in range(10):
            deal = dice.choice(pool)[0 if dice.random() < keep else 1]
            score.add_deal(deal)
            margins.add_deal(deal)
        for by, evidence in (("wins", sprt.weigh(score.deal_shares)), ("points", margins.weigh(sprt))):
            if evidence.verdict != Verdict.UNDECIDED:
                found.setdefault(by, (evidence.verdict, score.games))
    return found


def points(deals, runs):
    """Swapping names at random sets the true gain, in wins, to exactly 0 or 20 Elo."""
    print("greedy against | rules | by | false passes | false failures | games")
    random.seed(1)
    for name, policy, rules in (
        ("slips", sloppy, BASIC),
        ("slips", sloppy, CLASSIC),
        ("another lay-down", keeps_low_cards, CLASSIC),
    ):
        pool, score, dice = [], Score(), random.Random(name)
        for deal in range(deals):
            games = [play(rules, (greedy_bot.play, policy), deal, seats) for seats in ([0, 1], [1, 0])]
            pool.append((games, [game | {"seats": game["seats"][::-1]} for game in games]))
            score.add_deal(games)
        keep = 0.5 + (expected_share(20) - 0.5) / (2 * score.share - 1)
        assert keep <= 1, "these two are less than 20 Elo apart"
        level, better = ([resampled_test(pool, each, dice) for _ in range(runs)] for each in (0.5, keep))
        for by in ("wins", "points"):
            passes = sum(1 for found in level if found[by][0] == Verdict.PASSED) / runs
            failures = sum(1 for found in better if found[by][0] == Verdict.FAILED) / runs
            games = sum(found[by][1] for found in level + better) / (2 * runs)
            print(name, rules.name, by, f"{passes:.1%}", f"{failures:.1%}", f"{games:.0f}", sep=" | ")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["errors", "saving", "points"])
    parser.add_argument("--runs", type=int, default=4000)
    parser.add_argument("--deals", type=int, default=1000)
    options = parser.parse_args()
    if "errors" in options.parts:
        errors(options.runs)
    if "saving" in options.parts:
        saving(options.deals)
    if "points" in options.parts:
        points(3 * options.deals, options.runs // 10)
