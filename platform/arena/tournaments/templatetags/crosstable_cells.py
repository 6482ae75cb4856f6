"""Renders a crosstable's cells from `play/cell.html`.

A page has a thousand cells, and rendering each made it 1.4 times as slow. They come in a few shapes, so each
shape is rendered once, as a format string.
"""

import functools
import html
import itertools
from collections.abc import Iterable

from django import template
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from arena.tournaments.selectors.crosstable import CellLink, CrosstableCell

register = template.Library()
_escape = functools.lru_cache(maxsize=1024)(html.escape)


@register.simple_tag
def crosstable_cells(cells: Iterable[CrosstableCell]) -> SafeString:
    return SafeString("".join(map(_draw, cells)))


def _draw(cell: CrosstableCell) -> str:
    shape = _shape(cell.result, *(tuple(map(bool, link)) for link in cell.links))
    return shape.format(*(_escape(value) for link in cell.links for value in link if value))


@functools.cache
def _shape(result: str, *links: tuple[bool, ...]) -> str:
    """Renders a cell as a format string, with a numbered placeholder for each value of its links."""
    numbers = itertools.count()
    blanks = [
        CellLink(*(f"{{{next(numbers)}}}" if has_value else "" for has_value in link)) for link in links
    ]
    return render_to_string("tournaments/play/cell.html", {"result": result, "links": blanks}).strip()
