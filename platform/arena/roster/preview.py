"""The page between choosing a class list's file and importing it."""

import secrets
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from arena.accounts.authentication import signed_in, viewer
from arena.leagues.access import staffed_league
from arena.leagues.models import League
from arena.leagues.views import league_page
from arena.roster import importing
from arena.roster.matching import NeedsConfirming
from arena.roster.reading.files import ENCODINGS, is_workbook, read_rows
from arena.roster.reading.headings import FIELDS
from arena.roster.reading.rows import Row
from arena.roster.reading.students import ClassList, Layout, find_layout, read_students
from arena.web.refusal import Refusal

_DRAFT_SECONDS = 3600
_SHOWN, _CHANGES_SHOWN = 10, 200


def start_preview(league: League, content: bytes) -> HttpResponse:
    """Keeps a file for an hour, and leads to its preview. Raises Refusal if it can't be read."""
    read_rows(content)
    draft = secrets.token_hex(12)
    cache.set(_draft_key(league, draft), content, _DRAFT_SECONDS)
    return redirect("roster-preview", league.slug, draft)


def _draft_key(league: League, draft: str) -> str:
    return f"class-list-{league.pk}-{draft[:40]}"


@login_required
def preview(request: HttpRequest, slug: str, draft: str) -> HttpResponse:
    league = staffed_league(viewer(request), slug)
    content: bytes | None = cache.get(_draft_key(league, draft))
    if content is None:
        messages.info(request, _("That preview has expired. Choose the file again to import it."))
        return redirect("roster", slug)
    sent = request.POST or request.GET
    encoding = sent.get("encoding", "") if sent.get("encoding") in dict(ENCODINGS) else ""
    options = importing.Options(*(name in sent for name in importing.Options._fields))
    context: dict[str, Any] = {"encoding": encoding, "options": options, "fields": FIELDS}
    if not (content.isascii() or is_workbook(content)):
        context["encodings"] = ENCODINGS
    try:
        rows = read_rows(content, encoding)
        layout = find_layout(rows)
        width = max(len(row.cells) for row in rows[max(layout.start - 1, 0) :][:100])
        # Ignore the chosen columns after a change of encoding: they were chosen for garbled headings.
        if "column" in sent and sent.get("shown_encoding", encoding) == encoding:
            layout = _chosen_layout(layout, sent.getlist("column")[:width], has_headings="headings" in sent)
        context |= {"layout": layout, "columns": _columns(rows, layout, width)}
        read = read_students(rows, layout)
        if "import" in request.POST:
            done = importing.import_students(signed_in(request), league, read, options)
            cache.delete(_draft_key(league, draft))
            words = {"added": len(done.added) + len(done.restored), "changed": len(done.changed)}
            messages.success(request, _("Imported: %(added)s added, %(changed)s changed.") % words)
            return redirect("roster", slug)
        context |= _outcome(league, read, options)
    except Refusal as refusal:
        context |= {"problem": refusal, "needs_confirming": isinstance(refusal, NeedsConfirming)}
    return league_page(request, "roster/roster_preview.html", league, **context)


def _columns(rows: list[Row], layout: Layout, width: int) -> list[tuple[str, list[str]]]:
    """Gives each column's field and its first cells."""
    field_of = {column: field for field, column in layout.columns.items()}
    shown = [row for row in rows[max(layout.start - 1, 0) :] if not row.is_hidden]
    sample = [(row.cells + [""] * width)[:width] for row in shown[:4]]
    return [(field_of.get(at, ""), [cells[at] for cells in sample]) for at in range(width)]


def _outcome(league: League, read: ClassList, options: importing.Options) -> dict[str, Any]:
    changes = importing.changes_for(league, read, options)
    understood = [*changes.added, *changes.restored, *changes.unchanged]
    # A wrong encoding shows only in non-ASCII names, so list those first.
    understood.sort(key=lambda student: student.name.isascii())
    return {
        "changes": changes,
        "changed": changes.changed[:_CHANGES_SHOWN],
        "understood": understood[:_SHOWN],
        "skipped": read.skipped[:_SHOWN],
    }


def _chosen_layout(found: Layout, fields: list[str], *, has_headings: bool) -> Layout:
    start = max(found.start, 1) if has_headings else max(found.start - 1, 0)
    columns = {field: column for column, field in enumerate(fields) if field in FIELDS}
    repeated = [FIELDS[field] for field in columns if fields.count(field) > 1]
    return Layout(
        start, columns, _("Only one column can be “%(field)s”.") % {"field": repeated[0]} if repeated else ""
    )
