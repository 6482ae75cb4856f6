"""OpenSpiel's ISMCTS as a program for the referee. It imports this installation, so no sandbox can run it."""

import importlib.util
import sys
from pathlib import Path

from bots_sandbox import Program

ISMCTS = "ismcts"
_SOURCE = """import sys
sys.path += {roots!r}
for name in [name for name in sys.modules if name.partition(".")[0] == "tablic"]:
    del sys.modules[name]  # the kit, which is loaded already, is only a part of the package
from tablic.rl.ismcts import main
main()
"""


def ismcts_problem(*, sandboxed: bool) -> str | None:
    if importlib.util.find_spec("pyspiel") is None:
        return "it needs OpenSpiel: pip install open-spiel"
    return "OpenSpiel can't be imported inside the sandbox" if sandboxed else None


def ismcts_program() -> Program:
    roots = [str(Path(__file__).parents[1]), *filter(None, sys.path)]
    source = _SOURCE.format(roots=roots)
    return Program({"bot.py": source.encode()}, "python", "bot.py")
