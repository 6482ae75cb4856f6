"""Receives an upload in bounded memory, and writes nothing to disk."""

import io
from typing import Any

from django.core.files.uploadedfile import InMemoryUploadedFile
from django.core.files.uploadhandler import FileUploadHandler
from django.db.models import Max

from arena.leagues.models import League
from bots_sandbox.limits import MIB


class BoundedUploadHandler(FileUploadHandler):
    """Keeps an upload up to one byte past the largest limit, which is enough to refuse it."""

    def new_file(self, *args: Any, **kwargs: Any) -> None:
        super().new_file(*args, **kwargs)
        self._kept = io.BytesIO()
        self._room = League.objects.aggregate(most=Max("packed_mib", default=0))["most"] * MIB + 1

    def receive_data_chunk(self, raw_data: bytes, start: int) -> None:
        self._room -= self._kept.write(raw_data[: self._room])

    def file_complete(self, file_size: int) -> InMemoryUploadedFile:
        self._kept.seek(0)
        return InMemoryUploadedFile(
            self._kept, self.field_name, self.file_name, self.content_type, file_size, self.charset
        )
