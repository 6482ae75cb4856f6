"""The part of the form for a new league that says how long things will take."""

from typing import Any

from django import forms
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _

from arena.accounts.authentication import signed_in
from arena.leagues.access import require_site_organiser
from arena.leagues.forms import SEATINGS
from arena.matches.forecasts import forecast
from tablic.game import DEFAULT_TARGET, MAX_TARGET
from tablic.referee import Terms
from tablic.rules import BASIC, RULE_SETS
from tablic.seating import Seating

_USUAL = {"people": "30", "seating": "2", "target": str(DEFAULT_TARGET), "base": BASIC.name}


class ForecastForm(forms.Form):
    people = forms.IntegerField(label=_("How many will take part?"), min_value=2, max_value=100_000)
    seating = forms.ChoiceField(label=_("Seating"), choices=[(name, name) for name in SEATINGS])
    target = forms.IntegerField(label=_("Points that end a game"), min_value=1, max_value=MAX_TARGET)
    base = forms.ChoiceField(label=_("Rules"), choices=[(name, name) for name in RULE_SETS])


def forecast_context(*sent: QueryDict) -> dict[str, Any]:
    form = ForecastForm(
        _USUAL | {name: each[name] for each in sent for name in each}, use_required_attribute=False
    )
    if not form.is_valid():
        return {"forecast_form": form}
    given = form.cleaned_data
    terms = Terms(RULE_SETS[given["base"]], Seating(*SEATINGS[given["seating"]]), given["target"])
    return {"forecast_form": form, "forecast": forecast(terms, given["people"])}


@login_required
def forecast_part(request: HttpRequest) -> HttpResponse:
    require_site_organiser(signed_in(request))
    return render(request, "matches/forecast.html", forecast_context(request.GET))
