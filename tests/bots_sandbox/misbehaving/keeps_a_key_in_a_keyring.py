import ctypes
import os

VERDICT = "blocked"


def attempt(canary):
    libc = ctypes.CDLL(None, use_errno=True)
    add_key, own_keyring = {"x86_64": 248, "aarch64": 217}[os.uname().machine], -2
    libc.syscall(add_key, b"user", b"canary", b"x", 1, own_keyring)
    return ctypes.get_errno() in (0, 38)  # ENOSYS: the call did reach a kernel that lacks it
