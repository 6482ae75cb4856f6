"""How much longer a match takes in the sandbox: python benchmarks/sandbox.py

Two minimal Python bots play with and without the sandbox in turn, since a machine's speed drifts. The default
match is timed as the whole `tablic match` command. Long matches alternate game by game, each game with the
start-up of its bots. Exits with 1 if a target is missed. BOTS_SANDBOX_WALLS chooses the walls, as always.
"""

import json
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from bots_sandbox import sandbox_problem
from bots_sandbox.uploads import read_path
from bots_sandbox.walls import chosen_walls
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


def main() -> int:
    if problem := sandbox_problem():
        sys.exit(f"There is no sandbox: {problem}")
    print(f"Walls: {chosen_walls().name}")
    missed = False
    with tempfile.TemporaryDirectory() as folder:
        bot = Path(folder, "bot.py")
        bot.write_text(MINIMAL_BOT)
        for name, seconds, runs, target in (
            ("15 default matches", partial(command_seconds, bot), 15, 1.5),
            ("200 games to 21", partial(game_seconds, bot, 21), 200, 1.15),
            ("12 games to 1001", partial(game_seconds, bot, 1001), 12, 1.15),
        ):
            total = {False: 0.0, True: 0.0}
            for number in range(runs):
                for sandboxed in (False, True) if number % 2 else (True, False):
                    total[sandboxed] += seconds(number, sandboxed)
            ratio = total[True] / total[False]
            missed |= ratio > target
            print(f"{name:20} {total[False]:5.1f} s bare; sandboxed {ratio:.2f}x (target {target}x or less)")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
