"""`tablic logout`"""

import click

from tablic.cli.online import site_errors
from tablic.client.logins import forget_login


@click.command()
@click.argument("url", required=False)
def logout(url: str | None) -> None:
    """Forget your token for a site; by default the last one."""
    with site_errors():
        address = forget_login(url)
    click.echo(f"Logged out of {address}. To revoke the token too, go to {address}/accounts/")
