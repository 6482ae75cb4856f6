"""Compiles a program inside the sandbox, since hostile source could exploit the compiler."""

import dataclasses
import functools
import math

from bots_sandbox.errors import BuildFailed, Exited, Violation
from bots_sandbox.host import run
from bots_sandbox.languages import LANGUAGES, CompiledLanguage
from bots_sandbox.languages.base import folders_above
from bots_sandbox.launch import Walls
from bots_sandbox.limits import BUILD_LIMITS, MIB, Allowance
from bots_sandbox.messages import message
from bots_sandbox.program import Program
from bots_sandbox.walls import chosen_walls

BUILD_SECONDS = 120
MAX_SOURCES = 500


def build(program: Program, *, sandboxed: bool = True) -> Program:
    """Compiles a program if its language needs it.

    Raises BuildFailed if the source is at fault, and SandboxError if the machine is.
    """
    language = LANGUAGES[program.language]
    if isinstance(language, CompiledLanguage) and program.entry != language.built_entry:
        product = _compile(language, program.named_for_disk(), chosen_walls() if sandboxed else Walls.NONE)
        added = language.built_files(product)
        paths = {*program.files, *added}
        if clashes := paths & {folder[:-1] for path in paths for folder in folders_above(path)}:
            raise BuildFailed(message("path_file_and_folder", path=repr(min(clashes))))
        program = dataclasses.replace(program, files={**program.files, **added}, entry=language.built_entry)
    if flaw := language.flaw(program.files[program.entry], sandboxed=sandboxed):
        raise BuildFailed(flaw)
    return program


def _compile(language: CompiledLanguage, program: Program, walls: Walls) -> bytes:
    if len(language.sources(program)) > MAX_SOURCES:
        raise BuildFailed(message("too_many_sources", most=MAX_SOURCES))
    plan = functools.partial(language.compiler, program)
    with run(plan, program.files, language.support_files(), language.build_limits, walls) as compiler:
        compiler.show_own_name(program)
        try:
            # We time only the first process, and GCC's driver just waits for its helpers. The kernel limits
            # the CPU time of each helper.
            compiler.wait(Allowance(math.inf, math.inf, BUILD_SECONDS))
        except Exited:
            raise BuildFailed(message("did_not_compile", language=language.title), compiler.log()) from None
        except Violation as violation:
            reason = message("took_too_long") if violation.kind == "timeout" else violation.text
            raise BuildFailed(message("compiler_stopped", reason=reason), compiler.log()) from None
        product = compiler.scratch_file(language.made_at or language.product, BUILD_LIMITS.scratch + 1)
        if product is None:
            raise BuildFailed(message("compiler_made_nothing"), compiler.log())
        if len(product) > BUILD_LIMITS.scratch:
            raise BuildFailed(message("built_too_large", most=BUILD_LIMITS.scratch // MIB))
        return product
