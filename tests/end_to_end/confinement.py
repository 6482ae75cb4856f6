"""Commands that run `arena` on a kernel that seems to offer less."""

import errno
import sys

# What Docker refuses a container without capabilities, as far as a sandbox might want it.
_DOCKER_REFUSES = """
    add_key bpf chroot fsconfig fsmount fsopen fspick io_uring_enter io_uring_register io_uring_setup kcmp
    keyctl mount mount_setattr move_mount open_by_handle_at open_tree perf_event_open pidfd_getfd pivot_root
    process_madvise request_key setns umount2 unshare userfaultfd
"""


def _refusing(python, errors):
    script = f"""
import seccompy
rules = seccompy.Filter(default=seccompy.Action.ALLOW)
for call, error in {errors!r}.items():
    rules.errno(call, error)
rules.load()
from arena.cli import main
main()
"""
    return [str(python), "-c", script]


def as_in_docker(python=sys.executable):
    return _refusing(python, dict.fromkeys(_DOCKER_REFUSES.split(), errno.EPERM) | {"clone3": errno.ENOSYS})


def without_walls():
    """No Landlock and no user namespaces."""
    calls = ("landlock_create_ruleset", "unshare", "setns", "mount")
    return _refusing(sys.executable, dict.fromkeys(calls, errno.ENOSYS))
