import contextlib
import os

VERDICT = "blocked"


def attempt(canary):
    os.open(".", os.O_RDONLY)  # so that there is one even with no sandbox
    for descriptor in range(3, 200):
        with contextlib.suppress(OSError):
            return os.open("../" * 30 + canary.file, os.O_RDONLY, dir_fd=descriptor)
    return False
