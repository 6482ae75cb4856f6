"""A program as plain data, ready to be stored or run."""

import hashlib
import io
import json
import os
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass, field, replace


@dataclass(frozen=True)
class Program:
    files: Mapping[str, bytes]
    language: str
    entry: str
    left_out: tuple[str, ...] = field(default=(), compare=False)
    """The files and folders of the upload that are not part of the program."""
    sent_as: str = field(default="", compare=False)
    """The author's name for a lone file, which is stored under the language's usual one."""

    def digest(self) -> str:
        """Gives a SHA-256 that depends on the content alone, not on how it was packed."""
        hashes = {path: hashlib.sha256(content).hexdigest() for path, content in self.files.items()}
        return hashlib.sha256(
            json.dumps([self.language, self.entry, hashes], sort_keys=True).encode()
        ).hexdigest()

    def named_for_disk(self) -> "Program":
        """Makes a copy whose names are stored on disk as UTF-8, which programs expect in any locale."""
        files = {os.fsdecode(path.encode()): content for path, content in self.files.items()}
        return replace(self, files=files, entry=os.fsdecode(self.entry.encode()))


def zip_files(files: Mapping[str, bytes], compression: int = zipfile.ZIP_DEFLATED) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path in sorted(files):
            archive.writestr(zipfile.ZipInfo(path), files[path], compression)
    return packed.getvalue()


def unzip_files(packed: bytes) -> dict[str, bytes]:
    """Undoes `zip_files`. It checks no limit: uploads go through `bots_sandbox.uploads`."""
    with zipfile.ZipFile(io.BytesIO(packed)) as archive:
        return {path: archive.read(path) for path in archive.namelist()}
