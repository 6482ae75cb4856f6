"""`tablic status`"""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import click

from tablic.cli import online
from tablic.cli.league import read_slug, site_option
from tablic.cli.tables import print_table
from tablic.client.site import Site

Rows = Sequence[Mapping[str, Any]]


@click.command()
@click.option("--league", callback=read_slug, metavar="SLUG", help="[default: those of your bots]")
@click.option("--tournament", type=click.IntRange(1), metavar="ID", help="Show its standings instead.")
@click.option("--top", type=click.IntRange(1), default=10, show_default=True, help="Rows of each table.")
@click.option("--json", "as_json", is_flag=True, help="Print it all as one JSON object.")
@site_option
def status(league: str | None, tournament: int | None, top: int, as_json: bool, site: str | None) -> None:
    """Show your bots on the site, and the standings."""
    found: dict[str, Any]
    with online.connected(site) as arena:
        if tournament:
            found = {"standings": arena.rows(f"tournaments/{tournament}/standings/", top)}
        else:
            found = _ladders(arena, league, top)
    if as_json:
        click.echo(json.dumps(found))
    elif tournament:
        rows = ((row["rank"], row["name"], f"{row['points']:g}") for row in found["standings"])
        print_table(("rank", "bot", "points"), rows, text={"bot"})
    else:
        _print_bots(found["bots"])
        _print_leaderboards(found["leaderboards"])


def _ladders(arena: Site, league: str | None, top: int) -> dict[str, Any]:
    bots = [bot for bot in arena.rows("me/bots/", league=league or "") if not bot["retired"]]
    hidden = {bot["league"] for bot in bots if bot["ratings_hidden"]}
    slugs = dict.fromkeys(bot["league"] for bot in bots) or [league or online.default_league(arena)]
    boards = {
        slug: None if slug in hidden else arena.rows("leaderboard/", top, league=slug) for slug in slugs
    }
    return {"bots": bots, "leaderboards": boards}


def _print_bots(bots: Rows) -> None:
    if not bots:
        click.echo("You have no bot here yet. Send one with: tablic submit PATH")
        return
    rows = []
    for bot in bots:
        rating = bot["rating"]
        figures = (rating["rank"], online.told_rating(rating), rating["games"]) if rating else ("-",) * 3
        rows.append((bot["name"], bot["league"], bot["active_version"] or "-", *figures, _notes(bot)))
    titles = ("your bot", "league", "version", "rank", "rating", "games", "")
    print_table(titles, rows, text={"your bot", "league", "rating", ""})


def _notes(bot: Mapping[str, Any]) -> str:
    versions = {version["number"]: version for version in bot["versions"]}
    chosen = versions[bot["chosen_version"]]
    notes = {
        "disqualified": bot["disqualified"],
        "benched for its faults": bot["active_version"] and versions[bot["active_version"]]["benched"],
        f"v{chosen['number']} was benched for its faults, so v{bot['active_version']} plays again": (
            chosen["benched"] and chosen["number"] != bot["active_version"]
        ),
        "provisional": bot["rating"] and bot["rating"]["provisional"],
        f"v{chosen['number']} is being checked": chosen["status"] == "checking",
        f"v{chosen['number']} was rejected": chosen["status"] == "rejected",
    }
    return ", ".join(note for note, holds in notes.items() if holds)


def _print_leaderboards(boards: Mapping[str, Rows | None]) -> None:
    for slug, board in boards.items():
        click.echo()
        if not board:
            click.echo(f"The leaderboard of {slug} is {'hidden' if board is None else 'still empty'}.")
            continue
        rows = (
            (
                row["rank"],
                row["name"],
                row["owner"],
                online.told_rating(row),
                row["games"],
                "provisional" * row["provisional"],
            )
            for row in board
        )
        title = f"in {slug}"
        print_table(
            ("rank", title, "owner", "rating", "games", ""), rows, text={title, "owner", "rating", ""}
        )
