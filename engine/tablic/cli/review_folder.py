"""`tablic review FOLDER`: where one bot loses, over all the records in a folder."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import click

from tablic.breakdown import SOURCES, STAGES, Account, accounts_of_game, added_up, deficit, mistakes_of
from tablic.cli.mistakes import show_mistake
from tablic.cli.shared import printable
from tablic.cli.tables import print_table
from tablic.house import HOUSE_BOTS
from tablic.records.read import BadRecord, read_record
from tablic.records.replay import Replay
from tablic.review import MIN_POINTS_LOST, Mistake

_TITLES = {
    "cards": "cards",
    "most_cards": "most cards",
    "sweeps": "sweeps, made and given",
    "challenges": "taken when challenged",
    **{stage: f"moves {stage}" for stage in STAGES},
    "end": "the round's end",
    "points": "in all",
}


class _Game(NamedTuple):
    deficit: int
    file: Path
    number: int


def review_folder(folder: Path, bot: str | None, games: int, top: int, effort: float, as_json: bool) -> None:
    files = {file: replay.record["bots"] for file, replay in _replays(folder)}
    if not files:
        raise click.ClickException(
            printable(f"{folder} holds no record. `tablic fetch` and `tablic match --record` write them.")
        )
    bot = _chosen(bot, Counter(name for names in files.values() for name in set(names)))
    accounts, played = _add_up([file for file, names in files.items() if bot in names], bot)
    if not played:
        raise click.ClickException(printable(f"No game of {bot} could be read."))
    if not as_json:
        _show_accounts(bot, accounts, len(played))
    worst = sorted(played, key=lambda game: -game.deficit)[:games]
    found = sorted(_mistakes(worst, bot, top, effort), key=lambda pair: -pair[1]["lost"])[:top]
    if as_json:
        summary = {
            "bot": bot,
            "games": len(played),
            "opponents": {name: account.to_json() for name, account in accounts.items()},
            "reviewed": len(worst),
            "mistakes": [{"file": str(game.file), "game": game.number - 1, **each} for game, each in found],
        }
        click.echo(json.dumps(summary))
    elif worst:
        click.secho(f"The costliest moves, from the worst {len(worst)} of its games", bold=True)
        if not found:
            click.echo(f"None lost {MIN_POINTS_LOST} points or more.")
        for game, mistake in found:
            click.echo(printable(f"{game.file}, game {game.number}"))
            show_mistake(mistake, printable(bot))


def _replays(folder: Path) -> Iterator[tuple[Path, Replay]]:
    """Yields one at a time, since a folder's records may not fit in memory together."""
    for file in sorted(folder.rglob("*")):
        is_hidden = any(part.startswith(".") for part in file.relative_to(folder).parts)
        if file.suffix.lower() == ".json" and not is_hidden and file.is_file():
            try:
                yield file, Replay(read_record(file))
            except BadRecord as error:
                _left_out(file, error)


def _left_out(file: Path, error: BadRecord) -> None:
    click.echo(printable(f"Left out {file}: {error}"), err=True)


def _chosen(asked: str | None, records: Counter[str]) -> str:
    """Without a name, it is the bot in most records. Of several such, one that is not the house's."""
    if asked is None:
        usual = [name for name, count in records.items() if count == max(records.values())]
        usual = [name for name in usual if name not in HOUSE_BOTS] or usual
        if len(usual) == 1:
            return usual[0]
    elif asked in records:
        return asked
    raise click.UsageError(printable(f"Name a bot with --bot: {', '.join(sorted(records))}."))


def _add_up(files: list[Path], bot: str) -> tuple[dict[str, Account], list[_Game]]:
    accounts: defaultdict[tuple[str, str], Account] = defaultdict(Account)
    played = []
    for file in files:
        try:
            replay = Replay(read_record(file))
            names, games = replay.record["bots"], replay.record["games"]
            own = names.index(bot)
            found = [accounts_of_game(replay, index, own) for index in range(len(games))]
        except BadRecord as error:
            _left_out(file, error)
            continue
        if names.count(bot) > 1:
            click.echo(printable(f"{file} has several bots named {bot}. The first one counts."), err=True)
        for number, (game, by_opponent) in enumerate(zip(games, found, strict=True), 1):
            played.append(_Game(deficit(game, own), file, number))
            for other, account in by_opponent.items():
                accounts[names[other], replay.rules.name].add(account)
    is_mixed = len({rules for _, rules in accounts}) > 1
    worst_first = sorted(accounts.items(), key=lambda pair: pair[1].total.lead)
    return {f"{name} ({rules})" if is_mixed else name: each for (name, rules), each in worst_first}, played


def _mistakes(games: list[_Game], bot: str, most: int, effort: float) -> Iterator[tuple[_Game, Mistake]]:
    for file in sorted({game.file for game in games}):
        replay = Replay(read_record(file))
        own = replay.record["bots"].index(bot)
        for game in (each for each in games if each.file == file):
            for mistake in mistakes_of(replay, game.number - 1, own, most=most, effort=effort):
                yield game, mistake


def _show_accounts(bot: str, accounts: Mapping[str, Account], games: int) -> None:
    total = added_up(accounts.values())
    click.secho(printable(f"{bot}: points a round in {games:,} games"), bold=True)
    lines = [total.line(name) for name in (*SOURCES, "points", *STAGES)]
    print_table(
        ["", "its own", "opponents'", "lead"],
        [
            [_TITLES[each.name], f"{each.own:.2f}", f"{each.theirs:.2f}", f"{each.lead:+.2f}"]
            if total.rounds
            else [_TITLES[each.name], "-", "-", "-"]
            for each in lines
        ],
        text=[""],
    )
    counts = [f"{total.own[name]:,} to {total.theirs[name]:,}" for name in ("challenged", "faults")]
    click.echo(f"Moves challenged: {counts[0]}. Faults: {counts[1]}.\n")
    click.secho("Its lead a round against each opponent", bold=True)
    names = ("points", *SOURCES, *STAGES)
    print_table(
        ["", "won", "lost", "in all", "cards", "most", "sweeps", "chall.", *STAGES],
        [
            [name, f"{each.own['wins']:,}", f"{each.theirs['wins']:,}"]
            + [f"{each.line(part).lead:+.2f}" if each.rounds else "-" for part in names]
            for name, each in accounts.items()
        ],
        text=[""],
    )
    click.echo()
