"""`tablic submit`"""

import contextlib
import json
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import click

from bots_sandbox import BadUpload
from bots_sandbox.output import readable
from tablic.cli import git, online
from tablic.cli.league import read_slug, site_option
from tablic.cli.shared import from_git, printable
from tablic.client.packing import bot_name, pack
from tablic.client.remembering import remember, remembered
from tablic.client.site import Site

_REJECTED, _STILL_CHECKING = 1, 3
_FIRST_PAUSE_SECONDS, _MAX_PAUSE_SECONDS = 0.2, 3.0
_MAX_NOTE_LENGTH = 200
OwnBot = dict[str, Any]
Say = Callable[[str], None]


class _Source(NamedTuple):
    shown: str
    path: Path
    working_path: Path
    """Beside which the league and the name are remembered."""
    commit: git.Commit | None


@click.command()
@click.argument("path")
@click.option("--name", help="The same name again adds a version.  [default: as last time, or PATH's]")
@click.option(
    "--league", callback=read_slug, metavar="SLUG", help="[default: as last time, or yours, or basic]"
)
@click.option("--note", help="A line on this version.  [default: the git commit and its subject]")
@click.option(
    "--wait",
    type=click.IntRange(0),
    default=300,
    show_default=True,
    metavar="SECONDS",
    help="How long to wait for the check and the first rating.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the result as one object.")
@site_option
def submit(
    *,
    path: str,
    name: str | None,
    league: str | None,
    note: str | None,
    wait: int,
    as_json: bool,
    site: str | None,
) -> None:
    """Upload a bot, and follow it to its first rating.

    PATH is a file, an archive, a folder or git:REVISION:PATH. The exit status is 0 if the bot passed the
    site's check, and 3 if the check had not ended in time.
    """

    def say(text: str) -> None:
        click.echo(text, err=as_json)

    with _source(path) as source, online.connected(site) as arena:
        if note is None:
            note = printable(source.commit.note)[:_MAX_NOTE_LENGTH] if source.commit else ""
        note = printable(" ".join(note.split()))
        bot, is_new = _upload(arena, source, name, league, note)
        league, number = bot["league"], bot["chosen_version"]
        url = f"{arena.address}/bots/{bot['id']}/"
        title = printable(f"{bot['name']} v{number}")
        done = f"Uploaded {title}" if is_new else f"This program is already {title}"
        say(printable(f"{done} in {league}: {url}"))
        if note:
            kept = _version(bot, number).get("note", "")
            say(printable(f"Its note: {kept}" if kept == note else f"It keeps its earlier note: {kept}"))
        if source.commit and source.commit.is_dirty:
            say(f"The git tree was dirty: it has changes that are not in {source.commit.short_hash}.")
        bot = _follow(arena, bot, title, time.monotonic() + wait, say)
    version = _version(bot, number)
    if as_json:
        result = {"bot": bot["id"], "name": bot["name"], "league": league, "url": url}
        result |= {"version": number, "is_new": is_new}
        result |= {key: version.get(key, "") for key in ("status", "error", "note")}
        result["commit"] = source.commit and source.commit.short_hash
        result["dirty"] = bool(source.commit and source.commit.is_dirty)
        result["rating"] = bot["rating"] if bot["active_version"] == number else None
        click.echo(json.dumps(result))
    sys.exit({"rejected": _REJECTED, "checking": _STILL_CHECKING}.get(version["status"], 0))


@contextlib.contextmanager
def _source(argument: str) -> Iterator[_Source]:
    if argument.startswith(git.PREFIX):
        with from_git(argument) as checkout:
            yield _Source(argument, checkout.path, checkout.working_path, checkout.commit)
    else:
        path = Path(str(click.Path(exists=True).convert(argument, None, None)))
        yield _Source(argument, path, path, git.commit_of(path))


def _upload(
    arena: Site, source: _Source, name: str | None, league: str | None, note: str
) -> tuple[OwnBot, bool]:
    """Returns the bot, and whether its chosen version is new."""
    me = arena.get("me/")
    if only := me.get("uploads_only_to"):
        if name not in (None, only["name"]) or league not in (None, only["league"]):
            raise click.ClickException(
                printable(f"This token can only upload the bot {only['name']} in {only['league']}.")
            )
        name, league, limits = str(only["name"]), str(only["league"]), only
        route, own = f"bots/{only['id']}/versions/", [arena.get(f"me/bots/{only['id']}/")]
    else:
        last = remembered(source.working_path, arena.address)
        league = league or read_slug(None, None, last.get("league")) or _own_league(arena, me)
        name = last.get("name", bot_name(source.path)) if name is None else name
        limits = arena.get(f"leagues/{league}/")
        route, own = "bots/", arena.rows("me/bots/", league=league)
    try:
        file = pack(source.path, limits)
    except BadUpload as error:
        raise click.ClickException(printable(f"{source.shown}: {error}")) from None
    fields = {"note": note} if only else {"name": printable(name), "league": league, "note": note}
    bot = arena.get(f"me/bots/{int(arena.post(route, data=fields, files={'file': file})['id'])}/")
    remember(source.working_path, arena.address, league, printable(name))
    earlier = {each["id"]: len(each["versions"]) for each in own}
    return bot | {"league": league}, bot["chosen_version"] > earlier.get(bot["id"], 0)


def _own_league(arena: Site, me: Mapping[str, Any]) -> str:
    """Chooses a league for a first upload: the one that the person has joined, or else basic."""
    joined: list[str] = me.get("leagues", [])
    if len(joined) > 1:
        defaults = ["basic"] if online.has_basic_league(arena) else []
        choices = " or ".join(f"--league {slug}" for slug in dict.fromkeys([*joined, *defaults]))
        raise click.ClickException(
            printable(f"You are in several leagues. Add {choices}. It is then remembered.")
        )
    return joined[0] if joined else online.default_league(arena)


def _version(bot: OwnBot, number: int) -> Any:
    return next(each for each in bot["versions"] if each["number"] == number)


def _follow(arena: Site, bot: OwnBot, title: str, deadline: float, say: Say) -> OwnBot:
    """Tells how the check and the first match go, and returns the bot as it then is."""
    number = bot["chosen_version"]
    bot = _poll(arena, bot, deadline, lambda bot: _version(bot, number)["status"] != "checking")
    version = _version(bot, number)
    if version["status"] == "checking":
        say("It is still waiting for its check. See how it went with: tablic status")
        return bot
    if description := version.get("description"):
        say(readable(description.encode(errors="backslashreplace")))
    if version["status"] == "rejected":
        stays = f" v{bot['active_version']} plays on." if bot["active_version"] else ""
        error = readable(version["error"].encode(errors="backslashreplace"))
        click.ClickException(f"{title} was rejected.{stays}\n{error}").show()
        return bot
    say("It passed the check.")
    if bot["ratings_hidden"]:
        say("The organisers have hidden this league's ratings.")
        return bot
    bot = _poll(arena, bot, deadline, lambda bot: bool(bot["rating"]) or bot["active_version"] != number)
    if bot["active_version"] != number:
        say(f"Meanwhile v{bot['active_version']} has taken its place.")
    elif rating := bot["rating"]:
        provisional = ", provisional" if rating["provisional"] else ""
        told = f"Rating {online.told_rating(rating)} after {rating['games']:,} games: rank {rating['rank']}"
        say(click.style(f"{told}{provisional}.", bold=True))
    else:
        say("It has no rating yet. Look again with: tablic status")
    return bot


def _poll(arena: Site, bot: OwnBot, deadline: float, is_done: Callable[[OwnBot], bool]) -> OwnBot:
    pause = _FIRST_PAUSE_SECONDS
    while not is_done(bot) and time.monotonic() < deadline:
        time.sleep(pause)
        pause = min(pause * 1.2, _MAX_PAUSE_SECONDS)
        bot = arena.get(f"me/bots/{bot['id']}/")
    return bot
