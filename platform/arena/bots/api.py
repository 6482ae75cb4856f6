from collections.abc import Callable
from typing import Any

from django.db.models import QuerySet
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404
from django_filters import rest_framework as filters
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from arena.accounts.authentication import limiting_bot_id, only_uploads, signed_in, viewer
from arena.bots import access, services, teams
from arena.bots.models import HOUSE, Bot, BotQuerySet
from arena.bots.serializers import BotChangeSerializer, BotSerializer, ProgramSerializer, UploadSerializer
from arena.bots.sources import source_zip
from arena.bots.uploading import upload
from arena.leagues.access import require_organiser, require_staff, visible_league
from arena.leagues.selectors import named_or_default_league
from arena.leagues.serializers import InvitationSerializer
from arena.web.api import valid
from arena.web.converters import ID_PATTERN
from arena.web.refusal import Refusal
from arena.web.text import searchable


class BotFilters(filters.FilterSet):  # type: ignore[misc]
    league = filters.CharFilter(method="in_league")
    owner = filters.CharFilter(method="of_owner")
    search = filters.CharFilter(method="matching", label="Part of its name or its owner's")
    retired = filters.BooleanFilter()

    def in_league(self, bots: BotQuerySet, name: str, slug: str) -> BotQuerySet:
        return bots.filter(league=visible_league(viewer(self.request), slug))

    def of_owner(self, bots: BotQuerySet, name: str, owner: str) -> BotQuerySet:
        return bots.filter(owner=None) if owner == HOUSE else bots.filter(owner__username=owner)

    def matching(self, bots: BotQuerySet, name: str, text: str) -> BotQuerySet:
        return bots.filter(search_text__contains=searchable(text))


class BotViewSet(viewsets.ReadOnlyModelViewSet[Bot]):
    """The bots of the leagues that you can see."""

    queryset = Bot.objects.none()
    serializer_class = BotSerializer
    filterset_class = BotFilters
    lookup_value_regex = ID_PATTERN
    upload_token_actions = ("create", "versions")

    def get_queryset(self) -> QuerySet[Bot]:
        return access.visible_bots(viewer(self.request)).prefetch_related("versions__source", "teammates")

    @extend_schema(request=UploadSerializer, responses={201: BotSerializer})
    def create(self, request: Request) -> Response:
        """Uploads a bot. Your same name again adds a version."""
        user, sent = signed_in(request), valid(UploadSerializer(data=request.data))
        if (bot_id := limiting_bot_id(request)) is not None:
            bot = access.own_bot(user, bot_id)
            if sent["name"] != bot.name or sent["league"] not in ("", bot.league.slug):
                raise only_uploads()
            return self._add_version(bot, sent)
        try:
            league = named_or_default_league(user, sent["league"])
        except Http404 as error:
            raise Refusal(str(error), "league") from None
        version, _ = upload(
            user, league, sent["name"], *sent["program"], entry=sent.get("entry"), note=sent["note"]
        )
        return self._shown(version.bot_id, 201)

    @extend_schema(request=BotChangeSerializer)
    def partial_update(self, request: Request, pk: str) -> Response:
        user = signed_in(request)
        bot = access.visible_bot(user, pk)
        changes = valid(BotChangeSerializer(data=request.data, partial=True))
        if changes.get("name") == bot.name:
            del changes["name"]  # a client may send back what it has read
        setters: dict[str, Callable[[Bot, Any], None]] = {
            "name": services.rename,
            "description": services.describe,
            "active_version": services.activate,
            "retired": services.set_retired,
            "source_is_public": services.set_source_public,
            "is_reference": lambda bot, value: services.set_reference(user, bot, value),
            "disqualified": lambda bot, value: services.set_disqualified(bot, value, user),
        }
        with services.changing(user, bot):
            if not changes or changes.keys() - {"disqualified", "is_reference"}:
                access.require_owner(user, bot)
            if "disqualified" in changes:
                require_organiser(user, bot.league)
            if "is_reference" in changes:
                require_staff(user, bot.league)
            for name, value in changes.items():
                setters[name](bot, value)
        return self._shown(bot.pk)

    @extend_schema(request=ProgramSerializer, responses={201: BotSerializer})
    @action(detail=True, methods=["post"])
    def versions(self, request: Request, pk: str) -> Response:
        """Adds a version to a bot of yours or your team's."""
        bot = access.own_bot(viewer(request), pk)
        return self._add_version(bot, valid(ProgramSerializer(data=request.data)))

    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
    @action(detail=True, url_path=r"versions/(?P<number>[0-9]{1,9})/source")
    def source(self, request: Request, pk: str, number: str) -> HttpResponse:
        """A version's files, for its owners and organisers, or for anyone once published."""
        bot = access.visible_bot(viewer(request), pk)
        access.require_source(viewer(request), bot)
        return source_zip(get_object_or_404(bot.versions, number=number))

    @extend_schema(request=InvitationSerializer)
    @action(detail=False, methods=["post"])
    def join(self, request: Request) -> Response:
        """Joins the team that an invitation is for."""
        bot = teams.team_invited_to(
            signed_in(request), valid(InvitationSerializer(data=request.data))["invitation"]
        )
        teams.join_team(bot, signed_in(request))
        return self._shown(bot.pk)

    @extend_schema(responses={204: None})
    @action(detail=True, methods=["delete"], url_path=r"teammates/(?P<username>[^/\x00]+)")
    def teammates(self, request: Request, pk: str, username: str) -> Response:
        """Leaves the team, or removes someone. If the first owner goes, the bot passes to a teammate."""
        bot = access.own_bot(viewer(request), pk)
        person = (
            bot.owner if username == bot.owner_name else get_object_or_404(bot.teammates, username=username)
        )
        assert person
        teams.remove_teammate(bot, person.pk, signed_in(request))
        return Response(status=204)

    def _add_version(self, bot: Bot, sent: dict[str, Any]) -> Response:
        user, (file_name, content) = signed_in(self.request), sent["program"]
        upload(
            user, bot.league, bot.name, file_name, content, bot, entry=sent.get("entry"), note=sent["note"]
        )
        return self._shown(bot.pk, 201)

    def _shown(self, bot_id: int, status: int = 200) -> Response:
        return Response(self.get_serializer(get_object_or_404(self.get_queryset(), pk=bot_id)).data, status)
