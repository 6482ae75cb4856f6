"""How large an upload may be."""

from dataclasses import dataclass

from bots_sandbox.errors import BadUpload
from bots_sandbox.limits import MIB
from bots_sandbox.messages import message


@dataclass(frozen=True)
class UploadLimits:
    packed: int = 20 * MIB
    unpacked: int = 100 * MIB
    files: int = 2000
    depth: int = 20

    @property
    def entries(self) -> int:
        """The maximum number of archive entries.

        It includes folders and left-out files, which take time to skip.
        """
        return 50 * self.files

    def check_packed(self, size: int) -> None:
        if size > self.packed:
            raise BadUpload(message("packed_too_large", most=f"{self.packed / MIB:g}"))

    def check_unpacked(self, size: int) -> None:
        if size > self.unpacked:
            raise BadUpload(message("unpacked_too_large", most=f"{self.unpacked / MIB:g}"))

    def check_count(self, files: int, entries: int) -> None:
        if files > self.files or entries > self.entries:
            raise BadUpload(message("too_many_files", most=f"{self.files:,}"))
