"""Plays a match's games on several cores, and reports them in order."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any, TypeVar

from bots_sandbox import SandboxError
from tablic.referee.match import Match, Report

QUEUED_PER_JOB = 4
_Game = TypeVar("_Game")
_play_one: Callable[[Any], Report]


def play_in_parallel(match: Match, jobs: int) -> Iterator[Report]:
    return map_in_order(match.play_leg, match.legs(), min(jobs, match.games))


def map_in_order(
    play: Callable[[_Game], Report], games: Iterable[_Game], jobs: int
) -> Generator[Report, None, None]:
    """Plays games in several processes. Only a few are queued at a time, so memory stays flat."""
    if jobs == 1:
        yield from map(play, games)
        return
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _adopt, (play,))
    queued: deque[Future[Report]] = deque()
    try:
        for game in games:
            queued.append(pool.submit(_play, game))
            if len(queued) >= jobs * QUEUED_PER_JOB:
                yield queued.popleft().result()
        while queued:
            yield queued.popleft().result()
    except BrokenProcessPool as error:
        raise SandboxError("a process that was playing games was killed") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _adopt(play: Callable[[Any], Report]) -> None:
    global _play_one  # noqa: PLW0603 - sent once to each process instead of with every game
    _play_one = play
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _play(game: object) -> Report:
    signal.signal(signal.SIGINT, signal.default_int_handler)  # Ctrl-C ends a game, but not an idle process
    try:
        return _play_one(game)
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)
