"""The data that the viewer needs of a record: an index of its games, and each game's frames."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from tablic.records.replay import Replay
from tablic.records.requests import is_timed
from tablic.referee.values import GameValued, Valued
from tablic.shuffle import seed_hash
from tablic.viewer.frames import Frame, deal_frame, end_frame, frames_after


def match_index(replay: Replay) -> dict[str, Any]:
    record = replay.record
    games = [
        {
            "number": number,
            "deal": game["deal"],
            "names": [record["bots"][bot] for bot in game["seats"]],
            "colours": game["seats"][: replay.seating.sides],
            "scores": game["scores"],
        }
        for number, game in enumerate(record["games"], 1)
    ]
    return {
        "target": record["target"],
        "seed": record["seed"],
        "hash": seed_hash(record["seed"]),
        "games": games,
    }


def game_frames(replay: Replay, index: int, timed_seats: Collection[int] = ()) -> list[Frame]:
    """Returns a game's frames.

    Raises BadRecord. A frame's `asked` lists the timed seats' decisions that led to it.

    Each has the `seat`, its `ms`, and the `request` that asked for it, counting from 0 for `start`.
    """
    for _ in replay.steps(index):
        pass
    recorded, game = replay.record["games"][index], replay.new_game(index)
    times = {seat: recorded["usage"][seat]["decision_ms"] for seat in timed_seats if is_timed(recorded)}
    counts = dict.fromkeys(times, 0)
    asked: list[dict[str, Any]] = []

    def note(seat: int) -> None:
        if seat in times and counts[seat] < len(times[seat]):
            counts[seat] += 1
            asked.append({"seat": seat, "request": counts[seat], "ms": times[seat][counts[seat] - 1]})

    frames = [deal_frame(game)]
    for decision in replay.decisions(index, game):
        note(game.round.seat)
        new = frames_after(game, decision)
        if new:
            new[0]["asked"], asked = asked, []
        frames += new
    if fault := recorded["fault"]:
        while counts.get(fault["seat"], 0) < len(times.get(fault["seat"], ())):
            note(fault["seat"])
        frames.append(end_frame(game, recorded["places"], fault) | {"asked": asked})
    return without_repeats(frames)


def add_values(frames: Iterable[Frame], seat: int, decisions: Iterable[Valued]) -> None:
    """Gives each of a seat's decisions in `asked` the `values` that came with it."""
    by_request = {each["request"]: each["values"] for each in decisions}
    for frame in frames:
        for asked in frame.get("asked", ()):
            if asked["seat"] == seat and asked["request"] in by_request:
                asked["values"] = by_request[asked["request"]]


def frames_with_values(replay: Replay, index: int, values: Sequence[GameValued]) -> list[Frame]:
    """Returns a game's frames with every seat's decisions, for someone who holds the files."""
    seats = range(replay.seating.players)
    frames = game_frames(replay, index, seats)
    for seat in seats:
        add_values(frames, seat, (each for each in values if (each["game"], each["seat"]) == (index, seat)))
    return frames


def without_repeats(frames: Iterable[Frame]) -> list[Frame]:
    """Drops the frame of a short move that nobody challenges, which would be the same picture twice."""
    kept: list[Frame] = []
    for frame in frames:
        if frame["kind"] == "move" and kept[-1]["kind"] == "short":
            frame["asked"] = kept.pop().get("asked", []) + frame.get("asked", [])
        kept.append(frame)
    return kept
