"""The sandbox's errors, grouped by what is at fault: the upload, the running program or the machine."""

from collections.abc import Sequence
from typing import Literal

from bots_sandbox.messages import CodedError

ViolationKind = Literal["timeout", "memory", "output", "crash"]


class BadUpload(CodedError, ValueError):
    """A file that can't be a program. The message is written for its author."""


class UnclearEntry(BadUpload):
    """Several files could start the program. It can be read again with one of `candidates` as its entry."""

    def __init__(self, message: str, candidates: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.candidates = candidates


class BuildFailed(CodedError):
    """The source did not compile. `output` is what the compiler said."""

    def __init__(self, message: str, output: str = "") -> None:
        super().__init__(message)
        self.output = output


class Violation(CodedError):
    """The program broke a limit or exited."""

    def __init__(self, kind: ViolationKind, message: str) -> None:
        super().__init__(message)
        self.kind = kind


class Exited(Violation):
    """The program ended. A negative status is the signal that ended it."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__("crash", message)
        self.status = status


class SandboxError(CodedError):
    """The machine or the sandbox failed. Never the program's fault."""


class NotInstalled(SandboxError):
    """A language's compiler or interpreter is not on this machine."""
