"""Narrows a list of matches. A result, a fault and a version are those of the bot that the list is about."""

from typing import Any

from django import forms
from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from arena.bots.models import Bot
from arena.matches.models import Match, Participant
from arena.web.converters import MAX_ID
from arena.web.text import has_words

_ANY = ("", pgettext_lazy("filter", "Any"))
_RESULTS = [
    _ANY,
    ("won", pgettext_lazy("a match", "Won")),
    ("drawn", pgettext_lazy("a match", "Drawn")),
    ("lost", pgettext_lazy("a match", "Lost")),
]
_FAULTS = [
    _ANY,
    ("own", pgettext_lazy("faults", "By the bot")),
    ("opponent", pgettext_lazy("faults", "By an opponent")),
    ("none", pgettext_lazy("faults", "None")),
]


def _name_field(label: Any) -> forms.CharField:
    widget = forms.TextInput({"placeholder": _("A bot or an owner")})
    return forms.CharField(label=label, required=False, max_length=200, widget=widget)


class MatchFilter(forms.Form):
    bot = _name_field(_("Bot"))
    version = forms.IntegerField(label=_("Version"), required=False, min_value=1, max_value=10**6)
    opponent = _name_field(_("Opponent"))
    against = forms.IntegerField(required=False, min_value=1, max_value=MAX_ID, widget=forms.HiddenInput)
    result = forms.ChoiceField(label=_("Result"), required=False, choices=_RESULTS)
    fault = forms.ChoiceField(label=_("Faults"), required=False, choices=_FAULTS)

    def __init__(self, data: Any, bot: Bot | None = None) -> None:
        super().__init__(data, label_suffix="")
        self.about = bot
        if bot:
            del self.fields["bot"]

    def narrow(self, matches: QuerySet[Match]) -> QuerySet[Match]:
        if not self.is_valid():
            return matches.none()
        if not any(self.cleaned_data.values()):
            return matches
        return matches.filter(Exists(self._seats(self.cleaned_data)))

    def _seats(self, wanted: dict[str, Any]) -> QuerySet[Participant]:
        """Selects the match's participants for whom every filter holds."""
        seats = Participant.objects.filter(match=OuterRef("pk"))
        others = Participant.objects.filter(match=OuterRef("match")).exclude(pk=OuterRef("pk"))
        if self.about:
            seats = seats.filter(bot=self.about)
        elif wanted["bot"]:
            seats = seats.filter(has_words("bot__search_text", wanted["bot"]))
        if wanted["version"]:
            seats = seats.filter(version__number=wanted["version"])
        if wanted["opponent"]:
            named = others.filter(has_words("bot__search_text", wanted["opponent"]))
            seats = seats.filter(Exists(named))
        if wanted["against"]:
            seats = seats.filter(Exists(others.filter(bot=wanted["against"])))
        if wanted["result"] or wanted["fault"]:
            seats = seats.filter(match__status=Match.Status.FINISHED)
        beaten = Exists(others.filter(wins__gt=OuterRef("wins")))
        level = Exists(others.filter(wins=OuterRef("wins")))
        other_faulted = Exists(others.filter(faults__gt=0))
        by_result: dict[str, list[Any]] = {
            "": [],
            "won": [~beaten, ~level],
            "drawn": [~beaten, level],
            "lost": [beaten],
        }
        seats = seats.filter(*by_result[wanted["result"]])
        return {
            "": seats,
            "own": seats.filter(faults__gt=0),
            "opponent": seats.filter(other_faulted),
            "none": seats.filter(~other_faulted, faults=0),
        }[wanted["fault"]]
