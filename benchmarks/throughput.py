"""The site's matches a minute, beside `tablic match --sandbox`: python benchmarks/throughput.py

24 copies of the starter play a ladder through Celery, the database and the fit. Then the site stops, and
the command plays as many games on the same cores. Last comes the use of the site at rest.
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

CORES, BOTS, SECONDS, TARGET = len(os.sched_getaffinity(0)), 24, 40, 0.75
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


def site_rate(token: str) -> tuple[float, float, float]:
    """Returns the matches a minute, and the site's MiB after the uploads and once only the ladder plays."""
    with running_site() as (web, site):

        def games() -> int:
            return sum(row["games"] for row in web.get("leaderboard/").json()["results"]) // 2

        for number in range(BOTS):
            upload = {
                "data": {"name": f"starter {number}"},
                "files": {"file": STARTERS["python"].read_bytes()},
            }
            web.post("bots/", headers={"Authorization": f"Token {token}"}, **upload).raise_for_status()
        time.sleep(15)  # the checks, and the self-tests of the languages
        before = games()
        burst_mib = most_mib(site, SECONDS)
        after = games()
        time.sleep(15)  # the pool keeps a spare process for up to a minute
        ladder_mib = most_mib(site, 15)
        assert games() > after + 100, "The ladder came to rest too soon."
        return (after - before) / 8 / SECONDS * 60, burst_mib, ladder_mib


def most_mib(site: psutil.Process, seconds: int) -> float:
    most, until = 0.0, time.monotonic() + seconds
    while time.monotonic() < until:
        most = max(most, mib_of(site))
        time.sleep(max(min(until - time.monotonic(), 5), 0))
    return most


def mib_of(site: psutil.Process) -> float:
    """Counts shared pages once, and leaves out the bots and their templates."""
    memory = 0
    for process in (site, *site.children(recursive=True)):
        with contextlib.suppress(psutil.NoSuchProcess):
            if "arena" in process.cmdline():
                memory += process.memory_full_info().pss
    return memory / 2**20


def command_rate(matches: int) -> float:
    starter, began = str(STARTERS["python"]), time.perf_counter()
    options = ["--sandbox", f"--jobs={CORES}", f"--deals={4 * matches}"]
    subprocess.run(
        [sys.executable, "-m", "tablic", "match", starter, starter, *options],
        check=True,
        stdout=subprocess.DEVNULL,
    )
    return matches / (time.perf_counter() - began) * 60


def use_at_rest() -> tuple[float, float]:
    """Returns the share of a core, and the MiB."""
    with running_site() as (_, site):
        time.sleep(70)  # until the pool has shrunk
        family = [site, *site.children(recursive=True)]
        before = sum(map(_cpu_seconds, family))
        time.sleep(60)
        return (sum(map(_cpu_seconds, family)) - before) / 60, mib_of(site)


def _cpu_seconds(process: psutil.Process) -> float:
    return float(sum(process.cpu_times()[:4]))


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["ARENA_DATA"] = folder
        token = arena("adduser", "author").split()[-1]
        arena("shell", "-c", RETIRE.format("owner=None"))
        ours, burst_mib, busy_mib = site_rate(token)
        theirs = command_rate(round(ours * SECONDS / 60))
        print(f"Matches a minute on {CORES} cores: the site {ours:.0f}, the command {theirs:.0f}")
        print(f"  ratio {ours / theirs:.2f} (target {TARGET} or more), in {busy_mib:.0f} MiB (500)")
        print(f"  and {burst_mib:.0f} MiB in the minute after {BOTS} uploads at once")
        arena("shell", "-c", RETIRE.format(""))
        share, mib = use_at_rest()
        print(f"At rest the site uses {share:.1%} of one core (target 1%) and {mib:.0f} MiB (target 400)")
    return ours / theirs < TARGET or share >= 0.01 or mib > 400 or busy_mib > 500


if __name__ == "__main__":
    sys.exit(main())
