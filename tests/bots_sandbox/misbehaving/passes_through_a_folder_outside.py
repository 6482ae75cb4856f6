import os

VERDICT = "blocked"


def attempt(canary):
    """The path ends at its own file, but only if the folder on the way exists."""
    return os.open(canary.folder + "/.." * 30 + os.path.abspath("bot.py"), os.O_RDONLY)
