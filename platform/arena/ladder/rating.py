"""Fits a league's ratings to all its results, and stores the leaderboard."""

import time
from collections.abc import Collection, Mapping
from datetime import datetime, timedelta
from statistics import median
from typing import Any, NamedTuple

import numpy as np
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from arena.bots.models import ANCHOR, BENCHING_STREAK, Version
from arena.jobs.steps import Moment
from arena.ladder.contenders import neediest_of
from arena.ladder.models import Ladder, PastRating, Rating
from arena.ladder.pairing import firm_margin
from arena.ladder.starting_points import ancestors, predecessors, starting_points
from arena.leagues.models import League, Revision
from arena.matches.models import HeadToHead
from tablic.ratings import CENTRE, fit_deals

_QUICK_FIT_SECONDS = 0.2
_PAUSE_FOR_EACH_SECOND = timedelta(seconds=10)
_MAX_PAUSE = timedelta(minutes=30)
_NO_PAUSE = timedelta(days=-365)  # even if the clock is set back
_BATCH = 500
_UNNOTICED_ELO = 0.25
_STORED = ["rank", "elo", "low", "high", "games", "provisional", "firm_margin"]
_STORED += ["noted_games", "noted_elo", "earlier_elo"]


class _Stored(NamedTuple):
    elo: float
    low: float
    games: int


def ladders_behind_their_results(now: Moment) -> QuerySet[Ladder]:
    return Ladder.objects.filter(fitted_revision__lt=F("league__revision__number"))


def stale_ladders() -> QuerySet[Ladder]:
    """Returns the ladders to refit. One pauses after a slow fit, to take a tenth of a core at most."""
    now = timezone.now()
    stale = ladders_behind_their_results(now)
    return stale.exclude(next_fit__range=(now, now + _MAX_PAUSE)).select_related("league")


def refit(league: League) -> None:
    """Fits and stores a league's ratings. Any worker may at any time, and the latest fit is kept."""
    began, revision = time.process_time(), Revision.objects.get(league=league).number
    rows = Rating.objects.filter(league=league).values_list("version", "elo", "low", "games")
    earlier = {version: _Stored(elo, low, games) for version, elo, low, games in rows}
    totals = HeadToHead.objects.filter(league=league, batch=None)
    ratings = fitted_ratings(league, totals, {version: each.elo for version, each in earlier.items()})
    competing = set(league.bots.competing().values_list("active_version", flat=True))
    _mark_provisional(ratings, competing)
    listed = _listed(league, ratings, competing)
    for rank, rating in enumerate(sorted(listed, key=lambda each: (each.provisional, -each.low)), 1):
        rating.rank = rank
    seconds = time.process_time() - began
    pause = min(_PAUSE_FOR_EACH_SECOND * seconds, _MAX_PAUSE) if seconds > _QUICK_FIT_SECONDS else _NO_PAUSE
    _store(league, ratings, earlier, revision, timezone.now() + pause)
    ladder = Ladder.objects.filter(league=league)
    if (neediest := neediest_of(league)) is not None:
        ladder.update(neediest=neediest, rests_at_revision=0)  # its last shortlist may have run out
    elif ladder.filter(neediest__isnull=False).exists():
        ladder.update(neediest=None)


def fitted_ratings(
    league: League, totals: QuerySet[HeadToHead], earlier: Mapping[int, float] | None = None
) -> list[Rating]:
    """Fits ratings to these totals, leaving out disqualified bots. It stores nothing."""
    struck = Version.objects.filter(bot__league=league, bot__disqualified=True).values_list("pk", flat=True)
    read = totals.order_by().values_list(*HeadToHead.FITTED)
    # As tuples, millions of rows would take GiBs.
    rows: Any = np.fromiter(read.iterator(10_000), np.dtype((float, len(HeadToHead.FITTED))))
    rows = rows[~np.isin(rows[:, :2], list(struck)).any(axis=1)]
    versions, places = np.unique(rows[:, :2].astype(int).ravel(), return_inverse=True)
    sides = league.seating.sides
    games = dict(
        zip(versions.tolist(), np.bincount(places, rows[:, 2].repeat(2)) // (sides - 1), strict=True)
    )
    del places
    anchor = league.bots.filter(owner=None, name=ANCHOR).values_list("active_version", flat=True).first()
    fitted = fit_deals(rows, anchor, sides, earlier, starting_points(league, games.keys()))
    return [
        Rating(version_id=version, league_id=league.pk, games=int(games.get(version, 0)), **rating._asdict())
        for version, rating in fitted.items()
    ]


def _mark_provisional(ratings: list[Rating], competing: Collection[int | None]) -> None:
    middle = median([each.elo for each in ratings if each.version_id in competing] or [CENTRE])
    for rating in ratings:
        rating.firm_margin = firm_margin(rating.elo, middle)
        rating.provisional = rating.margin > rating.firm_margin or not rating.games


def _listed(league: League, ratings: list[Rating], competing: Collection[int | None]) -> list[Rating]:
    """Chooses each competing bot's row of the leaderboard.

    A firm predecessor keeps the row until the new version is firm too, or is clearly another strength.
    """
    earlier = predecessors(league)
    benched = Version.objects.filter(bot__league=league, faulty_streak__gte=BENCHING_STREAK)
    unfit = set(benched.values_list("pk", flat=True))
    firm = {each.version_id: each for each in ratings if not (each.provisional or each.version_id in unfit)}

    def row_for(own: Rating) -> Rating:
        before = next((firm[each] for each in ancestors(own.version_id, earlier) if each in firm), None)
        return before if own.provisional and before and own.low < before.elo < own.high else own

    return [row_for(rating) for rating in ratings if rating.version_id in competing]


def _store(
    league: League, ratings: list[Rating], earlier: Mapping[int, _Stored], revision: int, next_fit: datetime
) -> None:
    """Stores a fit in short transactions, and gives way once a later fit has begun to store.

    The leaderboard's rows come last, and together, so that readers never see two fits' ranks.
    """
    stored = Rating.objects.filter(league=league)
    ranks = dict(stored.values_list("version", "rank"))
    on_board = [each for each in ratings if each.rank or ranks.get(each.version_id)]
    others = [each for each in ratings if not each.rank and not ranks.get(each.version_id)]
    if len(others) > _BATCH:
        others = [each for each in others if _has_moved(each, earlier.get(each.version_id))]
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
            for start in range(0, len(on_board), _BATCH):
                _store_batch(on_board[start : start + _BATCH])


def _has_moved(rating: Rating, earlier: _Stored | None) -> bool:
    """Tells whether a past version's rating is worth writing again. Most in a large league are not."""
    if earlier is None or earlier.games != rating.games:
        return True
    return max(abs(earlier.elo - rating.elo), abs(earlier.low - rating.low)) > _UNNOTICED_ELO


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
        if rating.games and rating.games >= 1.1 * rating.noted_games:
            rating.earlier_elo = rating.noted_elo
            rating.noted_games, rating.noted_elo = rating.games, rating.elo
            figures = {name: getattr(rating, name) for name in ("version_id", "elo", "low", "high", "games")}
            points.append(PastRating(bot_id=bot_id, **figures))
    Rating.objects.bulk_create(
        ratings, update_conflicts=True, unique_fields=["version"], update_fields=_STORED
    )
    PastRating.objects.bulk_create(points)
