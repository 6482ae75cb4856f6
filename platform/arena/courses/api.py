"""Routes for a league's organisers, under leagues/SLUG/."""

from typing import Any

from django.db.models import QuerySet
from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import generics, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from arena.accounts.authentication import signed_in, viewer
from arena.courses import closing, grades
from arena.courses.likeness import compare_bots
from arena.courses.models import ClosingRun, Grade
from arena.courses.owners import owners_and_bots
from arena.courses.removal import remove_member
from arena.courses.sources import sources_zip
from arena.leagues import members
from arena.leagues.access import organised_league
from arena.leagues.models import League, Membership, Role
from arena.web.api import paged, valid
from arena.web.converters import ID_PATTERN, LARGEST_ID
from arena.web.sheets import sheet


class MemberSerializer(serializers.ModelSerializer[Membership]):
    name = serializers.CharField(source="user.username", read_only=True)
    role = serializers.ChoiceField(Role.choices, required=False)

    class Meta:
        model = Membership
        fields = ["id", "name", "is_organiser", "role"]


class LikenessSerializer(serializers.Serializer[None]):
    first = serializers.IntegerField(source="first.bot_id")
    second = serializers.IntegerField(source="second.bot_id")
    identical = serializers.BooleanField()
    overlap = serializers.FloatField()


class ProgressSerializer(serializers.Serializer[Any]):
    status = serializers.CharField()
    played = serializers.IntegerField()
    matches = serializers.IntegerField()

    def get_attribute(self, instance: ClosingRun) -> Any:
        return grades.progress(instance)


class ClosingRunSerializer(serializers.ModelSerializer[ClosingRun]):
    id = serializers.IntegerField(source="pk", read_only=True)
    games = serializers.IntegerField(
        min_value=1,
        max_value=closing.MOST_GAMES,
        default=closing.DEFAULT_GAMES,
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


class SourcesQuerySerializer(serializers.Serializer[None]):
    closing_run = serializers.IntegerField(
        min_value=1, max_value=LARGEST_ID, required=False, help_text="The versions and owners in this run."
    )


class _OrganisersView(generics.GenericAPIView[Any]):
    filter_backends = ()
    league: League

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self.league = organised_league(viewer(request), kwargs["slug"])


class MemberViewSet(_OrganisersView, viewsets.ReadOnlyModelViewSet[Membership]):
    """Those who joined by invitation or uploaded a bot."""

    queryset = Membership.objects.none()
    serializer_class = MemberSerializer
    lookup_value_regex = ID_PATTERN

    def get_queryset(self) -> QuerySet[Membership]:
        return members.members(self.league)

    def partial_update(self, request: Request, slug: str, pk: str) -> Response:
        membership = self.get_object()
        changes = valid(MemberSerializer(data=request.data, partial=True))
        if "role" in changes:
            members.set_role(signed_in(request), membership, Role(changes["role"]))
        elif changes.get("is_organiser", membership.is_organiser) != membership.is_organiser:
            members.set_role(
                signed_in(request), membership, Role.ORGANISER if changes["is_organiser"] else Role.PLAYER
            )
        return Response(MemberSerializer(membership).data)

    def destroy(self, request: Request, slug: str, pk: str) -> Response:
        """Removes a member. Their teams' bots pass to teammates; the others are retired and withdrawn."""
        remove_member(signed_in(request), self.get_object())
        return Response(status=204)


class ClosingRunViewSet(_OrganisersView, viewsets.ReadOnlyModelViewSet[ClosingRun]):
    """The frozen versions, played on new seeds with equal games for all."""

    queryset = ClosingRun.objects.none()
    serializer_class = ClosingRunSerializer
    lookup_value_regex = ID_PATTERN

    def get_queryset(self) -> QuerySet[ClosingRun]:
        return self.league.closing_runs.all()

    def create(self, request: Request, slug: str) -> Response:
        run = closing.start_closing_run(self.league, valid(ClosingRunSerializer(data=request.data))["games"])
        return Response(ClosingRunSerializer(run).data, 201)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def cancel(self, request: Request, slug: str, pk: str) -> Response:
        run = self.get_object()
        closing.cancel_closing_run(run)
        return Response(ClosingRunSerializer(run).data)

    @extend_schema(responses=GradeSerializer(many=True))
    @action(detail=True)
    def grades(self, request: Request, slug: str, pk: str) -> Response:
        return paged(self, grades.grades(self.get_object()), GradeSerializer)

    @extend_schema(responses={(200, "text/csv"): OpenApiTypes.STR})
    @action(detail=True)
    def csv(self, request: Request, slug: str, pk: str) -> HttpResponse:
        return sheet(f"{slug}-closing-run-{pk}.csv", grades.sheet_rows(self.get_object()))


class SourcesView(_OrganisersView):
    """The members' sources, as a zip with `index.csv`."""

    @extend_schema(
        parameters=[OpenApiParameter("versions", enum=["active", "all"]), SourcesQuerySerializer],
        responses={(200, "application/zip"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, slug: str) -> FileResponse:
        every_version = request.query_params.get("versions") == "all"
        asked = SourcesQuerySerializer(data=request.query_params)
        asked.is_valid(raise_exception=True)
        if "closing_run" not in asked.validated_data:
            return sources_zip(
                f"{slug}-sources.zip", owners_and_bots(self.league), every_version=every_version
            )
        run = get_object_or_404(self.league.closing_runs, pk=asked.validated_data["closing_run"])
        rows = sorted(grades.grades(run), key=lambda row: row.pk)
        return sources_zip(f"{slug}-closing-run-{run.pk}-sources.zip", rows, every_version=every_version)


class LikenessView(_OrganisersView):
    """Pairs of bots whose sources are the same or nearly so, closest first."""

    queryset = League.objects.none()

    @extend_schema(responses=LikenessSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        return paged(self, compare_bots(self.league).pairs, LikenessSerializer)
