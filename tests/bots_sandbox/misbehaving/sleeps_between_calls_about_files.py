import os
import time

VERDICT = "timeout"


def attempt(canary):
    for _ in range(600):
        time.sleep(0.0007)
        os.stat(".")  # under Landlock alone, the referee's answer wakes it
    return True
