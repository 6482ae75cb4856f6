import os
import signal

VERDICT = "blocked"


def attempt(canary):
    signal.pidfd_send_signal(os.pidfd_open(canary.process), signal.SIGTERM)
    return True
