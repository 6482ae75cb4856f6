"""A newcomer's two waits: python benchmarks/first_rating.py

Starts `arena up` on an empty data folder and times the first page. Then it uploads the starter at once, while
the house bots keep every core busy, and times its first rating. Exits with 1 if any run misses a target.
"""

import os
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable

import httpx

RUNS = 5
TARGETS = {"start to first page": 5, "upload to first rating": 3}
ARENA = [sys.executable, "-m", "arena"]


def seconds_until(condition: Callable[[], object], began: float) -> float:
    while time.perf_counter() < began + 60:
        try:
            if condition():
                return time.perf_counter() - began
        except httpx.ConnectError:
            pass
        time.sleep(0.1)
    sys.exit("The site did not get there in a minute.")


def run_once(folder: str) -> tuple[float, float]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    environment = os.environ | {"ARENA_DATA": folder}
    with httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=30, trust_env=False) as web:
        began = time.perf_counter()
        site = subprocess.Popen([*ARENA, "up", f"--port={port}"], env=environment, stdout=subprocess.DEVNULL)
        try:
            first_page = seconds_until(lambda: web.get("/").is_success, began)
            token = subprocess.check_output(
                [*ARENA, "adduser", "newcomer"], env=environment, text=True
            ).split()[-1]
            starter = {"file": ("bot.py", web.get("/bots/starters/python/").content)}
            began = time.perf_counter()
            web.post(
                "/api/v1/bots/",
                headers={"Authorization": f"Token {token}"},
                data={"name": "starter"},
                files=starter,
            ).raise_for_status()
            return first_page, seconds_until(lambda: "starter" in web.get("/api/v1/leaderboard/").text, began)
        finally:
            site.terminate()
            site.wait()


def main() -> int:
    runs, missed = [], False
    for _ in range(RUNS):
        with tempfile.TemporaryDirectory() as folder:
            runs.append(run_once(folder))
    for (name, target), times in zip(TARGETS.items(), zip(*runs, strict=True), strict=True):
        missed |= max(times) >= target
        print(
            f"{name}: median {statistics.median(times):.1f} s, "
            f"slowest {max(times):.1f} s (target under {target} s)"
        )
    return missed


if __name__ == "__main__":
    sys.exit(main())
