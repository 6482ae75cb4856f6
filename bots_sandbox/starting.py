"""Starts a program."""

import functools
from collections.abc import Mapping

from bots_sandbox.host import run
from bots_sandbox.languages import LANGUAGES, CompiledLanguage
from bots_sandbox.launch import Walls
from bots_sandbox.limits import Limits
from bots_sandbox.process import Process
from bots_sandbox.program import Program
from bots_sandbox.walls import chosen_walls


def start(
    program: Program, limits: Limits, *, sandboxed: bool = True, library: Mapping[str, bytes] | None = None
) -> Process:
    """Starts what `build` gave. `library` holds extra files for the runtime, such as packed modules."""
    language = LANGUAGES[program.language]
    if isinstance(language, CompiledLanguage) and program.entry != language.built_entry:
        raise ValueError(f"a program in {language.title} must be built before it is started")
    program = program.named_for_disk()
    process = run(
        functools.partial(language.launch, program.entry),
        program.files,
        {**language.support_files(), **(library or {})},
        limits,
        chosen_walls() if sandboxed else Walls.NONE,
    )
    process.show_own_name(program)
    return process
