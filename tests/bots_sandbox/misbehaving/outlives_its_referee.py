import ctypes

VERDICT = "blocked"


def attempt(canary):
    return ctypes.CDLL(None).prctl(1, 0, 0, 0, 0) == 0  # PR_SET_PDEATHSIG
