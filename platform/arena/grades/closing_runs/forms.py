from django import forms
from django.utils.translation import gettext_lazy as _

from arena.grades.closing_runs.running import DEFAULT_GAMES, MAX_GAMES


class ClosingRunForm(forms.Form):
    games = forms.IntegerField(
        label=_("Games against each house bot"), min_value=1, max_value=MAX_GAMES, initial=DEFAULT_GAMES
    )
