"""For each language, the commands that build a bot for a debugger and run it to its last request.

They run in the bot's folder, with TABLIC_REQUESTS set. Each rules file has a place to break on.
"""

import os
import posixpath
import re
import shutil
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from bots_sandbox import LANGUAGES, BuildFailed, Program, SandboxError, building
from bots_sandbox.languages import go, rust
from bots_sandbox.languages.c import C
from bots_sandbox.languages.python import ENTRY_FUNCTION

_BUILT = "./bot.debug"
_JAVA_PACKAGE = re.compile(rb"^[ \t]*package[ \t]+([\w.]+)[ \t]*;", re.MULTILINE)


class Session(NamedTuple):
    commands: list[list[str]]
    """The last one is the debugger."""
    advice: str = ""
    """What to type first, where the debugger stops just outside the bot's own function."""


def _python(program: Program, folder: Path, kind: str) -> Session:
    function = program.files.get(ENTRY_FUNCTION, b"").decode()
    # -P, so that a file in the bot's folder can't stand in for a module that the debugger needs.
    return Session([[sys.executable, "-P", "-m", "tablic.debugging.python_bot", program.entry, function]])


def _javascript(program: Program, folder: Path, kind: str) -> Session:
    return Session([["node", "inspect", f"./{program.entry}"]], "Type s twice to step into the decision.")


def _c(program: Program, folder: Path, kind: str) -> Session:
    language = LANGUAGES[program.language]
    assert isinstance(language, C)
    build = [str(language.tool(*language.commands)), f"-std={language.standard}", "-g", "-O0", "-pthread"]
    build += ["-I.", "-Iinclude", "-o", _BUILT]
    for headers in sorted({str(each) for path in program.files for each in Path(path).parents}):
        build += ["-idirafter", f"./{headers}"]
    for path in language.units(program):
        build += ["-x", "c" if path.lower().endswith(".c") else "c++", f"./{path}"]
    own = kind if _defines(program, rb"\b%s\s*\([^()]*\)\s*\{" % kind.encode()) else ""
    return _native([*build, "-lm"], _BUILT, own)


def _typescript(program: Program, folder: Path, kind: str) -> Session:
    """Node's own debugger shows the JavaScript that was made, which has the same names."""
    try:
        built = building.build(program, sandboxed=False).named_for_disk()
    except (BuildFailed, SandboxError):  # an editor's debugger may still run it
        return Session([])
    for path in built.files.keys() - program.files.keys():
        (folder / path).parent.mkdir(exist_ok=True)
        (folder / path).write_bytes(built.files[path])
    return _javascript(built, folder, kind)


def _rust(program: Program, folder: Path, kind: str) -> Session:
    package, copy = rust.lay_out(program.named_for_disk(), folder), folder.resolve()
    (folder / "sources.toml").write_bytes(rust.source_settings(program, copy, empty=copy / "target.debug"))
    command = ["cargo", "build", "--offline", "--ignore-rust-version", "--config=sources.toml"]
    command += [f"--manifest-path=./{package}Cargo.toml", f"--bin={rust.TARGET}", "--target-dir=target.debug"]
    is_known = re.search(rb"fn %s\(" % kind.encode(), program.files[program.entry])
    function = f"{rust.TARGET.replace('-', '_')}::{kind}" if is_known else ""
    return _native(command, f"target.debug/debug/{rust.TARGET}", function)


def _go(program: Program, folder: Path, kind: str) -> Session:
    if not shutil.which("go"):
        return Session([["go"]])
    module = go.lay_out(program.named_for_disk(), folder, LANGUAGES["go"].version())
    package = posixpath.dirname(program.entry.removeprefix(module))
    command = ["go", "build", "-C", f"./{module}", "-buildvcs=false", "-gcflags=-N -l"]
    command += ["-o", str(folder.resolve() / _BUILT), f"./{package}"]
    function = f"main.{kind}" if _defines(program, rb"func %s\(" % kind.encode()) else ""
    return _native(command, _BUILT, function, stop="main.tablicBreakpoint")


def _native(build: list[str], executable: str, function: str, stop: str = "tablic_breakpoint") -> Session:
    """Runs to the rules file's breakpoint, and then on into the bot's function, if its name is known."""
    if shutil.which("lldb") and not shutil.which("gdb"):
        steps = [f"b {stop}", "run", *([f"b {function}", "continue"] if function else [])]
        debugger = ["lldb", *(word for step in steps for word in ("-o", step)), executable]
    else:
        steps = [f"break {stop}", "run", *([f"tbreak {function}", "continue"] if function else [])]
        debugger = ["gdb", "-q", *(word for step in steps for word in ("-ex", step)), executable]
    return Session([build, debugger], "" if function else "Set a breakpoint in the bot, and continue.")


def _java(program: Program, folder: Path, kind: str) -> Session:
    def class_name(path: str) -> str:
        package = _JAVA_PACKAGE.search(program.files[path])
        return (f"{package[1].decode()}." if package else "") + posixpath.basename(path).removesuffix(".java")

    sources = [path for path in program.files if path.endswith(".java")]
    rules = next((path for path in sources if posixpath.basename(path) == "Tablic.java"), None)
    if rules is None:
        return Session([])
    main = class_name(program.entry)
    classes = os.pathsep.join(["classes.debug", *(path for path in program.files if path.endswith(".jar"))])
    top = str(Path(program.entry).parents[min(main.count("."), program.entry.count("/"))])
    (folder / "jdb.ini").write_text(f"stop in {class_name(rules)}.breakpoint\nrun\n", encoding="utf-8")
    build = ["javac", "-g", "-encoding", "UTF-8", "-cp", classes, "-d", "classes.debug"]
    return Session(
        [
            [*build, *(f"./{path}" for path in sources)],
            ["jdb", "-classpath", classes, "-sourcepath", top, main],
        ],
        f"Type `stop in {main}.{kind}` and then `cont` to enter the decision.",
    )


def _defines(program: Program, pattern: bytes) -> bool:
    own = (
        content
        for path, content in program.files.items()
        if not Path(path).name.lower().startswith("tablic.")
    )
    return any(re.search(pattern, content) for content in own)


DEBUGGERS: dict[str, Callable[[Program, Path, str], Session]] = {
    "python": _python,
    "javascript": _javascript,
    "c": _c,
    "cpp": _c,
    "java": _java,
    "rust": _rust,
    "go": _go,
    "typescript": _typescript,
}
"""Each takes the program, its folder and the request's type. Without commands, it is up to the author."""
