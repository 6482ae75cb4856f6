"""`tablic check`"""

import click

from bots_sandbox import LANGUAGES, sandbox_problem
from tablic import referee
from tablic.cli import shared
from tablic.cli.league import league_options, league_terms
from tablic.rules import Rules


@click.command()
@click.argument("bot")
@shared.rules_option
@league_options
@shared.move_ms_option
@shared.bank_ms_option
@click.option(
    "--no-sandbox", is_flag=True, help="Run the bot with your own rights. Only for bots that you trust."
)
def check(
    bot: str,
    rules: Rules,
    move_ms: int,
    bank_ms: int,
    no_sandbox: bool,
    league: str | None = None,
    site: str | None = None,
) -> None:
    """Run the check that a site runs on an upload: build, then a few trial games."""
    if not no_sandbox and (problem := sandbox_problem()):
        raise click.ClickException(
            f"There is no sandbox here: {problem}. Check your own bot with --no-sandbox."
        )
    terms = league_terms(referee.Terms(rules, move_ms=move_ms, bank_ms=bank_ms), league, site)
    name, program = shared.read_bot(bot, sandboxed=not no_sandbox)
    with shared.machine_failures():
        described = referee.describe(program)
        try:
            referee.check(program, terms, sandboxed=not no_sandbox)
        except referee.Rejected as rejection:
            raise click.ClickException(f"{name} would be rejected.\n{described}\n\n{rejection}") from None
    click.echo(f"{name} passes the check ({LANGUAGES[program.language].title}).\n{described}")
