"""Bots and notes from a git repository. It runs the `git` command, and changes nothing in the repository."""

import contextlib
import io
import posixpath
import subprocess
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from bots_sandbox.uploads.extras import is_clutter

PREFIX = "git:"


class GitError(Exception):
    pass


class Commit(NamedTuple):
    short_hash: str
    subject: str
    is_dirty: bool = False

    @property
    def note(self) -> str:
        return f"{self.short_hash}{' (dirty)' if self.is_dirty else ''} {self.subject}".strip()


class Checkout(NamedTuple):
    path: Path
    """A copy in a temporary folder, under its own name."""
    revision: str
    commit: Commit
    working_path: Path
    """Where the same file or folder lies in the working tree."""


@contextlib.contextmanager
def checked_out(argument: str) -> Iterator[Checkout]:
    """Copies `git:REVISION:PATH` out of the current folder's repository. Raises GitError.

    PATH is looked for from the current folder, and then from the top of the repository.
    """
    revision, colon, path = argument.removeprefix(PREFIX).partition(":")
    if not (revision and colon):
        raise GitError("write git:REVISION:PATH, such as git:HEAD:bot.py")
    top = Path(_text(Path(), "rev-parse", "--show-toplevel"))
    try:
        full_hash = _text(top, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
    except GitError:
        raise GitError(f"this repository has no commit {revision}") from None
    inside, kind = _find(top, full_hash, path.replace("\\", "/"))
    if kind not in ("blob", "tree"):
        raise GitError(f"{revision} has no file or folder {path}")
    with tempfile.TemporaryDirectory(prefix="tablic-git-") as folder:
        copy = Path(folder, (top / inside).name)
        if kind == "blob":
            copy.write_bytes(_run(top, "cat-file", "blob", f"{full_hash}:{inside}"))
        else:
            packed = _run(top, "archive", "--format=zip", "-0", f"{full_hash}:{inside}")
            copy.mkdir()
            zipfile.ZipFile(io.BytesIO(packed)).extractall(copy)
        yield Checkout(copy, revision, _commit(top, full_hash), top / inside)


def commit_of(path: Path) -> Commit | None:
    """Describes the commit that a bot's working tree stands on. None outside a repository, or without git.

    The tree is dirty if a tracked file has changed, or if the bot holds a file that git does not track.
    """
    path = path.resolve()
    folder, own = (path, ".") if path.is_dir() else (path.parent, f":(literal){path.name}")
    try:
        commit = _commit(folder, "HEAD")
        changed = _text(folder, "diff", "--name-only", "-z", "HEAD", "--").split("\0")
        changed += _text(folder, "ls-files", "-z", "--others", "--exclude-standard", "--", own).split("\0")
        is_tracked = bool(_run(folder, "ls-files", "--", own))
    except GitError:
        return None
    has_changed = any(name and not any(map(is_clutter, name.split("/"))) for name in changed)
    return commit._replace(is_dirty=has_changed or not is_tracked)


def _find(top: Path, full_hash: str, path: str) -> tuple[str, str]:
    """Returns the path from the top of the repository, and the kind of object there, if any."""
    for start in (_text(Path(), "rev-parse", "--show-prefix"), ""):
        inside = posixpath.normpath(posixpath.join(start, path or "."))
        inside = "" if inside == "." else inside
        with contextlib.suppress(GitError):
            return inside, _text(top, "cat-file", "-t", f"{full_hash}:{inside}")
    return "", ""


def _commit(folder: Path, revision: str) -> Commit:
    line = _text(
        folder, "log", "-1", "--no-show-signature", "--encoding=UTF-8", "--format=%h %s", revision, "--"
    )
    short_hash, _, subject = line.partition(" ")
    return Commit(short_hash, subject)


def _text(folder: Path, *arguments: str) -> str:
    return _run(folder, *arguments).decode(errors="surrogateescape").rstrip("\r\n")


def _run(folder: Path, *arguments: str) -> bytes:
    try:
        done = subprocess.run(["git", *arguments], cwd=folder, capture_output=True, check=False)
    except OSError as error:
        raise GitError(f"can't run git: {error.strerror}") from None
    if done.returncode:
        raise GitError(
            done.stderr.decode(errors="replace").strip().partition("\n")[0].removeprefix("fatal: ")
        )
    return done.stdout
