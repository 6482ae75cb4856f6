import re
from collections.abc import Iterator
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from arena.leagues.models import League
from arena.translation.coded_messages import language_title, translated
from arena.web.forms import SavesOnlyChanges
from arena.web.numbers import whole_number
from bots_sandbox import LANGUAGES
from tablic.deck import RANKS, BadCard, card
from tablic.errors import BadRules
from tablic.game import DEFAULT_TARGET, MAX_TARGET
from tablic.house import HOUSE_BOTS
from tablic.rules import Rules

SWITCHES = ["is_public", "uploads_frozen", "leaderboard_hidden", "refuses_copies"]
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
SEATINGS = {"2": (2, False), "3": (3, False), "4": (4, False), "pairs": (4, True)}
_MAX_CARD_VALUE, _MAX_POINTS = 20, 100
Section = tuple[str, list[forms.BoundField]]


class _LeagueForm(forms.ModelForm):  # type: ignore[type-arg]
    """The settings that can change later.

    Rules, seating and target are fixed, so that ratings compare like games.
    """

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
        help_text=_(
            "A longer clock allows stronger bots, and makes every rating and tournament take longer."
        ),
    )

    class Meta:
        model = League
        fields = ["name", "description", *SWITCHES, "languages", *LIMITS, *QUOTAS]
        labels = {"name": pgettext_lazy("of a thing", "Name"), "description": _("Description")}

    def league_fields(self) -> dict[str, Any]:
        """Returns the values to save. A time that the user typed overrides the chosen clock's."""
        left_alone = (
            {"move_ms", "bank_ms"}.difference(self.changed_data) if self.cleaned_data["clock"] else ()
        )
        return {name: value for name, value in self.cleaned_data.items() if name not in left_alone}

    def sections(self) -> Iterator[Section]:
        return ((str(title), [self[name] for name in names]) for title, names in self.SECTIONS.items())


class SettingsForm(SavesOnlyChanges, _LeagueForm):
    pass


class HouseBotsField(forms.MultipleChoiceField):
    def __init__(self) -> None:
        super().__init__(
            label=_("House bots"),
            choices=[(name, name) for name in HOUSE_BOTS],
            initial=list(HOUSE_BOTS),
            widget=forms.CheckboxSelectMultiple,
            required=False,
            help_text=_("Without greedy, the league's mean rating is set to 1500."),
        )


class NewLeagueForm(_LeagueForm):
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
            "house_bots",
            "refuses_copies",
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
        label=_("Points that end a game"), min_value=1, max_value=MAX_TARGET, initial=DEFAULT_TARGET
    )
    house_bots = HouseBotsField()

    def league_fields(self) -> dict[str, Any]:
        fields = super().league_fields()
        fields["players"], fields["teams"] = SEATINGS[fields.pop("seating")]
        return fields


class _ValuesField(forms.CharField):
    """A field for one rank's value: a number, or for an ace one or two numbers."""

    def __init__(self, rank: str) -> None:
        super().__init__(label=rank.replace("T", "10"), max_length=12)
        self._is_ace = rank == "A"

    def clean(self, value: Any) -> list[int]:
        words = re.split(r"\s*(?:,|/|or|ili|или)\s*|\s+", super().clean(value))
        values = [value for word in words if (value := whole_number(word, _MAX_CARD_VALUE)) is not None]
        if len(values) < len(words):
            raise forms.ValidationError(
                _("Give a whole number from 0 to %(most)s.") % {"most": _MAX_CARD_VALUE}
            )
        if self._is_ace and len(words) > 2:
            raise forms.ValidationError(_("An ace has one value or two."))
        if not self._is_ace and len(words) > 1:
            raise forms.ValidationError(_("Only an ace may have two values."))
        return values


class RulesForm(forms.Form):
    """Every option of a rule set, starting from one that ships."""

    prefix = "rules"

    points = forms.CharField(
        label=_("Points"),
        widget=forms.Textarea({"rows": 4}),
        max_length=2000,
        help_text=_("Each line is a score and its cards, as in 2: 10♦. Other cards score nothing."),
    )
    most_cards = forms.IntegerField(label=_("Points for most cards"), min_value=0, max_value=_MAX_POINTS)
    sweep = forms.IntegerField(label=_("Points for a sweep"), min_value=0, max_value=_MAX_POINTS)
    faces = forms.ChoiceField(
        label=_("Faces"),
        choices=[("value", _("Count by their value")), ("rank", _("Take only their own rank"))],
    )
    last_card_sweep = forms.BooleanField(label=_("A sweep with the last card counts"), required=False)
    challenges = forms.BooleanField(label=_("Short moves may be challenged"), required=False)

    def __init__(self, base: Rules, data: QueryDict | None) -> None:
        by_score: dict[int, list[str]] = {}
        for name, points in base.to_json()["points"].items():
            by_score.setdefault(points, []).append(name)
        lines = [f"{points}: {' '.join(cards)}" for points, cards in sorted(by_score.items(), reverse=True)]
        super().__init__(data, initial=base.to_json() | {"points": "\n".join(lines)})
        self._base = base
        for rank in RANKS:
            self.fields[rank] = _ValuesField(rank)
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
            if int(found[1]) > _MAX_POINTS:
                raise forms.ValidationError(_("A card scores %(most)s at most.") % {"most": _MAX_POINTS})
            for word in found[2].replace(",", " ").split():
                try:
                    name = str(card(word))
                except BadCard as error:
                    raise forms.ValidationError(translated(error)) from None
                if name in points:
                    raise forms.ValidationError(_("%(card)s is given twice.") % {"card": word})
                points[name] = int(found[1])
        return points

    def clean(self) -> None:
        if self.errors:
            return
        given = dict(self.cleaned_data)
        values = {rank: given.pop(rank) for rank in RANKS}
        try:
            rules = self._base.changed(values=values, **given)
        except BadRules as error:
            raise forms.ValidationError(translated(error)) from None
        self.rules = rules if rules == self._base else rules.changed(name="custom")
