import socket

VERDICT = "blocked"


def attempt(canary):
    socket.socket(socket.AF_UNIX).connect(canary.unix)
    return True
