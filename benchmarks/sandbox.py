"""How much longer a match takes in the sandbox: python benchmarks/sandbox.py

Times the whole `tablic match` command between two minimal Python bots, with and without --sandbox in turn.
Exits with 1 if a target is missed. BOTS_SANDBOX_WALLS chooses the walls, as always.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from bots_sandbox import sandbox_problem
from bots_sandbox.walls import chosen_walls

MINIMAL_BOT = """import json, sys
for line in sys.stdin:
    print(json.dumps(json.loads(line)["options"][0]), flush=True)
"""
# The options, how many pairs of runs to time, and the target.
MATCHES = {
    "default match": ([], 15, 1.5),
    "long match, 100 games": (["--deals", "50", "--jobs", "1"], 7, 1.15),
    "long match, to 1001": (["--to", "1001", "--deals", "2"], 7, 1.15),
}


def seconds_for(bot: Path, options: list[str]) -> float:
    record = bot.with_name("record.json")
    command = [sys.executable, "-m", "tablic", "match", str(bot), str(bot), "--seed", "benchmark", *options]
    began = time.perf_counter()
    subprocess.run([*command, "--record", str(record)], check=True, stdout=subprocess.DEVNULL)
    seconds = time.perf_counter() - began
    if any(game["fault"] for game in json.loads(record.read_bytes())["games"]):
        sys.exit("A bot faulted, so the times can't be compared.")
    return seconds


def timed_pair(bot: Path, options: list[str], *, bare_first: bool) -> tuple[float, float]:
    order = (False, True) if bare_first else (True, False)
    seconds = {inside: seconds_for(bot, [*options, "--sandbox"] if inside else options) for inside in order}
    return seconds[False], seconds[True]


def main() -> int:
    if problem := sandbox_problem():
        sys.exit(f"There is no sandbox: {problem}")
    print(f"Walls: {chosen_walls().name}")
    missed = False
    with tempfile.TemporaryDirectory() as folder:
        bot = Path(folder, "bot.py")
        bot.write_text(MINIMAL_BOT)
        for name, (options, runs, target) in MATCHES.items():
            # A shared machine's speed drifts, so only neighbouring runs are compared, in alternating order.
            pairs = [timed_pair(bot, options, bare_first=run % 2 == 0) for run in range(runs)]
            ratios = [sandboxed / bare for bare, sandboxed in pairs]
            ratio, bare = statistics.median(ratios), statistics.median(bare for bare, _ in pairs)
            missed |= ratio > target
            spread = f"{min(ratios):.2f} to {max(ratios):.2f} in {runs} pairs"
            print(f"{name:22} {bare:5.2f} s bare; sandboxed {ratio:.2f}x ({spread}), target {target}x")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
