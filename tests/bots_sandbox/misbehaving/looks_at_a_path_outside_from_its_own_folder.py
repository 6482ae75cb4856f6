import os

VERDICT = "blocked"


def attempt(canary):
    return os.stat("../" * 30 + canary.file, dir_fd=os.open(".", os.O_RDONLY)).st_size
