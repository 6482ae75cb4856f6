"""The web server's processes. gunicorn keeps them alive, and in each waitress serves the requests.

waitress reads a whole request before it takes a thread, and buffers the answer, so a slow client holds none.
"""

import json
import os
import resource
import time
from collections.abc import Callable
from typing import Any

from gunicorn.workers.base import Worker
from waitress import create_server, wasyncore
from waitress.channel import HTTPChannel
from waitress.task import ErrorTask, WSGITask

from arena.web.live import HOLD_ANSWER
from arena.web.middleware import MAX_REQUEST_MIB, TOO_LARGE

THREADS = 8
TIMEOUT_SECONDS = 30
MIN_BYTES_PER_SECOND = 5000
_MAX_CONNECTIONS = 2000


class _ErrorAsJson(ErrorTask):  # type: ignore[misc]
    def execute(self) -> None:
        error = self.request.error
        body = json.dumps({"detail": TOO_LARGE if error.code == 413 else f"{error.reason}: {error.body}"})
        self.status, self.content_length = f"{error.code} {error.reason}", len(body)
        self.response_headers.append(("Content-Type", "application/json"))
        self.set_close_on_finish()
        self.write(body.encode())


class _Task(WSGITask):  # type: ignore[misc]
    def get_environment(self) -> dict[str, Any]:
        environment: dict[str, Any] = super().get_environment()
        environment[HOLD_ANSWER] = self.channel.hold
        return environment


class _Connection(HTTPChannel):  # type: ignore[misc]
    """A connection that is closed when it sends or reads too slowly. waitress closes only silent ones."""

    task_class, error_task_class = _Task, _ErrorAsJson
    held_until = 0.0

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        self.deadline = time.monotonic() + TIMEOUT_SECONDS
        super().__init__(*args, **kwargs)

    def received(self, data: bytes) -> Any:
        self._extend_deadline(len(data) / MIN_BYTES_PER_SECOND)
        return super().received(data)

    def hold(self, seconds: float) -> Callable[[], None]:
        """Keeps the answer in its buffer for so long, or until the returned function is called."""
        self.held_until = time.monotonic() + seconds
        return self.release

    def release(self) -> None:
        self.held_until = 0.0
        self.server.pull_trigger()

    def send(self, *args: Any, **kwargs: Any) -> int:
        if self.held_until > time.monotonic():
            return 0
        sent: int = super().send(*args, **kwargs)
        self._extend_deadline(sent / MIN_BYTES_PER_SECOND)
        return sent

    def writable(self) -> bool:
        """Is False while a thread is writing the answer, or the loop would spin and slow that thread down."""
        if self.held_until > time.monotonic() or not self.outbuf_lock.acquire(blocking=False):
            return False
        try:
            return bool(super().writable())
        finally:
            self.outbuf_lock.release()

    def service(self) -> None:
        self._extend_deadline(TIMEOUT_SECONDS)
        super().service()
        self._extend_deadline(TIMEOUT_SECONDS)

    def close_if_stalled(self) -> None:
        if self.requests and not self.total_outbufs_len:  # the client is waiting for us
            self._extend_deadline(TIMEOUT_SECONDS)
        elif time.monotonic() > self.deadline:
            self.handle_close()

    def _extend_deadline(self, seconds: float) -> None:
        self.deadline = min(self.deadline + seconds, time.monotonic() + TIMEOUT_SECONDS)


class WaitressWorker(Worker):  # type: ignore[misc]
    def run(self) -> None:
        max_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        resource.setrlimit(resource.RLIMIT_NOFILE, (max_files, max_files))
        sockets: dict[int, Any] = {}
        server = create_server(
            self.wsgi,
            sockets,
            sockets=[self.sockets[0].sock],
            threads=THREADS,
            connection_limit=min(_MAX_CONNECTIONS, max_files // 3),  # a long body takes a file too
            max_request_body_size=(MAX_REQUEST_MIB << 20) + 1,
            outbuf_high_watermark=1 << 30,
            recv_bytes=1 << 16,
            clear_untrusted_proxy_headers=False,  # ARENA_PROXIES alone says whom to believe
            log_socket_errors=False,
        )
        server.channel_class = _Connection
        while self.alive and self.ppid == os.getppid():
            self.notify()
            until = time.monotonic() + 1
            while self.alive and time.monotonic() < until:
                wasyncore.poll2(0.5, sockets)
            for connection in list(server.active_channels.values()):
                connection.close_if_stalled()
        server.accepting = False
        while any(each.requests or each.total_outbufs_len for each in server.active_channels.values()):
            for connection in server.active_channels.values():
                connection.held_until = 0.0
            wasyncore.poll2(0.05, sockets)  # gunicorn ends it when the grace is over
