from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from arena.accounts.authentication import signed_in
from arena.grades.gradebook import awards
from arena.grades.gradebook.deliveries import deliveries
from arena.grades.gradebook.exports import moodle_match
from arena.grades.gradebook.forms import ColumnForm, MarksColumnForm
from arena.grades.gradebook.table import gradebook
from arena.leagues.access import staffed_league
from arena.leagues.views import league_page
from arena.roster.selectors import groups, listed_staff, students
from arena.web.confirming import confirmation
from arena.web.pages import refusal_as_message
from arena.web.refusal import Refusal

_EXPORTS = [("xlsx", "Excel"), ("csv", "CSV"), ("moodle", "Moodle"), ("canvas", "Canvas")]


@login_required
def gradebook_page(request: HttpRequest, slug: str) -> HttpResponse:
    user = signed_in(request)
    league = staffed_league(user, slug)
    adds_marks = "max_points" in request.POST
    form = ColumnForm(league, request.POST if request.POST and not adds_marks else None)
    marks_form = MarksColumnForm(request.POST if adds_marks else None, auto_id="marks_%s")
    sent = marks_form if adds_marks else form
    if sent.is_valid():
        try:
            column = awards.add_column(user, league, marks_form.cleaned_data if adds_marks else form.given())
            return redirect(column.marks_path) if adds_marks else redirect("gradebook", slug)
        except Refusal as refusal:
            sent.add_error(refusal.field, str(refusal))
    group, search = request.GET.get("group", ""), request.GET.get("search", "")
    exported = students(league, group=group)
    people, moodle = (
        students(league, group=group, search=search) if search else exported,
        moodle_match(exported),
    )
    page = Paginator(people, 50).get_page(request.GET.get("page"))
    book = gradebook(league, list(page), with_hidden=True)
    rows = [
        (row, zip(row.cells, delivered, strict=True))
        for row, delivered in zip(book.rows, deliveries(league, book), strict=True)
    ]
    return league_page(
        request,
        "grades/gradebook.html",
        league,
        book=book,
        page=page,
        groups=groups(league),
        rows=rows,
        form=form,
        marks_form=marks_form,
        exports=_EXPORTS,
        moodle=moodle,
        unlisted=[each for each in moodle.left_out if not each.is_listed],
        listed_staff=listed_staff(league, group=group),
        without_key=[each for each in moodle.left_out if each.is_listed],
    )


@require_POST
@login_required
def change_column(request: HttpRequest, slug: str, column_id: int) -> HttpResponse:
    user, back = signed_in(request), reverse("gradebook", args=[slug])
    column = get_object_or_404(staffed_league(user, slug).gradebook_columns, pk=column_id)
    if removing := request.POST.get("act") == "remove":
        question, button = _("Remove %(name)s from the gradebook?"), _("Remove")
    else:
        question, button = _("Count the points for %(name)s again?"), _("Count again")
    effects = [_("Each student whose grade changes is told, and the change is logged.")]
    if removing and column.holds_marks:
        effects.insert(0, _("Its marks and comments are deleted for good."))
    if page := confirmation(
        request, question % {"name": column.name}, effects=effects, button=button, back=back
    ):
        return page
    with refusal_as_message(request):
        if removing:
            awards.remove_column(user, column)
        else:
            messages.success(
                request, _("Grades changed: %(count)s.") % {"count": awards.count_again(user, column)}
            )
    return redirect(back)
