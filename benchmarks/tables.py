"""What 100 open tables cost while they wait: python -m benchmarks.tables [sqlite|postgresql]

Half have four people, and half two people and two bots. Every phone follows its table as the page does. The
site's CPU time is measured with no table, and with all of them waiting. Then one person at each table moves,
and the others' waits for that move are timed. Exits with 1 on a miss.
"""

import contextlib
import re
import sys
import threading
import time
from random import Random
from statistics import median

import psutil

from benchmarks.phones import Phone
from benchmarks.staging import Stage, load, staged
from tests.end_to_end.running import PYTHON_ONLY

TABLES, SECONDS, TARGET_CORES, TARGET_MS = 100, 20, 0.5, 1000


def cores_used(stage: Stage, seconds: float) -> float:
    def cpu() -> float:
        total = 0.0
        for process in stage.processes():
            with contextlib.suppress(psutil.NoSuchProcess):
                total += sum(process.cpu_times()[:4])
        return total

    before, began = cpu(), time.monotonic()
    time.sleep(seconds)
    return (cpu() - before) / (time.monotonic() - began)


def open_table(phones: list[Phone], bot: int) -> str:
    others = ["open"] * (len(phones) - 1) + [str(bot)] * (4 - len(phones))
    fields = {"seating": "pairs", "seat": 0, "target": 21} | {
        f"bot{at}": each for at, each in enumerate(others, 1)
    }
    table = phones[0].send("/play/", fields)[0]
    [link] = re.findall(r"/play/join/[\w-]+/", phones[0].send(table)[1].decode())
    for phone in phones[1:]:
        phone.send(link, {})
    return table


def follow(phone: Phone, table: str, seen_at: list[float]) -> None:
    with contextlib.closing(phone):
        phone.open(table)
        while phone.state["step"] == 0:
            phone.poll()
        seen_at.append(time.perf_counter())


def main(set_up: str = "sqlite") -> int:
    with staged(set_up, **PYTHON_ONLY) as stage:
        sessions = stage.inside("sign_in_people", "player", 3 * TABLES)
        stage.inside("rest_ladders")
        stage.start(2)
        stage.inside("wait_for_languages")
        careful = next(bot["id"] for bot in stage.site.api("bots/")["results"] if bot["name"] == "careful")
        idle, tables, followers = cores_used(stage, SECONDS / 4), [], []
        for number in range(TABLES):
            own = [sessions.pop() for _ in range(2 + number % 2 * 2)]
            phones, seen_at = [Phone(stage.port, session) for session in own], list[float]()
            table = open_table(phones, careful)
            tables.append((table, own[0], seen_at))
            for phone in phones:
                followers.append(threading.Thread(target=follow, args=(phone, table, seen_at), daemon=True))
                followers[-1].start()
        time.sleep(3)
        waiting, sent_at = cores_used(stage, SECONDS), []
        for table, session, _ in tables:
            with contextlib.closing(Phone(stage.port, session)) as mover:
                mover.open(table)
                decision = mover.choose(Random(0), 0)
                sent_at.append(time.perf_counter())
                mover.decide(decision)
        for follower in followers:
            follower.join(30)
    waits = [
        (at - sent) * 1000 for sent, (*_, seen_at) in zip(sent_at, tables, strict=True) for at in seen_at
    ]
    print(f"{TABLES} tables with {len(followers)} people; {set_up}, {load()}")
    print(
        f"  {waiting:.2f} cores while they wait, and {idle:.2f} with no table (target: under {TARGET_CORES})"
    )
    print(f"  a move reached {len(waits)} phones: median {median(waits):.0f} ms, slowest {max(waits):.0f} ms")
    return waiting >= TARGET_CORES or max(waits) > TARGET_MS or len(waits) < len(followers)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
