"""`tablic rate`"""

import json
from pathlib import Path

import click

from tablic.cli.shared import printable
from tablic.cli.tables import print_table
from tablic.ratings.records import RecordTotals
from tablic.records.read import BadRecord, read_record


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--anchor", metavar="NAME", help="The bot to rate 1500.  [default: the mean is]")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def rate(folder: Path, anchor: str | None, as_json: bool) -> None:
    """Rate the bots of a folder's match records by their names, as a site's ladder would."""
    totals = RecordTotals()
    paths = sorted(
        path for path in folder.rglob("*") if path.suffix.lower() == ".json" and path.name[0] != "."
    )
    for path in paths:
        try:
            totals.add(read_record(path))
        except BadRecord as error:
            raise click.ClickException(printable(f"{path}: {error}")) from None
    if not totals.games:
        raise click.ClickException(printable(f"{folder} holds no record of a match between two bots."))
    if anchor is not None and anchor not in totals.games:
        raise click.ClickException(printable(f"No record has a bot named {anchor}."))
    ranked = sorted(totals.ratings(anchor).items(), key=lambda each: -each[1].low)
    if as_json:
        click.echo(
            json.dumps({name: {**each._asdict(), "games": totals.games[name]} for name, each in ranked})
        )
        return
    rows = [
        (number, printable(name), f"{each.elo:.0f}", f"{each.low:.0f} to {each.high:.0f}", totals.games[name])
        for number, (name, each) in enumerate(ranked, 1)
    ]
    print_table(("#", "bot", "rating", "95% interval", "games"), rows, text={"bot"})
    click.echo(f"{printable(anchor) if anchor else 'The mean'} is rated 1500.")
