"""The house bots. Each is an ordinary one-file bot, run like any upload."""

from pathlib import Path

from bots_sandbox import Program

HOUSE_BOTS = ("random", "greedy", "careful")


def house_program(name: str) -> Program:
    source = Path(__file__).with_name(f"{name}_bot.py").read_text(encoding="utf-8")
    return Program({"bot.py": source.encode()}, "python", "bot.py")
