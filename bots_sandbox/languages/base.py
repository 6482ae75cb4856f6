"""What the sandbox needs to know about a language."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from bots_sandbox.workspace import Workspace

Expose = Callable[[Path], str]
"""Gives the path by which the program can reach one of the host's folders."""


class Launch(NamedTuple):
    command: list[str]
    environment: dict[str, str]


class Runtime(NamedTuple):
    """The host's files that a language's programs may use."""

    executable: Sequence[Path]
    readable: Sequence[Path]
    listable: Sequence[Path]


class Language(ABC):
    name: str
    title: str
    suffix: str
    must_flush: bool = True
    """Whether an answer can be left lying in the program's own buffer."""
    out_of_memory: str
    """What the runtime's last line holds when an allocation failed."""

    @abstractmethod
    def launch(self, entry: str, workspace: Workspace, expose: Expose) -> Launch: ...

    @abstractmethod
    def runtime(self) -> Runtime: ...

    def support_files(self) -> Mapping[str, bytes]:
        """Files for the workspace's library folder."""
        return {}
