"""What the commands that talk to a site share."""

import contextlib
from collections.abc import Iterator, Mapping
from typing import Any

import click

from tablic.cli.shared import printable
from tablic.client.errors import SiteError
from tablic.client.logins import find_login
from tablic.client.site import Site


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
