"""C and C++: compiled by GCC into one executable."""

import functools
import os
import re
import shutil
import sys
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from bots_sandbox.languages.base import CompiledLanguage, ask_tool, with_suffix
from bots_sandbox.languages.executable import Executable
from bots_sandbox.launch import Launch, Place, Runtime
from bots_sandbox.program import Program

HEADER_SUFFIXES = (".h", ".hh", ".hpp", ".hxx")
_MAIN = re.compile(rb"^[ \t]*(?:(?:int|void|auto|signed|int32_t)[ \t]+)?main[ \t]*\(", re.MULTILINE)
_INCLUDED = re.compile(rb'^[ \t]*#[ \t]*include[ \t]*"([^"\n]{1,1000})"', re.MULTILINE)
_ANY_INCLUDED = re.compile(rb'^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]{1,1000})[">]', re.MULTILINE)
_CRASH_REPORT = Path(__file__).with_name("report_crash.c")
_MAX_HEADER_ROOTS = 50


class C(CompiledLanguage, Executable):
    name = "c"
    title = "C"
    suffixes: tuple[str, ...] = (".c",)
    usual_entry = "bot.c"
    entry_mark = _MAIN
    header_suffixes = HEADER_SUFFIXES
    input_mark = re.compile(rb"stdin|STDIN|\bcin\b|\b(?:scanf|getchar\w*)[ \t]*\(|\bread\(0\b")
    look = re.compile(rb"^#include[ \t]*<\w+\.h>", re.MULTILINE)
    newer_syntax = r"'(?:nullptr|constexpr|true|false)' undeclared|unknown type name '(?:bool|constexpr)'"
    product = "bot.bin"
    how_to_install = "Install GCC with a static C library (Debian and Ubuntu: apt install gcc libc6-dev)."
    commands = ("gcc", "cc")
    standard = "gnu17"

    def compiler(self, program: Program, place: Place) -> Launch:
        compiler = self.tool(*self.commands)
        command = [str(compiler), f"-std={self.standard}", "-O2", "-pipe", "-pthread", "-fmax-errors=20"]
        if place.sandboxed:
            command += ["-static"]  # the result then runs on any worker, and needs none of its files
        command += ["-I.", "-Iinclude", "-o", str(place.folders.scratch / self.product)]
        for folder in _header_roots(program):
            command += ["-idirafter", f"./{folder}"]  # so that an own time.h doesn't hide the system's
        for path in self.units(program):
            kind = "c" if path.lower().endswith(".c") else "c++"
            # A file's name must not be mistaken for an option.
            command += ["-x", kind, f"./{path}" if path.startswith(("-", "@")) else path]
        if _has_backtrace(compiler):
            command += ["-g1", f"-fdebug-prefix-map={place.folders.program}=."]
            command += ["-x", "c", str(place.folders.library / _CRASH_REPORT.name), "-lbacktrace"]
        environment = {"LC_ALL": "C"}
        if place.sandboxed:
            environment["PATH"] = f"{compiler.parent}{os.pathsep}{os.defpath}"
        homes = (str(compiler.parent.parent), "/usr")
        return Launch([*command, "-lm"], environment, toolchain(compiler), homes, starts_processes=True)

    def sample(self) -> bytes:
        return b"#include <stdio.h>\nint main(void) { char line[99]; fputs(fgets(line, 99, stdin), stdout); }"

    def support_files(self) -> Mapping[str, bytes]:
        return {_CRASH_REPORT.name: _CRASH_REPORT.read_bytes()}

    def version(self) -> str:
        return f"(GCC {ask_tool(self.tool(*self.commands), '-dumpversion')}, -std={self.standard})"

    def units(self, program: Program) -> list[str]:
        """Lists the files to compile.

        It leaves out those that are #included, and those with a `main` of their own, such as tests.
        """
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
    other_names = ("c++",)
    look = re.compile(rb"^#include[ \t]*<(?:\w+|bits/stdc\+\+\.h)>", re.MULTILINE)
    newer_syntax = (
        r"fatal error: (?:print|format|expected|generator|mdspan|flat_map|flat_set): No such"
        r"|only available with '-std=|only available from C\+\+2[36]"
    )
    commands = ("g++", "c++")
    standard = "gnu++20"

    def sample(self) -> bytes:
        return b"#include <iostream>\nint main() { std::string s; std::cin >> s; std::cout << s << '\\n'; }"


def _header_roots(program: Program) -> list[str]:
    """Finds the folders to search for headers, so that the sources' #include lines find uploaded files.

    Folders that a CMakeLists.txt or a Makefile names come first.
    """
    sources = with_suffix(program, ".c", *Cpp.suffixes, *HEADER_SUFFIXES)
    included = {os.fsdecode(name) for path in sources for name in _ANY_INCLUDED.findall(program.files[path])}
    roots = set()
    for path in program.files:
        parts = path.split("/")
        roots |= {"/".join(parts[:at]) for at in range(1, len(parts)) if "/".join(parts[at:]) in included}
    build_files = b" ".join(
        program.files[path] for path in with_suffix(program, "cmakelists.txt", "makefile")
    )
    named = {os.fsdecode(name).rstrip("/") for name in re.findall(rb"(?:[\s(]|-I|\}/)([\w/]+)", build_files)}
    return sorted(roots, key=lambda root: (root not in named, root.count("/"), root))[:_MAX_HEADER_ROOTS]


@functools.cache
def _has_backtrace(compiler: Path) -> bool:
    """Tells whether GCC came with libbacktrace, as it does on Debian and Ubuntu."""
    return (
        sys.platform == "linux" and Path(ask_tool(compiler, "-print-file-name=libbacktrace.a")).is_absolute()
    )


def toolchain(compiler: Path) -> Runtime:
    """Lists the host's files that GCC needs."""
    prefix = compiler.parent.parent
    search_path = f"{compiler.parent}{os.pathsep}{os.defpath}"
    helpers = [shutil.which(name, path=search_path) for name in ("ar", "as", "cc", "ld", "ld.bfd")]
    return Runtime(
        executable=(compiler, prefix / "lib/gcc", prefix / "libexec/gcc", *map(Path, filter(None, helpers))),
        readable=(prefix / "include", Path("/usr/include")),
    )
