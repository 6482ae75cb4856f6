"""Two workers beside one: python -m benchmarks.workers

On PostgreSQL and Redis, each worker has one slot and a data folder of its own, and plays full rated matches
between starters. One worker and two take short turns, since the machine's speed drifts within a minute.
Exits with 1 on a miss.
"""

import sys
from statistics import mean

from benchmarks.site_memory import enter_bots
from benchmarks.staging import load, staged
from tablic.house import HOUSE_BOTS
from tests.end_to_end.running import PYTHON_ONLY

TURNS, MATCHES_EACH, DEALS, TARGET = 6, 10, 4, 1.7


def main() -> int:
    with staged("postgresql", **PYTHON_ONLY) as stage:
        stage.inside("retire", *HOUSE_BOTS)
        stage.inside("rest_ladders")
        stage.start(slots=1)
        enter_bots(stage, "python", 4)
        stage.inside("wait_for_languages")
        alone, together = [], []
        for _ in range(TURNS):
            alone.append(stage.inside("play", MATCHES_EACH, DEALS))
            stage.launch("worker-2", "worker", "--workers=1")
            stage.inside("wait_for_languages", 2)
            together.append(stage.inside("play", 2 * MATCHES_EACH, DEALS))
            stage.machines["worker-2"].close()
        sizes = stage.inside("sizes")
    one, two = 60 * MATCHES_EACH / mean(alone), 60 * 2 * MATCHES_EACH / mean(together)
    print(f"Matches a minute, {load()}: one worker {one:.1f}, two {two:.1f}")
    print(f"  ratio {two / one:.2f} (target {TARGET} or more)")
    print(
        "  turn by turn:",
        *(f"{2 * first / second:.2f}" for first, second in zip(alone, together, strict=True)),
    )
    print(f"  a match's files: {sizes:,.0f} bytes")
    return two < TARGET * one


if __name__ == "__main__":
    sys.exit(main())
