"""Runs the site's parts as child processes, replaces those that end or hang, and ends them together."""

import contextlib
import logging
import multiprocessing
import os
import signal
import time
from collections.abc import Callable
from pathlib import Path
from typing import Self

from django.core.management import execute_from_command_line
from django.db import connections

from arena.operations import heartbeat
from bots_sandbox.linux.entering import die_with

logger = logging.getLogger(__name__)

_GRACE_SECONDS = 4
_SECONDS_BETWEEN_STARTS = 3
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


class Part:
    """One `arena` subcommand, in a process group of its own.

    It is forked, so that the parts share what has been imported, and none takes the time to import it again.
    """

    def __init__(self, *arguments: str) -> None:
        self.name, self._arguments = arguments[0], arguments
        self._start()

    def _start(self) -> None:
        connections.close_all()
        self._process = multiprocessing.get_context("fork").Process(target=self._run, args=[os.getpid()])
        self._process.start()
        self._started, self._group = time.monotonic(), self._process.pid

    def _run(self, parent: int) -> None:
        os.setsid()
        die_with(parent)
        for number in _STOP_SIGNALS:
            signal.signal(number, signal.SIG_DFL)
        with contextlib.suppress(OSError):
            Path("/proc/self/comm").write_text(f"arena {self.name}", encoding="ascii")  # as `top` shows it
        execute_from_command_line(["arena", *self._arguments])

    def has_ended(self) -> bool:
        """Whether the process has ended. If so, its process group is killed too, before the PID is reused."""
        if not self._process.is_alive():
            self.kill()
        return self._group is None

    def revive(self) -> None:
        if self.has_ended() and time.monotonic() > self._started + _SECONDS_BETWEEN_STARTS:
            logger.warning(
                "The %s process ended with status %s, and is started again", self.name, self._process.exitcode
            )
            self._start()

    def ask_to_stop(self) -> None:
        """Asks the web server to finish its requests, and kills any other part.

        Interrupted jobs are run again.
        """
        self._signal(signal.SIGTERM if self.name == "web" else signal.SIGKILL)

    def kill(self) -> None:
        self._process.kill()  # it may be too young to have its own group
        self._signal(signal.SIGKILL)
        self._process.join()
        self._group = None

    def _signal(self, number: int) -> None:
        if self._group:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self._group, number)


class WorkerPart(Part):
    """A worker, which is also restarted if its heartbeat stops. A hung Celery worker ignores SIGTERM."""

    def __init__(self, slots: int) -> None:
        super().__init__("worker", "--workers", str(slots), "--watched")

    def _start(self) -> None:
        self._heartbeat = heartbeat.Listener()
        super()._start()

    def revive(self) -> None:
        self._kill_if_hung()
        super().revive()

    def run_alone(self) -> int:
        """Supervises the worker until it exits, and returns its exit status.

        It forwards signals to the worker, and restarts it if it hangs.
        """
        received: list[int] = []

        def pass_on(number: int, frame: object) -> None:
            received.append(number)
            number = signal.SIGTERM if number == signal.SIGHUP else number  # Celery would run itself anew
            if self._group:
                with contextlib.suppress(ProcessLookupError):
                    os.kill(self._group, number)

        _on_stop_signals(pass_on)
        signal.signal(signal.SIGQUIT, pass_on)
        while not self.has_ended():
            self._process.join(0.2)
            if self._kill_if_hung() and not received:
                self._start()
        status = self._process.exitcode or 0
        return status if status >= 0 else 128 - status  # as a shell reports a signal

    def _kill_if_hung(self) -> bool:
        if self.has_ended() or not self._heartbeat.has_stopped():
            return False
        logger.warning("The worker has had no heartbeat for %s s, and is killed", heartbeat.TIMEOUT_SECONDS)
        self.kill()
        return True


def _on_stop_signals(handler: Callable[[int, object], None]) -> None:
    for number in _STOP_SIGNALS:
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # nohup ignores it
            signal.signal(number, handler)


class Supervisor:
    def __init__(self) -> None:
        self.parts: list[Part] = []
        self.stopping = False

    def __enter__(self) -> Self:
        _on_stop_signals(self._stop)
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
