"""C#: compiled into one assembly by the .NET SDK's compiler, and run on the same .NET."""

import functools
import json
import os
import re
import subprocess
import tempfile
from pathlib import Path

from bots_sandbox.errors import NotInstalled, SandboxError
from bots_sandbox.languages.base import WORD, CompiledLanguage
from bots_sandbox.languages.c import C
from bots_sandbox.languages.csharp_project import MAIN, STATEMENTS, Project
from bots_sandbox.launch import Launch, Place, Runtime
from bots_sandbox.program import Program

_PRELOAD = Path(__file__).with_name("dotnet_preload.c")
_GENERATORS = {
    b"JsonSerializable": "System.Text.Json.SourceGeneration.dll",
    b"GeneratedRegex": "System.Text.RegularExpressions.Generator.dll",
}
_SETTINGS = {
    "DOTNET_EnableDiagnostics": "0",
    "DOTNET_EnableWriteXorExecute": "0",  # it needs shared memory, and slows the start
    "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1",
    "DOTNET_PROCESSOR_COUNT": "1",
    "DOTNET_gcServer": "0",
    "DOTNET_gcConcurrent": "0",
    "DOTNET_GCgen0size": "0x400000",  # the default follows the processor's cache, and may pass the limit
    "DOTNET_TieredPGO": "0",  # it would compile a busy method a third time, on the bot's clock
    "DOTNET_TC_BackgroundWorkerTimeoutMs": "0",
    "DOTNET_CLI_UI_LANGUAGE": "en",
}


class CSharp(CompiledLanguage):
    name = "csharp"
    title = "C#"
    suffixes = (".cs",)
    usual_entry = "Bot.cs"
    other_names = ("c#", "cs", "dotnet")
    entry_mark = re.compile(STATEMENTS.pattern + b"|" + MAIN.pattern)
    input_mark = re.compile(rb"Console\.(?:Read|In\b|OpenStandardInput)|\bReadLine\(")
    look = re.compile(rb"\bConsole\.(?:Write|Read)Line\(|^using System\b", re.MULTILINE)
    newer_syntax = r"error CS(?:8652|1705)|is not available in C# \d"
    product = "bot.dll"
    how_to_install = (
        "Install the .NET SDK, 8 or later, and GCC (Ubuntu: apt install dotnet-sdk-8.0 gcc libc6-dev; "
        "conda-forge: dotnet-sdk, with its lib/dotnet on PATH)."
    )

    def launch(self, entry: str, place: Place) -> Launch:
        return self._dotnet(place, place.expose(self._home()), str(place.folders.program / entry))

    def compiler(self, program: Program, place: Place) -> Launch:
        home, project = self._home(), Project(program)
        reached = place.expose(home)
        compiler = _newest(home, "sdk/*/Roslyn/bincore/csc.dll")
        references = _newest(
            home, f"packs/Microsoft.NETCore.App.Ref/{self._runtime_version().split('.')[0]}.*/ref/*"
        )
        sources = project.sources()
        options = [
            "-nologo",
            "-nostdlib",
            "-optimize",
            "-unsafe",
            "-warn:0",
            "-debug:embedded",
            "-utf8output",
        ]
        options += ["-deterministic", "-parallel-", "-nullable:annotations", *project.options()]
        options += [f'-pathmap:"{place.folders.program}=."', f'-out:"{place.folders.scratch / self.product}"']
        options += [
            f'-reference:"{reached}/{path.relative_to(home)}"' for path in sorted(references.glob("*.dll"))
        ]
        options += [f'-reference:"./{path}"' for path in project.libraries if '"' not in path]
        for mark, name in _GENERATORS.items():
            if any(mark in program.files[path] for path in sources):
                generator = references.parent.parent.relative_to(home) / "analyzers/dotnet/cs" / name
                options.append(f'-analyzer:"{reached}/{generator}"')
        options += [
            f'"{place.folders.library / "Added.cs"}"',
            *(f'"./{path}"' for path in sources if '"' not in path),
        ]
        written = {"Added.cs": project.added_source(), "options.rsp": os.fsencode("\n".join(options))}
        place.workspace.fill(place.workspace.library, written)
        arguments = [
            f"{reached}/{compiler.relative_to(home)}",
            "-noconfig",
            f"@{place.folders.library / 'options.rsp'}",
        ]
        return self._dotnet(place, reached, *arguments)

    def sample(self) -> bytes:
        return b"Console.WriteLine(Console.ReadLine());"

    def version(self) -> str:
        return f"(.NET {self._runtime_version()})"

    def names_used(self, source: bytes) -> set[bytes]:
        return set(WORD.findall(source))  # a class of the same namespace needs no using

    def _home(self) -> Path:
        return self.tool("dotnet").parent

    def _runtime_version(self) -> str:
        return _newest(self._home(), "shared/Microsoft.NETCore.App/*").name

    def _dotnet(self, place: Place, reached: str, *arguments: str) -> Launch:
        home, library = self._home(), place.folders.library
        framework = {"name": "Microsoft.NETCore.App", "version": self._runtime_version()}
        written = {
            "bot.runtimeconfig.json": json.dumps({"runtimeOptions": {"framework": framework}}).encode()
        }
        environment = _SETTINGS | {"DOTNET_GCHeapHardLimit": hex(place.limits.memory * 3 // 4)}
        if place.sandboxed:
            written |= {"preload.so": _preload(self.tool(*C.commands))}
            environment |= {"LD_PRELOAD": str(library / "preload.so"), "LC_ALL": "C.UTF-8"}
        place.workspace.fill(place.workspace.library, written)
        dotnet = self.tool("dotnet")
        command = [
            f"{reached}/{dotnet.name}",
            "exec",
            "--runtimeconfig",
            str(library / "bot.runtimeconfig.json"),
        ]
        return Launch(
            [*command, *arguments],
            environment,
            Runtime(executable=(dotnet,), readable=(home, *_own_libraries(home))),
            (reached, str(home)),
            ("OutOfMemoryException", "Out of memory."),
            open_files=256,  # two for each assembly that is loaded
        )


def _newest(home: Path, pattern: str) -> Path:
    found = max(home.glob(pattern), key=lambda path: [*map(int, re.findall(r"\d+", str(path)))], default=None)
    if found is None:
        raise NotInstalled(f"C# needs the .NET SDK, and the command dotnet has no {pattern} beside it")
    return found


@functools.cache
def _own_libraries(home: Path) -> tuple[Path, ...]:
    """Lists the shared libraries of the conda environment that holds this .NET, if one does."""
    return tuple(sorted(home.parent.glob("*.so*"))) if (home.parent.parent / "conda-meta").is_dir() else ()


@functools.cache
def _preload(compiler: Path) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        library = Path(folder, "preload.so")
        try:
            command = [str(compiler), "-shared", "-fPIC", "-O1", "-o", str(library), str(_PRELOAD)]
            subprocess.run(command, capture_output=True, timeout=120, check=True)
        except (OSError, subprocess.SubprocessError) as error:
            raise SandboxError(f"GCC can't compile {_PRELOAD.name}: {error}") from error
        return library.read_bytes()
