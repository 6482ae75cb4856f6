"""Positions out of a record."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from tablic.game import Game
from tablic.records.read import Record, checked_record, read_record
from tablic.records.replay import Replay
from tablic.records.requests import is_timed
from tablic.referee.decisions import Decision, make
from tablic.view import View


class Moment(NamedTuple):
    """A game just before a decision. `game` changes once the next moment is taken."""

    game: Game
    request: int
    """Of the seat that decides, counting from 0 for `start`."""
    decision: Decision | None
    """None where a fault ended the game."""


def moments(replay: Replay, index: int) -> Iterator[Moment]:
    for _ in replay.steps(index):
        pass
    game, requests = replay.new_game(index), [0] * replay.seating.players
    for decision in replay.decisions(index, game):
        requests[game.round.seat] += 1
        yield Moment(game, requests[game.round.seat], decision)
        make(game, decision)
    if not game.over:
        yield Moment(game, requests[game.round.seat] + 1, None)


def view_at(
    record: Mapping[str, Any] | str | os.PathLike[str] | int, game: int, round: int, move: int
) -> View:
    """Returns the view that the mover had. The game, the round and the move all count from 0.

    `record` is a parsed record, its file, or a match's number on the site that you logged in to last. For a
    move that was challenged, it is the view before the first try.
    """
    replay = Replay(_loaded(record))
    games = replay.record["games"]
    if not 0 <= game < len(games):
        raise IndexError(f"the record has games 0 to {len(games) - 1}, not {game}")
    for state, request, _ in moments(replay, game):
        if (len(state.rounds) - 1, len(state.round.turns)) == (round, move):
            view = state.view()
            if is_timed(games[game]):
                usage = games[game]["usage"][view.seat]
                view.move_ms = usage["move_ms"]
                view.bank_ms = [bank for before, bank in usage["bank_ms"] if before < request][-1]
            return view
    lengths = ", ".join(str(len(each["moves"])) for each in games[game]["rounds"])
    raise IndexError(
        f"game {game} has no move {move} in round {round}. Its rounds have {lengths} moves, from 0"
    )


def _loaded(record: Mapping[str, Any] | str | os.PathLike[str] | int) -> Record:
    if isinstance(record, str | os.PathLike):
        return read_record(Path(record))
    if isinstance(record, int):
        # Imported here, so that work without a site doesn't wait for the HTTP library.
        from tablic.client.logins import find_login
        from tablic.client.site import Site

        with Site(find_login(None, or_visitor=True)) as site:
            return checked_record(site.get(f"matches/{record}/record/"))
    return checked_record(record)
