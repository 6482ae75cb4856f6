from datetime import timedelta
from typing import Any

from django import forms
from django.db.models import F
from django.http import QueryDict
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from arena.accounts.models import User
from arena.bots.models import Version
from arena.evenings.models import MAX_DEALS, Evening
from arena.play.access import USUAL_OPPONENT, playable_bots
from arena.series.models import MAX_NAME_LENGTH, Repeat
from arena.web.forms import SavesOnlyChanges
from arena.web.time_fields import LocalTimeField, offer_zones
from arena.web.times import local_time

_USUAL_LENGTH = timedelta(hours=2)
_CHANGEABLE_WHILE_OPEN = ("name", "members_only", "closes_at")


class EveningForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=MAX_NAME_LENGTH)
    version_id = forms.TypedChoiceField(
        label=_("Opponent"),
        coerce=int,
        help_text=_("Everyone plays this version, even if a newer one comes."),
    )
    deals = forms.IntegerField(
        label=_("Deals"), min_value=1, max_value=MAX_DEALS, help_text=_("A deal is one round of the game.")
    )
    opens_at = LocalTimeField(label=_("Play opens"))
    closes_at = LocalTimeField(
        label=_("Play closes"), help_text=_("A deal that is not finished by then is forfeited.")
    )
    zone = forms.ChoiceField(label=_("Time zone"))
    repeat = forms.ChoiceField(
        label=_("Repeat"), choices=Repeat, help_text=_("Evenings that repeat add up to a season.")
    )
    members_only = forms.BooleanField(
        label=_("Admit only the league's members"),
        required=False,
        help_text=_("Otherwise anyone with an account who can see the league may play."),
    )
    later_dates_too = forms.BooleanField(
        label=_("Move the later dates too"),
        required=False,
        help_text=_("Otherwise new times are for this date alone."),
    )
    this_date_only = forms.BooleanField(
        label=_("Change the settings for this date only"),
        required=False,
        help_text=_("Otherwise what you change holds for every coming date of the series."),
    )

    def __init__(self, user: User, evening: Evening, data: QueryDict | None) -> None:
        playable = playable_bots(user).filter(league=evening.league)
        versions = Version.objects.filter(active_in__in=playable) | Version.objects.filter(
            pk=evening.version_id or 0
        )
        best_first = versions.select_related("bot__owner").order_by(
            F("rating__rank").asc(nulls_last=True), "pk"
        )
        super().__init__(data, initial=_initial(evening, list(best_first)), label_suffix="")
        self.evening, fields = evening, self.fields
        choice: Any = fields["version_id"]
        choice.choices = [
            (each.pk, f"{each} · {each.bot.gloss or each.bot.shown_owner}") for each in best_first
        ]
        offer_zones(self["zone"], asks_the_browser=not evening.pk and not data)
        if not evening.series_id:
            del fields["later_dates_too"], fields["this_date_only"]
        # A form that was loaded before the opening keeps its fields, so that a change of them is refused.
        if not evening.is_scheduled and not (data and "deals" in data):
            self.fields = {name: fields[name] for name in _CHANGEABLE_WHILE_OPEN}
            fields["closes_at"].label = gettext("Play closes (%(zone)s)") % {"zone": evening.zone}

    def settings(self) -> dict[str, Any]:
        """Returns a valid form's settings. For an edit, only those that were changed."""
        given = dict(self.cleaned_data)
        if not self.evening.pk:
            return given
        changed = {name for name, value in given.items() if value != self.initial.get(name)}
        if "zone" in changed:
            changed |= {"opens_at", "closes_at"}
        return {name: given[name] for name in changed}


class EditEveningForm(SavesOnlyChanges, EveningForm):
    pass


def _initial(evening: Evening, versions: list[Version]) -> dict[str, Any]:
    initial = evening.shared_settings | {"zone": evening.zone, "repeat": evening.repeat}
    if evening.pk:
        opens, closes = (
            local_time(at, evening.zone).replace(second=0, microsecond=0) for at in evening.times[1:]
        )
        return initial | {"opens_at": opens, "closes_at": closes}
    usual = (each.pk for each in versions if each.bot.owner_id is None and each.bot.name == USUAL_OPPONENT)
    initial |= {"version_id": next(usual, None), "zone": timezone.get_current_timezone_name()}
    if timezone.get_current_timezone() == timezone.get_default_timezone():
        return initial  # without the reader's zone, any hour that is offered would be a wrong one
    now = timezone.localtime().replace(second=0, microsecond=0, tzinfo=None)
    return initial | {"opens_at": now, "closes_at": now + _USUAL_LENGTH}
