"""Writes again the requests that a seat was sent. They follow from the record, so nobody stores them."""

import json
from collections.abc import Mapping
from typing import Any

from tablic.records.replay import Replay
from tablic.referee.decisions import make
from tablic.referee.requests import Request, Requests
from tablic.referee.terms import Terms


def is_timed(recorded: Mapping[str, Any]) -> bool:
    """Tells whether a game tells each decision's time and bank. A record from elsewhere may not."""
    usage = recorded.get("usage")
    return isinstance(usage, list) and len(usage) == len(recorded["seats"]) and all(map(_tells_times, usage))


def requests_sent(replay: Replay, index: int, seat: int) -> list[str]:
    """Rebuilds a timed game's requests exactly as they were sent: `start`, then one for each decision.

    A record holds nothing of a move that a fault cut short, so of that move only the first is known.
    """
    game, usage = replay.new_game(index), replay.record["games"][index]["usage"][seat]
    requests, banks = Requests(game, seat), dict(usage["bank_ms"])
    bank_ms = banks[0]
    lines: list[str] = []

    def send(request: Request) -> None:
        lines.append(json.dumps(request | {"id": len(lines) + 1}, separators=(",", ":")))

    def ask() -> None:
        nonlocal bank_ms
        if game.round.seat == seat and len(lines) <= len(usage["decision_ms"]):
            bank_ms = banks.get(len(lines) - 1, bank_ms)
            send(requests.challenge(bank_ms) if game.round.pending else requests.play(bank_ms))

    send(requests.start(Terms(move_ms=usage["move_ms"], bank_ms=bank_ms)))
    for decision in replay.decisions(index, game):
        ask()
        make(game, decision)
    if not game.over:
        ask()
    return lines


def _tells_times(usage: Any) -> bool:
    try:
        times, banks = usage["decision_ms"], dict(usage["bank_ms"])
        whole = [usage["move_ms"], banks[0], *banks.values()]
        return (
            isinstance(times, list)
            and all(type(each) is int for each in whole)
            and all(type(each) in (int, float) and 0 <= each < 1e12 for each in times)
        )
    except (KeyError, TypeError, ValueError):
        return False
