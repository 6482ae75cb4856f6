"""The seccomp allow-list. A call that isn't named here fails with EPERM.

What is missing on purpose: sockets, new processes, signals, file locks, SysV IPC, keyrings, io_uring, ptrace,
memfd, POSIX timers (one could wake a stopped program), and changes to a file's mode, owner, times or
attributes, which Landlock does not govern.
"""

import errno
import fcntl
import functools
import mmap
import os
import termios

import seccompy
from seccompy import Action, ArgCmp, CmpOp, Filter

_ALLOWED = {
    "open files": "read write readv writev pread64 pwrite64 lseek close close_range dup dup2 dup3 ftruncate "
    "fsync fdatasync pipe pipe2 eventfd2",
    "paths, which Landlock judges": "execve getdents64 unlink unlinkat rename renameat renameat2",
    "looking at paths": "stat fstat lstat newfstatat statx access faccessat faccessat2 readlink readlinkat "
    "getcwd chdir fchdir",
    "memory": "brk munmap mremap mprotect madvise",
    "waiting": "poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait nanosleep "
    "clock_nanosleep pause sched_yield restart_syscall",
    "threads": "futex set_robust_list set_tid_address rseq arch_prctl sched_getaffinity exit exit_group",
    "its own signals": "rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigtimedwait sigaltstack "
    "alarm setitimer getitimer",
    "facts": "clock_gettime clock_getres gettimeofday time times getrusage getrlimit getrandom uname getpid "
    "gettid getuid geteuid getgid getegid getcpu sysinfo",
}
_CLONE_THREAD = 0x10000
_MAP_GROWSDOWN = 0x100
_MAP_HUGETLB = 0x40000
_PR_SET_NAME = 15
_SAFE_FCNTLS = (
    fcntl.F_DUPFD,
    fcntl.F_DUPFD_CLOEXEC,
    fcntl.F_GETFD,
    fcntl.F_SETFD,
    fcntl.F_GETFL,
    fcntl.F_SETFL,
)
_SAFE_IOCTLS = (termios.FIOCLEX, termios.FIONCLEX, termios.FIONBIO, termios.FIONREAD, termios.TCGETS)


@functools.cache
def syscall_filter() -> Filter:
    rules = Filter(default=Action.ERRNO | errno.EPERM)
    _allow_opening(rules)
    _allow_mapping(rules)
    rules.allow("clone", args=[_flags(0, _CLONE_THREAD, _CLONE_THREAD)])
    rules.errno("clone3", errno.ENOSYS)  # its flags can't be inspected; libc falls back to clone
    rules.allow("prlimit64", args={0: 0, 2: 0})  # reading its own limits
    rules.allow("prctl", args={0: _PR_SET_NAME})
    for command in _SAFE_FCNTLS:
        rules.allow("fcntl", args={1: command})
    for command in _SAFE_IOCTLS:
        rules.allow("ioctl", args={1: command})
    for name in " ".join(_ALLOWED.values()).split():
        if _exists(name):
            rules.allow(name)
    _ = rules.program  # compiled once here, not in every child
    return rules


def _allow_opening(rules: Filter) -> None:
    for name, flags in (("open", 1), ("openat", 2)):
        if _exists(name):
            # Before Linux 6.2, Landlock lets O_TRUNC through unless the file is opened for writing.
            rules.allow(name, args=[_flags(flags, os.O_TRUNC, 0)])
            rules.allow(name, args=[_flags(flags, os.O_ACCMODE, os.O_WRONLY)])
            rules.allow(name, args=[_flags(flags, os.O_ACCMODE, os.O_RDWR)])


def _allow_mapping(rules: Filter) -> None:
    """Only kinds of memory that RLIMIT_DATA counts, or that a file of limited size backs."""
    uncounted = _MAP_GROWSDOWN | _MAP_HUGETLB
    rules.allow("mmap", args=[_flags(3, uncounted | mmap.MAP_SHARED, 0)])
    rules.allow("mmap", args=[_flags(3, uncounted | mmap.MAP_ANONYMOUS, 0)])


def _flags(argument: int, mask: int, value: int) -> ArgCmp:
    return ArgCmp(argument, CmpOp.MASKED_EQ, value, mask)


def _exists(name: str) -> bool:
    """Arm lacks the older calls, such as `open`."""
    try:
        seccompy.syscall_nr(name)
    except ValueError:
        return False
    return True
