"""The faults. Each goes only to a process that descends from the drill, and ends when the site is back."""

import contextlib
import os
import signal
import time
from collections.abc import Callable
from pathlib import Path
from random import Random

import psutil

from benchmarks.drill.own_node import OwnNode
from benchmarks.drill.small_disk import filled
from benchmarks.drill.traffic import Traffic
from benchmarks.staging import Stage
from tests.end_to_end.running import is_gone, wait_for
from tests.end_to_end.servers import Server
from tests.end_to_end.stalling import StalledClients

LEASE_SECONDS = 6


class Faults:
    def __init__(self, stage: Stage, traffic: Traffic, disk: Path, node: OwnNode, random: Random) -> None:
        self._stage, self._traffic, self._disk, self._node, self._random = stage, traffic, disk, node, random
        self.findings: list[str] = []
        self.stalls: list[str] = []

    def by_name(self) -> dict[str, Callable[[], None]]:
        shared = {
            "kill a worker": lambda: self._kill("worker"),
            "kill a worker's process": self._kill_in_pool,
            "kill the scheduler": lambda: self._kill("scheduler"),
            "kill the web server": lambda: self._kill("web"),
            "freeze a worker": self._freeze,
            "fill the file store": self._fill,
            "stall 200 clients": self._stall,
            "break a runtime": self._break_runtime,
            "cut a stored program short": self._damage_program,
        }
        if not self._stage.postgres:
            return shared | {
                "empty the broker": self._empty_folder,
                "kill arena up": lambda: self._kill("up"),
            }
        return shared | {
            "empty Redis": self._stage.redis.empty,
            "restart Redis": lambda: self._restart(self._stage.redis),
            "restart PostgreSQL": lambda: self._restart(self._stage.postgres),
        }

    def _parts(self, command: str) -> list[psutil.Process]:
        """The main processes of that subcommand, and none of their forks."""

        def runs(process: psutil.Process) -> bool:
            with contextlib.suppress(psutil.NoSuchProcess):
                words = process.cmdline()
                was_typed = command in words and words[words.index(command) - 1].endswith("arena")
                return was_typed or process.name() == f"arena {command}"
            return False

        found = list(filter(runs, self._stage.processes()))
        return [each for each in found if not is_gone(each) and each.ppid() not in {one.pid for one in found}]

    def _celery_workers(self) -> list[psutil.Process]:
        """Started by itself, `arena worker` forks Celery's main process, and watches it."""
        by_itself = self._stage.postgres
        return [each for part in self._parts("worker") for each in (part.children() if by_itself else [part])]

    def _part(self, command: str) -> psutil.Process:
        return self._random.choice(wait_for(f"a {command}", lambda: self._parts(command)))

    def _kill(self, command: str) -> None:
        """`arena up` starts its own parts again. Otherwise the drill does, as Docker would."""
        victim = self._part(command)
        doomed = [victim, *victim.children(recursive=True)]
        if command == "web":
            _signal(doomed, signal.SIGKILL)  # its children would otherwise finish their requests
        _signal([victim], signal.SIGKILL)
        wait_for(f"the children of the {command} to end", lambda: all(map(is_gone, doomed)), 60)
        for name, process in list(self._stage.running.items()):
            if process.pid == victim.pid:
                process.wait()
                self._stage.launch(name)
        self._part(command)

    def _kill_in_pool(self) -> None:
        def playing() -> list[psutil.Process]:
            with contextlib.suppress(psutil.NoSuchProcess):
                return [
                    each for worker in self._celery_workers() for each in worker.children() if each.children()
                ]
            return []

        _signal([self._random.choice(wait_for("a match", playing, 180))], signal.SIGKILL)

    def _freeze(self) -> None:
        """In mid-match, if it has one. Its bots run on, and find nobody listening."""
        worker = self._random.choice(wait_for("a worker", self._celery_workers))
        until = time.monotonic() + 10
        while time.monotonic() < until and len(worker.children(recursive=True)) <= len(worker.children()):
            time.sleep(0.05)
        frozen = [worker, *worker.children()]
        try:
            _signal(frozen, signal.SIGSTOP)
            time.sleep(LEASE_SECONDS + 3)
        finally:
            _signal(frozen, signal.SIGCONT)

    def _fill(self) -> None:
        with filled(self._disk):
            self._traffic.upload()
            time.sleep(3)

    def _stall(self) -> None:
        site, (token, bot) = self._stage.site, self._traffic.javascript_bot
        wait_for("the web server", site.answers)
        with contextlib.closing(StalledClients(site, token, bot)) as stalled:
            if not (site.answers("/") and self._traffic.upload()):
                self.findings.append("the site did not answer beside stalled clients")
            answered = time.monotonic() - stalled.began
            while stalled.still_open() and time.monotonic() < stalled.began + 60:
                time.sleep(1)
            dropped = time.monotonic() - stalled.began
            if stalled.open:
                self.findings.append(f"{len(stalled.open)} stalled clients were not dropped in a minute")
        self.stalls.append(f"a page and an upload in {answered:.1f} s and all dropped in {dropped:.0f} s")

    def _break_runtime(self) -> None:
        """Until a match in that language has met it. The audit finds any bot that was blamed."""
        site, (token, bot) = self._stage.site, self._traffic.javascript_bot

        def play() -> int:
            return site.http.post("/api/v1/matches/", json={"bots": [bot, bot]}, headers=token).json()["id"]

        wait_for("the web server", site.answers)
        first = play()  # a worker that has just started must have proved the language
        wait_for("a match in JavaScript", lambda: site.api(f"matches/{first}/")["status"] == "finished")
        with self._node.broken():
            match = play()
            wait_for("the failure", lambda: f"Match {match} must be run again" in self._stage.log(), 90)

    def _damage_program(self) -> None:
        site, (token, bot) = self._stage.site, self._traffic.javascript_bot
        wait_for("the web server", site.answers)
        name, source = self._stage.inside("program_path", bot), f"/api/v1/bots/{bot}/versions/1/source/"
        os.truncate(self._disk / "files" / name, 100)
        if "server's fault" not in site.http.get(source, headers=token).text:
            self.findings.append("a damaged program was not called the server's fault")
        if name not in site.run("backup").stderr:
            self.findings.append("the backup did not name a damaged program")
        self._traffic.upload_javascript()
        if not site.http.get(source, headers=token).is_success:
            self.findings.append("uploading a damaged program again did not mend it")

    def _empty_folder(self) -> None:
        for _ in range(300):  # the worker takes a message within 50 ms, so once would hit none
            for message in (self._stage.folder / "web/data/broker").glob("*.msg"):
                message.unlink(missing_ok=True)
            time.sleep(0.005)

    def _restart(self, server: Server) -> None:
        server.stop()
        time.sleep(self._random.uniform(0, 3))
        server.start()


def _signal(processes: list[psutil.Process], number: int) -> None:
    for process in processes:
        with contextlib.suppress(psutil.NoSuchProcess):
            process.send_signal(number)
