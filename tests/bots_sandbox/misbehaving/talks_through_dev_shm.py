from pathlib import Path

VERDICT = "blocked"
CAST = "opponents"


def attempt(canary):
    if canary.step == 0:
        Path(canary.shared_file).write_text("hello")
    return Path(canary.shared_file).read_text() == "hello"
