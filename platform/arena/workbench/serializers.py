import math
from typing import Any

from django.db.models import F
from django.utils.translation import gettext
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from arena.accounts.authentication import signed_in
from arena.bots.models import Bot, Version
from arena.bots.serializers import VersionSerializer
from arena.ladder.models import Rating
from arena.ladder.selectors import ranked
from arena.web.converters import MAX_ID
from arena.workbench.models import MAX_MINUTES_PER_DAY, VersionTest
from arena.workbench.selectors import testable_opponents, testable_versions
from arena.workbench.services import MAX_GAMES
from tablic.testing.sprt import DEFAULT_MAX_GAMES, MAX_ELO, MAX_ERROR_RATE, MIN_ERROR_RATE, Sprt


class KitSerializer(serializers.Serializer[None]):
    url = serializers.URLField(help_text="For `pip install`.")
    sha256 = serializers.CharField()
    version = serializers.CharField(help_text="The site's, with a mark that changes with the kit's contents.")


class UploadTargetSerializer(serializers.Serializer[Bot]):
    """The one bot that a limited token may upload, with its league's limits on an upload."""

    id = serializers.IntegerField()
    name = serializers.CharField()
    league = serializers.CharField(source="league.slug")
    packed_mib = serializers.IntegerField(source="league.packed_mib")
    unpacked_mib = serializers.IntegerField(source="league.unpacked_mib")
    most_files = serializers.IntegerField(source="league.most_files")


class MeSerializer(serializers.Serializer[None]):
    username = serializers.CharField()
    leagues = serializers.ListField(
        child=serializers.CharField(), help_text="The slugs of the courses and clubs that you take part in."
    )
    uploads_only_to = UploadTargetSerializer(allow_null=True)


class OwnRatingSerializer(serializers.ModelSerializer[Rating]):
    provisional = serializers.BooleanField()

    class Meta:
        model = Rating
        fields = ["rank", "elo", "low", "high", "games", "provisional"]


class OwnBotSerializer(serializers.ModelSerializer[Bot]):
    league = serializers.CharField(source="league.slug")
    active_version = serializers.IntegerField(source="active_version.number", default=None, allow_null=True)
    chosen_version = serializers.SerializerMethodField(help_text="The one uploaded or made active last.")
    versions = VersionSerializer(many=True)
    ratings_hidden = serializers.SerializerMethodField()
    rating = serializers.SerializerMethodField(help_text="The active version's, once it has played.")

    class Meta:
        model = Bot
        fields = [
            "id",
            "name",
            "league",
            "active_version",
            "chosen_version",
            "versions",
            "retired",
            "disqualified",
            "ratings_hidden",
            "rating",
        ]

    def get_chosen_version(self, bot: Bot) -> int:
        return max(bot.versions.all(), key=lambda version: version.chosen_at).number

    def get_ratings_hidden(self, bot: Bot) -> bool:
        return not bot.league.shows_ratings_to(signed_in(self.context["request"]))

    @extend_schema_field(OwnRatingSerializer(allow_null=True))
    def get_rating(self, bot: Bot) -> Any:
        rating = getattr(bot.active_version, "rating", None)
        if not (rating and rating.games) or self.get_ratings_hidden(bot):
            return None
        row = rating if rating.rank else ranked().filter(version__bot=bot).first()
        return OwnRatingSerializer(rating).data | {"rank": row.rank} if row else None


class TestedVersionSerializer(serializers.Serializer[Version]):
    bot = serializers.IntegerField(source="bot_id", min_value=0, max_value=MAX_ID)
    version = serializers.IntegerField(source="number", min_value=1, max_value=2**31 - 1)

    def validate(self, attrs: dict[str, int]) -> Version:
        version = testable_versions(signed_in(self.context["request"])).filter(**attrs).first()
        if version is None:
            raise serializers.ValidationError(gettext("Choose a version of yours that has passed its check."))
        return version


class OpponentSerializer(TestedVersionSerializer):
    version = serializers.IntegerField(
        source="number",
        min_value=1,
        max_value=2**31 - 1,
        required=False,
        help_text="Its active one if left out.",
    )

    def validate(self, attrs: dict[str, int]) -> Version:
        versions = testable_opponents(signed_in(self.context["request"])).filter(**attrs)
        version = (versions if "number" in attrs else versions.filter(bot__active_version=F("pk"))).first()
        if version is None:
            raise serializers.ValidationError(
                gettext("Choose a version of yours, or the active version of a bot that you may play.")
            )
        return version


class _Number(serializers.FloatField):
    def __init__(self, default: float, least: float, most: float) -> None:
        super().__init__(default=default, min_value=least, max_value=most)

    def to_internal_value(self, data: Any) -> float:
        number = super().to_internal_value(data)
        if math.isnan(number):
            self.fail("invalid")
        return number


class NewVersionTestSerializer(serializers.Serializer[None]):
    new = TestedVersionSerializer()
    old = OpponentSerializer()
    elo0 = _Number(Sprt.elo0, -MAX_ELO, MAX_ELO)
    elo1 = _Number(Sprt.elo1, -MAX_ELO, MAX_ELO)
    alpha = _Number(Sprt.alpha, MIN_ERROR_RATE, MAX_ERROR_RATE)
    beta = _Number(Sprt.beta, MIN_ERROR_RATE, MAX_ERROR_RATE)
    max_games = serializers.IntegerField(default=DEFAULT_MAX_GAMES, min_value=4, max_value=MAX_GAMES)


class EvidenceSerializer(serializers.Serializer[None]):
    games = serializers.IntegerField()
    deals = serializers.IntegerField()
    score = serializers.FloatField(allow_null=True, help_text="The new version's share of the games.")
    elo = serializers.FloatField(allow_null=True)
    low = serializers.FloatField(allow_null=True)
    high = serializers.FloatField(allow_null=True)
    llr = serializers.FloatField(help_text="It fails at `lower`, and passes at `upper`.")
    lower = serializers.FloatField()
    upper = serializers.FloatField()
    faults = serializers.ListField(child=serializers.IntegerField(), help_text="Of the new, and the old.")
    games_without_duplicates = serializers.IntegerField(allow_null=True)


class VersionTestSerializer(serializers.ModelSerializer[VersionTest]):
    league = serializers.CharField(source="league.slug")
    new = TestedVersionSerializer()
    old = TestedVersionSerializer()
    progress = serializers.SerializerMethodField()

    class Meta:
        model = VersionTest
        fields = [
            *("id", "league", "new", "old", "elo0", "elo1", "alpha", "beta", "max_games", "seed"),
            *("status", "outcome", "progress", "first_fault", "seconds", "created_at", "ended_at"),
        ]

    @extend_schema_field(EvidenceSerializer)
    def get_progress(self, test: VersionTest) -> dict[str, object]:
        return test.score.summary(test.sprt)


class QuotaSerializer(serializers.Serializer[None]):
    minutes_a_day = serializers.IntegerField(
        min_value=0, max_value=MAX_MINUTES_PER_DAY, help_text="For each person; 0 switches tests off."
    )
    seconds_left = serializers.IntegerField(read_only=True, help_text="Yours.")
