"""The second seccomp filter, which picks the calls that go to the supervisor.

It can't widen the allow-list: of two filters' verdicts, the kernel takes the stricter.
"""

import errno
import functools

import seccompy
from seccompy import Action, Filter, FilterFlag

from bots_sandbox.linux.syscalls import MODE_CALLS, PATH_CALLS, existing, int_is

_HANDED_OVER = f"{PATH_CALLS} open openat clone"
NAMES = {seccompy.syscall_nr(name): name for name in existing(_HANDED_OVER)}


@functools.lru_cache(maxsize=64)
def handing_filter(inherited: tuple[int, ...], is_build_tool: bool = False) -> bytes:
    rules = Filter(default=Action.ALLOW)
    rules.errno("statx", errno.ENOSYS)  # every runtime falls back to stat
    for name in existing(_HANDED_OVER):
        rules.notify(name)
    if is_build_tool:  # Landlock would let it change any file's mode; what it makes is executable already
        for name in existing(" ".join(MODE_CALLS)):
            rules.errno(name, 0)
    # The supervisor maps each inherited descriptor to its folder, so these numbers must never be reused.
    for folder_fd in inherited:
        rules.errno("close", 0, args=[int_is(0, folder_fd)])
        for name in existing("dup2 dup3"):
            rules.errno(name, errno.EBUSY, args=[int_is(1, folder_fd)])
    return rules.program


@functools.cache
def filter_flags() -> int:
    """Returns the flags with which to load the filter.

    From Linux 5.19, they keep a signal from interrupting a call while the supervisor is answering it.
    """
    patient = FilterFlag.NEW_LISTENER | FilterFlag.WAIT_KILLABLE_RECV
    return int(patient if seccompy.flag_supported(patient) else FilterFlag.NEW_LISTENER)
