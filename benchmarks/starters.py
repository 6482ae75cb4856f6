"""What each starter costs in CPU time, inside the sandbox: python benchmarks/starters.py

It is built, started, and played on the quick clock. Exits with 1 if a starter faults there.
"""

import json
import os
import statistics
import sys

from bots_sandbox import LANGUAGES, Allowance, Limits, language_problem, start
from bots_sandbox.uploads import read_path
from tablic import BASIC
from tablic.house import house_program
from tablic.referee import Bot, Match, Terms, build_bot
from tablic.starters import RULES_FILES, STARTERS

BUILDS, STARTS, DEALS = 3, 9, 4
QUICK_CLOCK = Terms(move_ms=10, bank_ms=500)
START = json.dumps({"type": "start", "id": 0, "rules": BASIC.to_json(), "options": [{"ready": True}]})


def timed_build(language):
    """Counts our own work too, and that of every process that the compiler starts."""
    began = sum(os.times()[:4])
    built = build_bot(read_path(STARTERS[language]), sandboxed=True)
    return sum(os.times()[:4]) - began, built


def start_seconds(built):
    with start(built, Limits()) as process:
        process.ask(START.encode() + b"\n", json.loads, Allowance(10, 10))
        return process.cpu


def main():
    faults = 0
    print(f"{'':12}{'build':>8}{'start':>9}{'a game':>9}  faults")
    for language in RULES_FILES:
        if problem := language_problem(language):
            print(problem)
            continue
        builds = [timed_build(language) for _ in range(BUILDS)]
        built, building = builds[0][1], statistics.median(seconds for seconds, _ in builds)
        starting = statistics.median(start_seconds(built) for _ in range(STARTS))
        bots = [Bot("starter", built), Bot("greedy", house_program("greedy"))]
        games = [report.game for report in Match(bots, QUICK_CLOCK, "starters", DEALS, True).play()]
        playing = statistics.median(game["usage"][game["seats"].index(0)]["cpu_ms"] for game in games)
        faults += (own := sum(game["fault"] is not None for game in games))
        title = LANGUAGES[language].title
        print(f"{title:12}{building:6.2f} s{1000 * starting:6.1f} ms{playing:6.0f} ms  {own}")
    sys.exit(1 if faults else 0)


if __name__ == "__main__":
    main()
