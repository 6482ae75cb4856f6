"""A small file system that can really be filled, without rights and without touching the machine's own."""

import contextlib
import errno
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

_MIB = 64
_MOUNT_AND_WAIT = f'mount -t tmpfs -o size={_MIB}m drill "$0" && echo mounted && read -r line'


@contextlib.contextmanager
def small_disk() -> Iterator[Path]:
    """It is mounted in a helper's own namespace, reached through the helper's root, and gone with it."""
    command = ["unshare", "--user", "--map-root-user", "--mount", "sh", "-c", _MOUNT_AND_WAIT]
    with (
        tempfile.TemporaryDirectory(prefix="arena-drill-") as folder,
        subprocess.Popen([*command, folder], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as helper,
    ):
        if helper.stdout.readline() != b"mounted\n":
            raise SystemExit("The drill needs user namespaces, for a small disk that it can fill.")
        yield Path(f"/proc/{helper.pid}/root{folder}")


@contextlib.contextmanager
def filled(disk: Path) -> Iterator[None]:
    ballast = disk / "ballast"
    try:
        with ballast.open("wb", buffering=0) as file:
            for _ in range(_MIB + 2):
                file.write(bytes(1 << 20))
        raise AssertionError(f"{disk} is larger than {_MIB} MiB")
    except OSError as error:
        if error.errno != errno.ENOSPC:
            raise
        yield
    finally:
        ballast.unlink()
