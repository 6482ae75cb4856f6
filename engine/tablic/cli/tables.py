"""The style of the command's tables, which Rich lays out."""

import sys
from collections.abc import Collection, Iterable, Sequence

from rich.console import Console
from rich.table import Column, Table

from tablic.cli.shared import printable


def print_table(titles: Sequence[str], rows: Iterable[Sequence[object]], *, text: Collection[str]) -> None:
    """Prints a table whose columns are numbers, except those whose titles are in `text`."""
    columns = (Column(printable(title), justify="left" if title in text else "right") for title in titles)
    table = Table(*columns, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*(printable(str(cell)) for cell in row))
    # Users' names are no markup, and are not cut to fit a narrow terminal.
    Console(width=sys.maxsize, markup=False, emoji=False, highlight=False).print(table)
