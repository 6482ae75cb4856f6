from collections.abc import Callable
from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_field
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from arena.accounts.authentication import signed_in, viewer
from arena.leagues.access import require_organiser
from arena.series import services
from arena.series.models import Series
from arena.series.selectors import Date, SeasonRow, coming_dates, season_table, seasons_of, visible_series
from arena.web.api import NumberField, paged, valid
from arena.web.converters import ID_PATTERN
from arena.web.time_fields import LocalOrAbsoluteTime
from tablic.tournament.plan import MAX_ENTRANTS


class SeriesDateSerializer(serializers.Serializer[Date]):
    date = serializers.IntegerField(source="number")
    starts_at = serializers.DateTimeField()
    deadline = serializers.DateTimeField()
    tournament = serializers.SerializerMethodField()
    evening = serializers.SerializerMethodField()
    skipped = serializers.BooleanField(source="is_skipped")

    def get_tournament(self, date: Date) -> int | None:
        return self._id(date, "tournament")

    def get_evening(self, date: Date) -> int | None:
        return self._id(date, "evening")

    def _id(self, date: Date, kind: str) -> int | None:
        return date.row.pk if date.row and self.context["kind"] == kind else None


class SeriesSerializer(serializers.ModelSerializer[Series]):
    league = serializers.CharField(source="league.slug", read_only=True)
    points = serializers.ListField(child=NumberField(9999), min_length=1, max_length=MAX_ENTRANTS)
    settings = serializers.DictField(read_only=True, help_text="What its dates have, unless they differ.")
    season = serializers.SerializerMethodField()
    dates = serializers.SerializerMethodField()

    class Meta:
        model = Series
        fields = [
            "id",
            "kind",
            "name",
            "league",
            "repeat",
            "zone",
            "settings",
            "points",
            "season",
            "dates",
            "ended_at",
        ]
        read_only_fields = ["kind", "name", "repeat", "zone", "ended_at"]

    def get_season(self, series: Series) -> int:
        return len(seasons_of(series))

    @extend_schema_field(SeriesDateSerializer(many=True))
    def get_dates(self, series: Series) -> Any:
        coming: Any = coming_dates(series)
        return SeriesDateSerializer(coming, many=True, context={"kind": series.kind}).data


class SeasonRowSerializer(serializers.Serializer[SeasonRow]):
    rank = serializers.IntegerField()
    bot = serializers.IntegerField(source="competitor.bot", allow_null=True, help_text="Null for a person.")
    name = serializers.CharField(source="competitor.name")
    owner = serializers.CharField(source="competitor.owner")
    points = serializers.FloatField()
    played = serializers.IntegerField()
    won = serializers.IntegerField()


class SkipSerializer(serializers.Serializer[None]):
    date = serializers.IntegerField(source="number", min_value=1, max_value=2**31 - 1)


class MoveSerializer(SkipSerializer):
    starts_at = LocalOrAbsoluteTime()


class SeriesViewSet(viewsets.ReadOnlyModelViewSet[Series]):
    """Repeating tournaments and evenings, each with its next eight dates."""

    queryset = Series.objects.none()
    serializer_class = SeriesSerializer
    lookup_value_regex = ID_PATTERN

    def get_queryset(self) -> QuerySet[Series]:
        return visible_series(viewer(self.request))

    def partial_update(self, request: Request, pk: str) -> Response:
        """Sets the points by place. Closed seasons keep theirs."""
        return self._apply(services.set_points, SeriesSerializer(data=request.data))

    @extend_schema(parameters=[OpenApiParameter("season", int)], responses=SeasonRowSerializer(many=True))
    @action(detail=True)
    def table(self, request: Request, pk: str) -> Response:
        """A season's table, by default the present one's."""
        series = self.get_object()
        seasons = {str(each.number): each for each in seasons_of(series)}
        if not (season := seasons.get(request.query_params.get("season", str(len(seasons))))):
            raise NotFound
        return paged(self, season_table(series, season), SeasonRowSerializer)

    @extend_schema(request=MoveSerializer)
    @action(detail=True, methods=["post"])
    def move(self, request: Request, pk: str) -> Response:
        """Moves one date, with its deadline and its rounds."""
        return self._apply(services.move_date, MoveSerializer(data=request.data))

    @extend_schema(request=SkipSerializer)
    @action(detail=True, methods=["post"])
    def skip(self, request: Request, pk: str) -> Response:
        """Cancels one date."""
        return self._apply(services.skip_date, SkipSerializer(data=request.data))

    @extend_schema(request=SkipSerializer)
    @action(detail=True, methods=["post"])
    def restore(self, request: Request, pk: str) -> Response:
        """Schedules a skipped date again."""
        return self._apply(services.restore_date, SkipSerializer(data=request.data))

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def end(self, request: Request, pk: str) -> Response:
        """Cancels the coming dates."""
        return self._apply(services.end_series)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def seasons(self, request: Request, pk: str) -> Response:
        """Starts a new season."""
        return self._apply(services.start_season)

    def _apply(
        self, change: Callable[..., None], sent: serializers.Serializer[Any] | None = None
    ) -> Response:
        user, series = signed_in(self.request), self.get_object()
        require_organiser(user, series.league)
        change(user, series, **(valid(sent) if sent else {}))
        return Response(SeriesSerializer(self.get_object()).data)
