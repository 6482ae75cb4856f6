"""The page between choosing a class list's file and importing it."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from arena.accounts.authentication import signed_in, viewer
from arena.leagues.access import staffed_league
from arena.leagues.models import League
from arena.leagues.views import league_page
from arena.roster import importing
from arena.roster.drafts import ColumnChoice, draft_content, forget_draft
from arena.roster.matching import NeedsConfirming
from arena.roster.reading.headings import FIELDS
from arena.roster.reading.students import ClassList, find_layout, read_students
from arena.web.refusal import Refusal

_SHOWN, _CHANGES_SHOWN = 10, 200


@login_required
def preview(request: HttpRequest, slug: str, draft: str) -> HttpResponse:
    league = staffed_league(viewer(request), slug)
    content = draft_content(league, draft)
    if content is None:
        messages.info(request, _("That preview has expired. Choose the file again to import it."))
        return redirect("roster", slug)
    sent = request.POST or request.GET
    options = importing.Options(*(name in sent for name in importing.Options._fields))
    choice = ColumnChoice(content, sent, FIELDS)
    context: dict[str, Any] = {"options": options}
    try:
        rows, layout = choice.read(find_layout)
        read = read_students(rows, layout)
        if "import" in request.POST:
            done = importing.import_students(signed_in(request), league, read, options)
            forget_draft(league, draft)
            words = {"added": len(done.added) + len(done.restored), "changed": len(done.changed)}
            messages.success(request, _("Imported: %(added)s added, %(changed)s changed.") % words)
            return redirect("roster", slug)
        context |= _outcome(league, read, options)
    except Refusal as refusal:
        context |= {"problem": refusal, "needs_confirming": isinstance(refusal, NeedsConfirming)}
    return league_page(request, "roster/roster_preview.html", league, **choice.context, **context)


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
