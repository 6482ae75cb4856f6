"""Plays a match's games on several cores, and reports them in order."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool

from bots_sandbox import SandboxError
from tablic.referee.match import Leg, Match, Report

_QUEUED_PER_JOB = 4
_match: Match


def play_in_parallel(match: Match, jobs: int) -> Iterator[Report]:
    """Only a few games are queued at a time, so memory stays flat however long the match is."""
    jobs = min(jobs, match.games)
    if jobs == 1:
        yield from match.play()
        return
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _adopt, (match,))
    queued: deque[Future[Report]] = deque()
    try:
        for leg in match.legs():
            queued.append(pool.submit(_play, leg))
            if len(queued) >= jobs * _QUEUED_PER_JOB:
                yield queued.popleft().result()
        while queued:
            yield queued.popleft().result()
    except BrokenProcessPool as error:
        raise SandboxError("a process that was playing games was killed") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _adopt(match: Match) -> None:
    global _match  # noqa: PLW0603 - sent once to each process instead of with every game
    _match = match
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _play(leg: Leg) -> Report:
    signal.signal(signal.SIGINT, signal.default_int_handler)  # Ctrl-C ends a game, but not an idle process
    try:
        return _match.play_leg(leg)
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)
