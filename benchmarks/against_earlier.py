"""How expert does against its version of release 71c3fab: python benchmarks/against_earlier.py [ROW...]

It reads that version from git. All rows take about 100 minutes of one core. Each deal is appended to a file
as it ends, so the run can be stopped, and goes on from there when started again. Exits with 1 on a miss, or
if games are missing.
"""

import argparse
import hashlib
import json
import math
import re
import statistics
import subprocess
import sys
from collections import Counter
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from bots_sandbox import Program
from tablic import BASIC, CLASSIC, Seating
from tablic.house import HOUSE_VERSIONS, MAX_MS, THRIFTY_MS, house_program
from tablic.house.expert.judgement import weights_file
from tablic.referee import Bot, Leg, Match, Terms
from tablic.testing.tally import Z_95, elo_difference

RELEASE = "71c3fab"
ROOT = Path(__file__).parent.parent
PAIRS = Seating(4, teams=True)
HOUSE_RULES = CLASSIC.changed(name="house", sweep=2, challenges=True)

Result = dict[str, Any]


class Row(NamedTuple):
    terms: Terms
    games: int
    target: float | None = None
    """The share of wins to reach. Without one, expert must be no worse than its earlier version."""
    thrifty: bool = True
    opponent: str | None = None
    """If there is one, both versions play the same deals against it. Otherwise they play each other."""


ROWS = {
    **{f"{rules.name}/site": Row(Terms(rules), 1000, 0.58) for rules in (BASIC, CLASSIC)},
    **{f"{rules.name}/10ms": Row(Terms(rules, move_ms=10), 1000, 0.58, False) for rules in (BASIC, CLASSIC)},
    **{f"{rules.name}/100ms": Row(Terms(rules), 300, 0.55, False) for rules in (BASIC, CLASSIC)},
    "classic-pairs/site": Row(Terms(CLASSIC, PAIRS), 1000, 0.56),
    "classic-pairs/10ms": Row(Terms(CLASSIC, PAIRS, move_ms=10), 300, 0.56, False),
    "basic-pairs/site": Row(Terms(BASIC, PAIRS), 300, 0.56),
    **{
        f"{rules.name}/{opponent}": Row(Terms(rules), 200, opponent=opponent)
        for rules in (BASIC, CLASSIC)
        for opponent in ("careful", "tutorial")
    },
    "house-rules/site": Row(Terms(HOUSE_RULES), 200),
    "three/site": Row(Terms(BASIC, Seating(3)), 120),
    "four/site": Row(Terms(CLASSIC, Seating(4)), 120),
}


@cache
def earlier_expert(*, thrifty: bool) -> Program:
    """Builds the program as the release did."""

    def git(*arguments: str) -> bytes:
        return subprocess.check_output(["git", "-C", str(ROOT), *arguments])

    folder = f"{RELEASE}:engine/tablic/house/expert"
    names = git("ls-tree", "--name-only", folder).decode().split()
    files = {f"expert/{name}": git("show", f"{folder}/{name}") for name in names}
    module, most_ms = ("clock", THRIFTY_MS) if thrifty else ("batches", MAX_MS)
    entry = f"from expert.{module} import main\n\nmain(most_ms={most_ms})\n"
    return Program({"bot.py": entry.encode(), **files}, "python", "bot.py")


def other_program(name: str) -> Program:
    if name != "tutorial":
        return house_program(name)
    tutorial = (ROOT / "docs/authors/first-bot.md").read_text(encoding="utf-8")
    search_bot = re.findall(r"```python\n(.*?)```", tutorial, re.DOTALL)[-1]
    return Program({"bot.py": search_bot.encode()}, "python", "bot.py")


@cache
def edition(name: str) -> str:
    """Identifies how expert plays in a row, so that training one network voids only that one's results."""
    terms = ROWS[name].terms
    path = weights_file(terms.rules, terms.seating)
    weights = path.read_bytes() if path and path.exists() else b""
    return f"{HOUSE_VERSIONS['expert']}/{hashlib.sha256(weights).hexdigest()[:16]}"


def deals_of(row: Row) -> int:
    return math.ceil(row.games / len(row.terms.seating.legs()))


def play(name: str, deal: int) -> Result:
    row = ROWS[name]
    new, earlier = house_program("expert", thrifty=row.thrifty), earlier_expert(thrifty=row.thrifty)
    result: Result = {"row": name, "edition": edition(name), "deal": deal}
    if row.opponent is None:
        return result | play_deal(name, deal, new, earlier)
    opponent = other_program(row.opponent)
    return (
        result | play_deal(name, deal, new, opponent) | {"earlier": play_deal(name, deal, earlier, opponent)}
    )


def play_deal(name: str, deal: int, program: Program, opponent: Program) -> Result:
    """Plays each leg in the sandbox. Of two figures, the second is that of the opponent's seats."""
    terms = ROWS[name].terms
    sides, legs = terms.seating.sides, terms.seating.legs()
    bots = [Bot("expert", program), *[Bot("opponent", opponent)] * (sides - 1)]
    match = Match(bots, terms, f"against earlier/{name}", deal + 1, sandboxed=True)
    won, lead, faults, cpu_ms, decisions = 0, 0.0, [0, 0], [0, 0], [0, 0]
    for seats in legs:
        game, side = match.play_leg(Leg(deal, seats)).game, seats.index(0)
        won += game["winner"] == side
        lead += game["scores"][side] - (sum(game["scores"]) - game["scores"][side]) / (sides - 1)
        if game["fault"]:
            faults[seats[game["fault"]["seat"]] > 0] += 1
        for bot, usage in zip(seats, game["usage"], strict=True):
            cpu_ms[bot > 0] += usage["cpu_ms"]
            decisions[bot > 0] += usage["decisions"]
    shares = {"won": won / len(legs), "lead": lead / len(legs)}
    return shares | {"faults": faults, "cpu_ms": cpu_ms, "decisions": decisions}


def read(path: Path) -> dict[tuple[str, int], Result]:
    """Results of other networks don't count, nor does a line that was cut short."""
    results = {}
    for line in path.read_text(encoding="utf-8").splitlines() if path.exists() else []:
        try:
            result = json.loads(line)
        except ValueError:
            continue
        if result["row"] in ROWS and result["edition"] == edition(result["row"]):
            results[result["row"], result["deal"]] = result
    return results


def report_row(name: str, results: list[Result]) -> bool:
    """Prints a row of the table. Intervals are of 95%, and count a deal as one observation."""
    row = ROWS[name]
    if len(results) < 2:
        print(f"| {name} | 0 of {row.games} | | | | | unfinished |")
        return False
    shares = Counter(result["won"] for result in results)
    share, low, high = (1 / (1 + 10 ** (-elo / 400)) for elo in elo_difference(shares))
    wins = f"{share:.1%} ({100 * low:.0f} to {100 * high:.0f})"
    if row.opponent:
        wins += f"; earlier {statistics.mean(result['earlier']['won'] for result in results):.1%}"
    gains = [result["lead"] - (result["earlier"]["lead"] if row.opponent else 0) for result in results]
    gain, margin = statistics.mean(gains), Z_95 * statistics.stdev(gains) / math.sqrt(len(gains))
    faults, cpu_ms, decisions = (
        [sum(result[key][bot] for result in results) for bot in (0, 1)]
        for key in ("faults", "cpu_ms", "decisions")
    )
    met = not faults[0] and (round(share, 9) >= row.target if row.target else gain + margin >= 0)
    is_whole = len(results) >= deals_of(row)
    verdict = "unfinished" if not is_whole else "met" if met else "MISSED"
    cells = [
        name,
        f"{len(results) * len(row.terms.seating.legs())} of {row.games}",
        wins,
        f"{gain:+.1f} ± {margin:.1f}",
        "{} / {}".format(*faults),
        " / ".join(f"{ms / max(1, count):.1f}" for ms, count in zip(cpu_ms, decisions, strict=True)),
        f"{f'{row.target:.0%}' if row.target else 'no worse'}, {verdict}",
    ]
    print(f"| {' | '.join(cells)} |")
    return met and is_whole


def export(folder: Path) -> None:
    """Writes both builds of both versions as folders, for `tablic test`."""
    for build, thrifty in (("full", False), ("site", True)):
        versions = {
            "new": house_program("expert", thrifty=thrifty),
            "earlier": earlier_expert(thrifty=thrifty),
        }
        for version, program in versions.items():
            for name, content in program.files.items():
                path = folder / f"{version}-{build}" / name
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"default: all of {', '.join(ROWS)}")
    parser.add_argument("--results", type=Path, default=Path("earlier.jsonl"), help="default: %(default)s")
    parser.add_argument("--games", type=int, default=math.inf, help="stop each row at so many games")
    parser.add_argument("--report", action="store_true", help="play nothing, and print the table so far")
    parser.add_argument("--export", type=Path, metavar="FOLDER", help="only write the bots, for tablic test")
    arguments = parser.parse_args()
    if unknown := set(arguments.rows) - set(ROWS):
        parser.error(f"there is no row {min(unknown)}")
    if arguments.export:
        return export(arguments.export)
    names, done = arguments.rows or list(ROWS), read(arguments.results)
    missing = [
        (name, deal)
        for name in names
        for deal in range(deals_of(ROWS[name]._replace(games=min(ROWS[name].games, arguments.games))))
        if (name, deal) not in done and not arguments.report
    ]
    # The rows grow at the same pace.
    for name, deal in sorted(missing, key=lambda each: each[1] / deals_of(ROWS[each[0]])):
        done[name, deal] = play(name, deal)
        with arguments.results.open("a", encoding="utf-8") as file:
            file.write("\n" + json.dumps(done[name, deal]))  # the line before may have been cut short
    print("| row | games | wins | points gained a game | faults | ms a decision | target |")
    print("|---" * 7 + "|")
    met = [report_row(name, [each for each in done.values() if each["row"] == name]) for name in names]
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
