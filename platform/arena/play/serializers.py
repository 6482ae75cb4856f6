from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from arena.play.models import MOVE_CLOCKS, Seat
from arena.play.seat_view import protocol_request
from arena.web.converters import MAX_ID
from tablic.game import MAX_TARGET
from tablic.shuffle import seed_hash


class TableSeatSerializer(serializers.Serializer[Seat]):
    name = serializers.SerializerMethodField(help_text="Null while it is open.")
    bot = serializers.IntegerField(source="version.bot_id", default=None, allow_null=True)
    has_gone = serializers.BooleanField(help_text="The others may hand it to a bot.")

    def get_name(self, seat: Seat) -> str | None:
        return None if seat.is_open else seat.name


class TableSerializer(serializers.Serializer[Seat]):
    """A table, as one seat sees it."""

    id = serializers.IntegerField(source="game_id")
    url = serializers.CharField(source="game.get_absolute_url", help_text="The path of its page.")
    league = serializers.CharField(source="game.league.slug")
    status = serializers.SerializerMethodField(help_text="`waiting`, `playing` or `finished`.")
    invitation = serializers.CharField(source="game.invitation", allow_null=True)
    seat = serializers.IntegerField(source="number", help_text="Yours, from 0.")
    seats = TableSeatSerializer(source="game.seated", many=True)
    teams = serializers.BooleanField(source="game.teams")
    rules = serializers.JSONField(source="game.rules_json")
    target = serializers.IntegerField(source="game.target")
    move_seconds = serializers.IntegerField(source="game.move_seconds", allow_null=True)
    turn = serializers.IntegerField(source="game.turn", allow_null=True)
    due_at = serializers.DateTimeField(source="game.due_at", allow_null=True)
    request = serializers.SerializerMethodField(help_text="The protocol's request, if it is your turn.")
    scores = serializers.SerializerMethodField(help_text="By side, over finished rounds.")
    seed_hash = serializers.SerializerMethodField()

    def get_status(self, seat: Seat) -> str:
        return "waiting" if seat.game.is_waiting else "finished" if seat.game.is_over else "playing"

    @extend_schema_field(serializers.DictField(allow_null=True))
    def get_request(self, seat: Seat) -> dict[str, Any] | None:
        return protocol_request(seat) if seat.decides_now else None

    def get_scores(self, seat: Seat) -> list[int]:
        return seat.game.game().scores

    def get_seed_hash(self, seat: Seat) -> str:
        return seed_hash(seat.game.seed)


class NewTableSerializer(serializers.Serializer[None]):
    league = serializers.CharField(required=False)
    seats = serializers.ListField(
        child=serializers.RegexField(r"^(me|open|[0-9]{1,15})$"),
        min_length=2,
        max_length=4,
        required=False,
        help_text="In the order of play: `me` once, and otherwise `open` or a bot's id.",
    )
    teams = serializers.BooleanField(
        default=None, allow_null=True, help_text="For four seats; as in the league if left out."
    )
    target = serializers.IntegerField(min_value=1, max_value=MAX_TARGET, required=False)
    move_seconds = serializers.ChoiceField(MOVE_CLOCKS, required=False, allow_null=True)
    evening = serializers.IntegerField(
        min_value=1, max_value=MAX_ID, required=False, help_text="Alone, for your next deal of an evening."
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        seats = attrs.get("seats", [])
        if "evening" in attrs:
            if any(value is not None for name, value in attrs.items() if name != "evening"):
                raise serializers.ValidationError(
                    {"evening": _("An evening sets the whole table. Send it alone.")}
                )
        elif seats.count("me") != 1:
            raise serializers.ValidationError(
                {"seats": _("List two to four seats, exactly one of which is “me”.")}
            )
        elif attrs["teams"] and len(seats) != 4:
            raise serializers.ValidationError({"teams": _("Pairs need four seats.")})
        return attrs


class TableInvitationSerializer(serializers.Serializer[None]):
    invitation = serializers.CharField(max_length=100)


class SeatNumberSerializer(serializers.Serializer[None]):
    seat = serializers.IntegerField(min_value=0, max_value=3)


class AnswerSerializer(serializers.Serializer[None]):
    id = serializers.IntegerField(help_text="The request's.")
    card = serializers.CharField(max_length=8, required=False)
    take = serializers.ListField(
        child=serializers.CharField(max_length=8), max_length=52, required=False, allow_null=True
    )
    challenge = serializers.BooleanField(default=None, allow_null=True)
