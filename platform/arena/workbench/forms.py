from typing import Any

from django import forms
from django.db.models import Case, Q, QuerySet, When
from django.utils.translation import gettext, gettext_lazy

from arena.bots.models import Version
from arena.web.numbers import whole_number
from arena.workbench.models import MAX_MINUTES_PER_DAY
from arena.workbench.services import MAX_GAMES
from tablic.testing.sprt import DEFAULT_MAX_GAMES, MAX_ELO, MAX_ERROR_RATE, MIN_ERROR_RATE, Sprt

_MAX_OFFERED = 100
_GAIN: dict[str, Any] = {"min_value": -MAX_ELO, "max_value": MAX_ELO}
_CHANCE: dict[str, Any] = {"min_value": MIN_ERROR_RATE, "max_value": MAX_ERROR_RATE}


class VersionTestForm(forms.Form):
    new = forms.ModelChoiceField(Version.objects.none(), empty_label=None, label=gettext_lazy("New version"))
    old = forms.ModelChoiceField(Version.objects.none(), empty_label=None, label=gettext_lazy("Against"))
    elo0 = forms.FloatField(label=gettext_lazy("A gain that should fail, in Elo"), initial=Sprt.elo0, **_GAIN)
    elo1 = forms.FloatField(label=gettext_lazy("A gain that should pass, in Elo"), initial=Sprt.elo1, **_GAIN)
    alpha = forms.FloatField(
        label=gettext_lazy("The chance of passing wrongly"), initial=Sprt.alpha, **_CHANCE
    )
    beta = forms.FloatField(label=gettext_lazy("The chance of failing wrongly"), initial=Sprt.beta, **_CHANCE)
    max_games = forms.IntegerField(
        label=gettext_lazy("Maximum number of games"),
        initial=DEFAULT_MAX_GAMES,
        min_value=4,
        max_value=MAX_GAMES,
    )

    def __init__(
        self, versions: QuerySet[Version], opponents: QuerySet[Version], data: Any, bot_id: str, against: str
    ) -> None:
        """Preselects the user's latest version (of `bot_id`, if given) and the likeliest opponent."""
        own = list(versions.order_by("-pk"))
        rivals = _offered(opponents.exclude(pk__in=versions), against)
        newest = next((each for each in own if str(each.bot_id) == bot_id), own[0] if own else None)
        others = [each for each in own if each != newest]
        likeliest = [
            *(each for each in rivals if str(each.bot_id) == against),
            *(each for each in others if newest and each.bot_id == newest.bot_id),
            *others,
            *rivals,
        ]
        super().__init__(data, initial={"new": newest, "old": next(iter(likeliest), None)})
        self.has_choice = bool(newest and likeliest)
        self.fields["new"].queryset = versions.order_by("-pk")  # type: ignore[attr-defined]
        self.fields["old"].queryset = opponents  # type: ignore[attr-defined]
        self.fields["old"].widget.choices = [
            (gettext("Your versions"), [(each.pk, str(each)) for each in own]),
            (gettext("Other bots"), [(each.pk, f"{each} ({each.bot.shown_owner})") for each in rivals]),
        ]

    @property
    def details(self) -> list[forms.BoundField]:
        return [self[name] for name in ("elo0", "elo1", "alpha", "beta", "max_games")]


def _offered(rivals: QuerySet[Version], bot_id: str) -> list[Version]:
    """Returns the opponents to list: the named bot, the house bots and the newest others.

    Any other bot can be chosen from its own page.
    """
    named = Q(bot=whole_number(bot_id) or 0)
    first = Case(When(named, then=0), When(bot__owner=None, then=1), default=2)
    return list(rivals.order_by(first, "-bot_id")[:_MAX_OFFERED])


class QuotaForm(forms.Form):
    minutes_a_day = forms.IntegerField(
        label=gettext_lazy("Minutes a day for each person"),
        help_text=gettext_lazy("How long the server may play one person's tests. 0 switches tests off."),
        min_value=0,
        max_value=MAX_MINUTES_PER_DAY,
    )
