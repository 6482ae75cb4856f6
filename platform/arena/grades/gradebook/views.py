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
from arena.grades.gradebook.exports import moodle_match
from arena.grades.gradebook.forms import ColumnForm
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
    form = ColumnForm(league, request.POST or None)
    if form.is_valid():
        try:
            awards.add_column(user, league, form.given())
            return redirect("gradebook", slug)
        except Refusal as refusal:
            form.add_error(refusal.field, str(refusal))
    group, search = request.GET.get("group", ""), request.GET.get("search", "")
    exported = students(league, group=group)
    people, moodle = (
        students(league, group=group, search=search) if search else exported,
        moodle_match(exported),
    )
    page = Paginator(people, 50).get_page(request.GET.get("page"))
    book = gradebook(league, list(page))
    return league_page(
        request,
        "grades/gradebook.html",
        league,
        book=book,
        page=page,
        groups=groups(league),
        form=form,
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
