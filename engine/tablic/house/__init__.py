"""The house bots. Each is an ordinary bot, run like any upload."""

from pathlib import Path

from bots_sandbox import Program

HOUSE_VERSIONS = {"random": 1, "greedy": 1, "careful": 1, "expert": 3}
"""Raise a number when that bot plays differently. Each site then adds a version, and rates it afresh."""
HOUSE_BOTS = tuple(HOUSE_VERSIONS)
MAX_MS = 250
"""The longest that `expert` plans to think about a move, whatever the clock allows."""
THRIFTY_MS = 4
"""The same on a site, whose ladder plays all day."""

_FOLDER = Path(__file__).parent


def house_program(name: str, *, thrifty: bool = False) -> Program:
    """Returns a house bot's program. `thrifty` gives the quicker build of `expert` that a site runs."""
    # A site tells versions apart by their source, and play can also change with the kit.
    label = f"\n# Version {HOUSE_VERSIONS[name]} of the house bot {name}.\n".encode()
    if name != "expert":
        return Program({"bot.py": _text(_FOLDER / f"{name}_bot.py") + label}, "python", "bot.py")
    module, most_ms = ("clock", THRIFTY_MS) if thrifty else ("batches", MAX_MS)
    entry = f"from expert.{module} import main\n\nmain(most_ms={most_ms})\n"
    files = {f"expert/{path.name}": _text(path) for path in sorted(_FOLDER.glob("expert/*.py"))}
    files |= {f"expert/{path.name}": path.read_bytes() for path in sorted(_FOLDER.glob("expert/*.weights"))}
    if thrifty:
        del files["expert/batches.py"]
    return Program({"bot.py": entry.encode() + label, **files}, "python", "bot.py")


def _text(path: Path) -> bytes:
    """Reads a file with the same line ends on every system, so that the program's hash is the same."""
    return path.read_text(encoding="utf-8").encode()
