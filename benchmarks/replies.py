"""How soon a bot answers a person while the ladder is busy, beside an idle site.

    python -m benchmarks.replies [sqlite|postgresql]

Visitors play `greedy` over HTTP on loopback, with the requests that the table's script makes. A reply's time
runs from sending the person's move to holding the bot's. Exits with 1 on a miss.
"""

import contextlib
import os
import random
import re
import statistics
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import httpx

from benchmarks.staging import load, staged
from tablic.starters import STARTERS
from tests.end_to_end.running import Site, wait_for

CORES, PEOPLE, SECONDS, TARGET_MS = len(os.sched_getaffinity(0)), 8, 20, 300
THINKING_SECONDS, POLL_SECONDS = (0.5, 1.5), 0.15
# The ladder leaves benched bots alone, so it rests until there are uploads.
BENCH = "from arena.bots.models import Version; Version.objects.update(faulty_streak=99)"


def play(url: str, seed: int) -> list[float]:
    """One person's waits, in ms."""
    chance, waits, until = random.Random(seed), [], time.monotonic() + SECONDS
    with httpx.Client(base_url=url, trust_env=False, timeout=30) as web:
        greedy = re.search(r'value="(\d+)">greedy<', web.get("/play/").text)[1]
        web.headers["X-CSRFToken"] = web.cookies["csrftoken"]
        opened = web.post("/play/", data={"seating": 2, "bot1": greedy, "seat": 0, "target": 101})
        table = opened.headers["Location"]
        state = web.get(f"{table}state/?hints").json()
        while time.monotonic() < until:
            time.sleep(chance.uniform(*THINKING_SECONDS))
            hint = state["hint"]
            move = {"card": hint["card"], "take": " ".join(hint["take"])}
            web.get(f"{table}check/", params=move).raise_for_status()
            began = time.perf_counter()
            state = web.post(f"{table}decide/?hints", data=move | {"step": state["step"]}).json()
            if state["awaits"] == "bot":
                while (state := web.get(f"{table}state/?hints&after={state['step']}").json())[
                    "awaits"
                ] == "bot":
                    time.sleep(POLL_SECONDS)
                waits.append((time.perf_counter() - began) * 1000)
        web.post(f"{table}leave/")
    return waits


def replies(url: str, title: str) -> float:
    with ThreadPoolExecutor(PEOPLE) as people:
        waits = [wait for each in people.map(play, [url] * PEOPLE, range(PEOPLE)) for wait in each]
    slow = statistics.quantiles(waits, n=20)[-1]
    print(
        f"{title}: {len(waits)} replies, median {statistics.median(waits):.0f} ms, "
        f"95th percentile {slow:.0f} ms, slowest {max(waits):.0f} ms"
    )
    return slow


@contextlib.contextmanager
def counting_games(site: Site, title: str) -> Iterator[None]:
    def games() -> int:
        return sum(row["games"] for row in site.api("leaderboard/")["results"]) // 2

    before, began = games(), time.monotonic()
    yield
    played = games() - before
    print(f"  the ladder played {played / (time.monotonic() - began) * 60:.0f} games a minute {title}")
    if not played:
        sys.exit("The ladder was not busy, so this run shows nothing.")


def main(set_up: str = "sqlite") -> int:
    with staged(set_up, ARENA_LANGUAGES="python") as stage:
        site = stage.site
        author = site.token("author")
        site.shell(BENCH)
        stage.start(CORES)
        print(f"{PEOPLE} people at once, each moving about once a second; {set_up}, {load()}")
        idle = replies(site.url, "Idle ladder")
        for number in range(12):
            site.upload(author, STARTERS["python"].read_bytes(), f"starter {number}").raise_for_status()
        wait_for("the checks", lambda: all(bot["active_version"] for bot in site.api("bots/")["results"]))
        with counting_games(site, "meanwhile"):
            busy = replies(site.url, "Busy ladder")
        with counting_games(site, "with nobody at a table"):
            time.sleep(10)
    print(
        f"Busy to idle at the 95th percentile: {busy / idle:.1f} (target: {TARGET_MS} ms or less when busy)"
    )
    return busy > TARGET_MS


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
