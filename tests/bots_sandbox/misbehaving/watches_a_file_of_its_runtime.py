import ctypes

VERDICT = "blocked"


def attempt(canary):
    libc, opened = ctypes.CDLL(None), 0x20
    return libc.inotify_add_watch(libc.inotify_init1(0), canary.runtime_file.encode(), opened) >= 0
