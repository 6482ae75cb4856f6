"""A contest's page, its logo, and the form that changes them."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from arena.accounts.authentication import signed_in, viewer
from arena.contests.editing import change_page
from arena.contests.forms import LogoForm, PageForm
from arena.contests.kinds import Contest, Key
from arena.contests.models import MAX_TEXT_LENGTH, Page
from arena.contests.selectors import organised_page, visible_page
from arena.leagues.access import visible_league
from arena.leagues.notices import mark_as_read
from arena.leagues.views import league_page
from arena.web.markup import tidy_markdown
from arena.web.refusal import Refusal


def contest_page(
    request: HttpRequest, template: str, page: Page, status: int = 200, /, **context: object
) -> HttpResponse:
    organising = page.league.is_organised_by(viewer(request))
    context |= {"contest": page, "kind": page.contest, "organising": organising}
    return render(request, template, context, status=status)


def about(request: HttpRequest, key: str) -> HttpResponse:
    """Shows a league's own page, as one of its tabs."""
    user = viewer(request)
    league = visible_league(user, key)
    if user:
        mark_as_read(user, request.path)
    figures = {"members": league.memberships.count(), "bots": league.bots.competing().count()}
    return league_page(request, "contests/about.html", league, **figures)


def logo(request: HttpRequest, kind: type[Contest], key: Key) -> HttpResponse:
    page = visible_page(viewer(request), kind, key)
    if not page.logo_hash:
        raise Http404
    return HttpResponse(bytes(page.logo), "image/png", headers={"Cache-Control": "private, max-age=86400"})


@login_required
def edit(request: HttpRequest, kind: type[Contest], key: Key) -> HttpResponse:
    page = organised_page(viewer(request), kind, key)
    sent = request.POST if request.method == "POST" else None
    form = PageForm(page, sent)
    logo_form = LogoForm(sent, request.FILES or None)
    if all([form.is_valid(), logo_form.is_valid()]):
        try:
            change_page(signed_in(request), page, form.changes() | logo_form.page_fields())
        except Refusal as refusal:
            (logo_form if refusal.field == "logo" else form).add_error(refusal.field, str(refusal))
        else:
            messages.success(request, _("The page is saved."))
            return redirect(page)
    status = 400 if form.errors or logo_form.errors else 200
    return contest_page(request, "contests/edit.html", page, status, form=form, logo_form=logo_form)


@require_POST
@login_required
def preview(request: HttpRequest) -> HttpResponse:
    """Renders a preview of the Markdown field that the query string names."""
    field = request.GET.get("field", "text")
    try:
        context = {"text": tidy_markdown(request.POST.get(field, ""), MAX_TEXT_LENGTH, field)}
    except Refusal as refusal:
        context = {"problem": str(refusal)}
    return render(request, "contests/preview.html", context)
