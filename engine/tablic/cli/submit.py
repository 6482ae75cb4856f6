"""`tablic submit`"""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from bots_sandbox import BadUpload
from bots_sandbox.output import readable
from tablic.cli import online
from tablic.cli.league import read_slug, site_option
from tablic.cli.shared import printable
from tablic.client.packing import bot_name, pack
from tablic.client.remembering import remember, remembered
from tablic.client.site import Site

_STILL_CHECKING = 3
_FIRST_PAUSE_SECONDS, _MAX_PAUSE_SECONDS = 0.2, 3.0
OwnBot = dict[str, Any]


@click.command()
@click.argument("path", type=click.Path(exists=True, path_type=Path))
@click.option("--name", help="The same name again adds a version.  [default: as last time, or PATH's]")
@click.option(
    "--league", callback=read_slug, metavar="SLUG", help="[default: as last time, or yours, or basic]"
)
@click.option(
    "--wait",
    type=click.IntRange(0),
    default=300,
    show_default=True,
    metavar="SECONDS",
    help="How long to wait for the check and the first rating.",
)
@site_option
def submit(path: Path, name: str | None, league: str | None, wait: int, site: str | None) -> None:
    """Upload a bot, and follow it to its first rating.

    PATH is a file, an archive or a folder. The exit status is 0 if the bot passed the site's check, and 3 if
    the check had not ended in time.
    """
    with online.connected(site) as arena:
        last = remembered(path, arena.address)
        league = league or read_slug(None, None, last.get("league")) or _own_league(arena)
        name = last.get("name") if name is None else name
        try:
            file = pack(path, arena.get(f"leagues/{league}/"))
        except BadUpload as error:
            raise click.ClickException(printable(f"{path}: {error}")) from None
        earlier = {bot["id"]: len(bot["versions"]) for bot in arena.rows("me/bots/", league=league)}
        fields = {"name": printable(bot_name(path) if name is None else name), "league": league}
        bot_id = int(arena.post("bots/", data=fields, files={"file": file})["id"])
        bot = arena.get(f"me/bots/{bot_id}/")
        remember(path, arena.address, league, fields["name"])
        number = bot["chosen_version"]
        title = printable(f"{bot['name']} v{number}")
        done = f"Uploaded {title}" if number > earlier.get(bot_id, 0) else f"This program is already {title}"
        click.echo(f"{done} in {league}: {arena.address}/bots/{bot_id}/")
        _follow(arena, bot, title, time.monotonic() + wait)


def _own_league(arena: Site) -> str:
    """Chooses a league for a first upload: the one that the person has joined, or else basic."""
    joined: list[str] = arena.get("me/").get("leagues", [])
    if len(joined) > 1:
        defaults = ["basic"] if online.has_basic_league(arena) else []
        choices = " or ".join(f"--league {slug}" for slug in dict.fromkeys([*joined, *defaults]))
        raise click.ClickException(
            printable(f"You are in several leagues. Add {choices}. It is then remembered.")
        )
    return joined[0] if joined else online.default_league(arena)


def _follow(arena: Site, bot: OwnBot, title: str, deadline: float) -> None:
    number = bot["chosen_version"]

    def version(bot: OwnBot) -> Any:
        return next(each for each in bot["versions"] if each["number"] == number)

    bot = _poll(arena, bot, deadline, lambda bot: version(bot)["status"] != "checking")
    if version(bot)["status"] == "checking":
        click.echo("It is still waiting for its check. See how it went with: tablic status")
        sys.exit(_STILL_CHECKING)
    if description := version(bot).get("description"):
        click.echo(readable(description.encode(errors="backslashreplace")))
    if version(bot)["status"] == "rejected":
        stays = f" v{bot['active_version']} plays on." if bot["active_version"] else ""
        error = readable(version(bot)["error"].encode(errors="backslashreplace"))
        raise click.ClickException(f"{title} was rejected.{stays}\n{error}")
    click.echo("It passed the check.")
    if bot["ratings_hidden"]:
        click.echo("The organisers have hidden this league's ratings.")
        return
    bot = _poll(arena, bot, deadline, lambda bot: bool(bot["rating"]) or bot["active_version"] != number)
    if bot["active_version"] != number:
        click.echo(f"Meanwhile v{bot['active_version']} has taken its place.")
    elif rating := bot["rating"]:
        provisional = ", provisional" if rating["provisional"] else ""
        click.secho(
            f"Rating {online.told_rating(rating)} after {rating['games']:,} games: "
            f"rank {rating['rank']}{provisional}.",
            bold=True,
        )
    else:
        click.echo("It has no rating yet. Look again with: tablic status")


def _poll(arena: Site, bot: OwnBot, deadline: float, is_done: Callable[[OwnBot], bool]) -> OwnBot:
    pause = _FIRST_PAUSE_SECONDS
    while not is_done(bot) and time.monotonic() < deadline:
        time.sleep(pause)
        pause = min(pause * 1.2, _MAX_PAUSE_SECONDS)
        bot = arena.get(f"me/bots/{bot['id']}/")
    return bot
