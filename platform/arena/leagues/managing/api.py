"""API routes for a league's staff: members, the log, archiving and copying."""

from datetime import timedelta

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.request import Request
from rest_framework.response import Response

from arena.accounts.authentication import signed_in, viewer
from arena.leagues import members
from arena.leagues.access import organised_league, require_organiser
from arena.leagues.league_api import LeagueView
from arena.leagues.log import log_of
from arena.leagues.managing import archiving
from arena.leagues.managing.copying import copy_league
from arena.leagues.managing.forms import MAX_WEEKS
from arena.leagues.managing.removal import remove_member
from arena.leagues.models import League, LogLine, Membership, Role
from arena.leagues.serializers import LeagueSerializer
from arena.translation.phrases import say
from arena.web.api import paged, valid
from arena.web.converters import ID_PATTERN


class MemberSerializer(serializers.ModelSerializer[Membership]):
    name = serializers.CharField(source="user.username", read_only=True)
    role = serializers.ChoiceField(Role.choices, required=False)

    class Meta:
        model = Membership
        fields = ["id", "name", "is_organiser", "role"]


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
        archiving.archive(signed_in(request), self.league)
        return Response(status=204)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, slug: str) -> Response:
        archiving.restore(signed_in(request), self.league)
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
        made, left_out = copy_league(
            signed_in(request), self.league, sent["name"], timedelta(weeks=sent["weeks"])
        )
        return Response(
            CopiedLeagueSerializer(made, context={"request": request, "left_out": left_out}).data, 201
        )
