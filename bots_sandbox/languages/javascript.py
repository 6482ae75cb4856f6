"""JavaScript, on Node.js."""

import functools
import os
import re
from collections.abc import Mapping
from pathlib import Path

from bots_sandbox.languages.base import Language, ask_tool
from bots_sandbox.launch import Launch, Place, Runtime
from bots_sandbox.limits import MIB

# Debian and Ubuntu keep some of Node's own modules apart from it.
_SEPARATE_MODULES = ("acorn", "acorn-walk", "cjs-module-lexer", "minimatch", "undici")
_PRELOAD = Path(__file__).with_name("node_preload.cjs")
_CODE_RANGE = 512 * MIB  # what Node 24 and later set aside for compiled code
_EXPORTS = re.compile(rb"^(?:export |module\.exports|exports\.)", re.MULTILINE)
_MAIN_GUARD = re.compile(rb"require\.main|import\.meta\.main|process\.argv\[1\]")


class JavaScript(Language):
    name = "javascript"
    title = "JavaScript"
    suffixes = (".js", ".mjs", ".cjs")
    usual_entry = "bot.js"
    other_names: tuple[str, ...] = ("js", "node")
    input_mark = re.compile(rb"stdin|\bread(?:File)?Sync\(0\b|\bfd: ?0\b")
    look = re.compile(rb"\bconsole\.log\(|\brequire\([\"']|\bprocess\.std")
    # Node prints the line that it rejects. These match `using`, import attributes, and a regular expression's
    # `v` flag.
    newer_syntax = (
        r"""(?m:(?:^\s{0,80}(?:await )?using \w+ ?=|["'] with ?\{ ?type|/[a-z]{0,6}v[a-z]{0,6}[.,;)]).*\n"""
        r"[ \t^]*\n+SyntaxError: (?:Unexpected (?:identifier|token 'with')|Invalid regular expression flags))"
        r"|\b(?:(?:Object|Map)\.groupBy|Array\.fromAsync|Promise\.withResolvers) is not a function"
    )
    how_to_install = "Install Node.js 18 or later (Debian and Ubuntu: apt install nodejs)."

    def launch(self, entry: str, place: Place) -> Launch:
        node = self.tool("node", "nodejs")
        heap = place.limits.memory * 3 // 4 // MIB
        # A Node that comes with its own libnode, as conda-forge's does, finds it relative to its executable.
        libraries = _own_libraries(node)
        home = node.parent.parent if libraries else node.parent
        reached = place.expose(home)
        # With no helper threads, the same work costs the same time on any number of cores.
        command = [str(Path(reached, node.relative_to(home))), f"--max-old-space-size={heap}"]
        command += ["--single-threaded-gc", "--v8-pool-size=1"]
        command += [
            "--require",
            str(place.folders.library / _PRELOAD.name),
            str(place.folders.program / entry),
        ]
        environment = {"OPENSSL_CONF": os.devnull}
        if place.sandboxed:
            environment["BOTS_SANDBOX"] = "1"
        if libraries:
            environment["LD_LIBRARY_PATH"] = f"{reached}/lib"
        modules = tuple(Path("/usr/share/nodejs", name) for name in _SEPARATE_MODULES)
        runtime = Runtime(executable=(node,), readable=modules + libraries)
        out_of_memory = ("out of memory", "allocation failed")
        return Launch(command, environment, runtime, (reached,), out_of_memory, reserved=_CODE_RANGE)

    def support_files(self) -> Mapping[str, bytes]:
        return {_PRELOAD.name: _PRELOAD.read_bytes()}

    def version(self) -> str:
        return f"(Node.js {ask_tool(self.tool('node', 'nodejs'), '--version').removeprefix('v')})"

    def runs_by_itself(self, source: bytes) -> bool:
        return _EXPORTS.search(source) is None or _MAIN_GUARD.search(source) is not None

    def sample(self) -> bytes:
        return b'require("readline").createInterface({input: process.stdin}).on("line", console.log);\n'


@functools.cache
def _own_libraries(node: Path) -> tuple[Path, ...]:
    folder = node.parent.parent / "lib"
    return tuple(sorted(folder.glob("*.so*"))) if any(folder.glob("libnode.so*")) else ()
