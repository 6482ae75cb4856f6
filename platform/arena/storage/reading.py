"""Reads a file from whichever store the site has."""

import contextlib
import gzip
import zlib
from collections.abc import Iterator
from typing import IO

from django.core.files.storage import default_storage
from django.utils.translation import gettext

from arena.web.refusal import Unavailable


class DamagedFile(Unavailable):
    """A stored file is missing or unreadable. It is the machine's fault, never a bot's."""

    def __init__(self, path: str) -> None:
        message = gettext(
            "The stored file %(path)s is missing or damaged. That is the server's fault, and no bot's. "
            "The site's operator can restore it from a backup."
        )
        super().__init__(message % {"path": path})
        self.path = path


@contextlib.contextmanager
def open_stored(path: str) -> Iterator[IO[bytes]]:
    """Opens a file of the store. Raises DamagedFile if it is missing, or if the block fails to unpack it."""
    try:
        with default_storage.open(path) as file:
            yield file
    except (FileNotFoundError, EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise DamagedFile(path) from error
