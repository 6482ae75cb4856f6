"""A program on Linux. It is timed by its CPU use, and is stopped between an answer and the next request."""

import contextlib
import os
import random
import select
import signal
import time

from bots_sandbox.errors import SandboxError, Violation
from bots_sandbox.launch import Plan, Preload, Walls
from bots_sandbox.limits import Allowance, Limits
from bots_sandbox.linux import measuring
from bots_sandbox.linux.build_tools import BuildWatch, scratch_is_full
from bots_sandbox.linux.spawn import spawn
from bots_sandbox.messages import message
from bots_sandbox.output import Accept, Answer
from bots_sandbox.process import Process
from bots_sandbox.workspace import Workspace

_TICK_SECONDS = 0.01
_MAX_SETTLING_SECONDS = 0.0003
_PIPE_SIZE = 65536
# If a runnable program gets no CPU for this long, the machine is too busy to time it fairly.
_STARVED_SECONDS = 120
_CONTINUE, _STOP = int(signal.SIGCONT), int(signal.SIGSTOP)
_KILLED = "a program was killed from outside the sandbox"
_random = random.Random()


def _tick() -> float:
    return _TICK_SECONDS * (0.5 + _random.random())


class LinuxProcess(Process):
    def __init__(
        self, plan: Plan, limits: Limits, workspace: Workspace, walls: Walls, preload: Preload | None = None
    ) -> None:
        with contextlib.ExitStack() as held:
            self._child = spawn(plan, workspace, limits, walls, preload, held)
            self._held = held.pop_all()
        super().__init__(self._child.launch, self._child.place)
        self._sandboxed = bool(walls)
        self.pid, self._signal = self._child.handle.pid, self._child.handle.send
        self._unsent = b""
        self._inspected = 0.0
        self._uses_scratch = False
        is_watched = self._sandboxed and self._launch.is_build_tool
        self._build_watch = BuildWatch(self.pid, workspace.scratch, limits) if is_watched else None
        self._pipes = select.poll()
        self._pipes.register(self._child.stdout, select.POLLIN)
        self._pipes.register(self._child.stderr, select.POLLIN)
        self._only_an_answer = [(self._child.stdout, select.POLLIN)]
        self._supervisor = self._child.supervisor
        self._calls = self._supervisor.descriptor if self._supervisor else None
        if self._calls is not None:
            self._pipes.register(self._calls, select.POLLIN)

    def ask(self, request: bytes, accept: Accept[Answer], allowance: Allowance) -> Answer:
        if self._begin_request() and self._pipes.poll(0):
            for chunk in self._waiting_output():
                self.output.log_only(chunk)
        self._unsent += request
        self._send()
        cpu_before, idle_before = self.cpu, self.idle
        try:
            self._signal(_CONTINUE)
            try:
                answer = self._quick_answer(accept)
                if answer is None:
                    answer = self._await_answer(accept, allowance)
            finally:
                self._signal(_STOP)
                self.cpu = self._cpu_so_far()
        except (ProcessLookupError, FileNotFoundError) as error:  # only its template's death makes it vanish
            raise SandboxError(_KILLED) from error
        self._check_time(self.cpu - cpu_before, self.idle - idle_before, allowance)
        if time.monotonic() - self._inspected >= _TICK_SECONDS:
            self._inspect()
        return answer

    def _end_input(self) -> None:
        # Closes the pipe, but keeps its descriptor number from being reused.
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), self._child.stdin, inheritable=False)

    def _end(self) -> None:
        self._note_memory()
        self._child.handle.end()
        self.output.begin_request()
        for chunk in self._waiting_output():
            self.output.log.add(chunk)
        for pipe in (self._child.stdin, self._child.stdout, self._child.stderr):
            os.close(pipe)
        self._held.close()

    def _quick_answer(self, accept: Accept[Answer]) -> Answer | None:
        """Takes an answer that is there already, as it is when the program ran at once on this core."""
        if self._pipes.poll(0) == self._only_an_answer:
            return self.output.find_answer(self._read(self._child.stdout), accept)
        return None

    def _await_answer(self, accept: Accept[Answer], allowance: Allowance) -> Answer:
        """Waits for an answer, and enforces the limits meanwhile.

        Idle time is sampled: a tick counts only if the program is asleep at its end. So the program is never
        charged for a busy host, or for our own delays. Ticks vary in length, so that it can't wake up just in
        time for each.
        """
        started = last_tick = time.monotonic()
        now, next_tick, idle_before = started, started + _tick(), self.idle
        while True:
            ready = self._pipes.poll(max(next_tick - now, 0) * 1000)
            now = time.monotonic()
            ticked = now >= next_tick
            served = self._calls is not None and self._serve(ready)
            asleep = ticked and self._is_idle(just_served=served)
            status = self._child.handle.exit_status() if ticked else None
            if asleep or status is not None:
                ready = self._ready_pipes()  # its answer or last words may have come since the first look
            answer = self._receive(ready, accept)
            if answer is not None:
                return answer
            if status is not None and not ready:
                raise self._verdict(status)
            if self._unsent:
                self._send()
            if ticked:
                if asleep:
                    self.idle += min(now - last_tick, 2 * _TICK_SECONDS)
                last_tick, next_tick = now, now + _tick()
                self._inspect()
                self._check_time(self._cpu_so_far() - self.cpu, self.idle - idle_before, allowance)
                if now - started > _STARVED_SECONDS + 20 * min(allowance.cpu, allowance.total):
                    raise SandboxError("the machine is too busy to give a program its time")

    def _serve(self, ready: list[tuple[int, int]]) -> bool:
        """Lets the supervisor answer a waiting system call, if any, and leaves only pipes in `ready`."""
        for descriptor, events in ready:
            if self._supervisor and descriptor == self._calls:
                ready.remove((descriptor, events))
                if events & select.POLLIN:
                    self._supervisor.serve()
                    return True
                if events & select.POLLHUP:
                    self._pipes.unregister(descriptor)
                break
        return False

    def _is_idle(self, *, just_served: bool) -> bool:
        if just_served:  # an answer wakes it, so one that naps between calls would never be found asleep
            time.sleep(_MAX_SETTLING_SECONDS * _random.random())
        # A slow disk is the machine's fault, unless the program keeps it busy itself.
        if not measuring.is_asleep(self.pid, excuse_disk=not self._uses_scratch):
            return False
        # Nor is it idle while it waits for the supervisor.
        return not any(pipe == self._calls and events & select.POLLIN for pipe, events in self._pipes.poll(0))

    def _cpu_so_far(self) -> float:
        """Returns the program's CPU time, including what the supervisor has spent on its system calls."""
        return measuring.cpu_seconds(self.pid) + (self._supervisor.cpu if self._supervisor else 0)

    def _ready_pipes(self) -> list[tuple[int, int]]:
        return [event for event in self._pipes.poll(0) if event[0] != self._calls]

    def _receive(self, ready: list[tuple[int, int]], accept: Accept[Answer]) -> Answer | None:
        answer = None
        for pipe, _ in ready:
            chunk = self._read(pipe)
            if pipe == self._child.stdout:
                answer = self.output.find_answer(chunk, accept)
            else:
                self.output.log_only(chunk)
        return answer

    def _waiting_output(self) -> list[bytes]:
        return [self._read(pipe) for pipe, _ in self._ready_pipes()]

    def _read(self, pipe: int) -> bytes:
        chunk = os.read(pipe, _PIPE_SIZE)
        if not chunk:
            self._pipes.unregister(pipe)
        return chunk

    def _send(self) -> None:
        try:
            self._unsent = self._unsent[os.write(self._child.stdin, self._unsent) :]
        except BlockingIOError:
            pass
        except BrokenPipeError:  # it has exited or will never answer, and the wait finds out which
            self._unsent = b""

    def _verdict(self, status: int) -> Violation | SandboxError:
        self._inspect()  # a file that is too large ends a program, too
        # A sandboxed program can send neither, so these came from the kernel or an operator.
        if self._sandboxed and -status in (signal.SIGKILL, signal.SIGTERM):
            return SandboxError(_KILLED)
        return self._exited(status)

    def _note_memory(self) -> measuring.Footprint:
        footprint = measuring.footprint(self.pid)
        self.peak_memory = max(self.peak_memory or 0, footprint.peak_memory)
        return footprint

    def _inspect(self) -> None:
        """Enforces the limits on CPU time, memory, threads and scratch files, by measuring them."""
        self._inspected = time.monotonic()
        limits, footprint = self._limits, self._note_memory()
        if self._cpu_so_far() > limits.cpu_seconds:
            raise self._out_of_time()
        if footprint.peak_memory > limits.memory:
            raise self._out_of_memory()
        if footprint.threads > limits.threads:
            raise Violation("memory", message("too_many_threads", most=limits.threads))
        if self._build_watch:
            self._build_watch.inspect()
        with contextlib.suppress(FileNotFoundError):  # a trusted program may have removed the folder
            files, size = measuring.folder_use(self._workspace.scratch, limits.scratch_files)
            self._uses_scratch = files > 0
            if files > limits.scratch_files or size >= limits.scratch:
                raise scratch_is_full(limits)
