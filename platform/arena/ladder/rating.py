"""Fits a league's ratings to all its results."""

from collections import Counter

from django.db import transaction
from django.db.models import Sum

from arena.bots.models import ANCHOR, Bot
from arena.ladder.models import Ladder, Rating
from arena.leagues.models import League
from arena.matches.models import HeadToHead
from tablic.ratings import fit


def refit_if_stale(league: League) -> None:
    """Safe at any time and from any worker: a fit is stored only if it rests on more games than the last."""
    totals = HeadToHead.objects.filter(league=league)
    ladder, _ = Ladder.objects.get_or_create(league=league)
    if totals.aggregate(games=Sum("games", default=0))["games"] == ladder.fitted_games:
        return
    rows = list(totals.order_by("first", "second").values_list("first", "second", "first_wins", "games"))
    ratings = _fitted(league, rows)
    seen = sum(games for *_, games in rows)
    with transaction.atomic():
        if Ladder.objects.filter(league=league, fitted_games__lt=seen).update(fitted_games=seen):
            Rating.objects.bulk_create(
                ratings,
                update_conflicts=True,
                unique_fields=["version"],
                update_fields=["elo", "low", "high", "games"],
            )


def _fitted(league: League, rows: list[tuple[int, int, float, int]]) -> list[Rating]:
    pair_results: Counter[int] = Counter()
    for first, second, _, games in rows:
        pair_results.update({first: games, second: games})
    anchor = (
        Bot.objects.filter(league=league, owner=None, name=ANCHOR)
        .values_list("active_version", flat=True)
        .first()
    )
    results = [(first, second, wins, games - wins) for first, second, wins, games in rows]
    opponents = league.seating.sides - 1
    return [
        Rating(
            version_id=version, league=league, games=pair_results[version] // opponents, **rating._asdict()
        )
        for version, rating in fit(results, anchor if anchor in pair_results else None).items()
    ]
