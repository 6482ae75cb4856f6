from django.db.models import QuerySet
from rest_framework import generics, serializers

from arena.ladder.models import Rating
from arena.ladder.selectors import leaderboard
from arena.leagues.api import league_named
from arena.leagues.models import DEFAULT_SLUG


class RowSerializer(serializers.ModelSerializer[Rating]):
    rank = serializers.IntegerField()
    bot = serializers.IntegerField(source="version.bot_id")
    name = serializers.CharField(source="version.bot.name")
    owner = serializers.CharField(source="version.bot.owner_name")
    version = serializers.IntegerField(source="version.number")

    class Meta:
        model = Rating
        fields = ["rank", "bot", "name", "owner", "version", "elo", "low", "high", "games", "provisional"]


class LeaderboardView(generics.ListAPIView[Rating]):
    serializer_class = RowSerializer

    def get_queryset(self) -> QuerySet[Rating]:
        return leaderboard(league_named(self.request.query_params.get("league") or DEFAULT_SLUG))
