"""A throwaway site in either set-up, on loopback, for the drill and the measurements of load."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import psutil

from tests.end_to_end.running import Site, free_port, wait_for
from tests.end_to_end.servers import Postgres, Redis
from tests.reference import ROOT

SET_UPS = ("sqlite", "postgresql")


class Stage:
    """`sqlite` is `arena up`. `postgresql` has Redis, and gives each part a data folder of its own."""

    def __init__(self, set_up: str, folder: Path, stack: contextlib.ExitStack, **settings: str) -> None:
        self.folder, self._stack, self.port = folder, stack, free_port()
        self.postgres = self.redis = None
        self.settings = {"ARENA_LOG_FORMAT": "json"} | settings
        if set_up == "postgresql":
            self.postgres, self.redis = stack.enter_context(Postgres()), stack.enter_context(Redis())
            urls = {"DATABASE_URL": self.postgres.url, "REDIS_URL": self.redis.url}
            self.settings = urls | {"ARENA_FILES": str(folder / "files")} | self.settings
        self.machines: dict[str, Site] = {}
        self.commands: dict[str, list[str]] = {}
        self.running: dict[str, subprocess.Popen[bytes]] = {}
        self.site = self._machine("web")
        self.site.connect(f"http://127.0.0.1:{self.port}")
        made = self.site.run("setup")
        assert made.returncode == 0, made.stderr

    def start(self, slots: int, workers: int = 1) -> None:
        """The slots are shared out among the workers, where there can be several."""
        if self.postgres:
            self.launch("web", "web", f"--port={self.port}")
            self.launch("scheduler", "scheduler")
            for number in range(1, workers + 1):
                self.launch(f"worker-{number}", "worker", f"--workers={slots // workers}")
        else:
            self.launch("web", "up", f"--port={self.port}", f"--workers={slots}")
        wait_for("the site to be ready", lambda: self.site.answers("/readyz"), 180)

    def launch(self, name: str, *command: str) -> None:
        """With no command, as before. A session of its own gives it a container's share of the cores."""
        self.commands.setdefault(name, list(command))
        self.running[name] = self._machine(name).spawn(*self.commands[name], start_new_session=True)

    def processes(self) -> list[psutil.Process]:
        found = []
        for process in self.running.values():
            with contextlib.suppress(psutil.NoSuchProcess):
                if process.poll() is None:
                    found += [parent := psutil.Process(process.pid), *parent.children(recursive=True)]
        return found

    def stop(self) -> None:
        for machine in self.machines.values():
            machine.close()

    def inside(self, function: str, *arguments: object) -> Any:
        """Calls a function of inside.py on this site's database."""
        command = [sys.executable, "-m", "benchmarks.inside", function, json.dumps(arguments)]
        return json.loads(subprocess.check_output(command, cwd=ROOT, env=self.site.environment))

    def log(self) -> str:
        return "".join(path.read_text(errors="replace") for path in self.folder.glob("*/output.txt"))

    def _machine(self, name: str) -> Site:
        if name not in self.machines:
            (self.folder / name).mkdir()
            settings = self.settings | {"ARENA_DATA": str(self.folder / name / "data")}
            self.machines[name] = Site(self.folder / name, environment=settings)
            self._stack.callback(self.machines[name].close)
        return self.machines[name]


@contextlib.contextmanager
def staged(set_up: str, **settings: str) -> Iterator[Stage]:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that it is cleared away then too
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="arena-stage-")))
        yield Stage(set_up, folder, stack, **settings)


def as_token(secret: str) -> dict[str, str]:
    return {"Authorization": f"Token {secret}"}


def load() -> str:
    return f"load {os.getloadavg()[0]:.1f} on {len(os.sched_getaffinity(0))} cores"
