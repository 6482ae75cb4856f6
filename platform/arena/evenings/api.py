from collections.abc import Callable
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from arena.accounts.authentication import signed_in, viewer
from arena.bots.models import Version
from arena.evenings import closing, planning, selectors
from arena.evenings.models import MAX_DEALS, Evening
from arena.leagues.access import require_organiser, visible_league
from arena.leagues.league_api import LeagueView
from arena.leagues.models import MAX_REASON_LENGTH
from arena.play.access import playable_bots
from arena.series.models import MAX_NAME_LENGTH, Repeat
from arena.web.api import paged, valid
from arena.web.converters import ID_PATTERN, MAX_ID
from arena.web.refusal import Refusal
from arena.web.time_fields import LocalOrAbsoluteTime


class EveningSerializer(serializers.Serializer[Evening]):
    id = serializers.IntegerField()
    name = serializers.CharField()
    status = serializers.CharField(help_text="`scheduled`, `open`, `closed` or `cancelled`.")
    opponent = serializers.IntegerField(source="version.bot_id")
    opponent_version = serializers.IntegerField(source="version.number")
    deals = serializers.IntegerField()
    opens_at = serializers.DateTimeField(source="starts_at")
    closes_at = serializers.DateTimeField()
    zone = serializers.CharField()
    repeat = serializers.ChoiceField(Repeat.choices)
    series = serializers.IntegerField(source="series_id", allow_null=True)
    members_only = serializers.BooleanField()
    seed_hash = serializers.CharField()
    seed = serializers.CharField(source="public_seed", allow_null=True, help_text="Once it has closed.")


class NewEveningSerializer(serializers.Serializer[None]):
    name = serializers.CharField(max_length=MAX_NAME_LENGTH)
    opponent = serializers.IntegerField(
        min_value=1, max_value=MAX_ID, help_text="A bot's id. Its present version plays."
    )
    deals = serializers.IntegerField(min_value=1, max_value=MAX_DEALS)
    opens_at = LocalOrAbsoluteTime(help_text="A time that has passed means now.")
    closes_at = LocalOrAbsoluteTime()
    zone = serializers.CharField(max_length=60, required=False)
    repeat = serializers.ChoiceField(Repeat.choices, required=False)
    members_only = serializers.BooleanField(required=False)


class EveningChangeSerializer(NewEveningSerializer):
    this_date_only = serializers.BooleanField(required=False)
    later_dates_too = serializers.BooleanField(required=False)


class EveningStandingSerializer(serializers.Serializer[selectors.Standing]):
    rank = serializers.IntegerField(source="place", allow_null=True, help_text="Once a deal is finished.")
    member = serializers.CharField(source="attendee.name")
    lead = serializers.IntegerField(help_text="Own points less the opponent's, over the deals played.")
    deals = serializers.IntegerField(help_text="For the rank, each missing one weighs as a forfeit.")


class StrikeSerializer(serializers.Serializer[None]):
    member = serializers.CharField(max_length=150)
    struck = serializers.BooleanField(default=None, allow_null=True, help_text="False restores the result.")
    reason = serializers.CharField(max_length=MAX_REASON_LENGTH, default="", allow_blank=True)


class EveningViewSet(LeagueView, viewsets.ReadOnlyModelViewSet[Evening]):
    """A league's evenings, the latest first. `POST tables/` plays one."""

    queryset = Evening.objects.none()
    serializer_class = EveningSerializer
    lookup_value_regex = ID_PATTERN
    find_league = staticmethod(visible_league)

    def get_queryset(self) -> QuerySet[Evening]:
        return self.league.evenings.filter(day=None).select_related("version")

    def get_object(self) -> Evening:
        return closing.up_to_date(super().get_object())

    @extend_schema(request=NewEveningSerializer, responses={201: EveningSerializer})
    def create(self, request: Request, slug: str) -> Response:
        require_organiser(viewer(request), self.league)
        given = self._settings(NewEveningSerializer(data=request.data))
        return Response(
            EveningSerializer(planning.create_evening(signed_in(request), self.league, given)).data, 201
        )

    @extend_schema(request=EveningChangeSerializer)
    def partial_update(self, request: Request, slug: str, pk: str) -> Response:
        """Once it is open, only `name`, `members_only` and `closes_at` can change."""
        playing = self._organised().version
        given = self._settings(EveningChangeSerializer(data=request.data, partial=True), playing)
        return self._apply(planning.edit_evening, given)

    @extend_schema(responses=EveningStandingSerializer(many=True))
    @action(detail=True)
    def standings(self, request: Request, slug: str, pk: str) -> Response:
        """Best first."""
        return paged(self, selectors.standings(self.get_object()), EveningStandingSerializer)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def close(self, request: Request, slug: str, pk: str) -> Response:
        """Closes it now. The deals that are under way are forfeited."""
        return self._apply(closing.close_now)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def cancel(self, request: Request, slug: str, pk: str) -> Response:
        return self._apply(closing.cancel)

    @extend_schema(request=StrikeSerializer)
    @action(detail=True, methods=["post"])
    def strike(self, request: Request, slug: str, pk: str) -> Response:
        """Takes someone's result out, also after the close."""
        self._organised()
        sent = valid(StrikeSerializer(data=request.data))
        return self._apply(
            closing.strike, sent["member"], struck=sent["struck"] is not False, reason=sent["reason"]
        )

    def _organised(self) -> Evening:
        require_organiser(viewer(self.request), self.league)
        return self.get_object()

    def _apply(self, change: Callable[..., None], *arguments: Any, **options: Any) -> Response:
        change(signed_in(self.request), self._organised(), *arguments, **options)
        return Response(EveningSerializer(self.get_object()).data)

    def _settings(self, sent: serializers.Serializer[None], playing: Version | None = None) -> dict[str, Any]:
        given = dict(valid(sent))
        bot_id = given.pop("opponent", None)
        if bot_id and not (playing and playing.bot_id == bot_id):  # the same bot again keeps its version
            if not (bot := playable_bots(viewer(self.request)).filter(league=self.league, pk=bot_id).first()):
                raise Refusal(
                    _("This league has no bot %(id)s that can play now.") % {"id": bot_id}, "opponent"
                )
            given["version_id"] = bot.active_version_id
        return given
