"""Limits how many games run their bots at once. An active game holds a place, and an idle one frees it."""

from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, Min, OuterRef, Q, QuerySet
from django.utils import timezone

from arena.jobs.broker import dispatch_soon
from arena.jobs.hosts import answering_hosts
from arena.jobs.models import Job
from arena.leagues.models import League
from arena.play.models import DealerJob, HumanGame, Seat

IDLE = timedelta(minutes=3)
VISITORS_SHARE = 0.75
"""The share of places open to visitors, who can evade their own limit by clearing cookies."""
_RESERVED_OPEN_FILES = 256
_FILES_PER_TABLE = 3 * 8
"""A running bot holds up to six open files, and more while it starts."""


def keep_awake(human_game: HumanGame) -> bool:
    """Gets or renews the game's place, and makes sure that it has a dealer. False if the site is full."""
    if not keep_place(human_game):
        return False
    needs_dealer = human_game.has_bots and not human_game.is_waiting
    if needs_dealer and not _dealers_at_work().filter(pk=human_game.dealer_id or 0).exists():
        call_dealer(human_game)
    return True


def keep_place(human_game: HumanGame) -> bool:
    """Gets or renews the game's place. One without bots runs nothing, so it never waits for a place."""
    now = timezone.now()
    if human_game.awake_until <= now and human_game.has_bots:
        with transaction.atomic():
            lock_places()
            if not has_room(for_visitor=not any(seat.user_id for seat in human_game.seated)):
                return False
            _extend(human_game)
    elif human_game.awake_until < now + IDLE * 0.9:  # spares most requests a write
        _extend(human_game)
    return True


@transaction.atomic
def call_dealer(human_game: HumanGame) -> None:
    """Queues a dealer job for the game. If a dealer is already running, it takes the game over."""
    if not _dealers_at_work().exists():
        dispatch_soon()
    human_game.dealer = DealerJob.objects.create()
    human_game.row.update(dealer=human_game.dealer)


def _dealers_at_work() -> QuerySet[DealerJob]:
    holds_lease = Q(status=Job.Status.RUNNING, lease_until__gt=timezone.now())
    return DealerJob.objects.filter(Q(status=Job.Status.QUEUED) | holds_lease)


def lock_places() -> None:
    """Keeps two from getting the last place. It comes before any league's lock."""
    League.objects.select_for_update(no_key=True).values("pk").first()


def has_room(*, for_visitor: bool) -> bool:
    awake = HumanGame.objects.filter(awake_until__gt=timezone.now())
    places = _number_of_places()
    has_account = Exists(Seat.objects.filter(game=OuterRef("pk")).exclude(user=None))
    if for_visitor and awake.exclude(has_account).count() >= places * VISITORS_SHARE:
        return False
    return awake.count() < places


def _number_of_places() -> int:
    """Returns how many games may be active at once.

    One dealer may end up running them all, so they must fit in every worker's limit on open files.
    """
    open_files = answering_hosts().aggregate(least=Min("open_files"))["least"]
    if open_files is None:
        return int(settings.MAX_TABLES)
    return int(min(settings.MAX_TABLES, max((open_files - _RESERVED_OPEN_FILES) // _FILES_PER_TABLE, 1)))


def _extend(human_game: HumanGame) -> None:
    human_game.awake_until = timezone.now() + IDLE
    HumanGame.objects.filter(pk=human_game.pk).exclude(awaits=HumanGame.Awaits.NOBODY).update(
        awake_until=human_game.awake_until
    )
