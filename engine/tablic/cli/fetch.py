"""`tablic fetch`"""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import click

from tablic.cli import online
from tablic.cli.league import read_slug, site_option
from tablic.cli.shared import printable
from tablic.client.errors import NotFound, SiteError
from tablic.client.site import Site
from tablic.records.values_file import values_lines, values_path

_DAMAGED = re.compile(rb'\{"match":([0-9]{1,18}),"error":')


@click.command()
@click.argument("matches", nargs=-1, type=click.IntRange(1), metavar="[MATCH_ID]...")
@click.option("--bot", "name", metavar="NAME", help="Only this bot of yours.")
@click.option("--league", callback=read_slug, metavar="SLUG", help="Only your bots in this league.")
@click.option("--last", type=click.IntRange(1), default=10, show_default=True, help="Matches of each bot.")
@click.option("--games", is_flag=True, help="Fetch the league's public games instead, as JSON Lines.")
@click.option(
    "--into",
    type=click.Path(file_okay=False, path_type=Path),
    default="matches",
    show_default=True,
    help="The folder to write to.",
)
@site_option
def fetch(
    *,
    matches: tuple[int, ...],
    name: str | None,
    league: str | None,
    last: int,
    games: bool,
    into: Path,
    site: str | None,
) -> None:
    """Download match records, and your own bots' logs.

    By default, those of your bots' latest matches.
    """
    if games and (matches or name):
        raise click.UsageError("--games fetches a whole league, so it takes no match and no --bot.")
    with online.connected(site) as arena:
        if games:
            slug = league or online.default_league(arena)
            path = into / f"{slug}-games.jsonl"
            count = _write(path, _games(arena.pages(f"leagues/{slug}/games/")))
            click.echo(f"{path}: {count:,} games")
            return
        own = {bot["id"]: bot for bot in arena.rows("me/bots/", league=league or "")}
        found = [_finished(arena, each) for each in matches] or _latest(arena, own, name, last)
        for match in found:
            written = _fetch_match(arena, match, own, into)
            click.echo(f"{_result(match, own)}: {', '.join(written)}")
        if not found:
            click.echo("No match of yours has finished yet.")


def _games(pages: Iterable[bytes]) -> Iterator[bytes]:
    """Yields the lines that are games, and reports those that stand for a damaged record."""
    for page in pages:
        for line in page.splitlines(keepends=True):
            if damaged := _DAMAGED.match(line):
                click.echo(
                    f"Match {int(damaged[1])} is left out: its record on the site is damaged.", err=True
                )
            else:
                yield line


def _finished(arena: Site, match_id: int) -> dict[str, Any]:
    match = arena.get(f"matches/{match_id}/")
    if match["status"] != "finished":
        raise SiteError(f"Match {match_id} has not finished: its status is {match['status']}.")
    return match


def _latest(arena: Site, own: Mapping[int, Any], name: str | None, last: int) -> list[dict[str, Any]]:
    bots = [bot for bot in own.values() if (bot["name"] == name if name else not bot["retired"])]
    if not bots:
        names = ", ".join(dict.fromkeys(bot["name"] for bot in own.values()))
        advice = f"Name one of these with --bot: {names}." if own else "Send one with: tablic submit PATH"
        raise SiteError(f"You have no {f'bot named {name}' if name else 'playing bot'} here. {advice}")
    found = {
        match["id"]: match
        for bot in bots
        for match in arena.rows("matches/", last, bot=bot["id"], status="finished")
    }
    return [found[each] for each in sorted(found)]


def _fetch_match(arena: Site, match: Mapping[str, Any], own: Mapping[int, Any], into: Path) -> Iterator[str]:
    """Writes a match's record and logs.

    Files are named by numbers alone, so nothing that a site sends can choose where they go.
    """
    number = int(match["id"])
    try:
        record = arena.get(f"matches/{number}/record/")
    except NotFound as gone:
        yield printable(str(gone))
        return
    _write(path := into / f"match-{number}.json", [json.dumps(record).encode(), b"\n"])
    yield str(path)
    if own.keys() & match["bots"]:
        logs = arena.rows(f"matches/{number}/logs/")
        if values := [each for log in logs if log["bot"] in own for each in log.get("values", ())]:
            _write(values_path(path), [values_lines(values).encode()])
            yield str(values_path(path))
        for log in logs:
            if log.get("problem") and log["bot"] in own:
                yield printable(log["problem"])
            elif log["log"] and log["bot"] in own:
                path = into / f"match-{number}-bot-{int(log['position'])}.log"
                _write(path, [log["log"].encode(errors="backslashreplace")])
                yield str(path)


def _result(match: Mapping[str, Any], own: Mapping[int, Any]) -> str:
    for position, bot_id in enumerate(match["bots"]):
        if bot_id in own:
            wins, faults = list(match["wins"]), match["faults"][position]
            score = "-".join(map(str, [wins.pop(position), *wins]))
            title = f"{own[bot_id]['name']} v{match['versions'][position]}"
            note = f", {faults} lost by faults" if faults else ""
            return printable(f"{title}, {score}{note}")
    return "-".join(map(str, match["wins"]))


def _write(path: Path, parts: Iterable[bytes]) -> int:
    """Counts the lines. An earlier file is replaced only by a whole one."""
    draft, lines = path.with_name(f".{path.name}.part"), 0
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as file:
                for part in parts:
                    file.write(part)
                    lines += part.count(b"\n")
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise SiteError(f"Can't write {path}: {error.strerror}.") from None
    return lines
