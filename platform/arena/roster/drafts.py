"""A sheet that waits for its import, and the choice of its columns and its code page."""

import secrets
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from django.core.cache import cache
from django.http import QueryDict
from django.utils.translation import gettext as _

from arena.leagues.models import League
from arena.roster.reading.files import ENCODINGS, is_workbook, read_rows
from arena.roster.reading.rows import Row
from arena.roster.reading.students import Layout

_DRAFT_SECONDS = 3600


def keep_draft(league: League, content: bytes) -> str:
    """Keeps a file for an hour, and returns its name. Raises Refusal if it can't be read."""
    read_rows(content)
    draft = secrets.token_hex(12)
    cache.set(_key(league, draft), content, _DRAFT_SECONDS)
    return draft


def draft_content(league: League, draft: str) -> bytes | None:
    content: bytes | None = cache.get(_key(league, draft))
    return content


def forget_draft(league: League, draft: str) -> None:
    cache.delete(_key(league, draft))


def _key(league: League, draft: str) -> str:
    return f"class-list-{league.pk}-{draft[:40]}"


class ColumnChoice:
    """Reads a file as its preview's form says. `context` is for `roster/columns.html` and `chosen.html`."""

    def __init__(self, content: bytes, sent: QueryDict, fields: Mapping[str, Any]) -> None:
        self._content, self._sent, self._fields = content, sent, fields
        self._encoding = sent.get("encoding", "") if sent.get("encoding") in dict(ENCODINGS) else ""
        self.context: dict[str, Any] = {"encoding": self._encoding, "fields": fields}
        if not (content.isascii() or is_workbook(content)):
            self.context["encodings"] = ENCODINGS

    def read(self, find_layout: Callable[[Sequence[Row]], Layout]) -> tuple[list[Row], Layout]:
        """Returns the rows with the chosen layout, or else with the one found. Raises Refusal."""
        rows, sent = read_rows(self._content, self._encoding), self._sent
        layout = find_layout(rows)
        width = max(len(row.cells) for row in rows[max(layout.start - 1, 0) :][:100])
        # Ignore the chosen columns after a change of encoding: they were chosen for garbled headings.
        if "column" in sent and sent.get("shown_encoding", self._encoding) == self._encoding:
            layout = self._chosen_layout(layout, sent.getlist("column")[:width])
        self.context |= {"layout": layout, "columns": _columns(rows, layout, width)}
        return rows, layout

    def _chosen_layout(self, found: Layout, chosen: list[str]) -> Layout:
        start = max(found.start, 1) if "headings" in self._sent else max(found.start - 1, 0)
        columns = {field: column for column, field in enumerate(chosen) if field in self._fields}
        repeated = [self._fields[field] for field in columns if chosen.count(field) > 1]
        doubt = _("Only one column can be “%(field)s”.") % {"field": repeated[0]} if repeated else ""
        return Layout(start, columns, doubt)


def _columns(rows: list[Row], layout: Layout, width: int) -> list[tuple[str, list[str]]]:
    """Gives each column's field and its first cells."""
    field_of = {column: field for field, column in layout.columns.items()}
    shown = [row for row in rows[max(layout.start - 1, 0) :] if not row.is_hidden]
    sample = [(row.cells + [""] * width)[:width] for row in shown[:4]]
    return [(field_of.get(at, ""), [cells[at] for cells in sample]) for at in range(width)]
