from django import forms

from arena.leagues.models import League

LIMITS = [
    "move_ms",
    "bank_ms",
    "start_ms",
    "idle_ms",
    "memory_mib",
    "packed_mib",
    "unpacked_mib",
    "most_files",
]


class SettingsForm(forms.ModelForm):  # type: ignore[type-arg]
    """The rules, seating and target are not here: changing them would mix unlike games in one rating."""

    class Meta:
        model = League
        fields = ["name", "description", *LIMITS]
