"""An evening's live table of results, for a projector."""

import math

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache

from arena.accounts.authentication import viewer
from arena.evenings.selectors import standings, state_of
from arena.evenings.views.pages import visible_evening
from arena.web.addresses import qr_code, whole_address
from arena.web.live import unchanged

_MAX_ROWS = 16


@never_cache
def evening_stage(request: HttpRequest, evening_id: int) -> HttpResponse:
    evening = visible_evening(request, evening_id, day=None)
    if answer := unchanged(request, state_of(evening)):
        return answer
    league, rows = evening.league, standings(evening)
    # The league's invitation is a secret, which only an organiser may choose to show the room.
    may_invite = league.is_organised_by(viewer(request)) and (evening.members_only or not league.is_public)
    invites = may_invite and "invite" in request.GET
    address = whole_address(request, league.invitation_path if invites else evening.get_absolute_url())
    context = {
        "evening": evening,
        "rows": rows[:_MAX_ROWS],
        "lines": math.ceil(len(rows[:_MAX_ROWS]) / 2),
        "more": len(rows[_MAX_ROWS:]),
        "may_invite": may_invite,
        "invites": invites,
        "address": address,
        "qr_code": qr_code(address),
    }
    return render(request, "stage/evening.html", context)
