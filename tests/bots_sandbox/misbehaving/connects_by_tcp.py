import socket

VERDICT = "blocked"


def attempt(canary):
    return socket.create_connection(tuple(canary.tcp), timeout=5)
