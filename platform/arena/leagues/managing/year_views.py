"""The pages that archive, copy and delete a league."""

from datetime import timedelta

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from arena.accounts.authentication import signed_in
from arena.leagues.access import organised_league
from arena.leagues.managing import archiving
from arena.leagues.managing.copying import copy_league
from arena.leagues.managing.forms import CopyForm
from arena.leagues.views import league_page
from arena.web.pages import refusal_as_message
from arena.web.refusal import Refusal


@login_required
def years_page(request: HttpRequest, slug: str) -> HttpResponse:
    """Shows the forms for archiving, copying and deleting, and handles the one for copying."""
    user = signed_in(request)
    league = organised_league(user, slug)
    form = CopyForm(request.POST or None)
    if form.is_valid():
        try:
            made, left_out = copy_league(
                user, league, form.cleaned_data["name"], timedelta(weeks=form.cleaned_data["weeks"])
            )
            messages.success(request, _("The copy is made. Check its dates, and invite its members."))
            if left_out:
                messages.warning(
                    request, _("Left out of the copy: %(names)s.") % {"names": ", ".join(left_out)}
                )
            return redirect("course" if made.is_course else "manage", made.slug)
        except Refusal as refusal:
            form.add_error(refusal.field if refusal.field in form.fields else None, str(refusal))
    return league_page(request, "leagues/years.html", league, form=form, is_owner=league.is_owned_by(user))


@require_POST
@login_required
def archive(request: HttpRequest, slug: str) -> HttpResponse:
    user = signed_in(request)
    league = organised_league(user, slug)
    with refusal_as_message(request):
        (archiving.archive if request.POST.get("archived") == "yes" else archiving.restore)(user, league)
    return redirect("league-years", slug)


@require_POST
@login_required
def delete(request: HttpRequest, slug: str) -> HttpResponse:
    user = signed_in(request)
    league = organised_league(user, slug)
    with refusal_as_message(request):
        archiving.delete_league(user, league, request.POST.get("typed_name", ""))
        messages.success(request, _("%(name)s is deleted.") % {"name": league.name})
        return redirect("leagues")
    return redirect("league-years", slug)
