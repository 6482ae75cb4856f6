from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from arena.accounts.authentication import viewer
from arena.bots.access import visible_bot
from arena.bots.models import Bot
from arena.ladder import selectors
from arena.ladder.models import PastRating, Rating
from arena.leagues.access import require_ratings
from arena.leagues.models import League
from arena.leagues.selectors import named_or_default_league
from arena.matches.models import Statistics
from arena.web.sheets import sheet

_LEAGUE = OpenApiParameter("league", description="A slug; `basic` if left out.")
_SEARCH = OpenApiParameter("search", description="Part of a bot's name or its owner's.")


class RowSerializer(serializers.ModelSerializer[Rating]):
    bot = serializers.IntegerField(source="version.bot_id")
    name = serializers.CharField(source="version.bot.name")
    owner = serializers.CharField(source="version.bot.owner_name")
    version = serializers.IntegerField(source="version.number")
    language = serializers.CharField(source="version.source.language")
    trend = serializers.IntegerField()
    provisional = serializers.BooleanField()

    class Meta:
        model = Rating
        fields = [
            "rank",
            "bot",
            "name",
            "owner",
            "version",
            "language",
            "elo",
            "low",
            "high",
            "trend",
            "games",
            "provisional",
        ]


class ResultSerializer(serializers.Serializer[None]):
    bot = serializers.IntegerField(source="opponent.bot_id")
    name = serializers.CharField(source="opponent.bot.name")
    owner = serializers.CharField(source="opponent.bot.owner_name")
    version = serializers.IntegerField(source="opponent.number")
    games = serializers.IntegerField()
    wins = serializers.FloatField(help_text="Against that bot. A shared place is half.")


class CrosstableRowSerializer(RowSerializer):
    against = ResultSerializer(many=True)

    class Meta(RowSerializer.Meta):
        fields = [*RowSerializer.Meta.fields, "against"]


class PastRatingSerializer(serializers.ModelSerializer[PastRating]):
    version = serializers.IntegerField(source="version.number")

    class Meta:
        model = PastRating
        fields = ["at", "version", "elo", "low", "high", "games"]


class StatisticsSerializer(serializers.ModelSerializer[Statistics]):
    version = serializers.IntegerField(source="version.number")
    points_a_round = serializers.FloatField()
    sweeps_a_round = serializers.FloatField()
    ms_a_decision = serializers.FloatField()
    slowest_ms = serializers.FloatField(source="slowest_decision_ms")

    class Meta:
        model = Statistics
        fields = [
            "version",
            "games",
            "wins",
            "faults",
            "points_a_round",
            "sweeps_a_round",
            "ms_a_decision",
            "slowest_ms",
            "peak_memory_mib",
        ]


class _RatingsView(generics.ListAPIView[Any]):
    """Refuses where the leaderboard is hidden."""

    queryset = Rating.objects.none()
    filter_backends = ()

    def league(self) -> League:
        league = named_or_default_league(viewer(self.request), self.request.query_params.get("league"))
        require_ratings(viewer(self.request), league)
        return league

    def bot(self) -> Bot:
        bot = visible_bot(viewer(self.request), self.kwargs["id"])
        require_ratings(viewer(self.request), bot.league)
        return bot


@extend_schema(parameters=[_LEAGUE, _SEARCH])
class LeaderboardView(_RatingsView):
    """By the interval's low end, with provisional bots last."""

    serializer_class = RowSerializer

    def get_queryset(self) -> QuerySet[Rating]:
        return selectors.leaderboard(self.league(), self.request.query_params.get("search", ""))


class LeaderboardSheetView(LeaderboardView):
    """The whole leaderboard, for a spreadsheet."""

    pagination_class = None

    @extend_schema(responses={(200, "text/csv"): OpenApiTypes.STR})
    def get(self, request: Request) -> HttpResponse:  # type: ignore[override]
        rows = RowSerializer(self.get_queryset(), many=True).data
        cells = ([round(cell) if isinstance(cell, float) else cell for cell in row.values()] for row in rows)
        return sheet(f"{self.league().slug}-leaderboard.csv", [RowSerializer.Meta.fields, *cells])


class CrosstableView(LeaderboardView):
    """A page of the leaderboard, with each bot's results against the others on that page.

    `bots/ID/opponents/` has the results against everyone.
    """

    serializer_class = CrosstableRowSerializer

    def list(self, request: Request) -> Response:
        page = self.paginate_queryset(self.get_queryset()) or []
        for rating, results in zip(page, selectors.crosstable(page, page), strict=True):
            rating.against = [result for result in results if result]  # type: ignore[attr-defined]
        return self.get_paginated_response(self.get_serializer(page, many=True).data)


class HistoryView(_RatingsView):
    """A bot's ratings, oldest first."""

    serializer_class = PastRatingSerializer

    def get_queryset(self) -> QuerySet[PastRating]:
        return selectors.history(self.bot())


class StatisticsView(_RatingsView):
    """Totals over the ladder games of each of a bot's versions."""

    serializer_class = StatisticsSerializer

    def get_queryset(self) -> QuerySet[Statistics]:
        return (
            Statistics.objects.filter(version__bot=self.bot()).select_related("version").order_by("version")
        )


class OpponentsView(_RatingsView):
    """The active version's results, by opponent. Disqualified opponents are left out."""

    serializer_class = ResultSerializer

    def list(self, request: Request, id: int) -> Response:
        version = self.bot().active_version
        pairs = self.paginate_queryset(selectors.pairs_of(version)) or []
        results = selectors.results_of(version, pairs) if version else []
        return self.get_paginated_response(self.get_serializer(results, many=True).data)
