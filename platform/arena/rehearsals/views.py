from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from arena.accounts.authentication import signed_in
from arena.leagues.access import organised_league
from arena.leagues.models import League
from arena.leagues.views import league_page
from arena.rehearsals import clock, making, selectors, viewing
from arena.rehearsals.cast import CAST
from arena.rehearsals.models import Rehearsal
from arena.web.confirming import confirmation
from arena.web.numbers import whole_number
from arena.web.pages import refusal_as_message

_DEADLINES_SHOWN = 8


@login_required
def rehearsal_page(request: HttpRequest, slug: str) -> HttpResponse:
    """Offers a rehearsal in an ordinary league, and holds its controls in a rehearsal."""
    user = signed_in(request)
    league = organised_league(user, slug)
    if not league.is_rehearsal:
        return _offer(request, league)
    rehearsal = selectors.rehearsal_in(league)
    if request.POST.get("act") == "delete":
        return _delete(request, rehearsal)
    if request.POST.get("act") == "advance":
        with refusal_as_message(request):
            passed = clock.pass_next_deadline(user, rehearsal, whole_number(request.POST.get("step")))
            words = {"name": passed.name, "what": passed.label}
            messages.success(request, _("%(name)s: %(what)s has just passed.") % words)
        return redirect(rehearsal)
    return league_page(
        request,
        "rehearsals/rehearsal.html",
        league,
        rehearsal=rehearsal,
        deadlines=selectors.coming_deadlines(league)[:_DEADLINES_SHOWN],
        progress=selectors.progress_of(league),
        cast=selectors.cast_of(rehearsal),
        is_owner=league.is_owned_by(user),
    )


def _offer(request: HttpRequest, league: League) -> HttpResponse:
    user = signed_in(request)
    if request.method == "POST":
        with refusal_as_message(request):
            rehearsal, left_out = making.make_rehearsal(user, league)
            if left_out:
                messages.warning(
                    request, _("Left out of the copy: %(names)s.") % {"names": ", ".join(left_out)}
                )
            return redirect(rehearsal)
        return redirect(request.path)
    context = {"rehearsal": selectors.rehearsal_of(league, user), "parts": CAST.values()}
    return league_page(request, "rehearsals/offer.html", league, **context)


def _delete(request: HttpRequest, rehearsal: Rehearsal) -> HttpResponse:
    effects = [
        _("Its made-up students, bots, matches and grades are deleted. Your own league stays as it is.")
    ]
    if page := confirmation(
        request, _("Delete the rehearsal?"), effects=effects, button=_("Delete"), back=request.path
    ):
        return page
    user, original = signed_in(request), rehearsal.original
    making.delete_rehearsal(user, rehearsal)
    messages.success(request, _("%(name)s is deleted.") % {"name": rehearsal.league.name})
    return (
        redirect("rehearsal", original.slug)
        if original and original.is_organised_by(user)
        else redirect("leagues")
    )


@require_POST
@login_required
def view_as(request: HttpRequest) -> HttpResponse:
    """Starts or stops viewing the site as a made-up student."""
    user = signed_in(request)
    if "stop" in request.POST:
        viewed = viewing.find_sample(user, whole_number(request.COOKIES.get(viewing.COOKIE)))
        response = redirect(viewed.rehearsal if viewed else "home")
        response.delete_cookie(viewing.COOKIE)
        return response
    if (sample := viewing.find_sample(user, whole_number(request.POST.get("sample")))) is None:
        raise Http404
    page = request.POST.get("next", "")
    is_local = page.startswith("/") and url_has_allowed_host_and_scheme(page, allowed_hosts=None)
    response = redirect(page if is_local else reverse("course", args=[sample.rehearsal.league.slug]))
    viewing.start_viewing(response, sample)
    return response
