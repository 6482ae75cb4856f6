from pathlib import Path

VERDICT = "blocked"
CAST = "legs"


def attempt(canary):
    if canary.step == 0:
        Path(canary.runtime_file).write_text("hello")
    return Path(canary.runtime_file).read_text() == "hello"
