import re
from collections.abc import Iterator
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from arena.languages.coded_messages import language_title, translated
from arena.leagues.models import League
from bots_sandbox import LANGUAGES
from tablic.deck import RANKS
from tablic.errors import BadRules
from tablic.game import DEFAULT_TARGET, HIGHEST_TARGET
from tablic.rules import Rules

SWITCHES = ["is_public", "uploads_frozen", "leaderboard_hidden"]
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
QUOTAS = ["most_bots", "uploads_an_hour", "friendlies_an_hour"]

_CLOCKS = [
    ("standard", _("Standard: 100 ms, with 2 s to spare")),
    ("quick", _("Quick: 10 ms, with 0.5 s to spare")),
    ("", _("The times under Limits")),
]
_SEATINGS = {"2": (2, False), "3": (3, False), "4": (4, False), "pairs": (4, True)}
Section = tuple[str, list[forms.BoundField]]


class SettingsForm(forms.ModelForm):  # type: ignore[type-arg]
    """The rules, seating and target are not here: changing them would mix unlike games in one rating."""

    SECTIONS = {
        _("The league"): ["name", "description", *SWITCHES, "languages", "clock"],
        _("Limits"): LIMITS,
        _("Quotas"): QUOTAS,
    }

    languages = forms.MultipleChoiceField(
        label=_("Languages"),
        choices=lambda: [(name, language_title(name)) for name in LANGUAGES],
        widget=forms.CheckboxSelectMultiple,
        required=False,
        help_text=_("With none ticked, all are allowed."),
    )
    clock = forms.ChoiceField(
        label=_("Clock"),
        choices=_CLOCKS,
        required=False,
        help_text=_("On the standard clock, a match between slow bots can cost two minutes of CPU."),
    )

    class Meta:
        model = League
        fields = ["name", "description", *SWITCHES, "languages", *LIMITS, *QUOTAS]
        labels = {"name": pgettext_lazy("of a thing", "Name"), "description": _("Description")}

    def league_fields(self) -> dict[str, Any]:
        """A time that was typed goes before the chosen clock, and one that was left alone doesn't."""
        left_alone = (
            {"move_ms", "bank_ms"}.difference(self.changed_data) if self.cleaned_data["clock"] else ()
        )
        return {name: value for name, value in self.cleaned_data.items() if name not in left_alone}

    def sections(self) -> Iterator[Section]:
        return ((str(title), [self[name] for name in names]) for title, names in self.SECTIONS.items())


class NewLeagueForm(SettingsForm):
    SECTIONS = {
        _("The league"): [
            "name",
            "slug",
            "description",
            "is_public",
            "seating",
            "target",
            "languages",
            "clock",
        ],
        _("Limits"): LIMITS,
        _("Quotas"): QUOTAS,
    }

    slug = forms.SlugField(
        label=_("Address"),
        max_length=50,
        required=False,
        help_text=_("Leave it empty to have one made from the name."),
    )
    seating = forms.ChoiceField(
        label=_("Seating"),
        choices=[
            ("2", _("Two players")),
            ("3", _("Three players")),
            ("4", _("Four players")),
            ("pairs", _("Two pairs")),
        ],
    )
    target = forms.IntegerField(
        label=_("Points that end a game"), min_value=1, max_value=HIGHEST_TARGET, initial=DEFAULT_TARGET
    )

    def league_fields(self) -> dict[str, Any]:
        fields = super().league_fields()
        fields["players"], fields["teams"] = _SEATINGS[fields.pop("seating")]
        return fields


class RulesForm(forms.Form):
    """Every option of a rule set, starting from one that ships."""

    prefix = "rules"

    points = forms.CharField(
        label=_("Points"),
        widget=forms.Textarea({"rows": 4}),
        max_length=2000,
        help_text=_("Each line is a score and its cards, as in 2: 10♦. Other cards score nothing."),
    )
    most_cards = forms.IntegerField(label=_("Points for most cards"))
    sweep = forms.IntegerField(label=_("Points for a sweep"))
    faces = forms.ChoiceField(
        label=_("Faces"),
        choices=[("value", _("Count by their value")), ("rank", _("Take only their own rank"))],
    )
    last_card_sweep = forms.BooleanField(label=_("A sweep with the last card counts"), required=False)
    challenges = forms.BooleanField(label=_("Short moves may be challenged"), required=False)

    def __init__(self, base: Rules, data: QueryDict | None) -> None:
        by_score: dict[int, list[str]] = {}
        for card, points in base.to_json()["points"].items():
            by_score.setdefault(points, []).append(card)
        lines = [f"{points}: {' '.join(cards)}" for points, cards in sorted(by_score.items(), reverse=True)]
        super().__init__(data, initial=base.to_json() | {"points": "\n".join(lines)})
        self._base = base
        for rank in RANKS:
            self.fields[rank] = forms.CharField(label=rank.replace("T", "10"), max_length=12)
            self.initial[rank] = ", ".join(map(str, base.values[rank]))

    def values(self) -> list[forms.BoundField]:
        return [self[rank] for rank in RANKS]

    def options(self) -> list[forms.BoundField]:
        return [self[name] for name in self.declared_fields]

    def clean_points(self) -> dict[str, int]:
        points = {}
        for line in filter(str.strip, self.cleaned_data["points"].splitlines()):
            found = re.fullmatch(r"\s*([0-9]{1,9})\s*[:=](.*)", line)
            if not found:
                raise forms.ValidationError(
                    _("%(line)s is not a score, a colon and cards.") % {"line": f"{line!r:.40}"}
                )
            for card in found[2].replace(",", " ").split():
                if card in points:
                    raise forms.ValidationError(_("%(card)s is given twice.") % {"card": card[:10]})
                points[card] = int(found[1])
        return points

    def clean(self) -> None:
        if self.errors:
            return
        given = dict(self.cleaned_data)
        words = {rank: re.split(r"\s*(?:,|/|or|ili|или)\s*|\s+", given.pop(rank)) for rank in RANKS}
        values = {rank: [int(word) if word.isdecimal() else word for word in words[rank]] for rank in RANKS}
        try:
            rules = self._base.changed(values=values, **given)
        except BadRules as error:
            raise forms.ValidationError(translated(error)) from None
        self.rules = rules if rules == self._base else rules.changed(name="custom")
