"""The house bots. Each is an ordinary bot, run like any upload."""

from pathlib import Path

from bots_sandbox import Program

HOUSE_BOTS = ("random", "greedy", "careful", "expert")
MOST_MS = 250
"""What `expert` plans for a move at most, however long the clock."""
THRIFTY_MS = 4
"""The same on a site, whose ladder plays all day."""

_FOLDER = Path(__file__).parent


def house_program(name: str, *, thrifty: bool = False) -> Program:
    if name != "expert":
        return Program({"bot.py": _text(_FOLDER / f"{name}_bot.py")}, "python", "bot.py")
    module, most_ms = ("clock", THRIFTY_MS) if thrifty else ("batches", MOST_MS)
    entry = f"from expert.{module} import main\n\nmain(most_ms={most_ms})\n"
    files = {f"expert/{path.name}": _text(path) for path in sorted(_FOLDER.glob("expert/*.py"))}
    files |= {f"expert/{path.name}": path.read_bytes() for path in sorted(_FOLDER.glob("expert/*.weights"))}
    if thrifty:
        del files["expert/batches.py"]
    return Program({"bot.py": entry.encode(), **files}, "python", "bot.py")


def _text(path: Path) -> bytes:
    """With the same line ends on every system, so that the program's hash is the same."""
    return path.read_text(encoding="utf-8").encode()
