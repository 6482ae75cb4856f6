"""`--league`, which takes a command's rules and clock from a league on a site."""

import dataclasses
import re
from collections.abc import Callable
from typing import Any, TypeVar

import click
from click.core import ParameterSource

from tablic.cli.shared import printable
from tablic.client.errors import SiteError
from tablic.errors import BadRules
from tablic.referee import Terms
from tablic.rules import rules_from_json
from tablic.seating import Seating

_Command = TypeVar("_Command", bound=Callable[..., Any])
_LIMITS = ("target", "move_ms", "bank_ms", "start_ms", "idle_ms", "memory_mib")

site_option = click.option("--site", metavar="URL", help="[default: the last one that you logged in to]")


def read_slug(
    context: click.Context | None, parameter: click.Parameter | None, value: str | None
) -> str | None:
    if value is not None and not re.fullmatch(r"[-\w]+", value, re.ASCII):
        raise click.BadParameter("name the league as its page's address does, such as basic")
    return value


def league_options(command: _Command) -> _Command:
    text = "Play by this league's rules, seating and clock. Options that you give still hold."
    return click.option("--league", callback=read_slug, metavar="SLUG", help=text)(site_option(command))


def league_terms(terms: Terms, slug: str | None, site: str | None) -> Terms:
    """Returns the league's terms, but for those that the command line gave."""
    if slug is None:
        if site:
            raise click.UsageError("--site goes with --league.")
        return terms
    league = _fetch(slug, site)
    try:
        theirs: dict[str, Any] = {name: int(league[name]) for name in _LIMITS}
        theirs["rules"] = rules_from_json(league["rules"])
        if not (_was_given("players") or _was_given("teams")):
            theirs["seating"] = Seating(league["players"], league["teams"])
        return dataclasses.replace(terms, **{name: theirs[name] for name in theirs if not _was_given(name)})
    except (BadRules, KeyError, TypeError, ValueError):
        raise click.ClickException(
            f"The terms of {slug} can't be read. Install the kit again from that site."
        ) from None


def _fetch(slug: str, site: str | None) -> dict[str, Any]:
    # Imported here, so that commands without --league don't wait for the HTTP library.
    from tablic.client.logins import find_login
    from tablic.client.site import Site

    try:
        with Site(find_login(site, or_visitor=True)) as arena:
            return arena.get(f"leagues/{slug}/")
    except SiteError as error:
        raise click.ClickException(printable(str(error))) from None


def _was_given(name: str) -> bool:
    return click.get_current_context().get_parameter_source(name) == ParameterSource.COMMANDLINE
