from django import forms

from arena.grading.closing import DEFAULT_GAMES, MOST_GAMES


class ClosingRunForm(forms.Form):
    games = forms.IntegerField(
        label="Games against each house bot", min_value=1, max_value=MOST_GAMES, initial=DEFAULT_GAMES
    )
