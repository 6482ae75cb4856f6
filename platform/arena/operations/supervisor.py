"""Runs the site's parts as child processes, and ends them together."""

import contextlib
import functools
import logging
import os
import signal
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from typing import Self

from bots_sandbox.linux.entering import die_with

logger = logging.getLogger(__name__)

_GRACE_SECONDS = 4
_SECONDS_BETWEEN_STARTS = 3


class Part:
    """One `arena` subcommand, in a process group of its own."""

    def __init__(
        self, arguments: Sequence[str], environment: Mapping[str, str], keep_open: Sequence[int] = ()
    ) -> None:
        self.name = arguments[0]
        # -P keeps the current folder off the path: a bot called random.py may lie there.
        self._start = functools.partial(
            subprocess.Popen,
            [sys.executable, "-P", "-m", "arena", *arguments],
            env=os.environ | dict(environment),
            stdin=subprocess.DEVNULL,
            pass_fds=keep_open,
            start_new_session=True,
            preexec_fn=functools.partial(die_with, os.getpid()),
        )
        self._process = self._start()
        self._started = time.monotonic()

    def has_ended(self) -> bool:
        """Leaves it unreaped, so that its number still names its group and no other."""
        return os.waitid(os.P_PID, self._process.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT) is not None

    def revive(self) -> None:
        if self.has_ended() and time.monotonic() > self._started + _SECONDS_BETWEEN_STARTS:
            logger.warning(
                "The %s process ended with status %s, and is started again", self.name, self.kill()
            )
            self._process, self._started = self._start(), time.monotonic()

    def ask_to_stop(self) -> None:
        """Only the web server has anything to finish. A job that is cut off is simply run again."""
        self._signal(signal.SIGTERM if self.name == "web" else signal.SIGKILL)

    def kill(self) -> int:
        self._signal(signal.SIGKILL)
        return self._process.wait()

    def _signal(self, number: int) -> None:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self._process.pid, number)


class Supervisor:
    def __init__(self) -> None:
        self.parts: list[Part] = []
        self.stopping = False

    def __enter__(self) -> Self:
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # nohup ignores it
                signal.signal(number, self._stop)
        return self

    def watch(self, seconds: float) -> None:
        time.sleep(seconds)
        for part in self.parts:
            if not self.stopping:
                part.revive()

    def __exit__(self, *exception: object) -> None:
        for part in self.parts:
            part.ask_to_stop()
        deadline = time.monotonic() + _GRACE_SECONDS
        while time.monotonic() < deadline and not all(part.has_ended() for part in self.parts):
            time.sleep(0.02)
        for part in self.parts:
            part.kill()

    def _stop(self, *details: object) -> None:
        self.stopping = True
