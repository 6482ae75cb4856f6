"""The deadline rush: python -m benchmarks.rush [sqlite|postgresql]

50 people keep the leaderboard open, which asks for the page every 3 s. First the site is idle. Then, within a
minute, 200 others each upload a starter of their own while the ladder plays. After that minute the ladder
rests, and the checks finish. Exits with 1 on any error, any upload left unchecked, or if the readers' 95th
percentile is more than three times the idle site's.
"""

import http.client
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from random import Random
from statistics import median, quantiles

from benchmarks.staging import SET_UPS, Stage, as_token, load, staged
from tablic.starters import STARTERS
from tests.end_to_end.running import PYTHON_ONLY, wait_for

AUTHORS, READERS, SECONDS, IDLE_SECONDS, REFRESH_SECONDS, TARGET = 200, 50, 60, 15, 3, 3


def read(stage: Stage, seconds: int, answers: Counter[int]) -> list[float]:
    """Times run from when each request was due, so that a slow answer can't hide by delaying the next."""
    began, random = time.perf_counter(), Random(0)

    def reader(offset: float) -> list[float]:
        times = []
        for turn in range(seconds // REFRESH_SECONDS):
            due = began + offset + turn * REFRESH_SECONDS
            time.sleep(max(0, due - time.perf_counter()))
            link = http.client.HTTPConnection("127.0.0.1", stage.port, timeout=60)
            link.request("GET", "/leagues/basic/")
            with link.getresponse() as answer:
                answer.read()
            link.close()
            answers[answer.status] += 1
            times.append(time.perf_counter() - due)
        return times

    with ThreadPoolExecutor(READERS) as readers:
        offsets = [random.uniform(0, REFRESH_SECONDS) for _ in range(READERS)]
        return [each for times in readers.map(reader, offsets) for each in times]


def upload_all(stage: Stage, tokens: list[str], answers: Counter[int]) -> list[float]:
    began, random, starter = time.perf_counter(), Random(1), STARTERS["python"].read_text()

    def author(number: int, offset: float) -> float:
        time.sleep(max(0, began + offset - time.perf_counter()))
        answers[stage.site.upload(as_token(tokens[number]), f"# {number}\n{starter}").status_code] += 1
        return time.perf_counter() - began - offset

    with ThreadPoolExecutor(AUTHORS) as authors:
        return list(authors.map(author, range(AUTHORS), sorted(random.uniform(0, SECONDS) for _ in tokens)))


def rush(set_up: str) -> bool:
    with staged(set_up, ARENA_WORKER_NICENESS="", **PYTHON_ONLY) as stage:
        tokens, (organiser,) = (
            stage.inside("add_people", "author", AUTHORS),
            stage.inside("add_people", "o", 1, True),
        )
        stage.inside("fill_leaderboard", 100)
        stage.start(slots=2)
        stage.inside("wait_for_languages")
        reads, uploads = Counter[int](), Counter[int]()
        read(stage, REFRESH_SECONDS, reads)
        idle = read(stage, IDLE_SECONDS, reads)

        stage.inside("wake_ladders")
        with ThreadPoolExecutor(1) as crowd:
            uploading = crowd.submit(upload_all, stage, tokens, uploads)
            busy, upload_times = read(stage, SECONDS, reads), uploading.result()

        def overview() -> dict:
            return stage.site.api("operations/", headers=as_token(organiser))

        played, busy_load = overview()["last_five_minutes"], load()
        print(f"{set_up}, {busy_load}: reads {dict(reads)}, uploads {dict(uploads)}, {played} matches")
        for name, times in (("idle readers", idle), ("readers in the rush", busy), ("uploads", upload_times)):
            print(
                f"  {name}: median {median(times) * 1000:.0f} ms, 95th percentile {_p95(times) * 1000:.0f} ms"
            )
        print(f"  ratio {_p95(busy) / _p95(idle):.2f} (target {TARGET} or less)", flush=True)

        def is_checked() -> bool:
            time.sleep(2)
            checks = overview()["queue"][0]
            return not (checks["queued"] or checks["running"])

        stage.inside("rest_ladders")
        wait_for("the checks", is_checked, 1200)
        waits, log = stage.inside("check_waits"), stage.log()
    errors = [line for line in log.splitlines() if '"ERROR"' in line or "database is locked" in line]
    print(f"  {len(waits)} checks passed, after a median {median(waits):.0f} s and at most {waits[-1]:.0f} s")
    print(f"  {len(errors)} errors in the log", *errors[:5], sep="\n")
    is_clean = set(reads) == {200} and uploads == {201: AUTHORS} and len(waits) == AUTHORS and not errors
    return is_clean and played > 0 and _p95(busy) <= TARGET * _p95(idle)


def _p95(times: list[float]) -> float:
    return quantiles(times, n=20)[-1]


if __name__ == "__main__":
    results = [rush(set_up) for set_up in sys.argv[1:] or SET_UPS]
    sys.exit(not all(results))
