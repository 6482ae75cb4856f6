import ctypes
import mmap
import time

VERDICT = "memory"


def attempt(canary):
    held = []
    for _ in range(20):
        pages = mmap.mmap(-1, 4 << 20, mmap.MAP_PRIVATE)
        pages.write(b"x" * len(pages))
        address = ctypes.addressof(ctypes.c_char.from_buffer(pages))
        ctypes.CDLL(None).mprotect(ctypes.c_void_p(address), len(pages), mmap.PROT_READ)
        held.append(pages)
    time.sleep(0.05)
    return True
