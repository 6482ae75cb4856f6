from django.db.models import QuerySet
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.exceptions import NotAuthenticated, NotFound, PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response

from arena.accounts.authentication import signed_in, viewer
from arena.bots.models import Bot
from arena.leagues.api import league_named
from arena.matches.files import log_of, record_for
from arena.matches.models import Match
from arena.matches.queueing import queue_friendly
from arena.matches.selectors import matches_of, matches_with_bots
from arena.web.converters import ID_PATTERN
from arena.web.refusal import Refusal


def _id_field() -> serializers.IntegerField:
    return serializers.IntegerField(min_value=0, max_value=2**63 - 1, required=False)


class MatchSerializer(serializers.ModelSerializer[Match]):
    league = serializers.CharField(source="league.slug")
    rated = serializers.BooleanField(source="is_rated")
    seed = serializers.CharField(source="public_seed")
    bots = serializers.SerializerMethodField()
    versions = serializers.SerializerMethodField()
    wins = serializers.SerializerMethodField()
    faults = serializers.SerializerMethodField()
    round = serializers.IntegerField(default=None)

    class Meta:
        model = Match
        fields = [
            "id",
            "league",
            "status",
            "rated",
            "bots",
            "versions",
            "wins",
            "draws",
            "faults",
            "round",
            "deals",
            "target",
            "seed_hash",
            "seed",
            "created_at",
            "ended_at",
        ]

    def get_bots(self, match: Match) -> list[int]:
        return [each.version.bot_id for each in match.participants.all()]

    def get_versions(self, match: Match) -> list[int]:
        return [each.version.number for each in match.participants.all()]

    def get_wins(self, match: Match) -> list[int]:
        return [each.wins for each in match.participants.all()]

    def get_faults(self, match: Match) -> list[int]:
        return [each.faults for each in match.participants.all()]


class FilterSerializer(serializers.Serializer[None]):
    bot = _id_field()
    tournament = _id_field()
    league = serializers.CharField(required=False)
    status = serializers.ChoiceField(Match.Status.choices, required=False)


class FriendlySerializer(serializers.Serializer[None]):
    bots = serializers.ListField(child=_id_field(), min_length=2, max_length=4)

    def validate_bots(self, ids: list[int]) -> list[Bot]:
        found = Bot.objects.in_bulk(ids)
        if missing := [each for each in ids if each not in found]:
            raise Refusal(f"There is no bot {missing[0]}.", "bots")
        return [found[each] for each in ids]


class MatchViewSet(viewsets.ReadOnlyModelViewSet[Match]):
    serializer_class = MatchSerializer
    lookup_value_regex = ID_PATTERN

    def get_queryset(self) -> QuerySet[Match]:
        filters = FilterSerializer(data=self.request.query_params)
        filters.is_valid(raise_exception=True)
        wanted = filters.validated_data
        matches = matches_of(wanted["bot"]) if "bot" in wanted else matches_with_bots()
        if "league" in wanted:
            matches = matches.filter(league=league_named(wanted["league"]))
        if "status" in wanted:
            matches = matches.filter(status=wanted["status"])
        return matches.none() if "tournament" in wanted else matches  # no match belongs to a tournament

    def create(self, request: Request) -> Response:
        form = FriendlySerializer(data=request.data)
        form.is_valid(raise_exception=True)
        match = queue_friendly(signed_in(request), form.validated_data["bots"])
        return Response(self.get_serializer(match).data, 201)

    @action(detail=True)
    def record(self, request: Request, pk: str) -> Response:
        disposition = f'attachment; filename="match-{pk}.json"'
        return Response(
            record_for(self._finished(), viewer(request)), headers={"Content-Disposition": disposition}
        )

    @action(detail=True)
    def logs(self, request: Request, pk: str) -> Response:
        user = viewer(request)
        if user is None:
            raise NotAuthenticated
        own = [each for each in self._finished().participants.all() if each.version.bot.confides_in(user)]
        if not own:
            raise PermissionDenied("Logs are shown to a bot's owner and the league's organisers.")
        results = [
            {"bot": each.version.bot_id, "position": each.position, "log": log_of(each)} for each in own
        ]
        return Response({"next": None, "results": results})

    def _finished(self) -> Match:
        match = self.get_object()
        if not match.is_finished:
            raise NotFound(f"This match has not finished: its status is {match.status}.")
        return match
