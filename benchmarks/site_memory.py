"""The site's memory over 10,000 matches: python -m benchmarks.site_memory [MATCHES]

`arena up` plays rated matches between six C bots in the sandbox, each of one deal to one point: the
shortest that go through the queue, the store and the fit. Pages are read in between. Exits with 1 if the
second half adds more than 5% to the memory, or if open files pile up.
"""

import contextlib
import sys

import psutil

from benchmarks.staging import Stage, as_token, load, staged
from tablic.house import HOUSE_BOTS
from tablic.starters import STARTERS
from tests.end_to_end.running import wait_for

STEPS, BOTS, TARGET = 10, 6, 1.05


def enter_bots(stage: Stage, language: str, count: int) -> None:
    """They then retire, so that the ladder adds no matches of its own."""
    starter, comment = STARTERS[language], "#" if language == "python" else "//"
    for number, secret in enumerate(stage.inside("add_people", "author", count)):
        source = f"{starter.read_text()}\n{comment} {number}\n"
        stage.site.upload(as_token(secret), source, file_name=starter.name).raise_for_status()
    wait_for("the checks", lambda: len(stage.inside("check_waits")) == count, 600)
    stage.inside("retire")
    stage.inside("play", 0, 1)


def use_of(stage: Stage) -> tuple[float, int, int]:
    """MiB, with shared pages counted once, and open files and processes."""
    memory = files = processes = 0
    for process in stage.processes():
        with contextlib.suppress(psutil.NoSuchProcess):
            memory, files = memory + process.memory_full_info().pss, files + process.num_fds()
            processes += 1
    return memory / 2**20, files, processes


def main(matches: int = 10_000) -> int:
    with staged("sqlite") as stage:
        stage.inside("retire", *HOUSE_BOTS)
        stage.start(slots=2)
        enter_bots(stage, "c", BOTS)
        stage.inside("set_target", 1)
        found = []
        for step in range(1, STEPS + 1):
            seconds = stage.inside("play", matches // STEPS, 1)
            for match in stage.site.api("matches/?page_size=50")["results"][:20]:
                for path in ("/", "/leagues/basic/", f"/matches/{match['id']}/"):
                    stage.site.http.get(path).raise_for_status()
            found.append(use_of(stage))
            print(
                "{:6,} matches: {:.0f} MiB, {} open files, {} processes".format(
                    step * matches // STEPS, *found[-1]
                ),
                f"({seconds:.0f} s, {load()})",
                flush=True,
            )
    half, end = found[STEPS // 2 - 1], found[-1]
    print(f"At the end: {end[0] / half[0]:.3f}x the memory at half way (target {TARGET}x or less)")
    return end[0] > TARGET * half[0] or end[1] > 1.2 * half[1]


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
