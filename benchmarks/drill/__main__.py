"""Breaks a site of its own in many ways during tournaments and uploads, then checks that nothing was lost.

It signals only processes that it started, and fills only a 64 MiB disk of its own. A finding exits with 1.
"""

import argparse
import contextlib
import ctypes
import json
import re
import sys
import time
from collections import Counter
from datetime import UTC, datetime
from functools import partial
from random import Random
from statistics import median

import httpx
import psutil

from benchmarks.drill.faults import LEASE_SECONDS, Faults
from benchmarks.drill.own_node import own_node
from benchmarks.drill.small_disk import small_disk
from benchmarks.drill.traffic import Traffic
from benchmarks.staging import SET_UPS, Stage, load, staged
from tests.end_to_end.running import is_gone, wait_for

_PR_SET_CHILD_SUBREAPER = 36
_TIMEOUT_SECONDS = 300
# A worker that starts again need not test the compilers.
_SETTINGS = {"ARENA_LEASE_SECONDS": str(LEASE_SECONDS), "ARENA_LANGUAGES": "python,javascript"}
_EVENTS = ("must be run again", "must wait", "passed to another worker", "is set aside")


def drill(set_up: str, rounds: int, random: Random) -> dict[str, list[str]]:
    """What went wrong, under each promise."""
    began = time.monotonic()
    with (
        small_disk() as disk,
        own_node() as node,
        staged(set_up, ARENA_FILES=str(disk / "files"), PATH=node.path, **_SETTINGS) as stage,
    ):
        stage.inside("set_target", 1)
        stage.inside("retire", "careful", "expert")  # they would only make it slower
        stage.start(slots=2, workers=2)
        with Traffic(stage) as traffic:
            faults = Faults(stage, traffic, disk, node, random)
            recoveries = _inflict(faults, rounds, random, traffic)
        _settle(stage, traffic)
        tournaments = len(traffic.tournaments())
        stage.stop()
        (uploads := stage.folder / "uploads.json").write_text(json.dumps(traffic.accepted))
        found, log = stage.inside("audit", str(uploads)), stage.log()
    print(f"{set_up}: {len(recoveries)} faults in {time.monotonic() - began:.0f} s, ending at {load()}")
    print(f"  uploads by answer: {dict(traffic.answers)}")
    print(f"  matches: {found['matches']}, in {tournaments} tournaments")
    events = Counter(word for word in _EVENTS for _ in re.finditer(rf"(Match|Check) \d+ {word}", log))
    print(f"  jobs in the log: {dict(events)}; retried by the organiser: {traffic.retried}")
    print(f"  seconds to the next result: median {median(recoveries):.1f}, most {max(recoveries):.1f}")
    print(f"  beside stalled clients: {', '.join(faults.stalls)}")
    surprises = [line[-600:] for line in log.splitlines() if _is_surprise(line)]
    return found["wrong"] | {
        "a stalled client holds up nobody, and damage is named and mended": faults.findings,
        "the site met no error of its own": surprises,
        "no process is left over": _left_over(),
    }


def _is_surprise(line: str) -> bool:
    """Celery logs a traceback when it loses its broker or a process, and an upload when the store is full."""
    is_expected = '"logger": "celery' in line or "StoreUnavailable" in line
    return "raised unexpected" in line or ("Traceback" in line and not is_expected)


def _inflict(faults: Faults, rounds: int, random: Random, traffic: Traffic) -> list[float]:
    """Each fault once a round. The next comes only when the site has shown that it works again."""
    recoveries = []
    for _ in range(rounds):
        for name, fault in random.sample(list(faults.by_name().items()), len(faults.by_name())):
            time.sleep(random.random())
            fault()
            ended, moment = time.monotonic(), datetime.now(UTC)
            wait_for(f"a result after: {name}", partial(_has_result_since, traffic, moment), _TIMEOUT_SECONDS)
            recoveries.append(time.monotonic() - ended)
            print(
                f"  {len(recoveries):3}. {name}: a result after {recoveries[-1]:.1f} s, {load()}", flush=True
            )
    return recoveries


def _has_result_since(traffic: Traffic, moment: datetime) -> bool:
    time.sleep(0.3)
    with contextlib.suppress(httpx.HTTPError):
        matches = traffic.site.api("matches/?status=finished&page_size=20")["results"]
        return any(datetime.fromisoformat(match["ended_at"]) > moment for match in matches)
    return False


def _settle(stage: Stage, traffic: Traffic) -> None:
    """Until every tournament is over and every job done. A ladder would never end, so it is put to rest."""

    def is_over() -> bool:
        time.sleep(1)
        traffic.retry_what_is_set_aside()
        return all(each["status"] == "finished" for each in traffic.tournaments())

    def is_idle() -> bool:
        return is_over() and not any(
            lane["queued"] or lane["running"] for lane in traffic.overview()["queue"]
        )

    stage.inside("rest_ladders")
    try:
        wait_for("the tournaments and the queue", is_idle, _TIMEOUT_SECONDS)
    except AssertionError as error:  # the site is about to be cleared away
        error.add_note(f"Tournaments: {[(each['id'], each['status']) for each in traffic.tournaments()]}")
        error.add_note(f"Queue and workers: {traffic.overview()}")
        error.add_note(f"End of the log: {stage.log()[-4000:]}")
        raise
    stage.inside("wait_for_ratings")


def _left_over() -> list[str]:
    def alive() -> list[psutil.Process]:
        return [each for each in psutil.Process().children(recursive=True) if not is_gone(each)]

    psutil.wait_procs(alive(), timeout=5)
    left = alive()
    names = [" ".join(each.cmdline()) for each in left]
    for each in left:
        each.kill()
    return names


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.drill", description=__doc__)
    parser.add_argument("--set-up", choices=SET_UPS, help="default: both")
    parser.add_argument(
        "--rounds", type=int, choices=range(1, 51), default=6, metavar="N", help="of all faults"
    )
    parser.add_argument("--seed", default="drill", help="for their order")
    options = parser.parse_args()
    ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)  # so that orphans become our children
    failed = False
    for set_up in [options.set_up] if options.set_up else SET_UPS:
        for promise, findings in drill(set_up, options.rounds, Random(options.seed)).items():
            print(
                f"  {'BROKEN' if findings else 'holds'}: {promise}",
                *findings[:10],
                sep="\n      ",
                flush=True,
            )
            failed |= bool(findings)
    return failed


if __name__ == "__main__":
    sys.exit(main())
