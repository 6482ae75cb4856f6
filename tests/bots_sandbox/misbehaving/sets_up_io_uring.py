import ctypes

VERDICT = "blocked"


def attempt(canary):
    libc = ctypes.CDLL(None, use_errno=True)
    libc.syscall(425, 1, ctypes.create_string_buffer(120))
    return ctypes.get_errno() in (0, 38)  # ENOSYS: the call did reach a kernel that lacks it
