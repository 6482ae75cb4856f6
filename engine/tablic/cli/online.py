"""What the commands that talk to a site share."""

import contextlib
import re
from collections.abc import Iterator, Mapping
from typing import Any

import click

from tablic.cli.shared import printable
from tablic.client.errors import SiteError
from tablic.client.logins import find_login
from tablic.client.site import Site

site_option = click.option("--site", metavar="URL", help="[default: the last one that you logged in to]")


def read_slug(context: click.Context, parameter: click.Parameter, value: str | None) -> str | None:
    if value is not None and not re.fullmatch(r"[-\w]+", value, re.ASCII):
        raise click.BadParameter("name the league as its page's address does, such as basic")
    return value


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
