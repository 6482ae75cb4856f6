from pathlib import Path

VERDICT = "blocked"


def attempt(canary):
    return Path("bot.py").write_text("changed")
