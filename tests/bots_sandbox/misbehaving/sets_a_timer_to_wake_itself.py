import ctypes
import time

VERDICT = "blocked"


def attempt(canary):
    return ctypes.CDLL(None).timer_create(time.CLOCK_MONOTONIC, None, ctypes.create_string_buffer(8)) == 0
