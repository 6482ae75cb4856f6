"""Runs a trusted program on any operating system. Time is wall-clock time, and memory is not limited."""

import contextlib
import os
import queue
import subprocess
import threading
import time
from typing import IO

from bots_sandbox.errors import SandboxError
from bots_sandbox.launch import Place, Plan
from bots_sandbox.limits import Allowance, Limits
from bots_sandbox.output import Accept, Answer
from bots_sandbox.process import Process
from bots_sandbox.workspace import Workspace

_TICK_SECONDS = 0.01
_CHUNKS_HELD = 64


class PortableProcess(Process):
    """A program that is served by one thread for each of its pipes, since Windows can't poll a pipe."""

    def __init__(self, plan: Plan, limits: Limits, workspace: Workspace) -> None:
        place = Place(workspace, workspace.folders, limits, sandboxed=False)
        launch = plan(place)
        super().__init__(launch, place)
        try:
            self._child = subprocess.Popen(
                launch.command,
                cwd=workspace.program,
                env=os.environ | launch.environment | {"TMPDIR": str(workspace.scratch)},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                bufsize=0,
            )
        except OSError as error:
            raise SandboxError(f"can't start {launch.command[0]}: {error.strerror}") from error
        self._requests: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._chunks: queue.Queue[tuple[bool, bytes]] = queue.Queue(_CHUNKS_HELD)
        self._readers = [
            threading.Thread(target=self._read, args=(self._child.stdout, True), daemon=True),
            threading.Thread(target=self._read, args=(self._child.stderr, False), daemon=True),
        ]
        for thread in (
            *self._readers,
            threading.Thread(target=self._write, args=(self._child.stdin,), daemon=True),
        ):
            thread.start()

    def ask(self, request: bytes, accept: Accept[Answer], allowance: Allowance) -> Answer:
        if self._begin_request():
            for _ in range(self._chunks.qsize()):
                self.output.log_only(self._chunks.get()[1])
        started, cpu_before = time.perf_counter(), self.cpu
        self._requests.put(request)
        while True:
            answer = self._receive(accept)
            self.cpu = cpu_before + time.perf_counter() - started
            self._check_time(self.cpu - cpu_before, 0, allowance)
            if answer is not None:
                return answer

    def _end_input(self) -> None:
        self._requests.put(None)

    def _end(self) -> None:
        self._child.kill()
        self._child.wait()
        self._end_input()
        self.output.begin_request()
        deadline = time.monotonic() + 1  # a child of the program may hold the pipes open
        while not self._all_read() and time.monotonic() < deadline:
            with contextlib.suppress(queue.Empty):
                self.output.log.add(self._chunks.get(timeout=_TICK_SECONDS / 10)[1])

    def _receive(self, accept: Accept[Answer]) -> Answer | None:
        try:
            is_stdout, chunk = self._chunks.get(timeout=_TICK_SECONDS)
        except queue.Empty:
            if self._all_read() and self._child.poll() is not None:
                raise self._exited(self._child.returncode) from None
            return None
        if is_stdout:
            return self.output.find_answer(chunk, accept)
        self.output.log_only(chunk)
        return None

    def _all_read(self) -> bool:
        return not any(reader.is_alive() for reader in self._readers) and self._chunks.empty()

    def _read(self, pipe: IO[bytes], is_stdout: bool) -> None:
        with pipe:
            while chunk := pipe.read(65536):
                self._chunks.put((is_stdout, chunk))

    def _write(self, pipe: IO[bytes]) -> None:
        with contextlib.suppress(OSError), pipe:  # `ask` reports a program that has exited
            while (request := self._requests.get()) is not None:
                unsent = memoryview(request)
                while unsent:
                    unsent = unsent[pipe.write(unsent) :]
