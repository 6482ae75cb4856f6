"""The folder that holds everything a site keeps on this machine."""

import contextlib
import fcntl
import os
import secrets
import tempfile
from collections.abc import Iterator
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured


def open_data_folder(name: str) -> Path:
    folder = Path(name).expanduser().absolute()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        reason = "it is not a folder" if isinstance(error, FileExistsError) else error.strerror
        raise ImproperlyConfigured(
            f"Can't write to the data folder {folder}: {reason}. Choose another with ARENA_DATA."
        ) from None
    return folder


def private_file(path: Path) -> Path:
    """Creates the file if it is missing, and makes it private. The folder may be readable by other users."""
    with contextlib.suppress(FileExistsError):
        path.touch(0o600, exist_ok=False)
    with contextlib.suppress(PermissionError):  # it is another user's
        path.chmod(0o600)
    return path


def secret_key(folder: Path) -> str:
    """Returns the site's secret key. The first start creates it, in a file that only this user can read."""
    path = folder / "secret-key"
    try:
        with locked(folder / "secret-key.lock"):
            if not path.exists() or not path.read_text().strip():
                with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w") as file:
                    file.write(secrets.token_urlsafe(50))
            return path.read_text().strip()
    except OSError as error:
        raise ImproperlyConfigured(f"Can't use the data folder {folder}: {error.strerror}.") from None


@contextlib.contextmanager
def locked(path: Path, *, wait: bool = True) -> Iterator[None]:
    """Holds an exclusive lock on a file. Without `wait`, raises BlockingIOError if another process has it."""
    with path.open("a") as file:
        fcntl.flock(file, fcntl.LOCK_EX if wait else fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield
