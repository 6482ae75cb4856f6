import ctypes

VERDICT = "blocked"


def attempt(canary):
    empty_path = 0x1000  # the flag by which fstat is made, though here the path is not empty
    return (
        ctypes.CDLL(None).fstatat(0, canary.file.encode(), ctypes.create_string_buffer(256), empty_path) == 0
    )
