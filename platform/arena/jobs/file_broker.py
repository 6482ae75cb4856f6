"""kombu's filesystem transport, with each message appearing at once.

The stock transport lets a worker read a message that is still being written, and the worker then exits.
"""

import os
import time
import uuid
from pathlib import Path
from typing import Any

from kombu.transport import filesystem
from kombu.utils.json import dumps


class Channel(filesystem.Channel):
    def _put(self, queue: str, payload: object, **kwargs: Any) -> None:  # type: ignore[override]
        path = Path(self.data_folder_out, f"{time.time_ns()}_{uuid.uuid4().hex}.{queue}.msg")
        draft = path.with_suffix(".part")
        draft.write_text(dumps(payload), encoding="utf-8")
        os.replace(draft, path)


class Transport(filesystem.Transport):
    Channel = Channel

    def drain_events(self, connection: Any, timeout: float | None = None) -> None:
        """Waits for the folder to hold anything before each queue searches it, which costs far more."""
        folder, began = self.client.transport_options["data_folder_in"], time.monotonic()
        while not os.listdir(folder):
            if timeout is not None and time.monotonic() - began >= timeout:
                raise TimeoutError
            time.sleep(self.polling_interval)
        super().drain_events(connection, timeout)
