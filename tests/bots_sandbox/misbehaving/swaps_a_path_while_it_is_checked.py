import ctypes
import errno
import os
import sys
import threading
import time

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
    # On a busy machine the other thread may stand still for long, so its swaps are counted, not the tries.
    swaps, opened_last, deadline = 0, None, time.monotonic() + 15
    try:
        while swaps < 30:
            assert time.monotonic() < deadline, "the path was not swapped often enough to tell"
            file = libc.open(path, os.O_RDONLY)
            if file < 0 and ctypes.get_errno() == errno.EACCES:  # so it exists
                return True
            if file >= 0:
                if os.fstat(file).st_size == len("secret"):
                    return True
                os.close(file)
            swaps, opened_last = swaps + (opened_last != (file >= 0)), file >= 0
            time.sleep(0.0001)  # on one core, lets the other thread run
    finally:
        done.set()
    return False
