"""A bot's log of a match: an entry for each game and seat with output, values or a fault."""

from collections.abc import Sequence
from typing import Any, NotRequired, TypedDict

from arena.translation.coded_messages import to_json
from tablic.referee import Report, explain_fault
from tablic.referee.values import Valued, decisions_as_text

KEPT_LADDER_LOGS = 20


class LogEntry(TypedDict):
    game: int
    """From 0."""
    seat: int
    text: str
    parts: list[str]
    """The text again, by request: `start`, each decision, then `end`."""
    fault: str
    """Explained for the author, or empty."""
    fault_message: NotRequired[dict[str, Any] | None]
    """Its code and parameters."""
    fault_request: str
    values: NotRequired[list[Valued]]


def log_entries(position: int, reports: Sequence[Report]) -> list[LogEntry]:
    entries = []
    for index, report in enumerate(reports):
        for seat, bot in enumerate(report.game["seats"]):
            text, faulted = report.logs[seat].strip(), report.fault and report.fault.seat == seat
            values = report.values[seat] if report.values else []
            if bot == position and (text or faulted or values):
                parts = report.log_parts[seat] if report.log_parts else []
                entry = LogEntry(game=index, seat=seat, text=text, parts=parts, fault="", fault_request="")
                if faulted and report.fault:
                    entry["fault"], entry["fault_request"] = explain_fault(report), report.fault.request
                    entry["fault_message"] = to_json(entry["fault"])
                if values:
                    entry["values"] = values
                entries.append(entry)
    return entries


def as_text(entries: Sequence[LogEntry]) -> str:
    sections = []
    for entry in entries:
        title = f"--- Game {entry['game'] + 1}, seat {entry['seat']}"
        if entry["text"]:
            sections.append(f"{title}\n{entry['text']}\n")
        if "values" in entry:
            sections.append(f"{title}: values\n{decisions_as_text(entry['values'])}\n")
        if entry["fault"]:
            sections.append(f"{title}: fault\n{entry['fault']}\n")
    return "\n".join(sections)
