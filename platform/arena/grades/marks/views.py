"""The page on which the staff type a column's marks, and its buttons and downloads."""

import io
import zipfile
from collections.abc import Sequence
from typing import NamedTuple

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from arena.accounts.authentication import signed_in
from arena.bots.models import Version
from arena.bots.sources import safe_name
from arena.bots.store import packed_files
from arena.grades.gradebook.forms import MarksColumnForm
from arena.grades.marks.columns import change_column, marks_column
from arena.grades.marks.selectors import marks_of
from arena.grades.marks.sheets import sheet_lines
from arena.grades.marks.work import HandedIn, work_of
from arena.grades.models import GradebookColumn, Mark, Milestone
from arena.grades.models.gradebook import MAX_COMMENT_LENGTH
from arena.leagues.access import organised_league, staffed_league
from arena.leagues.views import league_page
from arena.roster.drafts import keep_draft
from arena.roster.selectors import CourseStudent, groups, students
from arena.web.confirming import confirmation
from arena.web.numbers import whole_number
from arena.web.pages import download, refusal_as_message
from arena.web.refusal import Refusal
from arena.web.sheets import sheet

_PAGE_SIZE = 100


class MarkRow(NamedTuple):
    person: CourseStudent
    mark: Mark
    versions: Sequence[HandedIn]
    teammates: list[tuple[CourseStudent, int]]
    """Each with the revision of their mark, or with 0 if the page doesn't show that mark."""


@never_cache  # a page from the browser's history would show old marks
@login_required
def marks_page(request: HttpRequest, slug: str, column_id: int) -> HttpResponse:
    """Shows the marks, and takes a file for the preview."""
    league, problem = staffed_league(signed_in(request), slug), ""
    column = marks_column(league, column_id)
    if request.method == "POST":
        try:
            if not (file := request.FILES.get("file")):
                raise Refusal(_("Choose a file."))
            return redirect("marks-preview", slug, column.pk, keep_draft(league, file.read()))
        except Refusal as refusal:
            problem = str(refusal)
    everyone = students(league)
    group, search = request.GET.get("group", ""), request.GET.get("search", "")
    people = students(league, group=group, search=search) if group or search else everyone
    page = Paginator(people, _PAGE_SIZE).get_page(request.GET.get("page"))
    milestones = league.milestones.exclude(opponent_version=None)
    milestone = (
        milestones.filter(pk=whole_number(request.GET.get("milestone")) or 0).first() or milestones.last()
    )
    return league_page(
        request,
        "grades/marks.html",
        league,
        column=column,
        page=page,
        rows=_rows(column, list(page), everyone, milestone),
        groups=groups(league),
        milestones=milestones,
        milestone=milestone,
        problem=problem,
        max_comment_length=MAX_COMMENT_LENGTH,
        form=_column_form(request, column, is_sent=False),
    )


def _rows(
    column: GradebookColumn,
    people: list[CourseStudent],
    everyone: list[CourseStudent],
    milestone: Milestone | None,
) -> list[MarkRow]:
    work, marks = work_of(column.league, people, milestone), marks_of([column], people)
    shown = {key: mark.revision for (_column, key), mark in marks.items()}
    by_account, rows = {each.user_id: each for each in everyone}, []
    for person in people:
        own = work.get(person.user_id or 0)
        mates = (
            [by_account[pk] for pk in own.team if pk in by_account and pk != person.user_id] if own else []
        )
        teammates = [(each, shown.get(each.key, 0)) for each in mates]
        rows.append(MarkRow(person, marks[column.pk, person.key], own.versions if own else [], teammates))
    return rows


def _column_form(request: HttpRequest, column: GradebookColumn, *, is_sent: bool) -> MarksColumnForm:
    initial = {"name": column.name, "max_points": column.max_points}
    return MarksColumnForm(request.POST if is_sent else None, initial=initial)


@require_POST
@login_required
def act(request: HttpRequest, slug: str, column_id: int) -> HttpResponse:
    """Publishes or hides the marks, or changes the column's name and full marks."""
    user = signed_in(request)
    column, action = marks_column(organised_league(user, slug), column_id), request.POST.get("act")
    if action in ("publish", "hide"):
        question, effects, button = _confirmation_texts(column, publishing=action == "publish")
        if page := confirmation(request, question, effects=effects, button=button, back=column.marks_path):
            return page
        with refusal_as_message(request):
            change_column(user, column, {"published": action == "publish"})
    elif (form := _column_form(request, column, is_sent=True)).is_valid():
        with refusal_as_message(request):
            change_column(user, column, form.cleaned_data)
    else:
        messages.error(request, " ".join(str(each) for errors in form.errors.values() for each in errors))
    return redirect(column.marks_path)


def _confirmation_texts(column: GradebookColumn, *, publishing: bool) -> tuple[str, list[str], str]:
    if not publishing:
        effects = [_("Students no longer see their marks and comments, and their totals leave them out.")]
        return _("Hide the marks for %(name)s?") % {"name": column}, effects, _("Hide the marks")
    unmarked = sum(each.points is None for each in marks_of([column], students(column.league)).values())
    effects = [_("Each student sees their own mark and comment, and any later change at once.")]
    if unmarked:
        effects.append(_("Students without a mark, who get no zero: %(count)s.") % {"count": unmarked})
    return _("Publish the marks for %(name)s?") % {"name": column}, effects, _("Publish the marks")


@login_required
def download_sheet(request: HttpRequest, slug: str, column_id: int) -> HttpResponse:
    league = staffed_league(signed_in(request), slug)
    column, people = marks_column(league, column_id), students(league, group=request.GET.get("group", ""))
    return sheet(f"{slug}-marks-{column.pk}.csv", sheet_lines(column, people))


@login_required
def document(request: HttpRequest, slug: str, version_id: int, number: int) -> HttpResponse:
    """Hands out a PDF of an upload. It is always a download, since a student made it."""
    league = staffed_league(signed_in(request), slug)
    version = get_object_or_404(Version.objects.select_related("bot"), pk=version_id, bot__league=league)
    packed, paths = packed_files(version.source), HandedIn(version, False).documents
    if not 0 < number <= len(paths):
        raise Http404
    with zipfile.ZipFile(io.BytesIO(packed)) as archive:
        content = archive.read(paths[number - 1])
    stem = paths[number - 1].rpartition("/")[2][: -len(".pdf")]
    return download(content, f"{safe_name(f'{version.bot.owner_name} {stem}')}.pdf", "application/pdf")
