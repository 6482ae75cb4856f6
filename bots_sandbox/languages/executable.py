"""A static Linux executable, for bots in any language that is not supported directly."""

import platform
import sys

from bots_sandbox import elf
from bots_sandbox.errors import BadUpload, SandboxError
from bots_sandbox.languages.base import Language
from bots_sandbox.launch import Launch, Place, Runtime
from bots_sandbox.messages import message


class Executable(Language):
    name = "executable"
    title: str = message("linux_executable")
    suffixes: tuple[str, ...] = ()
    usual_entry = "bot"
    how_to_install = "It needs Linux on x86-64 or 64-bit Arm."

    def launch(self, entry: str, place: Place) -> Launch:
        path = place.workspace.program / entry
        path.chmod(0o755)
        return Launch(
            [str(place.folders.program / entry)],
            {},
            Runtime(executable=(path,)),
            out_of_memory=("std::bad_alloc", "memory allocation of"),
        )

    def sample(self) -> bytes:
        if sys.platform != "linux" or platform.machine() not in elf.MACHINES.values():
            raise SandboxError("this machine can't run Linux executables")
        return elf.echo_program(platform.machine())

    def flaw(self, entry: bytes, *, sandboxed: bool) -> str | None:
        if not sandboxed and not entry.startswith(elf.MAGIC):
            return None  # what a compiler makes on macOS or Windows
        try:
            header = elf.read_header(entry)
        except BadUpload as error:
            return error.text
        if sys.platform != "linux" or header.machine != platform.machine():
            return message(
                "executable_other_machine",
                wanted=header.machine,
                system=platform.system(),
                machine=platform.machine(),
            )
        return elf.NOT_STATIC if sandboxed and header.loader else None
