"""Answers a tournament page's polls as cheaply as what has changed allows.

A page has a frame, which depends on its reader, around the play, which is the same for everyone. The stamp
that a page sends back says when it was drawn, and in which state of each.
"""

import time
from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString

from arena.accounts.authentication import viewer
from arena.ladder.rows import with_own_rows_marked
from arena.tournaments.models import Tournament
from arena.web.live import drawn_once, stamp_of

_FRAME_SECONDS, _ORGANISERS_FRAME_SECONDS = 120, 10
"""A frame is drawn again after so long, for what raises no revision, such as an announcement."""
_CLOCK_SECONDS = 3


def live_page(
    request: HttpRequest,
    tournament: Tournament,
    play: Callable[[], str] | None,
    whole: Callable[[SafeString], HttpResponse],
    *,
    follows_games: bool = False,
) -> HttpResponse:
    """Answers with nothing, with the play alone, or with the whole page, which is given the play."""
    user, now = viewer(request), int(time.time())
    organising = tournament.league.is_organised_by(user)
    results = (tournament.revision, tournament.ranked_revision)
    is_due = tournament.is_scheduled and [
        at <= timezone.now() for at in (tournament.deadline, tournament.starts_at)
    ]
    frame = stamp_of(
        request,
        (tournament.status, tournament.logged, tournament.warned, is_due),
        # The last ranking ends the polls, and brings the link to the archive.
        results if organising or not (play and tournament.is_live) else None,
    )
    state = stamp_of(request, results, follows_games and now // _CLOCK_SECONDS)
    drawn_at, frame_had, state_had, *_ = [*request.headers.get("Live-Stamp", "").split("."), "", ""]
    age = now - int(drawn_at[:12]) if drawn_at.isdecimal() else _FRAME_SECONDS
    has_frame = frame_had == frame and age < (_ORGANISERS_FRAME_SECONDS if organising else _FRAME_SECONDS)
    if has_frame and state_had == state:
        return HttpResponse(status=204, headers={"Cache-Control": "no-store"})

    stamp, part = f"{drawn_at if has_frame else now}.{frame}.{state}", SafeString()
    if play:
        own = tournament.league.bots.owned_by(user).values_list("pk", flat=True) if user else []
        shared = drawn_once(request, (results, now // _CLOCK_SECONDS), play)
        part = format_html(
            '<div id="play" data-stamp="{}">{}</div>', stamp, with_own_rows_marked(shared, own)
        )
    if has_frame and play:
        return HttpResponse(part, headers={"HX-Retarget": "#play", "HX-Reselect": "#play"})
    request.live_stamp = stamp  # type: ignore[attr-defined]
    return whole(part)
