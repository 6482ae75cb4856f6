"""How often expert beats greedy, careful and OpenSpiel's ISMCTS: python benchmarks/strength.py

It needs the extra [rl], and about an hour of one core. Each deal is appended to a file as it ends, so the run
can be stopped, and goes on from there when started again. Exits with 1 on a miss, or if games are missing.
"""

import argparse
import json
import sys
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

from tablic.house import house_program
from tablic.ismcts_program import ISMCTS, ismcts_problem, ismcts_program
from tablic.referee import Bot, Leg, Match, Terms
from tablic.rules import RULE_SETS
from tablic.testing.tally import elo_difference

TARGETS = {"greedy": 0.9, "careful": 0.7, ISMCTS: 0.7}
"""At the default clock."""
DEALS = {Terms.move_ms: 25, 10: 100}
"""By clock, for each opponent and rule set. A deal is two games."""
THRIFTY = 4
"""Stands for the build that a site runs, which plans so many ms a move, on a clock of 10."""
DEALS[THRIFTY] = 50
SEED = "strength"
EXPERT = house_program("expert")

Result = dict[str, Any]


class Deal(NamedTuple):
    opponent: str
    move_ms: int
    rules: str
    number: int


def plan() -> list[Deal]:
    """The clock that has the targets comes first, and its rows of the table grow at the same pace."""
    deals = [
        Deal(opponent, move_ms, rules, number)
        for opponent in TARGETS
        for move_ms, count in DEALS.items()
        for rules in RULE_SETS
        for number in range(count)
    ]
    return sorted(deals, key=lambda deal: (-deal.move_ms, deal.number))


def play(deal: Deal) -> Result:
    """In the sandbox, except against ISMCTS, which can't load there. Of two figures, expert's is first."""
    other = ismcts_program() if deal.opponent == ISMCTS else house_program(deal.opponent)
    is_thrifty = deal.move_ms == THRIFTY
    bots = [Bot("expert", house_program("expert", thrifty=is_thrifty)), Bot(deal.opponent, other)]
    terms = Terms(RULE_SETS[deal.rules], move_ms=10 if is_thrifty else deal.move_ms)
    seed = f"{SEED}/{deal.opponent}/{deal.move_ms}/{deal.rules}"
    match = Match(bots, terms, seed, DEALS[deal.move_ms], sandboxed=deal.opponent != ISMCTS)
    games = []
    for seats in terms.seating.legs():
        game = match.play_leg(Leg(deal.number, seats)).game
        order = [seats.index(bot) for bot in (0, 1)]
        games.append(
            {
                "won": game["winner"] == order[0],
                "faults": [bool(game["fault"]) and game["fault"]["seat"] == seat for seat in order],
                "cpu_ms": [game["usage"][seat]["cpu_ms"] for seat in order],
                "decisions": [game["usage"][seat]["decisions"] for seat in order],
            }
        )
    return {"expert": EXPERT.digest(), "deal": deal, "games": games}


def read(path: Path) -> dict[Deal, Result]:
    """Results of another version of expert don't count, nor does a line that was cut short."""
    results = {}
    for line in path.read_text(encoding="utf-8").splitlines() if path.exists() else []:
        try:
            result = json.loads(line)
        except ValueError:
            continue
        if result["expert"] == EXPERT.digest():
            results[Deal(*result["deal"])] = result
    return results


def wins(results: list[Result]) -> tuple[float, str]:
    """With a 95% interval that counts a deal as one observation. A draw is no win."""
    if not results:
        return 0, "no games"
    shares = Counter(sum(game["won"] for game in result["games"]) / 2 for result in results)
    share, low, high = (1 / (1 + 10 ** (-elo / 400)) for elo in elo_difference(shares))
    return round(share, 9), f"{share:.1%} ({100 * low:.0f} to {100 * high:.0f})"


def report(results: dict[Deal, Result]) -> bool:
    print("| opponent | clock | games | wins | `basic` | `classic` | faults | ms a decision | target |")
    print("|---" * 9 + "|")
    all_met = True
    for move_ms, deals in DEALS.items():
        for opponent, target in TARGETS.items():
            row = {deal: result for deal, result in results.items() if deal[:2] == (opponent, move_ms)}
            games = [game for result in row.values() for game in result["games"]]
            faults, cpu_ms, decisions = (
                [sum(game[key][bot] for game in games) for bot in (0, 1)]
                for key in ("faults", "cpu_ms", "decisions")
            )
            share, told = wins(list(row.values()))
            is_whole, has_target = len(row) == deals * len(RULE_SETS), move_ms == Terms.move_ms
            met = not faults[0] and (share >= target or not has_target)
            all_met &= met and is_whole
            verdict = "unfinished" if not is_whole else "met" if met else "MISSED"
            cells = [
                f"`{opponent}`",
                "10 ms, a site's build" if move_ms == THRIFTY else f"{move_ms} ms",
                str(len(games)),
                told,
                *(wins([row[deal] for deal in row if deal.rules == rules])[1] for rules in RULE_SETS),
                "{} / {}".format(*faults),
                " / ".join(f"{ms / max(1, count):.1f}" for ms, count in zip(cpu_ms, decisions, strict=True)),
                f"{target:.0%}, {verdict}" if has_target else "" if verdict == "met" else verdict,
            ]
            print(f"| {' | '.join(cells)} |")
    return all_met


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--results", type=Path, default=Path("strength.jsonl"), help="default: %(default)s")
    parser.add_argument("--report", action="store_true", help="play nothing, and print the table so far")
    parser.add_argument("--thrifty", action="store_true", help="play only the games of a site's build")
    arguments = parser.parse_args()
    if not arguments.report:
        if problem := ismcts_problem(sandboxed=False):
            sys.exit(f"ISMCTS can't play: {problem}")
        done = read(arguments.results)
        wanted = [deal for deal in plan() if deal.move_ms == THRIFTY or not arguments.thrifty]
        missing = [deal for deal in wanted if deal not in done]
        for count, deal in enumerate(missing):
            print(f"\r{len(missing) - count} deals to go ", end="", file=sys.stderr, flush=True)
            line = json.dumps(play(deal))
            with arguments.results.open("a", encoding="utf-8") as file:
                file.write("\n" + line)  # the line before may have been cut short
        print(file=sys.stderr)
    sys.exit(not report(read(arguments.results)))


if __name__ == "__main__":
    main()
