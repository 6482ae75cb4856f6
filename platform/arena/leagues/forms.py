import re
from collections.abc import Iterator
from typing import Any

from django import forms
from django.http import QueryDict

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
    ("standard", "Standard: 100 ms, with 2 s to spare"),
    ("quick", "Quick: 10 ms, with 0.5 s to spare"),
    ("", "The times under Limits"),
]
_SEATINGS = {"2": (2, False), "3": (3, False), "4": (4, False), "pairs": (4, True)}
Section = tuple[str, list[forms.BoundField]]


class SettingsForm(forms.ModelForm):  # type: ignore[type-arg]
    """The rules, seating and target are not here: changing them would mix unlike games in one rating."""

    SECTIONS = {
        "The league": ["name", "description", *SWITCHES, "languages", "clock"],
        "Limits": LIMITS,
        "Quotas": QUOTAS,
    }

    languages = forms.MultipleChoiceField(
        choices=[(name, language.title) for name, language in LANGUAGES.items()],
        widget=forms.CheckboxSelectMultiple,
        required=False,
        help_text="With none ticked, all are allowed.",
    )
    clock = forms.ChoiceField(
        choices=_CLOCKS,
        required=False,
        help_text="On the standard clock, a match between slow bots can cost two minutes of CPU.",
    )

    class Meta:
        model = League
        fields = ["name", "description", *SWITCHES, "languages", *LIMITS, *QUOTAS]

    def league_fields(self) -> dict[str, Any]:
        """A time that was typed goes before the chosen clock, and one that was left alone doesn't."""
        left_alone = (
            {"move_ms", "bank_ms"}.difference(self.changed_data) if self.cleaned_data["clock"] else ()
        )
        return {name: value for name, value in self.cleaned_data.items() if name not in left_alone}

    def sections(self) -> Iterator[Section]:
        return ((title, [self[name] for name in names]) for title, names in self.SECTIONS.items())


class NewLeagueForm(SettingsForm):
    SECTIONS = {
        "The league": ["name", "slug", "description", "is_public", "seating", "target", "languages", "clock"],
        "Limits": LIMITS,
        "Quotas": QUOTAS,
    }

    slug = forms.SlugField(
        label="Address",
        max_length=50,
        required=False,
        help_text="Leave it empty to have one made from the name.",
    )
    seating = forms.ChoiceField(
        choices=[("2", "Two players"), ("3", "Three players"), ("4", "Four players"), ("pairs", "Two pairs")]
    )
    target = forms.IntegerField(
        label="Points that end a game", min_value=1, max_value=HIGHEST_TARGET, initial=DEFAULT_TARGET
    )

    def league_fields(self) -> dict[str, Any]:
        fields = super().league_fields()
        fields["players"], fields["teams"] = _SEATINGS[fields.pop("seating")]
        return fields


class RulesForm(forms.Form):
    """Every option of a rule set, starting from one that ships."""

    prefix = "rules"

    points = forms.CharField(
        widget=forms.Textarea({"rows": 4}),
        max_length=2000,
        help_text="Each line is a score and its cards, as in 2: 10♦. Other cards score nothing.",
    )
    most_cards = forms.IntegerField(label="Points for most cards")
    sweep = forms.IntegerField(label="Points for a sweep")
    faces = forms.ChoiceField(
        choices=[("value", "Count by their value"), ("rank", "Take only their own rank")]
    )
    last_card_sweep = forms.BooleanField(label="A sweep with the last card counts", required=False)
    challenges = forms.BooleanField(label="Short moves may be challenged", required=False)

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
                raise forms.ValidationError(f"{line!r:.40} is not a score, a colon and cards.")
            for card in found[2].replace(",", " ").split():
                if card in points:
                    raise forms.ValidationError(f"{card:.10} is given twice.")
                points[card] = int(found[1])
        return points

    def clean(self) -> None:
        if self.errors:
            return
        given = dict(self.cleaned_data)
        words = {rank: re.split(r"\s*(?:,|/|or)\s*|\s+", given.pop(rank)) for rank in RANKS}
        values = {rank: [int(word) if word.isdecimal() else word for word in words[rank]] for rank in RANKS}
        try:
            rules = self._base.changed(values=values, **given)
        except BadRules as error:
            raise forms.ValidationError(str(error)) from None
        self.rules = rules if rules == self._base else rules.changed(name="custom")
