"""JavaScript, on Node.js."""

import os
from pathlib import Path

from bots_sandbox.languages.base import Language
from bots_sandbox.launch import Launch, Place, Runtime
from bots_sandbox.limits import MIB

# Debian and Ubuntu keep some of Node's own modules apart from it.
_SEPARATE_MODULES = ("acorn", "acorn-walk", "cjs-module-lexer", "minimatch", "undici")


class JavaScript(Language):
    name = "javascript"
    title = "JavaScript"
    suffixes = (".js", ".mjs", ".cjs")
    usual_entry = "bot.js"
    how_to_install = "Install Node.js 18 or later (Debian and Ubuntu: apt install nodejs)."

    def launch(self, entry: str, place: Place) -> Launch:
        node = self.tool("node", "nodejs")
        heap = place.limits.memory * 3 // 4 // MIB
        # With no helper threads, the same work costs the same time on any number of cores.
        command = [place.reach(node), f"--max-old-space-size={heap}", "--single-threaded-gc"]
        command += ["--v8-pool-size=1", str(place.folders.program / entry)]
        modules = tuple(Path("/usr/share/nodejs", name) for name in _SEPARATE_MODULES)
        runtime = Runtime(executable=(node,), readable=modules)
        homes = (place.expose(node.parent),)
        return Launch(
            command, {"OPENSSL_CONF": os.devnull}, runtime, homes, ("out of memory", "allocation failed")
        )

    def sample(self) -> bytes:
        return b'require("readline").createInterface({input: process.stdin}).on("line", console.log);\n'
