"""Starts the real site and real servers, on loopback, and ends only what it started."""

import contextlib
import os
import re
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import httpx
import psutil

ARENA = [str(Path(sys.executable).with_name("arena"))]
PYTHON_ONLY = {"ARENA_LANGUAGES": "python"}
"""Spares the compilers' self-tests."""
EVERY_LANGUAGE = {"ARENA_LANGUAGES": ""}
_REST_LADDERS = """
for ladder in Ladder.objects.all():
    ladder.rests_until, ladder.rests_at_revision = "2999-01-01T00:00Z", {revision}
    ladder.save(update_fields=["rests_until", "rests_at_revision"])
"""
# A worker that gave way to other tests would only make its own slow.
_ALWAYS = {"AWS_EC2_METADATA_DISABLED": "true", "ARENA_WORKER_NICENESS": "0"}


def wait_for(what, condition, seconds=180):
    began = time.monotonic()
    while not (found := condition()):
        waited = time.monotonic() - began
        assert waited < seconds, f"gave up waiting for {what}"
        time.sleep(0.1 if waited < 2 else 0.3)  # asking takes time from what is awaited
    return found


_reservations = []


def free_port():
    """Reserves a port for as long as this process lives, for a server that binds it with SO_REUSEADDR.

    A socket that is bound but doesn't listen keeps the kernel from giving the port to anyone who asks for a
    free one, also while its server restarts.
    """
    _reservations.append(reservation := socket.socket())
    reservation.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    reservation.bind(("127.0.0.1", 0))
    return reservation.getsockname()[1]


def is_gone(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


class Site:
    def __init__(self, folder, command=ARENA, environment=None, **popen):
        self.folder, self.command, self.popen = Path(folder), command, popen
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("ARENA_", "DJANGO_", "DATABASE_URL", "REDIS_URL", "AWS_", "PYTHON"))
        }
        self.environment = inherited | _ALWAYS | (environment or {})
        self.processes = []
        self._log = self.folder / "output.txt"

    @property
    def output(self):
        return self._log.read_text()

    def run(self, *arguments, timeout=300):
        return subprocess.run(
            [*self.command, *arguments],
            cwd=self.folder,
            env=self.environment,
            capture_output=True,
            text=True,
            timeout=timeout,
            check=False,
            **self.popen,
        )

    def spawn(self, *arguments, **popen):
        with self._log.open("a") as log:
            self.processes.append(
                subprocess.Popen(
                    [*self.command, *arguments],
                    cwd=self.folder,
                    env=self.environment,
                    stdout=log,
                    stderr=log,
                    **self.popen | popen,
                )
            )
        return self.processes[-1]

    def up(self, *arguments):
        self._log.write_text("")
        self.process = self.spawn("up", "--port=0", "--workers=1", *arguments)
        wait_for("the site", lambda: "Ctrl-C" in self.output or self.process.poll() is not None)
        assert self.process.poll() is None, self.output
        self.connect(re.search(r"running at (\S+)/", self.output)[1])
        return self

    def rest_ladders(self, until_a_change=False):
        """They would take a core from the test. An upload that passes its check is a change."""
        revision = "ladder.league.revision.number" if until_a_change else 10**12
        self.shell(_REST_LADDERS.format(revision=revision))
        return self

    def wake_ladders(self):
        self.shell("Ladder.objects.update(rests_until='2000-01-01T00:00Z')")
        return self

    def shell(self, code):
        done = self.run("shell", "-c", code)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def connect(self, url):
        self.url = url
        self.http = httpx.Client(base_url=url, timeout=30, trust_env=False, headers={"Connection": "close"})

    def answers(self, path="/healthz"):
        with contextlib.suppress(httpx.TransportError):
            return self.http.get(path).is_success

    def family(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def stop(self, number=signal.SIGINT):
        self.process.send_signal(number)
        return self.process.wait(30)

    def close(self):
        for process in self.processes:
            process.terminate()
        for process in self.processes:
            try:
                process.wait(20)
            except subprocess.TimeoutExpired:
                process.kill()

    def token(self, *arguments):
        made = self.run("adduser", *arguments)
        assert made.returncode == 0, made.stderr
        return {"Authorization": f"Token {made.stdout.splitlines()[-1]}"}

    def api(self, path, **options):
        return self.http.get(f"/api/v1/{path}", **options).raise_for_status().json()

    def upload(self, token, source, name="mine", file_name="bot.py"):
        return self.http.post(
            "/api/v1/bots/", headers=token, data={"name": name}, files={"file": (file_name, source)}
        )

    def row(self, name, league="basic"):
        return next(
            (row for row in self.api(f"leaderboard/?league={league}")["results"] if row["name"] == name), None
        )

    def finished_matches(self, bot):
        return self.api(f"matches/?bot={bot}&status=finished&page_size=200")["results"]
