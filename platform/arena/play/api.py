from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, viewsets
from rest_framework.decorators import action
from rest_framework.exceptions import APIException
from rest_framework.permissions import AllowAny, IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from arena.accounts.authentication import signed_in, viewer
from arena.leagues.selectors import named_or_default_league
from arena.play import seating, serializers, services
from arena.play.access import Person, game_to_watch, invited_to, own_seat, playable_bots, seats_of
from arena.play.judging import why_not
from arena.play.models import HumanGame, Seat
from arena.play.places import keep_awake
from arena.play.presence import attend
from arena.play.replaying import record_of
from arena.translation.coded_messages import translated
from arena.web.api import valid
from arena.web.converters import ID_PATTERN
from arena.web.refusal import Refusal
from tablic.errors import IllegalMove, OutOfTurn
from tablic.moves import Move
from tablic.referee.answers import read_move
from tablic.referee.decisions import Decision


class MovedOn(APIException):
    status_code = 409


class TableViewSet(mixins.ListModelMixin, viewsets.GenericViewSet[Seat]):
    """The tables at which you sit, newest first."""

    queryset = Seat.objects.none()
    serializer_class = serializers.TableSerializer
    lookup_value_regex = ID_PATTERN
    permission_classes = (IsAuthenticated,)

    @property
    def person(self) -> Person:
        return Person(viewer(self.request))

    def get_queryset(self) -> QuerySet[Seat]:
        return seats_of(self.person)

    @extend_schema(request=serializers.NewTableSerializer, responses={201: serializer_class})
    def create(self, request: Request) -> Response:
        """Opens a table. For an evening it gives your unfinished deal, or else opens the next."""
        given = valid(serializers.NewTableSerializer(data=request.data))
        if "evening" in given:
            [next_table] = seating.NEXT_TABLE_OF_EVENING
            return self._shown(next_table(self.person, given["evening"]).pk, 201)
        league = named_or_default_league(signed_in(request), given.get("league"))
        bots = playable_bots(signed_in(request)).filter(league=league)

        def occupant(name: str) -> seating.Occupant:
            if not name.isdigit():
                return self.person if name == "me" else None
            if bot := bots.filter(pk=name).first():
                return bot.active_version
            raise Refusal(_("This league has no bot %(id)s that can play now.") % {"id": name}, "seats")

        in_pairs = league.teams and len(given["seats"]) == 4 if given["teams"] is None else given["teams"]
        terms = {"target": given.get("target", league.target), "move_seconds": given.get("move_seconds")}
        occupants = [occupant(name) for name in given["seats"]]
        return self._shown(
            seating.start_game(self.person, league, occupants, teams=in_pairs, **terms).pk, 201
        )

    def retrieve(self, request: Request, pk: str) -> Response:
        """Ask for it at least every 30 seconds, or the others may hand your seat to a bot."""
        seat = attend(self.person, pk=pk)
        if seat.game.awaits == HumanGame.Awaits.BOT:
            keep_awake(seat.game)
        return Response(self.get_serializer(seat).data)

    @extend_schema(request=serializers.TableInvitationSerializer)
    @action(detail=False, methods=["post"])
    def join(self, request: Request) -> Response:
        """Takes the first open seat."""
        secret = valid(serializers.TableInvitationSerializer(data=request.data))["invitation"]
        return self._shown(seating.join(self.person, invited_to(viewer(request), secret)).pk)

    @extend_schema(request=serializers.AnswerSerializer)
    @action(detail=True, methods=["post"])
    def answers(self, request: Request, pk: str) -> Response:
        """Answers the table's `request`, as a bot would. An `id` that is past gets 409."""
        seat, sent = attend(self.person, pk=pk), valid(serializers.AnswerSerializer(data=request.data))
        moved_on = MovedOn(_("The game has moved on. It is not your turn to do that."))
        if not seat.decides_now or sent["id"] != seat.game.step + 1:
            raise moved_on
        decision = _decision(sent, is_challenge=seat.game.game().round.pending is not None)
        try:
            services.decide(seat, seat.game.step, decision)
        except OutOfTurn:
            raise moved_on from None
        except IllegalMove as error:
            assert isinstance(decision, Move)
            raise Refusal(why_not(seat.game.rules, decision, error)) from None
        if not seat.game.is_over:
            keep_awake(seat.game)
        return Response(self.get_serializer(seat).data)

    @extend_schema(responses=OpenApiTypes.OBJECT)
    @action(detail=True, permission_classes=[AllowAny])
    def record(self, request: Request, pk: str) -> Response:
        """The record of a finished game. An evening's is for all who see it, once it has closed."""
        return Response(record_of(game_to_watch(self.person, pk=pk), viewer(request)))

    @extend_schema(request=serializers.SeatNumberSerializer)
    @action(detail=True, methods=["post"], url_path="hand-over")
    def hand_over(self, request: Request, pk: str) -> Response:
        """Gives an open seat, or that of someone who has gone, to a house bot."""
        seat = own_seat(self.person, pk=pk)
        seating.hand_to_bot(seat, valid(serializers.SeatNumberSerializer(data=request.data))["seat"])
        return self._shown(seat.game_id)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"], url_path="take-back")
    def take_back(self, request: Request, pk: str) -> Response:
        """Takes your seat back from a bot."""
        seating.take_seat_back(own_seat(self.person, pk=pk))
        return self._shown(int(pk))

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def rematch(self, request: Request, pk: str) -> Response:
        """Opens a finished table's rematch, or joins it."""
        return self._shown(seating.rematch(self.person, own_seat(self.person, pk=pk)).pk)

    @extend_schema(request=None, responses={204: None})
    @action(detail=True, methods=["post"])
    def leave(self, request: Request, pk: str) -> Response:
        """Gives the game up. Friends play on with a bot, and an evening's deal is forfeited."""
        seat = own_seat(self.person, pk=pk)
        if not seat.game.is_over:  # a late request must not delete a finished game
            seating.leave(seat)
        return Response(status=204)

    def _shown(self, game_id: int, status: int = 200) -> Response:
        return Response(self.get_serializer(own_seat(self.person, pk=game_id)).data, status)


def _decision(sent: dict[str, Any], *, is_challenge: bool) -> Decision:
    key = "challenge" if is_challenge else "card"
    if sent.get(key) is None:
        raise Refusal(_("This request's answer needs “%(key)s”.") % {"key": key}, key)
    try:
        return bool(sent[key]) if is_challenge else read_move(sent)
    except IllegalMove as error:
        raise Refusal(translated(error)) from None
