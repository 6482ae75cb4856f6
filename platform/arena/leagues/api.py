from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from arena.accounts.authentication import signed_in, viewer
from arena.leagues import access, invitations, services
from arena.leagues.models import League
from arena.leagues.serializers import InvitationSerializer, LeagueSerializer, NewLeagueSerializer
from arena.web.api import valid


class LeagueViewSet(viewsets.ReadOnlyModelViewSet[League]):
    """The public leagues, and the private ones that you are in."""

    queryset = League.objects.none()
    serializer_class = LeagueSerializer
    filterset_fields = ["is_public", "teams"]
    lookup_field = "slug"
    lookup_value_regex = r"[-\w]+"

    def get_queryset(self) -> QuerySet[League]:
        return access.visible_leagues(viewer(self.request))

    @extend_schema(request=NewLeagueSerializer, responses={201: LeagueSerializer})
    def create(self, request: Request) -> Response:
        """For the site's organisers."""
        access.require_site_organiser(viewer(request))
        fields = valid(NewLeagueSerializer(data=request.data))
        league = services.create_league(signed_in(request), fields)
        return Response({**self.get_serializer(league).data, "invitation": league.invitation}, 201)

    def partial_update(self, request: Request, slug: str) -> Response:
        """For its organisers: limits, quotas, freezing uploads and hiding the leaderboard."""
        league = access.organised_league(viewer(request), slug)
        services.change_league(
            signed_in(request), league, valid(self.get_serializer(league, data=request.data, partial=True))
        )
        return Response(self.get_serializer(league).data)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def invitation(self, request: Request, slug: str) -> Response:
        """Makes a new invitation, and ends the old one."""
        league = access.organised_league(viewer(request), slug)
        invitations.renew_invitation(signed_in(request), league)
        return Response(self.get_serializer(league).data)

    @extend_schema(request=InvitationSerializer)
    @action(detail=False, methods=["post"])
    def join(self, request: Request) -> Response:
        """Joins the league that an invitation is for."""
        league = invitations.invited_to(valid(InvitationSerializer(data=request.data))["invitation"])
        invitations.join(league, signed_in(request))
        return Response(self.get_serializer(league).data)
