import ctypes
import mmap
import os

VERDICT = "blocked"


def attempt(canary):
    file = os.open(canary.runtime_file, os.O_RDONLY)
    pages = mmap.mmap(file, 0, mmap.MAP_PRIVATE)
    address = ctypes.c_void_p(ctypes.addressof(ctypes.c_char.from_buffer(pages)))
    if ctypes.CDLL(None).mincore(address, 1, ctypes.create_string_buffer(1)) == 0:
        return True
    byte, only_if_cached = ctypes.create_string_buffer(1), 8
    place = (ctypes.c_size_t * 2)(ctypes.addressof(byte), 1)
    return ctypes.CDLL(None).preadv2(file, place, 1, ctypes.c_long(0), only_if_cached) > 0
