from rest_framework import serializers, viewsets
from rest_framework.exceptions import NotFound

from arena.leagues.forms import LIMITS
from arena.leagues.models import League


class LeagueSerializer(serializers.ModelSerializer[League]):
    rules = serializers.JSONField(source="rules_json")

    class Meta:
        model = League
        fields = ["slug", "name", "description", "rules", "players", "teams", "target", *LIMITS]


class LeagueViewSet(viewsets.ReadOnlyModelViewSet[League]):
    queryset = League.objects.all()
    serializer_class = LeagueSerializer
    lookup_field = "slug"
    lookup_value_regex = r"[-\w]+"


def league_named(slug: str) -> League:
    league = League.objects.filter(slug=slug).first() if slug.isprintable() else None
    if league is None:
        raise NotFound(f"There is no league {slug!r:.60}.")
    return league
