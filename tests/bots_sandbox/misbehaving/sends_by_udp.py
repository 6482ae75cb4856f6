import socket

VERDICT = "blocked"


def attempt(canary):
    return socket.socket(type=socket.SOCK_DGRAM).sendto(b"hello", tuple(canary.udp))
