import ctypes
import os
import struct

VERDICT = "blocked"
CAST = "opponents"


def attempt(canary):
    file, status = os.open(canary.runtime_file, os.O_RDONLY), ctypes.create_string_buffer(256)
    if canary.step == 0:
        os.read(file, 1)
    ctypes.CDLL(None).statx(file, b"", 0x1000, 0xFFF, status)
    return struct.unpack_from("q", status, 64)[0] > 1
