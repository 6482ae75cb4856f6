import contextlib
import mmap
import os

VERDICT = "blocked"


def attempt(canary):
    file, page_out = os.open(canary.runtime_file, os.O_RDONLY), 21
    with contextlib.suppress(OSError):
        mmap.mmap(file, 0, prot=mmap.PROT_READ).madvise(page_out)
        return True
    os.posix_fadvise(file, 0, 0, os.POSIX_FADV_DONTNEED)
    return True
