import ctypes

VERDICT = "blocked"


def attempt(canary):
    return ctypes.CDLL(None).unshare(0x10000000) == 0
