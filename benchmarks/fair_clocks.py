"""Whether honest bots keep their time on an overloaded machine: python benchmarks/fair_clocks.py

With four busy processes for each core, two sandboxed bots that compute for 5 ms at each decision play 200
games at --move-ms 10. Exits with 1 if any game ends in a fault. It takes the whole machine for some minutes.
"""

import argparse
import contextlib
import functools
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from bots_sandbox.linux.entering import die_with
from bots_sandbox.linux.handles import has_terminal

MOVE_MS = 10
BUSY_PER_CORE = 4
BOT = f"""import json, sys, time
for line in sys.stdin:
    until = time.process_time() + {MOVE_MS / 2 / 1000}
    answer = json.dumps(json.loads(line)["options"][0])
    while time.process_time() < until:
        pass
    print(answer, flush=True)
"""


@contextlib.contextmanager
def busy_processes(count: int) -> Iterator[None]:
    with contextlib.ExitStack() as stack:
        for _ in range(count):
            # Linux may share a core among sessions first, so each has its own exactly when a bot does.
            process = subprocess.Popen(
                [sys.executable, "-S", "-c", "while True: pass"],
                start_new_session=has_terminal(),
                preexec_fn=functools.partial(die_with, os.getpid()),  # noqa: PLW1509 - there are no threads
            )
            stack.enter_context(process)
            stack.callback(process.kill)
        yield


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--deals", type=int, default=100, help="each makes two games (default: 100)")
    deals, cores = parser.parse_args().deals, len(os.sched_getaffinity(0))
    with tempfile.TemporaryDirectory() as folder, busy_processes(BUSY_PER_CORE * cores):
        bot, record = Path(folder, "bot.py"), Path(folder, "record.json")
        bot.write_text(BOT)
        command = [sys.executable, "-m", "tablic", "match", bot, bot, "--sandbox", "--record", record]
        command += ["--seed", "benchmark", f"--deals={deals}", f"--move-ms={MOVE_MS}", f"--jobs={2 * cores}"]
        began = time.perf_counter()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        seconds = time.perf_counter() - began
        games = json.loads(record.read_bytes())["games"]

    faults = [game["fault"] for game in games if game["fault"]]
    seats = [usage for game in games for usage in game["usage"]]
    charged = sum(seat["cpu_ms"] for seat in seats) / sum(seat["decisions"] for seat in seats)
    slowest = [seat["slowest_ms"] for seat in seats]
    print(f"{len(games)} games in {seconds:.0f} s, beside {BUSY_PER_CORE * cores} busy processes")
    print(f"faults: {len(faults)}", *(fault["message"] for fault in faults[:5]), sep="\n  ")
    print(f"charged for a decision: {charged:.2f} ms on average")
    print(
        f"a bot's slowest in a game: median {statistics.median(slowest):.1f} ms, worst {max(slowest):.1f} ms"
    )
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
