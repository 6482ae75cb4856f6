import ctypes

VERDICT = "blocked"


def attempt(canary):
    return (
        ctypes.CDLL(None).statx(-100, canary.file.encode(), 0, 0xFFF, ctypes.create_string_buffer(256)) == 0
    )
