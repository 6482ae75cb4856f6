"""Fits a league's ratings to all its results, and stores the leaderboard."""

import time
from collections import Counter
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from arena.bots.models import ANCHOR, Version
from arena.ladder.models import Ladder, PastRating, Rating
from arena.leagues.models import League, Revision
from arena.matches.models import HeadToHead
from tablic.ratings import fit_deals

_QUICK_FIT_SECONDS = 0.2
_PAUSE_FOR_EACH_SECOND = timedelta(seconds=10)
_LONGEST_PAUSE = timedelta(minutes=30)
_NO_PAUSE = timedelta(days=-365)  # even if the clock is set back
_BATCH = 500
_STORED = ["rank", "elo", "low", "high", "games", "noted_games", "noted_elo", "earlier_elo"]


def stale_ladders() -> QuerySet[Ladder]:
    """Returns the ladders to refit. One pauses after a slow fit, to take a tenth of a core at most."""
    now = timezone.now()
    stale = Ladder.objects.filter(fitted_revision__lt=F("league__revision__number"))
    return stale.exclude(next_fit__range=(now, now + _LONGEST_PAUSE)).select_related("league")


def refit(league: League) -> None:
    """Safe at any time and from any worker: only a fit of a later revision replaces the last."""
    began, revision = time.process_time(), Revision.objects.get(league=league).number
    ratings = fitted_ratings(league, HeadToHead.objects.filter(league=league, batch=None))
    competing = set(league.bots.competing().values_list("active_version", flat=True))
    listed = [rating for rating in ratings if rating.version_id in competing]
    for rank, rating in enumerate(sorted(listed, key=lambda each: (each.provisional, -each.low)), 1):
        rating.rank = rank
    seconds = time.process_time() - began
    pause = (
        min(_PAUSE_FOR_EACH_SECOND * seconds, _LONGEST_PAUSE) if seconds > _QUICK_FIT_SECONDS else _NO_PAUSE
    )
    _store(league, ratings, revision, timezone.now() + pause)


def fitted_ratings(league: League, totals: QuerySet[HeadToHead]) -> list[Rating]:
    """Not yet stored, and without disqualified bots."""
    struck = set(
        Version.objects.filter(bot__league=league, bot__disqualified=True).values_list("pk", flat=True)
    )
    rows = totals.order_by().values_list("first", "second", "games", "first_wins", "deals", "squares")
    counted = [row for row in rows if row[0] not in struck and row[1] not in struck]
    pair_results: Counter[int] = Counter()
    for row in counted:
        pair_results[row[0]] += row[2]
        pair_results[row[1]] += row[2]
    anchor = league.bots.filter(owner=None, name=ANCHOR).values_list("active_version", flat=True).first()
    sides = league.seating.sides
    return [
        Rating(
            version_id=version, league=league, games=pair_results[version] // (sides - 1), **rating._asdict()
        )
        for version, rating in fit_deals(counted, anchor, sides).items()
    ]


def _store(league: League, ratings: list[Rating], revision: int, next_fit: datetime) -> None:
    """Stores a fit in short transactions, and gives way once a later fit has begun to store.

    The leaderboard's rows come last, and together, so that readers never see two fits' ranks.
    """
    stored = Rating.objects.filter(league=league)
    ranks = dict(stored.values_list("version", "rank"))
    on_board = [each for each in ratings if each.rank or ranks.get(each.version_id)]
    others = [each for each in ratings if not each.rank and not ranks.get(each.version_id)]
    ladder = Ladder.objects.filter(
        league=league, fitted_revision__lt=revision, storing_revision__lte=revision
    )
    for start in range(0, len(others), _BATCH):
        with transaction.atomic():
            if not ladder.update(storing_revision=revision):
                return
            _store_batch(others[start : start + _BATCH])
    with transaction.atomic():
        if ladder.update(storing_revision=revision, fitted_revision=revision, next_fit=next_fit):
            stored.filter(rank__isnull=False).update(rank=None)
            stored.filter(version__in=ranks.keys() - {each.version_id for each in ratings}).delete()
            _store_batch(on_board)


def _store_batch(ratings: list[Rating]) -> None:
    """Writes ratings, and adds a point to the history of each whose games have grown by a tenth."""
    versions = Version.objects.filter(pk__in=[each.version_id for each in ratings]).order_by()
    rows = versions.values_list(
        "pk", "bot", "rating__noted_games", "rating__noted_elo", "rating__earlier_elo"
    )
    noted, points = {row[0]: row[1:] for row in rows}, []
    for rating in ratings:
        bot_id, games, rating.noted_elo, rating.earlier_elo = noted[rating.version_id]
        rating.noted_games = games or 0
        if rating.games >= 1.1 * rating.noted_games:
            rating.earlier_elo = rating.noted_elo
            rating.noted_games, rating.noted_elo = rating.games, rating.elo
            figures = {name: getattr(rating, name) for name in ("version_id", "elo", "low", "high", "games")}
            points.append(PastRating(bot_id=bot_id, **figures))
    Rating.objects.bulk_create(
        ratings, update_conflicts=True, unique_fields=["version"], update_fields=_STORED
    )
    PastRating.objects.bulk_create(points)
