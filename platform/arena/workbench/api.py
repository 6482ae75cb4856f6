from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from django_filters import rest_framework as filters
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import viewsets
from rest_framework.decorators import action
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from arena.accounts.authentication import limiting_bot_id, signed_in, viewer
from arena.bots.access import own_bot, visible_bots
from arena.bots.forms import joined_leagues
from arena.bots.models import Bot
from arena.leagues.access import organised_league, require_ratings, visible_league
from arena.leagues.models import League
from arena.web.api import valid
from arena.web.converters import ID_PATTERN
from arena.web.pages import newest
from arena.workbench import export, quotas
from arena.workbench.kit import kit_url, packed_kit
from arena.workbench.models import VersionTest
from arena.workbench.selectors import visible_tests
from arena.workbench.serializers import (
    KitSerializer,
    MeSerializer,
    NewVersionTestSerializer,
    OwnBotSerializer,
    QuotaSerializer,
    UploadTargetSerializer,
    VersionTestSerializer,
)
from arena.workbench.services import start_test, stop_test


class LeagueFilter(filters.FilterSet):  # type: ignore[misc]
    league = filters.CharFilter(method="in_league")

    def in_league(self, rows: QuerySet[Bot], name: str, slug: str) -> QuerySet[Bot]:
        return rows.filter(league=visible_league(viewer(self.request), slug))


class KitView(APIView):
    @extend_schema(responses=KitSerializer)
    def get(self, request: Request) -> Response:
        """The wheel of the `tablic` command and library, in this site's version."""
        kit = packed_kit()
        return Response({"url": kit_url(request), "sha256": kit.sha256, "version": kit.version})


class MeView(APIView):
    permission_classes = [IsAuthenticated]
    upload_token_actions = ("get",)

    @extend_schema(responses=MeSerializer)
    def get(self, request: Request) -> Response:
        """The account that this token belongs to, and the leagues that it has joined."""
        user = signed_in(request)
        if (bot_id := limiting_bot_id(request)) is not None:
            only = UploadTargetSerializer(own_bot(user, bot_id)).data
            return Response({"username": user.username, "leagues": [], "uploads_only_to": only})
        leagues = list(joined_leagues(user).values_list("slug", flat=True))
        return Response({"username": user.username, "leagues": leagues, "uploads_only_to": None})


class OwnBotViewSet(viewsets.ReadOnlyModelViewSet[Bot]):
    """Your bots and your teams', with their ratings."""

    queryset = Bot.objects.none()
    serializer_class = OwnBotSerializer
    filterset_class = LeagueFilter
    permission_classes = [IsAuthenticated]
    lookup_value_regex = ID_PATTERN
    upload_token_actions = ("retrieve",)

    def get_queryset(self) -> QuerySet[Bot]:
        user = signed_in(self.request)
        own = visible_bots(user).owned_by(user)
        return own.select_related("active_version__rating").prefetch_related("versions__source")


class VersionTestViewSet(viewsets.ReadOnlyModelViewSet[VersionTest]):
    """Tests of your versions, and those in the leagues that you organise, newest first."""

    queryset = VersionTest.objects.none()
    serializer_class = VersionTestSerializer
    filterset_class = LeagueFilter
    permission_classes = [IsAuthenticated]
    lookup_value_regex = ID_PATTERN

    def get_queryset(self) -> QuerySet[VersionTest]:
        return visible_tests(signed_in(self.request))

    @extend_schema(request=NewVersionTestSerializer, responses={201: VersionTestSerializer})
    def create(self, request: Request) -> Response:
        """Starts a test of a version of yours against another, or against any bot of its league."""
        sent = valid(NewVersionTestSerializer(data=request.data, context=self.get_serializer_context()))
        return Response(self.get_serializer(start_test(signed_in(request), **sent)).data, 201)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def stop(self, request: Request, pk: str) -> Response:
        """Stops the test, undecided."""
        stop_test(self.get_object())
        return Response(self.get_serializer(self.get_object()).data)


@extend_schema(request=QuotaSerializer, responses=QuotaSerializer)
class QuotaView(APIView):
    """The time that each person's tests may take in a league. Organisers can change it."""

    permission_classes = [IsAuthenticated]

    def get(self, request: Request, slug: str) -> Response:
        return self._shown(visible_league(viewer(request), slug))

    def put(self, request: Request, slug: str) -> Response:
        league = organised_league(viewer(request), slug)
        quotas.set_minutes_a_day(league, valid(QuotaSerializer(data=request.data))["minutes_a_day"])
        return self._shown(league)

    def _shown(self, league: League) -> Response:
        left = quotas.seconds_left(signed_in(self.request), league)
        return Response({"minutes_a_day": quotas.minutes_a_day(league), "seconds_left": int(left)})


class GamesView(APIView):
    @extend_schema(
        parameters=[OpenApiParameter("before", int, description="Only matches with a lower id.")],
        responses={(200, "application/jsonl"): OpenApiTypes.STR},
    )
    def get(self, request: Request, slug: str) -> StreamingHttpResponse:
        """The league's public games as JSON Lines, newest match first. `Link` names the next part."""
        league = visible_league(viewer(request), slug)
        require_ratings(viewer(request), league)
        part = newest(request, export.public_matches(league), export.MAX_MATCHES)
        response = StreamingHttpResponse(export.game_lines(part.rows), content_type="application/jsonl")
        response["Content-Disposition"] = f'attachment; filename="{league.slug}-games.jsonl"'
        if part.older_than:
            response["Link"] = f'<{request.build_absolute_uri(f"?before={part.older_than}")}>; rel="next"'
        return response
