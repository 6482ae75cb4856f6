from typing import Any

from django.utils.translation import gettext as _
from rest_framework import serializers

from arena.accounts.authentication import viewer
from arena.leagues.forms import LIMITS, QUOTAS, SWITCHES
from arena.leagues.models import CLOCKS, League
from arena.translation.coded_messages import translated
from bots_sandbox import LANGUAGES
from tablic.errors import BadRules
from tablic.game import MAX_TARGET
from tablic.house import HOUSE_BOTS
from tablic.rules import BASIC, RULE_SETS
from tablic.rules.file import rules_from_changes


class LeagueSerializer(serializers.ModelSerializer[League]):
    """A league. Its rules, seating and target never change, so that ratings compare like games."""

    rules = serializers.JSONField(source="rules_json", read_only=True)
    languages = serializers.ListField(
        child=serializers.ChoiceField(list(LANGUAGES)), required=False, max_length=len(LANGUAGES)
    )
    clock = serializers.ChoiceField(
        list(CLOCKS), write_only=True, required=False, help_text="Sets the times not given."
    )
    invitation = serializers.SerializerMethodField(help_text="The invitation's secret, for organisers.")

    class Meta:
        model = League
        fields = [
            "slug",
            "name",
            "description",
            "rules",
            "players",
            "teams",
            "target",
            "languages",
            "clock",
            "invitation",
            "archived_at",
            "roster_only",
            *SWITCHES,
            *LIMITS,
            *QUOTAS,
        ]
        read_only_fields = ["slug", "players", "teams", "target", "archived_at", "roster_only"]

    def get_invitation(self, league: League) -> str | None:
        return league.invitation if league.is_organised_by(viewer(self.context["request"])) else None

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        for name in ("slug", "rules", "players", "teams", "target"):
            if (
                self.instance
                and name in self.initial_data
                and self.initial_data[name] != self.to_representation(self.instance)[name]
            ):
                raise serializers.ValidationError({name: _("It can't change once the league is made.")})
        return attrs


class NewLeagueSerializer(LeagueSerializer):
    slug = serializers.SlugField(max_length=50, required=False)
    rules = serializers.JSONField(
        source="rules_json",
        default=BASIC.to_json,
        help_text="`basic`, `classic`, or an object with the keys of a rules file.",
    )
    is_public = serializers.BooleanField(default=True)
    refuses_copies = serializers.BooleanField(default=True)
    players = serializers.IntegerField(min_value=2, max_value=4, required=False)
    target = serializers.IntegerField(min_value=1, max_value=MAX_TARGET, required=False)
    house_bots = serializers.ListField(
        child=serializers.ChoiceField(HOUSE_BOTS), required=False, help_text="All four, if left out."
    )

    class Meta(LeagueSerializer.Meta):
        fields = [*LeagueSerializer.Meta.fields, "house_bots"]
        read_only_fields = ["archived_at", "roster_only"]

    def validate_rules(self, given: object) -> dict[str, Any]:
        if isinstance(given, str) and given in RULE_SETS:
            return RULE_SETS[given].to_json()
        if not isinstance(given, dict):
            raise serializers.ValidationError(_("Name basic or classic, or give an object with the rules."))
        try:
            return rules_from_changes(given).to_json()
        except BadRules as error:
            raise serializers.ValidationError(translated(error)) from None


class InvitationSerializer(serializers.Serializer[None]):
    invitation = serializers.CharField()
