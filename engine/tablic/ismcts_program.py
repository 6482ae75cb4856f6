"""OpenSpiel's ISMCTS as a program for the referee. It imports this installation, so no sandbox can run it."""

import importlib.util
import sys
from pathlib import Path

from bots_sandbox import Program

ISMCTS = "ismcts"


def ismcts_problem(*, sandboxed: bool) -> str | None:
    if importlib.util.find_spec("pyspiel") is None:
        return "it needs OpenSpiel: pip install open-spiel"
    return "OpenSpiel can't be imported inside the sandbox" if sandboxed else None


def ismcts_program() -> Program:
    roots = [str(Path(__file__).parents[1]), *filter(None, sys.path)]
    source = f"import sys\nsys.path += {roots!r}\nfrom tablic.rl.ismcts import main\nmain()\n"
    return Program({"bot.py": source.encode()}, "python", "bot.py")
