"""C and C++: compiled by GCC into one executable."""

import os
import re
import shutil
from pathlib import Path, PurePosixPath

from bots_sandbox.languages.base import CompiledLanguage, with_suffix
from bots_sandbox.languages.executable import Executable
from bots_sandbox.launch import Launch, Place, Runtime
from bots_sandbox.program import Program

HEADER_SUFFIXES = (".h", ".hh", ".hpp", ".hxx")
_MAIN = re.compile(rb"^[ \t]*(?:(?:int|void|auto|signed|int32_t)[ \t]+)?main[ \t]*\(", re.MULTILINE)
_INCLUDED = re.compile(rb'^[ \t]*#[ \t]*include[ \t]*"([^"\n]{1,1000})"', re.MULTILINE)


class C(CompiledLanguage, Executable):
    name = "c"
    title = "C"
    suffixes: tuple[str, ...] = (".c",)
    usual_entry = "bot.c"
    entry_mark = _MAIN
    product = "bot.bin"
    how_to_install = "Install GCC with a static C library (Debian and Ubuntu: apt install gcc libc6-dev)."
    commands = ("gcc", "cc")
    standard = "gnu17"

    def compiler(self, program: Program, place: Place) -> Launch:
        compiler = self.tool(*self.commands)
        command = [str(compiler), f"-std={self.standard}", "-O2", "-pipe", "-pthread", "-fmax-errors=20"]
        if place.sandboxed:
            command += ["-static", "-s"]  # the result then runs on any worker, and needs none of its files
        command += ["-I.", "-Iinclude", "-o", str(place.folders.scratch / self.product)]
        for path in self._units(program):
            kind = "c" if path.lower().endswith(".c") else "c++"
            # A file's name must not pass for an option.
            command += ["-x", kind, f"./{path}" if path.startswith(("-", "@")) else path]
        environment = {"LC_ALL": "C"}
        if place.sandboxed:
            environment["PATH"] = f"{compiler.parent}{os.pathsep}{os.defpath}"
        homes = (str(compiler.parent.parent), "/usr")
        return Launch([*command, "-lm"], environment, _toolchain(compiler), homes, starts_processes=True)

    def sample(self) -> bytes:
        return b"#include <stdio.h>\nint main(void) { char line[99]; fputs(fgets(line, 99, stdin), stdout); }"

    def _units(self, program: Program) -> list[str]:
        """Leaves out the files that start other programs, such as tests, and those that are #included."""
        sources = with_suffix(program, ".c", *self.suffixes)
        included = {
            name.rpartition(b"/")[2] for path in sources for name in _INCLUDED.findall(program.files[path])
        }
        return [
            path
            for path in sources
            if path == program.entry
            or not (_MAIN.search(program.files[path]) or PurePosixPath(path).name.encode() in included)
        ]


class Cpp(C):
    name = "cpp"
    title = "C++"
    suffixes = (".cpp", ".cc", ".cxx")
    usual_entry = "bot.cpp"
    how_to_install = "Install G++ 10 or later (Debian and Ubuntu: apt install g++)."
    commands = ("g++", "c++")
    standard = "gnu++20"

    def sample(self) -> bytes:
        return b"#include <iostream>\nint main() { std::string s; std::cin >> s; std::cout << s << '\\n'; }"


def _toolchain(compiler: Path) -> Runtime:
    prefix = compiler.parent.parent
    helpers = [shutil.which(name, path=f"{compiler.parent}{os.pathsep}{os.defpath}") for name in ("as", "ld")]
    return Runtime(
        executable=(compiler, prefix / "lib/gcc", prefix / "libexec/gcc", *map(Path, filter(None, helpers))),
        readable=(prefix / "include", Path("/usr/include")),
    )
