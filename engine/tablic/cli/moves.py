"""`tablic moves`"""

import io
import json
import sys
from collections.abc import Iterator

import click

from tablic.cli import shared
from tablic.deck import Card, cards
from tablic.moves import is_short, legal_moves
from tablic.rules import Rules

_MAX_LINE_LENGTH = 65536


@click.command()
@shared.rules_option
def moves(rules: Rules) -> None:
    """List every legal move for positions on standard input.

    Each line is a position, such as {"hand":["8H"],"table":["5C","3S"]}.
    """
    for number, line in enumerate(_lines(), 1):
        if not line.strip("\x1a \t\n"):
            continue
        try:
            hand, table = _position(line)
        except ValueError as error:
            raise click.ClickException(f"line {number}: {shared.printable(str(error))}") from None
        # Written piece by piece, since a crowded table has millions of moves.
        sys.stdout.write('{"moves":[')
        for count, move in enumerate(legal_moves(rules, hand, table)):
            listed = {"card": move.card, "take": move.take, "short": is_short(rules, move, table)}
            sys.stdout.write(("," if count else "") + json.dumps(listed, separators=(",", ":")))
        print("]}", flush=True)


def _lines() -> Iterator[str]:
    """Yields lines as they arrive, so that another program can ask and wait. PowerShell sends UTF-16."""
    stream = io.BufferedReader(sys.stdin.buffer)  # type: ignore[type-var]
    encoding = json.detect_encoding(stream.peek(4)[:4])
    text = io.TextIOWrapper(stream, encoding, errors="replace")
    while line := text.readline(_MAX_LINE_LENGTH + 1):
        yield line.lstrip("\ufeff")


def _position(line: str) -> tuple[tuple[Card, ...], tuple[Card, ...]]:
    if len(line) > _MAX_LINE_LENGTH:
        raise ValueError(f"a position may be at most {_MAX_LINE_LENGTH:,} characters long")
    try:
        position = json.loads(line)
    except json.JSONDecodeError as error:
        raise ValueError(f"this is not JSON at column {error.colno} ({error.msg})") from None
    except RecursionError:
        raise ValueError("this is nested too deeply to be a position") from None
    if not isinstance(position, dict) or not all(
        isinstance(position.get(key), list | str) for key in ("hand", "table")
    ):
        raise ValueError('a position needs a "hand" and a "table", each a list of cards')
    hand, table = cards(position["hand"]), cards(position["table"])
    seen = set()
    for card in hand + table:
        if card in seen:
            raise ValueError(f"{card} is there twice")
        seen.add(card)
    return hand, table
