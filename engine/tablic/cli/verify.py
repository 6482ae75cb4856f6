"""`tablic verify`"""

from pathlib import Path

import click

from tablic.cli.shared import printable
from tablic.records.read import BadRecord, read_record
from tablic.records.replay import Replay
from tablic.shuffle import seed_hash


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
def verify(file: Path) -> None:
    """Replay a record: the decks against the seed, every move and every score."""
    try:
        record = read_record(file)
        Replay(record).verify()
    except BadRecord as error:
        raise click.ClickException(printable(f"{file}: {error}")) from None
    moves = sum(len(played["moves"]) for game in record["games"] for played in game["rounds"])
    click.echo(f"The record holds: {len(record['games']):,} games, {moves:,} moves.")
    click.echo(f"The seed's hash is {seed_hash(record['seed'])}.")
