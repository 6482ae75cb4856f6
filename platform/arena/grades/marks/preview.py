"""The page between choosing a sheet of marks and importing it."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from arena.accounts.authentication import signed_in
from arena.grades.marks import sheets
from arena.grades.marks.columns import marks_column
from arena.grades.marks.headings import SHEET_FIELDS, find_marks_layout
from arena.leagues.access import staffed_league
from arena.leagues.views import league_page
from arena.roster.drafts import ColumnChoice, draft_content, forget_draft
from arena.web.pages import refusal_as_message
from arena.web.refusal import Refusal

_SKIPPED_SHOWN = 10


@login_required
def preview(request: HttpRequest, slug: str, column_id: int, draft: str) -> HttpResponse:
    user = signed_in(request)
    league = staffed_league(user, slug)
    column, content = marks_column(league, column_id), draft_content(league, draft)
    if content is None:
        messages.info(request, _("That preview has expired. Choose the file again to import it."))
        return redirect(column.marks_path)
    sent = request.POST or request.GET
    choice, erase_blank = ColumnChoice(content, sent, SHEET_FIELDS), "erase_blank" in sent
    context: dict[str, Any] = {"column": column, "options": {"erase_blank": erase_blank}}
    try:
        rows, layout = choice.read(lambda rows: find_marks_layout(rows, column.name))
        if previewed := request.POST.get("import"):
            with refusal_as_message(request):
                done = sheets.import_marks(
                    user, column, rows, layout, erase_blank=erase_blank, previewed=previewed
                )
                forget_draft(league, draft)
                messages.success(request, _("Marks changed: %(count)s.") % {"count": len(done.changed)})
                return redirect(column.marks_path)
        outcome = sheets.outcome_of(column, rows, layout, erase_blank=erase_blank)
        context |= {"outcome": outcome, "skipped": outcome.skipped[:_SKIPPED_SHOWN]}
    except Refusal as refusal:
        context["problem"] = refusal
    return league_page(request, "grades/marks_preview.html", league, **choice.context, **context)
