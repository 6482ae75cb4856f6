"""The site's matches a minute, beside `tablic match --sandbox`: python benchmarks/throughput.py

Eight copies of the starter play a ladder through Celery, the database and the fit. Then the site stops, and
the command plays as many games on the same cores. Last comes the CPU use of the site at rest.
With DATABASE_URL and REDIS_URL set, it uses those: give it an empty database. Exits with 1 on a miss.
"""

import contextlib
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator

import httpx
import psutil

from tablic.starters import STARTERS

CORES, SECONDS, TARGET = len(os.sched_getaffinity(0)), 40, 0.7
ARENA = [sys.executable, "-m", "arena"]
# The house bots would play too, and careful is slower than the starter.
RETIRE = "from arena.bots.models import Bot; Bot.objects.filter({}).update(retired=True)"


def arena(*arguments: str) -> str:
    return subprocess.check_output([*ARENA, *arguments], text=True)


@contextlib.contextmanager
def running_site() -> Iterator[tuple[httpx.Client, psutil.Process]]:
    with subprocess.Popen(
        [*ARENA, "up", "--port=0", f"--workers={CORES}"], stdout=subprocess.PIPE, text=True
    ) as site:
        try:
            with httpx.Client(
                base_url=re.search(r"http\S+", site.stdout.readline())[0] + "api/v1/", trust_env=False
            ) as web:
                yield web, psutil.Process(site.pid)
        finally:
            site.terminate()
            site.communicate()


def site_rate(token: str) -> float:
    with running_site() as (web, _):

        def games() -> int:
            return sum(row["games"] for row in web.get("leaderboard/").json()["results"]) // 2

        for number in range(8):
            upload = {
                "data": {"name": f"starter {number}"},
                "files": {"file": STARTERS["python"].read_bytes()},
            }
            web.post("bots/", headers={"Authorization": f"Token {token}"}, **upload).raise_for_status()
        time.sleep(15)  # the checks, and the self-tests of the languages
        before = games()
        time.sleep(SECONDS)
        return (games() - before) / 8 / SECONDS * 60


def command_rate(matches: int) -> float:
    starter, began = str(STARTERS["python"]), time.perf_counter()
    options = ["--sandbox", f"--jobs={CORES}", f"--deals={4 * matches}"]
    subprocess.run(
        [sys.executable, "-m", "tablic", "match", starter, starter, *options],
        check=True,
        stdout=subprocess.DEVNULL,
    )
    return matches / (time.perf_counter() - began) * 60


def resting_share() -> float:
    with running_site() as (_, site):
        time.sleep(20)
        family = [site, *site.children(recursive=True)]
        before = sum(sum(process.cpu_times()[:4]) for process in family)
        time.sleep(20)
        return (sum(sum(process.cpu_times()[:4]) for process in family) - before) / 20


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["ARENA_DATA"] = folder
        token = arena("adduser", "author").split()[-1]
        arena("shell", "-c", RETIRE.format("owner=None"))
        ours = site_rate(token)
        theirs = command_rate(round(ours * SECONDS / 60))
        print(f"Matches a minute on {CORES} cores: the site {ours:.0f}, the command {theirs:.0f}")
        print(f"  ratio {ours / theirs:.2f} (target {TARGET} or more)")
        arena("shell", "-c", RETIRE.format(""))
        print(f"At rest the site uses {resting_share():.1%} of one core")
    return ours / theirs < TARGET


if __name__ == "__main__":
    sys.exit(main())
