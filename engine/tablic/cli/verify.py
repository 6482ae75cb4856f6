"""`tablic verify`"""

from pathlib import Path

import click

from tablic.cli.shared import printable
from tablic.records.read import BadRecord, read_record
from tablic.records.replay import Replay
from tablic.shuffle import seed_hash
from tablic.tournament.archive import verify_archive
from tablic.tournament.archive_file import is_archive, open_archive


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
def verify(file: Path) -> None:
    """Replay a record, or a tournament's archive: the decks against the seed, every move and every score."""
    try:
        lines = _verify_tournament(file) if is_archive(file) else _verify_record(file)
    except BadRecord as error:
        raise click.ClickException(printable(f"{file}: {error}")) from None
    for line in lines:
        click.echo(printable(line))


def _verify_record(file: Path) -> list[str]:
    record = read_record(file)
    Replay(record).verify()
    moves = sum(len(played["moves"]) for game in record["games"] for played in game["rounds"])
    games = "a single game" if record.get("single") is True else f"{len(record['games']):,} games"
    return [
        f"The record holds: {games}, {moves:,} moves.",
        f"The seed's hash is {seed_hash(record['seed'])}.",
    ]


def _verify_tournament(file: Path) -> list[str]:
    with open_archive(file) as read:
        found = verify_archive(read)
    unplayed = ", ".join(f"{reason} × {count}" for reason, count in sorted(found.unplayed.items()))
    return [
        f"{found.name} holds: its pairings, its standings and every record.",
        f"Matches: {found.matches:,}. Games: {found.games:,}. Decided without play: {unplayed or 'none'}.",
        f"First place: {', '.join(found.winners)}.",
    ]
