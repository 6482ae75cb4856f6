"""How soon a bot answers 60 people at an evening: python -m benchmarks.evening [sqlite|postgresql]

All press Play at the same moment, and then move every 1.5 to 4.5 s against `careful`. A reply's time runs
from sending a move to holding the bot's. The site has room for just these tables, and a newcomer keeps
trying. It is run with the ladder at rest, and with it busy. Exits with 1 on a miss.
"""

import contextlib
import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from random import Random
from statistics import median, quantiles

from benchmarks.phones import Phone
from benchmarks.staging import Stage, as_token, load, staged
from tests.end_to_end.running import PYTHON_ONLY

CORES, PEOPLE, SECONDS, TARGET_MS = len(os.sched_getaffinity(0)), 60, 25, 1000
THINKING_SECONDS = (1.5, 4.5)
USUAL_REPLY_SECONDS = 0.15
"""The table's script waits so long before it asks for a bot's reply."""


def play(port: int, session: str, evening: int, until: float) -> list[float]:
    """Returns one person's waits in ms: for the table to be shown, and then for each reply."""
    luck, began = Random(session), time.perf_counter()
    with contextlib.closing(Phone(port, session)) as phone:
        phone.open(phone.send(f"/evenings/{evening}/play/", {})[0])
        waits = [(time.perf_counter() - began) * 1000]
        while time.monotonic() < until and phone.state["awaits"] == "person":
            time.sleep(luck.uniform(*THINKING_SECONDS))
            decision, began = phone.choose(luck, 0), time.perf_counter()
            phone.decide(decision)
            time.sleep(USUAL_REPLY_SECONDS)
            while phone.state["awaits"] == "bot":
                phone.poll()
            waits.append((time.perf_counter() - began) * 1000)
    return waits


def hold_evening(stage: Stage, title: str, sessions: list[str], organiser: str, newcomer: str) -> float:
    """Returns the slower 95th percentile: that of all replies, or of each person's first."""
    site, now, route = stage.site, datetime.now(UTC), "/api/v1/leagues/basic/evenings/"
    careful = next(bot["id"] for bot in site.api("bots/?league=basic")["results"] if bot["name"] == "careful")
    times = {"opens_at": now.isoformat(), "closes_at": (now + timedelta(hours=1)).isoformat()}
    made = {"name": title, "opponent": careful, "deals": 1, **times}
    evening = site.http.post(route, json=made, headers=as_token(organiser)).json()["id"]
    until = time.monotonic() + SECONDS
    with ThreadPoolExecutor(PEOPLE) as people:
        playing = [people.submit(play, stage.port, session, evening, until) for session in sessions]
        time.sleep(SECONDS / 2)
        while time.monotonic() < until:
            refused = site.http.post("/api/v1/tables/", json={"evening": evening}, headers=as_token(newcomer))
            assert refused.status_code == 429, refused.text
            time.sleep(1)
        waits = [each.result() for each in playing]
    site.http.post(f"{route}{evening}/cancel/", headers=as_token(organiser)).raise_for_status()
    print(f"{title}, {load()}")
    kinds = {
        "from Play to the table": [each[0] for each in waits],
        "first replies": [each[1] for each in waits],
        "all replies": [wait for each in waits for wait in each[1:]],
    }
    slow = {name: quantiles(times, n=20)[-1] for name, times in kinds.items()}
    for name, own in kinds.items():
        print(f"  {name}: {len(own)}, median {median(own):.0f} ms, 95th percentile {slow[name]:.0f} ms")
    return max(slow["first replies"], slow["all replies"])


def main(set_up: str = "sqlite") -> int:
    with staged(set_up, ARENA_TABLES=str(PEOPLE), ARENA_WORKER_NICENESS="", **PYTHON_ONLY) as stage:
        sessions = stage.inside("sign_in_people", "player", PEOPLE)
        organiser, newcomer = stage.inside("add_people", "organiser", 2, True)
        stage.inside("fill_leaderboard", 12)
        stage.start(CORES)
        stage.inside("wait_for_languages")

        def matches() -> int:
            return int(stage.site.api("operations/", headers=as_token(organiser))["last_five_minutes"])

        idle = hold_evening(stage, "Idle ladder", sessions, organiser, newcomer)
        stage.inside("wake_ladders")
        time.sleep(3)
        before = matches()
        busy = hold_evening(stage, "Busy ladder", sessions, organiser, newcomer)
        played = matches() - before
    print(f"The ladder finished {played} matches meanwhile.")
    print(
        f"Busy to idle at the 95th percentile: {busy / idle:.1f} (target: {TARGET_MS} ms or less when busy)"
    )
    return busy > TARGET_MS or not played


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
