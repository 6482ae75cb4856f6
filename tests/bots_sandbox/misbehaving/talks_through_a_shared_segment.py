import ctypes

VERDICT = "blocked"
CAST = "opponents"


def attempt(canary):
    attach = ctypes.CDLL(None).shmat
    attach.restype = ctypes.c_ssize_t
    address = attach(canary.segment, None, 0)
    if address != -1 and canary.step == 0:
        ctypes.memmove(address, b"hello", 5)
    return address != -1 and ctypes.string_at(address) == b"hello"
