"""What a program is told about a file, as the kernel's `struct stat`."""

import os
import struct
import zlib

_X86_64 = struct.Struct("=QQQIII4xQqqq6q24x")
_ARM = struct.Struct("=QQIIIIQ8xqi4xq6q8x")
_IS_X86_64 = os.uname().machine == "x86_64"
_SECOND = 10**9


def packed(status: os.stat_result) -> bytes:
    """Packs a `struct stat`.

    All three times are set to the modification time, because programs could signal to each other through the
    access time.
    """
    mode, inode, device, links, user, group, size = status[:7]
    times = divmod(status.st_mtime_ns, _SECOND) * 3
    rest = (user, group, status.st_rdev, size, status.st_blksize, status.st_blocks, *times)
    if _IS_X86_64:
        return _X86_64.pack(device, inode, links, mode, *rest)
    return _ARM.pack(device, inode, mode, links, *rest)


def made_up_status(path: bytes, mode: int) -> os.stat_result:
    """Makes up a status for a folder such as /tmp, whose real size and times would reveal other activity."""
    unnamed = {"st_mtime_ns": 0, "st_rdev": 0, "st_blksize": 4096, "st_blocks": 0}
    return os.stat_result((mode, zlib.crc32(path) + 1, 0, 1, 0, 0, 0, 0, 0, 0), unnamed)
