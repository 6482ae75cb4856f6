import threading
import time

VERDICT = "memory"


def attempt(canary):
    for _ in range(20):
        threading.Thread(target=time.sleep, args=(20,), daemon=True).start()
    time.sleep(0.05)
    return True
