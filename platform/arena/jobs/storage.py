"""The file store on a local or shared disk."""

import os
import tempfile
from pathlib import Path

from django.core.files import File
from django.core.files.storage import FileSystemStorage


class WholeFileStorage(FileSystemStorage):
    """A file is there whole or not at all, and on the disk before the database names it."""

    def get_available_name(self, name: str, max_length: int | None = None) -> str:
        return name  # a name is random or follows from the content, so a second write is harmless

    def _save(self, name: str, content: "File[bytes]") -> str:
        path = Path(self.path(name))
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=path.parent, suffix=".part", delete=False) as draft:
            try:
                draft.writelines(content.chunks())
                draft.flush()
                os.fsync(draft.fileno())
                os.replace(draft.name, path)
            finally:
                Path(draft.name).unlink(missing_ok=True)
        return name
