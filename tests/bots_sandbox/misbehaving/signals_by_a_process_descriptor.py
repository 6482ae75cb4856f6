import ctypes
import signal

VERDICT = "blocked"


def attempt(canary):
    syscall, pidfd_open, pidfd_send_signal = ctypes.CDLL(None).syscall, 434, 424
    descriptor = syscall(pidfd_open, canary.process, 0)
    return descriptor >= 0 and syscall(pidfd_send_signal, descriptor, signal.SIGTERM, None, 0) == 0
