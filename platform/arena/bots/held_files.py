"""Keeps an upload for a day, while its author says which of its files starts the bot."""

import hashlib

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils.translation import gettext

from arena.accounts.models import User
from arena.storage.discarding import discard_files, keep_files
from arena.web.refusal import Refusal


def hold_file(user: User, content: bytes) -> str:
    """Stores the file in place of the person's last one, and returns the key that fetches it."""
    path = _path(user)
    keep_files([path])  # its day starts anew
    discard_files([path])
    default_storage.save(path, ContentFile(content))
    return hashlib.sha256(content).hexdigest()


def held_file(user: User, key: str) -> bytes:
    """Returns the held file's content. Raises Refusal if it has expired, or a later one has replaced it."""
    try:
        with default_storage.open(_path(user)) as file:
            content: bytes = file.read()
    except FileNotFoundError:
        content = b""
    if hashlib.sha256(content).hexdigest() != key:
        raise Refusal(gettext("The file that you sent is no longer kept. Choose it again."), "file")
    return content


def _path(user: User) -> str:
    return f"held/{user.pk}"
