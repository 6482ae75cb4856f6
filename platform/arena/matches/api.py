import functools
from collections.abc import Sequence
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpResponse
from django.utils.translation import gettext
from django_filters import rest_framework as filters
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from arena.accounts.authentication import signed_in, viewer
from arena.bots.access import can_see_private_details, visible_bots
from arena.bots.models import Bot
from arena.leagues.access import visible_league
from arena.matches.events import MATCH_EVENTS
from arena.matches.files import record_json, shown_log
from arena.matches.models import Match
from arena.matches.queueing import queue_friendly
from arena.matches.selectors import of_bot, visible_matches
from arena.web.api import IdFilter, valid
from arena.web.converters import ID_PATTERN, MAX_ID
from arena.web.pages import download
from arena.web.paging import NewestFirst
from arena.web.refusal import Refusal


def bots_with_ids(request: Request, ids: Sequence[int], field: str) -> list[Bot]:
    found = visible_bots(viewer(request)).in_bulk(ids)
    if missing := [each for each in ids if each not in found]:
        raise Refusal(gettext("There is no bot %(id)s.") % {"id": missing[0]}, field)
    return [found[each] for each in ids]


class MatchSerializer(serializers.ModelSerializer[Match]):
    league = serializers.CharField(source="league.slug")
    seed = serializers.CharField(source="public_seed", allow_null=True)
    bots = serializers.SerializerMethodField()
    versions = serializers.SerializerMethodField()
    wins = serializers.SerializerMethodField()
    faults = serializers.SerializerMethodField()

    class Meta:
        model = Match
        fields = [
            "id",
            "league",
            "status",
            "kind",
            "rated",
            "bots",
            "versions",
            "wins",
            "draws",
            "faults",
            "round",
            "deals",
            "extra_deals_played",
            "games",
            "games_done",
            "target",
            "seed_hash",
            "seed",
            "known_cards",
            "created_at",
            "started_at",
            "ended_at",
        ]

    def get_fields(self) -> dict[str, Any]:
        return super().get_fields() | {
            each.name: serializers.IntegerField(
                source=f"{each.relation}.{each.id_field}", default=None, allow_null=True
            )
            for each in MATCH_EVENTS
        }

    def get_bots(self, match: Match) -> list[int]:
        return [each.bot_id for each in match.participants.all()]

    def get_versions(self, match: Match) -> list[int]:
        return [each.version.number for each in match.participants.all()]

    def get_wins(self, match: Match) -> list[int]:
        return [each.wins for each in match.participants.all()]

    def get_faults(self, match: Match) -> list[int]:
        return [each.faults for each in match.participants.all()]


class FriendlySerializer(serializers.Serializer[None]):
    bots = serializers.ListField(
        child=serializers.IntegerField(min_value=0, max_value=MAX_ID), min_length=2, max_length=4
    )
    deals = serializers.IntegerField(min_value=1, required=False, help_text="For up to 100 games.")
    seed = serializers.CharField(
        max_length=64, required=False, allow_blank=True, help_text="Of a finished match, for the same cards."
    )


class ValueSerializer(serializers.Serializer[None]):
    card = serializers.CharField()
    take = serializers.ListField(child=serializers.CharField())
    value = serializers.FloatField()


class DecisionValuesSerializer(serializers.Serializer[None]):
    game = serializers.IntegerField(help_text="From 0.")
    seat = serializers.IntegerField()
    request = serializers.IntegerField(help_text="Of that seat in that game, from 0 for `start`.")
    values = ValueSerializer(many=True, help_text="Best first.")


class FaultRequestSerializer(serializers.Serializer[None]):
    game = serializers.IntegerField(help_text="From 0.")
    seat = serializers.IntegerField()
    line = serializers.CharField(help_text="The request on which the bot faulted, as it was sent.")


class LogSerializer(serializers.Serializer[None]):
    bot = serializers.IntegerField()
    position = serializers.IntegerField()
    log = serializers.CharField()
    problem = serializers.CharField(allow_null=True, help_text="Why the log is not there, if it had one.")
    values = DecisionValuesSerializer(many=True)
    fault_requests = FaultRequestSerializer(many=True)


class MatchFilters(filters.FilterSet):  # type: ignore[misc]
    bot = IdFilter(method="played_by")
    league = filters.CharFilter(method="in_league")
    status = filters.ChoiceFilter(choices=Match.Status.choices)
    kind = filters.ChoiceFilter(choices=Match.Kind.choices)

    def played_by(self, matches: QuerySet[Match], name: str, bot_id: int) -> QuerySet[Match]:
        return of_bot(matches, bot_id)

    def in_league(self, matches: QuerySet[Match], name: str, slug: str) -> QuerySet[Match]:
        return matches.filter(league=visible_league(viewer(self.request), slug))


@functools.cache
def _filters_with_events() -> type:
    by_event = {each.name: IdFilter(f"{each.relation}__{each.id_field}") for each in MATCH_EVENTS}
    return type("MatchFilters", (MatchFilters,), by_event)


class MatchViewSet(viewsets.ReadOnlyModelViewSet[Match]):
    """The matches that you can see, newest first."""

    queryset = Match.objects.none()
    serializer_class = MatchSerializer
    pagination_class = NewestFirst
    lookup_value_regex = ID_PATTERN

    @property
    def filterset_class(self) -> type:
        return _filters_with_events()

    def get_queryset(self) -> QuerySet[Match]:
        return visible_matches(viewer(self.request)).select_related(*(each.relation for each in MATCH_EVENTS))

    @extend_schema(request=FriendlySerializer, responses={201: MatchSerializer})
    def create(self, request: Request) -> Response:
        """Queues an unrated match between the bots' active versions."""
        sent = valid(FriendlySerializer(data=request.data))
        match = queue_friendly(signed_in(request), bots_with_ids(request, sent.pop("bots"), "bots"), **sent)
        return Response(self.get_serializer(match).data, 201)

    @extend_schema(responses=OpenApiTypes.OBJECT)
    @action(detail=True)
    def record(self, request: Request, pk: str) -> HttpResponse:
        """The match record, once it has finished."""
        return download(
            record_json(self._finished(), viewer(request)), f"match-{pk}.json", "application/json"
        )

    @extend_schema(
        responses=inline_serializer(
            "Logs", {"next": serializers.URLField(allow_null=True), "results": LogSerializer(many=True)}
        )
    )
    @action(detail=True)
    def logs(self, request: Request, pk: str) -> Response:
        """The logs of the bots that you own or organise."""
        own = [
            each
            for each in self._finished().participants.all()
            if can_see_private_details(viewer(request), each.version.bot)
        ]
        if not own:
            raise PermissionDenied(gettext("Logs are shown to a bot's owner and the league's organisers."))
        results = [{"bot": each.bot_id, "position": each.position, **shown_log(each)} for each in own]
        return Response({"next": None, "results": results})

    def _finished(self) -> Match:
        match = self.get_object()
        if not match.is_finished:
            raise NotFound(f"This match has not finished: its status is {match.status}.")
        return match
