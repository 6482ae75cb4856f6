"""What becomes of games as they age, when a visitor signs in, and when an account or a bot goes."""

import contextlib
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from django.http import HttpRequest
from django.utils import timezone

from arena.accounts.models import User
from arena.accounts.services import lock_user
from arena.bots.models import Version
from arena.leagues.models import League
from arena.play.access import VISITOR_KEY
from arena.play.locking import delete_games, lock_for_deleting
from arena.play.models import DealerJob, HumanGame, Seat
from arena.play.places import IDLE
from arena.play.seating import discard, leave
from arena.web.hooks import Hook
from arena.web.refusal import Unavailable

KEPT = timedelta(days=30)
KEPT_FOR_VISITORS = timedelta(days=7)
VISITOR_SIGNED_IN: Hook[Callable[[str, User], None]] = Hook()
"""Is given the visitor's secret and the account, just before their seats pass to it."""


def adopt_visitors_games(request: HttpRequest, user: User, **details: Any) -> None:
    """Gives the games of a visitor to the account that they have just signed in to."""
    if secret := request.session.pop(VISITOR_KEY, ""):
        with transaction.atomic():
            lock_user(user)
            for follow_up in VISITOR_SIGNED_IN:
                follow_up(secret, user)
            already_seated = Seat.objects.filter(user=user).values("game")
            seats = Seat.objects.filter(visitor_secret=secret).exclude(game__in=already_seated)
            seats.update(user=user, visitor_secret="", guest_name="")


def clear_old_games() -> None:
    """Deletes old games. Those of events are kept, unless a visitor played them."""
    now, seats = timezone.now(), Seat.objects.filter(game=OuterRef("pk"))
    has_account, has_visitor = Exists(seats.exclude(user=None)), Exists(seats.exclude(visitor_secret=""))
    old = HumanGame.objects.filter(moved_at__lt=now - KEPT_FOR_VISITORS, awake_until__lt=now)
    delete_games(old.filter(has_visitor, ~has_account))
    expired = old.filter(closes_at=None, moved_at__lt=now - KEPT)
    with transaction.atomic():
        lock_for_deleting(expired)
        for abandoned in expired.exclude(turn=None):
            discard(abandoned)
        expired.delete()
    DealerJob.objects.exclude(status=DealerJob.Status.RUNNING).filter(created_at__lt=now - IDLE).delete()


def lock_games_of(user: User) -> None:
    """Locks the games that an account's deletion changes: its own, and those against its bots."""
    seats = Seat.objects.filter(Q(user=user) | Q(version__in=Version.objects.filter(bot__owner=user)))
    lock_for_deleting(HumanGame.objects.filter(pk__in=seats.values("game")))


def leave_every_table(user: User) -> None:
    """Deletes an account's games. Those that friends have too go on without it."""
    for seat in Seat.objects.filter(user=user, has_left=False).select_related("game", "user"):
        if seat.game.is_in_event:
            seat.game.delete()
        else:
            with contextlib.suppress(Unavailable):  # it has just been closed
                leave(seat)


def close_games_in(league: League) -> None:
    """Stops the games of a league that is being deleted, since its bots go before its tables do."""
    delete_games(HumanGame.objects.filter(league=league).exclude(turn=None))


def close_games_with(version: Version) -> None:
    """Deletes the games of a bot whose program is being erased. An event's finished games are kept."""
    games = HumanGame.objects.filter(seats__version__bot=version.bot_id)
    delete_games(games.filter(closes_at=None))
    for kept in games.exclude(fault=None):
        kept.row.update(fault=kept.fault | {"message": "", "explained": "", "explained_message": None})
