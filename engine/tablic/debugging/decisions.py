"""Finds one decision in a record, and the requests that lead up to it."""

import json
from collections.abc import Mapping

from tablic.records.read import BadRecord
from tablic.records.replay import Replay
from tablic.records.requests import is_timed, requests_sent
from tablic.viewer.script import game_frames


def decision_at(replay: Replay, index: int, round_number: int, move: int) -> tuple[int, int]:
    """Returns the seat that made a move, and the number of its request. Round and move count from 1."""
    for frame in game_frames(replay, index, range(replay.seating.players)):
        if (frame["round"] + 1, frame["move"]) == (round_number, move) and frame["kind"] in ("move", "short"):
            for asked in frame.get("asked", ()):
                if asked["seat"] == frame["seat"]:
                    return asked["seat"], asked["request"]
    _require_times(replay, index)
    raise BadRecord(f"game {index + 1} has no move {move} in round {round_number}")


def requests_up_to(
    replay: Replay, index: int, seat: int, decision: int, fault_request: str = ""
) -> list[str]:
    """Lists a seat's requests from `start`, which is decision 0. Raises BadRecord.

    `fault_request` is from the bot's log: the record lacks a request that came in the middle of a move.
    """
    _require_times(replay, index)
    for _ in replay.steps(index):
        pass
    lines = requests_sent(replay, index, seat)
    if fault_request and len(lines) <= len(replay.record["games"][index]["usage"][seat]["decision_ms"]):
        lines.append(fault_request)
    if decision >= len(lines):
        raise BadRecord(f"in game {index + 1}, seat {seat} has {len(lines) - 1} decisions, not {decision}")
    return lines[: decision + 1]


def with_parameters(lines: list[str], parameters: Mapping[str, float]) -> list[str]:
    """Puts the bot's own numbers into `start`. They are private, so no record holds them."""
    start = json.loads(lines[0]) | {"parameters": dict(parameters)}
    return [json.dumps(start, separators=(",", ":")), *lines[1:]]


def _require_times(replay: Replay, index: int) -> None:
    if not is_timed(replay.record["games"][index]):
        raise BadRecord("the record has no `usage`, from which its requests could be written again")
