import mmap

VERDICT = "blocked"


def attempt(canary):
    return mmap.mmap(-1, 4096, mmap.MAP_SHARED)
