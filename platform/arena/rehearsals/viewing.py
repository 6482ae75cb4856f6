"""Shows the site as a made-up student sees it, to the organisers of their rehearsal and to nobody else.

The organiser stays the one who is signed in. A cookie only names the sample, and is checked at every request.
"""

from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template import Context
from django.urls import reverse
from django.utils.translation import gettext as _

from arena.accounts.authentication import viewer
from arena.accounts.models import User
from arena.leagues.models import organised_league_ids
from arena.rehearsals.cast import CAST
from arena.rehearsals.models import Sample
from arena.web.middleware import Handler
from arena.web.numbers import whole_number

COOKIE = "viewing-as"
_VIEWED = "arena.viewed_sample"
_ORGANISERS_OWN_ROUTES = ("view-as", "switch-language", "account_logout")


def find_sample(organiser: User | None, user_id: int | None) -> Sample | None:
    if not (organiser and user_id):
        return None
    samples = Sample.objects.filter(user=user_id, rehearsal__league__in=organised_league_ids(organiser))
    return samples.select_related("user", "rehearsal__league").first()


def start_viewing(response: HttpResponse, sample: Sample) -> None:
    response.set_cookie(
        COOKIE, str(sample.user_id), secure=settings.SESSION_COOKIE_SECURE, httponly=True, samesite="Lax"
    )


def view_as_a_sample(handle: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        if COOKIE not in request.COOKIES or request.path in map(reverse, _ORGANISERS_OWN_ROUTES):
            return handle(request)
        if (sample := find_sample(viewer(request), whole_number(request.COOKIES[COOKIE]))) is None:
            response = handle(request)
            response.delete_cookie(COOKIE)
            return response
        sample.user.is_active = True  # in memory alone, since the API serves only active accounts
        request.user, request.META[_VIEWED] = sample.user, sample
        return handle(request) if request.method in ("GET", "HEAD", "OPTIONS") else _refuse(request)

    return middleware


def _refuse(request: HttpRequest) -> HttpResponse:
    cause = _("You are viewing the site as a made-up student, so nothing can be changed. Stop viewing first.")
    if request.path.startswith("/api/") or "Page-Account" in request.headers:
        return JsonResponse({"detail": cause}, status=403)
    return render(
        request, "web/explained.html", {"heading": _("Nothing was changed"), "cause": cause}, status=403
    )


def viewing_panel(page: Context) -> dict[str, Any] | None:
    request = page.get("request")
    sample: Sample | None = request.META.get(_VIEWED) if request else None
    if sample is None:
        return None
    others = [(each.user_id, CAST[each.part].name) for each in sample.rehearsal.samples.all()]
    return {"viewed_id": sample.user_id, "samples": others}
