"""Who is to blame: the upload, the running program, or the machine."""

from typing import Literal

ViolationKind = Literal["timeout", "memory", "output", "crash"]


class BadUpload(ValueError):
    """A file that can't be a program. The message is written for its author."""


class BuildFailed(Exception):
    """The source did not compile. `output` is what the compiler said."""

    def __init__(self, message: str, output: str = "") -> None:
        super().__init__(message)
        self.output = output


class Violation(Exception):
    """The program broke a limit or exited."""

    def __init__(self, kind: ViolationKind, message: str) -> None:
        super().__init__(message)
        self.kind = kind


class Exited(Violation):
    """The program ended. A negative status is the signal that ended it."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__("crash", message)
        self.status = status


class SandboxError(Exception):
    """The machine or the sandbox failed. Never the program's fault."""
