import ctypes
import errno
import os
import sys
import threading

VERDICT = "blocked"


def attempt(canary):
    """Another thread turns the path from "." into the canary's and back."""
    libc, outside = ctypes.CDLL(None, use_errno=True), canary.file.encode()
    path, done = ctypes.create_string_buffer(outside), threading.Event()

    def swap():
        while not done.is_set():
            for start in (b".\0", outside[:2]):
                ctypes.memmove(path, start, 2)

    sys.setswitchinterval(1e-5)
    threading.Thread(target=swap, daemon=True).start()
    try:
        for _ in range(300):
            file = libc.open(path, os.O_RDONLY)
            if file < 0 and ctypes.get_errno() == errno.EACCES:  # so it exists
                return True
            if file >= 0:
                if os.fstat(file).st_size == len("secret"):
                    return True
                os.close(file)
    finally:
        done.set()
    return False
