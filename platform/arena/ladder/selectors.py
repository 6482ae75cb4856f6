"""What the dashboards read. None of it grows with the number of games."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import Exists, F, OuterRef, Prefetch, Q, QuerySet, Sum

from arena.bots.models import Bot, BotQuerySet, Version
from arena.ladder.models import PastRating, Rating
from arena.leagues.events import Placing
from arena.leagues.models import League
from arena.matches.models import HeadToHead
from arena.web.text import has_words

CROSSTABLE_SIZE = 20
_WITH_DISQUALIFIED = Q(first__bot__disqualified=True) | Q(second__bot__disqualified=True)


class OpponentResult(NamedTuple):
    opponent: Version
    games: int
    wins: float

    @property
    def percent(self) -> float:
        return 100 * self.wins / self.games


def ranked() -> QuerySet[Rating]:
    return (
        Rating.objects.filter(rank__isnull=False)
        .select_related("version__bot__owner", "version__source")
        .order_by("rank")
    )


def leaderboard(league: League, search: str = "") -> QuerySet[Rating]:
    rows = ranked().filter(league=league)
    return rows.filter(has_words("version__bot__search_text", search)) if search else rows


def top_of_the_leaderboard(league: League) -> list[Placing]:
    placings = []
    for row in leaderboard(league)[:3]:
        bot = row.version.bot
        owner = bot.owner.username if bot.owner else ""
        placings.append(
            Placing(row.rank or 0, bot.name, round(row.elo), owner, bot.pk, is_provisional=row.provisional)
        )
    return placings


def with_shown_ratings(bots: BotQuerySet) -> BotQuerySet:
    """Gives each bot `shown_versions`. The first has its row of the leaderboard, or else is active."""
    shown = Version.objects.filter(Q(rating__rank__isnull=False) | Q(active_in__isnull=False))
    first = shown.select_related("rating").order_by(F("rating__rank").asc(nulls_last=True))
    return bots.prefetch_related(Prefetch("versions", first, to_attr="shown_versions"))


def waiting_bots(league: League, search: str = "") -> QuerySet[Bot]:
    """Returns the competing bots that have no result yet."""
    has_a_row = Exists(Rating.objects.filter(version__bot=OuterRef("pk"), rank__isnull=False))
    bots = (
        league.bots.competing()
        .filter(active_version__rating__rank=None)
        .exclude(has_a_row)
        .select_related("owner")
    )
    return bots.filter(has_words("search_text", search))


def bots_off_the_ladder(league: League, search: str) -> QuerySet[Bot]:
    """Finds the bots that are retired or disqualified, or have no version that plays."""
    bots = league.bots.exclude(pk__in=league.bots.competing()).select_related("owner")
    return bots.filter(has_words("search_text", search)).order_by("-pk")


def crosstable(rows: Sequence[Rating], columns: Sequence[Rating]) -> list[list[OpponentResult | None]]:
    """Returns each row's results against each column."""
    ids = {rating.version_id for rating in (*rows, *columns)}
    pairs = HeadToHead.objects.filter(first__in=ids, second__in=ids).only(
        "first", "second", "games", "first_wins", "batch"
    )
    totals = {(pair.first_id, pair.second_id): pair for pair in pairs if pair.batch_id is None}

    def result(own: int, other: Version) -> OpponentResult | None:
        pair = totals.get((min(own, other.pk), max(own, other.pk)))
        return OpponentResult(other, pair.games, pair.wins_of(own)) if pair else None

    return [[result(row.version_id, column.version) for column in columns] for row in rows]


def pairs_of(version: Version | None) -> QuerySet[HeadToHead]:
    """Returns the totals that count for a version's rating, most played first."""
    pairs = _ladder_pairs(version).exclude(_WITH_DISQUALIFIED)
    return pairs.prefetch_related("first__bot__owner", "second__bot__owner").order_by("-games", "-id")


def games_not_counted(version: Version) -> int:
    """Counts a version's games against bots that have since been disqualified."""
    return int(
        _ladder_pairs(version).filter(_WITH_DISQUALIFIED).aggregate(all=Sum("games", default=0))["all"]
    )


def _ladder_pairs(version: Version | None) -> QuerySet[HeadToHead]:
    return HeadToHead.objects.filter(Q(first=version) | Q(second=version)).exclude(batch__gt=0)


def results_of(version: Version, pairs: Sequence[HeadToHead]) -> list[OpponentResult]:
    return [
        OpponentResult(
            pair.second if pair.first_id == version.pk else pair.first, pair.games, pair.wins_of(version.pk)
        )
        for pair in pairs
    ]


def history(bot: Bot) -> QuerySet[PastRating]:
    return PastRating.objects.filter(bot=bot).select_related("version")


def histories(bot_ids: Sequence[int]) -> list[list[PastRating]]:
    found: dict[int, list[PastRating]] = {bot_id: [] for bot_id in bot_ids}
    for point in PastRating.objects.filter(bot__in=bot_ids).only("bot", "at", "elo").order_by("at"):
        found[point.bot_id].append(point)
    return list(found.values())


def rivals(bot: Bot, search: str) -> QuerySet[Bot]:
    """Lists the league's other bots, best first."""
    others = bot.league.bots.exclude(pk=bot.pk).filter(has_words("search_text", search))
    by_rank = F("active_version__rating__rank").asc(nulls_last=True)
    return others.select_related("owner", "active_version__rating").order_by(by_rank, "pk")
