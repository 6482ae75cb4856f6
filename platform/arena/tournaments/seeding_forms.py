"""The organiser's table of a tournament's entries: their seeds, guests and categories."""

from collections.abc import Iterator, Sequence
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from arena.tournaments.models import Entry, Tournament
from arena.web.forms import SavesOnlyChanges
from tablic.tournament.plan import MAX_ENTRANTS


class SeedingForm(SavesOnlyChanges, forms.Form):
    """Has a row for each entry, with those fields that can still change. They are named FIELD-BOT."""

    def __init__(self, tournament: Tournament, entries: Sequence[Entry], data: QueryDict | None) -> None:
        super().__init__(data)
        self._entries = entries
        for entry in entries:
            if tournament.is_scheduled:
                self.fields[f"hand_seed-{entry.bot_id}"] = forms.IntegerField(
                    label=pgettext_lazy("in a tournament", "Seed"),
                    min_value=1,
                    max_value=MAX_ENTRANTS,
                    required=False,
                    initial=entry.hand_seed,
                )
            if tournament.status in Tournament.UNFINISHED:
                self.fields[f"is_guest-{entry.bot_id}"] = forms.BooleanField(
                    label=_("Guest"), required=False, initial=entry.is_guest
                )
            if tournament.all_categories:
                self.fields[f"categories-{entry.bot_id}"] = forms.MultipleChoiceField(
                    label=_("Categories"),
                    choices=[(name, name) for name in tournament.all_categories],
                    widget=forms.CheckboxSelectMultiple,
                    required=False,
                    initial=entry.current_categories,
                )

    def rows(self) -> Iterator[tuple[Entry, dict[str, forms.BoundField]]]:
        for entry in self._entries:
            names = {each: f"{each}-{entry.bot_id}" for each in ("hand_seed", "is_guest", "categories")}
            yield entry, {each: self[name] for each, name in names.items() if name in self.fields}

    def changes(self) -> dict[int, dict[str, Any]]:
        found: dict[int, dict[str, Any]] = {}
        for name in self.changed_data:
            field, _dash, bot_id = name.partition("-")
            found.setdefault(int(bot_id), {})[field] = self.cleaned_data[name]
        return found
