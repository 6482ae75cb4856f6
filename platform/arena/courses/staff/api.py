"""Routes for a league's staff: its members, its sources, its log, and its years."""

from datetime import timedelta

from django.db.models import QuerySet
from django.http import FileResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers, viewsets
from rest_framework.request import Request
from rest_framework.response import Response

from arena.accounts.authentication import signed_in, viewer
from arena.courses.closing_runs import grades
from arena.courses.closing_runs.owners import owners_and_bots
from arena.courses.league_api import LeagueView
from arena.courses.staff import years
from arena.courses.staff.forms import MAX_WEEKS
from arena.courses.staff.removal import remove_member
from arena.courses.staff.sources import sources_zip
from arena.leagues import members
from arena.leagues.access import organised_league, require_organiser
from arena.leagues.log import log_of
from arena.leagues.models import League, LogLine, Membership, Role
from arena.leagues.serializers import LeagueSerializer
from arena.translation.phrases import say
from arena.web.api import paged, valid
from arena.web.converters import ID_PATTERN, MAX_ID


class MemberSerializer(serializers.ModelSerializer[Membership]):
    name = serializers.CharField(source="user.username", read_only=True)
    role = serializers.ChoiceField(Role.choices, required=False)

    class Meta:
        model = Membership
        fields = ["id", "name", "is_organiser", "role"]


class SourcesQuerySerializer(serializers.Serializer[None]):
    closing_run = serializers.IntegerField(
        min_value=1, max_value=MAX_ID, required=False, help_text="The versions and owners in this run."
    )


class MemberViewSet(LeagueView, viewsets.ReadOnlyModelViewSet[Membership]):
    """Those who joined by invitation or uploaded a bot."""

    queryset = Membership.objects.none()
    serializer_class = MemberSerializer
    lookup_value_regex = ID_PATTERN

    def get_queryset(self) -> QuerySet[Membership]:
        return members.members(self.league)

    def partial_update(self, request: Request, slug: str, pk: str) -> Response:
        require_organiser(viewer(request), self.league)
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
        require_organiser(viewer(request), self.league)
        remove_member(signed_in(request), self.get_object())
        return Response(status=204)


class SourcesView(LeagueView):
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


class LogLineSerializer(serializers.Serializer[LogLine]):
    at = serializers.DateTimeField()
    by = serializers.CharField(
        source="by.username", default=None, allow_null=True, help_text="Null for the site."
    )
    about = serializers.CharField(source="about.username", default=None, allow_null=True)
    text = serializers.SerializerMethodField()
    reason = serializers.CharField()

    def get_text(self, act: LogLine) -> str:
        return say(act.text)


class LogView(LeagueView):
    """What the staff did, newest first."""

    queryset = LogLine.objects.none()

    @extend_schema(responses=LogLineSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        return paged(self, log_of(self.league), LogLineSerializer)


class ArchiveView(LeagueView):
    """POST makes the league read-only, and DELETE brings it back."""

    find_league = staticmethod(organised_league)

    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, slug: str) -> Response:
        years.archive(signed_in(request), self.league)
        return Response(status=204)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, slug: str) -> Response:
        years.restore(signed_in(request), self.league)
        return Response(status=204)


class CopySerializer(serializers.Serializer[None]):
    name = serializers.CharField()
    weeks = serializers.IntegerField(
        min_value=0, max_value=MAX_WEEKS, default=52, help_text="Added to each date."
    )


class CopiedLeagueSerializer(LeagueSerializer):
    left_out = serializers.SerializerMethodField(help_text="Tournaments and gradebook columns, by name.")

    class Meta(LeagueSerializer.Meta):
        fields = [*LeagueSerializer.Meta.fields, "left_out"]

    def get_left_out(self, league: League) -> list[str]:
        return list(self.context["left_out"])


class CopyView(LeagueView):
    """Makes next year's league: the same settings, milestones and tournaments, and no people."""

    find_league = staticmethod(organised_league)

    @extend_schema(request=CopySerializer, responses={201: CopiedLeagueSerializer})
    def post(self, request: Request, slug: str) -> Response:
        sent = valid(CopySerializer(data=request.data))
        made, left_out = years.copy_league(
            signed_in(request), self.league, sent["name"], timedelta(weeks=sent["weeks"])
        )
        return Response(
            CopiedLeagueSerializer(made, context={"request": request, "left_out": left_out}).data, 201
        )
