from typing import Any

from rest_framework import serializers

from arena.accounts.authentication import limiting_bot_id, viewer
from arena.bots.access import can_see_private_details, can_see_source
from arena.bots.forms import PASTED_SUFFIXES, file_or_pasted
from arena.bots.models import Bot, Version


class VersionSerializer(serializers.ModelSerializer[Version]):
    language = serializers.CharField(source="source.language")
    benched = serializers.BooleanField(help_text="It kept faulting, so the ladder no longer plays it.")
    description = serializers.CharField(
        source="shown_description", help_text="Its entry, the language's version, and what was left out."
    )

    class Meta:
        model = Version
        fields = ["number", "status", "language", "created_at", "benched", "error", "description", "note"]


class BotSerializer(serializers.ModelSerializer[Bot]):
    owner = serializers.CharField(source="owner_name")
    teammates: serializers.Field[Any, Any, Any, Any] = serializers.SlugRelatedField(
        slug_field="username", many=True, read_only=True
    )
    league = serializers.CharField(source="league.slug")
    active_version = serializers.IntegerField(source="active_version.number", default=None, allow_null=True)
    versions = VersionSerializer(many=True)
    team_invitation = serializers.SerializerMethodField(
        help_text="The secret for joining the team, for its owners."
    )

    class Meta:
        model = Bot
        fields = [
            "id",
            "name",
            "owner",
            "teammates",
            "description",
            "league",
            "active_version",
            "versions",
            "retired",
            "disqualified",
            "source_is_public",
            "is_reference",
            "team_invitation",
        ]

    def get_team_invitation(self, bot: Bot) -> str | None:
        request = self.context["request"]
        is_shown = bot.is_owned_by(viewer(request)) and limiting_bot_id(request) is None
        return bot.team_invitation if is_shown else None

    def to_representation(self, instance: Bot) -> dict[str, Any]:
        data = super().to_representation(instance)
        if not can_see_private_details(viewer(self.context["request"]), instance):
            for version in data["versions"]:
                del version["error"], version["description"]
        if not can_see_source(viewer(self.context["request"]), instance):
            for version in data["versions"]:
                del version["note"]
        return data


class ProgramSerializer(serializers.Serializer[None]):
    """A file, or source text with its language."""

    file = serializers.FileField(allow_empty_file=True, required=False)
    text = serializers.CharField(required=False, trim_whitespace=False, allow_blank=True)
    language = serializers.ChoiceField(list(PASTED_SUFFIXES), default="python", help_text="Of `text`.")
    entry = serializers.CharField(
        required=False, allow_blank=True, help_text="The file in an archive that starts the bot."
    )
    note = serializers.CharField(
        default="",
        allow_blank=True,
        help_text="A line on the version. A repeated program keeps the note it has.",
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        return attrs | {"program": file_or_pasted(attrs)}


class UploadSerializer(ProgramSerializer):
    name = serializers.CharField()
    league = serializers.CharField(allow_blank=True, default="", help_text="A slug; `basic` if left out.")


class BotChangeSerializer(serializers.Serializer[None]):
    name = serializers.CharField(required=False)
    description = serializers.CharField(required=False, allow_blank=True)
    active_version = serializers.IntegerField(min_value=1, max_value=2**31 - 1, required=False)
    retired = serializers.BooleanField(required=False)
    source_is_public = serializers.BooleanField(required=False)
    is_reference = serializers.BooleanField(required=False, help_text="For staff, and a bot of theirs.")
    disqualified = serializers.BooleanField(
        required=False, help_text="For organisers. The rest is for owners."
    )
