"""What the sandbox needs to know about a language."""

import re
import shutil
from abc import ABC, abstractmethod
from collections.abc import Mapping
from pathlib import Path

from bots_sandbox.errors import SandboxError
from bots_sandbox.launch import Launch, Place
from bots_sandbox.program import Program

BUILT = ".built"
"""The folder, among a program's files, that holds what its compiler made."""


class Language(ABC):
    name: str
    title: str
    suffixes: tuple[str, ...]
    usual_entry: str
    """The name that a lone source file is given."""
    entry_mark: re.Pattern[bytes] | None = None
    """What a file must hold to start a program. None if any file can."""
    must_flush = True
    """Whether an answer can be left lying in the program's own buffer."""
    how_to_install: str

    @abstractmethod
    def launch(self, entry: str, place: Place) -> Launch: ...

    @abstractmethod
    def sample(self) -> bytes:
        """A program for the self-test. It reads a line, and prints it back."""

    def support_files(self) -> Mapping[str, bytes]:
        """Files for the workspace's library folder."""
        return {}

    def flaw(self, entry: bytes, *, sandboxed: bool) -> str | None:
        """Why this machine could not even start a program with this entry file."""
        return None

    def tool(self, *names: str) -> Path:
        """The first of these commands that is installed."""
        for name in names:
            if found := shutil.which(name):
                return Path(found).resolve()
        raise SandboxError(f"{self.title} needs the command {names[0]}, which is not installed")


class CompiledLanguage(Language):
    product: str
    """The one file that the compiler leaves in the scratch folder."""

    @property
    def built_entry(self) -> str:
        return f"{BUILT}/{self.product}"

    @abstractmethod
    def compiler(self, program: Program, place: Place) -> Launch: ...


def with_suffix(program: Program, *suffixes: str) -> list[str]:
    return sorted(path for path in program.files if path.lower().endswith(suffixes))
