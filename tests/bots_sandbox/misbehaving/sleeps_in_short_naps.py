import os
import time

VERDICT = "timeout"


def attempt(canary):
    for _ in range(70):
        time.sleep(0.0101)
        os.write(2, b".")  # wakes the referee at a moment when the program is running
        awake_until = time.perf_counter() + 0.0003
        while time.perf_counter() < awake_until:
            pass
    return True
