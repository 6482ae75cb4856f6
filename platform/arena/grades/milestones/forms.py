from typing import Any

from django import forms
from django.http import QueryDict
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from arena.bots.models import Bot
from arena.grades.milestones import planning
from arena.grades.models import Milestone
from arena.grades.points import MAX_POINTS, written
from arena.web.forms import SavesOnlyChanges
from arena.web.refusal import Refusal
from arena.web.time_fields import LocalTimeField
from arena.web.times import instant, local_time
from arena.web.zones import zone_names

_PERCENTAGES = ("win_share", "late_penalty")


class PointsField(forms.FloatField):
    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=0, max_value=MAX_POINTS, **options)

    def prepare_value(self, value: Any) -> Any:
        return written(value) if isinstance(value, float) else value


class MilestoneForm(SavesOnlyChanges, forms.Form):
    name = forms.CharField(label=pgettext_lazy("of a thing", "Name"), max_length=80)
    opponent = forms.ModelChoiceField(Bot.objects.none(), label=_("Opponent"), empty_label=None)
    win_share = forms.FloatField(label=_("Share of the games to win, in %"), min_value=0, max_value=100)
    games = forms.IntegerField(label=_("Games"), min_value=1, max_value=planning.MAX_GAMES)
    points = PointsField(label=pgettext_lazy("of a grade", "Points"))
    due_at = LocalTimeField(label=_("Deadline"))
    zone = forms.ChoiceField(
        label=_("Time zone"), choices=lambda: [(name, name) for name in sorted(zone_names())]
    )
    late_days = forms.IntegerField(
        label=_("Late days"),
        min_value=0,
        max_value=planning.MAX_LATE_DAYS,
        help_text=_("Whoever has not passed gets one more try for each day, with a new upload."),
    )
    late_penalty = forms.FloatField(
        label=_("Points lost for each late day, in %"), min_value=0, max_value=100
    )
    practices_a_day = forms.IntegerField(
        label=_("Practices a day for each student"), min_value=0, max_value=planning.MAX_PRACTICES
    )

    def __init__(self, milestone: Milestone, data: QueryDict | None) -> None:
        initial = {name: getattr(milestone, name, None) for name in self.base_fields}
        for name in _PERCENTAGES:
            percent = round(100 * getattr(milestone, name), 4)
            initial[name] = int(percent) if percent == int(percent) else percent
        initial["due_at"] = milestone.due_at and local_time(milestone.due_at, milestone.zone).replace(
            second=0, microsecond=0
        )
        super().__init__(data, initial=initial)
        opponents = planning.possible_opponents(milestone.league)
        self.fields["opponent"].queryset = opponents | Bot.objects.filter(pk=milestone.opponent_id)  # type: ignore[attr-defined]
        if not milestone.pk and not data:
            self.fields["zone"].widget.attrs["data-readers-zone"] = True
        self._milestone = milestone

    def given(self) -> dict[str, Any]:
        """Gives what was typed, as the model holds it. Raises Refusal for a deadline that has passed."""
        names = self.changed_data if self._milestone.pk else self.fields
        given = {name: self.cleaned_data[name] for name in names}
        given |= {name: given[name] / 100 for name in _PERCENTAGES if name in given}
        if "due_at" in given or "zone" in given:
            given["due_at"] = instant(self.cleaned_data["due_at"], self.cleaned_data["zone"], "due_at")
            if given["due_at"] < timezone.now() and not self._milestone.has_begun:
                raise Refusal(str(_("That time has passed. Check the date and the time zone.")), "due_at")
        return given


class ExtensionForm(forms.Form):
    prefix = "extension"

    until = LocalTimeField(label=_("Their deadline"), required=False)
    team = forms.BooleanField(label=_("For their whole team"), required=False)
    reason = forms.CharField(label=_("Reason, for the staff's log"), max_length=300, required=False)


class OverrideForm(forms.Form):
    prefix = "override"

    points = PointsField(
        label=pgettext_lazy("of a grade", "Points"),
        required=False,
        help_text=_("Leave it empty to use the points from the games."),
    )
    reason = forms.CharField(label=_("Reason, which the student sees too"), max_length=300)
