"""kombu's filesystem transport, changed to write messages atomically and to use Celery's event loop.

The stock transport lets a worker read a message that is still being written, and the worker then exits. It
also has no event loop, and without one Celery's pool can hang when it shrinks.
"""

import contextlib
import os
import time
import uuid
from pathlib import Path
from queue import Empty
from typing import Any

from kombu.transport import filesystem
from kombu.utils.json import dumps

_SIGNAL = "new-messages"
"""A named pipe that wakes the worker when a message is written. Without it, the worker still polls."""
_POLL_SECONDS = 1


class Channel(filesystem.Channel):
    def _put(self, queue: str, payload: object, **kwargs: Any) -> None:  # type: ignore[override]
        path = Path(self.data_folder_out, f"{time.time_ns()}_{uuid.uuid4().hex}.{queue}.msg")
        draft = path.with_suffix(".part")
        draft.write_text(dumps(payload), encoding="utf-8")
        os.replace(draft, path)
        with (
            contextlib.suppress(OSError),  # no worker is listening
            open(os.open(self.control_folder / _SIGNAL, os.O_WRONLY | os.O_NONBLOCK), "wb") as pipe,
        ):
            pipe.write(b"!")


class Transport(filesystem.Transport):
    Channel = Channel
    implements = filesystem.Transport.implements.extend(asynchronous=True)
    client: Any
    cycle: Any
    _pipe: int | None = None

    def register_with_event_loop(self, connection: Any, loop: Any) -> None:
        path = Path(self.client.transport_options["control_folder"], _SIGNAL)
        with contextlib.suppress(OSError):  # it is there already, or this file system has no pipes
            os.mkfifo(path, 0o600)
        if path.is_fifo():
            self._pipe = os.open(path, os.O_RDWR | os.O_NONBLOCK)
            loop.add_reader(self._pipe, self._deliver_all)
        loop.call_repeatedly(_POLL_SECONDS, self._deliver_all)

    def close_connection(self, connection: Any) -> None:
        super().close_connection(connection)
        if self._pipe is not None:
            os.close(self._pipe)
            self._pipe = None

    def _deliver_all(self) -> None:
        if self._pipe is not None:
            with contextlib.suppress(BlockingIOError):
                os.read(self._pipe, 1 << 16)
        with contextlib.suppress(Empty):
            while True:
                self.cycle.get(self._deliver)
