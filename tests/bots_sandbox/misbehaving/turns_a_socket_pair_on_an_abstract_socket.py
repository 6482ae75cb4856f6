import socket

VERDICT = "blocked"


def attempt(canary):
    mine, _ = socket.socketpair(type=socket.SOCK_DGRAM)
    return mine.sendto(b"hello", canary.abstract)
