"""What the sandbox needs to know about a language."""

import functools
import re
import shutil
import subprocess
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path

from bots_sandbox.errors import NotInstalled, SandboxError
from bots_sandbox.launch import Launch, Place, Preload
from bots_sandbox.program import Program

BUILT = ".built"
"""The folder, among a program's files, that holds what its compiler made."""
WORD = re.compile(rb"[\w\x80-\xff-]+")
_IMPORTS = re.compile(
    rb"^[ \t]*(?:from [\w. ]{1,200}\([^()]{0,2000}\)|(?:from|import|export|#[ \t]*include|\}[ \t]*from)\b.*)"
    rb"|\b(?:require|import|import_module|__import__|run_path|run_module|exec|Worker)[ \t]*\(.*",
    re.MULTILINE,
)


class Language(ABC):
    name: str
    title: str
    suffixes: tuple[str, ...]
    usual_entry: str
    """The name that a lone source file is given."""
    entry_mark: re.Pattern[bytes] | None = None
    """What a file must hold to start a program. None if any file can."""
    other_names: tuple[str, ...] = ()
    """What bot.toml may call it, besides `name`."""
    header_suffixes: tuple[str, ...] = ()
    input_mark: re.Pattern[bytes] | None = None
    """What shows that a file reads standard input."""
    look: re.Pattern[bytes] | None = None
    """What shows that source is in this language, whatever its file is called."""
    newer_syntax = ""
    """A pattern for what its tools say of source that was written for a later release."""
    must_flush = True
    """Whether an answer can be left lying in the program's own buffer."""
    how_to_install: str

    @abstractmethod
    def launch(self, entry: str, place: Place) -> Launch: ...

    @abstractmethod
    def sample(self) -> bytes:
        """Gives a program for the self-test, which reads a line and prints it back."""

    def version(self) -> str:
        """Tells which release is installed here, or nothing if that makes no difference to a program."""
        return ""

    def runs_by_itself(self, source: bytes) -> bool:
        """Tells a script, which does its work when started, from a module that only defines things."""
        return self.entry_mark is None or self.entry_mark.search(source) is not None

    def names_used(self, source: bytes) -> set[bytes]:
        """Finds the words by which this source may name the other files that it needs."""
        return set(WORD.findall(b" ".join(_IMPORTS.findall(source))))

    def support_files(self) -> Mapping[str, bytes]:
        """Gives the files for the workspace's library folder."""
        return {}

    def preload(
        self, program: Program, modules: Sequence[str], library: Mapping[str, bytes]
    ) -> Preload | None:
        """Says what a template should load for this program, or None if it must be started afresh."""
        return None

    def flaw(self, entry: bytes, *, sandboxed: bool) -> str | None:
        """Says why this machine could not even start a program with this entry file."""
        return None

    def tool(self, *names: str) -> Path:
        """Finds the first of these commands that is installed."""
        for name in names:
            if found := shutil.which(name):
                return Path(found).resolve()
        raise NotInstalled(f"{self.title} needs the command {names[0]}, which is not installed")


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


@functools.cache
def ask_tool(tool: Path, option: str) -> str:
    """Gives what an installed tool prints for one option, such as --version."""
    try:
        answer = subprocess.run([tool, option], capture_output=True, text=True, timeout=60, check=True)
    except (OSError, subprocess.SubprocessError) as error:
        raise SandboxError(f"{tool.name} {option} fails: {error}") from error
    return answer.stdout.strip()
