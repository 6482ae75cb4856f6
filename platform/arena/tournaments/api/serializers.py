from typing import Any

from rest_framework import serializers

from arena.bots.deadlines import Receipt
from arena.leagues.models import LogLine
from arena.tournaments.models import Entry, Tournament
from arena.tournaments.running.blockages import blockages
from arena.tournaments.selectors.pairings import Pairing, Round, Side
from arena.tournaments.selectors.results import Category, ShownRow, StandingRow
from arena.tournaments.services.categories import MAX_CATEGORIES
from arena.translation.phrases import say
from arena.web.converters import MAX_ID
from arena.web.time_fields import LocalOrAbsoluteTime
from tablic.tournament.plan import MAX_ENTRANTS

SETTINGS = [
    *("name", "format", "starts_at", "zone", "deadline", "round_gap", "round_times", "repeat"),
    *(
        "cycles",
        "rounds",
        "playoff",
        "third_place",
        "deals",
        "target",
        "move_ms",
        "bank_ms",
        "rated",
        "hidden",
    ),
    *("entry", "entries_each", "top", "house_bots", "categories", "given_categories"),
]


def _id(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=0, max_value=MAX_ID, **options)


def _names(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), max_length=MAX_CATEGORIES, **options)


class TournamentSerializer(serializers.ModelSerializer[Tournament]):
    league = serializers.CharField(source="league.slug")
    round_times = serializers.ListField(child=serializers.DateTimeField(), source="later_round_times")
    expected_start = serializers.DateTimeField(help_text="`starts_at`, or an extended deadline after it.")
    own_settings = serializers.ListField(
        child=serializers.CharField(), help_text="The settings in which this date doesn't follow its series."
    )
    categories, given_categories = _names(), _names()
    why_cancelled = serializers.SerializerMethodField()
    blocked_by = serializers.SerializerMethodField()

    class Meta:
        model = Tournament
        fields = [
            *("id", "league", "status", *SETTINGS),
            *("size", "revealed_rounds", "expected_start", "started_at", "ended_at"),
            *("why_cancelled", "blocked_by", "series", "own_settings"),
        ]

    def get_why_cancelled(self, tournament: Tournament) -> str | None:
        return say(tournament.why_cancelled) if tournament.why_cancelled else None

    def get_blocked_by(self, tournament: Tournament) -> list[str]:
        return [say(each) for each in blockages(tournament)]


class SettingsSerializer(serializers.ModelSerializer[Tournament]):
    starts_at = LocalOrAbsoluteTime()
    deadline = LocalOrAbsoluteTime(required=False, allow_null=True)
    round_times = serializers.ListField(child=LocalOrAbsoluteTime(), required=False)
    bots = serializers.ListField(child=_id(), required=False, max_length=MAX_ENTRANTS)
    categories = _names(required=False, help_text="The prize categories that entrants may choose.")
    given_categories = _names(required=False, help_text="Those that only the organisers give.")
    later_dates_too = serializers.BooleanField(
        required=False, help_text="Its series' later dates follow its new times."
    )
    this_date_only = serializers.BooleanField(
        required=False, help_text="Otherwise its series, and so every coming date, takes the settings sent."
    )

    class Meta:
        model = Tournament
        fields = [*SETTINGS, "bots", "later_dates_too", "this_date_only"]
        extra_kwargs = {name: {"required": False} for name in ("deals", "target", "move_ms", "bank_ms")}


class NewTournamentSerializer(SettingsSerializer):
    league = serializers.CharField(default="", help_text="A slug; `basic` if left out.")

    class Meta(SettingsSerializer.Meta):
        fields = ["league", *SettingsSerializer.Meta.fields]


class TournamentStandingSerializer(serializers.Serializer[ShownRow]):
    rank = serializers.IntegerField(source="standing.rank")
    bot = serializers.IntegerField(source="entry.bot_id")
    name = serializers.CharField(source="entry.name")
    owner = serializers.CharField(source="entry.owner_name")
    version = serializers.IntegerField(source="entry.version.number")
    seed = serializers.IntegerField(source="entry.seeding_rank")
    state = serializers.CharField(source="entry.state")
    points = serializers.FloatField(source="standing.points")
    won = serializers.IntegerField(source="standing.won")
    drawn = serializers.IntegerField(source="standing.drawn")
    lost = serializers.IntegerField(source="standing.lost")
    tie_breaks = serializers.DictField(child=serializers.FloatField(), source="standing.tie_breaks")
    place = serializers.IntegerField(allow_null=True, help_text="Its rank without the guests.")
    guest = serializers.BooleanField(source="entry.is_guest")
    categories = _names(source="entry.current_categories")
    best_in = _names(help_text="The categories that it leads, or has won.")


class CategoryLeaderSerializer(serializers.Serializer[StandingRow]):
    bot = serializers.IntegerField(source="entry.bot_id")
    name = serializers.CharField(source="entry.name")
    owner = serializers.CharField(source="entry.owner_name")


class CategorySerializer(serializers.Serializer[Category]):
    name = serializers.CharField()
    is_open = serializers.BooleanField(help_text="Entrants may choose it themselves.")
    size = serializers.IntegerField()
    best = CategoryLeaderSerializer(many=True, help_text="So far. Several, if they share their rank.")


class SeedingSerializer(serializers.Serializer[None]):
    bots = serializers.ListField(child=_id(), max_length=MAX_ENTRANTS, help_text="From the first seed on.")


class ReceiptSerializer(serializers.Serializer[Receipt]):
    version = serializers.IntegerField(source="version.number")
    status = serializers.CharField(source="version.status")
    received_at = serializers.DateTimeField()
    sha256 = serializers.CharField()


class EntrySerializer(serializers.Serializer[Any]):
    """An entry, with the receipt for those who may see it."""

    bot = serializers.IntegerField(source="entry.bot_id")
    name = serializers.CharField(source="entry.name")
    owner = serializers.CharField(source="entry.owner_name")
    state = serializers.ChoiceField(Entry.State.choices, source="entry.state")
    seed = serializers.IntegerField(source="entry.seeding_rank", allow_null=True)
    hand_seed = serializers.IntegerField(source="entry.hand_seed", allow_null=True)
    guest = serializers.BooleanField(source="entry.is_guest")
    categories = _names(source="entry.current_categories")
    deadline = serializers.DateTimeField(source="entry.deadline")
    pinned_version = serializers.IntegerField(allow_null=True)
    receipt = ReceiptSerializer(allow_null=True, help_text="For the bot's owners and the organisers.")


class NewEntrySerializer(serializers.Serializer[None]):
    bot = _id()
    categories = _names(required=False)


class EntryChangeSerializer(serializers.Serializer[None]):
    pinned_version = serializers.IntegerField(
        min_value=1, max_value=2**31 - 1, required=False, allow_null=True
    )
    deadline = LocalOrAbsoluteTime(required=False)
    categories = _names(required=False)
    guest = serializers.BooleanField(source="is_guest", required=False)
    hand_seed = serializers.IntegerField(min_value=1, max_value=MAX_ENTRANTS, required=False, allow_null=True)


class SideSerializer(serializers.Serializer[Side]):
    bot = serializers.IntegerField(source="entry.bot_id")
    points = serializers.FloatField(allow_null=True)
    wins = serializers.IntegerField(allow_null=True)
    faults = serializers.IntegerField(allow_null=True)
    scores = serializers.IntegerField(allow_null=True)


class PairingSerializer(serializers.Serializer[Pairing]):
    part = serializers.CharField()
    number = serializers.IntegerField()
    sides = SideSerializer(many=True)
    decided_by = serializers.CharField(source="reason", allow_null=True)
    match = serializers.IntegerField(source="match.pk", default=None, allow_null=True)


class RoundSerializer(serializers.Serializer[Round]):
    number = serializers.IntegerField()
    opens_at = serializers.DateTimeField(allow_null=True)
    pairings = PairingSerializer(many=True)


class EventSerializer(serializers.Serializer[LogLine]):
    at = serializers.DateTimeField()
    by = serializers.CharField(source="by.username", default=None, allow_null=True)
    text = serializers.SerializerMethodField()

    def get_text(self, event: LogLine) -> str:
        return say(event.text)


class CancelSerializer(serializers.Serializer[None]):
    series = serializers.BooleanField(default=False, help_text="Ends its series too.")


class WithdrawSerializer(serializers.Serializer[None]):
    series = serializers.BooleanField(default=False, help_text="From its series' other dates too.")


class TournamentProgressSerializer(serializers.Serializer[Any]):
    decided = serializers.IntegerField()
    matches = serializers.IntegerField()
    expected_end = serializers.DateTimeField(allow_null=True)


class RevealSerializer(serializers.Serializer[None]):
    everything = serializers.BooleanField(default=False, help_text="Otherwise, the next round.")
    round = serializers.IntegerField(
        source="up_to",
        min_value=1,
        max_value=2**15 - 1,
        required=False,
        help_text="Reveals up to this round. Sent again, it changes nothing.",
    )
    match = _id(required=False, help_text="Reveals this match alone. Sent again, it changes nothing.")


class RerunSerializer(serializers.Serializer[None]):
    match = _id()


class AwardSerializer(RerunSerializer):
    bot = _id(allow_null=True, help_text="The winner, or null for a draw.")
