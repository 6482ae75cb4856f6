"""What the commands that talk to a site share."""

import contextlib
from collections.abc import Iterator, Mapping
from typing import Any

import click

from tablic.cli.shared import printable
from tablic.client.errors import SiteError
from tablic.client.logins import find_login
from tablic.client.site import Site

_MAX_LEAGUES_NAMED = 10


@contextlib.contextmanager
def site_errors() -> Iterator[None]:
    try:
        yield
    except SiteError as error:
        raise click.ClickException(printable(str(error))) from None


@contextlib.contextmanager
def connected(address: str | None) -> Iterator[Site]:
    with site_errors(), Site(find_login(address)) as site:
        yield site


def told_rating(rating: Mapping[str, Any]) -> str:
    return f"{rating['elo']:.0f} ({rating['low']:.0f} to {rating['high']:.0f})"


def has_basic_league(site: Site) -> bool:
    return not site.get("leagues/basic/").get("archived_at")


def default_league(site: Site) -> str:
    """Chooses a league where none is named: basic, or if that is archived the only joined or open one."""
    if has_basic_league(site):
        return "basic"
    slugs: list[str] = [each["slug"] for each in site.rows("leagues/") if not each.get("archived_at")]
    joined = site.get("me/").get("leagues", [])
    slugs = [slug for slug in slugs if slug in joined] or slugs
    if len(slugs) == 1:
        return slugs[0]
    choices = " or ".join(f"--league {slug}" for slug in slugs[:_MAX_LEAGUES_NAMED])
    advice = f"Add {choices}." if slugs else "Ask an organiser for an invitation link."
    raise click.ClickException(printable(f"This site has no default league. {advice}"))
