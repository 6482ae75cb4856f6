"""How much longer a match takes in the sandbox: python benchmarks/sandbox.py

Times the whole `tablic match` command between two minimal Python bots, with and without --sandbox in turn.
Exits with 1 if a target is missed. BOTS_SANDBOX_WALLS chooses the walls, as always.
"""

import argparse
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
MATCHES = {
    "default match": ([], 1.5),
    "long match, 100 games": (["--deals", "50", "--jobs", "1"], 1.15),
    "long match, to 1001": (["--to", "1001", "--deals", "2"], 1.15),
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


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--runs", type=int, default=3, help="pairs of runs for each match (default: 3)")
    runs = parser.parse_args().runs
    if problem := sandbox_problem():
        sys.exit(f"There is no sandbox: {problem}")
    print(f"Walls: {chosen_walls().name}. Medians of {runs} pairs of runs.")
    missed = False
    with tempfile.TemporaryDirectory() as folder:
        bot = Path(folder, "bot.py")
        bot.write_text(MINIMAL_BOT)
        for name, (options, target) in MATCHES.items():
            pairs = [
                (seconds_for(bot, options), seconds_for(bot, [*options, "--sandbox"])) for _ in range(runs)
            ]
            bare, sandboxed = map(statistics.median, zip(*pairs, strict=True))
            ratio = statistics.median(inside / outside for outside, inside in pairs)
            missed |= ratio > target
            print(
                f"{name:22} bare {bare:6.2f} s, sandboxed {sandboxed:6.2f} s: {ratio:.2f}x (target {target}x)"
            )
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
