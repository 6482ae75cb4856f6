from typing import Any

from django import forms
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy

from arena.bots.models import Version
from arena.workbench.models import MOST_MINUTES_A_DAY
from arena.workbench.services import MOST_GAMES
from tablic.testing.sprt import DEFAULT_MOST_GAMES, HIGHEST_ERROR_RATE, LARGEST_ELO, LOWEST_ERROR_RATE, Sprt

_GAIN: dict[str, Any] = {"min_value": -LARGEST_ELO, "max_value": LARGEST_ELO}
_CHANCE: dict[str, Any] = {"min_value": LOWEST_ERROR_RATE, "max_value": HIGHEST_ERROR_RATE}


class VersionTestForm(forms.Form):
    new = forms.ModelChoiceField(Version.objects.none(), empty_label=None, label=gettext_lazy("New version"))
    old = forms.ModelChoiceField(Version.objects.none(), empty_label=None, label=gettext_lazy("Old version"))
    elo0 = forms.FloatField(label=gettext_lazy("A gain that should fail, in Elo"), initial=Sprt.elo0, **_GAIN)
    elo1 = forms.FloatField(label=gettext_lazy("A gain that should pass, in Elo"), initial=Sprt.elo1, **_GAIN)
    alpha = forms.FloatField(
        label=gettext_lazy("The chance of passing wrongly"), initial=Sprt.alpha, **_CHANCE
    )
    beta = forms.FloatField(label=gettext_lazy("The chance of failing wrongly"), initial=Sprt.beta, **_CHANCE)
    max_games = forms.IntegerField(
        label=gettext_lazy("Games at most"), initial=DEFAULT_MOST_GAMES, min_value=4, max_value=MOST_GAMES
    )

    def __init__(self, versions: QuerySet[Version], data: Any, bot_id: str = "") -> None:
        """Suggests the latest version, of that bot if one is named, and the one before it."""
        versions = versions.order_by("-pk")
        newest = next((each for each in versions if str(each.bot_id) == bot_id), None) or versions.first()
        others = [each for each in versions if each != newest]
        own = [each for each in others if newest and each.bot_id == newest.bot_id]
        latest = [newest, *(own or others)[:1]]
        super().__init__(data, initial=dict(zip(("new", "old"), latest, strict=False)))
        self.has_choice = len(latest) == 2
        for name in ("new", "old"):
            self.fields[name].queryset = versions  # type: ignore[attr-defined]

    @property
    def details(self) -> list[forms.BoundField]:
        return [self[name] for name in ("elo0", "elo1", "alpha", "beta", "max_games")]


class QuotaForm(forms.Form):
    minutes_a_day = forms.IntegerField(
        label=gettext_lazy("Minutes a day for each person"),
        help_text=gettext_lazy("How long the server may play one person's tests. 0 switches tests off."),
        min_value=0,
        max_value=MOST_MINUTES_A_DAY,
    )
