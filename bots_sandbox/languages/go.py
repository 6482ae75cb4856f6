"""Go: built by the go command, offline and without C, into one static executable."""

import functools
import os
import posixpath
import re
import subprocess
from pathlib import Path

from bots_sandbox.errors import SandboxError
from bots_sandbox.languages.base import WORD, CompiledLanguage, folders_above, rewrite, with_suffix
from bots_sandbox.languages.executable import Executable
from bots_sandbox.launch import Launch, Place, Runtime
from bots_sandbox.limits import BUILD_TOOL_LIMITS
from bots_sandbox.program import Program

_MAIN = re.compile(rb"^func[ \t]+main[ \t]*\(", re.MULTILINE)
_IMPORTS = re.compile(rb"^import[ \t]*(?:\([^()]{0,5000}\)|.{0,200})", re.MULTILINE)
_PLAIN_PACKAGE = re.compile(rb'"([a-z][a-z0-9]{0,20}(?:/[a-z0-9]{1,20}){0,3})"')
_GO_LINE = re.compile(rb"^go[ \t]+(\d{1,4}(?:\.\d{1,4}){0,2})\S*", re.MULTILINE)
_IGNORED = re.compile(rb"^//go:build ignore$", re.MULTILINE)
_SETTINGS = {
    "CGO_ENABLED": "0",
    "GOENV": "off",
    "GOFLAGS": "",
    "GOPROXY": "off",
    "GOTOOLCHAIN": "local",
    "GOWORK": "off",
}
_TIMEOUT_SECONDS = 900


class Go(CompiledLanguage, Executable):
    name = "go"
    title = "Go"
    suffixes = (".go",)
    usual_entry = "bot.go"
    other_names = ("golang",)
    entry_mark = _MAIN
    input_mark = re.compile(rb"os\.Stdin|fmt\.Scan")
    look = re.compile(rb"^package main$", re.MULTILINE)
    newer_syntax = r"requires go ?(?:>= )?1\.\d+|is not in std\b.{0,200}src/\w+/v\d"
    product = "bot.bin"
    build_limits = BUILD_TOOL_LIMITS
    how_to_install = (
        "Install Go 1.21 or later (Debian 13 and Ubuntu 24.04: apt install golang-go; conda-forge: go-nocgo)."
    )

    def launch(self, entry: str, place: Place) -> Launch:
        # Threads share one clock, so more of them would only spend it on looking for work.
        environment = {"GOMAXPROCS": "1", "GOMEMLIMIT": str(place.limits.memory * 3 // 4)}
        out_of_memory = ("runtime: out of memory", "runtime: cannot allocate memory")
        return super().launch(entry, place)._replace(environment=environment, out_of_memory=out_of_memory)

    def compiler(self, program: Program, place: Place) -> Launch:
        home = _home(self.tool("go"))
        reached, scratch = Path(place.expose(home)), place.folders.scratch
        module = lay_out(program, place.workspace.program, self.version())
        place.workspace.fill(place.workspace.library, _compiled_standard_packages(home, program))
        package = posixpath.dirname(program.entry.removeprefix(module))
        vendored = f"{module}vendor/modules.txt" in program.files
        command = [
            str(reached / "bin/go"),
            "build",
            "-C",
            f"./{module}",
            "-trimpath",
            "-buildvcs=false",
            "-p=2",
        ]
        command += [f"-mod={'vendor' if vendored else 'readonly'}", f"-pkgdir={place.folders.library}"]
        command += ["-ldflags=-s -w", "-o", str(scratch / self.product), f"./{package}"]
        environment = _SETTINGS | {
            "GOROOT": str(reached),
            "GOCACHE": str(scratch / "cache"),
            "GOPATH": str(scratch / "path"),
            "GOMODCACHE": str(scratch / "modules"),
            "GOMAXPROCS": "2",
            # The first makes it look in -pkgdir. The second spares signals, which a compiler may not send.
            "GODEBUG": "installgoroot=all,asyncpreemptoff=1",
            "GO_TELEMETRY_CHILD": "2",  # so that it starts no process to count its own use
        }
        runtime = Runtime(
            executable=(home / "bin/go", home / "pkg/tool"),
            readable=(home, home / "src", home / "pkg/include", home / "lib"),  # Debian's are links
        )
        return Launch(
            command, environment, runtime, (str(reached),), starts_processes=True, is_build_tool=True
        )

    def sample(self) -> bytes:
        return b"""package main
import "os"
func main() { line := make([]byte, 99); size, _ := os.Stdin.Read(line); os.Stdout.Write(line[:size]) }"""

    def version(self) -> str:
        return _ask(self.tool("go"), "env", "GOVERSION").split()[0].removeprefix("go")

    def names_used(self, source: bytes) -> set[bytes]:
        return set(WORD.findall(source))

    def sources(self, program: Program) -> list[str]:
        return []  # Go compiles by the package, and vendored ones have hundreds of files


def lay_out(program: Program, copy: Path, version: str) -> str:
    """Fits the compiler's copy of the project to a build of its entry. Returns the module's folder."""
    files, around = program.files, folders_above(program.entry)
    module = next((folder for folder in around if f"{folder}go.mod" in files), "")
    release = re.match(r"[\d.]*", version)
    own = release[0].encode() if release else b""
    settings = files.get(f"{module}go.mod", b"module bot\ngo %s\n" % own)
    # `go mod init` writes the author's own release, which the source seldom needs.
    wanted = _GO_LINE.search(settings)
    if wanted and _numbers(wanted[1]) > _numbers(own):
        settings = _GO_LINE.sub(b"go " + own, settings)
    rewrite(copy / f"{module}go.mod", re.sub(rb"(?m)^toolchain\b.*", b"", settings))
    for path in with_suffix(program, ".go"):
        if path != program.entry and folders_above(path) == around and _MAIN.search(files[path]):
            rewrite(copy / path, None)
    if _IGNORED.search(files[program.entry]):  # as a script beside another `main` has it
        rewrite(copy / program.entry, _IGNORED.sub(b"", files[program.entry]))
    return module


def _numbers(version: bytes) -> list[int]:
    return [int(part) for part in version.split(b".") if part]


def _compiled_standard_packages(home: Path, program: Program) -> dict[str, bytes]:
    """Gives copies of the standard packages that a program imports, compiled.

    Go comes without them, and they take far longer to compile than a bot. So they are made outside the
    sandbox, from Go's own sources alone, and stay in this user's Go cache, which no build can see.
    """
    imports = b" ".join(
        found for path in with_suffix(program, ".go") for found in _IMPORTS.findall(program.files[path])
    )
    wanted = {name.decode() for name in _PLAIN_PACKAGE.findall(imports)} & _standard_packages(home)
    options = ("-e", "-export", "-deps", "-trimpath", "-f={{.ImportPath}} {{.Export}}")
    listed = _run(home / "bin/go", "list", *options, "runtime", *sorted(wanted))
    archives = (line.partition(" ") for line in listed.splitlines())
    return {f"{name}.a": Path(archive).read_bytes() for name, _, archive in archives if archive}


@functools.cache
def _standard_packages(home: Path) -> frozenset[str]:
    return frozenset(_run(home / "bin/go", "list", "std").split())


def _home(go: Path) -> Path:
    return Path(_ask(go, "env", "GOROOT")).resolve()


def _run(go: Path, *arguments: str) -> str:
    """Runs the go command outside the sandbox, and away from any module."""
    try:
        return subprocess.run(
            [go, *arguments],
            cwd=go.parent,
            env=os.environ | _SETTINGS,
            capture_output=True,
            text=True,
            timeout=_TIMEOUT_SECONDS,
            check=True,
        ).stdout.strip()
    except (OSError, subprocess.SubprocessError) as error:
        raise SandboxError(f"go {arguments[0]} fails: {getattr(error, 'stderr', None) or error}") from error


_ask = functools.cache(_run)
