"""Starts a program."""

import functools
from collections.abc import Mapping, Sequence

from bots_sandbox.host import has_templates, run
from bots_sandbox.languages import LANGUAGES, CompiledLanguage
from bots_sandbox.launch import Walls
from bots_sandbox.limits import Limits
from bots_sandbox.process import Process
from bots_sandbox.program import Program
from bots_sandbox.walls import chosen_walls


def start(
    program: Program,
    limits: Limits,
    *,
    sandboxed: bool = True,
    library: Mapping[str, bytes] | None = None,
    preload: Sequence[str] = (),
) -> Process:
    """Starts a program that `build` has returned.

    `library` holds extra files for the runtime, such as packed modules. With `preload`, Python programs start
    far sooner, as forks of an interpreter that has imported these modules. It imports them outside the
    sandbox, so name only modules that you trust.
    """
    language = LANGUAGES[program.language]
    if isinstance(language, CompiledLanguage) and program.entry != language.built_entry:
        raise ValueError(f"a program in {language.title} must be built before it is started")
    program, library = program.named_for_disk(), library or {}
    loaded = language.preload(program, preload, library) if preload and has_templates() else None
    if loaded:
        files = {name: content for name, content in library.items() if content not in loaded.packed}
    else:
        files = {**language.support_files(), **library}
    plan = functools.partial(language.launch, program.entry)
    process = run(plan, program.files, files, limits, chosen_walls() if sandboxed else Walls.NONE, loaded)
    process.show_own_name(program)
    return process
