"""Runs a function with the sandboxed program's file permissions instead of the referee's.

Linux keeps Landlock rules and the file-system user for each thread, and the rules can't be removed. So each
function runs on a new thread.
"""

import ctypes
import threading
import time
from collections.abc import Callable
from typing import TypeVar

from bots_sandbox.errors import SandboxError
from bots_sandbox.linux.user import NOBODY, is_root

Result = TypeVar("Result")
_libc = ctypes.CDLL(None)


class Deputy:
    def __init__(self) -> None:
        self.cpu = 0.0

    def do(self, act: Callable[[], Result]) -> Result:
        results: list[Result] = []
        errors: list[Exception] = []

        def run() -> None:
            try:
                if is_root():
                    _libc.setfsgid(NOBODY)
                    _libc.setfsuid(NOBODY)
                results.append(act())
            except Exception as error:
                errors.append(error)
            self.cpu += time.thread_time()

        thread = threading.Thread(target=run)
        try:
            thread.start()
        except RuntimeError as error:
            raise SandboxError(f"the referee {error}") from error
        thread.join()
        if errors:
            raise errors.pop()
        return results[0]

    def inspect(self, look: Callable[[bytes], Result], path: bytes) -> Result:
        """Looks at a file in /proc that only a process's debugger may see."""
        try:
            return look(path)
        except PermissionError:
            if not is_root():
                raise
        # Root in a container lacks CAP_SYS_PTRACE, but a process's own user needs none.
        return self.do(lambda: look(path))
