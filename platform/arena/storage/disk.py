"""The file store on a local or shared disk."""

import errno
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

from django.core.files import File
from django.core.files.storage import FileSystemStorage

from arena.storage.outages import StoreUnavailable

_OUTAGES = (errno.ENOSPC, errno.EDQUOT, errno.EROFS, errno.EIO, errno.ESTALE, errno.ETIMEDOUT)


class WholeFileStorage(FileSystemStorage):
    """Disk storage that writes each file atomically, and syncs it before the database refers to it."""

    def get_available_name(self, name: str, max_length: int | None = None) -> str:
        return name  # a name is random or follows from the content, so a second write is harmless

    def _save(self, name: str, content: "File[bytes]") -> str:
        try:
            self._write(Path(self.path(name)), content)
        except OSError as error:
            if error.errno in _OUTAGES:
                raise StoreUnavailable(error.errno, error.strerror) from error
            raise
        return name

    def every_name(self) -> Iterator[str]:
        for folder, _, names in os.walk(self.location):
            for name in names:
                if not name.endswith(".part"):
                    yield Path(folder, name).relative_to(self.location).as_posix()

    def _write(self, path: Path, content: "File[bytes]") -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=path.parent, suffix=".part", delete=False) as draft:
            try:
                draft.writelines(content.chunks())
                draft.flush()
                os.fsync(draft.fileno())
                os.replace(draft.name, path)
            finally:
                Path(draft.name).unlink(missing_ok=True)
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)  # or a power cut could undo the renaming
        finally:
            os.close(folder)
