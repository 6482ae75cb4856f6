"""`tablic login`"""

import sys

import click

from bots_sandbox.text import decode_text
from tablic.cli.online import site_errors
from tablic.cli.shared import printable
from tablic.client.addresses import is_exposed, site_address
from tablic.client.errors import NotFound, SiteError
from tablic.client.logins import Login, keep_login, logins_path, tidy_token
from tablic.client.site import Site

_MAX_BYTES = 4096


@click.command()
@click.argument("url")
@click.option("--token", help="Other users of this machine could see it. It is safer typed or piped in.")
def login(url: str, token: str | None) -> None:
    """Keep your token for the site at URL.

    It is asked for, or read from standard input.
    """
    with site_errors():
        address = site_address(url)
        if is_exposed(address):
            click.echo(
                f"{address} is not encrypted, so others on the network could read the token.", err=True
            )
        found = Login(address, tidy_token(_ask(address) if token is None else token))
        with Site(found) as site:
            try:
                name = site.get("me/").get("username")
            except NotFound:
                name = None
        if not isinstance(name, str):
            raise SiteError(f"{address} doesn't answer like a Tablić Arena. Check the address.")
        keep_login(found)
    click.echo(f"Logged in to {address} as {printable(name)}. The token is in {logins_path()}.")


def _ask(address: str) -> str:
    if sys.stdin.isatty():
        click.echo(f"Make a token at {address}/accounts/ and paste it here. It won't be shown.")
        return str(click.prompt("Token", hide_input=True))
    try:
        return decode_text(sys.stdin.buffer.read(_MAX_BYTES))
    except UnicodeError:
        return ""
