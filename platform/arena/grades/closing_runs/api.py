from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from arena.accounts.authentication import signed_in
from arena.grades.closing_runs import grades, running
from arena.grades.models import ClosingRun, Grade
from arena.leagues.league_api import LeagueView
from arena.web.api import paged, valid
from arena.web.converters import ID_PATTERN
from arena.web.sheets import sheet


class ProgressSerializer(serializers.Serializer[Any]):
    status = serializers.CharField()
    played = serializers.IntegerField()
    matches = serializers.IntegerField()
    expected_end = serializers.DateTimeField(allow_null=True)

    def get_attribute(self, instance: ClosingRun) -> Any:
        return grades.progress(instance)


class ClosingRunSerializer(serializers.ModelSerializer[ClosingRun]):
    id = serializers.IntegerField(source="pk", read_only=True)
    games = serializers.IntegerField(
        min_value=1,
        max_value=running.MAX_GAMES,
        default=running.DEFAULT_GAMES,
        write_only=True,
        help_text="Against each house bot.",
    )
    progress = ProgressSerializer(read_only=True)

    class Meta:
        model = ClosingRun
        fields = ["id", "created_at", "games", "games_each", "progress"]
        read_only_fields = ["created_at", "games_each"]


class GradeSerializer(serializers.Serializer[Grade]):
    member = serializers.CharField(source="member.username")
    bot = serializers.IntegerField(source="bot_id", allow_null=True)
    games = serializers.IntegerField()
    elo = serializers.FloatField(allow_null=True)
    low = serializers.FloatField(allow_null=True)
    high = serializers.FloatField(allow_null=True)
    beaten = serializers.ListField(child=serializers.CharField())
    note = serializers.CharField(help_text="Empty, or disqualified, rejected, retired or no bot.")


class ClosingRunViewSet(LeagueView, viewsets.ReadOnlyModelViewSet[ClosingRun]):
    """The frozen versions, played on new seeds with equal games for all."""

    queryset = ClosingRun.objects.none()
    serializer_class = ClosingRunSerializer
    lookup_value_regex = ID_PATTERN

    def get_queryset(self) -> QuerySet[ClosingRun]:
        return self.league.closing_runs.all()

    def create(self, request: Request, slug: str) -> Response:
        run = running.start_closing_run(
            signed_in(request), self.league, valid(ClosingRunSerializer(data=request.data))["games"]
        )
        return Response(ClosingRunSerializer(run).data, 201)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def cancel(self, request: Request, slug: str, pk: str) -> Response:
        run = self.get_object()
        running.cancel_closing_run(signed_in(request), run)
        return Response(ClosingRunSerializer(run).data)

    @extend_schema(responses=GradeSerializer(many=True))
    @action(detail=True)
    def grades(self, request: Request, slug: str, pk: str) -> Response:
        return paged(self, grades.grades(self.get_object()), GradeSerializer)

    @extend_schema(responses={(200, "text/csv"): OpenApiTypes.STR})
    @action(detail=True)
    def csv(self, request: Request, slug: str, pk: str) -> HttpResponse:
        return sheet(f"{slug}-closing-run-{pk}.csv", grades.sheet_rows(self.get_object()))
