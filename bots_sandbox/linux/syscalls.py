"""The seccomp allow-list. A call that isn't named here fails with EPERM.

What is missing on purpose: sockets that lead anywhere, new processes, signals, file locks, SysV IPC,
keyrings, io_uring, ptrace, memfd, POSIX timers (one could wake a stopped program), folders and links (scratch
stays flat, and so is safe to measure and to remove), and changes to a file's mode, owner, times or
attributes, which Landlock does not govern. A build tool gets folders and modes: see `_allow_building`.
"""

import contextlib
import errno
import fcntl
import functools
import mmap
import os
import signal
import termios

import seccompy
from seccompy import Action, ArgCmp, CmpOp, Filter

# Landlock does not govern these. Under it alone, they go to the supervisor.
PATH_CALLS = "stat fstat lstat newfstatat access faccessat faccessat2 readlink readlinkat getcwd chdir fchdir"
_ALLOWED = {
    "open files": "read write readv writev pread64 pwrite64 lseek close dup dup2 dup3 ftruncate pipe pipe2 "
    "eventfd2 getdents64",
    "its own pair of sockets": "getsockname recvfrom sendto",
    "looking at paths": f"{PATH_CALLS} statx",
    "memory": "brk munmap mremap mprotect",
    "waiting": "poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait "
    "nanosleep pause sched_yield restart_syscall",
    "threads": "futex set_robust_list set_tid_address rseq arch_prctl exit exit_group",
    "its own signals": "rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigtimedwait sigaltstack "
    "alarm setitimer getitimer",
    "facts": "gettimeofday time times getrusage getrlimit getrandom uname getpid gettid getuid geteuid "
    "getgid getegid getcpu sysinfo",
}
# These report success and do nothing. A removed file could be kept open, and take up room that nobody counts;
# and waiting for the disk would be time that counts neither as computing nor as idling.
_IGNORED = "unlink unlinkat fsync fdatasync"
MODE_CALLS = {"chmod": 1, "fchmod": 1, "fchmodat": 2}
"""The calls that change a file's mode, each with the number of the argument that holds it."""

_CLONE_FILES, _CLONE_VFORK, _CLONE_PARENT, _CLONE_THREAD = 0x400, 0x4000, 0x8000, 0x10000
_CLONE_NAMESPACES = 0x7E020080
_MAP_GROWSDOWN, _MAP_HUGETLB = 0x100, 0x40000
# From MADV_NORMAL to MADV_DONTNEED, MADV_FREE, and the advice on forks, huge pages and core dumps. The rest
# could push a shared file out of the page cache, or merge pages with another program's, for it to notice.
_PRIVATE_ADVICE = (0, 1, 2, 3, 4, 8, 10, 11, 14, 15, 16, 17, 18, 19)
_UNNAMED_FILE = os.O_TMPFILE & ~os.O_DIRECTORY
_PR_SET_NAME = 15
# SIGABRT lets a failed assertion be reported as one. Go uses SIGURG to interrupt a busy goroutine.
_SIGNALS_TO_ITSELF = (signal.SIGABRT, signal.SIGURG)
_AF_UNIX, _SOCK_STREAM, _SOCK_SEQPACKET, _SOCK_TYPE = 1, 1, 5, 0xF
# The query, and the barrier among a process's own threads, which .NET's collector uses.
_OWN_BARRIERS = (0, 8, 16)
_OWNERS_RIGHTS = 0o700
_INT, _SIGN, _THREAD_CLOCK = 0xFFFFFFFF, 0x80000000, 4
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
def seccomp_problem() -> str | None:
    return None if seccompy.supported() else "the kernel offers no seccomp filters (CONFIG_SECCOMP_FILTER)"


@functools.cache
def allow_list(starts_processes: bool, is_build_tool: bool = False) -> bytes:
    """Compiles the filter that all runs share. That takes milliseconds, so it is done once."""
    rules = Filter(default=Action.ERRNO | errno.EPERM)
    _allow_opening(rules)
    _allow_mapping(rules)
    _allow_asking_about_itself(rules)
    rules.errno("clone3", errno.ENOSYS)  # its flags can't be inspected; libc falls back to clone
    if starts_processes:
        # With no way to leave their process group, they all end with the first.
        rules.allow("clone", args=[_flags(0, _CLONE_NAMESPACES | _CLONE_PARENT, 0)])
        for name in existing("fork vfork wait4 waitid"):
            rules.allow(name)
        rules.allow("umask", args=[_flags(0, _OWNERS_RIGHTS, 0)])
        if is_build_tool:
            _allow_building(rules)
    else:
        # A thread must share the limited table of open files, and may not suspend its parent as vfork does.
        thread = _CLONE_THREAD | _CLONE_FILES
        rules.allow("clone", args=[_flags(0, thread | _CLONE_VFORK | _CLONE_NAMESPACES, thread)])
        for number in _SIGNALS_TO_ITSELF:
            rules.allow("tgkill", args={2: number})  # narrowed by `own_process_filter`
    rules.allow("execve")  # for all but a compiler, narrowed by `own_process_filter`
    # Java's file channels and asyncio need one. A stream pair can't be pointed at another socket.
    rules.allow("socketpair", args=[int_is(0, _AF_UNIX), _flags(1, _SOCK_TYPE, _SOCK_STREAM)])
    rules.allow("prctl", args={0: _PR_SET_NAME})
    for command in _OWN_BARRIERS:
        rules.allow("membarrier", args=[int_is(0, command)])
    for command in _SAFE_FCNTLS:
        rules.allow("fcntl", args={1: command})
    # SQLite locks a file even to read it. It is told that it has, but no lock exists for another to notice.
    rules.errno("fcntl", 0, args={1: fcntl.F_SETLK})
    for command in _SAFE_IOCTLS:
        rules.allow("ioctl", args={1: command})
    for name in existing(_IGNORED):
        rules.errno(name, 0)
    for name in existing(" ".join(_ALLOWED.values())):
        rules.allow(name)
    return rules.program


def own_process_filter(pid: int, key: int | None) -> bytes:
    """Compiles the rules that differ between runs: signals only to itself, and execve only with the key.

    The key is lost in the one execve that it allows. A second execve could clear the signal that kills the
    program when the referee dies. Of two filters, the kernel follows the stricter.
    """
    rules = Filter(default=Action.ALLOW)
    rules.errno("tgkill", errno.EPERM, args=[ArgCmp(0, CmpOp.NE, pid)])
    rules.errno("execve", errno.EPERM, args=[] if key is None else [ArgCmp(3, CmpOp.NE, key)])
    return rules.program


def _allow_building(rules: Filter) -> None:
    """Allows what Cargo and Go need. The walls keep it inside scratch.

    There are still no links, so a path in scratch never leads out of it. A folder's owner keeps every right
    to it, so it can be measured and removed.
    """
    for name in existing("rename renameat"):
        rules.allow(name)
    modes = {"mkdir": 1, "mkdirat": 2} | MODE_CALLS
    for name in existing(" ".join(modes)):
        rules.allow(name, args=[_flags(modes[name], _OWNERS_RIGHTS, _OWNERS_RIGHTS)])
    for name in existing(f"{' '.join(MODE_CALLS)} rmdir flock utimensat"):
        rules.errno(name, 0)
    # Rust hears through such a pair whether a child has started. Like a stream, it can't be redirected.
    rules.allow("socketpair", args=[int_is(0, _AF_UNIX), _flags(1, _SOCK_TYPE, _SOCK_SEQPACKET)])


def _allow_opening(rules: Filter) -> None:
    for name in existing("open openat"):
        flags = 1 if name == "open" else 2
        rules.errno(name, errno.EOPNOTSUPP, args=[_flags(flags, _UNNAMED_FILE, _UNNAMED_FILE)])
        # Before Linux 6.2, Landlock lets O_TRUNC through unless the file is opened for writing.
        rules.allow(name, args=[_flags(flags, _UNNAMED_FILE | os.O_TRUNC, 0)])
        rules.allow(name, args=[_flags(flags, _UNNAMED_FILE | os.O_ACCMODE, os.O_WRONLY)])
        rules.allow(name, args=[_flags(flags, _UNNAMED_FILE | os.O_ACCMODE, os.O_RDWR)])


def _allow_mapping(rules: Filter) -> None:
    """Allows only the kinds of memory that RLIMIT_DATA counts, or that a file of limited size backs."""
    uncounted = _MAP_GROWSDOWN | _MAP_HUGETLB
    rules.allow("mmap", args=[_flags(3, uncounted | mmap.MAP_SHARED, 0)])
    rules.allow("mmap", args=[_flags(3, uncounted | mmap.MAP_ANONYMOUS, 0)])
    for advice in _PRIVATE_ADVICE:
        rules.allow("madvise", args=[int_is(2, advice)])
    rules.errno("madvise", errno.EINVAL)  # as from a kernel that lacks the advice


def _allow_asking_about_itself(rules: Filter) -> None:
    """Allows these calls only about the caller itself, since with a PID they would reveal other processes."""
    rules.allow("prlimit64", args={0: 0, 2: 0})
    rules.allow("sched_getaffinity", args=[int_is(0, 0)])
    rules.errno("sched_getaffinity", errno.ENOSYS)  # the one error that pthread_getattr_np gets over
    for name in ("clock_gettime", "clock_getres", "clock_nanosleep"):
        # A negative clock id names a process or a thread. Only threads are allowed, since the kernel
        # restricts those to the caller's own.
        rules.allow(name, args=[_flags(0, _SIGN, 0)])
        rules.allow(name, args=[_flags(0, _THREAD_CLOCK, _THREAD_CLOCK)])


def int_is(argument: int, value: int) -> ArgCmp:
    """Compares an argument of type int. The kernel ignores its upper half, so a rule must too."""
    return _flags(argument, _INT, value)


def _flags(argument: int, mask: int, value: int) -> ArgCmp:
    return ArgCmp(argument, CmpOp.MASKED_EQ, value, mask)


def existing(names: str) -> list[str]:
    """Keeps the calls that this processor has. Arm lacks the older ones, such as `open`."""
    known = []
    for name in names.split():
        with contextlib.suppress(ValueError):
            seccompy.syscall_nr(name)
            known.append(name)
    return known
