from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from arena.grades.milestones.forms import PointsField
from arena.leagues.models import League
from arena.series.points import read_points
from arena.tournaments.models import Tournament
from arena.web.forms import SavesOnlyChanges

_MAX_OFFERED = 100


class ColumnForm(forms.Form):
    name = forms.CharField(label=pgettext_lazy("of a thing", "Name"), max_length=80)
    source = forms.ChoiceField(label=_("Points for"))
    by_place = forms.CharField(
        label=_("Points by place"),
        required=False,
        max_length=1000,
        help_text=_("From the first place down, as in 10 8 6. Only students' bots are placed."),
    )
    for_playing = PointsField(label=_("Points for any lower place"), initial=0)
    per_house_bot = PointsField(label=_("Points for each house bot beaten, in a closing run"), initial=0)

    def __init__(self, league: League, data: QueryDict | None) -> None:
        super().__init__(data)
        tournaments = league.tournaments.exclude(status=Tournament.Status.CANCELLED)[:_MAX_OFFERED]
        runs = league.closing_runs.filter(batch__cancelled=False)[:_MAX_OFFERED]
        self.sources: dict[str, dict[str, Any]] = {}
        choices = []
        for each in tournaments:
            self.sources[f"tournament-{each.pk}"] = {"tournament": each}
            choices.append((f"tournament-{each.pk}", f"{each.name}, {each.starts_at:%Y-%m-%d}"))
        for run in runs:
            self.sources[f"run-{run.pk}"] = {"closing_run": run}
            choices.append((f"run-{run.pk}", _("Closing run %(number)s") % {"number": run.pk}))
        self.fields["source"].choices = choices  # type: ignore[attr-defined]

    def clean_by_place(self) -> list[float]:
        return read_points(self.cleaned_data["by_place"])

    def given(self) -> dict[str, Any]:
        given = dict(self.cleaned_data)
        source = self.sources[given.pop("source")]
        return given | source


class MarksColumnForm(SavesOnlyChanges, forms.Form):
    name = forms.CharField(label=pgettext_lazy("of a thing", "Name"), max_length=80)
    max_points = PointsField(label=_("Full marks"))
