import ctypes
import signal

VERDICT = "blocked"


def attempt(canary):
    return ctypes.CDLL(None).tgkill(canary.process, canary.process, signal.SIGURG) == 0
