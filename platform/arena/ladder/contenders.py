"""Reads the versions that may play a ladder's next match. Of a large league, it reads only a few hundred."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from random import Random
from statistics import median

from django.db.models import QuerySet

from arena.bots.models import ANCHOR, BENCHING_STREAK, Bot, Version
from arena.ladder.models import Ladder, Rating
from arena.ladder.pairing import FIRM_MARGIN, UNRATED_MARGIN, Contender, in_order_of_need
from arena.leagues.models import League
from arena.matches.durations import SECONDS_A_SEAT
from tablic.ratings import CENTRE

LARGE_LEAGUE = 400
"""With more competing bots than this, a ladder chooses among a shortlist."""
_NEW_VERSION_MARGIN = 180
_NEEDIEST, _NEWEST, _AT_RANDOM = 200, 50, 150


def fit_to_play(bots: QuerySet[Bot]) -> QuerySet[Bot]:
    return bots.filter(active_version__faulty_streak__lt=BENCHING_STREAK)


def shortlist(ladder: Ladder, random: Random) -> QuerySet[Bot]:
    """Returns a small league's competing bots, or some of a large one's.

    Those are the house bots, the neediest at the last fit, the latest uploads, and a sample of the
    leaderboard to pick opponents from.
    """
    league = ladder.league
    if ladder.neediest is None:
        return league.bots.competing()
    ranked = Rating.objects.filter(league=league, rank__isnull=False)
    last_rank = ranked.order_by("-rank").values_list("rank", flat=True).first() or 0
    sample = ranked.filter(rank__in=random.sample(range(1, last_rank + 1), min(last_rank, _AT_RANDOM)))
    latest = Version.objects.order_by("-pk").values_list("pk", flat=True)[:_NEWEST]
    versions = [*ladder.neediest, *latest, *sample.values_list("version", flat=True)]
    chosen = (
        Bot.objects.competing().filter(active_version__in=versions).order_by().values_list("pk", "league")
    )
    return Bot.objects.filter(pk__in=[bot for bot, its_league in chosen if its_league == league.pk])


def contenders_among(bots: QuerySet[Bot], games_under_way: Mapping[int, int]) -> list[Contender]:
    teams: defaultdict[int, frozenset[int]] = defaultdict(frozenset)
    for bot, user in Bot.teammates.through.objects.filter(bot__in=bots).values_list("bot", "user"):
        teams[bot] |= {user}
    fields = ("rating__elo", "rating__low", "rating__firm_margin", "statistics__games", "statistics__cpu_ms")
    versions = Version.objects.filter(active_in__in=bots).order_by("pk")
    rows = list(versions.values_list("pk", "bot", "bot__owner", "bot__name", *fields))
    usual_seconds = median([seconds_a_game(cpu_ms, games) for *_, games, cpu_ms in rows if games] or [1])
    # Until the next fit, the leaderboard still holds the rating of a new version's predecessor.
    unrated = [bot for _, bot, _, _, elo, *_ in rows if elo is None]
    earlier = dict(
        Rating.objects.filter(version__bot__in=unrated, rank__isnull=False).values_list("version__bot", "elo")
    )
    return [
        Contender(
            version,
            owner,
            earlier.get(bot, CENTRE) if elo is None else elo,
            (_NEW_VERSION_MARGIN if bot in earlier else UNRATED_MARGIN) if elo is None else elo - low,
            (games or 0) + games_under_way.get(version, 0),
            owner is None and name == ANCHOR,
            teams[bot],
            seconds_a_game(cpu_ms, games) if games else usual_seconds,
            firm or FIRM_MARGIN,
        )
        for version, bot, owner, name, elo, low, firm, games, cpu_ms in rows
    ]


def seconds_a_game(cpu_ms: float | None, games: int | None) -> float:
    """Gives what a version costs for each game, from its totals."""
    return SECONDS_A_SEAT + (cpu_ms or 0) / 1000 / (games or 1)


def neediest_of(league: League) -> list[int] | None:
    """Lists the house bots' versions and those that most need games. None for a league that is not large."""
    competing = league.bots.competing()
    if competing[: LARGE_LEAGUE + 1].count() <= LARGE_LEAGUE:
        return None
    contenders = contenders_among(fit_to_play(competing), {})
    house = [each for each in contenders if each.owner is None]
    return [each.version for each in (*house, *in_order_of_need(contenders, Counter())[:_NEEDIEST])]
