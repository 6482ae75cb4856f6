from collections.abc import Sequence
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.utils.translation import gettext, gettext_lazy, ngettext, pgettext_lazy

from arena.accounts.models import User
from arena.bots.models import Bot
from arena.leagues.models import League
from arena.play.access import USUAL_OPPONENT, Person, playable_bots
from arena.play.models import MAX_GUEST_NAME_LENGTH, MOVE_CLOCKS, Seat
from arena.play.seating import Occupant
from tablic.seating import Seating

SEATINGS = {"2": Seating(2), "3": Seating(3), "4": Seating(4), "pairs": Seating(4, teams=True)}
BOT_FIELDS = ("bot1", "bot2", "bot3")
_MAX_LISTED = 200
OPEN = "open"


class _OccupantField(forms.ModelChoiceField):  # type: ignore[type-arg]
    """Chooses a bot, or OPEN for a friend."""

    def __init__(self, **options: Any) -> None:
        super().__init__(Bot.objects.none(), label=gettext_lazy("Opponent"), **options)

    def to_python(self, value: Any) -> Any:
        return OPEN if value == OPEN else super().to_python(value)


class GuestNameForm(forms.Form):
    name = forms.CharField(
        label=gettext_lazy("Your name at the table"), max_length=MAX_GUEST_NAME_LENGTH, required=False
    )


class NewGameForm(GuestNameForm):
    """The form for a new game.

    It lists the house bots, the user's own and the newest others. Any other bot can be chosen from its own
    page.
    """

    seating = forms.ChoiceField(
        label=gettext_lazy("Players at the table"),
        choices=[("2", "2"), ("3", "3"), ("4", "4"), ("pairs", gettext_lazy("4, in pairs"))],
        widget=forms.RadioSelect,
    )
    bot1 = _OccupantField()
    bot2 = _OccupantField(required=False)
    bot3 = _OccupantField(required=False)
    move_seconds = forms.TypedChoiceField(
        label=gettext_lazy("Time for a move"), coerce=int, required=False, empty_value=None
    )
    target = forms.TypedChoiceField(label=gettext_lazy("Length of the game"), coerce=int)
    seat = forms.TypedChoiceField(
        label=gettext_lazy("Your turn comes"),
        coerce=int,
        choices=[
            (0, pgettext_lazy("your turn comes", "first")),
            (1, pgettext_lazy("your turn comes", "second")),
            (2, pgettext_lazy("your turn comes", "third")),
            (3, pgettext_lazy("your turn comes", "fourth")),
        ],
    )

    def __init__(self, user: User | None, league: League, wanted: Sequence[Bot], data: Any = None) -> None:
        playable = playable_bots(user).filter(league=league)
        house = list(playable.filter(owner=None))
        usual = next((bot for bot in house if bot.name == USUAL_OPPONENT), None)
        initial = {
            "seating": _name_of(league.seating),
            "target": league.target,
            "bot1": wanted[0] if wanted else usual,
        }
        super().__init__(data, initial=initial | {"bot2": usual, "bot3": usual}, label_suffix="")
        listed = _listed(playable, house, user, wanted)
        for name in BOT_FIELDS:
            field = self.fields[name]
            assert isinstance(field, forms.ModelChoiceField)
            field.queryset, field.widget.choices = playable, listed
        fields: Any = self.fields
        fields["target"].choices = [(each, length(each)) for each in sorted({1, 21, 51, 101, league.target})]
        fields["move_seconds"].choices = [
            ("", gettext("No clock")),
            *((each, seconds(each)) for each in MOVE_CLOCKS),
        ]

    def start_like(self, seat: Seat) -> None:
        game = seat.game
        others = [*game.seated[seat.number + 1 :], *game.seated[: seat.number]]
        chosen = [each.version.bot_id if each.version and each.is_bots else OPEN for each in others]
        self.initial = {
            **self.initial,
            **dict(zip(BOT_FIELDS, chosen, strict=False)),
            "seating": _name_of(game.seating),
            "target": game.target,
            "seat": seat.number,
            "move_seconds": game.move_seconds,
            "name": seat.guest_name,
        }

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if not self.errors:
            players = SEATINGS[data["seating"]].players
            if not all(data[name] for name in BOT_FIELDS[: players - 1]):
                raise forms.ValidationError(gettext("Choose a bot or a friend for every other seat."))
            if data["seat"] >= players:
                self.add_error("seat", gettext("This table has no such seat."))
        return data

    def table_for(self, person: Person) -> dict[str, Any]:
        """Returns a valid form's arguments for `start_game`."""
        data = self.cleaned_data
        seating = SEATINGS[data["seating"]]
        others = [data[name] for name in BOT_FIELDS[: seating.players - 1]]
        in_order: list[Occupant] = [
            person,
            *(None if each == OPEN else each.active_version for each in others),
        ]
        first = -data["seat"] % seating.players
        return {
            "occupants": in_order[first:] + in_order[:first],
            "guest_name": data["name"],
            "teams": seating.teams,
            "target": data["target"],
            "move_seconds": data["move_seconds"] if OPEN in others else None,
        }


def seconds(count: int) -> str:
    return ngettext("%(count)s second", "%(count)s seconds", count) % {"count": count}


def length(target: int) -> str:
    if target == 1:
        return gettext("One round")
    return ngettext("To %(count)s point", "To %(count)s points", target) % {"count": target}


def _name_of(seating: Seating) -> str:
    return next(name for name, each in SEATINGS.items() if each == seating)


def _listed(playable: QuerySet[Bot], house: list[Bot], user: User | None, wanted: Sequence[Bot]) -> list[Any]:
    uploaded = playable.exclude(owner=None).order_by("-id")
    own = list(uploaded.filter(pk__in=Bot.objects.owned_by(user))[:_MAX_LISTED]) if user else []
    others = {*uploaded[:_MAX_LISTED], *wanted} - {*own, *house}
    groups: dict[str, list[tuple[object, str]]] = {
        gettext("People"): [(OPEN, gettext("A friend, by a link"))],
        gettext("House bots"): [(bot.pk, f"{bot.name} – {bot.gloss}") for bot in house],
        gettext("Your own bots"): [(bot.pk, bot.name) for bot in own],
        gettext("Other people's bots"): [
            (bot.pk, f"{bot.name} ({bot.shown_owner})")
            for bot in sorted(others, key=lambda bot: bot.search_text)
        ],
    }
    return [(title, choices) for title, choices in groups.items() if choices]
