"""The check that a new bot must pass: it builds, and it plays a few varied games without a fault."""

import dataclasses

from bots_sandbox import LANGUAGES, BuildFailed, Program, build
from bots_sandbox.cells import commands_left_out
from bots_sandbox.diagnosis import require_working_compiler
from bots_sandbox.output import readable
from tablic.house import house_program
from tablic.messages import CodedError, message, paragraphs
from tablic.referee.match import Bot, Match, Report
from tablic.referee.mistakes import Failure, advice_for
from tablic.referee.terms import Terms
from tablic.referee.trial import SPARRING_BOT, trial_game
from tablic.starters import with_rules_file

_SEED = "check"
_MAX_TARGET = 21
_LOG_LINES = 40
_MAX_COMMANDS_NAMED = 10
_LOG_CHARACTERS = 4000


class Rejected(CodedError):
    """A bot failed the check. The message is for its author, and may run over many lines."""


def build_bot(program: Program, *, sandboxed: bool) -> Program:
    """Builds a program, with the rules file of its language if it uses that. Raises BuildFailed."""
    return build(with_rules_file(program), sandboxed=sandboxed)


def build_or_reject(program: Program, *, sandboxed: bool) -> Program:
    """Builds a program. Raises Rejected, with advice and the compiler's output, or SandboxError."""
    try:
        return build_bot(program, sandboxed=sandboxed)
    except BuildFailed as failure:
        require_working_compiler(program.language, sandboxed=sandboxed)
        advice = advice_for(Failure(program, "build", failure.code, failure.output, sandboxed))
        raise Rejected(paragraphs(failure.text, advice, failure.output.rstrip())) from None


def check(program: Program, terms: Terms, *, sandboxed: bool) -> Program:
    """Builds a program, tries it, and returns it built. Raises Rejected, or SandboxError."""
    built = build_or_reject(program, sandboxed=sandboxed)
    terms = dataclasses.replace(terms, target=min(terms.target, _MAX_TARGET))
    opponents = [Bot("greedy", house_program("greedy"))] * (terms.seating.sides - 1)
    match = Match([Bot("new", built), *opponents], terms, _SEED, 1, sandboxed)
    seats_tried = set()
    for leg in match.legs():
        if leg.seats.index(0) not in seats_tried:
            seats_tried.add(leg.seats.index(0))
            report = match.play_leg(leg)
            if report.fault and leg.seats[report.fault.seat] == 0:
                raise Rejected(explain_fault(report))
    sparring = [Bot("sparring", SPARRING_BOT)] * len(opponents)
    trial = Match([Bot("new", built), *sparring], terms, _SEED, 1, sandboxed)
    leg = next(leg for leg in trial.legs() if leg.seats[0] == 0)
    report = trial.play_game(trial_game(terms), leg)
    if report.fault and leg.seats[report.fault.seat] == 0:
        raise Rejected(paragraphs(explain_fault(report), message("in_trial_game")))
    return built


def describe(program: Program) -> str:
    """Names the entry of a program that is not built yet, the language's version, and what was left out."""
    language = LANGUAGES[program.language]
    version = language.version()
    title = f"{language.title} {version}" if version else language.title
    start = message("checked_as", entry=program.sent_as or program.entry, language=title)
    left_out = message("left_out", paths=", ".join(program.left_out))
    files = left_out if program.left_out else message("nothing_left_out")
    if program.language == "python" and (commands := commands_left_out(program.files[program.entry])):
        named = "; ".join(commands[:_MAX_COMMANDS_NAMED]) + (
            "; ..." if commands[_MAX_COMMANDS_NAMED:] else ""
        )
        files = message(
            "lines", first=files, second=message("commands_left_out", commands=readable(named.encode()))
        )
    return message("lines", first=start, second=files)


def explain_fault(report: Report) -> str:
    """Tells an author all that they need to mend a fault."""
    fault = report.fault
    assert fault is not None
    log_end = "\n".join(report.logs[fault.seat].rstrip().split("\n")[-_LOG_LINES:])[-_LOG_CHARACTERS:]
    parts = {"log_end": log_end, "its_answer": fault.answer, "the_request": fault.request}
    details = [message("lines", first=message(title), second=text) for title, text in parts.items() if text]
    return paragraphs(message(f"fault_{fault.kind}", what=fault.message), fault.advice, *details)
