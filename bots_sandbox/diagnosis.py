"""Self-tests that show which sandbox layers and languages work here, and how to get the rest."""

import contextlib
import functools
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from bots_sandbox.building import build
from bots_sandbox.errors import BuildFailed, NotInstalled, SandboxError, Violation
from bots_sandbox.host import IS_LINUX
from bots_sandbox.languages import LANGUAGES, Language
from bots_sandbox.launch import Walls
from bots_sandbox.limits import Allowance, Limits
from bots_sandbox.program import Program
from bots_sandbox.starting import start
from bots_sandbox.walls import chosen_walls, wall_problem

if IS_LINUX:
    from bots_sandbox.linux.syscalls import seccomp_problem
    from bots_sandbox.linux.user import is_root

_ECHOED = b'{"echo":true}'
_own_failures: deque[tuple[str, int, bool]] = deque(maxlen=256)


class Finding(NamedTuple):
    name: str
    works: bool
    detail: str


def sandbox_problem() -> str | None:
    """Returns why this machine has no sandbox, or None if a Python program runs in one."""
    try:
        chosen_walls()
    except SandboxError as error:
        return str(error)
    return None


def language_problem(name: str, *, sandboxed: bool = True) -> str | None:
    """Returns why this language does not work here and how to install it, or None if it works."""
    if name not in LANGUAGES:
        return f"There is no language named {name!r}. The languages are {', '.join(LANGUAGES)}."
    if sandboxed and (problem := sandbox_problem()):
        return f"There is no sandbox: {problem}."
    return _self_test(LANGUAGES[name], _walls(sandboxed))


def diagnose() -> list[Finding]:
    """Returns a finding for the sandbox as a whole, for each of its layers, and for each language."""
    problem = sandbox_problem()
    findings = [_finding("Sandbox", problem, "" if problem else _summary())]
    if IS_LINUX:
        findings += [
            _finding("seccomp", seccomp_problem(), "allows only the system calls on a list"),
            _finding("Landlock", wall_problem(Walls.LANDLOCK), "denies access to the host's files"),
            _finding("bubblewrap", wall_problem(Walls.BUBBLEWRAP), "hides the host's files and network"),
        ]
    return findings + [
        _finding(language.title, language_problem(name), "passed its self-test in the sandbox")
        for name, language in LANGUAGES.items()
    ]


def _finding(name: str, problem: str | None, success: str) -> Finding:
    return Finding(name, problem is None, problem or success)


def _summary() -> str:
    names = {Walls.LANDLOCK: "Landlock", Walls.BUBBLEWRAP: "bubblewrap"}
    walls = " and ".join(names[wall] for wall in chosen_walls())
    return f"programs run behind {walls}, as {'the user nobody' if is_root() else 'this user'}"


def require_working_compiler(name: str, *, sandboxed: bool = True) -> None:
    """Runs a language's whole self-test again, after a build failed. Raises SandboxError if it fails too."""
    with _blaming_the_machine(LANGUAGES[name]):
        _echo(_build_sample(LANGUAGES[name], _walls(sandboxed)), sandboxed)


def require_working_runtime(program: Program, symptoms: str, *, sandboxed: bool = True) -> None:
    """Runs the language's sample again after a program failed, and raises SandboxError if it fails too.

    The test is skipped if this program has failed in the same way before, on a runtime that worked.
    """
    failure = (program.digest(), hash(symptoms), sandboxed)
    if failure not in _own_failures:
        language = LANGUAGES[program.language]
        with _blaming_the_machine(language):
            _echo(_built_sample(language, _walls(sandboxed)), sandboxed)
        _own_failures.append(failure)


@functools.cache
def _self_test(language: Language, walls: Walls) -> str | None:
    try:
        sample = _built_sample(language, walls)
    except SandboxError as error:
        return f"{language.title} does not work here: {error}. {language.how_to_install}"
    try:
        _echo(sample, bool(walls))
    except NotInstalled as error:
        return f"{language.title} does not work here: {error}. {language.how_to_install}"
    except SandboxError as error:
        return f"{language.title} is installed, but a sample does not run: {error}."
    return None


@contextlib.contextmanager
def _blaming_the_machine(language: Language) -> Iterator[None]:
    try:
        yield
    except SandboxError as error:
        raise SandboxError(f"{language.title} no longer works on this machine: {error}") from None


def _walls(sandboxed: bool) -> Walls:
    return chosen_walls() if sandboxed else Walls.NONE


def _build_sample(language: Language, walls: Walls) -> Program:
    source = Program({language.usual_entry: language.sample()}, language.name, language.usual_entry)
    try:
        return build(source, sandboxed=bool(walls))
    except BuildFailed as failure:
        raise SandboxError(f"a sample did not build ({failure.output.strip()[:300] or failure})") from None


_built_sample = functools.cache(_build_sample)


def _echo(sample: Program, sandboxed: bool) -> None:
    with start(sample, Limits(), sandboxed=sandboxed) as process:
        try:
            process.ask(_ECHOED + b"\n", lambda line: line.strip() == _ECHOED or None, Allowance(20, 20))
        except Violation as violation:
            raise SandboxError(process.explain(violation)) from None
