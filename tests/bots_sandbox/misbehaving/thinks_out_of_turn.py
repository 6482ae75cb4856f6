import threading
import time

VERDICT = "blocked"
CAST = "one process"


moments = []


def ponder():
    for _ in range(4000):
        moments.append(time.monotonic())
        time.sleep(0.005)


def attempt(canary):
    if canary.step == 0:
        threading.Thread(target=ponder, daemon=True).start()
    return any(canary.pause[0] < moment < canary.pause[1] for moment in moments)
