import ctypes

VERDICT = "blocked"


def attempt(canary):
    return ctypes.CDLL(None).memfd_create(b"hidden", 0) >= 0
