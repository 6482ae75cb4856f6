"""How much longer a match takes in the sandbox: python benchmarks/sandbox.py

Two minimal Python bots play with and without the sandbox in turn, since a machine's speed drifts. The default
match is timed as the whole `tablic match` command. Long matches alternate game by game, each game with the
start-up of its bots. Exits with 1 if a target is missed. It measures both walls together and Landlock alone,
unless BOTS_SANDBOX_WALLS names one choice.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from bots_sandbox import sandbox_problem
from bots_sandbox.uploads import read_path
from bots_sandbox.walls import SETTING
from tablic.referee import Bot, Leg, Match, Terms

MINIMAL_BOT = """import json, sys
for line in sys.stdin:
    print(json.dumps(json.loads(line)["options"][0]), flush=True)
"""


def command_seconds(bot: Path, number: int, sandboxed: bool) -> float:
    record = bot.with_name("record.json")
    command = [sys.executable, "-m", "tablic", "match", bot, bot, f"--seed={number}", f"--record={record}"]
    began = time.perf_counter()
    subprocess.run(command + ["--sandbox"] * sandboxed, check=True, stdout=subprocess.DEVNULL)
    seconds = time.perf_counter() - began
    assert not any(game["fault"] for game in json.loads(record.read_bytes())["games"])
    return seconds


def game_seconds(bot: Path, target: int, number: int, sandboxed: bool) -> float:
    match = Match([Bot("minimal", read_path(bot))] * 2, Terms(target=target), "benchmark", 1, sandboxed)
    began = time.perf_counter()
    assert match.play_leg(Leg(number, (0, 1))).fault is None
    return time.perf_counter() - began


def compare(seconds: Callable[[int, bool], float], runs: int, walls: list[str]) -> dict[str, float]:
    """The seconds that all the runs took bare, and behind each choice of walls."""
    order = ["bare", *walls]
    total = dict.fromkeys(order, 0.0)
    for number in range(runs):
        order.append(order.pop(0))
        for choice in order:
            os.environ[SETTING] = choice
            total[choice] += seconds(number, choice != "bare")
    return total


def working_walls() -> list[str]:
    working = []
    for choice in [os.environ[SETTING]] if SETTING in os.environ else ["both", "landlock"]:
        os.environ[SETTING] = choice
        if problem := sandbox_problem():
            print(f"Left out {choice}: {problem}")
        else:
            working.append(choice)
    return working


def main() -> int:
    walls = working_walls()
    missed = not walls
    with tempfile.TemporaryDirectory() as folder:
        bot = Path(folder, "bot.py")
        bot.write_text(MINIMAL_BOT)
        for name, seconds, runs, target in (
            ("9 default matches", partial(command_seconds, bot), 9, 1.5),
            ("90 games to 21", partial(game_seconds, bot, 21), 90, 1.15),
            ("6 games to 1001", partial(game_seconds, bot, 1001), 6, 1.15),
        ):
            total = compare(seconds, runs, walls)
            ratios = {choice: total[choice] / total["bare"] for choice in walls}
            missed |= any(ratio > target for ratio in ratios.values())
            shown = ", ".join(f"{choice} {ratio:.2f}x" for choice, ratio in ratios.items())
            print(f"{name:18} {total['bare']:5.1f} s bare; {shown} (target {target}x or less)", flush=True)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
