"""Plain tables for the terminal."""

from collections.abc import Collection, Iterable, Sequence

import click
from rich.cells import cell_len

from tablic.cli.shared import printable


def print_table(titles: Sequence[str], rows: Iterable[Sequence[object]], *, text: Collection[str]) -> None:
    """Columns hold numbers, but for those titled in `text`. Nothing is cut to fit a narrow terminal."""
    lines = [[printable(str(cell)) for cell in row] for row in (titles, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    for number, line in enumerate(lines):
        cells = []
        for title, cell, width in zip(titles, line, widths, strict=True):
            padding = " " * (width - cell_len(cell))
            cells.append(cell + padding if title in text else padding + cell)
        click.secho("  ".join(cells).rstrip(), bold=number == 0)
