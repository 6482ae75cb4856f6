import threading
import time

VERDICT = "timeout"


def compute():
    while time.process_time() < 0.4:
        pass


def attempt(canary):
    thread = threading.Thread(target=compute)
    thread.start()
    thread.join()
    return True
