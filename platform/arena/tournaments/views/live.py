"""Answers the polls of a tournament's pages.

The results ("the play") are the same for all readers, and are rendered once.
"""

import time
from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.safestring import SafeString

from arena.accounts.authentication import viewer
from arena.bots.ownership import bots_by_author
from arena.tournaments.models import Tournament
from arena.web import live

_MAX_AGE_SECONDS, _ORGANISERS_MAX_AGE_SECONDS = 120, 10
"""A page is rendered again after this long, to show changes that raise no revision, such as announcements."""
_CLOCK_SECONDS = 3


def live_page(
    request: HttpRequest,
    tournament: Tournament,
    play: Callable[[], str] | None,
    whole: Callable[[SafeString], HttpResponse],
    *,
    follows_games: bool = False,
) -> HttpResponse:
    """Answers with 204 if nothing changed, with `play` if only the results did, or else with the `whole`
    page.
    """
    organising = tournament.league.is_organised_by(viewer(request))
    results = (tournament.revision, tournament.ranked_revision)
    is_due = tournament.is_scheduled and [
        at <= timezone.now() for at in (tournament.deadline, tournament.starts_at)
    ]
    state = (
        (tournament.status, tournament.logged, tournament.warned, is_due),
        # Render the whole page after the final ranking, to stop the polling and show the link to the archive.
        results if organising or not (play and tournament.is_live) else None,
    )
    clock = follows_games and time.time() // _CLOCK_SECONDS
    shared = live.SharedPart((results, clock), play, bots_by_author) if play else None
    max_age = _ORGANISERS_MAX_AGE_SECONDS if organising else _MAX_AGE_SECONDS
    return live.live_page(request, state, shared, whole, max_age=max_age)
