"""Two workers beside one: python -m benchmarks.workers

On PostgreSQL and Redis, each worker has one slot and a data folder of its own, and plays full rated matches
between starters. One worker is timed before and after the two, so that a drift in the machine's speed
cancels. Exits with 1 on a miss.
"""

import sys

from benchmarks.site_memory import enter_bots
from benchmarks.staging import load, staged
from tablic.house import HOUSE_BOTS
from tests.end_to_end.running import PYTHON_ONLY

MATCHES_EACH, DEALS, TARGET = 16, 4, 1.7


def main() -> int:
    with staged("postgresql", **PYTHON_ONLY) as stage:
        stage.inside("retire", *HOUSE_BOTS)
        stage.inside("rest_ladders")
        stage.start(slots=1)
        enter_bots(stage, "python", 4)
        stage.inside("wait_for_languages")
        alone = stage.inside("play", MATCHES_EACH, DEALS)
        stage.launch("worker-2", "worker", "--workers=1")
        stage.inside("wait_for_languages", 2)
        together = stage.inside("play", 4 * MATCHES_EACH, DEALS)
        stage.machines["worker-2"].close()
        alone += stage.inside("play", MATCHES_EACH, DEALS)
        sizes = stage.inside("sizes")
    one, two = 60 * 2 * MATCHES_EACH / alone, 60 * 4 * MATCHES_EACH / together
    print(f"Matches a minute, {load()}: one worker {one:.1f}, two {two:.1f}")
    print(f"  ratio {two / one:.2f} (target {TARGET} or more)")
    print(f"  a match's files: {sizes:,.0f} bytes")
    return two < TARGET * one


if __name__ == "__main__":
    sys.exit(main())
