"""A worker builds the editor's code, and plays one game with it in the sandbox."""

import dataclasses
import json
import time
import zlib
from typing import Any

from arena.editor.code import Code, as_upload, entry_of
from arena.editor.marks import marks_in
from arena.editor.models import Run
from arena.jobs.life_cycle import finishing
from arena.jobs.models import Host
from arena.translation.coded_messages import to_json
from bots_sandbox import LANGUAGES, BadUpload, Program
from bots_sandbox.messages import message
from bots_sandbox.uploads import read_upload
from tablic import referee
from tablic.house import house_program
from tablic.records.read import checked_record
from tablic.records.replay import Replay
from tablic.referee.check import build_or_reject
from tablic.viewer.frames import Frame
from tablic.viewer.script import add_values, game_frames, match_index

MAX_TARGET = 21


def play_run(run: Run, host: Host) -> None:
    began, code = time.monotonic(), run.code
    assert code is not None
    try:
        outcome = _play(run, _built(run, code, host), host, list(code["files"]))
    except (BadUpload, referee.Rejected) as error:
        outcome = _problem(error, marks_in(str(error), list(code["files"])))
    packed = zlib.compress(json.dumps(outcome).encode())
    with finishing(run):
        Run.objects.filter(pk=run.pk).update(outcome=packed, code=None, seconds=time.monotonic() - began)


def _built(run: Run, code: Code, host: Host) -> Program:
    program = read_upload("bot.zip", as_upload(code, run.bot), run.league.upload_limits, entry=entry_of(code))
    if problem := host.languages.get(program.language):
        title = LANGUAGES[program.language].title
        raise referee.Rejected(message("language_missing", language=title, problem=problem))
    return build_or_reject(program, sandboxed=host.sandboxed)


def _play(run: Run, built: Program, host: Host, paths: list[str]) -> dict[str, Any]:
    terms = dataclasses.replace(run.league.terms(), target=min(run.league.target, MAX_TARGET))
    opponent = referee.Bot(run.opponent, house_program(run.opponent, thrifty=True))
    opponents = [opponent] * (terms.seating.sides - 1)
    own = referee.Bot(run.bot.name if run.bot else run.user.username, built)
    match = referee.Match([own, *opponents], terms, run.seed, 1, host.sandboxed)
    legs = list(match.legs())
    leg = legs[int(run.seed, 16) % len(legs)]  # so that new cards also try other seats
    report = match.play_leg(leg)
    seats = [seat for seat, bot in enumerate(leg.seats) if bot == 0]
    replay = Replay(checked_record(json.loads(json.dumps(match.record([report.game])))))
    shown = {
        "game": match_index(replay)["games"][0],
        "seats": seats,
        "frames": _frames(replay, report, seats),
    }
    if report.fault and report.fault.seat in seats:
        marks = marks_in(report.logs[report.fault.seat], paths) if report.fault.kind == "crash" else []
        shown["hasStarted"] = report.game["usage"][report.fault.seat]["decisions"] > 0
        return shown | _problem(referee.explain_fault(report), marks)
    return shown | _problem("", [])


def _frames(replay: Replay, report: referee.Report, seats: list[int]) -> list[Frame]:
    """Returns the game's frames, with what the bot printed and valued in each of its decisions."""
    frames = game_frames(replay, 0, seats)
    frames[0]["asked"] = [{"seat": seat, "request": 0} for seat in seats]
    for frame in frames:
        for asked in frame.get("asked", ()):
            parts = report.log_parts[asked["seat"]]
            asked["log"] = parts[asked["request"]].strip("\n") if asked["request"] < len(parts) else ""
    for seat in seats:
        add_values(frames, seat, report.values[seat])
    return frames


def _problem(text: Any, marks: list[Any]) -> dict[str, Any]:
    return {"problem": str(text), "message": to_json(text) if text else None, "marks": marks}
