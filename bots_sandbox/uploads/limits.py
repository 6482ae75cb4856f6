"""How large an upload may be."""

from dataclasses import dataclass

from bots_sandbox.errors import BadUpload
from bots_sandbox.limits import MIB


@dataclass(frozen=True)
class UploadLimits:
    packed: int = 20 * MIB
    unpacked: int = 100 * MIB
    files: int = 2000
    depth: int = 20

    @property
    def entries(self) -> int:
        """Clutter and folders don't count as files, but walking past them takes time too."""
        return 10 * self.files

    def check_packed(self, size: int) -> None:
        if size > self.packed:
            raise BadUpload(f"The file is larger than {self.packed / MIB:g} MiB, the limit for an upload.")

    def check_unpacked(self, size: int) -> None:
        if size > self.unpacked:
            raise BadUpload(f"The files hold more than {self.unpacked / MIB:g} MiB, the limit once unpacked.")

    def check_count(self, files: int, entries: int) -> None:
        if files > self.files or entries > self.entries:
            raise BadUpload(f"There are more than {self.files:,} files. Pack only what the bot needs.")
