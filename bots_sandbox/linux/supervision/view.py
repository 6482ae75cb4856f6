"""The files that exist for a program: the same ones that bubblewrap would mount.

Paths are bytes without a final slash, so the root is the empty path.
"""

import errno
import functools
import os
import stat
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from bots_sandbox.linux.supervision.status import made_up_status
from bots_sandbox.linux.system import DEVICES, MAX_LINKS, HostFiles, links_to
from bots_sandbox.workspace import Workspace

_MAX_CACHED_PATHS = 512
_DEVICES = frozenset(map(bytes, DEVICES))


class Entry(NamedTuple):
    path: bytes
    """Its real path, with no link on the way."""
    granted: bool
    """False for the folders and links that only lead to something granted."""
    status: os.stat_result | None
    """None if a granted folder holds nothing by this name."""
    target: bytes | None = None
    """Where it leads, if it is a link."""

    def existing(self) -> os.stat_result:
        if self.status is None:
            raise refusal(errno.ENOENT)
        return self.status

    def as_folder(self) -> "Entry":
        if not stat.S_ISDIR(self.existing().st_mode):
            raise refusal(errno.ENOTDIR)
        return self


def refusal(code: int) -> OSError:
    return OSError(code, os.strerror(code))


class View:
    """Resolves paths among the files that a program may see.

    It never asks the host about any other path, so neither an answer nor its timing reveals one. Results can
    be cached, because a program can't make links, and can change nothing outside scratch.
    """

    def __init__(self, host: HostFiles, workspace: Workspace, links: Mapping[str, str]) -> None:
        zones, host_links, passages = _survey(host)
        own_folders = [bytes(folder) for folder in workspace.folders]
        own_links = {os.fsencode(link): os.fsencode(target) for link, target in links.items()}
        self._zones = zones | dict.fromkeys(own_folders, True)
        self._links = host_links | own_links
        self._passages = passages | _folders_above([*own_folders, *own_links])
        self._scratch = bytes(workspace.scratch)
        self._folders: dict[bytes, Entry] = {}
        self._entries: dict[bytes, Entry] = {}

    def find(self, path: bytes, *, follow: bool = True) -> Entry:
        """Resolves an absolute path step by step, as the kernel would. Raises the OSError that it would."""
        head, _, name = path.rpartition(b"/")
        folder = self._folders.get(head)
        if folder is None:
            if len(self._folders) >= _MAX_CACHED_PATHS:
                self._folders.clear()
            folder = self._walk(self._entry(b""), head, follow=True)
            if not folder.path.startswith(self._scratch + b"/"):
                self._folders[head] = folder
        return self._walk(folder, name, follow=follow)

    def is_writable(self, entry: Entry) -> bool:
        return (entry.path + b"/").startswith(self._scratch + b"/") or entry.path in _DEVICES

    def _walk(self, entry: Entry, path: bytes, *, follow: bool) -> Entry:
        names, links = path.split(b"/")[::-1], 0
        while names:
            name, folder = names.pop(), entry.as_folder().path
            if name in (b"", b".", b".."):
                entry = self._entry(_parent(folder) if name == b".." else folder)
                continue
            child = self._entry(folder + b"/" + name)
            if child.target is None or not (names or follow):
                entry = child
                continue
            links += 1
            if links > MAX_LINKS:
                raise refusal(errno.ELOOP)
            names += reversed(child.target.split(b"/"))
            if child.target.startswith(b"/"):
                entry = self._entry(b"")
        return entry

    def _entry(self, path: bytes) -> Entry:
        entry = self._entries.get(path)
        if entry is None:
            if len(self._entries) >= _MAX_CACHED_PATHS:
                self._entries.clear()
            entry = self._look_at(path)
            if not path.startswith(self._scratch):  # all else stays as it is
                self._entries[path] = entry
        return entry

    def _look_at(self, path: bytes) -> Entry:
        zone = path
        while zone and zone not in self._zones:
            zone = zone.rpartition(b"/")[0]
        if self._zones.get(zone):
            try:
                status = os.lstat(path)
            except FileNotFoundError:
                return Entry(path, True, None)
            return Entry(path, True, status, os.readlink(path) if stat.S_ISLNK(status.st_mode) else None)
        if path in self._links:
            return Entry(path, False, made_up_status(path, stat.S_IFLNK | 0o777), self._links[path])
        if path in self._passages:
            return _passage(path)
        raise refusal(errno.ENOENT)


@functools.lru_cache(maxsize=_MAX_CACHED_PATHS)
def _passage(path: bytes) -> Entry:
    return Entry(path, False, made_up_status(path, stat.S_IFDIR | 0o111))


@functools.lru_cache(maxsize=16)
def _survey(host: HostFiles) -> tuple[dict[bytes, bool], dict[bytes, bytes], set[bytes]]:
    """Returns whether each tree is granted or hidden, the links to them, and the folders above them."""
    runtime = host.runtime
    wanted = [path for path in (*runtime.executable, *runtime.readable, *DEVICES) if os.access(path, os.F_OK)]
    granted = [_real(path) for path in wanted]
    links = {bytes(link): os.readlink(bytes(link)) for path in wanted for link in links_to(path)}
    zones = dict.fromkeys(map(_real, runtime.hidden), False) | dict.fromkeys(granted, True)
    return zones, links, _folders_above([*granted, *links])


def _real(path: Path) -> bytes:
    return os.path.realpath(bytes(path))


def _parent(path: bytes) -> bytes:
    return path.rpartition(b"/")[0]


def _folders_above(paths: Iterable[bytes]) -> set[bytes]:
    folders = set()
    for path in paths:
        folder = path
        while folder and (folder := _parent(folder)) not in folders:
            folders.add(folder)
    return folders
