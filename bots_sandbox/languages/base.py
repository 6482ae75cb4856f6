"""What the sandbox needs to know about a language."""

import functools
import re
import shutil
import subprocess
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path

from bots_sandbox.errors import BuildFailed, NotInstalled, SandboxError
from bots_sandbox.launch import Launch, Place, Preload
from bots_sandbox.limits import BUILD_LIMITS
from bots_sandbox.messages import message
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
    """A pattern that an entry file must match, such as a `main` function. None if any file will do."""
    other_names: tuple[str, ...] = ()
    """What bot.toml may call it, besides `name`."""
    header_suffixes: tuple[str, ...] = ()
    input_mark: re.Pattern[bytes] | None = None
    """A pattern that matches source which reads standard input."""
    look: re.Pattern[bytes] | None = None
    """A pattern that recognises source in this language, whatever its file is called."""
    newer_syntax = ""
    """A pattern that matches the errors caused by source written for a later release of the language."""
    must_flush = True
    """Whether a program must flush standard output after each answer."""
    how_to_install: str

    @abstractmethod
    def launch(self, entry: str, place: Place) -> Launch: ...

    @abstractmethod
    def sample(self) -> bytes:
        """Gives a program for the self-test, which reads a line and prints it back."""

    def version(self) -> str:
        """Returns the installed release, or an empty string if it makes no difference to a program."""
        return ""

    def runs_by_itself(self, source: bytes) -> bool:
        """Whether this source is a script that does work when started, not a module of definitions."""
        return self.entry_mark is None or self.entry_mark.search(source) is not None

    def names_used(self, source: bytes) -> set[bytes]:
        """Returns the words in this source's imports, which may name other files of the program."""
        return set(WORD.findall(b" ".join(_IMPORTS.findall(source))))

    def support_files(self) -> Mapping[str, bytes]:
        """Gives the files for the workspace's library folder."""
        return {}

    def preload(
        self, program: Program, modules: Sequence[str], library: Mapping[str, bytes]
    ) -> Preload | None:
        """Returns what a template should preload for this program, or None if it can't be forked."""
        return None

    def flaw(self, entry: bytes, *, sandboxed: bool) -> str | None:
        """Returns why this machine can't start this entry file, or None if it can."""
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
    made_at = ""
    """That file's path in the scratch folder, if the compiler chooses another."""
    build_limits = BUILD_LIMITS

    @property
    def built_entry(self) -> str:
        return f"{BUILT}/{self.product}"

    @abstractmethod
    def compiler(self, program: Program, place: Place) -> Launch: ...

    def sources(self, program: Program) -> list[str]:
        """Lists the files that count against the limit on files to compile."""
        return with_suffix(program, ".c", ".jar", *self.suffixes)

    def built_files(self, product: bytes) -> dict[str, bytes]:
        """Gives the files that the compiler's product adds to the program."""
        return {self.built_entry: product}


def folders_above(path: str) -> list[str]:
    """Lists the folders around a file, innermost first, each with a final slash. The top one is empty."""
    return ["", *(path[: slash.end()] for slash in re.finditer("/", path))][::-1]


def rewrite(file: Path, content: bytes | None) -> None:
    """Replaces a file in the compiler's copy of the program, or with None removes it."""
    if file.is_dir():
        raise BuildFailed(message("path_file_and_folder", path=repr(file.name)))
    file.unlink(missing_ok=True)
    if content is not None:
        file.write_bytes(content)
        file.chmod(0o644)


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
