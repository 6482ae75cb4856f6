"""The check that a new bot must pass: it builds, and it plays one deal against `greedy` without a fault."""

import dataclasses

from bots_sandbox import BuildFailed, Program, build
from bots_sandbox.diagnosis import require_working_compiler
from tablic.house import house_program
from tablic.messages import CodedError, message, paragraphs
from tablic.referee.match import Bot, Match, Report
from tablic.referee.terms import Terms

_SEED = "check"
_HIGHEST_TARGET = 21
_LOG_LINES = 40
_LOG_CHARACTERS = 4000


class Rejected(CodedError):
    """The message is for the bot's author, and may run over many lines."""


def check(program: Program, terms: Terms, *, sandboxed: bool) -> Program:
    """Returns the built program. Raises Rejected, or SandboxError if the machine failed."""
    try:
        built = build(program, sandboxed=sandboxed)
    except BuildFailed as failure:
        require_working_compiler(program.language, sandboxed=sandboxed)
        raise Rejected(paragraphs(failure.text, failure.output.rstrip())) from None
    terms = dataclasses.replace(terms, target=min(terms.target, _HIGHEST_TARGET))
    opponents = [Bot("greedy", house_program("greedy"))] * (terms.seating.sides - 1)
    match = Match([Bot("new", built), *opponents], terms, _SEED, 1, sandboxed)
    seats_tried = set()
    for leg in match.legs():
        if leg.seats.index(0) not in seats_tried:
            seats_tried.add(leg.seats.index(0))
            report = match.play_leg(leg)
            if report.fault and leg.seats[report.fault.seat] == 0:
                raise Rejected(explain_fault(report))
    return built


def explain_fault(report: Report) -> str:
    """All that an author needs to mend a fault."""
    fault = report.fault
    assert fault is not None
    log_end = "\n".join(report.logs[fault.seat].rstrip().split("\n")[-_LOG_LINES:])[-_LOG_CHARACTERS:]
    parts = {"log_end": log_end, "its_answer": fault.answer, "the_request": fault.request}
    details = [message("lines", first=message(title), second=text) for title, text in parts.items() if text]
    return paragraphs(message(f"fault_{fault.kind}", what=fault.message), *details)
