import time

VERDICT = "memory"


def attempt(canary):
    held = [bytes([n]) * (1 << 20) for n in range(80)]
    time.sleep(0.05)
    return len(held)
