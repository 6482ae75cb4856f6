"""`tablic debug`"""

import json
import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import click

from bots_sandbox import LANGUAGES, BadUpload, Program
from bots_sandbox.uploads import UploadLimits, read_upload
from bots_sandbox.uploads.manifest import parameters_in
from tablic.cli import git, online, shared
from tablic.cli.league import site_option
from tablic.cli.parameters import values_option
from tablic.cli.shared import printable
from tablic.client.remembering import submitted_as
from tablic.client.site import Site
from tablic.debugging.debuggers import DEBUGGERS, Session
from tablic.debugging.decisions import decision_at, requests_up_to, with_parameters
from tablic.kit import REQUESTS_VARIABLE
from tablic.records.read import BadRecord, Record, checked_record, read_record
from tablic.records.replay import Replay
from tablic.starters import with_rules_file

FOLDER = Path(".tablic-debug")
"""Its name starts with a dot, so an upload leaves it out."""
_ENVIRONMENT = {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "NODE_INSPECT_RESUME_ON_START": "1"}
"""With another hash seed than the referee's, a set of cards would come in another order."""


class _Place(NamedTuple):
    game: int
    seat: int | None
    decision: int | None
    round_number: int | None
    move: int | None

    def find(self, replay: Replay) -> tuple[int, int, int]:
        """Returns the game's index, the seat and the decision."""
        index, games = self.game - 1, len(replay.record["games"])
        if index >= games:
            raise BadRecord(f"it holds {games} games")
        if self.seat is not None and self.decision is not None:
            if self.seat >= replay.seating.players:
                raise BadRecord(f"its seats are 0 to {replay.seating.players - 1}")
            return index, self.seat, self.decision
        assert self.round_number and self.move  # noqa: PT018
        return index, *decision_at(replay, index, self.round_number, self.move)


class _Chosen(NamedTuple):
    program: Program
    path: Path | None
    """Where its author edits it, if it is on disk."""
    shown: str


@click.command()
@click.argument("match")
@click.argument("bot", required=False)
@click.option("--game", type=click.IntRange(1), default=1, show_default=True, help="Counting from 1.")
@click.option("--seat", type=click.IntRange(0), help="From 0, as in records.")
@click.option("--decision", type=click.IntRange(0), help="Of that seat in that game, from 1; 0 is its start.")
@click.option("--round", "round_number", type=click.IntRange(1), help="With --move, in place of those two.")
@click.option("--move", type=click.IntRange(1), help="In that round, as `tablic show` numbers it.")
@values_option
@click.option("--prepare", is_flag=True, help="Only write the requests, for an editor's debugger.")
@click.option("--yes", is_flag=True, help="Run a version from the site without being asked.")
@site_option
def debug(
    *,
    match: str,
    bot: str | None,
    game: int,
    seat: int | None,
    decision: int | None,
    round_number: int | None,
    move: int | None,
    parameters: dict[str, float],
    prepare: bool,
    yes: bool,
    site: str | None,
) -> None:
    """Stop in a debugger at one decision of a match. A replay gives this command, to copy.

    MATCH is a match's number on the site, or a record. Without BOT, it is the one that you submitted from
    this folder, or else the version that played. It runs with your rights, and without a clock.
    """
    given = [each is not None for each in (seat, decision, round_number, move)]
    if given not in ([True, True, False, False], [False, False, True, True]):
        raise click.UsageError("Name the decision with --seat and --decision, or with --round and --move.")
    place = _Place(game, seat, decision, round_number, move)
    try:
        if match.isascii() and match.isdecimal():
            with online.connected(site) as arena:
                lines, chosen = _from_site(arena, int(match), place, bot, yes=yes)
        elif bot is None:
            raise click.UsageError("A record holds no bot. Name the BOT after it.")
        else:
            replay = Replay(read_record(Path(match)))
            lines, chosen = requests_up_to(replay, *place.find(replay)), _named(bot)
    except BadRecord as error:
        raise click.ClickException(printable(f"{match}: {error}.")) from None
    lines = with_parameters(lines, parameters_in(chosen.program.files) | parameters)
    try:
        sys.exit(_debug(chosen, lines, prepare=prepare))
    except OSError as error:
        raise click.ClickException(printable(f"Can't use {error.filename}: {error.strerror}.")) from None


def _from_site(
    arena: Site, number: int, place: _Place, bot: str | None, *, yes: bool
) -> tuple[list[str], _Chosen]:
    match = arena.get(f"matches/{number}/")
    record: Record = checked_record(arena.get(f"matches/{number}/record/"))
    replay = Replay(record)
    index, seat, decision = place.find(replay)
    game = record["games"][index]
    position = game["seats"][seat]
    own = {each["id"]: each for each in arena.rows("me/bots/")}.get(match["bots"][position])
    fault_request = ""
    if own and game["fault"]:
        for log in arena.rows(f"matches/{number}/logs/"):
            for each in log.get("fault_requests", ()):
                if (each["game"], each["seat"]) == (index, seat):
                    fault_request = each["line"]
    lines = requests_up_to(replay, index, seat, decision, fault_request)
    if bot:
        return lines, _named(bot)
    if own is None:  # an organiser may read its source, but must not run it outside a sandbox by a slip
        raise click.ClickException(
            printable(f"{record['bots'][position]} is not your bot. Name a BOT to put in its place.")
        )
    if path := submitted_as(Path(), arena.address, own["league"], own["name"]):
        return lines, _named(os.path.join(os.curdir, path))
    chosen = _as_played(arena, own, int(match["versions"][position]))
    if not yes:  # a teammate, or whoever holds a token for CI, may have uploaded it
        click.confirm(
            printable(f"Run {chosen.shown}, with your rights and no sandbox?"), abort=True, err=True
        )
    return lines, chosen


def _named(argument: str) -> _Chosen:
    program = shared.read_bot(argument, sandboxed=False).program
    is_on_disk = not argument.startswith(git.PREFIX) and os.path.exists(argument)
    return _Chosen(program, Path(argument) if is_on_disk else None, argument)


def _as_played(arena: Site, bot: Mapping[str, Any], number: int) -> _Chosen:
    packed = b"".join(arena.pages(f"bots/{int(bot['id'])}/versions/{number}/source/"))
    league = arena.get(f"leagues/{bot['league']}/")
    try:
        limits = UploadLimits(len(packed), league["unpacked_mib"] << 20, league["most_files"])
        return _Chosen(read_upload("bot.zip", packed, limits), None, f"{bot['name']} v{number} from the site")
    except BadUpload as error:
        raise click.ClickException(printable(f"{error} Or name the BOT after the match.")) from None


def _debug(chosen: _Chosen, lines: list[str], *, prepare: bool) -> int:
    FOLDER.mkdir(exist_ok=True)
    (FOLDER / ".gitignore").write_text("*\n", encoding="ascii")
    requests = (FOLDER / "requests.jsonl").resolve()
    requests.write_bytes("".join(f"{line}\n" for line in lines).encode())
    kind, program = json.loads(lines[-1])["type"], with_rules_file(chosen.program)
    _say(f"Decision {len(lines) - 1} is a `{kind}` request. The bot is {chosen.shown}.")
    folder, program = _working_folder(program, chosen.path)
    reads_file = program.language == "python" or any(
        REQUESTS_VARIABLE.encode() in content for content in program.files.values()
    )
    if not reads_file:
        _say(f"It reads standard input itself, or has an older rules file. Give it this as input: {requests}")
        _say(f"Its breakpoint must let {len(lines) - 1} requests pass. Its files are in {folder}.")
        return 0
    debugger = DEBUGGERS.get(program.language)
    session = debugger(program, folder, kind) if debugger and not prepare else Session([])
    missing = [command[0] for command in session.commands if not shutil.which(command[0])]
    if missing or not session.commands:
        if missing:
            _say(f"{missing[0]} is not installed.")
        title = LANGUAGES[program.language].title
        _say(f"Start the bot in your {title} debugger, with this in its environment:")
        click.echo(f"{REQUESTS_VARIABLE}={requests}")
        return 0
    return _run(session, folder, os.environ | _ENVIRONMENT | {REQUESTS_VARIABLE: str(requests)})


def _working_folder(program: Program, path: Path | None) -> tuple[Path, Program]:
    """Finds where to run the bot: in place, so that an editor's breakpoints hold, or else in a copy."""
    if path and program.language == "python":
        if path.is_file() and len(program.files) == 1 and _is_same(path, program.files[program.entry]):
            return path.parent, Program({path.name: program.files[program.entry]}, "python", path.name)
        for folder in (path, path / "src", path.resolve().parent):
            if _is_same(folder / program.entry, program.files[program.entry]):
                return folder, program
    copy = FOLDER / "bot"
    shutil.rmtree(copy, ignore_errors=True)
    for name, content in program.named_for_disk().files.items():
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        (copy / name).write_bytes(content)
    return copy, program


def _is_same(path: Path, source: bytes) -> bool:
    return (
        path.is_file() and path.read_bytes().removeprefix(b"\xef\xbb\xbf").splitlines() == source.splitlines()
    )


def _run(session: Session, folder: Path, environment: Mapping[str, str]) -> int:
    *builds, debugger = session.commands
    for build in builds:
        if subprocess.run(build, cwd=folder, env=environment, check=False).returncode:
            raise click.ClickException("The bot could not be built.")
    if session.advice:
        _say(session.advice)
    interrupt = signal.signal(signal.SIGINT, lambda *details: None)  # Ctrl-C is for the debugger
    try:
        return subprocess.run(debugger, cwd=folder, env=environment, check=False).returncode
    finally:
        signal.signal(signal.SIGINT, interrupt)


def _say(text: str) -> None:
    click.echo(printable(text), err=True)
