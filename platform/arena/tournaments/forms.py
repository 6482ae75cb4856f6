from collections.abc import Iterator
from datetime import timedelta
from typing import Any, cast

from django import forms
from django.db.models import F, QuerySet
from django.http import QueryDict
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from arena.bots.models import Bot
from arena.leagues.models import League
from arena.tournaments.models import SHARED_SETTINGS, Tournament, format_choices
from arena.web.forms import SavesOnlyChanges
from arena.web.time_fields import LocalTimeField, LocalTimesField, offer_zones
from arena.web.times import local_time
from tablic.tournament.formats import Format
from tablic.tournament.plan import MAX_ENTRANTS

_TIMES = ("starts_at", "deadline", "round_times")
_NOT_STORED = ("expected", "hours")


def _field(name: str, label: Any, help_text: Any = "", **options: Any) -> Any:
    """Makes a form field with the model's own choices and limits."""
    stored: Any = Tournament._meta.get_field(name)
    limits = {each.code: each.limit_value for each in stored.validators if each.code.endswith("_value")}
    return stored.formfield(label=label, help_text=help_text, **limits, **options)


def offered_bots(league: League) -> QuerySet[Bot]:
    """Lists the bots that may enter, best first, with those whose first version is still being checked."""
    bots = league.bots.filter(retired=False, disqualified=False).select_related("owner")
    return bots.order_by(F("active_version__rating__rank").asc(nulls_last=True), "pk")


def bot_label(bot: Bot) -> str:
    return f"{bot.name} · {bot.shown_owner}"


class _FormatSelect(forms.Select):
    """Marks each format with its options, so that the style sheet can hide the other fields."""

    def create_option(self, name: str, value: Any, *args: Any, **kwargs: Any) -> dict[str, Any]:
        option = super().create_option(name, value, *args, **kwargs)
        option["attrs"]["data-options"] = " ".join(Format(value).system.options)
        return option


class _NamesField(forms.CharField):
    """Names, one on each line."""

    def __init__(self, label: Any, help_text: Any) -> None:
        super().__init__(label=label, help_text=help_text, required=False, widget=forms.Textarea({"rows": 3}))

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def to_python(self, value: Any) -> Any:
        text = super().to_python(self.prepare_value(value)) or ""
        return [line.strip() for line in text.splitlines() if line.strip()]

    def has_changed(self, initial: Any, data: Any) -> bool:
        return bool(self.to_python(initial) != self.to_python(data))


class TournamentForm(forms.Form):
    name = _field("name", _("Name"))
    format = forms.ChoiceField(label=_("Format"), widget=_FormatSelect)
    cycles = forms.TypedChoiceField(
        label=_("Everyone meets"), coerce=int, choices=[(1, _("once")), (2, _("twice"))]
    )
    rounds = _field(
        "rounds",
        pgettext_lazy("of a tournament", "Rounds"),
        _("Leave it empty for just enough to find a winner."),
    )
    playoff = _field(
        "playoff",
        _("Playoff"),
        _("How many of the best bots go on to a knockout. Leave it empty for no playoff."),
    )
    third_place = _field("third_place", _("Play a match for third place"))

    starts_at = LocalTimeField(label=_("Start"))
    zone = forms.ChoiceField(label=_("Time zone"))
    repeat = _field("repeat", _("Repeat"), _("A series keeps its local hour when the clocks change."))
    later_dates_too = forms.BooleanField(
        label=_("Move the later dates too"),
        required=False,
        help_text=_("Otherwise a new start or deadline is for this date alone."),
    )
    this_date_only = forms.BooleanField(
        label=_("Change the settings for this date only"),
        required=False,
        help_text=_("Otherwise what you change holds for every coming date of the series."),
    )
    deadline = LocalTimeField(
        label=_("Deadline"),
        required=False,
        help_text=_("For entries and new versions. If it is empty, they close at the start."),
    )
    round_gap = _field("round_gap", _("Minutes between rounds"))
    round_times = LocalTimesField(
        label=_("Times of the later rounds"),
        required=False,
        help_text=_("The earliest start of each round from round 2 on, one on each line."),
    )

    entry = _field("entry", _("Who plays"))
    entries_each = _field("entries_each", _("Entries for each person"))
    top = _field("top", _("How many"), _("The leaderboard is read at the deadline."))
    house_bots = _field("house_bots", _("Include house bots"))
    bots = forms.TypedMultipleChoiceField(
        coerce=int, label=_("Bots"), required=False, widget=forms.CheckboxSelectMultiple
    )

    deals = _field("deals", _("Deals in a match"), _("Each is played in every seating."))
    target = _field("target", _("Points to win a game"))
    move_ms = _field("move_ms", _("CPU time for a decision, in ms"))
    bank_ms = _field("bank_ms", _("Spare CPU time for a game, in ms"))
    rated = _field("rated", _("Count its games in the ratings"))
    hidden = _field("hidden", _("Hide the results until I reveal them"))

    categories = _NamesField(
        _("Categories that entrants choose"),
        _("One on each line, such as Juniors. The best of each is shown."),
    )
    given_categories = _NamesField(
        _("Categories that only you give"),
        _("Entries keep a category by its name, so a renamed one starts empty."),
    )
    expected = forms.IntegerField(
        label=_("Bots expected"), required=False, min_value=2, max_value=MAX_ENTRANTS
    )
    hours = forms.FloatField(label=_("Hours available"), required=False, min_value=0.01, max_value=10_000)

    def __init__(self, tournament: Tournament, data: QueryDict | None) -> None:
        super().__init__(data, initial=_initial(tournament))
        self.tournament, fields = tournament, self.fields
        offer_zones(self["zone"], asks_the_browser=not tournament.pk and not data)
        bots: Any = fields["bots"]
        self._bots = tournament.league.bots.in_bulk()
        bots.choices = [(pk, bot.name) for pk, bot in self._bots.items()]
        entered = Bot.objects.filter(pk__in=self.initial["bots"]).select_related("owner")
        offered = dict.fromkeys([*offered_bots(tournament.league), *entered])
        bots.widget.choices = [(bot.pk, bot_label(bot)) for bot in offered]
        sides, formats = tournament.league.seating.sides, cast(forms.ChoiceField, fields["format"])
        formats.choices = [
            (name, title) for name, title in format_choices() if Format(name).system.most_sides >= sides
        ]
        if not tournament.series_id:
            del fields["later_dates_too"], fields["this_date_only"]
        if sides > 2:
            del fields["playoff"], fields["third_place"], fields["rounds"]

    def _section(self, *names: str) -> Iterator[forms.BoundField]:
        return (self[name] for name in names if name in self.fields)

    @property
    def sections(self) -> dict[str, Iterator[forms.BoundField]]:
        return {
            "what": self._section("name", "format", "cycles", "rounds", "playoff", "third_place"),
            "when": self._section("starts_at", "zone", "deadline", "repeat", "later_dates_too"),
            "who": self._section("entry", "entries_each", "top", "house_bots", "bots"),
            "results": self._section("rated", "hidden"),
            "more": self._section("deals", "target", "move_ms", "bank_ms", "round_gap", "round_times"),
            "prizes": self._section("categories", "given_categories"),
            "scope": self._section("this_date_only"),
            "estimate": self._section(*_NOT_STORED),
        }

    def settings(self) -> dict[str, Any]:
        """Returns a valid form's settings. When editing, it omits unchanged times and shared settings.

        An unchanged time may be ambiguous when the clocks go back, and an unchanged setting may be this
        date's own.
        """
        given = {name: value for name, value in self.cleaned_data.items() if name not in _NOT_STORED}
        given["bots"] = [self._bots[pk] for pk in sorted(given["bots"])]
        if given["entry"] != Tournament.Admission.LIST:
            del given["bots"]
        if not self.tournament.pk:
            return given
        same_zone = given["zone"] == self.tournament.zone
        only_if_changed = {*SHARED_SETTINGS, *(_TIMES if same_zone else ())}
        return {
            name: value
            for name, value in given.items()
            if name not in only_if_changed or value != self.initial[name]
        }


class EditTournamentForm(SavesOnlyChanges, TournamentForm):
    pass


def _initial(tournament: Tournament) -> dict[str, Any]:
    initial = forms.model_to_dict(tournament) | {"hours": 1, "bots": [], "round_times": []}
    if not tournament.pk:
        next_hour = (timezone.localtime() + timedelta(minutes=70)).replace(minute=0, tzinfo=None)
        # Without the reader's zone, any hour that is offered would be a wrong one.
        is_known = timezone.get_current_timezone() != timezone.get_default_timezone()
        zone = timezone.get_current_timezone_name()
        return initial | {"starts_at": next_hour if is_known else None, "zone": zone}
    start, deadline, *rounds = (
        local_time(each, tournament.zone).replace(second=0, microsecond=0)
        for each in (tournament.starts_at, tournament.deadline, *tournament.later_round_times)
    )
    return initial | {
        "starts_at": start,
        "deadline": None if tournament.deadline == tournament.starts_at else deadline,
        "round_times": rounds,
        "bots": list(tournament.entries.values_list("bot", flat=True)),
    }
