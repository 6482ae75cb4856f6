"""TypeScript: checked and turned into JavaScript by its own compiler, and run on Node.js."""

import json
import re
from collections.abc import Mapping
from pathlib import Path

from bots_sandbox.errors import BuildFailed, NotInstalled
from bots_sandbox.languages.base import CompiledLanguage, with_suffix
from bots_sandbox.languages.javascript import JavaScript
from bots_sandbox.launch import Launch, Place
from bots_sandbox.messages import message
from bots_sandbox.program import Program

_DRIVER = Path(__file__).with_name("compile_typescript.cjs")
_EMITTED = (".ts.cjs", ".ts.mjs", ".mts.mjs", ".cts.cjs")
# From the command `tsc` to its package: the command is a link into it, or a script beside it.
_PACKAGE_PLACES = ("..", "../lib/node_modules/typescript", "node_modules/typescript")


class TypeScript(CompiledLanguage, JavaScript):
    name = "typescript"
    title = "TypeScript"
    suffixes = (".ts", ".mts", ".cts")
    usual_entry = "bot.ts"
    other_names = ("ts",)
    look = re.compile(rb"[\w)]: (?:number|string|boolean)(?:\[\])?(?:[,;)]| [={])")
    product = "bot.cjs"
    made_at = "emitted.json"
    how_to_install = "Install Node.js 18 or later, and TypeScript 5 (npm install --global typescript@5)."

    def launch(self, entry: str, place: Place) -> Launch:
        launch = super().launch(entry, place)
        return launch._replace(command=[launch.command[0], "--enable-source-maps", *launch.command[1:]])

    def compiler(self, program: Program, place: Place) -> Launch:
        package = self._package()
        reached = place.expose(package)
        launch = super().launch(str(place.folders.library / _DRIVER.name), place)
        arguments = [reached, str(place.folders.scratch / self.made_at), self.built_entry, program.entry]
        return launch._replace(
            command=launch.command + arguments,
            runtime=launch.runtime._replace(readable=(*launch.runtime.readable, package)),
            homes=(*launch.homes, reached),
        )

    def built_files(self, product: bytes) -> dict[str, bytes]:
        """Unpacks the scripts, each of which goes beside its source. The compiler's word is not trusted."""
        try:
            emitted = {path: text.encode(errors="replace") for path, text in json.loads(product).items()}
            scripts = {self.built_entry: emitted.pop(self.built_entry)}
        except (ValueError, LookupError, AttributeError, RecursionError):
            raise BuildFailed(message("compiler_made_nothing")) from None
        return scripts | {path: text for path, text in emitted.items() if _is_script_inside(path)}

    def sources(self, program: Program) -> list[str]:
        return [path for path in with_suffix(program, *self.suffixes) if "node_modules/" not in path]

    def support_files(self) -> Mapping[str, bytes]:
        return {**super().support_files(), _DRIVER.name: _DRIVER.read_bytes()}

    def version(self) -> str:
        return f"{json.loads((self._package() / 'package.json').read_bytes())['version']} {super().version()}"

    def sample(self) -> bytes:
        return b"""import { createInterface } from "node:readline";
createInterface({ input: process.stdin }).on("line", (line: string) => console.log(line));"""

    def _package(self) -> Path:
        command = self.tool("tsc")
        for place in _PACKAGE_PLACES:
            if (command.parent / place / "lib/typescript.js").is_file():
                return (command.parent / place).resolve()
        raise NotInstalled("the command tsc is not that of TypeScript 5")


def _is_script_inside(path: str) -> bool:
    return path.endswith(_EMITTED) and not re.search(r"(?:^|/)\.{0,2}/|[\\:\0]", path)
