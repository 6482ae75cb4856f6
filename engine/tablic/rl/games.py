"""Reads a league's exported games, and turns each into its decisions."""

import gzip
import io
import json
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from bots_sandbox.limits import MIB
from tablic.game import Game
from tablic.moves import Move
from tablic.records.read import BadRecord, checked_record
from tablic.records.replay import Replay
from tablic.rules import rules_from_json
from tablic.seating import Seating
from tablic.turn import Turn
from tablic.view import View

_MAX_LINE_LENGTH = 16 * MIB


def read_games(path: str | Path) -> Iterator[dict[str, Any]]:
    """Yields games, each checked by playing it again. The file may be gzipped. Raises BadRecord."""
    for number, line in enumerate(_lines(Path(path)), 1):
        try:
            game = _checked(line) if line.strip("\x1a \t\n") else None
        except json.JSONDecodeError as error:
            problem = f"column {error.colno}: this is not JSON ({error.msg}). Each line must hold one game"
            raise BadRecord(f"{path}, line {number}, {problem}") from None
        except (ValueError, RecursionError) as error:
            raise BadRecord(f"{path}, line {number}: {error}") from None
        if game:
            yield game


def decisions(game: Mapping[str, Any]) -> Iterator[tuple[View, Move | bool]]:
    """Yields what the deciding seat saw, and its move or whether it challenged."""
    seating = Seating(game["players"], game["teams"])
    state = Game(rules_from_json(game["rules"]), game["seed"], seating, game["target"], game["deal"])
    for turn in (Turn.from_json(move) for played in game["rounds"] for move in played["moves"]):
        first = [(turn.challenged.take, turn.challenged.by)] if turn.challenged else []
        for take, challenger in (*first, (turn.take, None)):
            yield state.view(), Move(turn.card, take)
            state.play(Move(turn.card, take))
            while state.round.pending:
                challenges = state.round.seat == challenger
                yield state.view(), challenges
                state.answer(challenges)


def _lines(path: Path) -> Iterator[str]:
    with path.open("rb") as file:
        try:
            stream = gzip.GzipFile(fileobj=file) if file.peek(2)[:2] == b"\x1f\x8b" else file
            text = io.TextIOWrapper(stream, json.detect_encoding(stream.peek(4)[:4]), errors="replace")
            while line := text.readline(_MAX_LINE_LENGTH + 1):
                yield line.lstrip("\ufeff")
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise BadRecord(f"{path} is damaged: {error}") from None


def _checked(line: str) -> dict[str, Any]:
    if len(line) > _MAX_LINE_LENGTH:
        raise BadRecord(f"a game may be at most {_MAX_LINE_LENGTH // MIB} MiB long")
    data = json.loads(line)
    if not isinstance(data, dict) or "rounds" not in data:
        raise BadRecord('this is not an exported game: it has no "rounds"')
    record = checked_record(data | {"games": [data]})
    for _ in Replay(record).steps(0):
        pass
    game: dict[str, Any] = record.pop("games")[0]
    return game | {"seed": record["seed"], "bots": record["bots"]}
