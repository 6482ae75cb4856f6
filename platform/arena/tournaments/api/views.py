from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext
from django_filters import rest_framework as filters
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import viewsets
from rest_framework.decorators import action
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from arena.accounts.authentication import signed_in, viewer
from arena.leagues.access import require_organiser, visible_league
from arena.leagues.selectors import named_or_default_league
from arena.matches.api import bots_with_ids
from arena.tournaments import exports
from arena.tournaments.access import organised_tournament, visible_tournament, visible_tournaments
from arena.tournaments.api import serializers
from arena.tournaments.models import LAST_EXTENSION, Entry, Tournament
from arena.tournaments.selectors.pairings import paired_rounds, round_of
from arena.tournaments.selectors.progress import TournamentProgress, progress
from arena.tournaments.selectors.receipts import entrants, listed_entries
from arena.tournaments.selectors.results import Results
from arena.tournaments.services import actions, entries
from arena.tournaments.services.categories import change_entries, seed_by_hand
from arena.tournaments.services.planning import create_tournament, edit_tournament
from arena.tournaments.services.revealing import reveal
from arena.web.api import paged, valid
from arena.web.converters import ID_PATTERN

_LEEWAY = timedelta(days=1)
_PEEK = [OpenApiParameter("peek", bool, description="For organisers: include the hidden results.")]


def _with_bots(request: Request, given: dict[str, Any]) -> dict[str, Any]:
    return given | {"bots": bots_with_ids(request, given["bots"], "bots")} if "bots" in given else given


class TournamentFilters(filters.FilterSet):  # type: ignore[misc]
    league = filters.CharFilter(method="in_league")
    status = filters.ChoiceFilter(choices=Tournament.Status.choices)

    def in_league(self, tournaments: QuerySet[Tournament], name: str, slug: str) -> QuerySet[Tournament]:
        return tournaments.filter(league=visible_league(viewer(self.request), slug))


class TournamentViewSet(viewsets.ReadOnlyModelViewSet[Tournament]):
    """The tournaments that you can see, newest first."""

    queryset = Tournament.objects.none()
    serializer_class = serializers.TournamentSerializer
    filterset_class: Any = TournamentFilters
    lookup_value_regex = ID_PATTERN

    def get_queryset(self) -> QuerySet[Tournament]:
        return visible_tournaments(viewer(self.request)).annotate(**LAST_EXTENSION).order_by("-id")

    @extend_schema(request=serializers.NewTournamentSerializer, responses={201: serializer_class})
    def create(self, request: Request) -> Response:
        """Schedules a tournament. A start within the past day means now."""
        given = valid(serializers.NewTournamentSerializer(data=request.data))
        league = named_or_default_league(viewer(request), given.pop("league"))
        require_organiser(viewer(request), league)
        tournament = create_tournament(signed_in(request), league, _with_bots(request, given), _LEEWAY)
        return Response(self.get_serializer(tournament).data, 201)

    @extend_schema(request=serializers.SettingsSerializer, responses=serializer_class)
    def partial_update(self, request: Request, pk: str) -> Response:
        """Changes it before its start. `bots` replaces the entries."""
        organised_tournament(viewer(request), pk)
        given = valid(serializers.SettingsSerializer(data=request.data, partial=True))
        return self._apply(edit_tournament, _with_bots(request, given), _LEEWAY)

    @extend_schema(parameters=_PEEK, responses=serializers.TournamentStandingSerializer(many=True))
    @action(detail=True, filterset_class=None)
    def standings(self, request: Request, pk: str) -> Response:
        """Best first. Empty before the start."""
        results = self._results()
        return paged(
            self, results.shown_rows(results.ranking.standings), serializers.TournamentStandingSerializer
        )

    @extend_schema(parameters=_PEEK, responses=serializers.CategorySerializer(many=True))
    @action(detail=True, filterset_class=None)
    def categories(self, request: Request, pk: str) -> Response:
        """Its prize categories, each with its best."""
        return paged(self, self._results().categories, serializers.CategorySerializer)

    @extend_schema(request=serializers.SeedingSerializer, responses=serializer_class)
    @action(detail=True, methods=["post"])
    def seeding(self, request: Request, pk: str) -> Response:
        """Gives these bots the first seeds, before the start. The others follow by the leaderboard."""
        organised_tournament(viewer(request), pk)
        return self._apply(seed_by_hand, valid(serializers.SeedingSerializer(data=request.data))["bots"])

    @extend_schema(parameters=_PEEK, responses={(200, "text/csv"): OpenApiTypes.STR})
    @action(detail=True, url_path="standings/csv", url_name="csv")
    def standings_csv(self, request: Request, pk: str) -> HttpResponse:
        return exports.standings_sheet(self._results())

    @extend_schema(parameters=_PEEK, responses=serializers.RoundSerializer(many=True))
    @action(detail=True, filterset_class=None)
    def rounds(self, request: Request, pk: str) -> Response:
        """The rounds paired so far, with their pairings and results."""
        results = self._results()
        numbers: Any = self.paginate_queryset(paired_rounds(results))
        rounds: Any = [round_of(results, number) for number in numbers]
        return self.get_paginated_response(serializers.RoundSerializer(rounds, many=True).data)

    @extend_schema(responses=serializers.TournamentProgressSerializer)
    @action(detail=True)
    def progress(self, request: Request, pk: str) -> Response:
        """How many of its matches are decided, and when it should end."""
        found = progress(visible_tournament(viewer(request), pk)) or TournamentProgress(0, 0, None)
        return Response(serializers.TournamentProgressSerializer(found).data)

    @extend_schema(parameters=_PEEK, responses=serializers.EventSerializer(many=True))
    @action(detail=True, filterset_class=None)
    def log(self, request: Request, pk: str) -> Response:
        """What the organisers and the site have done to it, newest first."""
        return paged(self, self._results().events, serializers.EventSerializer)

    @extend_schema(parameters=_PEEK, responses={(200, "application/zip"): OpenApiTypes.BINARY})
    @action(detail=True)
    def archive(self, request: Request, pk: str) -> StreamingHttpResponse:
        """Every record with its seed, for `tablic verify`."""
        results = self._results()
        if not results.is_final:
            raise NotFound(gettext("There is an archive once the tournament is finished and revealed."))
        return exports.archive(results, viewer(request))

    @extend_schema(request=None, responses=serializer_class)
    @action(detail=True, methods=["post"])
    def start(self, request: Request, pk: str) -> Response:
        """Starts it now."""
        return self._apply(actions.start_now)

    @extend_schema(request=None, responses=serializer_class)
    @action(detail=True, methods=["post"])
    def pause(self, request: Request, pk: str) -> Response:
        """Pauses it. Matches that are being played still finish."""
        return self._apply(actions.pause)

    @extend_schema(request=None, responses=serializer_class)
    @action(detail=True, methods=["post"])
    def resume(self, request: Request, pk: str) -> Response:
        """Resumes it after a pause."""
        return self._apply(actions.resume)

    @extend_schema(request=serializers.CancelSerializer, responses=serializer_class)
    @action(detail=True, methods=["post"])
    def cancel(self, request: Request, pk: str) -> Response:
        """Cancels it."""
        return self._apply(actions.cancel, **valid(serializers.CancelSerializer(data=request.data)))

    @extend_schema(request=serializers.RevealSerializer, responses=serializer_class)
    @action(detail=True, methods=["post"])
    def reveal(self, request: Request, pk: str) -> Response:
        """Shows hidden results to everyone."""
        return self._apply(reveal, **valid(serializers.RevealSerializer(data=request.data)))

    @extend_schema(request=serializers.RerunSerializer, responses=serializer_class)
    @action(detail=True, methods=["post"])
    def rerun(self, request: Request, pk: str) -> Response:
        """Queues a failed match again."""
        return self._apply(actions.rerun, valid(serializers.RerunSerializer(data=request.data))["match"])

    @extend_schema(request=serializers.AwardSerializer, responses=serializer_class)
    @action(detail=True, methods=["post"])
    def award(self, request: Request, pk: str) -> Response:
        """Decides a match that the machine can't play."""
        given = valid(serializers.AwardSerializer(data=request.data))
        return self._apply(actions.award, given["match"], given["bot"])

    def _results(self) -> Results:
        user = viewer(self.request)
        tournament = visible_tournament(user, self.kwargs["pk"])
        return Results.asked_for(user, tournament, self.request.query_params.get("peek"))

    def _apply(self, change: Callable[..., None], *arguments: object, **options: object) -> Response:
        tournament = visible_tournament(viewer(self.request), self.kwargs["pk"])
        change(signed_in(self.request), tournament, *arguments, **options)
        return Response(self.get_serializer(get_object_or_404(self.get_queryset(), pk=tournament.pk)).data)


@extend_schema(parameters=[OpenApiParameter("tournament", int, "path")])
class EntryViewSet(viewsets.GenericViewSet[Entry]):
    """A tournament's entries, each known by its bot's id."""

    queryset = Entry.objects.none()
    serializer_class = serializers.EntrySerializer
    lookup_field = "bot"
    lookup_value_regex = ID_PATTERN

    def list(self, request: Request, tournament: str) -> Response:
        page: Any = self.paginate_queryset(listed_entries(self._tournament()))
        return self.get_paginated_response(
            self.get_serializer(entrants(viewer(request), page), many=True).data
        )

    def retrieve(self, request: Request, tournament: str, bot: str) -> Response:
        return self._entry(int(bot))

    @extend_schema(request=serializers.NewEntrySerializer, responses={201: serializer_class})
    def create(self, request: Request, tournament: str) -> Response:
        """Enters a bot of yours or, for an organiser, any bot."""
        found = self._tournament()
        given = valid(serializers.NewEntrySerializer(data=request.data))
        [bot] = bots_with_ids(request, [given.pop("bot")], "bot")
        with transaction.atomic():
            entries.enter(signed_in(request), found, bot)
            if given:
                change_entries(signed_in(request), found, {bot.pk: given})
        return self._entry(bot.pk, 201)

    @extend_schema(request=serializers.EntryChangeSerializer, responses=serializer_class)
    def partial_update(self, request: Request, tournament: str, bot: str) -> Response:
        """An owner pins a version, or null for the latest, and chooses categories.

        An organiser extends the deadline, gives categories, makes it a guest, or sets its seed.
        """
        user, found = signed_in(request), self._tournament()
        given = valid(serializers.EntryChangeSerializer(data=request.data, partial=True))
        with transaction.atomic():
            if "deadline" in given:
                entries.extend(user, found, int(bot), given["deadline"])
            if "pinned_version" in given:
                entries.pin(user, found, int(bot), given["pinned_version"])
            if rest := {name: given[name] for name in given.keys() - {"deadline", "pinned_version"}}:
                change_entries(user, found, {int(bot): rest})
        return self._entry(int(bot))

    @extend_schema(request=serializers.WithdrawSerializer, responses={204: None})
    @action(detail=True, methods=["post"])
    def withdraw(self, request: Request, tournament: str, bot: str) -> Response:
        """Withdraws a bot.

        Before the start its entry is removed; after it, the bot forfeits its remaining matches.
        """
        sent = valid(serializers.WithdrawSerializer(data=request.data))
        actions.withdraw(signed_in(request), self._tournament(), int(bot), **sent)
        return Response(status=204)

    @extend_schema(request=None, responses={204: None})
    @action(detail=True, methods=["post"])
    def disqualify(self, request: Request, tournament: str, bot: str) -> Response:
        """Disqualifies a bot. It comes last, and forfeits even the group matches that it has played."""
        actions.disqualify(signed_in(request), self._tournament(), int(bot))
        return Response(status=204)

    def _tournament(self) -> Tournament:
        return visible_tournament(viewer(self.request), self.kwargs["tournament"])

    def _entry(self, bot_id: int, status: int = 200) -> Response:
        entry = get_object_or_404(listed_entries(self._tournament()), bot=bot_id)
        return Response(self.get_serializer(entrants(viewer(self.request), [entry])[0]).data, status)
