"""Picks a match's deciding game, and turns it into timed frames."""

import functools
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from arena.matches.files import games_without_rounds, record_of_game
from arena.matches.models import Match
from arena.storage.reading import DamagedFile
from arena.web.refusal import Unavailable
from tablic.records.read import checked_record
from tablic.records.replay import Replay
from tablic.viewer.frames import Frame
from tablic.viewer.script import game_frames

_MS = {"deal": 900, "round": 3500, "challenge": 1800, "end": 4000}
_MOVE_MS, _GROUP_MS, _SWEEP_MS = 450, 300, 1500


class Game(NamedTuple):
    seats: list[int]
    """For each seat, its bot's position in the match."""
    frames: list[Frame]
    """Each has `at`, its time in milliseconds from the start."""
    ms: int


def deciding_index(winners: Sequence[int | None]) -> int:
    """Finds the game after which the leader could not be caught. In a level match that is the last."""
    wins: Counter[int] = Counter()
    for index, winner in enumerate(winners):
        if winner is not None:
            wins[winner] += 1
        first, second, *_ = [*sorted(wins.values(), reverse=True), 0, 0]
        if first - second > len(winners) - 1 - index:
            return index
    return len(winners) - 1


def index_to_show(played: Iterable[Any], winner: int | None) -> int:
    """Picks the deciding game, which is one that the match's winner won, if they won any.

    That is the win that put them out of reach, or in a match that was level on games, their widest.
    """
    games = list(played)
    winners = [_winner(game) for game in games]
    last = deciding_index(winners)
    won = [index for index, each in enumerate(winners) if each == winner]
    if winner is None or not won:
        return last
    if any(winners.count(other) >= len(won) for other in set(winners) - {winner, None}):
        return max(reversed(won), key=lambda index: _margin(games[index]))
    return max(index for index in won if index <= last)


def deciding_game(match: Match | None) -> Game | None:
    """Loads a match's deciding game. Returns None if the match was not played, or its record is lost."""
    if not (match and match.is_finished):
        return None
    places = match.fixture.places or []
    try:
        return _read(match, match.record_path, places.index(1) if places.count(1) == 1 else None)
    except (DamagedFile, Unavailable):
        return None


@functools.lru_cache(maxsize=8)
def _read(match: Match, record_path: str, winner: int | None) -> Game:
    """Reads and times the game, cached for the audience.

    The path is in the cache key, since ids can be reused.
    """
    record = record_of_game(match, index_to_show(games_without_rounds(match), winner), None)
    frames, ms = [], 0
    for frame in game_frames(Replay(checked_record(record)), 0):
        frames.append(frame | {"at": ms})
        ms += _duration(frame)
    return Game(record["games"][0]["seats"], frames, ms)


def _margin(game: Any) -> int:
    scores = list(game["scores"])
    return int(scores.pop(game["winner"]) - max(scores))


def _winner(game: Any) -> int | None:
    return None if game["winner"] is None else int(game["seats"][game["winner"]])


def _duration(frame: Frame) -> int:
    if frame.get("sweep"):
        return _SWEEP_MS
    return _MS.get(frame["kind"]) or _MOVE_MS + _GROUP_MS * min(len(frame.get("groups", ())), 3)
