"""Answers a tournament page's polls as cheaply as what has changed allows.

A page has a frame, which depends on its reader, around the play, which is the same for everyone. The stamp
that a page sends back says when it was drawn, in which state of each, and which bots it marks as its own.
"""

import re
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
_STAMP = re.compile(r"([0-9]{1,12})\.(\w+)\.(\w+)\.([0-9-]{0,2000})")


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
    had = _STAMP.fullmatch(request.headers.get("Live-Stamp", ""))
    drawn_at, frame_had, state_had, own = had.groups() if had else ("0", "", "", "")
    age = now - int(drawn_at)
    has_frame = frame_had == frame and age < (_ORGANISERS_FRAME_SECONDS if organising else _FRAME_SECONDS)
    if has_frame and state_had == state:
        return HttpResponse(status=204, headers={"Cache-Control": "no-store"})

    if not has_frame:
        bots = (
            tournament.league.bots.owned_by(user).filter(entries__tournament=tournament)
            if user and play
            else []
        )
        drawn_at, own = str(now), "-".join(str(bot.pk) for bot in bots)
    stamp, part = f"{drawn_at}.{frame}.{state}.{own}", SafeString()
    if play:
        shared = drawn_once(request, (results, now // _CLOCK_SECONDS), play)
        marked = with_own_rows_marked(shared, map(int, re.findall("[0-9]{1,18}", own)))
        part = format_html('<div id="play" data-stamp="{}">{}</div>', stamp, marked)
    if has_frame and play:
        return HttpResponse(part, headers={"HX-Retarget": "#play", "HX-Reselect": "#play"})
    request.live_stamp = stamp  # type: ignore[attr-defined]
    return whole(part)
